"""Replays witnesses, in the form that `-o json` prints, on a real kube-apiserver."""

from tests.support.control_plane import collection_path
from upgradegate._commands.test.real_server import RealServer
from upgradegate._schema.outcome import FieldValidation


class Replayer:
    """Use as a context manager. A CRD stays installed until a step needs another."""

    def __init__(self, plane):
        self._plane = plane
        self._server = RealServer(plane)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.uninstall()

    def replay(self, steps, crd=None, *, old=None, new=None):
        """The server's answer to each step, as a WriteResult. The CRDs are `Crd` objects."""
        crds = {"": crd, "old": old, "new": new}
        answers, stored = [], None
        for step in steps:
            obj = step["object"]
            version = obj["apiVersion"].rpartition("/")[2]
            server = self._server.serve(crds[step.get("crd", "")], version)
            if step["write"] == "create":
                answer, stored = server.create(obj, FieldValidation.STRICT), None
            else:
                write = server.update if step["write"] == "update" else server.update_status
                answer = write(obj, stored, FieldValidation.STRICT)
            stored = answer.stored or stored
            answers.append(answer)
        return answers

    def remove_finalizers(self, stored, crd):
        """The reply to that patch, on an object that was left stored, once `crd` is installed."""
        version, metadata = stored["apiVersion"].rpartition("/")[2], stored["metadata"]
        self._server.serve(crd, version)
        path = f"{collection_path(crd.document.data, version)}/{metadata['name']}"
        return self._plane.request("PATCH", path, {"metadata": {"finalizers": None}})

    def check(self, steps, crd=None, *, old=None, new=None):
        """Assert that each step is accepted or refused as it claims. Returns the answers."""
        answers = self.replay(steps, crd, old=old, new=new)
        for step, answer in zip(steps, answers, strict=True):
            assert (answer.stored is not None) == step["accepted"], (step, answer.message)
        return answers
