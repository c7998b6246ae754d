"""The server's part in a run.

The input is checked twice. The first pass only gathers the writes, since any file may hold a
Namespace or a policy that bears on the others. The second has the server's answers in place of
ours, and the server is gone by then. So the two modes differ in nothing but who judges a write.
"""

from collections.abc import Iterator
from dataclasses import replace
from http import HTTPStatus

import orjson

from upgradegate._commands.findings import CheckResult, Finding, Status, Unchecked
from upgradegate._commands.manifests import server_findings, warning_at
from upgradegate._commands.validate.objects import Subject, ValidateOptions
from upgradegate._commands.validate.old_objects import OldObject
from upgradegate._commands.validate.server.places import message_place
from upgradegate._commands.validate.server.questions import Answer, Question
from upgradegate._commands.validate.server.refusals import (
    is_denial,
    is_doubtful,
    refusals,
    warnings,
)
from upgradegate._commands.validate.server.rounds import ask_server
from upgradegate._commands.validate.server.sending import Target, question_for
from upgradegate._commands.validate.server.surroundings import MUTATIONS
from upgradegate._commands.validate.server.writes import NOT_STORED
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.built_in import KindName, find_kind
from upgradegate._schema.outcome import WriteResult

_NEEDS_VALUES = Unchecked("the server's rules for objects with encrypted or ${VAR} values")
_APPLY = "server-side apply"
_CRD = KindName("apiextensions.k8s.io/v1", "CustomResourceDefinition")


class ServerVerdicts:
    def __init__(self, options: ValidateOptions) -> None:
        self._options = options
        self._questions: dict[tuple[str, bytes], Question] = {}
        self._answers: dict[Question, Answer] | None = None

    def ask(self) -> None:
        """End the first pass. Raises InputError if the server fails."""
        self._answers = ask_server(list(self._questions.values())) if self._questions else {}

    def judge(
        self,
        subject: Subject,
        target: Target,
        sent: JsonObject,
        old: OldObject | None,
        ours: WriteResult,
    ) -> WriteResult:
        """Return the server's answer to a write. Our errors stay where it may have missed them."""
        if self._answers is None:
            file, literal = subject.file.name, self._options.literal
            question = question_for(file, target, sent, old and old.data, literal=literal)
            self._questions[_key(subject)] = question
        if not (found := self._find(subject)) or not found[1].verdict:
            return ours
        question, answer = found
        refused = list(refusals(question, answer, subject.document.data))
        theirs = [each for each in refused if not is_doubtful(question, answer, each)]
        # The server stops at a value that does not decode, and does not say where it is.
        is_cut_short = _status(answer) == HTTPStatus.BAD_REQUEST or theirs != refused
        if ours.errors and (is_cut_short or NOT_STORED in answer.gaps):
            return ours
        # An object with a bad namespace was sent to a good one.
        errors = [each for each in ours.errors if each.path.parts == ("metadata", "namespace")]
        # Where the words are the same, ours has the finer place and a hint.
        same = {error.render(self._options.kube_version): error for error in ours.errors}
        errors += (same.get(words, it) for words, it in {e.detail: e for e in theirs}.items())
        return ours._replace(errors=errors, stored=None if errors else ours.stored)

    def judge_crd(self, subject: Subject, old: OldObject | None, ours: CheckResult) -> CheckResult:
        """Add the server's errors to a CRD in which we found none."""
        release = self._options.kube_version
        kind = find_kind(_CRD, release)
        if ours.status is Status.FAILED or not kind:
            return ours
        outcome = self.judge(subject, kind, subject.document.data, old, WriteResult(None))
        return ours._replace(
            status=Status.FAILED if outcome.errors else ours.status,
            findings=[*ours.findings, *server_findings(subject.document, outcome, release)],
            checked_as="update" if old else "create",
            old_file=old.origin if old else "",
        )

    def complete(self, subject: Subject, result: CheckResult) -> CheckResult:
        """Add the server's warnings, and say what it did not check in place of what we did not."""
        unbuilt = next((gap for gap in result.unchecked if gap.flag == "--render"), None)
        if result.status is Status.SKIPPED or (unbuilt and result.status is Status.PARTIAL):
            self._questions.pop(_key(subject), None)
        if not (found := self._find(subject)):
            return result
        question, answer = found
        gaps = [*(gap for gap in result.unchecked if gap.flag != "--server"), *answer.gaps]
        refused = refusals(question, answer, subject.document.data)
        if any(is_doubtful(question, answer, each) for each in refused):
            gaps.append(_NEEDS_VALUES)
        findings = [*map(_on_lines, result.findings), *_warnings(subject, question, answer, result)]
        result = result._replace(findings=findings, unchecked=tuple(dict.fromkeys(gaps)))
        if unbuilt:
            hint = "Kustomize may change this; --render judges the result"
            return _with_denial_as_warning(result, answer, unbuilt, hint)
        if MUTATIONS in gaps:
            hint = "a mutating webhook or policy of the input may change this, and was not run"
            return _with_denial_as_warning(result, answer, MUTATIONS, hint)
        return result

    def _find(self, subject: Subject) -> tuple[Question, Answer] | None:
        question = self._questions.get(_key(subject))
        return (question, self._answers[question]) if question and self._answers else None


def _key(subject: Subject) -> tuple[str, bytes]:
    return subject.file.name, orjson.dumps(subject.document.data)


def _status(answer: Answer) -> int:
    return answer.verdict.status if answer.verdict else 0


def _on_lines(finding: Finding) -> Finding:
    """The server ends some messages with a diff."""
    message, mark, diff = finding.message.partition("\n@@ ")
    return replace(finding, message=message, detail=mark.lstrip() + diff) if mark else finding


def _with_denial_as_warning(
    result: CheckResult, answer: Answer, gap: Unchecked, hint: str
) -> CheckResult:
    """A change may add the very label, or choose the very namespace, that a policy asks for."""
    denial = answer.verdict.message if answer.verdict and is_denial(answer) else None
    return result.excusing(lambda finding: finding.message == denial, gap, hint=hint)


def _warnings(
    subject: Subject, question: Question, answer: Answer, result: CheckResult
) -> Iterator[Finding]:
    said = [finding.message for finding in result.findings]
    for place, message in warnings(question, answer):
        if message not in said:
            yield warning_at(subject.document, place, "Warning", message)
    # A custom resource's stand-ins are text whatever the field's type, and an apply minds that.
    is_fair = not (question.crd and question.unknown_places)
    if answer.apply_refusal and is_fair and not any(_APPLY in message for message in said):
        place = message_place(question.data, answer.apply_refusal)
        message = f"{_APPLY} refuses it: {answer.apply_refusal}"
        yield warning_at(subject.document, place, "ApplyRefused", message)
