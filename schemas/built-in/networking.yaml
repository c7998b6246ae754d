# Services, Ingresses, network policies and endpoints.
core.v1.ServiceSpec:
  - field: ports
    when: self.type != 'ExternalName' && self.clusterIP != 'None' && self.clusterIPs != ['None'] && old.spec.clusterIP != 'None'
    required: true
  - {field: "ports[].name", when: size(self.ports) > 1, required: true}
  - {field: "ports[].name", unique: true}
  - {field: "ports[].port", unique: "string(it) + '/' + (parent.protocol == '' ? 'TCP' : parent.protocol)"}
  - field: ports[].nodePort
    when: it != 0
    unique: "string(it) + '/' + (parent.protocol == '' ? 'TCP' : parent.protocol)"
    reason: Invalid
    message: provided port is already allocated
    example: {type: NodePort, ports: [{name: a, port: 1, nodePort: 30007}, {name: b, port: 2, nodePort: 30007}]}
  - {field: "selector{}", format: qualifiedName}
  - {field: "selector[]", format: labelValue}
  - {field: clusterIP, when: it != 'None', format: ip}
  - field: clusterIP
    when: it == 'None' && self.type in ['LoadBalancer', 'NodePort']
    rule: "false"
    messageExpression: "\"may not be set to 'None' for \" + self.type + ' services'"
    example: {clusterIP: None, type: NodePort}
  - field: externalName
    when: self.type == 'ExternalName'
    required: true
    format: rootedName
  - {field: "externalIPs[]", format: ip}
  - {field: "loadBalancerSourceRanges[]", when: self.type == 'LoadBalancer', format: paddedCidr}
  - field: loadBalancerSourceRanges
    when: self.type != 'LoadBalancer'
    forbidden: may only be used when `type` is 'LoadBalancer'
    value: [192.0.2.0/24]
  - field: sessionAffinityConfig.clientIP.timeoutSeconds
    when: self.sessionAffinity == 'ClientIP'
    range: [1, 86400]
  # When the type changes, the server drops what only the old type needed.
  - field: ports[].nodePort
    when: it != 0 && self.type in ['', 'ClusterIP'] && !(old.spec.type in ['NodePort', 'LoadBalancer'])
    forbidden: may not be used when `type` is 'ClusterIP'
    value: 30080
  - field: ports[].nodePort
    when: it != 0 && self.type in ['NodePort', 'LoadBalancer']
    range: [30000, 32767]
    message: provided port is not in the valid range. The range of valid ports is 30000-32767
    unless: the cluster sets --service-node-port-range
  - field: clusterIP
    when: self.type == 'ExternalName'
    only: create
    forbidden: may not be set for ExternalName services
    value: None
  - field: ipFamilies ipFamilyPolicy
    when: self.type == 'ExternalName'
    only: create
    forbidden: may not be set for ExternalName services
    example: {type: ExternalName, externalName: a, ipFamilies: [IPv4], ipFamilyPolicy: SingleStack}
  - field: externalTrafficPolicy
    rule: >-
      self.type in ['NodePort', 'LoadBalancer'] || size(self.externalIPs) > 0 ||
      old.spec.type in ['NodePort', 'LoadBalancer'] || size(old.spec.externalIPs) > 0
    message: may only be set for externally-accessible services
    value: Local
  - field: loadBalancerClass
    when: self.type != 'LoadBalancer' && old.spec.type != 'LoadBalancer'
    forbidden: may only be used when `type` is 'LoadBalancer'
    value: example.com/a
  - field: allocateLoadBalancerNodePorts
    when: self.type != 'LoadBalancer' && old.spec.type != 'LoadBalancer'
    forbidden: may only be used when `type` is 'LoadBalancer'
    value: false
  - field: healthCheckNodePort
    when: it != 0 && old.spec.type != 'LoadBalancer'
    rule: self.type == 'LoadBalancer' && self.externalTrafficPolicy == 'Local'
    message: may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'
    value: 30080
  - {field: loadBalancerClass, when: self.type == 'LoadBalancer', format: qualifiedName}
  - field: clusterIP
    only: update
    when: self.type != 'ExternalName' && old.spec.type != 'ExternalName'
    rule: "it == old.spec.clusterIP || old.spec.clusterIP == '' && (it != 'None' || size(old.spec.clusterIPs) > 0)"
    message: may not change once set
    value: None
  - field: loadBalancerClass
    when: self.type == 'LoadBalancer' && old.spec.type == 'LoadBalancer'
    immutable: ifBothSet
    message: may not change once set

core.v1.ServicePort:
  - {field: name, format: dnsLabel}
  - {field: port, always: true, format: port}
  - {field: targetPort, when: it != 0, format: port}
  - {field: appProtocol, format: qualifiedName}

networking.v1.Ingress:
  - field: spec
    always: true
    atLeastOne: defaultBackend rules
    reason: Invalid
    message: either `defaultBackend` or `rules` must be specified
  - {field: spec.ingressClassName, format: dnsSubdomain}
  - field: metadata.annotations[kubernetes.io/ingress.class]
    only: create
    rule: "!has(self.spec.ingressClassName) || it == self.spec.ingressClassName"
    message: must match `ingressClassName` when both are specified
    value: other

networking.v1.IngressTLS:
  - {field: "hosts[]", format: host}
  - {field: secretName, format: dnsSubdomain}

networking.v1.IngressRule:
  - {field: host, format: host}
  - {field: host, rule: "!go.hasFormat(it, 'ip')", message: "must be a DNS name, not an IP address", value: 192.0.2.1}
  # An Ingress of the API's first years may have anything under a wildcard.
  - {field: http, when: self.host.startsWith('*'), unchecked: ifOldIsInvalid}

networking.v1.HTTPIngressPath:
  - field: path
    always: true
    rule: it.startsWith('/') || it == '' && !(self.pathType in ['Exact', 'Prefix'])
    message: must be an absolute path
    value: api
  - {field: path, when: "self.pathType in ['Exact', 'Prefix']", format: cleanPath}
  - {field: backend, required: true, reason: Invalid, message: resource or service backend is required}

networking.v1.IngressBackend:
  - {atLeastOne: all, reason: Invalid, message: resource or service backend is required}
  - atMostOne: all
    reason: Invalid
    message: cannot set both resource and service backends
    example: {resource: {kind: A, name: a}}

networking.v1.IngressServiceBackend:
  - {field: name, required: true}
  - {field: name, before: SERVICE_NAMES_START_WITH_DIGITS, format: dns1035Label}
  - {field: name, since: SERVICE_NAMES_START_WITH_DIGITS, format: dnsLabel}
  - {field: port.name, format: portName}
  - {field: port.number, range: [0, 65535], message: "must be between 1 and 65535, inclusive"}
  - field: port
    always: true
    rule: it.name != '' || it.number != 0
    reason: Required
    message: port name or number is required
    value: null
  - field: port
    rule: it.name == '' || it.number == 0
    message: cannot set both port name & port number
    value: {name: http, number: 80}

networking.v1.IngressClassSpec:
  - {field: controller, required: true, immutable: true}
  - {field: controller, rule: it.contains('/'), message: must be a domain-prefixed path (such as "acme.io/foo"), value: a}
  - {field: parameters.apiGroup, format: dnsSubdomain}
  - {field: parameters.scope, values: [Cluster, Namespace]}
  - field: parameters.namespace
    when: parent.scope == 'Namespace'
    required: "`parameters.scope` is set to 'Namespace'"
    example: {parameters: {scope: Namespace}}
  - field: parameters.namespace
    when: parent.scope in ['', 'Cluster']
    forbidden: "`parameters.scope` is set to 'Cluster'"
    value: a

networking.v1.NetworkPolicyPort:
  - {field: port, format: port}
  - field: endPort
    rule: has(self.port) && type(self.port) == int && it >= self.port
    message: must be greater than or equal to `port`, which must be a number
    value: 1

networking.v1.NetworkPolicyPeer:
  - {atLeastOne: all, message: must specify a peer}
  - field: ipBlock
    when: has(self.podSelector) || has(self.namespaceSelector)
    forbidden: may not specify both ipBlock and another peer
    example: {ipBlock: {cidr: 192.0.2.0/24}, podSelector: {}}

networking.v1.IPBlock:
  - {field: "cidr except[]", format: cidr}
  - field: except[]
    when: isCIDR(it) && isCIDR(self.cidr)
    rule: cidr(self.cidr).containsCIDR(cidr(it).masked()) && cidr(it).prefixLength() > cidr(self.cidr).prefixLength()
    message: must be a strict subset of `cidr`
    value: 198.51.100.0/24

core.v1.EndpointSubset:
  - {atLeastOne: addresses notReadyAddresses, message: must specify `addresses` or `notReadyAddresses`}
  - {field: "ports[].name", when: size(self.ports) > 1, required: true}

core.v1.EndpointAddress:
  - {field: ip, always: true, format: endpointIp}
  - {field: hostname, format: dnsLabel}
  - {field: nodeName, format: dnsSubdomain}

core.v1.EndpointPort:
  - {field: name, format: dnsLabel}
  - {field: port, always: true, format: port}

discovery.v1.EndpointSlice:
  - {field: "endpoints[].addresses[]", when: "self.addressType in ['IPv4', 'IPv6']", format: endpointIp}
  - {field: "ports[].name", format: dnsLabel, unique: true}
  - {field: addressType, immutable: true, value: FQDN}
