{{- if .Values.networkPolicy.enabled }}
{{- range $component, $port := dict "webhook" "https" "reconcile" "metrics" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "upgradegate.metadata" (dict "root" $ "component" $component) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "upgradegate.selector" (dict "root" $ "component" $component) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - {protocol: TCP, port: {{ $port }}}
      {{- with $.Values.networkPolicy.from }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
  egress:
    - ports:
        {{- range $.Values.networkPolicy.apiServerPorts }}
        - {protocol: TCP, port: {{ . }}}
        {{- end }}
        # Some platforms give pods the apiserver's name, not its address. OpenShift's DNS is on 5353.
        {{- range list 53 5353 }}
        - {protocol: UDP, port: {{ . }}}
        - {protocol: TCP, port: {{ . }}}
        {{- end }}
{{- end }}
{{- end }}
