apiVersion: upgradegate/v1
kind: Gate
name: nodepool
resources:
  - {group: hypershift.openshift.io, version: v1beta1, kind: NodePool, plural: nodepools}

target: self.?spec.?release.?image.orValue('')

related:
  clusters:
    gate: hostedcluster
    name: self.spec.clusterName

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
      size(updating) > 0 && poolVersion != ''
      && !refusals.exists(c, c.type in ['UpdatingVersion', 'UpdatingConfig', 'ValidGeneratedPayload', 'ValidPlatformImage'])
  # Scaling leaves the conditions behind too, so a pool that is known to be at its target is spared.
  - name: observed
    expression: |
      conditions.?UpdatingVersion.observedGeneration.orValue(0) >= generation
      || poolVersion != '' && currentVersion == poolVersion
  - name: paused
    expression: conditions.?ReconciliationActive.status.orValue('') == 'False'

  # What HyperShift will have against the requested target, or ''.
  - name: objection
    expression: |
      requested == null ? '' : cel.bind(minor, versions.minor(requestedVersion),
      cel.bind(highest, versions.minor(clusterHistory.filter(entry, dyn(entry.?completionTime).orValue(null) != null)[?0].version.orValue('')),
        paused && has(written.spec.pausedUntil) ? 'starts nothing while spec.pausedUntil holds'
        : clusters[?0].object.metadata.annotations[?'hypershift.openshift.io/skip-release-image-validation'].hasValue() ? ''
        : versions.isLower(minor, versions.minor(poolVersion)) ? 'refuses a minor version below the pool\'s ' + poolVersion
        : versions.isLower(highest, minor) ? 'refuses ' + requestedVersion + ' until the cluster has finished an upgrade to ' + minor
        : ''))

installed: poolVersion

states:
  # This comes first, because the cluster may need this pool's nodes in order to finish.
  - state: Blocked
    when: size(refusals) > 0 && !underWay
    since: refusals[0].lastTransitionTime
    waitingFor: refusals[0].?message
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
    since: updating[0].lastTransitionTime
    waitingFor: updating[0].?message
  - state: Unobserved
    when: "!observed"
    waitingFor: "'the HyperShift operator to report on it'"

# After a refused image, the one that was rolling out can be put back. In place, the message lacks it.
continues: |
  size(refusals) > 0 && requestedVersion != '' && updatingVersion.exists(c, cel.bind(text, c.?message.orValue(''),
    text.contains('Target version: ') ? text.endsWith(' ' + requestedVersion)
      : requestedVersion != poolVersion && clusterHistory.exists(entry, entry.version == requestedVersion)))
returns: poolVersion != '' && requestedVersion == poolVersion

waysOut:
  wait:
    advice: "paused ? 'remove spec.pausedUntil and let it finish' : 'let it finish'"
  return:
    when: poolVersion != '' && currentVersion != poolVersion && (size(updatingVersion) > 0 || !observed)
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
