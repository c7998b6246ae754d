apiVersion: upgradegate/v1
kind: Gate
name: flux-helmrelease
resources:
  - {group: helm.toolkit.fluxcd.io, version: v2, kind: HelmRelease, plural: helmreleases}
optIn: true

target: |
  {
    'chart': dyn(self.?spec.?chart.?spec.?chart.orValue('')),
    'version': dyn(self.?spec.?chart.?spec.?version.orValue('')),
    'source': dyn(self.?spec.?chart.?spec.?sourceRef.orValue({})),
    'valuesFiles': dyn(self.?spec.?chart.?spec.?valuesFiles.orValue([])),
    'chartRef': dyn(self.?spec.?chartRef.orValue({})),
    'values': dyn(self.?spec.?values.orValue({})),
    'valuesFrom': dyn(self.?spec.?valuesFrom.orValue([]))
  }
targetName: self.?spec.chartRef.name.or(self.?spec.chart.spec.version).orValue('')

variables:
  - {name: ready, expression: "conditions.?Ready.status.orValue('Unknown')"}
  - {name: reason, expression: "conditions.?Ready.reason.orValue('')"}
  - {name: reconciling, expression: "conditions.?Reconciling.status.orValue('') == 'True'"}
  - {name: activity, expression: "conditions.?Reconciling.message.orValue('')"}
  # The top-level field moves only when a pass ends with nothing left to retry.
  - name: settled
    expression: status.?observedGeneration.orValue(-1) >= generation
  - name: observed
    expression: settled || conditions.?Ready.observedGeneration.orValue(-1) >= generation
  - name: helmIsRunning
    expression: reconciling && ready == 'Unknown'
  # Any other reason for Ready=False comes before Helm runs, as with a mistyped version or Secret.
  - name: helmFailed
    expression: |
      ready == 'False' && reason.matches('^(Install|Upgrade|Test|Rollback|Uninstall|PendingRelease|HealthCheck)')
  # Each new attempt sets Ready=Unknown again.
  - name: retrying
    expression: |
      helmFailed || status.?failures.orValue(0) > 0
      || conditions.?Reconciling.reason.orValue('') == 'ProgressingWithRetry'
      || conditions.?Released.status.orValue('') == 'False'
         && conditions.Released.?observedGeneration.orValue(-1) >= generation
  # Helm calls a release deployed before it is tested. Remediated=True reports only an attempt.
  - name: lastGood
    expression: |
      cel.bind(untested, ready != 'True' && !has(conditions.Remediated)
          && conditions.?TestSuccess.status.orValue('True') != 'True',
        status.?history.orValue([])
          .filter(release, release.status == 'superseded' || release.status == 'deployed' && !untested)
          .sortBy(release, -release.version)[?0])
  - name: lastGoodChart
    expression: lastGood.?chartName.orValue(current.chart)
  - name: lastGoodVersions
    expression: |
      lastGood.optMap(release, cel.bind(bare, release.chartVersion.find('[0-9][^+]*'),
        [release.chartVersion, bare, 'v' + bare])).orValue([])
  - name: atLastGood
    expression: current.chart == lastGoodChart && current.version in lastGoodVersions
  # Behind a chartRef, a GitRepository or a Bucket, the source decides the version.
  - name: namesVersion
    expression: |
      current.chartRef == {} && !(current.source.?kind.orValue('') in ['GitRepository', 'Bucket'])
  - name: attempted
    expression: status.?lastAttemptedRevision.orValue(current.version)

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
  - state: Unobserved
    when: |
      reason == 'SourceNotReady'
      && conditions.Ready.message.endsWith('latest generation of object has not been reconciled')
    waitingFor: "'source-controller to fetch the chart'"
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
  # Retries may never end, and there is nothing to go back to.
  - state: Blocked
    when: retrying && installed == ''
    waitingFor: conditions.?Released.message
  # A failure that is not counted against the upgrade, as in rendering, has changed nothing.
  - state: Blocked
    when: |
      helmFailed && status.?failures.orValue(0) > 0
      && status.?upgradeFailures.orValue(0) + status.?installFailures.orValue(0) == 0
    waitingFor: conditions.Ready.message
  - state: Retrying
    when: retrying
    waitingFor: conditions.?Ready.message
  - state: RollingOut
    when: "true"
    since: conditions.?Reconciling.lastTransitionTime
    waitingFor: activity

# The history has only a digest of the values, so a return to the old values cannot be recognised.
returns: "!atLastGood && requested.chart == lastGoodChart && requested.version in lastGoodVersions"
fixesForward: |
  !namesVersion || requested.chart == current.chart && (requested.version in [current.version, attempted]
    || versions.isHigherPatch(requested.version, attempted))

waysOut:
  return:
    when: namesVersion && installed != '' && !atLastGood && !(observed && attempted in lastGoodVersions)
    advice: "'go back to ' + (lastGoodChart == current.chart ? '' : 'the chart ' + lastGoodChart + ' at ') + installed"
  fixForward:
    advice: |
      'correct the values' + (versions.minor(attempted) == '' ? ''
        : ', fix forward to a %s version above %s'.format([versions.minor(attempted), attempted]))

warnings:
  - when: written.?spec.suspend.orValue(false)
    text: "'helm-controller ignores this change while spec.suspend is true'"
  - when: |
      requested.version != current.version && requested.version != '*'
      && requested.source.?kind.orValue('') in ['GitRepository', 'Bucket']
    text: "'Flux ignores the version of a chart from a ' + requested.source.kind"
