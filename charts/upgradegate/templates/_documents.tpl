{{/*
The Gate, Overlay and Group documents: the built-in ones, and the user's. The folders gates/ and
overlays/ hold copies of the files that the server itself reads, which `make chart` writes.
*/}}

{{/* The user's documents of one kind, as a JSON list. Takes a dict of `root` and `kind`. */}}
{{- define "upgradegate.custom" -}}
{{- $section := eq .kind "Group" | ternary "groups" (printf "custom%ss" .kind) -}}
{{- $documents := list -}}
{{- $seen := dict -}}
{{- range $key, $value := get .root.Values $section | default dict -}}
  {{- $place := printf "%s.%s" $section $key -}}
  {{- $texts := list (toYaml $value) -}}
  {{- if kindIs "string" $value -}}
    {{- $texts = regexSplit "(?m)^---([ \\t].*)?\\r?$" (trimPrefix "\ufeff" $value) -1 -}}
  {{- end -}}
  {{- range $text := $texts -}}
    {{- with fromYaml $text -}}
      {{- if .Error -}}
        {{- fail (printf "%s is not YAML: %s" $place .Error) -}}
      {{- end -}}
      {{- if eq $.kind "Group" -}}
        {{- $_ := merge . (dict "apiVersion" "upgradegate/v1" "kind" "Group" "name" $key) -}}
      {{- end -}}
      {{- $kind := and (eq $.kind "Gate") (eq (toString .kind) "Functions") | ternary "Functions" $.kind -}}
      {{- if or (ne (toString .apiVersion) "upgradegate/v1") (ne (toString .kind) $kind) -}}
        {{- fail (printf "%s needs apiVersion upgradegate/v1 and kind %s" $place $.kind) -}}
      {{- end -}}
      {{- include "upgradegate.checkDocument" (dict "document" . "place" $place) -}}
      {{- $title := printf "%s is already called %s" $kind .name -}}
      {{- if and (hasKey $seen $title) (ne $kind "Functions") -}}
        {{- fail (printf "%s: another %s" $place $title) -}}
      {{- end -}}
      {{- $_ := set $seen $title true -}}
      {{- $documents = append $documents . -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toJson $documents -}}
{{- end -}}

{{/*
Refuses a document from which no safe entries and RBAC can be derived. The rest of its format is
for `upgradegate lint` and the server to check. Takes a dict of `document` and `place`.
*/}}
{{- define "upgradegate.checkDocument" -}}
{{- $needed := dict "Gate" "name resources target" "Overlay" "name resources schema" "Group" "gates" -}}
{{- range get $needed .document.kind | splitList " " | compact -}}
  {{- if not (get $.document .) -}}
    {{- fail (printf "%s needs %s" $.place .) -}}
  {{- end -}}
{{- end -}}
{{- $resources := .document.resources | default list -}}
{{- range $resources -}}
  {{- if has .group (list "apiextensions.k8s.io" "admissionregistration.k8s.io") -}}
    {{- fail (printf "%s: matching CRDs or webhook configurations could keep the cluster from starting" $.place) -}}
  {{- end -}}
{{- end -}}
{{- range .document.related -}}
  {{- $resources = append $resources .resource | compact -}}
{{- end -}}
{{- range $resources -}}
  {{- if not (regexMatch "^[-.a-z0-9]*/[-a-z0-9]+$" (printf "%s/%s" .group .plural)) -}}
    {{- fail (printf "%s: a resource needs a group and a plural, each a lower-case name with no wildcard" $.place) -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{/*
One kind's documents by name, as JSON. A user's replaces a built-in of its name. Takes a dict of
`root` and `kind`.
*/}}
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
    {{- $choices := keys $gates | sortAlpha | join ", " -}}
    {{- fail (printf "gates.%s: there is no such gate; the choices are %s" $name $choices) -}}
  {{- end -}}
{{- end -}}
{{- $enabled := list -}}
{{- range $name, $gate := $gates -}}
  {{- $defaults := dict "action" "Deny" "failurePolicy" "Fail" -}}
  {{- $configured := mergeOverwrite $defaults $gate (get $settings $name | default dict) -}}
  {{- if ne $configured.action "Disabled" -}}
    {{- $enabled = append $enabled $configured -}}
  {{- end -}}
{{- end -}}
{{- toJson $enabled -}}
{{- end -}}

{{/* "true" if a gate judges updates, or else nothing. Takes the gate. */}}
{{- define "upgradegate.judgesUpdates" -}}
{{- if has "UPDATE" (.operations | default (list "UPDATE")) }}true{{ end -}}
{{- end -}}

{{/* The Group documents by name, as JSON. A mistake that Helm can see stops the rendering. */}}
{{- define "upgradegate.groups" -}}
{{- $groups := dict -}}
{{- range include "upgradegate.custom" (dict "root" . "kind" "Group") | fromJsonArray -}}
  {{- $_ := set $groups (toString .name) . -}}
{{- end -}}
{{- $gates := include "upgradegate.byName" (dict "root" . "kind" "Gate") | fromJson -}}
{{- range $name, $group := $groups -}}
  {{- $earlier := include "upgradegate.earlierGates" (dict "name" $name "groups" $groups "later" list) -}}
  {{- range concat $group.gates (fromJsonArray $earlier) -}}
    {{- if not (hasKey $gates (toString .)) -}}
      {{- $choices := keys $gates | sortAlpha | join ", " -}}
      {{- fail (printf "group %s: there is no gate %s; the choices are %s" $name . $choices) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toJson $groups -}}
{{- end -}}

{{/*
The gates whose objects a group waits for, as a JSON list. Takes a dict of its `name`, all `groups`,
and the `later` groups that led to it.
*/}}
{{- define "upgradegate.earlierGates" -}}
{{- $gates := list -}}
{{- $later := append .later .name -}}
{{- range (get .groups .name).after -}}
  {{- if not .group -}}
    {{- $gates = append $gates .gate -}}
  {{- else if or (not (hasKey $.groups .group)) (has .group $later) -}}
    {{- fail (printf "group %s comes after group %s, which does not exist or leads back to it" $.name .group) -}}
  {{- else -}}
    {{- $_ := include "upgradegate.earlierGates" (dict "name" .group "groups" $.groups "later" $later) -}}
    {{- $gates = concat $gates (get $.groups .group).gates -}}
  {{- end -}}
{{- end -}}
{{- toJson $gates -}}
{{- end -}}
