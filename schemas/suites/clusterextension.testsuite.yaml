name: ClusterExtension
crdName: clusterextensions.olm.operatorframework.io
tests:
  onCreate:
    - name: upgrades follow the catalog's edges by default
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
              upgradeConstraintPolicy: CatalogProvided

    - name: a version may be a range
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
              version: '>=1.2.0, <2'
              channels:
                - stable
              upgradeConstraintPolicy: SelfCertified
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
              version: '>=1.2.0, <2'
              channels:
                - stable
              upgradeConstraintPolicy: SelfCertified

    - name: a version is not a word
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
              version: latest
      expectedError: invalid version expression

    - name: an unknown upgrade policy is refused
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
              upgradeConstraintPolicy: Never
      expectedError: 'spec.source.catalog.upgradeConstraintPolicy: Unsupported value: "Never"'

    - name: a channel is a DNS subdomain
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
              channels:
                - Stable
      expectedError: channels entries must be valid DNS1123 subdomains

    - name: a package name is a DNS subdomain
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo_operator
      expectedError: packageName must be a valid DNS1123 subdomain

    - name: a catalog is the only source
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Git
            catalog:
              packageName: demo
      expectedError: 'spec.source.sourceType: Unsupported value: "Git"'

    - name: a catalog source says which package
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
      expectedError: catalog is required when sourceType is Catalog

    - name: the namespace is a DNS label
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo.system
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
      expectedError: namespace must be a valid DNS1123 label

    - name: the account's name is a DNS subdomain
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
          serviceAccount:
            name: Installer
      expectedError: name must be a valid DNS1123 subdomain

    - name: inline settings are kept as written
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
          config:
            configType: Inline
            inline:
              watchNamespace: apps
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
              upgradeConstraintPolicy: CatalogProvided
          config:
            configType: Inline
            inline:
              watchNamespace: apps

    - name: inline is the only kind of settings
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
          config:
            configType: Secret
      expectedError: 'spec.config.configType: Unsupported value: "Secret"'

    - name: inline settings must be there
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
          config:
            configType: Inline
      expectedError: inline is required when configType is Inline

    - name: install options may not be empty
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
          install: {}
      expectedError: at least one of [preflight] are required

    - name: preflight names a check
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
          install:
            preflight: {}
      expectedError: 'spec.install.preflight.crdUpgradeSafety: Required value'

    - name: an unknown enforcement is refused
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
          install:
            preflight:
              crdUpgradeSafety:
                enforcement: Lax
      expectedError: 'spec.install.preflight.crdUpgradeSafety.enforcement: Unsupported value: "Lax"'

    - name: a deadline is at least ten minutes
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
          progressDeadlineMinutes: 9
      expectedError: should be greater than or equal to 10

  onUpdate:
    - name: the version may change
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
              version: 1.0.0
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
              version: 2.0.0
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
              version: 2.0.0
              upgradeConstraintPolicy: CatalogProvided

    - name: the package may not change
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: other
      expectedError: packageName is immutable

    - name: the namespace may not change
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: other
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
      expectedError: namespace is immutable

    - name: the account may not change
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
          serviceAccount:
            name: installer
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
          serviceAccount:
            name: other
      expectedError: name is immutable once set

    - name: the account may be cleared
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
          serviceAccount:
            name: installer
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
              upgradeConstraintPolicy: CatalogProvided

    - name: the installed bundle is reported
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
              upgradeConstraintPolicy: CatalogProvided
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
              upgradeConstraintPolicy: CatalogProvided
        status:
          install:
            bundle:
              name: demo.v1.0.0
              version: 1.0.0
          conditions:
            - type: Installed
              status: 'True'
              reason: Observed
              message: ''
              lastTransitionTime: '2026-03-02T09:15:00Z'
      expected: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
              upgradeConstraintPolicy: CatalogProvided
        status:
          install:
            bundle:
              name: demo.v1.0.0
              version: 1.0.0
          conditions:
            - type: Installed
              status: 'True'
              reason: Observed
              message: ''
              lastTransitionTime: '2026-03-02T09:15:00Z'

    - name: a bundle's name is a DNS subdomain
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
        status:
          install:
            bundle:
              name: Demo
              version: 1.0.0
      expectedStatusError: must be a valid DNS1123 subdomain

    - name: a bundle's version starts with a number
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
        status:
          install:
            bundle:
              name: demo.v1.0.0
              version: v1.0.0
      expectedStatusError: version must be well-formed semver

    - name: a bundle's release has no leading zero
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
        status:
          install:
            bundle:
              name: demo.v1.0.0
              version: 1.0.0
              release: '01'
      expectedStatusError: release must be empty or consist of dot-separated identifiers

    - name: a condition has a known status
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
        status:
          conditions:
            - type: Installed
              status: Maybe
              reason: Observed
              message: ''
              lastTransitionTime: '2026-03-02T09:15:00Z'
      expectedStatusError: 'status.conditions[0].status: Unsupported value: "Maybe"'

    - name: a revision's condition has a known status
      initial: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
      updated: |
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        spec:
          namespace: demo
          source:
            sourceType: Catalog
            catalog:
              packageName: demo
        status:
          activeRevisions:
            - name: demo-1
              conditions:
                - type: Available
                  status: Maybe
                  reason: Observed
                  message: ''
                  lastTransitionTime: '2026-03-02T09:15:00Z'
      expectedStatusError: 'status.activeRevisions[0].conditions[0].status: Unsupported value: "Maybe"'
