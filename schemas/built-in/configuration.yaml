# ConfigMaps, Secrets and RBAC.
core.v1.ConfigMap:
  - {field: "data{} binaryData{}", format: configKey}
  - {field: data, format: smallTexts, reason: TooLong}
  - field: binaryData{}
    rule: "!(it in self.data)"
    message: duplicate of key present in data
    example: {data: {a: a}, binaryData: {a: YQ==}}
  - field: data binaryData immutable
    when: old.immutable
    immutable: true
    reason: Forbidden
    message: field is immutable when `immutable` is set

core.v1.Secret:
  - {field: "data{} stringData{}", format: configKey}
  - {field: stringData, format: smallTexts, reason: TooLong}
  - {field: data, when: size(self.stringData) == 0, format: smallBytes, reason: TooLong}
  # Applying takes nothing out of `data` that `stringData` once put there.
  - field: data[tls.crt] data[tls.key]
    only: create
    when: self.type == 'kubernetes.io/tls' && !(key in self.stringData)
    required: true
    mayBeEmpty: true
  - field: data[.dockerconfigjson]
    when: self.type == 'kubernetes.io/dockerconfigjson' && !(key in self.stringData)
    only: create
    required: true
  - field: data[.dockerconfigjson]
    when: self.type == 'kubernetes.io/dockerconfigjson' && !(key in self.stringData)
    format: base64Json
    secret: true
  - field: stringData[.dockerconfigjson]
    when: self.type == 'kubernetes.io/dockerconfigjson'
    format: json
    secret: true
  - field: data[.dockercfg]
    only: create
    when: self.type == 'kubernetes.io/dockercfg' && !(key in self.stringData)
    required: true
    example: {type: kubernetes.io/dockercfg}
  - field: data[ssh-privatekey]
    only: create
    when: self.type == 'kubernetes.io/ssh-auth' && !(key in self.stringData)
    required: true
    example: {type: kubernetes.io/ssh-auth}
  - field: data[username]
    only: create
    when: >-
      self.type == 'kubernetes.io/basic-auth' &&
      !(key in self.stringData || 'password' in self.data || 'password' in self.stringData)
    required: true
    mayBeEmpty: true
    example: {type: kubernetes.io/basic-auth}
  - field: metadata.annotations[kubernetes.io/service-account.name]
    when: self.type == 'kubernetes.io/service-account-token'
    required: true
    example: {type: kubernetes.io/service-account-token}
  - {field: type, immutable: true, default: Opaque, value: example.com/a}
  - field: data immutable
    when: old.immutable && (key != 'data' || size(self.stringData) + size(old.stringData) == 0)
    immutable: true
    reason: Forbidden
    message: field is immutable when `immutable` is set

rbac.v1.PolicyRule:
  - field: apiGroups
    when: size(self.nonResourceURLs) == 0
    required: resource rules must supply at least one api group
  - field: resources
    when: size(self.nonResourceURLs) == 0
    required: resource rules must supply at least one resource
  - field: nonResourceURLs
    rule: root.kind != 'Role'
    message: namespaced rules cannot apply to non-resource URLs
    example: {nonResourceURLs: [/a], apiGroups: null, resources: null}
  - field: nonResourceURLs
    rule: size(self.apiGroups) + size(self.resources) + size(self.resourceNames) == 0
    message: rules cannot apply to both regular resources and non-resource URLs
    value: [/a]

rbac.v1.AggregationRule:
  - {field: clusterRoleSelectors, required: at least one clusterRoleSelector required if aggregationRule is non-nil}

rbac.v1.RoleBinding rbac.v1.ClusterRoleBinding:
  - {field: roleRef, required: true}
  - {field: roleRef.name, immutable: true, message: cannot change roleRef}

rbac.v1.RoleBinding:
  - {field: roleRef.kind, when: has(self.roleRef), always: true, values: [Role, ClusterRole]}
  - {field: roleRef.kind, immutable: true, message: cannot change roleRef, value: ClusterRole}

rbac.v1.ClusterRoleBinding:
  - {field: roleRef.kind, when: has(self.roleRef), always: true, values: [ClusterRole], value: Role}
  - {field: "subjects[].namespace", when: parent.kind == 'ServiceAccount', required: true}

rbac.v1.RoleRef:
  - {field: apiGroup, values: [rbac.authorization.k8s.io]}
  - {field: name, format: pathSegment}

rbac.v1.Subject:
  - {field: kind, always: true, values: [ServiceAccount, User, Group]}
  - {field: name, when: self.kind == 'ServiceAccount', format: dnsSubdomain}
  - {field: apiGroup, when: self.kind == 'ServiceAccount', values: [""]}
  - {field: apiGroup, when: "self.kind in ['User', 'Group']", values: [rbac.authorization.k8s.io]}
