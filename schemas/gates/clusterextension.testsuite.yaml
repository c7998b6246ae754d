apiVersion: upgradegate/v1
kind: GateSuite
gate: clusterextension

objects:
  # 2.0.0 is installed, and the spec asks for 2.1.0.
  extension:
    apiVersion: olm.operatorframework.io/v1
    kind: ClusterExtension
    metadata: {name: demo, generation: 2}
    spec:
      namespace: demo
      serviceAccount: {name: installer}
      source: {sourceType: Catalog, catalog: {packageName: demo, version: 2.1.0}}
    status:
      install: {bundle: {name: demo.v2.0.0, version: 2.0.0}}
      conditions:
        - &progressing
          <<: &undated {type: Progressing, status: "True", reason: Succeeded, message: "", lastTransitionTime: "2025-01-01T00:00:00Z"}
          observedGeneration: 2
  noGeneration: {status: {conditions: [*undated]}}
  upgraded: {status: {install: {bundle: {name: demo.v2.1.0, version: 2.1.0}}}}
  neverInstalled: {status: {install: null}}
  unobserved: {metadata: {generation: 3}}
  rollingOut: {status: {conditions: [{<<: *progressing, reason: RollingOut}]}}
  failing:
    status:
      conditions:
        - &failing
          <<: *progressing
          reason: Retrying
          message: 'error for resolved bundle "demo.v2.1.0" with version "2.1.0": the Deployment is invalid'
  startingOnV17:
    status:
      conditions:
        - <<: *failing
          message: 'error for resolved bundle "demo.v2.1.0" with version "2.1.0": Object Deployment.apps/v1 demo/demo: unready'
  stalled:
    status:
      conditions:
        - {<<: *failing, message: operation cannot proceed}
        - {<<: *progressing, type: Installed, status: Unknown, reason: Failed}
  requested:
    metadata: {managedFields: [{manager: flux, operation: Apply, time: "2026-03-14T09:12:41Z", fieldsV1: {"f:spec": {}}}]}
  listsTwo: {status: {activeRevisions: [{name: demo-1}, {name: demo-2}]}}

  back: {spec: {source: {catalog: {version: 2.0.0}}}}
  same: {spec: {source: {catalog: {version: 2.1.0}}}}
  patch: {spec: {source: {catalog: {version: 2.1.1}}}}
  minor: {spec: {source: {catalog: {version: 2.2.0}}}}
  open: {spec: {source: {catalog: {version: ">=2.0.0"}}}}
  channel: {spec: {source: {catalog: {channels: [fast]}}}}
  mirror: {spec: {source: {catalog: {selector: {matchLabels: {mirror: "true"}}}}}}
  selfCertified: {spec: {source: {catalog: {upgradeConstraintPolicy: SelfCertified}}}}
  override: {metadata: {annotations: {upgradegate/override-to: 2.2.0}}}

  first: &first
    apiVersion: olm.operatorframework.io/v1
    kind: ClusterObjectSet
    metadata: &metadata
      name: demo-1
      generation: 1
      creationTimestamp: "2026-03-14T09:12:41Z"
      labels: {olm.operatorframework.io/owner-name: demo}
      annotations: {olm.operatorframework.io/bundle-version: 2.0.0}
    spec: &spec {revision: 1, lifecycleState: Active, collisionProtection: Prevent}
    status: &succeeded {conditions: [&done {<<: *progressing, type: Succeeded, observedGeneration: 1}]}
  second:
    <<: *first
    metadata: {<<: *metadata, name: demo-2, annotations: {olm.operatorframework.io/bundle-version: 2.1.0}}
    spec: {<<: *spec, revision: 2}
    status:
      conditions:
        - &moving {<<: *done, type: Progressing, reason: RollingOut}
        - &unready {<<: *done, type: Available, status: "False", reason: ProbeFailure, message: demo is unready}
  succeeded: {status: *succeeded}
  retrying: {status: {conditions: [{<<: *moving, reason: Retrying, message: demo is invalid}]}}
  olderKind: {kind: ClusterExtensionRevision, spec: {collisionProtection: null}}
  migrated:
    metadata: {labels: {olm.operatorframework.io/migrated-from-helm: "true"}}
    spec: {phases: [{name: deploy, objects: [{object: {apiVersion: v1, kind: ConfigMap, metadata: {name: demo}}}]}]}
  # The key is the digest of the migrated ConfigMap.
  readopting:
    metadata: {annotations: {olm.operatorframework.io/bundle-version: 2.0.0}}
    spec: {phases: [{name: deploy, objects: [{ref: {name: demo-2, namespace: olm, key: nuotJ5DsR6m7vC_M2Rg6SJ9WRKVFFaj9ypRpW0VfGtc}}]}]}

cases:
  - name: Helm has deployed the release
    stored: [extension, upgraded]
    state: Complete
    writes:
      - {patch: minor, verdict: Allow}
      - {patch: open, verdict: Allow}
      - {patch: back, verdict: Allow}

  - name: Helm is applying the release
    stored: [extension, unobserved]
    state: Unobserved
    writes:
      - {patch: minor, verdict: Deny, says: "Let it finish, or override with", neverSays: [go back, since 2025]}
      - {patch: patch, verdict: Deny}
      - {patch: [minor, override], verdict: Override}
      - {patch: back, verdict: Warn, says: may already be applying}
      - {patch: [back, selfCertified], verdict: Warn, neverSays: may already be applying}
      - {patch: {spec: {source: {catalog: {version: 2.0.x}}}}, verdict: Warn}

  - name: a range has been requested, so any version in it may be next
    stored: [extension, open, unobserved]
    state: Unobserved
    writes:
      - {patch: back, verdict: Warn}
      - {patch: {spec: {source: {catalog: {version: "<4"}}}}, verdict: Deny}

  - name: the last error was about an earlier request
    stored: [extension, failing, patch, unobserved]
    state: Unobserved
    writes: [{patch: same, verdict: Deny}]

  - name: the controller has never reported
    stored: [extension, {status: null}]
    state: Unobserved
    writes: [{patch: minor, verdict: Deny}]

  - name: with no generation, the installed version is not the requested one
    stored: [extension, noGeneration]
    state: Unobserved
    writes: [{patch: minor, verdict: Deny}]

  - name: with no generation, the installed version is the requested one
    stored: [extension, upgraded, noGeneration]
    state: Complete
    writes: [{patch: minor, verdict: Allow}]

  - name: an upgrade keeps failing before any revision exists
    stored: [extension, failing]
    state: Retrying
    writes:
      - patch: minor
        verdict: Deny
        says:
          - the Deployment is invalid
          - Cure the error
          - go back to 2.0.0
          - a higher patch of 2.1 that the catalog offers as an upgrade from 2.0.0
        neverSays: since 2025
      - {patch: back, verdict: Warn, says: going back, neverSays: no other version}
      - {patch: {spec: {source: {catalog: {version: v2.0.0}}}}, verdict: Warn, says: going back}
      - {patch: patch, verdict: Warn, says: fixing forward}
      - {patch: {spec: {source: {catalog: {version: ~2.1.1}}}}, verdict: Warn, says: fixing forward}
      - {patch: {spec: {source: {catalog: {version: ">=2.1.1"}}}}, verdict: Deny}
      - {patch: {spec: {source: {catalog: {version: ">2.0.0 <2.1.5"}}}}, verdict: Deny}
      - {patch: {spec: {source: {catalog: {version: "<2.1.5"}}}}, verdict: Deny}
      - {patch: {spec: {source: {catalog: {version: 3.1.1}}}}, verdict: Deny}
      - {name: the same version from another catalog, patch: mirror, verdict: Allow}
      - {patch: channel, verdict: Deny}
      - {patch: [minor, override], verdict: Override}

  - {name: failing for nearly an hour, stored: [extension, failing, requested], now: "2026-03-14T10:12:00Z", state: Retrying}
  - name: failing for over an hour
    stored: [extension, failing, requested]
    now: &late "2026-03-14T10:13:00Z"
    state: Blocked
    writes: [{patch: minor, verdict: Warn, says: the Deployment is invalid}]

  - name: a range has picked up a broken bundle
    stored: [extension, open, failing]
    state: Retrying
    writes:
      - {patch: {spec: {source: {catalog: {version: 2.0.x}}}}, verdict: Warn}
      - {patch: {spec: {source: {catalog: {version: ">=2.0.0 !=2.1.0"}}}}, verdict: Warn}
      - {patch: channel, verdict: Warn}
      - {patch: mirror, verdict: Warn}
      - {patch: same, verdict: Allow}
      - {patch: patch, verdict: Warn, says: fixing forward}
      - {patch: {spec: {source: {catalog: {version: 2.0.1}}}}, verdict: Deny}
      - {patch: {spec: {source: {catalog: {version: 2.x}}}}, verdict: Deny}
      - {patch: {spec: {source: {catalog: {version: null}}}}, verdict: Deny}

  - name: the installed version has build metadata
    stored: [extension, failing, {status: {install: {bundle: {version: 2.0.0+2}}}}]
    state: Retrying
    writes: [{patch: back, verdict: Warn, says: going back}]

  - name: another build of the installed version fails
    stored: [extension, failing, {status: {install: {bundle: {version: 2.1.0+1}}}}]
    state: Blocked
    writes: [{patch: minor, verdict: Warn}]

  - name: the first install fails
    stored: [extension, failing, neverInstalled]
    state: Blocked
    writes: [{patch: back, verdict: Warn}]

  - name: the version is mistyped
    stored: [extension, {status: {conditions: [{<<: *failing, message: no bundles found}]}}]
    state: Blocked
    writes:
      - {patch: minor, verdict: Warn, says: no bundles found}
      - {patch: back, verdict: Allow}

  - name: the controller has given up
    stored: [extension, {status: {conditions: [{<<: *failing, status: "False", reason: InvalidConfiguration}]}}]
    state: Blocked
    writes: [{patch: minor, verdict: Warn}]

  - name: the service account is missing, and every revision has finished
    stored: [extension, stalled]
    related: [first]
    state: Blocked
    writes: [{patch: back, verdict: Warn, says: acts on no version until}]

  - name: the service account of an idle extension is missing on Helm
    stored: [extension, upgraded, stalled]
    state: Blocked
    writes: [{patch: minor, verdict: Warn, says: acts on no version until, neverSays: still rolling out}]

  - name: the same, where the controller then forgets what is installed
    stored: [extension, stalled, neverInstalled]
    state: Blocked
    writes: [{patch: minor, verdict: Warn, says: acts on no version until, neverSays: still rolling out}]

  - name: the service account is missing, and a revision is unfinished
    stored: [extension, stalled]
    related: [first, second]
    now: "2026-03-14T09:30:00Z"
    state: RollingOut
    writes: [{patch: minor, verdict: Deny}]

  - name: Helm was interrupted, and left a release pending
    stored:
      - extension
      - status:
          conditions:
            - <<: *failing
              message: >-
                error for resolved bundle "demo.v2.1.0" with version "2.1.0": another operation
                (install/upgrade/rollback) is in progress
    state: Retrying
    writes:
      - {patch: minor, verdict: Deny, says: acts on no version until, neverSays: [go back, fix forward]}
      - {patch: back, verdict: Warn, says: acts on no version until}

  - name: a revision is new, and the status still says Succeeded
    stored: extension
    related: [first, [second, {status: null}]]
    now: &soon "2026-03-14T09:30:00Z"
    state: Unobserved
    writes:
      - {patch: minor, verdict: Deny, says: revision demo-2 (2.1.0), neverSays: kubectl}
      - {patch: back, verdict: Warn, says: acts on no other version, neverSays: may already be applying}

  - name: a revision is rolling out
    stored: [extension, rollingOut]
    related: [first, second]
    now: *soon
    state: RollingOut
    writes:
      - patch: minor
        verdict: Deny
        says:
          - revision demo-2 (2.1.0) is still rolling out (since 2026-03-14T09:12:41Z)
          - demo is unready
          - kubectl patch clusterobjectset demo-2 --subresource=status
          - queue this version behind it with the annotation upgradegate/override-to=2.2.0
        neverSays: go back to
      - {patch: patch, verdict: Deny}
      - {patch: open, verdict: Deny}
      - {patch: channel, verdict: Deny}
      - {patch: mirror, verdict: Deny}
      - {patch: selfCertified, verdict: Deny}
      - {patch: {spec: {source: {catalog: {version: "=2.1.0"}}}}, verdict: Allow}
      - {patch: {spec: {source: {catalog: {upgradeConstraintPolicy: CatalogProvided}}}}, verdict: Allow}
      - {patch: {spec: {config: {configType: Inline, inline: {a: 1}}}}, verdict: Allow}
      - {patch: back, verdict: Warn, says: acts on no other version until demo-2}
      - {patch: [minor, override], verdict: Override, says: acts on no other version until demo-2}

  - name: a return waits behind the revision
    stored: [extension, rollingOut, back, selfCertified]
    related: [first, second]
    now: *soon
    state: RollingOut
    writes:
      - {patch: [same, {spec: {source: {catalog: {upgradeConstraintPolicy: null}}}}], verdict: Allow}
      - {patch: minor, verdict: Deny}

  - name: v1.7 reports a starting pod as an error
    stored: [extension, startingOnV17]
    related: [[first, olderKind], [second, olderKind, {status: {conditions: [*unready]}}]]
    now: *soon
    state: RollingOut
    writes: [{patch: patch, verdict: Deny, says: kubectl patch clusterextensionrevision demo-2}]

  - name: a passing error of the extension does not make its revision a failure
    stored: [extension, failing]
    related: [first, second]
    now: *soon
    state: RollingOut
    writes: [{patch: patch, verdict: Deny}]

  - name: a revision keeps failing
    stored: [extension, failing]
    related: [first, [second, retrying]]
    now: *soon
    state: Retrying
    writes:
      - {patch: minor, verdict: Deny, says: [demo is invalid, kubectl patch], neverSays: [go back to, fix forward]}
      - {patch: patch, verdict: Warn, says: acts on no other version}
      - {patch: mirror, verdict: Deny}

  - name: a revision has waited for its pod for over an hour
    stored: [extension, rollingOut]
    related: [first, second]
    now: *late
    state: Blocked
    writes: [{patch: minor, verdict: Warn, says: acts on no other version until demo-2}]

  - name: a revision is past its deadline
    stored: extension
    related:
      - first
      - [second, {status: {conditions: [{<<: *moving, status: "False", reason: ProgressDeadlineExceeded}]}}]
    state: Blocked
    writes:
      - {patch: minor, verdict: Warn, says: acts on no other version}
      - {patch: back, verdict: Warn, says: acts on no other version}
      - {patch: [minor, override], verdict: Warn, says: acts on no other version}

  - name: v1.7 has migrated a failed release, so two revisions are unfinished
    stored: [extension, failing, neverInstalled]
    related: [[first, olderKind, retrying], [second, olderKind, retrying]]
    now: *soon
    state: Retrying
    writes: [{patch: patch, verdict: Warn, says: kubectl patch clusterextensionrevision demo-1 demo-2}]

  - name: the installed revision has lost its pod
    stored: [extension, upgraded, rollingOut]
    related: [[second, {status: {conditions: [*done, *moving, *unready]}}]]
    state: Complete
    writes: [{patch: minor, verdict: Allow}]

  - name: the installed revision has lost its pod on v1.7
    stored: [extension, upgraded, startingOnV17]
    related: [[second, olderKind, succeeded]]
    state: Complete
    writes: [{patch: minor, verdict: Allow}]

  - name: a revision has finished, and the version queued behind it is next
    stored: [extension, upgraded, rollingOut, patch]
    related: [[second, succeeded]]
    now: *soon
    state: RollingOut
    writes: [{patch: minor, verdict: Deny, neverSays: go back}]

  - name: revisions that are archived, being deleted, another's, or of the older kind do not count
    stored: [extension, listsTwo]
    related:
      - first
      - [second, {spec: {lifecycleState: Archived}}]
      - [second, {metadata: {name: demo-3, deletionTimestamp: "2026-03-14T09:20:00Z"}}]
      - [second, {metadata: {name: other-2, labels: {olm.operatorframework.io/owner-name: other}}}]
      - [second, olderKind]
    state: Complete
    writes: [{patch: minor, verdict: Allow}]

  - name: the status lists an unfinished revision, and none is found
    stored: [extension, listsTwo]
    state: RollingOut
    writes: [{patch: minor, verdict: Deny, says: until its unfinished revision succeeds}]

  - name: the status lists a failing first revision, and none is found
    stored: [extension, failing, neverInstalled, {status: {activeRevisions: [{name: demo-1}]}}]
    state: Retrying
    writes: [{patch: minor, verdict: Deny}]

  - name: the revisions cannot be read
    stored: extension
    unreadable: [clusterobjectsets]
    state: Unknown
    writes:
      - {patch: minor, verdict: Deny}
      - {patch: back, verdict: Warn}
      - {patch: [minor, override], verdict: Override}

  - name: a migrated revision has no status yet
    stored: [extension, back]
    related: [[first, migrated, {status: null}]]
    state: Complete
    writes: [{patch: minor, verdict: Allow}]

  - name: revision 2 only takes over the migrated objects, and the pod is unready
    stored: [extension, back, rollingOut]
    related: [[first, migrated], [second, readopting]]
    state: Blocked
    writes: [{patch: minor, verdict: Warn, says: acts on no other version until demo-2}]

  - name: revision 2 changes the migrated objects
    stored: [extension, back, rollingOut]
    related:
      - [first, migrated]
      - [second, readopting, {spec: {phases: [{name: deploy, objects: [{ref: {name: demo-2, key: other}}]}]}}]
    now: *soon
    state: RollingOut
    writes: [{patch: minor, verdict: Deny}]

  - name: revision 2 has the objects of a first revision that is not known to be migrated
    stored: [extension, back, rollingOut]
    related:
      - [first, migrated, {metadata: {labels: {olm.operatorframework.io/migrated-from-helm: null}}}]
      - [second, readopting]
    now: *soon
    state: RollingOut
    writes: [{patch: minor, verdict: Deny}]
