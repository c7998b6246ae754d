{{- if and .Values.resumeDeployers (not .Values.webhook.url) }}
{{- $account := printf "%s-reconcile" (include "upgradegate.name" .) }}
{{- $name := printf "%s-resume" (include "upgradegate.name" .) }}
{{- $metadata := dict "name" $name "labels" (include "upgradegate.labels" (dict "root" . "component" "reconcile") | fromYaml) }}
{{- $deployers := dict "helm.toolkit.fluxcd.io" "helmreleases" "argoproj.io" "applications" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- toYaml $metadata | nindent 2 }}
rules:
  {{- range $group, $plural := $deployers }}
  - {apiGroups: [{{ $group }}], resources: [{{ $plural }}], verbs: [list, watch, patch]}
  {{- end }}
  # To see whether a gate would deny the write again.
  {{- range include "upgradegate.lookupRules" . | fromJsonArray }}
  - {{ toJson . }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $account }}, namespace: {{ .Release.Namespace | quote }}}
---
# Whoever may patch these kinds may deploy anything, and RBAC cannot limit a patch to some fields.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{- toYaml $metadata | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    # The defaults are spelt out, or Argo CD would take them for drift.
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      {{- range $group, $plural := $deployers }}
      - {apiGroups: [{{ $group }}], apiVersions: ["*"], resources: [{{ $plural }}], operations: [UPDATE], scope: "*"}
      {{- end }}
  matchConditions:
    - name: is-by-reconcile
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ $account }}'
    {{- $held := list }}
    {{- range include "upgradegate.holdingGates" . | fromJson }}
      {{- range .resources }}
        {{- $held = append $held (printf "%s/%s" .group .plural) }}
      {{- end }}
    {{- end }}
    {{- with $held }}
    - name: is-not-for-the-release-policy
      expression: >-
        !(request.resource.group + '/' + request.resource.resource in {{ toJson . }}
        && {{ include "upgradegate.endsHold" . }})
    {{- end }}
  variables:
    - {name: new, expression: dyn(object)}
    - {name: old, expression: dyn(oldObject)}
    - name: requests
      expression: >-
        request.resource.resource == 'applications' ? ['argocd.argoproj.io/refresh']
        : ['reconcile.fluxcd.io/requestedAt', 'reconcile.fluxcd.io/resetAt']
  validations:
    - message: upgradegate may change no field but the status and the metadata
      reason: Forbidden
      expression: >-
        {{ include "upgradegate.differsOnlyIn" (dict
          "new" "variables.new"
          "old" "variables.old"
          "keys" "['metadata', 'status']"
        ) }}
    - message: upgradegate may change no metadata but the annotations that ask for another try
      reason: Forbidden
      expression: >-
        {{ include "upgradegate.differsOnlyIn" (dict
          "new" "variables.new.metadata"
          "old" "variables.old.metadata"
          "keys" "['annotations', 'generation', 'managedFields']"
        ) }}
        && {{ include "upgradegate.differsOnlyIn" (dict
          "new" "variables.new.metadata.?annotations.orValue({})"
          "old" "variables.old.metadata.?annotations.orValue({})"
          "keys" "variables.requests"
        ) }}
    - message: upgradegate may change no status but to remove a failed automated sync
      reason: Forbidden
      expression: >-
        variables.new.?status == variables.old.?status
        || !variables.new.?status.?operationState.hasValue()
        && variables.old.?status.?operationState.?phase.orValue('') in ['Failed', 'Error']
        && variables.old.status.operationState.?operation.?initiatedBy.?automated.orValue(false)
        && {{ include "upgradegate.differsOnlyIn" (dict
          "new" "variables.new.?status.orValue({})"
          "old" "variables.old.status"
          "keys" "['operationState']"
        ) }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{- toYaml $metadata | nindent 2 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}

{{- /* CEL: two maps differ in no keys but these. Takes a dict of the CEL `new`, `old` and `keys`. */}}
{{- define "upgradegate.differsOnlyIn" -}}
[{{ .new }}, {{ .old }}].all(side, side.all(key, key in {{ .keys }} || {{ .new }}[?key] == {{ .old }}[?key]))
{{- end -}}
