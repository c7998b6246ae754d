# Bound to nobody. While it is bound to the service account of its own name, which need not exist,
# the gates fail open. The binding is not the chart's, so no GitOps tool takes it back.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "upgradegate.name" . }}-open
  labels: {{- include "upgradegate.labels" (dict "root" . "component" "open") | nindent 4 }}
rules:
  - {apiGroups: [policy.upgradegate], resources: [gates], verbs: [open]}
