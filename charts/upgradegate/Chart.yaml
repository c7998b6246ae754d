apiVersion: v2
name: upgradegate
description: An admission webhook that keeps Kubernetes upgrades from overlapping
type: application
version: 0.1.0
appVersion: 0.1.0
# matchConditions are stable from 1.30.
kubeVersion: ">=1.30.0-0"
keywords: [admission, upgrade, openshift, olm]
