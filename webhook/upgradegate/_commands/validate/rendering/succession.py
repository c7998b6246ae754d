"""Which build of an earlier commit one of today carries on, when its Application has moved."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from upgradegate._commands.validate.applications import target_of
from upgradegate._commands.validate.rendering.argo import ArgoBuild
from upgradegate._commands.validate.rendering.builds import Build, HelmBuild, KustomizeBuild

_MOST_STEPS = 6


def forebears(
    before: Sequence[Build],
    now: Sequence[Build],
    clusters: Collection[str],
    today: Callable[[str], str],
) -> dict[Build, Build]:
    """Return the earlier build, if there is one, of each build whose cluster is new.

    `clusters` are all that exist now, and `today` gives an earlier path as it is now.
    """
    then = {today(each.cluster) for each in before}
    come = [each for each in now if each.cluster not in then]
    gone = [each for each in before if today(each.cluster) not in clusters]
    bare = {today(folder): each for each in before if (folder := _bare_folder(each))}
    found = {each: bare[folder] for each in come if (folder := _bare_folder(each)) in bare}
    # Namesakes are told apart by the ends of their paths.
    for steps in range(_MOST_STEPS):
        earlier = _alone(gone, steps, today)
        found |= {e: earlier[key] for key, e in _alone(come, steps, str).items() if key in earlier}
    return found


def _bare_folder(build: Build) -> str:
    """With no settings, an Application deploys just what a plain build of its folder gives."""
    is_bare = type(build) is KustomizeBuild or (isinstance(build, ArgoBuild) and not build.spec)
    return _folder(build) if is_bare else ""


def _alone(builds: Iterable[Build], steps: int, today: Callable[[str], str]) -> dict[object, Build]:
    """Return the builds of Applications by source and target, less those that share both."""
    by_key = defaultdict(list)
    for each in builds:
        if each.parent and each.parent.identity.kind == "Application":
            ending = Path(each.cluster).parts[::-1][:steps]
            by_key[today(_folder(each)), target_of(each.parent.data), ending].append(each)
    return {key: alike[0] for key, alike in by_key.items() if len(alike) == 1}


def _folder(build: Build) -> str:
    assert isinstance(build, HelmBuild | KustomizeBuild)
    return build.chart.folder if isinstance(build, HelmBuild) else build.plan.folder
