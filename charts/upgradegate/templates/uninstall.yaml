{{- /*
A rollback has no such Job. Helm runs the hooks of the revision that it restores, so every revision
would need one, and a pod that cannot start leaves the release pending, which refuses all upgrades.
*/}}
{{- $gates := include "upgradegate.holdingGates" . | fromJson }}
{{- if and $gates (not .Values.webhook.url) }}
{{- $installation := include "upgradegate.name" . }}
{{- $name := printf "%s-uninstall" $installation }}
{{- $component := dict "root" . "component" "uninstall" }}
{{- /* These rights exist only while Helm uninstalls. */}}
{{- $hook := dict "helm.sh/hook" "pre-delete" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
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
  {{- range include "upgradegate.releasingRules" . | fromJsonArray }}
  - {{ toJson . }}
  {{- end }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [{{ $installation }}]
    verbs: [delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings]
    resourceNames: [{{ $installation }}-release]
    verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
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
          {{- include "upgradegate.container" . | nindent 10 }}
          args:
            - release
            - --all
            - --unregister
            - {{ $installation }}
            - --config
            - /etc/upgradegate/config/config.yaml
            {{- range $gate, $_ := $gates }}
            - {{ quote $gate }}
            {{- end }}
          resources: {{- toYaml .Values.reconcile.resources | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/upgradegate/config, readOnly: true}
      volumes:
        - {{- include "upgradegate.configVolume" . | nindent 10 }}
{{- end }}
