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
  availableUpdates:
    - version: 4.20.1
      image: registry.example.com/release@sha256:c4988c3b6cd2b68a3c9ef82152fe2cd2b8594f445ae6fd87430f11c1849be92c
  desired:
    version: 4.19.7
    image: registry.example.com/release@sha256:9cc389b1d8574ac58ec983d3fd71cac40dda842503c1a61cd67a2f985bf063e2
  conditions:
    - type: Progressing
      status: "True"
      lastTransitionTime: "2026-03-02T09:15:00Z"
      message: "Working towards 4.19.7: 412 of 903 done (45% complete)"
  history:
    - state: Partial
      version: 4.19.7
      image: registry.example.com/release@sha256:9cc389b1d8574ac58ec983d3fd71cac40dda842503c1a61cd67a2f985bf063e2
      verified: true
      startedTime: "2026-03-02T09:15:00Z"
      completionTime: null
    - state: Completed
      version: 4.19.2
      image: registry.example.com/release@sha256:9919508a67d4e874f6042b233ee93844fb5bc352695bcea2c08b2afd2d6de5b2
      verified: true
      startedTime: "2026-01-12T14:00:00Z"
      completionTime: "2026-01-12T15:10:00Z"
