"""The command line. Each command imports what it needs, so that --help loads no numeric library."""

import argparse
import gc
import glob
import os
import sys
from collections.abc import Callable
from pathlib import Path

from reportgen.cli import github, terminal
from reportgen.cli.outcome import ENVIRONMENT, Outcome, attempt
from reportgen.cli.progress import shown_progress
from reportgen.errors import choices
from reportgen.output.background import configure_process
from reportgen.spec.access import DATA_ROOT_VARIABLE
from reportgen.support.version import VERSION
from reportgen.writers import WRITERS

_INTERRUPTED = 130
_EXIT_CODES = (
    "exit codes: 0 done; 1 drift, a stale statistic, or a notice under --strict; 2 bad input; "
    "3 the environment or a bug"
)


def _formats(text: str) -> list[str]:
    names, known = [name.strip() for name in text.split(",")], [*WRITERS, "json"]
    for name in names:
        if name not in known:
            raise argparse.ArgumentTypeError(f"'{name}' is not a format. {choices(name, known, 'formats')}")
    return names


def _matches(pattern: str) -> list[Path]:
    """Windows shells leave patterns to the program."""
    if os.path.lexists(pattern) or glob.escape(pattern) == pattern:
        return [Path(pattern)]
    if found := glob.glob(pattern, recursive=True):  # noqa: PTH207 (Path.glob takes no absolute pattern)
        return sorted(map(Path, found))
    raise argparse.ArgumentTypeError(
        f"No file matches '{pattern}'. Check the pattern and the current folder."
    )


def _folder(text: str) -> str:
    if not os.path.isdir(text):  # noqa: PTH112 (pathlib raises for an overlong name)
        raise argparse.ArgumentTypeError(f"There is no folder '{text}'. Check its path.")
    return os.path.realpath(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="reportgen", description="Turn a YAML spec into an APA 7 results section.", epilog=_EXIT_CODES
    )
    parser.add_argument("--version", action="version", version=f"reportgen {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")

    init = command("init", "write a starter spec beside the data")
    init.add_argument("data", type=_matches, nargs="+", metavar="DATA", help="a file, or several to stack")
    validate = command("validate", "check specs and their data, and write nothing")
    build = command("build", "run the analyses and write the reports")
    verify = command("verify", "recompute, and list the results that moved")
    check = command("check", "list the statistics in a manuscript that the specs no longer give")
    check.add_argument("manuscript", type=Path, metavar="MANUSCRIPT", help="a .docx, .md or .tex file")
    watch = command("watch", "rebuild on every change, with a live preview")
    for each in (validate, build, verify, check):
        each.add_argument("specs", type=_matches, nargs="+", metavar="SPEC", help="a path or a pattern")
    watch.add_argument("spec", type=Path, metavar="SPEC")
    for each in (validate, build, verify, check, watch):
        each.add_argument(
            "--data-root",
            type=_folder,
            metavar="DIR",
            help="a folder outside the repository that CI may read",
        )
    for each in (build, watch):
        each.add_argument("--out", type=Path, default=Path("reports"), metavar="DIR", help="default: reports")
        each.add_argument(
            "--format",
            type=_formats,
            metavar="LIST",
            help=f"any of {','.join(WRITERS)},json; default: as the spec says",
        )
    build.add_argument(
        "--strict", action="store_true", help="exit 1 on a notice that the spec does not acknowledge"
    )
    verify.add_argument(
        "--against",
        required=True,
        metavar="RESULTS",
        help="an earlier results.json; {dir} and {name} stand for the spec's",
    )
    watch.add_argument("--port", type=int, default=0, help="of the preview; default: any free port")
    return parser


def run(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    if getattr(options, "data_root", None):
        os.environ[DATA_ROOT_VARIABLE] = options.data_root
    outcomes = _run_command(options)
    if github.is_running():
        github.annotate(outcomes)
    return max(outcome.code for outcome in outcomes)


def _run_command(options: argparse.Namespace) -> list[Outcome]:
    if options.command == "watch":
        from reportgen.cli.watch import watch

        return [watch(options.spec, options.out, options.format, options.port)]
    specs = list(dict.fromkeys(spec for matches in getattr(options, "specs", []) for spec in matches))
    if options.command == "build":
        from reportgen.cli.build import build

        return build(specs, options.out, options.format, options.strict)
    if options.command == "check":
        from reportgen.cli.manuscript import check

        return [_do(check, options.manuscript, specs)]
    from reportgen.cli import checks

    if options.command == "init":
        return [_do(checks.init, *dict.fromkeys(path for matches in options.data for path in matches))]
    if options.command == "verify":
        return [_do(checks.verify, spec, options.against) for spec in specs]
    return [_do(checks.validate, spec) for spec in specs]


def _do(action: Callable[..., None], source: Path, *arguments: object) -> Outcome:
    with shown_progress() as progress:
        outcome = attempt(source, action, progress, *arguments)
    return terminal.show(outcome)


def main() -> None:
    # One BLAS thread gives the same bits in a batch as alone, and leaves the other cores to our own workers.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")
    configure_process()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    try:
        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = _INTERRUPTED
    except BrokenPipeError:
        code = ENVIRONMENT
    gc.freeze()  # spares a last collection of everything imported
    sys.exit(code)
