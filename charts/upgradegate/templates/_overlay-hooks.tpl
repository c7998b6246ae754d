{{/* An overlay's validating entry, as JSON. Takes the overlay. */}}
{{- define "upgradegate.overlayHook" -}}
{{- $rules := include "upgradegate.rules" (dict "resources" .resources "operations" (list "CREATE" "UPDATE")) -}}
{{- dict
  "name" (printf "overlay-%s" .name)
  "failurePolicy" "Fail"
  "rules" (fromJsonArray $rules)
  "objectSelector" dict
  "matchConditions" (list (dict "name" "could-break-the-overlay" "expression" (include "upgradegate.couldBreak" .)))
  | toJson
-}}
{{- end -}}

{{/* CEL: the write changes something that an overlay constrains, or hides a pruned field. */}}
{{- define "upgradegate.couldBreak" -}}
{{- $terms := include "upgradegate.constrained" (dict "schema" .schema "path" "") | fromJsonArray -}}
{{- $applied := ".?metadata.?annotations[?'kubectl.kubernetes.io/last-applied-configuration'].orValue('')" -}}
{{- range .denyIfPruned -}}
  {{- $path := "" -}}
  {{- range splitList "." . -}}
    {{- $path = printf "%s[?%s]" $path (toJson .) -}}
  {{- end -}}
  {{- $key := splitList "." . | last | toJson | toJson -}}
  {{- $isPruned := printf "!object%s.hasValue() && object%s.contains(%s)" $path $applied $key -}}
  {{- $isApplied := printf "oldObject == null || object%s != oldObject%s" $applied $applied -}}
  {{- $terms = append $terms (printf "%s && (%s)" $isPruned $isApplied) -}}
{{- end -}}
{{- join "\n|| " $terms | default "false" -}}
{{- end -}}

{{/*
A JSON list of CEL terms, one for each outermost schema that does more than hold fields. Takes a
dict of `schema` and its `path`.
*/}}
{{- define "upgradegate.constrained" -}}
{{- $terms := list -}}
{{- $keywords := keys (omit .schema "type" "description") -}}
{{- if eq (join "," $keywords) "properties" -}}
  {{- range $name, $schema := .schema.properties -}}
    {{- $child := dict "schema" $schema "path" (printf "%s[?%s]" $.path (toJson $name)) -}}
    {{- $terms = concat $terms (include "upgradegate.constrained" $child | fromJsonArray) -}}
  {{- end -}}
{{- else if .path -}}
  {{- $term := printf "object%s.hasValue() && (oldObject == null || object%s != oldObject%s)" .path .path .path -}}
  {{- if and (eq (join "," $keywords) "enum") (eq (toString .schema.type) "string") -}}
    {{- $term = printf "%s && !(object%s.value() in %s)" $term .path (toJson (compact .schema.enum)) -}}
  {{- end -}}
  {{- $terms = list $term -}}
{{- else -}}
  {{- $differs := "key != 'metadata' && object[?key] != oldObject[?key]" -}}
  {{- $terms = list (printf
    "oldObject == null || object.exists(key, %s) || oldObject.exists(key, %s)" $differs $differs
  ) -}}
  {{- with dig "properties" "metadata" dict .schema -}}
    {{- $child := dict "schema" . "path" "[?'metadata']" -}}
    {{- $terms = concat $terms (include "upgradegate.constrained" $child | fromJsonArray) -}}
  {{- end -}}
{{- end -}}
{{- toJson $terms -}}
{{- end -}}
