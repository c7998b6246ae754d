# Written by `upgradegate generate`. The cases record what the CRD does: review them.
crdName: clusterversions.config.openshift.io
objects:
  minimal:
    apiVersion: config.openshift.io/v1
    kind: ClusterVersion
    metadata:
      name: a
    spec:
      clusterID: a
  with-status: [minimal, {status: {availableUpdates: [], desired: {image: a, version: a}, observedGeneration: 1, versionHash: a}}]
  with-conditionalUpdateRisks: [with-status, {status: {conditionalUpdateRisks: [{matchingRules: [{type: Always}], message: a, name: a, url: 'https://example.com'}]}}]
  with-conditions: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: Applies}]}}}}]
  with-conditionalUpdates: [with-status, {status: {conditionalUpdates: [{release: {image: a, version: a}, risks: [{matchingRules: [{type: Always}], message: a, name: a, url: 'https://example.com'}]}]}}]
  with-conditionalUpdates.conditions: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}]}}}}]
  with-risks.conditions: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: Applies}]}}}}}}]
  with-history: [with-status, {status: {history: [{completionTime: '2020-01-01T00:00:00Z', image: a, startedTime: '2020-01-01T00:00:00Z', state: a, verified: false}]}}]
tests:
  onCreate:
  - name: spec.desiredUpdate passes its rules
    initial: [minimal, {spec: {desiredUpdate: {image: a}}}]
    expected: initial
  - name: 'spec.desiredUpdate passes its rules #2'
    initial: [minimal, {spec: {desiredUpdate: {architecture: Multi, version: a}}}]
    expected: initial
  - name: spec.capabilities takes values of its enums
    initial: [minimal, {spec: {capabilities: {
      additionalEnabledCapabilities: [
        openshift-samples,
        baremetal,
        Console,
        Insights,
        Storage,
        CSISnapshot,
        NodeTuning,
        MachineAPI,
        Build,
        DeploymentConfig,
        ImageRegistry],
      baselineCapabilitySet: v4.11}}}]
    expected: initial
  - name: 'spec.capabilities takes values of its enums #2'
    initial: [minimal, {spec: {capabilities: {
      additionalEnabledCapabilities: [CloudCredential, Ingress, CloudControllerManager, OperatorLifecycleManagerV1],
      baselineCapabilitySet: v4.12}}}]
    expected: initial
  - name: spec.capabilities.baselineCapabilitySet takes values of its enums
    initial: [minimal, {spec: {capabilities: {baselineCapabilitySet: v4.13}}}]
    expected: initial
  - name: spec takes values of its enums
    initial: [minimal, {spec: {capabilities: {baselineCapabilitySet: v4.14}, desiredUpdate: {architecture: ""}}}]
    expected: initial
  - name: 'spec.capabilities.baselineCapabilitySet takes values of its enums #2'
    initial: [minimal, {spec: {capabilities: {baselineCapabilitySet: v4.15}}}]
    expected: initial
  - name: 'spec.capabilities.baselineCapabilitySet takes values of its enums #3'
    initial: [minimal, {spec: {capabilities: {baselineCapabilitySet: v4.16}}}]
    expected: initial
  - name: 'spec.capabilities.baselineCapabilitySet takes values of its enums #4'
    initial: [minimal, {spec: {capabilities: {baselineCapabilitySet: v4.17}}}]
    expected: initial
  - name: 'spec.capabilities.baselineCapabilitySet takes values of its enums #5'
    initial: [minimal, {spec: {capabilities: {baselineCapabilitySet: v4.18}}}]
    expected: initial
  - name: 'spec.capabilities.baselineCapabilitySet takes values of its enums #6'
    initial: [minimal, {spec: {capabilities: {baselineCapabilitySet: vCurrent}}}]
    expected: initial
  - name: spec.desiredUpdate.acceptRisks[*].name takes its largest values
    initial: [minimal, {spec: {desiredUpdate: {acceptRisks: [{name: {$repeat: a, $times: 256}}]}}}]
    expected: initial
  - name: spec takes its most items
    initial: [minimal, {spec: {
      desiredUpdate: {acceptRisks: {$repeat: [{name: a$n}], $times: 1000}},
      signatureStores: {$repeat: [{url: 'https://example.com$n'}], $times: 32}}}]
    expected: initial
  - name: spec takes its smallest values
    initial: [minimal, {spec: {
      channel: a,
      desiredUpdate: {acceptRisks: [{name: a}], force: false},
      overrides: [],
      signatureStores: [{url: 'https://example.com', ca: {name: a}}],
      upstream: a}}]
    expected: initial
  - name: spec.overrides[*] takes its smallest values
    initial: [minimal, {spec: {overrides: [{group: a, kind: a, name: a, namespace: a, unmanaged: false}]}}]
    expected: initial
  - name: spec takes items that are alike
    initial: [minimal, {spec: {
      capabilities: {additionalEnabledCapabilities: [openshift-samples, openshift-samples]},
      overrides: [
        {group: a, kind: a, name: a, namespace: a, unmanaged: false},
        {group: a, kind: a1, name: a, namespace: a, unmanaged: false}]}}]
    expected: initial
  - name: spec.overrides takes items that are alike
    initial: [minimal, {spec: {overrides: [
      {group: a, kind: a, name: a, namespace: a, unmanaged: false},
      {group: a1, kind: a, name: a, namespace: a, unmanaged: false}]}}]
    expected: initial
  - name: 'spec.overrides takes items that are alike #2'
    initial: [minimal, {spec: {overrides: [
      {group: a, kind: a, name: a, namespace: a, unmanaged: false},
      {group: a, kind: a, name: a, namespace: a1, unmanaged: false}]}}]
    expected: initial
  - name: 'spec.overrides takes items that are alike #3'
    initial: [minimal, {spec: {overrides: [
      {group: a, kind: a, name: a, namespace: a, unmanaged: false},
      {group: a, kind: a, name: a1, namespace: a, unmanaged: false}]}}]
    expected: initial
  - name: the object breaks "the `marketplace` capability requires the `OperatorLifecycleManager` ..." (way 2)
    initial: [minimal, {spec: {capabilities: {additionalEnabledCapabilities: [marketplace]}}}]
    expectedError: 'no such key: baselineCapabilitySet evaluating rule: the `marketplace` capability requires the `OperatorLifecycleManager`'
  - name: the object lacks spec
    initial: [minimal, {spec: null}]
    expectedError: 'spec: Required value'
  - name: spec.desiredUpdate.acceptRisks has more items than 1000
    initial: [minimal, {spec: {desiredUpdate: {acceptRisks: {$repeat: [{name: a$n}], $times: 1001}}}}]
    expectedError: 'spec.desiredUpdate.acceptRisks: Too many'
  - name: spec.desiredUpdate.acceptRisks[*] lacks name
    initial: [minimal, {spec: {desiredUpdate: {acceptRisks: [{}]}}}]
    expectedError: 'spec.desiredUpdate.acceptRisks[0].name: Required value'
  - name: spec.desiredUpdate.acceptRisks[*].name is shorter than 1
    initial: [minimal, {spec: {desiredUpdate: {acceptRisks: [{name: ""}]}}}]
    expectedError: spec.desiredUpdate.acceptRisks[0].name in body should be at least 1 chars long
  - name: spec.desiredUpdate.acceptRisks[*].name is longer than 256
    initial: [minimal, {spec: {desiredUpdate: {acceptRisks: [{name: {$repeat: a, $times: 257}}]}}}]
    expectedError: 'spec.desiredUpdate.acceptRisks[0].name: Too long'
  - name: spec.overrides has a duplicate
    initial: [minimal, {spec: {overrides: [{group: a, kind: a, name: a, namespace: a, unmanaged: false}, {group: a, kind: a, name: a, namespace: a, unmanaged: false}]}}]
    expectedError: 'spec.overrides[1]: Duplicate value'
  - name: spec.overrides[*] lacks group
    initial: [minimal, {spec: {overrides: [{kind: a, name: a, namespace: a, unmanaged: false}]}}]
    expectedError: 'spec.overrides[0].group: Required value'
  - name: spec.overrides[*] lacks kind
    initial: [minimal, {spec: {overrides: [{group: a, name: a, namespace: a, unmanaged: false}]}}]
    expectedError: 'spec.overrides[0].kind: Required value'
  - name: spec.overrides[*] lacks name
    initial: [minimal, {spec: {overrides: [{group: a, kind: a, namespace: a, unmanaged: false}]}}]
    expectedError: 'spec.overrides[0].name: Required value'
  - name: spec.overrides[*] lacks namespace
    initial: [minimal, {spec: {overrides: [{group: a, kind: a, name: a, unmanaged: false}]}}]
    expectedError: 'spec.overrides[0].namespace: Required value'
  - name: spec.overrides[*] lacks unmanaged
    initial: [minimal, {spec: {overrides: [{group: a, kind: a, name: a, namespace: a}]}}]
    expectedError: 'spec.overrides[0].unmanaged: Required value'
  - name: spec.signatureStores has more items than 32
    initial: [minimal, {spec: {signatureStores: {$repeat: [{url: 'https://example.com$n'}], $times: 33}}}]
    expectedError: 'spec.signatureStores: Too many'
  - name: spec.signatureStores has a duplicate
    initial: [minimal, {spec: {signatureStores: [{url: 'https://example.com'}, {url: 'https://example.com'}]}}]
    expectedError: 'spec.signatureStores[1]: Duplicate value'
  - name: spec.signatureStores[*] lacks url
    initial: [minimal, {spec: {signatureStores: [{}]}}]
    expectedError: 'spec.signatureStores[0].url: Required value'
  - name: spec.signatureStores[*].ca lacks name
    initial: [minimal, {spec: {signatureStores: [{url: 'https://example.com', ca: {}}]}}]
    expectedError: 'spec.signatureStores[0].ca.name: Required value'
  onUpdate:
  - name: status passes its rules
    initial: minimal
    updated: [with-status, {status: {
      conditionalUpdateRisks: [{
        matchingRules: [{type: Always}],
        message: a,
        name: a,
        url: 'https://example.com',
        conditions: [
          {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: Applies},
          {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}]}],
      conditionalUpdates: [{
        release: {image: a, version: a},
        risks: [{
          matchingRules: [{type: Always}],
          message: a,
          name: a,
          url: 'https://example.com',
          conditions: [
            {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: Applies},
            {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}]}]}]}}]
    expected: updated
  - name: status takes values of its enums
    initial: minimal
    updated: [with-status, {status: {
      availableUpdates: [{image: a, version: a, architecture: Multi}, {image: a, version: a, architecture: ""}],
      capabilities: {
        enabledCapabilities: [
          openshift-samples,
          baremetal,
          marketplace,
          Console,
          Insights,
          Storage,
          CSISnapshot,
          NodeTuning,
          MachineAPI,
          Build,
          DeploymentConfig],
        knownCapabilities: [
          openshift-samples,
          baremetal,
          marketplace,
          Console,
          Insights,
          Storage,
          CSISnapshot,
          NodeTuning,
          MachineAPI,
          Build,
          DeploymentConfig]}}}]
    expected: updated
  - name: 'status takes values of its enums #2'
    initial: minimal
    updated: [with-status, {status: {
      capabilities: {
        enabledCapabilities: [
          ImageRegistry,
          CloudCredential,
          Ingress,
          CloudControllerManager,
          OperatorLifecycleManagerV1,
          CompatibilityRequirements,
          ClusterAPI],
        knownCapabilities: [
          ImageRegistry,
          OperatorLifecycleManager,
          CloudCredential,
          Ingress,
          CloudControllerManager,
          OperatorLifecycleManagerV1,
          CompatibilityRequirements,
          ClusterAPI]},
      conditionalUpdateRisks: [{
        matchingRules: [{type: PromQL}],
        message: a,
        name: a,
        url: 'https://example.com',
        conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "False", type: Applies}]}],
      conditionalUpdates: [
        {
          release: {image: a, version: a},
          risks: [{matchingRules: [{type: Always}], message: a, name: a, url: 'https://example.com'}],
          conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}]},
        {
          release: {image: a, version: a},
          risks: [{matchingRules: [{type: Always}], message: a, name: a, url: 'https://example.com'}],
          conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "False", type: a}]},
        {
          release: {image: a, version: a, architecture: Multi},
          risks: [{matchingRules: [{type: Always}], message: a, name: a, url: 'https://example.com'}],
          conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: Unknown, type: a}]},
        {
          release: {image: a, version: a, architecture: ""},
          risks: [{
            matchingRules: [{type: PromQL}],
            message: a,
            name: a,
            url: 'https://example.com',
            conditions: [{
              lastTransitionTime: '2020-01-01T00:00:00Z',
              message: a,
              reason: a,
              status: "False",
              type: Applies}]}]}]}}]
    expected: updated
  - name: 'status takes values of its enums #3'
    initial: minimal
    updated: [with-status, {status: {
      desired: {architecture: Multi},
      conditionalUpdateRisks: [{
        matchingRules: [{type: Always}],
        message: a,
        name: a,
        url: 'https://example.com',
        conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: Unknown, type: Applies}]}],
      conditionalUpdates: [{
        release: {image: a, version: a},
        risks: [{
          matchingRules: [{type: Always}],
          message: a,
          name: a,
          url: 'https://example.com',
          conditions: [{
            lastTransitionTime: '2020-01-01T00:00:00Z',
            message: a,
            reason: a,
            status: Unknown,
            type: Applies}]}]}]}}]
    expected: updated
  - name: status.desired.architecture takes values of its enums
    initial: minimal
    updated: [with-status, {status: {desired: {architecture: ""}}}]
    expected: updated
  - name: status takes its largest values
    initial: minimal
    updated: [with-status, {status: {
      conditionalUpdateRisks: [{
        matchingRules: [{type: Always}],
        message: a,
        name: a,
        url: 'https://example.com',
        conditions: [{
          lastTransitionTime: '2020-01-01T00:00:00Z',
          message: {$repeat: a, $times: 32768},
          reason: {$repeat: a, $times: 1024},
          status: "True",
          type: Applies}]}],
      conditionalUpdates: [{
        release: {image: a, version: a},
        risks: [{
          matchingRules: [{type: Always}],
          message: a,
          name: a,
          url: 'https://example.com',
          conditions: [{
            lastTransitionTime: '2020-01-01T00:00:00Z',
            message: {$repeat: a, $times: 32768},
            reason: {$repeat: a, $times: 1024},
            status: "True",
            type: Applies}]}],
        conditions: [{
          lastTransitionTime: '2020-01-01T00:00:00Z',
          message: {$repeat: a, $times: 32768},
          reason: {$repeat: a, $times: 1024},
          status: "True",
          type: {$repeat: a, $times: 316}}],
        riskNames: [{$repeat: a, $times: 256}]}]}}]
    expected: updated
  - name: 'status takes its largest values #2'
    initial: minimal
    updated: [with-status, {status: {
      conditionalUpdateRisks: [{
        matchingRules: [{type: Always}],
        message: a,
        name: a,
        url: 'https://example.com',
        conditions: [
          {
            lastTransitionTime: '2020-01-01T00:00:00Z',
            message: a,
            reason: a,
            status: "True",
            type: {$repeat: a, $times: 316}},
          {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: Applies}]}],
      conditionalUpdates: [{
        release: {image: a, version: a},
        risks: [{
          matchingRules: [{type: Always}],
          message: a,
          name: a,
          url: 'https://example.com',
          conditions: [
            {
              lastTransitionTime: '2020-01-01T00:00:00Z',
              message: a,
              reason: a,
              status: "True",
              type: {$repeat: a, $times: 316}},
            {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: Applies}]}]}]}}]
    expected: updated
  - name: status takes its most items
    initial: minimal
    updated: [with-status, {status: {
      conditionalUpdateRisks: {$repeat: [{matchingRules: [{type: Always}], message: a, name: a$n, url: 'https://example.com'}], $times: 500},
      conditionalUpdates: {$repeat: [{release: {image: a, version: a}, risks: [{matchingRules: [{type: Always}], message: a, name: a, url: 'https://example.com'}]}], $times: 500}}}]
    expected: updated
  - name: 'status takes its most items #2'
    initial: minimal
    updated: [with-status, {status: {
      conditionalUpdateRisks: [{
        matchingRules: [{type: Always}],
        message: a,
        name: a,
        url: 'https://example.com',
        conditions: [
          {lastTransitionTime: '2020-01-01T00:00:01Z', message: a1, reason: a1, status: "True", type: Applies},
          {lastTransitionTime: '2020-01-01T00:00:02Z', message: a2, reason: a2, status: "True", type: a2},
          {lastTransitionTime: '2020-01-01T00:00:03Z', message: a3, reason: a3, status: "True", type: a3},
          {lastTransitionTime: '2020-01-01T00:00:04Z', message: a4, reason: a4, status: "True", type: a4},
          {lastTransitionTime: '2020-01-01T00:00:05Z', message: a5, reason: a5, status: "True", type: a5},
          {lastTransitionTime: '2020-01-01T00:00:06Z', message: a6, reason: a6, status: "True", type: a6},
          {lastTransitionTime: '2020-01-01T00:00:07Z', message: a7, reason: a7, status: "True", type: a7},
          {lastTransitionTime: '2020-01-01T00:00:08Z', message: a8, reason: a8, status: "True", type: a8}]}],
      conditionalUpdates: [
        {
          release: {image: a, version: a},
          risks: {$repeat: [{matchingRules: [{type: Always}], message: a, name: a$n, url: 'https://example.com'}], $times: 200},
          riskNames: {$repeat: [a$n], $times: 500}},
        {
          release: {image: a, version: a},
          risks: [{
            matchingRules: [{type: Always}],
            message: a,
            name: a,
            url: 'https://example.com',
            conditions: [
              {lastTransitionTime: '2020-01-01T00:00:01Z', message: a1, reason: a1, status: "True", type: Applies},
              {lastTransitionTime: '2020-01-01T00:00:02Z', message: a2, reason: a2, status: "True", type: a2},
              {lastTransitionTime: '2020-01-01T00:00:03Z', message: a3, reason: a3, status: "True", type: a3},
              {lastTransitionTime: '2020-01-01T00:00:04Z', message: a4, reason: a4, status: "True", type: a4},
              {lastTransitionTime: '2020-01-01T00:00:05Z', message: a5, reason: a5, status: "True", type: a5},
              {lastTransitionTime: '2020-01-01T00:00:06Z', message: a6, reason: a6, status: "True", type: a6},
              {lastTransitionTime: '2020-01-01T00:00:07Z', message: a7, reason: a7, status: "True", type: a7},
              {lastTransitionTime: '2020-01-01T00:00:08Z', message: a8, reason: a8, status: "True", type: a8}]}]}]}}]
    expected: updated
  - name: status takes its smallest values
    initial: minimal
    updated: [with-status, {status: {
      availableUpdates: [{image: a, version: a, channels: []}, {image: a, version: a, channels: [a], url: a}],
      desired: {channels: [], url: a},
      conditionalUpdateRisks: [{
        matchingRules: [{type: Always, promql: {promql: a}}],
        message: a,
        name: a,
        url: /,
        conditions: [{
          lastTransitionTime: '2020-01-01T00:00:00Z',
          message: a,
          reason: a,
          status: "True",
          type: Applies,
          observedGeneration: 0}]}],
      conditionalUpdates: [
        {
          release: {image: a, version: a, channels: []},
          risks: [{matchingRules: [{type: Always}], message: a, name: a, url: 'https://example.com'}],
          conditions: [{
            lastTransitionTime: '2020-01-01T00:00:00Z',
            message: a,
            reason: a,
            status: "True",
            type: a,
            observedGeneration: 0}]},
        {
          release: {image: a, version: a, channels: [a], url: a},
          risks: [{
            matchingRules: [{type: Always, promql: {promql: a}}],
            message: a,
            name: a,
            url: /,
            conditions: [{
              lastTransitionTime: '2020-01-01T00:00:00Z',
              message: a,
              reason: a,
              status: "True",
              type: Applies,
              observedGeneration: 0}]}]}],
      conditions: [],
      history: [{
        completionTime: '2020-01-01T00:00:00Z',
        image: a,
        startedTime: '2020-01-01T00:00:00Z',
        state: a,
        verified: false,
        acceptedRisks: a}]}}]
    expected: updated
  - name: 'status takes its smallest values #2'
    initial: minimal
    updated: [with-status, {status: {
      desired: {channels: [a]},
      conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', status: a, type: a, message: a, reason: a}]}}]
    expected: updated
  - name: status.capabilities takes items that are alike
    initial: minimal
    updated: [with-status, {status: {capabilities: {
      enabledCapabilities: [openshift-samples, openshift-samples],
      knownCapabilities: [openshift-samples, openshift-samples]}}}]
    expected: updated
  - name: status does without optional fields
    initial: minimal
    updated: [with-status, {status: {
      capabilities: {},
      conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', status: a, type: a}]}}]
    expected: updated
  - name: status lacks availableUpdates
    initial: minimal
    updated: [with-status, {status: {availableUpdates: null}}]
    expectedStatusError: 'availableUpdates: Required value'
  - name: status lacks desired
    initial: minimal
    updated: [with-status, {status: {desired: null}}]
    expectedStatusError: 'desired: Required value'
  - name: status lacks observedGeneration
    initial: minimal
    updated: [with-status, {status: {observedGeneration: null}}]
    expectedStatusError: 'observedGeneration: Required value'
  - name: status lacks versionHash
    initial: minimal
    updated: [with-status, {status: {versionHash: null}}]
    expectedStatusError: 'versionHash: Required value'
  - name: status.availableUpdates[*] lacks image
    initial: minimal
    updated: [with-status, {status: {availableUpdates: [{version: a}]}}]
    expectedStatusError: 'availableUpdates[0].image: Required value'
  - name: status.availableUpdates[*] lacks version
    initial: minimal
    updated: [with-status, {status: {availableUpdates: [{image: a}]}}]
    expectedStatusError: 'availableUpdates[0].version: Required value'
  - name: status.availableUpdates[*].channels has a duplicate
    initial: minimal
    updated: [with-status, {status: {availableUpdates: [{image: a, version: a, channels: [a, a]}]}}]
    expectedStatusError: 'availableUpdates[0].channels[1]: Duplicate value'
  - name: status.conditionalUpdateRisks has fewer items than 1
    initial: minimal
    updated: [with-status, {status: {conditionalUpdateRisks: []}}]
    expectedStatusError: conditionalUpdateRisks in body should have at least 1 items
  - name: status.conditionalUpdateRisks has more items than 500
    initial: minimal
    updated: [with-status, {status: {conditionalUpdateRisks: {$repeat: [{matchingRules: [{type: Always}], message: a, name: a$n, url: 'https://example.com'}], $times: 501}}}]
    expectedStatusError: 'conditionalUpdateRisks: Too many'
  - name: status.conditionalUpdateRisks has a duplicate
    initial: minimal
    updated: [with-status, {status: {conditionalUpdateRisks: [{matchingRules: [{type: Always}], message: a, name: a, url: 'https://example.com'}, {matchingRules: [{type: Always}], message: a, name: a, url: 'https://example.com'}]}}]
    expectedStatusError: 'conditionalUpdateRisks[1]: Duplicate value'
  - name: status.conditionalUpdateRisks[*] lacks matchingRules
    initial: minimal
    updated: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {matchingRules: null}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].matchingRules: Required value'
  - name: status.conditionalUpdateRisks[*] lacks message
    initial: minimal
    updated: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {message: null}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].message: Required value'
  - name: status.conditionalUpdateRisks[*] lacks name
    initial: minimal
    updated: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {name: null}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].name: Required value'
  - name: status.conditionalUpdateRisks[*] lacks url
    initial: minimal
    updated: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {url: null}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].url: Required value'
  - name: status.conditionalUpdateRisks[*].conditions has fewer items than 1
    initial: minimal
    updated: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {conditions: []}}}}]
    expectedStatusError: conditionalUpdateRisks[0].conditions in body should have at least 1 items
    # Here too, status.conditionalUpdateRisks[*].conditions breaks "must contain a condition of type 'Applies'"
  - name: status.conditionalUpdateRisks[*].conditions has more items than 8
    initial: minimal
    updated: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {conditions: {$repeat: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a$n}], $times: 9}}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].conditions: Too many'
  - name: status.conditionalUpdateRisks[*].conditions has a duplicate
    initial: minimal
    updated: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}, {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}, {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: Applies}]}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].conditions[1]: Duplicate value'
  - name: status.conditionalUpdateRisks[*].conditions[*] lacks lastTransitionTime
    initial: minimal
    updated: [with-conditions, {status: {conditionalUpdateRisks: {$0: {conditions: {$0: {lastTransitionTime: null}}}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].conditions[0].lastTransitionTime: Required value'
  - name: status.conditionalUpdateRisks[*].conditions[*] lacks message
    initial: minimal
    updated: [with-conditions, {status: {conditionalUpdateRisks: {$0: {conditions: {$0: {message: null}}}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].conditions[0].message: Required value'
  - name: status.conditionalUpdateRisks[*].conditions[*] lacks reason
    initial: minimal
    updated: [with-conditions, {status: {conditionalUpdateRisks: {$0: {conditions: {$0: {reason: null}}}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].conditions[0].reason: Required value'
  - name: status.conditionalUpdateRisks[*].conditions[*] lacks status
    initial: minimal
    updated: [with-conditions, {status: {conditionalUpdateRisks: {$0: {conditions: {$0: {status: null}}}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].conditions[0].status: Required value'
  - name: status.conditionalUpdateRisks[*].conditions[*] lacks type
    initial: minimal
    updated: [with-conditions, {status: {conditionalUpdateRisks: {$0: {conditions: {$0: {type: null}}}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].conditions[0].type: Required value'
  - name: status.conditionalUpdateRisks[*].conditions[*].lastTransitionTime is not in the format date-time
    initial: minimal
    updated: [with-conditions, {status: {conditionalUpdateRisks: {$0: {conditions: {$0: {lastTransitionTime: a}}}}}}]
    expectedStatusError: conditionalUpdateRisks[0].conditions[0].lastTransitionTime in body must be of type date-time
  - name: status.conditionalUpdateRisks[*].conditions[*].message is longer than 32768
    initial: minimal
    updated: [with-conditions, {status: {conditionalUpdateRisks: {$0: {conditions: {$0: {message: {$repeat: a, $times: 32769}}}}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].conditions[0].message: Too long'
  - name: status.conditionalUpdateRisks[*].conditions[*].observedGeneration breaks its minimum of 0
    initial: minimal
    updated: [with-conditions, {status: {conditionalUpdateRisks: {$0: {conditions: {$0: {observedGeneration: -1}}}}}}]
    expectedStatusError: conditionalUpdateRisks[0].conditions[0].observedGeneration in body should be greater than or equal to 0
  - name: status.conditionalUpdateRisks[*].conditions[*].reason does not match its pattern
    initial: minimal
    updated: [with-conditions, {status: {conditionalUpdateRisks: {$0: {conditions: {$0: {reason: example.com}}}}}}]
    expectedStatusError: conditionalUpdateRisks[0].conditions[0].reason in body should match '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
  - name: status.conditionalUpdateRisks[*].conditions[*].reason is shorter than 1
    initial: minimal
    updated: [with-conditions, {status: {conditionalUpdateRisks: {$0: {conditions: {$0: {reason: ""}}}}}}]
    expectedStatusError: conditionalUpdateRisks[0].conditions[0].reason in body should be at least 1 chars long
  - name: status.conditionalUpdateRisks[*].conditions[*].reason is longer than 1024
    initial: minimal
    updated: [with-conditions, {status: {conditionalUpdateRisks: {$0: {conditions: {$0: {reason: {$repeat: a, $times: 1025}}}}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].conditions[0].reason: Too long'
  - name: status.conditionalUpdateRisks[*].conditions[*].type does not match its pattern
    initial: minimal
    updated: [with-conditions, {status: {conditionalUpdateRisks: {$0: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: '-'}, {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: Applies}]}}}}]
    expectedStatusError: conditionalUpdateRisks[0].conditions[0].type in body should match '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$'
  - name: status.conditionalUpdateRisks[*].conditions[*].type is longer than 316
    initial: minimal
    updated: [with-conditions, {status: {conditionalUpdateRisks: {$0: {conditions: {$0: {type: {$repeat: a, $times: 317}}}}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].conditions[0].type: Too long'
  - name: status.conditionalUpdateRisks[*].matchingRules has fewer items than 1
    initial: minimal
    updated: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {matchingRules: []}}}}]
    expectedStatusError: conditionalUpdateRisks[0].matchingRules in body should have at least 1 items
  - name: status.conditionalUpdateRisks[*].matchingRules[*] lacks type
    initial: minimal
    updated: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {matchingRules: [{}]}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].matchingRules[0].type: Required value'
  - name: status.conditionalUpdateRisks[*].matchingRules[*].promql lacks promql
    initial: minimal
    updated: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {matchingRules: {$0: {promql: {}}}}}}}]
    expectedStatusError: 'conditionalUpdateRisks[0].matchingRules[0].promql.promql: Required value'
  - name: status.conditionalUpdateRisks[*].message is shorter than 1
    initial: minimal
    updated: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {message: ""}}}}]
    expectedStatusError: conditionalUpdateRisks[0].message in body should be at least 1 chars long
  - name: status.conditionalUpdateRisks[*].name is shorter than 1
    initial: minimal
    updated: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {name: ""}}}}]
    expectedStatusError: conditionalUpdateRisks[0].name in body should be at least 1 chars long
  - name: status.conditionalUpdateRisks[*].url is shorter than 1
    initial: minimal
    updated: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {url: ""}}}}]
    expectedStatusError: conditionalUpdateRisks[0].url in body should be at least 1 chars long
    # Here too, status.conditionalUpdateRisks[*].url is not in the format uri
  - name: status.conditionalUpdateRisks[*].url is not in the format uri
    initial: minimal
    updated: [with-conditionalUpdateRisks, {status: {conditionalUpdateRisks: {$0: {url: a}}}}]
    expectedStatusError: conditionalUpdateRisks[0].url in body must be of type uri
  - name: status.conditionalUpdates has more items than 500
    initial: minimal
    updated: [with-status, {status: {conditionalUpdates: {$repeat: [{release: {image: a, version: a}, risks: [{matchingRules: [{type: Always}], message: a, name: a, url: 'https://example.com'}]}], $times: 501}}}]
    expectedStatusError: 'conditionalUpdates: Too many'
  - name: status.conditionalUpdates[*] lacks release
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {release: null}}}}]
    expectedStatusError: 'conditionalUpdates[0].release: Required value'
  - name: status.conditionalUpdates[*] lacks risks
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: null}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks: Required value'
  - name: status.conditionalUpdates[*].conditions has a duplicate
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}, {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}]}}}}]
    expectedStatusError: 'conditionalUpdates[0].conditions[1]: Duplicate value'
  - name: status.conditionalUpdates[*].conditions[*] lacks lastTransitionTime
    initial: minimal
    updated: [with-conditionalUpdates.conditions, {status: {conditionalUpdates: {$0: {conditions: {$0: {lastTransitionTime: null}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].conditions[0].lastTransitionTime: Required value'
  - name: status.conditionalUpdates[*].conditions[*] lacks message
    initial: minimal
    updated: [with-conditionalUpdates.conditions, {status: {conditionalUpdates: {$0: {conditions: {$0: {message: null}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].conditions[0].message: Required value'
  - name: status.conditionalUpdates[*].conditions[*] lacks reason
    initial: minimal
    updated: [with-conditionalUpdates.conditions, {status: {conditionalUpdates: {$0: {conditions: {$0: {reason: null}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].conditions[0].reason: Required value'
  - name: status.conditionalUpdates[*].conditions[*] lacks status
    initial: minimal
    updated: [with-conditionalUpdates.conditions, {status: {conditionalUpdates: {$0: {conditions: {$0: {status: null}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].conditions[0].status: Required value'
  - name: status.conditionalUpdates[*].conditions[*] lacks type
    initial: minimal
    updated: [with-conditionalUpdates.conditions, {status: {conditionalUpdates: {$0: {conditions: {$0: {type: null}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].conditions[0].type: Required value'
  - name: status.conditionalUpdates[*].conditions[*].lastTransitionTime is not in the format date-time
    initial: minimal
    updated: [with-conditionalUpdates.conditions, {status: {conditionalUpdates: {$0: {conditions: {$0: {lastTransitionTime: a}}}}}}]
    expectedStatusError: conditionalUpdates[0].conditions[0].lastTransitionTime in body must be of type date-time
  - name: status.conditionalUpdates[*].conditions[*].message is longer than 32768
    initial: minimal
    updated: [with-conditionalUpdates.conditions, {status: {conditionalUpdates: {$0: {conditions: {$0: {message: {$repeat: a, $times: 32769}}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].conditions[0].message: Too long'
  - name: status.conditionalUpdates[*].conditions[*].observedGeneration breaks its minimum of 0
    initial: minimal
    updated: [with-conditionalUpdates.conditions, {status: {conditionalUpdates: {$0: {conditions: {$0: {observedGeneration: -1}}}}}}]
    expectedStatusError: conditionalUpdates[0].conditions[0].observedGeneration in body should be greater than or equal to 0
  - name: status.conditionalUpdates[*].conditions[*].reason does not match its pattern
    initial: minimal
    updated: [with-conditionalUpdates.conditions, {status: {conditionalUpdates: {$0: {conditions: {$0: {reason: example.com}}}}}}]
    expectedStatusError: conditionalUpdates[0].conditions[0].reason in body should match '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
  - name: status.conditionalUpdates[*].conditions[*].reason is shorter than 1
    initial: minimal
    updated: [with-conditionalUpdates.conditions, {status: {conditionalUpdates: {$0: {conditions: {$0: {reason: ""}}}}}}]
    expectedStatusError: conditionalUpdates[0].conditions[0].reason in body should be at least 1 chars long
  - name: status.conditionalUpdates[*].conditions[*].reason is longer than 1024
    initial: minimal
    updated: [with-conditionalUpdates.conditions, {status: {conditionalUpdates: {$0: {conditions: {$0: {reason: {$repeat: a, $times: 1025}}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].conditions[0].reason: Too long'
  - name: status.conditionalUpdates[*].conditions[*].type does not match its pattern
    initial: minimal
    updated: [with-conditionalUpdates.conditions, {status: {conditionalUpdates: {$0: {conditions: {$0: {type: '-'}}}}}}]
    expectedStatusError: conditionalUpdates[0].conditions[0].type in body should match '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$'
  - name: status.conditionalUpdates[*].conditions[*].type is longer than 316
    initial: minimal
    updated: [with-conditionalUpdates.conditions, {status: {conditionalUpdates: {$0: {conditions: {$0: {type: {$repeat: a, $times: 317}}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].conditions[0].type: Too long'
  - name: status.conditionalUpdates[*].release lacks image
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {release: {image: null}}}}}]
    expectedStatusError: 'conditionalUpdates[0].release.image: Required value'
  - name: status.conditionalUpdates[*].release lacks version
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {release: {version: null}}}}}]
    expectedStatusError: 'conditionalUpdates[0].release.version: Required value'
  - name: status.conditionalUpdates[*].release.channels has a duplicate
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {release: {channels: [a, a]}}}}}]
    expectedStatusError: 'conditionalUpdates[0].release.channels[1]: Duplicate value'
  - name: status.conditionalUpdates[*].riskNames has fewer items than 1
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {riskNames: []}}}}]
    expectedStatusError: conditionalUpdates[0].riskNames in body should have at least 1 items
  - name: status.conditionalUpdates[*].riskNames has more items than 500
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {riskNames: {$repeat: [a$n], $times: 501}}}}}]
    expectedStatusError: 'conditionalUpdates[0].riskNames: Too many'
  - name: status.conditionalUpdates[*].riskNames has a duplicate
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {riskNames: [a, a]}}}}]
    expectedStatusError: 'conditionalUpdates[0].riskNames[1]: Duplicate value'
  - name: status.conditionalUpdates[*].riskNames[*] is longer than 256
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {riskNames: [{$repeat: a, $times: 257}]}}}}]
    expectedStatusError: 'conditionalUpdates[0].riskNames[0]: Too long'
  - name: status.conditionalUpdates[*].risks has fewer items than 1
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: []}}}}]
    expectedStatusError: conditionalUpdates[0].risks in body should have at least 1 items
  - name: status.conditionalUpdates[*].risks has more items than 200
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$repeat: [{matchingRules: [{type: Always}], message: a, name: a$n, url: 'https://example.com'}], $times: 201}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks: Too many'
  - name: status.conditionalUpdates[*].risks has a duplicate
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: [{matchingRules: [{type: Always}], message: a, name: a, url: 'https://example.com'}, {matchingRules: [{type: Always}], message: a, name: a, url: 'https://example.com'}]}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[1]: Duplicate value'
  - name: status.conditionalUpdates[*].risks[*] lacks matchingRules
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {matchingRules: null}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].matchingRules: Required value'
  - name: status.conditionalUpdates[*].risks[*] lacks message
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {message: null}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].message: Required value'
  - name: status.conditionalUpdates[*].risks[*] lacks name
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {name: null}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].name: Required value'
  - name: status.conditionalUpdates[*].risks[*] lacks url
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {url: null}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].url: Required value'
  - name: status.conditionalUpdates[*].risks[*].conditions has fewer items than 1
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: []}}}}}}]
    expectedStatusError: conditionalUpdates[0].risks[0].conditions in body should have at least 1 items
    # Here too, status.conditionalUpdates[*].risks[*].conditions breaks "must contain a condition of type 'Applies'"
  - name: status.conditionalUpdates[*].risks[*].conditions has more items than 8
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: {$repeat: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a$n}], $times: 9}}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].conditions: Too many'
  - name: status.conditionalUpdates[*].risks[*].conditions has a duplicate
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}, {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: a}, {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: Applies}]}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].conditions[1]: Duplicate value'
  - name: status.conditionalUpdates[*].risks[*].conditions[*] lacks lastTransitionTime
    initial: minimal
    updated: [with-risks.conditions, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: {$0: {lastTransitionTime: null}}}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].conditions[0].lastTransitionTime: Required value'
  - name: status.conditionalUpdates[*].risks[*].conditions[*] lacks message
    initial: minimal
    updated: [with-risks.conditions, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: {$0: {message: null}}}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].conditions[0].message: Required value'
  - name: status.conditionalUpdates[*].risks[*].conditions[*] lacks reason
    initial: minimal
    updated: [with-risks.conditions, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: {$0: {reason: null}}}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].conditions[0].reason: Required value'
  - name: status.conditionalUpdates[*].risks[*].conditions[*] lacks status
    initial: minimal
    updated: [with-risks.conditions, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: {$0: {status: null}}}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].conditions[0].status: Required value'
  - name: status.conditionalUpdates[*].risks[*].conditions[*] lacks type
    initial: minimal
    updated: [with-risks.conditions, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: {$0: {type: null}}}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].conditions[0].type: Required value'
  - name: status.conditionalUpdates[*].risks[*].conditions[*].lastTransitionTime is not in the format date-time
    initial: minimal
    updated: [with-risks.conditions, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: {$0: {lastTransitionTime: a}}}}}}}}]
    expectedStatusError: conditionalUpdates[0].risks[0].conditions[0].lastTransitionTime in body must be of type date-time
  - name: status.conditionalUpdates[*].risks[*].conditions[*].message is longer than 32768
    initial: minimal
    updated: [with-risks.conditions, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: {$0: {message: {$repeat: a, $times: 32769}}}}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].conditions[0].message: Too long'
  - name: status.conditionalUpdates[*].risks[*].conditions[*].observedGeneration breaks its minimum of 0
    initial: minimal
    updated: [with-risks.conditions, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: {$0: {observedGeneration: -1}}}}}}}}]
    expectedStatusError: conditionalUpdates[0].risks[0].conditions[0].observedGeneration in body should be greater than or equal to 0
  - name: status.conditionalUpdates[*].risks[*].conditions[*].reason does not match its pattern
    initial: minimal
    updated: [with-risks.conditions, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: {$0: {reason: example.com}}}}}}}}]
    expectedStatusError: conditionalUpdates[0].risks[0].conditions[0].reason in body should match '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
  - name: status.conditionalUpdates[*].risks[*].conditions[*].reason is shorter than 1
    initial: minimal
    updated: [with-risks.conditions, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: {$0: {reason: ""}}}}}}}}]
    expectedStatusError: conditionalUpdates[0].risks[0].conditions[0].reason in body should be at least 1 chars long
  - name: status.conditionalUpdates[*].risks[*].conditions[*].reason is longer than 1024
    initial: minimal
    updated: [with-risks.conditions, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: {$0: {reason: {$repeat: a, $times: 1025}}}}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].conditions[0].reason: Too long'
  - name: status.conditionalUpdates[*].risks[*].conditions[*].type does not match its pattern
    initial: minimal
    updated: [with-risks.conditions, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: '-'}, {lastTransitionTime: '2020-01-01T00:00:00Z', message: a, reason: a, status: "True", type: Applies}]}}}}}}]
    expectedStatusError: conditionalUpdates[0].risks[0].conditions[0].type in body should match '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$'
  - name: status.conditionalUpdates[*].risks[*].conditions[*].type is longer than 316
    initial: minimal
    updated: [with-risks.conditions, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: {$0: {type: {$repeat: a, $times: 317}}}}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].conditions[0].type: Too long'
  - name: status.conditionalUpdates[*].risks[*].matchingRules has fewer items than 1
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {matchingRules: []}}}}}}]
    expectedStatusError: conditionalUpdates[0].risks[0].matchingRules in body should have at least 1 items
  - name: status.conditionalUpdates[*].risks[*].matchingRules[*] lacks type
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {matchingRules: [{}]}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].matchingRules[0].type: Required value'
  - name: status.conditionalUpdates[*].risks[*].matchingRules[*].promql lacks promql
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {matchingRules: {$0: {promql: {}}}}}}}}}]
    expectedStatusError: 'conditionalUpdates[0].risks[0].matchingRules[0].promql.promql: Required value'
  - name: status.conditionalUpdates[*].risks[*].message is shorter than 1
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {message: ""}}}}}}]
    expectedStatusError: conditionalUpdates[0].risks[0].message in body should be at least 1 chars long
  - name: status.conditionalUpdates[*].risks[*].name is shorter than 1
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {name: ""}}}}}}]
    expectedStatusError: conditionalUpdates[0].risks[0].name in body should be at least 1 chars long
  - name: status.conditionalUpdates[*].risks[*].url is shorter than 1
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {url: ""}}}}}}]
    expectedStatusError: conditionalUpdates[0].risks[0].url in body should be at least 1 chars long
    # Here too, status.conditionalUpdates[*].risks[*].url is not in the format uri
  - name: status.conditionalUpdates[*].risks[*].url is not in the format uri
    initial: minimal
    updated: [with-conditionalUpdates, {status: {conditionalUpdates: {$0: {risks: {$0: {url: a}}}}}}]
    expectedStatusError: conditionalUpdates[0].risks[0].url in body must be of type uri
  - name: status.conditions has a duplicate
    initial: minimal
    updated: [with-status, {status: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', status: a, type: a}, {lastTransitionTime: '2020-01-01T00:00:00Z', status: a, type: a}]}}]
    expectedStatusError: 'conditions[1]: Duplicate value'
  - name: status.conditions[*] lacks lastTransitionTime
    initial: minimal
    updated: [with-status, {status: {conditions: [{status: a, type: a}]}}]
    expectedStatusError: 'conditions[0].lastTransitionTime: Required value'
  - name: status.conditions[*] lacks status
    initial: minimal
    updated: [with-status, {status: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', type: a}]}}]
    expectedStatusError: 'conditions[0].status: Required value'
  - name: status.conditions[*] lacks type
    initial: minimal
    updated: [with-status, {status: {conditions: [{lastTransitionTime: '2020-01-01T00:00:00Z', status: a}]}}]
    expectedStatusError: 'conditions[0].type: Required value'
  - name: status.conditions[*].lastTransitionTime is not in the format date-time
    initial: minimal
    updated: [with-status, {status: {conditions: [{lastTransitionTime: a, status: a, type: a}]}}]
    expectedStatusError: conditions[0].lastTransitionTime in body must be of type date-time
  - name: status.desired lacks image
    initial: minimal
    updated: [with-status, {status: {desired: {image: null}}}]
    expectedStatusError: 'desired.image: Required value'
  - name: status.desired lacks version
    initial: minimal
    updated: [with-status, {status: {desired: {version: null}}}]
    expectedStatusError: 'desired.version: Required value'
  - name: status.desired.channels has a duplicate
    initial: minimal
    updated: [with-status, {status: {desired: {channels: [a, a]}}}]
    expectedStatusError: 'desired.channels[1]: Duplicate value'
  - name: status.history[*] lacks completionTime
    initial: minimal
    updated: [with-history, {status: {history: {$0: {completionTime: null}}}}]
    expectedStatusError: 'history[0].completionTime: Required value'
  - name: status.history[*] lacks image
    initial: minimal
    updated: [with-history, {status: {history: {$0: {image: null}}}}]
    expectedStatusError: 'history[0].image: Required value'
  - name: status.history[*] lacks startedTime
    initial: minimal
    updated: [with-history, {status: {history: {$0: {startedTime: null}}}}]
    expectedStatusError: 'history[0].startedTime: Required value'
  - name: status.history[*] lacks state
    initial: minimal
    updated: [with-history, {status: {history: {$0: {state: null}}}}]
    expectedStatusError: 'history[0].state: Required value'
  - name: status.history[*] lacks verified
    initial: minimal
    updated: [with-history, {status: {history: {$0: {verified: null}}}}]
    expectedStatusError: 'history[0].verified: Required value'
  - name: status.history[*].completionTime is not in the format date-time
    initial: minimal
    updated: [with-history, {status: {history: {$0: {completionTime: a}}}}]
    expectedStatusError: history[0].completionTime in body must be of type date-time
  - name: status.history[*].startedTime is not in the format date-time
    initial: minimal
    updated: [with-history, {status: {history: {$0: {startedTime: a}}}}]
    expectedStatusError: history[0].startedTime in body must be of type date-time
  - name: status.conditionalUpdateRisks[*].conditions[*].observedGeneration is no integer
    initial: minimal
    updated: [with-conditions, {status: {conditionalUpdateRisks: {$0: {conditions: {$0: {observedGeneration: 0.5}}}}}}]
    expectedStatusError: conditionalUpdateRisks[0].conditions[0].observedGeneration in body must be of type
  - name: status.conditionalUpdates[*].conditions[*].observedGeneration is no integer
    initial: minimal
    updated: [with-conditionalUpdates.conditions, {status: {conditionalUpdates: {$0: {conditions: {$0: {observedGeneration: 0.5}}}}}}]
    expectedStatusError: conditionalUpdates[0].conditions[0].observedGeneration in body must be of type
  - name: status.conditionalUpdates[*].risks[*].conditions[*].observedGeneration is no integer
    initial: minimal
    updated: [with-risks.conditions, {status: {conditionalUpdates: {$0: {risks: {$0: {conditions: {$0: {observedGeneration: 0.5}}}}}}}}]
    expectedStatusError: conditionalUpdates[0].risks[0].conditions[0].observedGeneration in body must be of type
  - name: status.observedGeneration is no integer
    initial: minimal
    updated: [with-status, {status: {observedGeneration: 1.5}}]
    expectedStatusError: observedGeneration in body must be of type
