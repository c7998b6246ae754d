apiVersion: upgradegate/v1
kind: GateSuite
gate: cache
include: [databases.yaml]
objects:
  idle:
    apiVersion: example.com/v1
    kind: Cache
    metadata: {name: a, namespace: default, uid: a, labels: {tier: second}}
    spec: {version: "1.0"}
    status: {version: "1.0"}
  busy: [idle, {metadata: {name: b, uid: b}, spec: {version: "2.0"}}]
  next: {spec: {version: "3.0"}}
cases:
  - name: a shared function decides what continues
    stored: busy
    writes:
      - {patch: {spec: {version: "2.1"}}, verdict: Allow}
      - {patch: next, verdict: Deny}
  - name: the group's place is taken
    stored: idle
    related: [busy]
    writes: [{patch: next, verdict: Deny, says: second}]
  - name: an earlier group is rolling out
    stored: idle
    related: [[busy, {metadata: {labels: {tier: first}}}]]
    writes: [{patch: next, verdict: Deny, says: first}]
  - name: it is so in another namespace
    stored: idle
    related: [[busy, {metadata: {namespace: other, labels: {tier: first}}}]]
    writes: [{patch: next, verdict: Allow}]
