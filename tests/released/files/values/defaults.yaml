gates: {}
namespaces: {}
preflight: Gate
recordEvents: true
customGates: {}
customOverlays: {}
groups: {}
overrides:
  requirePermission: false
image:
  repository: upgradegate
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []
webhook:
  url: ""
  timeoutSeconds: 5
  annotations: {}
  replicas: 2
  workers: 2
  port: 8443
  hostNetwork: false
  shutdownDelaySeconds: 5
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 256Mi}
  topologySpreadConstraints: []
reconcile:
  resources:
    requests: {cpu: 10m, memory: 96Mi}
    limits: {memory: 256Mi}
tls:
  mode: SelfManaged
  selfManaged:
    lifetimeSeconds: 31536000
    caLifetimeSeconds: 315360000
    overlapSeconds: 3600
  secretName: ""
  caBundle: ""
  issuerRef: {}
  clientCa: ""
  clientNames: []
service:
  annotations: {}
  ipFamilyPolicy: ""
  ipFamilies: []
pods:
  labels: {}
  annotations: {}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
  ipv6: false
  securityContext: {}
  containerSecurityContext: {}
podDisruptionBudget:
  enabled: true
networkPolicy:
  enabled: false
  from: []
  apiServerPorts: [443, 6443]
monitoring:
  serviceMonitor: false
  alerts: false
  stuckAfterSeconds: 14400
  dashboard: false
  surveySeconds: 60
  labels: {}
