apiVersion: upgradegate/v1
certificates:
  caLifetimeSeconds: 77760000
  hosts:
  - upgradegate-webhook.guard.svc
  lifetimeSeconds: 7776000
  namespace: guard
  overlapSeconds: 7200
  secret: upgradegate-tls
  webhookConfigurations:
  - upgradegate
gates:
  capi-cluster:
    action: Disabled
  clusterversion:
    action: Deny
    blockedAfterSeconds: 3600
    failurePolicy: Ignore
  daemonset:
    action: Audit
  nodepool:
    action: Warn
kind: Config
leases:
  name: upgradegate-claims
  namespace: guard
lookupTimeoutSeconds: 6
namespaces:
  shop:
    action: Warn
    optIn: true
overrides:
  requirePermission: true
preflight: Allow
recordEvents: false
server:
  clientCaFile: client-ca.crt
  clientNames:
  - kube-apiserver
  shutdownDelaySeconds: 7
surveySeconds: 30
warnIfUngated: true
---
apiVersion: upgradegate/v1
installed: status.?version
kind: Gate
name: database
resources:
- group: example.com
  kind: Database
  plural: databases
  version: v1
states:
- state: Unobserved
  when: conditions.?Ready.observedGeneration.orValue(0) < generation
- state: Blocked
  when: conditions.Ready.reason == 'UnknownVersion'
- since: conditions.Ready.lastTransitionTime
  state: RollingOut
  waitingFor: conditions.Ready.message
  when: status.?version.orValue('') != current
target: self.spec.version
---
apiVersion: upgradegate/v1
kind: Overlay
name: database-limits
resources:
- group: example.com
  kind: Database
  plural: databases
  version: v1
schema:
  properties:
    spec:
      properties:
        replicas:
          maximum: 5
          type: integer
      type: object
  type: object
---
apiVersion: upgradegate/v1
gates:
- nodepool
kind: Group
maxConcurrent: 2
name: pools
