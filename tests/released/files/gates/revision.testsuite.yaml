apiVersion: upgradegate/v1
kind: GateSuite
gate: revision
include: [.]

objects:
  # 2.0.0 is installed by the first revision, and 2.1.0 is the second's.
  revision:
    apiVersion: olm.operatorframework.io/v1
    kind: ClusterObjectSet
    metadata:
      name: demo-3
      generation: 1
      labels: {olm.operatorframework.io/owner-name: demo}
    spec: {revision: 3, lifecycleState: Active, collisionProtection: Prevent}
  first:
    metadata: {name: demo-1}
    spec: {revision: 1}
    status:
      conditions:
        - &done
          type: Succeeded
          status: "True"
          reason: Succeeded
          message: ""
          observedGeneration: 1
          lastTransitionTime: "2026-03-14T09:12:41Z"
  second:
    metadata: {name: demo-2}
    spec: {revision: 2}
    status:
      conditions:
        - &moving {<<: *done, type: Progressing, reason: RollingOut, message: It is under way.}
        - {<<: *done, type: Available, status: "False", reason: ProbeFailure, message: demo is unready}
  retrying: {status: {conditions: [{<<: *moving, reason: Retrying}]}}
  olderKind: {kind: ClusterExtensionRevision, spec: {collisionProtection: null}}
  labelled: {metadata: {labels: {olm.operatorframework.io/migrated-from-helm: "true"}}}

  installed: {metadata: {annotations: {olm.operatorframework.io/bundle-version: 2.0.0}}}
  rolling: {metadata: {annotations: {olm.operatorframework.io/bundle-version: 2.1.0}}}
  other: {metadata: {annotations: {olm.operatorframework.io/bundle-version: 2.2.0}}}
  built: {metadata: {annotations: {olm.operatorframework.io/bundle-reference: example.com/demo:a}}}
  rebuilt: {metadata: {annotations: {olm.operatorframework.io/bundle-reference: example.com/demo:b}}}
  override: {metadata: {annotations: {upgradegate/override-to: 2.2.0}}}
  extension:
    apiVersion: olm.operatorframework.io/v1
    kind: ClusterExtension
    metadata: {name: demo}
    spec:
      namespace: demo
      serviceAccount: {name: installer}
      source: {sourceType: Catalog, catalog: {packageName: demo}}

cases:
  - name: the only revision has succeeded, though its probes fail now
    related: [[revision, first, installed, {status: {conditions: [*done, *moving]}}], extension]
    state: Complete
    writes: [{create: [revision, other], verdict: Allow}]

  - name: a migrated revision has no status yet
    related: [[revision, first, installed, labelled, {status: null}]]
    state: Complete
    writes: [{create: [revision, other], verdict: Allow}]

  - name: only the first revision can count as migrated
    related: [[revision, second, rolling, labelled]]
    state: RollingOut
    writes: [{create: [revision, other], verdict: Deny, neverSays: go back}]

  - name: a revision is new
    related: [&first [revision, first, installed], [revision, second, rolling, {status: null}]]
    state: Unobserved
    writes: [{create: [revision, other], verdict: Deny, says: revision demo-2 (2.1.0)}]

  - name: a revision's conditions are of an earlier generation
    related: [[revision, second, rolling, retrying, {metadata: {generation: 2}}]]
    state: Unobserved
    writes: [{create: [revision, other], verdict: Deny}]

  - name: v1.7 has migrated a release, and not yet looked at it
    related:
      - - revision
        - first
        - installed
        - olderKind
        - {status: {conditions: [{<<: *done, type: Available, status: Unknown, reason: Migrated}]}}
    state: Unobserved
    writes:
      - {create: [revision, olderKind, installed], verdict: Allow}
      - {create: [revision, olderKind, other], verdict: Deny}

  - name: a revision is rolling out
    related: [*first, [revision, second, rolling, built]]
    state: RollingOut
    writes:
      - {create: [revision, other], verdict: Deny, says: [demo is unready, go back to 2.0.0], neverSays: under way}
      - {create: [revision, rolling, built], verdict: Allow}
      - {name: no reference, create: [revision, rolling], verdict: Allow}
      - {create: [revision, rolling, rebuilt], verdict: Deny}
      - {create: [revision, installed], verdict: Warn, says: going back}
      - {create: [revision, other, override], verdict: Override}
      - {create: [revision, other, {spec: {lifecycleState: Archived}}], verdict: Allow}
      - {create: [revision, other, {spec: {revision: 1}}], verdict: Allow}
      - {create: [revision, other, {metadata: {labels: null}}], verdict: Allow}

  - name: an extension's revision is rolling out
    related: [*first, [revision, second, rolling], extension]
    state: RollingOut
    writes:
      - {create: [revision, other], verdict: Deny, says: change ClusterExtension demo instead, neverSays: go back}
      - {create: [revision, rolling], verdict: Allow}
      - {create: [revision, installed], verdict: Warn, says: change ClusterExtension demo instead}

  - name: the extension has an override
    related: [*first, [revision, second, rolling], [extension, override]]
    state: RollingOut
    writes:
      - {create: [revision, other], verdict: Override}
      - {create: [revision, {metadata: {annotations: {olm.operatorframework.io/bundle-version: 2.3.0}}}], verdict: Deny}

  - name: revisions that name no bundle are not of the same one
    related: [[revision, second], [extension, {metadata: {annotations: {upgradegate/override-to: ""}}}]]
    state: RollingOut
    writes: [{create: revision, verdict: Deny}]

  - name: v1.8 reports progress as Succeeded before the revision has
    related: [*first, [revision, second, rolling, {status: {conditions: [{<<: *moving, reason: Succeeded}]}}]]
    state: RollingOut
    writes: [{create: [revision, other], verdict: Deny}]

  - name: Succeeded is Unknown
    related: [[revision, second, rolling, {status: {conditions: [{<<: *done, status: Unknown}]}}]]
    state: Unobserved
    writes: [{create: [revision, other], verdict: Deny}]

  - name: Succeeded is False
    related: [[revision, second, rolling, {status: {conditions: [*moving, {<<: *done, status: "False"}]}}]]
    state: RollingOut
    writes: [{create: [revision, other], verdict: Deny}]

  - name: an older revision is unfinished, and the newest that succeeded is installed
    related:
      - - revision
        - first
        - metadata: {name: demo-10, annotations: {olm.operatorframework.io/bundle-version: 2.0.1}}
          spec: {revision: 10}
      - [revision, first, installed, {metadata: {name: demo-9}, spec: {revision: 9}}]
      - [revision, second, rolling]
    state: RollingOut
    writes: [{create: [revision, installed], verdict: Deny, says: go back to 2.0.1}]

  - name: a newer revision is rolling out over one that fails
    related: [[revision, first, rolling, retrying], [revision, second, rolling]]
    state: RollingOut
    writes: [{create: [revision, other], verdict: Deny, says: revision demo-2}]

  - name: a revision keeps failing
    related: [*first, [revision, second, rolling, retrying]]
    state: Retrying
    writes: [{create: [revision, other], verdict: Warn, says: fixing forward}]

  - name: a revision collides on v1.7
    related:
      - - revision
        - second
        - rolling
        - olderKind
        - {status: {conditions: [*moving, {<<: *done, type: Available, status: "False", reason: ObjectCollisions}]}}
    state: Retrying
    writes: [{create: [revision, olderKind, other], verdict: Warn}]

  - name: a revision is blocked
    related: [*first, [revision, second, rolling, {status: {conditions: [{<<: *moving, status: "False", reason: Blocked}]}}]]
    state: Blocked
    writes:
      - {create: [revision, other], verdict: Warn}
      - {create: [revision, installed], verdict: Allow}
