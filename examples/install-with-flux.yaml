# Installs upgradegate from your copy of this repository, as no chart is published.
# Once an upgrade has added a webhook entry, the chart takes that webhook configuration out of
# drift detection, which would restore an old CA bundle.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: upgradegate, namespace: upgradegate}
spec:
  interval: 10m
  driftDetection: {mode: enabled}
  chart:
    spec:
      chart: charts/upgradegate
      reconcileStrategy: Revision
      sourceRef: {kind: GitRepository, name: upgradegate}
  values:
    image: {repository: example.com/upgradegate}
