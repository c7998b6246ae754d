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

{{/* The rules for the members of groups and the holders of locks, as a JSON list. */}}
{{- define "upgradegate.waitingRules" -}}
{{- $gates := include "upgradegate.byName" (dict "root" . "kind" "Gate") | fromJson -}}
{{- $groups := include "upgradegate.groups" . | fromJson -}}
{{- $reads := dict "get" list "list" list -}}
{{- range $name, $group := $groups -}}
  {{- $counted := $group.maxConcurrent | empty | ternary list $group.gates -}}
  {{- $earlier := include "upgradegate.earlierGates" (dict "name" $name "groups" $groups "later" list) -}}
  {{- $reads = dict "get" (concat $reads.get $counted) "list" (concat $reads.list $counted (fromJsonArray $earlier)) -}}
{{- end -}}
{{- range include "upgradegate.enabledGates" . | fromJsonArray -}}
  {{- if .lock -}}
    {{- $_ := set $reads "get" (append $reads.get .name) -}}
  {{- end -}}
{{- end -}}
{{- $rules := list -}}
{{- range $verb, $names := $reads -}}
  {{- range uniq $names -}}
    {{- $gate := get $gates . -}}
    {{- $own := include "upgradegate.grant" (dict "resources" $gate.resources "verb" $verb) -}}
    {{- $related := include "upgradegate.relatedRules" (dict "gate" $gate "gates" $gates "askers" list) -}}
    {{- $rules = concat $rules (fromJsonArray $own) (fromJsonArray $related) -}}
  {{- end -}}
{{- end -}}
{{- toJson $rules -}}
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
