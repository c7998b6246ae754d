# Autoscalers, disruption budgets, quotas, limit ranges, classes and webhooks.
autoscaling.v1.HorizontalPodAutoscalerSpec autoscaling.v2.HorizontalPodAutoscalerSpec:
  - {field: scaleTargetRef, required: true}
  - field: scaleTargetRef.apiVersion
    since: SCALE_TARGET_HAS_GROUP
    only: create
    always: true
    when: has(self.scaleTargetRef) && parent.kind != 'ReplicationController'
    rule: it.contains('/')
    message: apiVersion must specify API group
    value: v1
  - {field: maxReplicas, always: true, range: [1], message: must be greater than 0}
  - field: maxReplicas
    rule: it >= self.minReplicas
    message: must be greater than or equal to `minReplicas`
    example: {minReplicas: 3, maxReplicas: 2}

autoscaling.v1.HorizontalPodAutoscalerSpec:
  - {field: targetCPUUtilizationPercentage, range: [1], message: must be greater than 0}

autoscaling.v2.HorizontalPodAutoscalerSpec:
  # A feature gate lets these two kinds of metric scale to zero.
  - {field: minReplicas, when: "!self.metrics.exists(m, m.type in ['Object', 'External'])", range: [1]}

autoscaling.v2.MetricSpec:
  - {field: type, values: [ContainerResource, External, Object, Pods, Resource]}
  - field: type
    when: it in ['ContainerResource', 'External', 'Object', 'Pods', 'Resource']
    rule: it.substring(0, 1).lowerAscii() + it.substring(1) in self
    reason: Required
    message: must populate information for the given metric source
    value: Object
  - atMostOne: all but type
    message: must populate the given metric source only
    example: {pods: {metric: {name: a}, target: {type: AverageValue, averageValue: 1}}}

autoscaling.v2.ResourceMetricSource autoscaling.v2.ContainerResourceMetricSource:
  - field: target
    always: true
    atLeastOne: averageUtilization averageValue
    message: must set either a target raw value or a target utilization
  - field: target
    atMostOne: averageUtilization averageValue
    message: may not set both a target raw value and a target utilization
    example: {target: {averageUtilization: 1, averageValue: 1}}

autoscaling.v2.PodsMetricSource:
  - {field: target.averageValue, required: must specify a positive target averageValue, mayBeEmpty: true}

autoscaling.v2.ExternalMetricSource:
  - {field: target, always: true, atLeastOne: value averageValue, message: must set either a target value for metric or a per-pod target}

autoscaling.v2.MetricTarget:
  - field: type
    rule: it in ['Utilization', 'Value', 'AverageValue']
    message: must be either Utilization, Value, or AverageValue
    value: Average
  - {field: averageUtilization, range: [1], message: must be greater than 0}
  - {field: value averageValue, format: positiveAmount}

autoscaling.v2.MetricIdentifier:
  - {field: selector, unchecked: true}

autoscaling.v2.HPAScalingRules:
  - {field: stabilizationWindowSeconds, range: [0, 3600]}
  - {field: selectPolicy, values: [Disabled, Max, Min]}

autoscaling.v2.HPAScalingPolicy:
  - {field: type, always: true, values: [Percent, Pods]}
  - {field: value, always: true, range: [1], message: must be greater than zero}
  - {field: periodSeconds, always: true, range: [1, 1800]}

policy.v1.PodDisruptionBudgetSpec:
  - {field: minAvailable maxUnavailable, format: share}
  - field: maxUnavailable
    rule: "!has(self.minAvailable)"
    message: minAvailable and maxUnavailable cannot be both set
    example: {minAvailable: 1, maxUnavailable: 1}

core.v1.ResourceQuotaSpec:
  - {field: "hard{}", format: quotaResource}
  - {field: "hard[]", format: amount}
  - {field: scopes, immutable: true, example: {scopes: [NotTerminating], hard: {services.nodeports: null}}}

core.v1.LimitRangeSpec:
  - {field: "limits[].type", unique: true}

core.v1.LimitRangeItem:
  - {field: type, always: true, rule: "it.contains('/') || it in ['Pod', 'Container', 'PersistentVolumeClaim']",
      message: must be a standard limit type or fully qualified, value: Pods}
  - field: default defaultRequest
    when: self.type == 'Pod'
    forbidden: may not be specified when `type` is 'Pod'
    value: {cpu: 1}
  - field: max{} min{} default{} defaultRequest{}
    when: self.type == 'Container'
    format: containerResource
  - field: min[] default[] defaultRequest[]
    when: self.type == 'Container' && key in self.max
    rule: go.thousandths(it) <= go.thousandths(self.max[key])
    message: is greater than max value
    value: 100
  - field: default[] defaultRequest[]
    when: self.type == 'Container' && key in self.min
    rule: go.thousandths(it) >= go.thousandths(self.min[key])
    message: is less than min value
    value: 1m
  - field: defaultRequest[]
    when: self.type == 'Container' && key in self.default
    rule: go.thousandths(it) <= go.thousandths(self.default[key])
    message: is greater than default limit value
    value: 3

scheduling.v1.PriorityClass:
  - field: value
    when: "!self.metadata.name.startsWith('system-') && it > 1000000000"
    forbidden: maximum allowed value of a user defined priority is 1000000000
    value: 1000000001
  - {field: preemptionPolicy, immutable: true, default: PreemptLowerPriority, value: Never}
  - {field: value, immutable: true, reason: Forbidden, message: may not be changed in an update.}

node.v1.RuntimeClass:
  - {field: handler, always: true, format: dnsLabel}
  - {field: handler, immutable: true}

admissionregistration.v1.ValidatingWebhookConfiguration admissionregistration.v1.MutatingWebhookConfiguration:
  - {field: "webhooks[].name", unique: true}

admissionregistration.v1.ValidatingWebhook admissionregistration.v1.MutatingWebhook:
  - {field: name, format: dnsSubdomain}
  - field: name
    rule: size(it.split('.')) >= 3
    message: should be a domain with at least three segments separated by dots
    value: example.com
  - {field: sideEffects, values: [None, NoneOnDryRun], value: Some}
  - {field: timeoutSeconds, range: [1, 30], message: the timeout value must be between 1 and 30 seconds}
  - field: admissionReviewVersions
    rule: "'v1' in it || 'v1beta1' in it"
    message: must include at least one of v1, v1beta1
    value: [v2]

admissionregistration.v1.WebhookClientConfig:
  - rule: has(self.url) != has(self.service)
    reason: Required
    message: exactly one of url or service is required
    example: {url: null, service: null}
  - field: url
    rule: it.lowerAscii().startsWith('https://')
    message: "'https' is the only allowed URL scheme"
    example: {url: "http://example.com", service: null}
  - {field: service.port, format: port}
  - {field: service.path, rule: it.startsWith('/'), message: must start with a '/', value: a}

admissionregistration.v1.RuleWithOperations admissionregistration.v1.NamedRuleWithOperations:
  - {field: operations apiGroups apiVersions resources, required: true}
  - field: operations apiGroups apiVersions
    rule: size(it) == 1 || !('*' in it)
    message: if '*' is present, must not specify others
    value: ["*", CREATE]
  - {field: scope, values: ["*", Cluster, Namespaced]}

admissionregistration.v1.ValidatingAdmissionPolicySpec:
  - {field: matchConstraints, required: true}
  - {field: matchConstraints.resourceRules, when: has(self.matchConstraints), required: true}
  - {atLeastOne: validations auditAnnotations, message: validations or auditAnnotations must contain at least one item}

admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec:
  - {field: policyName validationActions, required: true}
  - {field: policyName, format: dnsSubdomain}
  - field: validationActions
    rule: "!('Deny' in it && 'Warn' in it)"
    message: must not contain both Deny and Warn
    value: [Deny, Warn]
