{{- if not .Values.webhook.url }}
{{- $component := dict "root" . "component" "webhook" }}
{{- $port := .Values.webhook.port | int64 }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "upgradegate.metadata" $component | nindent 2 }}
spec:
  replicas: {{ .Values.webhook.replicas }}
  strategy:
    type: RollingUpdate
    {{- /* A pod that holds a node's port may have to go before the next can start. */}}
    rollingUpdate: {maxUnavailable: {{ .Values.webhook.hostNetwork | empty | ternary 0 1 }}, maxSurge: 1}
  selector:
    matchLabels: {{- include "upgradegate.selector" $component | nindent 6 }}
  template:
    metadata: {{- include "upgradegate.podMetadata" $component | nindent 6 }}
    spec:
      {{- include "upgradegate.podSpec" $component | nindent 6 }}
      {{- if .Values.webhook.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      # After its delay, the server drains for up to 15 s, and stops a hung worker at 20 s.
      terminationGracePeriodSeconds: {{ add .Values.webhook.shutdownDelaySeconds 25 }}
      topologySpreadConstraints:
        {{- with .Values.webhook.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "upgradegate.selector" $component | nindent 14 }}
        {{- end }}
        {{- end }}
      containers:
        - name: webhook
          {{- include "upgradegate.container" . | nindent 10 }}
          args:
            - serve
            - --bind
            - {{ include "upgradegate.bind" (dict "root" . "port" $port) }}
            - --cert-dir
            - /etc/upgradegate/tls
            - --config
            - /etc/upgradegate/config/config.yaml
            - --workers
            - {{ .Values.webhook.workers | quote }}
          ports:
            - {name: https, containerPort: {{ $port }}}
          startupProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{- toYaml .Values.webhook.resources | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/upgradegate/config, readOnly: true}
            - {name: tls, mountPath: /etc/upgradegate/tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {{- include "upgradegate.configVolume" . | nindent 10 }}
        # The pod waits for this Secret. A self-managed one also holds the CA's key: leave that out.
        - name: tls
          secret:
            secretName: {{ include "upgradegate.secretName" . | quote }}
            items:
              - {key: tls.crt, path: tls.crt}
              - {key: tls.key, path: tls.key}
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 32Mi}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "upgradegate.metadata" $component | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- range $key := list "ipFamilyPolicy" "ipFamilies" }}
  {{- with get $.Values.service $key }}
  {{ $key }}: {{ toJson . }}
  {{- end }}
  {{- end }}
  selector: {{- include "upgradegate.selector" $component | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
{{- if .Values.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "upgradegate.metadata" $component | nindent 2 }}
spec:
  # Neither a single replica nor a broken one may hold up the drain of a node.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "upgradegate.selector" $component | nindent 6 }}
{{- end }}
{{- end }}
