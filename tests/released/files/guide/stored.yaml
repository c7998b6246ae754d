apiVersion: example.com/v1
kind: Database
metadata: {name: orders, namespace: default, generation: 1}
spec: {version: '16.4'}
status:
  version: '15.8'
  conditions:
  - {type: Ready, status: 'False', reason: Upgrading, message: 1 of 3 replicas upgraded,
    observedGeneration: 1, lastTransitionTime: '2026-03-14T09:12:41Z'}
