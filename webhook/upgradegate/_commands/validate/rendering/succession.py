"""Which build of today carries on one of an earlier commit, when its Application has moved."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeAlias

from upgradegate._commands.validate.rendering.builds import Build, HelmBuild, KustomizeBuild

# A source folder, and the name under which it is deployed.
_Key: TypeAlias = tuple[str, str]


def heirs(
    gone: Iterable[Build], come: Iterable[Build], today: Callable[[str], str]
) -> dict[Build, Build]:
    """Pair the builds that alone share a key. `today` gives an earlier path as it is now."""
    before: dict[_Key, list[Build]] = defaultdict(list)
    now: dict[_Key, list[Build]] = defaultdict(list)
    for build in gone:
        for folder, name in _keys(build):
            before[today(folder), name].append(build)
    for build in come:
        for key in _keys(build):
            now[key].append(build)
    return {
        builds[0]: now[key][0]
        for key, builds in before.items()
        if len(builds) == len(now[key]) == 1
    }


def _keys(build: Build) -> list[_Key]:
    if build.parent and build.parent.identity.kind != "Application":
        return []
    name = Path(build.cluster).name
    if isinstance(build, HelmBuild):
        return [(build.chart.folder, name)] if build.parent else []
    assert isinstance(build, KustomizeBuild)
    # With no settings, an Application deploys just what a plain build of its folder gives.
    names = [name] * bool(build.parent) + [""] * (not build.spec)
    return [(build.plan.folder, each) for each in names]
