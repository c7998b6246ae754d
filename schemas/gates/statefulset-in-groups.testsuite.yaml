# The objects are made up, with only what the gate reads.
apiVersion: upgradegate/v1
kind: GateSuite
gate: statefulset

objects:
  db:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db, namespace: shop, uid: db, generation: 1, labels: {upgradegate/gate: enabled}}
    spec:
      replicas: 2
      updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}
      selector: {matchLabels: {app: db}}
      template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: app:v1}]}}
    status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, currentRevision: db-v1, updateRevision: db-v1}
  v2: {spec: {template: {spec: {containers: [{name: app, image: app:v2}]}}}}
  unheld: {metadata: {annotations: {upgradegate/hold: null}}, spec: {updateStrategy: {rollingUpdate: {partition: 0}}}}

cases:
  - name: an idle member's upgrade is held
    groups: &hold {databases: {hold: true, maxConcurrent: 1}}
    stored: db
    healthy: true
    writes:
      - {patch: v2, verdict: Hold, stores: {spec: {updateStrategy: {rollingUpdate: {partition: 2147483647}}}}}
      - name: under OnDelete it is not held
        patch: [v2, {spec: {updateStrategy: {type: OnDelete, rollingUpdate: null}}}]
        verdict: Warn
        stores: {metadata: {annotations: {upgradegate/hold: null}}}

  - name: a release puts the partition back
    groups: *hold
    stored: db
    held: v2
    state: Held
    writes: [{release: true, verdict: Allow, stores: unheld}]

  - name: a pod is not ready
    groups: *hold
    stored: [db, {status: {readyReplicas: 1}}]
    healthy: false

  - name: one that has stopped at a partition is not held
    groups: *hold
    stored: [db, {spec: {updateStrategy: {rollingUpdate: {partition: 1}}}, status: {updatedReplicas: 1, currentRevision: db-v0}}]
    writes: [{patch: v2, verdict: Allow, stores: {metadata: {annotations: {upgradegate/hold: null}}}}]

  - name: held, and a replaced pod lacks its Secret
    groups: *hold
    stored: db
    held: [v2, {status: {readyReplicas: 1}}]
    related:
      - apiVersion: v1
        kind: Pod
        metadata: {name: db-1, namespace: shop, uid: db-1, labels: {app: db}, ownerReferences: [{uid: db}]}
        status: {phase: Pending, containerStatuses: [{state: {waiting: {reason: CreateContainerConfigError, message: secret "login-1" not found}}}]}
    writes: [{release: true, verdict: Override, says: Delete that pod}]
