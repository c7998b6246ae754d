apiVersion: upgradegate/v1
kind: Functions
name: databases
functions:
  - name: major
    parameters: [version]
    expression: int(version.split('.')[0])
---
apiVersion: upgradegate/v1
kind: Gate
name: cache
resources: [{group: example.com, versions: [v1], kind: Cache, plural: caches}]
target: self.spec.version
states: [{state: RollingOut, when: status.version != current}]
continues: databases.major(requested) == databases.major(current)
---
apiVersion: upgradegate/v1
kind: Group
name: first
gates: [cache]
labels: {tier: first}
---
apiVersion: upgradegate/v1
kind: Group
name: second
gates: [cache]
namespaces: [default]
labels: {tier: second}
maxConcurrent: 1
after: [{group: first}, {gate: clusterversion}]
perNamespace: true
