# Containers, with their ports, environment, probes, resources and security contexts.
core.v1.Container:
  - {field: name, format: dnsLabel}
  - {field: image, required: true}
  - field: image
    when: root.kind == 'Pod'
    rule: it == it.trim()
    message: must not have leading or trailing whitespace
    example: {image: "app "}
  - {field: "ports[].name", unique: true}
  - {field: "volumeMounts[].mountPath", unique: true, reason: Invalid, message: must be unique}
  - field: volumeMounts[].mountPropagation
    when: it == 'Bidirectional' && !self.securityContext.privileged
    forbidden: Bidirectional mount propagation is available only to privileged containers
    example: {volumeMounts: [{name: scratch, mountPath: /a, mountPropagation: Bidirectional}]}
  - {field: livenessProbe.successThreshold startupProbe.successThreshold, range: [0, 1], message: must be 1}
  - field: readinessProbe.terminationGracePeriodSeconds
    forbidden: must not be set for readinessProbes
    reason: Invalid
    example: {readinessProbe: {terminationGracePeriodSeconds: 1}}
  - {field: "resources.limits[] resources.requests[]", format: amount}
  - {field: "resources.limits{} resources.requests{}", format: containerResource}
  - field: resources.requests[]
    when: key in self.resources.limits
    rule: go.thousandths(it) <= go.thousandths(self.resources.limits[key])
    messageExpression: "'must be less than or equal to ' + key + ' limit of ' + string(self.resources.limits[key])"
    example: {resources: {requests: {memory: 2Gi}, limits: {memory: 1024Mi}}}
  - field: resources.requests[]
    when: key != 'cpu' && key != 'memory' && go.hasFormat(key, 'wholeResource')
    rule: key in self.resources.limits && go.thousandths(it) >= go.thousandths(self.resources.limits[key])
    messageExpression: "'must be equal to ' + key + ' limit, which must be set for non overcommitable resources'"
    example: {resources: {requests: {example.com/gpu: 1}, limits: {example.com/gpu: 2}}}
  - field: resources.limits[]
    when: key != 'cpu' && key != 'memory' && go.hasFormat(key, 'wholeResource')
    format: wholeAmount
    example: {resources: {limits: {example.com/gpu: 0.5}}}

core.v1.ContainerPort:
  - {field: name, format: portName}
  - {field: containerPort hostPort, range: [0, 65535], message: "must be between 1 and 65535, inclusive"}

core.v1.EnvVar:
  - {field: name, format: envName, since: ANY_PRINTABLE_ENV_NAME}
  - {field: name, format: plainEnvName, before: ANY_PRINTABLE_ENV_NAME}
  - field: valueFrom
    rule: self.value == ''
    message: may not be specified when `value` is not empty
    example: {value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}

core.v1.EnvVarSource:
  - atLeastOne: all
    reason: Invalid
    message: "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`"
  - atMostOne: fieldRef resourceFieldRef configMapKeyRef secretKeyRef
    reason: Invalid
    message: may not have more than one field specified at a time
    example: {secretKeyRef: {name: a, key: a}, configMapKeyRef: {name: a, key: a}}
  - {field: fileKeyRef, unchecked: true}
  - field: fieldRef.fieldPath
    when: "!it.endsWith(']') && it != 'spec.host'"
    values: [metadata.name, metadata.namespace, metadata.uid, spec.nodeName, spec.serviceAccountName,
      status.hostIP, status.hostIPs, status.podIP, status.podIPs]
    example: {fieldRef: {fieldPath: status.phase}}

core.v1.ObjectFieldSelector:
  - {field: apiVersion, rule: it == 'v1', message: unsupported pod version, example: {apiVersion: v2}}
  - field: fieldPath
    when: it.endsWith(']')
    format: subscriptedField
    example: {fieldPath: 'metadata.labels["app"]'}

core.v1.ResourceFieldSelector:
  - field: resource
    when: "!it.startsWith('limits.hugepages-') && !it.startsWith('requests.hugepages-')"
    values: [limits.cpu, limits.ephemeral-storage, limits.memory, requests.cpu,
      requests.ephemeral-storage, requests.memory]
  - field: divisor
    when: self.resource.endsWith('.cpu')
    rule: "['0', '1m', '1'].exists(unit, go.thousandths(unit) == go.thousandths(it))"
    message: only divisor's values 1m and 1 are supported with the cpu resource
    example: {resource: limits.cpu, divisor: 100m}
  - field: divisor
    when: self.resource.endsWith('.memory') || self.resource.endsWith('.ephemeral-storage')
    rule: >-
      ['0', '1', '1k', '1M', '1G', '1T', '1P', '1E', '1Ki', '1Mi', '1Gi', '1Ti', '1Pi', '1Ei']
      .exists(unit, go.thousandths(unit) == go.thousandths(it))
    message: must be 1, or 1 of a unit such as 1M or 1Mi
    example: {resource: limits.memory, divisor: 2Mi}

core.v1.ConfigMapKeySelector core.v1.SecretKeySelector:
  - {field: name, always: true, format: dnsSubdomain}
  - {field: key, format: configKey}

core.v1.EnvFromSource:
  - {field: prefix, format: envName, since: ANY_PRINTABLE_ENV_NAME}
  - {field: prefix, format: plainEnvName, before: ANY_PRINTABLE_ENV_NAME}
  - {atLeastOne: all but prefix, reason: Invalid, message: "must specify one of: `configMapRef` or `secretRef`"}
  - atMostOne: configMapRef secretRef
    reason: Invalid
    message: may not have more than one field specified at a time
    example: {configMapRef: {name: a}, secretRef: {name: a}}

core.v1.ConfigMapEnvSource core.v1.SecretEnvSource:
  - {field: name, required: true, format: dnsSubdomainOrPrefix}

core.v1.VolumeMount:
  - {field: subPath subPathExpr, format: relativePath}
  - atMostOne: subPath subPathExpr
    reason: Invalid
    message: subPathExpr and subPath are mutually exclusive
    example: {subPath: a, subPathExpr: a}

core.v1.Probe:
  - {atLeastOne: exec httpGet tcpSocket grpc, message: must specify a handler type}
  - atMostOne: exec httpGet tcpSocket grpc
    message: may not specify more than 1 handler type
    example: {exec: {command: [a]}, tcpSocket: {port: 80}}
  - {field: initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold, range: [0]}
  - {field: terminationGracePeriodSeconds, range: [1], message: must be greater than 0}

core.v1.LifecycleHandler:
  - {atLeastOne: all, message: must specify a handler type}
  - atMostOne: exec httpGet tcpSocket sleep
    message: may not specify more than 1 handler type
    example: {exec: {command: [a]}, httpGet: {port: 80}}

core.v1.ExecAction:
  - {field: command, required: true}

core.v1.HTTPGetAction core.v1.TCPSocketAction core.v1.GRPCAction:
  - {field: port, always: true, format: port}

core.v1.HTTPGetAction:
  - {field: scheme, values: [HTTP, HTTPS]}

core.v1.HTTPHeader:
  - {field: name, always: true, format: headerName}

core.v1.SecurityContext core.v1.PodSecurityContext:
  - {field: runAsUser runAsGroup, range: [0, 2147483647]}

core.v1.SecurityContext:
  - field: allowPrivilegeEscalation
    rule: it || !self.privileged
    message: cannot set `allowPrivilegeEscalation` to false and `privileged` to true
    example: {allowPrivilegeEscalation: false, privileged: true}
  - field: capabilities.add[]
    when: it == 'CAP_SYS_ADMIN'
    rule: "!has(self.allowPrivilegeEscalation) || self.allowPrivilegeEscalation"
    message: cannot set `allowPrivilegeEscalation` to false and `capabilities.Add` CAP_SYS_ADMIN
    example: {allowPrivilegeEscalation: false, capabilities: {add: [CAP_SYS_ADMIN]}}

core.v1.PodSecurityContext:
  - {field: "fsGroup supplementalGroups[]", range: [0, 2147483647]}
  - {field: "sysctls[].name", format: sysctl, unique: true}

core.v1.SeccompProfile core.v1.AppArmorProfile:
  - field: localhostProfile
    when: self.type == 'Localhost'
    required: must be set when the type is Localhost
    mayBeEmpty: true
    example: {type: Localhost}
  - field: localhostProfile
    rule: self.type == 'Localhost'
    message: can only be set when the type is Localhost
    example: {type: RuntimeDefault, localhostProfile: a}
