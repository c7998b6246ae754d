# A cluster halfway from 4.19.2 to 4.19.7, for `--old`.
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata:
  name: version
  generation: 2
spec:
  clusterID: 5f0c8a52-3d1e-4b7a-9c64-0e2b7d91a3f8
  channel: stable-4.20
  desiredUpdate:
    version: 4.19.7
status:
  observedGeneration: 2
  versionHash: example
  availableUpdates: null
  desired:
    version: 4.19.7
    image: registry.example.com/release:4.19.7
  conditions:
    - type: Progressing
      status: "True"
      lastTransitionTime: "2026-03-02T09:15:00Z"
      message: "Working towards 4.19.7: 412 of 903 done (45% complete)"
  history:
    - state: Partial
      version: 4.19.7
      image: registry.example.com/release:4.19.7
      verified: true
      startedTime: "2026-03-02T09:15:00Z"
      completionTime: null
    - state: Completed
      version: 4.19.2
      image: registry.example.com/release:4.19.2
      verified: true
      startedTime: "2026-01-12T14:00:00Z"
      completionTime: "2026-01-12T15:10:00Z"
