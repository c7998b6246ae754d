apiVersion: upgradegate/v1
kind: Gate
name: statefulset
resources:
  - {group: apps, version: v1, kind: StatefulSet, plural: statefulsets}
optIn: true

target: self.spec.template
targetName: workloads.images(self.spec.template)

related:
  revisions:
    resource: {group: apps, version: v1, plural: controllerrevisions}
    labels: self.spec.selector.?matchLabels.orValue({})
  labelledPods:
    resource: {group: "", version: v1, plural: pods}
    labels: self.spec.selector.?matchLabels.orValue({})
    fields: [status.startTime, status.conditions, status.initContainerStatuses, status.containerStatuses]
    optional: true

variables:
  - name: replicas
    expression: self.spec.?replicas.orValue(1)
  - name: partition
    expression: self.spec.?updateStrategy.rollingUpdate.partition.orValue(0)
  - name: firstOrdinal
    expression: self.spec.?ordinals.start.orValue(0)
  - name: ordered
    expression: self.spec.?podManagementPolicy.orValue('') != 'Parallel'
  - name: existing
    expression: status.?replicas.orValue(0)
  - name: updated
    expression: status.?updatedReplicas.orValue(0)
  - name: ready
    expression: status.?readyReplicas.orValue(0)
  - name: observed
    expression: status.?observedGeneration.orValue(0) >= generation
  # Enough for `kubectl rollout status`. It needs no lookup, but scaling and unready pods fail it too.
  - name: rolledOut
    expression: observed && updated >= replicas && ready >= existing && ready >= replicas
  - name: updateRevision
    expression: status.?updateRevision.orValue('')
  # False during a first install and after an undo, as well as when there is no rollout.
  - name: revisionsDiffer
    expression: status.?currentRevision.orValue('') != updateRevision

  - name: history
    expression: workloads.ownedBy(revisions, self).sortBy(r, -r.revision)
  - name: latest
    expression: history.filter(r, r.metadata.name == updateRevision)
  - name: earlier
    expression: history.filter(r, !workloads.same(r.data.spec.template, current))
  - name: templateSeen
    expression: |
      observed || status.?observedGeneration.orValue(0) > 0
      && latest.exists(r, workloads.same(r.data.spec.template, current))
  - name: revisited
    expression: latest.exists(r, workloads.changedAt(r) > workloads.createdAt(r))
  - name: startedAt
    expression: ([0] + latest.map(r, workloads.changedAt(r))).max()
  # Lowering a partition sets a rollout going again.
  - name: resumedAt
    expression: "revisionsDiffer ? [startedAt, workloads.seconds(specChangedAt)].max() : startedAt"

  - name: ownPods
    expression: pods.summarise(workloads.ownedBy(labelledPods, self), self, now)
  - name: covered
    expression: ownPods.filter(pod, pod.ordinal >= firstOrdinal + partition)
  - name: awaited
    expression: workloads.awaited(ownPods, self, resumedAt).map(pod, pod.ordinal)
  # The counts decide only where pods are out of sight, as they also leave out a pod that is evicted.
  - name: replacing
    expression: |
      revisionsDiffer && (partition == 0 || updated == 0 && partition < replicas)
      || covered.exists(pod, pod.revision != updateRevision)
      || size(ownPods) < existing && (revisionsDiffer || revisited)
         && updated < [existing, replicas].min() - (revisionsDiffer ? partition : 0)
  # An update works down the ordinals, while scaling and a first install work up.
  - name: replaced
    expression: covered.map(pod, pod.createdAt >= startedAt, pod.ordinal)
  - name: lastPodStarting
    expression: |
      !revisionsDiffer && !revisited
        ? generation == 1 && (existing < replicas || (ordered ? firstOrdinal + replicas - 1 in awaited : size(awaited) > 0))
      : size(ownPods) == 0 ? ready < [existing, replicas].min() && workloads.isRecent(startedAt, now)
      : size(replaced) > 0 && replaced.min() in awaited
  - name: finished
    expression: workloads.isOnDelete(self) || rolledOut || templateSeen && !replacing && !lastPodStarting
  # In parallel, a broken pod of an older template is replaced like any other.
  - name: faults
    expression: |
      ownPods.map(pod, pod.fault != '' && (ordered || pod.revision == updateRevision || pod.terminating), pod.fault)

  # The current revision is the last that rolled out, or else the first, whether or not it worked.
  - name: stable
    expression: earlier.filter(r, r.metadata.name == status.?currentRevision.orValue(''))
  - name: previous
    expression: earlier.filter(r, r.revision == earlier[0].revision)
  - name: stablePods
    expression: ownPods.filter(pod, pod.revision == stable[0].metadata.name)
  - name: stableWorks
    expression: stablePods.exists(pod, pod.ready)
  - name: stableIsBroken
    expression: |
      !stableWorks && (stablePods.exists(pod, !pod.terminating)
        || replicas > 1 && size(ownPods) > 0 && !ownPods.exists(pod, pod.ready))

  # With OrderedReady, an unready pod holds up every change, even the one that would cure it.
  - name: heldUp
    expression: ordered && !workloads.isOnDelete(self) && ready < existing
  - name: unready
    expression: |
      size(ownPods) > 0 ? ownPods.map(pod, !pod.ready && !pod.terminating, pod.ordinal)
      : revisionsDiffer && updated > 0 && existing == replicas ? [firstOrdinal + replicas - updated] : []
  - name: firstUnready
    expression: "'%s-%d'.format([self.metadata.name, unready.min()])"
  - name: howToUnblock
    expression: |
      'no pod is replaced while one is unready, so once the template has changed, delete '
      + (size(unready) == 0 ? 'any pod that stays unready'
        : '%s if it stays unready (%s)'.format([firstUnready, workloads.kubectl(self, 'delete pod ' + firstUnready)]))

installed: |
  finished ? workloads.images(current)
  : size(stable) > 0 ? (stableIsBroken ? '' : workloads.images(stable[0].data.spec.template))
  : revisited ? workloads.images(current) : ''

states:
  - state: Complete
    when: finished
  - state: Unobserved
    when: "!templateSeen"
    waitingFor: "'the statefulset controller to report on it'"
  - state: Blocked
    when: size(faults) > 0
    waitingFor: faults[0]
  - state: Blocked
    when: (size(ownPods) > 0 || existing == 0) && workloads.isHalted(ownPods, self, resumedAt, now)
    waitingFor: "'its next pod to be created; its Events may say why it is not'"
  - state: RollingOut
    when: "true"
    since: "startedAt > 0 ? string(timestamp(startedAt)) : ''"
    waitingFor: |
      'its pods to be updated and ready (of %d, %d are updated and %d are ready)'.format([replicas, updated, ready])

# The template before the current one is where `kubectl rollout undo` and `helm rollback` go.
returns: |
  !rolledOut && (stable + previous).exists(r, workloads.same(r.data.spec.template, requested))

waysOut:
  return:
    when: size(stable) > 0 && !stableIsBroken
    advice: workloads.goBack(self, stable[0].data.spec.template, stable[0].revision, stableWorks)

notes:
  - {when: heldUp && !finished, text: howToUnblock}

warnings:
  - when: heldUp && (state == 'Complete' || state == 'Blocked' && change in ['Return', 'Override'])
    text: howToUnblock
  - when: workloads.isOnDelete(written)
    text: workloads.onDeleteWarning()
  - when: written.spec.?updateStrategy.rollingUpdate.partition.orValue(0) >= [1, written.spec.?replicas.orValue(1)].max()
    text: "'the partition is above every pod, so none changes until it is lowered'"
