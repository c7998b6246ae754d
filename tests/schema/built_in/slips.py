"""Random writes near the edges of the rules: valid objects and refused examples, each damaged."""

import json
import re
from collections import defaultdict

from tests.schema.built_in.examples import SAMPLES, all_rules, judge, kind_of, read, valid_objects
from upgradegate._kube.objects import deep_copy, value_at
from upgradegate._schema.built_in.table import enforced_in, is_struct
from upgradegate._schema.built_in.write import Written, check_write

NUMBERS = [0, 0, 1, 2, -1, 80, 100, 101, 511, 512, 600, 30080, 65535, 65536]
TEXTS = ["", "", "a", "A", " a", "a ", "1", "*", "/", "a/b", "..", "None", "::1", "010.0.0.9", "a."]
BY_TYPE = {
    "bool": [True, False],
    "int32": NUMBERS,
    "int64": NUMBERS,
    "IntOrString": [*NUMBERS, "", "0", "80", "0%", "00%", "50%", "101%", "http"],
    "Quantity": [0, 1, "-1", "1m", "0.0001", "500m", 0.5, "1Gi", "1024Mi", "2Gi", "1e3"],
    "bytes": ["", "YWJj", "YQ==", "e30=", "bnVsbA==", [97]],
}
KEYS = ["a", "app", "cpu", "memory", "storage", "example.com/gpu", "kubernetes.io/a", "A b", "pods"]


def our_answer(obj, old, release):
    """Our errors. No rule may fail to give an answer."""
    result = check_write(kind_of(obj, release), Written(obj), old and Written(old))
    assert judge(obj, old, release).undecided == []
    return [error.render(release) for error in result.errors]


class Slips:
    def __init__(self, chooser, release, examples):
        self._random, self._release = chooser, release
        self._examples = [each for each in examples if len(json.dumps(each.refused)) < 10_000]
        self._structs, self._words = defaultdict(list), defaultdict(list)
        for obj in [*valid_objects(), *(each.refused for each in self._examples[::3])]:
            for parts, fields in read(obj, release).places:
                self._structs[fields.struct].append(value_at(obj, parts))
        for rule in all_rules():
            self._words[rule.struct] += re.findall(r"'([\w./-]+)'", str(rule.data))
            samples = SAMPLES.get(rule.data.get("format"), ())
            self._words[rule.struct] += [each for each in samples if type(each) is str]

    def next_write(self):
        """An object, and the valid one that it replaces, if any."""
        choice = self._random.choice
        if self._random.random() < 0.5:
            example = choice(self._examples)
            obj, old, near = example.refused, example.old, example.error.path.parts
        else:
            obj, near = choice(valid_objects()), ()
            old = choice([None, obj])
        obj = deep_copy(obj)
        for _ in range(choice([1, 1, 2, 3])):
            self._damage(obj, near)
        return obj, old

    def _damage(self, obj, near):
        """Set or remove one field, most often of a struct that is just above `near`."""
        choice = self._random.choice
        places = [
            place
            for place in read(obj, self._release).places
            if place.parts != ("metadata",) and type(value_at(obj, place.parts)) is dict
        ]
        above = [each for each in places if each.parts == near[: len(each.parts)]]
        parts, fields = choice(choice([places, above[-2:] if near else places]))
        holder, fixed = value_at(obj, parts), () if parts else ("apiVersion", "kind", "metadata")
        if names := sorted(fields.types.keys() - {"status", *fixed}):
            name = choice(choice([names, [each for each in names if each in holder] or names]))
            holder[name] = self._value(fields.types[name], fields.struct, name, holder.get(name))
            if self._random.random() < 0.15:
                del holder[name]

    def _value(self, text, struct, name, now):
        choice = self._random.choice
        if self._random.random() < 0.05:
            return None
        if text[0] == "[":
            item = self._value(text[2:], struct, name, None)
            return choice([[], [item], [item], [*(now or ()), item]])
        if text[0] == "{":
            entry = {choice(KEYS): self._value(text[2:], struct, name, None)}
            return choice([{}, entry, (now or {}) | entry])
        if is_struct(text):
            return deep_copy(choice([{}, *self._random.choices(self._structs[text] or [{}], k=4)]))
        if text != "string":
            return choice(BY_TYPE.get(text, [None]))
        rules = enforced_in(struct, self._release)
        enum = [each for rule in rules if name in rule["field"] for each in rule.get("values", ())]
        return choice(choice([TEXTS, enum or TEXTS, enum or self._words[struct] or TEXTS]))
