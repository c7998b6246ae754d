# Written by `upgradegate generate`. The cases record what the CRD does: review them.
crdName: clusterextensions.olm.operatorframework.io
objects:
  minimal:
    apiVersion: olm.operatorframework.io/v1
    kind: ClusterExtension
    metadata:
      name: a
  with-spec: [minimal, {spec: {namespace: a, source: {sourceType: Catalog, catalog: {packageName: a}}}}]
  with-conditions: [minimal, {status: {activeRevisions: [{name: a, conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}]}]}}]
  with-status.conditions: [minimal, {status: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}]}}]
tests:
  onCreate:
  - name: spec.install passes its rules
    initial: [with-spec, {spec: {install: {preflight: {crdUpgradeSafety: {enforcement: None}}}}}]
    expected: [initial, {spec: {source: {catalog: {upgradeConstraintPolicy: CatalogProvided}}}}]
  - name: spec.install.preflight.crdUpgradeSafety.enforcement takes values of its enums
    initial: [with-spec, {spec: {install: {preflight: {crdUpgradeSafety: {enforcement: Strict}}}}}]
    expected: [initial, {spec: {source: {catalog: {upgradeConstraintPolicy: CatalogProvided}}}}]
  - name: spec takes its largest values
    initial: [with-spec, {spec: {
      namespace: {$repeat: a, $times: 63},
      source: {catalog: {
        packageName: {$repeat: a, $times: 253},
        channels: [{$repeat: a, $times: 253}],
        version: ' ~> v0.x.x-a.a+a.a  || ~> vX.0.x-a.a+a.a                        '}},
      progressDeadlineMinutes: 720,
      serviceAccount: {name: {$repeat: a, $times: 253}}}}]
    expected: [initial, {spec: {source: {catalog: {upgradeConstraintPolicy: CatalogProvided}}}}]
  - name: spec.source.catalog.channels takes its most items
    initial: [with-spec, {spec: {source: {catalog: {channels: {$repeat: [a], $times: 256}}}}}]
    expected: [initial, {spec: {source: {catalog: {upgradeConstraintPolicy: CatalogProvided}}}}]
  - name: spec takes its smallest values
    initial: [with-spec, {spec: {
      source: {catalog: {selector: {matchExpressions: [], matchLabels: {a: a}}}},
      config: {configType: Inline, inline: {a: a, unknown: 1}},
      progressDeadlineMinutes: 10}}]
    expected: [initial, {spec: {source: {catalog: {upgradeConstraintPolicy: CatalogProvided}}}}]
  - name: spec.source.catalog.selector.matchExpressions[*] takes its smallest values
    initial: [with-spec, {spec: {source: {catalog: {selector: {matchExpressions: [
      {key: a, operator: a, values: []},
      {key: a, operator: a, values: [a]}]}}}}}]
    expected: [initial, {spec: {source: {catalog: {upgradeConstraintPolicy: CatalogProvided}}}}]
  - name: spec.source.catalog.selector.matchExpressions[*].values takes items that are alike
    initial: [with-spec, {spec: {source: {catalog: {selector: {matchExpressions: [{key: a, operator: a, values: [a, a]}]}}}}}]
    expected: [initial, {spec: {source: {catalog: {upgradeConstraintPolicy: CatalogProvided}}}}]
  - name: spec.source.catalog.selector does without optional fields
    initial: [with-spec, {spec: {source: {catalog: {selector: {}}}}}]
    expected: [initial, {spec: {source: {catalog: {upgradeConstraintPolicy: CatalogProvided}}}}]
  - name: spec.source.catalog.selector.matchExpressions[*] does without optional fields
    initial: [with-spec, {spec: {source: {catalog: {selector: {matchExpressions: [{key: a, operator: a}]}}}}}]
    expected: [initial, {spec: {source: {catalog: {upgradeConstraintPolicy: CatalogProvided}}}}]
  - name: spec lacks namespace
    initial: [with-spec, {spec: {namespace: null}}]
    expectedError: 'spec.namespace: Required value'
  - name: spec lacks source
    initial: [minimal, {spec: {namespace: a}}]
    expectedError: 'spec.source: Required value'
  - name: spec.config lacks configType
    initial: [with-spec, {spec: {config: {inline: {a: a}}}}]
    expectedError: 'spec.config.configType: Required value'
  - name: spec.config.inline has fewer properties than 1
    initial: [with-spec, {spec: {config: {configType: Inline, inline: {}}}}]
    expectedError: spec.config.inline in body should have at least 1 properties
  - name: spec.install.preflight.crdUpgradeSafety lacks enforcement
    initial: [with-spec, {spec: {install: {preflight: {crdUpgradeSafety: {}}}}}]
    expectedError: 'spec.install.preflight.crdUpgradeSafety.enforcement: Required value'
  - name: spec.namespace is longer than 63
    initial: [with-spec, {spec: {namespace: {$repeat: a, $times: 64}}}]
    expectedError: 'spec.namespace: Too long'
  - name: spec.progressDeadlineMinutes breaks its maximum of 720
    initial: [with-spec, {spec: {progressDeadlineMinutes: 721}}]
    expectedError: spec.progressDeadlineMinutes in body should be less than or equal to 720
  - name: spec.serviceAccount has fewer properties than 1
    initial: [with-spec, {spec: {serviceAccount: {}}}]
    expectedError: spec.serviceAccount in body should have at least 1 properties
  - name: spec.serviceAccount.name breaks "name must be a valid DNS1123 subdomain. It must contain only lowercase ..." (way 2)
    initial: [with-spec, {spec: {serviceAccount: {name: example.com/a}}}]
    expectedError: name must be a valid DNS1123 subdomain. It must contain only lowercase alphanumeric characters, hyphens (-) or periods
  - name: spec.serviceAccount.name is shorter than 1
    initial: [with-spec, {spec: {serviceAccount: {name: ""}}}]
    expectedError: spec.serviceAccount.name in body should be at least 1 chars long
    # Here too, spec.serviceAccount.name breaks "name must be a valid DNS1123 subdomain. It must contain only lowercase ..."
  - name: spec.serviceAccount.name is longer than 253
    initial: [with-spec, {spec: {serviceAccount: {name: {$repeat: a, $times: 254}}}}]
    expectedError: 'spec.serviceAccount.name: Too long'
  - name: spec.source lacks sourceType
    initial: [with-spec, {spec: {source: {sourceType: null}}}]
    expectedError: 'spec.source.sourceType: Required value'
  - name: spec.source.catalog lacks packageName
    initial: [with-spec, {spec: {source: {catalog: {packageName: null}}}}]
    expectedError: 'spec.source.catalog.packageName: Required value'
  - name: spec.source.catalog.channels has more items than 256
    initial: [with-spec, {spec: {source: {catalog: {channels: {$repeat: [a], $times: 257}}}}}]
    expectedError: 'spec.source.catalog.channels: Too many'
  - name: spec.source.catalog.channels[*] breaks "channels entries must be valid DNS1123 subdomains" (way 2)
    initial: [with-spec, {spec: {source: {catalog: {channels: [example.com/a]}}}}]
    expectedError: channels entries must be valid DNS1123 subdomains
  - name: spec.source.catalog.channels[*] is longer than 253
    initial: [with-spec, {spec: {source: {catalog: {channels: [{$repeat: a, $times: 254}]}}}}]
    expectedError: 'spec.source.catalog.channels[0]: Too long'
  - name: spec.source.catalog.packageName is longer than 253
    initial: [with-spec, {spec: {source: {catalog: {packageName: {$repeat: a, $times: 254}}}}}]
    expectedError: 'spec.source.catalog.packageName: Too long'
  - name: spec.source.catalog.selector.matchExpressions[*] lacks key
    initial: [with-spec, {spec: {source: {catalog: {selector: {matchExpressions: [{operator: a}]}}}}}]
    expectedError: 'spec.source.catalog.selector.matchExpressions[0].key: Required value'
  - name: spec.source.catalog.selector.matchExpressions[*] lacks operator
    initial: [with-spec, {spec: {source: {catalog: {selector: {matchExpressions: [{key: a}]}}}}}]
    expectedError: 'spec.source.catalog.selector.matchExpressions[0].operator: Required value'
  - name: spec.source.catalog.version breaks "invalid version expression" (way 2)
    initial: [with-spec, {spec: {source: {catalog: {version: =0=0}}}}]
    expectedError: invalid version expression
  - name: spec.source.catalog.version is longer than 64
    initial: [with-spec, {spec: {source: {catalog: {version: {$repeat: a, $times: 65}}}}}]
    expectedError: 'spec.source.catalog.version: Too long'
  - name: spec.progressDeadlineMinutes is no integer
    initial: [with-spec, {spec: {progressDeadlineMinutes: 10.5}}]
    expectedError: spec.progressDeadlineMinutes in body must be of type
  onUpdate:
  - name: spec.serviceAccount.name passes its rules in an update
    initial: [with-spec, {spec: {serviceAccount: {name: a}}}]
    updated: initial
    expected: [updated, {spec: {source: {catalog: {upgradeConstraintPolicy: CatalogProvided}}}}]
  - name: status.install.bundle.release passes its rules
    initial: minimal
    updated: [initial, {status: {install: {bundle: {name: a, version: "1", release: a}}}}]
    expected: updated
  - name: status takes values of its enums
    initial: minimal
    updated: [initial, {status: {
      activeRevisions: [{
        name: a,
        conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}]}],
      conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "False", type: a}]}}]
    expected: updated
  - name: 'status takes values of its enums #2'
    initial: minimal
    updated: [initial, {status: {
      activeRevisions: [{
        name: a,
        conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "False", type: a}]}],
      conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: Unknown, type: a}]}}]
    expected: updated
  - name: status.activeRevisions[*].conditions[*].status takes values of its enums
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {status: Unknown}}}}}}]
    expected: updated
  - name: status takes its largest values
    initial: minimal
    updated: [initial, {status: {
      activeRevisions: [{
        name: a,
        conditions: [{
          lastTransitionTime: '2020-01-01T00:00:00Z',
          message: {$repeat: a, $times: 32768},
          reason: {$repeat: a, $times: 1024},
          status: "True",
          type: {$repeat: a, $times: 316}}]}],
      conditions: [{
        lastTransitionTime: '2020-01-01T00:00:00Z',
        message: {$repeat: a, $times: 32768},
        reason: {$repeat: a, $times: 1024},
        status: "True",
        type: {$repeat: a, $times: 316}}],
      install: {bundle: {name: a, version: "1", release: aaaaaaaaaaaaaaaaaaaa}}}}]
    expected: updated
  - name: status takes its smallest values
    initial: minimal
    updated: [initial, {status: {
      activeRevisions: [{
        name: a,
        conditions: [{
          lastTransitionTime: '2020-01-01T00:00:00Z',
          message: a,
          reason: a,
          status: "True",
          type: a,
          observedGeneration: 0}]}],
      conditions: [{
        lastTransitionTime: '2020-01-01T00:00:00Z',
        message: a,
        reason: a,
        status: "True",
        type: a,
        observedGeneration: 0}]}}]
    expected: updated
  - name: status.activeRevisions[*] does without optional fields
    initial: minimal
    updated: [initial, {status: {activeRevisions: [{name: a}]}}]
    expected: updated
  - name: status.activeRevisions has a duplicate
    initial: minimal
    updated: [initial, {status: {activeRevisions: [{name: a}, {name: a}]}}]
    expectedStatusError: 'activeRevisions[1]: Duplicate value'
  - name: status.activeRevisions[*] lacks name
    initial: minimal
    updated: [initial, {status: {activeRevisions: [{}]}}]
    expectedStatusError: 'activeRevisions[0].name: Required value'
  - name: status.activeRevisions[*].conditions has a duplicate
    initial: minimal
    updated: [initial, {status: {activeRevisions: [{name: a, conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}, {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}]}]}}]
    expectedStatusError: 'activeRevisions[0].conditions[1]: Duplicate value'
  - name: status.activeRevisions[*].conditions[*] lacks lastTransitionTime
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {lastTransitionTime: null}}}}}}]
    expectedStatusError: 'activeRevisions[0].conditions[0].lastTransitionTime: Required value'
  - name: status.activeRevisions[*].conditions[*] lacks message
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {message: null}}}}}}]
    expectedStatusError: 'activeRevisions[0].conditions[0].message: Required value'
  - name: status.activeRevisions[*].conditions[*] lacks reason
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {reason: null}}}}}}]
    expectedStatusError: 'activeRevisions[0].conditions[0].reason: Required value'
  - name: status.activeRevisions[*].conditions[*] lacks status
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {status: null}}}}}}]
    expectedStatusError: 'activeRevisions[0].conditions[0].status: Required value'
  - name: status.activeRevisions[*].conditions[*] lacks type
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {type: null}}}}}}]
    expectedStatusError: 'activeRevisions[0].conditions[0].type: Required value'
  - name: status.activeRevisions[*].conditions[*].lastTransitionTime is not in the format date-time
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {lastTransitionTime: a}}}}}}]
    expectedStatusError: activeRevisions[0].conditions[0].lastTransitionTime in body must be of type date-time
  - name: status.activeRevisions[*].conditions[*].message is longer than 32768
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {message: {$repeat: a, $times: 32769}}}}}}}]
    expectedStatusError: 'activeRevisions[0].conditions[0].message: Too long'
  - name: status.activeRevisions[*].conditions[*].observedGeneration breaks its minimum of 0
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {observedGeneration: -1}}}}}}]
    expectedStatusError: activeRevisions[0].conditions[0].observedGeneration in body should be greater than or equal to 0
  - name: status.activeRevisions[*].conditions[*].reason does not match its pattern
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {reason: example.com}}}}}}]
    expectedStatusError: activeRevisions[0].conditions[0].reason in body should match '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
  - name: status.activeRevisions[*].conditions[*].reason is shorter than 1
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {reason: ""}}}}}}]
    expectedStatusError: activeRevisions[0].conditions[0].reason in body should be at least 1 chars long
  - name: status.activeRevisions[*].conditions[*].reason is longer than 1024
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {reason: {$repeat: a, $times: 1025}}}}}}}]
    expectedStatusError: 'activeRevisions[0].conditions[0].reason: Too long'
  - name: status.activeRevisions[*].conditions[*].type does not match its pattern
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {type: '-'}}}}}}]
    expectedStatusError: activeRevisions[0].conditions[0].type in body should match '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$'
  - name: status.activeRevisions[*].conditions[*].type is longer than 316
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {type: {$repeat: a, $times: 317}}}}}}}]
    expectedStatusError: 'activeRevisions[0].conditions[0].type: Too long'
  - name: status.conditions has a duplicate
    initial: minimal
    updated: [initial, {status: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}, {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}]}}]
    expectedStatusError: 'conditions[1]: Duplicate value'
  - name: status.conditions[*] lacks lastTransitionTime
    initial: minimal
    updated: [with-status.conditions, {status: {conditions: {$0: {lastTransitionTime: null}}}}]
    expectedStatusError: 'conditions[0].lastTransitionTime: Required value'
  - name: status.conditions[*] lacks message
    initial: minimal
    updated: [with-status.conditions, {status: {conditions: {$0: {message: null}}}}]
    expectedStatusError: 'conditions[0].message: Required value'
  - name: status.conditions[*] lacks reason
    initial: minimal
    updated: [with-status.conditions, {status: {conditions: {$0: {reason: null}}}}]
    expectedStatusError: 'conditions[0].reason: Required value'
  - name: status.conditions[*] lacks status
    initial: minimal
    updated: [with-status.conditions, {status: {conditions: {$0: {status: null}}}}]
    expectedStatusError: 'conditions[0].status: Required value'
  - name: status.conditions[*] lacks type
    initial: minimal
    updated: [with-status.conditions, {status: {conditions: {$0: {type: null}}}}]
    expectedStatusError: 'conditions[0].type: Required value'
  - name: status.conditions[*].lastTransitionTime is not in the format date-time
    initial: minimal
    updated: [with-status.conditions, {status: {conditions: {$0: {lastTransitionTime: a}}}}]
    expectedStatusError: conditions[0].lastTransitionTime in body must be of type date-time
  - name: status.conditions[*].message is longer than 32768
    initial: minimal
    updated: [with-status.conditions, {status: {conditions: {$0: {message: {$repeat: a, $times: 32769}}}}}]
    expectedStatusError: 'conditions[0].message: Too long'
  - name: status.conditions[*].observedGeneration breaks its minimum of 0
    initial: minimal
    updated: [with-status.conditions, {status: {conditions: {$0: {observedGeneration: -1}}}}]
    expectedStatusError: conditions[0].observedGeneration in body should be greater than or equal to 0
  - name: status.conditions[*].reason does not match its pattern
    initial: minimal
    updated: [with-status.conditions, {status: {conditions: {$0: {reason: example.com}}}}]
    expectedStatusError: conditions[0].reason in body should match '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
  - name: status.conditions[*].reason is shorter than 1
    initial: minimal
    updated: [with-status.conditions, {status: {conditions: {$0: {reason: ""}}}}]
    expectedStatusError: conditions[0].reason in body should be at least 1 chars long
  - name: status.conditions[*].reason is longer than 1024
    initial: minimal
    updated: [with-status.conditions, {status: {conditions: {$0: {reason: {$repeat: a, $times: 1025}}}}}]
    expectedStatusError: 'conditions[0].reason: Too long'
  - name: status.conditions[*].type does not match its pattern
    initial: minimal
    updated: [with-status.conditions, {status: {conditions: {$0: {type: '-'}}}}]
    expectedStatusError: conditions[0].type in body should match '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$'
  - name: status.conditions[*].type is longer than 316
    initial: minimal
    updated: [with-status.conditions, {status: {conditions: {$0: {type: {$repeat: a, $times: 317}}}}}]
    expectedStatusError: 'conditions[0].type: Too long'
  - name: status.install lacks bundle
    initial: minimal
    updated: [initial, {status: {install: {}}}]
    expectedStatusError: 'install.bundle: Required value'
  - name: status.install.bundle lacks name
    initial: minimal
    updated: [initial, {status: {install: {bundle: {version: "1"}}}}]
    expectedStatusError: 'install.bundle.name: Required value'
  - name: status.install.bundle lacks version
    initial: minimal
    updated: [initial, {status: {install: {bundle: {name: a}}}}]
    expectedStatusError: 'install.bundle.version: Required value'
  - name: status.install.bundle.name breaks "packageName must be a valid DNS1123 subdomain. It must contain only ..." (way 2)
    initial: minimal
    updated: [initial, {status: {install: {bundle: {name: example.com/a, version: "1"}}}}]
    expectedStatusError: packageName must be a valid DNS1123 subdomain. It must contain only lowercase alphanumeric characters, hyphens (-) or
  - name: status.install.bundle.release is longer than 20
    initial: minimal
    updated: [initial, {status: {install: {bundle: {name: a, version: "1", release: aaaaaaaaaaaaaaaaaaaaa}}}}]
    expectedStatusError: 'install.bundle.release: Too long'
  - name: status.activeRevisions[*].conditions[*].observedGeneration is no integer
    initial: minimal
    updated: [with-conditions, {status: {activeRevisions: {$0: {conditions: {$0: {observedGeneration: 0.5}}}}}}]
    expectedStatusError: activeRevisions[0].conditions[0].observedGeneration in body must be of type
  - name: status.conditions[*].observedGeneration is no integer
    initial: minimal
    updated: [with-status.conditions, {status: {conditions: {$0: {observedGeneration: 0.5}}}}]
    expectedStatusError: conditions[0].observedGeneration in body must be of type
