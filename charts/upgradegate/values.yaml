# Settings by gate name, such as `{nodepool: {action: Warn}}`: `action` (Deny, Warn, Audit or
# Disabled), `failurePolicy` (Fail or Ignore) and `blockedAfterSeconds`.
gates: {}
# Settings by namespace name, such as `{shop: {action: Warn, optIn: true}}`. `action` (Deny, Warn or
# Audit) replaces each gate's, and `optIn` covers objects without the label.
namespaces: {}
# Whether a ClusterVersion request with `mode: Preflight` is gated (Gate) or admitted (Allow).
preflight: Gate
# Whether denials and overrides leave an Event on the object.
recordEvents: true
# Has a Flux HelmRelease or an Argo CD Application try again after a refusal made it give up.
# `reconcile` may then patch both kinds, as far as a ValidatingAdmissionPolicy allows.
resumeDeployers: true
freezes:
  # Whether this release installs and upgrades the Freeze CRD. Only one release in a cluster can.
  # An uninstall leaves the CRD and every Freeze. To adopt it under another name, give Helm
  # --take-ownership. To remove them all: kubectl delete crd freezes.policy.upgradegate
  installCrd: true
  # Who may read the Freezes of this namespace, which cover every other. `status` needs to.
  readerGroups: [system:authenticated]
# Your own gates, under any keys: Gate and Functions documents, as mappings or from `--set-file`.
customGates: {}
# Your own schema overlays, in the same way. With the gates, they must come to less than 128 KiB.
customOverlays: {}
# Objects whose upgrades wait for each other, by group name. For example,
# `{pools: {gates: [nodepool], maxConcurrent: 2}}`. With `hold: true` a write is admitted, and its
# rollout waits for its turn; `hold: false` only releases what is still held. `soak`, such as 10m,
# is how long a member must stay healthy. `onFailure` is Halt or Continue.
groups: {}

exempt:
  # Writers whom no gate judges, such as `system:serviceaccount:olm:olm-operator-serviceaccount`.
  users: []
  # Groups of such writers.
  groups: []

restartMarkers:
  # Annotations of a pod template that only restart it, besides kubectl's and Reloader's. A name
  # may end in `*`.
  annotations: []
  # Environment variables of the same kind.
  env: []

overrides:
  # Setting an override, or leaving the gate mid-rollout, needs the RBAC verb `override`.
  requirePermission: false

image:
  # No image is published: build the Dockerfile and name your copy here.
  repository: upgradegate
  # Empty means the chart's appVersion.
  tag: ""
  # A `sha256:` digest, which takes the place of the tag.
  digest: ""
  # When the kubelet pulls the image.
  pullPolicy: IfNotPresent
  # Secrets for a private registry, each as `{name: NAME}`.
  pullSecrets: []

webhook:
  # The https address of a server outside the cluster. The chart then creates no workloads.
  url: ""
  # How long the apiserver waits for a verdict. Lookups get three fifths of it.
  timeoutSeconds: 5
  # Annotations on both webhook configurations, such as one that injects a CA bundle.
  annotations: {}
  # With fewer than two, upgrades are refused while the pod is away.
  replicas: 2
  # Server processes in each pod. The default memory limit fits two, so raise it for more.
  workers: 2
  # The port that the pods listen on. With `hostNetwork` it must be free on their nodes.
  port: 8443
  # Runs the webhook's pods on their nodes' network, for an apiserver that cannot reach pod addresses.
  # Each replica then needs a node of its own, and the namespace the `privileged` Pod Security level.
  # Keep two replicas, as an upgrade may stop one first. Most network plugins ignore their NetworkPolicy.
  hostNetwork: false
  # How long a stopping pod goes on serving, while the cluster stops routing to it.
  shutdownDelaySeconds: 5
  # Resources of the webhook's container. A CPU limit would only add latency.
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 256Mi}
  # Empty means a best-effort spread over nodes and zones.
  topologySpreadConstraints: []

reconcile:
  # With two, held objects are still released while one pod is away.
  replicas: 1
  # Resources of the container that releases held objects and renews certificates.
  resources:
    requests: {cpu: 10m, memory: 96Mi}
    limits: {memory: 256Mi}

tls:
  # Where the serving certificate comes from: SelfManaged, CertManager or ExistingSecret.
  mode: SelfManaged
  selfManaged:
    # The life of a serving certificate: a year.
    lifetimeSeconds: 31536000
    # The life of a CA: ten years.
    caLifetimeSeconds: 315360000
    # The time allowed for a new CA to reach every apiserver, and a new certificate every pod.
    # Keep it well under a third of each lifetime.
    overlapSeconds: 3600
  # With ExistingSecret: a Secret in the release's namespace that holds tls.crt and tls.key, for the
  # name of the Service, such as upgradegate-webhook.upgradegate.svc.
  secretName: ""
  # With ExistingSecret or `webhook.url`: the CA certificates, in PEM, that the apiserver trusts.
  # An injector named in `webhook.annotations` can take its place.
  caBundle: ""
  # With CertManager: an issuer that fills ca.crt, as `{name, kind, group}`. Empty makes a new CA.
  issuerRef: {}
  # CA certificates, in PEM. With them, a review must come with a client certificate, or it gets 403.
  # Set up the apiserver first, or every gated upgrade is refused: its --admission-control-config-file
  # must give ValidatingAdmissionWebhook and MutatingAdmissionWebhook a kubeConfigFile with a user named
  # after the Service. Managed clusters seldom allow that, so use `networkPolicy` there.
  clientCa: ""
  # The common names that a client certificate may have. Empty means any.
  clientNames: []

service:
  # Annotations on the webhook's Service, such as one that asks for a certificate.
  annotations: {}
  # SingleStack, PreferDualStack or RequireDualStack. Empty means the cluster's default.
  ipFamilyPolicy: ""
  # Such as `[IPv6, IPv4]`. Empty means the cluster's default.
  ipFamilies: []

pods:
  # Extra labels on every pod.
  labels: {}
  # Extra annotations on every pod.
  annotations: {}
  # A high priority keeps the webhook running on a full cluster.
  priorityClassName: ""
  # Labels that a node must have.
  nodeSelector: {}
  # Taints that the pods tolerate.
  tolerations: []
  # Affinity of every pod.
  affinity: {}
  # Listens on IPv6 as well as IPv4. A cluster whose first address family is IPv6 needs it.
  ipv6: false
  # Keys to set in every pod's security context, such as `runAsUser`. The chart's other keys stay.
  securityContext: {}
  # The same for every container's.
  containerSecurityContext: {}

podDisruptionBudget:
  # Lets a drain take one webhook pod at a time.
  enabled: true

networkPolicy:
  # Limits the pods to their own ports inbound, and to DNS and `apiServerPorts` outbound.
  enabled: false
  # Peers that may connect. It must cover the apiserver and Prometheus. Empty means anyone.
  from: []
  # The apiserver's ports, both before and after the `kubernetes` Service's translation.
  apiServerPorts: [443, 6443]

monitoring:
  # Creates a ServiceMonitor for each Deployment. Needs the Prometheus operator's CRDs.
  serviceMonitor: false
  # Creates a PrometheusRule with alerts.
  alerts: false
  # The age at which an unfinished rollout or a hold raises an alert: four hours.
  stuckAfterSeconds: 14400
  # Creates a ConfigMap with a Grafana dashboard, labelled for Grafana's sidecar. If you import
  # dashboards/upgradegate.json by hand, set its variables `namespace` and `release`.
  dashboard: false
  # With serviceMonitor, alerts or dashboard, the pause between surveys for the rollout gauges.
  # 0 turns them off.
  surveySeconds: 60
  # Labels on the monitoring objects, for your Prometheus to select them by.
  labels: {}
