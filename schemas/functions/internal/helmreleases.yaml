# How the gate `flux-helmrelease` reads a HelmRelease. A release is an entry of its `status.history`,
# and `current` and `requested` are the gate's targets.
apiVersion: upgradegate/v1
kind: Functions
name: helmReleases
functions:
  # Limits
  # For Flux to report on a spec, or to fetch a chart.
  - {name: reportTimeout, expression: "duration('5m')"}
  # Retries may never end, and a denial stops a whole Kustomization, which may hold the cure.
  - {name: retryTimeout, expression: "duration('15m')"}
  - {name: failureLimit, expression: "3"}
  # For the same commit's change to a dependency to arrive.
  - {name: settlingTime, expression: "duration('5s')"}

  # The name that a hold adds to `dependsOn`.
  - {name: dependencyOfHold, expression: "'its turn in upgradegate'"}

  # Progress
  # ready, reason     Those of the Ready condition
  # activity          The message of the Reconciling condition
  # isSettled         A pass over this generation has ended with nothing left to retry
  # isAttempted       Helm has been run for this generation
  # isObserved        The controller has reported on this generation in any way
  # awaitsDependency  One of its own `dependsOn` is not ready. The one that a hold adds is not meant
  # version           The chart version that is rolling out
  # helmFailed        Any other reason for Ready=False comes before Helm runs, as with a mistyped version
  - name: progress
    parameters: [status, conditions, generation, current]
    expression: |
      cel.bind(ready, conditions.?Ready.status.orValue('Unknown'),
      cel.bind(reason, conditions.?Ready.reason.orValue(''),
      cel.bind(activity, conditions.?Reconciling.message.orValue(''),
      cel.bind(isReconciling, conditions.?Reconciling.status.orValue('') == 'True',
      cel.bind(isSettled, status.?observedGeneration.orValue(-1) >= generation,
      // A condition's own generation can mislead: an attempt that ends after an edit reports under the new one.
      cel.bind(isAttempted, status.?lastAttemptedGeneration.or(conditions.?Ready.observedGeneration).orValue(-1) >= generation,
      cel.bind(helmFailed,
        ready == 'False' && reason.matches('^(Install|Upgrade|Test|Rollback|Uninstall|PendingRelease|HealthCheck)'),
      cel.bind(tellsOfHold,
        reason == 'DependencyNotReady' && (ready != 'False' || conditions.Ready.message.contains(helmReleases.dependencyOfHold())),
      {
        'ready': ready,
        'reason': reason,
        'activity': activity,
        'isReconciling': isReconciling,
        'isSettled': isSettled,
        'isAttempted': isAttempted,
        'isObserved': isSettled || isAttempted
          || (ready == 'False' && !helmFailed && !tellsOfHold && conditions.Ready.?observedGeneration.orValue(-1) >= generation),
        'awaitsDependency': reason == 'DependencyNotReady' && !tellsOfHold,
        'version': isAttempted ? status.?lastAttemptedRevision.orValue(current.version) : current.version,
        'helmFailed': helmFailed,
        'helmIsRunning': isReconciling && !tellsOfHold
          && (ready == 'Unknown' || activity.matches("^Running '(test|rollback|uninstall)'")),
        'isTesting': activity.startsWith("Running 'test'")
      }))))))))
  - name: isOverdue
    parameters: [since, now]
    expression: since != '' && now - timestamp(since) > helmReleases.reportTimeout()

  # The chart's source
  - name: namespace
    parameters: [chartRef, helmRelease]
    expression: chartRef.?namespace.orValue(helmRelease.metadata.?namespace.orValue('default'))
  # What `chartRef` names, or else the HelmChart that the controller made.
  - name: source
    parameters: [helmRelease, current]
    expression: |
      cel.bind(made, helmRelease.?status.helmChart.orValue('/').split('/'), {
        'kind': current.chartRef.?kind.orValue('HelmChart'),
        'namespace': current.chartRef == {} ? made[0] : helmReleases.namespace(current.chartRef, helmRelease),
        'name': current.chartRef.?name.orValue(made[1])})
  # The Ready conditions of the sources that have failed.
  - name: sourceFaults
    parameters: [sources]
    expression: |
      sources.map(source, source.?status.conditions.orValue([]).filter(each,
        each.type == 'Ready' && each.status == 'False'
        && each.?observedGeneration.orValue(-1) >= source.metadata.?generation.orValue(0))).flatten()
  # Whether a source that has not failed is still at work. Where it is out of sight, the message tells.
  - name: isFetching
    parameters: [sources, ready, now]
    expression: |
      (size(sources) > 0 || ready.message.endsWith('latest generation of object has not been reconciled'))
      && !helmReleases.isOverdue(ready.lastTransitionTime, now)
  - name: sourceIgnoresVersion
    parameters: [target]
    expression: target.source.?kind.orValue('') in ['GitRepository', 'Bucket']
  # Behind a chartRef, a GitRepository or a Bucket, the source decides the version.
  - name: namesVersion
    parameters: [target]
    expression: target.chartRef == {} && !helmReleases.sourceIgnoresVersion(target)

  # Dependencies
  - name: dependencies
    parameters: [helmRelease]
    expression: helmRelease.?spec.dependsOn.orValue([]).filter(each, each.name != helmReleases.dependencyOfHold())
  # Empty, for all namespaces, if they are in several.
  - name: namespaceOfDependencies
    parameters: [helmRelease]
    expression: |
      cel.bind(places, helmReleases.dependencies(helmRelease).map(each, helmReleases.namespace(each, helmRelease)),
        places.all(each, each == places[0]) ? places[0] : '')
  # By helm-controller's test. A `readyExpr` cannot be run here, so that dependency need only not be upgrading.
  - name: dependenciesAreReady
    parameters: [helmRelease, others]
    expression: |
      helmReleases.dependencies(helmRelease).all(wanted, others.exists(other,
        other.metadata.name == wanted.name && other.metadata.namespace == helmReleases.namespace(wanted, helmRelease)
        && other.?status.observedGeneration.orValue(-1) >= other.metadata.generation
        && (has(wanted.readyExpr) || other.?status.conditions.orValue([]).exists(each, each.type == 'Ready' && each.status == 'True'))))
  - name: isSettling
    parameters: [record, now]
    expression: record.since != '' && now - timestamp(record.since) < helmReleases.settlingTime()

  # Failures
  - name: history
    parameters: [helmRelease]
    expression: helmRelease.?status.history.orValue([]).sortBy(release, -release.version)
  - name: testsCountAsFailed
    parameters: [helmRelease, release]
    expression: |
      flux.failedItsTests(release) && !(helmRelease.?spec.test.ignoreFailures.orValue(false)
        && helmRelease.?spec.upgrade.remediation.ignoreTestFailures.orValue(true))
  # count       How often this spec has failed. RetryOnFailure clears the controller's count whenever an
  #             upgrade gets as far as its tests
  # releases    Its releases that failed
  # isRetrying  After a revert, the release that was rolled back to is tested while Ready still tells of the rollback
  - name: failures
    parameters: [helmRelease, progress, specChangedAt]
    expression: |
      cel.bind(releases, helmRelease.?status.history.orValue([]).filter(release,
        release.chartVersion == progress.version
        && release.?configDigest == helmRelease.status.?lastAttemptedConfigDigest
        && release.?lastDeployed.orValue('') >= specChangedAt
        && (release.status == 'failed' || helmReleases.testsCountAsFailed(helmRelease, release))),
      cel.bind(count, [helmRelease.?status.failures.orValue(0), specChangedAt == '' ? 0 : size(releases)].max(),
        {'count': count, 'releases': releases, 'isRetrying': count > 0 || (progress.helmFailed && !progress.isTesting)}))
  - name: hasKeptFailing
    parameters: [failures, now]
    expression: |
      failures.count >= helmReleases.failureLimit() || (failures.isRetrying
        && failures.releases.exists(release, now - timestamp(release.lastDeployed) > helmReleases.retryTimeout()))
  # As in rendering.
  - name: failedBeforeReleasing
    parameters: [status, progress]
    expression: |
      progress.helmFailed && progress.reason != 'TestFailed' && status.?failures.orValue(0) > 0
      && status.?upgradeFailures.orValue(0) + status.?installFailures.orValue(0) == 0
  - name: lastError
    parameters: [conditions]
    expression: |
      [?conditions.?Released, ?conditions.?TestSuccess].filter(each, each.status == 'False')[?0]
        .or(conditions.?Ready).?message

  # The last good release
  # An optional. Helm calls a release deployed before it is tested, and a rollback is never tested.
  - name: lastGood
    parameters: [helmRelease, conditions]
    expression: |
      cel.bind(history, helmReleases.history(helmRelease),
      cel.bind(runsTests, helmRelease.?spec.test.enable.orValue(false),
      cel.bind(awaitsTests, !has(conditions.Remediated) && conditions.?TestSuccess.status.orValue('True') != 'True',
        history.filter(release, release.status == 'deployed'
          ? (!runsTests || (has(release.testHooks) ? !helmReleases.testsCountAsFailed(helmRelease, release) : !awaitsTests))
          : (release.status == 'superseded' && !helmReleases.testsCountAsFailed(helmRelease, release)
            && !(runsTests && flux.mayHaveFailed(release, history))))[?0])))
  # What Ready would say, if it did not tell of something else.
  - name: lastAttemptWorked
    parameters: [helmRelease, conditions, lastGood]
    expression: |
      lastGood.hasValue() && lastGood.value() == helmReleases.history(helmRelease)[0]
      && conditions.?Released.status.orValue('') == 'True' && !has(conditions.Remediated)
  # What the status tells of the spec that made that release.
  # chart, version   Its chart's name, and version without build metadata
  # placement        As `flux.placement` gives it
  # isCurrentChart   The stored spec asks for that chart
  # knowsValues      Its digest can be compared. It is of the merged values, which the spec does not always hold
  # valuesAttempted  The current attempt has its values
  # rendering        Its digests of postRenderers and commonMetadata
  # knowsRendering   Those are of the last attempt that ended, whether or not it succeeded
  - name: goodSpec
    parameters: [release, helmRelease, conditions, progress, current]
    expression: |
      cel.bind(status, helmRelease.status,
      cel.bind(chart, release.?chartName.orValue(current.chart),
      cel.bind(version, release.chartVersion.find('[0-9][^+]*'),
      cel.bind(asked, flux.placement(current, helmRelease.metadata),
      {
        'release': release,
        'chart': chart,
        'version': version,
        'placement': progress.isAttempted ? asked
          : [release.?name.orValue(asked[0]), release.?namespace.orValue(asked[1]), status.?storageNamespace.orValue(asked[2])],
        'isCurrentChart': helmReleases.namesVersion(current)
          ? (current.chart == chart && versions.inRange(progress.version, version))
          : progress.version == release.chartVersion,
        'knowsValues': release.?configDigest.orValue('').startsWith('sha256:')
          && !helmRelease.?spec.upgrade.preserveValues.orValue(false),
        'valuesAttempted': progress.isAttempted && has(release.configDigest)
          && release.?configDigest == status.?lastAttemptedConfigDigest,
        'rendering': [status.?observedPostRenderersDigest.orValue(''), status.?observedCommonMetadataDigest.orValue('')],
        'knowsRendering': release == helmReleases.history(helmRelease)[0]
          && conditions.?Released.status.orValue('') == 'True' && !has(conditions.Remediated)
      }))))
  - name: canCompareValues
    parameters: [target, good]
    expression: good.knowsValues && target.valuesFrom == []
  - name: rendersAndPlacesAlike
    parameters: [helmRelease, target, good]
    expression: |
      flux.placement(target, helmRelease.metadata) == good.placement
      && (!good.knowsRendering || flux.renderingDigests(helmRelease.spec) == good.rendering)
  # Whether the stored spec differs from the good one in nothing but its chart, as far as can be told.
  - name: hasGoodSettings
    parameters: [helmRelease, progress, current, good]
    expression: |
      helmReleases.rendersAndPlacesAlike(helmRelease, current, good) && (helmReleases.canCompareValues(current, good)
        ? flux.valuesDigest(current.values) == good.release.configDigest
        : (good.valuesAttempted || !progress.isAttempted || !has(helmRelease.status.lastAttemptedConfigDigest)))

  # Writes
  - name: keepsChart
    parameters: [requested, current]
    expression: flux.agree(requested, current, ['chart', 'version', 'source', 'chartRef'])
  - name: keepsPlacement
    parameters: [requested, current, metadata]
    expression: |
      flux.placement(requested, metadata) == flux.placement(current, metadata) && flux.agree(requested, current, ['kubeConfig'])
  # Pinning the version that a range gave, or spelling out a default, starts nothing new.
  - name: startsNothing
    parameters: [requested, current, progress]
    expression: |
      flux.agree(requested, current, ['chart', 'source', 'chartRef', 'valuesFiles', 'followsRevisions',
        'values', 'valuesFrom', 'postRenderers', 'commonMetadata'])
      && (requested.version == current.version
        || (helmReleases.namesVersion(current) && progress.isAttempted && requested.version in flux.spellings(progress.version)))
  - name: isSameOrHigherPatch
    parameters: [requested, current, progress]
    expression: |
      !helmReleases.namesVersion(current) || (requested.chart == current.chart
        && (requested.version in [current.version, progress.version] || versions.isHigherPatch(requested.version, progress.version)))
  - name: chartHoldsGood
    parameters: [helmChart, good]
    expression: |
      helmChart.?status.observedChartName.orValue('') == good.chart
      && helmChart.?status.artifact.revision.orValue('') == good.release.chartVersion
  - name: repositoryHoldsGood
    parameters: [ociRepository, good]
    expression: ociRepository.?status.artifact.revision.orValue('').endsWith(good.release.ociDigest)
  # With no record, a range counts too, if it holds the good version and not the one that is rolling out.
  - name: namesGoodChart
    parameters: [requested, good, progress, record]
    expression: |
      cel.bind(rollingOut, progress.version.replace('x', '0').find('[0-9]+[.][0-9]+[.][0-9].*'),
        requested.chart == good.chart && helmReleases.namesVersion(requested)
        && (requested.version in flux.spellings(good.release.chartVersion)
          || (!record.hasLastGood && rollingOut != ''
            && versions.inRange(requested.version, good.version) && !versions.inRange(requested.version, rollingOut))))
  # The keys of the target whose good values the status does not give.
  - name: unknownKeys
    parameters: [requested, current, good]
    expression: |
      ['valuesFiles', 'followsRevisions', 'kubeConfig']
      + ((requested.chartRef == {} && helmReleases.namesVersion(current)) ? ['source'] : [])
      + (helmReleases.canCompareValues(requested, good) ? [] : ['values', 'valuesFrom'])
      + (good.knowsRendering ? [] : ['postRenderers', 'commonMetadata'])
  # With no record to tell a true revert, what cannot be checked may change along with what does go back.
  - name: restoresSettings
    parameters: [written, requested, current, good, record]
    expression: |
      cel.bind(comparesValues, helmReleases.canCompareValues(requested, good),
      cel.bind(restoresChart, !helmReleases.keepsChart(requested, current) && !good.isCurrentChart,
        helmReleases.rendersAndPlacesAlike(written, requested, good)
        && (comparesValues ? flux.valuesDigest(requested.values) == good.release.configDigest
          : (!good.valuesAttempted || flux.agree(requested, current, ['values', 'valuesFrom'])))
        && (flux.agree(requested, current, helmReleases.unknownKeys(requested, current, good))
          || (!record.hasLastGood && (restoresChart || (comparesValues && requested.values != current.values))))))

  # Messages
  # Whether a write that asks for the good chart would be recognised.
  - name: canRequestGoodChart
    parameters: [current, progress]
    expression: |
      helmReleases.namesVersion(current)
      || (current.chartRef.?kind.orValue('') in ['HelmChart', 'OCIRepository'] && progress.isAttempted)
  - name: whatWorked
    parameters: [current, good, hasGoodSettings, installed, record]
    expression: |
      cel.bind(namesVersion, helmReleases.namesVersion(current),
        (record.hasLastGood && !(namesVersion && !good.isCurrentChart && hasGoodSettings)) ? 'the spec that last worked'
        : good.isCurrentChart ? 'the settings that last worked'
        : (!namesVersion ? 'a source that holds ' : good.chart == current.chart ? '' : 'the chart ' + good.chart + ' at ')
          + installed + (hasGoodSettings ? '' : ' with the settings that it had'))
  - name: fixForward
    parameters: [current, version]
    expression: |
      'correct the values' + ((!helmReleases.namesVersion(current) || versions.minor(version) == '') ? ''
        : ', fix forward to a %s version above %s'.format([versions.minor(version), version]))
  # Whether Helm did not wait for the pods of the last good release, and would still be waiting.
  - name: skippedItsWait
    parameters: [helmRelease, lastGood, now]
    expression: |
      helmRelease.spec[?helmRelease.?status.lastAttemptedReleaseAction.orValue('upgrade')].disableWait.orValue(false)
      && now - timestamp(lastGood.value().lastDeployed) < duration(helmRelease.spec.?timeout.orValue('5m'))
