# Run against the real controller on both runtimes with a mock catalog, and against recordings of it and of v1.7.
apiVersion: upgradegate/v1
kind: Gate
name: revision
resources:
  - {group: olm.operatorframework.io, version: v1, kind: ClusterExtensionRevision, plural: clusterextensionrevisions}
  - {group: olm.operatorframework.io, version: v1, kind: ClusterObjectSet, plural: clusterobjectsets}

# A revision's content never changes. An upgrade, even one that a catalog starts, is a new revision.
operations: [CREATE]
# operator-controller waits for an unfinished revision by itself, so this gate only ever refuses
# other clients. An outage must not hold up its config edits and migrations.
failurePolicy: Ignore

# The first revision installs or migrates, so it must not need the webhook to be up.
target: |
  self.metadata.?labels[?'olm.operatorframework.io/owner-name'].hasValue()
  && self.?spec.?lifecycleState.orValue('') != 'Archived' && self.?spec.?revision.orValue(0) != 1
    ? dyn({
        'version': self.metadata.?annotations[?'olm.operatorframework.io/bundle-version'].orValue(''),
        'reference': self.metadata.?annotations[?'olm.operatorframework.io/bundle-reference'].orValue('')
      })
    : dyn(null)
targetName: self.metadata.?annotations[?'olm.operatorframework.io/bundle-version']

related:
  revisions:
    labels: |
      {'olm.operatorframework.io/owner-name': self.metadata.labels['olm.operatorframework.io/owner-name']}
    fields: [spec.revision, spec.lifecycleState, status]
  extension:
    resource: {group: olm.operatorframework.io, version: v1, plural: clusterextensions}
    name: self.metadata.labels['olm.operatorframework.io/owner-name']
    fields: []

# The controller writes revisions, so a person can only annotate the extension.
overrideFrom: extension
owner: extension

# Revisions are separate objects, so two that are created at once cannot see each other.
lock:
  name: "'extension/' + self.metadata.labels['olm.operatorframework.io/owner-name']"

variables:
  - name: live
    expression: olm.live(revisions)
  - name: unfinished
    expression: live.filter(r, !olm.hasSucceeded(r))
  - name: revision
    expression: olm.rollout(unfinished)
  - name: lastSucceeded
    expression: live.filter(r, olm.hasSucceeded(r)).reverse()[?0]

installed: lastSucceeded.optMap(r, olm.version(r))

states:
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
  - state: Blocked
    when: revision.state == 'Blocked'
    subject: revision.subject
    since: revision.since
    waitingFor: revision.waitingFor

continues: unfinished.exists(r, olm.isOfBundle(r, requested))
returns: lastSucceeded.optMap(r, olm.isOfBundle(r, requested)).orValue(false)
# A revision does not say which versions the catalog has, so any other bundle is a fix.
fixesForward: "true"

# A revision that someone else adds to an extension does not last, so it is no way out.
waysOut:
  return:
    when: size(extension) == 0 && installed != ''
  fixForward:
    when: "false"

notes:
  - when: size(extension) > 0
    text: |
      'operator-controller replaces a revision that it did not render, so change ClusterExtension '
      + extension[0].metadata.name + ' instead'
