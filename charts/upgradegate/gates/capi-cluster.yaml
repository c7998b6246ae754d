# Run against the real controllers of 1.14, with the in-memory provider. MachinePools, lifecycle hooks and earlier
# releases were judged from source.
#
# A change of template shows a few seconds after the edit. Until then the Cluster is Complete.
apiVersion: upgradegate/v1
kind: Gate
name: capi-cluster
resources:
  - {group: cluster.x-k8s.io, versions: [v1beta2, v1beta1], kind: Cluster, plural: clusters}
optIn: true

target: self.?spec.?topology.?version.orValue(dyn(null))

related:
  machines:
    resource: {group: cluster.x-k8s.io, versions: [v1beta2, v1beta1], plural: machines}
    labels: "{'cluster.x-k8s.io/cluster-name': self.metadata.name}"
    fields: [spec.version, status.nodeRef]

variables:
  # In v1beta1, Cluster API 1.9 and later keep the conditions of v1beta2 beside the old ones.
  - name: reported
    expression: |
      has(status.v1beta2) && has(status.v1beta2.conditions)
        ? status.v1beta2.conditions.transformMapEntry(_, condition, {condition.type: condition}) : conditions
  - {name: reconciled, expression: "reported.?TopologyReconciled.status.orValue('') == 'True'"}
  - {name: reason, expression: "reported.?TopologyReconciled.reason.orValue('')"}
  # The top-level field stands still while the Cluster controller fails, so it is the last resort.
  - name: observed
    expression: |
      has(reported.TopologyReconciled) && (reconciled ? ['TopologyReconciled', 'RollingOut'] : ['TopologyReconciled'])
        .all(name, reported[?name].observedGeneration.or(status.?observedGeneration).orValue(0) >= generation)
  # The versions of the topology's Machines. A MachinePool's provider may spell them its own way.
  - name: running
    expression: |
      machines.filter(m, has(m.spec.version) && 'topology.cluster.x-k8s.io/owned' in m.metadata.labels
        && !('cluster.x-k8s.io/pool-name' in m.metadata.labels)).map(m, m.spec.version).distinct()
  # The control plane moves first, and never goes back.
  - name: highest
    expression: running.filter(version, !running.exists(other, versions.isLower(version, other)))[?0].orValue('')
  - name: undercut
    expression: current != null && versions.isLower(current, highest)
  - name: paused
    expression: |
      current != null
      && (self.spec.?paused.orValue(false) || self.metadata.?annotations[?'cluster.x-k8s.io/paused'].hasValue())
  - name: creating
    expression: reason == 'ClusterCreating' || reported.?ControlPlaneInitialized.status.orValue('') == 'False'
  # An error while all Machines have one version interrupts no upgrade.
  - name: failing
    expression: current != null && reason.endsWith('ReconcileFailed') && size(running) != 1
  # The condition that tells of a rollout, if there is one.
  - name: underWay
    expression: |
      (failing || reason.matches('Upgrad|CreatePending|HookBlocking') ? [reported.TopologyReconciled] : [])
      + (reported.?RollingOut.status.orValue('') == 'True' ? [reported.RollingOut] : [])
  # Cluster API's own webhook refuses a decrease, and any change until the last one has finished.
  - name: unsafeAnnotation
    expression: "'unsafe.topology.cluster.x-k8s.io/disable-update-version-check'"
  - name: upgrading
    expression: creating || running != [current] || reason.contains('Upgrad')
  - name: decreases
    expression: requested != null && current != null && versions.isLower(requested, current)
  - name: checked
    expression: "!written.metadata.?annotations[?unsafeAnnotation].hasValue()"
  - name: withAnnotation
    expression: "upgrading && checked ? ' with the annotation ' + unsafeAnnotation + '=true' : ''"

# A Cluster does not record it, so take the lowest version that a Machine still has.
installed: |
  machines.map(m, m.spec.?version.orValue('')).filter(version, isSemver(version, true)).distinct()
    .sortBy(text, cel.bind(v, semver(text, true), (v.major() * 1000 + v.minor()) * 1000 + v.patch()))[?0]

states:
  - state: RollingOut
    when: paused && size(running) > 1
    subject: highest
    waitingFor: "'the Cluster to be resumed'"
  - state: Blocked
    paused: true
    when: paused
    waitingFor: "'the Cluster to be resumed'"
  # An edit that leaves the version alone, as scaling does, requests nothing.
  - state: Unobserved
    when: current != null && !observed && !(reconciled && running == [current])
    waitingFor: "'the topology controller to report on it'"
  # It may be the version that keeps a new cluster from starting. But being new is no failure.
  - state: Blocked
    paused: true
    when: creating
    waitingFor: "'the control plane to be initialized'"
  - state: Blocked
    when: |
      size(underWay) > 0 && (failing || deadlines.awaitsMachine(machines))
      && deadlines.hasNoNewNode(machines, [underWay[0].lastTransitionTime, specChangedAt], now)
    since: underWay[0].lastTransitionTime
    waitingFor: "'a new node, as none has joined for two hours. ' + underWay[0].?message.orValue('')"
  - state: Retrying
    when: failing
    subject: "undercut ? highest : ''"
    waitingFor: underWay[0].?message
  - state: RollingOut
    when: size(underWay) > 0
    since: underWay[0].lastTransitionTime
    waitingFor: underWay[0].?message
  - state: Blocked
    when: current != null && !reconciled
    waitingFor: reported.TopologyReconciled.?message
  # Before 1.9 there is no RollingOut, and a topology is reconciled once its specs are written.
  - state: RollingOut
    when: current != null && !has(reported.RollingOut) && running.exists(version, version != current)
    waitingFor: "'its Machines to be replaced'"

continues: requested == highest && (undercut || size(running) > 1)
fixesForward:
  from: "undercut ? highest : current"
  to: requested

waysOut:
  wait:
    advice: |
      undercut ? 'set the version back to ' + highest + withAnnotation + ' and let it finish'
      : paused ? 'resume the Cluster and let it finish'
      : reason.endsWith('UpgradeDeferred')
        ? "let it finish by removing the workers' annotations topology.cluster.x-k8s.io/defer-upgrade"
          + ' and topology.cluster.x-k8s.io/hold-upgrade-sequence'
      : failing ? 'cure the error and let it finish' : 'let it finish'
  # A control plane that is upgrading is given no other version, and afterwards no lower one.
  return:
    when: "false"
  fixForward:
    when: "!undercut"
    advice: "'fix forward to a %s version above %s'.format([versions.minor(current), current]) + withAnnotation"
  override:
    advice: |
      !(checked && (upgrading || decreases)) ? 'override'
        : "turn off Cluster API's own check with the annotation " + unsafeAnnotation + '=true and override'

warnings:
  - when: checked && state != 'Complete' && (decreases || upgrading)
    text: |
      "Cluster API's own webhook refuses " + (decreases ? 'a lower version' : 'another version during an upgrade')
        + ', unless the Cluster has the annotation ' + unsafeAnnotation
  - when: "!checked && decreases && change != 'Continue'"
    text: |
      'Cluster API does not take back a control plane that has begun to move to ' + current
        + ', and stops reconciling the Cluster until that version is put back'
  - when: "!checked && !decreases && change != 'Continue' && size(running) > 1"
    text: |
      'Cluster API starts on this version only once any Machines that are upgrading have finished, and gives them'
        + ' no new template meanwhile. If they are stuck, set the version back to ' + highest + ' and cure them first'
  - when: written.?spec.paused.orValue(false) || written.metadata.?annotations[?'cluster.x-k8s.io/paused'].hasValue()
    text: "'Cluster API ignores this change while the Cluster is paused'"
