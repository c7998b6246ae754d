apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {schema: {{ quote .Values.version }}}
{{- range list "api" "worker" }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ . }}
  labels: {upgradegate/gate: enabled}
spec:
  selector:
    matchLabels: {app: {{ . }}}
  template:
    metadata:
      labels: {app: {{ . }}}
    spec:
      containers:
        - {name: main, image: "example.com/shop:{{ $.Values.version }}"}
{{- end }}
{{- if .Values.migrate }}
---
# Stands for a migration. Helm would wait for a Job, which takes a kubelet.
apiVersion: v1
kind: ConfigMap
metadata:
  name: migrated-to-{{ .Values.version }}
  annotations: {helm.sh/hook: pre-upgrade}
{{- end }}
---
apiVersion: v1
kind: Pod
metadata:
  name: smoke
  annotations: {helm.sh/hook: test}
spec:
  containers:
    - {name: main, image: example.com/smoke:1}
