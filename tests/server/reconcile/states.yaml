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
  webhook down:
    spec:
      upgrade:
        disableWait: true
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
          apply failed for object default/web apps/v1, Kind=Deployment: Internal error occurred:
          failed calling webhook "gate-deployment.validate.upgradegate": failed to call webhook:
          Post "https://upgradegate-webhook.upgradegate.svc:443/validate?timeout=20s": dial tcp
          10.96.0.134:443: connect: connection refused'
Application:
  denied:
    spec:
      syncPolicy:
        automated: {}
        retry:
          backoff:
            duration: 2s
          limit: 1
    status:
      sync:
        status: OutOfSync
      operationState:
        phase: Failed
        message: 'one or more synchronization tasks completed unsuccessfully, reason: error when
          patching "/dev/shm/3356619956": admission webhook "gate-deployment.validate.upgradegate"
          denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out. Let
          it finish, or override with the annotation upgradegate/override-to=app:v3 (retried 1
          times).'
        operation:
          initiatedBy:
            automated: true
        syncResult:
          revision: 7c705ba
          resources:
          - kind: Deployment
            namespace: default
            name: web
            status: SyncFailed
            message: 'error when patching "/dev/shm/3356619956": admission webhook "gate-deployment.validate.upgradegate"
              denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out.
              Let it finish, or override with the annotation upgradegate/override-to=app:v3'
  denied a replacement:
    spec:
      syncPolicy:
        automated: {}
        retry:
          backoff:
            duration: 2s
          limit: 1
        syncOptions:
        - Replace=true
    status:
      sync:
        status: OutOfSync
      operationState:
        phase: Failed
        message: 'one or more synchronization tasks completed unsuccessfully, reason: error when
          replacing "/dev/shm/1369001200": admission webhook "gate-deployment.validate.upgradegate"
          denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out. Let
          it finish, or override with the annotation upgradegate/override-to=app:v3 (retried 1
          times).'
        operation:
          initiatedBy:
            automated: true
        syncResult:
          revision: 618be1e
          resources:
          - kind: Deployment
            namespace: default
            name: web
            status: SyncFailed
            message: 'error when replacing "/dev/shm/1369001200": admission webhook "gate-deployment.validate.upgradegate"
              denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out.
              Let it finish, or override with the annotation upgradegate/override-to=app:v3'
  denied a server-side apply:
    spec:
      syncPolicy:
        automated:
          selfHeal: true
        retry:
          backoff:
            duration: 2s
          limit: 1
        syncOptions:
        - ServerSideApply=true
    status:
      sync:
        status: OutOfSync
      operationState:
        phase: Failed
        message: 'one or more synchronization tasks completed unsuccessfully, reason: admission
          webhook "gate-deployment.validate.upgradegate" denied the request: Deployment cannot
          move to app:v3: app:v2 is still rolling out. Let it finish, or override with the annotation
          upgradegate/override-to=app:v3 (retried 1 times).'
        operation:
          initiatedBy:
            automated: true
        syncResult:
          revision: 4028fd4
          resources:
          - kind: Deployment
            namespace: default
            name: web
            status: SyncFailed
            message: 'admission webhook "gate-deployment.validate.upgradegate" denied the request:
              Deployment cannot move to app:v3: app:v2 is still rolling out. Let it finish, or
              override with the annotation upgradegate/override-to=app:v3'
  denied until the sync timeout:
    spec:
      syncPolicy:
        automated: {}
        retry:
          backoff:
            duration: 10s
            factor: 1
          limit: -1
    status:
      sync:
        status: OutOfSync
      operationState:
        phase: Failed
        message: Operation terminated, triggered by controller sync timeout (retried 6 times).
        operation:
          initiatedBy:
            automated: true
        syncResult:
          revision: 9792e5e
          resources:
          - kind: Deployment
            namespace: default
            name: web
            status: SyncFailed
            message: 'error when patching "/dev/shm/664038669": admission webhook "gate-deployment.validate.upgradegate"
              denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out.
              Let it finish, or override with the annotation upgradegate/override-to=app:v3'
  webhook down:
    spec:
      syncPolicy:
        automated: {}
        retry:
          backoff:
            duration: 2s
          limit: 1
    status:
      sync:
        status: OutOfSync
      operationState:
        phase: Failed
        message: 'one or more synchronization tasks completed unsuccessfully, reason: error when
          patching "/dev/shm/2357806920": Internal error occurred: failed calling webhook "gate-deployment.validate.upgradegate":
          failed to call webhook: Post "https://upgradegate-webhook.upgradegate.svc:443/validate?timeout=20s":
          dial tcp 10.96.0.134:443: connect: connection refused (retried 1 times).'
        operation:
          initiatedBy:
            automated: true
        syncResult:
          revision: 0187576
          resources:
          - kind: Deployment
            namespace: default
            name: web
            status: SyncFailed
            message: 'error when patching "/dev/shm/2357806920": Internal error occurred: failed
              calling webhook "gate-deployment.validate.upgradegate": failed to call webhook:
              Post "https://upgradegate-webhook.upgradegate.svc:443/validate?timeout=20s": dial
              tcp 10.96.0.134:443: connect: connection refused'
  retrying by itself:
    operation:
      initiatedBy:
        automated: true
    spec:
      syncPolicy:
        automated: {}
        retry:
          backoff:
            duration: 10s
            factor: 2
            maxDuration: 30s
          limit: -1
          refresh: true
    status:
      sync:
        status: OutOfSync
      operationState:
        phase: Running
        message: 'one or more synchronization tasks completed unsuccessfully, reason: error when
          patching "/dev/shm/692446841": admission webhook "gate-deployment.validate.upgradegate"
          denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out. Let
          it finish, or override with the annotation upgradegate/override-to=app:v3. Retrying
          attempt #1 at 4:10AM.'
        operation:
          initiatedBy:
            automated: true
        syncResult:
          revision: 5db72d1
          resources:
          - kind: Deployment
            namespace: default
            name: web
            status: SyncFailed
            message: 'error when patching "/dev/shm/692446841": admission webhook "gate-deployment.validate.upgradegate"
              denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out.
              Let it finish, or override with the annotation upgradegate/override-to=app:v3'
  synced:
    spec:
      syncPolicy:
        automated: {}
        retry:
          backoff:
            duration: 2s
          limit: 1
    status:
      sync:
        status: Synced
      operationState:
        phase: Succeeded
        message: successfully synced (all tasks run)
        operation:
          initiatedBy:
            automated: true
        syncResult:
          revision: 7c705ba
          resources:
          - kind: Deployment
            namespace: default
            name: web
            status: Synced
            message: deployment.apps/web configured
  denied a manual sync:
    spec:
      syncPolicy:
        automated: {}
        retry:
          backoff:
            duration: 2s
          limit: 1
    status:
      sync:
        status: OutOfSync
      operationState:
        phase: Failed
        message: 'one or more synchronization tasks completed unsuccessfully, reason: error when
          patching "/dev/shm/2294225119": admission webhook "gate-deployment.validate.upgradegate"
          denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out. Let
          it finish, or override with the annotation upgradegate/override-to=app:v3'
        operation:
          initiatedBy:
            username: alice
        syncResult:
          revision: d933ca6
          resources:
          - kind: Deployment
            namespace: default
            name: web
            status: SyncFailed
            message: 'error when patching "/dev/shm/2294225119": admission webhook "gate-deployment.validate.upgradegate"
              denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out.
              Let it finish, or override with the annotation upgradegate/override-to=app:v3'
  denied and terminated:
    spec:
      syncPolicy:
        automated: {}
        retry:
          backoff:
            duration: 30s
          limit: -1
    status:
      sync:
        status: OutOfSync
      operationState:
        phase: Failed
        message: Operation terminated (retried 1 times).
        operation:
          initiatedBy:
            automated: true
        syncResult:
          revision: 2f6d4ec
          resources:
          - kind: Deployment
            namespace: default
            name: web
            status: SyncFailed
            message: 'error when patching "/dev/shm/2674928718": admission webhook "gate-deployment.validate.upgradegate"
              denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out.
              Let it finish, or override with the annotation upgradegate/override-to=app:v3'
  denied a diff:
    spec:
      syncPolicy:
        automated: {}
        retry:
          backoff:
            duration: 2s
          limit: 1
        syncOptions:
        - ServerSideApply=true
    status:
      conditions:
      - type: ComparisonError
        message: 'Failed to compare desired state to live state: failed to calculate diff: error
          calculating server side diff: serverSideDiff error: error running server side apply
          in dryrun mode for resource Deployment/web: admission webhook "gate-deployment.validate.upgradegate"
          denied the request: Deployment cannot move to app:v3: app:v2 is still rolling out. Let
          it finish, or override with the annotation upgradegate/override-to=app:v3'
      sync:
        status: Unknown
      operationState:
        phase: Succeeded
        message: successfully synced (all tasks run)
        operation:
          initiatedBy:
            automated: true
        syncResult:
          revision: 58f2ab7
          resources:
          - kind: Deployment
            namespace: default
            name: web
            status: Synced
            message: deployment.apps/web serverside-applied
  falsely synced:
    spec:
      syncPolicy:
        automated: {}
        retry:
          backoff:
            duration: 2s
          limit: 1
        syncOptions:
        - ServerSideApply=true
    status:
      sync:
        status: Synced
      operationState:
        phase: Succeeded
        message: successfully synced (all tasks run)
        operation:
          initiatedBy:
            automated: true
        syncResult:
          revision: 5df888b
          resources:
          - kind: Deployment
            namespace: default
            name: web
            status: Synced
            message: deployment.apps/web serverside-applied
  invalid:
    spec:
      syncPolicy:
        automated: {}
        retry:
          backoff:
            duration: 30s
    status:
      sync:
        status: OutOfSync
      operationState:
        phase: Failed
        message: 'one or more objects failed to apply, reason: error when patching "/dev/shm/407718435":
          Deployment.apps "web" is invalid: spec.replicas: Invalid value: -1: must be greater
          than or equal to 0'
        operation:
          initiatedBy:
            automated: true
        syncResult:
          revision: afcb185
          resources:
          - kind: Deployment
            namespace: default
            name: web
            status: SyncFailed
            message: 'error when patching "/dev/shm/407718435": Deployment.apps "web" is invalid:
              spec.replicas: Invalid value: -1: must be greater than or equal to 0'
