"""Pairs of small CRDs, each with the code and the field of every finding that it should give."""

from typing import NamedTuple

from tests.support.crds import crd_of, served, widget_crd, with_fields
from upgradegate._schema.tree import (
    EMBEDDED,
    INT_OR_STRING,
    LIST_TYPE,
    MAP_KEYS,
    MAP_TYPE,
    PRESERVES_UNKNOWN,
    RULES,
)

TEXT = {"type": "string", "maxLength": 20}
UUID = {"type": "string", "format": "uuid"}
NUMBER = {"type": "integer"}
OPEN = {"type": "object", PRESERVES_UNKNOWN: True}
PAIR = with_fields(a=NUMBER, b=NUMBER)
MODE = {"type": "string", "enum": ["On", "Off"]}
EITHER = {INT_OR_STRING: True}
EITHER_SPELT = {"anyOf": [NUMBER, {"type": "string"}]}
KEYED = {LIST_TYPE: "map", MAP_KEYS: ["a"]}


class Case(NamedTuple):
    old: dict
    new: dict
    expected: list


def ruled(schema, *rules, **options):
    return {**schema, RULES: [{"rule": rule, **options} for rule in rules]}


def list_of(items, **keywords):
    return {"type": "array", "maxItems": 5, "items": items, **keywords}


def map_of(values):
    return {"type": "object", "additionalProperties": values}


def at_x(old, new, *expected):
    """The schemas of `spec.x`. A finding that names no field is about that one."""
    named = [each if " " in each else f"{each} spec.x" for each in expected]
    return Case(widget_crd(with_fields(x=old)), widget_crd(with_fields(x=new)), named)


def rule(schema, old, new, *expected):
    return at_x(ruled(schema, old) if old else schema, ruled(schema, new), *expected)


def versions(*entries, **spec):
    crd = crd_of("Widget", "example.com", *entries)
    return {**crd, "spec": crd["spec"] | spec}


def version(name, spec=PAIR, **fields):
    return served(name, with_fields(spec=spec, status=with_fields(n=NUMBER)), **fields)


V1, V2 = version("v1"), version("v2")
WITH_A_NULL = version("v1", with_fields(a=NUMBER | {"nullable": True}))
SCALE = {"scale": {"specReplicasPath": ".spec.a", "statusReplicasPath": ".status.n"}}
NAMES = {"kind": "Widget", "plural": "widgets"}
WEBHOOK = {
    "strategy": "Webhook",
    "webhook": {
        "conversionReviewVersions": ["v1"],
        "clientConfig": {"service": {"namespace": "a", "name": "a"}},
    },
}

KEYWORDS = {
    "a higher minimum": at_x(NUMBER | {"minimum": 1}, NUMBER | {"minimum": 5}, "NowRefused"),
    "an exclusive maximum": at_x(
        NUMBER | {"maximum": 5}, NUMBER | {"maximum": 5, "exclusiveMaximum": True}, "NowRefused"
    ),
    "the same range in other words": at_x(
        NUMBER | {"minimum": 1}, NUMBER | {"minimum": 0, "exclusiveMinimum": True}
    ),
    "a coarser multiple": at_x(
        NUMBER | {"multipleOf": 2}, NUMBER | {"multipleOf": 4}, "NowRefused"
    ),
    "a finer multiple": at_x(NUMBER | {"multipleOf": 4}, NUMBER | {"multipleOf": 2}),
    "a narrower pattern": at_x(
        TEXT | {"pattern": "^[a-z]+(-[0-9]+)?$"},
        TEXT | {"pattern": "^[a-z]+(-[0-9]{1,9})?$"},
        "NowRefused",
    ),
    "a wider pattern": at_x(TEXT | {"pattern": "^[a-z]+$"}, TEXT | {"pattern": r"^\w*$"}),
    "a length that the pattern implies": at_x(
        {"type": "string", "pattern": "^a{1,3}$"}, TEXT | {"pattern": "^a{1,3}$", "minLength": 1}
    ),
    "a length that the enum implies": at_x(MODE, MODE | {"maxLength": 3}),
    "a length that the enum breaks": at_x(MODE, MODE | {"maxLength": 2}, "NowRefused"),
    "an enum that loses and gains": at_x(
        MODE, MODE | {"enum": ["On", "Auto"]}, "NowRefused", "NewValue"
    ),
    "bounds on base64": at_x(
        {"type": "string", "format": "byte"},
        TEXT | {"format": "byte", "minLength": 1},
        "NowRefused",
    ),
    "a new format": at_x(TEXT, TEXT | {"format": "ipv4"}, "NowRefused"),
    "a length that a UUID has": at_x(UUID, UUID | {"maxLength": 36}),
    "a length that a UUID passes": at_x(UUID, UUID | {"maxLength": 35}, "NowRefused"),
    "a format that is not checked": at_x(TEXT, TEXT | {"format": "colour"}),
    "a required field": at_x(PAIR, PAIR | {"required": ["a"]}, "NowRefused spec.x.a"),
    "a new and required field": at_x(
        PAIR, with_fields(a=NUMBER, b=NUMBER, c=TEXT) | {"required": ["c"]}, "NowRefused spec.x.c"
    ),
    "a required field with a default": at_x(
        with_fields(), with_fields(a=NUMBER | {"default": 1}) | {"required": ["a"]}
    ),
    "a required field that loses its default": at_x(
        with_fields(a=NUMBER | {"default": 1}) | {"required": ["a"]},
        with_fields(a=NUMBER) | {"required": ["a"]},
        "NowRefused spec.x.a",
    ),
    "a new oneOf": at_x(
        PAIR, PAIR | {"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}, "NowRefused"
    ),
    "an empty not": at_x(TEXT, TEXT | {"not": {}}, "NowRefused"),
    "a not that refuses less": at_x(PAIR | {"not": {}}, PAIR | {"not": {"required": ["a"]}}),
    "a not on an int-or-string": at_x(EITHER, EITHER | {"not": {"enum": ["a"]}}, "NowRefused"),
    "an allOf on an int-or-string": at_x(
        EITHER, EITHER | {"allOf": [EITHER_SPELT, {"maximum": 3}]}, "NowRefused"
    ),
    "an int-or-string that is spelt out": at_x(EITHER, EITHER | EITHER_SPELT),
    "oneOf becomes anyOf": at_x(
        *(PAIR | {name: [{"required": ["a"]}, {"required": ["b"]}]} for name in ("oneOf", "anyOf"))
    ),
    "a default that overfills": at_x(
        PAIR | {"maxProperties": 1},
        with_fields(a=NUMBER, b=NUMBER, c=NUMBER | {"default": 1}) | {"maxProperties": 1},
        "NowRefused",
    ),
}

STRUCTURE = {
    "a removed field": at_x(PAIR, with_fields(a=NUMBER), "DataDropped spec.x.b"),
    "a removed field that is preserved": at_x(PAIR, with_fields(a=NUMBER) | OPEN),
    "another type": at_x(PAIR, TEXT, "NowRefused"),
    "int-or-string becomes text": at_x(EITHER, {"type": "string"}, "NowRefused"),
    "text becomes int-or-string": at_x(TEXT, EITHER, "NewValue"),
    "a number becomes whole": at_x({"type": "number"}, NUMBER, "NowRefused"),
    "no longer nullable": at_x(TEXT | {"nullable": True}, TEXT, "DataDropped"),
    "items that are no longer nullable": at_x(
        list_of(TEXT | {"nullable": True}), list_of(TEXT), "NowRefused spec.x[*]"
    ),
    "now nullable": at_x(TEXT, TEXT | {"nullable": True}, "NewValue"),
    "a nullable enum": at_x(MODE, MODE | {"nullable": True}, "NewValue", "NowRefused"),
    "items that lose their default": at_x(
        list_of(TEXT | {"default": "a"}),
        list_of(TEXT),
        "DefaultChanged spec.x[*]",
        "NowRefused spec.x[*]",
    ),
    "unknown fields are pruned": at_x(OPEN, PAIR, "DataDropped"),
    "an unknown field gets a type": at_x(OPEN, OPEN | with_fields(a=NUMBER), "NowRefused spec.x.a"),
    "unknown fields are pruned beside a required one": at_x(
        OPEN | PAIR | {"required": ["a"]}, PAIR | {"required": ["a"]}, "DataDropped"
    ),
    "unknown fields get a type": at_x(OPEN, map_of(NUMBER), "NowRefused"),
    "an unknown field gets an enum": at_x(
        OPEN, OPEN | with_fields(a={PRESERVES_UNKNOWN: True, "enum": [1]}), "NowRefused spec.x.a"
    ),
    "unknown fields are kept only one level deep": at_x(OPEN, map_of(True), "DataDropped"),
    "an embedded resource's labels are bounded": at_x(
        OPEN | {EMBEDDED: True},
        OPEN | {EMBEDDED: True} | with_fields(metadata=with_fields(labels=map_of(TEXT))),
        "NowRefused spec.x.metadata.labels[*]",
    ),
    "a map of objects becomes an object": at_x(
        map_of(PAIR | {"required": ["a"]}), with_fields(), "DataDropped"
    ),
    "an enum is removed": at_x(MODE, TEXT, "NewValue"),
    "a required key gets a default": at_x(
        list_of(PAIR | {"required": ["a"]}, **KEYED),
        list_of(with_fields(a=NUMBER | {"default": 1}, b=NUMBER), **KEYED),
    ),
    "a map becomes an object": at_x(map_of(NUMBER), PAIR, "DataDropped"),
    "an object becomes a map": at_x(PAIR, map_of(NUMBER)),
    "a map's values are narrowed": at_x(
        map_of(NUMBER), map_of(NUMBER | {"minimum": 1}), "NowRefused spec.x[*]"
    ),
    "an embedded resource": at_x(OPEN, OPEN | {EMBEDDED: True}, "Stuck"),
    "a list becomes a set": at_x(list_of(TEXT), list_of(TEXT, **{LIST_TYPE: "set"}), "NowRefused"),
    "a list becomes a set of objects": at_x(
        *(list_of(PAIR | {MAP_TYPE: "atomic"}, **{LIST_TYPE: each}) for each in ("atomic", "set")),
        "NowRefused",
        "ApplyRefused",
    ),
    "a set becomes a list": at_x(
        list_of(TEXT, **{LIST_TYPE: "set"}), list_of(TEXT), "MergeChanged"
    ),
    "a list loses a key": at_x(
        *(
            list_of(PAIR | {"required": ["a", "b"]}, **KEYED | {MAP_KEYS: keys})
            for keys in (["a", "b"], ["a"])
        ),
        "NowRefused",
    ),
    "an atomic object": at_x(PAIR, PAIR | {MAP_TYPE: "atomic"}, "MergeChanged"),
    "another default": at_x(NUMBER | {"default": 1}, NUMBER | {"default": 2}, "DefaultChanged"),
    "a narrower status": Case(
        widget_crd(PAIR, with_fields(x=TEXT)),
        widget_crd(PAIR, with_fields(x=MODE)),
        ["NowRefused status.x"],
    ),
    "one change in two places": at_x(
        *(
            with_fields(a=with_fields(n=n), b=with_fields(n=n))
            for n in (NUMBER, NUMBER | {"minimum": 1})
        ),
        "NowRefused spec.x.a.n",
    ),
}

FILLED = PAIR | {"required": ["a", "b"]}
ITEMS = list_of(FILLED)
SET = "[has(self.a), has(self.b)].filter(x, x == true).size()"
UNIQUE = "self.all(x, self.exists_one(y, x.a == y.a))"
RULE_CHANGES = {
    "a new rule": rule(FILLED, "", "self.a < self.b", "NowRefused"),
    "a rule that reads an optional field": rule(PAIR, "", "self.a < self.b", "Stuck"),
    "a dropped guard": rule(PAIR, "!has(self.a) || self.a > 0", "self.a > 0", "Stuck"),
    "a field becomes immutable": rule(TEXT, "", "self == oldSelf", "NowRefused"),
    "a number must grow": rule(NUMBER, "self >= oldSelf", "self > oldSelf", "Stuck"),
    "a rule now runs on create": rule(
        NUMBER, "self > 0 && self >= oldSelf", "self > 0", "NowRefused"
    ),
    "a tighter number": rule(NUMBER, "self <= 5", "self < 5", "NowRefused"),
    "the same number": rule(NUMBER, "self <= 5", "6 > self"),
    "a longer duration": rule(
        TEXT, "duration(self) <= duration('1h')", "duration(self) <= duration('2h')"
    ),
    "a wider pattern in a rule": rule(
        TEXT, "self.matches('^[a-z]+$')", "self.matches('^[a-z0-9]+$')"
    ),
    "a pattern becomes a named format": at_x(
        TEXT | {"pattern": "^[a-z]+$"},
        ruled(TEXT, "!format.dns1123Label().validate(self).hasValue()"),
    ),
    "a length that a rule's pattern implies": at_x(
        *(ruled(each, "self.matches('^a+$')") for each in (TEXT, TEXT | {"minLength": 1}))
    ),
    "a pattern becomes a prefix": at_x(
        TEXT | {"pattern": "^a:"}, ruled(TEXT, "self.startsWith('a:')")
    ),
    "a rule about a new value in a list": at_x(
        list_of(MODE),
        ruled(
            list_of(MODE | {"enum": ["On", "Off", "Auto"]}), "!('Auto' in self) || size(self) == 1"
        ),
        "NewValue spec.x[*]",
    ),
    "a member of a union is removed": at_x(
        ruled(
            with_fields(m=MODE, a=NUMBER) | {"required": ["m"]}, "has(self.a) == (self.m == 'On')"
        ),
        with_fields(m=MODE | {"enum": ["Off"]}),
        "DataDropped spec.x.a",
        "NowRefused spec.x.m",
    ),
    "more choices": rule(TEXT, "self == 'a' || self == 'b'", "self in ['a', 'b', 'c']"),
    "an alternative": rule(FILLED, "self.a < self.b", "self.a == 0 || self.b > self.a"),
    "a dropped conjunct": rule(PAIR, "has(self.a) && self.a > 0", "self.a > 0"),
    "optional syntax": rule(PAIR, "!has(self.a) || self.a > 0", "self.?a.orValue(1) > 0"),
    "a renamed variable": rule(ITEMS, "self.exists_one(x, x.a == 1)", "self.exists_one(y,y.a==1)"),
    "a looser test of items": rule(ITEMS, "self.all(x, x.a > 1)", "!self.exists(x, x.a < 0)"),
    "a tighter test of items": rule(
        ITEMS, "self.exists(x, x.a > 1)", "self.all(x, x.a > 1)", "NowRefused"
    ),
    "unique items, where there was one": at_x(list_of(FILLED, maxItems=1), ruled(ITEMS, UNIQUE)),
    "unique items, where there were two": at_x(
        list_of(FILLED, maxItems=2), ruled(ITEMS, UNIQUE), "NowRefused"
    ),
    "a test that the only item can fail": rule(
        list_of(FILLED, maxItems=1), "", "self.all(x, self.exists_one(y, x.a == y.b))", "NowRefused"
    ),
    "a count of fields in other words": rule(PAIR, f"{SET} == 1", "has(self.a) != has(self.b)"),
    "a stricter count of fields": rule(PAIR, f"{SET} <= 1", f"{SET} == 1", "NowRefused"),
    "what the keywords already said": rule(TEXT, "", "size(self) <= 20"),
    "a keyword for what a rule said": at_x(ruled({"type": "string"}, "size(self) < 9"), TEXT),
    "a part of what was immutable": at_x(
        ruled(PAIR, "self == oldSelf"), with_fields(a=ruled(NUMBER, "self == oldSelf"), b=NUMBER)
    ),
    "a rule about a new field": at_x(
        with_fields(a=NUMBER), ruled(PAIR, "!has(self.b) || self.b > self.a")
    ),
    "a rule that a new field's default passes": at_x(
        with_fields(a=NUMBER),
        ruled(with_fields(a=NUMBER, m=MODE | {"default": "On"}), "self.m == 'On' || !has(self.a)"),
    ),
    "a rule about text that the pattern refused": at_x(
        list_of(TEXT | {"pattern": "^a"}), ruled(list_of(TEXT), "!('*' in self) || size(self) == 1")
    ),
    "an immutable duration becomes text": at_x(
        *(ruled(each, "self == oldSelf") for each in (TEXT | {"format": "duration"}, TEXT)),
        "NowRefused",
    ),
    "a rule about a new enum value": at_x(
        with_fields(m=MODE) | {"required": ["m"]},
        ruled(
            with_fields(m=MODE | {"enum": ["On", "Off", "Auto"]}, n=NUMBER),
            "self.m == 'Auto' ? has(self.n) : !has(self.n)",
        ),
        "NewValue spec.x.m",
    ),
    "a default that breaks a rule": at_x(
        *(
            ruled(with_fields(a=NUMBER, b=b), "!(has(self.a) && has(self.b))")
            for b in (NUMBER, NUMBER | {"default": 1})
        ),
        "NowRefused",
        "DefaultChanged spec.x.b",
    ),
    "a lost default that a rule reads": at_x(
        *(ruled(with_fields(a=a), "self.a > 0") for a in (NUMBER | {"default": 1}, NUMBER)),
        "NowRefused",
        "DefaultChanged spec.x.a",
    ),
    "another default of an immutable field": at_x(
        *(ruled(NUMBER | {"default": n}, "self == oldSelf") for n in (1, 2)), "NowRefused"
    ),
    "a first default of an immutable field": at_x(
        *(ruled(each, "self == oldSelf") for each in (NUMBER, NUMBER | {"default": 7})),
        "NowRefused",
    ),
    "a new default in an immutable object": at_x(
        *(
            ruled(with_fields(a=NUMBER, **more), "self == oldSelf")
            for more in ({}, {"b": NUMBER | {"default": 1}})
        )
    ),
    "a change that cannot be decided": rule(
        NUMBER | {"minimum": 0, "maximum": 999}, "", "self * self != 2", "Undecided"
    ),
}


def at_root(**keywords):
    return versions(served("v1", with_fields(spec=PAIR) | keywords))


def flow(needed, status):
    spec = with_fields(**{needed: NUMBER}) | {"required": [needed]}
    root = with_fields(spec=spec, status=status) | WITH_SPEC
    return versions(served("v1", root, subresources={"status": {}}))


WITH_SPEC, UNSERVED = {"required": ["spec"]}, {"served": False}
TRIPLE = with_fields(a=NUMBER, b=NUMBER, c=NUMBER)
NARROW_V1 = version("v1", with_fields(a=NUMBER))
NAMED = ruled({}, "self.metadata.name == 'cluster'")
SHORT_NAME = with_fields(spec=PAIR, metadata=with_fields(name=TEXT))

ENDPOINTS = {
    "the root prunes unknown fields": Case(at_root(**OPEN), at_root(), ["DataDropped"]),
    "one change that sticks, and one that does not": Case(
        versions(served("v1", with_fields(spec=PAIR, status=with_fields(n=NUMBER)))),
        versions(
            served(
                "v1",
                with_fields(spec=PAIR, status=with_fields(n=NUMBER | {"minimum": 1}))
                | {"required": ["spec"]},
            )
        ),
        ["Stuck spec", "NowRefused status.n"],
    ),
    "a rule that fails only without a spec": Case(
        at_root(),
        at_root(**ruled(with_fields(spec=TRIPLE), "!has(self.spec.c) || self.spec.c > 0")),
        ["NeedsSpec"],
    ),
    "a rule that fails with a spec too": Case(
        at_root(), at_root(**ruled({}, "!has(self.spec.a) || self.spec.a > 0")), ["Stuck"]
    ),
    "a spec may no longer be removed": Case(
        at_root(), at_root(**ruled({}, "!has(oldSelf.spec) || has(self.spec)")), ["NeedsSpec"]
    ),
    "a spec that cannot be empty is required": Case(
        *(versions(served("v1", with_fields(spec=FILLED) | it)) for it in ({}, WITH_SPEC)),
        ["NeedsSpec spec"],
    ),
    "a rule requires a spec that may be empty": Case(
        at_root(), at_root(**ruled({}, "has(self.spec)")), ["Stuck"]
    ),
    "anyOf requires a spec that may be empty": Case(
        at_root(), at_root(anyOf=[WITH_SPEC]), ["Stuck"]
    ),
    "a spec is required, where the content could stand beside it": Case(
        *(
            versions(served("v1", with_fields(spec=FILLED, specs=list_of(FILLED)) | it))
            for it in ({}, WITH_SPEC)
        ),
        ["Stuck spec"],
    ),
    "a required status, where no spec suits both": Case(
        flow("a", with_fields(n=NUMBER)),
        flow("b", with_fields(n=NUMBER, m=NUMBER) | {"required": ["m"]}),
        ["DataDropped spec.a", "NowRefused spec.b", "NowRefused status.m"],
    ),
    "an unserved version is removed": Case(
        versions(V2, V1 | UNSERVED), versions(V2), ["MaybeStored"]
    ),
    "an unserved storage version loses a field": Case(
        *(versions(each | UNSERVED, V2, conversion=WEBHOOK) for each in (V1, NARROW_V1)),
        ["DataDropped spec.b"],
    ),
    "an unserved storage version loses a field, with no webhook": Case(
        *(versions(each | UNSERVED, V2) for each in (V1, NARROW_V1)), ["DataDropped spec.b"]
    ),
    "the last storage version loses a field": Case(
        versions(V1 | UNSERVED, V2), versions(V2, NARROW_V1 | UNSERVED), ["DataDropped spec.b"]
    ),
    "a new storage version has a default": Case(
        versions(V1),
        versions(version("v2", with_fields(a=NUMBER | {"default": 1}, b=NUMBER)), V1),
        ["DefaultChanged spec.a"],
    ),
    "a new version with another schema": Case(
        versions(V1),
        versions(V1, version("v2", with_fields(a=TEXT))),
        ["VersionsDiffer spec.b"],
    ),
    "a new version that only adds": Case(versions(V1), versions(V1, version("v2", TRIPLE)), []),
    "a shorter name": Case(at_root(), at_root(**SHORT_NAME), ["NowRefused metadata.name"]),
    "any name again": Case(at_root(**SHORT_NAME), at_root(), []),
    "another fixed name": Case(
        at_root(**NAMED), at_root(**ruled({}, "self.metadata.name == 'main'")), ["Stuck"]
    ),
    "another scope": Case(
        versions(V1), versions(V1, scope="Cluster"), ["UpdateRefused spec.scope"]
    ),
    "another kind": Case(
        versions(V1),
        versions(V1, names=NAMES | {"kind": "Gadget"}),
        ["UpdateRefused spec.names.kind"],
    ),
    "the stored version is removed": Case(
        versions(V1), versions(V2), ["UpdateRefused status.storedVersions[0]"]
    ),
    "another version is removed": Case(versions(V1, V2), versions(V1), ["NotServed"]),
    "a version is unserved": Case(
        versions(V1), versions(V2, V1 | {"served": False}), ["NotServed"]
    ),
    "a new storage version": Case(versions(V1), versions(V2, V1), []),
    "a storage version that lacks a field": Case(
        versions(V1), versions(version("v2", with_fields(a=NUMBER)), V1), ["DataDropped spec.b"]
    ),
    "a storage version that two others lose a field to": Case(
        versions(V1, V2),
        versions(version("v3", with_fields(a=NUMBER)), V1, V2),
        ["DataDropped spec.b"],
    ),
    "a storage version that prunes unknown fields": Case(
        versions(version("v1", OPEN)), versions(V2, version("v1", OPEN)), ["DataDropped spec"]
    ),
    "a storage version that drops a null": Case(
        versions(WITH_A_NULL), versions(V2, WITH_A_NULL), ["DataDropped spec.a"]
    ),
    "a storage version behind a webhook": Case(
        versions(V1),
        versions(version("v2", with_fields(a=NUMBER)), V1, conversion=WEBHOOK),
        ["EndpointChanged spec.conversion"],
    ),
    "one change in two versions": Case(
        versions(V1, V2),
        versions(*(version(name, FILLED | {"required": ["a"]}) for name in ("v1", "v2"))),
        ["NowRefused spec.a"],
    ),
    "a lost short name": Case(
        versions(V1, names=NAMES | {"shortNames": ["w"]}),
        versions(V1),
        ["EndpointChanged spec.names.shortNames"],
    ),
    "a new status subresource": Case(
        versions(V1), versions(version("v1", subresources={"status": {}})), ["DataDropped status"]
    ),
    "no status subresource": Case(
        versions(version("v1", subresources={"status": {}})), versions(V1), ["NotServed status"]
    ),
    "a new scale subresource": Case(
        versions(V1),
        versions(version("v1", subresources=SCALE)),
        ["Stuck spec.a", "Stuck status.n"],
    ),
    "no scale subresource": Case(
        versions(version("v1", subresources=SCALE)), versions(V1), ["NotServed"]
    ),
    "a field is no longer selectable": Case(
        versions(version("v1", selectableFields=[{"jsonPath": ".spec.a"}])),
        versions(V1),
        ["NotServed spec.a"],
    ),
}

CASES = KEYWORDS | STRUCTURE | RULE_CHANGES | ENDPOINTS
