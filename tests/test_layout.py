import ast
import re

from tests.support.paths import ROOT

IMPORT_OF_A_TEST = re.compile(r"^\s*(from|import) (tests\b|\.)[^(\n]*(\([^)]*)?\btest_\w+", re.M)
SOURCE = ROOT / "webhook"
TREES = {
    ".".join(file.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        file.read_text()
    )
    for file in SOURCE.rglob("*.py")
}
# A front door would load these for every command.
LOADED_ON_DEMAND = (
    "upgradegate._commands.manifests.appliers",
    "upgradegate._commands.manifests.git_base",
    "upgradegate._commands.manifests.merging",
    "upgradegate._kube.cel.checker.lenient",
    "upgradegate._kube.cel.library.quantity",
    "upgradegate._kube.cel.library.semver",
    "upgradegate._kube.files.downloads",
    "upgradegate._kube.files.layout",
    "upgradegate._kube.files.records",
    "upgradegate._kube.files.replacing",
    "upgradegate._schema.install.explained_error",
    "upgradegate._schema.install.verdict",
    "upgradegate._server.http.health",
)


def test_no_module_imports_a_test_module():
    """What two modules share belongs in a module whose name does not start with `test_`."""
    files = (ROOT / "tests").rglob("*.py")
    assert [file for file in files if IMPORT_OF_A_TEST.search(file.read_text())] == []


def _imports():
    """Yield each module of the source, with a module and a name that it imports."""
    for module, tree in TREES.items():
        for node in (each for each in ast.walk(tree) if isinstance(each, ast.ImportFrom)):
            if node.module in TREES:
                yield from ((module, node.module, each.name) for each in node.names)


def _is_in(module, package):
    return f"{module}.".startswith(f"{package}.")


def test_a_package_is_entered_by_its_front_door():
    doors = {user for user, source, _ in _imports() if _is_in(source, user)} - {"upgradegate"}
    intruders = {
        (user, source)
        for user, source, _ in _imports()
        for door in doors
        if _is_in(source, door) and not _is_in(user, door)
        if source not in doors and source not in LOADED_ON_DEMAND
        if not _is_in(user, door.rpartition(".")[0]) or door.rpartition(".")[0] not in doors
    }

    assert "upgradegate._gates" in doors
    assert intruders == set()


def test_only_a_front_door_passes_on_a_name():
    imported = {(user, name) for user, _, name in _imports()}
    packages = {module.rpartition(".")[0] for module in TREES}

    assert [e for e in _imports() if e[1] not in packages and e[1:] in imported] == []
