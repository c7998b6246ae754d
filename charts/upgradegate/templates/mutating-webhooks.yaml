{{- $entries := include "upgradegate.mutatingEntries" . }}
{{- include "upgradegate.configuration" (dict "root" . "kind" "MutatingWebhookConfiguration" "entries" $entries) }}

{{- define "upgradegate.mutatingEntries" }}
  {{- $migration := include "upgradegate.migration" . | fromYaml }}
  - name: migration-label.mutate.upgradegate
    {{- include "upgradegate.call" (dict "root" . "path" "/mutate") | nindent 4 }}
    failurePolicy: Ignore
    reinvocationPolicy: Never
    rules:
      - apiGroups: [{{ $migration.group }}]
        apiVersions: [v1]
        resources: {{ toJson $migration.resources }}
        operations: [CREATE]
        scope: Cluster
    matchConditions:
      - name: is-a-live-first-revision
        expression: >-
          object.?spec.?revision.orValue(0) == 1
          && object.spec.?lifecycleState.orValue('') != 'Archived'
      - name: lacks-the-label
        expression: "!object.metadata.?labels[?'{{ $migration.label }}'].hasValue()"
      - name: adopts-every-object
        expression: >-
          object.?spec.?phases.orValue([]).all(phase, phase.?objects.orValue([]).all(entry,
          entry.?collisionProtection.or(phase.?collisionProtection)
          .or(object.spec.?collisionProtection).orValue('') == 'None'))
  - name: migration-status.mutate.upgradegate
    {{- include "upgradegate.call" (dict "root" . "path" "/mutate") | nindent 4 }}
    failurePolicy: Ignore
    reinvocationPolicy: Never
    rules:
      - apiGroups: [{{ $migration.group }}]
        apiVersions: [v1]
        resources: {{ toJson $migration.statusResources }}
        operations: [UPDATE]
        scope: Cluster
    matchConditions:
      - name: is-live
        expression: oldObject.?spec.?lifecycleState.orValue('') != 'Archived'
      - name: is-migrated-or-a-second-that-fails-a-probe
        expression: >-
          oldObject.?spec.?revision.orValue(0) == 1
          && oldObject.metadata.?labels[?'{{ $migration.label }}'].orValue('') == 'true'
          || oldObject.?spec.?revision.orValue(0) == 2
          && object.?status.?conditions.orValue([]).exists(c, c.?reason.orValue('') == 'ProbeFailure')
      - name: lacks-succeeded
        expression: >-
          !object.?status.?conditions.orValue([]).exists(c, c.?type.orValue('') == 'Succeeded')
  {{- $hooks := include "upgradegate.recordHooks" . | fromYamlArray }}
  {{- range concat $hooks (include "upgradegate.keepingHooks" . | fromYamlArray) }}
  - name: {{ .name }}.mutate.upgradegate
    {{- include "upgradegate.call" (dict "root" $ "path" (.path | default "/mutate")) | nindent 4 }}
    {{- omit . "name" "path" | toYaml | nindent 4 }}
  {{- end }}
{{- end }}
