# Follows the API of operator-controller v1.11.0 (experimental): its fields, patterns and error messages.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterextensions.olm.operatorframework.io
spec:
  group: olm.operatorframework.io
  names:
    kind: ClusterExtension
    listKind: ClusterExtensionList
    plural: clusterextensions
    singular: clusterextension
  scope: Cluster
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Installed Bundle
          type: string
          jsonPath: .status.install.bundle.name
        - name: Version
          type: string
          jsonPath: .status.install.bundle.version
        - name: Installed
          type: string
          jsonPath: ".status.conditions[?(@.type=='Installed')].status"
        - name: Progressing
          type: string
          jsonPath: ".status.conditions[?(@.type=='Progressing')].status"
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: A package that Operator Lifecycle Manager installs and keeps up to date.
          type: object
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: Which package to install, and how.
              type: object
              required: [namespace, source]
              properties:
                config:
                  description: Settings to render the bundle with.
                  type: object
                  required: [configType]
                  x-kubernetes-validations:
                    - rule: has(self.inline) == (self.configType == 'Inline')
                      message: inline is required when configType is Inline, and forbidden otherwise
                  properties:
                    configType:
                      description: Where the settings are.
                      type: string
                      enum: [Inline]
                    inline:
                      description: The settings, in the shape that the bundle defines.
                      type: object
                      minProperties: 1
                      x-kubernetes-preserve-unknown-fields: true
                install:
                  description: Options for applying a bundle.
                  type: object
                  x-kubernetes-validations:
                    - rule: has(self.preflight)
                      message: at least one of [preflight] are required when install is specified
                  properties:
                    preflight:
                      description: Checks to run before applying.
                      type: object
                      required: [crdUpgradeSafety]
                      x-kubernetes-validations:
                        - rule: has(self.crdUpgradeSafety)
                          message: at least one of [crdUpgradeSafety] are required when preflight is specified
                      properties:
                        crdUpgradeSafety:
                          description: The check for breaking changes to CRDs.
                          type: object
                          required: [enforcement]
                          properties:
                            enforcement:
                              description: Strict stops on a breaking change; None skips the check.
                              type: string
                              enum: [None, Strict]
                namespace:
                  description: "The default namespace of the bundle's objects. It cannot change."
                  type: string
                  maxLength: 63
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: namespace is immutable
                    - rule: '!format.dns1123Label().validate(self).hasValue()'
                      message: namespace must be a valid DNS1123 label
                progressDeadlineMinutes:
                  description: How long a rollout may take before it counts as blocked.
                  type: integer
                  format: int32
                  minimum: 10
                  maximum: 720
                serviceAccount:
                  description: "The account named for managing the bundle's objects."
                  type: object
                  minProperties: 1
                  properties:
                    name:
                      description: Its name, in spec.namespace.
                      type: string
                      minLength: 1
                      maxLength: 253
                      x-kubernetes-validations:
                        - rule: self == oldSelf
                          message: name is immutable once set but may be cleared
                        - rule: self.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$")
                          message: >-
                            name must be a valid DNS1123 subdomain. It must contain only lowercase alphanumeric
                            characters, hyphens (-) or periods (.), start and end with an alphanumeric character,
                            and be no longer than 253 characters
                source:
                  description: Where bundles come from.
                  type: object
                  required: [sourceType]
                  x-kubernetes-validations:
                    - rule: has(self.catalog) == (self.sourceType == 'Catalog')
                      message: catalog is required when sourceType is Catalog, and forbidden otherwise
                  properties:
                    catalog:
                      description: Which bundles of the catalogs qualify.
                      type: object
                      required: [packageName]
                      properties:
                        channels:
                          description: Only bundles in one of these channels.
                          type: array
                          maxItems: 256
                          items:
                            type: string
                            maxLength: 253
                            x-kubernetes-validations:
                              - rule: self.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$")
                                message: channels entries must be valid DNS1123 subdomains
                        packageName:
                          description: The package to install. It cannot change.
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: self == oldSelf
                              message: packageName is immutable
                            - rule: self.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$")
                              message: >-
                                packageName must be a valid DNS1123 subdomain. It must contain only lowercase alphanumeric
                                characters, hyphens (-) or periods (.), start and end with an alphanumeric character,
                                and be no longer than 253 characters
                        selector:
                          description: Only catalogs with these labels.
                          type: object
                          x-kubernetes-map-type: atomic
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
                        upgradeConstraintPolicy:
                          description: "SelfCertified ignores the catalog's upgrade edges and permits downgrades."
                          type: string
                          default: CatalogProvided
                          enum: [CatalogProvided, SelfCertified]
                        version:
                          description: A version or a range. The newest bundle that fits is chosen.
                          type: string
                          maxLength: 64
                          x-kubernetes-validations:
                            - rule: self.matches("^(\\s*(=||!=|>|<|>=|=>|<=|=<|~|~>|\\^)\\s*(v?(0|[1-9]\\d*|[x|X|\\*])(\\.(0|[1-9]\\d*|x|X|\\*]))?(\\.(0|[1-9]\\d*|x|X|\\*))?(-([0-9A-Za-z\\-]+(\\.[0-9A-Za-z\\-]+)*))?(\\+([0-9A-Za-z\\-]+(\\.[0-9A-Za-z\\-]+)*))?)\\s*)((?:\\s+|,\\s*|\\s*\\|\\|\\s*)(=||!=|>|<|>=|=>|<=|=<|~|~>|\\^)\\s*(v?(0|[1-9]\\d*|x|X|\\*])(\\.(0|[1-9]\\d*|x|X|\\*))?(\\.(0|[1-9]\\d*|x|X|\\*]))?(-([0-9A-Za-z\\-]+(\\.[0-9A-Za-z\\-]+)*))?(\\+([0-9A-Za-z\\-]+(\\.[0-9A-Za-z\\-]+)*))?)\\s*)*$")
                              message: invalid version expression
                    sourceType:
                      description: The kind of source.
                      type: string
                      enum: [Catalog]
            status:
              description: What is installed, and what is rolling out.
              type: object
              properties:
                activeRevisions:
                  description: The revisions that are not archived, the installed one first.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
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
                      name:
                        description: The name of the revision.
                        type: string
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
                install:
                  description: The last installation that succeeded.
                  type: object
                  required: [bundle]
                  properties:
                    bundle:
                      description: The bundle that it installed.
                      type: object
                      required: [name, version]
                      properties:
                        name:
                          description: "The bundle's name."
                          type: string
                          x-kubernetes-validations:
                            - rule: self.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$")
                              message: >-
                                packageName must be a valid DNS1123 subdomain. It must contain only lowercase alphanumeric
                                characters, hyphens (-) or periods (.), start and end with an alphanumeric character,
                                and be no longer than 253 characters
                        release:
                          description: Tells apart builds of one version.
                          type: string
                          maxLength: 20
                          x-kubernetes-validations:
                            - rule: self.matches("^$|^(0|[1-9][0-9]*|[0-9]*[A-Za-z-][0-9A-Za-z-]*)(\\.(0|[1-9][0-9]*|[0-9]*[A-Za-z-][0-9A-Za-z-]*))*$")
                              message: release must be empty or consist of dot-separated identifiers (numeric without
                                leading zeros, or alphanumeric)
                        version:
                          description: "The bundle's version."
                          type: string
                          x-kubernetes-validations:
                            - rule: self.matches("^([0-9]+)(\\.[0-9]+)?(\\.[0-9]+)?(-([-0-9A-Za-z]+(\\.[-0-9A-Za-z]+)*))?(\\+([-0-9A-Za-z]+(-\\.[-0-9A-Za-z]+)*))?")
                              message: version must be well-formed semver
