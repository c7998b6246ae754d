# What holds for the controllers of Deployments, StatefulSets and DaemonSets alike.
apiVersion: upgradegate/v1
kind: Functions
name: controllers
functions:
  # Whether the status describes the current spec.
  - name: hasObserved
    parameters: [workload]
    expression: workload.?status.observedGeneration.orValue(0) >= workload.metadata.?generation.orValue(0)
  - name: hasEverObserved
    parameters: [workload]
    expression: workload.?status.observedGeneration.orValue(0) > 0
  # How long a status may take to show what the controller has done.
  - name: statusLagSeconds
    expression: "10"
