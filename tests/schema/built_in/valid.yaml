# Objects that every release accepts. Together they have a place for every rule to be broken.
- apiVersion: apps/v1
  kind: Deployment
  spec:
    selector: &selector {matchLabels: {app: a}}
    strategy: {rollingUpdate: {maxSurge: 200%, maxUnavailable: 0}}
    template: &template
      metadata: {labels: {app: a, tier: web}}
      spec: &pod {containers: [{name: app, image: app}]}
- apiVersion: v1
  kind: Pod
  spec:
    restartPolicy: Never
    serviceAccountName: default
    hostname: a
    nodeName: a
    volumes: [{name: scratch, emptyDir: {sizeLimit: 1Gi}}]
    initContainers: [{name: init, image: app, volumeMounts: [{name: scratch, mountPath: /a}]}]
    containers:
      - name: app
        image: app
        command: [a]
        args: [a]
        resources: {limits: {memory: 1Gi}}
        env: [{name: A, value: a}]
        ports: [{name: http, containerPort: 80, hostPort: 80}]
        volumeMounts: [{name: scratch, mountPath: /a, readOnly: true}]
- apiVersion: v1
  kind: PodTemplate
  template:
    spec:
      securityContext:
        seccompProfile: {type: RuntimeDefault}
        appArmorProfile: {type: RuntimeDefault}
        sysctls: [{name: net.core.somaxconn, value: "1"}]
      containers:
        - name: app
          image: app
          securityContext: {allowPrivilegeEscalation: false, capabilities: {add: [SYS_ADMIN]}}
          resources:
            requests: {cpu: 0.5, memory: 1024Mi, example.com/gpu: 1}
            limits: {cpu: 500m, memory: 1Gi, example.com/gpu: 1}
          env:
            - {name: A, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: "metadata.labels['app']"}}}
            - {name: B, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
            - {name: C, valueFrom: {configMapKeyRef: {name: a, key: a}}}
            - {name: D, value: "", valueFrom: {secretKeyRef: {name: a, key: a}}}
          envFrom: [{configMapRef: {name: a}}, {secretRef: {name: a}}]
          livenessProbe: {httpGet: {port: http, httpHeaders: [{name: A, value: a}]}}
          readinessProbe: {tcpSocket: {port: 80}}
          startupProbe: {grpc: {port: 80}}
          lifecycle: {preStop: {exec: {command: [a]}}}
- apiVersion: v1
  kind: PodTemplate
  template:
    spec:
      <<: *pod
      volumes:
        - {name: a, secret: {secretName: a, items: [{key: a, path: a}]}}
        - {name: b, configMap: {name: a}}
        - {name: c, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.labels}}]}}
        - {name: d, hostPath: {path: /a}}
        - {name: e, persistentVolumeClaim: {claimName: a}}
        - name: f
          projected: {sources: [{secret: {name: a}}, {configMap: {name: a}}]}
        - name: g
          ephemeral:
            volumeClaimTemplate:
              spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
- apiVersion: v1
  kind: PodTemplate
  template:
    spec:
      <<: *pod
      serviceAccountName: a
      volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a}}]}}]
      dnsPolicy: None
      dnsConfig: {nameservers: [192.0.2.1], searches: [example.com.], options: [{name: ndots}]}
      hostAliases: [{ip: 192.0.2.1, hostnames: [a]}]
      readinessGates: [{conditionType: example.com/a}]
      schedulingGates: [{name: a}]
      tolerations: [{key: a, value: a, effect: NoExecute, tolerationSeconds: 1}, {operator: Exists}]
      topologySpreadConstraints:
        - {maxSkew: 1, minDomains: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: *selector}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 1, preference: &term {matchExpressions: [{key: a, operator: In, values: [a]}]}}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 100, podAffinityTerm: {topologyKey: a, labelSelector: *term}}
- apiVersion: apps/v1
  kind: ReplicaSet
  spec:
    selector:
      matchExpressions:
        - {key: app, operator: In, values: [a]}
        - {key: app, operator: NotIn, values: [b]}
        - {key: tier, operator: Exists}
        - {key: other, operator: DoesNotExist}
    template: *template
- apiVersion: apps/v1
  kind: DaemonSet
  spec: {selector: *selector, template: *template, updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}
- apiVersion: apps/v1
  kind: StatefulSet
  spec:
    serviceName: a
    selector: *selector
    volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]
    template:
      <<: *template
      spec: {containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: /a}]}]}
- {apiVersion: v1, kind: ReplicationController, spec: {selector: {app: a}, template: *template}}
- apiVersion: batch/v1
  kind: Job
  spec: &job {completions: 2, template: {<<: *template, spec: {<<: *pod, restartPolicy: Never}}}
- apiVersion: batch/v1
  kind: Job
  spec: {<<: *job, podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [1]}}]}}
- apiVersion: batch/v1
  kind: CronJob
  spec: {schedule: "*/5 0-6 ? JAN,2 mon-fri", timeZone: Europe/Paris, jobTemplate: {spec: *job}}
- apiVersion: v1
  kind: Service
  spec:
    selector: {app: a}
    sessionAffinity: ClientIP
    ports: [{name: a, port: 53, targetPort: dns}, {name: b, port: 53, protocol: UDP, targetPort: 0}]
- apiVersion: v1
  kind: Service
  spec:
    type: LoadBalancer
    loadBalancerClass: example.com/a
    loadBalancerSourceRanges: [" 192.0.2.0/24"]
    externalTrafficPolicy: Local
    ports: [{name: a, port: 80}]
- {apiVersion: v1, kind: Service, spec: {type: ExternalName, externalName: example.com.}}
- {apiVersion: v1, kind: Service, spec: {clusterIP: None}}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  spec:
    ingressClassName: a
    tls: [{hosts: ["*.example.com"], secretName: a}]
    rules:
      - host: a.example.com
        http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}
- {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: example.com/a, parameters: {kind: A, name: a}}}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  spec:
    ingress:
      - ports: [{port: 80, endPort: 90}]
        from: [{podSelector: {}}, {ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.128/25]}}]
- {apiVersion: v1, kind: Endpoints, subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{name: a, port: 1}, {name: b, port: 2}]}]}
- apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  addressType: IPv4
  endpoints: [{addresses: [192.0.2.1]}]
  ports: [{name: a, port: 80}]
- apiVersion: v1
  kind: PersistentVolumeClaim
  spec:
    <<: *claim
    resources: {requests: {storage: 1Gi}, limits: {storage: 2Gi}}
    storageClassName: a
    volumeName: a
    selector: *selector
- apiVersion: v1
  kind: PersistentVolume
  spec:
    <<: &volume {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}
    local: {path: /a}
    nodeAffinity: {required: {nodeSelectorTerms: [*term]}}
- {apiVersion: v1, kind: PersistentVolume, spec: {<<: *volume, hostPath: {path: /a}}}
- {apiVersion: v1, kind: PersistentVolume, spec: {<<: *volume, nfs: {server: a, path: /a}}}
- {apiVersion: v1, kind: PersistentVolume, spec: {<<: *volume, iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:a", lun: 0}}}
- apiVersion: v1
  kind: PersistentVolume
  spec:
    <<: *volume
    csi: {driver: a, volumeHandle: a, readOnly: false, fsType: a, volumeAttributes: {a: a}, nodeStageSecretRef: {name: a, namespace: a}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.com/a, parameters: {a: a}}
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: {}}
- {apiVersion: v1, kind: ConfigMap, immutable: true, data: {a: a}, binaryData: {b: YWJj}}
- {apiVersion: v1, kind: Secret, immutable: true, data: {a: YWJj}}
- {apiVersion: v1, kind: Secret, type: kubernetes.io/tls, data: {tls.crt: "", tls.key: ""}}
- {apiVersion: v1, kind: Secret, type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: e30=}}
- {apiVersion: v1, kind: Secret, type: kubernetes.io/basic-auth, stringData: {password: a}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, rules: [&rule {apiGroups: [""], resources: [a], verbs: [get]}]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  rules: [*rule, {nonResourceURLs: [/a], verbs: [get]}]
  aggregationRule: {clusterRoleSelectors: [*selector]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  roleRef: {kind: Role, name: a}
  subjects: [{kind: ServiceAccount, name: a}, {kind: User, name: A b}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  roleRef: {kind: ClusterRole, name: a}
  subjects: [{kind: ServiceAccount, name: a, namespace: a}]
- apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  spec: &scaler {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  spec:
    <<: *scaler
    behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 1}]}}
    metrics:
      - {type: Resource, resource: {name: cpu, target: &half {type: Utilization, averageUtilization: 50}}}
      - {type: ContainerResource, containerResource: {name: cpu, container: a, target: *half}}
      - {type: Pods, pods: {metric: {name: a, selector: *selector}, target: {type: AverageValue, averageValue: 1}}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  spec: {<<: *scaler, metrics: [{type: External, external: {metric: {name: a}, target: {type: Value, value: 1}}}]}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {selector: *selector}}
- {apiVersion: v1, kind: ResourceQuota, spec: {hard: {count/jobs.batch: 100, services.nodeports: 100}, scopes: []}}
- apiVersion: v1
  kind: LimitRange
  spec:
    limits:
      - {type: Container, min: {cpu: 10m}, defaultRequest: {cpu: 1}, default: {cpu: 2}, max: {cpu: 4}}
      - {type: Pod, max: {cpu: 40}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: a}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  webhooks: &webhooks
    - name: a.example.com
      sideEffects: None
      admissionReviewVersions: [v1]
      clientConfig: {service: {name: a, namespace: a, path: /a}}
      rules: &operations [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [a]}]
- {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, webhooks: *webhooks}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  spec: {matchConstraints: {resourceRules: *operations}, validations: [{expression: "true"}]}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  spec: {policyName: a, validationActions: [Deny]}
