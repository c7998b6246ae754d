apiVersion: upgradegate/v1
kind: GateSuite
gate: nodepool
include: [.]

# The pool is at 4.20.1, and its cluster has moved on to 4.20.3. Each digest spells its version.
objects:
  idle:
    apiVersion: hypershift.openshift.io/v1beta1
    kind: NodePool
    metadata: {name: workers, namespace: default, generation: 1}
    spec:
      clusterName: guest
      release: {image: "ocp:4.20.1-x86_64"}
      management: {upgradeType: InPlace}
      platform: {type: None}
    status:
      version: 4.20.1
      conditions:
        - &settled {type: UpdatingVersion, status: "False", reason: AsExpected, message: "", observedGeneration: 1, lastTransitionTime: &t "2026-03-14T09:12:41Z"}
  cluster:
    apiVersion: hypershift.openshift.io/v1beta1
    kind: HostedCluster
    metadata: {name: guest, namespace: default, generation: 1}
    spec:
      release: {image: "ocp@sha256:4203"}
      etcd: {managementType: Managed, managed: {storage: {type: PersistentVolume}}}
      networking: {}
      platform: {type: None}
      pullSecret: {name: pull}
      services:
        - {service: APIServer, servicePublishingStrategy: &balanced {type: LoadBalancer}}
        - {service: OAuthServer, servicePublishingStrategy: *balanced}
        - {service: Konnectivity, servicePublishingStrategy: *balanced}
        - {service: Ignition, servicePublishingStrategy: *balanced}
    status:
      version:
        observedGeneration: 77
        availableUpdates: []
        desired: &v4203 {version: 4.20.3, image: "mirror@sha256:4203"}
        history:
          - &latest {<<: *v4203, state: Completed, verified: false, startedTime: *t, completionTime: *t}
          - &first {<<: *latest, version: 4.20.1, image: "mirror@sha256:4201"}
      conditions: [&accepted {<<: *settled, type: Progressing}]
  clusterRolling: {status: {version: {history: [&partial {<<: *latest, state: Partial}, *first]}}}
  rolling:
    spec: {release: {image: "ocp:4.20.2-x86_64"}}
    status: {conditions: [&updating {<<: *settled, status: "True", message: "In progress. Target version: 4.20.2"}]}
  lagging: {status: {conditions: [&stale {<<: *settled, observedGeneration: 0}]}}
  refused:
    spec: {release: {image: "ocp:4.20.99-x86_64"}}
    status: {conditions: [*stale, &refusal {<<: *settled, type: ValidReleaseImage, message: no such image}]}
  back: {spec: {release: {image: "ocp:4.20.1-x86_64"}}}
  next: {spec: {release: {image: "ocp:4.20.2-x86_64"}}}
  patch: {spec: {release: {image: "ocp:4.20.3-x86_64"}}}
  minor: {spec: {release: {image: "ocp:4.21.0-x86_64"}}}

cases:
  - name: idle, behind a mirror
    stored: idle
    related: [cluster]
    state: Complete
    writes:
      - {patch: patch, verdict: Allow}
      - {patch: minor, verdict: Warn, says: refuses 4.21.0 until the cluster has finished an upgrade to 4.21}
      - {patch: {spec: {release: {image: "ocp:4.19.9"}}}, verdict: Warn, says: refuses a minor version below the pool's 4.20.1}
  - name: of a cluster that skips validation
    stored: idle
    related: [[cluster, {metadata: {annotations: {hypershift.openshift.io/skip-release-image-validation: ""}}}]]
    state: Complete
    writes: [{patch: minor, verdict: Allow}]
  - {name: just scaled, stored: [idle, lagging], related: [cluster], state: Complete, writes: [{patch: patch, verdict: Allow}]}
  - name: of a cluster that refused a release
    stored: idle
    related: [[cluster, minor, {status: {conditions: [*refusal]}}]]
    state: Complete
    writes: [{patch: patch, verdict: Allow}]
  - name: of a cluster that needs nodes to finish installing
    stored: idle
    related: [[cluster, {status: {version: {history: [*partial]}}}]]
    state: Complete
    writes: [{patch: patch, verdict: Allow}]

  - name: of a cluster that is upgrading
    stored: idle
    related: [[cluster, clusterRolling]]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, says: HostedCluster guest (4.20.3) is still rolling out, neverSays: go back to}]
  - name: of a cluster whose control plane upgrades alone
    stored: idle
    related: [[cluster, {status: {controlPlaneVersion: {desired: *v4203, history: [{<<: *v4203, state: Partial, startedTime: *t}]}}}]]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, says: HostedCluster guest}]
  - name: of a cluster just asked to upgrade
    stored: idle
    related: [[cluster, minor, {status: {conditions: [{<<: *accepted, observedGeneration: 0}]}}]]
    state: RollingOut
    writes: [{patch: minor, verdict: Deny, says: "HostedCluster guest (ocp:4.21.0-x86_64)"}]
  - name: of a cluster that cannot be read
    stored: idle
    unreadable: [hostedclusters]
    state: Unknown
    writes: [{patch: patch, verdict: Deny, says: Try again}]

  - name: just requested
    stored: [idle, next, lagging]
    related: [cluster]
    state: Unobserved
    writes:
      - {patch: patch, verdict: Deny, says: go back to 4.20.1}
      - {patch: back, verdict: Warn}
  - name: rolling out
    stored: [idle, rolling]
    related: [cluster]
    state: RollingOut
    writes:
      - {patch: patch, verdict: Deny, says: [In progress, "go back to 4.20.1 by setting spec.release.image to mirror@sha256:4201, or"]}
      - {patch: minor, verdict: Deny, says: override (though HyperShift refuses 4.21.0}
      - {patch: [patch, {metadata: {annotations: {upgradegate/override-to: "ocp:4.20.3-x86_64"}}}], verdict: Override}
      - {patch: back, verdict: Warn}
      - {name: back by digest, patch: {spec: {release: {image: "ocp@sha256:4201"}}}, verdict: Warn}
      - {name: scaling, patch: {spec: {replicas: 9}}, verdict: Allow}
  - name: rolling out from a version that the cluster never had
    stored: [idle, rolling, {status: {version: 4.20.0}}]
    related: [cluster]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, says: an image whose tag starts with that version}]
  - name: rolling out a config
    stored: [idle, {status: {conditions: [*settled, {<<: *updating, type: UpdatingConfig}]}}]
    related: [cluster]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, says: an earlier change is still rolling out, neverSays: go back to}]
  - name: paused mid-way
    stored: [idle, rolling, {spec: {pausedUntil: "true"}, status: {conditions: [*updating, {<<: *settled, type: ReconciliationActive}]}}]
    related: [cluster]
    state: RollingOut
    writes:
      - {patch: patch, verdict: Deny, says: Remove spec.pausedUntil and let it finish}
      - {patch: back, verdict: Warn, says: starts nothing while spec.pausedUntil holds}
  - name: rolling out, with a later image refused
    stored: [idle, refused, {status: {conditions: [*updating, *refusal]}}]
    related: [cluster]
    state: RollingOut
    writes:
      - {patch: patch, verdict: Deny, says: "stopped reconciling it: no such image"}
      - {patch: next, verdict: Allow}
  - name: rolling out in place, with a later image refused
    stored: [idle, refused, {status: {conditions: [{<<: *updating, message: 3 nodes to go}, *refusal]}}]
    related: [cluster]
    state: RollingOut
    writes:
      - {patch: patch, verdict: Allow}
      - {patch: next, verdict: Deny}

  - name: mistyped
    stored: [idle, refused]
    related: [cluster]
    state: Blocked
    writes:
      - {patch: patch, verdict: Warn, says: no such image}
      - {patch: back, verdict: Allow}
  - name: mistyped from the start, while the cluster is upgrading
    stored: [idle, refused, {status: {version: null, conditions: [*updating, *refusal]}}]
    related: [[cluster, clusterRolling]]
    state: Blocked
    writes: [{patch: patch, verdict: Warn}]
  - name: with a config that the release cannot take
    stored: [idle, next, {status: {conditions: [*stale, {<<: *refusal, type: ValidMachineConfig}]}}]
    related: [cluster]
    state: Blocked
    writes: [{patch: patch, verdict: Warn}]
  - name: with no boot image for the release
    stored: [idle, rolling, {status: {conditions: [*updating, {<<: *refusal, type: ValidPlatformImage}]}}]
    related: [cluster]
    state: Blocked
    writes: [{patch: patch, verdict: Warn}]
  - name: with no ignition payload for the release
    stored: [idle, rolling, {status: {conditions: [*updating, {<<: *refusal, type: ValidGeneratedPayload, status: "", reason: InvalidConfig}]}}]
    related: [cluster]
    state: Blocked
    writes: [{patch: patch, verdict: Warn}]
  - name: failed in place
    stored: [idle, next, {status: {conditions: [{<<: *settled, reason: InplaceUpgradeFailed}]}}]
    related: [cluster]
    state: Blocked
    writes: [{patch: patch, verdict: Warn}]
  - name: with the refusal of an earlier image
    stored: [idle, next, {status: {conditions: [*stale, {<<: *refusal, observedGeneration: 0}]}}]
    related: [cluster]
    state: Unobserved
    writes: [{patch: patch, verdict: Deny}]
