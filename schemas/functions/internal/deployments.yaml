# How the gate `deployment` reads a Deployment, its ReplicaSets and its pods. Times are seconds since 1970.
apiVersion: upgradegate/v1
kind: Functions
name: deployments
functions:
  # The Deployment alone
  - name: replicas
    parameters: [deployment]
    expression: deployment.spec.?replicas.orValue(1)
  - name: count
    parameters: [object, field]
    expression: object.?status[?field].orValue(0)
  - name: isPaused
    parameters: [deployment]
    expression: deployment.spec.?paused.orValue(false)
  # The test of `kubectl rollout status`.
  - name: isRolledOut
    parameters: [deployment]
    expression: |
      cel.bind(updated, deployments.count(deployment, 'updatedReplicas'),
        controllers.hasObserved(deployment)
        && updated >= [deployments.replicas(deployment), deployments.count(deployment, 'replicas')].max()
        && deployments.count(deployment, 'availableReplicas') >= updated)
  - name: reportsOldPods
    parameters: [deployment]
    expression: |
      controllers.hasObserved(deployment)
      && deployments.count(deployment, 'replicas') > deployments.count(deployment, 'updatedReplicas')
  - name: reportsNewPods
    parameters: [deployment]
    expression: controllers.hasObserved(deployment) && deployments.count(deployment, 'updatedReplicas') > 0
  - name: progressedAt
    parameters: [conditions]
    expression: workloads.seconds(conditions.?Progressing.lastUpdateTime.orValue(''))
  # When it lost its minimum availability, or 0 if it has that.
  - name: outageAt
    parameters: [conditions]
    expression: |
      conditions.?Available.status.orValue('') == 'False'
        ? workloads.seconds(conditions.Available.?lastTransitionTime.orValue('')) : 0

  # Its ReplicaSets
  # owned      All of them, newest first
  # matching   Those of the current template
  # earlier    The others
  # isNewest   The controller has given the current template the highest revision
  # isReused   The current template was rolled out before
  # drainedAt  When the earlier ones were last scaled down, or a hold ended
  - name: history
    parameters: [deployment, replicaSets, record]
    expression: |
      cel.bind(owned, workloads.ownedBy(replicaSets, deployment).sortBy(set, -workloads.numberOf(set)),
      cel.bind(matching, owned.filter(set, workloads.same(set.spec.template, deployment.spec.template)),
      cel.bind(earlier, owned.filter(set, !matching.exists(other, other.metadata.name == set.metadata.name)),
      {
        'owned': owned,
        'matching': matching,
        'earlier': earlier,
        'isNewest': matching.exists(set, set.metadata.name == owned[0].metadata.name),
        'isReused': matching.exists(set, set.metadata.name != owned[0].metadata.name
          || set.metadata.?annotations[?'deployment.kubernetes.io/revision-history'].hasValue()),
        'drainedAt': ([workloads.seconds(record.since)] + matching.map(set, workloads.createdAt(set))
          + earlier.map(set, workloads.changedAt(set))).max()
      })))
  - name: wanted
    parameters: [replicaSet]
    expression: replicaSet.spec.?replicas.orValue(0)
  # The available pods of the current template, once the old ones are gone.
  - name: available
    parameters: [deployment, history]
    expression: |
      deployments.count(controllers.hasObserved(deployment) ? deployment : history.matching[?0].orValue({}), 'availableReplicas')
  # What the Deployment's status does not show: it may be stale, and Recreate makes its new ReplicaSet
  # only when the old pods are gone.
  - name: hasOldPods
    parameters: [deployment, history]
    expression: |
      (size(history.matching) == 0 && size(history.earlier) > 0)
      || (!controllers.hasObserved(deployment)
        && history.earlier.exists(set, deployments.wanted(set) + deployments.count(set, 'replicas') > 0))
  # Whether a rollout has moved pods. Several earlier ReplicaSets with pods are one that was interrupted.
  - name: hasBegun
    parameters: [history]
    expression: |
      history.matching.exists(set, deployments.wanted(set) > 0)
      || size(history.earlier.filter(set, deployments.wanted(set) > 0)) > 1
  - name: startedAt
    parameters: [history]
    # A ReplicaSet that is used again does not show since when.
    expression: "(history.isReused || size(history.matching) == 0) ? 0 : workloads.createdAt(history.matching[0])"

  # The end of a rollout, once the old pods are gone
  # Those of `replicaSets` that the Progressing condition says have rolled out.
  - name: reportedAvailable
    parameters: [conditions, replicaSets]
    expression: |
      replicaSets.filter(set, conditions.?Progressing.reason.orValue('') == 'NewReplicaSetAvailable'
        && conditions.Progressing.?message.orValue('').contains('"%s"'.format([set.metadata.name])))
  # The Progressing condition tells the end of a rollout from scaling. But a pause erases it, and it
  # misses a move to an earlier template that stops every pod at once.
  - name: reportsFinished
    parameters: [deployment, conditions, history]
    expression: |
      deployments.available(deployment, history) >= deployments.replicas(deployment)
      || (conditions.?Progressing.reason.orValue('') == 'NewReplicaSetAvailable'
        && size(deployments.reportedAvailable(conditions, history.earlier)) == 0
        && !(history.isReused && deployments.progressedAt(conditions) < history.drainedAt))
  - name: reportsUnfinished
    parameters: [conditions]
    expression: |
      conditions.?Progressing.reason.orValue('') in ['NewReplicaSetCreated', 'FoundNewReplicaSet',
        'ReplicaSetUpdated', 'ReplicaSetCreateError', 'ProgressDeadlineExceeded']
  # Otherwise the pods tell: a rollout makes its last pods together, as soon as the old ones are gone.
  - name: awaitsLastPods
    parameters: [deployment, conditions, history, pods, now]
    expression: |
      cel.bind(unfinished, deployments.reportsUnfinished(conditions),
      cel.bind(noneAvailable, deployments.available(deployment, history) == 0,
      cel.bind(madeBy, workloads.batchEnd(pods, deployment, history.drainedAt),
        size(pods) == 0
          ? (unfinished || (noneAvailable && workloads.isRecent(history.drainedAt, now)))
          : (pods.exists(pod, pod.starting && pod.createdAt <= madeBy)
            || (unfinished && (noneAvailable || pods.all(pod, pod.createdAt <= madeBy)))))))
  # Why the apiserver refuses the new pods, or ''.
  - name: refusal
    parameters: [deployment, conditions, history, now]
    expression: |
      size(history.matching) == 0 ? '' : workloads.setRefusal(
        history.matching[0], deployment, [history.drainedAt, deployments.progressedAt(conditions)].max(), now)

  # Going back. A restart makes a ReplicaSet of the same release, which is no way back.
  # accepted  The ReplicaSets whose templates count as a return
  # advised   Those to advise, best first
  # isProven  The first of them is known to have worked
  - name: wayBack
    parameters: [deployment, conditions, history, record, restartMarkers]
    expression: |
      cel.bind(others, history.earlier.filter(set,
        !workloads.sameRelease(set.spec.template, deployment.spec.template, restartMarkers)),
      cel.bind(isUndo, history.isReused || workloads.isGoingBack(history.owned, others),
      cel.bind(outageAt, deployments.outageAt(conditions),
      cel.bind(recent, deployments.recent(others, isUndo),
      // No status names the last template that worked. These are the signs, best first.
      cel.bind(proven,
        deployments.serving(others, isUndo ? deployments.available(deployment, history) : 0)
        + deployments.servedUntil(others, outageAt, isUndo)
        + deployments.reportedAvailable(conditions, others)
        + workloads.lastGood(others, record, restartMarkers),
      {
        'accepted': recent + proven,
        'advised': proven + ((isUndo || outageAt > 0) ? [] : recent),
        'isProven': size(proven) > 0
      })))))
  # Those with more than `floor` available pods, oldest first.
  - name: serving
    parameters: [replicaSets, floor]
    expression: replicaSets.reverse().filter(set, deployments.count(set, 'availableReplicas') > floor)
  # Those whose scaling down began the outage.
  - name: servedUntil
    parameters: [replicaSets, outageAt, isUndo]
    expression: |
      replicaSets.filter(set, deployments.wanted(set) == 0
        && (!isUndo || workloads.createdAt(set) < outageAt)
        && outageAt - controllers.statusLagSeconds() <= workloads.changedAt(set) && workloads.changedAt(set) <= outageAt)
  # Those that still have pods, and the one before the current. After an undo, that is the one that failed.
  - name: recent
    parameters: [replicaSets, isUndo]
    expression: |
      isUndo ? deployments.serving(replicaSets, 0)
        : replicaSets.reverse().filter(set, deployments.wanted(set) > 0) + [?replicaSets.first()]
  # The controller copies annotations to a ReplicaSet, and `kubectl rollout undo` copies them back.
  - name: storedOverride
    parameters: [history, template]
    expression: |
      history.owned.filter(set, 'upgradegate/override-to' in set.metadata.?annotations.orValue({})
        && workloads.same(set.spec.template, template))[?0].metadata.annotations['upgradegate/override-to']

  # Messages
  - name: title
    parameters: [template, history, wayBack, isNumbered]
    expression: |
      workloads.title(template, isNumbered ? history.matching[?0].optMap(set, workloads.numberOf(set)).orValue(0) : 0,
        wayBack.advised.map(set, set.spec.template))
  - name: letItFinish
    parameters: [deployment]
    expression: |
      !deployments.isPaused(deployment) ? 'let it finish'
        : 'resume it (%s) and let it finish'.format([workloads.rollout(deployment, 'resume')])
  # kubectl refuses to undo a paused Deployment.
  - name: goBack
    parameters: [deployment, wayBack]
    expression: |
      cel.bind(set, wayBack.advised[0], (deployments.isPaused(deployment) ? 'resume it and ' : '')
        + workloads.goBack(deployment, set.spec.template, workloads.numberOf(set), wayBack.isProven))
