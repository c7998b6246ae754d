apiVersion: v2
name: upgradegate
description: An admission webhook that keeps Kubernetes upgrades from overlapping
type: application
version: 0.2.0
appVersion: 0.2.0
# matchConditions are stable from 1.30.
kubeVersion: ">=1.30.0-0"
keywords: [admission, upgrade, openshift, olm]
