"""For each row of the release table, an input whose answer changes there."""

from dataclasses import dataclass, field

from tests.schema.install.samples import SHORT, TEXT, array, crd_with_root, messages, record, ruled
from tests.schema.tables.model import INTEGER, NUMBER, keyed_by, set_of
from upgradegate import Validator
from upgradegate._kube.cel.features import CelFeature
from upgradegate._kube.releases import Feature
from upgradegate._schema.install.verdict import lint_crd

ACCEPTED = "accepted"
UNDECLARED = "undeclared reference"
OVER_BUDGET = "exceeds budget"
WORDS = array(SHORT, maxItems=5)
NAME_IN_TAGS = "self.spec.all(tag, tag.contains(self.metadata.name))"
TAGS = array({**TEXT, "maxLength": 63}, maxItems=100)


@dataclass(frozen=True)
class Boundary:
    """`before` and `after` are words of the answer. With no `value`, only the CRD is written."""

    feature: Feature | CelFeature
    schema: dict
    before: str
    after: str
    value: object = None
    metadata: dict = field(default_factory=dict)
    root: dict = field(default_factory=dict)
    version: dict = field(default_factory=dict)
    status: dict = field(default_factory=dict)

    @property
    def crd(self):
        crd = crd_with_root(record(spec=self.schema) | self.root, **self.version)
        return crd | {"status": self.status}

    def object_for(self, crd):
        return {
            "apiVersion": f"{crd['spec']['group']}/v1",
            "kind": crd["spec"]["names"]["kind"],
            "metadata": {"name": "a", "namespace": "default", **self.metadata},
            "spec": self.value,
        }

    def our_answer(self, release):
        crd = self.crd
        said = [*map(str, lint_crd(crd, release).refused_fields), *messages(crd, release)]
        if not said and self.value is not None:
            result = Validator(crd, kube_version=str(release)).create(self.object_for(crd))
            said = [*map(str, result.errors), *result.warnings]
        return "\n".join(said) or ACCEPTED

    def words_in(self, answer):
        return [words for words in (self.before, self.after) if words in answer]


def _rule(feature, schema, rule, before, after=ACCEPTED, value=None):
    return Boundary(feature, ruled(schema, rule), before, after, value)


def _number(schema, value, after, before=ACCEPTED):
    return Boundary(Feature.NUMBER_FORMATS, schema, before, after, value)


def _stricter(rule, value, before, after):
    return _rule(CelFeature.STRICTER_ARGUMENTS, INTEGER, rule, before, after, value)


def _owned_by(before, after, **owner):
    owners = [{"apiVersion": "v1", "kind": "Pod", "name": "a", "uid": "1"} | owner]
    return Boundary(
        Feature.INDEXED_OWNER_ERRORS, TEXT, before, after, "a", {"ownerReferences": owners}
    )


def _by_value(schema, rule, value, before, after):
    return _rule(
        Feature.UNORDERED_LISTS_BY_VALUE, schema | {"maxItems": 2}, rule, before, after, value
    )


BOUNDARIES = [
    _rule(CelFeature.NETWORK_LIBRARY, SHORT, "isIP(self)", UNDECLARED),
    _rule(
        CelFeature.FORMAT_STRINGS_CHECKED,
        SHORT,
        "'%d'.format([self]) != ''",
        ACCEPTED,
        "decimal clause",
    ),
    Boundary(
        Feature.CLOSED_OBJECTS_IN_JUNCTORS,
        record(a=TEXT) | {"not": {"additionalProperties": False}},
        "must be undefined to be structural",
        ACCEPTED,
    ),
    Boundary(
        Feature.SELECTABLE_FIELDS,
        TEXT,
        ACCEPTED,
        "is an invalid path",
        version={"selectableFields": [{"jsonPath": ".other"}]},
    ),
    _rule(CelFeature.FORMAT_LIBRARY, SHORT, "format.named(self).hasValue()", UNDECLARED),
    _rule(
        CelFeature.KEYWORDS_AS_FIELDS,
        record(namespace=TEXT),
        "has(self.namespace)",
        "undefined field",
    ),
    _rule(CelFeature.COST_OF_LIBRARY_VALUES, SHORT, "quantity(self) == quantity('1')", OVER_BUDGET),
    _rule(CelFeature.COST_OF_LIBRARY_VALUES, SHORT, "url(self) != url('/')", OVER_BUDGET),
    _rule(CelFeature.CHECK_SKIPS_COMPUTED_FORMATS, SHORT, "self.format([1]) != ''", "crashes"),
    _rule(
        CelFeature.SEARCH_PAST_THE_END, SHORT, "self.indexOf('a') < 0", "out of range: 0", value=""
    ),
    _rule(
        CelFeature.SEARCH_PAST_THE_END,
        SHORT,
        "self.indexOf('a', 1) < 0",
        "out of range: 1",
        value="a",
    ),
    Boundary(
        Feature.ONE_WORDING_FOR_TOO_LONG, SHORT, "longer than 10", "more than 10 bytes", "a" * 11
    ),
    _rule(
        CelFeature.CHAINED_OPT_MAP,
        WORDS,
        "self[?0].optMap(w, w).optMap(w, true).orValue(true)",
        "incompatible type",
    ),
    Boundary(
        Feature.FINALIZER_PATH_ADVICE,
        TEXT,
        "name to avoid",
        "including a path",
        "a",
        {"finalizers": ["a.b"]},
    ),
    _rule(CelFeature.TWO_VARIABLE_MACROS, WORDS, "self.all(i, word, i < 3)", UNDECLARED),
    _rule(CelFeature.OPTIONAL_LIST_FUNCTIONS, WORDS, "self.first().hasValue()", UNDECLARED),
    _rule(
        CelFeature.CONTAINS_ANY_SUBNET,
        SHORT,
        "cidr('::/8').containsCIDR(self)",
        "failed rule",
        value="::1/128",
    ),
    _rule(CelFeature.COST_FOLLOWS_SIZES, SHORT, "dyn(self).contains('a')", OVER_BUDGET),
    _rule(CelFeature.SEMVER_LIBRARY, SHORT, "isSemver(self)", UNDECLARED),
    _rule(
        CelFeature.LAST_INDEX_IN_EMPTY_STRING,
        SHORT,
        "self.lastIndexOf('a') < 0",
        "out of range: -1",
        value="",
    ),
    Boundary(Feature.JSON_VALUES_IN_ERRORS, WORDS | {"enum": [["a"]]}, '{"b"}', '["b"]', ["b"]),
    Boundary(
        Feature.SHORTER_ERROR_DETAILS,
        ruled(TEXT, "true", fieldPath=".a"),
        "fieldPath must be a valid",
        '".a": must be a valid',
    ),
    _rule(
        Feature.NULL_FIELDS_COMPARE_EQUAL,
        record(a=TEXT | {"nullable": True}),
        "self == self",
        "failed rule",
        value={"a": None},
    ),
    Boundary(
        Feature.NAME_FORMATS_IN_DEFAULTS,
        TEXT | {"format": "k8s-short-name", "default": "A"},
        ACCEPTED,
        'must be of type k8s-short-name: "A"',
    ),
    _rule(
        Feature.MAX_LENGTH_BOUNDS_INT_OR_STRING,
        {"x-kubernetes-int-or-string": True, "maxLength": 10},
        "self.contains(self)",
        OVER_BUDGET,
    ),
    _rule(CelFeature.LISTS_EXTENSION, WORDS, "self.distinct() == self", UNDECLARED),
    Boundary(
        CelFeature.LABEL_KEY_WORDING,
        TEXT,
        "63 characters",
        "63 bytes",
        "a",
        {"labels": {"a": "b" * 64}},
    ),
    _rule(
        CelFeature.LABEL_KEY_WORDING,
        SHORT,
        "format.qualifiedName().validate(self).value()[0].startsWith('a valid label key')",
        "failed rule",
        value="a/b/c",
    ),
    Boundary(
        Feature.NAME_FORMATS,
        TEXT | {"format": "k8s-short-name"},
        ACCEPTED,
        "of type k8s-short-name",
        "a.b",
    ),
    Boundary(
        Feature.NAME_FORMATS,
        TEXT | {"format": "k8s-long-name"},
        ACCEPTED,
        "of type k8s-long-name",
        "A",
    ),
    _rule(Feature.VALUES_IN_RULE_ERRORS, INTEGER, "false", 'value: "integer": f', "value: 7: f", 7),
    _rule(Feature.VALUES_IN_RULE_ERRORS, WORDS, "false", 'value: "array": f', "value: f", []),
    Boundary(
        Feature.CRD_OBSERVED_GENERATION,
        TEXT,
        'unknown field "status.conditions[0].observedGeneration"',
        ACCEPTED,
        status={"observedGeneration": 1, "conditions": [{"observedGeneration": 1}]},
    ),
    _number(
        INTEGER | {"format": "int32"},
        2**31,
        "Checked value must be of type integer with format int32 in spec",
    ),
    _number(NUMBER | {"format": "float"}, 1e39, "of type number with format float"),
    _number(
        INTEGER | {"format": "int32", "maximum": 2**32 - 1},
        1,
        "Maximum boundary value must be of type integer with format int32",
    ),
    _number(INTEGER | {"format": "int32"}, True, "of type int32", before="of type integer"),
    Boundary(
        Feature.MAC_WITHOUT_SEPARATORS,
        TEXT | {"format": "mac"},
        "of type mac",
        ACCEPTED,
        "010203040506",
    ),
    Boundary(
        Feature.EXAMPLES_ARE_STRUCTURAL,
        TEXT,
        ACCEPTED,
        "must not specify anything other than name",
        root=record(metadata={"type": "object", "example": {}}),
    ),
    Boundary(
        Feature.NEAREST_WHOLE_NUMBER, NUMBER | {"multipleOf": 0.01}, "multiple of", ACCEPTED, 0.29
    ),
    _rule(CelFeature.BACKQUOTED_FIELDS, record(a=TEXT), "has(self.`a`)", "compilation failed"),
    _rule(
        CelFeature.COST_OF_AFFIX,
        TEXT,
        "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10].all(n, self.startsWith('a'))",
        "actual cost limit exceeded",
        value="a" * 10**6,
    ),
    _rule(CelFeature.COST_OF_GLOBAL_MATCHES, TEXT, "matches(self, self)", ACCEPTED, OVER_BUDGET),
    _stricter(
        "duration(self) > duration('0s')", 1, "type conversion error", "no matching overload"
    ),
    _stricter("'a'.indexOf('', self) == 1", 5, "failed rule", ACCEPTED),
    _stricter("lists.range(-1).size() == self", 0, ACCEPTED, "must be non-negative"),
    Boundary(
        Feature.BOUNDED_RESOURCE_NAMES,
        TAGS,
        OVER_BUDGET,
        ACCEPTED,
        root=ruled({}, NAME_IN_TAGS),
    ),
    _by_value(set_of(NUMBER), "self == self", [1], "failed rule", ACCEPTED),
    _by_value(set_of(SHORT), "self == ['a', 'a']", ["a", "b"], ACCEPTED, "failed rule"),
    _by_value(
        keyed_by("a"),
        "self == self.map(each, self[0])",
        [{"a": "1"}, {"a": "2"}],
        ACCEPTED,
        "failed rule",
    ),
    _owned_by("ownerReferences.uid: Invalid", "ownerReferences[0].uid: Required", uid=""),
    _owned_by("version must not be empty", "must be <group>/<version>", apiVersion="a/"),
]
