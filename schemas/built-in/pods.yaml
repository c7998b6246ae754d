# Pods, wherever their spec is, and how they are scheduled.
core.v1.Pod:
  - field: spec.ephemeralContainers
    only: create
    forbidden: cannot be set on create
    example: {spec: {ephemeralContainers: [{name: debug, image: a}]}}
  - field: spec.restartPolicy spec.serviceAccountName spec.hostname spec.nodeName
    immutable: ifBothSet
    reason: Forbidden
    message: pod updates may not change fields other than images, deadlines and tolerations
  - field: spec.containers[]
    only: update
    rule: old.spec.containers.exists(c, c.name == it.name)
    reason: Forbidden
    message: pod updates may not add or remove containers
    example: {spec: {containers: [{name: other, image: a}]}}
  - field: spec.volumes
    immutable: true
    reason: Forbidden
    message: pod updates may not change fields other than images, deadlines and tolerations
    example: {spec: {volumes: [{name: scratch, hostPath: {path: /a}}]}}
  - field: >-
      spec.containers[].command spec.containers[].args spec.containers[].env spec.containers[].ports
      spec.containers[].volumeMounts spec.containers[].resources.limits
    when: old.spec.containers.map(c, c.name) == self.spec.containers.map(c, c.name)
    immutable: true
    reason: Forbidden
    message: pod updates may not change fields other than images, deadlines and tolerations

core.v1.Pod core.v1.PodTemplateSpec:
  - field: metadata.annotations{}
    when: it.startsWith('container.apparmor.security.beta.kubernetes.io/') && root.kind != 'StatefulSet'
    rule: (self.spec.containers + self.spec.initContainers + self.spec.ephemeralContainers).exists(c, it.endsWith('/' + c.name))
    message: container not found
    example: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/absent: unconfined}}}

core.v1.PodTemplateSpec:
  - {field: "metadata.labels{}", format: qualifiedName}
  - {field: "metadata.labels[]", format: labelValue}
  - {field: "metadata.annotations{}", format: annotationKey}
  - field: spec.ephemeralContainers
    forbidden: ephemeral containers not allowed in pod template
    example: {spec: {ephemeralContainers: [{name: debug, image: a}]}}

core.v1.PodSpec:
  - {field: "containers[].name initContainers[].name volumes[].name", unique: true}
  - field: initContainers[].name
    rule: "!self.containers.exists(c, c.name == it)"
    reason: Duplicate
    example: {initContainers: [{name: app, image: a}]}
  - field: containers[].volumeMounts[].name initContainers[].volumeMounts[].name
    rule: >-
      self.volumes.exists(v, v.name == it) ||
      root.kind == 'StatefulSet' && root.spec.volumeClaimTemplates.exists(c, c.metadata.name == it)
    reason: NotFound
    value: absent
  # Without its feature gate, the server drops an image volume and its mounts.
  - {field: "volumes[]", when: has(it.image), unchecked: true}
  - field: containers[].volumeMounts[] initContainers[].volumeMounts[]
    when: self.volumes.exists(v, v.name == it.name && has(v.image))
    unchecked: true
  - field: containers[].ports[].hostPort
    when: it != 0
    unique: "parent.hostIP + '/' + (parent.protocol == '' ? 'TCP' : parent.protocol) + '/' + string(it)"
  - field: containers[].ports[].hostPort
    when: self.hostNetwork && it != 0
    rule: it == parent.containerPort
    message: must match `containerPort` when `hostNetwork` is true
    example: {hostNetwork: true, containers: [{name: a, image: a, ports: [{containerPort: 80, hostPort: 81}]}]}
  - field: securityContext.sysctls[].name
    when: self.hostNetwork
    rule: "!it.startsWith('net.')"
    message: may not be specified when 'hostNetwork' is true
    example: {hostNetwork: true, securityContext: {sysctls: [{name: net.core.somaxconn, value: "1"}]}}
  - field: containers[].restartPolicy
    before: CONTAINER_RESTART_RULES
    forbidden: may not be set for non-init containers
    value: Always
  - {field: "initContainers[].restartPolicy", before: CONTAINER_RESTART_RULES, values: [Always]}
  - field: initContainers[].livenessProbe initContainers[].readinessProbe initContainers[].startupProbe
    when: parent.restartPolicy != 'Always'
    forbidden: may not be set for init containers without restartPolicy=Always
    value: {tcpSocket: {port: 80}}
  - field: initContainers[].lifecycle
    when: parent.restartPolicy != 'Always' && (has(it.postStart) || has(it.preStop))
    forbidden: may not be set for init containers without restartPolicy=Always
    value: {preStop: {exec: {command: [a]}}}
  - field: containers[].lifecycle.preStop.sleep.seconds
    when: "!has(self.terminationGracePeriodSeconds) || self.terminationGracePeriodSeconds >= 0"
    rule: "it <= (has(self.terminationGracePeriodSeconds) ? self.terminationGracePeriodSeconds : 30)"
    message: must be non-negative and less than terminationGracePeriodSeconds
    value: 31
  - {field: serviceAccountName nodeName priorityClassName runtimeClassName, format: dnsSubdomain}
  - {field: hostname subdomain, format: dnsLabel}
  - {field: "nodeSelector{}", format: qualifiedName}
  - {field: "nodeSelector[]", format: labelValue}
  - {field: activeDeadlineSeconds, range: [1, 2147483647]}
  - field: shareProcessNamespace
    rule: "!(it && self.hostPID)"
    message: ShareProcessNamespace and HostPID cannot both be enabled
    example: {shareProcessNamespace: true, hostPID: true}
  - field: dnsPolicy
    when: it == 'None'
    rule: size(self.dnsConfig.nameservers) > 0
    reason: Required
    message: must provide `dnsConfig` with at least one DNS nameserver when `dnsPolicy` is None
    example: {dnsPolicy: None, dnsConfig: null}
  - {field: os.name, values: [linux, windows]}
  - {field: "readinessGates[].conditionType schedulingGates[].name", format: qualifiedName}
  - field: topologySpreadConstraints[]
    unique: "'{' + it.topologyKey + ', ' + it.whenUnsatisfiable + '}'"

core.v1.PodDNSConfig:
  - {field: "nameservers[]", format: ip}
  - field: nameservers
    rule: size(it) <= 3
    message: must not have more than 3 nameservers
    value: [192.0.2.1, 192.0.2.2, 192.0.2.3, 192.0.2.4]
  - {field: "searches[]", when: "it != '.' && !it.contains('_')", format: rootedName}
  - {field: "options[].name", required: must not be empty}

core.v1.HostAlias:
  - {field: ip, always: true, format: ip}
  - {field: "hostnames[]", format: dnsSubdomain}

core.v1.Toleration:
  - {field: key, format: qualifiedName}
  - {field: value, when: "self.operator in ['', 'Equal']", format: labelValue}
  - field: operator
    always: true
    rule: it == 'Exists' || self.key != ''
    message: operator must be Exists when `key` is empty, which means "match all values and all keys"
    example: {key: null, operator: Equal}
  - field: value
    rule: self.operator != 'Exists'
    message: value must be empty when `operator` is 'Exists'
    example: {operator: Exists, value: a}
  - field: tolerationSeconds
    rule: self.effect == 'NoExecute'
    message: effect must be 'NoExecute' when `tolerationSeconds` is set
    example: {effect: NoSchedule, tolerationSeconds: 1}

core.v1.NodeSelectorTerm:
  - {field: "matchExpressions[].key", always: true, format: qualifiedName}
  - field: matchExpressions[].operator
    always: true
    rule: it != ''
    message: not a valid selector operator
    value: null
  - field: matchExpressions[].values
    when: parent.operator in ['In', 'NotIn']
    required: must be specified when `operator` is 'In' or 'NotIn'
  - field: matchExpressions[].values
    when: parent.operator in ['Exists', 'DoesNotExist']
    forbidden: may not be specified when `operator` is 'Exists' or 'DoesNotExist'
    example: {matchExpressions: [{key: a, operator: Exists, values: [a]}]}
  - field: matchExpressions[].operator
    when: it in ['Gt', 'Lt']
    rule: size(parent.values) == 1
    reason: Required
    message: must be specified single value when `operator` is 'Lt' or 'Gt'
    example: {matchExpressions: [{key: a, operator: Gt}]}

core.v1.PreferredSchedulingTerm core.v1.WeightedPodAffinityTerm:
  - {field: weight, always: true, range: [1, 100], message: must be in the range 1-100}

core.v1.WeightedPodAffinityTerm:
  - {field: podAffinityTerm, required: true}

core.v1.PodAffinityTerm:
  - {field: topologyKey, format: qualifiedName}
  - {field: "namespaces[]", format: dnsLabel}

core.v1.TopologySpreadConstraint:
  - {field: maxSkew, always: true, range: [1], message: must be greater than zero}
  - {field: minDomains, range: [1], message: must be greater than zero}
  - {field: whenUnsatisfiable, always: true, values: [DoNotSchedule, ScheduleAnyway], value: null}
  - field: minDomains
    rule: self.whenUnsatisfiable == 'DoNotSchedule'
    message: can only use minDomains if whenUnsatisfiable=DoNotSchedule
    example: {minDomains: 1, whenUnsatisfiable: ScheduleAnyway}

meta.v1.LabelSelector:
  - {field: "matchLabels{}", format: qualifiedName}
  - {field: "matchLabels[]", format: labelValue}

meta.v1.LabelSelectorRequirement:
  - {field: key, always: true, format: qualifiedName}
  - {field: "values[]", format: labelValue}
  - field: operator
    always: true
    rule: it in ['In', 'NotIn', 'Exists', 'DoesNotExist']
    message: not a valid selector operator
    value: in
  - field: values
    when: self.operator in ['In', 'NotIn']
    required: must be specified when `operator` is 'In' or 'NotIn'
  - field: values
    when: self.operator in ['Exists', 'DoesNotExist']
    forbidden: may not be specified when `operator` is 'Exists' or 'DoesNotExist'
    example: {operator: Exists, values: [a]}
