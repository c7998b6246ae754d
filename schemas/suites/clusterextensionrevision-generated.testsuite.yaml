# Written by `upgradegate generate`. The cases record what the CRD does: review them.
crdName: clusterextensionrevisions.olm.operatorframework.io
objects:
  minimal:
    apiVersion: olm.operatorframework.io/v1
    kind: ClusterExtensionRevision
    metadata:
      name: a
  with-spec: [minimal, {spec: {lifecycleState: Active, revision: 1}}]
  with-conditions: [minimal, {status: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}]}}]
tests:
  onCreate:
  - name: spec.phases[*].objects[*].collisionProtection takes values of its enums
    initial: [with-spec, {spec: {phases: [{
      name: a,
      objects: [
        {collisionProtection: IfNoController, object: {apiVersion: v1, kind: A}},
        {collisionProtection: None, object: {apiVersion: v1, kind: A}}]}]}}]
    expected: initial
  - name: spec takes its largest values
    initial: [with-spec, {spec: {phases: [{name: {$repeat: a, $times: 63}, objects: []}], progressDeadlineMinutes: 720}}]
    expected: initial
  - name: spec.phases takes its most items
    initial: [with-spec, {spec: {phases: {$repeat: [{name: a$n, objects: []}], $times: 20}}}]
    expected: initial
  - name: spec.phases[*].objects takes its most items
    initial: [with-spec, {spec: {phases: [{
      name: a,
      objects: {$repeat: [{collisionProtection: Prevent, object: {apiVersion: v1, kind: A}}], $times: 50}}]}}]
    expected: initial
  - name: spec takes its smallest values
    initial: [with-spec, {spec: {
      phases: [{name: a, objects: [{collisionProtection: Prevent, object: {apiVersion: v1, kind: A, unknown: 1}}]}],
      progressDeadlineMinutes: 10}}]
    expected: initial
  - name: spec lacks lifecycleState
    initial: [minimal, {spec: {revision: 1}}]
    expectedError: 'spec.lifecycleState: Required value'
  - name: spec lacks revision
    initial: [with-spec, {spec: {revision: null}}]
    expectedError: 'spec.revision: Required value'
  - name: spec.phases has more items than 20
    initial: [with-spec, {spec: {phases: {$repeat: [{name: a$n, objects: []}], $times: 21}}}]
    expectedError: 'spec.phases: Too many'
  - name: spec.phases has a duplicate
    initial: [with-spec, {spec: {phases: [{name: a, objects: []}, {name: a, objects: []}]}}]
    expectedError: 'spec.phases[1]: Duplicate value'
  - name: spec.phases[*] lacks name
    initial: [with-spec, {spec: {phases: [{objects: []}]}}]
    expectedError: 'spec.phases[0].name: Required value'
  - name: spec.phases[*] lacks objects
    initial: [with-spec, {spec: {phases: [{name: a}]}}]
    expectedError: 'spec.phases[0].objects: Required value'
  - name: spec.phases[*].name is shorter than 1
    initial: [with-spec, {spec: {phases: [{name: "", objects: []}]}}]
    expectedError: spec.phases[0].name in body should be at least 1 chars long
    # Here too, spec.phases[*].name breaks "the value must consist of only lowercase alphanumeric characters and ..."
  - name: spec.phases[*].name is longer than 63
    initial: [with-spec, {spec: {phases: [{name: {$repeat: a, $times: 64}, objects: []}]}}]
    expectedError: 'spec.phases[0].name: Too long'
  - name: spec.phases[*].objects has more items than 50
    initial: [with-spec, {spec: {phases: [{name: a, objects: {$repeat: [{collisionProtection: Prevent, object: {apiVersion: v1, kind: A}}], $times: 51}}]}}]
    expectedError: 'spec.phases[0].objects: Too many'
  - name: spec.phases[*].objects[*] lacks collisionProtection
    initial: [with-spec, {spec: {phases: [{name: a, objects: [{object: {apiVersion: v1, kind: A}}]}]}}]
    expectedError: 'spec.phases[0].objects[0].collisionProtection: Required value'
  - name: spec.phases[*].objects[*] lacks object
    initial: [with-spec, {spec: {phases: [{name: a, objects: [{collisionProtection: Prevent}]}]}}]
    expectedError: 'spec.phases[0].objects[0].object: Required value'
  - name: spec.progressDeadlineMinutes breaks its minimum of 10
    initial: [with-spec, {spec: {progressDeadlineMinutes: 9}}]
    expectedError: spec.progressDeadlineMinutes in body should be greater than or equal to 10
  - name: spec.progressDeadlineMinutes breaks its maximum of 720
    initial: [with-spec, {spec: {progressDeadlineMinutes: 721}}]
    expectedError: spec.progressDeadlineMinutes in body should be less than or equal to 720
  - name: spec.progressDeadlineMinutes is no integer
    initial: [with-spec, {spec: {progressDeadlineMinutes: 10.5}}]
    expectedError: spec.progressDeadlineMinutes in body must be of type
  - name: spec.revision is no integer
    initial: [with-spec, {spec: {revision: 1.5}}]
    expectedError: spec.revision in body must be of type
  onUpdate:
  - name: spec passes its rules in an update
    initial: [with-spec, {spec: {lifecycleState: Archived, phases: [{name: a, objects: []}]}}]
    updated: initial
    expected: updated
  - name: status.conditions[*].status takes values of its enums
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {status: "False"}}}}]
    expected: updated
  - name: 'status.conditions[*].status takes values of its enums #2'
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {status: Unknown}}}}]
    expected: updated
  - name: status.conditions[*] takes its largest values
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {
      message: {$repeat: a, $times: 32768},
      reason: {$repeat: a, $times: 1024},
      type: {$repeat: a, $times: 316}}}}}]
    expected: updated
  - name: status.conditions[*].observedGeneration takes its smallest values
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {observedGeneration: 0}}}}]
    expected: updated
  - name: status does without optional fields
    initial: minimal
    updated: [initial, {status: {}}]
    expected: updated
  - name: status.conditions has a duplicate
    initial: minimal
    updated: [initial, {status: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}, {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}]}}]
    expectedStatusError: 'conditions[1]: Duplicate value'
  - name: status.conditions[*] lacks lastTransitionTime
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {lastTransitionTime: null}}}}]
    expectedStatusError: 'conditions[0].lastTransitionTime: Required value'
  - name: status.conditions[*] lacks message
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {message: null}}}}]
    expectedStatusError: 'conditions[0].message: Required value'
  - name: status.conditions[*] lacks reason
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {reason: null}}}}]
    expectedStatusError: 'conditions[0].reason: Required value'
  - name: status.conditions[*] lacks status
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {status: null}}}}]
    expectedStatusError: 'conditions[0].status: Required value'
  - name: status.conditions[*] lacks type
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {type: null}}}}]
    expectedStatusError: 'conditions[0].type: Required value'
  - name: status.conditions[*].lastTransitionTime is not in the format date-time
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {lastTransitionTime: a}}}}]
    expectedStatusError: conditions[0].lastTransitionTime in body must be of type date-time
  - name: status.conditions[*].message is longer than 32768
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {message: {$repeat: a, $times: 32769}}}}}]
    expectedStatusError: 'conditions[0].message: Too long'
  - name: status.conditions[*].observedGeneration breaks its minimum of 0
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {observedGeneration: -1}}}}]
    expectedStatusError: conditions[0].observedGeneration in body should be greater than or equal to 0
  - name: status.conditions[*].reason does not match its pattern
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {reason: example.com}}}}]
    expectedStatusError: conditions[0].reason in body should match '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
  - name: status.conditions[*].reason is shorter than 1
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {reason: ""}}}}]
    expectedStatusError: conditions[0].reason in body should be at least 1 chars long
  - name: status.conditions[*].reason is longer than 1024
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {reason: {$repeat: a, $times: 1025}}}}}]
    expectedStatusError: 'conditions[0].reason: Too long'
  - name: status.conditions[*].type does not match its pattern
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {type: '-'}}}}]
    expectedStatusError: conditions[0].type in body should match '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$'
  - name: status.conditions[*].type is longer than 316
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {type: {$repeat: a, $times: 317}}}}}]
    expectedStatusError: 'conditions[0].type: Too long'
  - name: status.conditions[*].observedGeneration is no integer
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {observedGeneration: 0.5}}}}]
    expectedStatusError: conditions[0].observedGeneration in body must be of type
