{{/* Which gates get the entries and rights of a hold, and where. A namespace of `*` stands for all. */}}

{{/*
Those gates by name, as JSON. Each has the added keys `namespaces`, and `holdsIn`, which names only
those where new writes are held. The cluster is asked once, so that all templates agree.
*/}}
{{- define "upgradegate.holdingGates" -}}
{{- if not (hasKey . "upgradegateHoldingGates") -}}
  {{- $_ := set . "upgradegateHoldingGates" (include "upgradegate.findHoldingGates" .) -}}
{{- end -}}
{{- .upgradegateHoldingGates -}}
{{- end -}}

{{- define "upgradegate.findHoldingGates" -}}
{{- $gates := include "upgradegate.byName" (dict "root" . "kind" "Gate") | fromJson -}}
{{- $groups := include "upgradegate.groups" . | fromJson -}}
{{- $live := lookup "admissionregistration.k8s.io/v1" "MutatingWebhookConfiguration" "" (include "upgradegate.name" .) -}}
{{- $installed := dig "metadata" "annotations" "upgradegate/holding-gates" "{}" $live | fromJson -}}
{{- range $name, $earlier := $installed -}}
  {{- include "upgradegate.checkNothingIsStranded" (dict "root" $ "name" $name "gates" $gates "earlier" $earlier) -}}
{{- end -}}
{{- $enabled := list -}}
{{- range include "upgradegate.enabledGates" . | fromJsonArray -}}
  {{- $enabled = append $enabled .name -}}
{{- end -}}
{{- $holding := dict -}}
{{- range $name, $gate := $gates -}}
  {{- $namespaces := list -}}
  {{- $holdsIn := list -}}
  {{- $isEnabled := has $name $enabled -}}
  {{- range $group := $groups -}}
    {{- if and (hasKey $group "hold") (has $name $group.gates) -}}
      {{- $named := $group.namespaces | default (list "*") -}}
      {{- $namespaces = concat $namespaces $named -}}
      {{- if and $group.hold $isEnabled -}}
        {{- $holdsIn = concat $holdsIn $named -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- with get $installed $name -}}
    {{- /* The old pods go on holding until this upgrade has replaced them. */ -}}
    {{- $namespaces = concat $namespaces (.holdsIn | default list) -}}
    {{- if not (has "*" $namespaces) -}}
      {{- $held := include "upgradegate.namespacesWithHolds" (dict "root" $ "kinds" .kinds) -}}
      {{- $namespaces = concat $namespaces (fromJsonArray $held) -}}
    {{- end -}}
  {{- end -}}
  {{- if and $namespaces $gate.hold (include "upgradegate.judgesUpdates" $gate) -}}
    {{- $_ := set $gate "namespaces" (has "*" $namespaces | ternary (list "*") (uniq $namespaces | sortAlpha)) -}}
    {{- $_ := set $gate "holdsIn" (uniq $holdsIn | sortAlpha) -}}
    {{- $_ := set $gate "isEnabled" $isEnabled -}}
    {{- $_ := set $holding $name $gate -}}
  {{- end -}}
{{- end -}}
{{- toJson $holding -}}
{{- end -}}

{{/*
Stops an upgrade after which the server would not know a held object for one. Takes a dict of `root`,
a gate's `name`, all `gates`, and its `earlier` note.
*/}}
{{- define "upgradegate.checkNothingIsStranded" -}}
{{- $isGone := not (dig .name "hold" nil .gates) -}}
{{- $left := .earlier.optedIn | default list -}}
{{- range include "upgradegate.optedInNamespaces" .root | fromJsonArray -}}
  {{- $left = without $left . -}}
{{- end -}}
{{- if or $isGone $left -}}
  {{- range include "upgradegate.namespacesWithHolds" (dict "root" .root "kinds" .earlier.kinds) | fromJsonArray -}}
    {{- if or $isGone (has . $left) -}}
      {{- fail (print
        (printf "gate %s still holds objects in %s, and this upgrade takes away " $.name .)
        ($isGone | ternary "the gate or its `hold`. " "that namespace's optIn. ")
        "Wait for their turns, or run `upgradegate release`"
      ) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{/* What the next upgrade must know of this one's holds, as JSON, or nothing. */}}
{{- define "upgradegate.holdsNote" -}}
{{- $note := dict -}}
{{- range $name, $gate := include "upgradegate.holdingGates" . | fromJson -}}
  {{- $kinds := list -}}
  {{- range $resource := $gate.resources -}}
    {{- range .versions | default (list .version) -}}
      {{- $kinds = append $kinds (list $resource.group . $resource.kind | compact | join "/") -}}
    {{- end -}}
  {{- end -}}
  {{- $optedIn := $gate.optIn | empty | ternary "[]" (include "upgradegate.optedInNamespaces" $) | fromJsonArray -}}
  {{- $_ := set $note $name (dict "holdsIn" $gate.holdsIn "kinds" $kinds "optedIn" $optedIn) -}}
{{- end -}}
{{- with $note }}{{ toJson . }}{{ end -}}
{{- end -}}

{{/* The namespaces with held objects, as a JSON list. Takes a dict of `root` and `kinds`, such as apps/v1/Deployment. */}}
{{- define "upgradegate.namespacesWithHolds" -}}
{{- $namespaces := list -}}
{{- range .kinds -}}
  {{- if $.root.Capabilities.APIVersions.Has . -}}
    {{- range (lookup (dir .) (base .) "" "").items -}}
      {{- if dig "metadata" "annotations" "upgradegate/hold" "" . -}}
        {{- $namespaces = append $namespaces (.metadata.namespace | default "*") -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- uniq $namespaces | toJson -}}
{{- end -}}

{{/* CEL: the write is in one of a list of namespaces. */}}
{{- define "upgradegate.isInNamespaces" -}}
{{- has "*" . | ternary "true" (printf "request.?namespace.orValue('') in %s" (toJson .)) -}}
{{- end -}}
