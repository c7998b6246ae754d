# Run against the real controller and its kubectl plugin, canary and blue-green, with real pods.
#
# Limits:
# - The controller rewrites values such as `cpu: 0.5` as `500m`, and a GitOps tool may restore them. Both writes are
#   admitted, but fail while the webhook is down.
# - A controller that is older than its CRD drops the fields that it does not know. Restoring one during a rollout is
#   denied.
# - On a busy machine, Argo Rollouts 1.9.1 sometimes misses a promotion and stays Paused. Any write to the Rollout
#   wakes it. Otherwise it is Blocked a minute after its deadline.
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
    labels: |
      self.?spec.selector.matchLabels.or(refersToDeployment ? referenced[?0].spec.selector.matchLabels : optional.none())
        .orValue({'rollouts-pod-template-hash': stableHash})
  newPods:
    resource: {group: "", version: v1, plural: pods}
    labels: "{'rollouts-pod-template-hash': currentHash}"
    fields: [status.startTime, status.conditions, status.initContainerStatuses, status.containerStatuses]
    optional: true
  referenced:
    resource: {group: apps, version: v1, plural: deployments}
    name: self.spec.workloadRef.?name.orValue('')
    optional: true
  nextReferenced:
    resource: {group: apps, version: v1, plural: deployments}
    name: written.spec.workloadRef.?name.orValue('')
    optional: true

variables:
  - {name: phase, expression: "status.?phase.orValue('')"}
  - {name: stableHash, expression: "status.?stableRS.orValue('')"}
  - {name: currentHash, expression: "status.?currentPodHash.orValue('')"}
  - {name: strategy, expression: "self.?spec.strategy.orValue({})"}
  - {name: observed, expression: argo.isObserved(self)}
  - {name: refersToDeployment, expression: "self.spec.?workloadRef.kind.orValue('') == 'Deployment'"}
  # Each is a list of one, or none: the ReplicaSets that the status names, the stored template, and the write's.
  - {name: stable, expression: "argo.stableSets(replicaSets, self)"}
  - {name: latest, expression: "argo.withHash(replicaSets, self, status.?currentPodHash)"}
  - name: stored
    expression: "type(current) == map ? [current] : refersToDeployment ? referenced.map(each, each.spec.template) : []"
  - name: wanted
    expression: |
      !has(written.spec.workloadRef) ? [requested]
      : written.spec.workloadRef.?kind.orValue('') == 'Deployment' ? nextReferenced.map(each, each.spec.template) : []
  - name: workloadObserved
    expression: |
      type(current) != list || !has(status.workloadObservedGeneration) || status.workloadObservedGeneration
        == (refersToDeployment && size(referenced) > 0 ? string(referenced[0].metadata.?generation.orValue(0))
          : self.metadata.?annotations[?'rollout.argoproj.io/workload-generation'].orValue(''))
  # An edit that leaves the template alone, as scaling does, requests nothing.
  - name: templateSeen
    expression: |
      observed && workloadObserved || stored.exists(template, latest.exists(set, argo.isTemplateOf(template, set, self)))
  - name: requestedAt
    expression: |
      ([workloads.seconds(specChangedAt)] + (refersToDeployment ? referenced : []).map(each, workloads.changedAt(each))).max()
  # The first ReplicaSet is called stable before it has a pod, and Healthy appears only once one works.
  - name: neverHealthy
    expression: "!has(conditions.Healthy) && conditions.?Available.status.orValue('') == 'False'"
  - name: proven
    expression: |
      stable.filter(set, has(conditions.Healthy) || !has(conditions.Available) || set.?status.availableReplicas.orValue(0) > 0)
  # Scaling and unready pods also show as Progressing, but leave no traffic on another template.
  # A return with traffic routing is Healthy before its traffic has moved.
  - name: inFlight
    expression: |
      phase != 'Healthy' && (stableHash == '' || stableHash != currentHash || neverHealthy
        || has(status.duration) && !has(status.duration.finishedAt))
      || (phase != 'Healthy' || strategy.?canary.trafficRouting.hasValue()) && argo.servesOthers(status, strategy)
  - name: progressedAt
    expression: workloads.seconds(conditions.?Progressing.lastUpdateTime.orValue(''))
  - name: refusal
    expression: |
      conditions.?ReplicaFailure.status.orValue('') != 'True' ? ''
      : size(latest) == 0 ? conditions.ReplicaFailure.?message.orValue('')
      : workloads.setRefusal(latest[0], self, progressedAt, now)
  # A pause or an analysis has no progress deadline, so the phase may never show these.
  - name: faults
    expression: pods.summarise(newPods, self, now).map(pod, pod.fault != '', pod.fault)
  - name: canGoBack
    expression: "!templateSeen || stableHash != currentHash"
  - name: subject
    expression: |
      size(stored) == 0 ? '' : workloads.title(stored[0], templateSeen && size(latest) > 0 ? argo.numberOf(latest[0]) : 0,
        canGoBack ? proven.map(set, set.spec.template) : [])

installed: "neverHealthy && !canGoBack || size(proven) == 0 ? '' : workloads.images(proven[0].spec.template)"

states:
  - state: Blocked
    subject: subject
    when: "!templateSeen && argo.isOverdue(self, requestedAt, now)"
    waitingFor: "'the Argo Rollouts controller, which has not reported on it for over %d seconds'.format([argo.deadline(self)])"
  - state: Unobserved
    subject: "size(stored) > 0 ? subject : observed ? 'an edit to ' + self.spec.workloadRef.?name.orValue('its workload') : ''"
    when: "!templateSeen"
    waitingFor: "'the Argo Rollouts controller to report on it'"
  - state: Blocked
    subject: subject
    when: phase == 'Degraded' || status.?abort.orValue(false)
    since: status.?abortedAt
    waitingFor: status.?message
  - state: Blocked
    subject: subject
    when: conditions.?Progressing.reason.orValue('') == 'ReplicaSetCreateError'
    waitingFor: conditions.Progressing.?message
  - state: Complete
    when: "!inFlight"
  - state: Blocked
    paused: true
    subject: subject
    when: |
      (phase == 'Paused' || self.spec.?paused.orValue(false))
      && status.?updatedReplicas.orValue(0) == 0 && latest.all(set, set.spec.?replicas.orValue(0) == 0)
    waitingFor: "'the Rollout to be resumed or promoted; it has started no new pod'"
  - state: Blocked
    subject: subject
    when: status.?pauseConditions.orValue([]).exists(pause, pause.reason.startsWith('Inconclusive'))
    waitingFor: "'a decision, as its analysis was inconclusive'"
  - state: Blocked
    subject: subject
    when: refusal != ''
    waitingFor: refusal
  - state: Blocked
    subject: subject
    when: size(faults) > 0
    waitingFor: faults[0]
  - state: Blocked
    subject: subject
    # The phase stays Paused after a promotion that the controller does not act on.
    when: |
      !self.spec.?paused.orValue(false) && size(status.?pauseConditions.orValue([])) == 0
      && !argo.isMeasuring(status) && argo.isOverdue(self, progressedAt, now)
    since: conditions.Progressing.lastUpdateTime
    waitingFor: "'the Argo Rollouts controller, which has reported no progress; its Events and log may say why'"
  - state: RollingOut
    subject: subject
    when: inFlight
    since: "status.?duration.rolloutStartedAt.orValue(type(current) == map ? record.since : '')"
    waitingFor: status.?message

# The controller writes the template back as Go spells it, and GitOps tools then restore the text.
# An older controller also drops the fields that it lacks, as it has in its newest ReplicaSet.
continues: |
  type(requested) == map && type(current) == map
  && pods.canonical(pods.withoutRestarts(requested, restartMarkers)) == pods.canonical(pods.withoutRestarts(current, restartMarkers))
  || !observed && workloads.ownedBy(replicaSets, self).sortBy(set, argo.numberOf(set)).last()
       .optMap(set, !(set in stable) && wanted.exists(template, argo.isTemplateOf(template, set, self))).orValue(false)
returns: |
  canGoBack && stable.exists(set, wanted.exists(template, argo.isTemplateOf(template, set, self)))

waysOut:
  wait:
    advice: argo.letItFinish(self)
  return:
    when: canGoBack && size(proven) > 0
    advice: argo.goBack(self, proven[0], stored)

warnings:
  - when: written.?spec.paused.orValue(false) && change != 'Continue'
    text: |
      written.spec.?strategy.blueGreen.hasValue()
        ? 'Argo Rollouts starts the pods of this template, but switches no Service to them while spec.paused is true'
        : 'Argo Rollouts starts no pod of this template while spec.paused is true'
  - when: change == 'Return' && wanted.exists(template, argo.hasAdditions(template, written))
    text: argo.undoWarning(self)
