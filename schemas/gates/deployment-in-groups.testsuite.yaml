# Holds, halts, soaks and freezes. The objects are made up, with only what the gate reads.
apiVersion: upgradegate/v1
kind: GateSuite
gate: deployment

objects:
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: shop, uid: web, generation: 1, labels: {upgradegate/gate: enabled}}
    spec:
      replicas: 2
      progressDeadlineSeconds: 600
      strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
      selector: {matchLabels: {app: web}}
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app:v1}]}}
    status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, availableReplicas: 2}
  v1: {spec: {template: {spec: {containers: [{name: app, image: app:v1}]}}}}
  v2: {spec: {template: {spec: {containers: [{name: app, image: app:v2}]}}}}
  v3: {spec: {template: {spec: {containers: [{name: app, image: app:v3}]}}}}
  api: [web, {metadata: {name: api, uid: api}}]
  rolling: {status: {replicas: 3, updatedReplicas: 1}}
  failed: [rolling, {status: {conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]}}]
  sale:
    apiVersion: policy.upgradegate/v1
    kind: Freeze
    metadata: {name: sale, namespace: shop}
    spec: {reason: The sale, during: [{from: "2026-03-14T00:00:00Z", until: "2026-03-15T00:00:00Z"}]}
  unheld:
    metadata: {annotations: {upgradegate/hold: null}}
    spec: {progressDeadlineSeconds: 600, strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}}

cases:
  - name: an idle member's upgrade is held
    groups: &hold {apps: {hold: true, maxConcurrent: 1}}
    stored: web
    healthy: true
    writes:
      - {patch: v2, verdict: Hold, says: its turn in group apps, stores: {spec: {progressDeadlineSeconds: 2147483647}}}
      - {name: "with no defaults, as in a manifest", patch: [v2, {spec: {strategy: null}}], verdict: Hold}
      - {patch: {spec: {replicas: 3}}, verdict: Allow, stores: unheld}

  - name: an overlap on one member is still denied
    groups: *hold
    stored: [web, rolling]
    writes: [{patch: v2, verdict: Deny}]

  - name: held, with a place free
    groups: *hold
    stored: web
    held: v2
    state: Held
    writes:
      - {release: true, verdict: Allow, stores: unheld}
      - {name: the latest write wins, patch: v3, verdict: Hold}
      - {name: going back ends the hold, patch: v1, verdict: Allow, stores: unheld}

  - name: held behind a rollout
    groups: *hold
    stored: web
    held: v2
    related: [[api, rolling]]
    writes: [{release: true, verdict: Deny, says: Deployment shop/api (RollingOut)}]

  - name: held behind a failure
    groups: *hold
    stored: web
    held: v2
    related: [[api, failed]]
    says: group apps is halted by the failure of Deployment shop/api
    writes: [{release: true, verdict: Deny}, {patch: v1, verdict: Allow}]

  - name: held and paused
    groups: *hold
    stored: [web, {spec: {paused: true}}]
    held: v2
    state: Held
    says: not ready for its turn

  - name: a template that an Argo Rollout takes cannot be held
    groups: *hold
    stored: web
    related:
      - [api, rolling]
      - apiVersion: argoproj.io/v1alpha1
        kind: Rollout
        metadata: {name: web, namespace: shop, generation: 1}
        spec: {workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
        status: {phase: Healthy, observedGeneration: "1", workloadObservedGeneration: "1", stableRS: a, currentPodHash: a}
    writes: [{patch: v2, verdict: Deny, says: an Argo Rollout takes its template from it}]

  - name: a freeze denies a new target and a release, but not a return
    groups: *hold
    stored: web
    held: v2
    related: [sale]
    now: "2026-03-14T09:00:00Z"
    writes:
      - {patch: v3, verdict: Deny, says: "frozen until 2026-03-15T00:00:00Z"}
      - {release: true, verdict: Deny}
      - {patch: v1, verdict: Allow}

  - name: a member that soaks keeps its place
    groups: &soak {apps: {maxConcurrent: 1, soak: 10m}}
    stored: web
    related: [api]
    relatedRecords: {api: {since: "2026-03-14T09:00:00Z"}}
    now: "2026-03-14T09:09:00Z"
    writes: [{patch: v2, verdict: Deny, says: "soaking until 2026-03-14T09:10:00Z"}]

  - name: a pod is unavailable
    groups: *soak
    stored: [web, {status: {availableReplicas: 1}}]
    healthy: false

  - name: held, and a pod cannot be replaced because its account is gone
    groups: *hold
    stored: web
    held: [v2, {status: {availableReplicas: 1}}]
    related:
      - [api, rolling]
      - apiVersion: apps/v1
        kind: ReplicaSet
        metadata: {name: web-v1, namespace: shop, uid: v1, labels: {app: web}, ownerReferences: [{uid: web}]}
        spec: {replicas: 2, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app:v1}]}}}
        status: {conditions: [{type: ReplicaFailure, message: serviceaccount "web-1" not found}]}
    writes: [{release: true, verdict: Override, says: a pod of its running template cannot start}]
