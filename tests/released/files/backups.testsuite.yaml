# Every key of the suite format.
apiVersion: apiextensions.k8s.io/v1
name: Backup
crdName: backups.example.com
crd: backups.crd.yaml
version: v1
featureGates: [Backups, -Restores]
objects:
  plain: {apiVersion: example.com/v1, kind: Backup, spec: {volume: data}}
tests:
  onCreate:
  - name: Expects nothing
    initial: {apiVersion: example.com/v1, kind: Backup, spec: {volume: data}}
  - name: Defaults and prunes
    initial: |
      apiVersion: example.com/v1
      kind: Backup
      spec: {volume: data, colour: red}
    expected: |
      apiVersion: example.com/v1
      kind: Backup
      spec: {volume: data, copies: 3}
  - name: Needs a volume
    initial: {apiVersion: example.com/v1, kind: Backup, spec: {}}
    expectedError: "spec.volume: Required value"
  onUpdate:
  - name: Cannot move
    initial: plain
    updated: [initial, {spec: {volume: {$repeat: ab, $times: 3}}}]
    expectedError: volume is immutable
  - name: Cannot pause
    initial: {apiVersion: example.com/v1, kind: Backup, spec: {volume: data}}
    updated: {apiVersion: example.com/v1, kind: Backup, spec: {volume: data}, status: {phase: Paused}}
    expectedStatusError: 'Unsupported value: "Paused"'
  - name: Ratchets
    initialCRDPatches:
    - {op: remove, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/copies/minimum}
    initial: {apiVersion: example.com/v1, kind: Backup, spec: {volume: data, copies: 0}}
    updated: {apiVersion: example.com/v1, kind: Backup, spec: {volume: data, copies: 0}}
    expected: {apiVersion: example.com/v1, kind: Backup, spec: {volume: data, copies: 0}}
