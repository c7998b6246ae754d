name: ClusterVersion
crdName: clusterversions.config.openshift.io
tests:
  onCreate:
    - name: a cluster ID is enough
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example

    - name: the cluster ID is required
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          channel: stable-4.20
      expectedError: 'spec.clusterID: Required value'

    - name: a version may move to Multi
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            architecture: Multi
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            architecture: Multi

    - name: Multi is the only architecture
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            architecture: arm64
      expectedError: 'spec.desiredUpdate.architecture: Unsupported value: "arm64"'

    - name: an architecture excludes an image
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            architecture: Multi
            image: registry.example.com/release:4.20.1
      expectedError: cannot set both Architecture and Image

    - name: an architecture needs a version
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            architecture: Multi
            version: ''
      expectedError: Version must be set if Architecture is set

    - name: a signature store is a URL
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          signatureStores:
            - url: https://signatures.example.com
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          signatureStores:
            - url: https://signatures.example.com

    - name: a signature store needs a scheme
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          signatureStores:
            - url: signatures.example.com
      expectedError: url must be a valid absolute URL

    - name: an unknown baseline is refused
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          capabilities:
            baselineCapabilitySet: v3.11
      expectedError: 'spec.capabilities.baselineCapabilitySet: Unsupported value: "v3.11"'

    - name: an unknown capability is refused
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          capabilities:
            baselineCapabilitySet: None
            additionalEnabledCapabilities:
              - Teleport
      expectedError: 'spec.capabilities.additionalEnabledCapabilities[0]: Unsupported value: "Teleport"'

    - name: capabilities come with those that they need
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          capabilities:
            baselineCapabilitySet: None
            additionalEnabledCapabilities:
              - marketplace
              - OperatorLifecycleManager
              - ClusterAPI
              - CompatibilityRequirements
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          capabilities:
            baselineCapabilitySet: None
            additionalEnabledCapabilities:
              - marketplace
              - OperatorLifecycleManager
              - ClusterAPI
              - CompatibilityRequirements

    - name: marketplace needs OperatorLifecycleManager
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          capabilities:
            baselineCapabilitySet: None
            additionalEnabledCapabilities:
              - marketplace
      expectedError: the `marketplace` capability requires the `OperatorLifecycleManager` capability

    - name: ClusterAPI needs CompatibilityRequirements
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          capabilities:
            baselineCapabilitySet: None
            additionalEnabledCapabilities:
              - ClusterAPI
      expectedError: the `ClusterAPI` capability requires the `CompatibilityRequirements` capability

  onUpdate:
    - name: a capability that is already on counts for marketplace
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          capabilities:
            enabledCapabilities:
              - OperatorLifecycleManager
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          capabilities:
            baselineCapabilitySet: None
            additionalEnabledCapabilities:
              - marketplace
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          capabilities:
            enabledCapabilities:
              - OperatorLifecycleManager
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          capabilities:
            baselineCapabilitySet: None
            additionalEnabledCapabilities:
              - marketplace
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          capabilities:
            enabledCapabilities:
              - OperatorLifecycleManager

    - name: a running rollout has no completion time
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          history:
            - state: Partial
              version: 4.20.1
              image: release
              verified: true
              startedTime: '2026-03-02T09:15:00Z'
              completionTime: null
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          history:
            - state: Partial
              version: 4.20.1
              image: release
              verified: true
              startedTime: '2026-03-02T09:15:00Z'
              completionTime: null

    - name: a risk may say that it applies
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          conditionalUpdateRisks:
            - name: SlowDisks
              message: Nodes may start slowly.
              url: https://example.com/risks
              matchingRules:
                - type: Always
              conditions:
                - type: Applies
                  status: 'True'
                  reason: Observed
                  message: ''
                  lastTransitionTime: '2026-03-02T09:15:00Z'
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          conditionalUpdateRisks:
            - name: SlowDisks
              message: Nodes may start slowly.
              url: https://example.com/risks
              matchingRules:
                - type: Always
              conditions:
                - type: Applies
                  status: 'True'
                  reason: Observed
                  message: ''
                  lastTransitionTime: '2026-03-02T09:15:00Z'

    - name: the desired release has a known architecture
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
            architecture: arm64
      expectedStatusError: 'status.desired.architecture: Unsupported value: "arm64"'

    - name: an available update has a known architecture
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates:
            - version: 4.20.1
              image: release
              architecture: arm64
          desired:
            version: 4.20.1
            image: release
      expectedStatusError: 'status.availableUpdates[0].architecture: Unsupported value: "arm64"'

    - name: a conditional update has a known architecture
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          conditionalUpdates:
            - release:
                version: 4.20.1
                image: release
                architecture: arm64
              risks:
                - name: SlowDisks
                  message: Nodes may start slowly.
                  url: https://example.com/risks
                  matchingRules:
                    - type: Always
      expectedStatusError: 'status.conditionalUpdates[0].release.architecture: Unsupported value: "arm64"'

    - name: enabled capabilities are from the list
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          capabilities:
            enabledCapabilities:
              - Teleport
      expectedStatusError: 'status.capabilities.enabledCapabilities[0]: Unsupported value: "Teleport"'

    - name: known capabilities are from the list
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          capabilities:
            knownCapabilities:
              - Teleport
      expectedStatusError: 'status.capabilities.knownCapabilities[0]: Unsupported value: "Teleport"'

    - name: a conditional update's condition has a known status
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          conditionalUpdates:
            - release:
                version: 4.20.1
                image: release
              risks:
                - name: SlowDisks
                  message: Nodes may start slowly.
                  url: https://example.com/risks
                  matchingRules:
                    - type: Always
              conditions:
                - type: Recommended
                  status: Maybe
                  reason: Observed
                  message: ''
                  lastTransitionTime: '2026-03-02T09:15:00Z'
      expectedStatusError: 'status.conditionalUpdates[0].conditions[0].status: Unsupported value: "Maybe"'

    - name: a listed risk is matched in a known way
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          conditionalUpdateRisks:
            - name: SlowDisks
              message: Nodes may start slowly.
              url: https://example.com/risks
              matchingRules:
                - type: Guess
      expectedStatusError: 'status.conditionalUpdateRisks[0].matchingRules[0].type: Unsupported value: "Guess"'

    - name: a listed risk has conditions with a known status
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          conditionalUpdateRisks:
            - name: SlowDisks
              message: Nodes may start slowly.
              url: https://example.com/risks
              matchingRules:
                - type: Always
              conditions:
                - type: Applies
                  status: Maybe
                  reason: Observed
                  message: ''
                  lastTransitionTime: '2026-03-02T09:15:00Z'
      expectedStatusError: 'status.conditionalUpdateRisks[0].conditions[0].status: Unsupported value: "Maybe"'

    - name: a listed risk with conditions says whether it applies
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          conditionalUpdateRisks:
            - name: SlowDisks
              message: Nodes may start slowly.
              url: https://example.com/risks
              matchingRules:
                - type: Always
              conditions:
                - type: Evaluated
                  status: 'True'
                  reason: Observed
                  message: ''
                  lastTransitionTime: '2026-03-02T09:15:00Z'
      expectedStatusError: must contain a condition of type 'Applies'

    - name: an update's risk is matched in a known way
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          conditionalUpdates:
            - release:
                version: 4.20.1
                image: release
              risks:
                - name: SlowDisks
                  message: Nodes may start slowly.
                  url: https://example.com/risks
                  matchingRules:
                    - type: Guess
      expectedStatusError: 'status.conditionalUpdates[0].risks[0].matchingRules[0].type: Unsupported value: "Guess"'

    - name: an update's risk has conditions with a known status
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          conditionalUpdates:
            - release:
                version: 4.20.1
                image: release
              risks:
                - name: SlowDisks
                  message: Nodes may start slowly.
                  url: https://example.com/risks
                  matchingRules:
                    - type: Always
                  conditions:
                    - type: Applies
                      status: Maybe
                      reason: Observed
                      message: ''
                      lastTransitionTime: '2026-03-02T09:15:00Z'
      expectedStatusError: 'status.conditionalUpdates[0].risks[0].conditions[0].status: Unsupported value: "Maybe"'

    - name: an update's risk with conditions says whether it applies
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
        status:
          observedGeneration: 1
          versionHash: example
          availableUpdates: null
          desired:
            version: 4.20.1
            image: release
          conditionalUpdates:
            - release:
                version: 4.20.1
                image: release
              risks:
                - name: SlowDisks
                  message: Nodes may start slowly.
                  url: https://example.com/risks
                  matchingRules:
                    - type: Always
                  conditions:
                    - type: Evaluated
                      status: 'True'
                      reason: Observed
                      message: ''
                      lastTransitionTime: '2026-03-02T09:15:00Z'
      expectedStatusError: must contain a condition of type 'Applies'
