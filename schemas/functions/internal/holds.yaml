# What the gates of Deployments and StatefulSets need to know of a held object's old pods.
apiVersion: upgradegate/v1
kind: Functions
name: holds
functions:
  # A template that was only ever held has a revision too, so the history cannot tell what has run.
  - name: recordDecides
    parameters: [record]
    expression: record.hasLastGood || record.returning

  - name: unready
    parameters: [pods, owners]
    expression: |
      cel.bind(uids, owners.map(owner, owner.metadata.uid),
        pods.filter(pod, !has(pod.metadata.deletionTimestamp)
          && !pod.?status.conditions.orValue([]).exists(c, c.type == 'Ready' && c.status == 'True')
          && pod.metadata.?ownerReferences.orValue([]).exists(r, r.uid in uids)))
  - name: isPending
    parameters: [pod]
    expression: pod.?status.phase.orValue('') == 'Pending'
  - name: anyPending
    parameters: [pods]
    expression: pods.exists(pod, holds.isPending(pod))

  # Each of these gives messages on why a pod does not start. Only Events tell of a volume.
  - name: podReports
    parameters: [pods, events]
    expression: |
      cel.bind(pending, pods.map(pod, holds.isPending(pod), pod.metadata.uid),
        pods.map(pod,
          (pod.?status.initContainerStatuses.orValue([]) + pod.?status.containerStatuses.orValue([]))
            .map(c, c.?state.waiting.message.orValue(''))
          + pod.?status.conditions.orValue([]).map(c, c.type == 'PodScheduled', c.?message.orValue(''))).flatten()
        + events.map(e, e.?reason.orValue('') == 'FailedMount' && e.involvedObject.?uid.orValue('') in pending, e.message))
  - name: setReports
    parameters: [replicaSets]
    expression: |
      replicaSets.map(set, deployments.wanted(set) > 0,
        set.?status.conditions.orValue([]).map(c, c.type == 'ReplicaFailure', c.?message.orValue(''))).flatten()
  - name: latestRefusal
    parameters: [refusals, now]
    expression: "[?refusals.last()].map(e, workloads.isRecent(workloads.seconds(e.lastTimestamp), now), e.message)"

  # Only what a release can take away counts. The new template would not cure an outage or a crash.
  - name: firstMissing
    parameters: [reports]
    expression: |
      reports.filter(text, text.matches(
          '(configmap|secret|serviceaccount|persistentvolumeclaim) "[^"]+" not found'
          + '|find key .* in (ConfigMap|Secret)|non-existent (config|secret) key|code = NotFound desc = failed to pull'))
        [?0].optMap(text, 'a pod of its running template cannot start: ' + text).orValue('')
