"""Random rules over one schema: mostly well typed, now and then not."""

from functools import cache

from tests.schema.install.samples import SHORT, TEXT, array, mapping, record
from upgradegate._kube.cel.checker import types
from upgradegate._kube.cel.checker.environment import declared_functions
from upgradegate._kube.cel.checker.types import BOOL, DYN, INT, STRING, list_of, map_of, optional_of
from upgradegate._kube.cel.features import CelFeature

_ITEM = {**record(name=SHORT, n={"type": "integer"}), "required": ["name"]}
ITEM = types.Type("item")
FIELDS = {
    "s": (SHORT, STRING),
    "long": ({"type": "string", "maxLength": 300}, STRING),
    "free": (TEXT, STRING),
    "choice": ({"type": "string", "enum": ["a", "something-longer-than-ten"]}, STRING),
    "namespace": (SHORT, STRING),
    "i": ({"type": "integer"}, INT),
    "x": ({"type": "number"}, types.DOUBLE),
    "b": ({"type": "boolean"}, BOOL),
    "raw": ({"type": "string", "format": "byte", "maxLength": 45}, types.BYTES),
    "at": ({"type": "string", "format": "date-time"}, types.TIMESTAMP),
    "day": ({"type": "string", "format": "date"}, types.TIMESTAMP),
    "wait": ({"type": "string", "format": "duration"}, types.DURATION),
    "port": ({"x-kubernetes-int-or-string": True, "maxLength": 20}, DYN),
    "words": (array(SHORT, maxItems=7), list_of(STRING)),
    "counts": (array({"type": "integer"}, maxItems=5), list_of(INT)),
    "grid": (array(array(SHORT, maxItems=3), maxItems=4), list_of(list_of(STRING))),
    "labels": (mapping(SHORT, maxProperties=6), map_of(STRING, STRING)),
    "limits": (mapping({"type": "integer"}), map_of(STRING, INT)),
    "item": (_ITEM, ITEM),
    "items": (array(_ITEM, maxItems=9), list_of(ITEM)),
    "many": (array(_ITEM), list_of(ITEM)),
}
SUBJECT = record(**{name: schema for name, (schema, _) in FIELDS.items()})
_LITERALS = {
    BOOL: ["true", "false"],
    INT: ["0", "1", "3", "-1", "40"],
    types.UINT: ["2u"],
    types.DOUBLE: ["1.5"],
    STRING: ["''", "'a'", "'1s'", "'^[a-z]+$'", "'é, or a longer text'", "'%s'", "'('", "'12'"],
    types.BYTES: ["b'ab'"],
    types.NULL: ["null"],
}
_COMMON = [STRING, STRING, STRING, INT, INT, BOOL, ITEM, list_of(STRING), list_of(INT)]
_RARE = [
    *(types.BYTES, types.DOUBLE, types.UINT, types.DURATION, types.TIMESTAMP, types.NULL, DYN),
    *(types.IP, types.CIDR, types.URL, types.QUANTITY, types.SEMVER, types.FORMAT),
    *(map_of(STRING, STRING), optional_of(STRING), optional_of(INT), list_of(ITEM)),
    types.type_of(STRING),
]
_COMPUTED = [
    *((f"{name}(self.s)", getattr(types, name.upper())) for name in ("ip", "cidr", "url")),
    ("quantity(self.long)", types.QUANTITY),
    ("self.?s", optional_of(STRING)),
    ("self.?i", optional_of(INT)),
    ("string", types.type_of(STRING)),
]


_SCOPE = [
    *((f"self.{name}", found) for name, (_, found) in FIELDS.items()),
    *(("self.__namespace__", STRING), ("self.item.name", STRING), *_COMPUTED),
]


def random_rule(rng, release, *, mistakes):
    return _Writer(rng, release, mistakes).write(BOOL, rng.randint(1, 4), _SCOPE)


def rule_for_each_overload(rng, release):
    """Comparing a result with itself makes its size show in the cost."""
    writer = _Writer(rng, release, mistakes=0)
    for signature in _signatures(release):
        call = writer.apply(signature, {}, 0, _SCOPE)
        yield f"({call}) == ({call})"


@cache
def _signatures(release):
    return [
        signature
        for overloads in declared_functions(release.cel).values()
        for signature in overloads
        if ("@" not in signature.name or signature.name == "@in")
        and not any("authorization" in part.name for part in signature.params)
    ]


class _Writer:
    def __init__(self, rng, release, mistakes):
        self.rng, self.release, self.mistakes = rng, release, mistakes

    def any_type(self):
        return self.rng.choice(_COMMON if self.rng.random() < 0.7 else _RARE)

    def write(self, wanted, depth, scope):
        if self.rng.random() < self.mistakes:
            wanted = self.any_type()
        leaves = [text for text, found in scope if found == wanted]
        if leaves and (depth <= 0 or self.rng.random() < 0.2):
            is_literal = wanted in _LITERALS and self.rng.random() < 0.3
            recent = leaves[-1:] * len(leaves) if "self" not in leaves[-1] else []
            return self.rng.choice(_LITERALS[wanted] if is_literal else leaves + recent)
        forms = [self.call] * 5 + [self.special] * 2
        return self.rng.choice(forms)(wanted, depth - 1, scope)

    def call(self, wanted, depth, scope):
        choices = {}
        for signature in _signatures(self.release):
            known = {}
            if _match(signature.result, wanted, known):
                choices.setdefault(signature.name, []).append((signature, known))
        if depth < -3 or wanted == types.NULL:
            return self.rng.choice(_LITERALS.get(wanted, ["self.port"]))
        names = list(choices) + ["_==_"] * (8 if wanted == BOOL else 0)
        if depth < 0:
            names = [name for name in names if not choices[name][0][0].result.is_variable] or names
        return self.apply(*self.rng.choice(choices[self.rng.choice(names)]), depth, scope)

    def apply(self, signature, known, depth, scope):
        args = [self.write(self.fill(param, known), depth, scope) for param in signature.params]
        if signature.is_method:
            return f"({args[0]}).{signature.name}({', '.join(args[1:])})"
        if "_" not in signature.name and signature.name != "@in":
            return f"{signature.name}({', '.join(args)})"
        pattern = "_ in _" if signature.name == "@in" else signature.name
        return pattern.replace("_", "({})").format(*args)

    def fill(self, generic, known):
        if generic.is_variable:
            return known.setdefault(generic, self.any_type())
        return generic._replace(params=tuple(self.fill(param, known) for param in generic.params))

    def special(self, wanted, depth, scope):
        """The syntax that is no library call: literals, selections and macros."""
        if depth < -1:
            return self.call(wanted, depth, scope)

        def part(found, *variables):
            return self.write(found, depth, scope + list(variables))

        def parts(found):
            return [part(found) for _ in range(self.rng.randint(0, 3))]

        rng, name, held = self.rng, f"v{len(scope)}", self.any_type()
        over = rng.choice([list_of(held), list_of(held), map_of(STRING, held)])
        loop = [(name, over.params[0])]
        if self.release.has(CelFeature.TWO_VARIABLE_MACROS) and rng.random() < 0.3:
            loop = [(f"k{name}", INT if over.name == "list" else STRING), (name, held)]
        head = ", ".join(variable for variable, _ in loop)
        first, last = (wanted.params or [held])[0], (wanted.params or [held])[-1]
        quantifier = rng.choice(["all", "exists", "exists_one"])
        mapper = "transformList" if loop[1:] else "map"
        forms = {
            "bool": [
                lambda: f"{part(BOOL)} {rng.choice(['&&', '||'])} {part(BOOL)}",
                lambda: f"has(({part(ITEM)}).name)",
                *[lambda: f"({part(over)}).{quantifier}({head}, {part(BOOL, *loop)})"] * 6,
            ],
            "list": [
                lambda: f"({part(wanted)}).filter({name}, {part(BOOL, (name, first))})",
                lambda: f"({part(over)}).{mapper}({head}, {part(first, *loop)})",
                lambda: f"[{', '.join(parts(first))}]",
            ],
            "map": [
                lambda: "{" + ", ".join(f"{part(first)}: {text}" for text in parts(last)) + "}",
                *[lambda: f"({part(over)}).transformMap({head}, {part(last, *loop)})"]
                * (len(loop) - 1),
            ],
            "optional_type": [
                lambda: f"({part(optional_of(held))}).optMap({name}, {part(first, (name, held))})",
                lambda: f"({part(map_of(STRING, first))}).?key",
            ],
            "string": [
                lambda: f"'%s and %d'.format([{part(held)}, {part(INT)}])",
                lambda: f"({part(ITEM)}).name",
            ],
        }
        selection = [lambda: f"({part(map_of(STRING, wanted))}).key"]
        return rng.choice(forms.get(wanted.name, selection))()


def _match(generic, wanted, known):
    if generic.is_variable:
        return known.setdefault(generic, wanted) == wanted
    return generic.name == wanted.name and all(
        _match(*pair, known) for pair in zip(generic.params, wanted.params, strict=True)
    )
