# What the gate of Argo Rollouts shares with that of the Deployments that they refer to.
apiVersion: upgradegate/v1
kind: Functions
name: argo
functions:
  # Templates
  # A pod template, for comparing a Rollout's with its ReplicaSets'. It leaves out what the controller
  # adds to those: a hash, the strategy's labels and annotations, and its anti-affinity rule.
  - name: ownTemplate
    parameters: [template, strategy]
    expression: |
      cel.bind(pod, pods.canonical(template),
      cel.bind(added, argo.addedMetadata(strategy),
      {
        'metadata': ['labels', 'annotations'].map(part,
          pod.?metadata[?part].orValue({}).transformMap(key, value,
            key != 'rollouts-pod-template-hash' && !added.exists(each, each[?part][?key].hasValue()), value)),
        'spec': pod.?spec.orValue({}).transformMap(key, value, key != 'affinity', value),
        'affinity': [pod.?spec.affinity.nodeAffinity, pod.?spec.affinity.podAffinity],
        'antiAffinity': argo.antiAffinity(pod).filter(term, !argo.isAddedTerm(term))
      }))
  - name: addedMetadata
    parameters: [strategy]
    expression: |
      [?strategy.?canary.stableMetadata, ?strategy.?canary.canaryMetadata,
       ?strategy.?blueGreen.activeMetadata, ?strategy.?blueGreen.previewMetadata]
  - name: antiAffinity
    parameters: [template]
    expression: template.?spec.affinity.podAntiAffinity.orValue({}).transformList(_, terms, terms).flatten()
  - name: isAddedTerm
    parameters: [term]
    expression: |
      term.?podAffinityTerm.orValue(term).?labelSelector.matchExpressions[?0].key == optional.of('rollouts-pod-template-hash')
  # An undo copies these into the Rollout, and the controller then takes the template for a new one.
  - name: hasAdditions
    parameters: [template, rollout]
    expression: |
      argo.antiAffinity(template).exists(term, argo.isAddedTerm(term))
      || argo.addedMetadata(rollout.spec.?strategy.orValue({})).exists(added, ['labels', 'annotations'].exists(part,
           added[?part].orValue({}).exists(key, template.?metadata[?part][?key].hasValue())))
  - name: isTemplateOf
    parameters: [template, replicaSet, rollout]
    expression: |
      cel.bind(strategy, rollout.spec.?strategy.orValue({}),
        argo.ownTemplate(template, strategy) == argo.ownTemplate(replicaSet.spec.template, strategy))

  # ReplicaSets
  - name: numberOf
    parameters: [replicaSet]
    expression: int(replicaSet.metadata.?annotations[?'rollout.argoproj.io/revision'].orValue('0'))
  # A list of one, or none.
  - name: withHash
    parameters: [replicaSets, rollout, hash]
    expression: |
      workloads.ownedBy(replicaSets, rollout).filter(set, set.metadata.?labels[?'rollouts-pod-template-hash'] == hash)
  - name: stableSets
    parameters: [replicaSets, rollout]
    expression: argo.withHash(replicaSets, rollout, rollout.?status.stableRS)

  # Progress
  - name: isObserved
    parameters: [rollout]
    expression: |
      cel.bind(text, string(rollout.?status.observedGeneration.orValue('')),
        text.matches('^[0-9]+$') && int(text) >= rollout.metadata.?generation.orValue(0))
  # Blue-green and traffic routing keep old pods for a while after their traffic has gone.
  - name: servesOthers
    parameters: [status, strategy]
    expression: |
      has(strategy.blueGreen) ? status.?blueGreen.activeSelector.or(status.?currentPodHash) != status.?currentPodHash
      : strategy.?canary.trafficRouting.hasValue()
        ? status.?canary.weights.canary.weight.orValue(0) > 0 && status.canary.weights.canary.?podTemplateHash != status.?currentPodHash
      : status.?replicas.orValue(0) > status.?updatedReplicas.orValue(0)
  - name: deadline
    parameters: [rollout]
    expression: rollout.spec.?progressDeadlineSeconds.orValue(600)
  # The controller keeps the deadline itself, but not while each of its passes ends in an error.
  - name: isOverdue
    parameters: [rollout, time, now]
    expression: time > 0 && int(now) > time + argo.deadline(rollout) + 60
  - name: isMeasuring
    parameters: [status]
    expression: |
      status.?canary.currentExperiment.orValue('') != ''
      || status.?canary.stepPluginStatuses.orValue([]).exists(step, step.?phase.orValue('') == 'Running')
      || [?status.?canary.currentStepAnalysisRunStatus, ?status.?blueGreen.prePromotionAnalysisRunStatus,
          ?status.?blueGreen.postPromotionAnalysisRunStatus].exists(run, run.?status.orValue('') in ['Pending', 'Running'])

  # The Rollouts that take their template from a Deployment, with the healthy ones last.
  - name: referringTo
    parameters: [rollouts, deployment]
    expression: |
      rollouts.filter(rollout, rollout.?spec.workloadRef.kind == optional.of('Deployment')
          && rollout.spec.workloadRef.?name == deployment.metadata.?name
          && rollout.metadata.?labels[?'upgradegate/gate'] != optional.of('disabled'))
        .sortBy(rollout, rollout.?status.phase.orValue('') == 'Healthy')
  # The stable ReplicaSet, unless the Rollout is already on its way there.
  - name: setsBehind
    parameters: [template, replicaSets, rollout]
    expression: |
      argo.stableSets(replicaSets, rollout).filter(set,
        rollout.status.?currentPodHash != rollout.status.?stableRS || !argo.isTemplateOf(template, set, rollout))
  - name: subject
    parameters: [referrer]
    expression: "'%s in Rollout %s'.format([referrer.subject == '' ? 'its template' : referrer.subject, referrer.object.metadata.name])"

  # Advice
  - name: command
    parameters: [rollout, verb, flags]
    expression: |
      '`kubectl argo rollouts %s %s -n %s%s`'.format([
        verb, rollout.metadata.name, rollout.metadata.?namespace.orValue('default'), flags])
  # `promote` would also skip a step.
  - name: resume
    parameters: [rollout]
    expression: |
      'resume it with `%s`'.format([workloads.kubectl(rollout,
        'patch rollout %s --type merge -p \'{"spec":{"paused":false}}\''.format([rollout.metadata.name]))])
  - name: letItFinish
    parameters: [rollout]
    expression: |
      rollout.spec.?paused.orValue(false) ? argo.resume(rollout) + ' and let it finish'
      : size(rollout.?status.pauseConditions.orValue([])) == 0 ? 'let it finish'
      : 'let it finish (%s ends its pause)'.format([argo.command(rollout, 'promote', '')])
  # The plugin skips an undo to a template that holds all of the current one, as after a variable was
  # removed. An image, an annotation or a variable that it lacks rules that out.
  - name: addsTo
    parameters: [template, stable]
    expression: |
      template.?metadata.annotations.orValue({}).exists(key, value, value != '' && stable.?metadata.annotations[?key] != optional.of(value))
      || template.spec.containers.exists(i, container, container.?image != stable.spec.containers[?i].image
        || container.?env.orValue([]).exists(each, each.?value.orValue('') != '' && !(each in stable.spec.containers[i].?env.orValue([]))))
  # With anti-affinity, the controller adds its rule to the stable ReplicaSet as soon as an undo picks it.
  - name: canUndo
    parameters: [rollout, stable]
    expression: |
      !argo.hasAdditions(stable.spec.template, rollout)
      && !rollout.spec.?strategy.canary.antiAffinity.or(rollout.spec.?strategy.blueGreen.antiAffinity).hasValue()
      && (has(rollout.spec.workloadRef) || argo.addsTo(rollout.spec.template, stable.spec.template))
  - name: goBack
    parameters: [rollout, stable, current]
    expression: |
      '%sgo back to %s %s'.format([
        rollout.spec.?paused.orValue(false) ? 'resume it and ' : '',
        workloads.title(stable.spec.template, argo.numberOf(stable), current),
        argo.canUndo(rollout, stable) ? 'with ' + argo.command(rollout, 'undo', ' --to-revision=%d'.format([argo.numberOf(stable)]))
          : 'by applying its manifest again, or with ' + argo.command(rollout, 'abort', '')])
  - name: undoWarning
    parameters: [rollout]
    expression: |
      'this template has labels or affinity that the controller added, so it rolls out as a new revision. '
      + 'To reach the stable pods, apply their manifest again, or run ' + argo.command(rollout, 'abort', '')
