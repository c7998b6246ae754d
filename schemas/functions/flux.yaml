apiVersion: upgradegate/v1
kind: Functions
name: flux
functions:
  # The release's name, its namespace and that of its storage. If one changes, it is uninstalled.
  - name: placement
    parameters: [target, metadata]
    expression: |
      cel.bind(own, metadata.?namespace.orValue('default'), [
        target.?releaseName.orValue(target.?targetNamespace.optMap(name, name + '-').orValue('') + metadata.name),
        target.?targetNamespace.orValue(own),
        target.?storageNamespace.orValue(own)])
  # The ways to pin a chart's version. Flux may have added build metadata to it.
  - name: spellings
    parameters: [version]
    expression: cel.bind(bare, version.find('[0-9][^+]*'), [version, bare, 'v' + bare])
  - name: agree
    parameters: [target, other, keys]
    expression: keys.all(key, target[?key] == other[?key])
  - name: failedItsTests
    parameters: [release]
    expression: release.?testHooks.orValue({}).exists(_, hook, hook.?phase.orValue('') == 'Failed')
  # If no release is deployed, Helm's next success marks the last failure as superseded. That one has no tests.
  - name: mayHaveFailed
    parameters: [release, history]
    expression: |
      cel.bind(older, history.filter(each, each.version < release.version),
        !has(release.testHooks) && older.all(each, each.status == 'failed') && (release.version == 1 || size(older) > 0))
