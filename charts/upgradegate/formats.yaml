# The keys of each kind of document. `make chart` writes this from the source.
Gate:
  type: mapping
  needs: [name, resources, target, states]
  keys:
    name: {type: string, pattern: '[a-z0-9]([-a-z0-9]{0,48}[a-z0-9])?', meaning: 'at most 50 lower-case
        letters, digits and dashes'}
    resources:
      type: list
      each:
        type: mapping
        needs: [group, plural, kind]
        either: &id001 [version, versions]
        keys:
          group: {type: string, pattern: '[-.a-z0-9]*', meaning: 'an API group, such as apps'}
          version: {type: string, pattern: '[a-z]([-a-z0-9]*[a-z0-9])?', meaning: a lower-case name}
          versions:
            type: list
            each: {type: string, pattern: '[a-z]([-a-z0-9]*[a-z0-9])?', meaning: a lower-case name}
          plural: {type: string, pattern: '[a-z]([-a-z0-9]*[a-z0-9])?', meaning: a lower-case name}
          kind: {type: string}
    target: {type: string}
    states:
      type: list
      each:
        type: mapping
        needs: [state, when]
        keys:
          state:
            type: string
            choices: [Complete, Unobserved, RollingOut, Retrying, Blocked, Unknown]
          when: {type: string}
          subject: {type: string}
          since: {type: string}
          waitingFor: {type: string}
          onlyWaits: {type: boolean}
    operations:
      type: list
      each:
        type: string
        choices: [CREATE, UPDATE]
    warnsOnCreate: {type: boolean}
    optIn: {type: boolean}
    failurePolicy:
      type: string
      choices: [Fail, Ignore]
    blockedAfterSeconds: {type: integer, lowest: 1, highest: 31536000}
    targetName: {type: string}
    preflight:
      type: mapping
      needs: [when, warning]
      keys:
        when: {type: string}
        warning: {type: string}
    related:
      type: mapping
      each:
        type: mapping
        needs: []
        notBoth:
        - [resource, gate]
        - [gate, fields]
        keys:
          resource:
            type: mapping
            needs: [group, plural]
            either: [version, versions]
            keys:
              group: {type: string, pattern: '[-.a-z0-9]*', meaning: 'an API group, such as apps'}
              version: {type: string, pattern: '[a-z]([-a-z0-9]*[a-z0-9])?', meaning: a lower-case name}
              versions:
                type: list
                each: {type: string, pattern: '[a-z]([-a-z0-9]*[a-z0-9])?', meaning: a lower-case name}
              plural: {type: string, pattern: '[a-z]([-a-z0-9]*[a-z0-9])?', meaning: a lower-case name}
          gate: {type: string, pattern: '[a-z0-9]([-a-z0-9]{0,48}[a-z0-9])?', meaning: 'at most 50 lower-case
              letters, digits and dashes'}
          namespace: {type: string}
          name: {type: string}
          labels: {type: string}
          optional: {type: boolean}
          fields:
            type: list
            each: {type: string, pattern: '[-\pL\pN_]+(\.[-\pL\pN_]+)*', meaning: 'a path, such as spec.replicas'}
    overrideFrom: {type: string}
    owner: {type: string}
    restoredOverride: {type: string}
    variables:
      type: list
      each:
        type: mapping
        needs: [name, expression]
        keys:
          name: {type: string, pattern: '[A-Za-z_][A-Za-z0-9_]*', meaning: a CEL identifier}
          expression: {type: string}
    installed: {type: string}
    continues: {type: string}
    returns: {type: string}
    fixesForward:
      type: string
      orMapping:
        type: mapping
        needs: []
        keys:
          from: {type: string}
          to: {type: string}
    lock:
      type: mapping
      needs: [name]
      keys:
        name: {type: string}
        shared: {type: boolean}
    waysOut:
      type: mapping
      needs: []
      keys:
        wait:
          type: mapping
          needs: []
          keys:
            when: {type: string}
            advice: {type: string}
        return:
          type: mapping
          needs: []
          keys:
            when: {type: string}
            advice: {type: string}
        fixForward:
          type: mapping
          needs: []
          keys:
            when: {type: string}
            advice: {type: string}
        override:
          type: mapping
          needs: []
          keys:
            when: {type: string}
            advice: {type: string}
    notes:
      type: list
      each:
        type: mapping
        needs: [when, text]
        keys:
          when: {type: string}
          text: {type: string}
    warnings:
      type: list
      each:
        type: mapping
        needs: [when, text]
        keys:
          when: {type: string}
          text: {type: string}
Functions:
  type: mapping
  needs: [name, functions]
  keys:
    name: {type: string, pattern: '[A-Za-z_][A-Za-z0-9_]*', meaning: a CEL identifier}
    functions:
      type: list
      each:
        type: mapping
        needs: [name, expression]
        keys:
          name: {type: string, pattern: '[A-Za-z_][A-Za-z0-9_]*', meaning: a CEL identifier}
          expression: {type: string}
          parameters:
            type: list
            each: {type: string, pattern: '[A-Za-z_][A-Za-z0-9_]*', meaning: a CEL identifier}
Overlay:
  type: mapping
  needs: [name, resources, schema]
  keys:
    name: {type: string, pattern: '[a-z0-9]([-a-z0-9]{0,48}[a-z0-9])?', meaning: 'at most 50 lower-case
        letters, digits and dashes'}
    resources:
      type: list
      each:
        type: mapping
        needs: [group, plural, kind]
        either: *id001
        keys:
          group: {type: string, pattern: '[-.a-z0-9]*', meaning: 'an API group, such as apps'}
          version: {type: string, pattern: '[a-z]([-a-z0-9]*[a-z0-9])?', meaning: a lower-case name}
          versions:
            type: list
            each: {type: string, pattern: '[a-z]([-a-z0-9]*[a-z0-9])?', meaning: a lower-case name}
          plural: {type: string, pattern: '[a-z]([-a-z0-9]*[a-z0-9])?', meaning: a lower-case name}
          kind: {type: string}
    schema:
      type: mapping
      each: {}
    denyIfPruned:
      type: list
      each: {type: string, pattern: '[^.]+(\.[^.]+)*', meaning: field names joined by dots}
Group:
  type: mapping
  needs: [name, gates]
  keys:
    name: {type: string, pattern: '[a-z0-9]([-a-z0-9]{0,48}[a-z0-9])?', meaning: 'at most 50 lower-case
        letters, digits and dashes'}
    gates:
      type: list
      each: {type: string, pattern: '[a-z0-9]([-a-z0-9]{0,48}[a-z0-9])?', meaning: 'at most 50 lower-case
          letters, digits and dashes'}
    namespaces:
      type: list
      each: {type: string, pattern: '[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?', meaning: a namespace's name}
    labels:
      type: mapping
      each: {type: string, pattern: '([A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?)?', meaning: a label's
          value}
    maxConcurrent: {type: integer, lowest: 1, highest: 500}
    after:
      type: list
      each:
        type: mapping
        needs: []
        either: [group, gate]
        keys:
          group: {type: string, pattern: '[a-z0-9]([-a-z0-9]{0,48}[a-z0-9])?', meaning: 'at most 50 lower-case
              letters, digits and dashes'}
          gate: {type: string, pattern: '[a-z0-9]([-a-z0-9]{0,48}[a-z0-9])?', meaning: 'at most 50 lower-case
              letters, digits and dashes'}
    perNamespace: {type: boolean}
reservedNames: [self, status, conditions, generation, current, requested, installed]
