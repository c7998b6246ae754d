apiVersion: upgradegate/v1
kind: GateSuite
gate: clusterversion

# 4.20.1 is installed. Each digest spells its version.
objects:
  idle: &idle
    apiVersion: config.openshift.io/v1
    kind: ClusterVersion
    metadata: {name: version, generation: 1}
    spec: {clusterID: 8b1f6c2a-3e4d-4f5a-9b7c-0d1e2f3a4b5c, channel: stable}
    status: &status
      observedGeneration: 1
      versionHash: x
      desired: &v4201 {version: 4.20.1, image: "ocp@sha256:4201"}
      availableUpdates:
        - &v4203 {version: 4.20.3, image: "ocp@sha256:4203"}
        - &v42010 {version: 4.20.10, image: "ocp@sha256:42010"}
        - &v4210 {version: 4.21.0, image: "ocp@sha256:4210"}
      history:
        - &installed {<<: *v4201, state: Completed, verified: true, startedTime: &t "2026-03-14T09:12:41Z", completionTime: *t}
        - &earlier {<<: *installed, version: 4.20.0, image: "ocp@sha256:4200"}
      conditions:
        - &connected {type: RetrievedUpdates, status: "True", lastTransitionTime: *t}
  rolling:
    spec: {desiredUpdate: &v4202 {version: 4.20.2, image: "ocp@sha256:4202"}}
    status:
      desired: *v4202
      history: [&partial {<<: [*v4202, *installed], state: Partial}, *installed]
      conditions:
        - *connected
        - &working {<<: *connected, type: Progressing, message: waiting on etcd}
        - &notUpgradeable {<<: *connected, type: Upgradeable, status: "False"}
  failing:
    status: {conditions: [*working, &failing {<<: *connected, type: Failing, message: dns is degraded}]}
  disconnected:
    <<: *idle
    status: {<<: *status, availableUpdates: null, conditions: [{<<: *connected, status: "False"}]}
  rollingMinor:
    spec: {desiredUpdate: *v4210}
    status: {desired: *v4210, history: [{<<: [*v4210, *partial]}, *installed]}
  lagging: {status: {observedGeneration: 0}}
  refused:
    status:
      conditions:
        - &refusal
          <<: *connected
          type: ReleaseAccepted
          status: "False"
          reason: PreconditionChecks
          message: Preconditions failed for version="4.21.0" image="ocp@sha256:4210"
  back: {spec: {desiredUpdate: *v4201}}
  patch: {spec: {desiredUpdate: *v4203}}
  minor: {spec: {desiredUpdate: *v4210}}
  force: {spec: {desiredUpdate: {force: true}}}
  preflight: {spec: {desiredUpdate: {mode: Preflight}}}
  cancel: {spec: {desiredUpdate: null}}

cases:
  - name: idle
    stored: idle
    state: Complete
    writes:
      - {patch: minor, verdict: Allow}
      - {name: an available version, patch: {spec: {desiredUpdate: {version: 4.20.3}}}, verdict: Allow}
      - name: a version that is not available
        patch: {spec: {desiredUpdate: {version: 4.20.99}}}
        verdict: Warn
        says: refuses 4.20.99, because it has no image
      - name: a version of the channel that comes with it
        patch: {spec: {channel: fast, desiredUpdate: {version: 4.20.99}}}
        verdict: Allow
      - {name: the previous patch, patch: {spec: {desiredUpdate: {version: 4.20.0, image: "ocp@sha256:4200"}}}, verdict: Allow}
      - name: the previous patch with no image
        patch: {spec: {desiredUpdate: {version: 4.20.0}}}
        verdict: Warn
        says: ignores 4.20.0, because it has no image
      - {patch: [minor, preflight], verdict: Warn, says: will perform a real upgrade}

  - name: upgraded, just after a harmless edit
    stored: [idle, back, lagging]
    state: Complete
    writes:
      - {patch: patch, verdict: Allow}
      - {patch: cancel, verdict: Allow}
      - name: a new version beside the old image
        patch: {spec: {desiredUpdate: {version: 4.20.3}}}
        verdict: Warn
        says: ignores 4.20.3, because the image beside it is that of 4.20.1

  - name: failing with no upgrade, after an abandoned one
    stored: [idle, {status: {history: [*installed, *partial, *earlier], conditions: [*failing, *notUpgradeable]}}]
    state: Complete
    writes:
      - {patch: patch, verdict: Allow}
      - {patch: minor, verdict: Warn, says: for as long as Upgradeable is False}
      - {patch: [minor, force], verdict: Allow}

  - name: idle and disconnected
    stored: disconnected
    state: Complete
    writes:
      - {patch: {spec: {desiredUpdate: {version: "", image: "mirror@sha256:4203"}}}, verdict: Allow}
      - {patch: &multi {spec: {desiredUpdate: {version: 4.20.1, architecture: Multi}}}, verdict: Warn, says: ignores a new architecture}

  - name: with every architecture, just after a harmless edit
    stored:
      - idle
      - *multi
      - lagging
      - status: {conditions: [{<<: *connected, type: ReleaseAccepted, message: 'image="ocp@sha256:4201" architecture="Multi"'}]}
    state: Complete
    writes: [{patch: {spec: {desiredUpdate: {version: 4.20.3}}}, verdict: Allow}]

  - name: just requested
    stored: [idle, minor, lagging]
    state: Unobserved
    writes:
      - {patch: patch, verdict: Deny, says: [4.21.0 has been requested, withdraw it by removing spec.desiredUpdate]}
      - {patch: cancel, verdict: Warn, neverSays: does not stop}
      - {patch: back, verdict: Warn}
      - {patch: force, verdict: Allow}

  - {name: still being retrieved, stored: [idle, minor], state: Unobserved, writes: [{patch: patch, verdict: Deny}]}
  - {name: asked for another architecture, stored: [idle, *multi, lagging], state: Unobserved, writes: [{patch: cancel, verdict: Warn}]}
  - {name: forced past a refusal, stored: [idle, minor, force, refused, lagging], state: Unobserved, writes: [{patch: patch, verdict: Deny}]}
  - {name: with the refusal of another version, stored: [idle, patch, refused, lagging], state: Unobserved, writes: [{patch: minor, verdict: Deny}]}
  - name: with the refusal of another image
    stored: [idle, minor, refused, lagging, {spec: {desiredUpdate: {image: "mirror@sha256:4210"}}}]
    state: Unobserved
    writes: [{patch: patch, verdict: Deny}]
  - name: with the refusal of the version before it had an image
    stored:
      - idle
      - minor
      - lagging
      - &invalid {status: {conditions: [{<<: *connected, type: Invalid, message: 'Invalid value: "4.21.0"'}]}}
    state: Unobserved
    writes: [{patch: patch, verdict: Deny}]

  - name: refused
    stored: [idle, minor, refused, lagging]
    state: Blocked
    writes:
      - {patch: patch, verdict: Warn, says: Preconditions failed}
      - {patch: force, verdict: Allow}
      - {patch: back, verdict: Allow}
      - {patch: cancel, verdict: Allow}
  - name: invalid
    stored: [idle, {spec: {desiredUpdate: {version: 4.21.0}}}, lagging, *invalid]
    state: Blocked
    writes: [{patch: patch, verdict: Warn, says: Invalid value}]
  - name: ignored for want of an image
    stored: [idle, {spec: {desiredUpdate: {version: 4.20.0}}}, lagging]
    state: Blocked
    writes: [{patch: patch, verdict: Warn, says: ignores 4.20.0}]
  - name: ignored for the old image
    stored: [idle, back, {spec: {desiredUpdate: {version: 4.20.3}}}, lagging]
    state: Blocked
    writes: [{patch: patch, verdict: Warn, says: the image beside it}]
  - name: ignored for want of an update service
    stored: [disconnected, *multi, lagging]
    state: Blocked
    says: ignores a new architecture
    writes: [{patch: cancel, verdict: Allow}]
  - name: with no status
    stored: [idle, {status: null}]
    state: Blocked
    writes: [{patch: patch, verdict: Warn, says: to report a history}]
  - {name: with a target and no status, stored: [idle, minor, {status: null}], state: Unobserved, writes: [{patch: patch, verdict: Deny}]}

  - name: a patch release is rolling out
    stored: [idle, rolling]
    state: RollingOut
    writes:
      - patch: patch
        verdict: Deny
        says:
          - "4.20.2 is still rolling out (since 2026-03-14T09:12:41Z). Waiting for: waiting on etcd"
          - "go back to 4.20.1 by setting spec.desiredUpdate to {version: 4.20.1, image: ocp@sha256:4201}, or override with"
        neverSays: fix forward
      - {patch: minor, verdict: Deny, says: override (though the cluster-version operator refuses a higher minor}
      - {patch: [minor, force], verdict: Deny, neverSays: though}
      - {patch: [patch, preflight], verdict: Deny}
      - {patch: [patch, {metadata: {annotations: {upgradegate/override-to: 4.20.3}}}], verdict: Override}
      - {name: a forged status, patch: [patch, {status: {history: [*installed]}}], verdict: Deny}
      - {name: another image, patch: {spec: {desiredUpdate: {image: "ocp@sha256:other"}}}, verdict: Deny}
      - {name: another architecture, patch: {spec: {desiredUpdate: {image: null, architecture: Multi}}}, verdict: Deny}
      - {name: a mirror, patch: {spec: {desiredUpdate: {image: "mirror@sha256:4202"}}}, verdict: Allow}
      - {name: accepting a risk, patch: {spec: {channel: fast, desiredUpdate: {acceptRisks: [{name: A}]}}}, verdict: Allow}
      - {patch: force, verdict: Allow}
      - {patch: back, verdict: Warn, says: going back, neverSays: [ignores, refuses]}
      - {name: back by a mirror's image, patch: {spec: {desiredUpdate: {version: "", image: "mirror@sha256:4201"}}}, verdict: Warn}
      - {name: back with another image, patch: [back, {spec: {desiredUpdate: {image: "ocp@sha256:other"}}}], verdict: Deny}
      - {name: back with another architecture, patch: [back, {spec: {desiredUpdate: {image: null, architecture: Multi}}}], verdict: Deny}
      - name: back with the version alone
        patch: {spec: {desiredUpdate: {version: 4.20.1}}}
        verdict: Warn
        says: [ignores 4.20.1, "{version: 4.20.1, image: ocp@sha256:4201}"]
      - {name: back with no image, patch: [back, {spec: {desiredUpdate: {image: null}}}], verdict: Warn, says: [ignores 4.20.1, "ocp@sha256:4201"]}
      - name: back with the version alone, under an override left from before
        patch: {metadata: {annotations: {upgradegate/override-to: 4.20.1}}, spec: {desiredUpdate: {version: 4.20.1}}}
        verdict: Warn
        says: "ocp@sha256:4201"
      - {name: only a risk left, patch: {spec: {desiredUpdate: {version: null, image: null, acceptRisks: [{name: A}]}}}, verdict: Warn}
      - {patch: cancel, verdict: Warn, says: [does not stop 4.20.2, "ocp@sha256:4201"], neverSays: going back}

  - name: rolling out, where Preflight is allowed
    config: {preflight: Allow}
    stored: [idle, rolling]
    state: RollingOut
    writes: [{patch: [minor, preflight], verdict: Warn, says: admitted as a check}]
  - name: rolling out after a Preflight request
    stored: [idle, rolling, minor, preflight]
    state: Unobserved
    writes: [{patch: patch, verdict: Deny}]
  - name: rolling out after a Preflight request that was allowed
    config: {preflight: Allow}
    stored: [idle, rolling, minor, preflight]
    state: RollingOut
    writes:
      - {patch: &upgrade {spec: {desiredUpdate: {mode: null}}}, verdict: Deny}
      - {patch: cancel, verdict: Allow}
  - name: idle after a Preflight request that was allowed
    config: {preflight: Allow}
    stored: [idle, minor, preflight]
    state: Complete
    writes: [{patch: *upgrade, verdict: Allow}]

  - name: rolling out with no target
    stored: [idle, rolling, cancel]
    state: RollingOut
    writes:
      - {patch: {spec: {desiredUpdate: {version: 4.20.2}}}, verdict: Allow}
      - {patch: back, verdict: Warn}
      - {patch: patch, verdict: Deny}

  - name: a minor release is rolling out
    stored: [idle, rolling, rollingMinor]
    state: RollingOut
    writes:
      - {patch: patch, verdict: Deny, says: refuses 4.20.3, neverSays: go back to}
      - {patch: back, verdict: Warn, says: "refuses 4.20.1, because it goes back only to the previous version, and only within 4.21"}
      - {patch: [back, force], verdict: Warn, neverSays: refuses}
      - {patch: cancel, verdict: Warn, says: does not stop, neverSays: go back to}

  - name: rolling out over an abandoned upgrade
    stored: [idle, rolling, patch, {status: {history: [{<<: [*v4203, *partial]}, *partial, *installed]}}]
    state: RollingOut
    writes:
      - {name: the abandoned version, patch: {spec: {desiredUpdate: *v4202}}, verdict: Deny, neverSays: go back to}
      - {patch: back, verdict: Warn, says: refuses 4.20.1}
  - name: going back
    stored: [idle, rolling, back, {status: {history: [{<<: [*v4201, *partial]}, *partial, *installed]}}]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, neverSays: go back to}]
  - name: rolling out over a release that went in by force
    stored: [idle, rolling, {status: {history: [*partial, &unverified {<<: *installed, verified: false}, *earlier]}}]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, says: "image: ocp@sha256:4201, force: true}"}]
  - name: rolling out over the installer's release
    stored: [idle, rolling, {status: {history: [*partial, *unverified]}}]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, says: "image: ocp@sha256:4201}"}]
  - name: rolling out over a release that was verified the first time
    stored: [idle, rolling, {status: {history: [*partial, *unverified, *partial, *installed, *earlier]}}]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, says: "image: ocp@sha256:4201}"}]

  - name: rolling out, with a later target refused
    stored: [idle, rolling, minor, lagging, {status: {conditions: [*working, *refusal]}}]
    state: RollingOut
    says: "refused the stored target: Preconditions failed"
    writes:
      - {patch: force, verdict: Deny, says: [4.20.2 is still rolling out, refused the stored target]}
      - {patch: {spec: {desiredUpdate: *v4202}}, verdict: Allow}
  - name: rolling out, with a return ignored
    stored: [idle, rolling, lagging, {spec: {desiredUpdate: {version: 4.20.1, image: null}}}]
    state: RollingOut
    writes:
      - {patch: patch, verdict: Deny, says: [4.20.2 is still rolling out, ignores 4.20.1]}
      - {patch: back, verdict: Warn}
  - name: rolling out, with a return refused
    stored: [idle, rolling, back, {status: {conditions: [*working, {<<: *refusal, reason: RetrievePayload, message: no signature}]}}]
    state: RollingOut
    writes:
      - {patch: patch, verdict: Deny, says: no signature, neverSays: go back to}
      - {patch: force, verdict: Warn}
  - name: rolling out new capabilities
    stored: [idle, {status: {conditions: [*working]}}]
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, says: waiting on etcd, neverSays: go back to}]

  - name: failing
    stored: [idle, rolling, failing]
    now: &soon "2026-03-14T09:30:00Z"
    state: Retrying
    writes:
      - {patch: minor, verdict: Deny, says: [dns is degraded, go back to 4.20.1, fix forward to a higher 4.20 version]}
      - {patch: patch, verdict: Warn, says: fixing forward}
      - {name: a patch of two digits, patch: {spec: {desiredUpdate: *v42010}}, verdict: Warn}
      - {name: an available image, patch: {spec: {desiredUpdate: {version: "", image: "mirror@sha256:4203"}}}, verdict: Warn}
      - {name: a fix beside the old image, patch: {spec: {desiredUpdate: {version: 4.20.3}}}, verdict: Warn, says: ignores 4.20.3}
      - {name: a fix with another architecture, patch: [patch, {spec: {desiredUpdate: {image: null, architecture: Multi}}}], verdict: Deny}
      - {name: a lower patch, patch: {spec: {desiredUpdate: {version: 4.20.0}}}, verdict: Deny}
      - {name: another major, patch: {spec: {desiredUpdate: {version: 5.20.3}}}, verdict: Deny}
      - {name: no version at all, patch: {spec: {desiredUpdate: {version: 4.20.x}}}, verdict: Deny}
  - {name: failing to roll out new capabilities, stored: [idle, failing], now: *soon, state: Retrying, writes: [{patch: patch, verdict: Warn}]}
  - name: slow
    stored: [idle, rolling, {status: {conditions: [*working, {<<: *failing, status: Unknown, reason: SlowClusterOperator}]}}]
    now: *soon
    state: Retrying
    writes: [{patch: patch, verdict: Warn}]
  - name: failing, with a fix just requested
    stored: [idle, rolling, failing, patch, lagging]
    state: Unobserved
    writes: [{patch: {spec: {desiredUpdate: *v42010}}, verdict: Deny}]
  - name: failing and disconnected
    stored: [disconnected, rolling, failing]
    now: *soon
    state: Retrying
    writes:
      - {patch: {spec: {desiredUpdate: {version: "", image: "mirror@sha256:4203"}}}, verdict: Deny, says: setting both version and image}
      - {patch: {spec: {desiredUpdate: {version: 4.20.3, image: "mirror@sha256:4203"}}}, verdict: Warn, neverSays: [ignores, refuses]}
  - name: failing to install, with a target
    stored: [idle, failing, minor, {status: {history: [{<<: [*v4201, *partial]}]}}]
    now: *soon
    state: Retrying
    writes:
      - {patch: {spec: {desiredUpdate: {version: 4.21.1}}}, verdict: Deny, neverSays: [go back to, fix forward]}
      - {patch: patch, verdict: Warn, says: until the installation is complete}

  - {name: failing for nearly two hours, stored: [idle, rolling, failing], now: "2026-03-14T11:12:00Z", state: Retrying}
  - name: failing for two hours
    stored: [idle, rolling, failing]
    now: &late "2026-03-14T11:13:00Z"
    state: Blocked
    writes: [{patch: minor, verdict: Warn, says: dns is degraded}]
  - {name: slow but not failing for days, stored: [idle, rolling], now: "2026-03-20T00:00:00Z", state: RollingOut}
  - name: failing for two hours, with a fix written since
    stored:
      - idle
      - rolling
      - failing
      - metadata: {managedFields: [{manager: oc, operation: Update, time: "2026-03-14T11:00:00Z", fieldsV1: {"f:spec": {}}}]}
    now: *late
    state: Retrying
  - name: a long rollout that has only just begun to fail
    stored: [idle, rolling, &again {status: {conditions: [*working, {<<: *failing, lastTransitionTime: "2026-03-15T09:00:00Z"}]}}]
    now: "2026-03-15T09:12:00Z"
    state: Retrying
  - {name: failing on and off for a day, stored: [idle, rolling, *again], now: "2026-03-15T09:13:00Z", state: Blocked}
