"""What else the server must hold while it judges an object: a CRD, a Namespace and policies.

What the input cannot settle is left out and reported as not checked, never guessed.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import orjson

from upgradegate._commands.findings import Unchecked
from upgradegate._commands.validate.server.clusters import Clusters
from upgradegate._commands.validate.server.questions import (
    BINDING,
    CRD,
    MUTATING_POLICY,
    MUTATING_WEBHOOKS,
    NAMESPACE,
    POLICY,
    VALIDATING_WEBHOOKS,
    Question,
)
from upgradegate._kube.objects import JsonObject, value_at
from upgradegate._schema.definition import Crd

UNDECIDED_POLICY = Unchecked("admission policies that need more than the input holds")
_FOREIGN_POLICY = Unchecked("admission policies that seem to be another cluster's")
_UNDECIDED_NAMESPACE = Unchecked("Pod Security where Namespaces of one name differ")
MUTATIONS = Unchecked("the input's mutating webhooks and policies")
_NEVER_RUN = {
    MUTATING_POLICY: MUTATIONS,
    MUTATING_WEBHOOKS: MUTATIONS,
    VALIDATING_WEBHOOKS: Unchecked("the input's validating webhooks"),
}
_POD_SECURITY = "pod-security.kubernetes.io/"
_NAME_LABEL = "kubernetes.io/metadata.name"


class Policy(NamedTuple):
    """A ValidatingAdmissionPolicy with one binding, and the parameters that it selects."""

    definition: Question
    binding: Question
    parameters: tuple[Question, ...]

    @property
    def objects(self) -> tuple[Question, ...]:
        return *self.parameters, self.definition, self.binding

    def can_judge(self, question: Question, knows_namespace: bool) -> bool:
        """A CRD is judged while it is absent, so it cannot serve the parameters then."""
        crds = [each.crd.name for each in self.parameters if each.crd]
        needs_it = question.kind == CRD and question.name in crds
        return not needs_it and (knows_namespace or not self._reads_namespace)

    @property
    def _reads_namespace(self) -> bool:
        """Whether it needs more of a namespace than its name."""
        selectors = (
            value_at(self.definition.data, ("spec", "matchConstraints", "namespaceSelector")),
            value_at(self.binding.data, ("spec", "matchResources", "namespaceSelector")),
        )
        keys = [key for each in selectors for key in _selected_keys(each)]
        return b"namespaceObject" in self.definition.content or any(k != _NAME_LABEL for k in keys)


@dataclass
class Round:
    """Questions that one state of the server suits, and that state."""

    policies: tuple[Policy, ...]
    crds: dict[str, Crd | None] = field(default_factory=dict)
    """None for one that must be absent."""
    namespaces: dict[str, JsonObject] = field(default_factory=dict)
    """The labels and annotations of each."""
    questions: dict[Question, tuple[Unchecked, ...]] = field(default_factory=dict)

    def absorb(self, other: "Round") -> bool:
        """Take in another round with the same policies, unless that needs a different state."""
        pairs: Any = ((self.crds, other.crds), (self.namespaces, other.namespaces))
        if any(ours.get(key, it) != it for ours, theirs in pairs for key, it in theirs.items()):
            return False
        self.crds |= other.crds
        self.namespaces |= other.namespaces
        self.questions |= other.questions
        return True


def plan_rounds(questions: Sequence[Question]) -> list[Round]:
    surroundings = _Surroundings(questions)
    by_policies: dict[object, list[Round]] = defaultdict(list)
    # CRDs come first, as they are judged while none is installed.
    for question in sorted(questions, key=lambda each: each.kind != CRD):
        needed = surroundings.round_for(question)
        contents = tuple(each.content for policy in needed.policies for each in policy.objects)
        if not any(each.absorb(needed) for each in by_policies[contents]):
            by_policies[contents].append(needed)
    return [each for rounds in by_policies.values() for each in rounds]


def may_match(policy: Question, question: Question) -> bool:
    """Whether a rule of a policy, or of a configuration of webhooks, names an object's kind."""
    rules = [rule for hook in _items(policy.data, "webhooks") for rule in _items(hook, "rules")]
    rules += _items(policy.data, "spec", "matchConstraints", "resourceRules")
    return any(
        {"*", question.group} & set(map(str, _items(rule, "apiGroups")))
        and {"*", "*/*", question.plural} & set(map(str, _items(rule, "resources")))
        for rule in rules
    )


class _Surroundings:
    def __init__(self, questions: Sequence[Question]) -> None:
        self._clusters = Clusters(questions)
        self._by_kind: dict[object, dict[object, list[Question]]] = defaultdict(dict)
        for each in questions:
            self._by_kind[each.kind].setdefault((each.namespace, each.name), []).append(each)
        self._crds_by_spec: dict[bytes, Crd] = {}
        self._first_alike = cache(self._find_first_alike)
        self._policies = cache(lambda file: list(self._find_policies(file)))
        self._never_run = cache(lambda file: list(self._find_never_run(file)))

    def round_for(self, question: Question) -> Round:
        never_run = self._never_run(question.file)
        gaps = [_NEVER_RUN[each.kind] for each in never_run if may_match(each, question)]
        namespaces = self._nearest(NAMESPACE, question.namespace, question.file)
        if len({str(_pod_security(each)) for each in namespaces}) > 1:
            gaps += [_UNDECIDED_NAMESPACE] * (b'"containers"' in question.content)
        knows_namespace = len(namespaces) == 1 or not question.namespace
        policies = []
        for definition, policy in self._policies(question.file):
            if isinstance(policy, Policy) and policy.can_judge(question, knows_namespace):
                policies.append(policy)
            elif may_match(definition, question):
                gaps.append(policy if isinstance(policy, Unchecked) else UNDECIDED_POLICY)
        needed = Round(tuple(policies), questions={question: tuple(gaps)})
        for each in (question, *(each for policy in policies for each in policy.parameters)):
            if each.crd:
                needed.crds.setdefault(each.crd.name, self._first_alike(each.crd))
        if question.kind == CRD:
            needed.crds[question.name] = None
        if question.namespace:
            needed.namespaces[question.namespace] = _common_metadata(namespaces)
        return needed

    def _find_first_alike(self, crd: Crd) -> Crd:
        return self._crds_by_spec.setdefault(orjson.dumps(crd.document.data["spec"]), crd)

    def _nearest(self, kind: object, name: str, file: str) -> list[Question]:
        return self._clusters.nearest(self._by_kind[kind].get(("", name), ()) if name else (), file)

    def _find_never_run(self, file: str) -> Iterator[Question]:
        for kind in _NEVER_RUN:
            for namesakes in self._by_kind[kind].values():
                yield from self._clusters.nearest(namesakes, file)

    def _find_policies(self, file: str) -> Iterator[tuple[Question, Policy | Unchecked]]:
        """Yield each bound policy as it applies to a file, or the reason why it cannot."""
        for namesakes in self._by_kind[BINDING].values():
            bindings = self._clusters.nearest(namesakes, file)
            name = str(value_at((bindings or namesakes)[0].data, ("spec", "policyName")))
            if not (candidates := self._by_kind[POLICY].get(("", name))):
                continue
            definitions = self._clusters.nearest(candidates, file)
            if not (bindings and definitions):
                yield candidates[0], _FOREIGN_POLICY
            elif bindings[1:] or definitions[1:]:
                yield definitions[0], UNDECIDED_POLICY
            else:
                yield definitions[0], self._bound(definitions[0], bindings[0], file)

    def _bound(self, definition: Question, binding: Question, file: str) -> Policy | Unchecked:
        parameters: list[Question] = []
        if kind := value_at(definition.data, ("spec", "paramKind")):
            reference = value_at(binding.data, ("spec", "paramRef"))
            found = self._parameters(kind, reference, file) if reference else []
            if (reference and not found) or any(each[1:] for each in found):
                return UNDECIDED_POLICY
            parameters = [each[0] for each in found]
            if not reference and "." in str(value_at(kind, ["apiVersion"])):
                return UNDECIDED_POLICY
        policy = Policy(definition, binding, tuple(parameters))
        # Nothing says who will send the objects.
        reads_sender = b"userInfo" in definition.content or b"authorizer." in definition.content
        is_undecided = reads_sender or any(each.unknown_places for each in policy.objects)
        return UNDECIDED_POLICY if is_undecided else policy

    def _parameters(self, kind: Any, reference: Any, file: str) -> list[list[Question]]:
        group = str(value_at(kind, ["apiVersion"])).rpartition("/")[0]
        objects = self._by_kind[group, str(value_at(kind, ["kind"]))]
        found = (self._clusters.nearest(namesakes, file) for namesakes in objects.values())
        return [each for each in found if each and _may_select(reference, each[0])]


def _may_select(reference: Any, question: Question) -> bool:
    name, namespace = (value_at(reference, [key]) for key in ("name", "namespace"))
    labels = _mapping(question.data, "metadata", "labels")
    wanted = _mapping(reference, "selector", "matchLabels")
    return (
        (name or question.name) == question.name
        and (namespace or question.namespace) == question.namespace
        and all(labels.get(key) == value for key, value in wanted.items())
    )


def _common_metadata(namespaces: Sequence[Question]) -> JsonObject:
    def common(section: str) -> JsonObject:
        first, *others = [_mapping(each.data, "metadata", section) for each in namespaces] or [{}]
        return {key: it for key, it in first.items() if all(o.get(key) == it for o in others)}

    return {section: common(section) for section in ("labels", "annotations")}


def _pod_security(namespace: Question) -> list[tuple[str, Any]]:
    labels = _mapping(namespace.data, "metadata", "labels")
    return [(key, labels[key]) for key in sorted(labels) if key.startswith(_POD_SECURITY)]


def _selected_keys(selector: Any) -> list[Any]:
    expressions = _items(selector, "matchExpressions")
    return [*_mapping(selector, "matchLabels"), *(value_at(each, ["key"]) for each in expressions)]


def _items(data: Any, *path: str) -> list[Any]:
    found = value_at(data, path)
    return found if isinstance(found, list) else []


def _mapping(data: Any, *path: str) -> JsonObject:
    found = value_at(data, path)
    return found if isinstance(found, dict) else {}
