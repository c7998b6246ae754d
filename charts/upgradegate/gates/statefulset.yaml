# Run against the real controller, with real pods on one node, under Helm, Flux, Argo CD and Reloader.
#
# It is also Blocked if a pod does not terminate within ten minutes, or has been refused for a handover and a minute.
# A handover is ten seconds, plus the grace period and minReadySeconds. Under OnDelete it is always Complete.
#
# Limits:
# - At a partition, a new template is denied if it would leave pods on two other templates.
# - A broken pod below the partition comes back with its old template, so lower the partition before deleting it.
# - An edit to the spec ends a first install.
# - If only the last pod of a partition is refused, it is Complete until it becomes Blocked.
# - Where pods cannot be listed, it may count as RollingOut while any is unready, for ten minutes from the start of a
#   rollout.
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
    fields: [status.phase, status.startTime, status.conditions, status.initContainerStatuses, status.containerStatuses]
    optional: true
  events:
    resource: {group: "", version: v1, plural: events}
    fields: [involvedObject.uid, reason, message, lastTimestamp]
    optional: true

# The functions are in ../functions. A list is looked up only when it is reached, so what the status
# alone can tell comes first.
variables:
  - name: summary
    expression: statefulSets.summary(self, status)
  - name: history
    expression: statefulSets.history(self, summary, revisions, specChangedAt, restartMarkers)
  - name: ownPods
    expression: pods.summarise(workloads.ownedBy(labelledPods, self), self, now)
  - name: abovePartition
    expression: statefulSets.abovePartition(summary, ownPods)
  - name: refusals
    expression: workloads.refusals(events, self, history.startedAt)

  # Scaling raises the generation too.
  - name: templateSeen
    expression: |
      controllers.hasObserved(self) || (controllers.hasEverObserved(self) && statefulSets.isUpdateRevision(current, history))
  - name: oldPodsRemain
    expression: |
      statefulSets.reportsOldPods(summary)
      || abovePartition.exists(pod, pod.revision != summary.updateRevision)
      || (statefulSets.countsOldPods(summary, ownPods) && (summary.revisionsDiffer || history.isReused))
  - name: lastPodStarting
    expression: |
      !(summary.revisionsDiffer || history.isReused) ? statefulSets.isInstalling(self, summary, history, ownPods)
      : size(ownPods) == 0 ? (statefulSets.reportsUnreadyPods(summary) && workloads.isRecent(history.resumedAt, now))
      : (size(abovePartition) > 0 && statefulSets.awaitsLastUpdate(self, history, ownPods, abovePartition))
  # The controller makes no pod, and has none to wait for. That cannot be told where pods are out of sight.
  - name: halted
    expression: (size(ownPods) > 0 || summary.existing == 0) && workloads.isHalted(ownPods, self, history.resumedAt, now)
  - name: lastPodRefused
    expression: |
      summary.existing < summary.replicas && halted && workloads.isCutShort(ownPods, refusals, self, history.resumedAt)
  # Scaling and unready pods fail this test too, and are no rollout.
  - name: rolledOut
    expression: statefulSets.isRolledOut(self, summary)
  - name: finished
    expression: |
      workloads.isOnDelete(self) || rolledOut || (templateSeen && !oldPodsRemain && !lastPodStarting && !lastPodRefused)
  - name: faults
    expression: statefulSets.faults(summary, ownPods)

  # A rollout that has stopped at its partition leaves revisions behind, and the next one may leave more.
  - name: leftBehind
    expression: |
      (summary.partition == 0 || rolledOut || !finished) ? []
        : workloads.keptBy(summary.partition, self, ownPods, history.owned).filter(r, r in history.earlier)
  - name: nextPartition
    expression: "workloads.partition(requested == null ? self : written)"
  - name: leavesThreeTemplates
    expression: |
      nextPartition > 0 && !rolledOut && (finished || (size(faults) == 0 && !halted))
      && workloads.makesThree(workloads.keptBy(nextPartition, self, ownPods, history.owned), requested, restartMarkers)

  - name: unreadyPods
    expression: holds.unready(labelledPods, [self])
  - name: missing
    expression: |
      summary.ready >= summary.replicas ? '' : holds.firstMissing(
        holds.podReports(unreadyPods, holds.anyPending(unreadyPods) ? events : [])
        + ((summary.existing < summary.replicas && size(unreadyPods) == 0) ? holds.latestRefusal(refusals, now) : []))
  - name: canGoBack
    expression: history.stable.exists(r, !statefulSets.isBroken(r, summary, ownPods))
  - name: subject
    expression: statefulSets.title(current, history, templateSeen)

installed: |
  (finished && !leftBehind.exists(r, r in history.stable)) ? workloads.images(current)
  : canGoBack ? workloads.images(history.stable[0].data.spec.template)
  : statefulSets.isBackAtStable(summary, history) ? workloads.images(current) : ''

states:
  - state: RollingOut
    onlyWaits: true
    when: leavesThreeTemplates
    subject: subject
    waitingFor: |
      'the pods below its partition, as a new template at partition %d would leave pods on three templates'.format([nextPartition])
  # A rollout that is only a restart counts as Complete, but lowering the partition may have resumed an upgrade.
  - state: RollingOut
    onlyWaits: true
    when: |
      record.restarted && !finished && size(faults) == 0 && !halted
      && statefulSets.runsEarlierRelease(history, abovePartition)
    subject: subject
    waitingFor: "'its pods of an earlier template to be replaced'"
  - state: Complete
    when: finished
  - state: Unobserved
    when: "!templateSeen"
    subject: subject
    waitingFor: "'the statefulset controller to report on it'"
  - state: Blocked
    when: size(faults) > 0
    subject: subject
    waitingFor: faults[0]
  - state: Blocked
    when: halted
    subject: subject
    waitingFor: workloads.nextPod(refusals)
  - state: RollingOut
    when: "true"
    subject: subject
    since: workloads.since(record, history.startedAt)
    waitingFor: |
      'its pods to be updated and ready (of %d, %d are updated and %d are ready)'.format([
        summary.replicas, summary.updated, summary.ready])

returns: |
  !rolledOut
  && (history.stable + history.previous).exists(r, workloads.sameRelease(r.data.spec.template, requested, restartMarkers))
  && !(holds.recordDecides(record) && (record.restarted || finished))

healthy: summary.ready >= summary.replicas

# A partition alone makes every deployer take the rollout for done.
hold:
  set:
    spec.updateStrategy.rollingUpdate.partition: "2147483647"
  keepStatus: [observedGeneration, currentRevision]
  obstacle: |
    workloads.isOnDelete(written) ? 'under OnDelete any replaced pod gets the new template'
    : (!held && summary.revisionsDiffer && !record.restarted)
      ? 'its last rollout stopped at a partition, and a replaced pod would go back to the template before that' : ''
  emergency: |
    (missing != '' && summary.isOrdered && size(unreadyPods) > 0) ? missing + '. Delete that pod, or none is replaced' : missing

waysOut:
  wait:
    advice: |
      !leavesThreeTemplates ? 'let it finish'
      : 'lower the partition in this write to replace the newer pods too, let it finish (%s)'.format([workloads.lowerPartition(self)])
  return:
    when: canGoBack
    advice: statefulSets.goBack(self, history.stable[0], ownPods)

notes:
  - when: statefulSets.isHeldUp(self, summary) && !finished
    text: statefulSets.howToUnblock(self, summary, ownPods)
  - when: size(leftBehind) > 0
    text: |
      'it stops at partition %d, and pods below that stay on %s'.format([summary.partition,
        leftBehind.map(r, workloads.title(r.data.spec.template, r.revision, [current])).join(' and ')])

warnings:
  - when: |
      statefulSets.isHeldUp(self, summary) && (state == 'Complete' || (state == 'Blocked' && change in ['Return', 'Override']))
    text: statefulSets.howToUnblock(self, summary, ownPods)
  - when: workloads.isOnDelete(written)
    text: workloads.onDeleteWarning()
  - when: written.spec.?updateStrategy.rollingUpdate.partition.orValue(0) >= [1, written.spec.?replicas.orValue(1)].max()
    text: "'the partition is above every pod, so none changes until it is lowered'"
