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
    namespace: requested.chartRef.?namespace.orValue(ownNamespace)
    name: "requested.chartRef.kind == 'HelmChart' ? requested.chartRef.name : ''"
    fields: [status.observedChartName, status.artifact.revision]
    optional: true
  requestedRepositories:
    resource: {group: source.toolkit.fluxcd.io, versions: [v1, v1beta2], plural: ocirepositories}
    namespace: requested.chartRef.?namespace.orValue(ownNamespace)
    name: "requested.chartRef.kind == 'OCIRepository' ? requested.chartRef.name : ''"
    fields: [status.artifact.revision]
    optional: true

variables:
  - {name: ownNamespace, expression: "self.metadata.?namespace.orValue('default')"}
  - {name: ready, expression: "conditions.?Ready.status.orValue('Unknown')"}
  - {name: reason, expression: "conditions.?Ready.reason.orValue('')"}
  - {name: reconciling, expression: "conditions.?Reconciling.status.orValue('') == 'True'"}
  - {name: activity, expression: "conditions.?Reconciling.message.orValue('')"}
  - {name: history, expression: "status.?history.orValue([]).sortBy(release, -release.version)"}

  # The top-level field moves only when a pass ends with nothing left to retry.
  - name: settled
    expression: status.?observedGeneration.orValue(-1) >= generation
  # A condition's own generation can mislead: an attempt that ends after an edit reports under the new one.
  - name: attempting
    expression: status.?lastAttemptedGeneration.or(conditions.?Ready.observedGeneration).orValue(-1) >= generation
  - name: attempted
    expression: "attempting ? status.?lastAttemptedRevision.orValue(current.version) : current.version"
  # Any other reason for Ready=False comes before Helm runs, as with a mistyped version or Secret.
  - name: helmFailed
    expression: |
      ready == 'False' && reason.matches('^(Install|Upgrade|Test|Rollback|Uninstall|PendingRelease|HealthCheck)')
  - name: observed
    expression: |
      settled || attempting
      || ready == 'False' && !helmFailed && conditions.Ready.?observedGeneration.orValue(-1) >= generation
  - name: helmIsRunning
    expression: reconciling && (ready == 'Unknown' || activity.matches("^Running '(test|rollback|uninstall)'"))

  # helm-controller looks at a source that is not ready only every 30 s, so the source itself is asked.
  - name: currentSource
    expression: |
      cel.bind(made, status.?helmChart.orValue('/').split('/'), {
        'kind': current.chartRef.?kind.orValue('HelmChart'),
        'namespace': current.chartRef == {} ? made[0] : current.chartRef.?namespace.orValue(ownNamespace),
        'name': current.chartRef.?name.orValue(made[1])})
  - name: sourceFaults
    expression: |
      (charts + repositories).map(source, source.?status.conditions.orValue([]).filter(each,
        each.type == 'Ready' && each.status == 'False'
        && each.?observedGeneration.orValue(-1) >= source.metadata.?generation.orValue(0))).flatten()
  - name: awaitsSource
    expression: |
      reason == 'SourceNotReady' && size(sourceFaults) == 0 && (size(charts + repositories) > 0
        || conditions.Ready.message.endsWith('latest generation of object has not been reconciled'))

  - name: ignoresTests
    expression: |
      self.?spec.test.ignoreFailures.orValue(false) && self.?spec.upgrade.remediation.ignoreTestFailures.orValue(true)
  - name: failedReleases
    expression: |
      history.filter(release, release.chartVersion == attempted
        && release.?configDigest == status.?lastAttemptedConfigDigest
        && release.?lastDeployed.orValue('') >= specChangedAt
        && (release.status == 'failed' || !ignoresTests && flux.failedItsTests(release)))
  # RetryOnFailure clears the count whenever an upgrade gets as far as its tests.
  - name: failures
    expression: "[status.?failures.orValue(0), specChangedAt == '' ? 0 : size(failedReleases)].max()"
  # After a revert, the release that was rolled back to is tested while Ready still tells of the rollback.
  - name: retrying
    expression: failures > 0 || helmFailed && !activity.startsWith("Running 'test'")
  - name: lastError
    expression: |
      [?conditions.?Released, ?conditions.?TestSuccess].filter(each, each.status == 'False')[?0]
        .or(conditions.?Ready).?message

  # Helm calls a release deployed before it is tested. A rollback is never tested.
  - name: lastGood
    expression: |
      cel.bind(untested, !has(conditions.Remediated) && conditions.?TestSuccess.status.orValue('True') != 'True',
        history.filter(release, release.status == 'deployed'
          ? !self.?spec.test.enable.orValue(false)
            || (has(release.testHooks) ? ignoresTests || !flux.failedItsTests(release) : !untested)
          : release.status == 'superseded' && (ignoresTests || !flux.failedItsTests(release))
            && !(self.?spec.test.enable.orValue(false) && flux.mayHaveFailed(release, history)))[?0])
  - {name: good, expression: lastGood.value()}
  - {name: goodChart, expression: "good.?chartName.orValue(current.chart)"}
  - {name: goodVersion, expression: "good.chartVersion.find('[0-9][^+]*')"}
  # Behind a chartRef, a GitRepository or a Bucket, the source decides the version.
  - name: namesVersion
    expression: |
      current.chartRef == {} && !(current.source.?kind.orValue('') in ['GitRepository', 'Bucket'])
  - name: atGoodChart
    expression: |
      namesVersion
        ? current.chart == goodChart && versions.inRange(attempted, goodVersion)
        : attempted == good.chartVersion
  - name: keepsChart
    expression: flux.agree(requested, current, ['chart', 'version', 'source', 'chartRef'])
  - name: keepsPlacement
    expression: flux.placement(requested, self.metadata) == flux.placement(current, self.metadata)
  - name: goodPlacement
    expression: |
      cel.bind(asked, flux.placement(current, self.metadata), attempting ? asked
        : [good.?name.orValue(asked[0]), good.?namespace.orValue(asked[1]), status.?storageNamespace.orValue(asked[2])])
  # The digest is of the merged values, which the spec does not always hold.
  - name: knowsValues
    expression: |
      good.?configDigest.orValue('').startsWith('sha256:') && !self.?spec.upgrade.preserveValues.orValue(false)
  # These digests are of the last attempt that ended, whether or not it succeeded.
  - name: knowsRendering
    expression: good == history[0] && conditions.?Released.status.orValue('') == 'True' && !has(conditions.Remediated)
  - name: goodRendering
    expression: "[status.?observedPostRenderersDigest.orValue(''), status.?observedCommonMetadataDigest.orValue('')]"
  - name: attemptsGoodValues
    expression: attempting && has(good.configDigest) && good.?configDigest == status.?lastAttemptedConfigDigest
  - name: atGoodSettings
    expression: |
      (knowsValues && current.valuesFrom == []
        ? flux.valuesDigest(current.values) == good.configDigest
        : attemptsGoodValues || !attempting || !has(status.lastAttemptedConfigDigest))
      && (!knowsRendering || flux.renderingDigests(self.spec) == goodRendering)
      && flux.placement(current, self.metadata) == goodPlacement

  - name: requestsGoodRange
    expression: |
      cel.bind(rollingOut, attempted.replace('x', '0').find('[0-9]+[.][0-9]+[.][0-9].*'), rollingOut != ''
        && versions.inRange(requested.version, goodVersion) && !versions.inRange(requested.version, rollingOut))
  - name: requestsGoodChart
    expression: |
      keepsChart && atGoodChart || (requested.chartRef != {}
        ? requestedCharts.exists(chart, chart.?status.observedChartName.orValue('') == goodChart
            && chart.?status.artifact.revision.orValue('') == good.chartVersion)
          || has(good.ociDigest) && requestedRepositories.exists(repository,
            repository.?status.artifact.revision.orValue('').endsWith(good.ociDigest))
        : requested.chart == goodChart && !(requested.source.?kind.orValue('') in ['GitRepository', 'Bucket'])
          && (requested.version in flux.spellings(good.chartVersion) || !record.hasLastGood && requestsGoodRange))
  - name: checksValues
    expression: knowsValues && requested.valuesFrom == []
  # The keys of the target whose old values the status does not give.
  - name: unchecked
    expression: |
      ['valuesFiles', 'followsRevisions', 'kubeConfig'] + (requested.chartRef == {} && namesVersion ? ['source'] : [])
      + (checksValues ? [] : ['values', 'valuesFrom']) + (knowsRendering ? [] : ['postRenderers', 'commonMetadata'])

# source-controller adds build metadata to a chart that it merges values files into.
installed: |
  cel.bind(version, lastGood.?chartVersion.orValue(''),
    size(current.valuesFiles) > 0 ? version.split('+')[0] : version)

states:
  - state: Blocked
    when: self.?spec.suspend.orValue(false) && (settled || !helmIsRunning)
    waitingFor: "'the HelmRelease to be resumed'"
  # The controller reports nothing when it cannot write the HelmChart, as across namespaces.
  - state: Blocked
    when: |
      !observed && !helmIsRunning && specChangedAt != '' && now - timestamp(specChangedAt) > duration('5m')
    since: specChangedAt
    waitingFor: "'helm-controller to report on it; its log may say why it has not'"
  - state: Unobserved
    when: "!observed"
    waitingFor: "'helm-controller to report on it'"
  - state: Blocked
    when: reason == 'SourceNotReady' && size(sourceFaults) > 0
    since: sourceFaults[0].lastTransitionTime
    waitingFor: sourceFaults[0].message
  - state: Unobserved
    when: awaitsSource && now - timestamp(conditions.Ready.lastTransitionTime) <= duration('5m')
    waitingFor: "'Flux to fetch the chart'"
  - state: Blocked
    when: conditions.?Stalled.status.orValue('') == 'True'
    since: conditions.Stalled.lastTransitionTime
    waitingFor: conditions.?Ready.orValue(conditions.Stalled).message
  # Every interval sets Reconciling=True on an idle release too.
  - state: Complete
    when: settled && ready == 'True' && !activity.startsWith("Running 'test'")
  - state: Blocked
    when: ready == 'False' && !(helmFailed && reconciling)
    since: conditions.Ready.lastTransitionTime
    waitingFor: conditions.Ready.message
  # No good release is left to protect.
  - state: Blocked
    when: retrying && (installed == '' || conditions.?Remediated.reason.orValue('') == 'UninstallSucceeded')
    waitingFor: lastError
  # A failure that made no release, as in rendering, has changed nothing.
  - state: Blocked
    when: |
      helmFailed && reason != 'TestFailed' && status.?failures.orValue(0) > 0
      && status.?upgradeFailures.orValue(0) + status.?installFailures.orValue(0) == 0
    waitingFor: conditions.Ready.message
  # Retries may never end, and a denial stops a whole Kustomization, which may hold the cure.
  - state: Blocked
    when: |
      ready != 'True' && (failures >= 3
        || retrying && failedReleases.exists(release, now - timestamp(release.lastDeployed) > duration('15m')))
    waitingFor: lastError
  - state: Retrying
    when: retrying && ready != 'True'
    waitingFor: lastError
  - state: RollingOut
    when: "true"
    since: conditions.?Reconciling.lastTransitionTime
    waitingFor: activity

# Pinning the version that a range gave, or spelling out a default, starts nothing new.
continues: |
  keepsPlacement && flux.agree(requested, current, ['chart', 'source', 'chartRef', 'valuesFiles', 'followsRevisions',
    'values', 'valuesFrom', 'postRenderers', 'commonMetadata', 'kubeConfig'])
  && (requested.version == current.version
    || namesVersion && attempting && requested.version in flux.spellings(attempted))
# With no record to tell a true revert, what cannot be checked may change along with what does go back.
returns: |
  lastGood.hasValue() && requestsGoodChart && flux.placement(requested, self.metadata) == goodPlacement
  && (checksValues ? flux.valuesDigest(requested.values) == good.configDigest
    : !attemptsGoodValues || flux.agree(requested, current, ['values', 'valuesFrom']))
  && (!knowsRendering || flux.renderingDigests(written.spec) == goodRendering)
  && (flux.agree(requested, current, unchecked)
    || !record.hasLastGood && (!keepsChart && !atGoodChart || checksValues && requested.values != current.values))
fixesForward: |
  keepsPlacement && flux.agree(requested, current, ['kubeConfig']) && (!namesVersion || requested.chart == current.chart
    && (requested.version in [current.version, attempted] || versions.isHigherPatch(requested.version, attempted)))

waysOut:
  # Helm finishes the upgrade that a return interrupts, so its history then calls that one good.
  return:
    when: |
      record.hasLastGood || !record.returning && lastGood.hasValue() && (atGoodChart
        ? !atGoodSettings && knowsValues && current.valuesFrom == []
        : namesVersion || current.chartRef.?kind.orValue('') in ['HelmChart', 'OCIRepository'] && attempting)
    advice: |
      'go back to ' + (record.hasLastGood && !(lastGood.hasValue() && namesVersion && !atGoodChart && atGoodSettings)
        ? 'the spec that last worked'
        : atGoodChart ? 'the settings that last worked'
        : (!namesVersion ? 'a source that holds ' : goodChart == current.chart ? '' : 'the chart ' + goodChart + ' at ')
          + installed + (atGoodSettings ? '' : ' with the settings that it had'))
  fixForward:
    advice: |
      'correct the values' + (!namesVersion || versions.minor(attempted) == '' ? ''
        : ', fix forward to a %s version above %s'.format([versions.minor(attempted), attempted]))

warnings:
  - when: written.?spec.suspend.orValue(false)
    text: "'helm-controller ignores this change while spec.suspend is true'"
  - when: |
      requested.version != current.version && requested.version != '*'
      && requested.source.?kind.orValue('') in ['GitRepository', 'Bucket']
    text: "'Flux ignores the version of a chart from a ' + requested.source.kind"
  - when: |
      state == 'Complete' && change == 'Other'
      && self.spec[?status.?lastAttemptedReleaseAction.orValue('upgrade')].disableWait.orValue(false)
      && now - timestamp(good.lastDeployed) < duration(self.spec.?timeout.orValue('5m'))
    text: "'with disableWait, the release of %s was Complete at once, so its pods may still be starting'.format([installed])"
