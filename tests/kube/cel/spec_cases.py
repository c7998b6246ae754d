"""The cases of google/cel-spec, read in place."""

import re
from dataclasses import dataclass

from tests.kube.cel.textproto import read_message
from upgradegate._kube.cel.nodes import UInt
from upgradegate._kube.cel.values import Duration, TypeValue, stored_key

ERROR = object()


@dataclass(frozen=True)
class Case:
    name: str
    expression: str
    raw: dict

    @property
    def builds_message(self):
        return bool(re.search(r"TestAllTypes|google\.protobuf\.\w+ *\{", self.expression))

    @property
    def bindings(self):
        return {
            binding["key"][0].decode(): _value(binding["value"][0]["value"][0])
            for binding in self.raw.get("bindings", [])
        }

    @property
    def expected(self):
        if "eval_error" in self.raw:
            return ERROR
        return _value(self.raw["value"][0]) if "value" in self.raw else True


def read_cases(corpus):
    for path in sorted((corpus / "cel-spec").glob("*.textproto")):
        for section in read_message(path.read_text(encoding="utf-8"))["section"]:
            for test in section.get("test", []):
                name = f"{path.stem}/{section['name'][0].decode()}/{test['name'][0].decode()}"
                yield Case(name, test["expr"][0].decode(), test)


def _value(message):
    [(kind, [value])] = message.items()
    return _READERS[kind](value)


def _duration(message):
    [fields] = message["[type.googleapis.com/google.protobuf.Duration]"]
    return Duration(int(fields["seconds"][0]) * 10**9 + int(fields["nanos"][0]))


_READERS = {
    "bool_value": lambda text: text == "true",
    "bytes_value": bytes,
    "double_value": float,
    "int64_value": int,
    "list_value": lambda message: [_value(item) for item in message.get("values", [])],
    "map_value": lambda message: {
        stored_key(_value(entry["key"][0])): _value(entry["value"][0])
        for entry in message.get("entries", [])
    },
    "null_value": lambda _: None,
    "object_value": _duration,
    "string_value": bytes.decode,
    "type_value": lambda name: TypeValue(name.decode()),
    "uint64_value": UInt,
}
