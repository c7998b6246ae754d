{{/*
The webhook entries of holds. Those that fail closed keep an outage from letting anything loose:

  held.gate-NAME         Validates a write that begins, alters or ends a hold.
  status.hold-NAME       Keeps back the fields of a held object's status.
  replica-sets.hold      Keeps the pods of a held Deployment where they are.
  recreate.hold          Sees each first scale-down under Recreate, so it must fail open.

Opening the gates does not open these. A ReplicaSet keeps the hold's annotation until its count next
changes, so that one change may need the webhook after the hold has ended.

Each template takes one of `upgradegate.holdingGates`, unless it says otherwise.
*/}}

{{/* An object's hold, as an optional. Takes "object" or "oldObject". */}}
{{- define "upgradegate.holdOf" -}}
{{ . }}.metadata.?annotations[?'upgradegate/hold']
{{- end -}}

{{/* CEL: the old or the new object of an update has a hold. */}}
{{- define "upgradegate.hasHold" -}}
{{ include "upgradegate.isInNamespaces" .namespaces }} && oldObject != null
&& [object, oldObject].exists(o, {{ include "upgradegate.holdOf" "o" }}.hasValue())
{{- end -}}

{{/* CEL: an update sets or changes a hold. Takes nothing. */}}
{{- define "upgradegate.setsHold" -}}
{{- $new := include "upgradegate.holdOf" "object" -}}
oldObject != null && {{ $new }}.hasValue() && {{ $new }} != {{ include "upgradegate.holdOf" "oldObject" }}
{{- end -}}

{{/* CEL: the write removes a hold. Takes nothing. */}}
{{- define "upgradegate.endsHold" -}}
{{ include "upgradegate.holdOf" "oldObject" }}.hasValue() && !{{ include "upgradegate.holdOf" "object" }}.hasValue()
{{- end -}}

{{/* The dotted paths that a hold changes, as a JSON list. */}}
{{- define "upgradegate.heldPaths" -}}
{{- keys (.hold.set | default dict) (.hold.append | default dict) | sortAlpha | toJson -}}
{{- end -}}

{{/* CEL that selects a dotted path from an object, as an optional. Takes the path. */}}
{{- define "upgradegate.selection" -}}
{{- range splitList "." . }}[?{{ squote . }}]{{ end -}}
{{- end -}}

{{/* CEL: the write changes a hold, what it has set, or whether it counts. Takes a dict of `gate` and `coverage`. */}}
{{- define "upgradegate.touchesHold" -}}
{{- $terms := list (printf "%s != %s" (include "upgradegate.holdOf" "object") (include "upgradegate.holdOf" "oldObject")) -}}
{{- range include "upgradegate.heldPaths" .gate | fromJsonArray -}}
  {{- $path := include "upgradegate.selection" . -}}
  {{- $terms = append $terms (printf "object%s != oldObject%s" $path $path) -}}
{{- end -}}
{{ include "upgradegate.hasHold" .gate }}
&& ({{ append $terms .coverage.changes | join "\n|| " }})
{{- end -}}

{{/*
A gate's `held.` entry for one coverage, as JSON. Takes a dict of `gate`, `coverage`, and the
`conditions` that it shares with other entries.

`upgradegate release` puts the fields back itself, and is the way out of an outage. A fresh override
or an opened gate is none, as the annotation could go and leave the fields as the hold set them.
*/}}
{{- define "upgradegate.heldHook" -}}
{{- $isRelease := print
  "dyn(request).?options.?fieldManager.orValue('') == 'upgradegate-release'\n&& oldObject != null && "
  (include "upgradegate.endsHold" .) "\n&& authorizer.requestResource.check('override').allowed()"
-}}
{{- $rules := include "upgradegate.rules" (dict "resources" .gate.resources "operations" (list "UPDATE")) -}}
{{- merge (dict
  "name" (printf "held.%sgate-%s" .coverage.prefix .gate.name)
  "failurePolicy" "Fail"
  "rules" (fromJsonArray $rules)
  "matchConditions" (concat (list
    (dict "name" "touches-a-hold" "expression" (include "upgradegate.touchesHold" .))
    (dict "name" "is-not-the-release-command" "expression" (printf "!(%s)" $isRelease))
  ) .conditions)
) .coverage.selectors | toJson -}}
{{- end -}}

{{/* The `held.` entries of the disabled gates, as a JSON list. Takes ROOT. */}}
{{- define "upgradegate.drainingHooks" -}}
{{- $hooks := list -}}
{{- range $gate := include "upgradegate.holdingGates" . | fromJson -}}
  {{- if not $gate.isEnabled -}}
    {{- range include "upgradegate.coverages" (dict "root" $ "gate" $gate) | fromJsonArray -}}
      {{- $hook := include "upgradegate.heldHook" (dict "gate" $gate "coverage" . "conditions" .conditions) -}}
      {{- $hooks = append $hooks (fromJson $hook) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toJson $hooks -}}
{{- end -}}

{{/* The mutating entries for what controllers write, as YAML. Takes ROOT. */}}
{{- define "upgradegate.keepingHooks" -}}
{{- $hooks := list -}}
{{- $withReplicaSets := list -}}
{{- range include "upgradegate.holdingGates" . | fromJson -}}
  {{- if or .hold.keepStatus .hold.unknownConditions -}}
    {{- $hook := include "upgradegate.statusHook" . | fromJson -}}
    {{- $hooks = append $hooks (merge $hook (include "upgradegate.onlyInNamespaces" .namespaces | fromJson)) -}}
  {{- end -}}
  {{- if .hold.keepReplicaSets -}}
    {{- $withReplicaSets = concat $withReplicaSets .namespaces -}}
  {{- end -}}
{{- end -}}
{{- if $withReplicaSets -}}
  {{- range include "upgradegate.replicaSetHooks" . | fromYamlArray -}}
    {{- $hooks = append $hooks (merge . (include "upgradegate.onlyInNamespaces" $withReplicaSets | fromJson)) -}}
  {{- end -}}
{{- end -}}
{{- include "upgradegate.excludeOwnObjects" (dict "root" . "hooks" $hooks) -}}
{{- end -}}

{{/* An entry's selector for a list of namespaces, as JSON. */}}
{{- define "upgradegate.onlyInNamespaces" -}}
{{- $selector := include "upgradegate.namespaceSelector" (dict "operator" "In" "names" (uniq .)) | fromJson -}}
{{- has "*" . | ternary dict (dict "namespaceSelector" $selector) | toJson -}}
{{- end -}}

{{- define "upgradegate.statusHook" -}}
{{- $rules := include "upgradegate.rules" (dict "resources" .resources "operations" (list "UPDATE")) | fromJsonArray -}}
{{- range $rules -}}
  {{- $_ := set . "resources" (list (printf "%s/status" (first .resources))) -}}
{{- end -}}
{{- $kept := concat (.hold.keepStatus | default list) (.hold.unknownConditions | empty | ternary list (list "conditions")) -}}
{{- $changes := printf "%s.hasValue() && %s.exists(key, object.?status[?key] != oldObject.?status[?key])"
  (include "upgradegate.holdOf" "oldObject") (toJson $kept)
-}}
{{- dict
  "name" (print "status.hold-" .name)
  "failurePolicy" "Fail"
  "reinvocationPolicy" "Never"
  "rules" $rules
  "matchConditions" (list (dict "name" "changes-a-kept-field" "expression" $changes))
  | toJson
-}}
{{- end -}}

{{/* The entries for ReplicaSets, as YAML. Takes nothing. */}}
{{- define "upgradegate.replicaSetHooks" -}}
{{- $hold := include "upgradegate.holdOf" "object" -}}
{{- $isMarked := printf "[object, oldObject].exists(o, o != null && %s.hasValue())" (include "upgradegate.holdOf" "o") -}}
{{- $noted := "object.metadata.?annotations[?'deployment.kubernetes.io/%s-replicas'].orValue('0')" -}}
- name: replica-sets.hold
  failurePolicy: Fail
  reinvocationPolicy: Never
  rules:
    - {apiGroups: [apps], apiVersions: [v1], resources: [replicasets], operations: [CREATE, UPDATE], scope: Namespaced}
  matchConditions:
    - name: has-a-hold
      expression: {{ quote $isMarked }}
    - name: changes-the-replicas
      expression: "object.spec.replicas != (oldObject == null ? 0 : oldObject.spec.replicas)"
    # The running set is marked only to keep Recreate from stopping it.
    - name: does-more-than-scale-the-running-set
      expression: "{{ $hold }}.orValue('') != 'running' || object.spec.replicas == 0"
- name: recreate.hold
  failurePolicy: Ignore
  reinvocationPolicy: Never
  rules:
    - {apiGroups: [apps], apiVersions: [v1], resources: [replicasets], operations: [UPDATE], scope: Namespaced}
  matchConditions:
    - name: has-no-hold
      expression: {{ print "!" $isMarked | quote }}
    - name: stops-every-pod
      expression: object.spec.replicas == 0 && oldObject.spec.replicas > 0
    - name: is-wanted-and-has-no-surge
      expression: >-
        {{ printf $noted "desired" }} != '0'
        && {{ printf $noted "max" }} == {{ printf $noted "desired" }}
{{- end -}}
