# Every key of `.upgradegate.yaml`.
apiVersion: upgradegate/v1
kind: Project
kubeVersion: 1.33
crds: [backups.crd.yaml]
exclude: [broken.yaml]
skipKinds: [Secret]
ignoreWarnings: [LoosePattern]
ignoreMissingCrds: true
skipBuiltIn: false
unknownFields: ignore
strict: true
