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

variables:
  - name: desired
    expression: status.?desiredNumberScheduled.orValue(0)
  - name: existing
    expression: status.?currentNumberScheduled.orValue(0)
  - name: updated
    expression: status.?updatedNumberScheduled.orValue(0)
  - name: available
    expression: status.?numberAvailable.orValue(0)
  - name: observed
    expression: status.?observedGeneration.orValue(0) >= generation
  # The test of `kubectl rollout status`. It needs no lookup, but new nodes and unready pods fail it too.
  - name: rolledOut
    expression: observed && updated >= desired && available >= desired

  - name: history
    expression: workloads.ownedBy(revisions, self).sortBy(r, -r.revision)
  - name: matching
    expression: history.filter(r, workloads.same(r.data.spec.template, current))
  - name: earlier
    expression: history.filter(r, !matching.exists(other, other.metadata.name == r.metadata.name))
  - name: startedAt
    expression: ([0] + matching.map(r, workloads.changedAt(r))).max()
  - name: ownPods
    expression: pods.summarise(workloads.ownedBy(labelledPods, self), self, now)
  - name: hash
    expression: "size(matching) > 0 ? workloads.hashOf(matching[0]) : ''"
  - name: newPods
    expression: ownPods.filter(pod, pod.revision == hash)
  # The controller records a new template a moment before its status counts the old pods.
  - name: templateSeen
    expression: |
      observed || status.?observedGeneration.orValue(0) > 0
      && matching.exists(r, r.metadata.name == history[0].metadata.name)
      && (updated < existing || (size(ownPods) > 0 ? size(newPods) == size(ownPods) : int(now) > startedAt + 10))
  - name: firstPodsMadeBy
    expression: workloads.batchEnd(ownPods, self, startedAt)
  # A first install makes its pods all at once, and an update one after another.
  - name: lastPodsStarting
    expression: |
      size(ownPods) == 0 ? desired > 0 && available == 0 && (existing == 0 || workloads.isRecent(startedAt, now))
      : matching.exists(r, r.revision == 1) ? ownPods.exists(pod, pod.starting && pod.createdAt <= firstPodsMadeBy)
      : size(workloads.awaited(newPods, self, startedAt)) > 0
  # A new node or an unready pod leaves no pod of an older template.
  - name: finished
    expression: |
      workloads.isOnDelete(self) || rolledOut || templateSeen && updated >= existing && !lastPodsStarting
  - name: faults
    expression: ownPods.map(pod, pod.fault != '' && (pod.revision == hash || pod.terminating), pod.fault)

  # Nothing records the last template that worked. One with a ready pod does. Else it may be the one
  # before the current, unless this is an undo or that one's pods are unready.
  - name: readyHashes
    expression: ownPods.map(pod, pod.ready, pod.revision)
  - name: liveHashes
    expression: ownPods.map(pod, !pod.terminating, pod.revision)
  - name: proven
    expression: earlier.reverse().filter(r, workloads.hashOf(r) in readyHashes)
  - name: previous
    expression: earlier.filter(r, r.revision == earlier[0].revision)
  - name: stable
    expression: |
      proven + previous.filter(r, matching.all(m, workloads.createdAt(m) >= workloads.createdAt(r))
        && !(workloads.hashOf(r) in liveHashes))

installed: |
  finished ? workloads.images(current) : size(stable) > 0 ? workloads.images(stable[0].data.spec.template) : ''

states:
  - state: Complete
    when: finished
  - state: Unobserved
    when: "!templateSeen"
    waitingFor: "'the daemonset controller to report on it'"
  - state: Blocked
    when: size(faults) > 0
    waitingFor: faults[0]
  - state: Blocked
    when: (size(ownPods) > 0 || existing == 0) && workloads.isHalted(ownPods, self, startedAt, now)
    waitingFor: "'its next pod to be created; its Events may say why it is not'"
  - state: RollingOut
    when: "true"
    since: "startedAt > 0 ? string(timestamp(startedAt)) : ''"
    waitingFor: |
      'its pods to be updated and available (of %d, %d are updated and %d are available)'.format([
        desired, updated, available])

# The template before the current one is where `kubectl rollout undo` and `helm rollback` go.
returns: |
  !rolledOut && (previous + proven).exists(r, workloads.same(r.data.spec.template, requested))

waysOut:
  return:
    when: size(stable) > 0
    advice: workloads.goBack(self, stable[0].data.spec.template, stable[0].revision, size(proven) > 0)

warnings:
  - when: workloads.isOnDelete(written)
    text: workloads.onDeleteWarning()
