name: ClusterObjectSet
crdName: clusterobjectsets.olm.operatorframework.io
tests:
  onCreate:
    - name: a phase holds whole manifests
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          phases:
            - name: deploy
              objects:
                - object:
                    apiVersion: v1
                    kind: ConfigMap
                    metadata:
                      name: settings
                  collisionProtection: Prevent
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          phases:
            - name: deploy
              objects:
                - object:
                    apiVersion: v1
                    kind: ConfigMap
                    metadata:
                      name: settings
                  collisionProtection: Prevent

    - name: a manifest needs a kind
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          phases:
            - name: deploy
              objects:
                - object:
                    apiVersion: v1
                  collisionProtection: Prevent
      expectedError: 'spec.phases[0].objects[0].object.kind: Required value'

    - name: revisions count from 1
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 0
          lifecycleState: Active
          collisionProtection: Prevent
      expectedError: should be greater than or equal to 1

    - name: an unknown lifecycle state is refused
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Paused
          collisionProtection: Prevent
      expectedError: 'spec.lifecycleState: Unsupported value: "Paused"'

    - name: a phase's name is a DNS label
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          phases:
            - name: Deploy
              objects: []
      expectedError: must consist of only lowercase alphanumeric characters and hyphens

    - name: an object has a known collision protection
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          phases:
            - name: deploy
              objects:
                - object:
                    apiVersion: v1
                    kind: ConfigMap
                    metadata:
                      name: settings
                  collisionProtection: Always
      expectedError: 'spec.phases[0].objects[0].collisionProtection: Unsupported value: "Always"'

    - name: an object may be held in a Secret
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          phases:
            - name: deploy
              objects:
                - ref:
                    name: demo-1
                    key: settings
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          phases:
            - name: deploy
              objects:
                - ref:
                    name: demo-1
                    key: settings

    - name: an object is inline or in a Secret, not both
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          phases:
            - name: deploy
              objects:
                - object:
                    apiVersion: v1
                    kind: ConfigMap
                    metadata:
                      name: settings
                  ref:
                    name: demo-1
                    key: settings
      expectedError: exactly one of the fields in [object ref] must be set

    - name: the set has a known collision protection
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Always
      expectedError: 'spec.collisionProtection: Unsupported value: "Always"'

    - name: a phase has a known collision protection
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          phases:
            - name: deploy
              objects: []
              collisionProtection: Always
      expectedError: 'spec.phases[0].collisionProtection: Unsupported value: "Always"'

    - name: a probe waits for a condition
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          progressionProbes:
            - selector:
                type: GroupKind
                groupKind:
                  group: apps
                  kind: Deployment
              assertions:
                - type: ConditionEqual
                  conditionEqual:
                    type: Available
                    status: 'True'
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          progressionProbes:
            - selector:
                type: GroupKind
                groupKind:
                  group: apps
                  kind: Deployment
              assertions:
                - type: ConditionEqual
                  conditionEqual:
                    type: Available
                    status: 'True'

    - name: an unknown assertion is refused
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          progressionProbes:
            - selector:
                type: GroupKind
                groupKind:
                  group: apps
                  kind: Deployment
              assertions:
                - type: Exists
      expectedError: 'spec.progressionProbes[0].assertions[0].type: Unsupported value: "Exists"'

    - name: a probe cannot wait for Unknown
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          progressionProbes:
            - selector:
                type: GroupKind
                groupKind:
                  group: apps
                  kind: Deployment
              assertions:
                - type: ConditionEqual
                  conditionEqual:
                    type: Available
                    status: Unknown
      expectedError: 'spec.progressionProbes[0].assertions[0].conditionEqual.status: Unsupported value: "Unknown"'

    - name: a ConditionEqual assertion needs its settings
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          progressionProbes:
            - selector:
                type: GroupKind
                groupKind:
                  group: apps
                  kind: Deployment
              assertions:
                - type: ConditionEqual
      expectedError: conditionEqual is required when type is ConditionEqual

    - name: a FieldsEqual assertion needs its settings
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          progressionProbes:
            - selector:
                type: GroupKind
                groupKind:
                  group: apps
                  kind: Deployment
              assertions:
                - type: FieldsEqual
      expectedError: fieldsEqual is required when type is FieldsEqual

    - name: a FieldValue assertion needs its settings
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          progressionProbes:
            - selector:
                type: GroupKind
                groupKind:
                  group: apps
                  kind: Deployment
              assertions:
                - type: FieldValue
      expectedError: fieldValue is required when type is FieldValue

    - name: fieldPath has no leading dot
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          progressionProbes:
            - selector:
                type: GroupKind
                groupKind:
                  group: apps
                  kind: Deployment
              assertions:
                - type: FieldValue
                  fieldValue:
                    fieldPath: .status.phase
                    value: Ready
      expectedError: must contain a valid field path

    - name: fieldA has no leading dot
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          progressionProbes:
            - selector:
                type: GroupKind
                groupKind:
                  group: apps
                  kind: Deployment
              assertions:
                - type: FieldsEqual
                  fieldsEqual:
                    fieldA: .spec.replicas
                    fieldB: status.replicas
      expectedError: must contain a valid field path

    - name: fieldB has no leading dot
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          progressionProbes:
            - selector:
                type: GroupKind
                groupKind:
                  group: apps
                  kind: Deployment
              assertions:
                - type: FieldsEqual
                  fieldsEqual:
                    fieldA: spec.replicas
                    fieldB: .status.replicas
      expectedError: must contain a valid field path

    - name: an unknown selector is refused
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          progressionProbes:
            - selector:
                type: Name
              assertions:
                - type: ConditionEqual
                  conditionEqual:
                    type: Available
                    status: 'True'
      expectedError: 'spec.progressionProbes[0].selector.type: Unsupported value: "Name"'

    - name: a GroupKind selector needs its settings
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          progressionProbes:
            - selector:
                type: GroupKind
              assertions:
                - type: ConditionEqual
                  conditionEqual:
                    type: Available
                    status: 'True'
      expectedError: groupKind is required when type is GroupKind

    - name: a Label selector needs its settings
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          progressionProbes:
            - selector:
                type: Label
              assertions:
                - type: ConditionEqual
                  conditionEqual:
                    type: Available
                    status: 'True'
      expectedError: label is required when type is Label

    - name: a label selector may not be empty
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          progressionProbes:
            - selector:
                type: Label
                label: {}
              assertions:
                - type: ConditionEqual
                  conditionEqual:
                    type: Available
                    status: 'True'
      expectedError: exactly one of matchLabels or matchExpressions must be set

  onUpdate:
    - name: a revision may be archived
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Archived
          collisionProtection: Prevent
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Archived
          collisionProtection: Prevent

    - name: archiving cannot be undone
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Archived
          collisionProtection: Prevent
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
      expectedError: cannot un-archive

    - name: the number may not change
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 2
          lifecycleState: Active
          collisionProtection: Prevent
      expectedError: revision is immutable

    - name: empty phases may be filled in
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          phases: []
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          phases:
            - name: deploy
              objects: []
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          phases:
            - name: deploy
              objects: []

    - name: phases may not change once set
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          phases:
            - name: deploy
              objects: []
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
          phases:
            - name: other
              objects: []
      expectedError: phases is immutable

    - name: success is reported in the status
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
        status:
          conditions:
            - type: Succeeded
              status: 'True'
              reason: Observed
              message: ''
              lastTransitionTime: '2026-03-02T09:15:00Z'
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
        status:
          conditions:
            - type: Succeeded
              status: 'True'
              reason: Observed
              message: ''
              lastTransitionTime: '2026-03-02T09:15:00Z'

    - name: a condition has a known status
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
        status:
          conditions:
            - type: Succeeded
              status: Maybe
              reason: Observed
              message: ''
              lastTransitionTime: '2026-03-02T09:15:00Z'
      expectedStatusError: 'status.conditions[0].status: Unsupported value: "Maybe"'

    - name: collision protection may not change
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: None
      expectedError: collisionProtection is immutable

    - name: a digest names its algorithm
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
        status:
          observedPhases:
            - name: deploy
              digest: 0a1b
      expectedStatusError: digest must be in the format '<algorithm>:<hex>'

    - name: an observed phase's name is a DNS label
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
        status:
          observedPhases:
            - name: Deploy
              digest: sha256:0a1b
      expectedStatusError: must consist of only lowercase alphanumeric characters and hyphens

    - name: observed phases may not change once set
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
        status:
          observedPhases:
            - name: deploy
              digest: sha256:0a1b
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterObjectSet
        spec:
          revision: 1
          lifecycleState: Active
          collisionProtection: Prevent
        status:
          observedPhases:
            - name: deploy
              digest: sha256:2c3d
      expectedStatusError: observedPhases is immutable
