# Recorded from Argo Rollouts 1.9.1 with real pods, and cut to the fields that the gate reads. Hashes and
# templates are replaced by names and times are shifted. The verdicts come from the pods and Services.
apiVersion: upgradegate/v1
kind: GateSuite
gate: argo-rollout

objects:
  rollout: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web, namespace: shop, uid: rollout,
    labels: {upgradegate/gate: enabled}}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}}}}
  canary: {spec: {strategy: {canary: {}}}}
  routed: {spec: {strategy: {canary: {dynamicStableScale: true, trafficRouting: {nginx: {stableIngress: web}}}}}}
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

cases:
  - name: a canary, aborted
    stored: [rollout, canary, v2, {metadata: {generation: 11}, status: {observedGeneration: "11", phase: Paused, message: manually paused,
      abort: true, stableRS: one, currentPodHash: two, replicas: 3, updatedReplicas: 1, conditions: [{type: Available, status: "True"},
      {type: Healthy, status: "False"}, {type: Progressing, reason: RolloutPaused, lastUpdateTime: "2026-03-14T09:09:45Z"}]},
      spec: {paused: true}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
      - [set, two, v2, {status: {replicas: 1}}]
    now: &now "2026-03-14T09:10:00Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn}]

  - name: a canary, broken pod
    stored: [rollout, canary, v1, {metadata: {generation: 2}, status: {observedGeneration: "2", phase: Progressing,
      message: updated replicas are still becoming available, stableRS: one, currentPodHash: one, replicas: 2, updatedReplicas: 2,
      conditions: [{type: Available, status: "False"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:09:52Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2}}]
      - [pod, {metadata: {labels: {rollouts-pod-template-hash: one}, creationTimestamp: "2026-03-14T09:09:47Z"},
        status: {containerStatuses: [{restartCount: 0, state: {waiting: {reason: ErrImageNeverPull}}}]}}]
    now: *now
    state: Blocked
    writes: [{patch: v9, verdict: Warn}]

  - name: a canary, disturbed when idle
    stored: [rollout, canary, v1, {metadata: {generation: 2}, status: {observedGeneration: "2", phase: Healthy, stableRS: one,
      currentPodHash: one, replicas: 2, updatedReplicas: 2, conditions: [{type: Healthy, status: "True"}, {type: Progressing,
      reason: NewReplicaSetAvailable, lastUpdateTime: "2026-03-14T09:09:59Z"}, {type: Available, status: "True"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
    now: *now
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: a canary, disturbed when idle (manually paused)
    stored: [rollout, routed, v1, {metadata: {generation: 3}, status: {observedGeneration: "3", phase: Paused, message: manually paused,
      stableRS: one, currentPodHash: one, replicas: 2, updatedReplicas: 2, canary: {weights: {canary: {weight: 0, podTemplateHash: one},
      stable: {weight: 100, podTemplateHash: one}}}, conditions: [{type: Available, status: "True"}, {type: Healthy, status: "False"},
      {type: Progressing, reason: ReplicaSetNotAvailable, lastUpdateTime: "2026-03-14T09:09:59Z"}]}, spec: {paused: true}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
    now: *now
    state: Complete
    writes: [{patch: v9, verdict: Warn}]

  - name: a canary, disturbed when idle (rollout is restarting)
    stored: [rollout, canary, v1, {metadata: {generation: 3}, status: {observedGeneration: "3", phase: Progressing,
      message: rollout is restarting, stableRS: one, currentPodHash: one, replicas: 1, updatedReplicas: 1, conditions: [{type: Healthy,
      status: "False"}, {type: Progressing, reason: ReplicaSetNotAvailable, lastUpdateTime: "2026-03-14T09:09:59Z"}, {type: Available,
      status: "False"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 1}}]
    now: *now
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: a canary, disturbed when idle (updated replicas are still becoming available)
    stored: [rollout, canary, v1, {metadata: {generation: 3}, status: {observedGeneration: "3", phase: Progressing,
      message: updated replicas are still becoming available, stableRS: one, currentPodHash: one, replicas: 3, updatedReplicas: 3,
      conditions: [{type: Healthy, status: "False"}, {type: Progressing, reason: ReplicaSetNotAvailable,
      lastUpdateTime: "2026-03-14T09:09:59Z"}, {type: Available, status: "False"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 3, availableReplicas: 2}}]
    now: *now
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: a canary, going back (more replicas need to be updated)
    stored: [rollout, canary, v2, {metadata: {generation: 9}, status: {observedGeneration: "9", phase: Progressing,
      message: more replicas need to be updated, stableRS: two, currentPodHash: two, replicas: 4, updatedReplicas: 2,
      conditions: [{type: Healthy, status: "False"}, {type: Available, status: "False"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:09:54Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 1}}]
      - [set, two, v2, {status: {replicas: 2, availableReplicas: 2}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}]

  - name: a canary, going back (old replicas are pending termination)
    stored: [rollout, canary, v2, {metadata: {generation: 9}, status: {observedGeneration: "9", phase: Progressing,
      message: old replicas are pending termination, stableRS: two, currentPodHash: two, replicas: 4, updatedReplicas: 3,
      conditions: [{type: Healthy, status: "False"}, {type: Available, status: "True"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:09:58Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 1, availableReplicas: 1}}]
      - [set, two, v2, {status: {replicas: 3, availableReplicas: 2}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}]

  - name: a canary, idle
    stored: [rollout, canary, v1, {metadata: {generation: 2}, status: {observedGeneration: "2", phase: Healthy, stableRS: one,
      currentPodHash: one, replicas: 2, updatedReplicas: 2, conditions: [{type: Healthy, status: "True"}, {type: Progressing,
      reason: NewReplicaSetAvailable, lastUpdateTime: "2026-03-14T09:10:00Z"}, {type: Available, status: "True"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
    now: *now
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: a canary, under way (CanaryPauseStep)
    stored: [rollout, canary, v2, {metadata: {generation: 13}, status: {observedGeneration: "13", phase: Paused, message: CanaryPauseStep,
      stableRS: one, currentPodHash: two, replicas: 2, updatedReplicas: 1, conditions: [{type: Healthy, status: "False"}, {type: Available,
      status: "True"}, {type: Progressing, reason: RolloutPaused, lastUpdateTime: "2026-03-14T09:09:57Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 1, availableReplicas: 1}}]
      - [set, two, v2, {status: {replicas: 1, availableReplicas: 1}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: a canary, under way (more replicas need to be updated)
    stored: [rollout, canary, v2, {metadata: {generation: 9}, status: {observedGeneration: "9", phase: Progressing,
      message: more replicas need to be updated, stableRS: one, currentPodHash: two, replicas: 2, conditions: [{type: Available,
      status: "True"}, {type: Healthy, status: "False"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:09:55Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
      - [set, two, v2, {status: {replicas: 1}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: a canary, under way (old replicas are pending termination)
    stored: [rollout, canary, v2, {metadata: {generation: 10}, status: {observedGeneration: "10", phase: Progressing,
      message: old replicas are pending termination, stableRS: one, currentPodHash: two, replicas: 3, updatedReplicas: 2,
      conditions: [{type: Available, status: "True"}, {type: Healthy, status: "False"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:09:58Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 1, availableReplicas: 1}}]
      - [set, two, v2, {status: {replicas: 2, availableReplicas: 1}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: a canary, paused before any pod (CanaryPauseStep)
    stored: [rollout, canary, v2, {metadata: {generation: 13}, status: {observedGeneration: "13", phase: Paused, message: CanaryPauseStep,
      stableRS: one, currentPodHash: two, replicas: 2, conditions: [{type: Healthy, status: "False"}, {type: Available, status: "False"},
      {type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:09:58Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
      - [set, two, v2, {status: {replicas: 0}}]
    now: *now
    state: Blocked
    writes: [{patch: v9, verdict: Warn}]

  - name: a routed canary, under way (CanaryPauseStep)
    stored: [rollout, routed, v2, {metadata: {generation: 8}, status: {observedGeneration: "8", phase: Paused, message: CanaryPauseStep,
      stableRS: one, currentPodHash: two, replicas: 3, updatedReplicas: 1, pauseConditions: [{reason: CanaryPauseStep,
      startTime: "2026-03-14T09:09:59Z"}], canary: {weights: {canary: {weight: 50, podTemplateHash: two}, stable: {weight: 50,
      podTemplateHash: one}}}, conditions: [{type: Available, status: "True"}, {type: Healthy, status: "False"}, {type: Progressing,
      reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:09:55Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 1, availableReplicas: 1}}]
      - [set, two, v2, {status: {replicas: 1, availableReplicas: 1}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: a routed canary, under way (more replicas need to be updated)
    stored: [rollout, routed, v2, {metadata: {generation: 8}, status: {observedGeneration: "8", phase: Progressing,
      message: more replicas need to be updated, stableRS: one, currentPodHash: two, replicas: 2, canary: {weights: {canary: {weight: 0,
      podTemplateHash: two}, stable: {weight: 100, podTemplateHash: one}}}, conditions: [{type: Available, status: "True"}, {type: Healthy,
      status: "False"}, {type: Progressing, reason: RolloutResumed, lastUpdateTime: "2026-03-14T09:09:52Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
      - [set, two, v2, {status: {replicas: 1}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: a routed canary, under way (waiting for all steps to complete)
    stored: [rollout, routed, v2, {metadata: {generation: 8}, status: {observedGeneration: "8", phase: Progressing,
      message: waiting for all steps to complete, stableRS: one, currentPodHash: two, replicas: 3, updatedReplicas: 2,
      canary: {weights: {canary: {weight: 50, podTemplateHash: two}, stable: {weight: 50, podTemplateHash: one}}},
      conditions: [{type: Available, status: "True"}, {type: Healthy, status: "False"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:09:59Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 1, availableReplicas: 1}}]
      - [set, two, v2, {status: {replicas: 2, availableReplicas: 1}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: a routed canary, paused before any pod (manually paused)
    stored: [rollout, routed, v2, {metadata: {generation: 5}, status: {observedGeneration: "5", phase: Paused, message: manually paused,
      stableRS: one, currentPodHash: two, replicas: 2, canary: {weights: {canary: {weight: 0, podTemplateHash: one}, stable: {weight: 100,
      podTemplateHash: one}}}, conditions: [{type: Available, status: "True"}, {type: Healthy, status: "False"}, {type: Progressing,
      reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:09:57Z"}]}, spec: {paused: true}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
      - [set, two, v2, {status: {replicas: 0}}]
    now: *now
    state: Blocked
    writes: [{patch: v9, verdict: Warn}]

  - name: an analysed canary, broken pod
    stored: [rollout, canary, v2, {metadata: {generation: 8}, status: {observedGeneration: "8", phase: Progressing,
      message: more replicas need to be updated, stableRS: one, currentPodHash: two, replicas: 3, updatedReplicas: 1,
      conditions: [{type: Available, status: "True"}, {type: Healthy, status: "False"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:10:00Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
      - [set, two, v2, {status: {replicas: 1}}]
      - [pod, {metadata: {labels: {rollouts-pod-template-hash: two}, creationTimestamp: "2026-03-14T09:09:56Z"},
        status: {containerStatuses: [{restartCount: 0, state: {waiting: {reason: ErrImageNeverPull}}}]}}]
    now: *now
    state: Blocked
    writes: [{patch: v9, verdict: Warn}]

  - name: an analysed canary, going back (more replicas need to be updated)
    stored: [rollout, canary, v2, {metadata: {generation: 6}, status: {observedGeneration: "6", phase: Progressing,
      message: more replicas need to be updated, stableRS: two, currentPodHash: two, replicas: 3, updatedReplicas: 1,
      conditions: [{type: Healthy, status: "False"}, {type: Available, status: "True"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:09:59Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 1, availableReplicas: 1}}]
      - [set, two, v2, {status: {replicas: 1, availableReplicas: 1}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}]

  - name: an analysed canary, going back (old replicas are pending termination)
    stored: [rollout, canary, v2, {metadata: {generation: 6}, status: {observedGeneration: "6", phase: Progressing,
      message: old replicas are pending termination, stableRS: two, currentPodHash: two, replicas: 3, updatedReplicas: 2,
      conditions: [{type: Healthy, status: "False"}, {type: Available, status: "True"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:10:00Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 1, availableReplicas: 1}}]
      - [set, two, v2, {status: {replicas: 2, availableReplicas: 1}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}]

  - name: an analysed canary, under way (more replicas need to be updated)
    stored: [rollout, canary, v2, {metadata: {generation: 18}, status: {observedGeneration: "18", phase: Progressing,
      message: more replicas need to be updated, stableRS: one, currentPodHash: two, replicas: 3, updatedReplicas: 2,
      conditions: [{type: Healthy, status: "False"}, {type: Available, status: "True"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:09:58Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 1, availableReplicas: 1}}]
      - [set, two, v2, {status: {replicas: 3, availableReplicas: 2}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: an analysed canary, under way (old replicas are pending termination)
    stored: [rollout, canary, v2, {metadata: {generation: 18}, status: {observedGeneration: "18", phase: Progressing,
      message: old replicas are pending termination, stableRS: one, currentPodHash: two, replicas: 4, updatedReplicas: 3,
      conditions: [{type: Healthy, status: "False"}, {type: Available, status: "True"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:10:00Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 1, availableReplicas: 1}}]
      - [set, two, v2, {status: {replicas: 3, availableReplicas: 2}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: an analysed canary, under way (rollout is restarting)
    stored: [rollout, canary, v2, {metadata: {generation: 18}, status: {observedGeneration: "18", phase: Progressing,
      message: rollout is restarting, stableRS: one, currentPodHash: two, replicas: 4, canary: {currentStepAnalysisRunStatus: {name: check,
      status: ""}}, conditions: [{type: Healthy, status: "False"}, {type: Available, status: "False"}, {type: Progressing,
      reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:09:48Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
      - [set, two, v2, {status: {replicas: 2}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: an analysed canary, paused before any pod (manually paused)
    stored: [rollout, canary, v3, {metadata: {generation: 13}, status: {observedGeneration: "13", phase: Paused, message: manually paused,
      stableRS: one, currentPodHash: three, replicas: 4, conditions: [{type: Healthy, status: "False"}, {type: Available, status: "False"},
      {type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:09:58Z"}]}, spec: {paused: true}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
      - [set, two, v2, {status: {replicas: 2}}]
      - [set, three, v3, {status: {replicas: 0}}]
    now: *now
    state: Blocked
    writes: [{patch: v9, verdict: Warn}]

  - name: analysed blue-green, under way (waiting for analysis to complete)
    stored: [rollout, blueGreen, v2, {metadata: {generation: 13}, status: {observedGeneration: "13", phase: Progressing,
      message: waiting for analysis to complete, stableRS: one, currentPodHash: two, replicas: 6, updatedReplicas: 3,
      blueGreen: {activeSelector: two}, conditions: [{type: Available, status: "True"}, {type: Healthy, status: "True"},
      {type: Progressing, reason: NewReplicaSetAvailable, lastUpdateTime: "2026-03-14T09:09:59Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 3, availableReplicas: 3}}]
      - [set, two, v2, {status: {replicas: 3, availableReplicas: 3}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: blue-green, aborted
    stored: [rollout, blueGreen, v1, {metadata: {generation: 4}, status: {observedGeneration: "4", phase: Progressing,
      message: updated replicas are still becoming available, abort: true, stableRS: one, currentPodHash: one, replicas: 2,
      updatedReplicas: 2, conditions: [{type: Available, status: "False"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:09:57Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2}}]
    now: *now
    state: Blocked
    writes: [{patch: v9, verdict: Warn}]

  - name: blue-green, broken pod
    stored: [rollout, blueGreen, v1, {metadata: {generation: 2}, status: {observedGeneration: "2", phase: Progressing,
      message: updated replicas are still becoming available, stableRS: one, currentPodHash: one, replicas: 2, updatedReplicas: 2,
      conditions: [{type: Available, status: "False"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:09:49Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2}}]
      - [pod, {metadata: {labels: {rollouts-pod-template-hash: one}, creationTimestamp: "2026-03-14T09:09:42Z"},
        status: {containerStatuses: [{restartCount: 0, state: {waiting: {reason: ErrImageNeverPull}}}]}}]
    now: *now
    state: Blocked
    writes: [{patch: v9, verdict: Warn}]

  - name: blue-green, disturbed when idle
    stored: [rollout, blueGreen, v1, {metadata: {generation: 2}, status: {observedGeneration: "2", phase: Healthy, stableRS: one,
      currentPodHash: one, replicas: 2, updatedReplicas: 2, blueGreen: {activeSelector: one}, conditions: [{type: Healthy, status: "True"},
      {type: Progressing, reason: NewReplicaSetAvailable, lastUpdateTime: "2026-03-14T09:09:58Z"}, {type: Available, status: "True"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
    now: *now
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: blue-green, disturbed when idle (manually paused)
    stored: [rollout, blueGreen, v1, {metadata: {generation: 3}, status: {observedGeneration: "3", phase: Paused, message: manually paused,
      stableRS: one, currentPodHash: one, replicas: 2, updatedReplicas: 2, blueGreen: {activeSelector: one}, conditions: [{type: Available,
      status: "True"}, {type: Healthy, status: "False"}, {type: Progressing, reason: ReplicaSetNotAvailable,
      lastUpdateTime: "2026-03-14T09:09:59Z"}]}, spec: {paused: true}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
    now: *now
    state: Complete
    writes: [{patch: v9, verdict: Warn}]

  - name: blue-green, disturbed when idle (more replicas need to be updated)
    stored: [rollout, blueGreen, v1, {metadata: {generation: 5}, status: {observedGeneration: "5", phase: Progressing,
      message: more replicas need to be updated, stableRS: one, currentPodHash: one, replicas: 2, updatedReplicas: 2,
      blueGreen: {activeSelector: one}, conditions: [{type: Healthy, status: "False"}, {type: Progressing, reason: ReplicaSetNotAvailable,
      lastUpdateTime: "2026-03-14T09:09:59Z"}, {type: Available, status: "False"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 3, availableReplicas: 2}}]
    now: *now
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: blue-green, idle
    stored: [rollout, blueGreen, v1, {metadata: {generation: 2}, status: {observedGeneration: "2", phase: Healthy, stableRS: one,
      currentPodHash: one, replicas: 2, updatedReplicas: 2, blueGreen: {activeSelector: one}, conditions: [{type: Healthy, status: "True"},
      {type: Progressing, reason: NewReplicaSetAvailable, lastUpdateTime: "2026-03-14T09:09:59Z"}, {type: Available, status: "True"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
    now: *now
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: blue-green, under way (BlueGreenPause)
    stored: [rollout, blueGreen, v2, {metadata: {generation: 16}, status: {observedGeneration: "16", phase: Paused,
      message: BlueGreenPause, stableRS: one, currentPodHash: two, replicas: 3, updatedReplicas: 1, blueGreen: {activeSelector: one},
      conditions: [{type: Available, status: "True"}, {type: Healthy, status: "False"}, {type: Progressing, reason: RolloutPaused,
      lastUpdateTime: "2026-03-14T09:09:48Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
      - [set, two, v2, {status: {replicas: 1, availableReplicas: 1}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: blue-green, under way (active service cutover pending)
    stored: [rollout, blueGreen, v2, {metadata: {generation: 6}, status: {observedGeneration: "6", phase: Progressing,
      message: active service cutover pending, stableRS: one, currentPodHash: two, replicas: 4, updatedReplicas: 2,
      blueGreen: {activeSelector: one}, conditions: [{type: Available, status: "True"}, {type: Healthy, status: "False"},
      {type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:09:58Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
      - [set, two, v2, {status: {replicas: 2}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: blue-green, under way (more replicas need to be updated)
    stored: [rollout, blueGreen, v2, {metadata: {generation: 6}, status: {observedGeneration: "6", phase: Progressing,
      message: more replicas need to be updated, stableRS: one, currentPodHash: two, replicas: 2, blueGreen: {activeSelector: one},
      conditions: [{type: Available, status: "True"}, {type: Healthy, status: "False"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:09:57Z"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
      - [set, two, v2, {status: {replicas: 2}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: blue-green, under way (rollout is restarting)
    stored: [rollout, blueGreen, v2, {metadata: {generation: 5}, status: {observedGeneration: "5", phase: Progressing,
      message: rollout is restarting, stableRS: one, currentPodHash: two, replicas: 2, blueGreen: {activeSelector: one},
      conditions: [{type: Healthy, status: "False"}, {type: Progressing, reason: ReplicaSetUpdated,
      lastUpdateTime: "2026-03-14T09:09:56Z"}, {type: Available, status: "False"}]}}]
    related:
      - [set, one, v1, {status: {replicas: 2, availableReplicas: 2}}]
      - [set, two, v2, {status: {replicas: 2}}]
    now: *now
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}, {patch: v1, verdict: Warn, says: going back}]

  - name: a routed canary, going back, Healthy with half its traffic still on the canary
    stored: [rollout, routed, v1, {metadata: {generation: 3}, status: {observedGeneration: "3", phase: Healthy, stableRS: one,
      currentPodHash: one, canary: {weights: {canary: {weight: 50, podTemplateHash: two}, stable: {weight: 50, podTemplateHash: one}}}}}]
    related: [[set, one, v1], [set, two, v2]]
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}]

  - name: a routed canary, just promoted, with its traffic on the canary Service
    stored: [rollout, routed, v2, {metadata: {generation: 8}, status: {observedGeneration: "8", phase: Healthy, stableRS: two,
      currentPodHash: two, replicas: 3, updatedReplicas: 2,
      canary: {weights: {canary: {weight: 100, podTemplateHash: two}, stable: {weight: 0, podTemplateHash: one}}}}}]
    state: Complete
