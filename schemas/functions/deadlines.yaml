# A denial can hold back the very commit that would cure a rollout, so none may be failing for ever.
apiVersion: upgradegate/v1
kind: Functions
name: deadlines
functions:
  # The hours since the latest of `times`, of which the empty ones are unknown.
  - name: hoursSince
    parameters: [times, now]
    expression: |
      cel.bind(known, times.filter(time, time != '').map(time, int(timestamp(time))),
        size(known) == 0 ? 0 : (int(now) - known.max()) / 3600)

  # `starts` has when the rollout began, and whatever else restarts the clock. A failure that comes
  # and goes never lasts two hours, so the age of the rollout counts too.
  - name: hasKeptFailing
    parameters: [failure, starts, now]
    expression: |
      deadlines.hoursSince(starts + [failure.?lastTransitionTime.orValue('')], now) >= 2
      || deadlines.hoursSince(starts, now) >= 24

  # Cluster API's Machines report no failure, and a health check may replace one that does not join.
  # So the sign of progress is a new Machine that has a node.
  - name: hasNoNewNode
    parameters: [machines, starts, now]
    expression: |
      deadlines.hoursSince(
        starts + machines.filter(m, m.?status.nodeRef.hasValue()).map(m, m.metadata.?creationTimestamp.orValue('')), now) >= 2
  - name: awaitsMachine
    parameters: [machines]
    expression: machines.exists(m, !m.?status.nodeRef.hasValue() || has(m.metadata.deletionTimestamp))
