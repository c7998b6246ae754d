{{/* A webhook configuration. Takes (list ROOT KIND ENTRIES), with the entries as YAML. */}}
{{- define "upgradegate.configuration" -}}
{{- $root := first . -}}
{{- $name := include "upgradegate.name" $root -}}
{{- $configuration := dict
  "apiVersion" "admissionregistration.k8s.io/v1"
  "kind" (index . 1)
  "metadata" (dict
    "name" $name
    "labels" (include "upgradegate.labels" (list $root "webhook") | fromYaml)
    "annotations" (deepCopy ($root.Values.webhook.annotations | default dict))
  )
  "webhooks" (last . | fromYamlArray)
-}}
{{- if eq $root.Values.tls.mode "CertManager" -}}
  {{- $_ := set $configuration.metadata.annotations "cert-manager.io/inject-ca-from" (printf "%s/%s-webhook" $root.Release.Namespace $name) -}}
{{- else if and (eq $root.Values.tls.mode "SelfManaged") (not $root.Values.webhook.url) -}}
  {{- include "upgradegate.copyBundle" $configuration -}}
{{- end -}}
{{- if not $configuration.metadata.annotations -}}
  {{- $_ := unset $configuration.metadata "annotations" -}}
{{- end -}}
{{- toYaml $configuration -}}
{{- end -}}

{{/*
Gives each entry that this upgrade adds the caBundle in the cluster, so that no call to it fails.
Helm would remove a field that it stopped rendering, so an annotation remembers those entries.
The others are left to `reconcile`, and so is every entry when there is no cluster to look at.
*/}}
{{- define "upgradegate.copyBundle" -}}
{{- $live := lookup .apiVersion .kind "" .metadata.name -}}
{{- $bundle := "" -}}
{{- $present := list -}}
{{- range $live.webhooks -}}
  {{- $bundle = $bundle | default .clientConfig.caBundle -}}
  {{- $present = append $present .name -}}
{{- end -}}
{{- $key := "upgradegate/bundle-copied-to" -}}
{{- $earlier := dig "metadata" "annotations" $key "" $live | splitList "," -}}
{{- $copies := list -}}
{{- range .webhooks -}}
  {{- if and $bundle (or (has .name $earlier) (not (has .name $present))) -}}
    {{- $_ := set .clientConfig "caBundle" $bundle -}}
    {{- $copies = append $copies .name -}}
  {{- end -}}
{{- end -}}
{{- if $copies -}}
  {{- $_ := set .metadata.annotations $key (join "," $copies) -}}
  {{- /* Or Flux would put the copy back after the CA has changed. */ -}}
  {{- $_ := set .metadata.annotations "helm.toolkit.fluxcd.io/driftDetection" "disabled" -}}
{{- end -}}
{{- end -}}
