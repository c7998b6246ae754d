{{/*
A Helm hook that ends every hold of some gates, with rights that exist only while it runs. Takes a dict
of `root`, `component`, `hook`, the `gates` by name, and any further `rules` and `flags`.
*/}}
{{- define "upgradegate.releaseJob" -}}
{{- $name := printf "%s-%s" (include "upgradegate.name" .root) .component }}
{{- $component := pick . "root" "component" }}
{{- $hook := dict "helm.sh/hook" .hook "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $forTheJob := merge (dict "helm.sh/hook-weight" "-1") $hook }}
{{- $metadata := dict "name" $name "labels" (include "upgradegate.labels" $component | fromYaml) "annotations" $forTheJob }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "upgradegate.metadata" $component | nindent 2 }}
  annotations: {{- toYaml $forTheJob | nindent 4 }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- toYaml $metadata | nindent 2 }}
rules:
  {{- range concat (include "upgradegate.releasingRules" .gates | fromJsonArray) (.rules | default list) }}
  - {{ toJson . }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .root.Release.Namespace | quote }}}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "upgradegate.metadata" $component | nindent 2 }}
  annotations: {{- toYaml $hook | nindent 4 }}
spec:
  backoffLimit: 3
  template:
    metadata: {{- include "upgradegate.podMetadata" $component | nindent 6 }}
    spec:
      {{- include "upgradegate.podSpec" $component | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: release
          {{- include "upgradegate.container" .root | nindent 10 }}
          args:
            - release
            - --all
            {{- range .flags }}
            - {{ . }}
            {{- end }}
            - --config
            - /etc/upgradegate/config/config.yaml
            {{- range $gate, $_ := .gates }}
            - {{ quote $gate }}
            {{- end }}
          resources: {{- toYaml .root.Values.reconcile.resources | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/upgradegate/config, readOnly: true}
      volumes:
        - {{- include "upgradegate.configVolume" .root | nindent 10 }}
{{- end -}}
