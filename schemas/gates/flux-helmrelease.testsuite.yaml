# The statuses follow the source of helm-controller 1.6. 1.0.0 is installed, and 1.1.0 comes next.
apiVersion: upgradegate/v1
kind: GateSuite
gate: flux-helmrelease

objects:
  release:
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {name: web, namespace: default, generation: 2, labels: {upgradegate/gate: enabled}}
    spec:
      interval: 5m
      chart: {spec: {chart: web, version: 1.1.0, sourceRef: {kind: HelmRepository, name: charts}}}
    status:
      observedGeneration: 1
      lastAttemptedRevision: 1.1.0
      history:
        - &installed {version: 1, status: deployed, chartName: web, chartVersion: 1.0.0, name: web, namespace: default,
            digest: a, firstDeployed: &time "2026-03-14T09:12:41Z", lastDeployed: *time,
            configDigest: &noValues "sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}
      lastAttemptedConfigDigest: *noValues
  edited: {metadata: {managedFields: [{manager: kustomize-controller, time: *time, fieldsV1: {"f:spec": {}}}]}}
  tested: {spec: {test: {enable: true}}}
  settled: {status: {observedGeneration: 2}}
  suspended: {spec: {suspend: true}}
  upgrading:
    status:
      conditions:
        - &running {type: Reconciling, status: "True", reason: Progressing, observedGeneration: 2, lastTransitionTime: *time,
            message: Running 'upgrade' action with timeout of 5m0s}
        - &unknown {<<: *running, type: Ready, status: Unknown}
        - &released {<<: *running, type: Released, reason: InstallSucceeded, message: Helm install succeeded, observedGeneration: 1}
  idle:
    status:
      observedGeneration: 2
      conditions:
        - &ready {<<: *unknown, status: "True", reason: UpgradeSucceeded, message: Helm upgrade succeeded}
  retrying:
    status:
      failures: 1
      upgradeFailures: 1
      conditions:
        - &retry {<<: *running, reason: ProgressingWithRetry, message: retrying after 5m0s}
        - &failed {<<: *unknown, status: "False", reason: UpgradeFailed, message: context deadline exceeded}
        - &unreleased {<<: *failed, type: Released}
  fetching:
    status:
      helmChart: default/default-web
      conditions:
        - &pass {<<: *running, message: Fulfilling prerequisites}
        - {<<: *failed, reason: SourceNotReady, message: "HelmChart is not ready: latest generation of object has not been reconciled"}
  mistypedChart:
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: HelmChart
    metadata: {name: default-web, namespace: default, generation: 2}
    status: {conditions: [{<<: *failed, reason: InvalidChartReference, message: no chart with version matching}]}
  byReference: {spec: {chart: null, chartRef: {kind: OCIRepository, name: web}}}

  back: {spec: {chart: {spec: {version: 1.0.0}}}}
  patchRelease: {spec: {chart: {spec: {version: 1.1.1}}}}
  nextMajor: {spec: {chart: {spec: {version: 2.0.0}}}}
  otherValues: {spec: {values: {size: 2}}}
  otherSecret: {spec: {valuesFrom: [{kind: Secret, name: corrected}]}}
  otherImage: {spec: {postRenderers: [{kustomize: {images: [{name: web, newTag: "2"}]}}]}}
  otherLabels: {spec: {commonMetadata: {labels: {team: blue}}}}
  otherName: {spec: {releaseName: other}}

cases:
  - name: ready
    stored: [release, idle]
    state: Complete
    writes:
      - {patch: nextMajor, verdict: Allow}
      - {patch: [nextMajor, suspended], verdict: Warn, says: ignores this change while spec.suspend is true}
      - {patch: [nextMajor, {spec: {chart: {spec: {sourceRef: {kind: GitRepository}}}}}], verdict: Warn, says: ignores the version}

  - name: ready, during the pass of each interval
    stored: [release, settled, {status: {conditions: [*ready, *pass]}}]
    state: Complete

  - name: running tests whose failures are ignored
    stored: [release, settled, {status: {conditions: [*ready, {<<: *running, message: Running 'test' action}]}}]
    state: RollingOut

  - name: just edited
    stored: [release, {status: {conditions: [{<<: *ready, observedGeneration: 1}, *pass]}}]
    state: Unobserved
    writes:
      - {patch: nextMajor, verdict: Deny, says: go back to 1.0.0}
      - {patch: back, verdict: Warn}

  - name: never reported on, as when the source is in a forbidden namespace
    stored: [release, edited]
    now: "2026-03-14T09:20:00Z"
    state: Blocked
    writes: [{patch: {spec: {chart: {spec: {sourceRef: {name: local}}}}}, verdict: Warn, says: its log may say why}]

  - {name: waiting for the new chart, stored: [release, fetching], now: *time, state: Unobserved}
  - {name: source-controller is silent, stored: [release, fetching], now: "2026-03-14T09:20:00Z", state: Blocked}
  - {name: the chart is unreadable, stored: [release, fetching], unreadable: [helmcharts], now: *time, state: Unobserved}

  - name: a mistyped version that only the HelmChart has reported
    stored: [release, fetching]
    related: [mistypedChart]
    now: *time
    state: Blocked
    says: no chart with version matching

  - name: a mistyped tag that only the OCIRepository has reported
    stored: [release, fetching, byReference]
    related: [[mistypedChart, {kind: OCIRepository, metadata: {name: web}}]]
    now: *time
    state: Blocked

  - name: a corrected version, while both still show the old error
    stored: [release, fetching, {status: {conditions: [*pass, {<<: *failed, reason: SourceNotReady, message: no chart}]}}]
    related: [[mistypedChart, {metadata: {generation: 3}}]]
    now: *time
    state: Unobserved

  - name: an attempt that ended after an edit, and reports under the new generation
    stored: [release, retrying, {status: {lastAttemptedGeneration: 1}}]
    state: Unobserved

  - name: ready at once, with disableWait
    stored: [release, idle, back, {spec: {upgrade: {disableWait: true}}}]
    now: *time
    state: Complete
    writes: [{patch: nextMajor, verdict: Warn, says: its pods may still be starting}]

  - name: ready for longer than its timeout, with disableWait
    stored: [release, idle, back, {spec: {upgrade: {disableWait: true}}}]
    now: "2026-03-14T09:20:00Z"
    writes: [{patch: nextMajor, verdict: Allow}]

  - name: upgrading
    stored: [release, upgrading]
    state: RollingOut
    writes:
      - {patch: nextMajor, verdict: Deny, says: [Running 'upgrade' action, "Let it finish, go back to 1.0.0, or override"]}
      - {patch: patchRelease, verdict: Deny}
      - {patch: otherValues, verdict: Deny, says: override-to=sha256-}
      - {patch: otherSecret, verdict: Deny}
      - {patch: {spec: {chart: {spec: {chart: other}}}}, verdict: Deny}
      - {patch: {spec: {chart: {spec: {sourceRef: {name: other}}}}}, verdict: Deny}
      - {patch: {spec: {chart: {spec: {valuesFiles: [other.yaml]}}}}, verdict: Deny}
      - {patch: {spec: {chart: null, chartRef: {kind: OCIRepository, name: web}}}, verdict: Deny}
      - {patch: [back, {spec: {chart: {spec: {chart: other}}}}], verdict: Deny}
      - {patch: otherImage, verdict: Deny}
      - {patch: otherLabels, verdict: Deny}
      - {patch: otherName, verdict: Deny}
      - {patch: {spec: {targetNamespace: other}}, verdict: Deny}
      - {patch: {spec: {storageNamespace: other}}, verdict: Deny}
      - {patch: {spec: {kubeConfig: {secretRef: {name: other}}}}, verdict: Deny}
      - {name: a targetNamespace changes the default name, patch: {spec: {targetNamespace: default}}, verdict: Deny}
      - {name: the defaults spelt out, patch: {spec: {releaseName: web, targetNamespace: default, storageNamespace: default}}, verdict: Allow}
      - {patch: {spec: {timeout: 10m, upgrade: {remediation: {retries: 3}}, chart: {spec: {reconcileStrategy: Revision}}}}, verdict: Allow}
      - {patch: back, verdict: Warn, says: going back}
      - {patch: [back, otherValues], verdict: Deny}
      - {patch: [back, otherImage], verdict: Deny}
      - {patch: [back, otherLabels], verdict: Deny}
      - {patch: [back, otherName], verdict: Deny}
      - {patch: {spec: {chart: {spec: {version: 1.0.x}}}}, verdict: Warn, says: going back}
      - {patch: {spec: {chart: {spec: {version: 1.x}}}}, verdict: Deny}
      - {patch: {spec: {chart: {spec: {version: v1.0.0}}}}, verdict: Warn}
      - {patch: [nextMajor, {metadata: {annotations: {upgradegate/override-to: 2.0.0}}}], verdict: Override}
      - {name: the controller adds its finalizer, patch: {metadata: {finalizers: [finalizers.fluxcd.io]}}, verdict: Allow}
      - {patch: suspended, verdict: Allow}

  - name: upgrading only the values
    stored: [release, upgrading, back, otherValues, &sameChart {status: {lastAttemptedRevision: 1.0.0}}]
    state: RollingOut
    writes:
      - {patch: {spec: {values: {size: 3}}}, verdict: Deny, says: go back to the settings that last worked}
      - {patch: {spec: {values: null}}, verdict: Warn, says: going back}

  - name: upgrading the chart and the values
    stored: [release, upgrading, otherValues]
    writes:
      - {patch: back, verdict: Deny, says: go back to 1.0.0 with the settings that it had}
      - {patch: [back, {spec: {values: null}}], verdict: Warn, says: going back}

  - name: upgrading only the postRenderers
    stored: [release, upgrading, back, otherImage, *sameChart]
    writes:
      - {patch: otherLabels, verdict: Deny, says: go back to the settings that last worked}
      - {patch: {spec: {postRenderers: null}}, verdict: Warn, says: going back}

  - name: upgrading with values from a Secret, which cannot be checked
    stored: [release, upgrading, otherSecret, otherValues, &newValues {status: {lastAttemptedConfigDigest: "sha256:c"}}]
    writes:
      - {patch: back, verdict: Warn, says: going back}
      - {patch: [back, {spec: {values: null}}], verdict: Warn, says: going back}
      - {patch: {spec: {values: null}}, verdict: Deny}

  - name: upgrading with values from a Secret, which the record tells apart
    stored: [release, upgrading, otherSecret, otherValues, *newValues]
    record: {lastGood: {spec: {chart: {spec: {version: 1.0.x}}, values: null}}}
    writes:
      - {patch: {spec: {chart: {spec: {version: 1.0.x}}, values: null}}, verdict: Warn, says: going back}
      - {patch: [back, {spec: {values: {size: 3}}}], verdict: Deny, says: go back to the spec that last worked}
      - {patch: {spec: {chart: {spec: {version: "<1.1.0"}}}}, verdict: Deny}

  - name: upgrading only the chart, with values from a Secret
    stored: [release, upgrading, otherSecret]
    record: {lastGood: back}
    writes:
      - {patch: back, verdict: Warn, says: going back}
      - {patch: [back, otherValues], verdict: Deny, says: "go back to 1.0.0,"}

  - name: going back, after Helm has finished the upgrade that was given up
    stored: [release, upgrading]
    record: {lastGood: {}}
    writes: [{patch: nextMajor, verdict: Deny, neverSays: go back}]

  - name: renamed, and not yet uninstalled
    stored: [release, back, otherName, {status: {lastAttemptedGeneration: 1, conditions: [*ready]}}]
    state: Unobserved
    writes: [{patch: {spec: {releaseName: null}}, verdict: Warn, says: going back}]

  - name: upgrading to what a range gave
    stored: [release, upgrading, {spec: {chart: {spec: {version: 1.x}}}}]
    writes:
      - {patch: &pinned {spec: {chart: {spec: {version: 1.1.0}}}}, verdict: Allow}
      - {patch: [*pinned, otherValues], verdict: Deny}
      - {patch: back, verdict: Warn, says: going back}

  - name: upgrading a chart from Git
    stored: [release, upgrading, {spec: {chart: {spec: {chart: ./web, version: "*", sourceRef: {kind: GitRepository}}}}}]
    writes:
      - {patch: {spec: {chart: {spec: {reconcileStrategy: Revision}}}}, verdict: Deny, neverSays: go back}
      - {patch: back, verdict: Deny}

  - name: upgrading to another chart
    stored: [release, upgrading, {spec: {chart: {spec: {chart: api}}}}]
    state: RollingOut
    writes:
      - {patch: back, verdict: Deny, says: go back to the chart web at 1.0.0}
      - {patch: [back, {spec: {chart: {spec: {chart: web}}}}], verdict: Warn}

  - name: upgrading a chart with values files
    stored:
      - release
      - upgrading
      - {spec: {chart: {spec: {valuesFiles: [a.yaml]}}}, status: {history: [{<<: *installed, chartVersion: 1.0.0+3}]}}
    state: RollingOut
    writes:
      - {patch: nextMajor, verdict: Deny, says: "go back to 1.0.0,"}
      - {patch: back, verdict: Warn}

  - name: deployed, but not yet tested
    stored:
      - release
      - tested
      - status:
          history: [{<<: *installed, version: 2, chartVersion: 1.1.0}, &passed {<<: *installed, status: superseded, testHooks: {test: {phase: Succeeded}}}]
          conditions: [*running, &awaiting {<<: *unknown, reason: AwaitingTests}, {<<: *awaiting, type: TestSuccess}]
    state: RollingOut
    writes: [{patch: nextMajor, verdict: Deny, says: go back to 1.0.0}]

  - name: under test, with failures ignored
    stored:
      - release
      - spec: {test: {enable: true, ignoreFailures: true}}
        status:
          history: [{<<: *installed, version: 2, chartVersion: 1.1.0}, *passed]
          conditions: [{<<: *running, message: Running 'test' action}, *ready, {<<: *awaiting, type: TestSuccess}]
    writes: [{patch: back, verdict: Warn, says: going back}]

  - name: under test, after a failed install that Helm now calls superseded
    stored:
      - release
      - tested
      - status:
          history: [{<<: *installed, version: 2, chartVersion: 1.1.0}, {<<: *installed, status: superseded}]
          conditions: [*running, *awaiting, {<<: *awaiting, type: TestSuccess}]
    writes: [{patch: back, verdict: Deny, neverSays: go back}]

  - name: under test, after a release that failed its tests
    stored:
      - release
      - tested
      - status:
          history:
            - {<<: *installed, version: 3, chartVersion: 1.1.0}
            - &failedTests {<<: *installed, version: 2, chartVersion: 1.0.5, status: superseded, testHooks: {test: {phase: Failed}}}
            - *passed
          conditions: [*running, *awaiting, {<<: *awaiting, type: TestSuccess}]
    writes:
      - {patch: {spec: {chart: {spec: {version: 1.0.5}}}}, verdict: Deny, says: go back to 1.0.0}
      - {patch: back, verdict: Warn, says: going back}

  - name: upgrading from a release whose failed tests are ignored
    stored:
      - release
      - spec: {test: {enable: true, ignoreFailures: true}}
        status:
          history: [{<<: *failedTests, status: deployed}, {<<: *installed, status: superseded}]
          conditions: [*running, *unknown, {<<: *failed, type: TestSuccess, reason: TestFailed, observedGeneration: 1}]
    writes:
      - {patch: back, verdict: Deny, says: go back to 1.0.5}
      - {patch: {spec: {chart: {spec: {version: 1.0.5}}}}, verdict: Warn, says: going back}

  - name: retrying
    stored: [release, retrying]
    state: Retrying
    writes:
      - {patch: nextMajor, verdict: Deny, says: "correct the values, fix forward to a 1.1 version above 1.1.0"}
      - {patch: {spec: {chart: {spec: {version: 1.0.9}}}}, verdict: Deny}
      - {patch: {spec: {chart: {spec: {version: 1.2.1}}}}, verdict: Deny}
      - {patch: [patchRelease, {spec: {chart: {spec: {chart: other}}}}], verdict: Deny}
      - {patch: patchRelease, verdict: Warn, says: fixing forward}
      - {patch: otherValues, verdict: Warn}
      - {patch: otherSecret, verdict: Warn}
      - {patch: otherImage, verdict: Warn, says: fixing forward}
      - {patch: otherName, verdict: Deny}
      - {patch: back, verdict: Warn}

  - name: in the middle of another attempt
    stored: [release, retrying, {status: {conditions: [*running, *unknown, *unreleased]}}]
    state: Retrying
    writes: [{patch: otherValues, verdict: Warn}]

  - name: after a third failure, in the middle of the next attempt
    stored: [release, retrying, {status: {failures: 3, upgradeFailures: 3, conditions: [*running, *unknown, *unreleased]}}]
    state: Blocked
    writes: [{patch: nextMajor, verdict: Warn, says: context deadline exceeded}]

  - name: retrying slowly
    stored: &slowly
      [release, edited, retrying, {status: {history: [{<<: *installed, version: 2, status: failed, chartVersion: 1.1.0}, *installed]}}]
    now: "2026-03-14T09:27:00Z"
    state: Retrying
  - {name: retrying for 15 minutes, stored: *slowly, now: "2026-03-14T09:28:00Z", state: Blocked}

  - name: retrying what a range resolved to
    stored: [release, retrying, {spec: {chart: {spec: {version: 1.x}}}}]
    state: Retrying
    writes:
      - {patch: patchRelease, verdict: Warn}
      - {patch: nextMajor, verdict: Deny}

  - name: retrying a chart whose source decides the version
    stored: [release, retrying, byReference]
    state: Retrying
    writes:
      - {patch: {spec: {chartRef: {name: fixed}}}, verdict: Warn}
      - {patch: otherName, verdict: Deny, neverSays: fix forward}

  - name: retrying a first install
    stored: [release, retrying, {status: {history: [{<<: *installed, status: failed}]}}]
    state: Blocked
    writes: [{patch: nextMajor, verdict: Warn, says: context deadline exceeded}]

  - name: a chart that does not render
    stored: [release, {status: {failures: 4, conditions: [*running, *failed, *unreleased]}}]
    state: Blocked
    writes: [{patch: nextMajor, verdict: Warn}]

  - name: a mistyped valuesFrom
    stored: [release, {status: {conditions: [*pass, {<<: *failed, reason: ValuesError, message: secret not found}]}}]
    state: Blocked
    writes: [{patch: otherSecret, verdict: Warn, says: secret not found}]
  - {name: a bad kubeconfig, state: Blocked, stored: [release, {status: {conditions: [*pass, {<<: *failed, reason: RESTClientError}]}}]}
  - {name: a tag of another version, state: Blocked, stored: [release, {status: {conditions: [*pass, {<<: *failed, reason: ChartMutateError}]}}]}
  - {name: unreadable Helm storage, state: Blocked, stored: [release, {status: {conditions: [*running, {<<: *failed, reason: StateError}]}}]}

  - name: a mistyped version after a failed install
    stored:
      - release
      - status:
          history: null
          conditions: [*pass, {<<: *failed, reason: SourceNotReady, message: no chart version found}, {<<: *unreleased, observedGeneration: 1}]
    state: Blocked
    writes: [{patch: nextMajor, verdict: Warn, says: no chart version found}]

  - name: out of retries
    stored: [release, settled, {status: {conditions: [*failed, {<<: *running, type: Stalled, reason: RetriesExceeded}]}}]
    state: Blocked
    writes:
      - {patch: nextMajor, verdict: Warn}
      - {patch: back, verdict: Allow}

  - name: suspended while it was retrying, which leaves the conditions as they were
    stored: [release, retrying, suspended, settled]
    state: Blocked
    writes: [{patch: nextMajor, verdict: Warn, says: to be resumed}]

  - name: suspended while Helm still runs
    stored: [release, upgrading, suspended, {metadata: {generation: 3}}]
    state: Unobserved

  # The rest are states that helm-controller 1.6.2 showed with real pods, cut to the fields that matter.
  # Each name starts with what Helm's storage and the pods showed at that moment. The states are model-labelled.
  - name: under way, idle, TestSucceeded, for an earlier spec
    now: *time
    state: Unobserved
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.7.1}}, test: {enable: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.7.1}
      - status:
          history:
            - {<<: *installed, version: 3, status: deployed, chartVersion: 1.7.1, testHooks: {test: {phase: Succeeded}}}
            - {<<: *installed, version: 2, status: superseded, chartVersion: 1.7.1, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: &seen {message: "", observedGeneration: 2, lastTransitionTime: *time}, type: Ready, status: "True", reason: TestSucceeded}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded}
            - {<<: *seen, type: TestSuccess, status: "True", reason: TestSucceeded}

  - name: under way, starting a pass, RollbackSucceeded, for an earlier spec
    now: *time
    state: Unobserved
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.3.0}}, test: {enable: true, ignoreFailures: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.2.0, failures: 1, upgradeFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 6, status: deployed, chartVersion: 1.2.0}
            - {<<: *installed, version: 1, status: superseded, chartVersion: 1.2.0}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing}
            - {<<: *seen, type: Ready, status: "False", reason: RollbackSucceeded, observedGeneration: 1}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed, observedGeneration: 1}
            - {<<: *seen, type: Remediated, status: "True", reason: RollbackSucceeded, observedGeneration: 1}

  - name: under way, starting a pass, UninstallSucceeded, for an earlier spec, with no good release
    now: *time
    state: Unobserved
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.0}}, test: {enable: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.0.0}
      - status:
          history: null
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing}
            - {<<: *seen, type: Ready, status: "False", reason: UninstallSucceeded}
            - {<<: *seen, type: Released, status: "False", reason: UninstallSucceeded}
            - {<<: *seen, type: TestSuccess, status: "True", reason: TestSucceeded, observedGeneration: 1}

  - name: under way, starting a pass, UpgradeFailed, for an earlier spec
    now: *time
    state: Unobserved
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.1.0}}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.1.0, failures: 4, upgradeFailures: 4}
      - status:
          history:
            - {<<: *installed, version: 5, status: failed, chartVersion: 1.1.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 4, status: failed, chartVersion: 1.1.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 3, status: failed, chartVersion: 1.1.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 2, status: failed, chartVersion: 1.1.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 1, status: deployed, chartVersion: 1.1.0}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing}
            - {<<: *seen, type: Ready, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}

  - name: under way, starting a pass, TestSucceeded, for an earlier spec
    now: *time
    state: Unobserved
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.0}}, test: {enable: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.1.0}
      - status:
          history:
            - {<<: *installed, version: 4, status: deployed, chartVersion: 1.1.0, testHooks: {test: {phase: Succeeded}}}
            - {<<: *installed, version: 3, status: superseded, chartVersion: 1.0.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing}
            - {<<: *seen, type: Ready, status: "True", reason: TestSucceeded}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded}
            - {<<: *seen, type: TestSuccess, status: "True", reason: TestSucceeded}

  - name: under way, starting a pass, UpgradeSucceeded, for an earlier spec
    now: *time
    state: Unobserved
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.0}}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.0.0}
      - status:
          history:
            - {<<: *installed, version: 2, status: deployed, chartVersion: 1.0.0}
            - {<<: *installed, version: 1, status: superseded, chartVersion: 1.0.0}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing}
            - {<<: *seen, type: Ready, status: "True", reason: UpgradeSucceeded}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded}

  - name: under way, waiting to retry, InstallFailed, for an earlier spec, with no good release
    now: *time
    state: Unobserved
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.4.0}}, test: {enable: true, ignoreFailures: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.7.0, failures: 2, upgradeFailures: 1, installFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 1, status: uninstalling, chartVersion: 1.7.0}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: ProgressingWithRetry, observedGeneration: 1}
            - {<<: *seen, type: Ready, status: "False", reason: InstallFailed, observedGeneration: 1}
            - {<<: *seen, type: Released, status: "False", reason: InstallFailed, observedGeneration: 1}
            - {<<: *seen, type: Remediated, status: "True", reason: UninstallSucceeded, observedGeneration: 1}

  - name: under way, waiting to retry, RollbackSucceeded, for an earlier spec
    now: *time
    state: Unobserved
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.7.1}}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.5.0, failures: 1, upgradeFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 9, status: deployed, chartVersion: 1.1.0}
            - {<<: *installed, version: 4, status: superseded, chartVersion: 1.8.0}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: ProgressingWithRetry, observedGeneration: 1}
            - {<<: *seen, type: Ready, status: "False", reason: RollbackSucceeded, observedGeneration: 1}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed, observedGeneration: 1}
            - {<<: *seen, type: Remediated, status: "True", reason: RollbackSucceeded, observedGeneration: 1}

  - name: under way, waiting to retry, UpgradeFailed, for an earlier spec, with no good release
    now: *time
    state: Unobserved
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.1}}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.5.0, failures: 1, upgradeFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 5, status: uninstalling, chartVersion: 1.5.0}
            - {<<: *installed, version: 4, status: deployed, chartVersion: 1.0.1}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: ProgressingWithRetry}
            - {<<: *seen, type: Ready, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Remediated, status: "True", reason: UninstallSucceeded}

  - name: under way, running install, Progressing, with no good release
    now: *time
    state: RollingOut
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.0}}, test: {enable: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.0.0}
      - status:
          history: null
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'install'}
            - {<<: *seen, type: Ready, status: "Unknown", reason: Progressing}
            - {<<: *seen, type: Released, status: "False", reason: UninstallSucceeded}
            - {<<: *seen, type: TestSuccess, status: "True", reason: TestSucceeded, observedGeneration: 1}

  - name: under way, running rollback, TestFailed, for an earlier spec
    now: *time
    state: Unobserved
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.7.1}}, test: {enable: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.8.0, failures: 2, upgradeFailures: 2}
      - status:
          history:
            - {<<: *installed, version: 5, status: deployed, chartVersion: 1.8.0, testHooks: {test: {phase: Failed}}, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 4, status: superseded, chartVersion: 1.0.0}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'rollback'}
            - {<<: *seen, type: Ready, status: "False", reason: TestFailed, observedGeneration: 1}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded, observedGeneration: 1}
            - {<<: *seen, type: TestSuccess, status: "False", reason: TestFailed, observedGeneration: 1}

  - name: under way, running rollback, UpgradeFailed, for an earlier spec
    now: *time
    state: Unobserved
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.2.0}}, test: {enable: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.7.1, failures: 2, upgradeFailures: 2}
      - status:
          history:
            - {<<: *installed, version: 9, status: failed, chartVersion: 1.7.1, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 8, status: deployed, chartVersion: 1.0.0}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'rollback'}
            - {<<: *seen, type: Ready, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed, observedGeneration: 1}

  - name: under way, running test, RollbackSucceeded
    now: *time
    state: RollingOut
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.2.0}}, test: {enable: true, ignoreFailures: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.2.0}
      - status:
          history:
            - {<<: *installed, version: 8, status: deployed, chartVersion: 1.2.0}
            - {<<: *installed, version: 7, status: failed, chartVersion: 1.3.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 6, status: superseded, chartVersion: 1.2.0}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'test'}
            - {<<: *seen, type: Ready, status: "False", reason: RollbackSucceeded, observedGeneration: 1}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded}

  - name: under way, running test, InstallSucceeded, with no good release
    now: *time
    state: RollingOut
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.1.0}}, test: {enable: true, ignoreFailures: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.1.0}
      - status:
          history:
            - {<<: *installed, version: 1, status: deployed, chartVersion: 1.1.0}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'test'}
            - {<<: *seen, type: Ready, status: "True", reason: InstallSucceeded}
            - {<<: *seen, type: Released, status: "True", reason: InstallSucceeded}
            - {<<: *seen, type: TestSuccess, status: "Unknown", reason: AwaitingTests}

  - name: under way, running test, UpgradeSucceeded, with no good release
    now: *time
    state: RollingOut
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.1}}, test: {enable: true, ignoreFailures: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.0.1}
      - status:
          history:
            - {<<: *installed, version: 2, status: deployed, chartVersion: 1.0.1}
            - {<<: *installed, version: 1, status: superseded, chartVersion: 1.5.0}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'test'}
            - {<<: *seen, type: Ready, status: "True", reason: UpgradeSucceeded}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded}
            - {<<: *seen, type: TestSuccess, status: "Unknown", reason: AwaitingTests}

  - name: under way, running test, UpgradeSucceeded
    now: *time
    state: RollingOut
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.2.0}}, test: {enable: true, ignoreFailures: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.2.0}
      - status:
          history:
            - {<<: *installed, version: 2, status: deployed, chartVersion: 1.2.0}
            - {<<: *installed, version: 1, status: superseded, chartVersion: 1.1.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'test'}
            - {<<: *seen, type: Ready, status: "True", reason: UpgradeSucceeded}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded}
            - {<<: *seen, type: TestSuccess, status: "Unknown", reason: AwaitingTests}

  - name: under way, running test, AwaitingTests, for an earlier spec
    now: *time
    state: Unobserved
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.1.0}}, test: {enable: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.0.0}
      - status:
          history:
            - {<<: *installed, version: 2, status: deployed, chartVersion: 1.0.0}
            - {<<: *installed, version: 1, status: superseded, chartVersion: 1.0.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'test', observedGeneration: 1}
            - {<<: *seen, type: Ready, status: "Unknown", reason: AwaitingTests, observedGeneration: 1}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded, observedGeneration: 1}
            - {<<: *seen, type: TestSuccess, status: "Unknown", reason: AwaitingTests, observedGeneration: 1}

  - name: under way, running test, AwaitingTests, with no good release
    now: *time
    state: RollingOut
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.1}}, test: {enable: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.0.1}
      - status:
          history:
            - {<<: *installed, version: 1, status: deployed, chartVersion: 1.0.1}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'test'}
            - {<<: *seen, type: Ready, status: "Unknown", reason: AwaitingTests}
            - {<<: *seen, type: Released, status: "True", reason: InstallSucceeded}
            - {<<: *seen, type: TestSuccess, status: "Unknown", reason: AwaitingTests}

  - name: under way, running test, AwaitingTests
    now: *time
    state: RollingOut
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.0}}, test: {enable: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.0.0}
      - status:
          history:
            - {<<: *installed, version: 2, status: deployed, chartVersion: 1.0.0}
            - {<<: *installed, version: 1, status: superseded, chartVersion: 1.0.1, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'test'}
            - {<<: *seen, type: Ready, status: "Unknown", reason: AwaitingTests}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded}
            - {<<: *seen, type: TestSuccess, status: "Unknown", reason: AwaitingTests}

  - name: under way, running test, Progressing
    now: *time
    state: RollingOut
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.0}}, test: {enable: true, ignoreFailures: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.0.0}
      - status:
          history:
            - {<<: *installed, version: 3, status: deployed, chartVersion: 1.0.0}
            - {<<: *installed, version: 2, status: failed, chartVersion: 1.5.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 1, status: superseded, chartVersion: 1.0.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'test'}
            - {<<: *seen, type: Ready, status: "Unknown", reason: Progressing}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded}

  - name: under way, running upgrade, Progressing, for an earlier spec
    now: *time
    state: Unobserved
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.2.0}}, test: {enable: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.0.1}
      - status:
          history:
            - {<<: *installed, version: 7, status: failed, chartVersion: 1.7.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 6, status: failed, chartVersion: 1.7.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 5, status: failed, chartVersion: 1.7.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 4, status: failed, chartVersion: 1.7.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 3, status: deployed, chartVersion: 1.1.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'upgrade', observedGeneration: 1}
            - {<<: *seen, type: Ready, status: "Unknown", reason: Progressing, observedGeneration: 1}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed, observedGeneration: 1}

  - name: under way, running upgrade, Progressing, with no good release
    now: *time
    state: RollingOut
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.1}}, test: {enable: true, ignoreFailures: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.0.1}
      - status:
          history:
            - {<<: *installed, version: 1, status: failed, chartVersion: 1.5.0, lastDeployed: "2026-03-14T09:00:00Z"}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'upgrade'}
            - {<<: *seen, type: Ready, status: "Unknown", reason: Progressing}
            - {<<: *seen, type: Released, status: "False", reason: InstallFailed, observedGeneration: 1}

  - name: under way, running upgrade, Progressing
    now: *time
    state: RollingOut
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.0}}, test: {enable: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.0.0}
      - status:
          history:
            - {<<: *installed, version: 1, status: deployed, chartVersion: 1.0.1, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'upgrade'}
            - {<<: *seen, type: Ready, status: "Unknown", reason: Progressing}
            - {<<: *seen, type: Released, status: "True", reason: InstallSucceeded, observedGeneration: 1}
            - {<<: *seen, type: TestSuccess, status: "True", reason: TestSucceeded, observedGeneration: 1}

  - name: finished, idle, InstallSucceeded
    now: *time
    state: Complete
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.1.0}}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.1.0}
      - status:
          history:
            - {<<: *installed, version: 1, status: deployed, chartVersion: 1.1.0}
          conditions:
            - {<<: *seen, type: Ready, status: "True", reason: InstallSucceeded}
            - {<<: *seen, type: Released, status: "True", reason: InstallSucceeded}

  - name: finished, idle, TestSucceeded
    now: *time
    state: Complete
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.1}}, test: {enable: true}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.0.1}
      - status:
          history:
            - {<<: *installed, version: 1, status: deployed, chartVersion: 1.0.1, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Ready, status: "True", reason: TestSucceeded}
            - {<<: *seen, type: Released, status: "True", reason: InstallSucceeded}
            - {<<: *seen, type: TestSuccess, status: "True", reason: TestSucceeded}

  - name: finished, idle, UpgradeSucceeded
    now: *time
    state: Complete
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.1.0}}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.1.0}
      - status:
          history:
            - {<<: *installed, version: 6, status: deployed, chartVersion: 1.1.0}
            - {<<: *installed, version: 5, status: failed, chartVersion: 1.1.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 4, status: failed, chartVersion: 1.1.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 3, status: failed, chartVersion: 1.1.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 2, status: failed, chartVersion: 1.1.0, lastDeployed: "2026-03-14T09:00:00Z"}
          conditions:
            - {<<: *seen, type: Ready, status: "True", reason: UpgradeSucceeded}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded}

  - name: failing, starting a pass, RollbackSucceeded
    now: *time
    state: Retrying
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.7.0}}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.7.0, failures: 1, upgradeFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 10, status: deployed, chartVersion: 1.1.0}
            - {<<: *installed, version: 5, status: superseded, chartVersion: 1.0.1}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing}
            - {<<: *seen, type: Ready, status: "False", reason: RollbackSucceeded}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Remediated, status: "True", reason: RollbackSucceeded}

  - name: failing, starting a pass, UpgradeFailed
    now: *time
    state: Retrying
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.7.0}}, test: {enable: true}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.7.0, failures: 1, upgradeFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 4, status: failed, chartVersion: 1.7.0}
            - {<<: *installed, version: 3, status: deployed, chartVersion: 1.1.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing}
            - {<<: *seen, type: Ready, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}

  - name: failing, waiting to retry, RollbackSucceeded
    now: *time
    state: Retrying
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.8.0}}, test: {enable: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.8.0, failures: 1, upgradeFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 4, status: deployed, chartVersion: 1.0.0}
            - {<<: *installed, version: 3, status: superseded, chartVersion: 1.8.0, testHooks: {test: {phase: Failed}}}
            - {<<: *installed, version: 2, status: superseded, chartVersion: 1.0.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: ProgressingWithRetry}
            - {<<: *seen, type: Ready, status: "False", reason: RollbackSucceeded}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded}
            - {<<: *seen, type: Remediated, status: "True", reason: RollbackSucceeded}
            - {<<: *seen, type: TestSuccess, status: "False", reason: TestFailed}

  - name: failing, waiting to retry, TestFailed
    now: *time
    state: Retrying
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.8.0}}, test: {enable: true}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.8.0, failures: 1, upgradeFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 7, status: deployed, chartVersion: 1.8.0, testHooks: {test: {phase: Failed}}}
            - {<<: *installed, version: 6, status: superseded, chartVersion: 1.4.1, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: ProgressingWithRetry}
            - {<<: *seen, type: Ready, status: "False", reason: TestFailed}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded}
            - {<<: *seen, type: TestSuccess, status: "False", reason: TestFailed}

  - name: failing, waiting to retry, UpgradeFailed
    now: *time
    state: Retrying
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.7.0}}, test: {enable: true}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.7.0, failures: 1, upgradeFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 4, status: failed, chartVersion: 1.7.0}
            - {<<: *installed, version: 3, status: deployed, chartVersion: 1.1.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: ProgressingWithRetry}
            - {<<: *seen, type: Ready, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}

  - name: failing, running rollback, TestFailed
    now: *time
    state: Retrying
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.8.0}}, test: {enable: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.8.0, failures: 1, upgradeFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 3, status: deployed, chartVersion: 1.8.0, testHooks: {test: {phase: Failed}}}
            - {<<: *installed, version: 2, status: superseded, chartVersion: 1.0.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'rollback'}
            - {<<: *seen, type: Ready, status: "False", reason: TestFailed}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded}
            - {<<: *seen, type: TestSuccess, status: "False", reason: TestFailed}

  - name: failing, running rollback, UpgradeFailed
    now: *time
    state: Retrying
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.5.0}}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.5.0, failures: 1, upgradeFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 8, status: failed, chartVersion: 1.5.0}
            - {<<: *installed, version: 7, status: deployed, chartVersion: 1.1.0}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'rollback'}
            - {<<: *seen, type: Ready, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}

  - name: failing, running test, AwaitingTests
    now: *time
    state: Retrying
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.8.0}}, test: {enable: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.8.0, failures: 1, upgradeFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 5, status: deployed, chartVersion: 1.8.0}
            - {<<: *installed, version: 4, status: superseded, chartVersion: 1.0.0}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'test'}
            - {<<: *seen, type: Ready, status: "Unknown", reason: AwaitingTests}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded}
            - {<<: *seen, type: TestSuccess, status: "Unknown", reason: AwaitingTests}

  - name: failing, running upgrade, Progressing
    now: *time
    state: Retrying
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.7.0}}, test: {enable: true}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.7.0, failures: 1, upgradeFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 4, status: failed, chartVersion: 1.7.0}
            - {<<: *installed, version: 3, status: deployed, chartVersion: 1.1.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'upgrade'}
            - {<<: *seen, type: Ready, status: "Unknown", reason: Progressing}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}

  - name: given up, idle, RollbackSucceeded
    now: *time
    state: Blocked
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.0}}, test: {enable: true, ignoreFailures: true}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.0.0, failures: 2, upgradeFailures: 2}
      - status:
          history:
            - {<<: *installed, version: 7, status: deployed, chartVersion: 1.0.0}
            - {<<: *installed, version: 2, status: failed, chartVersion: 1.5.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 6, status: failed, chartVersion: 1.0.0}
            - {<<: *installed, version: 5, status: superseded, chartVersion: 1.0.0}
          conditions:
            - {<<: *seen, type: Stalled, status: "True", reason: RetriesExceeded}
            - {<<: *seen, type: Ready, status: "False", reason: RollbackSucceeded}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Remediated, status: "True", reason: RollbackSucceeded}

  - name: given up, idle, UpgradeFailed
    now: *time
    state: Blocked
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.1.0}}, test: {enable: true, ignoreFailures: true}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.1.0, failures: 1, upgradeFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 3, status: failed, chartVersion: 1.1.0}
            - {<<: *installed, version: 2, status: deployed, chartVersion: 1.1.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Stalled, status: "True", reason: RetriesExceeded}
            - {<<: *seen, type: Ready, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}

  - name: failing for good, idle, InstallFailed, with no good release
    now: *time
    state: Blocked
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.5.0}}, test: {enable: true, ignoreFailures: true}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.5.0, failures: 3, upgradeFailures: 1, installFailures: 2}
      - status:
          history:
            - {<<: *installed, version: 1, status: failed, chartVersion: 1.5.0}
          conditions:
            - {<<: *seen, type: Stalled, status: "True", reason: RetriesExceeded}
            - {<<: *seen, type: Ready, status: "False", reason: InstallFailed}
            - {<<: *seen, type: Released, status: "False", reason: InstallFailed}

  - name: failing for good, idle, TestFailed, with no good release
    now: *time
    state: Blocked
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.1}}, test: {enable: true}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.0.1, failures: 1, installFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 1, status: deployed, chartVersion: 1.0.1, testHooks: {test: {phase: Failed}}}
          conditions:
            - {<<: *seen, type: Stalled, status: "True", reason: RetriesExceeded}
            - {<<: *seen, type: Ready, status: "False", reason: TestFailed}
            - {<<: *seen, type: Released, status: "True", reason: InstallSucceeded}
            - {<<: *seen, type: TestSuccess, status: "False", reason: TestFailed}

  - name: failing for good, starting a pass, UpgradeFailed
    now: *time
    state: Blocked
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.7.0}}, test: {enable: true}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.7.0, failures: 3, upgradeFailures: 3}
      - status:
          history:
            - {<<: *installed, version: 6, status: failed, chartVersion: 1.7.0}
            - {<<: *installed, version: 5, status: failed, chartVersion: 1.7.0}
            - {<<: *installed, version: 4, status: failed, chartVersion: 1.7.0}
            - {<<: *installed, version: 3, status: deployed, chartVersion: 1.1.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing}
            - {<<: *seen, type: Ready, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}

  - name: failing for good, waiting to retry, RollbackSucceeded
    now: *time
    state: Blocked
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.7.0}}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.7.0, failures: 3, upgradeFailures: 3}
      - status:
          history:
            - {<<: *installed, version: 14, status: deployed, chartVersion: 1.1.0}
            - {<<: *installed, version: 9, status: failed, chartVersion: 1.7.0}
            - {<<: *installed, version: 13, status: failed, chartVersion: 1.7.0}
            - {<<: *installed, version: 12, status: superseded, chartVersion: 1.1.0}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: ProgressingWithRetry}
            - {<<: *seen, type: Ready, status: "False", reason: RollbackSucceeded}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Remediated, status: "True", reason: RollbackSucceeded}

  - name: failing for good, waiting to retry, UpgradeFailed, with no good release
    now: *time
    state: Blocked
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.5.0}}, test: {enable: true, ignoreFailures: true}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.5.0, failures: 1, upgradeFailures: 1}
      - status:
          history:
            - {<<: *installed, version: 2, status: uninstalling, chartVersion: 1.5.0}
            - {<<: *installed, version: 1, status: deployed, chartVersion: 1.0.1, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: ProgressingWithRetry}
            - {<<: *seen, type: Ready, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Remediated, status: "True", reason: UninstallSucceeded}

  - name: failing for good, waiting to retry, UpgradeFailed
    now: *time
    state: Blocked
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.7.0}}, test: {enable: true}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.7.0, failures: 3, upgradeFailures: 3}
      - status:
          history:
            - {<<: *installed, version: 6, status: failed, chartVersion: 1.7.0}
            - {<<: *installed, version: 5, status: failed, chartVersion: 1.7.0}
            - {<<: *installed, version: 4, status: failed, chartVersion: 1.7.0}
            - {<<: *installed, version: 3, status: deployed, chartVersion: 1.1.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: ProgressingWithRetry}
            - {<<: *seen, type: Ready, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}

  - name: failing for good, running upgrade, Progressing
    now: *time
    state: Blocked
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.7.0}}, test: {enable: true}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.7.0, failures: 3, upgradeFailures: 3}
      - status:
          history:
            - {<<: *installed, version: 6, status: failed, chartVersion: 1.7.0}
            - {<<: *installed, version: 5, status: failed, chartVersion: 1.7.0}
            - {<<: *installed, version: 4, status: failed, chartVersion: 1.7.0}
            - {<<: *installed, version: 3, status: deployed, chartVersion: 1.1.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing, message: Running 'upgrade'}
            - {<<: *seen, type: Ready, status: "Unknown", reason: Progressing}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}

  - name: unable to start, starting a pass, ValuesError, for an earlier spec
    now: *time
    state: Blocked
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.1.0}}}
      - status: {observedGeneration: 1, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.1.0}
      - status:
          history:
            - {<<: *installed, version: 1, status: deployed, chartVersion: 1.1.0}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: Progressing}
            - {<<: *seen, type: Ready, status: "False", reason: ValuesError}
            - {<<: *seen, type: Released, status: "True", reason: InstallSucceeded, observedGeneration: 1}

  - name: unable to start, waiting to retry, UpgradeFailed
    now: *time
    state: Blocked
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.6.0}}}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 2, lastAttemptedRevision: 1.6.0, failures: 1}
      - status:
          history:
            - {<<: *installed, version: 6, status: deployed, chartVersion: 1.1.0}
            - {<<: *installed, version: 5, status: failed, chartVersion: 1.1.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 4, status: failed, chartVersion: 1.1.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 3, status: failed, chartVersion: 1.1.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 2, status: failed, chartVersion: 1.1.0, lastDeployed: "2026-03-14T09:00:00Z"}
          conditions:
            - {<<: *seen, type: Reconciling, status: "True", reason: ProgressingWithRetry}
            - {<<: *seen, type: Ready, status: "False", reason: UpgradeFailed}
            - {<<: *seen, type: Released, status: "False", reason: UpgradeFailed}

  - name: suspended, idle, InstallSucceeded, for an earlier spec
    now: *time
    state: Blocked
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.0.0}}, suspend: true}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.0.0}
      - status:
          history:
            - {<<: *installed, version: 1, status: deployed, chartVersion: 1.0.0}
          conditions:
            - {<<: *seen, type: Ready, status: "True", reason: InstallSucceeded, observedGeneration: 1}
            - {<<: *seen, type: Released, status: "True", reason: InstallSucceeded, observedGeneration: 1}

  - name: suspended, idle, TestSucceeded, for an earlier spec
    now: *time
    state: Blocked
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.2.0}}, test: {enable: true}, suspend: true}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.2.0}
      - status:
          history:
            - {<<: *installed, version: 6, status: deployed, chartVersion: 1.2.0, testHooks: {test: {phase: Succeeded}}}
            - {<<: *installed, version: 5, status: superseded, chartVersion: 1.2.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Ready, status: "True", reason: TestSucceeded, observedGeneration: 1}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded, observedGeneration: 1}
            - {<<: *seen, type: TestSuccess, status: "True", reason: TestSucceeded, observedGeneration: 1}

  - name: suspended, idle, UpgradeSucceeded, for an earlier spec
    now: *time
    state: Blocked
    stored:
      - release
      - edited
      - spec: {chart: {spec: {version: 1.1.0}}, test: {enable: true, ignoreFailures: true}, suspend: true}
      - status: {observedGeneration: 2, lastAttemptedGeneration: 1, lastAttemptedRevision: 1.1.0}
      - status:
          history:
            - {<<: *installed, version: 6, status: deployed, chartVersion: 1.1.0, testHooks: {test: {phase: Succeeded}}}
            - {<<: *installed, version: 5, status: failed, chartVersion: 1.7.0, lastDeployed: "2026-03-14T09:00:00Z"}
            - {<<: *installed, version: 4, status: superseded, chartVersion: 1.1.0, testHooks: {test: {phase: Succeeded}}}
          conditions:
            - {<<: *seen, type: Ready, status: "True", reason: UpgradeSucceeded, observedGeneration: 1}
            - {<<: *seen, type: Released, status: "True", reason: UpgradeSucceeded, observedGeneration: 1}
            - {<<: *seen, type: TestSuccess, status: "True", reason: TestSucceeded, observedGeneration: 1}
