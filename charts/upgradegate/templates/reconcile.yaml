{{- if not .Values.webhook.url }}
{{- $component := dict "root" . "component" "reconcile" }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "upgradegate.metadata" $component | nindent 2 }}
spec:
  # Its writes are idempotent, and the webhook judges each release, so any number may run.
  replicas: {{ .Values.reconcile.replicas }}
  selector:
    matchLabels: {{- include "upgradegate.selector" $component | nindent 6 }}
  template:
    metadata: {{- include "upgradegate.podMetadata" $component | nindent 6 }}
    spec:
      {{- include "upgradegate.podSpec" $component | nindent 6 }}
      containers:
        - name: reconcile
          {{- include "upgradegate.container" . | nindent 10 }}
          args:
            - reconcile
            - --bind
            - {{ include "upgradegate.bind" (dict "root" . "port" 9464) }}
            - --config
            - /etc/upgradegate/config/config.yaml
          ports:
            - {name: metrics, containerPort: 9464}
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            initialDelaySeconds: 60
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{- toYaml .Values.reconcile.resources | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/upgradegate/config, readOnly: true}
      volumes:
        - {{- include "upgradegate.configVolume" . | nindent 10 }}
{{- end }}
