# Run against the real controller, with real pods on one node, under Helm, Flux, Argo CD and Reloader.
#
# A refused pod makes it Blocked at once if no new pod exists, and otherwise after two handovers with no progress. A
# handover is ten seconds, plus the grace period and minReadySeconds. Where pods cannot be listed, it may count as
# RollingOut while none is available, for ten minutes from the start of a rollout.
apiVersion: upgradegate/v1
kind: Gate
name: deployment
resources:
  - {group: apps, version: v1, kind: Deployment, plural: deployments}
optIn: true

target: self.spec.template
targetName: workloads.images(self.spec.template)

# Each upgrade costs one list of the namespace's Argo Rollouts. If that fails, the Deployment is judged alone. If
# several refer to it, the first that is not Healthy decides. One labelled upgradegate/gate=disabled is passed over.
related:
  replicaSets:
    resource: {group: apps, version: v1, plural: replicasets}
    labels: self.spec.selector.?matchLabels.orValue({})
  labelledPods:
    resource: {group: "", version: v1, plural: pods}
    labels: history.matching[0].spec.selector.matchLabels
    fields: [status.startTime, status.conditions, status.initContainerStatuses, status.containerStatuses]
    optional: true
  podsOfAnySet:
    resource: {group: "", version: v1, plural: pods}
    labels: self.spec.selector.?matchLabels.orValue({})
    fields: [status.phase, status.conditions, status.initContainerStatuses, status.containerStatuses]
    optional: true
  events:
    resource: {group: "", version: v1, plural: events}
    fields: [involvedObject.uid, reason, message]
    optional: true
  rollouts:
    resource: {group: argoproj.io, version: v1alpha1, plural: rollouts}
    fields: [spec.workloadRef, status.phase]
    optional: true
  referrer:
    gate: argo-rollout
    name: referrers[0].metadata.name

# The functions are in ../functions. A list is looked up only when it is reached, so what the status
# alone can tell comes first.
variables:
  - name: history
    expression: deployments.history(self, replicaSets, record)
  - name: newPods
    expression: |
      size(history.matching) == 0 ? [] : pods.summarise(workloads.ownedBy(labelledPods, history.matching[0]), self, now)
  # Scaling, pausing and annotating raise the generation too.
  - name: templateSeen
    expression: controllers.hasObserved(self) || (controllers.hasEverObserved(self) && history.isNewest)
  - name: oldPodsRemain
    expression: deployments.reportsOldPods(self) || deployments.hasOldPods(self, history)
  - name: lastPodsStarting
    expression: |
      !deployments.reportsFinished(self, conditions, history)
      && deployments.awaitsLastPods(self, conditions, history, newPods, now)
  # Scaling and unready pods fail the first test too, and are no rollout.
  - name: finished
    expression: deployments.isRolledOut(self) || (templateSeen && !oldPodsRemain && !lastPodsStarting)
  # Why its new pods will not start, or ''.
  - name: fault
    expression: |
      newPods.filter(pod, pod.fault != '')[?0].fault.orValue(deployments.refusal(self, conditions, history, now))
  - name: unreadyPods
    expression: holds.unready(podsOfAnySet, history.owned)
  - name: wayBack
    expression: deployments.wayBack(self, conditions, history, record, restartMarkers)
  - name: subject
    expression: deployments.title(current, history, wayBack, templateSeen)

  # The Argo Rollouts that take their template from here. Such a Deployment seldom has pods, so only a
  # write makes one that has any look for them.
  - name: referrers
    expression: "(requested == null && deployments.replicas(self) > 0) ? [] : argo.referringTo(rollouts, self)"
  - name: busyRollouts
    expression: |
      size(referrers) == 0 ? []
        : referrer.filter(rollout, record.restarted ? rollout.state == 'Blocked' : rollout.state != 'Complete')
  - name: rolloutWayBack
    expression: "size(busyRollouts) == 0 ? [] : argo.setsBehind(current, replicaSets, busyRollouts[0].object)"

installed: |
  size(busyRollouts) > 0 ? busyRollouts[0].installed
  : finished ? workloads.images(current)
  : size(wayBack.advised) > 0 ? workloads.images(wayBack.advised[0].spec.template) : ''

states:
  - state: Blocked
    onlyWaits: true
    when: busyRollouts.exists(rollout, rollout.state == 'Blocked')
    subject: argo.subject(busyRollouts[0])
    since: busyRollouts[0].since
    waitingFor: busyRollouts[0].waitingFor
  - state: RollingOut
    onlyWaits: true
    when: size(busyRollouts) > 0
    subject: argo.subject(busyRollouts[0])
    since: record.since
    waitingFor: busyRollouts[0].waitingFor
  - state: Complete
    when: finished
  # Edits to a paused Deployment start nothing, so they may add up. One that has had its turn keeps its place.
  - state: Blocked
    paused: true
    when: |
      deployments.isPaused(self) && !record.hadTurn && !deployments.reportsNewPods(self) && !deployments.hasBegun(history)
    subject: subject
    waitingFor: "'the Deployment to be resumed'"
  - state: Unobserved
    when: "!templateSeen"
    subject: subject
    waitingFor: "'the deployment controller to report on it'"
  - state: Blocked
    when: conditions.?Progressing.reason.orValue('') in ['ProgressDeadlineExceeded', 'ReplicaSetCreateError']
    subject: subject
    since: conditions.Progressing.?lastTransitionTime
    waitingFor: "fault != '' ? fault : conditions.Progressing.?message.orValue('')"
  - state: Blocked
    when: fault != ''
    subject: subject
    waitingFor: fault
  - state: RollingOut
    when: "true"
    subject: subject
    since: workloads.since(record, deployments.startedAt(history))
    waitingFor: |
      'its pods to be updated and available (%d of %d are)'.format([
        history.matching[?0].status.availableReplicas.orValue(0), deployments.replicas(self)])

returns: |
  (!deployments.isRolledOut(self)
    && wayBack.accepted.exists(set, workloads.sameRelease(set.spec.template, requested, restartMarkers))
    && !(holds.recordDecides(record) && (record.restarted || finished)))
  || rolloutWayBack.exists(set, argo.isTemplateOf(requested, set, busyRollouts[0].object))

restoredOverride: deployments.storedOverride(history, requested)

healthy: status.?availableReplicas.orValue(0) >= deployments.replicas(self)

# Not spec.paused, which Helm takes for ready. The odd spellings tell these values from a writer's own.
hold:
  keepReplicaSets: true
  set:
    spec.progressDeadlineSeconds: "2147483647"
    spec.strategy.rollingUpdate.maxSurge: "written.spec.?strategy.rollingUpdate.hasValue() ? '001%' : null"
    spec.strategy.rollingUpdate.maxUnavailable: "written.spec.?strategy.rollingUpdate.hasValue() ? '000%' : null"
  obstacle: "size(referrers) > 0 ? 'an Argo Rollout takes its template from it' : ''"
  paused: deployments.isPaused(self)
  emergency: |
    status.?availableReplicas.orValue(0) >= deployments.replicas(self) ? '' : holds.firstMissing(
      holds.podReports(unreadyPods, holds.anyPending(unreadyPods) ? events : []) + holds.setReports(history.earlier))

waysOut:
  wait:
    advice: "size(busyRollouts) > 0 ? argo.letItFinish(busyRollouts[0].object) : deployments.letItFinish(self)"
  return:
    when: "size(busyRollouts) > 0 ? (size(rolloutWayBack) > 0 && installed != '') : size(wayBack.advised) > 0"
    advice: |
      size(busyRollouts) > 0 ? argo.goBack(busyRollouts[0].object, rolloutWayBack[0], [current])
        : deployments.goBack(self, wayBack)

warnings:
  - when: change == 'Return' && busyRollouts.exists(rollout, argo.hasAdditions(requested, rollout.object))
    text: argo.undoWarning(busyRollouts[0].object)
  - when: deployments.isPaused(written) && size(referrers) == 0
    text: "'the Deployment is paused, so no pod changes until it is resumed (%s)'.format([workloads.rollout(self, 'resume')])"
