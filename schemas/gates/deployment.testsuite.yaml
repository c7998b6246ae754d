# Recorded from Kubernetes 1.34.3 with a real kubelet, and cut to the fields that the gate reads. Hashes
# are replaced by names and times are shifted. A case that refers back to another varies that recording.
apiVersion: upgradegate/v1
kind: GateSuite
gate: deployment

objects:
  web: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, uid: web, labels: {upgradegate/gate: enabled}},
    spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {terminationGracePeriodSeconds: 3}}}}
  set: {apiVersion: apps/v1, kind: ReplicaSet, metadata: {namespace: shop, labels: {app: web}, ownerReferences: [{uid: web}]},
    spec: {replicas: 0, template: {metadata: {labels: {app: web}}, spec: {terminationGracePeriodSeconds: 3}}}}
  pod: {apiVersion: v1, kind: Pod, metadata: {namespace: shop}}
  restarted: {spec: {template: &restarted {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: "2026-03-14T09:02:00Z"}}}}}
  v1: {spec: {template: {spec: {containers: [{name: app, image: app:v1}]}}}}
  v2: {spec: {template: {spec: {containers: [{name: app, image: app:v2}]}}}}
  v3: {spec: {template: {spec: {containers: [{name: app, image: app:v3}]}}}}
  v9: {spec: {template: {spec: {containers: [{name: app, image: app:v9}]}}}}
  typo: {spec: {template: {spec: {containers: [{name: app, image: app:typo}]}}}}
  crashing: {spec: {template: {spec: {containers: [{name: app, image: app:crashing}]}}}}
  huge: {spec: {template: {spec: {containers: [{name: app, image: app:huge}]}}}}
  set-v1: {metadata: {name: web-v1, uid: v1},
    spec: {selector: {matchLabels: {pod-template-hash: v1}}, template: {metadata: {labels: {pod-template-hash: v1}}}}}
  set-v2: {metadata: {name: web-v2, uid: v2},
    spec: {selector: {matchLabels: {pod-template-hash: v2}}, template: {metadata: {labels: {pod-template-hash: v2}}}}}
  set-v3: {metadata: {name: web-v3, uid: v3},
    spec: {selector: {matchLabels: {pod-template-hash: v3}}, template: {metadata: {labels: {pod-template-hash: v3}}}}}
  set-typo: {metadata: {name: web-typo, uid: typo},
    spec: {selector: {matchLabels: {pod-template-hash: typo}}, template: {metadata: {labels: {pod-template-hash: typo}}}}}
  set-crashing: {metadata: {name: web-crashing, uid: crashing},
    spec: {selector: {matchLabels: {pod-template-hash: crashing}}, template: {metadata: {labels: {pod-template-hash: crashing}}}}}
  set-huge: {metadata: {name: web-huge, uid: huge},
    spec: {selector: {matchLabels: {pod-template-hash: huge}}, template: {metadata: {labels: {pod-template-hash: huge}}}}}
  no-1: {metadata: {annotations: {deployment.kubernetes.io/revision: "1"}}}
  no-2: {metadata: {annotations: {deployment.kubernetes.io/revision: "2"}}}
  no-3: {metadata: {annotations: {deployment.kubernetes.io/revision: "3"}}}
  no-4: {metadata: {annotations: {deployment.kubernetes.io/revision: "4"}}}
  no-5: {metadata: {annotations: {deployment.kubernetes.io/revision: "5"}}}
  no-6: {metadata: {annotations: {deployment.kubernetes.io/revision: "6"}}}
  no-9: {metadata: {annotations: {deployment.kubernetes.io/revision: "9"}}}
  no-10: {metadata: {annotations: {deployment.kubernetes.io/revision: "10"}}}
  no-11: {metadata: {annotations: {deployment.kubernetes.io/revision: "11"}}}
  of-v1: {metadata: {labels: {pod-template-hash: v1}, ownerReferences: [{uid: v1}]}}
  of-v2: {metadata: {labels: {pod-template-hash: v2}, ownerReferences: [{uid: v2}]}}
  of-v3: {metadata: {labels: {pod-template-hash: v3}, ownerReferences: [{uid: v3}]}}
  of-typo: {metadata: {labels: {pod-template-hash: typo}, ownerReferences: [{uid: typo}]}}
  of-crashing: {metadata: {labels: {pod-template-hash: crashing}, ownerReferences: [{uid: crashing}]}}
  of-huge: {metadata: {labels: {pod-template-hash: huge}, ownerReferences: [{uid: huge}]}}

cases:
  - name: rolled out, which takes no lookup to see
    stored: [web, v1, {metadata: {generation: 1}, spec: {replicas: 2},
      status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, availableReplicas: 2,
        conditions: [{type: Progressing, reason: NewReplicaSetAvailable, message: 'ReplicaSet "web-v1" has successfully progressed.',
          lastUpdateTime: "2026-03-14T09:00:41Z"}]}}]
    unreadable: [replicasets, pods]
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: scaled a moment ago
    stored: [web, v1, {metadata: {generation: 2}, spec: {replicas: 3},
      status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, availableReplicas: 2,
        conditions: [{type: Progressing, reason: NewReplicaSetAvailable, message: 'ReplicaSet "web-v1" has successfully progressed.',
          lastUpdateTime: "2026-03-14T09:00:41Z"}]}}]
    related:
      - [set, v1, set-v1, no-1,
        {metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}, spec: {replicas: 2}, status: {replicas: 2, availableReplicas: 2}}]
    now: "2026-03-14T09:00:51Z"
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: paused a moment ago
    stored: [web, v1, {metadata: {generation: 2}, spec: {paused: true},
      status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: 1,
        conditions: [{type: Progressing, reason: NewReplicaSetAvailable, message: 'ReplicaSet "web-v1" has successfully progressed.',
          lastUpdateTime: "2026-03-14T09:00:35Z"}]}}]
    related:
      - [set, v1, set-v1, no-1,
        {metadata: {creationTimestamp: "2026-03-14T09:00:01Z"}, spec: {replicas: 1}, status: {replicas: 1, availableReplicas: 1}}]
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:02Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:33Z"}]}}]
    now: "2026-03-14T09:00:40Z"
    state: Complete
    writes:
      - {patch: v9, verdict: Warn, says: "no pod changes until it is resumed (kubectl -n shop rollout resume deployment/web)"}
      - {patch: [v9, {spec: {paused: false}}], verdict: Allow}

  - name: scaling up
    stored: [web, v1, {metadata: {generation: 2}, spec: {replicas: 3},
      status: {observedGeneration: 2, replicas: 3, updatedReplicas: 3, availableReplicas: 2,
        conditions: [{type: Progressing, reason: NewReplicaSetAvailable, message: 'ReplicaSet "web-v1" has successfully progressed.',
          lastUpdateTime: "2026-03-14T09:00:41Z"}, {type: Available, status: "False", lastTransitionTime: "2026-03-14T09:00:52Z"}]}}]
    related:
      - [set, v1, set-v1, no-1,
        {metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}, spec: {replicas: 3}, status: {replicas: 3, availableReplicas: 2}}]
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:52Z"},
        status: {startTime: "2026-03-14T09:00:53Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:53Z"}]}}]
      - [pod, of-v1, {metadata: {name: web-b, creationTimestamp: "2026-03-14T09:00:02Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:36Z"}]}}]
      - [pod, of-v1, {metadata: {name: web-c, creationTimestamp: "2026-03-14T09:00:01Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:36Z"}]}}]
    now: "2026-03-14T09:01:13Z"
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: paused, with a pod that is no longer ready
    stored: [web, v1, {metadata: {generation: 2}, spec: {paused: true},
      status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Progressing, reason: DeploymentPaused}, {type: Available, status: "False", lastTransitionTime: "2026-03-14T09:00:48Z"}]}}]
    related:
      - [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:01Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:02Z"},
        status: {startTime: "2026-03-14T09:00:04Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:43Z"}]}}]
    now: "2026-03-14T09:00:53Z"
    state: Complete

  - name: scaling up just after a rollout that the Progressing condition missed
    stored: [web, v1, {metadata: {generation: 4}, spec: {replicas: 2, strategy: {type: Recreate}},
      status: {observedGeneration: 4, replicas: 2, updatedReplicas: 2, availableReplicas: 1,
        conditions: [{type: Progressing, reason: NewReplicaSetAvailable, message: 'ReplicaSet "web-v2" has successfully progressed.',
          lastUpdateTime: "2026-03-14T09:01:20Z"}, {type: Available, status: "False", lastTransitionTime: "2026-03-14T09:01:44Z"}]}}]
    related:
      - [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:01:07Z", managedFields: [{time: "2026-03-14T09:01:23Z"}]}}]
      - [set, v1, set-v1, no-3, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z", annotations: {deployment.kubernetes.io/revision-history: "1"}},
        spec: {replicas: 2}, status: {replicas: 2, availableReplicas: 1}}]
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:01:44Z"},
        status: {startTime: "2026-03-14T09:01:45Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:45Z"}]}}]
      - [pod, of-v1, {metadata: {name: web-b, creationTimestamp: "2026-03-14T09:01:34Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:41Z"}]}}]
    now: "2026-03-14T09:01:54Z"
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: edited a moment ago
    stored: [web, v2, {metadata: {generation: 4}, spec: {replicas: 2},
      status: {observedGeneration: 3, replicas: 2, updatedReplicas: 2, availableReplicas: 2,
        conditions: [{type: Progressing, reason: NewReplicaSetAvailable, message: 'ReplicaSet "web-v1" has successfully progressed.',
          lastUpdateTime: "2026-03-14T09:00:41Z"}]}}]
    related:
      - [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z", managedFields: [{time: "2026-03-14T09:01:14Z"}]},
        spec: {replicas: 2}, status: {replicas: 2, availableReplicas: 2}}]
    now: "2026-03-14T09:01:28Z"
    state: Unobserved
    writes:
      - {patch: v9, verdict: Deny, says: go back to app:v1}
      - {patch: v1, verdict: Warn, says: going back}

  - name: a first install
    stored: [web, v1, {metadata: {generation: 1}, spec: {replicas: 2},
      status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2,
        conditions: [{type: Available, status: "False", lastTransitionTime: "2026-03-14T09:00:01Z"},
          {type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:00:07Z"}]}}]
    related:
      - [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}, spec: {replicas: 2}, status: {replicas: 2}}]
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:02Z"},
        status: {startTime: "2026-03-14T09:00:04Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:04Z"}]}}]
      - [pod, of-v1, {metadata: {name: web-b, creationTimestamp: "2026-03-14T09:00:01Z"},
        status: {startTime: "2026-03-14T09:00:02Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:02Z"}]}}]
    now: "2026-03-14T09:00:36Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, neverSays: go back}]

  - name: a rolling update
    stored: &rolling [web, v2, {metadata: {generation: 4}, spec: {replicas: 2},
      status: {observedGeneration: 4, replicas: 3, updatedReplicas: 1, availableReplicas: 2,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:01:30Z"}]}}]
    related:
      - &rolling-1 [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z", managedFields: [{time: "2026-03-14T09:01:14Z"}]},
        spec: {replicas: 2}, status: {replicas: 2, availableReplicas: 2}}]
      - &rolling-2 [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:01:28Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
      - &rolling-3 [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:01:29Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:29Z"}]}}]
    now: "2026-03-14T09:01:38Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny,
        says: ["(since 2026-03-14T09:01:28Z)", "(0 of 2 are)", "Let it finish, go back to app:v1 (kubectl -n shop rollout undo deployment/web --to-revision=1)"]}
      - {patch: v1, verdict: Warn, says: going back}
      - {patch: [v1, {spec: {template: {metadata: {annotations: {new: "yes"}}}}}], verdict: Deny, says: cannot move to app:v1 with other settings}
      - {patch: [v1, {spec: {template: {metadata: {labels: {new: "yes"}}}}}], verdict: Deny}
      - {patch: [v9, {metadata: {annotations: {upgradegate/override-to: app:v9}}}], verdict: Override}
      - {patch: {spec: {replicas: 5}}, verdict: Allow}

  - name: that rolling update, applied by Helm 4
    stored: [web, v2, {metadata: {generation: 4, managedFields: [{manager: helm, operation: Apply}]}, spec: {replicas: 2},
      status: {observedGeneration: 4, replicas: 3, updatedReplicas: 1, availableReplicas: 2,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:01:30Z"}]}}]
    related: [*rolling-1, *rolling-2, *rolling-3]
    now: "2026-03-14T09:01:38Z"
    writes:
      - {patch: v9, verdict: Deny, says: "go back to app:v1 (with Helm, or with kubectl -n shop rollout undo deployment/web
          --to-revision=1, after which Helm needs --force-conflicts)"}

  - name: the ReplicaSets of others are no way back
    stored: *rolling
    related:
      - *rolling-1
      - *rolling-2
      - *rolling-3
      - [set, v9, no-1, {spec: {replicas: 1}, status: {availableReplicas: 1}}, {metadata: {name: anothers, ownerReferences: [{uid: another}]}}]
      - [set, v9, no-1, {spec: {replicas: 1}, status: {availableReplicas: 1}}, {metadata: {name: orphan, ownerReferences: null}}]
      - [set, v9, no-1, {spec: {replicas: 1}, status: {availableReplicas: 1}}, {metadata: {name: elsewhere, namespace: other}}]
    now: "2026-03-14T09:01:38Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny}
      - {patch: v1, verdict: Warn, says: going back}

  - name: a write that adds the label is gated, and only one value opts in
    stored: [web, v2, {metadata: {generation: 4}, spec: {replicas: 2},
      status: {observedGeneration: 4, replicas: 3, updatedReplicas: 1, availableReplicas: 2,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:01:30Z"}]}},
      {metadata: {labels: {upgradegate/gate: disabled}}}]
    related: [*rolling-1, *rolling-2, *rolling-3]
    now: "2026-03-14T09:01:38Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Allow}
      - {patch: [v9, {metadata: {labels: {upgradegate/gate: enabled}}}], verdict: Deny}

  - name: scaled to zero
    stored: [web, v2, {metadata: {generation: 4}, spec: {replicas: 2},
      status: {observedGeneration: 4, replicas: 3, updatedReplicas: 1, availableReplicas: 2,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:01:30Z"}]}},
      {spec: {replicas: 0}, status: {replicas: 0, updatedReplicas: 0, availableReplicas: 0}}]
    related: [*rolling-1, *rolling-2, *rolling-3]
    now: "2026-03-14T09:01:38Z"
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: revisions are in order of number, not of text
    stored: [web, v3, {metadata: {generation: 7}, spec: {replicas: 2},
      status: {observedGeneration: 7, replicas: 3, updatedReplicas: 1, availableReplicas: 2,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:01:47Z"}]}}]
    related:
      - [set, v1, set-v1, no-9, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z", managedFields: [{time: "2026-03-14T09:01:14Z"}]},
        spec: {replicas: 2}, status: {replicas: 2, availableReplicas: 2}}]
      - [set, v2, set-v2, no-10,
        {metadata: {creationTimestamp: "2026-03-14T09:01:28Z", managedFields: [{time: "2026-03-14T09:01:45Z"}]}, spec: {replicas: 0}}]
      - [set, v3, set-v3, no-11, {metadata: {creationTimestamp: "2026-03-14T09:01:45Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
    now: "2026-03-14T09:02:00Z"
    state: RollingOut
    writes:
      - {patch: v2, verdict: Warn, says: going back}
      - {patch: v9, verdict: Deny}

  - name: paused during a rollout
    stored: [web, v2, {metadata: {generation: 5}, spec: {replicas: 2, paused: true},
      status: {observedGeneration: 5, replicas: 3, updatedReplicas: 1, availableReplicas: 2,
        conditions: [{type: Progressing, reason: DeploymentPaused}]}}]
    related:
      - [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z", managedFields: [{time: "2026-03-14T09:01:14Z"}]},
        spec: {replicas: 2}, status: {replicas: 2, availableReplicas: 2}}]
      - [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:01:28Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
      - [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:01:29Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:29Z"}]}}]
    now: "2026-03-14T09:01:42Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny,
        says: ["Resume it (kubectl -n shop rollout resume deployment/web) and let it finish", resume it and go back to app:v1]}
      - {patch: v1, verdict: Warn, says: until it is resumed}

  - name: Helm rolls back to the release before, which never finished
    stored: [web, v3, {metadata: {generation: 7}, spec: {replicas: 2},
      status: {observedGeneration: 7, replicas: 3, updatedReplicas: 1, availableReplicas: 2,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:01:47Z"}]}}]
    related:
      - [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z", managedFields: [{time: "2026-03-14T09:01:14Z"}]},
        spec: {replicas: 2}, status: {replicas: 2, availableReplicas: 2}}]
      - [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:01:28Z", managedFields: [{time: "2026-03-14T09:01:45Z"}]}}]
      - [set, v3, set-v3, no-3, {metadata: {creationTimestamp: "2026-03-14T09:01:45Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
      - [pod, of-v3, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:01:46Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:46Z"}]}}]
    now: "2026-03-14T09:02:00Z"
    state: RollingOut
    writes:
      - {patch: v2, verdict: Warn, says: going back}
      - {patch: v1, verdict: Warn, says: going back}
      - {patch: v9, verdict: Deny, says: "go back to app:v1 ("}

  - name: Recreate waits for the old pod to go
    stored: [web, v2, {metadata: {generation: 2}, spec: {strategy: {type: Recreate}},
      status: {observedGeneration: 2, replicas: 1, availableReplicas: 1,
        conditions: [{type: Progressing, reason: NewReplicaSetAvailable, message: 'ReplicaSet "web-v1" has successfully progressed.',
          lastUpdateTime: "2026-03-14T09:00:39Z"}]}}]
    related:
      - [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z", managedFields: [{time: "2026-03-14T09:00:49Z"}]},
        spec: {replicas: 0}, status: {replicas: 1, availableReplicas: 1}}]
    now: "2026-03-14T09:00:52Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, says: "go back to app:v1 ("}]

  - name: Recreate moves to an earlier template under the last success
    stored: &recreate-back [web, v1, {metadata: {generation: 3}, spec: {strategy: {type: Recreate}},
      status: {observedGeneration: 3, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Progressing, reason: NewReplicaSetAvailable, message: 'ReplicaSet "web-v2" has successfully progressed.',
          lastUpdateTime: "2026-03-14T09:01:20Z"}, {type: Available, status: "False", lastTransitionTime: "2026-03-14T09:01:23Z"}]}}]
    related:
      - &recreate-back-1 [set, v2, set-v2, no-2,
        {metadata: {creationTimestamp: "2026-03-14T09:01:07Z", managedFields: [{time: "2026-03-14T09:01:23Z"}]}}]
      - &recreate-back-2 [set, v1, set-v1, no-3, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z",
          annotations: {deployment.kubernetes.io/revision-history: "1"}}, spec: {replicas: 1}, status: {replicas: 1}}]
      - &recreate-back-3 [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:01:34Z"},
        status: {startTime: "2026-03-14T09:01:35Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:35Z"}]}}]
    now: "2026-03-14T09:01:40Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny, says: "go back to app:v2 ("}
      - {patch: v2, verdict: Warn}

  - name: the same, with no right to read pods
    stored: *recreate-back
    related: [*recreate-back-1, *recreate-back-2, *recreate-back-3]
    unreadable: [pods]
    now: "2026-03-14T09:01:40Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, says: pods is forbidden}]

  - name: with no right to read pods, that is not held for ever
    stored: *recreate-back
    related: [*recreate-back-1, *recreate-back-2, *recreate-back-3]
    unreadable: [pods]
    now: "2026-03-14T09:12:40Z"
    state: Complete

  - name: nor with that right, though the controller keeps no deadline
    stored: *recreate-back
    related: [*recreate-back-1, *recreate-back-2, *recreate-back-3]
    now: "2026-03-14T09:12:40Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: has been unready for over 600 seconds}]

  - name: maxSurge 0 moves to an earlier template under the last success
    stored: [web, v1, {metadata: {generation: 3}, spec: {strategy: {rollingUpdate: {maxUnavailable: 1, maxSurge: 0}}},
      status: {observedGeneration: 3, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Progressing, reason: NewReplicaSetAvailable, message: 'ReplicaSet "web-v2" has successfully progressed.',
          lastUpdateTime: "2026-03-14T09:01:06Z"}]}}]
    related:
      - [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:00:37Z", managedFields: [{time: "2026-03-14T09:01:11Z"}]}}]
      - [set, v1, set-v1, no-3, {metadata: {creationTimestamp: "2026-03-14T09:00:01Z", annotations: {deployment.kubernetes.io/revision-history: "1"}},
        spec: {replicas: 1}, status: {replicas: 1}}]
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:01:13Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:13Z"}]}}]
    now: "2026-03-14T09:01:28Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, says: "go back to app:v2 ("}]

  - name: no sign says whether the template before worked
    stored: [web, v2, {metadata: {generation: 2}, spec: {strategy: {rollingUpdate: {maxUnavailable: 1, maxSurge: 0}}},
      status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:00:40Z"}]}}]
    related:
      - [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:01Z", managedFields: [{time: "2026-03-14T09:00:38Z"}]}}]
      - [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:00:37Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
      - [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:39Z"},
        status: {startTime: "2026-03-14T09:00:40Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:40Z"}]}}]
    now: "2026-03-14T09:01:00Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny, says: go back to app:v1 if that worked}
      - {patch: v1, verdict: Warn, says: going back}

  - name: Recreate replaces a broken template
    stored: [web, v3, {metadata: {generation: 7}, spec: {strategy: {type: Recreate}},
      status: {observedGeneration: 7, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Available, status: "False", lastTransitionTime: "2026-03-14T09:02:10Z"},
          {type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:02:27Z"}]}}]
    related:
      - [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:01:07Z", managedFields: [{time: "2026-03-14T09:01:23Z"}]}}]
      - [set, v1, set-v1, no-3, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z", managedFields: [{time: "2026-03-14T09:02:09Z"}],
          annotations: {deployment.kubernetes.io/revision-history: "1"}}}]
      - [set, typo, set-typo, no-4, {metadata: {creationTimestamp: "2026-03-14T09:02:15Z", managedFields: [{time: "2026-03-14T09:02:24Z"}]}}]
      - [set, v3, set-v3, no-5, {metadata: {creationTimestamp: "2026-03-14T09:02:27Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
      - [pod, of-v3, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:02:27Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:02:27Z"}]}}]
    now: "2026-03-14T09:02:35Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny, says: "go back to app:v1 ("}
      - {patch: v1, verdict: Warn, says: going back}

  - name: after an undo, the unfinished template is no way back
    stored: [web, v1, {metadata: {generation: 8}, spec: {strategy: {type: Recreate}},
      status: {observedGeneration: 8, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Available, status: "False", lastTransitionTime: "2026-03-14T09:02:10Z"},
          {type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:02:41Z"}]}}]
    related:
      - [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:01:07Z", managedFields: [{time: "2026-03-14T09:01:23Z"}]}}]
      - [set, typo, set-typo, no-4, {metadata: {creationTimestamp: "2026-03-14T09:02:15Z", managedFields: [{time: "2026-03-14T09:02:24Z"}]}}]
      - [set, v3, set-v3, no-5, {metadata: {creationTimestamp: "2026-03-14T09:02:27Z", managedFields: [{time: "2026-03-14T09:02:35Z"}]}}]
      - [set, v1, set-v1, no-6, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z",
          annotations: {deployment.kubernetes.io/revision-history: "1,3"}}, spec: {replicas: 1}, status: {replicas: 1}}]
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:02:41Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:02:41Z"}]}}]
    now: "2026-03-14T09:02:47Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny, neverSays: go back}
      - {patch: v3, verdict: Deny}

  - name: a first install that never worked is not advised
    stored: [web, v1, {metadata: {generation: 2},
      status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1,
        conditions: [{type: Available, status: "False", lastTransitionTime: "2026-03-14T09:00:00Z"},
          {type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:00:15Z"}]}}]
    related:
      - [set, typo, set-typo, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
      - [set, v1, set-v1, no-2, {metadata: {creationTimestamp: "2026-03-14T09:00:14Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:14Z"},
        status: {startTime: "2026-03-14T09:00:15Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:15Z"}]}}]
    now: "2026-03-14T09:00:39Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, neverSays: go back}]

  - name: edits to a paused Deployment add up
    stored: [web, v2, {metadata: {generation: 3}, spec: {paused: true},
      status: {observedGeneration: 3, replicas: 1, availableReplicas: 1, conditions: [{type: Progressing, reason: DeploymentPaused}]}}]
    related:
      - [set, v1, set-v1, no-1,
        {metadata: {creationTimestamp: "2026-03-14T09:00:01Z"}, spec: {replicas: 1}, status: {replicas: 1, availableReplicas: 1}}]
    now: "2026-03-14T09:01:13Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: "Waiting for: the Deployment to be resumed"}]

  - name: a mistyped image
    stored: &first-typo [web, typo, {metadata: {generation: 1},
      status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Available, status: "False", lastTransitionTime: "2026-03-14T09:00:00Z"},
          {type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:00:01Z"}]}}]
    related:
      - &first-typo-1 [set, typo, set-typo, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
      - &first-typo-2 [pod, of-typo, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:00Z"},
        status: {startTime: "2026-03-14T09:00:01Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:01Z"}],
          containerStatuses: [{state: {waiting: {reason: ErrImageNeverPull,
                message: 'Container image "app:typo" is not present with pull policy of Never'}}}]}}]
    now: "2026-03-14T09:00:13Z"
    state: Blocked
    writes: [{patch: v1, verdict: Warn, says: 'pod web-a, which reports ErrImageNeverPull: Container image "app:typo"'}]

  - name: with no right to read pods, that waits for the deadline
    stored: *first-typo
    related: [*first-typo-1, *first-typo-2]
    unreadable: [pods]
    now: "2026-03-14T09:00:13Z"
    state: RollingOut

  - name: a crash loop
    stored: &crash [web, crashing, {metadata: {generation: 3},
      status: {observedGeneration: 3, replicas: 2, updatedReplicas: 1, availableReplicas: 1,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:00:59Z"}]}}]
    related:
      - &crash-1 [set, typo, set-typo, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z", managedFields: [{time: "2026-03-14T09:00:44Z"}]}}]
      - &crash-2 [set, v1, set-v1, no-2,
        {metadata: {creationTimestamp: "2026-03-14T09:00:14Z"}, spec: {replicas: 1}, status: {replicas: 1, availableReplicas: 1}}]
      - &crash-3 [set, crashing, set-crashing, no-3,
        {metadata: {creationTimestamp: "2026-03-14T09:00:57Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
      - [pod, of-crashing, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:57Z"},
        status: {startTime: "2026-03-14T09:00:59Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:59Z"}],
          containerStatuses: [{restartCount: 2, state: {terminated: {reason: Error, exitCode: 1}}}]}}]
    now: "2026-03-14T09:01:31Z"
    state: Blocked
    writes:
      - {patch: v9, verdict: Warn, says: "keeps exiting, last with code 1"}
      - {patch: v1, verdict: Warn, says: going back}

  - name: one restart is no crash loop
    stored: *crash
    related:
      - *crash-1
      - *crash-2
      - *crash-3
      - [pod, of-crashing, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:57Z"},
        status: {startTime: "2026-03-14T09:00:59Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:59Z"}],
          containerStatuses: [{restartCount: 2, state: {terminated: {reason: Error, exitCode: 1}}}]}},
        {status: {containerStatuses: [{restartCount: 1, state: {running: {}}}]}}]
    now: "2026-03-14T09:01:31Z"
    state: RollingOut

  - name: a pod has only just failed to find a node
    stored: &unschedulable [web, huge, {metadata: {generation: 4},
      status: {observedGeneration: 4, replicas: 2, updatedReplicas: 1, availableReplicas: 1,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:01:35Z"}]}}]
    related:
      - &unschedulable-1 [set, typo, set-typo, no-1,
        {metadata: {creationTimestamp: "2026-03-14T09:00:00Z", managedFields: [{time: "2026-03-14T09:00:44Z"}]}}]
      - &unschedulable-2 [set, v1, set-v1, no-2,
        {metadata: {creationTimestamp: "2026-03-14T09:00:14Z"}, spec: {replicas: 1}, status: {replicas: 1, availableReplicas: 1}}]
      - &unschedulable-3 [set, crashing, set-crashing, no-3,
        {metadata: {creationTimestamp: "2026-03-14T09:00:57Z", managedFields: [{time: "2026-03-14T09:01:33Z"}]}}]
      - &unschedulable-4 [set, huge, set-huge, no-4,
        {metadata: {creationTimestamp: "2026-03-14T09:01:32Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
      - &unschedulable-5 [pod, of-huge, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:01:34Z"},
        status: {conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: "0/1 nodes are available: 1 Insufficient cpu"}]}}]
    now: "2026-03-14T09:01:39Z"
    state: RollingOut

  - name: a pod has found no node for a minute
    stored: *unschedulable
    related: [*unschedulable-1, *unschedulable-2, *unschedulable-3, *unschedulable-4, *unschedulable-5]
    now: "2026-03-14T09:02:49Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: Insufficient cpu}]

  - name: past its deadline
    stored: [web, v2, {metadata: {generation: 4}, spec: {progressDeadlineSeconds: 5},
      status: {observedGeneration: 4, replicas: 2, updatedReplicas: 1, availableReplicas: 1,
        conditions: [{type: Progressing, reason: ProgressDeadlineExceeded, message: 'ReplicaSet "web-v2" has timed out progressing.',
          lastTransitionTime: "2026-03-14T09:01:23Z"}]}}]
    related:
      - [set, v1, set-v1, no-1,
        {metadata: {creationTimestamp: "2026-03-14T09:00:01Z"}, spec: {replicas: 1}, status: {replicas: 1, availableReplicas: 1}}]
      - [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:01:14Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
    unreadable: [pods]
    now: "2026-03-14T09:01:27Z"
    state: Blocked
    writes:
      - {patch: v9, verdict: Warn, says: has timed out progressing}
      - {patch: v1, verdict: Allow}

  - name: no pod can be created
    stored: [web, v1, {metadata: {generation: 1},
      status: {observedGeneration: 1,
        conditions: [{type: Progressing, reason: NewReplicaSetCreated, lastUpdateTime: "2026-03-14T09:00:02Z"},
          {type: Available, status: "False", lastTransitionTime: "2026-03-14T09:00:03Z"}]}}]
    related:
      - [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:01Z"}, spec: {replicas: 1},
        status: {replicas: 0,
          conditions: [{type: ReplicaFailure, status: "True",
            message: 'pods "web-v1-m2gjj" is forbidden: exceeded quota: none, requested: pods=1, used: pods=0, limited: pods=0'}]}}]
    now: "2026-03-14T09:00:20Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: exceeded quota}]

  - name: a quota takes the first new pod and refuses the second
    stored: &quota [web, v2, {metadata: {generation: 2}, spec: {replicas: 2},
      status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, availableReplicas: 2,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:00:30Z"}]}}]
    related: &quota-sets
      - [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:19Z", managedFields: [{time: "2026-03-14T09:00:30Z"}]},
        spec: {replicas: 1}, status: {replicas: 1, availableReplicas: 1}}]
      - [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:00:26Z"}, spec: {replicas: 2},
        status: {replicas: 1, availableReplicas: 1,
          conditions: [{type: ReplicaFailure, status: "True", message: 'pods "web-v2-gmml9" is forbidden: exceeded quota: q'}]}}]
    now: "2026-03-14T09:01:12Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: "exceeded quota: q"}]

  - name: the same, while an old pod may yet make room
    stored: *quota
    related: *quota-sets
    now: "2026-03-14T09:00:40Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, says: "(since 2026-03-14T09:00:26Z)"}]

  - name: only a setting changes
    stored: [web, v1, {metadata: {generation: 4}, spec: {replicas: 2, template: &configured {metadata: {annotations: {checksum: b}}}},
      status: {observedGeneration: 4, replicas: 3, updatedReplicas: 1, availableReplicas: 2,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:01:30Z"}]}}]
    related:
      - *rolling-1
      - [set, v1, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:01:28Z"}, spec: {replicas: 1, template: *configured}, status: {replicas: 1}}]
      - *rolling-3
    now: "2026-03-14T09:01:38Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, says: [revision 2 of app:v1 is still rolling out, go back to revision 1 of app:v1 (]}]

  - name: restarted during a Recreate
    stored: [web, v2, restarted, {metadata: {generation: 3}, spec: {strategy: {type: Recreate}},
      status: {observedGeneration: 3, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:02:02Z"}]}}]
    related:
      - &restart-1 [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z", managedFields: [{time: "2026-03-14T09:01:20Z"}]}}]
      - &restart-2 [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:01:24Z", managedFields: [{time: "2026-03-14T09:02:00Z"}]}}]
      - [set, v2, restarted, set-v3, no-3, &restart-3 {metadata: {creationTimestamp: "2026-03-14T09:02:02Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
    record: {since: "2026-03-14T09:01:20Z", by: pipeline}
    now: "2026-03-14T09:02:05Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny, says: ["since 2026-03-14T09:01:20Z", go back to app:v1, --to-revision=1]}
      - {name: Helm rolls back and leaves the marker, patch: v1, verdict: Warn, says: going back}

  - name: rolled back after that restart, the unfinished template is no way back
    stored: [web, v1, restarted, {metadata: {generation: 4}, spec: {strategy: {type: Recreate}},
      status: {observedGeneration: 4, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:02:02Z"}]}}]
    related: [*restart-1, *restart-2, [set, v1, restarted, set-v3, no-3, *restart-3]]
    now: "2026-03-14T09:02:05Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, neverSays: go back}]

  - name: moving to an earlier template, where only the record knows what worked
    stored: [web, v1, {metadata: {generation: 3}, spec: {strategy: {type: Recreate}},
      status: {observedGeneration: 3, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:01:34Z"}]}}]
    related: [*recreate-back-1, *recreate-back-2, *recreate-back-3]
    record: {lastGood: v2}
    now: "2026-03-14T09:01:40Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, says: "go back to app:v2 (kubectl"}]

  # The rest are model-labelled, not recorded. Each is decided by one clause that no recording depends on.
  - name: created a moment ago
    stored: [web, v1, {metadata: {generation: 1}}]
    now: "2026-03-14T09:00:00Z"
    state: Unobserved

  - name: its first ReplicaSet exists, and its status does not
    stored: [web, v1, {metadata: {generation: 1}}]
    related:
      - [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
    now: "2026-03-14T09:00:00Z"
    state: Unobserved

  - name: created paused
    stored: [web, v1, {metadata: {generation: 1}, spec: {paused: true},
      status: {observedGeneration: 1, conditions: [{type: Progressing, reason: DeploymentPaused}]}}]
    now: "2026-03-14T09:00:10Z"
    state: Complete

  - name: its first ReplicaSet is refused
    stored: [web, v1, {metadata: {generation: 1},
      status: {observedGeneration: 1, conditions: [{type: Progressing, reason: ReplicaSetCreateError}]}}]
    now: "2026-03-14T09:00:10Z"
    state: Blocked

  - name: paused during a rollout, and then edited
    stored: [web, v3, {metadata: {generation: 6}, spec: {replicas: 2, paused: true},
      status: {observedGeneration: 6, replicas: 3, availableReplicas: 2, conditions: [{type: Progressing, reason: DeploymentPaused}]}}]
    related: [*rolling-1, *rolling-2]
    now: "2026-03-14T09:01:50Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}]

  - name: paused a moment ago, before the old pod was removed
    stored: [web, v2, {metadata: {generation: 3}, spec: {paused: true},
      status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, availableReplicas: 2,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:01:40Z"}]}}]
    related:
      - &serving [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}, spec: {replicas: 1}, status: {replicas: 1, availableReplicas: 1}}]
      - [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:01:28Z"}, spec: {replicas: 1}, status: {replicas: 1, availableReplicas: 1}}]
    now: "2026-03-14T09:01:40Z"
    state: RollingOut

  - name: edited a moment ago, while paused
    stored: [web, v2, {metadata: {generation: 3}, spec: {paused: true},
      status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1, conditions: [{type: Progressing, reason: DeploymentPaused}]}}]
    related: [*serving]
    now: "2026-03-14T09:01:40Z"
    state: Blocked

  - name: paused after its deadline, which takes no lookup to see
    stored: [web, v2, {metadata: {generation: 3}, spec: {paused: true},
      status: {observedGeneration: 3, replicas: 2, updatedReplicas: 1, availableReplicas: 1, conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]}}]
    unreadable: [replicasets]
    state: Blocked

  - name: edited just as its last old pod went
    stored: [web, v2, {metadata: {generation: 5}, spec: {replicas: 2},
      status: {observedGeneration: 4, replicas: 3, updatedReplicas: 2, availableReplicas: 2,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:01:40Z"}]}}]
    related:
      - &drained [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z", managedFields: [{time: "2026-03-14T09:01:42Z"}]}}]
      - [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:01:28Z"}, spec: {replicas: 2}, status: {replicas: 2, availableReplicas: 2}}]
    unreadable: [pods]
    now: "2026-03-14T09:01:43Z"
    state: Complete

  - name: paused while its last pod is starting
    stored: &paused-last [web, v2, {metadata: {generation: 5}, spec: {replicas: 2, paused: true},
      status: {observedGeneration: 5, replicas: 2, updatedReplicas: 2, availableReplicas: 1, conditions: [{type: Progressing, reason: DeploymentPaused}]}}]
    related:
      - *drained
      - &half [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:01:28Z"}, spec: {replicas: 2}, status: {replicas: 2, availableReplicas: 1}}]
      - &first [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:01:28Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:40Z"}]}}]
      - [pod, of-v2, {metadata: {name: web-b, creationTimestamp: "2026-03-14T09:01:42Z"}}]
    now: "2026-03-14T09:01:50Z"
    state: RollingOut

  - name: the same, with no right to read pods
    stored: *paused-last
    related: [*drained, *half]
    unreadable: [pods]
    now: "2026-03-14T09:01:50Z"
    state: Complete

  - name: its last pod lost readiness before the rollout was reported
    stored: &unreported [web, v2, {metadata: {generation: 4}, spec: {replicas: 2},
      status: {observedGeneration: 4, replicas: 2, updatedReplicas: 2, availableReplicas: 1,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:01:42Z"}]}}]
    related:
      - *drained
      - *half
      - *first
      - [pod, of-v2, {metadata: {name: web-b, creationTimestamp: "2026-03-14T09:01:42Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:55Z"}]}}]
    now: "2026-03-14T09:02:00Z"
    state: RollingOut

  - name: the only pod that is starting was made long after the rollout
    stored: *unreported
    related:
      - *drained
      - *half
      - *first
      - [pod, of-v2, {metadata: {name: web-b, creationTimestamp: "2026-03-14T09:05:00Z"}}]
    now: "2026-03-14T09:05:05Z"
    state: Complete

  - name: no pod has been available yet, and the first was evicted
    stored: [web, v2, {metadata: {generation: 2}, spec: {strategy: {type: Recreate}},
      status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:01:45Z"}]}}]
    related:
      - *drained
      - &unavailable [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:01:44Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
      - [pod, of-v2, {metadata: {name: web-b, creationTimestamp: "2026-03-14T09:05:00Z"}}]
    now: "2026-03-14T09:05:05Z"
    state: RollingOut

  - name: a finished rollout loses its pod, and its old ReplicaSet is edited
    stored: [web, v2, {metadata: {generation: 2}, spec: {strategy: {type: Recreate}},
      status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Progressing, reason: NewReplicaSetAvailable, lastUpdateTime: "2026-03-14T09:01:50Z",
          message: 'ReplicaSet "web-v2" has successfully progressed.'}]}}]
    related:
      - [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z", managedFields: [{time: "2026-03-14T09:02:00Z"}]}}]
      - *unavailable
    unreadable: [pods]
    now: "2026-03-14T09:02:10Z"
    state: Complete

  - name: a finished undo loses its pod
    stored: [web, v1, {metadata: {generation: 3}, spec: {strategy: {type: Recreate}},
      status: {observedGeneration: 3, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Progressing, reason: NewReplicaSetAvailable, lastUpdateTime: "2026-03-14T09:01:40Z",
          message: 'ReplicaSet "web-v1" has successfully progressed.'}]}}]
    related: [*recreate-back-1, *recreate-back-2]
    unreadable: [pods]
    now: "2026-03-14T09:02:10Z"
    state: Complete

  - name: an old ReplicaSet is scaled up by hand
    stored: [web, v2, {metadata: {generation: 3}, spec: {replicas: 2},
      status: {observedGeneration: 3, replicas: 2, updatedReplicas: 2, availableReplicas: 1,
        conditions: [{type: Progressing, reason: NewReplicaSetAvailable, lastUpdateTime: "2026-03-14T09:01:50Z",
          message: 'ReplicaSet "web-v2" has successfully progressed.'}]}}]
    related: [*serving, *half]
    now: "2026-03-14T09:05:00Z"
    state: Complete

  - name: Recreate goes back in the second that the last rollout finished
    stored: *recreate-back
    related:
      - [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:01:07Z", managedFields: [{time: "2026-03-14T09:01:20Z"}]}}]
      - *recreate-back-2
    unreadable: [pods]
    now: "2026-03-14T09:01:40Z"
    state: RollingOut

  - name: Recreate goes back and forth under the last success
    stored: [web, v2, {metadata: {generation: 4}, spec: {strategy: {type: Recreate}},
      status: {observedGeneration: 4, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Progressing, reason: NewReplicaSetAvailable, lastUpdateTime: "2026-03-14T09:01:20Z",
          message: 'ReplicaSet "web-v2" has successfully progressed.'}]}}]
    related:
      - [set, v1, set-v1, no-3, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z", managedFields: [{time: "2026-03-14T09:01:42Z"}],
        annotations: {deployment.kubernetes.io/revision-history: "1"}}}]
      - [set, v2, set-v2, no-4, {metadata: {creationTimestamp: "2026-03-14T09:01:07Z",
        annotations: {deployment.kubernetes.io/revision-history: "2"}}, spec: {replicas: 1}, status: {replicas: 1}}]
      - [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:01:45Z"}}]
    now: "2026-03-14T09:01:50Z"
    state: RollingOut

  - name: Recreate waits for an old pod that takes long to stop
    stored: [web, v2, {metadata: {generation: 2}, spec: {strategy: {type: Recreate}},
      status: {observedGeneration: 2,
        conditions: [{type: Progressing, reason: NewReplicaSetAvailable, lastUpdateTime: "2026-03-14T09:00:39Z",
          message: 'ReplicaSet "web-v1" has successfully progressed.'}]}}]
    related: [*drained]
    now: "2026-03-14T09:12:00Z"
    state: RollingOut

  - name: a first install that is edited before it works is no way back
    stored: [web, v2, {metadata: {generation: 2},
      status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:00:01Z",
          message: 'ReplicaSet "web-v1" is progressing.'}, {type: Available, status: "False", lastTransitionTime: "2026-03-14T09:00:00Z"}]}}]
    related:
      - [set, v1, set-v1, no-1, {metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}, spec: {replicas: 1}, status: {replicas: 1}}]
    now: "2026-03-14T09:00:10Z"
    state: Unobserved
    writes: [{patch: v9, verdict: Deny, neverSays: go back}]

  - name: an unfinished undo that is itself undone is no way back
    stored: [web, v2, {metadata: {generation: 4}, spec: {strategy: {rollingUpdate: {maxUnavailable: 1, maxSurge: 0}}},
      status: {observedGeneration: 3, replicas: 1, updatedReplicas: 1,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:01:34Z"}]}}]
    related: [*recreate-back-1, *recreate-back-2]
    now: "2026-03-14T09:01:40Z"
    state: Unobserved
    writes: [{patch: v9, verdict: Deny, neverSays: go back}]

  - name: a quota refuses the second new pod while the first is starting
    stored: [web, v2, {metadata: {generation: 2}, spec: {replicas: 2},
      status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, availableReplicas: 1,
        conditions: [{type: Progressing, reason: ReplicaSetUpdated, lastUpdateTime: "2026-03-14T09:00:30Z"}]}}]
    related:
      - *serving
      - [set, v2, set-v2, no-2, {metadata: {creationTimestamp: "2026-03-14T09:00:26Z"}, spec: {replicas: 2},
        status: {replicas: 1, conditions: [{type: ReplicaFailure, status: "True", message: exceeded quota}]}}]
    now: "2026-03-14T09:01:12Z"
    state: RollingOut
