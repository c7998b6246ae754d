{{/*
A gate's webhook entries. An entry has one failure policy and one path, so a gate needs several,
whose conditions send each write to just one of them:

  needs-permission.gate-NAME  The write may be an override, and its user may not override. Fails
                              closed. Its path tells the server what the apiserver's authorizer said.
  open.gate-NAME              The write must pass if the webhook is down: see `upgradegate.failsOpen`.
                              Or it only leaves the gate.
  gate-NAME                   Any other upgrade.
  created.gate-NAME           A create that the gate only warns about.

Each template here takes a dict of `root` and `gate`, unless it says otherwise.
*/}}

{{/* The validating entries, as a JSON list. */}}
{{- define "upgradegate.gateHooks" -}}
{{- $gate := .gate -}}
{{- $operations := $gate.operations | default (list "UPDATE") -}}
{{- $rules := include "upgradegate.rules" (dict "resources" $gate.resources "operations" $operations) | fromJsonArray -}}
{{- $upgrades := include "upgradegate.upgrades" . -}}
{{- $denies := include "upgradegate.denies" . -}}
{{- $fresh := include "upgradegate.freshOverride" . -}}
{{- $failsOpen := include "upgradegate.failsOpen" . -}}
{{- $checksPermission := and (.root.Values.overrides).requirePermission (ne $denies "false") -}}
{{- $hooks := list -}}
{{- range $coverage := include "upgradegate.coverages" . | fromJsonArray -}}
  {{- $entry := merge (dict "rules" $rules) $coverage.selectors -}}
  {{- $name := printf "%sgate-%s" $coverage.prefix $gate.name -}}
  {{- $leaves := $coverage.leaves -}}
  {{- $also := $coverage.conditions -}}
  {{- if $checksPermission -}}
    {{- $lacks := include "upgradegate.lacksPermission" (list $coverage.mayBeOverride $denies) -}}
    {{- $also = append $also (dict "name" "needs-no-further-permission" "expression" (printf "!(%s)" $lacks)) -}}
    {{- $hooks = append $hooks (merge (include "upgradegate.permissionHook" (list $name $gate.resources (append $operations "CREATE" | uniq) $lacks) | fromJson) $coverage.selectors) -}}
  {{- end -}}

  {{- if or (eq $gate.failurePolicy "Ignore") (eq $denies "false") -}}
    {{- $condition := dict "name" "upgrades-or-leaves" "expression" (printf "%s || (%s)" $leaves $upgrades) -}}
    {{- $hooks = append $hooks (merge (dict "name" $name "failurePolicy" "Ignore" "matchConditions" (prepend $also $condition)) $entry) -}}
  {{- else -}}
    {{- $closed := dict "name" "upgrades-and-fails-closed" "expression" (printf "(%s) && !(%s)" $upgrades $failsOpen) -}}
    {{- $open := dict "name" "fails-open" "expression" (printf "(%s) ? (%s) : %s" $upgrades $failsOpen $leaves) -}}
    {{- $hooks = append $hooks (merge (dict "name" $name "failurePolicy" "Fail" "matchConditions" (prepend $also $closed)) $entry) -}}
    {{- $hooks = append $hooks (merge (dict "name" (printf "open.%s" $name) "failurePolicy" "Ignore" "matchConditions" (prepend $also $open)) $entry) -}}
  {{- end -}}

  {{- if and $gate.warnsOnCreate (not (has "CREATE" $operations)) -}}
    {{- $creates := include "upgradegate.rules" (dict "resources" $gate.resources "operations" (list "CREATE")) | fromJsonArray -}}
    {{- $hooks = append $hooks (merge (dict "name" (printf "created.%s" $name) "failurePolicy" "Ignore" "rules" $creates "matchConditions" $also) $coverage.selectors) -}}
  {{- end -}}
{{- end -}}
{{- if and $checksPermission $gate.overrideFrom -}}
  {{- with include "upgradegate.unguardedHolders" . | fromJsonArray -}}
    {{- $lacks := include "upgradegate.lacksPermission" (list $fresh $denies) -}}
    {{- $hooks = append $hooks (include "upgradegate.permissionHook" (list (printf "inherited.gate-%s" $gate.name) . (list "CREATE" "UPDATE") $lacks) | fromJson) -}}
  {{- end -}}
{{- end -}}
{{- with include "upgradegate.isExempt" .root -}}
  {{- $judged := dict "name" "is-not-exempt" "expression" (printf "!(%s)" .) -}}
  {{- range $hooks -}}
    {{- $_ := set . "matchConditions" (append .matchConditions $judged) -}}
  {{- end -}}
{{- end -}}
{{- toJson $hooks -}}
{{- end -}}

{{/* The mutating entries that keep each object's record, as YAML. Takes ROOT. */}}
{{- define "upgradegate.recordHooks" -}}
{{- $hooks := list -}}
{{- range $gate := include "upgradegate.enabledGates" . | fromJsonArray -}}
  {{- if include "upgradegate.judgesUpdates" $gate -}}
    {{- $annotations := "['upgradegate/override-to', 'upgradegate/rollout'].exists(key, object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key])" -}}
    {{- $condition := dict "name" "changes-the-record" "expression" (printf "%s || (%s)" $annotations (include "upgradegate.changesTarget" $gate)) -}}
    {{- range include "upgradegate.coverages" (dict "root" $ "gate" $gate) | fromJsonArray -}}
      {{- /* A later webhook may change the target again. */ -}}
      {{- $hooks = append $hooks (merge (dict
        "name" (printf "%sgate-%s" .prefix $gate.name)
        "failurePolicy" "Ignore"
        "reinvocationPolicy" "IfNeeded"
        "rules" (include "upgradegate.rules" (dict "resources" $gate.resources "operations" (list "UPDATE")) | fromJsonArray)
        "matchConditions" (prepend .conditions $condition)
      ) .selectors) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- include "upgradegate.sparingItself" (dict "root" . "hooks" $hooks) -}}
{{- end -}}

{{/*
The ways in which a gate covers objects, as a JSON list. No object is covered in two. Each has the
selectors and conditions that find its writes, and CEL for a write that leaves it or may override.
*/}}
{{- define "upgradegate.coverages" -}}
{{- $fresh := include "upgradegate.freshOverride" . -}}
{{- $hasOverride := printf "%s != ''" (include "upgradegate.overrideOf" "object") -}}
{{- $label := "metadata.?labels[?'upgradegate/gate'].orValue('')" -}}
{{- $own := dict "prefix" "" "selectors" (dict "objectSelector" dict) "conditions" list "leaves" "false" "mayBeOverride" $fresh -}}
{{- $coverages := list $own -}}
{{- if .gate.optIn -}}
  {{- /* The object selector has already found the label on the old object or the new. */ -}}
  {{- $_ := set $own.selectors "objectSelector" (dict "matchLabels" (dict "upgradegate/gate" "enabled")) -}}
  {{- $_ := set $own "leaves" (printf "object.%s != 'enabled'" $label) -}}
  {{- $_ := set $own "mayBeOverride" (printf "%s || %s || %s && oldObject.%s != 'enabled'" $own.leaves $fresh $hasOverride $label) -}}
  {{- $names := list -}}
  {{- range $name, $settings := .root.Values.namespaces -}}
    {{- if $settings.optIn -}}
      {{- $names = append $names $name -}}
    {{- end -}}
  {{- end -}}
  {{- if $names -}}
    {{- $_ := set $own.selectors "namespaceSelector" (include "upgradegate.namespaceSelector" (list "NotIn" $names) | fromJson) -}}
    {{- $is := include "upgradegate.isInOptedNamespace" "object" -}}
    {{- $was := printf "(oldObject != null && %s)" (include "upgradegate.isInOptedNamespace" "oldObject") -}}
    {{- $optsOut := printf "(oldObject == null ? !has(object.metadata.ownerReferences) : %s)" $was -}}
    {{- $coverages = append $coverages (dict
      "prefix" "by-namespace."
      "selectors" (dict "namespaceSelector" (include "upgradegate.namespaceSelector" (list "In" $names) | fromJson))
      "conditions" (list (dict "name" "is-covered" "expression" (printf "%s || %s" $is $was)))
      "leaves" (printf "!%s" $is)
      "mayBeOverride" (printf "%s ? %s || %s && !%s : %s" $is $fresh $hasOverride $was $optsOut)
    ) -}}
  {{- end -}}
{{- end -}}
{{- toJson $coverages -}}
{{- end -}}

{{/* Takes (list OPERATOR NAMES). The apiserver sets this label, and nobody can change it. */}}
{{- define "upgradegate.namespaceSelector" -}}
{{- dict "matchExpressions" (list (dict "key" "kubernetes.io/metadata.name" "operator" (first .) "values" (last .))) | toJson -}}
{{- end -}}

{{/* Takes (list NAME RESOURCES OPERATIONS CONDITION). */}}
{{- define "upgradegate.permissionHook" -}}
{{- dict
  "name" (printf "needs-permission.%s" (first .))
  "path" "/validate/without-permission"
  "failurePolicy" "Fail"
  "rules" (include "upgradegate.rules" (dict "resources" (index . 1) "operations" (index . 2)) | fromJsonArray)
  "matchConditions" (list (dict "name" "lacks-the-verb-override" "expression" (last .)))
  | toJson
-}}
{{- end -}}

{{/* The resources whose override a gate inherits, as a JSON list. */}}
{{- define "upgradegate.holders" -}}
{{- $related := get (.gate.related | default dict) (.gate.overrideFrom | default "") | default dict -}}
{{- if $related.resource -}}
  {{- list $related.resource | toJson -}}
{{- else if $related.gate -}}
  {{- (get (include "upgradegate.byName" (dict "root" .root "kind" "Gate") | fromJson) $related.gate | default dict).resources | default list | toJson -}}
{{- else -}}
  {{- .gate.overrideFrom | empty | ternary list .gate.resources | toJson -}}
{{- end -}}
{{- end -}}

{{/* Those of them that no gate of their own guards in full, as a JSON list. */}}
{{- define "upgradegate.unguardedHolders" -}}
{{- $guarded := list -}}
{{- range include "upgradegate.enabledGates" .root | fromJsonArray -}}
  {{- if and (eq .action "Deny") (not .optIn) (has "UPDATE" (.operations | default (list "UPDATE"))) -}}
    {{- range .resources -}}
      {{- $guarded = append $guarded (list .group .plural) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- $unguarded := list -}}
{{- range include "upgradegate.holders" . | fromJsonArray -}}
  {{- if not (has (list .group .plural) $guarded) -}}
    {{- $unguarded = append $unguarded . -}}
  {{- end -}}
{{- end -}}
{{- toJson $unguarded -}}
{{- end -}}
