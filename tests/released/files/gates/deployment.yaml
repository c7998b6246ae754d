apiVersion: upgradegate/v1
kind: Gate
name: deployment
resources:
  - {group: apps, version: v1, kind: Deployment, plural: deployments}
optIn: true

target: self.spec.template
targetName: workloads.images(self.spec.template)

related:
  replicaSets:
    resource: {group: apps, version: v1, plural: replicasets}
    labels: self.spec.selector.?matchLabels.orValue({})
  labelledPods:
    resource: {group: "", version: v1, plural: pods}
    labels: matching[0].spec.selector.matchLabels
    fields: [status.startTime, status.conditions, status.initContainerStatuses, status.containerStatuses]
    optional: true

variables:
  - name: replicas
    expression: self.spec.?replicas.orValue(1)
  - name: paused
    expression: self.spec.?paused.orValue(false)
  - name: reason
    expression: conditions.?Progressing.reason.orValue('')
  - name: observed
    expression: status.?observedGeneration.orValue(0) >= generation
  # The test of `kubectl rollout status`. It needs no lookup, but scaling and unready pods fail it too.
  - name: rolledOut
    expression: |
      observed && status.?updatedReplicas.orValue(0) >= [replicas, status.?replicas.orValue(0)].max()
      && status.?availableReplicas.orValue(0) >= status.?updatedReplicas.orValue(0)

  # Its ReplicaSets, newest first: that of the current template, and the others.
  - name: history
    expression: workloads.ownedBy(replicaSets, self).sortBy(set, -workloads.numberOf(set))
  - name: matching
    expression: history.filter(set, workloads.same(set.spec.template, current))
  - name: earlier
    expression: history.filter(set, !matching.exists(other, other.metadata.name == set.metadata.name))
  - name: ownPods
    expression: |
      size(matching) == 0 ? [] : pods.summarise(workloads.ownedBy(labelledPods, matching[0]), self, now)
  # Scaling, pausing and annotating raise the generation too.
  - name: templateSeen
    expression: |
      observed || status.?observedGeneration.orValue(0) > 0
      && matching.exists(set, set.metadata.name == history[0].metadata.name)
  - name: revisited
    expression: |
      matching.exists(set, set.metadata.name != history[0].metadata.name
        || set.metadata.?annotations[?'deployment.kubernetes.io/revision-history'].hasValue())
  - name: available
    expression: |
      (observed ? status : matching[?0].status.orValue({})).?availableReplicas.orValue(0)
  # Recreate makes its new ReplicaSet only when the old pods are gone.
  - name: replacing
    expression: |
      (observed ? status.?replicas.orValue(0) > status.?updatedReplicas.orValue(0)
        : earlier.exists(set, set.spec.?replicas.orValue(0) + set.?status.replicas.orValue(0) > 0))
      || size(matching) == 0 && size(earlier) > 0

  # Once the old pods are gone, the Progressing condition tells the end of a rollout from scaling.
  # But a pause erases it, and it sleeps through a move to an earlier template that stops every pod at once.
  - name: drainedAt
    expression: |
      ([0] + matching.map(set, workloads.createdAt(set)) + earlier.map(set, workloads.changedAt(set))).max()
  - name: reportedAvailable
    expression: |
      earlier.filter(set, reason == 'NewReplicaSetAvailable'
        && conditions.Progressing.?message.orValue('').contains('"%s"'.format([set.metadata.name])))
  - name: reportedFinished
    expression: |
      reason == 'NewReplicaSetAvailable' && size(reportedAvailable) == 0
      && !(revisited && workloads.seconds(conditions.Progressing.?lastUpdateTime.orValue('')) < drainedAt)
  - name: reportedUnfinished
    expression: |
      reason in ['NewReplicaSetCreated', 'FoundNewReplicaSet', 'ReplicaSetUpdated',
                 'ReplicaSetCreateError', 'ProgressDeadlineExceeded']
  # Then the pods tell. A rollout's last pods are made together, as soon as the old ones are gone.
  - name: lastPodsMadeBy
    expression: workloads.batchEnd(ownPods, self, drainedAt)
  - name: lastPodsStarting
    expression: |
      size(ownPods) == 0 ? reportedUnfinished || available == 0 && workloads.isRecent(drainedAt, now)
      : ownPods.exists(pod, pod.starting && pod.createdAt <= lastPodsMadeBy)
        || reportedUnfinished && (available == 0 || ownPods.all(pod, pod.createdAt <= lastPodsMadeBy))
  - name: finished
    expression: |
      rolledOut || templateSeen && !replacing && (available >= replicas || reportedFinished || !lastPodsStarting)
  - name: faults
    expression: ownPods.map(pod, pod.fault != '', pod.fault)
  - name: refusals
    expression: |
      matching[?0].status.conditions.orValue([]).map(c, c.type == 'ReplicaFailure', c.?message.orValue(''))

  # Nothing records the last template that worked. The signs are, in order: it has pods available
  # (after an undo, more than the current one has); the Deployment was available until it was scaled
  # down; the Progressing condition still names it.
  - name: outageAt
    expression: |
      conditions.?Available.status.orValue('') == 'False'
        ? workloads.seconds(conditions.Available.?lastTransitionTime.orValue('')) : 0
  - name: proven
    expression: |
      earlier.reverse().filter(set, set.?status.availableReplicas.orValue(0) > (revisited ? available : 0))
      + earlier.filter(set, set.spec.?replicas.orValue(0) == 0 && (!revisited || workloads.createdAt(set) < outageAt)
          && outageAt - 10 <= workloads.changedAt(set) && workloads.changedAt(set) <= outageAt)
      + reportedAvailable
  # Those that still have pods, and the one before the current. After an undo, that is the one that failed.
  - name: recent
    expression: |
      earlier.reverse().filter(set, (revisited ? set.?status.availableReplicas : set.spec.?replicas).orValue(0) > 0)
      + (revisited || size(earlier) == 0 ? [] : [earlier[0]])
  - name: stable
    expression: |
      proven + (revisited || outageAt > 0 ? [] : recent)

installed: |
  finished ? workloads.images(current) : size(stable) > 0 ? workloads.images(stable[0].spec.template) : ''

states:
  - state: Complete
    when: finished
  # Edits to a paused Deployment start nothing, so they may add up.
  - state: Blocked
    when: |
      paused && (!observed || status.?updatedReplicas.orValue(0) == 0)
      && matching.all(set, set.spec.?replicas.orValue(0) == 0)
      && size(earlier.filter(set, set.spec.?replicas.orValue(0) > 0)) <= 1
    waitingFor: "'the Deployment to be resumed'"
  - state: Unobserved
    when: "!templateSeen"
    waitingFor: "'the deployment controller to report on it'"
  - state: Blocked
    when: reason in ['ProgressDeadlineExceeded', 'ReplicaSetCreateError']
    since: conditions.Progressing.?lastTransitionTime
    waitingFor: "size(faults) > 0 ? faults[0] : conditions.Progressing.?message.orValue('')"
  - state: Blocked
    when: size(faults) > 0
    waitingFor: faults[0]
  - state: Blocked
    when: size(refusals) > 0 && matching[0].status.?replicas.orValue(0) == 0
    waitingFor: "'a pod to be created: ' + refusals[0]"
  - state: RollingOut
    when: "true"
    since: "reportedUnfinished ? conditions.Progressing.?lastUpdateTime.orValue('') : ''"
    waitingFor: |
      'its pods to be updated and available (%d of %d are)'.format([
        matching[?0].status.availableReplicas.orValue(0), replicas])

returns: |
  !rolledOut && (recent + proven).exists(set, workloads.same(set.spec.template, requested))

# The controller copies annotations to a ReplicaSet, and `kubectl rollout undo` copies them back.
restoredOverride: |
  history.filter(set, 'upgradegate/override-to' in set.metadata.?annotations.orValue({})
    && workloads.same(set.spec.template, requested))[?0].metadata.annotations['upgradegate/override-to']

waysOut:
  wait:
    advice: |
      paused ? 'resume it (%s) and let it finish'.format([workloads.rollout(self, 'resume')]) : 'let it finish'
  # kubectl refuses to undo a paused Deployment.
  return:
    when: size(stable) > 0
    advice: |
      (paused ? 'resume it and ' : '')
      + workloads.goBack(self, stable[0].spec.template, workloads.numberOf(stable[0]), size(proven) > 0)

warnings:
  - when: written.spec.?paused.orValue(false)
    text: "'the Deployment is paused, so no pod changes until it is resumed (%s)'.format([workloads.rollout(self, 'resume')])"
