{{- $gates := include "upgradegate.holdingGates" . | fromJson }}
{{- if and $gates (not .Values.webhook.url) }}
{{- $installation := include "upgradegate.name" . }}
{{- $configurations := dict
  "apiGroups" (list "admissionregistration.k8s.io")
  "resources" (list "mutatingwebhookconfigurations" "validatingwebhookconfigurations")
  "resourceNames" (list $installation)
  "verbs" (list "delete")
}}
{{- $binding := dict
  "apiGroups" (list "rbac.authorization.k8s.io")
  "resources" (list "clusterrolebindings")
  "resourceNames" (list (printf "%s-release" $installation))
  "verbs" (list "delete")
}}
{{- include "upgradegate.releaseJob" (dict
  "root" .
  "component" "uninstall"
  "hook" "pre-delete"
  "gates" $gates
  "rules" (list $configurations $binding)
  "flags" (list "--unregister" $installation)
) }}
{{- end }}
