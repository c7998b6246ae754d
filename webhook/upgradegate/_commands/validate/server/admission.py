"""Storing a round's Namespaces and admission policies, and waiting until the server acts on them.

The server learns of each kind through a watch, in order. So a marker that is written last, and
makes a probe get a warning, shows when all before it are in effect.
"""

import secrets
from concurrent.futures import Executor
from typing import Any
from zlib import crc32

from upgradegate._commands.control_plane.plane import ThrowawayPlane, api_path
from upgradegate._commands.validate.server.questions import Answer, Question
from upgradegate._commands.validate.server.surroundings import (
    UNDECIDED_POLICY,
    Policy,
    Round,
    may_match,
)
from upgradegate._commands.validate.server.writes import has_path, remove, without_finalizers
from upgradegate._kube.objects import JsonObject, value_at, with_value

_API = "admissionregistration.k8s.io/v1"
_MARKER = "upgradegate-marker"
_PROBE = {"metadata": {"name": _MARKER}, "spec": {"containers": [{"name": "a", "image": "a"}]}}
_PODS = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
# Every question is a dry run. What is stored for real only sets the scene.
_ONLY_QUESTIONS = {"name": "upgradegate-dry-run", "expression": "request.dryRun"}


class Admission:
    def __init__(self, plane: ThrowawayPlane, threads: Executor) -> None:
        self._plane = plane
        self._threads = threads
        self._stored: dict[str, JsonObject] = {}
        self._in_force: list[Policy] = []
        self._left_out: list[Policy] = []
        self._has_had_policies = False
        self._marker_warns = False
        self._store_namespace(_MARKER, {})

    def clear(self) -> None:
        for path in reversed(self._stored):
            remove(self._plane, path)
        self._stored, self._in_force, self._left_out = {}, [], []

    def set_up(self, this: Round) -> None:
        list(self._threads.map(self._store_namespace, this.namespaces, this.namespaces.values()))
        self._marker_warns = not self._marker_warns
        level = "restricted" if self._marker_warns else "privileged"
        self._store_namespace(_MARKER, {"labels": {"pod-security.kubernetes.io/warn": level}})
        for policy in this.policies:
            (self._in_force if self._store_policy(policy) else self._left_out).append(policy)
        self._has_had_policies |= bool(this.policies)
        tokens = self._store_markers() if self._has_had_policies else []

        def is_in_effect() -> bool:
            path = f"{api_path('v1', 'pods', _MARKER)}?dryRun=All"
            said = " ".join(self._plane.request("POST", path, _PROBE).warnings)
            has_all = all(token in said for token in tokens)
            return has_all and ("PodSecurity" in said) is self._marker_warns

        self._plane.wait_for("the input's Namespaces and admission policies", is_in_effect)

    def explained(self, question: Question, answer: Answer) -> Answer:
        """Add which expressions refused an object, and whether a policy for it was left out."""
        if any(may_match(policy.definition, question) for policy in self._left_out):
            answer = answer._replace(gaps=(*answer.gaps, UNDECIDED_POLICY))
        message = answer.verdict.message if answer.verdict else ""
        for policy in self._in_force:
            if f"ValidatingAdmissionPolicy '{policy.definition.name}'" in message:
                return answer._replace(expressions=_expressions(policy.definition.data, message))
        return answer

    def _store_namespace(self, name: str, metadata: JsonObject) -> None:
        """A Namespace that the server refuses is reported by itself, and is stored bare."""
        for each in (metadata, {}):
            body = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, **each}}
            if self._plane.apply(api_path("v1", "namespaces", name=name), body).ok:
                return

    def _store_policy(self, policy: Policy) -> bool:
        conditions = value_at(policy.definition.data, ("spec", "matchConditions")) or []
        conditions = [_ONLY_QUESTIONS, *conditions] if isinstance(conditions, list) else conditions
        definition = with_value(policy.definition.data, ("spec", "matchConditions"), conditions)
        binding = policy.binding.data
        # A namespace's parameters may be in the cluster, though they are not in the input.
        action = "spec", "paramRef", "parameterNotFoundAction"
        if value_at(binding, action):
            binding = with_value(binding, action, "Allow")
        bodies = *(each.data for each in policy.parameters), definition, binding
        return all(map(self._store, policy.objects, bodies))

    def _store(self, question: Question, body: JsonObject) -> bool:
        if question.path not in self._stored and has_path(question):
            is_harmless = question.kind[1] not in ("APIService", "CustomResourceDefinition")
            reply = is_harmless and self._plane.apply(question.path, without_finalizers(body))
            if reply and reply.ok:
                self._stored[question.path] = reply.body
        return question.path in self._stored

    def _store_markers(self) -> list[str]:
        """Store a marker for each kind of parameter, and one more. Return their warnings."""
        parameters = {each.path: each for policy in self._in_force for each in policy.parameters}
        last = {
            parameters[path].kind: it for path, it in self._stored.items() if path in parameters
        }
        return [self._store_marker(each) for each in (*last.values(), None)]

    def _store_marker(self, parameter: JsonObject | None) -> str:
        # None is ever removed: the server would stop watching its parameters, and not start again.
        token, name = secrets.token_hex(8), _MARKER
        policy: dict[str, Any] = {"validations": [{"expression": "false", "message": token}]}
        binding: dict[str, Any] = {"validationActions": ["Warn"]}
        if parameter:
            metadata = parameter["metadata"]
            name += f"-{crc32((parameter['apiVersion'] + parameter['kind']).encode())}"
            is_stale = f"params.metadata.resourceVersion != '{metadata['resourceVersion']}'"
            policy["validations"][0]["expression"] = is_stale
            policy["paramKind"] = {key: parameter[key] for key in ("apiVersion", "kind")}
            place = {key: metadata[key] for key in ("name", "namespace") if key in metadata}
            binding["paramRef"] = place | {"parameterNotFoundAction": "Allow"}
        selector = {"matchLabels": {"kubernetes.io/metadata.name": _MARKER}}
        policy["matchConstraints"] = {"resourceRules": [_PODS], "namespaceSelector": selector}
        policy["failurePolicy"] = "Ignore"
        self._apply("ValidatingAdmissionPolicy", "validatingadmissionpolicies", name, policy)
        # Its name is in the warning too, and shows that the bindings have been seen.
        binding_name = f"{name}-{secrets.token_hex(8)}"
        binding["policyName"] = name
        kind, plural = "ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings"
        self._stored[self._apply(kind, plural, binding_name, binding)] = binding
        if parameter:
            self._apply(kind, plural, name, binding | {"validationActions": ["Audit"]})
        return f"'{binding_name}': {token}"

    def _apply(self, kind: str, plural: str, name: str, spec: JsonObject) -> str:
        path = api_path(_API, plural, name=name)
        body = {"apiVersion": _API, "kind": kind, "metadata": {"name": name}, "spec": spec}
        self._plane.apply(path, body)
        return path


def _expressions(policy: JsonObject, message: str) -> str:
    validations = policy["spec"].get("validations") or []
    blamed = [v for v in validations if (v.get("message") or v["expression"]).strip() in message]
    used = *(blamed or validations), *(policy["spec"].get("variables") or ())
    return "\n".join(each["expression"] for each in used)
