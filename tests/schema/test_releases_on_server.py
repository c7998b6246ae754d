"""The server is on the same side of each row of the release table as our answer for its release."""

from tests.schema.boundaries import ACCEPTED, BOUNDARIES
from tests.schema.install.comparison import DROPPED, server_answer
from tests.support.control_plane import collection_path
from tests.support.other_releases import release_of


def renamed(crd, number):
    group = f"boundary{number}.test"
    return crd | {"metadata": {"name": f"widgets.{group}"}, "spec": crd["spec"] | {"group": group}}


def test_the_server_is_on_our_side_of_each_boundary(control_plane):
    crds = [renamed(boundary.crd, number) for number, boundary in enumerate(BOUNDARIES)]
    answers = ["\n".join(server_answer(control_plane, crd)) for crd in crds]
    written = [n for n, each in enumerate(BOUNDARIES) if not answers[n] and each.value is not None]
    control_plane.install_crds([crds[number] for number in written])
    for number in written:
        crd = crds[number]
        path = f"{collection_path(crd)}?dryRun=All"
        reply = control_plane.request("POST", path, BOUNDARIES[number].object_for(crd))
        answers[number] = "\n".join([reply.message, *reply.warnings]).strip()

    release, differences = release_of(control_plane), []
    for boundary, answer in zip(BOUNDARIES, answers, strict=True):
        theirs, ours = answer.replace(DROPPED, "crashes") or ACCEPTED, boundary.our_answer(release)
        if boundary.words_in(theirs) != boundary.words_in(ours):
            differences.append(f"{boundary.feature.name}\n  server: {theirs}\n  ours: {ours}")
    assert not differences, "\n".join(differences)
