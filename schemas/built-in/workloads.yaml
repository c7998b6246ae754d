# Deployments, StatefulSets, DaemonSets, Jobs and their kin.
apps.v1.DeploymentSpec apps.v1.ReplicaSetSpec apps.v1.StatefulSetSpec apps.v1.DaemonSetSpec:
  - field: selector
    rule: size(it.matchLabels) > 0 || size(it.matchExpressions) > 0
    message: empty selector is invalid
    value: {}
  - field: template.metadata.labels
    always: true
    rule: >-
      self.selector.matchLabels.all(k, k in it && it[k] == self.selector.matchLabels[k]) &&
      self.selector.matchExpressions.all(e,
      e.operator == 'In' ? e.key in it && it[e.key] in e.values :
      e.operator == 'NotIn' ? !(e.key in it && it[e.key] in e.values) :
      e.operator == 'Exists' ? e.key in it : e.operator != 'DoesNotExist' || !(e.key in it))
    message: "`selector` does not match template `labels`"
    value: {app: other}

apps.v1.DeploymentSpec apps.v1.ReplicaSetSpec apps.v1.StatefulSetSpec apps.v1.DaemonSetSpec core.v1.ReplicationControllerSpec:
  - {field: minReadySeconds, range: [0]}
  - {field: template.spec.restartPolicy, values: [Always], value: Never}
  - field: template.spec.activeDeadlineSeconds
    forbidden: activeDeadlineSeconds is not supported in this kind's pods
    value: 1

apps.v1.DeploymentSpec apps.v1.ReplicaSetSpec apps.v1.StatefulSetSpec core.v1.ReplicationControllerSpec:
  - {field: replicas, range: [0]}

apps.v1.DeploymentSpec apps.v1.ReplicaSetSpec apps.v1.DaemonSetSpec:
  - {field: selector, immutable: asWritten, value: {matchLabels: {tier: web}}}

apps.v1.DeploymentSpec apps.v1.DaemonSetSpec:
  - {field: revisionHistoryLimit, range: [0]}

apps.v1.DeploymentSpec:
  - field: progressDeadlineSeconds
    rule: it > self.minReadySeconds
    message: must be greater than minReadySeconds
    value: 0
  - field: minReadySeconds
    when: "!has(self.progressDeadlineSeconds)"
    range: [0, 599]
    message: must be less than progressDeadlineSeconds, which is 600 by default
  - field: strategy.rollingUpdate
    when: parent.type == 'Recreate'
    forbidden: may not be specified when strategy `type` is 'Recreate'
    example: {strategy: {type: Recreate, rollingUpdate: {}}}

apps.v1.RollingUpdateDeployment:
  - {field: maxSurge, format: countOrPercent}
  - {field: maxUnavailable, format: share}
  - field: maxUnavailable
    rule: "!(it in [0, '0%'] && has(self.maxSurge) && self.maxSurge in [0, '0%'])"
    message: may not be 0 when `maxSurge` is 0
    example: {maxUnavailable: 0, maxSurge: 0%}

apps.v1.DaemonSetSpec:
  - {field: selector, required: "`selector` does not match template `labels`", reason: Invalid}
  - {field: updateStrategy.rollingUpdate, when: parent.type == 'OnDelete', unchecked: true}

apps.v1.RollingUpdateDaemonSet:
  - {field: maxSurge maxUnavailable, format: share}
  - field: maxUnavailable
    rule: "!(it in [0, '0%'] && self.maxSurge in [0, '0%'])"
    reason: Required
    message: cannot be 0 when maxSurge is 0
    example: {maxUnavailable: 0, maxSurge: null}
  - field: maxSurge
    rule: go.hasFormat(it, 'nothing') || has(self.maxUnavailable) && go.hasFormat(self.maxUnavailable, 'nothing')
    message: may not be set when maxUnavailable is non-zero
    example: {maxUnavailable: null, maxSurge: 1}

apps.v1.StatefulSetSpec:
  - {field: template.spec volumeClaimTemplates, before: STATEFULSET_TEMPLATES_CHECKED, unchecked: true}
  - {field: template.spec volumeClaimTemplates, unchecked: ifOldIsInvalid}
  # A claim takes the place of the volume that has its name.
  - field: template.spec.volumes[]
    when: self.volumeClaimTemplates.exists(claim, claim.metadata.name == it.name)
    unchecked: true
  - {field: serviceName, since: STATEFULSET_SERVICE_CHECKED, format: dnsLabel}
  - {field: ordinals.start updateStrategy.rollingUpdate.partition, range: [0]}
  - field: updateStrategy.rollingUpdate
    rule: parent.type != 'OnDelete'
    message: only allowed for updateStrategy 'RollingUpdate'
    example: {updateStrategy: {type: OnDelete, rollingUpdate: {}}}
  - field: persistentVolumeClaimRetentionPolicy.whenDeleted persistentVolumeClaimRetentionPolicy.whenScaled
    values: [Retain, Delete]
  - field: serviceName volumeClaimTemplates
    immutable: true
    reason: Forbidden
    message: &frozen >-
      updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template',
      'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and
      'minReadySeconds' are forbidden
  - {field: selector, immutable: asWritten, reason: Forbidden, message: *frozen, value: {matchLabels: {tier: web}}}
  - {field: podManagementPolicy, immutable: true, default: OrderedReady, reason: Forbidden, message: *frozen, value: Parallel}

core.v1.ReplicationControllerSpec:
  - {field: template, required: true}
  - field: selector
    when: size(self.template.metadata.labels) == 0
    required: true
    example: {selector: null, template: {metadata: null}}
  - field: template.metadata.labels
    always: true
    rule: self.selector.all(k, k in it && it[k] == self.selector[k])
    message: "`selector` does not match template `labels`"
    value: {app: other}

batch.v1.JobSpec:
  - field: >-
      parallelism completions activeDeadlineSeconds backoffLimit ttlSecondsAfterFinished
      backoffLimitPerIndex maxFailedIndexes
    range: [0]
  - field: template.spec.restartPolicy
    always: true
    rule: it != '' && it != 'Always'
    reason: Required
    message: 'valid values: "OnFailure", "Never"'
    value: null
  - field: podFailurePolicy
    rule: self.template.spec.restartPolicy != 'OnFailure'
    message: only restartPolicy "Never" is supported when podFailurePolicy is specified
    example: {podFailurePolicy: {rules: []}, template: {spec: {restartPolicy: OnFailure}}}
  - field: completions
    when: self.completionMode == 'Indexed' && (has(self.parallelism) || root.kind == 'CronJob')
    required: when completion mode is Indexed
    mayBeEmpty: true
    example: {completionMode: Indexed, parallelism: 2, completions: null}
  - field: backoffLimitPerIndex maxFailedIndexes
    rule: self.completionMode == 'Indexed'
    message: requires indexed completion mode
    value: 1

batch.v1.PodFailurePolicyRule:
  - atLeastOne: onExitCodes onPodConditions
    reason: Invalid
    message: specifying one of OnExitCodes and OnPodConditions is required

batch.v1.Job:
  - field: spec.selector.matchLabels{}
    only: create
    rule: self.spec.manualSelector || it.endsWith('job-name') || it.endsWith('controller-uid')
    message: "`selector` not auto-generated"
    example: {spec: {selector: {matchLabels: {app: a}}}}
  - field: spec.template.metadata.labels[controller-uid] spec.template.metadata.labels[batch.kubernetes.io/controller-uid]
    only: create
    rule: self.spec.manualSelector
    message: must be the uid that the server gives to the new Job
    value: a
  - {field: spec.selector, only: create, when: self.spec.manualSelector, required: true, example: {spec: {manualSelector: true}}}
  # Much of a suspended Job's template may change.
  - {field: spec.template, when: "!old.spec.suspend", immutable: true}
  - {field: spec.podFailurePolicy, immutable: ifBothSet}
  - {field: spec.completionMode, immutable: true, default: NonIndexed, value: Indexed}
  - {field: spec.completions, when: self.spec.completionMode != 'Indexed', immutable: ifBothSet}

batch.v1.CronJobSpec:
  - {field: schedule, format: schedule}
  - field: schedule
    rule: "!it.contains('TZ')"
    message: cannot use TZ or CRON_TZ in schedule, use timeZone field instead
    value: TZ=UTC 0 3 * * *
  - {field: timeZone, format: timeZone}
  - field: timeZone
    always: true
    rule: it != '' || !has(self.timeZone)
    message: timeZone must be nil or non-empty string
    value: ""
  - {field: startingDeadlineSeconds successfulJobsHistoryLimit failedJobsHistoryLimit, range: [0]}
  - field: jobTemplate.spec.selector
    rule: "false"
    message: "`selector` will be auto-generated"
    value: {matchLabels: {app: a}}
