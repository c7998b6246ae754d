{{/*
The CEL that the gates' entries ask of a write. An expression's cost limit allows two calls of the
authorizer. Each template takes a dict of `root` and `gate`, unless it says otherwise.
*/}}

{{/* The write changes the target. Takes a gate. Line breaks end any comment in the gate's own CEL. */}}
{{- define "upgradegate.changesTarget" -}}
{{- $target := printf "dyn(\n%s\n)" (trim .target) -}}
{{- $asked := printf "[%s]" $target -}}
{{- with .preflight -}}
  {{- $asked = printf "[%s, dyn(\n%s\n)]" $target (trim .when) -}}
{{- end -}}
{{- $changed := printf "[object].map(self, %s) != [oldObject].map(self, %s)" $asked $asked -}}
{{- if has "CREATE" (.operations | default list) -}}
  {{- $onUpdate := has "UPDATE" .operations | ternary $changed "false" -}}
  {{- $changed = printf "oldObject == null ? [object].exists(self, %s != null) : %s" $target $onUpdate -}}
{{- end -}}
{{- $changed -}}
{{- end -}}

{{/*
The write changes the target, and is no mere restart. Only a target that names a template gets the
long test for that. Any other's restart reaches the webhook, which admits it.
*/}}
{{- define "upgradegate.upgrades" -}}
({{ include "upgradegate.changesTarget" .gate }})
{{- if and (contains "template" (lower .gate.target)) (not .gate.preflight) -}}
  {{- printf " && !(%s)" (include "upgradegate.onlyRestarts" .) -}}
{{- end -}}
{{- end -}}

{{/* Both targets are pod templates, and each has all that the other has but for restart markers. */}}
{{- define "upgradegate.onlyRestarts" -}}
{{- $markers := .root.Values.restartMarkers -}}
{{- $builtIn := list "kubectl.kubernetes.io/restartedAt" "reloader.stakater.com/*" -}}
{{- $annotation := include "upgradegate.markerPattern" (concat $builtIn ($markers.annotations | default list)) -}}
{{- $variable := include "upgradegate.markerPattern" (prepend ($markers.env | default list) "STAKATER_*") -}}
oldObject != null && [[object, oldObject].map(self, dyn(
{{ trim .gate.target }}
))].all(pair,
pair.all(t, t != null && type(t) != list && type(t) != string && t.?spec.?containers.hasValue())
&& [0, 1].all(i, [pair[i]].all(a, [pair[1 - i]].all(b,
a.spec.containers.map(c, c.?name) == b.spec.containers.map(c, c.?name)
&& a.spec.containers.all(c, b.spec.containers.exists(d,
c.all(k, k == 'env' || c[?k] == d[?k])
&& c.?env.orValue([]).filter(v, !v.?name.orValue('').matches({{ $variable }}))
== d.?env.orValue([]).filter(v, !v.?name.orValue('').matches({{ $variable }}))))
&& a.all(k, k in ['metadata', 'spec'] || a[?k] == b[?k])
&& a.spec.all(k, k == 'containers' || a.spec[?k] == b.spec[?k])
&& a.?metadata.orValue({}).all(k, k == 'annotations' || a.metadata[?k] == b.?metadata[?k])
&& a.?metadata.?annotations.orValue({}).all(k,
k.matches({{ $annotation }}) || a.metadata.annotations[?k] == b.?metadata.?annotations[?k])))))
{{- end -}}

{{/* A quoted pattern. Takes a list of names, which the values' schema limits to plain characters. */}}
{{- define "upgradegate.markerPattern" -}}
'^({{ join "|" . | replace "." "[.]" | replace "*" ".*" }})$'
{{- end -}}

{{/*
An upgrade must pass while the webhook is down: it carries a fresh override, its namespace does not
deny, a refusal could make Helm delete the object, or an administrator has opened the gates.
*/}}
{{- define "upgradegate.failsOpen" -}}
{{- $denies := include "upgradegate.denies" . -}}
{{- $terms := list (include "upgradegate.freshOverride" .) -}}
{{- if ne $denies "true" -}}
  {{- $terms = append $terms (printf "!(%s)" $denies) -}}
{{- end -}}
{{- $mayDelete := "" -}}
{{- if .root.Values.overrides.requirePermission -}}
  {{- $mayDelete = " && authorizer.requestResource.check('delete').allowed()" -}}
{{- end -}}
{{- /* Only the webhook can see whether a HelmRelease would uninstall. */ -}}
{{- $isByFlux := "dyn(request).?options.?fieldManager.orValue('') == 'helm-controller'" -}}
{{- $terms = append $terms (printf "(%s || %s)%s" $isByFlux (include "upgradegate.isAdoption" .) $mayDelete) -}}
{{- $account := printf "%s-open" (include "upgradegate.name" .root) -}}
{{- $terms = append $terms (print
  (printf "authorizer.serviceAccount(%s, %s)" (toJson .root.Release.Namespace) (toJson $account))
  ".group('policy.upgradegate').resource('gates').namespace(request.?namespace.orValue('')).check('open').allowed()"
) -}}
{{- join "\n|| " $terms -}}
{{- end -}}

{{/* A Helm release takes the object over. */}}
{{- define "upgradegate.isAdoption" -}}
{{- $release := "metadata.?annotations[?'meta.helm.sh/release-name'].orValue('')" -}}
{{- $part := "metadata.?annotations[?('meta.helm.sh/release-' + key)]" -}}
{{- $isHelms := "!has(m.subresource) && m.?manager.orValue('').contains('helm')" -}}
{{- $hasHelmManager := printf "metadata.?managedFields.orValue([]).exists(m, %s)" $isHelms -}}
{{- $changesRelease := printf "['name', 'namespace'].exists(key, object.%s != oldObject.%s)" $part $part -}}
{{- $gainsHelmManager := printf "object.%s && !oldObject.%s" $hasHelmManager $hasHelmManager -}}
oldObject != null && object.{{ $release }} != '' && ({{ $changesRelease }} || {{ $gainsHelmManager }})
{{- end -}}

{{/* An opted-in namespace covers the object. Takes "object" or "oldObject". */}}
{{- define "upgradegate.isInOptedNamespace" -}}
{{- $label := printf "%s.metadata.?labels[?'upgradegate/gate'].orValue('')" . -}}
({{ $label }} == 'enabled' || {{ $label }} != 'disabled' && !has({{ . }}.metadata.ownerReferences))
{{- end -}}

{{/* The writer is exempt, or nothing if nobody is. Takes ROOT. */}}
{{- define "upgradegate.isExempt" -}}
{{- $terms := list -}}
{{- with .Values.exempt.users -}}
  {{- $terms = append $terms (printf "request.userInfo.?username.orValue('') in %s" (toJson .)) -}}
{{- end -}}
{{- with .Values.exempt.groups -}}
  {{- $terms = append $terms (printf "request.userInfo.?groups.orValue([]).exists(name, name in %s)" (toJson .)) -}}
{{- end -}}
{{- join " || " $terms -}}
{{- end -}}

{{/* The gate's action is Deny in the write's namespace. */}}
{{- define "upgradegate.denies" -}}
{{- $usually := eq .gate.action "Deny" -}}
{{- $exceptions := list -}}
{{- range $name, $settings := .root.Values.namespaces -}}
  {{- if and $settings.action (ne (eq $settings.action "Deny") $usually) -}}
    {{- $exceptions = append $exceptions $name -}}
  {{- end -}}
{{- end -}}
{{- if $exceptions -}}
  {{- printf "%s(request.?namespace.orValue('') in %s)" (ternary "!" "" $usually) (toJson $exceptions) -}}
{{- else -}}
  {{- $usually -}}
{{- end -}}
{{- end -}}

{{/* An object's override, or ''. Takes "object" or "oldObject". */}}
{{- define "upgradegate.overrideOf" -}}
{{ . }}.metadata.?annotations[?'upgradegate/override-to'].orValue('')
{{- end -}}

{{/* The write sets or changes the override. */}}
{{- define "upgradegate.freshOverride" -}}
{{- $new := include "upgradegate.overrideOf" "object" -}}
{{- printf "%s != '' && (oldObject == null || %s != %s)" $new $new (include "upgradegate.overrideOf" "oldObject") -}}
{{- end -}}

{{/* The writer needs the verb `override`, and lacks it. Takes a dict of the CEL `overrides` and `denies`. */}}
{{- define "upgradegate.lacksPermission" -}}
{{- printf "(%s) && (%s) && !authorizer.requestResource.check('override').allowed()" .overrides .denies -}}
{{- end -}}
