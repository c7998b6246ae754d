# A serving certificate from your own cert-manager issuer, for a release named upgradegate in the
# namespace upgradegate. Name your issuer below, apply this file, and install the chart with:
#
#   tls:
#     mode: ExistingSecret
#     secretName: upgradegate-serving
#   webhook:
#     annotations:
#       cert-manager.io/inject-ca-from: upgradegate/upgradegate-serving
#
# The chart's `tls.mode: CertManager` writes a Certificate for you. Use this one to choose its
# lifetime and key.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: upgradegate-serving
  namespace: upgradegate
spec:
  secretName: upgradegate-serving
  # The name by which the apiserver calls the webhook's Service.
  dnsNames: [upgradegate-webhook.upgradegate.svc]
  usages: [digital signature, server auth]
  duration: 2160h
  renewBefore: 720h
  privateKey:
    algorithm: ECDSA
    size: 256
    rotationPolicy: Always
  # It must fill the Secret's ca.crt, as a CA issuer does: the caBundle is copied from there.
  issuerRef:
    kind: ClusterIssuer
    name: internal-ca
