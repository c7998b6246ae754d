name: ClusterVersion desiredUpdate.mode
crdName: clusterversions.config.openshift.io
tests:
  onCreate:
    - name: Preflight is stored
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Preflight
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Preflight

    - name: an omitted mode gets no default
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1

    - name: a null mode is the same as none
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: null
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1

    - name: Preflight may accept risks
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Preflight
            acceptRisks:
              - name: SlowDisks
              - name: OldKernel
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Preflight
            acceptRisks:
              - name: SlowDisks
              - name: OldKernel

    - name: an invalid mode is refused
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: InvalidMode
      expectedError: 'spec.desiredUpdate.mode: Unsupported value: "InvalidMode": supported values: "Preflight"'

    - name: the empty mode is refused
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: ''
      expectedError: 'spec.desiredUpdate.mode: Unsupported value: "": supported values: "Preflight"'

    - name: the mode is case sensitive
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: preflight
      expectedError: 'spec.desiredUpdate.mode: Unsupported value: "preflight"'

    - name: a risk is accepted only once
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Preflight
            acceptRisks:
              - name: SlowDisks
              - name: SlowDisks
      expectedError: 'spec.desiredUpdate.acceptRisks[1]: Duplicate value'

    - name: acceptRisks may not be empty
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Preflight
            acceptRisks: []
      expectedError: should have at least 1 items

  onUpdate:
    - name: a cluster with no request moves into Preflight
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
          desiredUpdate:
            version: 4.20.1
            mode: Preflight
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Preflight

    - name: an upgrade request moves into Preflight
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Preflight
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Preflight

    - name: a request moves out of Preflight
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Preflight
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1

    - name: Preflight cannot be left by emptying the mode
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Preflight
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: ''
      expectedError: 'spec.desiredUpdate.mode: Unsupported value: ""'

    - name: a bad mode from before the enum does not block other edits
      initialCRDPatches:
        - op: remove
          path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/desiredUpdate/properties/mode/enum
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Trial
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Trial
          channel: fast-4.20
      expected: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Trial
          channel: fast-4.20

    - name: a bad mode from before the enum cannot become another
      initialCRDPatches:
        - op: remove
          path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/desiredUpdate/properties/mode/enum
      initial: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Trial
      updated: |
        apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        spec:
          clusterID: example
          desiredUpdate:
            version: 4.20.1
            mode: Rehearsal
      expectedError: 'spec.desiredUpdate.mode: Unsupported value: "Rehearsal"'
