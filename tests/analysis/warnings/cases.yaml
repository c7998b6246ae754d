# The properties of a `spec`, or a whole `spec`, under the one code that `lint` gives it.
# `witness` has the verdicts of its steps. Without it, the finding has no witness.
UnguardedField:
  optional string:
    witness: [refused]
    spec:
      properties: {cloud: &text {type: string, maxLength: 16}, zone: *text}
      x-kubernetes-validations: [{rule: "self.cloud != 'north' || has(self.zone)"}]
  optional parent that a Go client takes for empty:
    witness: [refused]
    spec:
      required: [policy]
      properties:
        policy: {type: string, enum: [Default, Custom]}
        custom: {type: object, properties: {seconds: &whole {type: integer}}}
      x-kubernetes-validations:
        - rule: "self.policy == 'Default' ? self.custom.seconds == 0 : true"
          message: custom is forbidden when policy is Default
  one field is asked for and another is not:
    witness: [refused]
    spec:
      properties: {provider: *text, region: *text}
      x-kubernetes-validations:
        - rule: self.provider != 'aws' || size(self.region) > 0
          message: region is required when provider is aws
  exactly one of two:
    witness: [refused]
    spec:
      properties: {address: *text, sentinel: *text}
      x-kubernetes-validations:
        - rule: (size(self.address) > 0) != has(self.sentinel)
          message: exactly one of address and sentinel must be set
  two bounds:
    witness: [refused]
    spec:
      properties: {low: *whole, high: *whole}
      x-kubernetes-validations: [{rule: (self.low + 1) * 2 <= self.high}]
  a limit under a condition:
    witness: [refused]
    spec:
      required: [mode]
      properties: {mode: *text, port: *whole}
      x-kubernetes-validations:
        - rule: |
            self.mode != 'user' // only root may use the rest
              || self.port > 1024
          message: the port is reserved
  has below an optional parent:
    witness: [refused]
    spec:
      properties: {tls: {type: object, properties: {key: *text}}}
      x-kubernetes-validations: [{rule: "!has(self.tls.key)"}]
  two tests below one optional parent:
    witness: [refused]
    spec:
      properties: {tls: {type: object, properties: {key: *text, cert: *text}}}
      x-kubernetes-validations:
        - rule: "!has(self.tls.key) || !has(self.tls.cert) || self.tls.key != self.tls.cert"
  a read that its test shields only where the parent is set:
    witness: [refused]
    spec:
      properties: {token: {type: object, properties: {timeout: *text}}}
      x-kubernetes-validations:
        - rule: "!has(self.token.timeout) || duration(self.token.timeout).getSeconds() >= 300"
  field of an item that is read again:
    witness: [refused]
    spec:
      required: [ports]
      properties:
        ports: {type: array, maxItems: 4, items: {type: object, properties: {name: *text}}}
      x-kubernetes-validations:
        - rule: "size(self.ports.filter(p, p.name == 'web').map(p, p.name)) < 2"
  field of an item:
    witness: [refused]
    spec:
      properties:
        ports: {type: array, maxItems: 4, items: {type: object, properties: {name: *text}}}
      x-kubernetes-validations: [{rule: "self.ports.all(p, p.name.startsWith('p'))"}]
  key of a map:
    witness: [refused]
    field:
      type: object
      additionalProperties: *text
      x-kubernetes-validations: [{rule: "self['app'] != 'system'"}]
  first item of a list:
    witness: [refused]
    field: {type: array, items: *text, x-kubernetes-validations: [{rule: "self[0] != 'x'"}]}
  required but nullable:
    witness: [refused]
    spec:
      required: [paused]
      properties: {paused: {type: boolean, nullable: true}}
      x-kubernetes-validations: [{rule: "!self.paused"}]
  null for an absent field that may be left out:
    witness: [refused]
    spec:
      properties: {tls: &block {type: object, properties: {key: *text}}}
      x-kubernetes-validations: [{rule: "self.tls == null || has(self.tls.key)"}]
  an item that has other content:
    witness: [refused]
    field:
      type: array
      maxItems: 4
      items:
        type: object
        properties: {name: *text, protocol: *text}
        x-kubernetes-validations: [{rule: "self.protocol != 'UDP'"}]
  no update is possible without the field:
    witness: [accepted, refused]
    spec:
      properties: {disk: *text}
      x-kubernetes-validations: [{rule: self.disk == oldSelf.disk}]
  one field that may be empty:
    witness: [refused]
    spec:
      properties: {replicas: *whole}
      x-kubernetes-validations: [{rule: self.replicas <= 5}]
  a bound that is optional:
    witness: [refused]
    spec:
      required: [low]
      properties: {low: *whole, high: *whole}
      x-kubernetes-validations: [{rule: self.low <= self.high}]
  a range with an end that is called optional:
    witness: [refused]
    field:
      type: object
      properties: {low: *whole, high: {<<: *whole, description: "If omitted, there is no limit."}}
      x-kubernetes-validations: &ordered [{rule: self.low <= self.high}]
  a range with one required end:
    witness: [refused]
    field: {type: object, required: [low], properties: {low: *whole, high: *whole}, x-kubernetes-validations: *ordered}
  a range with no required end:
    witness: [refused]
    field: {type: object, properties: {low: *whole, high: *whole}, x-kubernetes-validations: *ordered}

DemandedField:
  a block that may not be empty, where nothing is required:
    witness: [refused]
    spec:
      properties: {chart: {type: object, required: [name], properties: {name: *text, path: *text}}}
      x-kubernetes-validations: [{rule: "!has(self.chart.path)"}]
  the only field tested:
    witness: [refused]
    spec:
      properties: {name: *text}
      x-kubernetes-validations: [{rule: "self.name.startsWith('p')"}]
  the message says so:
    witness: [refused]
    spec:
      required: [low]
      properties: {low: {type: integer, minimum: 1}, high: *whole}
      x-kubernetes-validations: [{rule: self.low <= self.high, message: high is missing or too low}]
  only the other side has a fallback:
    witness: [refused]
    spec:
      properties: {low: *whole, high: *whole}
      x-kubernetes-validations: [{rule: "self.high >= (has(self.low) ? self.low : 1)"}]
  the discriminator of a bare union:
    witness: [refused]
    spec:
      properties: {type: {type: string, enum: [File, Socket]}, file: *block}
      x-kubernetes-validations: [{rule: "self.type != 'File' || has(self.file)"}]

EscapableRule:
  optional field:
    witness: &escape [accepted, refused, accepted, accepted]
    field: &immutable {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}
  optional field of an optional parent:
    witness: *escape
    field: {type: object, properties: {disk-id: *immutable}}
  a block that is held whole:
    witness: *escape
    field: {<<: [*block, {x-kubernetes-validations: [{rule: self == oldSelf}]}], description: It cannot be removed.}
  described as optional: {witness: *escape, field: {<<: *immutable, description: It may be unset.}}
  only grows:
    witness: *escape
    field: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}
  required but nullable:
    witness: *escape
    spec: {required: [id], properties: {id: {<<: *immutable, nullable: true}}}
  field of a keyed item:
    witness: *escape
    field:
      type: array
      maxItems: 4
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [name]
      items:
        type: object
        required: [name]
        properties: {name: *text, id: {<<: *immutable, maxLength: 8}}

RuleInTemplate:
  escapable:
    witness: *escape
    spec: {properties: {template: {type: object, properties: {spec: {type: object, properties: {id: *immutable}}}}}}
  unguarded:
    witness: [refused]
    spec:
      properties:
        jobTemplate:
          type: object
          properties:
            spec: {type: object, properties: {zone: *text}, x-kubernetes-validations: [{rule: "self.zone != 'a'"}]}

EscapableByParent:
  a block of which one field is held:
    witness: *escape
    field:
      type: object
      required: [region]
      properties: {region: *text, secret: *text}
      x-kubernetes-validations: [{rule: self.region == oldSelf.region}]
  a list whose items keep their names:
    witness: *escape
    field:
      type: array
      maxItems: 4
      items: {type: object, required: [name], properties: {name: *text}}
      x-kubernetes-validations: [{rule: "oldSelf.all(old, self.exists(new, new.name == old.name))"}]
  optional parent:
    witness: *escape
    field: {type: object, required: [id, zone], properties: {id: *immutable, zone: *immutable}}
  parent of a default:
    witness: *escape
    field: {type: object, properties: {zone: {<<: *immutable, default: a}}}

ValueNotInEnum:
  wrong case:
    witness: [accepted]
    spec:
      required: [mode]
      properties: {mode: &mode {type: string, enum: [Push, Pull]}, source: *text}
      x-kubernetes-validations: [{rule: "self.mode != 'pull' || has(self.source)"}]
  misspelt in a list, so that a right object is refused:
    witness: [refused]
    spec:
      properties: {mode: *mode, source: *text}
      x-kubernetes-validations:
        - rule: "!has(self.source) || self.?mode.orValue('None') in ['None', 'Pulll']"
  nothing like it:
    witness: [refused]
    spec:
      required: [mode]
      properties: {mode: *mode, source: *text}
      x-kubernetes-validations: [{rule: "'Mirror' == self.mode ? has(self.source) : true"}]

UnmatchablePattern:
  single quotes: {witness: [refused], field: {type: string, pattern: "'^[0-9]+[KMG]$'"}}
  slashes: {witness: [refused], field: {type: string, pattern: '/^\p{L}+$/'}}
  quotes and no anchors: {witness: [refused], field: {type: string, pattern: "'https://.+'"}}
  trailing space: {witness: [refused], field: {type: string, pattern: "^[a-z]+$ "}}
  text after the end: {witness: [refused], field: {type: string, pattern: "^a$b+"}}
  longer than allowed: {witness: [refused], field: {type: string, maxLength: 8, pattern: "^[a-f]{40}$"}}
  shorter than allowed: {witness: [refused], field: {type: string, minLength: 4, pattern: "^[a-f]{2,3}$"}}
  doubled backslashes: {witness: [refused], field: {type: string, pattern: '^\\d+\\.\\d+$'}}

LoosePattern:
  A-z: {witness: [accepted], field: {type: string, pattern: "^[A-z]+$"}}
  0-Z: {witness: [accepted], field: {type: string, pattern: "^x-[0-Z]{3}$"}}
  hyphen in a list: {witness: [accepted], field: {type: string, pattern: "^[a-z0-9.-_]+$"}}
  two branches: {witness: [accepted], field: {type: string, pattern: "^daily|weekly$"}}
  three branches and a flag: {witness: [accepted], field: {type: string, pattern: "(?i)(^a+$|b|^c$)"}}
  no anchors: {witness: [accepted], field: {type: string, pattern: "([a-z][-a-z0-9]*)?"}}
  examples that fit: {witness: [accepted], field: {type: string, pattern: "[a-z]+-[0-9]", description: "A zone, such as west-1 or east-2."}}

LaxPattern:
  below a deprecated field:
    witness: [accepted]
    field: {type: object, description: "Deprecated: use routes.", properties: {name: {type: string, pattern: "[a-z]+"}}}

DeadEnumValue:
  too long: {witness: [refused], field: {type: string, maxLength: 4, enum: [hot, archive]}}
  against the pattern: {witness: [refused], field: {type: string, pattern: "^[a-z]+$", enum: [a, B, C]}}
  out of bounds: {witness: [refused], field: {type: integer, minimum: 1, enum: [0, 1]}}
  of another type: {witness: [refused], field: {type: string, enum: [Auto, true]}}
  on a list: {witness: [refused], field: {type: array, items: *text, enum: [a, b]}}
  against a rule:
    witness: [refused]
    field: {type: string, enum: [a, bcd], x-kubernetes-validations: [{rule: size(self) < 3}]}

NoValidValue:
  crossed bounds: {witness: [refused], field: {type: integer, minimum: 10, maximum: 1}}
  excluded bound: {witness: [refused], field: {type: number, minimum: 1, maximum: 1, exclusiveMaximum: true}}
  crossed sizes: {witness: [refused], field: {type: array, items: *text, minItems: 2, maxItems: 1}}
  zero factor: {witness: [refused], field: {type: integer, multipleOf: 0}}
  misspelt required field: {witness: [refused], field: {type: object, required: [Name], properties: {name: *text}}}
  undeclared required field: {witness: [refused], field: {type: object, required: [id], properties: {name: *text}}}
  bound outside its format, in a later release: {field: &wide {type: integer, format: int32, maximum: 4294967295}}
  bound outside its format: {witness: [refused], release: "1.36", field: *wide}
  maximum that overflows: {field: {type: integer, format: int64, maximum: 9223372036854775807}}
  maximum of a number that overflows: {field: {type: number, maximum: 1.0e+19}}

IgnoredKeyword:
  minimum that overflows: {field: {type: number, minimum: 1.0e+19}}
  format that its examples have:
    witness: [accepted]
    field: {type: array, format: ipv4, items: *text, description: "Servers, for example, 192.0.2.1."}
  maxLength on a list: {witness: [accepted], field: {type: array, maxLength: 2, items: *text}}
  maxItems on a map: {witness: [accepted], field: {type: object, maxItems: 2, additionalProperties: *text}}
  minimum on a string: {witness: [accepted], field: {type: string, minimum: 1}}
  pattern on a list: {witness: [accepted], field: {type: array, pattern: ^a$, items: *text}}
  format on a map: {witness: [accepted], field: {type: object, format: uri, additionalProperties: *text}}
  maximum on a list of numbers: {witness: [accepted], field: {type: array, maximum: 9, items: *whole}}
  required on a list:
    witness: [accepted]
    field: {type: array, required: [name], items: {type: object, properties: {name: *text}}}
  pattern on a number: {field: {type: integer, pattern: "^[0-9]$"}}
  exclusive without a bound: {field: {type: integer, exclusiveMinimum: true}}

UnknownFormat:
  one wrong letter: {witness: [accepted], field: {type: string, format: url}}
  misspelt: {witness: [accepted], field: {type: string, format: dateTime}}
  a pattern: {witness: [accepted], field: {type: string, format: "^[a-z]+$"}}
  too new: {witness: [accepted], field: {type: string, format: k8s-short-name}}

IdleKeyword:
  format that would refuse an example:
    field: {type: array, format: ipv6, items: *text, description: "Addresses, for example, 192.0.2.1/24."}
  pattern that would refuse a default: {field: {type: array, pattern: ^a$, items: *text, default: [b]}}
  unknown format: {witness: [accepted], field: {type: string, format: dns-name}}
  format of a number: {release: "1.36", field: {type: integer, format: uint32}}
  items that are not limited: {field: {type: object, items: {type: string}}}
  a size of at least zero: {field: {type: array, minimum: 0, items: *text}}

SetOfNonScalars:
  objects:
    field:
      type: array
      x-kubernetes-list-type: set
      items: {type: object, x-kubernetes-map-type: atomic, properties: {name: *text}}

Nothing:
  guarded on either side:
    spec:
      properties: {zone: *text, size: {type: integer, default: 1}}
      x-kubernetes-validations:
        - rule: "!has(self.zone) || self.zone != ''"
        - rule: self.zone != 'a' || !has(self.zone)
        - rule: self.?zone.orValue('') != 'b' && self.size > 0
  the error is the refusal that was meant:
    spec:
      required: [provider]
      properties: {provider: *text, region: *text}
      x-kubernetes-validations:
        - rule: self.provider != 'aws' || size(self.region) > 0
          message: region is required when provider is aws
  the test asks for the field:
    spec:
      properties: {update: *text, strategy: *text, patches: {type: array, items: *text}}
      x-kubernetes-validations:
        - rule: "!has(self.update) || self.strategy == 'Rolling'"
        - rule: "has(self.update) ? self.patches.size() > 0 : true"
        - rule: 0 < size(self.patches)
  null stands for absent:
    spec:
      properties: {ipv4: *block, ipv6: *block}
      x-kubernetes-validations: [{rule: self.ipv4 != null || self.ipv6 != null}]
  the rule refuses the zero that a Go client leaves out:
    spec:
      properties: {host: *text, port: *whole}
      x-kubernetes-validations: [{rule: self.port > 0 && self.port < 65536}]
  only an empty item is refused:
    field:
      type: array
      maxItems: 4
      items:
        type: object
        properties: {type: {type: string, enum: [File]}, file: *block}
        x-kubernetes-validations: [{rule: "self.type == 'File' ? has(self.file) : !has(self.file)"}]
  only a part with no spec is refused:
    field:
      type: object
      properties: {name: *text, spec: *block}
      x-kubernetes-validations: [{rule: "!has(self.spec.key)"}]
  deprecated, and so meant to be removed:
    field: {<<: *immutable, description: "Deprecated: use receivers."}
  the rule allows one value:
    spec:
      properties: {apiGroup: *text}
      x-kubernetes-validations: [{rule: "self.apiGroup == 'example.com'"}]
  guarded by a size:
    field: {type: array, items: *text, x-kubernetes-validations: [{rule: "size(self) != 2 || self[0] != self[1]"}]}
  another rule asks for the field:
    spec:
      properties: {zone: *text}
      x-kubernetes-validations: [{rule: has(self.zone)}, {rule: "self.zone != ''"}]
  immutable and required: {spec: {required: [id], properties: {id: *immutable}}}
  immutable with a default: {field: {<<: *immutable, default: a}}
  immutable and guarded:
    spec:
      properties: {id: *immutable}
      x-kubernetes-validations: [{rule: has(self.id) == has(oldSelf.id)}]
  may be cleared:
    field: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable but may be cleared}]}
  described as removable: {field: {<<: *immutable, description: "Immutable, but can be\nremoved."}}
  a described way out: {field: {<<: *immutable, description: Unset this field to detach the disk.}}
  a parent that is described as removable:
    field: {type: object, description: It may be removed., required: [id], properties: {id: *immutable}}
  the largest maximum that does not overflow: {field: {type: integer, maximum: 9223372036854775295}}
  only spares old values:
    field: {type: string, x-kubernetes-validations: [{rule: self == oldSelf || size(self) < 4}]}
  a retired value: {field: {<<: *mode, x-kubernetes-validations: [{rule: "self != 'Push'"}]}}
  a value of the past:
    spec:
      required: [mode]
      properties: {mode: {<<: *mode, x-kubernetes-validations: [{rule: "oldSelf == 'Old' || self != ''"}]}}
  patterns as meant:
    spec:
      properties:
        a: {type: string, pattern: "^$|^[a-z]+$"}
        b: {type: string, pattern: "^(a|b)(/|$)"}
        c: {type: string, pattern: '^[!-~]+[a-z.\-_]$'}
        d: {type: string, pattern: '\S+'}
        e: {type: string, pattern: "(?m)^a$\n^b$"}
        f: {type: string, pattern: '^([^"\\]|\\.)*$'}
        g: {type: string, pattern: "^a{,2}[$^]$", minLength: 6}
        h: {type: string, pattern: "^https://", minLength: 20}
  a loose pattern that an enum holds tight: {field: {type: string, pattern: "^a|b$", enum: [a, b]}}
  also in its right place: {field: {type: array, pattern: ^a$, minLength: 0, items: {type: string, pattern: ^a$}}}
  integer or string: {field: {x-kubernetes-int-or-string: true, maxLength: 4, maximum: 9}}
  warnings of later releases: {spec: {properties: {b: {type: integer, format: uint32}}}}
