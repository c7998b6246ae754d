"""Asks a server which of its OpenAPI's required fields and enums it enforces.

The OpenAPI is often stricter than the server: a required field has a default, or nothing checks an
enum. And a struct may be checked in one place and not in another. So each struct is sent in every
place where it can be, in an object that has nothing else, and the server's causes are read.
"""

import re
from collections import defaultdict

BOGUS = "Bogus0"


def places(structs, name, trail=()):
    """Yield each struct under `name`, with the struct, field and type of each step to it."""
    yield name, trail
    for field, text in structs[name].items():
        inner = text.lstrip("[]{}").partition(" ")[0]
        if inner in structs and field != "status" and inner not in (each[0] for each in trail):
            yield from places(structs, inner, (*trail, (name, field, text)))


def wrapped(text, value):
    return {"[]": [value], "{}": {"a": value}}.get(text[:2], value)


def skeleton(kind, trail, value):
    for _, field, text in reversed(trail):
        value = {field: wrapped(text, value)}
    api_version, name = kind.split()
    return {"apiVersion": api_version, "kind": name, "metadata": {"name": "a"}} | value


def collection(kind, row):
    (api_version, _), (scope, plural, _) = kind.split(), row.split()
    root = "/api/v1" if api_version == "v1" else f"/apis/{api_version}"
    return f"{root}/{'namespaces/default/' * (scope == 'Namespaced')}{plural}"


def enum_of(schema):
    return schema.get("items", schema).get("enum", [])


def _empty(text):
    return {"string": "", "int32": 0, "int64": 0}.get(text, {"[]": [], "{}": {}}.get(text[:2]))


def _ask_at(causes, fields, schema, trail):
    """Return the rules that one place enforces. `causes` gives the server's for a struct."""
    holder = f"{trail[-1][1]}." if trail else "^"

    def missing(value):
        """The details of the fields that the server misses. It spells some paths its own way."""
        return {
            field: cause["message"].partition("Required value: ")[2] or True
            for cause in causes(value)
            for field in schema.get("required", ())
            if cause.get("reason") == "FieldValueRequired"
            and re.search(f"{holder}{field}$", re.sub(r"\[\w*\]", "", cause.get("field", "")), re.I)
        }

    rules = {}
    if schema.get("required") and (absent := missing({})):
        empties = {field: _empty(fields[field]) for field in absent}
        empty = missing(empties)
        for field, detail in absent.items():
            is_kept = {} if field in empty and empties[field] is not None else {"mayBeEmpty": True}
            rules[f"{field} required"] = {"required": detail} | is_kept
    filled = {field: "a" for field in schema.get("required", ()) if fields[field] == "string"}
    for field, each in schema["properties"].items():
        if values := enum_of(each):
            for cause in causes(filled | {field: wrapped(fields[field], BOGUS)}):
                if BOGUS in cause["message"] and cause.get("reason") != "FieldValueNotFound":
                    listed = cause["message"].partition("supported values: ")[2]
                    values = sorted({*values, *re.findall(r'"([^"]*)"', listed)})
                    step = "[]" if "items" in each else ""
                    rules[f"{field}{step} values"] = {"values": values}
    return rules


def _steps(trail):
    return [f"{struct.rpartition('.')[2]}.{field}" for struct, field, _ in trail]


def _agreed(answers):
    """One rule for all places, with the fields under which it does not hold, or else None."""
    holding = [(steps, rule) for steps, rule in answers if rule]
    shared = {step for steps, _ in holding for step in steps}
    exceptions = {
        next((step for step in steps if step not in shared), None)
        for steps, rule in answers
        if not rule
    }
    if None in exceptions:
        return None
    merged = {key: value for _, rule in reversed(holding) for key, value in rule.items()}
    if "values" in merged:
        merged["values"] = sorted({value for _, rule in holding for value in rule["values"]})
    return merged | ({"except": sorted(exceptions)} if exceptions else {})


def ask(plane, kinds, structs, definitions):
    """Return each struct's rules by name, for the kinds that `plane` serves."""
    answers = defaultdict(list)
    for kind, row in kinds.items():
        for name, trail in places(structs, row.split()[-1]):

            def causes(value, kind=kind, row=row, trail=trail):
                path = f"{collection(kind, row)}?dryRun=All"
                reply = plane.request("POST", path, skeleton(kind, trail, value))
                return reply.body["details"].get("causes", []) if reply.status == 422 else []

            if "properties" in definitions[name]:
                rules = _ask_at(causes, structs[name], definitions[name], trail)
                answers[name].append((_steps(trail), rules))
    found = defaultdict(dict)
    for name, by_place in answers.items():
        for key in {key for _, rules in by_place for key in rules}:
            if rule := _agreed([(steps, rules.get(key)) for steps, rules in by_place]):
                found[name][key] = rule
    return found


def carry_over(before, definitions):
    """Return the rules of a release with no server to ask: the last, less what its OpenAPI eases.

    Kubernetes' repository publishes no enums. Without one, a list of values is left open.
    """
    found = defaultdict(dict)
    for name in before.keys() & definitions.keys():
        for key, rule in before[name].items():
            field = re.match(r"\w+", key)[0]
            if "required" in rule:
                if field in definitions[name].get("required", ()):
                    found[name][key] = rule
            elif values := enum_of(definitions[name].get("properties", {}).get(field, {})):
                found[name][key] = rule | {"values": sorted({*values, *rule["values"]})}
            else:
                found[name][key] = rule | {"open": True}
    return found
