# The least that a server accepts of each kind, in any of its versions unless one is named.
ConfigMap: {}
Endpoints: {}
LimitRange: {}
Namespace: {}
Node: {}
ResourceQuota: {}
Secret: {}
ServiceAccount: {}
Service: {spec: {clusterIP: None}}
Pod: {spec: &pod {containers: [{name: app, image: app}]}}
PodTemplate: {template: &template {metadata: {labels: {app: a}}, spec: *pod}}
ReplicationController: {spec: {template: *template}}
PersistentVolume:
  spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /data}}
PersistentVolumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
v1 Event: {involvedObject: {namespace: default}}
Event:
  eventTime: "2026-01-01T00:00:00.000000Z"
  reportingController: example.com/a
  reportingInstance: a
  action: a
  reason: A
  type: Normal
  regarding: {namespace: default}
Deployment: &workload {spec: {selector: {matchLabels: {app: a}}, template: *template}}
DaemonSet: *workload
ReplicaSet: *workload
StatefulSet: *workload
ControllerRevision: {revision: 1, data: {a: b}}
Job: &job {spec: {template: {spec: {<<: *pod, restartPolicy: Never}}}}
CronJob: {spec: {schedule: "0 3 * * *", jobTemplate: *job}}
HorizontalPodAutoscaler:
  spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}
PodDisruptionBudget: {spec: {minAvailable: 1}}
Role: {}
ClusterRole: {}
RoleBinding: &binding {roleRef: {kind: ClusterRole, name: view}}
ClusterRoleBinding: *binding
Ingress: {spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}}
IngressClass: {spec: {controller: example.com/a}}
NetworkPolicy: {}
IPAddress: {metadata: {name: 192.0.2.1}, spec: {parentRef: {resource: services, name: a}}}
ServiceCIDR: {spec: {cidrs: [192.0.2.0/24]}}
EndpointSlice: {addressType: IPv4}
Lease: {}
LeaseCandidate: {spec: {leaseName: a, binaryVersion: 1.30.0, emulationVersion: 1.30.0, strategy: OldestEmulationVersion}}
coordination.k8s.io/v1alpha1 LeaseCandidate:
  spec: {leaseName: a, binaryVersion: 1.30.0, emulationVersion: 1.30.0, preferredStrategies: [OldestEmulationVersion]}
RuntimeClass: {handler: a}
PriorityClass: {value: 1}
StorageClass: {provisioner: example.com/a}
CSIDriver: {}
CSINode: {}
CSIStorageCapacity: {storageClassName: a}
VolumeAttachment: {spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}}
VolumeAttributesClass: {driverName: a, parameters: {a: b}}
StorageVersion: {metadata: {name: example.com.widgets}}
StorageVersionMigration: {spec: {resource: {version: v1, resource: secrets}}}
MutatingWebhookConfiguration: {}
ValidatingWebhookConfiguration: {}
ValidatingAdmissionPolicy:
  spec:
    matchConstraints: &match
      resourceRules: [{apiGroups: [a], apiVersions: [v1], operations: [CREATE], resources: [a]}]
    validations: [{expression: "true"}]
ValidatingAdmissionPolicyBinding: {spec: {policyName: a, validationActions: [Deny]}}
MutatingAdmissionPolicy:
  spec:
    matchConstraints: *match
    reinvocationPolicy: Never
    mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{}"}}]
MutatingAdmissionPolicyBinding: {spec: {policyName: a}}
APIService:
  metadata: {name: v1.example.com}
  spec: {group: example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}
FlowSchema: {spec: {priorityLevelConfiguration: {name: a}}}
PriorityLevelConfiguration: {spec: {type: Limited, limited: {limitResponse: {type: Reject}}}}
DeviceClass: {}
DeviceTaintRule: {spec: {taint: {key: a, effect: NoSchedule}}}
ResourceClaim: {}
ResourceClaimTemplate: {}
ResourceSlice: {spec: {driver: example.com, nodeName: a, pool: {name: a, resourceSliceCount: 1}}}
resource.k8s.io/v1alpha2 ResourceClaim: &claim {spec: {resourceClassName: a}}
resource.k8s.io/v1alpha2 ResourceClaimTemplate: {spec: *claim}
resource.k8s.io/v1alpha2 ResourceSlice: {nodeName: a, driverName: a, namedResources: {instances: []}}
ResourceClass: {driverName: a}
ResourceClassParameters: {}
ResourceClaimParameters: {driverRequests: [{driverName: a, requests: [{namedResources: {selector: "true"}}]}]}
PodSchedulingContext: {}
TokenReview: {spec: {token: a}}
SelfSubjectReview: {}
SelfSubjectRulesReview: {spec: {namespace: default}}
# The test adds a request and a certificate.
CertificateSigningRequest: {spec: {signerName: example.com/a, usages: [client auth]}}
ClusterTrustBundle: {spec: {}}
