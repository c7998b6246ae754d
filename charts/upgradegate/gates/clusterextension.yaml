# Run against the real controller on both runtimes with a mock catalog, and against recordings of it and of v1.7.
#
# While an upgrade fails with no revision, another catalog can be tried. A new selector passes if the failing version
# is pinned, and a new selector or channels pass if the range includes the installed version.
apiVersion: upgradegate/v1
kind: Gate
name: clusterextension
resources:
  - {group: olm.operatorframework.io, version: v1, kind: ClusterExtension, plural: clusterextensions}
# The controller may retry for ever, and it never starts a version on top of an unfinished one.
blockedAfterSeconds: 3600

target: |
  self.?spec.?source.?catalog.optMap(catalog, dyn({
    'version': dyn(catalog.?version.orValue('')),
    'channels': dyn(catalog.?channels.orValue([])),
    'selector': dyn(catalog.?selector.orValue({})),
    'policy': dyn(catalog.?upgradeConstraintPolicy.orValue('CatalogProvided'))
  })).orValue(dyn(null))
targetName: self.spec.source.catalog.?version

# The Boxcutter runtime's revisions, under both of their names. The Helm runtime has none.
related:
  objectSets:
    resource: {group: olm.operatorframework.io, version: v1, plural: clusterobjectsets}
    labels: "{'olm.operatorframework.io/owner-name': self.metadata.name}"
    fields: [spec.revision, spec.lifecycleState, status]
  extensionRevisions:
    resource: {group: olm.operatorframework.io, version: v1, plural: clusterextensionrevisions}
    labels: "{'olm.operatorframework.io/owner-name': self.metadata.name}"
    fields: [spec.revision, spec.lifecycleState, status]
  # The same with their objects, read only just after a migration.
  wholeObjectSets:
    resource: {group: olm.operatorframework.io, version: v1, plural: clusterobjectsets}
    labels: "{'olm.operatorframework.io/owner-name': self.metadata.name}"
  wholeExtensionRevisions:
    resource: {group: olm.operatorframework.io, version: v1, plural: clusterextensionrevisions}
    labels: "{'olm.operatorframework.io/owner-name': self.metadata.name}"

variables:
  - name: installedVersion
    expression: status.?install.bundle.version.orValue('')
  # Once there are object sets, no controller finishes a revision of the older kind.
  - name: live
    expression: "olm.live(size(objectSets) > 0 ? objectSets : extensionRevisions)"
  - name: unfinished
    expression: live.filter(r, !olm.hasSucceeded(r))
  - name: revision
    expression: olm.rollout(unfinished)
  # After a migration the controller renders the installed bundle again, which rolls nothing out.
  - name: readopts
    expression: |
      size(live) == 2 && olm.isMigrated(live[0]) && revision.state in ['Unobserved', 'RollingOut']
      && cel.bind(whole, olm.live(size(objectSets) > 0 ? wholeObjectSets : wholeExtensionRevisions),
        size(whole) == 2 && olm.sameContent(whole[0], whole[1]))
  # The status lags behind the revisions, so it stands in only when none was found.
  - name: listsUnfinished
    expression: |
      size(live) == 0 && size(status.?activeRevisions.orValue([])) > (installedVersion == '' ? 0 : 1)
  # The controller resolves nothing while a revision is unfinished, even one that it has given up on.
  - name: held
    expression: size(unfinished) > 0 || listsUnfinished

  - name: message
    expression: conditions.?Progressing.?message.orValue('')
  # v1.7 reports a pod that is still starting as an error to retry.
  - name: reason
    expression: |
      conditions.Progressing.status != 'True' ? 'Blocked'
        : message.matches('^error for resolved bundle \\S+ with version \\S+ Object ') ? 'RollingOut'
        : conditions.Progressing.reason
  # Where the condition has no generation, the versions tell.
  - name: observed
    expression: |
      has(conditions.Progressing) && (has(conditions.Progressing.observedGeneration)
        ? conditions.Progressing.observedGeneration >= generation
        : reason != 'Succeeded' || held || versions.inRange(current.version, installedVersion))
  # Only an error that follows resolution names a bundle. Before that, nothing has started.
  - name: resolved
    expression: |
      observed ? message.find('^error for resolved bundle \\S+ with version "[^"]*"').split('"')[?3].orValue('') : ''
  # An upgrade that the controller resolves afresh on each try. A range cannot tell two builds of
  # one version apart, so a failing rebuild, like a failing first install, leaves no way back.
  - name: failing
    expression: |
      !held && resolved != '' && reason == 'Retrying'
      && installedVersion != '' && !versions.inRange(installedVersion, resolved)
  - name: interrupted
    expression: message.contains('another operation (install/')
  # Helm has a release pending, or the controller cannot tell what is installed, as with no service account.
  - name: stalled
    expression: interrupted || conditions.?Installed.?status.orValue('') == 'Unknown'
  - name: rolling
    expression: |
      size(unfinished) > 0 ? olm.version(unfinished[size(unfinished) - 1])
        : resolved != '' ? resolved : olm.pin(current.version)

  - name: pinned
    expression: olm.pin(requested.version)
  - name: named
    expression: requested.version.find('[0-9]+\\.[0-9]+\\.[0-9][^ ,|]*')
  - name: heldNote
    expression: |
      clusterExtensions.heldNote(unfinished, size(objectSets) > 0 ? 'clusterobjectset' : 'clusterextensionrevision', revision.since)
  - name: stalledNote
    expression: "'operator-controller acts on no version until the error in its Progressing condition is cured'"

installed: installedVersion

# Progressing stays True from the install onwards, so its time says nothing about an upgrade.
states:
  - state: Unobserved
    when: "!observed"
    waitingFor: "'operator-controller to report on it'"
  - state: Blocked
    when: revision.state == 'Blocked' || readopts
    subject: revision.subject
    since: revision.since
    waitingFor: revision.waitingFor
  - state: Unobserved
    when: revision.state == 'Unobserved'
    subject: revision.subject
    since: revision.since
    waitingFor: "'operator-controller to report on it'"
  - state: RollingOut
    when: revision.state == 'RollingOut'
    subject: revision.subject
    since: revision.since
    waitingFor: revision.waitingFor
  - state: Retrying
    when: revision.state == 'Retrying'
    subject: revision.subject
    since: revision.since
    waitingFor: revision.waitingFor
  - state: Retrying
    when: reason == 'Retrying' && (failing || listsUnfinished || interrupted && size(live) == 0)
    subject: rolling
    waitingFor: message
  - state: Blocked
    when: reason in ['Retrying', 'Blocked']
    waitingFor: message
  # A finished revision's failing probes are copied here too, and are no rollout.
  - state: RollingOut
    when: |
      listsUnfinished
      || reason != 'Succeeded' && (size(live) == 0 || !versions.inRange(current.version, installed))
    waitingFor: message

# Another catalog may have the same version in an image that can be pulled.
continues: |
  pinned != '' && versions.inRange(pinned, rolling) && requested.channels == current.channels
  && requested.policy in [current.policy, 'CatalogProvided'] && (requested.selector == current.selector || failing)
returns: |
  versions.inRange(requested.version, installed) && (pinned != ''
    || rolling != '' && !versions.inRange(requested.version, rolling)
    || failing && [requested.channels, requested.selector] != [current.channels, current.selector])
# A range fixes forward if it starts at a higher patch, and ends within the minor version.
fixesForward:
  from: rolling
  to: |
    isSemver(named) && versions.inRange(requested.version, named) && !versions.inRange(requested.version,
      '%d.%d.0'.format([semver(named).major(), semver(named).minor() + 1])) ? named : ''

waysOut:
  wait:
    advice: "state == 'Retrying' ? 'cure the error and let it finish' : 'let it finish'"
  return:
    when: failing && !stalled
  fixForward:
    when: failing && !stalled
    advice: |
      'fix forward to a higher patch of ' + rolling.find('^[0-9]+\\.[0-9]+')
      + ' that the catalog offers as an upgrade from ' + installed
  override:
    advice: "held || stalled ? 'queue this version behind it' : 'override'"

notes:
  - when: size(unfinished) > 0
    text: heldNote
  - when: listsUnfinished
    text: "'operator-controller acts on no other version until its unfinished revision succeeds'"
  - when: stalled && !held
    text: stalledNote

warnings:
  # The table admits these in silence, so no note would be shown.
  - when: state == 'Blocked' && change in ['Return', 'Override'] && (size(unfinished) > 0 || stalled)
    text: "size(unfinished) > 0 ? heldNote : stalledNote"
  - when: state == 'Unobserved' && change == 'Return' && requested.policy != 'SelfCertified' && !held
    text: |
      'operator-controller may already be applying the earlier request. If that is installed, going back '
      + 'needs upgradeConstraintPolicy: SelfCertified'
