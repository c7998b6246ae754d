# A Deployment that an Argo Rollout refers to. The first cases are constructed, and the rest recorded.
apiVersion: upgradegate/v1
kind: GateSuite
gate: deployment

objects:
  web: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, uid: web, labels: {upgradegate/gate: enabled}},
    spec: {replicas: 0, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}}}}
  rollout: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web, namespace: shop, uid: rollout},
    spec: {workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  canary: {spec: {strategy: {canary: {}}}}
  blueGreen: {spec: {strategy: {blueGreen: {activeService: web}}}}
  set: {apiVersion: apps/v1, kind: ReplicaSet, metadata: {namespace: shop, labels: {app: web}, ownerReferences: [{uid: rollout}]},
    spec: {template: {metadata: {labels: {app: web}}}}}
  one: {metadata: {name: web-one, labels: {rollouts-pod-template-hash: one}, annotations: {rollout.argoproj.io/revision: "1"}}}
  two: {metadata: {name: web-two, labels: {rollouts-pod-template-hash: two}, annotations: {rollout.argoproj.io/revision: "2"}}}
  three: {metadata: {name: web-three, labels: {rollouts-pod-template-hash: three}, annotations: {rollout.argoproj.io/revision: "3"}}}
  pod: {apiVersion: v1, kind: Pod, metadata: {name: web-a, namespace: shop}}
  v1: {spec: {template: {spec: {containers: [{name: app, image: app:v1}]}}}}
  v2: {spec: {template: {spec: {containers: [{name: app, image: app:v2}]}}}}
  v3: {spec: {template: {spec: {containers: [{name: app, image: app:v3}]}}}}
  v9: {spec: {template: {spec: {containers: [{name: app, image: app:v9}]}}}}
  edited: {metadata: {generation: 2}, status: {observedGeneration: 2}}
  atAStep: {metadata: {generation: 1}, status: {observedGeneration: "1", workloadObservedGeneration: "2", phase: Paused,
    message: CanaryPauseStep, stableRS: one, currentPodHash: two, replicas: 2, updatedReplicas: 1,
    pauseConditions: [{reason: CanaryPauseStep, startTime: "2026-03-14T09:09:00Z"}]}}

cases:
  - name: its Rollout waits at a step
    stored: [web, v2, edited]
    related: &waiting [[web, v2, edited], [rollout, canary, atAStep], [set, one, v1], [set, two, v2]]
    now: &now "2026-03-14T09:10:00Z"
    state: RollingOut
    writes:
      - patch: v9
        verdict: Deny
        says:
          - app:v2 in Rollout web is still rolling out
          - "`kubectl argo rollouts promote web -n shop` ends its pause"
          - go back to app:v1 with `kubectl argo rollouts undo web -n shop --to-revision=1`
      - {patch: v1, verdict: Warn, says: going back}
      - {patch: [v9, {metadata: {annotations: {upgradegate/override-to: app:v9}}}], verdict: Override}

  - name: the same, with pods of its own
    stored: [web, v2, edited, {spec: {replicas: 1}, status: {replicas: 1, updatedReplicas: 1, availableReplicas: 1}}]
    related: *waiting
    writes: [{patch: v9, verdict: Deny, says: in Rollout web}]

  - name: the same, for a restart
    stored: [web, v2, edited]
    related: *waiting
    record: {restarted: true}
    state: Complete

  - name: the same, with no right to list Rollouts
    stored: [web, v2, edited]
    related: *waiting
    unreadable: [rollouts]
    state: Complete

  - name: the same, with labels that an undo would copy
    stored: [web, v2, edited]
    related:
      - [web, v2, edited]
      - [rollout, atAStep, {spec: {strategy: {canary: {stableMetadata: {labels: {role: stable}}}}}}]
      - [set, one, v1, &labelled {spec: {template: {metadata: {labels: {role: stable}}}}}]
    writes:
      - {patch: v9, verdict: Deny, says: kubectl argo rollouts abort, neverSays: undo}
      - {patch: v1, verdict: Warn, neverSays: rolls out as a new revision}
      - {patch: [v1, *labelled], verdict: Warn, says: rolls out as a new revision}

  - name: edited, and its Rollout has not seen that
    stored: &unseen [web, v2, edited]
    related:
      - *unseen
      - [rollout, canary, atAStep, {status: {workloadObservedGeneration: "1", phase: Healthy, currentPodHash: one}}]
      - [set, one, v1]
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny, says: the Argo Rollouts controller to report on it}
      - {patch: v1, verdict: Warn, says: going back}

  - name: scaled, and its Rollout has not seen that
    stored: &scaled [web, v1, edited]
    related:
      - *scaled
      - [rollout, canary, atAStep, {status: {workloadObservedGeneration: "1", phase: Healthy, currentPodHash: one}}]
      - [set, one, v1]
    state: Complete

  - name: its Rollout was aborted
    stored: [web, v2, edited]
    related: [[web, v2, edited], [rollout, canary, atAStep, {status: {abort: true}}], [set, one, v1], [set, two, v2]]
    state: Blocked
    writes: [{patch: v9, verdict: Warn}]

  - name: Rollouts that refer to something else, or have left the gate
    stored: [web, v2, edited]
    related:
      - [rollout, canary, atAStep, {metadata: {name: a}, spec: {workloadRef: {name: other}}}]
      - [rollout, canary, atAStep, {metadata: {name: b}, spec: {workloadRef: {kind: PodTemplate}}}]
      - [rollout, canary, atAStep, {metadata: {name: c}, spec: {workloadRef: null}}]
      - [rollout, canary, atAStep, {metadata: {name: d, labels: {upgradegate/gate: disabled}}}]
    state: Complete

  - name: the second of two Rollouts is busy
    stored: [web, v2, edited]
    related:
      - [web, v2, edited]
      - [rollout, canary, atAStep, {metadata: {name: a, uid: a}, status: {phase: Healthy, stableRS: two}}]
      - [rollout, canary, atAStep]
    state: RollingOut

  # Recorded from Argo Rollouts 1.9.1 with real pods, cut and renamed as in the suite of that gate.
  - name: by reference, aborted
    stored: [web, v2, {metadata: {generation: 6}, status: {observedGeneration: 6}}]
    related:
      - [web, v2, {metadata: {generation: 6}, status: {observedGeneration: 6}}]
      - [rollout, canary, {metadata: {generation: 3}, status: {observedGeneration: "3", workloadObservedGeneration: "6", phase: Paused,
        message: manually paused, abort: true, stableRS: one, currentPodHash: two, replicas: 1, conditions: [{type: Available,
        status: "True"}, {type: Healthy, status: "False"}, {type: Progressing, reason: RolloutPaused,
        lastUpdateTime: "2026-03-14T09:09:30Z"}]}, spec: {paused: true}}]
      - [set, one, v1, {status: {replicas: 1, availableReplicas: 1}}]
      - [set, two, v2, {status: {replicas: 0}}]
    now: *now
    state: Blocked
    writes: [{patch: v9, verdict: Warn}]

  - name: by reference, broken pod
    stored: [web, v2, {metadata: {generation: 3}, status: {observedGeneration: 3}}]
    related:
      - [web, v2, {metadata: {generation: 3}, status: {observedGeneration: 3}}]
      - [rollout, canary, {metadata: {generation: 1}, status: {observedGeneration: "1", workloadObservedGeneration: "3",
        phase: Progressing, message: more replicas need to be updated, stableRS: one, currentPodHash: two, replicas: 3, updatedReplicas: 1,
        conditions: [{type: Available, status: "True"}, {type: Healthy, status: "False"}, {type: Progressing, reason: ReplicaSetUpdated,
        lastUpdateTime: "2026-03-14T09:09:57Z"}]}}]
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
      - [set, two, v2, {status: {replicas: 1}}]
      - [pod, {metadata: {labels: {rollouts-pod-template-hash: two}, creationTimestamp: "2026-03-14T09:09:51Z"},
        status: {containerStatuses: [{restartCount: 1, state: {waiting: {reason: CrashLoopBackOff}}}]}}]
    now: *now
    state: Blocked
    writes: [{patch: v9, verdict: Warn}]

  - name: by reference, disturbed when idle
    stored: [web, v1, {metadata: {generation: 1}, status: {observedGeneration: 1}}]
    related:
      - [web, v1, {metadata: {generation: 1}, status: {observedGeneration: 1}}]
      - [rollout, canary, {metadata: {generation: 1}, status: {observedGeneration: "1", workloadObservedGeneration: "1", phase: Healthy,
        stableRS: one, currentPodHash: one, replicas: 2, updatedReplicas: 2, conditions: [{type: Healthy, status: "True"},
        {type: Progressing, reason: NewReplicaSetAvailable, lastUpdateTime: "2026-03-14T09:09:58Z"}, {type: Available, status: "True"}]}}]
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
    now: *now
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: by reference, going back
    stored: [web, v2, {metadata: {generation: 8}, status: {observedGeneration: 8}}]
    related:
      - [web, v2, {metadata: {generation: 8}, status: {observedGeneration: 8}}]
      - [rollout, canary, {metadata: {generation: 5}, status: {observedGeneration: "5", workloadObservedGeneration: "8",
        phase: Progressing, message: old replicas are pending termination, stableRS: two, currentPodHash: two, replicas: 2,
        updatedReplicas: 1, conditions: [{type: Available, status: "True"}, {type: Healthy, status: "False"}, {type: Progressing,
        reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:09:58Z"}]}}]
      - [set, one, v1, {status: {replicas: 1, availableReplicas: 1}}]
      - [set, two, v2, {status: {replicas: 1, availableReplicas: 1}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}]

  - name: by reference, idle
    stored: [web, v1, {metadata: {generation: 1}, status: {observedGeneration: 1}}]
    related:
      - [web, v1, {metadata: {generation: 1}, status: {observedGeneration: 1}}]
      - [rollout, canary, {metadata: {generation: 1}, status: {observedGeneration: "1", workloadObservedGeneration: "1", phase: Healthy,
        stableRS: one, currentPodHash: one, replicas: 2, updatedReplicas: 2, conditions: [{type: Healthy, status: "True"},
        {type: Progressing, reason: NewReplicaSetAvailable, lastUpdateTime: "2026-03-14T09:09:59Z"}, {type: Available, status: "True"}]}}]
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
    now: *now
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: by reference, under way
    stored: [web, v2, {metadata: {generation: 2}, status: {observedGeneration: 2}}]
    related:
      - [web, v2, {metadata: {generation: 2}, status: {observedGeneration: 2}}]
      - [rollout, blueGreen, {metadata: {generation: 2}, status: {observedGeneration: "2", workloadObservedGeneration: "2",
        phase: Progressing, message: more replicas need to be updated, stableRS: one, currentPodHash: two, replicas: 3,
        blueGreen: {activeSelector: one}, conditions: [{type: Available, status: "True"}, {type: Healthy, status: "False"},
        {type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:09:57Z"}]}}]
      - [set, one, v1, {status: {replicas: 3, availableReplicas: 3}}]
      - [set, two, v2, {status: {replicas: 0}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: by reference, paused before any pod
    stored: [web, v2, {metadata: {generation: 6}, status: {observedGeneration: 6}}]
    related:
      - [web, v2, {metadata: {generation: 6}, status: {observedGeneration: 6}}]
      - [rollout, canary, {metadata: {generation: 3}, status: {observedGeneration: "3", workloadObservedGeneration: "6", phase: Paused,
        message: manually paused, stableRS: one, currentPodHash: two, replicas: 1, conditions: [{type: Available, status: "True"},
        {type: Healthy, status: "False"}, {type: Progressing, reason: RolloutPaused, lastUpdateTime: "2026-03-14T09:09:58Z"}]},
        spec: {paused: true}}]
      - [set, one, v1, {status: {replicas: 1, availableReplicas: 1}}]
      - [set, two, v2, {status: {replicas: 0}}]
    now: *now
    state: Blocked
    writes: [{patch: v9, verdict: Warn}]
