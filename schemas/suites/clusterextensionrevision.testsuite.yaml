name: ClusterExtensionRevision
crdName: clusterextensionrevisions.olm.operatorframework.io
tests:
  onCreate:
    - name: a phase holds whole manifests
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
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
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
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
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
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
        kind: ClusterExtensionRevision
        spec:
          revision: 0
          lifecycleState: Active
      expectedError: should be greater than or equal to 1

    - name: an unknown lifecycle state is refused
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Paused
      expectedError: 'spec.lifecycleState: Unsupported value: "Paused"'

    - name: a phase's name is a DNS label
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
          phases:
            - name: Deploy
              objects: []
      expectedError: must consist of only lowercase alphanumeric characters and hyphens

    - name: an object has a known collision protection
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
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

  onUpdate:
    - name: a revision may be archived
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Archived
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Archived

    - name: archiving cannot be undone
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Archived
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
      expectedError: cannot un-archive

    - name: the number may not change
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 2
          lifecycleState: Active
      expectedError: revision is immutable

    - name: empty phases may be filled in
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
          phases: []
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
          phases:
            - name: deploy
              objects: []
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
          phases:
            - name: deploy
              objects: []

    - name: phases may not change once set
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
          phases:
            - name: deploy
              objects: []
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
          phases:
            - name: other
              objects: []
      expectedError: phases is immutable

    - name: success is reported in the status
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
        status:
          conditions:
            - type: Succeeded
              status: 'True'
              reason: Observed
              message: ''
              lastTransitionTime: '2026-03-02T09:15:00Z'
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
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
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtensionRevision
        spec:
          revision: 1
          lifecycleState: Active
        status:
          conditions:
            - type: Succeeded
              status: Maybe
              reason: Observed
              message: ''
              lastTransitionTime: '2026-03-02T09:15:00Z'
      expectedStatusError: 'status.conditions[0].status: Unsupported value: "Maybe"'
