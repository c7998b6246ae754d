apiVersion: upgradegate/v1
kind: GateSuite
gate: nodepool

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
  replaced:
    spec: {management: {upgradeType: Replace}, platform: {type: Agent}}
    status: {nodesInfo: {nodeVersions: [&nodes {ocpVersion: 4.20.1, kubeletVersion: v1.33.1, readyNodeCount: 2, unreadyNodeCount: 0}]}}
  mixed: {status: {nodesInfo: {nodeVersions: [*nodes, {<<: *nodes, kubeletVersion: v1.33.2}]}}}
  machine:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Machine
    metadata:
      name: workers-a-1
      namespace: default-guest
      creationTimestamp: "2026-01-01T00:00:00Z"
      labels: {cluster.x-k8s.io/deployment-name: workers, cluster.x-k8s.io/set-name: workers-a}
    spec: {version: 4.20.1}
    status: {nodeRef: {name: a}}
  otherSet: {metadata: {name: workers-b-1, creationTimestamp: "2026-03-14T09:13:00Z", labels: {cluster.x-k8s.io/set-name: workers-b}}}
  newer: {spec: {version: 4.20.2}}
  starting: {status: null}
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

  - name: not yet created
    related: [cluster]
    writes:
      - {create: [idle, {status: null}], verdict: Allow}
      - {create: [idle, minor, {status: null}], verdict: Warn, says: refuses 4.21.0 until the cluster has finished an upgrade to 4.21}
  - name: created with its cluster
    related: [[cluster, back, {status: null}]]
    writes:
      - {create: [idle, patch, {status: null}], verdict: Allow}
      - {create: [idle, minor, {status: null}], verdict: Warn, says: refuses 4.21.0}
  - name: created while its cluster is upgrading
    related: [[cluster, clusterRolling]]
    writes: [{create: [idle, {status: null}], verdict: Allow}]
  - {name: created before its cluster, writes: [{create: [idle, minor, {status: null}], verdict: Allow}]}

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
      - {patch: back, verdict: Warn, says: does not take back the nodes}
      - {name: back by digest, patch: {spec: {release: {image: "ocp@sha256:4201"}}}, verdict: Warn}
      - {name: scaling, patch: {spec: {replicas: 9}}, verdict: Allow}
  - name: rolling out from a version that the cluster never had
    stored: [idle, rolling, {status: {version: 4.20.0}}]
    related: [cluster]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, says: an image whose tag starts with that version}]
  - {name: after a return in place, stored: [idle, mixed], related: [cluster], state: Complete}
  - name: replacing only the Machines that are deleted
    stored: [idle, replaced, rolling, {spec: {management: {replace: {strategy: OnDelete}}}}]
    related: [cluster]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, says: Delete its outdated Machines}]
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

  # A pool whose Machines Cluster API replaces.
  - name: scaling up, beside another pool's rollout
    stored: [idle, replaced]
    related:
      - cluster
      - machine
      - [machine, starting, {metadata: {name: workers-a-2}}]
      - [machine, otherSet, newer, {metadata: {labels: {cluster.x-k8s.io/deployment-name: others}}}]
    state: Complete
  - name: up to date by its conditions after a return
    stored: [idle, replaced, mixed]
    related: [cluster]
    state: RollingOut
    writes:
      - {patch: patch, verdict: Deny, says: the return to 4.20.1 is still rolling out, neverSays: go back to}
      - {name: the same version by digest, patch: {spec: {release: {image: "ocp@sha256:4201"}}}, verdict: Warn}
  - name: after a return, for one who cannot read Machines
    stored: [idle, replaced, mixed]
    related: [cluster]
    unreadable: [machines]
    state: RollingOut
  - {name: idle for one who cannot read Machines, stored: [idle, replaced], related: [cluster], unreadable: [machines], state: Complete}
  - name: after a return, where nodesInfo still has the version of every node
    stored: [idle, replaced, {status: {nodesInfo: {nodeVersions: [{<<: *nodes, ocpVersion: 4.20.2}]}}}]
    related: [cluster]
    state: RollingOut
  - name: after a return from a version that every Machine has
    stored: [idle, replaced]
    related: [cluster, [machine, otherSet, newer]]
    state: RollingOut
  - name: up to date by its conditions while a template is replaced
    stored: [idle, replaced]
    related: [cluster, machine, [machine, otherSet]]
    state: RollingOut
    says: an earlier change is still rolling out
  - name: mistyped after a return
    stored: [idle, replaced, mixed, refused]
    related: [cluster]
    state: RollingOut
    writes:
      - {patch: patch, verdict: Deny, says: [go back to 4.20.1, no such image]}
      - {patch: back, verdict: Warn}
  - name: with a Machine that has not joined for nearly two hours
    stored: [idle, replaced, rolling]
    related: [cluster, machine, [machine, otherSet, newer, starting]]
    now: "2026-03-14T11:12:00Z"
    state: RollingOut
  - name: with a Machine that has not joined for two hours
    stored: [idle, replaced, rolling]
    related: [cluster, machine, [machine, otherSet, newer, starting]]
    now: &late "2026-03-14T11:13:00Z"
    state: Blocked
    says: none has joined for two hours
  - name: a long rollout that is still getting on
    stored: [idle, replaced, rolling]
    related:
      - cluster
      - [machine, otherSet, newer, {metadata: {name: workers-b-2, creationTimestamp: "2026-03-14T11:00:00Z"}}]
      - [machine, otherSet, newer, starting]
    now: *late
    state: RollingOut
