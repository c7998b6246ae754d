# Follows the API of operator-controller v1.11.0 (experimental): its fields, patterns and error messages.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterobjectsets.olm.operatorframework.io
spec:
  group: olm.operatorframework.io
  names:
    kind: ClusterObjectSet
    listKind: ClusterObjectSetList
    plural: clusterobjectsets
    singular: clusterobjectset
  scope: Cluster
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Available
          type: string
          jsonPath: ".status.conditions[?(@.type=='Available')].status"
        - name: Progressing
          type: string
          jsonPath: ".status.conditions[?(@.type=='Progressing')].status"
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: One numbered rollout of a ClusterExtension. Earlier releases call it ClusterExtensionRevision.
          type: object
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: The objects to apply, in phases.
              type: object
              required: [collisionProtection, lifecycleState, revision]
              properties:
                collisionProtection:
                  description: Which existing objects may be taken over, unless a phase or an object says.
                  type: string
                  enum: [Prevent, IfNoController, None]
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: collisionProtection is immutable
                lifecycleState:
                  description: Archived retires the revision for good.
                  type: string
                  enum: [Active, Archived]
                  x-kubernetes-validations:
                    - rule: oldSelf != 'Archived' || self == 'Archived'
                      message: cannot un-archive
                phases:
                  description: Groups of objects, applied in order. Once set they cannot change.
                  type: array
                  maxItems: 20
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  x-kubernetes-validations:
                    - rule: size(oldSelf) == 0 || oldSelf == self
                      message: phases is immutable
                  items:
                    type: object
                    required: [name, objects]
                    properties:
                      collisionProtection:
                        description: Which existing objects this phase may take over.
                        type: string
                        enum: [Prevent, IfNoController, None]
                      name:
                        description: A DNS label for the phase.
                        type: string
                        minLength: 1
                        maxLength: 63
                        x-kubernetes-validations:
                          - rule: '!format.dns1123Label().validate(self).hasValue()'
                            message: >-
                              the value must consist of only lowercase alphanumeric characters and hyphens, and
                              must start and end with an alphanumeric character.
                      objects:
                        description: What the phase applies.
                        type: array
                        maxItems: 50
                        items:
                          type: object
                          x-kubernetes-validations:
                            - rule: has(self.object) != has(self.ref)
                              message: exactly one of the fields in [object ref] must be set
                          properties:
                            collisionProtection:
                              description: Whether this object may be taken over if it already exists.
                              type: string
                              enum: [Prevent, IfNoController, None]
                            object:
                              description: The whole manifest.
                              type: object
                              x-kubernetes-embedded-resource: true
                              x-kubernetes-preserve-unknown-fields: true
                            ref:
                              description: The Secret that holds the manifest.
                              type: object
                              required: [key, name]
                              properties:
                                key:
                                  description: "The key in the Secret's data."
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                                name:
                                  description: "The Secret's name."
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                                namespace:
                                  description: "The Secret's namespace."
                                  type: string
                                  maxLength: 63
                progressDeadlineMinutes:
                  description: How long a rollout may take before it counts as blocked.
                  type: integer
                  format: int32
                  minimum: 10
                  maximum: 720
                progressionProbes:
                  description: What objects must show before the next phase starts.
                  type: array
                  minItems: 1
                  maxItems: 20
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    required: [assertions, selector]
                    properties:
                      assertions:
                        description: Tests that must all hold.
                        type: array
                        minItems: 1
                        maxItems: 20
                        x-kubernetes-list-type: atomic
                        items:
                          type: object
                          required: [type]
                          x-kubernetes-validations:
                            - rule: has(self.conditionEqual) == (self.type == 'ConditionEqual')
                              message: conditionEqual is required when type is ConditionEqual, and forbidden otherwise
                            - rule: has(self.fieldsEqual) == (self.type == 'FieldsEqual')
                              message: fieldsEqual is required when type is FieldsEqual, and forbidden otherwise
                            - rule: has(self.fieldValue) == (self.type == 'FieldValue')
                              message: fieldValue is required when type is FieldValue, and forbidden otherwise
                          properties:
                            conditionEqual:
                              description: Tests a condition of the object.
                              type: object
                              required: [status, type]
                              properties:
                                status:
                                  description: The status that it must have.
                                  type: string
                                  enum: ["True", "False"]
                                type:
                                  description: The condition to look at.
                                  type: string
                                  minLength: 1
                                  maxLength: 200
                            fieldValue:
                              description: Compares a field with a fixed value.
                              type: object
                              required: [fieldPath, value]
                              properties:
                                fieldPath:
                                  description: The field, as names joined by dots.
                                  type: string
                                  minLength: 1
                                  maxLength: 200
                                  x-kubernetes-validations:
                                    - rule: self.matches('^[a-zA-Z0-9]+(?:\\.[a-zA-Z0-9]+)*$')
                                      message: >-
                                        must contain a valid field path. valid fields contain upper or lower-case
                                        alphanumeric characters separated by the "." character.
                                value:
                                  description: The value that it must have.
                                  type: string
                                  minLength: 1
                                  maxLength: 200
                            fieldsEqual:
                              description: Compares two fields of the object.
                              type: object
                              required: [fieldA, fieldB]
                              properties:
                                fieldA:
                                  description: One field, as names joined by dots.
                                  type: string
                                  minLength: 1
                                  maxLength: 200
                                  x-kubernetes-validations:
                                    - rule: self.matches('^[a-zA-Z0-9]+(?:\\.[a-zA-Z0-9]+)*$')
                                      message: >-
                                        must contain a valid field path. valid fields contain upper or lower-case
                                        alphanumeric characters separated by the "." character.
                                fieldB:
                                  description: The other field.
                                  type: string
                                  minLength: 1
                                  maxLength: 200
                                  x-kubernetes-validations:
                                    - rule: self.matches('^[a-zA-Z0-9]+(?:\\.[a-zA-Z0-9]+)*$')
                                      message: >-
                                        must contain a valid field path. valid fields contain upper or lower-case
                                        alphanumeric characters separated by the "." character.
                            type:
                              description: Which test this is.
                              type: string
                              enum: [ConditionEqual, FieldsEqual, FieldValue]
                      selector:
                        description: The objects to probe.
                        type: object
                        required: [type]
                        x-kubernetes-validations:
                          - rule: has(self.groupKind) == (self.type == 'GroupKind')
                            message: groupKind is required when type is GroupKind, and forbidden otherwise
                          - rule: has(self.label) == (self.type == 'Label')
                            message: label is required when type is Label, and forbidden otherwise
                        properties:
                          groupKind:
                            description: Selects by kind.
                            type: object
                            required: [group, kind]
                            properties:
                              group:
                                description: The API group; empty for the core group.
                                type: string
                              kind:
                                description: The kind in that group.
                                type: string
                          label:
                            description: Selects by labels.
                            type: object
                            x-kubernetes-map-type: atomic
                            x-kubernetes-validations:
                              - rule: has(self.matchLabels) != has(self.matchExpressions)
                                message: exactly one of matchLabels or matchExpressions must be set
                            properties:
                              matchExpressions:
                                description: Tests on labels, all of which must hold.
                                type: array
                                x-kubernetes-list-type: atomic
                                items:
                                  type: object
                                  required: [key, operator]
                                  properties:
                                    key:
                                      description: The label to test.
                                      type: string
                                    operator:
                                      description: In, NotIn, Exists or DoesNotExist.
                                      type: string
                                    values:
                                      description: The values that In and NotIn compare with.
                                      type: array
                                      x-kubernetes-list-type: atomic
                                      items:
                                        type: string
                              matchLabels:
                                description: Labels that must be there with these values.
                                type: object
                                additionalProperties:
                                  type: string
                          type:
                            description: Which way of selecting this is.
                            type: string
                            enum: [GroupKind, Label]
                revision:
                  description: "The place in its owner's sequence of revisions, from 1."
                  type: integer
                  format: int64
                  minimum: 1
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: revision is immutable
            status:
              description: How far the rollout has got.
              type: object
              properties:
                conditions:
                  description: What the controller last observed, one entry for each type.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [lastTransitionTime, message, reason, status, type]
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        type: string
                        format: date-time
                      message:
                        description: The details, for people.
                        type: string
                        maxLength: 32768
                      observedGeneration:
                        description: The generation that the controller had seen when it wrote this.
                        type: integer
                        format: int64
                        minimum: 0
                      reason:
                        description: The cause as one word, for programs.
                        type: string
                        pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                        minLength: 1
                        maxLength: 1024
                      status:
                        description: Whether the condition holds.
                        type: string
                        enum: ["True", "False", Unknown]
                      type:
                        description: What the condition is about.
                        type: string
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                        maxLength: 316
                observedPhases:
                  description: What each phase held when the controller first read it.
                  type: array
                  maxItems: 20
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  x-kubernetes-validations:
                    - rule: size(oldSelf) == 0 || oldSelf == self
                      message: observedPhases is immutable
                  items:
                    type: object
                    required: [digest, name]
                    properties:
                      digest:
                        description: "The phase's content, as ALGORITHM:HEX."
                        type: string
                        minLength: 1
                        maxLength: 256
                        x-kubernetes-validations:
                          - rule: "self.matches('^[a-z0-9]+:[a-f0-9]+$')"
                            message: "digest must be in the format '<algorithm>:<hex>'"
                      name:
                        description: The name of the phase.
                        type: string
                        minLength: 1
                        maxLength: 63
                        x-kubernetes-validations:
                          - rule: '!format.dns1123Label().validate(self).hasValue()'
                            message: >-
                              the value must consist of only lowercase alphanumeric characters and hyphens, and
                              must start and end with an alphanumeric character.
