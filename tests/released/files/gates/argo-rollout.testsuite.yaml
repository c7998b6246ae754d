# The statuses and the controller's writes follow the source of Argo Rollouts.
apiVersion: upgradegate/v1
kind: GateSuite
gate: argo-rollout
include: [.]

objects:
  # Templates as a person writes them
  v1: {spec: {template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}}}
  v2: {spec: {template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:2"}]}}}}
  v3: {spec: {template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:3"}]}}}}
  handWritten:
    spec:
      template:
        spec:
          hostNetwork: false
          tolerations: []
          # `mode` is newer than the controller, which drops it as it does a misspelt field.
          volumes: [{name: cache, emptyDir: {sizeLimit: 1024Mi, misspelt: true, mode: 448}}]
          containers:
            - name: web
              image: web:2
              env: [{name: EMPTY, value: ""}]
              resources: {limits: {cpu: 0.5}}
              securityContext: {privileged: false}
  asGoWritesIt:
    metadata: {annotations: {rollout.argoproj.io/revision: "2"}}
    spec:
      template:
        spec:
          hostNetwork: null
          tolerations: null
          volumes: [{name: cache, emptyDir: {sizeLimit: 1Gi}}]
          containers:
            - name: web
              image: web:2
              env: [{name: EMPTY}]
              resources: {limits: {cpu: 500m}}
              securityContext: {privileged: false}

  idle:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web, namespace: default, uid: rollout, generation: 1, labels: {upgradegate/gate: enabled}}
    spec:
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}
      selector: {matchLabels: {app: web}}
      strategy: {canary: {stableMetadata: {labels: {role: stable}}}}
    status: {observedGeneration: "1", phase: Healthy, stableRS: one, currentPodHash: one, replicas: 3, updatedReplicas: 3}
  edited: {metadata: {generation: 2}}
  canary:
    status: {phase: Progressing, message: more replicas need to be updated, currentPodHash: two, replicas: 4, updatedReplicas: 1}
  paused: {spec: {paused: true}, status: {phase: Paused, message: manually paused}}
  byReference:
    spec: {template: null, selector: null, workloadRef: {apiVersion: apps/v1, kind: Deployment, name: green}}

  # With what the controller and the apiserver add to the template
  stableSet:
    apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      name: web-one
      namespace: default
      labels: {app: web, rollouts-pod-template-hash: one}
      annotations: {rollout.argoproj.io/revision: "1"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: web, uid: rollout}]
    spec:
      selector: {matchLabels: {app: web}}
      template: &stableTemplate
        metadata: {labels: {app: web, role: stable, rollouts-pod-template-hash: one}}
        spec:
          dnsPolicy: ClusterFirst
          securityContext: {}
          containers: [{name: web, image: "web:1", imagePullPolicy: IfNotPresent, resources: {}}]
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: kubernetes.io/hostname
                  labelSelector: {matchExpressions: [{key: rollouts-pod-template-hash, operator: In, values: [zero]}]}
  second:
    metadata:
      name: web-two
      labels: {rollouts-pod-template-hash: two}
      annotations: {rollout.argoproj.io/revision: "2"}
  pod:
    apiVersion: v1
    kind: Pod
    metadata: {name: web-two-a, namespace: default, labels: {rollouts-pod-template-hash: two}}
    spec: {containers: [{name: web, image: "web:2"}]}

cases:
  - name: healthy
    stored: idle
    unreadable: [replicasets]
    state: Complete
    writes:
      - {patch: v2, verdict: Allow}
      - {patch: [v2, {spec: {paused: true}}], verdict: Warn, says: starts no pod of this template}

  - name: scaling, or with unready pods
    stored: [idle, {status: {phase: Progressing, replicas: 2, updatedReplicas: 2}}]
    state: Complete

  - name: scaling while the last blue-green stack waits to be scaled down
    stored: [idle, {spec: {strategy: {canary: null, blueGreen: {activeService: web}}}, status: {phase: Progressing, replicas: 6}}]
    state: Complete

  - name: just scaled
    stored: [idle, edited]
    related: [stableSet]
    state: Complete
    writes: [{patch: v2, verdict: Allow}]

  - name: just edited
    stored: [idle, handWritten, edited]
    related: [stableSet]
    state: Unobserved
    writes:
      - {name: the controller numbers the revision, patch: asGoWritesIt, verdict: Allow}
      - {name: the controller defaults replicas, patch: [asGoWritesIt, {spec: {replicas: 1}}], verdict: Allow}
      - {name: another image under its annotation, patch: [asGoWritesIt, v3], verdict: Deny}
      - name: a pointer's false is removed under its annotation
        patch:
          - asGoWritesIt
          - spec: {template: {spec: {containers: [
              {name: web, image: "web:2", env: [{name: EMPTY}], resources: {limits: {cpu: 500m}}, securityContext: {}}]}}}
        verdict: Deny
      - {patch: [v1, {spec: {template: {spec: {volumes: null}}}}], verdict: Warn, says: going back}

  - name: just created
    stored: [idle, handWritten, {status: null}]
    state: Unobserved
    writes:
      - {patch: asGoWritesIt, verdict: Allow}
      - {patch: v3, verdict: Deny, neverSays: go back}

  - name: just edited, with a field that an older controller lacks
    stored: [idle, v2, edited, {spec: {template: {spec: {hostnameOverride: web}}}}]
    related: [stableSet, [stableSet, second, v2]]
    state: Unobserved
    writes:
      - {name: the controller drops it, patch: {spec: {template: {spec: {hostnameOverride: null}}}}, verdict: Allow}
      - {patch: {spec: {template: {spec: {hostnameOverride: other}}}}, verdict: Deny}

  - name: a canary
    stored: [idle, asGoWritesIt, canary, {status: {duration: {rolloutStartedAt: "2026-03-14T09:12:41Z"}}}]
    related: [stableSet]
    state: RollingOut
    writes:
      - {name: a GitOps tool restores the text, patch: handWritten, verdict: Allow}
      - patch: v3
        verdict: Deny
        says:
          - web:2 is still rolling out (since 2026-03-14T09:12:41Z)
          - Let it finish, go back to web:1 with `kubectl argo rollouts undo web -n default --to-revision=1`
      - {patch: [v3, {metadata: {annotations: {upgradegate/override-to: "web:3"}}}], verdict: Override}

  - name: a canary that changed only the environment
    stored: [idle, canary, {spec: {template: {spec: {containers: [{name: web, image: "web:1", env: [{name: A, value: b}]}]}}}}]
    related: [stableSet]
    state: RollingOut
    writes:
      - {name: the commit is reverted, patch: v1, verdict: Warn, says: going back}
      - {name: undo, patch: {spec: {template: *stableTemplate}}, verdict: Warn, says: going back}
      - {name: the old image with other labels, patch: [v1, {spec: {template: {metadata: {labels: {a: b}}}}}], verdict: Deny}
      - name: the old image with other affinity
        patch: [v1, {spec: {template: {spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}}}}}]
        verdict: Deny

  - name: a canary beside another Rollout's ReplicaSet with the same labels
    stored: [idle, v2, canary]
    related: [[stableSet, {metadata: {ownerReferences: [{apiVersion: v1, kind: Rollout, name: other, uid: other}]}}]]
    state: RollingOut
    writes: [{patch: v1, verdict: Deny, neverSays: go back}]

  - name: paused at a step
    stored: [idle, v2, canary, {status: {phase: Paused, message: CanaryPauseStep}}]
    unreadable: [pods]
    state: RollingOut
    writes: [{patch: v3, verdict: Deny, says: "`kubectl argo rollouts promote web -n default` ends its pause"}]

  - name: paused by hand during a canary
    stored: [idle, v2, canary, paused]
    state: RollingOut

  - name: edited while paused
    stored: [idle, v2, canary, paused, {status: {replicas: 3, updatedReplicas: 0}}]
    state: Blocked
    writes: [{patch: v3, verdict: Warn, says: to be resumed}]

  - name: going back, with canary pods left
    stored: [idle, canary, {status: {currentPodHash: one, updatedReplicas: 3}}]
    related: [stableSet]
    state: RollingOut
    writes: [{patch: v3, verdict: Deny, neverSays: go back}]

  - name: going back, by the controller's own record
    stored: [idle, {status: {phase: Progressing, duration: {rolloutStartedAt: "2026-03-14T09:12:41Z"}}}]
    state: RollingOut

  - name: a first rollout, which is stable from its start
    stored:
      - idle
      - status:
          phase: Progressing
          conditions:
            - {type: Available, status: "False", reason: AvailableReason, message: "",
               lastUpdateTime: &time "2026-03-14T09:12:41Z", lastTransitionTime: *time}
    related: [stableSet]
    state: RollingOut
    writes: [{patch: v2, verdict: Deny, neverSays: go back}]

  - name: a canary whose pod is starting, with no template of its own
    stored: [idle, canary, byReference]
    related: [[pod, {metadata: {creationTimestamp: *time}}]]
    now: "2026-03-14T09:13:00Z"
    state: RollingOut

  - name: a canary with a mistyped image
    stored: [idle, v2, canary]
    related: [[pod, {status: {containerStatuses: [{name: web, ready: false, state: {waiting: {reason: ImagePullBackOff}}}]}}]]
    state: Blocked
    writes: [{patch: v3, verdict: Warn, says: ImagePullBackOff}]

  - name: pods that cannot be created
    stored:
      - idle
      - canary
      - status:
          conditions:
            - {type: ReplicaFailure, status: "True", reason: FailedCreate, message: exceeded quota,
               lastUpdateTime: *time, lastTransitionTime: *time}
    state: Blocked
    writes: [{patch: v3, verdict: Warn, says: exceeded quota}]

  - name: a ReplicaSet that cannot be created
    stored:
      - idle
      - status:
          conditions:
            - {type: Progressing, status: "False", reason: ReplicaSetCreateError, message: denied by policy,
               lastUpdateTime: *time, lastTransitionTime: *time}
    state: Blocked
    writes: [{patch: v3, verdict: Warn, says: denied by policy}]

  - name: aborted, timed out or invalid
    stored: [idle, v2, canary, {status: {phase: Degraded, message: "RolloutAborted: analysis failed"}}]
    related: [stableSet]
    state: Blocked
    writes:
      - {patch: v3, verdict: Warn, says: analysis failed}
      - {patch: v1, verdict: Allow}

  - name: just aborted
    stored: [idle, v2, canary, {status: {abort: true}}]
    state: Blocked

  - name: a canary of another workload
    stored: [idle, canary, byReference]
    related:
      - stableSet
      - [v1, {apiVersion: apps/v1, kind: Deployment, metadata: {name: blue, namespace: default}, spec: {selector: {matchLabels: {app: web}}}}]
    state: RollingOut
    writes:
      - {patch: {spec: {workloadRef: {name: blue}}}, verdict: Warn, says: going back}
      - {patch: {spec: {workloadRef: {name: red}}}, verdict: Deny}
      - {patch: {spec: {workloadRef: {kind: PodTemplate, name: blue}}}, verdict: Deny}
      - {patch: {spec: {workloadRef: {scaleDown: onsuccess}}}, verdict: Allow}

  - name: the referenced workload was just edited
    stored:
      - idle
      - byReference
      - {metadata: {annotations: {rollout.argoproj.io/workload-generation: "2"}}, status: {workloadObservedGeneration: "1"}}
    state: Unobserved
    writes: [{patch: {spec: {workloadRef: {name: red}}}, verdict: Deny, says: an edit to green}]
