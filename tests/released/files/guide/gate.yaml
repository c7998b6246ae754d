# gate.yaml
apiVersion: upgradegate/v1
kind: Gate
name: database
resources:
  - {group: example.com, version: v1, kind: Database, plural: databases}

target: self.spec.version
installed: status.?version

states:
  - state: Unobserved
    when: conditions.?Ready.observedGeneration.orValue(0) < generation
  - state: Blocked
    when: conditions.Ready.reason == 'UnknownVersion'
  - state: RollingOut
    when: status.?version.orValue('') != current
    since: conditions.Ready.lastTransitionTime
    waitingFor: conditions.Ready.message
