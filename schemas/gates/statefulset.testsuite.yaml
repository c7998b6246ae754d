# Recorded from Kubernetes 1.34.3 with a real kubelet, and cut to the fields that the gate reads. Hashes
# are replaced by names and times are shifted. A case that refers back to another varies that recording.
apiVersion: upgradegate/v1
kind: GateSuite
gate: statefulset

objects:
  web: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web, namespace: shop, uid: web, labels: {upgradegate/gate: enabled}},
    spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {terminationGracePeriodSeconds: 3}}}}
  revision: {apiVersion: apps/v1, kind: ControllerRevision, metadata: {namespace: shop, labels: {app: web}, ownerReferences: [{uid: web}]},
    data: {spec: {template: {"$patch": replace, metadata: {labels: {app: web}}, spec: {terminationGracePeriodSeconds: 3}}}}}
  pod: {apiVersion: v1, kind: Pod, metadata: {namespace: shop, labels: {app: web}, ownerReferences: [{uid: web}]}}
  refused: {apiVersion: v1, kind: Event, metadata: {name: refused, namespace: shop}, involvedObject: {uid: web}, reason: FailedCreate}
  unpullable: {status: {containerStatuses: [{state: {waiting: {reason: ErrImagePull}}}]}}
  restarted: {spec: {template: &restarted {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: "2026-03-14T09:02:00Z"}}}}}
  v1: {spec: {template: {spec: {containers: [{name: app, image: app:v1}]}}}}
  v2: {spec: {template: {spec: {containers: [{name: app, image: app:v2}]}}}}
  v3: {spec: {template: {spec: {containers: [{name: app, image: app:v3}]}}}}
  v9: {spec: {template: {spec: {containers: [{name: app, image: app:v9}]}}}}
  typo: {spec: {template: {spec: {containers: [{name: app, image: app:typo}]}}}}
  revision-v1: {metadata: {name: web-v1}, data: {spec: {template: {spec: {containers: [{name: app, image: app:v1}]}}}}}
  revision-v2: {metadata: {name: web-v2}, data: {spec: {template: {spec: {containers: [{name: app, image: app:v2}]}}}}}
  revision-v3: {metadata: {name: web-v3}, data: {spec: {template: {spec: {containers: [{name: app, image: app:v3}]}}}}}
  revision-typo: {metadata: {name: web-typo}, data: {spec: {template: {spec: {containers: [{name: app, image: app:typo}]}}}}}
  of-v1: {metadata: {labels: {controller-revision-hash: web-v1}}}
  of-v2: {metadata: {labels: {controller-revision-hash: web-v2}}}
  of-v3: {metadata: {labels: {controller-revision-hash: web-v3}}}
  of-typo: {metadata: {labels: {controller-revision-hash: web-typo}}}

cases:
  - name: rolled out, which takes no lookup to see
    stored: [web, v1, {metadata: {generation: 1}, spec: {replicas: 2},
      status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, currentRevision: web-v1, updateRevision: web-v1}}]
    unreadable: [controllerrevisions, pods]
    state: Complete
    writes:
      - {patch: v9, verdict: Allow}
      - {patch: [v9, {spec: {updateStrategy: {rollingUpdate: {partition: 2}}}}], verdict: Warn, says: until it is lowered}

  - name: scaled a moment ago
    stored: [web, v1, {metadata: {generation: 2}, spec: {replicas: 3},
      status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, currentRevision: web-v1, updateRevision: web-v1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
    now: "2026-03-14T09:01:28Z"
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: scaling up
    stored: [web, v1, {metadata: {generation: 2}, spec: {replicas: 3},
      status: {observedGeneration: 2, replicas: 3, updatedReplicas: 3, readyReplicas: 2, currentRevision: web-v1, updateRevision: web-v1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:01Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:22Z"}]}}]
      - [pod, of-v1, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:00:42Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:02Z"}]}}]
      - [pod, of-v1, {metadata: {name: web-2, creationTimestamp: "2026-03-14T09:01:29Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:29Z"}]}}]
    now: "2026-03-14T09:01:37Z"
    state: Complete

  - name: a pod that is no longer ready holds up the next rollout
    stored: [web, v1, {metadata: {generation: 1}, spec: {replicas: 2},
      status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:01Z"},
        status: {startTime: "2026-03-14T09:00:03Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:15Z"}]}}]
      - [pod, of-v1, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:00:42Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:02Z"}]}}]
    now: "2026-03-14T09:01:22Z"
    state: Complete
    writes: [{patch: v9, verdict: Warn, says: "delete web-0 if it stays unready (kubectl -n shop delete pod web-0)"}]

  - name: scaling up just after an undo
    stored: [web, v1, {metadata: {generation: 4}, spec: {replicas: 3, podManagementPolicy: Parallel},
      status: {observedGeneration: 4, replicas: 3, updatedReplicas: 3, readyReplicas: 2, currentRevision: web-v1, updateRevision: web-v1}}]
    related:
      - [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:43Z"}}]
      - [revision, revision-v1, {revision: 3, metadata: {creationTimestamp: "2026-03-14T09:00:01Z", managedFields: [{time: "2026-03-14T09:01:15Z"}]}}]
      - [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:01Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:32Z"}]}}]
      - [pod, of-v1, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:01:26Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:36Z"}]}}]
      - [pod, of-v1, {metadata: {name: web-2, creationTimestamp: "2026-03-14T09:01:39Z"},
        status: {startTime: "2026-03-14T09:01:40Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:40Z"}]}}]
    now: "2026-03-14T09:01:45Z"
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: updated down to its partition
    stored: &parked [web, v2, {metadata: {generation: 2}, spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}},
      status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, readyReplicas: 2, currentRevision: web-v1, updateRevision: web-v2}}]
    related:
      - &parked-1 [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - &parked-2 [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:53Z"}}]
      - &parked-3 [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:00Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:31Z"}]}}]
      - &parked-4 [pod, of-v2, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:01:04Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:21Z"}]}}]
    now: "2026-03-14T09:01:28Z"
    state: Complete
    writes:
      - {name: only the canary is replaced, patch: v9, verdict: Allow}
      - {name: every pod is replaced, patch: [v9, {spec: {updateStrategy: {rollingUpdate: {partition: 0}}}}], verdict: Allow}
      - name: the canary would be left behind
        patch: &third [v9, {spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}}]
        verdict: Deny
        says:
          - would leave pods on three
          - It stops at partition 1, and pods below that stay on app:v1
          - Lower the partition in this write
          - go back to app:v1 (
      - {name: an override, patch: [v9, {metadata: {annotations: {upgradegate/override-to: app:v9}}}, {spec: {replicas: 3,
          updateStrategy: {rollingUpdate: {partition: 2}}}}], verdict: Override}
      - {name: the old template makes no third, patch: [v1, {spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}}], verdict: Allow}

  - name: the same, with no right to read pods
    stored: *parked
    related: [*parked-1, *parked-2]
    unreadable: [pods]
    now: "2026-03-14T09:01:28Z"
    state: Complete
    writes:
      - {patch: v9, verdict: Allow}
      - {patch: *third, verdict: Deny, says: would leave pods on three}

  - name: its partition was then raised above the canary
    stored: [web, v2, {metadata: {generation: 3}, spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 2}}},
      status: {observedGeneration: 3, replicas: 2, updatedReplicas: 1, readyReplicas: 2, currentRevision: web-v1, updateRevision: web-v2}}]
    related: [*parked-1, *parked-2, *parked-3, *parked-4]
    now: "2026-03-14T09:01:28Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny, says: would leave pods on three}
      - {patch: [v9, {spec: {updateStrategy: {rollingUpdate: {partition: 1}}}}], verdict: Allow}

  - name: scaling up above its partition
    stored: [web, v2, {metadata: {generation: 3}, spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 1}}},
      status: {observedGeneration: 3, replicas: 3, updatedReplicas: 2, readyReplicas: 2, currentRevision: web-v1, updateRevision: web-v2}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:53Z"}}]
      - [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:00Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:31Z"}]}}]
      - [pod, of-v2, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:01:04Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:21Z"}]}}]
      - [pod, of-v2, {metadata: {name: web-2, creationTimestamp: "2026-03-14T09:01:29Z"},
        status: {startTime: "2026-03-14T09:01:31Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:31Z"}]}}]
    now: "2026-03-14T09:01:38Z"
    state: Complete

  - name: OnDelete rolls nothing out
    stored: [web, v2, {metadata: {generation: 2}, spec: {updateStrategy: {type: OnDelete}},
      status: {observedGeneration: 2, replicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v2}}]
    unreadable: [controllerrevisions, pods]
    state: Complete
    writes: [{patch: v9, verdict: Warn, says: keeps its template until it is deleted}]

  - name: nor does it wait to be observed
    stored: [web, v2, {metadata: {generation: 2}, spec: {updateStrategy: {type: OnDelete}},
      status: {observedGeneration: 2, replicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v2}}, {metadata: {generation: 3}}]
    unreadable: [controllerrevisions, pods]
    state: Complete

  - name: edited a moment ago
    stored: [web, v2, {metadata: {generation: 4}, spec: {replicas: 2},
      status: {observedGeneration: 3, replicas: 2, updatedReplicas: 2, readyReplicas: 2, currentRevision: web-v1, updateRevision: web-v1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:01Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:22Z"}]}}]
      - [pod, of-v1, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:00:42Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:02Z"}]}}]
    now: "2026-03-14T09:01:47Z"
    state: Unobserved
    writes:
      - {patch: v9, verdict: Deny, says: "go back to app:v1 ("}
      - {patch: v1, verdict: Warn, says: going back}

  - name: a first install
    stored: [web, v1, {metadata: {generation: 1}, spec: {replicas: 2},
      status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, currentRevision: web-v1, updateRevision: web-v1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:01Z"},
        status: {startTime: "2026-03-14T09:00:03Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:03Z"}]}}]
    now: "2026-03-14T09:00:37Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, neverSays: go back}]

  - name: a rolling update
    stored: &rolling [web, v2, {metadata: {generation: 4}, spec: {replicas: 2},
      status: {observedGeneration: 4, replicas: 2, updatedReplicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v2}}]
    related:
      - &rolling-1 [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - &rolling-2 [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:01:47Z"}}]
      - &rolling-3 [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:01Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:22Z"}]}}]
      - &rolling-4 [pod, of-v2, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:01:59Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:59Z"}],
          containerStatuses: [{state: {waiting: {reason: ContainerCreating}}}]}}]
    now: "2026-03-14T09:02:02Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny,
        says: ["(of 2, 1 are updated and 1 are ready)", "go back to app:v1 (kubectl -n shop rollout undo statefulset/web --to-revision=1)"]}
      - {patch: v1, verdict: Warn, says: [going back, delete pod web-1]}
      - {patch: [v1, {spec: {template: {metadata: {annotations: {new: "yes"}}}}}], verdict: Deny, says: cannot move to app:v1 with other settings}
      - {patch: [v1, {spec: {template: {metadata: {labels: {new: "yes"}}}}}], verdict: Deny}
      - {patch: [v9, {metadata: {annotations: {upgradegate/override-to: app:v9}}}], verdict: Override}

  - name: the same, with no right to read pods
    stored: *rolling
    related: [*rolling-1, *rolling-2, *rolling-3, *rolling-4]
    unreadable: [pods]
    now: "2026-03-14T09:13:02Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, says: go back to app:v1 if that worked}]

  - name: a pod is not ready after ten minutes
    stored: *rolling
    related: [*rolling-1, *rolling-2, *rolling-3, *rolling-4]
    now: "2026-03-14T09:13:02Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: has been unready for over 600 seconds}]

  - name: its probe allows it longer
    stored: [web, v2, {metadata: {generation: 4}, spec: {replicas: 2},
      status: {observedGeneration: 4, replicas: 2, updatedReplicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v2}},
      {spec: {template: {spec: {containers: [{name: app, image: app:v2, startupProbe: {failureThreshold: 30, periodSeconds: 10}}]}}}}]
    related:
      - *rolling-1
      - [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:01:47Z"}},
        {data: {spec: {template: {spec: {containers: [{name: app, image: app:v2, startupProbe: {failureThreshold: 30, periodSeconds: 10}}]}}}}}]
      - *rolling-3
      - *rolling-4
    now: "2026-03-14T09:13:02Z"
    state: RollingOut

  - name: Helm rolls back to the release before, which never finished
    stored: [web, v3, {metadata: {generation: 7}, spec: {replicas: 2, podManagementPolicy: Parallel},
      status: {observedGeneration: 7, replicas: 2, updatedReplicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v3}}]
    related:
      - [revision, revision-v1, {revision: 3, metadata: {creationTimestamp: "2026-03-14T09:00:01Z", managedFields: [{time: "2026-03-14T09:01:15Z"}]}}]
      - [revision, revision-v2, {revision: 4, metadata: {creationTimestamp: "2026-03-14T09:00:43Z", managedFields: [{time: "2026-03-14T09:02:02Z"}]}}]
      - [revision, revision-v3, {revision: 5, metadata: {creationTimestamp: "2026-03-14T09:02:08Z"}}]
      - [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:01Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:32Z"}]}}]
      - [pod, of-v3, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:02:11Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:02:11Z"}]}}]
    now: "2026-03-14T09:02:19Z"
    state: RollingOut
    writes:
      - {patch: v2, verdict: Warn, says: going back}
      - {patch: v1, verdict: Warn, says: going back}
      - {patch: v9, verdict: Deny, says: "go back to app:v1 ("}

  - name: just after an undo
    stored: &just-undone [web, v1, {metadata: {generation: 3}, spec: {replicas: 2, podManagementPolicy: Parallel},
      status: {observedGeneration: 3, replicas: 2, updatedReplicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v1}}]
    related:
      - &just-undone-1 [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:43Z"}}]
      - &just-undone-2 [revision, revision-v1,
        {revision: 3, metadata: {creationTimestamp: "2026-03-14T09:00:01Z", managedFields: [{time: "2026-03-14T09:01:15Z"}]}}]
      - &just-undone-3 [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:01Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:32Z"}]}}]
      - &just-undone-4 [pod, of-v2, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:01:00Z", deletionTimestamp: "2026-03-14T09:01:19Z"},
        status: {startTime: "2026-03-14T09:01:01Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:01Z"}]}}]
    now: "2026-03-14T09:01:17Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, neverSays: go back}]

  - name: the same, with no right to read pods
    stored: *just-undone
    related: [*just-undone-1, *just-undone-2, *just-undone-3, *just-undone-4]
    unreadable: [pods]
    now: "2026-03-14T09:12:17Z"
    state: RollingOut

  - name: the last pod of an undo is starting
    stored: [web, v1, {metadata: {generation: 3}, spec: {replicas: 2, podManagementPolicy: Parallel},
      status: {observedGeneration: 3, replicas: 2, updatedReplicas: 2, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v1}}]
    related:
      - [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:43Z"}}]
      - [revision, revision-v1, {revision: 3, metadata: {creationTimestamp: "2026-03-14T09:00:01Z", managedFields: [{time: "2026-03-14T09:01:15Z"}]}}]
      - [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:01Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:32Z"}]}}]
      - [pod, of-v1, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:01:26Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:26Z"}],
          containerStatuses: [{state: {waiting: {reason: ContainerCreating}}}]}}]
    now: "2026-03-14T09:01:28Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}]

  - name: the pod above its partition is starting
    stored: &canary [web, v2, {metadata: {generation: 2}, spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}},
      status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v2}}]
    related:
      - &canary-1 [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - &canary-2 [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:53Z"}}]
      - &canary-3 [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:00Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:31Z"}]}}]
      - &canary-4 [pod, of-v2, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:01:04Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:04Z"}]}}]
    now: "2026-03-14T09:01:20Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny}]

  - name: the same, with no right to read pods
    stored: *canary
    related: [*canary-1, *canary-2, *canary-3, *canary-4]
    unreadable: [pods]
    now: "2026-03-14T09:01:20Z"
    state: RollingOut

  - name: the pod above its partition cannot start
    stored: [web, typo, {metadata: {generation: 5}, spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}},
      status: {observedGeneration: 5, replicas: 2, updatedReplicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-typo}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:53Z"}}]
      - [revision, revision-typo, {revision: 3, metadata: {creationTimestamp: "2026-03-14T09:01:49Z"}}]
      - [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:00Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:31Z"}]}}]
      - [pod, of-typo, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:02:00Z"},
        status: {startTime: "2026-03-14T09:02:01Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:02:01Z"}],
          containerStatuses: [{state: {waiting: {reason: ErrImageNeverPull,
                message: 'Container image "app:typo" is not present with pull policy of Never'}}}]}}]
    now: "2026-03-14T09:02:10Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: ErrImageNeverPull}]

  - name: a mistyped image
    stored: [web, typo, {metadata: {generation: 5}, spec: {replicas: 2},
      status: {observedGeneration: 5, replicas: 2, updatedReplicas: 1, readyReplicas: 1, currentRevision: web-v2, updateRevision: web-typo}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:01:47Z"}}]
      - [revision, revision-typo, {revision: 3, metadata: {creationTimestamp: "2026-03-14T09:02:34Z"}}]
      - [pod, of-v2, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:02:20Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:02:29Z"}]}}]
      - [pod, of-typo, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:02:39Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:02:39Z"}],
          containerStatuses: [{state: {waiting: {reason: ErrImageNeverPull,
                message: 'Container image "app:typo" is not present with pull policy of Never'}}}]}}]
    now: "2026-03-14T09:02:45Z"
    state: Blocked
    writes:
      - {patch: v9, verdict: Warn, says: ["pod web-1, which reports ErrImageNeverPull", delete pod web-1]}
      - {patch: v2, verdict: Warn, says: delete pod web-1}

  - name: OrderedReady keeps the broken pod after a revert
    stored: [web, v2, {metadata: {generation: 6}, spec: {replicas: 2},
      status: {observedGeneration: 6, replicas: 2, updatedReplicas: 1, readyReplicas: 1, currentRevision: web-v2, updateRevision: web-v2}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - [revision, revision-typo, {revision: 3, metadata: {creationTimestamp: "2026-03-14T09:02:34Z"}}]
      - [revision, revision-v2, {revision: 4, metadata: {creationTimestamp: "2026-03-14T09:01:47Z", managedFields: [{time: "2026-03-14T09:02:45Z"}]}}]
      - [pod, of-v2, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:02:20Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:02:29Z"}]}}]
      - [pod, of-typo, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:02:39Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:02:39Z"}],
          containerStatuses: [{state: {waiting: {reason: ErrImageNeverPull,
                message: 'Container image "app:typo" is not present with pull policy of Never'}}}]}}]
    now: "2026-03-14T09:02:49Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: delete pod web-1}]

  - name: a mistyped first install
    stored: [web, typo, {metadata: {generation: 1}, spec: {replicas: 2},
      status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, currentRevision: web-typo, updateRevision: web-typo}}]
    related:
      - [revision, revision-typo, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - [pod, of-typo, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:01Z"},
        status: {startTime: "2026-03-14T09:00:02Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:02Z"}],
          containerStatuses: [{state: {waiting: {reason: ErrImageNeverPull,
                message: 'Container image "app:typo" is not present with pull policy of Never'}}}]}}]
    now: "2026-03-14T09:00:17Z"
    state: Blocked
    writes: [{patch: v1, verdict: Warn, says: delete pod web-0}]

  - name: a first install that never worked is not advised
    stored: [web, v1, {metadata: {generation: 2}, spec: {replicas: 2},
      status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, currentRevision: web-typo, updateRevision: web-v1}}]
    related:
      - [revision, revision-typo, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - [revision, revision-v1, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:18Z"}}]
      - [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:28Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:28Z"}]}}]
    now: "2026-03-14T09:00:38Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, neverSays: go back}]

  - name: no pod has been created for over a minute
    stored: [web, v1, {metadata: {generation: 1}, status: {observedGeneration: 1, replicas: 0, currentRevision: web-v1, updateRevision: web-v1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
    now: "2026-03-14T09:01:35Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: its next pod to be created}]

  - name: a quota refuses the last pod above its partition
    stored: &short [web, v2, {metadata: {generation: 3}, spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 1}}},
      status: {observedGeneration: 3, replicas: 2, updatedReplicas: 1, readyReplicas: 2, currentRevision: web-v1, updateRevision: web-v2}}]
    related:
      - &short-1 [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:18Z"}}]
      - &short-2 [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:31Z"}}]
      - &short-3 [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:18Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:22Z"}]}}]
      - &short-4 [pod, of-v2, {metadata: {name: web-2, creationTimestamp: "2026-03-14T09:00:34Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:36Z"}]}}]
      - [refused, {metadata: {creationTimestamp: "2026-03-14T09:00:39Z"}, lastTimestamp: "2026-03-14T09:02:01Z",
        message: 'create Pod web-1 in StatefulSet web failed error: pods "web-1" is forbidden: exceeded quota: q'}]
      - [refused, {metadata: {name: other, creationTimestamp: "2026-03-14T09:00:50Z"}, lastTimestamp: "2026-03-14T09:02:01Z",
        involvedObject: {uid: other}, message: of another object}]
    now: "2026-03-14T09:02:22Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: "exceeded quota: q"}]

  - name: a quota refuses a pod that was added long after the rollout
    stored: *short
    related:
      - *short-1
      - *short-2
      - *short-3
      - *short-4
      - [refused, {metadata: {creationTimestamp: "2026-03-14T09:20:00Z"}, lastTimestamp: "2026-03-14T09:20:00Z", message: exceeded quota}]
    now: "2026-03-14T09:22:22Z"
    state: Complete

  - name: only a setting changes
    stored: [web, v1, {metadata: {generation: 4}, spec: {replicas: 2, template: &configured {metadata: {annotations: {checksum: b}}}},
      status: {observedGeneration: 4, replicas: 2, updatedReplicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v2}}]
    related:
      - *rolling-1
      - [revision, revision-v1, {revision: 2, metadata: {name: web-v2, creationTimestamp: "2026-03-14T09:01:47Z"}, data: {spec: {template: *configured}}}]
      - *rolling-3
      - *rolling-4
    now: "2026-03-14T09:02:02Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, says: [revision 2 of app:v1 is still rolling out, go back to revision 1 of app:v1 (]}]

  - name: restarted during a rolling update
    stored: &restarting [web, v2, restarted, {metadata: {generation: 5}, spec: {replicas: 2},
      status: {observedGeneration: 5, replicas: 2, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v3}}]
    related: &restarting-related
      - *rolling-1
      - *rolling-2
      - [revision, revision-v2, {revision: 3, metadata: {name: web-v3, creationTimestamp: "2026-03-14T09:02:00Z"},
        data: {spec: {template: *restarted}}}]
      - *rolling-3
      - *rolling-4
    record: {since: "2026-03-14T09:01:20Z", by: pipeline}
    now: "2026-03-14T09:02:05Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny, says: ["since 2026-03-14T09:01:20Z", go back to app:v1, --to-revision=1]}
      - {name: Helm rolls back and leaves the marker, patch: v1, verdict: Warn, says: going back}

  - name: restarted at its partition, which was then lowered
    stored: *restarting
    related: *restarting-related
    record: {restarted: true}
    now: "2026-03-14T09:02:05Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, says: its pods of an earlier template}]

  - name: a restart that stopped at the partition is no second template
    stored: [web, v1, restarted, {metadata: {generation: 3}, spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}},
      status: {observedGeneration: 3, replicas: 2, updatedReplicas: 1, readyReplicas: 2, currentRevision: web-v1, updateRevision: web-v2}}]
    related:
      - *parked-1
      - [revision, revision-v1, {revision: 2, metadata: {name: web-v2, creationTimestamp: "2026-03-14T09:00:53Z"}, data: {spec: {template: *restarted}}}]
      - *parked-3
      - *parked-4
    now: "2026-03-14T09:01:28Z"
    state: Complete
    writes: [{patch: *third, verdict: Allow}]

  # The rest are model-labelled, not recorded. Each is decided by one clause that no recording depends on.
  - name: created a moment ago, which takes no lookup to see
    stored: [web, v1, {metadata: {generation: 1}}]
    unreadable: [controllerrevisions]
    state: Unobserved

  - name: nor does a rolling update
    stored: *rolling
    unreadable: [controllerrevisions, pods]
    state: RollingOut

  - name: the last pod of a first install is starting
    stored: [web, v1, {metadata: {generation: 1}, spec: {replicas: 2},
      status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v1}}]
    related:
      - *parked-1
      - *parked-3
      - [pod, of-v1, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:00:32Z"}}]
    now: "2026-03-14T09:00:40Z"
    state: RollingOut

  - name: in parallel, the first pod may be the last to start
    stored: [web, v1, {metadata: {generation: 1}, spec: {replicas: 2, podManagementPolicy: Parallel},
      status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v1}}]
    related:
      - *parked-1
      - [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - [pod, of-v1, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:00:00Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:20Z"}]}}]
    now: "2026-03-14T09:00:40Z"
    state: RollingOut

  - name: its last old pod has gone, and the new one is yet to be made
    stored: [web, v2, {metadata: {generation: 2}, spec: {replicas: 2},
      status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v2}}]
    related: [*parked-1, *parked-2, *parked-4]
    now: "2026-03-14T09:01:28Z"
    state: RollingOut

  - name: the same, above a partition
    stored: [web, v2, {metadata: {generation: 2}, spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}},
      status: {observedGeneration: 2, replicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v2}}]
    related: [*parked-1, *parked-2, *parked-3]
    now: "2026-03-14T09:01:00Z"
    state: RollingOut

  - name: its partition is above every pod
    stored: &staged [web, v2, {metadata: {generation: 2}, spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 2}}},
      status: {observedGeneration: 2, replicas: 2, readyReplicas: 2, currentRevision: web-v1, updateRevision: web-v2}}]
    related:
      - *parked-1
      - *parked-2
      - *parked-3
      - &old-1 [pod, of-v1, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:00:32Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:45Z"}]}}]
    now: "2026-03-14T09:01:00Z"
    state: Complete

  - name: lowering that partition needs no revisions
    stored: *staged
    related: [*parked-3, *old-1]
    unreadable: [controllerrevisions]
    now: "2026-03-14T09:01:00Z"
    writes: [{patch: [v9, {spec: {updateStrategy: {rollingUpdate: {partition: 0}}}}], verdict: Allow}]

  - name: one of two pods above its partition is updated, with no right to read pods
    stored: &one-of-two [web, v2, {metadata: {generation: 2}, spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 1}}},
      status: {observedGeneration: 2, replicas: 3, updatedReplicas: 1, readyReplicas: 3, currentRevision: web-v1, updateRevision: web-v2}}]
    related: [*parked-1, *parked-2]
    unreadable: [pods]
    now: "2026-03-14T09:01:28Z"
    state: RollingOut

  - name: both are, and one is being evicted
    stored: *one-of-two
    related:
      - *parked-1
      - *parked-2
      - *parked-3
      - *parked-4
      - [pod, of-v2, {metadata: {name: web-2, creationTimestamp: "2026-03-14T09:00:55Z", deletionTimestamp: "2026-03-14T09:05:03Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:02Z"}]}}]
    now: "2026-03-14T09:05:00Z"
    state: Complete

  - name: a pod is being evicted, with no right to read pods
    stored: [web, v1, {metadata: {generation: 2}, spec: {replicas: 2},
      status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, readyReplicas: 2, currentRevision: web-v1, updateRevision: web-v1}}]
    related: [*parked-1]
    unreadable: [pods]
    now: "2026-03-14T09:05:00Z"
    state: Complete

  - name: with no right to read pods, an unready canary is not held for ever
    stored: *canary
    related: [*canary-1, *canary-2]
    unreadable: [pods]
    now: "2026-03-14T09:12:00Z"
    state: Complete

  - name: undone before any pod was replaced, while one is unready
    stored: [web, v1, {metadata: {generation: 3}, spec: {replicas: 2},
      status: {observedGeneration: 3, replicas: 2, updatedReplicas: 2, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v1}}]
    related:
      - *just-undone-1
      - *just-undone-2
      - *just-undone-3
      - [pod, of-v1, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:00:33Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:40Z"}]}}]
    now: "2026-03-14T09:01:20Z"
    state: Complete

  - name: a canary would be left behind, however long ago it stopped
    stored: *parked
    related: [*parked-1, *parked-2, *parked-3, *parked-4]
    now: "2026-03-14T09:10:00Z"
    writes: [{patch: *third, verdict: Deny, says: would leave pods on three}]

  - name: or while it is starting
    stored: *canary
    related: [*canary-1, *canary-2, *canary-3, *canary-4]
    now: "2026-03-14T09:01:20Z"
    writes: [{patch: *third, verdict: Deny, says: would leave pods on three}]

  - name: but not if it cannot start
    stored: *canary
    related:
      - *parked-1
      - *parked-2
      - *parked-3
      - &broken-1 [pod, of-v2, unpullable, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:01:04Z"}}]
    now: "2026-03-14T09:01:20Z"
    writes: [{patch: *third, verdict: Warn, says: ErrImagePull}]

  - name: nor if the next pod is refused
    stored: *short
    related:
      - *short-1
      - *short-2
      - *short-3
      - *short-4
      - &refusal [refused, {metadata: {creationTimestamp: "2026-03-14T09:00:39Z"}, lastTimestamp: "2026-03-14T09:00:45Z", message: exceeded quota}]
    now: "2026-03-14T09:02:22Z"
    writes: [{patch: [v9, {spec: {updateStrategy: {rollingUpdate: {partition: 3}}}}], verdict: Warn, says: exceeded quota}]

  - name: the last pod above its partition has only just been refused
    stored: *short
    related: [*short-1, *short-2, *short-3, *short-4, *refusal]
    now: "2026-03-14T09:00:50Z"
    state: Complete

  - name: a pod that was refused at first has been made
    stored: *parked
    related:
      - *parked-1
      - *parked-2
      - *parked-3
      - *parked-4
      - [refused, {metadata: {creationTimestamp: "2026-03-14T09:00:57Z"}, lastTimestamp: "2026-03-14T09:01:00Z", message: exceeded quota}]
    now: "2026-03-14T09:10:00Z"
    state: Complete

  - name: in parallel, a broken new pod blocks
    stored: &parallel [web, v2, {metadata: {generation: 2}, spec: {replicas: 2, podManagementPolicy: Parallel},
      status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v2}}]
    related: [*parked-1, *parked-2, *parked-3, *broken-1]
    now: "2026-03-14T09:01:20Z"
    state: Blocked

  - name: a broken old one does not
    stored: [web, v2, {metadata: {generation: 2}, spec: {replicas: 2, podManagementPolicy: Parallel},
      status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, currentRevision: web-v1, updateRevision: web-v2}}]
    related:
      - *parked-1
      - *parked-2
      - [pod, of-v1, unpullable, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - *canary-4
    now: "2026-03-14T09:01:20Z"
    state: RollingOut

  - name: unless it never terminates
    stored: *parallel
    related:
      - *parked-1
      - *parked-2
      - [pod, of-v1, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:00:00Z", deletionTimestamp: "2026-03-14T09:01:25Z"}}]
      - *parked-4
    now: "2026-03-14T09:12:00Z"
    state: Blocked

  - name: only restarted
    stored: [web, v2, restarted, {metadata: {generation: 3}, spec: {replicas: 2},
      status: {observedGeneration: 3, replicas: 2, updatedReplicas: 1, readyReplicas: 1, currentRevision: web-v2, updateRevision: web-v3}}]
    related:
      - *parked-1
      - *parked-2
      - &restart [revision, revision-v2, {revision: 3, metadata: {name: web-v3, creationTimestamp: "2026-03-14T09:02:00Z"},
        data: {spec: {template: *restarted}}}]
      - [pod, of-v2, {metadata: {name: web-0, creationTimestamp: "2026-03-14T09:01:25Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:40Z"}]}}]
      - [pod, of-v3, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:02:03Z"}}]
    record: {restarted: true}
    now: "2026-03-14T09:02:05Z"
    state: Complete

  - name: restarted under OnDelete, with a pod of an earlier template
    stored: [web, v2, restarted, {metadata: {generation: 3}, spec: {replicas: 1, updateStrategy: {type: OnDelete}},
      status: {observedGeneration: 3, replicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v3}}]
    related: [*parked-1, *parked-2, *parked-3, *restart]
    record: {restarted: true}
    now: "2026-03-14T09:02:05Z"
    state: Complete

  - name: a restart resumed an upgrade, whose pod cannot start
    stored: [web, v2, restarted, {metadata: {generation: 4}, spec: {replicas: 2},
      status: {observedGeneration: 4, replicas: 2, updatedReplicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v3}}]
    related:
      - *parked-1
      - *parked-2
      - *parked-3
      - *restart
      - [pod, of-v3, unpullable, {metadata: {name: web-1, creationTimestamp: "2026-03-14T09:02:03Z"}}]
    record: {restarted: true}
    now: "2026-03-14T09:02:10Z"
    state: Blocked

  - name: or is never made
    stored: [web, v2, restarted, {metadata: {generation: 4}, spec: {replicas: 2},
      status: {observedGeneration: 4, replicas: 1, readyReplicas: 1, currentRevision: web-v1, updateRevision: web-v3}}]
    related: [*parked-1, *parked-2, *parked-3, *restart]
    record: {restarted: true}
    now: "2026-03-14T09:05:00Z"
    state: Blocked
