"""One run of `validate`: gather the CRDs and the old objects, then check every file."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from upgradegate._commands.findings import CheckResult, Status
from upgradegate._commands.manifests import Input, find_inputs, identify, read_ahead
from upgradegate._commands.processes import map_in_processes
from upgradegate._commands.validate.checker import Checker
from upgradegate._commands.validate.crds import crds_around, given_crds
from upgradegate._commands.validate.objects import ObjectChecker, ValidateOptions
from upgradegate._commands.validate.old_objects import OldObjects
from upgradegate._commands.validate.repository import path_of
from upgradegate._commands.validate.tree import Tree
from upgradegate._commands.validate.unknown_values import without_sops_metadata
from upgradegate._kube.files import Document, Glob, InputError, iter_manifests
from upgradegate._schema.registry import CrdRegistry

if TYPE_CHECKING:
    from upgradegate._commands.validate.rendering import Rendered

# Less than this is checked sooner than other processes could start and compile the same CRDs.
_BYTES_WORTH_SHARING = 200_000
_BYTES_IN_A_BATCH = 30_000


def validate_paths(paths: Sequence[Path], options: ValidateOptions) -> Iterator[CheckResult]:
    """Return the result of each document under the paths.

    An unreadable file is one more result. A bad config or `base` raises InputError at once.
    """
    files = find_inputs(paths, options.excludes)
    read_ahead(files, options.jobs)
    tree = Tree(files, options.excludes, literal=options.literal)
    rendered = None
    if options.render:
        from upgradegate._commands.validate.rendering import Rendered

        by_cluster = options.base is not None or options.server
        rendered = Rendered(files, tree, options.kube_version, options.jobs, by_cluster=by_cluster)
        files = [*rendered.objects, *rendered.as_written]
    problems: list[InputError] = []
    named_crds = given_crds(options.crd_paths, files, tree, options.kube_version, problems)
    if options.base is None:
        old = OldObjects(_old_documents(options.old_paths, problems), files)
    else:
        old = _objects_at(options.base, paths, files, rendered)
    webhook = None
    if options.webhook or options.config:
        from upgradegate._commands.validate.webhook import Webhook

        webhook = Webhook(options.config, old.objects)
    around = crds_around(files, tree, named_crds, options.kube_version)
    crds = CrdRegistry(named_crds, around, options.kube_version)
    checker = Checker(crds, ObjectChecker(tree, old, webhook, options))
    if options.server:
        checker = _with_server(checker, files)
    # The webhook's verdict on an object can depend on the objects before it.
    results = _check_files(checker, files, 1 if webhook else options.jobs)
    if rendered:
        results = rendered.traced(results)
    if not options.allow_empty:
        results = _at_least_one(results, paths, options.excludes)
    return _after_problems(problems, results)


def _with_server(checker: Checker, files: Sequence[Input]) -> Checker:
    """Ask a throw-away server about every object, and return a checker that has its verdicts."""
    from upgradegate._commands.validate.server.verdicts import ServerVerdicts

    server = ServerVerdicts(checker.options)
    objects = checker.objects._replace(server=server)
    gatherer = Checker(checker.crds, objects._replace(webhook=None))
    deque(_check_files(gatherer, files, 1), maxlen=0)
    server.ask()
    return Checker(checker.crds, objects)


def _check_files(
    checker: Checker, files: Sequence[Input], jobs: int | None
) -> Iterator[CheckResult]:
    # A small first file is checked here, so that the workers inherit what it compiles.
    first = int(bool(files) and files[0].size <= _BYTES_IN_A_BATCH)
    by_batch = map_in_processes(
        lambda batch: [result for file in batch for result in checker.check_file(file)],
        list(_batches(files[first:])),
        jobs,
        worthwhile=1 + sum(file.size for file in files) // _BYTES_WORTH_SHARING,
    )
    return chain(*map(checker.check_file, files[:first]), chain.from_iterable(by_batch))


def _batches(files: Sequence[Input]) -> Iterator[list[Input]]:
    """Yield the files in runs of about one size, so that large ones do not meet in one worker."""
    batch, size = [], 0
    for file in files:
        batch.append(file)
        size += file.size
        if size >= _BYTES_IN_A_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _old_documents(
    paths: Sequence[Path], problems: list[InputError]
) -> Iterator[tuple[Input, Document]]:
    """Yield the documents of `--old`, each with its file.

    An export that failed must not turn updates into creates. An empty List is an answer.
    """
    files = find_inputs(paths)
    tree = Tree(files)
    for file in files:
        is_an_answer = not file.is_named
        for each in tree.contents(file):
            if isinstance(each, Document):
                is_an_answer |= identify(each.data) is not None
                yield file, without_sops_metadata(each)
            else:
                is_an_answer = True
                problems += [each] if isinstance(each, InputError) else []
        if not is_an_answer:
            source = file.source()
            if not any(identify(each.data) for each in iter_manifests(source)):
                problems.append(InputError(source.name, "--old holds no Kubernetes object"))


def _objects_at(
    ref: str, paths: Sequence[Path], files: Sequence[Input], rendered: "Rendered | None"
) -> OldObjects:
    """Return the objects of an earlier commit.

    What was broken in that commit is left out: this change may be the one that mends it.
    """
    from upgradegate._commands.manifests.git_base import files_at

    earlier = files_at(ref, paths, files)
    tree = Tree(earlier)
    built = list(rendered.earlier(ref)) if rendered else []
    if rendered:
        # A resource was never stored as it is written.
        written = set(map(path_of, rendered.as_written))
        earlier = [e for e in earlier if e.name in written or not tree.is_a_resource(e)]
    documents = (
        (file, without_sops_metadata(each))
        for file in earlier
        for each in tree.contents(file)
        if isinstance(each, Document)
    )
    # A file that is not being checked may still hold its object.
    as_they_are_now = [*(file.now for file in earlier), *(file for file, _ in built)]
    return OldObjects(chain(documents, built), [*files, *as_they_are_now], are_history=True)


def _at_least_one(
    results: Iterator[CheckResult], paths: Sequence[Path], excludes: Sequence[Glob]
) -> Iterator[CheckResult]:
    """Yield the results, or an error if there are none.

    A pipeline whose generator printed nothing must not pass.
    """
    cause = "no objects to validate: the input is empty" + (" everywhere" if paths[1:] else "")
    cause += ", or excluded" if excludes else ""
    yield next(results, None) or CheckResult.unreadable(InputError(str(paths[0]), cause))
    yield from results


def _after_problems(
    problems: list[InputError], results: Iterator[CheckResult]
) -> Iterator[CheckResult]:
    """Yield the problems, then the results that do not repeat one.

    A file may be given both with `--crd` and as input; what is wrong with it is said once.
    """
    first = [CheckResult.unreadable(problem) for problem in problems]
    yield from first
    for result in results:
        if result.status is not Status.UNREADABLE or result not in first:
            yield result
