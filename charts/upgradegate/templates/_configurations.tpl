{{/* A webhook configuration. Takes a dict of `root`, `kind`, and `entries` as YAML. */}}
{{- define "upgradegate.configuration" -}}
{{- $root := .root -}}
{{- $name := include "upgradegate.name" $root -}}
{{- $configuration := dict
  "apiVersion" "admissionregistration.k8s.io/v1"
  "kind" .kind
  "metadata" (dict
    "name" $name
    "labels" (include "upgradegate.labels" (dict "root" $root "component" "webhook") | fromYaml)
    "annotations" (deepCopy ($root.Values.webhook.annotations | default dict))
  )
  "webhooks" (fromYamlArray .entries)
-}}
{{- $holds := include "upgradegate.holdsNote" $root -}}
{{- if and $holds (eq .kind "MutatingWebhookConfiguration") -}}
  {{- $_ := set $configuration.metadata.annotations "upgradegate/holding-gates" $holds -}}
{{- end -}}
{{- if eq $root.Values.tls.mode "CertManager" -}}
  {{- $certificate := printf "%s/%s-webhook" $root.Release.Namespace $name -}}
  {{- $_ := set $configuration.metadata.annotations "cert-manager.io/inject-ca-from" $certificate -}}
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

{{/*
How an entry calls the webhook. With no caBundle rendered, Helm leaves the one it finds alone. Takes
a dict of `root` and `path`.
*/}}
{{- define "upgradegate.call" -}}
{{- $root := .root -}}
admissionReviewVersions: [v1]
sideEffects: {{ hasPrefix "/mutate" .path | ternary "None" "NoneOnDryRun" }}
matchPolicy: Equivalent
timeoutSeconds: {{ $root.Values.webhook.timeoutSeconds }}
clientConfig:
  {{- if $root.Values.webhook.url }}
  url: {{ printf "%s%s" (trimSuffix "/" $root.Values.webhook.url) .path | quote }}
  {{- else }}
  service:
    name: {{ include "upgradegate.name" $root }}-webhook
    namespace: {{ $root.Release.Namespace | quote }}
    port: 443
    path: {{ .path }}
  {{- end }}
  {{- with $root.Values.tls.caBundle }}
  caBundle: {{ include "upgradegate.certificates" (dict "key" "tls.caBundle" "pem" .) | b64enc }}
  {{- end }}
{{- end -}}

{{/* An entry's rules, as a JSON list. Takes a dict of `resources` and `operations`. */}}
{{- define "upgradegate.rules" -}}
{{- $rules := list -}}
{{- range .resources -}}
  {{- $rules = append $rules (dict
    "apiGroups" (list .group)
    "apiVersions" (.versions | default (list .version))
    "resources" (list .plural)
    "operations" $.operations
    "scope" "*"
  ) -}}
{{- end -}}
{{- toJson $rules -}}
{{- end -}}

{{/* Entries as YAML, made to skip this release's own objects. Takes a dict of `root` and `hooks`. */}}
{{- define "upgradegate.excludeOwnObjects" -}}
{{- $isNotOurs := printf "%s != %s || %s != %s"
  "request.?namespace.orValue('')" (toJson .root.Release.Namespace)
  "object.metadata.?labels[?'app.kubernetes.io/instance'].orValue('')" (toJson .root.Release.Name)
-}}
{{- $condition := dict "name" "is-not-upgradegate-itself" "expression" $isNotOurs -}}
{{- range .hooks -}}
  {{- $_ := set . "matchConditions" (append .matchConditions $condition) -}}
{{- end -}}
{{- toYaml .hooks -}}
{{- end -}}
