# Run against the real operator with mock releases, and against recordings of it.
#
# Limits:
# - Once the new release's operator is running, removing the target no longer stops the rollout.
# - Setting only `force` is admitted, unless it would start a refused target on top of a rollout.
# - A missing signature, an image that cannot be pulled and a skipped minor version are not foreseen. The operator
#   reports each, and the state becomes Blocked.
# - The operator reports a degraded cluster operator after 40 minutes, and a slow one after 30, or 90 for
#   machine-config.
# - The installer's image is assumed to be signed, so a disconnected cluster needs its signature to go back.
apiVersion: upgradegate/v1
kind: Gate
name: clusterversion
resources:
  - {group: config.openshift.io, version: v1, kind: ClusterVersion, plural: clusterversions}

# `force` is here because setting it alone can start an upgrade that the operator had refused.
target: |
  !has(self.spec) || !has(self.spec.desiredUpdate) ? dyn(null) : [self.spec.desiredUpdate].map(u,
    has(u.version) && u.version != '' || has(u.image) && u.image != ''
    || has(u.architecture) && u.architecture != ''
      ? dyn({
          'version': has(u.version) ? u.version : '',
          'image': has(u.image) ? u.image : '',
          'architecture': has(u.architecture) ? u.architecture : '',
          'force': has(u.force) ? u.force : false
        })
      : dyn(null)
  )[0]
targetName: |
  has(self.spec.desiredUpdate.version) && self.spec.desiredUpdate.version != ''
    ? self.spec.desiredUpdate.version : self.spec.desiredUpdate.?image.orValue('')

# Under `preflight: Allow`, removing `mode` is the gated write. OpenShift serves the field only under the feature sets
# DevPreviewNoUpgrade and CustomNoUpgrade.
preflight:
  when: |
    has(self.spec) && has(self.spec.desiredUpdate) && has(self.spec.desiredUpdate.mode)
    && self.spec.desiredUpdate.mode == 'Preflight'
  warning: >-
    mode Preflight is admitted as a check, but a cluster-version operator that does not
    implement the mode will perform a real upgrade

variables:
  - name: history
    expression: "has(status.history) ? status.history : []"
  # What the operator is working on, or has finished.
  - name: latest
    expression: "size(history) > 0 ? history[0] : {'version': '', 'image': ''}"
  - name: partial
    expression: size(history) > 0 && latest.state != 'Completed'
  # Only the first is used. It is nearly always the last but one, which spares a pass over the history.
  - name: completed
    expression: |
      partial && size(history) > 1 && history[1].state == 'Completed' ? [history[1]]
        : history.filter(entry, entry.state == 'Completed')
  - name: installing
    expression: partial && size(completed) == 0
  - name: available
    expression: "has(status.availableUpdates) && dyn(status.availableUpdates) != null ? status.availableUpdates : []"
  # Without the feature gate for status.desired.architecture, only this message tells.
  - name: architecture
    expression: |
      status.?desired.architecture.orValue(
        conditions.?ReleaseAccepted.message.orValue('').endsWith(latest.image + '" architecture="Multi"') ? 'Multi' : '')
  - name: disconnected
    expression: conditions.?RetrievedUpdates.status.orValue('') == 'False'
  # New capabilities or overrides are rolled out with no new entry in the history.
  - name: progressing
    expression: conditions.?Progressing.status.orValue('') == 'True'
  - name: failing
    expression: |
      (partial || progressing) && has(conditions.Failing) && (conditions.Failing.status == 'True'
        || has(conditions.Failing.reason) && conditions.Failing.reason == 'SlowClusterOperator')
  - name: startedAt
    expression: "partial ? latest.startedTime : conditions.Progressing.lastTransitionTime"
  # This lags behind harmless edits such as a new channel, so it never denies on its own.
  - name: observed
    expression: status.?observedGeneration.orValue(0) >= generation

  # The stored target, where it is not the operator's: unseen so far, refused or ignored.
  - name: pending
    expression: |
      current != null && !(size(history) > 0
        && (current.version == latest.version || current.version == '')
        && (current.image == '' || current.image == latest.image || current.version != '' && observed)
        && (current.architecture == '' || observed || current.architecture == architecture))
  # Conditions carry no generation, so a refusal may be left over from an earlier target.
  # Until the operator has caught up, it must name this target, and be one that force leaves standing.
  - name: refusals
    expression: |
      status.?conditions.orValue([]).filter(c,
        (c.type == 'ReleaseAccepted' && c.status == 'False' || c.type == 'Invalid' && c.status == 'True')
        && (observed || cel.bind(text, c.?message.orValue(''),
              (current.version == '' || text.contains('"' + current.version + '"'))
              && (current.image == '' || text.contains('"' + current.image + '"'))
              && !(current.force && (c.?reason.orValue('') == 'PreconditionChecks'
                                     || text.contains('The update cannot be verified'))))))
  - name: ignoring
    expression: |
      installing ? 'ignores a new target until the installation is complete'
      : disconnected && !(current.architecture in ['', architecture])
        ? 'ignores a new architecture while it cannot retrieve updates'
      : openshift.whyIgnored(current, history, available)

  # `oc adm upgrade --to-image` leaves the version empty.
  - name: requestedVersion
    expression: |
      requested.version != '' ? requested.version : openshift.versionOf(requested.image, history + available)
  - name: sameArchitecture
    expression: |
      requested.architecture == '' || requested.architecture == architecture
      || current != null && requested.architecture == current.architecture
  # The one lower version that the operator accepts without force.
  - name: rollbackVersion
    expression: |
      size(history) > 1 && versions.isHigherPatch(latest.version, history[1].version) ? history[1].version : ''
  - name: canGoBack
    expression: |
      partial && !installing && completed[0].version != latest.version
      && (completed[0].version == rollbackVersion || versions.isHigherPatch(completed[0].version, latest.version))
      && !(pending && size(refusals) > 0 && current.image == completed[0].image)
  # An image that the operator cannot verify goes back only by force. The installer's was never checked.
  - name: verifiable
    expression: |
      cel.bind(image, completed[0].image, image.contains('@')
        && (image == history[size(history) - 1].image || history.exists(entry, entry.image == image && entry.?verified.orValue(true))))
  - name: goBack
    expression: |
      'go back to ' + completed[0].version + ' by setting spec.desiredUpdate to {version: ' + completed[0].version
      + ', image: ' + completed[0].image + (verifiable ? '}' : ', force: true}')
  - name: ignoringRequest
    expression: |
      requested.image == '' || requested.image == latest.image ? openshift.whyIgnored(requested, history, available) : ''
  # What the operator will have against the requested target, or ''.
  - name: objection
    expression: |
      requested == null ? ''
      : installing && requestedVersion != latest.version ? 'ignores a new target until the installation is complete'
      : ignoringRequest != '' ? ignoringRequest
      : requested.image == '' && has(conditions.RetrievedUpdates) && requested.version != latest.version
          && written.spec.?channel == self.spec.?channel && !available.exists(r, r.version == requested.version)
        ? 'refuses ' + requested.version + ', because it has no image and is not an available update'
      : !sameArchitecture && disconnected ? 'ignores a new architecture while it cannot retrieve updates'
      : requested.force ? ''
      : versions.isLower(requestedVersion, latest.version) && requestedVersion != rollbackVersion
        ? 'refuses ' + requestedVersion + ', because it goes back only to the previous version, and only within '
          + versions.minor(latest.version)
      : has(conditions.Upgradeable) && conditions.Upgradeable.status == 'False'
          && !versions.isHigherPatch(requestedVersion, latest.version) && versions.isLower(latest.version, requestedVersion)
        ? 'refuses a higher minor version for as long as Upgradeable is False'
      : ''

installed: completed[?0].version

states:
  - state: Unobserved
    when: pending && size(refusals) == 0 && ignoring == ''
    waitingFor: "'the cluster-version operator to accept or refuse it'"
  - state: Blocked
    when: failing && deadlines.hasKeptFailing(conditions.Failing, [startedAt, specChangedAt], now)
    subject: latest.version
    since: startedAt
    waitingFor: conditions.Failing.?message
  - state: Retrying
    when: failing
    subject: latest.version
    since: startedAt
    waitingFor: conditions.Failing.?message
  - state: RollingOut
    when: partial
    subject: latest.version
    since: latest.startedTime
    waitingFor: conditions.?Progressing.message
  - state: Blocked
    when: pending && size(refusals) > 0
    since: refusals[0].lastTransitionTime
    waitingFor: refusals[0].?message
  - state: Blocked
    when: pending
    waitingFor: "'another target, as the cluster-version operator ' + ignoring"
  - state: RollingOut
    when: progressing
    subject: status.?desired.version
    since: conditions.Progressing.lastTransitionTime
    waitingFor: conditions.Progressing.?message
  - state: Blocked
    when: size(history) == 0
    subject: "'the installation'"
    waitingFor: "'the cluster-version operator to report a history'"

continues: |
  partial
    ? (requested.version == '' || requested.version == latest.version)
      && (requested.image == '' || openshift.sameImage(requested.image, latest.image)) && sameArchitecture
    : current != null && ['version', 'image', 'architecture'].all(key, requested[key] == current[key])
# A patch of the version alone leaves the stored image. That is admitted, and a warning has the cure.
returns: |
  (requested.version == '' || requested.version == installed) && size(completed) > 0 && sameArchitecture
  && (requested.image == '' || openshift.sameImage(requested.image, completed[0].image)
      || requested.version != '' && current != null && requested.image == current.image)
fixesForward:
  from: latest.version
  to: "sameArchitecture ? requestedVersion : ''"

waysOut:
  return:
    when: state == 'Unobserved' || canGoBack
    advice: "state == 'Unobserved' ? 'withdraw it by removing spec.desiredUpdate' : goBack"
  # The operator checks the version against the image, so the gate can rely on it.
  fixForward:
    when: size(completed) > 0
    advice: |
      'fix forward to a higher ' + versions.minor(latest.version)
      + ' version by setting both version and image in spec.desiredUpdate'
  override:
    advice: "objection == '' ? 'override' : 'override (though the cluster-version operator ' + objection + ')'"

notes:
  - when: pending && (state != 'Blocked' || failing) && size(refusals) > 0
    text: "'the cluster-version operator has refused the stored target: ' + refusals[0].?message.orValue('')"
  - when: pending && (state != 'Blocked' || failing) && ignoring != ''
    text: "'the cluster-version operator ' + ignoring"

warnings:
  - when: objection != ''
    text: "'the cluster-version operator ' + objection"
  - when: change == 'Cancel' && partial
    text: |
      'removing the target does not stop ' + latest.version + ': once that release\'s operator runs, it carries on'
  - when: canGoBack && (requested == null || requestedVersion == installed && objection != '')
    text: "'you can ' + goBack"
  - when: requested != null && written.spec.desiredUpdate.?mode.orValue('') == 'Preflight'
    text: "'a cluster-version operator that does not implement mode Preflight will perform a real upgrade'"
