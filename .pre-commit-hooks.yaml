# Gives each changed file the answer that it gets in its tree. Add `--render` to `args` to check the
# builds that the change affects.
- id: upgradegate-validate
  name: upgradegate validate
  description: Check manifests as kube-apiserver would, with no cluster.
  # The only changed file may be one that holds nothing but comments.
  entry: upgradegate validate --allow-empty
  language: python
  types_or: [yaml, json]
  # Hidden files, which a run on a folder passes over too.
  exclude: (^|/)\.
  # One process reads the repository's kustomizations and CRDs once, and uses all cores itself.
  require_serial: true
# Compares your CRDs with those in HEAD, and passes if there are none. To allow changes to what you
# have not released, add `--base, v1.4.0` to `args`, with your last tag. To commit a breaking change
# on purpose, set SKIP=upgradegate-diff.
- id: upgradegate-diff
  name: upgradegate diff
  description: Refuse a change to a CRD that breaks a client or a stored object.
  entry: upgradegate diff --allow-empty --base HEAD
  language: python
  # pre-commit names no deleted file, and a deleted CRD is a breaking change.
  pass_filenames: false
  always_run: true
