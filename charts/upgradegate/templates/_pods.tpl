{{/* The config file, which both Deployments read. */}}
{{- define "upgradegate.configFile" -}}
{{- $config := dict
  "apiVersion" "upgradegate/v1"
  "kind" "Config"
  "gates" (.Values.gates | default dict)
  "preflight" .Values.preflight
  "lookupTimeoutSeconds" (divf (mul .Values.webhook.timeoutSeconds 3) 5)
  "leases" (dict "namespace" .Release.Namespace "name" (printf "%s-claims" (include "upgradegate.name" .)))
  "server" (dict "shutdownDelaySeconds" .Values.webhook.shutdownDelaySeconds)
-}}
{{- with .Values.namespaces -}}
  {{- $_ := set $config "namespaces" . -}}
{{- end -}}
{{- range $key := list "exempt" "restartMarkers" -}}
  {{- if get $.Values $key | values | compact -}}
    {{- $_ := set $config $key (get $.Values $key) -}}
  {{- end -}}
{{- end -}}
{{- if .Values.overrides.requirePermission -}}
  {{- $_ := set $config "overrides" .Values.overrides -}}
{{- end -}}
{{- if not .Values.recordEvents -}}
  {{- $_ := set $config "recordEvents" false -}}
{{- end -}}
{{- if not .Values.resumeDeployers -}}
  {{- $_ := set $config "resumeDeployers" false -}}
{{- end -}}
{{- range $name, $gate := include "upgradegate.holdingGates" . | fromJson -}}
  {{- if not $gate.holdsIn -}}
    {{- $_ := set $config "drainHolds" (append ($config.drainHolds | default list) $name) -}}
  {{- end -}}
{{- end -}}
{{- with include "upgradegate.surveySeconds" . -}}
  {{- $_ := set $config "surveySeconds" (int64 .) -}}
{{- end -}}
{{- if .Values.tls.clientCa -}}
  {{- $_ := merge $config.server (dict "clientCaFile" "client-ca.crt" "clientNames" .Values.tls.clientNames) -}}
{{- end -}}
{{- if eq .Values.tls.mode "SelfManaged" -}}
  {{- $_ := set $config "certificates" (dict
    "namespace" .Release.Namespace
    "secret" (include "upgradegate.secretName" .)
    "hosts" (list (include "upgradegate.host" .))
    "webhookConfigurations" (list (include "upgradegate.name" .))
  ) -}}
  {{- range $key, $seconds := .Values.tls.selfManaged -}}
    {{- $_ := set $config.certificates $key (int64 $seconds) -}}
  {{- end -}}
{{- end -}}
{{- toYaml $config -}}
{{- include "upgradegate.customDocuments" . -}}
{{- end -}}

{{/* The files of the pods' config folder, as YAML. */}}
{{- define "upgradegate.configFiles" -}}
config.yaml: | {{- include "upgradegate.configFile" . | nindent 2 }}
{{- with .Values.tls.clientCa }}
client-ca.crt: | {{- include "upgradegate.certificates" (dict "key" "tls.clientCa" "pem" .) | trim | nindent 2 }}
{{- end }}
{{- end -}}

{{/* The volume of those files, from the pod's own annotations. */}}
{{- define "upgradegate.configVolume" -}}
name: config
downwardAPI:
  items:
    {{- range $file, $_ := include "upgradegate.configFiles" . | fromYaml }}
    - path: {{ $file }}
      fieldRef: {fieldPath: "metadata.annotations['upgradegate/{{ $file }}']"}
    {{- end }}
{{- end -}}

{{/*
A pod's labels and annotations. Takes a dict of `root` and `component`.

Each pod carries its config, so a change rolls the pods, and a bad one cannot stop an old pod at its
next restart. An object's annotations may total 256 KiB, and `kubectl apply` keeps an escaped copy.
*/}}
{{- define "upgradegate.podMetadata" -}}
{{- $files := include "upgradegate.configFiles" .root -}}
{{- if ge (len $files) (mul 128 1024) -}}
  {{- fail (print
    (printf "the config is %d KiB, and a pod can carry less than 128 KiB. " (div (len $files) 1024))
    "Shorten customGates and customOverlays, or run the server outside the cluster with webhook.url"
  ) -}}
{{- end -}}
{{- $annotations := dict -}}
{{- range $file, $text := printf "%s\n" $files | fromYaml -}}
  {{- $_ := set $annotations (printf "upgradegate/%s" $file) $text -}}
{{- end -}}
{{- $labels := include "upgradegate.labels" . | fromYaml -}}
labels: {{- merge $labels (.root.Values.pods.labels | default dict) | toYaml | nindent 2 }}
annotations: {{- merge $annotations (.root.Values.pods.annotations | default dict) | toYaml | nindent 2 }}
{{- end -}}

{{/* A security context. Takes a dict of `defaults` and `changes`, where null drops a key. */}}
{{- define "upgradegate.securityContext" -}}
{{- $context := .defaults -}}
{{- range $key, $value := .changes -}}
  {{- $_ := set $context $key $value -}}
  {{- if kindIs "invalid" $value -}}
    {{- $_ := unset $context $key -}}
  {{- end -}}
{{- end -}}
securityContext: {{- toYaml $context | nindent 2 }}
{{- end -}}

{{/* The value of --bind. `[::]` takes IPv4 too. Takes a dict of `root` and `port`. */}}
{{- define "upgradegate.bind" -}}
{{ printf "%s:%d" (.root.Values.pods.ipv6 | empty | ternary "0.0.0.0" "[::]") (int64 .port) | quote }}
{{- end -}}

{{/* What all pods' specs share. It names no user, so any will do. Takes a dict of `root` and `component`. */}}
{{- define "upgradegate.podSpec" -}}
{{- $root := .root -}}
serviceAccountName: {{ include "upgradegate.name" $root }}-{{ .component }}
automountServiceAccountToken: true
enableServiceLinks: false
{{- $restricted := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
{{ include "upgradegate.securityContext" (dict "defaults" $restricted "changes" $root.Values.pods.securityContext) }}
{{- with $root.Values.image.pullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
{{- range $key := list "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
{{- with get $root.Values.pods $key }}
{{ $key }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end -}}

{{/* What all containers share. */}}
{{- define "upgradegate.container" -}}
{{- $image := .Values.image -}}
{{- $tag := $image.tag | default .Chart.AppVersion -}}
{{- $version := $image.digest | empty | ternary (printf ":%s" $tag) (printf "@%s" $image.digest) -}}
image: {{ printf "%s%s" $image.repository $version | quote }}
imagePullPolicy: {{ $image.pullPolicy }}
command: [upgradegate]
terminationMessagePolicy: FallbackToLogsOnError
{{- $restricted := dict
  "allowPrivilegeEscalation" false
  "readOnlyRootFilesystem" true
  "capabilities" (dict "drop" (list "ALL"))
}}
{{- $changes := .Values.pods.containerSecurityContext }}
{{ include "upgradegate.securityContext" (dict "defaults" $restricted "changes" $changes) }}
{{- end -}}
