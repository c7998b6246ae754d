name: Backup
crdName: backups.example.com
crd: ../crds/backups.example.com.yaml
tests:
  onCreate:
  - name: Keeps three copies by default
    initial: |
      apiVersion: example.com/v1
      kind: Backup
      spec: {volume: data}
    expected: |
      apiVersion: example.com/v1
      kind: Backup
      spec: {volume: data, copies: 3}
  - name: Needs a volume
    initial: |
      apiVersion: example.com/v1
      kind: Backup
      spec: {}
    expectedError: 'spec.volume: Required value'
  - name: Needs at least one copy
    initial: |
      apiVersion: example.com/v1
      kind: Backup
      spec: {volume: data, copies: 0}
    expectedError: spec.copies in body should be greater than or equal to 1
  onUpdate:
  - name: Cannot move to another volume
    initial: |
      apiVersion: example.com/v1
      kind: Backup
      spec: {volume: data}
    updated: |
      apiVersion: example.com/v1
      kind: Backup
      spec: {volume: logs}
    expectedError: volume is immutable
  - name: Can finish
    initial: |
      apiVersion: example.com/v1
      kind: Backup
      spec: {volume: data}
    updated: [initial, {status: {phase: Done}}]
    expected: [updated, {spec: {copies: 3}}]
  - name: Refuses an unknown phase
    initial: |
      apiVersion: example.com/v1
      kind: Backup
      spec: {volume: data}
    updated: |
      apiVersion: example.com/v1
      kind: Backup
      spec: {volume: data}
      status: {phase: Paused}
    expectedStatusError: 'Unsupported value: "Paused"'
  - name: Can still be labelled if it was stored before the minimum
    initialCRDPatches:
    - op: remove
      path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/copies/minimum
    initial: |
      apiVersion: example.com/v1
      kind: Backup
      spec: {volume: data, copies: 0}
    updated: |
      apiVersion: example.com/v1
      kind: Backup
      metadata:
        labels: {tier: cold}
      spec: {volume: data, copies: 0}
    expected: |
      apiVersion: example.com/v1
      kind: Backup
      metadata:
        labels: {tier: cold}
      spec: {volume: data, copies: 0}
