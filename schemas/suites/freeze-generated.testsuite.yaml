# Written by `upgradegate generate`. The cases record what the CRD does: review them.
crdName: freezes.policy.upgradegate
objects:
  minimal:
    apiVersion: policy.upgradegate/v1
    kind: Freeze
    metadata:
      name: a
    spec:
      reason: a
tests:
  onCreate:
  - name: a minimal object is accepted
    initial: minimal
    expected: initial
  - name: spec passes its rules
    initial: [minimal, {spec: {
      during: [
        {schedule: 1 1 a a a, duration: 1h, timeZone: A},
        {from: '2020-01-01T00:00:00Z'},
        {from: '2019-01-01T00:00:00Z', until: '2020-01-01T00:00:00Z'}],
      except: [
        {schedule: 1 1 a a a, duration: 1h, timeZone: A},
        {from: '2020-01-01T00:00:00Z'},
        {from: '2019-01-01T00:00:00Z', until: '2020-01-01T00:00:00Z'}],
      labels: {a: a}}}]
    expected: initial
  - name: spec.labels passes its rules
    initial: [minimal, {spec: {labels: {}}}]
    expected: initial
  - name: spec takes its largest values
    initial: [minimal, {spec: {
      reason: {$repeat: a, $times: 300},
      during: [{
        schedule: {$before: '1 1 a a ', $repeat: a, $times: 192},
        duration: 5539h12m,
        timeZone: {$repeat: A, $times: 64}}],
      except: [{
        schedule: {$before: '1 1 a a ', $repeat: a, $times: 192},
        duration: 5539h12m,
        timeZone: {$repeat: A, $times: 64}}],
      gates: [{$repeat: a, $times: 63}],
      labels: {a: {$repeat: a, $times: 63}}}}]
    expected: initial
  - name: spec takes its most items
    initial: [minimal, {spec: {
      during: {$repeat: [{schedule: 1 1 a a a, duration: 1h}], $times: 32},
      except: {$repeat: [{schedule: 1 1 a a a, duration: 1h}], $times: 32},
      gates: {$repeat: [a$n], $times: 64},
      labels: {$repeat: {a$n: a}, $times: 16}}}]
    expected: initial
  - name: the object lacks spec
    initial: [minimal, {spec: null}]
    expectedError: 'spec: Required value'
  - name: spec lacks reason
    initial: [minimal, {spec: {reason: null}}]
    expectedError: 'spec.reason: Required value'
  - name: spec.reason is shorter than 1
    initial: [minimal, {spec: {reason: ""}}]
    expectedError: spec.reason in body should be at least 1 chars long
  - name: spec.reason is longer than 300
    initial: [minimal, {spec: {reason: {$repeat: a, $times: 301}}}]
    expectedError: 'spec.reason: Too long'
  - name: spec.during has fewer items than 1
    initial: [minimal, {spec: {during: []}}]
    expectedError: spec.during in body should have at least 1 items
  - name: spec.during has more items than 32
    initial: [minimal, {spec: {during: {$repeat: [{schedule: 1 1 a a a, duration: 1h}], $times: 33}}}]
    expectedError: 'spec.during: Too many'
  - name: spec.during[*] breaks "needs either schedule and duration, or from or until"
    initial: [minimal, {spec: {during: [{}]}}]
    expectedError: needs either schedule and duration, or from or until
  - name: spec.during[*] breaks "needs either schedule and duration, or from or until" (way 2)
    initial: [minimal, {spec: {during: [{duration: 1h, from: '2020-01-01T00:00:00Z', schedule: 1 1 a a a}]}}]
    expectedError: needs either schedule and duration, or from or until
  - name: spec.during[*] breaks "needs either schedule and duration, or from or until" (way 3)
    initial: [minimal, {spec: {during: [{duration: 1h, until: '2020-01-01T00:00:00Z', schedule: 1 1 a a a}]}}]
    expectedError: needs either schedule and duration, or from or until
  - name: spec.during[*] breaks "schedule and duration go together"
    initial: [minimal, {spec: {during: [{duration: 1h, from: '2020-01-01T00:00:00Z'}]}}]
    expectedError: schedule and duration go together
  - name: spec.during[*] breaks "schedule and duration go together" (way 2)
    initial: [minimal, {spec: {during: [{schedule: 1 1 a a a}]}}]
    expectedError: schedule and duration go together
  - name: spec.during[*] breaks "timeZone applies only to a schedule; from and until carry their own ..."
    initial: [minimal, {spec: {during: [{timeZone: A, from: '2020-01-01T00:00:00Z'}]}}]
    expectedError: timeZone applies only to a schedule; from and until carry their own offsets
  - name: spec.during[*] breaks "until must be later than from"
    initial: [minimal, {spec: {during: [{from: '2020-01-01T00:00:00Z', until: '2020-01-01T00:00:00Z'}]}}]
    expectedError: until must be later than from
  - name: spec.during[*].schedule does not match its pattern
    initial: [minimal, {spec: {during: [{schedule: a, duration: 1h}]}}]
    expectedError: spec.during[0].schedule in body should match '^[-0-9*,/]+ +[-0-9*,/]+( +[-0-9A-Za-z*,/#]+){3}$'
  - name: spec.during[*].schedule is longer than 200
    initial: [minimal, {spec: {during: [{schedule: {$repeat: a, $times: 201}, duration: 1h}]}}]
    expectedError: 'spec.during[0].schedule: Too long'
  - name: spec.during[*].duration breaks "must be longer than zero"
    initial: [minimal, {spec: {during: [{schedule: 1 1 a a a, duration: 0h}]}}]
    expectedError: must be longer than zero
  - name: spec.during[*].duration does not match its pattern
    initial: [minimal, {spec: {during: [{schedule: 1 1 a a a, duration: "1"}]}}]
    expectedError: spec.during[0].duration in body should match '^([0-9]{1,4}h|[0-9]{1,4}m|[0-9]{1,4}h[0-9]{1,2}m)$'
  - name: spec.during[*].duration is longer than 8
    initial: [minimal, {spec: {during: [{schedule: 1 1 a a a, duration: aaaaaaaaa}]}}]
    expectedError: 'spec.during[0].duration: Too long'
  - name: spec.during[*].timeZone does not match its pattern
    initial: [minimal, {spec: {during: [{schedule: 1 1 a a a, duration: 1h, timeZone: a}]}}]
    expectedError: spec.during[0].timeZone in body should match '^[A-Z][-+_A-Za-z0-9]*(/[-+_A-Za-z0-9]+){0,2}$'
  - name: spec.during[*].timeZone is longer than 64
    initial: [minimal, {spec: {during: [{schedule: 1 1 a a a, duration: 1h, timeZone: {$repeat: a, $times: 65}}]}}]
    expectedError: 'spec.during[0].timeZone: Too long'
  - name: spec.during[*].from does not match its pattern
    initial: [minimal, {spec: {during: [{from: a}]}}]
    expectedError: spec.during[0].from in body should match '^[-0-9]{10}T[0-9:]{8}(\.[0-9]{1,9})?(Z|[-+](0[0-9]|1[0-4]):[0-5][0-9])$'
    # Here too, spec.during[*].from is not in the format date-time
  - name: spec.during[*].from is not in the format date-time
    initial: [minimal, {spec: {during: [{from: 1111111111T11111111Z}]}}]
    expectedError: spec.during[0].from in body must be of type date-time
  - name: spec.during[*].until does not match its pattern
    initial: [minimal, {spec: {during: [{until: a}]}}]
    expectedError: spec.during[0].until in body should match '^[-0-9]{10}T[0-9:]{8}(\.[0-9]{1,9})?(Z|[-+](0[0-9]|1[0-4]):[0-5][0-9])$'
    # Here too, spec.during[*].until is not in the format date-time
  - name: spec.during[*].until is not in the format date-time
    initial: [minimal, {spec: {during: [{until: 1111111111T11111111Z}]}}]
    expectedError: spec.during[0].until in body must be of type date-time
  - name: spec.except has more items than 32
    initial: [minimal, {spec: {except: {$repeat: [{schedule: 1 1 a a a, duration: 1h}], $times: 33}}}]
    expectedError: 'spec.except: Too many'
  - name: spec.except[*] breaks "needs either schedule and duration, or from or until"
    initial: [minimal, {spec: {except: [{}]}}]
    expectedError: needs either schedule and duration, or from or until
  - name: spec.except[*] breaks "needs either schedule and duration, or from or until" (way 2)
    initial: [minimal, {spec: {except: [{duration: 1h, from: '2020-01-01T00:00:00Z', schedule: 1 1 a a a}]}}]
    expectedError: needs either schedule and duration, or from or until
  - name: spec.except[*] breaks "needs either schedule and duration, or from or until" (way 3)
    initial: [minimal, {spec: {except: [{duration: 1h, until: '2020-01-01T00:00:00Z', schedule: 1 1 a a a}]}}]
    expectedError: needs either schedule and duration, or from or until
  - name: spec.except[*] breaks "schedule and duration go together"
    initial: [minimal, {spec: {except: [{duration: 1h, from: '2020-01-01T00:00:00Z'}]}}]
    expectedError: schedule and duration go together
  - name: spec.except[*] breaks "schedule and duration go together" (way 2)
    initial: [minimal, {spec: {except: [{schedule: 1 1 a a a}]}}]
    expectedError: schedule and duration go together
  - name: spec.except[*] breaks "timeZone applies only to a schedule; from and until carry their own ..."
    initial: [minimal, {spec: {except: [{timeZone: A, from: '2020-01-01T00:00:00Z'}]}}]
    expectedError: timeZone applies only to a schedule; from and until carry their own offsets
  - name: spec.except[*] breaks "until must be later than from"
    initial: [minimal, {spec: {except: [{from: '2020-01-01T00:00:00Z', until: '2020-01-01T00:00:00Z'}]}}]
    expectedError: until must be later than from
  - name: spec.except[*].schedule does not match its pattern
    initial: [minimal, {spec: {except: [{schedule: a, duration: 1h}]}}]
    expectedError: spec.except[0].schedule in body should match '^[-0-9*,/]+ +[-0-9*,/]+( +[-0-9A-Za-z*,/#]+){3}$'
  - name: spec.except[*].schedule is longer than 200
    initial: [minimal, {spec: {except: [{schedule: {$repeat: a, $times: 201}, duration: 1h}]}}]
    expectedError: 'spec.except[0].schedule: Too long'
  - name: spec.except[*].duration breaks "must be longer than zero"
    initial: [minimal, {spec: {except: [{schedule: 1 1 a a a, duration: 0h}]}}]
    expectedError: must be longer than zero
  - name: spec.except[*].duration does not match its pattern
    initial: [minimal, {spec: {except: [{schedule: 1 1 a a a, duration: "1"}]}}]
    expectedError: spec.except[0].duration in body should match '^([0-9]{1,4}h|[0-9]{1,4}m|[0-9]{1,4}h[0-9]{1,2}m)$'
  - name: spec.except[*].duration is longer than 8
    initial: [minimal, {spec: {except: [{schedule: 1 1 a a a, duration: aaaaaaaaa}]}}]
    expectedError: 'spec.except[0].duration: Too long'
  - name: spec.except[*].timeZone does not match its pattern
    initial: [minimal, {spec: {except: [{schedule: 1 1 a a a, duration: 1h, timeZone: a}]}}]
    expectedError: spec.except[0].timeZone in body should match '^[A-Z][-+_A-Za-z0-9]*(/[-+_A-Za-z0-9]+){0,2}$'
  - name: spec.except[*].timeZone is longer than 64
    initial: [minimal, {spec: {except: [{schedule: 1 1 a a a, duration: 1h, timeZone: {$repeat: a, $times: 65}}]}}]
    expectedError: 'spec.except[0].timeZone: Too long'
  - name: spec.except[*].from does not match its pattern
    initial: [minimal, {spec: {except: [{from: a}]}}]
    expectedError: spec.except[0].from in body should match '^[-0-9]{10}T[0-9:]{8}(\.[0-9]{1,9})?(Z|[-+](0[0-9]|1[0-4]):[0-5][0-9])$'
    # Here too, spec.except[*].from is not in the format date-time
  - name: spec.except[*].from is not in the format date-time
    initial: [minimal, {spec: {except: [{from: 1111111111T11111111Z}]}}]
    expectedError: spec.except[0].from in body must be of type date-time
  - name: spec.except[*].until does not match its pattern
    initial: [minimal, {spec: {except: [{until: a}]}}]
    expectedError: spec.except[0].until in body should match '^[-0-9]{10}T[0-9:]{8}(\.[0-9]{1,9})?(Z|[-+](0[0-9]|1[0-4]):[0-5][0-9])$'
    # Here too, spec.except[*].until is not in the format date-time
  - name: spec.except[*].until is not in the format date-time
    initial: [minimal, {spec: {except: [{until: 1111111111T11111111Z}]}}]
    expectedError: spec.except[0].until in body must be of type date-time
  - name: spec.gates has fewer items than 1
    initial: [minimal, {spec: {gates: []}}]
    expectedError: spec.gates in body should have at least 1 items
  - name: spec.gates has more items than 64
    initial: [minimal, {spec: {gates: {$repeat: [a$n], $times: 65}}}]
    expectedError: 'spec.gates: Too many'
  - name: spec.gates has a duplicate
    initial: [minimal, {spec: {gates: [a, a]}}]
    expectedError: 'spec.gates[1]: Duplicate value'
  - name: spec.gates[*] does not match its pattern
    initial: [minimal, {spec: {gates: [example.com]}}]
    expectedError: spec.gates[0] in body should match '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
  - name: spec.gates[*] is longer than 63
    initial: [minimal, {spec: {gates: [{$repeat: a, $times: 64}]}}]
    expectedError: 'spec.gates[0]: Too long'
  - name: spec.labels breaks "each key must be a label's key"
    initial: [minimal, {spec: {labels: {'^([-.a-z0-9]+/)?[A-Za-z0-9]([-_.A-Za-z0-9]*[A-Za-z0-9])?$': a}}}]
    expectedError: each key must be a label's key
  - name: spec.labels has more properties than 16
    initial: [minimal, {spec: {labels: {$repeat: {a$n: a}, $times: 17}}}]
    expectedError: 'spec.labels: Too many'
  - name: spec.labels[*] does not match its pattern
    initial: [minimal, {spec: {labels: {a: example.com/a}}}]
    expectedError: spec.labels.a in body should match '^([A-Za-z0-9]([-_.A-Za-z0-9]*[A-Za-z0-9])?)?$'
  - name: spec.labels[*] is longer than 63
    initial: [minimal, {spec: {labels: {a: {$repeat: a, $times: 64}}}}]
    expectedError: 'spec.labels.a: Too long'
