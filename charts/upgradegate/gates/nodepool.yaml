# Run against HyperShift's real controllers, on real Cluster API. Releases, hosts, the control plane operator and the
# guest were stand-ins. In-place upgrades were judged from source.
#
# Creating a pool is never denied. For a caller who cannot read its Machines, `status` and `check` miss a stuck pool,
# and see a return only while status.nodesInfo shows another version.
apiVersion: upgradegate/v1
kind: Gate
name: nodepool
resources:
  - {group: hypershift.openshift.io, version: v1beta1, kind: NodePool, plural: nodepools}
warnsOnCreate: true

target: self.?spec.?release.?image.orValue('')

related:
  clusters:
    gate: hostedcluster
    name: self.spec.clusterName
  # They are in the control plane's namespace, which a pool's owner often cannot read. An in-place pool has none.
  machines:
    resource: {group: cluster.x-k8s.io, versions: [v1beta2, v1beta1], plural: machines}
    namespace: self.metadata.?namespace.orValue('') + '-' + self.spec.clusterName.replace('.', '-')
    labels: "{'cluster.x-k8s.io/deployment-name': self.metadata.name}"
    fields: [spec.version, status.nodeRef]
    optional: true

# Pools may start together, but none in the same moment as their cluster.
lock:
  name: "'hostedcluster/' + self.metadata.?namespace.orValue('') + '/' + self.spec.clusterName"
  shared: true

variables:
  - name: clusterHistory
    expression: clusters[?0].object.status.version.history.orValue([])
  - name: currentVersion
    expression: openshift.versionOf(current, clusterHistory)
  - name: requestedVersion
    expression: openshift.versionOf(requested, clusterHistory)
  - name: poolVersion
    expression: status.?version.orValue('')
  - name: updating
    expression: |
      status.?conditions.orValue([]).filter(c, c.status == 'True'
        && c.type in ['UpdatingVersion', 'UpdatingConfig', 'UpdatingPlatformMachineTemplate'])
  - name: updatingVersion
    expression: updating.filter(c, c.type == 'UpdatingVersion')
  - name: inPlace
    expression: self.spec.?management.upgradeType.orValue('') == 'InPlace'
  # After a return HyperShift at once calls the pool up to date, so only its nodes and Machines tell.
  # In place, it takes no node back, so there is nothing to wait for. nodesInfo is second best: it may
  # give every node the requested version, and then only their kubelets differ.
  - name: hasOtherVersion
    expression: |
      !inPlace && poolVersion != ''
      && (size(machines) > 0 ? machines.exists(m, !m.spec.?version.orValue(poolVersion).endsWith(poolVersion))
        : status.?nodesInfo.nodeVersions.orValue([]).exists(i, nodes, i > 0 || nodes.ocpVersion != poolVersion))
  - name: replacing
    expression: |
      size(updating) > 0 || hasOtherVersion
      || size(machines.map(m, m.metadata.labels[?'cluster.x-k8s.io/set-name'].orValue('')).distinct()) > 1
  - name: startedAt
    expression: (updating + [conditions.?UpdatingVersion.orValue({})])[0].?lastTransitionTime.orValue('')
  # Most of these end a pass before UpdatingVersion is set. A payload that has failed has no status.
  - name: refusals
    expression: |
      status.?conditions.orValue([]).filter(c, c.?observedGeneration.orValue(generation) >= generation
        && (c.status == 'False' && c.type in ['ValidReleaseImage', 'ValidArchPlatform', 'ValidMachineConfig',
              'ValidPlatformImage', 'UpdateManagementEnabled', 'IgnitionEndpointAvailable']
            || c.?reason.orValue('') == 'InplaceUpgradeFailed'
            || c.type == 'ValidGeneratedPayload' && c.?reason.orValue('') == 'InvalidConfig'))
  # Nodes are on their way to another version. A new pool is updating even to an image that does not exist.
  - name: underWay
    expression: |
      replacing && poolVersion != ''
      && !refusals.exists(c, c.type in ['UpdatingVersion', 'UpdatingConfig', 'ValidGeneratedPayload', 'ValidPlatformImage'])
  # Scaling leaves the conditions behind too, so a pool that is known to be at its target is spared.
  - name: observed
    expression: |
      conditions.?UpdatingVersion.observedGeneration.orValue(0) >= generation
      || poolVersion != '' && currentVersion == poolVersion
  - name: paused
    expression: conditions.?ReconciliationActive.status.orValue('') == 'False'

  # A pool may not be a minor version ahead of this.
  - name: clusterVersion
    expression: |
      clusterHistory.filter(entry, dyn(entry.?completionTime).orValue(null) != null)[?0].version
        .orValue(openshift.versionOf(clusters[?0].object.spec.release.image.orValue(''), clusterHistory))
  # What HyperShift will have against the requested target, or ''.
  - name: objection
    expression: |
      requested == null ? '' : cel.bind(minor, versions.minor(requestedVersion),
        paused && has(written.spec.pausedUntil) ? 'starts nothing while spec.pausedUntil holds'
        : clusters[?0].object.metadata.annotations[?'hypershift.openshift.io/skip-release-image-validation'].hasValue() ? ''
        : versions.isLower(minor, versions.minor(poolVersion)) ? 'refuses a minor version below the pool\'s ' + poolVersion
        : versions.isLower(versions.minor(clusterVersion), minor)
          ? 'refuses ' + requestedVersion + ' until the cluster has finished an upgrade to ' + minor
        : '')

installed: poolVersion

states:
  # This comes first, because the cluster may need this pool's nodes in order to finish.
  - state: Blocked
    when: size(refusals) > 0 && !underWay
    since: refusals[0].lastTransitionTime
    waitingFor: refusals[0].?message
  - state: Blocked
    when: |
      replacing && deadlines.awaitsMachine(machines)
      && deadlines.hasNoNewNode(machines, [startedAt, specChangedAt], now)
    since: startedAt
    waitingFor: "'a new node, as none has joined for two hours'"
  # An installation finishes only once there are nodes, so it is not waited for.
  - state: RollingOut
    when: clusters.exists(c, c.installed != '' && !(c.state in ['Complete', 'Blocked']))
    subject: |
      'HostedCluster ' + self.spec.clusterName
      + ' (' + (clusters[0].subject != '' ? clusters[0].subject : clusters[0].object.spec.release.image) + ')'
    since: clusters[0].since
    waitingFor: "'the cluster to finish, before its nodes follow'"
    onlyWaits: true
  - state: RollingOut
    when: size(updating) > 0
    subject: "size(refusals) > 0 || size(updatingVersion) == 0 ? 'an earlier change' : ''"
    since: startedAt
    waitingFor: updating[0].?message
  - state: Unobserved
    when: "!observed && size(refusals) == 0"
    waitingFor: "'the HyperShift operator to report on it'"
  - state: RollingOut
    when: replacing
    subject: "hasOtherVersion ? 'the return to ' + poolVersion : 'an earlier change'"
    waitingFor: "'the rest of its nodes to be replaced'"

# After a refused image, the one that was rolling out can be put back. In place, the message lacks it.
continues: |
  size(refusals) > 0 && requestedVersion != '' && updatingVersion.exists(c, cel.bind(text, c.?message.orValue(''),
    text.contains('Target version: ') ? text.endsWith(' ' + requestedVersion)
      : requestedVersion != poolVersion && clusterHistory.exists(entry, entry.version == requestedVersion)))
returns: poolVersion != '' && requestedVersion == poolVersion

waysOut:
  wait:
    advice: |
      paused ? 'remove spec.pausedUntil and let it finish'
      : replacing && self.spec.?management.replace.strategy.orValue('') == 'OnDelete'
        ? 'delete its outdated Machines and let it finish'
      : 'let it finish'
  return:
    when: poolVersion != '' && currentVersion != poolVersion && (size(updatingVersion) > 0 || !observed || size(refusals) > 0)
    advice: |
      'go back to ' + poolVersion + ' by setting spec.release.image to '
      + clusterHistory.filter(entry, entry.version == poolVersion)[?0].image.orValue('an image whose tag starts with that version')
  override:
    advice: "objection == '' ? 'override' : 'override (though HyperShift ' + objection + ')'"

notes:
  - when: state != 'Blocked' && size(refusals) > 0
    text: "'HyperShift has stopped reconciling it: ' + refusals[0].?message.orValue(refusals[0].type)"

warnings:
  - when: objection != ''
    text: "'HyperShift ' + objection"
  - when: inPlace && size(updatingVersion) > 0 && requestedVersion == poolVersion && poolVersion != ''
    text: "'HyperShift does not take back the nodes that it has already updated in place'"
