{{- $gates := include "upgradegate.holdingGates" . | fromJson }}
{{- if and $gates (not .Values.webhook.url) }}
{{- $account := printf "%s-reconcile" (include "upgradegate.name" .) }}
{{- $name := printf "%s-release" (include "upgradegate.name" .) }}
{{- $metadata := dict "name" $name "labels" (include "upgradegate.labels" (dict "root" . "component" "reconcile") | fromYaml) }}
{{- $rules := include "upgradegate.releasingRules" . | fromJsonArray }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- toYaml $metadata | nindent 2 }}
rules:
  {{- range $rules }}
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
# Whoever may patch a workload may run anything. This limits the patch to ending a hold, and to the
# groups' namespaces, which need not exist yet and so can have no RoleBinding.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{- toYaml $metadata | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      {{- range $rules }}
      {{- if has "patch" .verbs }}
      - {apiGroups: {{ toJson .apiGroups }}, apiVersions: ["*"], resources: {{ toJson .resources }}, operations: [UPDATE], scope: "*"}
      {{- end }}
      {{- end }}
  matchConditions:
    - name: is-by-reconcile
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ $account }}'
    {{- if .Values.resumeDeployers }}
    - name: is-not-for-the-resume-policy
      expression: >-
        !(request.resource.group in ['helm.toolkit.fluxcd.io', 'argoproj.io']
        && request.resource.resource in ['helmreleases', 'applications'])
        || {{ include "upgradegate.endsHold" . }}
    {{- end }}
  variables:
    - {name: new, expression: dyn(object)}
    - {name: old, expression: dyn(oldObject)}
    - {name: resource, expression: "request.resource.group + '/' + request.resource.resource"}
  validations:
    - message: upgradegate may change no metadata but annotations
      reason: Forbidden
      expression: >-
        {{ include "upgradegate.differsOnlyIn" (dict
          "new" "variables.new.metadata"
          "old" "variables.old.metadata"
          "keys" "['annotations', 'generation', 'managedFields']"
        ) }}
    - message: upgradegate may only end a hold, or give pods to a ReplicaSet, where a group holds
      reason: Forbidden
      expression: |-
        variables.new.metadata.?annotations == variables.old.metadata.?annotations
        && {{ include "upgradegate.changesOnly" list }}
        {{- range $gate := $gates }}
        {{- $resources := list }}
        {{- range .resources }}
          {{- $resources = append $resources (printf "%s/%s" .group .plural) }}
        {{- end }}
        {{- $isThere := include "upgradegate.isInNamespaces" .namespaces }}
        || variables.resource in {{ toJson $resources }} && {{ $isThere }}
        && {{ include "upgradegate.endsHold" . }}
        && {{ include "upgradegate.changesOnly" (include "upgradegate.heldPaths" . | fromJsonArray) }}
        {{- if .hold.keepReplicaSets }}
        || variables.resource == 'apps/replicasets' && {{ $isThere }}
        && variables.new.spec.replicas >= variables.old.spec.replicas
        && {{ include "upgradegate.changesOnly" (list "spec.replicas") }}
        {{- end }}
        {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{- toYaml $metadata | nindent 2 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}

{{- /* CEL: outside its metadata, the object changes in no dotted paths but these. Takes a list. */}}
{{- define "upgradegate.changesOnly" -}}
{{- $keys := dict "" (list "metadata") -}}
{{- range . -}}
  {{- $parent := "" -}}
  {{- range splitList "." . -}}
    {{- $_ := set $keys $parent (append (get $keys $parent | default list) .) -}}
    {{- $parent = printf "%s[?%s]" $parent (squote .) -}}
  {{- end -}}
{{- end -}}
{{- $terms := list -}}
{{- range $parent, $allowed := $keys -}}
  {{- $map := empty $parent | ternary "" (print $parent ".orValue({})") -}}
  {{- $terms = append $terms (include "upgradegate.differsOnlyIn" (dict
    "new" (print "variables.new" $map)
    "old" (print "variables.old" $map)
    "keys" (uniq $allowed | toJson)
  )) -}}
{{- end -}}
{{- join " && " $terms -}}
{{- end -}}
