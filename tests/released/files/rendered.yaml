# For each file of values/: objects that it renders, and the fields in which its values show.
defaults:
  <<: &everywhere
    MutatingWebhookConfiguration/upgradegate: {}
    ValidatingWebhookConfiguration/upgradegate:
      webhooks:
        - name: gate-clusterversion.validate.upgradegate
          failurePolicy: Fail
        - name: gate-deployment.validate.upgradegate
          objectSelector: {matchLabels: {upgradegate/gate: enabled}}
    Deployment/upgradegate-reconcile: {}
    Deployment/upgradegate-webhook: {}
    Service/upgradegate-webhook: {spec: {ports: [{name: https, port: 443}]}}
    ServiceAccount/upgradegate-reconcile: {}
    ServiceAccount/upgradegate-webhook: {}
  Deployment/upgradegate-webhook:
    spec: {template: {spec: {volumes: [{secret: {secretName: upgradegate-tls}}]}}}
  PodDisruptionBudget/upgradegate-webhook: {}
  Pod/upgradegate-test: {}

self-managed:
  <<: *everywhere
  Deployment/upgradegate-webhook:
    spec:
      replicas: 3
      template:
        metadata: &pod-metadata {labels: {team: blue}, annotations: {example.com/pod: c}}
        spec:
          <<: &pod
            imagePullSecrets: [{name: registry}]
            priorityClassName: high
            nodeSelector: {pool: system}
            tolerations: [{key: system, operator: Exists}]
            affinity: {podAffinity: {}}
            securityContext: {runAsUser: 1234}
          hostNetwork: true
          topologySpreadConstraints: [{topologyKey: rack, maxSkew: 2}]
          containers:
            - image: registry.example.com/upgradegate:7
              imagePullPolicy: Always
              args: [--workers, "4", "[::]:10260"]
              securityContext: {runAsGroup: 5678}
              resources: {requests: {cpu: 70m}, limits: {memory: 300Mi}}
  Deployment/upgradegate-reconcile:
    spec:
      template:
        metadata: *pod-metadata
        spec:
          <<: *pod
          containers: [{resources: {requests: {cpu: 20m}, limits: {memory: 200Mi}}}]
  ValidatingWebhookConfiguration/upgradegate:
    metadata: {annotations: {example.com/hook: a}}
    webhooks: [{name: gate-nodepool.validate.upgradegate, failurePolicy: Ignore, timeoutSeconds: 10}]
  Service/upgradegate-webhook:
    metadata: {annotations: {example.com/service: b}}
    spec: {ipFamilyPolicy: PreferDualStack, ipFamilies: [IPv6, IPv4]}
  ClusterRole/upgradegate-override: {rules: [{resources: [deployments], verbs: [override]}]}
  ConfigMap/upgradegate-dashboard: {}
  Service/upgradegate-reconcile: {}
  NetworkPolicy/upgradegate-reconcile: &policy
    spec:
      ingress: [{from: [{ipBlock: {cidr: 192.0.2.0/24}}]}]
      egress: [{ports: [{port: 7443}]}]
  NetworkPolicy/upgradegate-webhook: *policy
  ServiceMonitor/upgradegate-reconcile: &monitored {metadata: {labels: {prometheus: main}}}
  ServiceMonitor/upgradegate-webhook: *monitored
  PrometheusRule/upgradegate-alerts:
    <<: *monitored
    spec:
      groups:
        - rules:
            - alert: UpgradegateWebhookDown
            - alert: UpgradegateReconcileDown
            - alert: UpgradegateCertificateExpiring
            - alert: UpgradegateRuleFailing
            - alert: UpgradegateReconcileFailing
            - alert: UpgradegateOverridden
            - alert: UpgradegateRolloutStuck
            - alert: UpgradegateSurveyFailing

cert-manager:
  <<: *everywhere
  Certificate/upgradegate-ca: {spec: {secretName: upgradegate-ca}}
  Certificate/upgradegate-webhook: {spec: {secretName: upgradegate-issued-tls}}
  Issuer/upgradegate-ca: {}
  Issuer/upgradegate-self-signed: {}

own-issuer:
  <<: *everywhere
  Certificate/upgradegate-webhook:
    spec: {issuerRef: {name: company, kind: ClusterIssuer, group: cert-manager.io}}

existing-secret:
  <<: *everywhere
  Deployment/upgradegate-webhook:
    spec:
      template:
        spec:
          containers:
            - image: upgradegate@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
              imagePullPolicy: Never
          volumes: [{secret: {secretName: mine}}]
  MutatingWebhookConfiguration/upgradegate:
    webhooks:
      - clientConfig:
          caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tClkyRT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=

outside:
  MutatingWebhookConfiguration/upgradegate:
    webhooks: [{clientConfig: {url: "https://gate.example.com:8443/mutate"}}]
  ValidatingWebhookConfiguration/upgradegate:
    webhooks: [{clientConfig: {url: "https://gate.example.com:8443/validate"}}]
