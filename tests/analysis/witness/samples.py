"""Specs that each need another part of the search, and checks on what it finds."""

from tests.support.crds import widget_crd, with_fields
from upgradegate._analysis.witness.constraints import constraints_of
from upgradegate._analysis.witness.search import Search
from upgradegate._kube.files.reading import read_text
from upgradegate._kube.files.writing import dump_yaml
from upgradegate._schema.definition import Crd
from upgradegate._schema.outcome import RULES_NOT_CHECKED


def ruled(schema, *rules, **options):
    return {**schema, "x-kubernetes-validations": [{"rule": rule, **options} for rule in rules]}


def text(**keywords):
    return {"type": "string", "maxLength": 300, **keywords}


def choice(*values):
    return {"type": "string", "enum": list(values)}


def list_of(items, **keywords):
    return {"type": "array", "items": items, "maxItems": 8, **keywords}


def keyed_list(items, key):
    keywords = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": [key]}
    return list_of({**items, "required": [key]}, **keywords)


NUMBER = {"type": "integer"}
TRIO = with_fields(a=NUMBER, b=NUMBER, c=NUMBER)
EITHER = [{"required": ["a"]}, {"required": ["b"]}]
UNION = ruled(
    {**with_fields(type=choice("A", "B"), a=NUMBER, b=text(minLength=2)), "required": ["type"]},
    "self.type == 'A' ? has(self.a) : !has(self.a)",
    "has(self.b) == (self.type == 'B')",
)

# Each constraint of each of these can fail with no other.
FIELDS = {
    "bounds": {**NUMBER, "minimum": 10, "maximum": 90, "multipleOf": 5},
    "fraction": {"type": "number", "minimum": 0, "exclusiveMinimum": True, "maximum": 0.5},
    "longPattern": text(pattern="^id-[0-9a-f]+$", minLength=20),
    "goPattern": text(pattern=r"(?i)^\p{L}[[:digit:]]{2}\Q.*\E\z"),
    "time": {"type": "string", "format": "date-time"},
    "aSet": list_of(text(pattern="^[A-Z]+$"), minItems=2, **{"x-kubernetes-list-type": "set"}),
    "either": {**TRIO, "oneOf": EITHER},
    "notBoth": {**TRIO, "not": {"required": ["a", "b"]}, "minProperties": 1},
    "few": {**TRIO, "maxProperties": 2},
    "bytes": ruled(
        text(format="byte"), "string(self).startsWith('(')", "string(self).endsWith(')')"
    ),
    "nested": {**TRIO, "allOf": [{"oneOf": [{"not": {"anyOf": EITHER}}, *EITHER]}]},
    "union": UNION,
    "count": ruled(TRIO, "[has(self.a), has(self.b), has(self.c)].filter(x, x).size() == 2"),
    "cases": ruled(
        TRIO,
        "has(self.a) && !has(self.b) || !has(self.a) && has(self.b) "
        "|| !has(self.a) && !has(self.b)",
    ),
    "notAll": ruled(
        with_fields(**dict.fromkeys("abcde", NUMBER)),
        " + ".join(f"(has(self.{name}) ? 1 : 0)" for name in "abcde") + " < 5",
    ),
    "entry": ruled(
        {"type": "object", "additionalProperties": NUMBER, "maxProperties": 4},
        "self.all(key, value, key != 'x' || value != 7)",
    ),
    "order": ruled(TRIO, "!has(self.a) || !has(self.b) || self.a + 7 <= self.b"),
    "optional": ruled(TRIO, "self.?a.orValue(0) != 42"),
    "url": ruled(text(), "isURL(self) && url(self).getScheme() == 'https'"),
    "cidr": ruled(text(), "isCIDR(self)", "!isCIDR(self) || cidr(self).prefixLength() <= 27"),
    "wait": ruled({"type": "string", "format": "duration"}, "self <= duration('90m')"),
    "segments": ruled(
        text(pattern="^/things/[^/]+/parts$"), "self.split('/')[2].matches('^[0-9]{4}$')"
    ),
    "mapKeys": ruled(
        {"type": "object", "additionalProperties": NUMBER, "maxProperties": 4},
        "self.all(key, !key.startsWith('example.com/'))",
    ),
    "unique": ruled(
        list_of(with_fields(ip=text(pattern="^[0-9.]+$"))),
        "self.all(x, !has(x.ip) || self.exists_one(y, has(y.ip) && x.ip == y.ip))",
    ),
    "atMostOne": ruled(list_of(UNION), "self.filter(x, x.type == 'B').size() <= 1"),
    "sum": ruled(
        {**with_fields(a=list_of(NUMBER), b=list_of(NUMBER)), "required": ["a", "b"]},
        "self.a.size() + self.b.size() <= 14",
    ),
    "immutable": ruled(TRIO, "self == oldSelf"),
    "kept": ruled(TRIO, "!has(oldSelf.a) || has(self.a)"),
    "oneWay": ruled(choice(*"ABCDE"), "oldSelf != 'D' || self != 'E'"),
    "setOnce": ruled(NUMBER, "oldSelf.hasValue() || self == 1", optionalOldSelf=True),
    "inItems": keyed_list(with_fields(name=text(), size=ruled(NUMBER, "self >= oldSelf")), "name"),
}


def crd_from(manifest):
    return Crd(read_text(dump_yaml(manifest), "crd.yaml")[0])


def every_field_crd():
    return crd_from(widget_crd(with_fields(**FIELDS), status=with_fields(**FIELDS)))


def search_of(spec, status=None):
    return Search(crd_from(widget_crd(spec, status)).resource("v1"))


def constraints(search, keyword=None):
    found = constraints_of(search.resource.schema)
    return [each for each in found if keyword in (None, each.keyword)]


def blamed(witness):
    """The constraints that the last write is refused for. Every write before it is accepted."""
    assert [step.accepted for step in witness] == [True] * (len(witness) - 1) + [False]
    errors = witness[-1].result.errors
    return {error.constraint for error in errors if error is not RULES_NOT_CHECKED}


def is_only_for(witness, constraint):
    """What fails inside a junctor counts as the junctor."""
    size = len(constraint.location)
    return {location[:size] for location in blamed(witness)} == {constraint.location}
