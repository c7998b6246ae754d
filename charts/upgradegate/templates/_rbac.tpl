{{/* The RBAC that the gates' lookups need. The server's `_gates/permissions.py` derives the same. */}}

{{/* A JSON list of a rule for each resource. Takes a dict of `resources` and `verb`. */}}
{{- define "upgradegate.grant" -}}
{{- $rules := list -}}
{{- range .resources -}}
  {{- $rules = append $rules (dict "apiGroups" (list .group) "resources" (list .plural) "verbs" (list $.verb)) -}}
{{- end -}}
{{- toJson $rules -}}
{{- end -}}

{{/* The rules for stored objects, related objects and those that a write waits for, as a JSON list. */}}
{{- define "upgradegate.lookupRules" -}}
{{- $rules := include "upgradegate.waitingRules" . | fromJsonArray -}}
{{- $gates := include "upgradegate.byName" (dict "root" . "kind" "Gate") | fromJson -}}
{{- range include "upgradegate.enabledGates" . | fromJsonArray -}}
  {{- $rules = append $rules (dict "apiGroups" (list "policy.upgradegate") "resources" (list "freezes") "verbs" (list "list")) -}}
  {{- if include "upgradegate.judgesUpdates" . -}}
    {{- $stored := include "upgradegate.grant" (dict "resources" .resources "verb" "get") -}}
    {{- $rules = concat $rules (fromJsonArray $stored) -}}
  {{- end -}}
  {{- $related := include "upgradegate.relatedRules" (dict "gate" . "gates" $gates "askers" list) -}}
  {{- $rules = concat $rules (fromJsonArray $related) -}}
{{- end -}}
{{- uniq $rules | toJson -}}
{{- end -}}

{{/*
The rules for a gate's related objects, and for those of the gates that it asks, as a JSON list.
Takes a dict of the `gate`, all `gates`, and the names of the `askers` that led to it.
*/}}
{{- define "upgradegate.relatedRules" -}}
{{- $rules := list -}}
{{- $askers := append .askers .gate.name -}}
{{- range $related := .gate.related -}}
  {{- $owner := $.gate -}}
  {{- with $related.gate -}}
    {{- if or (not (hasKey $.gates .)) (has . $askers) -}}
      {{- fail (printf "gate %s asks gate %s, which does not exist or leads back to it" $.gate.name .) -}}
    {{- end -}}
    {{- $owner = get $.gates . -}}
    {{- $asked := include "upgradegate.relatedRules" (dict "gate" $owner "gates" $.gates "askers" $askers) -}}
    {{- $rules = concat $rules (fromJsonArray $asked) -}}
  {{- end -}}
  {{- $resources := $related.resource | empty | ternary $owner.resources (list $related.resource) -}}
  {{- $verb := $related.name | empty | ternary "list" "get" -}}
  {{- $granted := include "upgradegate.grant" (dict "resources" $resources "verb" $verb) -}}
  {{- $rules = concat $rules (fromJsonArray $granted) -}}
{{- end -}}
{{- toJson $rules -}}
{{- end -}}

{{/* The names of the gates whose objects are in a group, come before one, or may be held, as a JSON list. */}}
{{- define "upgradegate.watchedGates" -}}
{{- $groups := include "upgradegate.groups" . | fromJson -}}
{{- $names := include "upgradegate.holdingGates" . | fromJson | keys -}}
{{- range $name, $group := $groups -}}
  {{- $earlier := include "upgradegate.earlierGates" (dict "name" $name "groups" $groups "later" list) -}}
  {{- $names = concat $names $group.gates (fromJsonArray $earlier) -}}
{{- end -}}
{{- uniq $names | sortAlpha | toJson -}}
{{- end -}}

{{/* The rules to find some gates' states, as a JSON list. Takes a dict of `root`, their `names` and `verbs`. */}}
{{- define "upgradegate.readingRules" -}}
{{- $gates := include "upgradegate.byName" (dict "root" .root "kind" "Gate") | fromJson -}}
{{- $rules := list -}}
{{- range .names -}}
  {{- $gate := get $gates . -}}
  {{- range $.verbs -}}
    {{- $rules = concat $rules (include "upgradegate.grant" (dict "resources" $gate.resources "verb" .) | fromJsonArray) -}}
  {{- end -}}
  {{- $related := include "upgradegate.relatedRules" (dict "gate" $gate "gates" $gates "askers" list) -}}
  {{- $rules = concat $rules (fromJsonArray $related) -}}
{{- end -}}
{{- toJson $rules -}}
{{- end -}}

{{/* The rules for the members of groups and the holders of locks, as a JSON list. */}}
{{- define "upgradegate.waitingRules" -}}
{{- $locking := list -}}
{{- range include "upgradegate.enabledGates" . | fromJsonArray -}}
  {{- if .lock -}}
    {{- $locking = append $locking .name -}}
  {{- end -}}
{{- end -}}
{{- $watched := include "upgradegate.watchedGates" . | fromJsonArray -}}
{{- $members := include "upgradegate.readingRules" (dict "root" . "names" $watched "verbs" (list "get" "list")) -}}
{{- $holders := include "upgradegate.readingRules" (dict "root" . "names" $locking "verbs" (list "get")) -}}
{{- concat (fromJsonArray $members) (fromJsonArray $holders) | toJson -}}
{{- end -}}

{{/* The rules to follow groups and decide whose turn it is, as a JSON list. */}}
{{- define "upgradegate.watchingRules" -}}
{{- $rules := list -}}
{{- with include "upgradegate.watchedGates" . | fromJsonArray -}}
  {{- $watches := include "upgradegate.readingRules" (dict "root" $ "names" . "verbs" (list "watch")) -}}
  {{- $rules = concat (include "upgradegate.lookupRules" $ | fromJsonArray) (fromJsonArray $watches) -}}
{{- end -}}
{{- uniq $rules | toJson -}}
{{- end -}}

{{/* The rules to end holds, as a JSON list. */}}
{{- define "upgradegate.releasingRules" -}}
{{- $resources := list -}}
{{- range include "upgradegate.holdingGates" . | fromJson -}}
  {{- $resources = concat $resources .resources -}}
  {{- if .hold.keepReplicaSets -}}
    {{- $resources = append $resources (dict "group" "apps" "plural" "replicasets") -}}
  {{- end -}}
{{- end -}}
{{- $rules := list -}}
{{- range list "get" "list" "patch" -}}
  {{- $rules = concat $rules (include "upgradegate.grant" (dict "resources" $resources "verb" .) | fromJsonArray) -}}
{{- end -}}
{{- uniq $rules | toJson -}}
{{- end -}}

{{/* The rules for what a survey reads, as a JSON list. */}}
{{- define "upgradegate.surveyRules" -}}
{{- $rules := include "upgradegate.lookupRules" . | fromJsonArray -}}
{{- range include "upgradegate.enabledGates" . | fromJsonArray -}}
  {{- range .resources -}}
    {{- if and (not .group) (eq .plural "secrets") -}}
      {{- fail "monitoring.surveySeconds: a survey of a gate on Secrets would read every Secret; set it to 0" -}}
    {{- end -}}
  {{- end -}}
  {{- $gated := include "upgradegate.grant" (dict "resources" .resources "verb" "list") -}}
  {{- $rules = concat $rules (fromJsonArray $gated) -}}
{{- end -}}
{{- uniq $rules | toJson -}}
{{- end -}}
