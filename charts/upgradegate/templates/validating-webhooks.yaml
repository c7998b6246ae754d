{{- $entries := include "upgradegate.validatingEntries" . }}
{{- include "upgradegate.configuration" (dict "root" . "kind" "ValidatingWebhookConfiguration" "entries" $entries) }}

{{- define "upgradegate.validatingEntries" }}
  {{- $migration := include "upgradegate.migration" . | fromYaml }}
  {{- $hooks := list }}
  {{- range include "upgradegate.enabledGates" . | fromJsonArray }}
    {{- $hooks = concat $hooks (include "upgradegate.gateHooks" (dict "root" $ "gate" .) | fromJsonArray) }}
  {{- end }}
  {{- $hooks = concat $hooks (include "upgradegate.drainingHooks" . | fromJsonArray) }}
  {{- range include "upgradegate.byName" (dict "root" . "kind" "Overlay") | fromJson }}
    {{- $hooks = append $hooks (include "upgradegate.overlayHook" . | fromJson) }}
  {{- end }}
  {{- range include "upgradegate.excludeOwnObjects" (dict "root" . "hooks" $hooks) | fromYamlArray }}
  - name: {{ .name }}.validate.upgradegate
    {{- include "upgradegate.call" (dict "root" $ "path" (.path | default "/validate")) | nindent 4 }}
    {{- omit . "name" "path" | toYaml | nindent 4 }}
  {{- end }}
  - name: migration-label.validate.upgradegate
    {{- include "upgradegate.call" (dict "root" . "path" "/validate") | nindent 4 }}
    failurePolicy: Fail
    rules:
      - apiGroups: [{{ $migration.group }}]
        apiVersions: [v1]
        resources: {{ toJson $migration.resources }}
        operations: [UPDATE]
        scope: Cluster
    matchConditions:
      - name: adds-the-label
        expression: >-
          object.metadata.?labels[?'{{ $migration.label }}'].orValue('') == 'true'
          && oldObject.metadata.?labels[?'{{ $migration.label }}'].orValue('') != 'true'
  # It fails open, so that a Freeze can be applied in an outage. An invalid one counts as in force.
  - name: freeze.validate.upgradegate
    {{- include "upgradegate.call" (dict "root" . "path" "/validate") | nindent 4 }}
    failurePolicy: Ignore
    rules:
      - apiGroups: [policy.upgradegate]
        apiVersions: [v1]
        resources: [freezes]
        operations: [CREATE, UPDATE]
        scope: Namespaced
    matchConditions:
      - name: changes-the-spec
        expression: oldObject == null || object.?spec != oldObject.?spec
  # The test call of `doctor`, `status`, `check` and `helm test`. No real write can match it.
  - name: probe.validate.upgradegate
    {{- include "upgradegate.call" (dict "root" . "path" "/validate") | nindent 4 }}
    failurePolicy: Fail
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE]
        scope: Namespaced
    objectSelector:
      matchExpressions:
        - {key: upgradegate/probe, operator: In, values: [any, {{ include "upgradegate.name" . }}]}
    matchConditions:
      - name: is-a-dry-run
        expression: request.?dryRun.orValue(false)
{{- end }}
