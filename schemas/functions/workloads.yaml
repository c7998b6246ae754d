# What the gates of Deployments, StatefulSets and DaemonSets share. Times are seconds since 1970.
apiVersion: upgradegate/v1
kind: Functions
name: workloads
functions:
  # Templates, and the objects that record them
  - name: images
    parameters: [template]
    expression: template.spec.containers.map(c, c.image).join(',')
  # Without the hash that a controller adds.
  - name: labels
    parameters: [template]
    expression: |
      template.?metadata.labels.orValue({}).transformMap(key, value, !key.endsWith('pod-template-hash'), value)
  - name: same
    parameters: [one, other]
    expression: |
      one.spec == other.spec && workloads.labels(one) == workloads.labels(other)
      && one.?metadata.annotations.orValue({}) == other.?metadata.annotations.orValue({})
  - name: sameRelease
    parameters: [one, other, restartMarkers]
    expression: workloads.same(pods.withoutRestarts(one, restartMarkers), pods.withoutRestarts(other, restartMarkers))
  # Whether the current release, which is all of `history` but `others`, is older than one of those.
  - name: isGoingBack
    parameters: [history, others]
    expression: |
      cel.bind(names, others.map(other, other.metadata.name),
      cel.bind(newest, ([0] + others.map(other, workloads.createdAt(other))).max(),
        history.exists(each, !(each.metadata.name in names) && workloads.createdAt(each) < newest)))
  # The record names the last good template only by its images, so they must be those of one release.
  - name: lastGood
    parameters: [replicaSets, record, restartMarkers]
    expression: |
      cel.bind(named, replicaSets.filter(set, workloads.images(set.spec.template) == record.lastGood),
        named.all(set, workloads.sameRelease(set.spec.template, named[0].spec.template, restartMarkers)) ? named : [])
  - name: ownedBy
    parameters: [objects, owner]
    expression: |
      objects.filter(o, o.metadata.?ownerReferences.orValue([]).exists(r, r.uid == owner.metadata.?uid.orValue('')))
  - name: numberOf
    parameters: [replicaSet]
    expression: int(replicaSet.metadata.?annotations[?'deployment.kubernetes.io/revision'].orValue('0'))
  - name: hashOf
    parameters: [revision]
    expression: revision.metadata.?labels[?'controller-revision-hash'].orValue('')
  - name: seconds
    parameters: [text]
    expression: "text == '' ? 0 : int(timestamp(text))"
  - name: createdAt
    parameters: [object]
    expression: workloads.seconds(object.metadata.?creationTimestamp.orValue(''))
  # When a ReplicaSet was last scaled, or a ControllerRevision last became the newest.
  - name: changedAt
    parameters: [object]
    expression: |
      ([workloads.createdAt(object)] + object.metadata.?managedFields.orValue([])
        .map(entry, !has(entry.subresource), workloads.seconds(entry.?time.orValue('')))).max()
  # A restart makes a new revision, so only the webhook's record is sure of when a rollout began.
  - name: since
    parameters: [record, startedAt]
    expression: "record.since != '' ? record.since : startedAt > 0 ? string(timestamp(startedAt)) : ''"
  - name: isRecent
    parameters: [time, now]
    expression: cel.bind(defaultProgressDeadline, 600, int(now) < time + defaultProgressDeadline)
  # How long a controller may take to replace a pod, once it is free to.
  - name: handover
    parameters: [workload]
    expression: |
      cel.bind(defaultGrace, 30, cel.bind(controllerDelay, 10,
        workload.spec.?template.spec.terminationGracePeriodSeconds.orValue(defaultGrace)
        + workload.spec.?minReadySeconds.orValue(0) + controllerDelay))

  # Pods, as `pods.summarise` gives them.
  # A rollout makes each pod as soon as the one before is ready. So a pod that was made much later
  # shows that it had finished, and that whatever is starting now is due to scaling or an eviction.
  - name: hasPodMadeAfterRollout
    parameters: [pods, startedAt, handover]
    expression: |
      pods.exists(i, pod, pod.createdAt > startedAt + handover
        && (i == 0 || (pods[i - 1].ready && pod.createdAt > pods[i - 1].readinessChangedAt + handover)))
  # Its name in gate files of 0.1.0, which must go on loading.
  - name: hadLull
    parameters: [pods, startedAt, handover]
    expression: workloads.hasPodMadeAfterRollout(pods, startedAt, handover)
  # An evicted pod that has stopped no longer shows when it became ready, so it counts as gone.
  - name: awaited
    parameters: [pods, workload, startedAt]
    expression: |
      workloads.hasPodMadeAfterRollout(pods.filter(pod, pod.ready || !pod.terminating), startedAt, workloads.handover(workload))
        ? [] : pods.filter(pod, pod.starting)
  # Where a rollout's pods are made all at once: the time after which a new pod is none of them.
  - name: batchEnd
    parameters: [pods, workload, startedAt]
    expression: |
      ([startedAt + workloads.handover(workload)]
        + pods.map(pod, pod.ready && pod.createdAt >= startedAt, pod.readinessChangedAt)).min()
  # The controller has no pod to wait for and still makes none, as when a quota refuses it.
  - name: isHalted
    parameters: [pods, workload, startedAt, now]
    expression: |
      cel.bind(timeForRetries, 60,
        pods.all(pod, pod.ready && !pod.terminating)
        && int(now) > ([startedAt] + pods.map(pod, pod.readinessChangedAt)).max() + workloads.handover(workload) + timeForRetries)

  # Pods that the apiserver refuses to create
  # A full quota may also just wait for an old pod to go. The controller doubles the time between its
  # tries, so it gets twice as long as that takes.
  - name: setRefusal
    parameters: [replicaSet, workload, progressedAt, now]
    expression: |
      cel.bind(existing, replicaSet.?status.replicas.orValue(0),
        existing == 0 || (existing <= replicaSet.status.?availableReplicas.orValue(0)
          && int(now) > progressedAt + 2 * workloads.handover(workload)))
      ? replicaSet.?status.conditions.orValue([])
        .map(c, c.type == 'ReplicaFailure', 'a pod to be created: ' + c.?message.orValue(''))[?0].orValue('')
      : ''
  # The other kinds tell of it only in Events. Oldest first.
  - name: refusals
    parameters: [events, workload, since]
    expression: |
      events.filter(event, event.?reason.orValue('') == 'FailedCreate'
          && event.involvedObject.?uid == workload.metadata.?uid && workloads.seconds(event.lastTimestamp) >= since)
        .sortBy(event, workloads.createdAt(event))
  - name: nextPod
    parameters: [refusals]
    expression: |
      'its next pod to be created' + refusals.last().optMap(event, ': ' + event.message)
        .orValue('; its Events may say why it is not')
  # A rollout removed its last old pod, and the new one was refused. A refusal of scaling comes later.
  - name: isCutShort
    parameters: [pods, refusals, workload, startedAt]
    expression: |
      size(refusals) > 0 && workloads.createdAt(refusals[0])
        <= ([startedAt] + pods.map(pod, pod.readinessChangedAt)).max() + workloads.handover(workload)

  # A StatefulSet's partition
  - name: partition
    parameters: [statefulSet]
    expression: |
      [statefulSet.spec.?updateStrategy.rollingUpdate.partition.orValue(0), statefulSet.spec.?replicas.orValue(1)].min()
  # The revisions of the pods that a partition keeps as they are. An update works down the ordinals, so
  # the counts tell where pods are out of sight.
  - name: keptBy
    parameters: [partition, statefulSet, pods, history]
    expression: |
      cel.bind(status, statefulSet.status,
      cel.bind(stale, status.?replicas.orValue(0) - status.?updatedReplicas.orValue(0),
      cel.bind(names, size(pods) > 0
          ? pods.map(pod, pod.ordinal < statefulSet.spec.?ordinals.start.orValue(0) + partition, pod.revision)
          : (stale > 0 ? [status.currentRevision] : []) + (partition > stale ? [status.updateRevision] : []),
        history.reverse().filter(revision, revision.metadata.name in names))))
  # Whether those pods are on two templates, neither of which is `requested`. That may be null.
  - name: makesThree
    parameters: [kept, requested, restartMarkers]
    expression: |
      cel.bind(others, kept.map(r, r.data.spec.template)
          .filter(template, requested == null || !workloads.sameRelease(template, requested, restartMarkers)),
        others.exists(template, !workloads.sameRelease(template, others[0], restartMarkers)))
  - name: lowerPartition
    parameters: [statefulSet]
    expression: |
      workloads.kubectl(statefulSet, 'patch statefulset/%s -p \'{"spec":{"updateStrategy":{"rollingUpdate":{"partition":0}}}}\''
        .format([statefulSet.metadata.name]))

  # Advice
  # A revision's number tells it from `others` that have its images. It is 0 until the controller gives one.
  - name: title
    parameters: [template, revision, others]
    expression: |
      cel.bind(images, workloads.images(template),
        !others.exists(other, workloads.images(other) == images) ? images
        : revision > 0 ? 'revision %d of %s'.format([revision, images]) : 'a new revision of ' + images)
  - name: kubectl
    parameters: [workload, command]
    expression: "'kubectl -n %s %s'.format([workload.metadata.?namespace.orValue('default'), command])"
  - name: rollout
    parameters: [workload, verb]
    expression: |
      workloads.kubectl(workload, 'rollout %s %s/%s'.format([verb, workload.kind.lowerAscii(), workload.metadata.name]))
  - name: isAppliedByHelm
    parameters: [workload]
    expression: |
      workload.metadata.?managedFields.orValue([]).exists(entry,
        entry.?manager.orValue('') == 'helm' && entry.?operation.orValue('') == 'Apply')
  # An undo makes kubectl the manager of what it changes, and Helm's server-side apply then conflicts.
  - name: goBack
    parameters: [workload, template, revision, isKnownToWork]
    expression: |
      cel.bind(undo, '%s --to-revision=%d'.format([workloads.rollout(workload, 'undo'), revision]),
        'go back to %s%s (%s)'.format([
          workloads.title(template, revision, [workload.spec.template]), isKnownToWork ? '' : ' if that worked',
          workloads.isAppliedByHelm(workload)
            ? 'with Helm, or with ' + undo + ', after which Helm needs --force-conflicts' : undo]))
  - name: onDeleteWarning
    expression: "'the update strategy is OnDelete, so each pod keeps its template until it is deleted'"
  - name: isOnDelete
    parameters: [workload]
    expression: workload.spec.?updateStrategy.type.orValue('') == 'OnDelete'
