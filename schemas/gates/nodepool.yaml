apiVersion: upgradegate/v1
kind: Gate
name: nodepool
resources:
  - {group: hypershift.openshift.io, version: v1beta1, kind: NodePool, plural: nodepools}

target: self.?spec.?release.?image.orValue('')

related:
  clusters:
    resource: {group: hypershift.openshift.io, version: v1beta1, plural: hostedclusters}
    name: self.spec.clusterName

variables:
  - name: tagPattern
    expression: "':[0-9]+[.][0-9]+[.][0-9]+(-(ec|rc)[.][0-9]+)?'"
  - name: cluster
    expression: clusters[0]
  - name: clusterHistory
    expression: clusters[?0].status.version.history.orValue([])
  - name: clusterConditions
    expression: |
      cluster.?status.conditions.orValue([])
        .filter(c, c.?observedGeneration.orValue(0) >= cluster.metadata.?generation.orValue(0))
  - name: clusterRefused
    expression: |
      clusterConditions.exists(c, c.status == 'False'
        && (c.type == 'ValidReleaseImage' || c.type == 'Progressing' && c.reason == 'Blocked'))
  # The spec may hold a tag where the status holds its digest.
  - name: clusterReached
    expression: |
      size(clusterHistory) > 0 && cel.bind(image, cluster.spec.release.image,
        clusterHistory[0].image == image
        || clusterHistory[0].image.contains('@') && !image.contains('@')
           && (image.find(tagPattern) == ''
               ? clusterConditions.exists(c, c.type == 'Progressing')
               : (':' + clusterHistory[0].version + '-').startsWith(image.find(tagPattern) + '-')))
  - name: clusterPartial
    expression: |
      [clusterHistory, cluster.?status.controlPlaneVersion.history.orValue([])]
        .filter(h, size(h) > 0 && h[0].state != 'Completed').map(h, h[0])
  - name: updating
    expression: |
      status.?conditions.orValue([]).filter(c, c.status == 'True'
        && c.type in ['UpdatingVersion', 'UpdatingConfig', 'UpdatingPlatformMachineTemplate'])
  - name: refusals
    expression: |
      status.?conditions.orValue([]).filter(c,
        c.status == 'False' && c.?observedGeneration.orValue(0) >= generation
        && (c.type == 'ValidReleaseImage' || c.type == 'UpdatingVersion' && c.?reason.orValue('') == 'InplaceUpgradeFailed'))

installed: status.version

states:
  - state: RollingOut
    when: |
      size(clusters) > 0 && (size(clusterPartial) > 0 || !clusterRefused
        && (!clusterReached || clusterConditions.exists(c, c.type == 'Progressing' && c.status == 'True')))
    subject: |
      'HostedCluster ' + cluster.metadata.name
      + ' (' + clusterPartial[?0].version.orValue(cluster.spec.release.image) + ')'
    since: clusterPartial[0].startedTime
    waitingFor: "'the cluster to finish, before its nodes follow'"
  - state: Unobserved
    when: conditions.?UpdatingVersion.observedGeneration.orValue(-1) < generation && size(refusals) == 0
    waitingFor: "'the HyperShift operator to report on it'"
  - state: RollingOut
    when: size(updating) > 0
    since: updating[0].lastTransitionTime
    waitingFor: updating[0].message
  - state: Blocked
    when: size(refusals) > 0
    since: refusals[0].lastTransitionTime
    waitingFor: refusals[0].message

returns: |
  requested.find(tagPattern) == ':' + installed
  || clusterHistory.exists(entry, entry.image == requested && entry.version == installed)
