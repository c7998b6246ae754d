apiVersion: upgradegate/v1
kind: GateSuite
gate: hostedcluster

# 4.20.1 is installed. The status names a mirror's digests, each of which spells its version.
objects:
  idle:
    apiVersion: hypershift.openshift.io/v1beta1
    kind: HostedCluster
    metadata: {name: guest, namespace: default, generation: 1}
    spec:
      release: {image: "ocp:4.20.1-x86_64"}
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
        desired: &v4201 {version: 4.20.1, image: "mirror@sha256:4201"}
        availableUpdates: [{version: 4.20.3, image: "ocp@sha256:4203"}]
        history:
          - &installed {<<: *v4201, state: Completed, verified: false, startedTime: &t "2026-03-14T09:12:41Z", completionTime: *t}
      conditions:
        - &accepted {type: Progressing, status: "False", reason: AsExpected, message: "", observedGeneration: 1, lastTransitionTime: *t}
  rolling:
    spec: {release: {image: "ocp:4.20.2-x86_64"}}
    status:
      version: {history: [&partial {<<: *installed, state: Partial, version: 4.20.2, image: "mirror@sha256:4202"}, *installed]}
      conditions: [*accepted, {<<: *accepted, type: ClusterVersionProgressing, status: "True", message: waiting on dns}]
  rollingMinor:
    spec: {release: {image: "ocp:4.21.0-x86_64"}}
    status: {version: {history: [{<<: *partial, version: 4.21.0, image: "mirror@sha256:4210"}, *installed]}}
  controlPlane:
    status: {controlPlaneVersion: {desired: *v4201, history: [&planeInstalled {<<: *v4201, state: Completed, startedTime: *t}]}}
  controlPlaneRolling:
    status:
      controlPlaneVersion:
        desired: &v4202 {version: 4.20.2, image: "mirror@sha256:4202"}
        history: [{<<: *v4202, state: Partial, startedTime: *t}, *planeInstalled]
  lagging: {status: {conditions: [&stale {<<: *accepted, observedGeneration: 0}]}}
  failing: {status: {conditions: [*accepted, &failing {<<: *accepted, type: ClusterVersionSucceeding, message: dns is degraded}]}}
  refused:
    status:
      conditions:
        - {<<: *accepted, type: ValidReleaseImage, reason: InvalidImage, message: it is not supported}
        - &blocked {<<: *accepted, reason: Blocked, message: a condition is false}
  paused:
    spec: {pausedUntil: "true"}
    status: {conditions: [*blocked, {<<: *accepted, type: ReconciliationActive}]}
  notUpgradeable: {status: {conditions: [*accepted, {<<: *accepted, type: ClusterVersionUpgradeable}]}}
  forced: {metadata: {annotations: {hypershift.openshift.io/force-upgrade-to: "ocp:4.21.1-x86_64"}}}
  ownControlPlane: {spec: {controlPlaneRelease: {image: "ocp:4.20.2-x86_64"}}}
  back: {spec: {release: {image: "ocp:4.20.1-x86_64"}}}
  next: {spec: {release: {image: "ocp:4.20.2-x86_64"}}}
  patch: {spec: {release: {image: "ocp:4.20.3-x86_64"}}}
  minor: {spec: {release: {image: "ocp:4.21.1-x86_64"}}}
  downgrade: {spec: {release: {image: "ocp:4.19.9-x86_64"}}}

cases:
  - name: idle
    stored: [idle, controlPlane]
    state: Complete
    writes:
      - {patch: minor, verdict: Allow}
      - {patch: downgrade, verdict: Warn, says: "refuses a minor version below 4.20, and stops reconciling"}
      - {patch: [downgrade, {metadata: {annotations: {hypershift.openshift.io/skip-release-image-validation: ""}}}], verdict: Allow}
  - name: idle behind a mirror
    stored: [idle, controlPlane, {spec: {release: {image: "ocp@sha256:4201"}}}]
    state: Complete
    writes: [{patch: patch, verdict: Allow}]
  - name: idle at a tag that names no version
    stored: [idle, &latest {spec: {release: {image: "ocp:latest"}}}]
    state: Complete
    writes: [{patch: patch, verdict: Allow}]
  - {name: just after a harmless edit, stored: [idle, lagging], state: Complete, writes: [{patch: patch, verdict: Allow}]}
  - {name: failing with no upgrade, stored: [idle, failing], state: Complete, writes: [{patch: minor, verdict: Allow}]}
  - name: not upgradeable
    stored: [idle, notUpgradeable]
    state: Complete
    writes:
      - {patch: patch, verdict: Allow}
      - {patch: minor, verdict: Warn, says: until ClusterVersionUpgradeable is True}
      - {patch: [minor, forced], verdict: Allow}
      - {patch: [patch, forced], verdict: Warn, says: force-upgrade-to names another image}

  - name: just requested
    stored: [idle, next, lagging]
    state: Unobserved
    writes:
      - {patch: patch, verdict: Deny, says: go back to 4.20.1}
      - {patch: back, verdict: Warn}
  - {name: a tag with no version just requested, stored: [idle, *latest, lagging], state: Unobserved, writes: [{patch: patch, verdict: Deny, neverSays: go back to}]}
  - name: accepted, and not yet in a history
    stored: [idle, *latest, {status: {conditions: [{<<: *accepted, status: "True"}]}}]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, says: the control plane}]
  - {name: with the digest of the last tag, stored: [idle, next], state: RollingOut, writes: [{patch: patch, verdict: Deny}]}
  - name: a control plane release that is not yet in its history
    stored: [idle, controlPlane, ownControlPlane]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny}]

  - name: a patch release is rolling out
    stored: [idle, rolling]
    state: RollingOut
    writes:
      - {patch: patch, verdict: Deny, says: [waiting on dns, "go back to 4.20.1 by setting spec.release.image to mirror@sha256:4201, or"]}
      - {patch: [patch, {metadata: {annotations: {upgradegate/override-to: "ocp:4.20.3-x86_64"}}}], verdict: Override}
      - {name: the operator's defaults, patch: {spec: {infraID: guest-x7k2p}}, verdict: Allow}
      - {name: its digest, patch: {spec: {release: {image: "ocp@sha256:4202"}}}, verdict: Allow}
      - {name: another architecture, patch: {spec: {release: {image: "ocp:4.20.2-multi"}}}, verdict: Deny}
      - {patch: back, verdict: Warn, neverSays: refuses}
      - {name: back by digest, patch: {spec: {release: {image: "ocp@sha256:4201"}}}, verdict: Warn}
      - {name: back with a new control plane, patch: [back, {spec: {controlPlaneRelease: {image: "ocp:4.21.1"}}}], verdict: Deny}
  - name: a minor release is rolling out
    stored: [idle, rolling, rollingMinor]
    state: RollingOut
    writes:
      - {patch: minor, verdict: Deny, neverSays: go back to}
      - {patch: patch, verdict: Deny, says: override (though HyperShift refuses a minor version below 4.21}
      - {patch: back, verdict: Warn, says: stops reconciling}
  - name: rolling out, with a return refused
    stored: [idle, rolling, rollingMinor, back, refused]
    state: RollingOut
    writes:
      - patch: minor
        verdict: Deny
        says: ["stopped reconciling it: it is not supported", "Set spec.release.image back to mirror@sha256:4210 and let it finish"]
      - {patch: {spec: {release: {image: "mirror@sha256:4210"}}}, verdict: Allow}
      - {patch: {spec: {release: {image: "ocp:4.21.0-x86_64"}}}, verdict: Allow}
  - name: a nightly of the installed version is rolling out
    stored:
      - idle
      - spec: {release: {image: "ocp:4.20.1-0.nightly-2026-03-14-091241"}}
        status: {version: {history: [{<<: *partial, version: 4.20.1-0.nightly-2026-03-14-091241}, *installed]}}
    state: RollingOut
    writes:
      - {patch: back, verdict: Warn}
      - {patch: {spec: {release: {image: "ocp:4.20.1-0.nightly-2026-03-15-091241"}}}, verdict: Deny}
  - name: the control plane is ahead of the guest
    stored: [idle, next, controlPlaneRolling]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, says: [4.20.2 is still rolling out, the control plane]}]
  - name: only the control plane is rolling out
    stored: [idle, ownControlPlane, controlPlaneRolling]
    state: RollingOut
    writes:
      - patch: {spec: {controlPlaneRelease: {image: "ocp:4.20.3-x86_64"}}}
        verdict: Deny
        says: by setting spec.controlPlaneRelease.image to mirror@sha256:4201
      - {patch: next, verdict: Deny}
      - {patch: {spec: {controlPlaneRelease: {image: "mirror@sha256:4201"}}}, verdict: Warn}
      - {patch: {spec: {controlPlaneRelease: null}}, verdict: Warn}
  - name: paused mid-way
    stored: [idle, rolling, paused]
    state: RollingOut
    writes:
      - {patch: patch, verdict: Deny, says: Remove spec.pausedUntil and let it finish}
      - {patch: back, verdict: Warn, says: starts nothing while spec.pausedUntil holds}
      - {patch: [back, {spec: {pausedUntil: null}}], verdict: Warn, neverSays: starts nothing}
  - name: rolling out, with a force annotation left behind
    stored: [idle, rolling, notUpgradeable, forced]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, says: is removed or names it}]

  - name: failing
    stored: [idle, rolling, failing]
    now: &soon "2026-03-14T09:30:00Z"
    state: Retrying
    writes:
      - {patch: minor, verdict: Deny, says: [dns is degraded, an image whose tag starts with a higher 4.20 version]}
      - {patch: patch, verdict: Warn, says: fixing forward}
      - {name: a lower patch, patch: {spec: {release: {image: "ocp:4.20.0"}}}, verdict: Deny}
      - {name: an available digest, patch: {spec: {release: {image: "mirror@sha256:4203"}}}, verdict: Warn}
      - {name: an unknown digest, patch: {spec: {release: {image: "ocp@sha256:4204"}}}, verdict: Deny}
      - {name: the control plane alone, patch: {spec: {controlPlaneRelease: {image: "ocp:4.20.3"}}}, verdict: Warn}
      - {name: with a minor release beside it, patch: [minor, {spec: {controlPlaneRelease: {image: "ocp:4.20.3"}}}], verdict: Deny}
  - name: slow
    stored: [idle, rolling, {status: {conditions: [*accepted, {<<: *failing, status: Unknown, reason: SlowClusterOperator}]}}]
    now: *soon
    state: Retrying
    writes: [{patch: patch, verdict: Warn}]
  - {name: rolling out an image that has gone, stored: [idle, rolling, refused], now: *soon, state: Retrying, writes: [{patch: patch, verdict: Warn}]}
  - {name: failing for nearly two hours, stored: [idle, rolling, failing], now: "2026-03-14T11:12:00Z", state: Retrying}
  - name: failing for two hours
    stored: [idle, rolling, failing]
    now: "2026-03-14T11:13:00Z"
    state: Blocked
    writes: [{patch: minor, verdict: Warn, says: dns is degraded}]

  - name: refused
    stored: [idle, downgrade, refused]
    state: Blocked
    writes:
      - {patch: back, verdict: Allow}
      - {patch: minor, verdict: Warn, says: it is not supported}
  - name: created with a mistyped image
    stored: [idle, patch, refused, {status: {version: {history: [{<<: *partial, version: "", image: "ocp:4.20.3-x86_64"}]}}}]
    state: Blocked
    writes: [{patch: minor, verdict: Warn}]
  - name: stopped by an error before it reported
    stored: [idle, patch, {status: {conditions: [*stale, {<<: *accepted, type: ReconciliationSucceeded, message: no such image}]}}]
    state: Blocked
    writes: [{patch: next, verdict: Warn, says: no such image}]
  - name: with the refusal of an earlier image
    stored: [idle, next, {status: {conditions: [{<<: *blocked, observedGeneration: 0}]}}]
    state: Unobserved
    writes: [{patch: patch, verdict: Deny}]
