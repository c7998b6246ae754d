# Every key of the config file.
apiVersion: upgradegate/v1
kind: Config
include: [gates, overlays, guide/gate.yaml, guide/overlay.yaml, databases.yaml]
gates:
  database: {action: Warn}
  clusterversion: {action: Deny, failurePolicy: Ignore, blockedAfterSeconds: 3600}
  nodepool: {action: Audit}
  daemonset: {action: Disabled}
namespaces:
  shop: {action: Audit, optIn: true}
overrides: {requirePermission: true}
preflight: Gate
recordEvents: false
warnIfUngated: true
surveySeconds: 30
leases: {namespace: guard, name: claims, claimSeconds: 40}
lookupTimeoutSeconds: 2.5
server:
  shutdownDelaySeconds: 0.5
  idleTimeoutSeconds: 100
  requestTimeoutSeconds: 20.5
  clientCaFile: client-ca.crt
  clientNames: [kube-apiserver]
certificates:
  namespace: guard
  secret: upgradegate-tls
  hosts: [upgradegate-webhook.guard.svc]
  webhookConfigurations: [upgradegate]
  lifetimeSeconds: 7776000
  caLifetimeSeconds: 77760000
  overlapSeconds: 7200
