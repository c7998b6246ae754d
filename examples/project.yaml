# Every key of the project file. Copy those that you need to `.upgradegate.yaml`.
#
# A key applies to each command that has its flag, which `--help` describes. A flag replaces its
# key, even if that is a list. Paths and globs start at this file's folder.
apiVersion: upgradegate/v1  # These two lines are optional.
kind: Project

kubeVersion: 1.33           # --kube-version
crds:                       # --crd
  - ci/crds
  # The checksum is what `curl -fsSL URL | sha256sum` prints.
  # - https://example.com/v1.2.0/crds.yaml#sha256=CHECKSUM
schemas: []                 # --schemas, such as vendor/CRDs-catalog
exclude: [tests/invalid/]   # --exclude
strict: true                # --strict
unknownFields: strict       # --unknown-fields
server: false               # --server

# For validate
render: false               # --render
skipKinds: [SealedSecret]   # --skip-kind
skipBuiltIn: false          # --skip-built-in
ignoreMissingCrds: true     # --ignore-missing-crds

# For lint and diff
ignoreWarnings: [LoosePattern]     # --ignore-warning
enableWarnings: [TooLargeToApply]  # --enable-warning
accepted: config/accepted.yaml     # --accepted

# For generate
generateOutputDir: suites   # --output-dir
generateOnly: rules         # --only
generatePaths: [spec]       # --path
generateEmbedded: false     # --embedded
