# Holds and dependencies. The conditions are those that helm-controller 1.6.2 reports.
apiVersion: upgradegate/v1
kind: GateSuite
gate: flux-helmrelease

objects:
  web:
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {name: web, namespace: shop, uid: web, generation: 1, labels: {upgradegate/gate: enabled}}
    spec:
      interval: 5m
      chart: {spec: {chart: web, version: 1.0.0, sourceRef: {kind: HelmRepository, name: charts}}}
    status:
      observedGeneration: 1
      lastAttemptedGeneration: 1
      lastAttemptedRevision: 1.0.0
      history:
        - {version: 1, status: deployed, chartName: web, chartVersion: 1.0.0, lastDeployed: &time "2026-03-14T09:00:00Z"}
      conditions:
        - &ready {type: Ready, status: "True", reason: InstallSucceeded, message: Helm install succeeded,
            observedGeneration: 1, lastTransitionTime: *time}
        - &released {<<: *ready, type: Released}
  db: [web, {metadata: {name: db, uid: db}}]
  api: [web, {metadata: {name: api, uid: api}}]
  v1: {spec: {chart: {spec: {version: 1.0.0}}}}
  v2: {spec: {chart: {spec: {version: 2.0.0}}}}
  edited: [v2, {metadata: {generation: 2}}]
  # helm-controller answers a suspension only by raising observedGeneration.
  suspended: {metadata: {generation: 2}, spec: {suspend: true}, status: {observedGeneration: 2}}
  resumed: {spec: {suspend: null}}
  needsDb: {spec: {dependsOn: [{name: db}]}}
  awaitingDb:
    status:
      conditions:
        - &pass {<<: *ready, type: Reconciling, reason: Progressing, message: Fulfilling prerequisites}
        - &waiting {<<: *ready, status: "False", reason: DependencyNotReady, message: dependency 'shop/db' is not ready}
        - *released
  justReleased:
    metadata: {generation: 3, managedFields: [{manager: kustomize-controller, time: *time, fieldsV1: {"f:spec": {}}}]}
    status:
      conditions:
        - *pass
        - &held {<<: *waiting, status: Unknown, observedGeneration: 2,
            message: "unable to get 'shop/its turn in upgradegate' dependency: not found"}
        - *released

cases:
  - name: an upgrade is held by a dependency that cannot exist
    groups: &hold {apps: {hold: true, maxConcurrent: 1}}
    stored: web
    writes:
      - {patch: v2, verdict: Hold, stores: {spec: {dependsOn: [{name: its turn in upgradegate}]}}}
      - {patch: [v2, needsDb], verdict: Hold, stores: {spec: {dependsOn: [{name: db}, {name: its turn in upgradegate}]}}}

  - name: held, with a place free
    groups: *hold
    stored: web
    held: v2
    state: Held
    writes:
      - {release: true, verdict: Allow, stores: {spec: {dependsOn: null}}}
      - {name: going back ends the hold, patch: v1, verdict: Allow, stores: {spec: {dependsOn: null}}}

  - name: its own dependencies are put back
    groups: *hold
    stored: [web, needsDb]
    held: v2
    related: [db]
    writes: [{release: true, verdict: Allow, stores: needsDb}]

  - name: held and suspended
    groups: *hold
    stored: web
    held: [v2, {spec: {suspend: true}}]
    state: Held
    says: not ready for its turn

  - name: an upgrade of a suspended release is held
    groups: *hold
    stored: [web, suspended]
    state: Blocked
    writes:
      - {patch: v2, verdict: Hold, says: ignores this change while spec.suspend is true}
      - {name: resumed in the same write, patch: [v2, resumed], verdict: Hold}
      - {name: resumed with no upgrade, patch: resumed, verdict: Allow, stores: {spec: {dependsOn: null}}}

  - name: upgraded while suspended, behind a rollout
    groups: *hold
    stored: [web, suspended]
    held: v2
    related: [[api, edited]]
    state: Held
    writes:
      - {patch: resumed, verdict: Allow, stores: {spec: {dependsOn: [{name: its turn in upgradegate}]}}}
      - {release: true, verdict: Deny, says: HelmRelease shop/api (Unobserved)}
      - {name: going back ends the hold, patch: v1, verdict: Warn, stores: {spec: {dependsOn: null}}}

  - name: the fix of a release that was suspended after a failure is not held
    groups: *hold
    stored: [web, suspended, {status: {conditions: [{<<: *released, status: "False", reason: UpgradeFailed}]}}]
    writes: [{patch: v2, verdict: Warn, stores: {spec: {dependsOn: null}}}]

  - name: a group that does not hold admits an upgrade of a suspended release
    groups: {apps: {maxConcurrent: 1}}
    stored: [web, suspended]
    related: [[api, edited]]
    writes: [{patch: v2, verdict: Warn, stores: {spec: {dependsOn: null}}}]

  - name: just released, with the hold still in its status
    stored: [web, edited, justReleased]
    now: *time
    state: Unobserved

  - name: just released, after a pass that ended under the new generation
    stored: [web, edited, justReleased, {status: {conditions: [*pass, {<<: *held, status: "False", observedGeneration: 3}]}}]
    now: *time
    state: Unobserved

  - name: released, and then never reported on
    stored: [web, edited, justReleased]
    now: "2026-03-14T09:20:00Z"
    state: Blocked

  - name: idle, while a dependency upgrades
    stored: [web, needsDb, awaitingDb]
    state: Complete

  - name: upgraded, and waiting for a dependency
    stored: [web, needsDb, edited, {status: {conditions: [*pass, {<<: *waiting, observedGeneration: 2}, *released]}}]
    now: *time
    state: Blocked
    says: dependency 'shop/db' is not ready

  - name: failed, while a dependency upgrades
    stored: [web, needsDb, {status: {conditions: [*pass, *waiting, {<<: *released, status: "False", reason: UpgradeFailed}]}}]
    state: Blocked

  - name: those that wait for it do not keep it held
    groups: *hold
    stored: db
    held: v2
    related:
      - [web, needsDb, awaitingDb]
      - [api, needsDb, edited, {status: {conditions: [*pass, {<<: *waiting, observedGeneration: 2}, *released]}}]
    writes: [{release: true, verdict: Allow}]
