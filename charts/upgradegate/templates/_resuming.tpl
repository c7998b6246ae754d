{{/* "true" or nothing. After `--reuse-values` the value may be absent. */}}
{{- define "upgradegate.resumesDeployers" -}}
{{- if ne (toString .Values.resumeDeployers) "false" }}true{{ end -}}
{{- end -}}

{{/* CEL: two maps differ in no keys but these. Takes (list NEW OLD KEYS). */}}
{{- define "upgradegate.differsOnlyIn" -}}
[{{ first . }}, {{ index . 1 }}].all(side, side.all(key, key in {{ last . }} || {{ first . }}[?key] == {{ index . 1 }}[?key]))
{{- end -}}
