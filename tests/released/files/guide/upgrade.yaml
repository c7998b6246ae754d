apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata:
  name: version
spec:
  clusterID: 5f0c8a52-3d1e-4b7a-9c64-0e2b7d91a3f8
  channel: stable-4.20
  desiredUpdate:
    version: 4.20.1
