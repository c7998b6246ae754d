# Follows the API of operator-controller v1.8.0 (experimental): its fields, patterns and error messages.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterextensionrevisions.olm.operatorframework.io
spec:
  group: olm.operatorframework.io
  names:
    kind: ClusterExtensionRevision
    listKind: ClusterExtensionRevisionList
    plural: clusterextensionrevisions
    singular: clusterextensionrevision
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
          description: One numbered rollout of a ClusterExtension. Later releases call it ClusterObjectSet.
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
              required: [lifecycleState, revision]
              properties:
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
                      name:
                        description: A DNS label for the phase.
                        type: string
                        minLength: 1
                        maxLength: 63
                        x-kubernetes-validations:
                          - rule: '!format.dns1123Label().validate(self).hasValue()'
                            message: >-
                              the value must consist of only lowercase alphanumeric characters and hyphens, and
                              must start with an alphabetic character and end with an alphanumeric character.
                      objects:
                        description: What the phase applies.
                        type: array
                        maxItems: 50
                        items:
                          type: object
                          required: [collisionProtection, object]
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
                progressDeadlineMinutes:
                  description: How long a rollout may take before it counts as blocked.
                  type: integer
                  format: int32
                  minimum: 10
                  maximum: 720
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
