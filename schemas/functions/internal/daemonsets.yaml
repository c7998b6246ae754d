# How the gate `daemonset` reads a DaemonSet, its revisions and its pods. Times are seconds since 1970.
apiVersion: upgradegate/v1
kind: Functions
name: daemonSets
functions:
  # The numbers of nodes that should have a pod, have one, have an updated one, and have an available one.
  - name: counts
    parameters: [status]
    expression: |
      {
        'desired': status.?desiredNumberScheduled.orValue(0),
        'existing': status.?currentNumberScheduled.orValue(0),
        'updated': status.?updatedNumberScheduled.orValue(0),
        'available': status.?numberAvailable.orValue(0)
      }
  # The test of `kubectl rollout status`.
  - name: isRolledOut
    parameters: [daemonSet, counts]
    expression: controllers.hasObserved(daemonSet) && counts.updated >= counts.desired && counts.available >= counts.desired

  # Its ControllerRevisions
  # owned      All of them, newest first
  # matching   Those of the current template
  # earlier    Those of other releases. A restart makes none
  # previous   The newest of those, which is where `kubectl rollout undo` and `helm rollback` go
  # isNewest   The controller has given the current template the highest revision
  # hash       The `revision` of a pod of the current template
  # startedAt  When the current template became the newest
  - name: history
    parameters: [daemonSet, revisions, restartMarkers]
    expression: |
      cel.bind(owned, workloads.ownedBy(revisions, daemonSet).sortBy(r, -r.revision),
      cel.bind(matching, owned.filter(r, workloads.same(r.data.spec.template, daemonSet.spec.template)),
      cel.bind(earlier, owned.filter(r, !workloads.sameRelease(r.data.spec.template, daemonSet.spec.template, restartMarkers)),
      {
        'owned': owned,
        'matching': matching,
        'earlier': earlier,
        'previous': earlier.filter(r, r.revision == earlier[0].revision),
        'isNewest': matching.exists(r, r.metadata.name == owned[0].metadata.name),
        'hash': size(matching) > 0 ? workloads.hashOf(matching[0]) : '',
        'startedAt': ([0] + matching.map(r, workloads.changedAt(r))).max()
      })))

  # Pods
  # Whether a status that counts no old pod is right. The controller records a new template a moment
  # before it counts them, so where pods are out of sight that moment must have passed.
  - name: hasNoOldPods
    parameters: [history, pods, now]
    expression: |
      size(pods) > 0 ? pods.all(pod, pod.revision == history.hash) : int(now) > history.startedAt + controllers.statusLagSeconds()
  # A first install makes its pods all at once, and an update one after another.
  - name: awaitsLastPods
    parameters: [daemonSet, history, pods]
    expression: |
      history.matching.exists(r, r.revision == 1)
        ? cel.bind(madeBy, workloads.batchEnd(pods, daemonSet, history.startedAt),
          pods.exists(pod, pod.starting && pod.createdAt <= madeBy))
        : size(workloads.awaited(pods.filter(pod, pod.revision == history.hash), daemonSet, history.startedAt)) > 0
  # Those of `revisions` that have a pod which is not terminating.
  - name: running
    parameters: [revisions, pods]
    expression: |
      cel.bind(hashes, pods.map(pod, !pod.terminating, pod.revision), revisions.filter(r, workloads.hashOf(r) in hashes))

  # Going back. Nothing records the last template that worked. One with a ready pod does. Else it may be
  # the one before the current, unless this is an undo or that one's pods are unready.
  # accepted  The revisions whose templates count as a return
  # advised   Those to advise, best first
  # isProven  The first of them is known to have worked
  - name: wayBack
    parameters: [history, pods]
    expression: |
      cel.bind(readyHashes, pods.map(pod, pod.ready, pod.revision),
      cel.bind(proven, history.earlier.reverse().filter(r, workloads.hashOf(r) in readyHashes),
      {
        'accepted': history.previous + proven,
        'advised': proven + history.previous.filter(r,
          !workloads.isGoingBack(history.owned, history.earlier) && size(daemonSets.running([r], pods)) == 0),
        'isProven': size(proven) > 0
      }))

  # Messages
  - name: title
    parameters: [template, history, wayBack, isNumbered]
    expression: |
      workloads.title(template, isNumbered ? history.matching[?0].revision.orValue(0) : 0,
        wayBack.advised.map(r, r.data.spec.template))
  - name: goBack
    parameters: [daemonSet, wayBack]
    expression: |
      cel.bind(revision, wayBack.advised[0],
        workloads.goBack(daemonSet, revision.data.spec.template, revision.revision, wayBack.isProven))
