# Follows the API of OpenShift's DevPreviewNoUpgrade feature set, which has spec.desiredUpdate.mode:
# its fields, patterns and error messages.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterversions.config.openshift.io
spec:
  group: config.openshift.io
  names:
    kind: ClusterVersion
    listKind: ClusterVersionList
    plural: clusterversions
    singular: clusterversion
  scope: Cluster
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Version
          type: string
          jsonPath: .status.history[?(@.state=="Completed")].version
        - name: Available
          type: string
          jsonPath: .status.conditions[?(@.type=="Available")].status
        - name: Progressing
          type: string
          jsonPath: .status.conditions[?(@.type=="Progressing")].status
        - name: Since
          type: date
          jsonPath: .status.conditions[?(@.type=="Progressing")].lastTransitionTime
        - name: Status
          type: string
          jsonPath: .status.conditions[?(@.type=="Progressing")].message
      schema:
        openAPIV3Schema:
          description: The release that an OpenShift cluster should run, and how far it has got.
          type: object
          required: [spec]
          x-kubernetes-validations:
            - rule: |-
                !has(self.spec.?capabilities.additionalEnabledCapabilities)
                || !('marketplace' in self.spec.capabilities.additionalEnabledCapabilities)
                || self.spec.capabilities.baselineCapabilitySet != 'None'
                || 'OperatorLifecycleManager' in self.spec.capabilities.additionalEnabledCapabilities
                || has(self.?status.capabilities.enabledCapabilities)
                  && 'OperatorLifecycleManager' in self.status.capabilities.enabledCapabilities
              message: >-
                the `marketplace` capability requires the `OperatorLifecycleManager` capability, which is neither
                explicitly or implicitly enabled in this cluster, please enable the `OperatorLifecycleManager` capability
            - rule: |-
                !has(self.spec.?capabilities.additionalEnabledCapabilities)
                || !('ClusterAPI' in self.spec.capabilities.additionalEnabledCapabilities)
                || 'CompatibilityRequirements' in self.spec.capabilities.additionalEnabledCapabilities
                || has(self.?status.capabilities.enabledCapabilities)
                  && 'CompatibilityRequirements' in self.status.capabilities.enabledCapabilities
              message: >-
                the `ClusterAPI` capability requires the `CompatibilityRequirements` capability, which is neither
                explicitly or implicitly enabled in this cluster, please enable the `CompatibilityRequirements`
                capability
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: What the administrator asks for.
              type: object
              required: [clusterID]
              properties:
                capabilities:
                  description: Which optional components to install.
                  type: object
                  properties:
                    additionalEnabledCapabilities:
                      description: Components to add to the baseline.
                      type: array
                      x-kubernetes-list-type: atomic
                      items:
                        type: string
                        enum:
                          - openshift-samples
                          - baremetal
                          - marketplace
                          - Console
                          - Insights
                          - Storage
                          - CSISnapshot
                          - NodeTuning
                          - MachineAPI
                          - Build
                          - DeploymentConfig
                          - ImageRegistry
                          - OperatorLifecycleManager
                          - CloudCredential
                          - Ingress
                          - CloudControllerManager
                          - OperatorLifecycleManagerV1
                          - CompatibilityRequirements
                          - ClusterAPI
                    baselineCapabilitySet:
                      description: The named set of components to start from.
                      type: string
                      enum:
                        - None
                        - v4.11
                        - v4.12
                        - v4.13
                        - v4.14
                        - v4.15
                        - v4.16
                        - v4.17
                        - v4.18
                        - vCurrent
                channel:
                  description: The update channel to follow.
                  type: string
                clusterID:
                  description: The UUID of this cluster.
                  type: string
                desiredUpdate:
                  description: The release to move to. Changing it starts an upgrade.
                  type: object
                  x-kubernetes-validations:
                    - rule: self.?architecture.orValue('') == '' || self.?image.orValue('') == ''
                      message: cannot set both Architecture and Image
                    - rule: self.?architecture.orValue('') == '' || size(self.version) > 0
                      message: Version must be set if Architecture is set
                  properties:
                    acceptRisks:
                      description: Known risks that must not hold the update back.
                      type: array
                      minItems: 1
                      maxItems: 1000
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items:
                        type: object
                        required: [name]
                        properties:
                          name:
                            description: The name of the risk.
                            type: string
                            minLength: 1
                            maxLength: 256
                    architecture:
                      description: Multi moves the cluster to the multi-architecture release of the version.
                      type: string
                      enum: [Multi, ""]
                    force:
                      description: Skips the signature check and every precondition.
                      type: boolean
                    image:
                      description: The release, by its image.
                      type: string
                    mode:
                      description: Preflight asks only for a check of the release. Leave it out to upgrade.
                      type: string
                      enum: [Preflight]
                    version:
                      description: The release, by its version.
                      type: string
                overrides:
                  description: Objects of the release that the operator treats differently.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [kind, group, namespace, name]
                  items:
                    type: object
                    required: [group, kind, name, namespace, unmanaged]
                    properties:
                      group:
                        description: "The object's API group."
                        type: string
                      kind:
                        description: "The object's kind."
                        type: string
                      name:
                        description: "The object's name."
                        type: string
                      namespace:
                        description: "The object's namespace; empty if it has none."
                        type: string
                      unmanaged:
                        description: Whether the operator leaves the object alone.
                        type: boolean
                signatureStores:
                  description: Where to look for release signatures.
                  type: array
                  maxItems: 32
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [url]
                  items:
                    type: object
                    required: [url]
                    properties:
                      ca:
                        description: The ConfigMap with the certificates to trust for this store.
                        type: object
                        required: [name]
                        properties:
                          name:
                            description: Its name, in the openshift-config namespace.
                            type: string
                      url:
                        description: The address of the store.
                        type: string
                        x-kubernetes-validations:
                          - rule: isURL(self)
                            message: url must be a valid absolute URL
                upstream:
                  description: The address of the update service.
                  type: string
            status:
              description: What the cluster-version operator reports.
              type: object
              required: [availableUpdates, desired, observedGeneration, versionHash]
              properties:
                availableUpdates:
                  description: The releases recommended as a next step.
                  type: array
                  nullable: true
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    required: [image, version]
                    properties:
                      architecture:
                        description: Multi for a multi-architecture release.
                        type: string
                        enum: [Multi, ""]
                      channels:
                        description: The channels that carry the release.
                        type: array
                        x-kubernetes-list-type: set
                        items:
                          type: string
                      image:
                        description: "The release's image."
                        type: string
                      url:
                        description: Where to read about the release.
                        type: string
                      version:
                        description: "The release's version."
                        type: string
                capabilities:
                  description: The optional components as they stand.
                  type: object
                  properties:
                    enabledCapabilities:
                      description: The components that are on.
                      type: array
                      x-kubernetes-list-type: atomic
                      items:
                        type: string
                        enum:
                          - openshift-samples
                          - baremetal
                          - marketplace
                          - Console
                          - Insights
                          - Storage
                          - CSISnapshot
                          - NodeTuning
                          - MachineAPI
                          - Build
                          - DeploymentConfig
                          - ImageRegistry
                          - OperatorLifecycleManager
                          - CloudCredential
                          - Ingress
                          - CloudControllerManager
                          - OperatorLifecycleManagerV1
                          - CompatibilityRequirements
                          - ClusterAPI
                    knownCapabilities:
                      description: Every component that this release has.
                      type: array
                      x-kubernetes-list-type: atomic
                      items:
                        type: string
                        enum:
                          - openshift-samples
                          - baremetal
                          - marketplace
                          - Console
                          - Insights
                          - Storage
                          - CSISnapshot
                          - NodeTuning
                          - MachineAPI
                          - Build
                          - DeploymentConfig
                          - ImageRegistry
                          - OperatorLifecycleManager
                          - CloudCredential
                          - Ingress
                          - CloudControllerManager
                          - OperatorLifecycleManagerV1
                          - CompatibilityRequirements
                          - ClusterAPI
                conditionalUpdateRisks:
                  description: The risks of all conditional updates, each once.
                  type: array
                  minItems: 1
                  maxItems: 500
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [matchingRules, message, name, url]
                    properties:
                      conditions:
                        description: Whether the risk applies to this cluster.
                        type: array
                        minItems: 1
                        maxItems: 8
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys: [type]
                        x-kubernetes-validations:
                          - rule: self.exists(condition, condition.type == 'Applies')
                            message: "must contain a condition of type 'Applies'"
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
                      matchingRules:
                        description: Ways to tell whether the cluster is exposed, in order of preference.
                        type: array
                        minItems: 1
                        x-kubernetes-list-type: atomic
                        items:
                          type: object
                          required: [type]
                          properties:
                            promql:
                              description: The settings of a PromQL rule.
                              type: object
                              required: [promql]
                              properties:
                                promql:
                                  description: A query that gives 1 for an exposed cluster and 0 for a safe one.
                                  type: string
                            type:
                              description: How the rule is evaluated.
                              type: string
                              enum: [Always, PromQL]
                      message:
                        description: What could go wrong.
                        type: string
                        minLength: 1
                      name:
                        description: The name that acceptRisks uses.
                        type: string
                        minLength: 1
                      url:
                        description: Where to read about the risk.
                        type: string
                        format: uri
                        minLength: 1
                conditionalUpdates:
                  description: Releases that are recommended only where their risks do not apply.
                  type: array
                  maxItems: 500
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    required: [release, risks]
                    properties:
                      conditions:
                        description: Whether this cluster is advised to take the update.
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
                      release:
                        description: The release on offer.
                        type: object
                        required: [image, version]
                        properties:
                          architecture:
                            description: Multi for a multi-architecture release.
                            type: string
                            enum: [Multi, ""]
                          channels:
                            description: The channels that carry the release.
                            type: array
                            x-kubernetes-list-type: set
                            items:
                              type: string
                          image:
                            description: "The release's image."
                            type: string
                          url:
                            description: Where to read about the release.
                            type: string
                          version:
                            description: "The release's version."
                            type: string
                      riskNames:
                        description: Its entries in conditionalUpdateRisks.
                        type: array
                        minItems: 1
                        maxItems: 500
                        x-kubernetes-list-type: set
                        items:
                          type: string
                          maxLength: 256
                      risks:
                        description: Its known risks.
                        type: array
                        minItems: 1
                        maxItems: 200
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys: [name]
                        items:
                          type: object
                          required: [matchingRules, message, name, url]
                          properties:
                            conditions:
                              description: Whether the risk applies to this cluster.
                              type: array
                              minItems: 1
                              maxItems: 8
                              x-kubernetes-list-type: map
                              x-kubernetes-list-map-keys: [type]
                              x-kubernetes-validations:
                                - rule: self.exists(condition, condition.type == 'Applies')
                                  message: "must contain a condition of type 'Applies'"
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
                            matchingRules:
                              description: Ways to tell whether the cluster is exposed, in order of preference.
                              type: array
                              minItems: 1
                              x-kubernetes-list-type: atomic
                              items:
                                type: object
                                required: [type]
                                properties:
                                  promql:
                                    description: The settings of a PromQL rule.
                                    type: object
                                    required: [promql]
                                    properties:
                                      promql:
                                        description: A query that gives 1 for an exposed cluster and 0 for a safe
                                          one.
                                        type: string
                                  type:
                                    description: How the rule is evaluated.
                                    type: string
                                    enum: [Always, PromQL]
                            message:
                              description: What could go wrong.
                              type: string
                              minLength: 1
                            name:
                              description: The name that acceptRisks uses.
                              type: string
                              minLength: 1
                            url:
                              description: Where to read about the risk.
                              type: string
                              format: uri
                              minLength: 1
                conditions:
                  description: What the controller last observed, one entry for each type.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [lastTransitionTime, status, type]
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        type: string
                        format: date-time
                      message:
                        description: The details, for people.
                        type: string
                      reason:
                        description: The cause as one word, for programs.
                        type: string
                      status:
                        description: Whether the condition holds.
                        type: string
                      type:
                        description: What the condition is about.
                        type: string
                desired:
                  description: The release that the operator is working towards.
                  type: object
                  required: [image, version]
                  properties:
                    architecture:
                      description: Multi for a multi-architecture release.
                      type: string
                      enum: [Multi, ""]
                    channels:
                      description: The channels that carry the release.
                      type: array
                      x-kubernetes-list-type: set
                      items:
                        type: string
                    image:
                      description: "The release's image."
                      type: string
                    url:
                      description: Where to read about the release.
                      type: string
                    version:
                      description: "The release's version."
                      type: string
                history:
                  description: The rollouts so far, newest first.
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    required: [completionTime, image, startedTime, state, verified]
                    properties:
                      acceptedRisks:
                        description: The risks that were waived to start this rollout.
                        type: string
                      completionTime:
                        description: When it finished or was abandoned; null while it runs.
                        type: string
                        format: date-time
                        nullable: true
                      image:
                        description: "The release's image."
                        type: string
                      startedTime:
                        description: When it began.
                        type: string
                        format: date-time
                      state:
                        description: Completed, or Partial if it has not been applied in full.
                        type: string
                      verified:
                        description: "Whether the image's signature was checked."
                        type: boolean
                      version:
                        description: "The release's version."
                        type: string
                observedGeneration:
                  description: The generation of the spec that the operator has acted on.
                  type: integer
                  format: int64
                versionHash:
                  description: A digest of the content being applied.
                  type: string
