# The objects are made up, with only what the gate reads.
apiVersion: upgradegate/v1
kind: GateSuite
gate: daemonset

objects:
  agent:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: agent, namespace: shop, uid: agent, generation: 1, labels: {upgradegate/gate: enabled}}
    spec:
      selector: {matchLabels: {app: agent}}
      template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: app, image: app:v1}]}}
    status: {observedGeneration: 1, desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 2}
  v2: {spec: {template: {spec: {containers: [{name: app, image: app:v2}]}}}}

cases:
  - name: it starts at once in a group that holds, as it cannot be held
    groups: &hold {agents: {hold: true, maxConcurrent: 1, soak: 10m}}
    stored: agent
    healthy: true
    writes: [{patch: v2, verdict: Allow}]

  - name: with no place free it is denied, and told why
    groups: *hold
    stored: agent
    related: [[agent, {metadata: {name: other, uid: other}}]]
    relatedRecords: {other: {since: "2026-03-14T09:00:00Z"}}
    now: "2026-03-14T09:09:00Z"
    writes: [{patch: v2, verdict: Deny, says: no safe way is known to hold a DaemonSet}]

  - name: a pod is unavailable
    groups: *hold
    stored: [agent, {status: {numberAvailable: 1, numberUnavailable: 1}}]
    healthy: false
