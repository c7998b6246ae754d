# How the gate `statefulset` reads a StatefulSet, its revisions and its pods. Times are seconds since 1970.
apiVersion: upgradegate/v1
kind: Functions
name: statefulSets
functions:
  # The fields that matter, with their defaults. `revisionsDiffer` is false during a first install and
  # after an undo, as well as when there is no rollout.
  - name: summary
    parameters: [statefulSet, status]
    expression: |
      {
        'replicas': statefulSet.spec.?replicas.orValue(1),
        'partition': statefulSet.spec.?updateStrategy.rollingUpdate.partition.orValue(0),
        'firstOrdinal': statefulSet.spec.?ordinals.start.orValue(0),
        'isOrdered': statefulSet.spec.?podManagementPolicy.orValue('') != 'Parallel',
        'existing': status.?replicas.orValue(0),
        'updated': status.?updatedReplicas.orValue(0),
        'ready': status.?readyReplicas.orValue(0),
        'currentRevision': status.?currentRevision.orValue(''),
        'updateRevision': status.?updateRevision.orValue(''),
        'revisionsDiffer': status.?currentRevision.orValue('') != status.?updateRevision.orValue('')
      }
  # Enough for `kubectl rollout status`.
  - name: isRolledOut
    parameters: [statefulSet, summary]
    expression: |
      controllers.hasObserved(statefulSet) && summary.updated >= summary.replicas
      && summary.ready >= [summary.existing, summary.replicas].max()

  # Its ControllerRevisions
  # owned      All of them, newest first
  # latest     The update revision, as a list of one or none
  # earlier    Those of other releases. A restart makes none
  # previous   The newest of those, which is where `kubectl rollout undo` and `helm rollback` go
  # stable     That of the last release that rolled out, or else of the first, whether or not it worked
  # isReused   The update revision was rolled out before
  # startedAt  When it became the update revision
  # resumedAt  When the rollout was last set going, which lowering a partition does too
  - name: history
    parameters: [statefulSet, summary, revisions, specChangedAt, restartMarkers]
    expression: |
      cel.bind(owned, workloads.ownedBy(revisions, statefulSet).sortBy(r, -r.revision),
      cel.bind(latest, owned.filter(r, r.metadata.name == summary.updateRevision),
      cel.bind(earlier, owned.filter(r, !workloads.sameRelease(r.data.spec.template, statefulSet.spec.template, restartMarkers)),
      cel.bind(startedAt, ([0] + latest.map(r, workloads.changedAt(r))).max(),
      {
        'owned': owned,
        'latest': latest,
        'earlier': earlier,
        'previous': earlier.filter(r, r.revision == earlier[0].revision),
        'stable': earlier.filter(r, r.metadata.name == summary.currentRevision),
        'isReused': latest.exists(r, workloads.changedAt(r) > workloads.createdAt(r)),
        'startedAt': startedAt,
        'resumedAt': summary.revisionsDiffer ? [startedAt, workloads.seconds(specChangedAt)].max() : startedAt
      }))))
  - name: isUpdateRevision
    parameters: [template, history]
    expression: history.latest.exists(r, workloads.same(r.data.spec.template, template))

  # Old pods
  - name: abovePartition
    parameters: [summary, pods]
    expression: cel.bind(lowest, summary.firstOrdinal + summary.partition, pods.filter(pod, pod.ordinal >= lowest))
  # Whether the status alone shows pods to replace. At a partition, the revisions differ for good.
  - name: reportsOldPods
    parameters: [summary]
    expression: |
      summary.revisionsDiffer
      && (summary.partition == 0 || (summary.updated == 0 && summary.partition < summary.replicas))
  # The counts decide only where pods are out of sight, as they also leave out a pod that is evicted.
  - name: countsOldPods
    parameters: [summary, pods]
    expression: |
      size(pods) < summary.existing
      && summary.updated < [summary.existing, summary.replicas].min() - (summary.revisionsDiffer ? summary.partition : 0)
  - name: runsEarlierRelease
    parameters: [history, pods]
    expression: history.earlier.exists(r, pods.exists(pod, pod.revision == r.metadata.name))

  # The end of a rollout. An update works down the ordinals, while scaling and a first install work up.
  - name: awaitedOrdinals
    parameters: [statefulSet, history, pods]
    expression: workloads.awaited(pods, statefulSet, history.resumedAt).map(pod, pod.ordinal)
  - name: isInstalling
    parameters: [statefulSet, summary, history, pods]
    expression: |
      statefulSet.metadata.?generation.orValue(0) == 1 && (summary.existing < summary.replicas
        || statefulSets.awaitedOrdinals(statefulSet, history, pods).exists(ordinal,
          !summary.isOrdered || ordinal == summary.firstOrdinal + summary.replicas - 1))
  - name: awaitsLastUpdate
    parameters: [statefulSet, history, pods, abovePartition]
    expression: |
      cel.bind(replaced, abovePartition.map(pod, pod.createdAt >= history.startedAt, pod.ordinal),
        size(replaced) > 0 && replaced.min() in statefulSets.awaitedOrdinals(statefulSet, history, pods))
  - name: reportsUnreadyPods
    parameters: [summary]
    expression: summary.ready < [summary.existing, summary.replicas].min()
  # In parallel, a broken pod of an older template is replaced like any other.
  - name: faults
    parameters: [summary, pods]
    expression: |
      pods.filter(pod, pod.fault != '' && (summary.isOrdered || pod.revision == summary.updateRevision || pod.terminating))
        .map(pod, pod.fault)

  # Going back
  - name: hasReadyPod
    parameters: [revision, pods]
    expression: pods.exists(pod, pod.revision == revision.metadata.name && pod.ready)
  # Its pods are unready, or no pod is ready, although an update takes down one at a time.
  - name: isBroken
    parameters: [revision, summary, pods]
    expression: |
      !statefulSets.hasReadyPod(revision, pods)
      && (pods.exists(pod, pod.revision == revision.metadata.name && !pod.terminating)
        || (summary.replicas > 1 && size(pods) > 0 && !pods.exists(pod, pod.ready)))
  # Whether the rollout is an undo or a restart of the release that last rolled out.
  - name: isBackAtStable
    parameters: [summary, history]
    expression: |
      size(history.stable) == 0
      && (history.isReused || (summary.revisionsDiffer && size(history.owned) - size(history.earlier) > 1))

  # Messages
  - name: title
    parameters: [template, history, isNumbered]
    expression: |
      workloads.title(template, isNumbered ? history.latest[?0].revision.orValue(0) : 0,
        history.stable.map(r, r.data.spec.template))
  - name: goBack
    parameters: [statefulSet, revision, pods]
    expression: |
      workloads.goBack(statefulSet, revision.data.spec.template, revision.revision, statefulSets.hasReadyPod(revision, pods))
  # With OrderedReady, an unready pod holds up every change, even the one that would cure it.
  - name: isHeldUp
    parameters: [statefulSet, summary]
    expression: summary.isOrdered && !workloads.isOnDelete(statefulSet) && summary.ready < summary.existing
  # Where pods are out of sight, the one that an update last replaced.
  - name: unreadyOrdinals
    parameters: [summary, pods]
    expression: |
      size(pods) > 0 ? pods.map(pod, !pod.ready && !pod.terminating, pod.ordinal)
      : (summary.revisionsDiffer && summary.updated > 0 && summary.existing == summary.replicas)
        ? [summary.firstOrdinal + summary.replicas - summary.updated] : []
  - name: howToUnblock
    parameters: [statefulSet, summary, pods]
    expression: |
      cel.bind(ordinals, statefulSets.unreadyOrdinals(summary, pods),
        'no pod is replaced while one is unready, so once the template has changed, delete '
        + (size(ordinals) == 0 ? 'any pod that stays unready'
          : cel.bind(name, '%s-%d'.format([statefulSet.metadata.name, ordinals.min()]),
            '%s if it stays unready (%s)'.format([name, workloads.kubectl(statefulSet, 'delete pod ' + name)]))))
