# Cluster API 1.14 showed the states in v1beta2. Those in v1beta1 follow the source of 1.8 and 1.10.
# v1.33.4 is installed, and v1.34.1 comes next.
apiVersion: upgradegate/v1
kind: GateSuite
gate: capi-cluster

objects:
  cluster:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {name: guest, namespace: default, generation: 1, labels: {upgradegate/gate: enabled}}
    spec: {topology: {classRef: {name: small}, version: v1.34.1}}
    status:
      observedGeneration: 1
      conditions:
        - &reconciled {type: TopologyReconciled, status: "True", reason: ReconcileSucceeded, message: "",
            observedGeneration: 1, lastTransitionTime: &time "2026-03-14T09:12:41Z"}
        - &atRest {<<: *reconciled, type: RollingOut, status: "False", reason: NotRollingOut}
  edited: {metadata: {generation: 2}}
  upgrading:
    status:
      conditions:
        - &upgrading {<<: *reconciled, status: "False", reason: ClusterUpgrading, message: Cluster is upgrading to v1.34.1}
        - &replacing {<<: *atRest, status: "True", reason: RollingOut, message: Rolling out 2 not up-to-date replicas}
  failing: {status: {conditions: [{<<: *upgrading, reason: ReconcileFailed, message: failed to apply patches}]}}
  undercut:
    spec: {topology: {version: v1.33.4}}
    status:
      conditions:
        - {<<: *upgrading, reason: ReconcileFailed, message: "invalid ControlPlane upgrade plan: v1.33.4 must be greater than v1.34.1"}
        - *atRest
  v1beta1:
    apiVersion: cluster.x-k8s.io/v1beta1
    spec: {topology: {classRef: null, class: small}}
    status: {conditions: [&oldStyle {type: TopologyReconciled, status: "True", lastTransitionTime: *time}]}

  newMachine:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Machine
    metadata:
      name: new
      namespace: default
      creationTimestamp: "2026-03-14T09:13:00Z"
      labels: {cluster.x-k8s.io/cluster-name: guest, topology.cluster.x-k8s.io/owned: ""}
    spec:
      clusterName: guest
      version: v1.34.1
      bootstrap: {dataSecretName: join}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachine, name: a}
    status: {nodeRef: {name: a}}
  starting: {metadata: {name: starting}, status: null}
  old: {metadata: {name: old, creationTimestamp: "2026-01-01T00:00:00Z"}, spec: {version: v1.33.4}}
  inV1beta1: {apiVersion: cluster.x-k8s.io/v1beta1, spec: {infrastructureRef: {apiGroup: null}}}

  back: {spec: {topology: {version: v1.33.4}}}
  forth: {spec: {topology: {version: v1.34.1}}}
  patchRelease: {spec: {topology: {version: v1.34.2}}}
  nextMinor: {spec: {topology: {version: v1.35.0}}}
  overridden: {metadata: {annotations: {upgradegate/override-to: v1.35.0}}}
  unchecked: {metadata: {annotations: {unsafe.topology.cluster.x-k8s.io/disable-update-version-check: "true"}}}

cases:
  - name: at rest
    stored: cluster
    unreadable: [machines]
    state: Complete
    writes:
      - {patch: nextMinor, verdict: Allow}
      - {patch: [back, unchecked], verdict: Warn, says: does not take back a control plane}
      - {patch: [nextMinor, {spec: {paused: true}}], verdict: Warn, says: ignores this change while the Cluster is paused}

  - name: at rest, while the Cluster controller fails
    stored: [cluster, {status: {observedGeneration: null}}]
    state: Complete

  - name: just scaled
    stored: [cluster, edited]
    related: [newMachine]
    state: Complete

  - name: just given a version
    stored: [cluster, edited, {status: {observedGeneration: 2}}]
    related: [[newMachine, old]]
    state: Unobserved
    writes: [{patch: nextMinor, verdict: Deny, neverSays: go back}]

  - name: reconciled, before RollingOut has caught up
    stored: [cluster, edited, {status: {conditions: [{<<: *reconciled, observedGeneration: 2}, *atRest]}}]
    state: Unobserved

  - name: upgrading
    stored: [cluster, upgrading]
    related: [newMachine, [newMachine, old]]
    now: &soon "2026-03-14T09:30:00Z"
    state: RollingOut
    writes:
      - patch: nextMinor
        verdict: Deny
        says: >-
          Let it finish, or turn off Cluster API's own check with the annotation
          unsafe.topology.cluster.x-k8s.io/disable-update-version-check=true and override
      - {patch: [patchRelease, unchecked], verdict: Deny, says: "Let it finish, or override"}
      - {patch: [nextMinor, overridden], verdict: Override, says: own webhook refuses another version during an upgrade}
      - {patch: [nextMinor, overridden, unchecked], verdict: Override, says: only once any Machines that are upgrading have finished}
      - {patch: back, verdict: Warn, says: own webhook refuses a lower version}
      - {patch: [back, unchecked], verdict: Warn, says: does not take back a control plane}
      - name: the topology controller sets a reference and tracks a hook
        patch:
          metadata: {annotations: {runtime.cluster.x-k8s.io/pending-hooks: AfterClusterUpgrade}}
          spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: guest}}
        verdict: Allow

  - name: between the control plane and the workers, when RollingOut is false
    stored: [cluster, {status: {conditions: [*upgrading, *atRest]}}]
    related: [newMachine, [newMachine, old]]
    now: *soon
    state: RollingOut
    writes: [{patch: nextMinor, verdict: Deny}]

  - name: given a version while a template is rolling out
    stored: [cluster, edited, {status: {conditions: [*reconciled, {<<: *replacing, observedGeneration: 2}]}}]
    related: [[newMachine, old]]
    state: Unobserved
    writes: [{patch: nextMinor, verdict: Deny}]

  - name: overridden, with the control plane still on its way to the earlier version
    stored: [cluster, upgrading, nextMinor]
    related: [newMachine, [newMachine, old]]
    now: *soon
    state: RollingOut
    writes:
      - {patch: [forth, unchecked], verdict: Allow}
      - {patch: [patchRelease, unchecked], verdict: Deny}

  - name: taken back after the control plane had moved
    stored: [cluster, undercut]
    related: [newMachine, [newMachine, old]]
    now: *soon
    state: Retrying
    writes:
      - {patch: [forth, unchecked], verdict: Allow}
      - {patch: [patchRelease, unchecked], verdict: Warn, says: fixing forward}
      - patch: {spec: {topology: {version: v1.33.5}}}
        verdict: Deny
        says: [v1.34.1 is still rolling out, Set the version back to v1.34.1 with the annotation unsafe.]
        neverSays: fix forward

  - name: with no machine image for nearly two hours
    stored: [cluster, upgrading]
    related: [newMachine, [newMachine, old], [newMachine, starting]]
    now: "2026-03-14T11:12:59Z"
    state: RollingOut

  - name: with no machine image for two hours
    stored: [cluster, upgrading]
    related: [newMachine, [newMachine, old], [newMachine, starting]]
    now: &late "2026-03-14T11:13:00Z"
    state: Blocked
    writes:
      - {patch: nextMinor, verdict: Warn, says: [none has joined for two hours, own webhook refuses]}
      - {patch: [nextMinor, unchecked], verdict: Warn, says: only once}

  - name: with a health check that keeps replacing a Machine that does not join
    stored: [cluster, upgrading]
    related: [[newMachine, old], [newMachine, starting, {metadata: {creationTimestamp: "2026-03-14T11:10:00Z"}}]]
    now: *late
    state: Blocked

  - name: with a node that has not drained for two hours
    stored: [cluster, upgrading]
    related: [newMachine, [newMachine, old, {metadata: {deletionTimestamp: "2026-03-14T09:15:00Z"}}]]
    now: *late
    state: Blocked

  - name: a long upgrade that is still getting on
    stored: [cluster, upgrading]
    related: [[newMachine, {metadata: {creationTimestamp: "2026-03-14T11:00:00Z"}}], [newMachine, old], [newMachine, starting]]
    now: *late
    state: RollingOut

  - name: failing for two hours
    stored: [cluster, failing]
    related: [newMachine, [newMachine, old]]
    now: *late
    state: Blocked
    writes: [{patch: [nextMinor, unchecked], verdict: Warn, says: failed to apply patches}]

  - name: with workers held back
    stored: [cluster, {status: {conditions: [{<<: *upgrading, reason: MachineDeploymentsUpgradeDeferred}]}}]
    related: [newMachine, [newMachine, old]]
    now: *late
    state: RollingOut
    writes: [{patch: nextMinor, verdict: Deny, says: by removing the workers' annotations}]

  - name: replacing Machines at one version, which Cluster API does not guard
    stored: [cluster, {status: {conditions: [*reconciled, *replacing]}}]
    related: [newMachine]
    now: *soon
    state: RollingOut
    writes: [{patch: nextMinor, verdict: Deny, says: Rolling out 2, neverSays: unsafe}]

  - name: failing in the middle of an upgrade
    stored: [cluster, failing]
    related: [newMachine, [newMachine, old]]
    now: *soon
    state: Retrying
    writes:
      - {patch: nextMinor, verdict: Deny, says: fix forward to a 1.34 version above v1.34.1 with the annotation unsafe.}
      - {patch: [patchRelease, unchecked], verdict: Warn, says: fixing forward}
      - {patch: {spec: {topology: {version: v1.34.0}}}, verdict: Deny}

  - name: failing before any Machine has the version
    stored: [cluster, failing]
    related: [[newMachine, old]]
    state: Blocked
    writes: [{patch: [unchecked, {spec: {topology: {version: v1.34.0}}}], verdict: Warn, says: failed to apply patches}]

  - name: a control plane that has never come up
    stored: [cluster, {status: {conditions: [*reconciled, *atRest, {<<: *atRest, type: ControlPlaneInitialized}]}}]
    related: [[newMachine, starting]]
    state: Blocked
    writes: [{patch: patchRelease, verdict: Warn, says: own webhook refuses}]

  - name: paused, which stops observedGeneration
    stored: [cluster, edited, {spec: {paused: true}}]
    state: Blocked
    writes: [{patch: patchRelease, verdict: Warn, says: to be resumed}]

  - name: paused in the middle of an upgrade
    stored: [cluster, {spec: {paused: true}, status: {conditions: [{<<: *upgrading, reason: ReconcilePaused}, *replacing]}}]
    related: [newMachine, [newMachine, old]]
    state: RollingOut
    writes: [{patch: nextMinor, verdict: Deny, says: Resume the Cluster and let it finish}]

  - name: paused by annotation
    stored: [cluster, upgrading, {metadata: {annotations: {cluster.x-k8s.io/paused: ""}}}]
    state: Blocked

  - name: with no topology
    stored: [cluster, {spec: {topology: null, paused: true}, status: null}]
    state: Complete

  - name: v1beta1, with the newer conditions beside the old
    stored: [cluster, v1beta1, {status: {v1beta2: {conditions: [*reconciled, *replacing]}}}]
    now: *soon
    state: RollingOut
    writes: [{patch: nextMinor, verdict: Deny}]

  - name: v1beta1 before 1.9, replacing its last Machines
    stored: [cluster, v1beta1]
    related: [[newMachine, inV1beta1], [newMachine, inV1beta1, old]]
    now: *soon
    state: RollingOut
    writes: [{patch: nextMinor, verdict: Deny, says: its Machines to be replaced}]

  - name: v1beta1 before 1.9, with Machines that the topology does not version
    stored: [cluster, v1beta1]
    related:
      - [newMachine, inV1beta1, old, {metadata: {labels: {topology.cluster.x-k8s.io/owned: null}}}]
      - [newMachine, inV1beta1, {metadata: {labels: {cluster.x-k8s.io/pool-name: a}}, spec: {version: v1.34.1-cloud}}]
    state: Complete

  - name: v1beta1 before 1.9, failing
    stored: [cluster, v1beta1, {status: {conditions: [{<<: *oldStyle, status: "False", reason: TopologyReconcileFailed}]}}]
    now: *soon
    state: Retrying
