apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: freezes.policy.upgradegate
spec:
  group: policy.upgradegate
  names: {kind: Freeze, listKind: FreezeList, plural: freezes, singular: freeze}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Reason, type: string, jsonPath: .spec.reason}
        - {name: During, type: string, jsonPath: .spec.during}
        - {name: Except, type: string, jsonPath: .spec.except}
        - {name: Gates, type: string, jsonPath: .spec.gates, priority: 1}
        - {name: Labels, type: string, jsonPath: .spec.labels, priority: 1}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: >-
            A Freeze keeps upgrades of gated objects from starting: in its own namespace, or
            everywhere if it is in upgradegate's. Rollbacks, restarts, fixes of a failed rollout
            and overrides pass.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: What is frozen, when and why.
              type: object
              required: [reason]
              properties:
                reason:
                  description: Shown to everyone whose upgrade is refused.
                  type: string
                  minLength: 1
                  maxLength: 300
                during:
                  description: The windows in which it is in force. Without this, it always is.
                  type: array
                  minItems: 1
                  maxItems: 32
                  x-kubernetes-list-type: atomic
                  items: &window
                    type: object
                    x-kubernetes-validations:
                      - rule: has(self.schedule) != (has(self.from) || has(self.until))
                        message: needs either schedule and duration, or from or until
                      - rule: has(self.schedule) == has(self.duration)
                        message: schedule and duration go together
                      - rule: has(self.schedule) || !has(self.timeZone)
                        message: timeZone applies only to a schedule; from and until carry their own offsets
                      - rule: "!has(self.from) || !has(self.until) || self.from < self.until"
                        message: until must be later than from
                    properties:
                      schedule:
                        description: When each window starts, as the five fields of cron, such as "0 16 * * FRI".
                        type: string
                        maxLength: 200
                        pattern: ^[-0-9*,/]+ +[-0-9*,/]+( +[-0-9A-Za-z*,/#]+){3}$
                      duration:
                        description: How long each window lasts by the clock of timeZone, such as 64h or 1h30m.
                        type: string
                        maxLength: 8
                        pattern: ^([0-9]{1,4}h|[0-9]{1,4}m|[0-9]{1,4}h[0-9]{1,2}m)$
                        x-kubernetes-validations:
                          - rule: self.matches('[1-9]')
                            message: must be longer than zero
                      timeZone:
                        description: The zone of the schedule, such as Europe/Berlin. The default is UTC.
                        type: string
                        maxLength: 64
                        pattern: ^[A-Z][-+_A-Za-z0-9]*(/[-+_A-Za-z0-9]+){0,2}$
                      from:
                        description: The start of a single window. Without it, the window has begun.
                        type: string
                        format: date-time
                        pattern: ^[-0-9]{10}T[0-9:]{8}(\.[0-9]{1,9})?(Z|[-+](0[0-9]|1[0-4]):[0-5][0-9])$
                      until:
                        description: The end of a single window. Without it, the window never ends.
                        type: string
                        format: date-time
                        pattern: ^[-0-9]{10}T[0-9:]{8}(\.[0-9]{1,9})?(Z|[-+](0[0-9]|1[0-4]):[0-5][0-9])$
                except:
                  description: The windows in which it is not in force, whatever during says.
                  type: array
                  maxItems: 32
                  x-kubernetes-list-type: atomic
                  items: *window
                gates:
                  description: >-
                    The gates whose objects it covers. The default is all but those that judge a
                    controller's own writes, such as revision.
                  type: array
                  minItems: 1
                  maxItems: 64
                  x-kubernetes-list-type: set
                  items:
                    type: string
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                labels:
                  description: It covers only objects with all of these, before or after a write.
                  type: object
                  maxProperties: 16
                  x-kubernetes-validations:
                    - rule: self.all(key, key.matches('^([-.a-z0-9]+/)?[A-Za-z0-9]([-_.A-Za-z0-9]*[A-Za-z0-9])?$'))
                      message: each key must be a label's key
                  additionalProperties:
                    type: string
                    maxLength: 63
                    pattern: ^([A-Za-z0-9]([-_.A-Za-z0-9]*[A-Za-z0-9])?)?$
