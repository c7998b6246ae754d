"""Putting the server into the state of each round, and asking that round's questions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor

import orjson

from upgradegate._commands.control_plane.crds import erase_crd, serve_crd
from upgradegate._commands.control_plane.plane import CONNECTIONS, ThrowawayPlane
from upgradegate._commands.control_plane.sealed import sealed_plane
from upgradegate._commands.findings import Unchecked
from upgradegate._commands.validate.server.admission import Admission
from upgradegate._commands.validate.server.questions import NAMESPACE, SERVICE, Answer, Question
from upgradegate._commands.validate.server.surroundings import Round, plan_rounds
from upgradegate._commands.validate.server.writes import ask
from upgradegate._schema.definition import Crd

_CRD_REFUSED = Unchecked("the server's verdict on kinds whose CRD it refuses")


def ask_server(questions: Sequence[Question]) -> dict[Question, Answer]:
    """Start a server, get every answer and stop it. Raises InputError if it fails."""
    answers: dict[Question, Answer] = {}
    # In this order, an interruption stops the server first, and with it every thread.
    with ThreadPoolExecutor(CONNECTIONS) as threads, sealed_plane() as plane:
        player = _Player(plane, threads)
        for each in plan_rounds(questions):
            answers |= player.play(each)
    return answers


class _Player:
    def __init__(self, plane: ThrowawayPlane, threads: Executor) -> None:
        self._plane = plane
        self._threads = threads
        self._admission = Admission(plane, threads)
        self._served: dict[str, Crd | None] = {}
        self._refused: set[Crd] = set()

    def play(self, this: Round) -> dict[Question, Answer]:
        self._admission.clear()
        list(self._threads.map(self._serve, this.crds, this.crds.values()))
        self._admission.set_up(this)
        # Storing the old version of one of these changes the answers about others.
        parameters = {each.key for policy in this.policies for each in policy.parameters}
        late = {each for each in this.questions if each.kind == NAMESPACE or each.key in parameters}
        answers: dict[Question, Answer] = {}
        for group in ([each for each in this.questions if each not in late], late):
            for lane in self._threads.map(self._ask_in_turn, _lanes(group)):
                answers |= lane
        return {
            question: answer._replace(gaps=(*answer.gaps, *this.questions[question]))
            for question, answer in answers.items()
        }

    def _serve(self, name: str, crd: Crd | None) -> None:
        if crd is self._served.get(name):
            return
        self._served[name] = crd
        if crd is None:
            erase_crd(self._plane, name)
        elif serve_crd(self._plane, crd, crd.versions.values()):
            self._refused.add(crd)

    def _ask_in_turn(self, lane: list[Question]) -> dict[Question, Answer]:
        # Clusters often share an object.
        alike = {
            each: (each.content, orjson.dumps(each.old), each.is_old_exported) for each in lane
        }
        distinct = {write: question for question, write in alike.items()}
        answers = {write: self._ask(question) for write, question in distinct.items()}
        return {question: answers[write] for question, write in alike.items()}

    def _ask(self, question: Question) -> Answer:
        if question.crd and self._served[question.crd.name] in self._refused:
            return Answer(None, gaps=(_CRD_REFUSED,))
        return self._admission.explained(question, ask(self._plane, question))


def _lanes(questions: Iterable[Question]) -> Iterable[list[Question]]:
    """Group the questions that could meet each other's stored objects, ports or addresses."""
    lanes: dict[object, list[Question]] = defaultdict(list)
    for each in questions:
        lanes[SERVICE if each.kind == SERVICE else each.key].append(each)
    return sorted(lanes.values(), key=len, reverse=True)
