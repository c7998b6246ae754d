{{- if eq .Values.tls.mode "CertManager" }}
{{- $name := include "upgradegate.name" . }}
{{- if not .Values.tls.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "upgradegate.metadata" (dict "root" . "component" "self-signed") | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "upgradegate.metadata" (dict "root" . "component" "ca") | nindent 2 }}
spec:
  isCA: true
  commonName: {{ $name }}-ca
  secretName: {{ $name }}-ca
  duration: 87600h0m0s
  # With the same key, a renewed CA still verifies the certificates that pods are serving.
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: {{ $name }}-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "upgradegate.metadata" (dict "root" . "component" "ca") | nindent 2 }}
spec:
  ca: {secretName: {{ $name }}-ca}
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "upgradegate.metadata" (dict "root" . "component" "webhook") | nindent 2 }}
spec:
  secretName: {{ include "upgradegate.secretName" . }}
  dnsNames: [{{ include "upgradegate.host" . }}]
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {{ .Values.tls.issuerRef | default (dict "kind" "Issuer" "name" (printf "%s-ca" $name)) | toJson }}
{{- end }}
