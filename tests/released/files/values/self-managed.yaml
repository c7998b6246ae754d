gates:
  nodepool: {action: Warn}
  daemonset: {action: Audit}
  capi-cluster: {action: Disabled}
  clusterversion: {action: Deny, failurePolicy: Ignore, blockedAfterSeconds: 3600}
namespaces: {shop: {action: Warn, optIn: true}}
groups: {pools: {gates: [nodepool], maxConcurrent: 2}}
overrides: {requirePermission: true}
recordEvents: false
preflight: Allow
image:
  repository: registry.example.com/upgradegate
  tag: "7"
  pullPolicy: Always
  pullSecrets: [{name: registry}]
webhook:
  timeoutSeconds: 10
  annotations: {example.com/hook: a}
  replicas: 3
  workers: 4
  port: 10260
  hostNetwork: true
  shutdownDelaySeconds: 7
  resources: {requests: {cpu: 70m}, limits: {memory: 300Mi}}
  topologySpreadConstraints: [{topologyKey: rack, maxSkew: 2, whenUnsatisfiable: DoNotSchedule}]
reconcile:
  resources: {requests: {cpu: 20m}, limits: {memory: 200Mi}}
tls:
  mode: SelfManaged
  selfManaged: {lifetimeSeconds: 7776000, caLifetimeSeconds: 77760000, overlapSeconds: 7200}
  clientCa: |
    -----BEGIN CERTIFICATE-----
    Y2xpZW50
    -----END CERTIFICATE-----
  clientNames: [kube-apiserver]
service:
  annotations: {example.com/service: b}
  ipFamilyPolicy: PreferDualStack
  ipFamilies: [IPv6, IPv4]
pods:
  labels: {team: blue}
  annotations: {example.com/pod: c}
  priorityClassName: high
  nodeSelector: {pool: system}
  tolerations: [{key: system, operator: Exists}]
  affinity: {podAffinity: {}}
  ipv6: true
  securityContext: {runAsUser: 1234}
  containerSecurityContext: {runAsGroup: 5678}
podDisruptionBudget: {enabled: true}
networkPolicy:
  enabled: true
  from: [{ipBlock: {cidr: 192.0.2.0/24}}]
  apiServerPorts: [7443]
monitoring:
  serviceMonitor: true
  alerts: true
  dashboard: true
  surveySeconds: 30
  stuckAfterSeconds: 600
  labels: {prometheus: main}
