# Recorded from Kubernetes 1.34.3 with a real kubelet, and cut to the fields that the gate reads. Hashes
# are replaced by names and times are shifted. A case that refers back to another varies that recording.
apiVersion: upgradegate/v1
kind: GateSuite
gate: daemonset

objects:
  web: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: web, namespace: shop, uid: web, labels: {upgradegate/gate: enabled}},
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {terminationGracePeriodSeconds: 3}}}}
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
  revision-v1: {metadata: {name: web-v1, labels: {controller-revision-hash: v1}},
    data: {spec: {template: {spec: {containers: [{name: app, image: app:v1}]}}}}}
  revision-v2: {metadata: {name: web-v2, labels: {controller-revision-hash: v2}},
    data: {spec: {template: {spec: {containers: [{name: app, image: app:v2}]}}}}}
  revision-v3: {metadata: {name: web-v3, labels: {controller-revision-hash: v3}},
    data: {spec: {template: {spec: {containers: [{name: app, image: app:v3}]}}}}}
  revision-v9: {metadata: {name: web-v9, labels: {controller-revision-hash: v9}},
    data: {spec: {template: {spec: {containers: [{name: app, image: app:v9}]}}}}}
  revision-typo: {metadata: {name: web-typo, labels: {controller-revision-hash: typo}},
    data: {spec: {template: {spec: {containers: [{name: app, image: app:typo}]}}}}}
  of-v1: {metadata: {labels: {controller-revision-hash: v1}}}
  of-v2: {metadata: {labels: {controller-revision-hash: v2}}}
  of-v3: {metadata: {labels: {controller-revision-hash: v3}}}
  of-typo: {metadata: {labels: {controller-revision-hash: typo}}}

cases:
  - name: rolled out, which takes no lookup to see
    stored: [web, v1, {metadata: {generation: 1},
      status: {observedGeneration: 1, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1, numberAvailable: 1}}]
    unreadable: [controllerrevisions, pods]
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: edited a moment ago, but not its template
    stored: [web, v1, {metadata: {generation: 2},
      status: {observedGeneration: 1, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1, numberAvailable: 1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:01Z"}}]
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:01Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:35Z"}]}}]
    now: "2026-03-14T09:00:43Z"
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: a pod is no longer ready
    stored: [web, v2,
      {metadata: {generation: 3}, status: {observedGeneration: 3, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:01Z"}}]
      - [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:47Z"}}]
      - [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:57Z"},
        status: {startTime: "2026-03-14T09:00:58Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:27Z"}]}}]
    now: "2026-03-14T09:01:31Z"
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: a pod starts long after the rollout, as on a new node
    stored: &new-node [web, v2,
      {metadata: {generation: 3}, status: {observedGeneration: 3, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1}}]
    related:
      - &new-node-1 [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:01Z"}}]
      - &new-node-2 [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:47Z"}}]
      - &new-node-3 [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:01:58Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:58Z"}]}}]
    now: "2026-03-14T09:02:09Z"
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: an evicted pod has stopped, and is still listed beside its replacement
    stored: *new-node
    related:
      - *new-node-1
      - *new-node-2
      - *new-node-3
      - [pod, of-v2, {metadata: {name: web-evicted, creationTimestamp: "2026-03-14T09:00:57Z", deletionTimestamp: "2026-03-14T09:01:59Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:01:58Z"}]}}]
    now: "2026-03-14T09:01:59Z"
    state: Complete
    writes: [{patch: v9, verdict: Allow}]

  - name: OnDelete rolls nothing out
    stored: [web, v2, {metadata: {generation: 2}, spec: {updateStrategy: {type: OnDelete}},
      status: {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1, numberAvailable: 1}}]
    unreadable: [controllerrevisions, pods]
    state: Complete
    writes: [{patch: v9, verdict: Warn, says: keeps its template until it is deleted}]

  - name: edited a moment ago
    stored: [web, v2, {metadata: {generation: 3},
      status: {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1, numberAvailable: 1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:01Z"}}]
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:01Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:35Z"}]}}]
    now: "2026-03-14T09:00:46Z"
    state: Unobserved
    writes:
      - {patch: v9, verdict: Deny, says: "go back to app:v1 ("}
      - {patch: v1, verdict: Warn, says: going back}

  - name: the controller has acted, and its status is yet to show it
    stored: [web, v2, {metadata: {generation: 3},
      status: {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1, numberAvailable: 1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:01Z"}}]
      - [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:47Z"}}]
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:01Z", deletionTimestamp: "2026-03-14T09:00:51Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:35Z"}]}}]
    now: "2026-03-14T09:00:51Z"
    state: Unobserved
    writes: [{patch: v9, verdict: Deny}]

  - name: the old pod never goes, as on a lost node
    stored: [web, v2,
      {metadata: {generation: 2}, status: {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1, numberAvailable: 1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:15Z"}}]
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:00Z", deletionTimestamp: "2026-03-14T09:00:18Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:12Z"}]}}]
    now: "2026-03-14T09:11:16Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: does not terminate}]

  - name: a first install
    stored: [web, v1,
      {metadata: {generation: 1}, status: {observedGeneration: 1, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:00Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:00Z"}]}}]
    now: "2026-03-14T09:00:12Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, neverSays: go back}]

  - name: a surge
    stored: &surge [web, v2, {metadata: {generation: 2}, spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}},
      status: {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1, numberAvailable: 1}}]
    related:
      - &surge-1 [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - &surge-2 [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:26Z"}}]
      - &surge-3 [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:00Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:20Z"}]}}]
      - &surge-4 [pod, of-v2, {metadata: {name: web-b, creationTimestamp: "2026-03-14T09:00:26Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:26Z"}]}}]
    now: "2026-03-14T09:00:39Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny, says: "go back to app:v1 (kubectl -n shop rollout undo daemonset/web --to-revision=1)"}
      - {patch: v1, verdict: Warn, says: going back}
      - {patch: [v1, {spec: {template: {metadata: {annotations: {new: "yes"}}}}}], verdict: Deny, says: cannot move to app:v1 with other settings}
      - {patch: [v1, {spec: {template: {metadata: {labels: {new: "yes"}}}}}], verdict: Deny}
      - {patch: [v9, {metadata: {annotations: {upgradegate/override-to: app:v9}}}], verdict: Override}

  - name: the revisions of others are no way back
    stored: *surge
    related:
      - *surge-1
      - *surge-2
      - *surge-3
      - *surge-4
      - [revision, revision-v9, {revision: 7}, {metadata: {name: anothers, ownerReferences: [{uid: another}]}}]
      - [revision, revision-v9, {revision: 7}, {metadata: {name: orphan, ownerReferences: null}}]
      - [revision, revision-v9, {revision: 7}, {metadata: {name: elsewhere, namespace: other}}]
    now: "2026-03-14T09:00:39Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny}
      - {patch: v1, verdict: Warn, says: going back}

  - name: Helm rolls back to the release before, which never finished
    stored: [web, v3, {metadata: {generation: 3}, spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}},
      status: {observedGeneration: 3, desiredNumberScheduled: 1, currentNumberScheduled: 1, numberAvailable: 1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:26Z"}}]
      - [revision, revision-v3, {revision: 3, metadata: {creationTimestamp: "2026-03-14T09:00:40Z"}}]
      - [pod, of-v3, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:41Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:41Z"}]}}]
      - [pod, of-v1, {metadata: {name: web-b, creationTimestamp: "2026-03-14T09:00:00Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:20Z"}]}}]
    now: "2026-03-14T09:01:06Z"
    state: RollingOut
    writes:
      - {patch: v2, verdict: Warn, says: going back}
      - {patch: v1, verdict: Warn, says: going back}
      - {patch: v9, verdict: Deny, says: "go back to app:v1 ("}

  - name: its last pod is starting
    stored: &last [web, v2,
      {metadata: {generation: 3}, status: {observedGeneration: 3, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1}}]
    related:
      - &last-1 [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:01Z"}}]
      - &last-2 [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:47Z"}}]
      - &last-3 [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:57Z"},
        status: {startTime: "2026-03-14T09:00:58Z", conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:00:58Z"}]}}]
    now: "2026-03-14T09:01:16Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny, says: go back to app:v1 if that worked}
      - {patch: v1, verdict: Warn, says: going back}

  - name: an override is on record, however long that pod may take
    stored: [web, v2,
      {metadata: {generation: 3}, status: {observedGeneration: 3, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1}},
      {spec: {template: {spec: {containers: [{name: app, image: app:v2, readinessProbe: {initialDelaySeconds: 900}}]}}}}]
    related:
      - *last-1
      - [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:47Z"}},
        {data: {spec: {template: {spec: {containers: [{name: app, image: app:v2, readinessProbe: {initialDelaySeconds: 900}}]}}}}}]
      - *last-3
    now: "2026-03-14T09:12:16Z"
    state: RollingOut
    writes: [{patch: [v9, {metadata: {annotations: {upgradegate/override-to: app:v9}}}], verdict: Override}]

  - name: with no right to read pods
    stored: *last
    related: [*last-1, *last-2, *last-3]
    unreadable: [pods]
    now: "2026-03-14T09:01:16Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, says: pods is forbidden}]

  - name: with no right to read pods, that is not held for ever
    stored: *last
    related: [*last-1, *last-2, *last-3]
    unreadable: [pods]
    now: "2026-03-14T09:12:16Z"
    state: Complete

  - name: after an undo, the broken template is not advised
    stored: [web, v2,
      {metadata: {generation: 5}, status: {observedGeneration: 5, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:01Z"}}]
      - [revision, revision-typo, {revision: 3, metadata: {creationTimestamp: "2026-03-14T09:02:13Z"}}]
      - [revision, revision-v2, {revision: 4, metadata: {creationTimestamp: "2026-03-14T09:00:47Z", managedFields: [{time: "2026-03-14T09:02:28Z"}]}}]
      - [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:02:32Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:02:32Z"}]}}]
    now: "2026-03-14T09:02:39Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, neverSays: go back}]

  - name: a mistyped image
    stored: [web, typo,
      {metadata: {generation: 4}, status: {observedGeneration: 4, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:01Z"}}]
      - [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:47Z"}}]
      - [revision, revision-typo, {revision: 3, metadata: {creationTimestamp: "2026-03-14T09:02:13Z"}}]
      - [pod, of-typo, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:02:22Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:02:22Z"}],
          containerStatuses: [{state: {waiting: {reason: ErrImageNeverPull,
                message: 'Container image "app:typo" is not present with pull policy of Never'}}}]}}]
    now: "2026-03-14T09:02:28Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: "pod web-a, which reports ErrImageNeverPull"}]

  - name: no pod has been created for over a minute
    stored: [web, v1, {metadata: {generation: 1}, status: {observedGeneration: 1, desiredNumberScheduled: 1, currentNumberScheduled: 0}}]
    related:
      - [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:01Z"}}]
    now: "2026-03-14T09:01:36Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: its next pod to be created}]

  - name: a quota refuses the new pod
    stored: [web, v2, {metadata: {generation: 2}, status: {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 0}}]
    related:
      - &quota-1 [revision, revision-v1, {revision: 1, metadata: {creationTimestamp: "2026-03-14T09:00:19Z"}}]
      - &quota-2 [revision, revision-v2, {revision: 2, metadata: {creationTimestamp: "2026-03-14T09:00:25Z"}}]
      - &quota-3 [refused, {metadata: {creationTimestamp: "2026-03-14T09:00:32Z"}, lastTimestamp: "2026-03-14T09:01:51Z",
        message: 'Error creating: pods "web-6xwjn" is forbidden: exceeded quota: q'}]
    now: "2026-03-14T09:01:56Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: "exceeded quota: q"}]

  - name: the same, on the second of two nodes
    stored: [web, v2, {metadata: {generation: 2},
      status: {observedGeneration: 2, desiredNumberScheduled: 2, currentNumberScheduled: 1, updatedNumberScheduled: 1, numberAvailable: 1}}]
    related:
      - *quota-1
      - *quota-2
      - *quota-3
      - [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:27Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:29Z"}]}}]
    now: "2026-03-14T09:01:56Z"
    state: Blocked
    writes: [{patch: v9, verdict: Warn, says: "exceeded quota: q"}]

  - name: only a setting was changed, a moment ago
    stored: [web, v1, {metadata: {generation: 2}, spec: {template: {metadata: {annotations: {checksum: b}}}},
      status: {observedGeneration: 1, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1, numberAvailable: 1}}]
    related: [*quota-1]
    now: "2026-03-14T09:00:25Z"
    state: Unobserved
    writes: [{patch: v9, verdict: Deny, says: [a new revision of app:v1 has been requested, go back to revision 1 of app:v1]}]

  - name: restarted during an update
    stored: [web, v2, restarted, {metadata: {generation: 3},
      status: {observedGeneration: 3, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1}}]
    related:
      - *quota-1
      - *quota-2
      - [revision, revision-v2, {revision: 3, data: {spec: {template: *restarted}},
        metadata: {name: web-v3, labels: {controller-revision-hash: v3}, creationTimestamp: "2026-03-14T09:02:00Z"}}]
      - [pod, of-v3, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:02:03Z"},
        status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-14T09:02:03Z"}]}}]
    record: {since: "2026-03-14T09:01:20Z", by: pipeline}
    now: "2026-03-14T09:02:05Z"
    state: RollingOut
    writes:
      - {patch: v9, verdict: Deny, says: ["since 2026-03-14T09:01:20Z", go back to app:v1, --to-revision=1]}
      - {name: Helm rolls back and leaves the marker, patch: v1, verdict: Warn, says: going back}

  - name: restarted under OnDelete, which was then switched off
    stored: [web, v2, restarted, {metadata: {generation: 4},
      status: {observedGeneration: 4, desiredNumberScheduled: 1, currentNumberScheduled: 1, numberAvailable: 1}}]
    related:
      - *quota-1
      - *quota-2
      - [revision, revision-v2, {revision: 3, data: {spec: {template: *restarted}},
        metadata: {name: web-v3, labels: {controller-revision-hash: v3}, creationTimestamp: "2026-03-14T09:02:00Z"}}]
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:20Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:22Z"}]}}]
    record: {restarted: true}
    now: "2026-03-14T09:02:05Z"
    state: RollingOut
    writes: [{patch: v9, verdict: Deny, says: its pods of an earlier template}]

  # The rest are model-labelled, not recorded. Each is decided by one clause that no recording depends on.
  - name: created a moment ago, which takes no lookup to see
    stored: [web, v1, {metadata: {generation: 1}}]
    unreadable: [controllerrevisions]
    state: Unobserved

  - name: nor does a surge
    stored: *surge
    unreadable: [controllerrevisions, pods]
    state: RollingOut

  - name: with no right to read pods, a long surge is not taken for a refusal
    stored: *surge
    related: [*surge-1, *surge-2]
    unreadable: [pods]
    now: "2026-03-14T09:05:00Z"
    state: RollingOut

  - name: edited during an update, but not its template
    stored: [web, v2, {metadata: {generation: 3}, spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}},
      status: {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1, numberAvailable: 1}}]
    related: [*surge-1, *surge-2, *surge-3, *surge-4]
    now: "2026-03-14T09:00:39Z"
    state: RollingOut

  - name: edited while no node matches
    stored: [web, v1, {metadata: {generation: 2},
      status: {observedGeneration: 1, desiredNumberScheduled: 0, currentNumberScheduled: 0}}]
    related: [*last-1]
    now: "2026-03-14T09:05:00Z"
    state: Complete

  - name: a node joins just after the rollout, and the status is yet to count it
    stored: [web, v2, {metadata: {generation: 2},
      status: {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1, numberAvailable: 1}}]
    related:
      - *last-1
      - *last-2
      - &first [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:50Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:30Z"}]}}]
      - &second [pod, of-v2, {metadata: {name: web-b, creationTimestamp: "2026-03-14T09:01:33Z"}}]
    now: "2026-03-14T09:01:33Z"
    state: Complete

  - name: its last pod is starting while the first is evicted
    stored: &two [web, v2, {metadata: {generation: 2},
      status: {observedGeneration: 2, desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 1}}]
    related:
      - *last-1
      - *last-2
      - [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:50Z", deletionTimestamp: "2026-03-14T09:01:43Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:01:30Z"}]}}]
      - *second
    now: "2026-03-14T09:01:40Z"
    state: RollingOut

  - name: a node joins long after the rollout
    stored: *two
    related:
      - *last-1
      - *last-2
      - *first
      - &late [pod, of-v2, {metadata: {name: web-b, creationTimestamp: "2026-03-14T09:05:00Z"}}]
    now: "2026-03-14T09:05:05Z"
    state: Complete

  - name: a node joins while the last pod is still starting
    stored: [web, v2, {metadata: {generation: 2},
      status: {observedGeneration: 2, desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2}}]
    related:
      - *last-1
      - *last-2
      - [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:50Z"}}]
      - *late
    now: "2026-03-14T09:05:05Z"
    state: RollingOut

  - name: a node joins long after a first install
    stored: [web, v1, {metadata: {generation: 1},
      status: {observedGeneration: 1, desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 1}}]
    related:
      - *surge-1
      - *surge-3
      - [pod, of-v1, {metadata: {name: web-b, creationTimestamp: "2026-03-14T09:05:00Z"}}]
    now: "2026-03-14T09:05:05Z"
    state: Complete

  - name: a pod of a first install is evicted at once
    stored: [web, v1, {metadata: {generation: 1},
      status: {observedGeneration: 1, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1}}]
    related:
      - *surge-1
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:00Z", deletionTimestamp: "2026-03-14T09:00:06Z"}}]
      - [pod, of-v1, {metadata: {name: web-b, creationTimestamp: "2026-03-14T09:00:05Z"}}]
    now: "2026-03-14T09:00:06Z"
    state: RollingOut

  - name: with no right to read pods, one available pod ends the rollout
    stored: *two
    related: [*last-1, *last-2]
    unreadable: [pods]
    now: "2026-03-14T09:01:40Z"
    state: Complete

  - name: an old pod takes minutes to stop
    stored: [web, v2, {metadata: {generation: 2},
      status: {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1, numberAvailable: 1}}]
    related:
      - *last-1
      - *last-2
      - [pod, of-v1, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:01Z", deletionTimestamp: "2026-03-14T09:00:50Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:20Z"}]}}]
    now: "2026-03-14T09:05:00Z"
    state: RollingOut

  - name: a broken old pod is replaced like any other
    stored: [web, v2, {metadata: {generation: 2}, spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}},
      status: {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1}}]
    related:
      - *surge-1
      - *surge-2
      - [pod, of-v1, unpullable, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:00Z"}}]
      - *surge-4
    now: "2026-03-14T09:00:39Z"
    state: RollingOut

  - name: no pod has been created for twenty minutes
    stored: [web, v1, {metadata: {generation: 1},
      status: {observedGeneration: 1, desiredNumberScheduled: 1, currentNumberScheduled: 0}}]
    related: [*last-1]
    now: "2026-03-14T09:20:00Z"
    state: Blocked

  - name: the last pod has only just been refused
    stored: &short [web, v2, {metadata: {generation: 2},
      status: {observedGeneration: 2, desiredNumberScheduled: 2, currentNumberScheduled: 1, updatedNumberScheduled: 1, numberAvailable: 1}}]
    related:
      - *quota-1
      - *quota-2
      - &made [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:27Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:29Z"}]}}]
      - &refusal [refused, {metadata: {creationTimestamp: "2026-03-14T09:00:32Z"}, lastTimestamp: "2026-03-14T09:00:35Z", message: exceeded quota}]
    now: "2026-03-14T09:00:40Z"
    state: Complete

  - name: a pod that was refused at first has been made
    stored: [web, v2, {metadata: {generation: 3},
      status: {observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1, numberAvailable: 1}}]
    related:
      - *quota-1
      - *quota-2
      - *refusal
      - [pod, of-v2, {metadata: {name: web-a, creationTimestamp: "2026-03-14T09:00:45Z"},
        status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-14T09:00:50Z"}]}}]
    now: "2026-03-14T09:05:00Z"
    state: Complete

  - name: a new node has no pod yet, and no Event tells of a refusal in this rollout
    stored: *short
    related:
      - *quota-1
      - *quota-2
      - *made
      - [refused, {metadata: {creationTimestamp: "2026-03-14T09:00:19Z"}, lastTimestamp: "2026-03-14T09:00:21Z", message: exceeded quota}]
      - [refused, {metadata: {name: created, creationTimestamp: "2026-03-14T09:00:27Z"}, lastTimestamp: "2026-03-14T09:00:27Z", reason: SuccessfulCreate}]
    now: "2026-03-14T09:05:00Z"
    state: Complete

  - name: only restarted
    stored: [web, v2, restarted, {metadata: {generation: 3},
      status: {observedGeneration: 3, desiredNumberScheduled: 1, currentNumberScheduled: 1, numberAvailable: 1}}]
    related:
      - *surge-1
      - *surge-2
      - &restart [revision, revision-v2, {revision: 3, data: {spec: {template: *restarted}},
        metadata: {name: web-v3, labels: {controller-revision-hash: v3}, creationTimestamp: "2026-03-14T09:02:00Z"}}]
      - *made
    record: {restarted: true}
    now: "2026-03-14T09:02:01Z"
    state: Complete

  - name: restarted under OnDelete, with a pod of an earlier template
    stored: [web, v2, restarted, {metadata: {generation: 3}, spec: {updateStrategy: {type: OnDelete}},
      status: {observedGeneration: 3, desiredNumberScheduled: 1, currentNumberScheduled: 1, numberAvailable: 1}}]
    related: [*surge-1, *surge-2, *surge-3, *restart]
    record: {restarted: true}
    now: "2026-03-14T09:02:05Z"
    state: Complete

  - name: leaving OnDelete began an upgrade, whose pod cannot start
    stored: [web, v2, restarted, {metadata: {generation: 4},
      status: {observedGeneration: 4, desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 1, numberAvailable: 1}}]
    related:
      - *surge-1
      - *surge-2
      - *surge-3
      - *restart
      - [pod, of-v3, unpullable, {metadata: {name: web-b, creationTimestamp: "2026-03-14T09:02:03Z"}}]
    record: {restarted: true}
    now: "2026-03-14T09:02:10Z"
    state: Blocked

  - name: or is never made
    stored: [web, v2, restarted, {metadata: {generation: 4},
      status: {observedGeneration: 4, desiredNumberScheduled: 2, currentNumberScheduled: 1, numberAvailable: 1}}]
    related: [*surge-1, *surge-2, *surge-3, *restart]
    record: {restarted: true}
    now: "2026-03-14T09:05:00Z"
    state: Blocked
