# Written by `upgradegate generate`. The cases record what the CRD does: review them.
crdName: clusterobjectsets.olm.operatorframework.io
objects:
  minimal:
    apiVersion: olm.operatorframework.io/v1
    kind: ClusterObjectSet
    metadata:
      name: a
  with-spec: [minimal, {spec: {collisionProtection: Prevent, lifecycleState: Active, revision: 1}}]
  with-progressionProbes: [with-spec, {spec: {progressionProbes: [{assertions: [{type: ConditionEqual, conditionEqual: {status: "True", type: a}}], selector: {type: GroupKind, groupKind: {group: a, kind: a}}}]}}]
  with-conditions: [minimal, {status: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}]}}]
tests:
  onCreate:
  - name: spec.progressionProbes[*] passes its rules
    initial: [with-spec, {spec: {progressionProbes: [
      {
        assertions: [
          {type: FieldsEqual, fieldsEqual: {fieldA: a, fieldB: a}},
          {type: FieldValue, fieldValue: {fieldPath: a, value: a}}],
        selector: {type: GroupKind, groupKind: {group: a, kind: a}}},
      {
        assertions: [{type: ConditionEqual, conditionEqual: {status: "True", type: a}}],
        selector: {type: Label, label: {matchLabels: {}}}},
      {
        assertions: [{type: ConditionEqual, conditionEqual: {status: "True", type: a}}],
        selector: {type: Label, label: {matchExpressions: []}}}]}}]
    expected: initial
  - name: spec takes values of its enums
    initial: [with-spec, {spec: {
      collisionProtection: IfNoController,
      phases: [{
        name: a,
        objects: [
          {object: {apiVersion: v1, kind: A}, collisionProtection: IfNoController},
          {object: {apiVersion: v1, kind: A}, collisionProtection: None}],
        collisionProtection: Prevent}],
      progressionProbes: [{
        assertions: [{type: ConditionEqual, conditionEqual: {status: "False", type: a}}],
        selector: {type: GroupKind, groupKind: {group: a, kind: a}}}]}}]
    expected: initial
  - name: 'spec takes values of its enums #2'
    initial: [with-spec, {spec: {
      collisionProtection: None,
      phases: [{name: a, objects: [], collisionProtection: IfNoController}]}}]
    expected: initial
  - name: spec.phases[*].collisionProtection takes values of its enums
    initial: [with-spec, {spec: {phases: [{name: a, objects: [], collisionProtection: None}]}}]
    expected: initial
  - name: spec takes its largest values
    initial: [with-spec, {spec: {
      phases: [{
        name: {$repeat: a, $times: 63},
        objects: [{ref: {
          key: {$repeat: a, $times: 253},
          name: {$repeat: a, $times: 253},
          namespace: {$repeat: a, $times: 63}}}]}],
      progressDeadlineMinutes: 720,
      progressionProbes: [{
        assertions: [
          {type: ConditionEqual, conditionEqual: {status: "True", type: {$repeat: a, $times: 200}}},
          {type: FieldValue, fieldValue: {fieldPath: {$repeat: a, $times: 200}, value: {$repeat: a, $times: 200}}},
          {type: FieldsEqual, fieldsEqual: {fieldA: {$repeat: a, $times: 200}, fieldB: {$repeat: a, $times: 200}}}],
        selector: {type: GroupKind, groupKind: {group: a, kind: a}}}]}}]
    expected: initial
  - name: spec takes its most items
    initial: [with-spec, {spec: {
      phases: [
        {name: a1, objects: []},
        {name: a2, objects: [{object: {apiVersion: v1, kind: A}}]},
        {name: a3, objects: [{object: {apiVersion: v1, kind: A}, collisionProtection: Prevent}]},
        {name: a4, objects: [{object: {apiVersion: v1, kind: A}, collisionProtection: IfNoController}]},
        {name: a5, objects: [{object: {apiVersion: v1, kind: A}, collisionProtection: None}]},
        {name: a6, objects: [{ref: {key: a, name: a}}]},
        {name: a7, objects: [{ref: {key: a1, name: a}}]},
        {name: a8, objects: [{ref: {key: a2, name: a}}]},
        {name: a9, objects: [{ref: {key: a3, name: a}}]},
        {name: a10, objects: [{ref: {key: a4, name: a}}]},
        {name: a11, objects: [{ref: {key: a5, name: a}}]},
        {name: a12, objects: [{ref: {key: a6, name: a}}]},
        {name: a13, objects: [{ref: {key: a7, name: a}}]},
        {name: a14, objects: [{ref: {key: a8, name: a}}]},
        {name: a15, objects: [{ref: {key: a9, name: a}}]},
        {name: a16, objects: [{ref: {key: a10, name: a}}]},
        {name: a17, objects: [{ref: {key: a11, name: a}}]},
        {name: a18, objects: [{ref: {key: a12, name: a}}]},
        {name: a19, objects: [{ref: {key: a13, name: a}}]},
        {name: a20, objects: [{ref: {key: a14, name: a}}]}],
      progressionProbes: {$repeat: [{assertions: [{type: ConditionEqual, conditionEqual: {status: "True", type: a}}], selector: {type: GroupKind, groupKind: {group: a, kind: a}}}], $times: 20}}}]
    expected: initial
  - name: 'spec takes its most items #2'
    initial: [with-spec, {spec: {
      phases: [{name: a, objects: {$repeat: [{object: {apiVersion: v1, kind: A}}], $times: 50}}],
      progressionProbes: [{
        assertions: {$repeat: [{type: ConditionEqual, conditionEqual: {status: "True", type: a}}], $times: 20},
        selector: {type: GroupKind, groupKind: {group: a, kind: a}}}]}}]
    expected: initial
  - name: spec takes its smallest values
    initial: [with-spec, {spec: {
      phases: [{name: a, objects: [{object: {apiVersion: v1, kind: A, unknown: 1}}]}],
      progressDeadlineMinutes: 10,
      progressionProbes: [
        {
          assertions: [{type: ConditionEqual, conditionEqual: {status: "True", type: a}}],
          selector: {
            type: Label,
            label: {matchExpressions: [{key: a, operator: a, values: []}, {key: a, operator: a, values: [a]}]}}},
        {
          assertions: [{type: ConditionEqual, conditionEqual: {status: "True", type: a}}],
          selector: {type: Label, label: {matchLabels: {a: a}}}}]}}]
    expected: initial
  - name: spec.progressionProbes[*].selector.label.matchExpressions[*].values takes items that are alike
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {selector: {
      groupKind: null,
      type: Label,
      label: {matchExpressions: [{key: a, operator: a, values: [a, a]}]}}}}}}]
    expected: initial
  - name: spec.progressionProbes[*].selector.label.matchExpressions[*] does without optional fields
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {selector: {
      groupKind: null,
      type: Label,
      label: {matchExpressions: [{key: a, operator: a}]}}}}}}]
    expected: initial
  - name: spec lacks collisionProtection
    initial: [with-spec, {spec: {collisionProtection: null}}]
    expectedError: 'spec.collisionProtection: Required value'
  - name: spec lacks lifecycleState
    initial: [with-spec, {spec: {lifecycleState: null}}]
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
    initial: [with-spec, {spec: {phases: [{name: a, objects: {$repeat: [{object: {apiVersion: v1, kind: A}}], $times: 51}}]}}]
    expectedError: 'spec.phases[0].objects: Too many'
  - name: spec.phases[*].objects[*] breaks "exactly one of the fields in [object ref] must be set" (way 2)
    initial: [with-spec, {spec: {phases: [{name: a, objects: [{}]}]}}]
    expectedError: exactly one of the fields in [object ref] must be set
  - name: spec.phases[*].objects[*].ref lacks key
    initial: [with-spec, {spec: {phases: [{name: a, objects: [{ref: {name: a}}]}]}}]
    expectedError: 'spec.phases[0].objects[0].ref.key: Required value'
  - name: spec.phases[*].objects[*].ref lacks name
    initial: [with-spec, {spec: {phases: [{name: a, objects: [{ref: {key: a}}]}]}}]
    expectedError: 'spec.phases[0].objects[0].ref.name: Required value'
  - name: spec.phases[*].objects[*].ref.key is shorter than 1
    initial: [with-spec, {spec: {phases: [{name: a, objects: [{ref: {key: "", name: a}}]}]}}]
    expectedError: spec.phases[0].objects[0].ref.key in body should be at least 1 chars long
  - name: spec.phases[*].objects[*].ref.key is longer than 253
    initial: [with-spec, {spec: {phases: [{name: a, objects: [{ref: {key: {$repeat: a, $times: 254}, name: a}}]}]}}]
    expectedError: 'spec.phases[0].objects[0].ref.key: Too long'
  - name: spec.phases[*].objects[*].ref.name is shorter than 1
    initial: [with-spec, {spec: {phases: [{name: a, objects: [{ref: {key: a, name: ""}}]}]}}]
    expectedError: spec.phases[0].objects[0].ref.name in body should be at least 1 chars long
  - name: spec.phases[*].objects[*].ref.name is longer than 253
    initial: [with-spec, {spec: {phases: [{name: a, objects: [{ref: {key: a, name: {$repeat: a, $times: 254}}}]}]}}]
    expectedError: 'spec.phases[0].objects[0].ref.name: Too long'
  - name: spec.phases[*].objects[*].ref.namespace is longer than 63
    initial: [with-spec, {spec: {phases: [{name: a, objects: [{ref: {key: a, name: a, namespace: {$repeat: a, $times: 64}}}]}]}}]
    expectedError: 'spec.phases[0].objects[0].ref.namespace: Too long'
  - name: spec.progressDeadlineMinutes breaks its minimum of 10
    initial: [with-spec, {spec: {progressDeadlineMinutes: 9}}]
    expectedError: spec.progressDeadlineMinutes in body should be greater than or equal to 10
  - name: spec.progressDeadlineMinutes breaks its maximum of 720
    initial: [with-spec, {spec: {progressDeadlineMinutes: 721}}]
    expectedError: spec.progressDeadlineMinutes in body should be less than or equal to 720
  - name: spec.progressionProbes has fewer items than 1
    initial: [with-spec, {spec: {progressionProbes: []}}]
    expectedError: spec.progressionProbes in body should have at least 1 items
  - name: spec.progressionProbes has more items than 20
    initial: [with-spec, {spec: {progressionProbes: {$repeat: [{assertions: [{type: ConditionEqual, conditionEqual: {status: "True", type: a}}], selector: {type: GroupKind, groupKind: {group: a, kind: a}}}], $times: 21}}}]
    expectedError: 'spec.progressionProbes: Too many'
  - name: spec.progressionProbes[*] lacks assertions
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: null}}}}]
    expectedError: 'spec.progressionProbes[0].assertions: Required value'
  - name: spec.progressionProbes[*] lacks selector
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {selector: null}}}}]
    expectedError: 'spec.progressionProbes[0].selector: Required value'
  - name: spec.progressionProbes[*].assertions has fewer items than 1
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: []}}}}]
    expectedError: spec.progressionProbes[0].assertions in body should have at least 1 items
  - name: spec.progressionProbes[*].assertions has more items than 20
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: {$repeat: [{type: ConditionEqual, conditionEqual: {status: "True", type: a}}], $times: 21}}}}}]
    expectedError: 'spec.progressionProbes[0].assertions: Too many'
  - name: spec.progressionProbes[*].assertions[*] breaks "fieldsEqual is required when type is FieldsEqual, and forbidden ..." (way 2)
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: {$0: {fieldsEqual: {fieldA: a, fieldB: a}}}}}}}]
    expectedError: fieldsEqual is required when type is FieldsEqual, and forbidden otherwise
  - name: spec.progressionProbes[*].assertions[*] breaks "fieldValue is required when type is FieldValue, and forbidden ..." (way 2)
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: {$0: {fieldValue: {fieldPath: a, value: a}}}}}}}]
    expectedError: fieldValue is required when type is FieldValue, and forbidden otherwise
  - name: spec.progressionProbes[*].assertions[*] lacks type
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: {$0: {type: null}}}}}}]
    expectedError: 'spec.progressionProbes[0].assertions[0].type: Required value'
  - name: spec.progressionProbes[*].assertions[*].conditionEqual lacks status
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: {$0: {conditionEqual: {status: null}}}}}}}]
    expectedError: 'spec.progressionProbes[0].assertions[0].conditionEqual.status: Required value'
  - name: spec.progressionProbes[*].assertions[*].conditionEqual lacks type
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: {$0: {conditionEqual: {type: null}}}}}}}]
    expectedError: 'spec.progressionProbes[0].assertions[0].conditionEqual.type: Required value'
  - name: spec.progressionProbes[*].assertions[*].conditionEqual.type is shorter than 1
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: {$0: {conditionEqual: {type: ""}}}}}}}]
    expectedError: spec.progressionProbes[0].assertions[0].conditionEqual.type in body should be at least 1 chars long
  - name: spec.progressionProbes[*].assertions[*].conditionEqual.type is longer than 200
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: {$0: {conditionEqual: {type: {$repeat: a, $times: 201}}}}}}}}]
    expectedError: 'spec.progressionProbes[0].assertions[0].conditionEqual.type: Too long'
  - name: spec.progressionProbes[*].assertions[*].fieldValue lacks fieldPath
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldValue, fieldValue: {value: a}}]}}}}]
    expectedError: 'spec.progressionProbes[0].assertions[0].fieldValue.fieldPath: Required value'
  - name: spec.progressionProbes[*].assertions[*].fieldValue lacks value
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldValue, fieldValue: {fieldPath: a}}]}}}}]
    expectedError: 'spec.progressionProbes[0].assertions[0].fieldValue.value: Required value'
  - name: spec.progressionProbes[*].assertions[*].fieldValue.fieldPath breaks "must contain a valid field path. valid fields contain upper or ..." (way 2)
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldValue, fieldValue: {fieldPath: example.com/a, value: a}}]}}}}]
    expectedError: must contain a valid field path. valid fields contain upper or lower-case alphanumeric characters separated by the "."
  - name: spec.progressionProbes[*].assertions[*].fieldValue.fieldPath is shorter than 1
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldValue, fieldValue: {fieldPath: "", value: a}}]}}}}]
    expectedError: spec.progressionProbes[0].assertions[0].fieldValue.fieldPath in body should be at least 1 chars long
    # Here too, spec.progressionProbes[*].assertions[*].fieldValue.fieldPath breaks "must contain a valid field path. valid fields contain upper or ..."
  - name: spec.progressionProbes[*].assertions[*].fieldValue.fieldPath is longer than 200
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldValue, fieldValue: {fieldPath: {$repeat: a, $times: 201}, value: a}}]}}}}]
    expectedError: 'spec.progressionProbes[0].assertions[0].fieldValue.fieldPath: Too long'
  - name: spec.progressionProbes[*].assertions[*].fieldValue.value is shorter than 1
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldValue, fieldValue: {fieldPath: a, value: ""}}]}}}}]
    expectedError: spec.progressionProbes[0].assertions[0].fieldValue.value in body should be at least 1 chars long
  - name: spec.progressionProbes[*].assertions[*].fieldValue.value is longer than 200
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldValue, fieldValue: {fieldPath: a, value: {$repeat: a, $times: 201}}}]}}}}]
    expectedError: 'spec.progressionProbes[0].assertions[0].fieldValue.value: Too long'
  - name: spec.progressionProbes[*].assertions[*].fieldsEqual lacks fieldA
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldsEqual, fieldsEqual: {fieldB: a}}]}}}}]
    expectedError: 'spec.progressionProbes[0].assertions[0].fieldsEqual.fieldA: Required value'
  - name: spec.progressionProbes[*].assertions[*].fieldsEqual lacks fieldB
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldsEqual, fieldsEqual: {fieldA: a}}]}}}}]
    expectedError: 'spec.progressionProbes[0].assertions[0].fieldsEqual.fieldB: Required value'
  - name: spec.progressionProbes[*].assertions[*].fieldsEqual.fieldA breaks "must contain a valid field path. valid fields contain upper or ..." (way 2)
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldsEqual, fieldsEqual: {fieldA: example.com/a, fieldB: a}}]}}}}]
    expectedError: must contain a valid field path. valid fields contain upper or lower-case alphanumeric characters separated by the "."
  - name: spec.progressionProbes[*].assertions[*].fieldsEqual.fieldA is shorter than 1
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldsEqual, fieldsEqual: {fieldA: "", fieldB: a}}]}}}}]
    expectedError: spec.progressionProbes[0].assertions[0].fieldsEqual.fieldA in body should be at least 1 chars long
    # Here too, spec.progressionProbes[*].assertions[*].fieldsEqual.fieldA breaks "must contain a valid field path. valid fields contain upper or ..."
  - name: spec.progressionProbes[*].assertions[*].fieldsEqual.fieldA is longer than 200
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldsEqual, fieldsEqual: {fieldA: {$repeat: a, $times: 201}, fieldB: a}}]}}}}]
    expectedError: 'spec.progressionProbes[0].assertions[0].fieldsEqual.fieldA: Too long'
  - name: spec.progressionProbes[*].assertions[*].fieldsEqual.fieldB breaks "must contain a valid field path. valid fields contain upper or ..." (way 2)
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldsEqual, fieldsEqual: {fieldA: a, fieldB: example.com/a}}]}}}}]
    expectedError: must contain a valid field path. valid fields contain upper or lower-case alphanumeric characters separated by the "."
  - name: spec.progressionProbes[*].assertions[*].fieldsEqual.fieldB is shorter than 1
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldsEqual, fieldsEqual: {fieldA: a, fieldB: ""}}]}}}}]
    expectedError: spec.progressionProbes[0].assertions[0].fieldsEqual.fieldB in body should be at least 1 chars long
    # Here too, spec.progressionProbes[*].assertions[*].fieldsEqual.fieldB breaks "must contain a valid field path. valid fields contain upper or ..."
  - name: spec.progressionProbes[*].assertions[*].fieldsEqual.fieldB is longer than 200
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {assertions: [{type: FieldsEqual, fieldsEqual: {fieldA: a, fieldB: {$repeat: a, $times: 201}}}]}}}}]
    expectedError: 'spec.progressionProbes[0].assertions[0].fieldsEqual.fieldB: Too long'
  - name: spec.progressionProbes[*].selector breaks "label is required when type is Label, and forbidden otherwise" (way 2)
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {selector: {label: {matchLabels: {}}}}}}}]
    expectedError: label is required when type is Label, and forbidden otherwise
  - name: spec.progressionProbes[*].selector lacks type
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {selector: {type: null}}}}}]
    expectedError: 'spec.progressionProbes[0].selector.type: Required value'
  - name: spec.progressionProbes[*].selector.groupKind lacks group
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {selector: {groupKind: {group: null}}}}}}]
    expectedError: 'spec.progressionProbes[0].selector.groupKind.group: Required value'
  - name: spec.progressionProbes[*].selector.groupKind lacks kind
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {selector: {groupKind: {kind: null}}}}}}]
    expectedError: 'spec.progressionProbes[0].selector.groupKind.kind: Required value'
  - name: spec.progressionProbes[*].selector.label.matchExpressions[*] lacks key
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {selector: {groupKind: null, type: Label, label: {matchExpressions: [{operator: a}]}}}}}}]
    expectedError: 'spec.progressionProbes[0].selector.label.matchExpressions[0].key: Required value'
  - name: spec.progressionProbes[*].selector.label.matchExpressions[*] lacks operator
    initial: [with-progressionProbes, {spec: {progressionProbes: {$0: {selector: {groupKind: null, type: Label, label: {matchExpressions: [{key: a}]}}}}}}]
    expectedError: 'spec.progressionProbes[0].selector.label.matchExpressions[0].operator: Required value'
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
  - name: status.observedPhases passes its rules in an update
    initial: [minimal, {status: {observedPhases: []}}]
    updated: [initial, {status: {observedPhases: [{digest: 'a:a', name: a}]}}]
    expected: updated
  - name: 'status.observedPhases passes its rules in an update #2'
    initial: [minimal, {status: {observedPhases: [{digest: 'a:a', name: a}]}}]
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
  - name: status takes its largest values
    initial: minimal
    updated: [initial, {status: {
      conditions: [{
        lastTransitionTime: '2020-01-01T00:00:00Z',
        message: {$repeat: a, $times: 32768},
        reason: {$repeat: a, $times: 1024},
        status: "True",
        type: {$repeat: a, $times: 316}}],
      observedPhases: [{digest: {$before: 'a:', $repeat: a, $times: 254}, name: {$repeat: a, $times: 63}}]}}]
    expected: updated
  - name: status.observedPhases takes its most items
    initial: minimal
    updated: [initial, {status: {observedPhases: {$repeat: [{digest: 'a:a$n', name: a$n}], $times: 20}}}]
    expected: updated
  - name: status.conditions[*].observedGeneration takes its smallest values
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {observedGeneration: 0}}}}]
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
  - name: status.observedPhases has more items than 20
    initial: minimal
    updated: [initial, {status: {observedPhases: {$repeat: [{digest: 'a:a', name: a$n}], $times: 21}}}]
    expectedStatusError: 'observedPhases: Too many'
  - name: status.observedPhases has a duplicate
    initial: minimal
    updated: [initial, {status: {observedPhases: [{digest: 'a:a', name: a}, {digest: 'a:a', name: a}]}}]
    expectedStatusError: 'observedPhases[1]: Duplicate value'
  - name: status.observedPhases[*] lacks digest
    initial: minimal
    updated: [initial, {status: {observedPhases: [{name: a}]}}]
    expectedStatusError: 'observedPhases[0].digest: Required value'
  - name: status.observedPhases[*] lacks name
    initial: minimal
    updated: [initial, {status: {observedPhases: [{digest: 'a:a'}]}}]
    expectedStatusError: 'observedPhases[0].name: Required value'
  - name: status.observedPhases[*].digest breaks "digest must be in the format '<algorithm>:<hex>'" (way 2)
    initial: minimal
    updated: [initial, {status: {observedPhases: [{digest: 'a:aa:a', name: a}]}}]
    expectedStatusError: digest must be in the format '<algorithm>:<hex>'
  - name: status.observedPhases[*].digest is shorter than 1
    initial: minimal
    updated: [initial, {status: {observedPhases: [{digest: "", name: a}]}}]
    expectedStatusError: observedPhases[0].digest in body should be at least 1 chars long
    # Here too, status.observedPhases[*].digest breaks "digest must be in the format '<algorithm>:<hex>'"
  - name: status.observedPhases[*].digest is longer than 256
    initial: minimal
    updated: [initial, {status: {observedPhases: [{digest: {$repeat: a, $times: 257}, name: a}]}}]
    expectedStatusError: 'observedPhases[0].digest: Too long'
  - name: status.observedPhases[*].name is shorter than 1
    initial: minimal
    updated: [initial, {status: {observedPhases: [{digest: 'a:a', name: ""}]}}]
    expectedStatusError: observedPhases[0].name in body should be at least 1 chars long
    # Here too, status.observedPhases[*].name breaks "the value must consist of only lowercase alphanumeric characters and ..."
  - name: status.observedPhases[*].name is longer than 63
    initial: minimal
    updated: [initial, {status: {observedPhases: [{digest: 'a:a', name: {$repeat: a, $times: 64}}]}}]
    expectedStatusError: 'observedPhases[0].name: Too long'
  - name: status.conditions[*].observedGeneration is no integer
    initial: minimal
    updated: [with-conditions, {status: {conditions: {$0: {observedGeneration: 0.5}}}}]
    expectedStatusError: conditions[0].observedGeneration in body must be of type
