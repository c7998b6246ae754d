# Chart values for OpenShift: its service CA issues the certificate and injects the CA bundle.
tls:
  mode: ExistingSecret
  secretName: upgradegate-serving-cert
service:
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: upgradegate-serving-cert
webhook:
  annotations:
    service.beta.openshift.io/inject-cabundle: "true"
