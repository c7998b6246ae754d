{{/*
What the chart derives from gate and overlay files. The folders gates/ and overlays/ hold copies of
the files that the server itself reads, which `make chart` writes.
*/}}

{{/* The documents in a map of values, each given as a mapping or as text, as a JSON list. */}}
{{- define "upgradegate.documents" -}}
{{- $documents := list -}}
{{- $seen := dict -}}
{{- range $key, $value := .values -}}
  {{- $texts := list (toYaml $value) -}}
  {{- if kindIs "string" $value -}}
    {{- $texts = regexSplit "(?m)^---([ \\t].*)?\\r?$" (trimPrefix "\ufeff" $value) -1 -}}
  {{- end -}}
  {{- range $text := $texts -}}
    {{- with $document := fromYaml $text -}}
      {{- if .Error -}}
        {{- fail (printf "%s.%s is not YAML: %s" $.key $key .Error) -}}
      {{- end -}}
      {{- if eq $.kind "Group" -}}
        {{- $_ := merge . (dict "apiVersion" "upgradegate/v1" "kind" "Group" "name" $key) -}}
      {{- end -}}
      {{- $kind := and (eq $.kind "Gate") (eq (toString .kind) "Functions") | ternary "Functions" $.kind -}}
      {{- if or (ne (toString .apiVersion) "upgradegate/v1") (ne (toString .kind) $kind) -}}
        {{- fail (printf "%s.%s needs apiVersion upgradegate/v1 and kind %s" $.key $key $.kind) -}}
      {{- end -}}
      {{- include "upgradegate.checkDocument" (dict "formats" $.formats "document" . "at" (printf "%s.%s" $.key $key)) -}}
      {{- $title := printf "%s is already called %s" $kind .name -}}
      {{- if and (hasKey $seen $title) (ne $kind "Functions") -}}
        {{- fail (printf "%s.%s: another %s" $.key $key $title) -}}
      {{- end -}}
      {{- $_ := set $seen $title true -}}
      {{- range .resources -}}
        {{- if has .group (list "apiextensions.k8s.io" "admissionregistration.k8s.io") -}}
          {{- fail (printf "%s.%s: matching CRDs or webhook configurations could keep the cluster from starting" $.key $key) -}}
        {{- end -}}
      {{- end -}}
      {{- $documents = append $documents $document -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toJson $documents -}}
{{- end -}}

{{/* One kind's documents by name, as JSON. A user's document replaces a built-in of its name. */}}
{{- define "upgradegate.byName" -}}
{{- $named := dict -}}
{{- range $path, $_ := .root.Files.Glob (printf "%ss/*.yaml" (lower .kind)) -}}
  {{- $document := $.root.Files.Get $path | fromYaml -}}
  {{- $_ := set $named $document.name $document -}}
{{- end -}}
{{- range include "upgradegate.custom" . | fromJsonArray -}}
  {{- if eq .kind $.kind -}}
    {{- $_ := set $named (toString .name) . -}}
  {{- end -}}
{{- end -}}
{{- toJson $named -}}
{{- end -}}

{{- define "upgradegate.custom" -}}
{{- $key := eq .kind "Group" | ternary "groups" (printf "custom%ss" .kind) -}}
{{- with get .root.Values $key -}}
  {{- include "upgradegate.documents" (dict "kind" $.kind "key" $key "values" . "formats" ($.root.Files.Get "formats.yaml" | fromYaml)) -}}
{{- else -}}
  []
{{- end -}}
{{- end -}}

{{/* The users' documents, to follow the Config document in the config file. */}}
{{- define "upgradegate.customDocuments" -}}
{{- range $kind := list "Gate" "Overlay" "Group" -}}
{{- range include "upgradegate.custom" (dict "root" $ "kind" $kind) | fromJsonArray }}
---
{{ toYaml . }}
{{- end -}}
{{- end -}}
{{- end -}}

{{/* The gates that are not disabled, each with its settings, as a JSON list. */}}
{{- define "upgradegate.enabledGates" -}}
{{- $gates := include "upgradegate.byName" (dict "root" . "kind" "Gate") | fromJson -}}
{{- $settings := .Values.gates | default dict -}}
{{- range $name, $_ := $settings -}}
  {{- if not (hasKey $gates $name) -}}
    {{- fail (printf "gates.%s: there is no such gate; the choices are %s" $name (keys $gates | sortAlpha | join ", ")) -}}
  {{- end -}}
{{- end -}}
{{- $enabled := list -}}
{{- range $name, $gate := $gates -}}
  {{- $configured := mergeOverwrite (dict "action" "Deny" "failurePolicy" "Fail") $gate (get $settings $name | default dict) -}}
  {{- if ne $configured.action "Disabled" -}}
    {{- $enabled = append $enabled $configured -}}
  {{- end -}}
{{- end -}}
{{- toJson $enabled -}}
{{- end -}}

{{/* "true" or nothing. Takes a gate. */}}
{{- define "upgradegate.judgesUpdates" -}}
{{- if has "UPDATE" (.operations | default (list "UPDATE")) }}true{{ end -}}
{{- end -}}

{{/* RBAC rules for the stored objects that reviews are compared with, and for related objects. */}}
{{- define "upgradegate.lookupRules" -}}
{{- $rules := include "upgradegate.turnRules" . | fromJsonArray -}}
{{- $gates := include "upgradegate.byName" (dict "root" . "kind" "Gate") | fromJson -}}
{{- range include "upgradegate.enabledGates" . | fromJsonArray -}}
  {{- if include "upgradegate.judgesUpdates" . -}}
    {{- range .resources -}}
      {{- $rules = append $rules (dict "apiGroups" (list .group) "resources" (list .plural) "verbs" (list "get")) -}}
    {{- end -}}
  {{- end -}}
  {{- $rules = concat $rules (include "upgradegate.lookupsOf" (dict "gate" . "gates" $gates "askers" list) | fromJsonArray) -}}
{{- end -}}
{{- uniq $rules | toYaml -}}
{{- end -}}

{{/* A JSON list of the rules for one gate, and for the gates that it asks. */}}
{{- define "upgradegate.lookupsOf" -}}
{{- $rules := list -}}
{{- $askers := append .askers .gate.name -}}
{{- range $related := .gate.related -}}
  {{- $owner := $.gate -}}
  {{- with $related.gate -}}
    {{- if or (not (hasKey $.gates .)) (has . $askers) -}}
      {{- fail (printf "gate %s asks gate %s, which does not exist or leads back to it" $.gate.name .) -}}
    {{- end -}}
    {{- $owner = get $.gates . -}}
    {{- $rules = concat $rules (include "upgradegate.lookupsOf" (dict "gate" $owner "gates" $.gates "askers" $askers) | fromJsonArray) -}}
  {{- end -}}
  {{- range $related.resource | empty | ternary $owner.resources (list $related.resource) -}}
    {{- $verb := $related.name | empty | ternary "list" "get" -}}
    {{- $rules = append $rules (dict "apiGroups" (list .group) "resources" (list .plural) "verbs" (list $verb)) -}}
  {{- end -}}
{{- end -}}
{{- toJson $rules -}}
{{- end -}}

{{/* The validating webhook's entries, for gates and overlays. */}}
{{- define "upgradegate.hooks" -}}
{{- $hooks := list -}}
{{- range include "upgradegate.enabledGates" . | fromJsonArray -}}
  {{- $hooks = concat $hooks (include "upgradegate.gateHooks" (dict "root" $ "gate" .) | fromJsonArray) -}}
{{- end -}}
{{- range include "upgradegate.byName" (dict "root" . "kind" "Overlay") | fromJson -}}
  {{- $hooks = append $hooks (dict
    "name" (printf "overlay-%s" .name)
    "failurePolicy" "Fail"
    "rules" (include "upgradegate.rules" (dict "resources" .resources "operations" (list "CREATE" "UPDATE")) | fromJsonArray)
    "objectSelector" dict
    "matchConditions" (list (dict "name" "could-break-the-overlay" "expression" (include "upgradegate.couldBreak" .)))
  ) -}}
{{- end -}}
{{- include "upgradegate.sparingItself" (dict "root" . "hooks" $hooks) -}}
{{- end -}}

{{/* The given entries as YAML, each of which leaves upgradegate's own objects alone. */}}
{{- define "upgradegate.sparingItself" -}}
{{- $hooks := .hooks -}}
{{- $notOurs := printf "request.?namespace.orValue('') != %s || object.metadata.?labels[?'app.kubernetes.io/instance'].orValue('') != %s" (toJson .root.Release.Namespace) (toJson .root.Release.Name) -}}
{{- range $hooks -}}
  {{- $_ := set . "matchConditions" (append .matchConditions (dict "name" "is-not-upgradegate-itself" "expression" $notOurs)) -}}
{{- end -}}
{{- toYaml $hooks -}}
{{- end -}}

{{- define "upgradegate.rules" -}}
{{- $rules := list -}}
{{- range .resources -}}
  {{- $rules = append $rules (dict "apiGroups" (list .group) "apiVersions" (.versions | default (list .version)) "resources" (list .plural) "operations" $.operations "scope" "*") -}}
{{- end -}}
{{- toJson $rules -}}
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
  {{- $terms = append $terms (printf "!object%s.hasValue() && object%s.contains(%s) && (oldObject == null || object%s != oldObject%s)" $path $applied $key $applied $applied) -}}
{{- end -}}
{{- join "\n|| " $terms | default "false" -}}
{{- end -}}

{{/* A JSON list of CEL terms, one for each outermost schema that does more than hold fields. */}}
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
  {{- $terms = list (printf "oldObject == null || object.exists(key, %s) || oldObject.exists(key, %s)" $differs $differs) -}}
  {{- with dig "properties" "metadata" dict .schema -}}
    {{- $terms = concat $terms (include "upgradegate.constrained" (dict "schema" . "path" "[?'metadata']") | fromJsonArray) -}}
  {{- end -}}
{{- end -}}
{{- toJson $terms -}}
{{- end -}}
