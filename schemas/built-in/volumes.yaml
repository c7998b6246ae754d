# A pod's volumes, claims, persistent volumes and their classes.
core.v1.Volume:
  - {field: name, format: dnsLabel}
  - atMostOne: all but name image
    message: may not specify more than 1 volume type
    example: {emptyDir: {}, hostPath: {path: /a}}

core.v1.SecretVolumeSource:
  - {field: secretName, required: true}

core.v1.ConfigMapVolumeSource core.v1.ConfigMapProjection core.v1.SecretProjection:
  - {field: name, required: true}

core.v1.SecretVolumeSource core.v1.ConfigMapVolumeSource core.v1.DownwardAPIVolumeSource core.v1.ProjectedVolumeSource:
  - {field: defaultMode, range: [0, 511], message: "must be a number between 0 and 0777 (octal), both inclusive"}

core.v1.KeyToPath core.v1.DownwardAPIVolumeFile:
  - {field: path, format: filePath}
  - {field: mode, range: [0, 511], message: "must be a number between 0 and 0777 (octal), both inclusive"}

core.v1.DownwardAPIVolumeFile:
  - {field: path, required: true}
  - {atLeastOne: fieldRef resourceFieldRef, message: one of fieldRef and resourceFieldRef is required}
  - field: fieldRef.fieldPath
    when: "!it.endsWith(']')"
    values: [metadata.annotations, metadata.labels, metadata.name, metadata.namespace, metadata.uid]
    value: spec.nodeName
  - field: resourceFieldRef.containerName
    when: has(self.resourceFieldRef)
    required: true
    example: {fieldRef: null, resourceFieldRef: {resource: limits.cpu}}

core.v1.VolumeProjection:
  - {field: clusterTrustBundle podCertificate, unchecked: true}
  - atMostOne: secret configMap downwardAPI serviceAccountToken
    message: may not specify more than 1 volume type per source
    example: {secret: {name: a}, configMap: {name: a}}

core.v1.ServiceAccountTokenProjection:
  - {field: path, required: true}
  - {field: expirationSeconds, range: [600], message: may not specify a duration less than 10 minutes}

core.v1.HostPathVolumeSource core.v1.LocalVolumeSource:
  - {field: path, format: noBacksteps}

core.v1.NFSVolumeSource:
  - {field: path, rule: it.startsWith('/'), message: must be an absolute path, value: data}

core.v1.EmptyDirVolumeSource:
  - {field: sizeLimit, format: amount, reason: Forbidden}

core.v1.EphemeralVolumeSource:
  - {field: volumeClaimTemplate, required: true}

core.v1.PersistentVolumeClaimSpec:
  - {field: accessModes, required: at least 1 access mode is required}
  - {field: "resources.requests[storage]", required: true, mayBeEmpty: true}
  - {field: "resources.requests[storage]", format: positiveAmount}
  - {field: storageClassName, format: dnsSubdomain}

core.v1.PersistentVolumeClaimSpec core.v1.PersistentVolumeSpec:
  - field: accessModes[]
    when: it == 'ReadWriteOncePod' && self.accessModes.exists(mode, mode != it)
    forbidden: may not use ReadWriteOncePod with other access modes
    example: {accessModes: [ReadWriteOncePod, ReadWriteOnce]}

core.v1.PersistentVolumeClaim:
  - field: spec.accessModes spec.selector spec.resources.limits
    when: root.kind == 'PersistentVolumeClaim'
    immutable: true
    reason: Forbidden
    message: &frozen spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims
  # Each can be set once.
  - field: spec.storageClassName spec.volumeName
    when: root.kind == 'PersistentVolumeClaim' && key in old.spec && (key != 'volumeName' || old.spec[key] != '')
    immutable: true
    reason: Forbidden
    message: *frozen
  - field: spec.volumeMode
    when: root.kind == 'PersistentVolumeClaim'
    immutable: true
    default: Filesystem
    reason: Forbidden
    message: *frozen
    value: Block
  # An expansion that has failed may be taken back, which only an export can show.
  - field: spec.resources.requests[storage]
    only: update
    when: root.kind == 'PersistentVolumeClaim' && key in old.spec.resources.requests
    rule: >-
      go.thousandths(it) >= go.thousandths(old.spec.resources.requests.storage) ||
      key in old.status.capacity && go.thousandths(it) >= go.thousandths(old.status.capacity.storage)
    reason: Forbidden
    message: field can not be less than previous value
    value: 1Mi

core.v1.PersistentVolume:
  - {field: spec.accessModes spec.capacity, required: true}
  - {field: "spec.capacity{}", values: [storage]}
  - {field: "spec.capacity[]", format: positiveAmount}
  - {field: spec.storageClassName, format: dnsSubdomain}
  - field: spec
    atLeastOne: &sources >-
      all but accessModes capacity claimRef mountOptions nodeAffinity persistentVolumeReclaimPolicy
      storageClassName volumeAttributesClassName volumeMode
    message: must specify a volume type
  - field: spec
    atMostOne: *sources
    message: may not specify more than 1 volume type
    example: {spec: {hostPath: {path: /a}, nfs: {server: a, path: /a}}}
  - {field: spec.nodeAffinity, when: has(self.spec.local), required: Local volume requires node affinity}
  - field: spec.nodeAffinity.required
    when: has(self.spec.nodeAffinity)
    required: must specify required node constraints
  - field: spec.persistentVolumeReclaimPolicy
    values: [Delete, Recycle, Retain]
  - {field: spec.volumeMode, values: [Block, Filesystem]}
  - {field: spec.volumeMode, immutable: true, default: Filesystem, value: Block}
  - field: >-
      spec.hostPath spec.local spec.nfs spec.iscsi spec.csi.driver spec.csi.volumeHandle
      spec.csi.volumeAttributes spec.csi.readOnly spec.csi.nodeStageSecretRef
    immutable: true
    reason: Forbidden
    message: spec.persistentvolumesource is immutable after creation
  - field: spec.csi.fsType
    immutable: ifBothSet
    reason: Forbidden
    message: spec.persistentvolumesource is immutable after creation
  # A beta label may be replaced by its successor.
  - field: spec.nodeAffinity
    before: MUTABLE_VOLUME_AFFINITY
    when: >-
      has(old.spec.nodeAffinity) && !old.spec.nodeAffinity.required.nodeSelectorTerms.exists(term,
      term.matchExpressions.exists(e, e.key.contains('beta.')))
    immutable: true

storage.v1.StorageClass:
  - {field: provisioner, format: annotationKey}
  - {field: reclaimPolicy, values: [Delete, Retain], value: Recycle}
  - {field: parameters, immutable: true, reason: Forbidden, message: updates to parameters are forbidden.}
  - {field: provisioner, immutable: true, reason: Forbidden, message: updates to provisioner are forbidden.}
  - field: reclaimPolicy
    immutable: true
    default: Delete
    reason: Forbidden
    message: updates to reclaimPolicy are forbidden.
    value: Retain
  - {field: volumeBindingMode, immutable: true, default: Immediate, value: WaitForFirstConsumer}

storage.v1.CSIDriver:
  - {field: spec.attachRequired, immutable: true, default: true, value: false}
  - {field: spec.fsGroupPolicy, values: [File, None, ReadWriteOnceWithFSType]}
  - {field: "spec.volumeLifecycleModes[]", values: [Ephemeral, Persistent]}
