# Run against the real controller, with real pods on one node, under Helm, Flux, Argo CD and Reloader. Also run on
# several nodes, with no kubelet.
#
# It is also Blocked if a pod does not terminate within ten minutes, or has been refused for a handover and a minute.
# A handover is ten seconds, plus the grace period and minReadySeconds. Under OnDelete it is always Complete.
#
# Limits:
# - If only the last pod is refused, it is Complete until it becomes Blocked.
# - Where pods cannot be listed, it may count as RollingOut while none is available, for ten minutes from the start of
#   a rollout.
apiVersion: upgradegate/v1
kind: Gate
name: daemonset
resources:
  - {group: apps, version: v1, kind: DaemonSet, plural: daemonsets}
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
  events:
    resource: {group: "", version: v1, plural: events}
    fields: [involvedObject.uid, reason, message, lastTimestamp]
    optional: true

# The functions are in ../functions. A list is looked up only when it is reached, so what the status
# alone can tell comes first.
variables:
  - name: counts
    expression: daemonSets.counts(status)
  - name: history
    expression: daemonSets.history(self, revisions, restartMarkers)
  - name: ownPods
    expression: pods.summarise(workloads.ownedBy(labelledPods, self), self, now)
  - name: refusals
    expression: workloads.refusals(events, self, history.startedAt)

  # Any edit of the spec raises the generation.
  - name: templateSeen
    expression: |
      controllers.hasObserved(self) || (controllers.hasEverObserved(self) && history.isNewest
        && (counts.updated < counts.existing || daemonSets.hasNoOldPods(history, ownPods, now)))
  - name: lastPodsStarting
    expression: |
      size(ownPods) > 0 ? daemonSets.awaitsLastPods(self, history, ownPods)
      : (counts.desired > 0 && counts.available == 0 && (counts.existing == 0 || workloads.isRecent(history.startedAt, now)))
  # The controller makes no pod, and has none to wait for. That cannot be told where pods are out of sight.
  - name: halted
    expression: (size(ownPods) > 0 || counts.existing == 0) && workloads.isHalted(ownPods, self, history.startedAt, now)
  - name: lastPodRefused
    expression: counts.existing < counts.desired && halted && workloads.isCutShort(ownPods, refusals, self, history.startedAt)
  # A new node or an unready pod fails `isRolledOut` too, but leaves no pod of an older template.
  - name: finished
    expression: |
      workloads.isOnDelete(self) || daemonSets.isRolledOut(self, counts)
      || (templateSeen && counts.updated >= counts.existing && !lastPodsStarting && !lastPodRefused)
  - name: faults
    expression: ownPods.map(pod, pod.fault != '' && (pod.revision == history.hash || pod.terminating), pod.fault)
  # With no earlier revision, the pods need not be listed.
  - name: wayBack
    expression: "daemonSets.wayBack(history, size(history.earlier) > 0 ? ownPods : [])"
  - name: subject
    expression: daemonSets.title(current, history, wayBack, templateSeen)

installed: |
  finished ? workloads.images(current)
  : size(wayBack.advised) > 0 ? workloads.images(wayBack.advised[0].data.spec.template) : ''

states:
  # A rollout that is only a restart counts as Complete, but leaving OnDelete may have begun an upgrade.
  - state: RollingOut
    onlyWaits: true
    when: |
      record.restarted && !finished && size(faults) == 0 && !halted
      && size(daemonSets.running(history.earlier, ownPods)) > 0
    subject: subject
    waitingFor: "'its pods of an earlier template to be replaced'"
  - state: Complete
    when: finished
  - state: Unobserved
    when: "!templateSeen"
    subject: subject
    waitingFor: "'the daemonset controller to report on it'"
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
      'its pods to be updated and available (of %d, %d are updated and %d are available)'.format([
        counts.desired, counts.updated, counts.available])

returns: |
  !daemonSets.isRolledOut(self, counts)
  && wayBack.accepted.exists(r, workloads.sameRelease(r.data.spec.template, requested, restartMarkers))

healthy: status.?numberUnavailable.orValue(0) == 0

waysOut:
  return:
    when: size(wayBack.advised) > 0
    advice: daemonSets.goBack(self, wayBack)

warnings:
  - when: workloads.isOnDelete(written)
    text: workloads.onDeleteWarning()
