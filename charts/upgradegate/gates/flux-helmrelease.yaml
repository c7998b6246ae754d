# Run against the real helm-, source- and kustomize-controller, with real pods.
#
# Limits:
# - Without `get` on the HelmChart or OCIRepository, a mistyped version takes up to 30 seconds longer to be Blocked.
# - With no record, only Flux's status can show a return. It does not tell the old valuesFrom, or after a failure the
#   old postRenderers and commonMetadata. Any change to those then passes along with the old chart, and reverting only
#   those waits until Helm ends its attempt.
# - Helm finishes an upgrade that an override or a return has replaced. That one never counts as the spec that last
#   worked, so restoring it may have to wait.
# - After a return to a release that is still deployed, helm-controller can take 30 seconds to notice. Other targets
#   are denied until it does.
#
# While it is held:
# - `flux suspend` keeps it held and lets others take its turn, and `flux resume` puts it back in the queue. An upgrade
#   of a suspended release is held too, unless its last attempt had failed.
# - `flux reconcile --force`, a new chart artifact and new contents behind valuesFrom upgrade nothing.
# - spec.timeout starts only with its turn. Restoring the running spec ends the hold, with no new Helm revision.
# - If a dependency turns unready just after its turn has come, it starts once that is ready again, even if the group
#   is full.
apiVersion: upgradegate/v1
kind: Gate
name: flux-helmrelease
resources:
  - {group: helm.toolkit.fluxcd.io, version: v2, kind: HelmRelease, plural: helmreleases}
optIn: true

# The optional keys are left out when unset, so that stored overrides keep their digests.
target: |
  {
    'chart': dyn(self.?spec.?chart.?spec.?chart.orValue('')),
    'version': dyn(self.?spec.?chart.?spec.?version.orValue('')),
    'source': dyn(self.?spec.?chart.?spec.?sourceRef.orValue({})),
    'valuesFiles': dyn(self.?spec.?chart.?spec.?valuesFiles.orValue([])),
    'chartRef': dyn(self.?spec.?chartRef.orValue({})),
    'values': dyn(self.?spec.?values.orValue({})),
    'valuesFrom': dyn(self.?spec.?valuesFrom.orValue([])),
    ?'followsRevisions': optional.ofNonZeroValue(dyn(
      self.?spec.?chart.?spec.?reconcileStrategy.orValue('') == 'Revision'
      && self.?spec.?chart.?spec.?sourceRef.?kind.orValue('') != 'HelmRepository')),
    ?'postRenderers': optional.ofNonZeroValue(dyn(self.?spec.?postRenderers.orValue([]))),
    ?'commonMetadata': optional.ofNonZeroValue(dyn(self.?spec.?commonMetadata.orValue({}))),
    ?'releaseName': optional.ofNonZeroValue(dyn(self.?spec.?releaseName.orValue(''))),
    ?'targetNamespace': optional.ofNonZeroValue(dyn(self.?spec.?targetNamespace.orValue(''))),
    ?'storageNamespace': optional.ofNonZeroValue(dyn(self.?spec.?storageNamespace.orValue(''))),
    ?'kubeConfig': optional.ofNonZeroValue(dyn(self.?spec.?kubeConfig.orValue({})))
  }
targetName: self.?spec.chartRef.name.or(self.?spec.chart.spec.version).orValue('')

related:
  charts:
    resource: {group: source.toolkit.fluxcd.io, version: v1, plural: helmcharts}
    namespace: currentSource.namespace
    name: "currentSource.kind == 'HelmChart' ? currentSource.name : ''"
    fields: [status.conditions]
    optional: true
  repositories:
    resource: {group: source.toolkit.fluxcd.io, versions: [v1, v1beta2], plural: ocirepositories}
    namespace: currentSource.namespace
    name: "currentSource.kind == 'OCIRepository' ? currentSource.name : ''"
    fields: [status.conditions]
    optional: true
  requestedCharts:
    resource: {group: source.toolkit.fluxcd.io, version: v1, plural: helmcharts}
    namespace: helmReleases.namespace(requested.chartRef, self)
    name: "requested.chartRef.kind == 'HelmChart' ? requested.chartRef.name : ''"
    fields: [status.observedChartName, status.artifact.revision]
    optional: true
  requestedRepositories:
    resource: {group: source.toolkit.fluxcd.io, versions: [v1, v1beta2], plural: ocirepositories}
    namespace: helmReleases.namespace(requested.chartRef, self)
    name: "requested.chartRef.kind == 'OCIRepository' ? requested.chartRef.name : ''"
    fields: [status.artifact.revision]
    optional: true
  neighbours:
    namespace: helmReleases.namespaceOfDependencies(self)
    fields: [status.observedGeneration, status.conditions]
    optional: true

# The functions are in ../functions. A list is looked up only when it is reached.
variables:
  - name: progress
    expression: helmReleases.progress(status, conditions, generation, current)
  - name: failures
    expression: helmReleases.failures(self, progress, specChangedAt)
  # helm-controller looks at a source that is not ready only every 30 s, so the source itself is asked.
  - name: currentSource
    expression: helmReleases.source(self, current)
  - name: sourceFaults
    expression: helmReleases.sourceFaults(charts + repositories)

  - name: lastGood
    expression: helmReleases.lastGood(self, conditions)
  - name: good
    expression: helmReleases.goodSpec(lastGood.value(), self, conditions, progress, current)
  - name: hasGoodSettings
    expression: helmReleases.hasGoodSettings(self, progress, current, good)
  - name: requestsGoodChart
    expression: |
      (helmReleases.keepsChart(requested, current) && good.isCurrentChart)
      || (requested.chartRef == {} ? helmReleases.namesGoodChart(requested, good, progress, record)
        : (requestedCharts.exists(chart, helmReleases.chartHoldsGood(chart, good))
          || (has(good.release.ociDigest) && requestedRepositories.exists(each, helmReleases.repositoryHoldsGood(each, good)))))

# source-controller adds build metadata to a chart that it merges values files into.
installed: |
  cel.bind(version, lastGood.?chartVersion.orValue(''),
    size(current.valuesFiles) > 0 ? version.split('+')[0] : version)

states:
  - state: Blocked
    paused: true
    when: self.?spec.suspend.orValue(false) && (progress.isSettled || !progress.helmIsRunning)
    waitingFor: "'the HelmRelease to be resumed'"
  # The controller reports nothing when it cannot write the HelmChart, as across namespaces.
  - state: Blocked
    when: "!progress.isObserved && !progress.helmIsRunning && helmReleases.isOverdue(specChangedAt, now)"
    since: specChangedAt
    waitingFor: "'helm-controller to report on it; its log may say why it has not'"
  - state: Unobserved
    when: "!progress.isObserved"
    waitingFor: "'helm-controller to report on it'"
  - state: Blocked
    when: progress.reason == 'SourceNotReady' && size(sourceFaults) > 0
    since: sourceFaults[0].lastTransitionTime
    waitingFor: sourceFaults[0].message
  - state: Unobserved
    when: progress.reason == 'SourceNotReady' && helmReleases.isFetching(charts + repositories, conditions.Ready, now)
    waitingFor: "'Flux to fetch the chart'"
  - state: Blocked
    when: conditions.?Stalled.status.orValue('') == 'True'
    since: conditions.Stalled.lastTransitionTime
    waitingFor: conditions.?Ready.orValue(conditions.Stalled).message
  # Every interval sets Reconciling=True on an idle release too.
  - state: Complete
    when: progress.isSettled && progress.ready == 'True' && !progress.isTesting
  # An idle release turns unready while a dependency upgrades. If that halted a group, the dependency
  # could stay held for ever.
  - state: Complete
    when: progress.awaitsDependency && progress.isSettled && helmReleases.lastAttemptWorked(self, conditions, lastGood)
  - state: Blocked
    paused: true
    when: progress.awaitsDependency && !progress.isSettled
    since: conditions.Ready.lastTransitionTime
    waitingFor: conditions.Ready.message
  - state: Blocked
    when: progress.ready == 'False' && !(progress.helmFailed && progress.isReconciling)
    since: conditions.Ready.lastTransitionTime
    waitingFor: conditions.Ready.message
  # No good release is left to protect.
  - state: Blocked
    when: failures.isRetrying && (installed == '' || conditions.?Remediated.reason.orValue('') == 'UninstallSucceeded')
    waitingFor: helmReleases.lastError(conditions)
  # A failure that made no release has changed nothing.
  - state: Blocked
    when: helmReleases.failedBeforeReleasing(status, progress)
    waitingFor: conditions.Ready.message
  - state: Blocked
    when: progress.ready != 'True' && helmReleases.hasKeptFailing(failures, now)
    waitingFor: helmReleases.lastError(conditions)
  - state: Retrying
    when: progress.ready != 'True' && failures.isRetrying
    waitingFor: helmReleases.lastError(conditions)
  - state: RollingOut
    when: "true"
    since: conditions.?Reconciling.lastTransitionTime
    waitingFor: progress.activity

continues: |
  helmReleases.startsNothing(requested, current, progress) && helmReleases.keepsPlacement(requested, current, self.metadata)
returns: |
  lastGood.hasValue() && requestsGoodChart && helmReleases.restoresSettings(written, requested, current, good, record)
fixesForward: |
  helmReleases.isSameOrHigherPatch(requested, current, progress) && helmReleases.keepsPlacement(requested, current, self.metadata)

# No release can have this name. Unlike spec.suspend, it leaves the release unready, and is nobody else's.
hold:
  append:
    spec.dependsOn: {name: its turn in upgradegate}
  keepStatus: [observedGeneration]
  # Argo CD takes Ready=False for a failure or, if the release has tests, for health.
  unknownConditions: [Ready]
  # Released before a dependency, it would start whenever that is ready, in no one's turn.
  paused: |
    self.?spec.suspend.orValue(false) || (size(helmReleases.dependencies(self)) > 0
      && (helmReleases.isSettling(record, now) || !helmReleases.dependenciesAreReady(self, neighbours)))
  # Unheld, it would start on resume, in no one's turn. The fix of a failure must not queue.
  whilePaused: self.?spec.suspend.orValue(false) && helmReleases.lastAttemptWorked(self, conditions, lastGood)

waysOut:
  # Helm finishes the upgrade that a return interrupts, so its history then calls that one good.
  return:
    when: |
      record.hasLastGood || (!record.returning && lastGood.hasValue() && (good.isCurrentChart
        ? (helmReleases.canCompareValues(current, good) && !hasGoodSettings)
        : helmReleases.canRequestGoodChart(current, progress)))
    advice: |
      'go back to ' + (!lastGood.hasValue() ? 'the spec that last worked'
        : helmReleases.whatWorked(current, good, hasGoodSettings, installed, record))
  fixForward:
    advice: helmReleases.fixForward(current, progress.version)

warnings:
  - when: written.?spec.suspend.orValue(false)
    text: "'helm-controller ignores this change while spec.suspend is true'"
  - when: requested.version != current.version && requested.version != '*' && helmReleases.sourceIgnoresVersion(requested)
    text: "'Flux ignores the version of a chart from a ' + requested.source.kind"
  - when: state == 'Complete' && change == 'Other' && helmReleases.skippedItsWait(self, lastGood, now)
    text: "'with disableWait, the release of %s was Complete at once, so its pods may still be starting'.format([installed])"
