apiVersion: upgradegate/v1
kind: Gate
name: argo-rollout
resources:
  - {group: argoproj.io, version: v1alpha1, kind: Rollout, plural: rollouts}
optIn: true

target: |
  self.?spec.?workloadRef.hasValue()
    ? dyn(['apiVersion', 'kind', 'name'].map(key, self.spec.workloadRef[?key].orValue('')))
    : self.?spec.?template.orValue(dyn(null))
targetName: |
  has(self.spec.workloadRef) ? self.spec.workloadRef.?name.orValue('')
    : self.spec.template.?spec.containers.orValue([]).map(c, c.?image.orValue('')).join(',')

related:
  replicaSets:
    resource: {group: apps, version: v1, plural: replicasets}
    labels: "self.?spec.selector.matchLabels.orValue({'rollouts-pod-template-hash': stableHash})"
  newPods:
    resource: {group: "", version: v1, plural: pods}
    labels: "{'rollouts-pod-template-hash': currentHash}"
    fields: [status.startTime, status.conditions, status.initContainerStatuses, status.containerStatuses]
    optional: true
  referenced:
    resource: {group: apps, version: v1, plural: deployments}
    name: written.spec.workloadRef.?name.orValue('')
    optional: true

variables:
  - {name: phase, expression: "status.?phase.orValue('')"}
  - {name: stableHash, expression: "status.?stableRS.orValue('')"}
  - {name: currentHash, expression: "status.?currentPodHash.orValue('')"}
  - {name: strategy, expression: "self.?spec.strategy.orValue({})"}
  - {name: paused, expression: "self.?spec.paused.orValue(false)"}
  - name: whichRollout
    expression: self.metadata.name + ' -n ' + self.metadata.?namespace.orValue('default')
  # Newest first.
  - name: revisions
    expression: |
      workloads.ownedBy(replicaSets, self)
        .map(set, {
          'number': int(set.metadata.?annotations[?'rollout.argoproj.io/revision'].orValue('0')),
          'hash': set.metadata.?labels[?'rollouts-pod-template-hash'].orValue(''),
          'template': set.spec.template})
        .sortBy(revision, -revision.number)
  - name: stable
    expression: revisions.filter(revision, revision.hash == stableHash)[?0]
  # The template that the write asks for, if it can be found.
  - name: wanted
    expression: |
      (!has(written.spec.workloadRef) ? optional.of(requested)
        : written.spec.workloadRef.?kind.orValue('') == 'Deployment' ? referenced[?0].spec.template
        : optional.none()).optMap(template, argo.ownTemplate(template, strategy))
  - name: observed
    expression: |
      cel.bind(text, string(status.?observedGeneration.orValue('')),
        text.matches('^[0-9]+$') && int(text) >= generation)
  # The first ReplicaSet is called stable before it has a pod, and Healthy appears only once it works.
  - name: neverHealthy
    expression: "!has(conditions.Healthy) && conditions.?Available.status.orValue('') == 'False'"
  # Scaling and unready pods also show as Progressing, but leave no pod of another template.
  - name: inFlight
    expression: |
      phase != 'Healthy' && (stableHash == '' || stableHash != currentHash || neverHealthy
        || has(status.duration) && !has(status.duration.finishedAt)
        || has(strategy.canary) && !has(strategy.canary.trafficRouting)
           && status.?replicas.orValue(0) > status.?updatedReplicas.orValue(0))
  # A pause or an analysis has no progress deadline, so the phase may never show these.
  - name: faults
    expression: pods.summarise(newPods, self, now).map(pod, pod.fault != '', pod.fault)

installed: "neverHealthy ? '' : stable.optMap(revision, workloads.images(revision.template)).orValue('')"

states:
  # An edit that leaves the template alone, as scaling does, requests nothing.
  - state: Unobserved
    when: |
      !observed && !(type(current) == map && revisions.exists(revision, revision.hash == currentHash
        && argo.ownTemplate(revision.template, strategy) == argo.ownTemplate(current, strategy)))
    waitingFor: "'the Argo Rollouts controller to report on it'"
  - state: Blocked
    when: phase == 'Degraded' || status.?abort.orValue(false)
    since: status.?abortedAt
    waitingFor: status.?message
  - state: Blocked
    when: conditions.?Progressing.reason.orValue('') == 'ReplicaSetCreateError'
    waitingFor: conditions.Progressing.?message
  - state: Unobserved
    when: |
      type(current) == list && has(status.workloadObservedGeneration) && status.workloadObservedGeneration
        != self.metadata.?annotations[?'rollout.argoproj.io/workload-generation'].orValue('')
    subject: "'an edit to ' + self.spec.workloadRef.?name.orValue('its workload')"
    waitingFor: "'the Argo Rollouts controller to report on it'"
  - state: Complete
    when: "!inFlight"
  - state: Blocked
    when: paused && status.?updatedReplicas.orValue(0) == 0
    waitingFor: "'the Rollout to be resumed'"
  - state: Blocked
    when: conditions.?ReplicaFailure.status.orValue('') == 'True'
    waitingFor: conditions.ReplicaFailure.?message
  - state: Blocked
    when: size(faults) > 0
    waitingFor: faults[0]
  - state: RollingOut
    when: inFlight
    since: status.?duration.rolloutStartedAt
    waitingFor: status.?message

# The controller writes the template back as Go spells it, and GitOps tools then restore the text.
# An older controller also drops the fields that it lacks, as it has in its newest ReplicaSet.
continues: |
  type(requested) == map && type(current) == map && pods.canonical(requested) == pods.canonical(current)
  || !observed && size(revisions) > 0 && revisions[0].hash != stableHash
     && wanted == optional.of(argo.ownTemplate(revisions[0].template, strategy))
returns: |
  (!observed || stableHash != currentHash) && stable.hasValue()
  && wanted == optional.of(argo.ownTemplate(stable.value().template, strategy))

waysOut:
  wait:
    advice: |
      phase != 'Paused' ? 'let it finish'
        : 'let it finish (`kubectl argo rollouts promote %s` ends its pause)'.format([whichRollout])
  return:
    when: installed != '' && (!observed || stableHash != currentHash)
    advice: |
      'go back to %s with `kubectl argo rollouts undo %s --to-revision=%d`'.format([
        installed, whichRollout, stable.value().number])

warnings:
  - when: written.?spec.paused.orValue(false) && change != 'Continue'
    text: "'Argo Rollouts starts no pod of this template while spec.paused is true'"
