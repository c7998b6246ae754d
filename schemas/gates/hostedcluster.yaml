# Run against HyperShift's real controllers, on real Cluster API. Releases, hosts, the control plane operator and the
# guest were stand-ins.
#
# Images are compared by digest, so a mirror makes no difference. HyperShift refuses a lower minor version, and then
# stops reconciling the cluster until the image is put back, which the gate admits.
apiVersion: upgradegate/v1
kind: Gate
name: hostedcluster
resources:
  - {group: hypershift.openshift.io, version: v1beta1, kind: HostedCluster, plural: hostedclusters}

target: |
  {
    'image': self.?spec.?release.?image.orValue(''),
    'controlPlane': self.?spec.?controlPlaneRelease.?image.orValue('')
  }
targetName: self.?spec.controlPlaneRelease.image.or(self.?spec.release.image)

# A NodePool that is patched in the same moment could not see this upgrade.
lock:
  name: "'hostedcluster/' + self.metadata.?namespace.orValue('') + '/' + self.metadata.name"

variables:
  - name: history
    expression: status.?version.history.orValue([])
  - name: controlPlaneHistory
    expression: status.?controlPlaneVersion.history.orValue([])
  - name: completed
    expression: history.filter(entry, entry.state == 'Completed')
  - name: controlPlaneCompleted
    expression: controlPlaneHistory.filter(entry, entry.state == 'Completed')
  # Progressing turns False as soon as the image is accepted, so only the histories tell.
  - name: partial
    expression: |
      [history, controlPlaneHistory].filter(h, size(h) > 0 && h[0].state != 'Completed').map(h, h[0])
  - name: releases
    expression: |
      cel.bind(available, dyn(status.?version.availableUpdates).orValue(null),
        history + controlPlaneHistory + (available == null ? [] : available))

  # HyperShift checks only the control plane's image, which is the release's unless it has its own.
  - name: currentImage
    expression: "current.controlPlane != '' ? current.controlPlane : current.image"
  - name: currentVersion
    expression: openshift.versionOf(currentImage, releases)
  - name: requestedImage
    expression: "requested.controlPlane != '' ? requested.controlPlane : requested.image"
  - name: requestedVersion
    expression: openshift.versionOf(requestedImage, releases)
  - name: rollingVersion
    expression: partial.filter(entry, entry.version != '')[?0].version.orValue(currentVersion)

  - name: observed
    expression: |
      has(conditions.Progressing) && conditions.Progressing.?observedGeneration.orValue(generation) >= generation
  # Both histories have come to the stored target. For a tag, that also takes HyperShift's word.
  - name: reached
    expression: |
      size(history) > 0 && openshift.mayBe(current.image, history[0])
      && (size(controlPlaneHistory) == 0 || openshift.mayBe(currentImage, controlPlaneHistory[0]))
      && (current.image.contains('@') || conditions.?Progressing.status.orValue('') != 'True')
  - name: inFlight
    expression: size(partial) > 0 || !reached
  # An error early in a pass leaves Progressing as it was.
  - name: refusals
    expression: |
      status.?conditions.orValue([]).filter(c,
        c.status == 'False' && c.?observedGeneration.orValue(generation) >= generation
        && (c.type == 'ValidReleaseImage' || c.type == 'Progressing' && c.reason == 'Blocked'
            || c.type == 'ReconciliationSucceeded' && !observed))
  - name: failures
    expression: |
      status.?conditions.orValue([]).filter(c,
        c.status == 'False' && c.type in ['ClusterVersionSucceeding', 'ReconciliationSucceeded']
        || c.status == 'False' && c.type == 'ValidReleaseImage' && reached
        || c.type == 'ClusterVersionSucceeding' && c.reason == 'SlowClusterOperator')
  - name: paused
    expression: conditions.?ReconciliationActive.status.orValue('') == 'False'
  - name: upgradeable
    expression: conditions.?ClusterVersionUpgradeable.status.orValue('True') == 'True'
  - name: forceAnnotation
    expression: "'hypershift.openshift.io/force-upgrade-to'"

  # What HyperShift will have against the requested target, or ''.
  - name: objection
    expression: |
      requested == null ? '' : cel.bind(annotations, written.metadata.?annotations.orValue({}),
      cel.bind(minor, versions.minor(history[?0].version.orValue('')),
        paused && has(written.spec.pausedUntil) ? 'starts nothing while spec.pausedUntil holds'
        : versions.isLower(versions.minor(requestedVersion), minor)
            && !('hypershift.openshift.io/skip-release-image-validation' in annotations)
          ? 'refuses a minor version below ' + minor + ', and stops reconciling the cluster until the image is put back'
        : upgradeable || size(history) == 0 || requestedImage == history[0].image ? ''
        : forceAnnotation in annotations
          ? (annotations[forceAnnotation] == requestedImage ? '' : 'refuses it while ' + forceAnnotation + ' names another image')
        : requested.controlPlane == '' && versions.isLower(minor, versions.minor(requestedVersion))
          ? 'refuses a higher minor version, and stops reconciling the cluster, until ClusterVersionUpgradeable is True'
        : ''))
  # The edits that put each image back.
  - name: wayBack
    expression: |
      (openshift.versionOf(current.image, releases) == completed[0].version ? [] : ['spec.release.image to ' + completed[0].image])
      + cel.bind(to, (controlPlaneCompleted + completed)[0],
          current.controlPlane == '' || currentVersion == to.version ? [] : ['spec.controlPlaneRelease.image to ' + to.image])

installed: completed[?0].version

states:
  # Any edit leaves the conditions behind, so a target that the histories are known to hold is spared.
  # status.version.observedGeneration is no help: it counts the guest's ClusterVersion.
  - state: Unobserved
    when: "!observed && size(refusals) == 0 && !(reached && currentVersion != '')"
    waitingFor: "'the HyperShift operator to report on it'"
  # A new cluster's history begins with an entry that has no version, even for a mistyped image.
  - state: Blocked
    when: size(refusals) > 0 && partial.all(entry, entry.version == '')
    since: refusals[0].lastTransitionTime
    waitingFor: refusals[0].message
  - state: Blocked
    when: |
      inFlight && failures.exists(failure,
        deadlines.hasKeptFailing(failure, partial.map(entry, entry.startedTime) + [specChangedAt], now))
    subject: partial[?0].version
    since: partial[?0].startedTime
    waitingFor: failures[0].message
  - state: Retrying
    when: inFlight && size(failures) > 0
    subject: partial[?0].version
    since: partial[?0].startedTime
    waitingFor: failures[0].message
  - state: RollingOut
    when: inFlight
    subject: partial[?0].version
    since: partial[?0].startedTime
    waitingFor: |
      size(history) > 0 && history[0].state != 'Completed'
        ? conditions.?ClusterVersionProgressing.message.orValue('') : 'the control plane'

# Another image of the stored version, such as another architecture's, is a new target.
continues: |
  (requested.image == current.image || requested.controlPlane == '' && current.controlPlane == '')
  && partial.exists(entry, openshift.sameImage(requestedImage, entry.image)
                           || requestedVersion == entry.version && !(requestedVersion in ['', currentVersion]))
returns: |
  size(completed) > 0
  && (openshift.sameImage(requested.image, completed[0].image)
      || installed != '' && openshift.versionOf(requested.image, releases) == installed)
  && (requested.controlPlane in ['', current.controlPlane]
      || requestedVersion != '' && requestedVersion in [installed, controlPlaneCompleted[?0].version.orValue('')])
fixesForward:
  from: rollingVersion
  to: |
    requested.controlPlane in ['', current.controlPlane] ? openshift.versionOf(requested.image, releases)
      : requested.image in [current.image, requested.controlPlane] ? requestedVersion : ''

waysOut:
  wait:
    advice: |
      paused ? 'remove spec.pausedUntil and let it finish'
      : size(refusals) > 0 && !reached
        ? 'set spec.' + (current.controlPlane == '' ? 'release' : 'controlPlaneRelease') + '.image back to '
          + partial[size(partial) - 1].image + ' and let it finish'
      : 'let it finish'
  return:
    when: |
      size(completed) > 0 && size(wayBack) > 0 && rollingVersion != installed
      && versions.minor(rollingVersion) == versions.minor(installed)
    advice: "'go back to ' + installed + ' by setting ' + wayBack.join(' and ')"
  fixForward:
    when: rollingVersion != ''
    advice: "'fix forward with an image whose tag starts with a higher ' + versions.minor(rollingVersion) + ' version'"
  override:
    advice: "objection == '' ? 'override' : 'override (though HyperShift ' + objection + ')'"

notes:
  - when: state != 'Blocked' && size(refusals) > 0
    text: "'HyperShift has stopped reconciling it: ' + refusals[0].message"
  - when: "!upgradeable && forceAnnotation in self.metadata.?annotations.orValue({})"
    text: "'HyperShift takes no other image until the annotation ' + forceAnnotation + ' is removed or names it'"

warnings:
  - when: objection != ''
    text: "'HyperShift ' + objection"
