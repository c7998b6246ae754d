# What helm-controller 1.6.2 and Argo CD 3.5.1 reported, trimmed. Our own denials are shortened.
HelmRelease:
  denied:
    spec:
      upgrade:
        timeout: 25s
    status:
      lastAttemptedRevision: 1.0.0
      lastAttemptedReleaseAction: upgrade
      conditions:
      - type: Stalled
        status: 'True'
        reason: RetriesExceeded
        observedGeneration: 1
        message: Failed to upgrade after 1 attempt(s)
      - type: Released
        status: 'False'
        reason: UpgradeFailed
        observedGeneration: 1
        message: 'Helm upgrade failed for release default/app with chart app@1.0.0: server-side
          apply failed for object default/web apps/v1, Kind=Deployment: admission webhook "gate-deployment.validate.upgradegate"
          denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out. Let
          it finish, or override with the annotation upgradegate/override-to=app:v3'
  denied a client-side patch:
    spec:
      upgrade:
        disableWait: true
        serverSideApply: disabled
    status:
      lastAttemptedRevision: 1.0.0
      lastAttemptedReleaseAction: upgrade
      conditions:
      - type: Stalled
        status: 'True'
        reason: RetriesExceeded
        observedGeneration: 1
        message: Failed to upgrade after 1 attempt(s)
      - type: Released
        status: 'False'
        reason: UpgradeFailed
        observedGeneration: 1
        message: 'Helm upgrade failed for release default/app with chart app@1.0.0: cannot patch
          "web" with kind Deployment: admission webhook "gate-deployment.validate.upgradegate"
          denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out. Let
          it finish, or override with the annotation upgradegate/override-to=app:v3'
  denied a replacement:
    spec:
      upgrade:
        disableWait: true
        force: true
        serverSideApply: disabled
    status:
      lastAttemptedRevision: 1.0.0
      lastAttemptedReleaseAction: upgrade
      conditions:
      - type: Stalled
        status: 'True'
        reason: RetriesExceeded
        observedGeneration: 1
        message: Failed to upgrade after 1 attempt(s)
      - type: Released
        status: 'False'
        reason: UpgradeFailed
        observedGeneration: 1
        message: 'Helm upgrade failed for release default/app with chart app@1.0.0: failed to
          replace object: admission webhook "gate-deployment.validate.upgradegate" denied the
          request: Deployment cannot move to app:v3: app:v2 is still rolling out. Let it finish,
          or override with the annotation upgradegate/override-to=app:v3'
  denied and rolled back:
    spec:
      upgrade:
        cleanupOnFail: true
        disableWait: true
        remediation:
          retries: 1
    status:
      lastAttemptedRevision: 1.0.0
      lastAttemptedReleaseAction: upgrade
      conditions:
      - type: Stalled
        status: 'True'
        reason: RetriesExceeded
        observedGeneration: 1
        message: Failed to upgrade after 2 attempt(s)
      - type: Released
        status: 'False'
        reason: UpgradeFailed
        observedGeneration: 1
        message: 'Helm upgrade failed for release default/app with chart app@1.0.0: server-side
          apply failed for object default/web apps/v1, Kind=Deployment: admission webhook "gate-deployment.validate.upgradegate"
          denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out. Let
          it finish, or override with the annotation upgradegate/override-to=app:v3'
      - type: Remediated
        status: 'True'
        reason: RollbackSucceeded
        observedGeneration: 1
        message: Helm rollback to previous release default/app.v4 with chart app@1.0.0 succeeded
  retrying by itself:
    spec:
      upgrade:
        disableWait: true
        strategy:
          name: RetryOnFailure
          retryInterval: 30s
    status:
      lastAttemptedRevision: 1.0.0
      lastAttemptedReleaseAction: upgrade
      conditions:
      - type: Reconciling
        status: 'True'
        reason: ProgressingWithRetry
        observedGeneration: 1
        message: retrying after 30s
      - type: Released
        status: 'False'
        reason: UpgradeFailed
        observedGeneration: 1
        message: 'Helm upgrade failed for release default/app with chart app@1.0.0: server-side
          apply failed for object default/web apps/v1, Kind=Deployment: admission webhook "gate-deployment.validate.upgradegate"
          denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out. Let
          it finish, or override with the annotation upgradegate/override-to=app:v3'
  released:
    spec:
      upgrade:
        timeout: 25s
    status:
      lastAttemptedRevision: 1.0.0
      lastAttemptedReleaseAction: upgrade
      conditions:
      - type: Released
        status: 'True'
        reason: UpgradeSucceeded
        observedGeneration: 1
        message: Helm upgrade succeeded for release default/app.v4 with chart app@1.0.0
  first upgrade:
    spec:
      upgrade:
        remediation:
          retries: 0
          strategy: uninstall
        timeout: 20s
    status:
      lastAttemptedRevision: 1.0.0
      lastAttemptedReleaseAction: install
      conditions:
      - type: Reconciling
        status: 'True'
        reason: Progressing
        observedGeneration: 1
        message: Running 'upgrade' action with timeout of 20s
      - type: Released
        status: 'True'
        reason: InstallSucceeded
        observedGeneration: 1
        message: Helm install succeeded for release default/app.v1 with chart app@1.0.0
  installing:
    spec:
      upgrade:
        remediation:
          retries: 0
          strategy: uninstall
        timeout: 20s
    status:
      lastAttemptedRevision: 1.0.0
      conditions:
      - type: Reconciling
        status: 'True'
        reason: Progressing
        observedGeneration: 1
        message: Running 'install' action with timeout of 5m0s
  timed out:
    spec:
      upgrade:
        remediation:
          retries: 0
          strategy: uninstall
        timeout: 20s
    status:
      lastAttemptedRevision: 1.0.0
      lastAttemptedReleaseAction: upgrade
      conditions:
      - type: Stalled
        status: 'True'
        reason: RetriesExceeded
        observedGeneration: 1
        message: Failed to upgrade after 1 attempt(s)
      - type: Released
        status: 'False'
        reason: UpgradeFailed
        observedGeneration: 1
        message: 'Helm upgrade failed for release default/app with chart app@1.0.0: timeout waiting
          for: [Deployment/default/web status: ''InProgress'']'
