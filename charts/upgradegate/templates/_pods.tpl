{{/* The config file, which both Deployments read. */}}
{{- define "upgradegate.configFile" -}}
{{- $config := dict
  "apiVersion" "upgradegate/v1"
  "kind" "Config"
  "gates" (.Values.gates | default dict)
  "preflight" .Values.preflight
  "lookupTimeoutSeconds" (divf (mul .Values.webhook.timeoutSeconds 3) 5)
  "warnIfUngated" true
  "leases" (dict "namespace" .Release.Namespace "name" (printf "%s-claims" (include "upgradegate.name" .)))
  "server" (dict "shutdownDelaySeconds" .Values.webhook.shutdownDelaySeconds)
-}}
{{- with .Values.namespaces -}}
  {{- $_ := set $config "namespaces" . -}}
{{- end -}}
{{- range $key := list "exempt" "restartMarkers" -}}
  {{- if get $.Values $key | default dict | values | compact -}}
    {{- $_ := set $config $key (get $.Values $key) -}}
  {{- end -}}
{{- end -}}
{{- if (.Values.overrides).requirePermission -}}
  {{- $_ := set $config "overrides" .Values.overrides -}}
{{- end -}}
{{- if not (include "upgradegate.recordsEvents" .) -}}
  {{- $_ := set $config "recordEvents" false -}}
{{- end -}}
{{- if not (include "upgradegate.resumesDeployers" .) -}}
  {{- $_ := set $config "resumeDeployers" false -}}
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

{{- define "upgradegate.configData" -}}
config.yaml: | {{- include "upgradegate.configFile" . | nindent 2 }}
{{- with .Values.tls.clientCa }}
client-ca.crt: | {{- include "upgradegate.certificates" (list "tls.clientCa" .) | trim | nindent 2 }}
{{- end }}
{{- end -}}

{{/*
The config files that pods carry in their own annotations, as YAML. An upgrade overwrites the
ConfigMap, so with that a bad config would also stop each old pod at its next restart. An object's
annotations may total 256 KiB and `kubectl apply` adds a copy, so a large config is not carried.
*/}}
{{- define "upgradegate.carriedFiles" -}}
{{- $files := include "upgradegate.configData" . -}}
{{- if lt (len $files) (mul 128 1024) -}}
  {{- printf "%s\n" $files -}}
{{- end -}}
{{- end -}}

{{- define "upgradegate.configVolume" -}}
name: config
{{- with include "upgradegate.carriedFiles" . | fromYaml }}
downwardAPI:
  items:
    {{- range $file, $_ := . }}
    - path: {{ $file }}
      fieldRef: {fieldPath: "metadata.annotations['upgradegate/{{ $file }}']"}
    {{- end }}
{{- else }}
configMap:
  name: {{ include "upgradegate.name" . }}-config
{{- end }}
{{- end -}}

{{/* Takes (list ROOT COMPONENT). The checksum makes a change of config roll the pods. */}}
{{- define "upgradegate.podMetadata" -}}
{{- $root := first . -}}
{{- $annotations := dict "checksum/config" (include "upgradegate.configData" $root | sha256sum) -}}
{{- range $file, $text := include "upgradegate.carriedFiles" $root | fromYaml -}}
  {{- $_ := set $annotations (printf "upgradegate/%s" $file) $text -}}
{{- end -}}
labels: {{- merge (include "upgradegate.labels" . | fromYaml) ($root.Values.pods.labels | default dict) | toYaml | nindent 2 }}
annotations: {{- merge $annotations ($root.Values.pods.annotations | default dict) | toYaml | nindent 2 }}
{{- end -}}

{{/* Takes (list DEFAULTS CHANGES). A key of CHANGES replaces the default whole, and null drops it. */}}
{{- define "upgradegate.securityContext" -}}
{{- $context := first . -}}
{{- range $key, $value := last . -}}
  {{- $_ := set $context $key $value -}}
  {{- if kindIs "invalid" $value -}}
    {{- $_ := unset $context $key -}}
  {{- end -}}
{{- end -}}
securityContext: {{- toYaml $context | nindent 2 }}
{{- end -}}

{{/* Takes (list ROOT PORT). With `[::]` the servers take IPv4 too. */}}
{{- define "upgradegate.bind" -}}
{{ printf "%s:%d" ((first .).Values.pods.ipv6 | empty | ternary "0.0.0.0" "[::]") (int64 (last .)) | quote }}
{{- end -}}

{{/* Takes (list ROOT COMPONENT). By default no user is named, so the platform may choose any. */}}
{{- define "upgradegate.podSpec" -}}
{{- $root := first . -}}
serviceAccountName: {{ include "upgradegate.name" $root }}-{{ last . }}
automountServiceAccountToken: true
enableServiceLinks: false
{{- $restricted := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
{{ include "upgradegate.securityContext" (list $restricted $root.Values.pods.securityContext) }}
{{- with $root.Values.image.pullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
{{- range $key := list "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
{{- with get $root.Values.pods $key }}
{{ $key }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "upgradegate.container" -}}
{{- $image := .Values.image -}}
{{- $version := $image.digest | empty | ternary (printf ":%s" ($image.tag | default .Chart.AppVersion)) (printf "@%s" $image.digest) -}}
image: {{ printf "%s%s" $image.repository $version | quote }}
imagePullPolicy: {{ $image.pullPolicy }}
command: [upgradegate]
terminationMessagePolicy: FallbackToLogsOnError
{{- $restricted := dict "allowPrivilegeEscalation" false "readOnlyRootFilesystem" true "capabilities" (dict "drop" (list "ALL")) }}
{{ include "upgradegate.securityContext" (list $restricted .Values.pods.containerSecurityContext) }}
{{- end -}}
