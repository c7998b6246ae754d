# database.testsuite.yaml
apiVersion: upgradegate/v1
kind: GateSuite
gate: database
include: [gate.yaml]
objects:
  upgrading:
    apiVersion: example.com/v1
    kind: Database
    metadata: {name: orders, namespace: default, generation: 1}
    spec: {version: "16.4"}
    status:
      version: "15.8"
      conditions:
        - type: Ready
          status: "False"
          reason: Upgrading
          message: 1 of 3 replicas upgraded
          observedGeneration: 1
          lastTransitionTime: "2026-03-14T09:12:41Z"
  next: {spec: {version: "17.0"}}
cases:
  - name: an upgrade is under way
    stored: upgrading
    state: RollingOut
    writes:
      - {patch: next, verdict: Deny, says: [1 of 3 replicas upgraded, go back to 15.8]}
      - {patch: {spec: {version: "15.8"}}, verdict: Warn, says: going back}
      - {patch: {spec: {replicas: 5}}, verdict: Allow}
  - name: the operator has not seen the request
    stored: [upgrading, {metadata: {generation: 2}}]
    state: Unobserved
  - name: the upgrade is done
    stored: [upgrading, {status: {version: "16.4"}}]
    state: Complete
    writes:
      - {patch: next, verdict: Allow}
