apiVersion: upgradegate/v1
kind: Functions
name: clusterExtensions
functions:
  # What unfinished revisions hold up, and how to get past them. A JSON patch needs conditions to add to.
  - name: heldNote
    parameters: [unfinished, resource, since]
    expression: |
      cel.bind(names, unfinished.map(r, r.metadata.name),
        'operator-controller acts on no other version until %s %s'.format([
          names.join(' and '), size(names) == 1 ? 'succeeds' : 'succeed'])
        + (!unfinished.all(r, r.?status.?conditions.hasValue()) ? ''
          : '. If that cannot happen, declare it installed with `%s`. '.format([clusterExtensions.markSucceeded(resource, names, since)])
            + 'An earlier version then needs upgradeConstraintPolicy: SelfCertified'))
  # Marking a revision is the only exit that loses nothing: archiving it deletes its CRDs.
  - name: markSucceeded
    parameters: [resource, names, time]
    expression: |
      cel.bind(condition,
        '{"type":"Succeeded","status":"True","reason":"Abandoned","message":"","lastTransitionTime":"%s"}'.format([time]),
      cel.bind(patch, '[{"op":"add","path":"/status/conditions/-","value":%s}]'.format([condition]),
        "kubectl patch %s %s --subresource=status --type=json -p '%s'".format([resource, names.join(' '), patch])))
