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
- id: upgradegate-diff
  name: upgradegate diff
  description: Refuse a change to a CRD that breaks a client or a stored object.
  entry: upgradegate diff --allow-empty --base HEAD
  language: python
  # pre-commit names no deleted file, and a deleted CRD is a breaking change.
  pass_filenames: false
  always_run: true
