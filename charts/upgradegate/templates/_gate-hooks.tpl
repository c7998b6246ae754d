{{/*
A gate's webhook entries. An entry has one failure policy and one path, so a gate needs several,
whose conditions send each write to just one of them:

  needs-permission.gate-NAME  The write may be an override, and its user may not override. Fails
                              closed. Its path tells the server what the apiserver's authorizer said.
  open.gate-NAME              The write must pass if the webhook is down: see `upgradegate.failsOpen`.
                              Or it only leaves the gate.
  gate-NAME                   Any other upgrade.
  created.gate-NAME           A create that the gate only warns about.
  held.gate-NAME              The write touches a hold: see _hold-hooks.tpl.

Each template here takes a dict of `root` and `gate`, unless it says otherwise.
*/}}

{{/* The validating entries, as a JSON list. */}}
{{- define "upgradegate.gateHooks" -}}
{{- $gate := .gate -}}
{{- $operations := $gate.operations | default (list "UPDATE") -}}
{{- $rules := include "upgradegate.rules" (dict "resources" $gate.resources "operations" $operations)
  | fromJsonArray
-}}
{{- $upgrades := include "upgradegate.upgrades" . -}}
{{- /* The server believes a stored hold, so it must see one that is forged where no group holds. */ -}}
{{- if $gate.hold -}}
  {{- $upgrades = printf "%s\n|| %s" (include "upgradegate.setsHold" .) $upgrades -}}
{{- end -}}
{{- $denies := include "upgradegate.denies" . -}}
{{- $fresh := include "upgradegate.freshOverride" . -}}
{{- $failsOpen := include "upgradegate.failsOpen" . -}}
{{- $checksPermission := and .root.Values.overrides.requirePermission (ne $denies "false") -}}
{{- $holding := get (include "upgradegate.holdingGates" .root | fromJson) $gate.name -}}
{{- $isExempt := include "upgradegate.isExempt" .root -}}
{{- $hooks := list -}}
{{- $heldHooks := list -}}
{{- range $coverage := include "upgradegate.coverages" . | fromJsonArray -}}
  {{- $name := printf "%sgate-%s" $coverage.prefix $gate.name -}}
  {{- $shared := $coverage.conditions -}}
  {{- $ofHeld := $coverage.conditions -}}
  {{- $entries := list -}}
  {{- if $checksPermission -}}
    {{- $lacks := include "upgradegate.lacksPermission" (dict "overrides" $coverage.mayBeOverride "denies" $denies) -}}
    {{- $shared = append $shared (dict "name" "needs-no-further-permission" "expression" (printf "!(%s)" $lacks)) -}}
    {{- $isPermitted := printf "%s || !(%s)" ($isExempt | default "false") $lacks -}}
    {{- $ofHeld = append $ofHeld (dict "name" "needs-no-further-permission" "expression" $isPermitted) -}}
    {{- $entries = append $entries (include "upgradegate.permissionHook" (dict
      "name" $name
      "resources" $gate.resources
      "operations" (append $operations "CREATE" | uniq)
      "condition" $lacks
    ) | fromJson) -}}
  {{- end -}}

  {{- with $holding -}}
    {{- $held := dict "gate" . "coverage" $coverage "conditions" $ofHeld -}}
    {{- $heldHooks = append $heldHooks (include "upgradegate.heldHook" $held | fromJson) -}}
    {{- $untouched := printf "!(%s)" (include "upgradegate.touchesHold" $held) -}}
    {{- $shared = append $shared (dict "name" "touches-no-hold" "expression" $untouched) -}}
  {{- end -}}

  {{- if or (eq $gate.failurePolicy "Ignore") (eq $denies "false") -}}
    {{- $either := printf "%s || (%s)" $coverage.leaves $upgrades -}}
    {{- $entries = append $entries (dict
      "name" $name
      "failurePolicy" "Ignore"
      "rules" $rules
      "matchConditions" (prepend $shared (dict "name" "upgrades-or-leaves" "expression" $either))
    ) -}}
  {{- else -}}
    {{- $closed := printf "(%s) && !(%s)" $upgrades $failsOpen -}}
    {{- $open := printf "(%s) ? (%s) : %s" $upgrades $failsOpen $coverage.leaves -}}
    {{- $entries = append $entries (dict
      "name" $name
      "failurePolicy" "Fail"
      "rules" $rules
      "matchConditions" (prepend $shared (dict "name" "upgrades-and-fails-closed" "expression" $closed))
    ) -}}
    {{- $entries = append $entries (dict
      "name" (print "open." $name)
      "failurePolicy" "Ignore"
      "rules" $rules
      "matchConditions" (prepend $shared (dict "name" "fails-open" "expression" $open))
    ) -}}
  {{- end -}}

  {{- if and $gate.warnsOnCreate (not (has "CREATE" $operations)) -}}
    {{- $creates := include "upgradegate.rules" (dict "resources" $gate.resources "operations" (list "CREATE")) -}}
    {{- $entries = append $entries (dict
      "name" (print "created." $name)
      "failurePolicy" "Ignore"
      "rules" (fromJsonArray $creates)
      "matchConditions" $shared
    ) -}}
  {{- end -}}
  {{- range $entries -}}
    {{- $hooks = append $hooks (merge . $coverage.selectors) -}}
  {{- end -}}
{{- end -}}
{{- if and $checksPermission $gate.overrideFrom -}}
  {{- with include "upgradegate.unguardedOverrideSources" . | fromJsonArray -}}
    {{- $hooks = append $hooks (include "upgradegate.permissionHook" (dict
      "name" (print "inherited.gate-" $gate.name)
      "resources" .
      "operations" (list "CREATE" "UPDATE")
      "condition" (include "upgradegate.lacksPermission" (dict "overrides" $fresh "denies" $denies))
    ) | fromJson) -}}
  {{- end -}}
{{- end -}}
{{- with $isExempt -}}
  {{- $judged := dict "name" "is-not-exempt" "expression" (printf "!(%s)" .) -}}
  {{- range $hooks -}}
    {{- $_ := set . "matchConditions" (append .matchConditions $judged) -}}
  {{- end -}}
{{- end -}}
{{- /* In an outage, an exempt writer could strand a held object as well as any other. */ -}}
{{- concat $hooks $heldHooks | toJson -}}
{{- end -}}

{{/* The mutating entries that keep each object's record and hold, as YAML. Takes ROOT. */}}
{{- define "upgradegate.recordHooks" -}}
{{- $hooks := list -}}
{{- range $gate := include "upgradegate.enabledGates" . | fromJsonArray -}}
  {{- if include "upgradegate.judgesUpdates" $gate -}}
    {{- $changes := printf "['upgradegate/override-to', 'upgradegate/rollout'].exists(key, %s) || (%s)"
      "object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]"
      (include "upgradegate.changesTarget" $gate)
    -}}
    {{- if $gate.hold -}}
      {{- $changes = printf "%s\n|| %s" (include "upgradegate.setsHold" $gate) $changes -}}
    {{- end -}}
    {{- $path := "/mutate" -}}
    {{- with get (include "upgradegate.holdingGates" $ | fromJson) $gate.name -}}
      {{- /* The server holds only on this path, which is stored with the entries that keep a hold. */ -}}
      {{- $path = .holdsIn | empty | ternary $path "/mutate/holding" -}}
      {{- $changes = printf "%s\n|| %s" (include "upgradegate.hasHold" .) $changes -}}
    {{- end -}}
    {{- $condition := dict "name" "changes-the-record" "expression" $changes -}}
    {{- $rules := include "upgradegate.rules" (dict "resources" $gate.resources "operations" (list "UPDATE")) -}}
    {{- range include "upgradegate.coverages" (dict "root" $ "gate" $gate) | fromJsonArray -}}
      {{- /* A later webhook may change the target again. */ -}}
      {{- $hooks = append $hooks (merge (dict
        "name" (printf "%sgate-%s" .prefix $gate.name)
        "path" $path
        "failurePolicy" "Ignore"
        "reinvocationPolicy" "IfNeeded"
        "rules" (fromJsonArray $rules)
        "matchConditions" (prepend .conditions $condition)
      ) .selectors) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- include "upgradegate.excludeOwnObjects" (dict "root" . "hooks" $hooks) -}}
{{- end -}}

{{/*
The ways in which a gate covers objects, as a JSON list. No object is covered in two. Each has the
selectors and conditions that find its writes, and CEL for a write that leaves it, that
`changes` whether it is covered, or that may override.
*/}}
{{- define "upgradegate.coverages" -}}
{{- $fresh := include "upgradegate.freshOverride" . -}}
{{- $hasOverride := printf "%s != ''" (include "upgradegate.overrideOf" "object") -}}
{{- $label := "metadata.?labels[?'upgradegate/gate'].orValue('')" -}}
{{- $own := dict
  "prefix" ""
  "selectors" (dict "objectSelector" dict)
  "conditions" list
  "leaves" "false"
  "changes" "false"
  "mayBeOverride" $fresh
-}}
{{- $coverages := list $own -}}
{{- if .gate.optIn -}}
  {{- /* The object selector has already found the label on the old object or the new. */ -}}
  {{- $_ := set $own.selectors "objectSelector" (dict "matchLabels" (dict "upgradegate/gate" "enabled")) -}}
  {{- $_ := set $own "leaves" (printf "object.%s != 'enabled'" $label) -}}
  {{- $_ := set $own "changes" (printf "object.%s != oldObject.%s" $label $label) -}}
  {{- $joinsWithOverride := printf "%s && oldObject.%s != 'enabled'" $hasOverride $label -}}
  {{- $_ := set $own "mayBeOverride" (printf "%s || %s || %s" $own.leaves $fresh $joinsWithOverride) -}}
  {{- $names := include "upgradegate.optedInNamespaces" .root | fromJsonArray -}}
  {{- if $names -}}
    {{- $outside := include "upgradegate.namespaceSelector" (dict "operator" "NotIn" "names" $names) | fromJson -}}
    {{- $inside := include "upgradegate.namespaceSelector" (dict "operator" "In" "names" $names) | fromJson -}}
    {{- $_ := set $own.selectors "namespaceSelector" $outside -}}
    {{- $is := include "upgradegate.isInOptedNamespace" "object" -}}
    {{- $was := printf "(oldObject != null && %s)" (include "upgradegate.isInOptedNamespace" "oldObject") -}}
    {{- $optsOut := printf "(oldObject == null ? !has(object.metadata.ownerReferences) : %s)" $was -}}
    {{- $coverages = append $coverages (dict
      "prefix" "by-namespace."
      "selectors" (dict "namespaceSelector" $inside)
      "conditions" (list (dict "name" "is-covered" "expression" (printf "%s || %s" $is $was)))
      "leaves" (printf "!%s" $is)
      "changes" (printf "%s != %s" $is $was)
      "mayBeOverride" (printf "%s ? %s || %s && !%s : %s" $is $fresh $hasOverride $was $optsOut)
    ) -}}
  {{- end -}}
{{- end -}}
{{- toJson $coverages -}}
{{- end -}}

{{/* The namespaces whose objects need no label, as a JSON list. Takes ROOT. */}}
{{- define "upgradegate.optedInNamespaces" -}}
{{- $names := list -}}
{{- range $name, $settings := .Values.namespaces -}}
  {{- if $settings.optIn -}}
    {{- $names = append $names $name -}}
  {{- end -}}
{{- end -}}
{{- toJson $names -}}
{{- end -}}

{{/* A selector of namespaces by name, as JSON. Takes a dict of `operator` and `names`. */}}
{{- define "upgradegate.namespaceSelector" -}}
{{- /* The apiserver sets this label, and nobody can change it. */ -}}
{{- $byName := dict "key" "kubernetes.io/metadata.name" "operator" .operator "values" .names -}}
{{- dict "matchExpressions" (list $byName) | toJson -}}
{{- end -}}

{{/* A needs-permission entry, as JSON. Takes a dict of `name`, `resources`, `operations` and `condition`. */}}
{{- define "upgradegate.permissionHook" -}}
{{- dict
  "name" (print "needs-permission." .name)
  "path" "/validate/without-permission"
  "failurePolicy" "Fail"
  "rules" (include "upgradegate.rules" . | fromJsonArray)
  "matchConditions" (list (dict "name" "lacks-the-verb-override" "expression" .condition))
  | toJson
-}}
{{- end -}}

{{/* The resources whose override a gate inherits, as a JSON list. */}}
{{- define "upgradegate.overrideSources" -}}
{{- $related := get (.gate.related | default dict) (.gate.overrideFrom | default "") | default dict -}}
{{- if $related.resource -}}
  {{- list $related.resource | toJson -}}
{{- else if $related.gate -}}
  {{- $gates := include "upgradegate.byName" (dict "root" .root "kind" "Gate") | fromJson -}}
  {{- dig $related.gate "resources" list $gates | toJson -}}
{{- else -}}
  {{- .gate.overrideFrom | empty | ternary list .gate.resources | toJson -}}
{{- end -}}
{{- end -}}

{{/* Those of them that no gate of their own guards in full, as a JSON list. */}}
{{- define "upgradegate.unguardedOverrideSources" -}}
{{- $guarded := list -}}
{{- range include "upgradegate.enabledGates" .root | fromJsonArray -}}
  {{- if and (eq .action "Deny") (not .optIn) (include "upgradegate.judgesUpdates" .) -}}
    {{- range .resources -}}
      {{- $guarded = append $guarded (list .group .plural) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- $unguarded := list -}}
{{- range include "upgradegate.overrideSources" . | fromJsonArray -}}
  {{- if not (has (list .group .plural) $guarded) -}}
    {{- $unguarded = append $unguarded . -}}
  {{- end -}}
{{- end -}}
{{- toJson $unguarded -}}
{{- end -}}
