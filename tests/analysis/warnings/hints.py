"""Does to a CRD what a hint's words say, as its reader would."""

import copy
import json
import re

from tests.support.crds import loaded
from upgradegate._analysis.witness.constraints import fields_of
from upgradegate._schema.tree import RULES


def with_hint_applied(crd, finding):
    nodes = dict(fields_of(loaded(crd).schemas["v1"]))
    crd = copy.deepcopy(crd)

    def raw_at(field):
        raw = crd
        for part in nodes[field].location:
            raw = raw[part]
        return raw

    field = finding.message.partition(": ")[0]
    raw, hint = raw_at(field), finding.hint
    keyword, index = re.search(r"\.([\w-]+)(?:\[(\d+)\])?(?:\.rule)?$", finding.field).groups()
    entry = raw[keyword][int(index)] if keyword == RULES else None
    if said := re.search("write the rule as `(.*)`$", hint):
        entry["rule"] = said[1]
    elif said := re.match('write "(.*)" in place of "(.*?)"', hint):
        entry["rule"] = entry["rule"].replace(said[2], said[1])
    elif said := re.search("add the rule `(.*)` to (.*)", hint):
        holder = raw_at("" if said[2] == "the root of the schema" else said[2])
        holder.setdefault(RULES, []).append({"rule": said[1]})
    elif said := re.match(r'add "(.*)" to the enum of self(\S+),', hint):
        raw_at(field + said[2])["enum"].append(said[1])
    elif said := re.match("write the (pattern) as `(.*)`", hint) or re.match(
        "write `(.*): (.*)`", hint
    ):
        raw[said[1]] = said[2]
    elif said := re.match(r"raise it above (\d+)", hint):
        raw[keyword] = int(said[1]) + 1
    elif said := re.match(r"rename it to `(\w+)`", hint):
        raw[said[1]] = raw.pop(keyword)
    elif said := re.match(r"move it under `(\w+)`", hint):
        raw[said[1]][keyword] = raw.pop(keyword)
    elif said := re.match("remove (.*) from (the enum|required)", hint):
        raw[keyword] = [each for each in raw[keyword] if each not in json.loads(f"[{said[1]}]")]
    elif said := re.match('did you mean "(.*)"', hint):
        raw[keyword] = [said[1]] if keyword == "required" else said[1]
    else:
        assert hint.startswith("remove it"), hint
        del raw[keyword]
    return crd
