"""The command line. Each command imports what it needs, so that --help loads no numeric library."""

import argparse
import gc
import os
import sys
from pathlib import Path

from reportgen.cli import terminal
from reportgen.cli.outcome import ENVIRONMENT, attempt
from reportgen.errors import choices
from reportgen.output.background import configure_process
from reportgen.support.version import VERSION
from reportgen.writers import WRITERS

_INTERRUPTED = 130
_EXIT_CODES = (
    "exit codes: 0 done; 1 drift, or a notice under --strict; 2 bad input; 3 the environment or a bug"
)


def _formats(text: str) -> list[str]:
    names, known = [name.strip() for name in text.split(",")], [*WRITERS, "json"]
    for name in names:
        if name not in known:
            raise argparse.ArgumentTypeError(f"'{name}' is not a format. {choices(name, known, 'formats')}")
    return names


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="reportgen", description="Turn a YAML spec into an APA 7 results section.", epilog=_EXIT_CODES
    )
    parser.add_argument("--version", action="version", version=f"reportgen {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")

    command("init", "write a starter spec beside a data file").add_argument("data", type=Path, metavar="DATA")
    validate = command("validate", "check specs and their data, and write nothing")
    build = command("build", "run the analyses and write the reports")
    verify = command("verify", "recompute, and list the results that moved")
    watch = command("watch", "rebuild on every change, with a live preview")
    for each in (validate, build):
        each.add_argument("specs", type=Path, nargs="+", metavar="SPEC")
    for each in (verify, watch):
        each.add_argument("spec", type=Path, metavar="SPEC")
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
        "--against", type=Path, required=True, metavar="RESULTS", help="an earlier results.json"
    )
    watch.add_argument("--port", type=int, default=0, help="of the preview; default: any free port")
    return parser


def run(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    if options.command == "build":
        from reportgen.cli.build import build

        return build(options.specs, options.out, options.format, options.strict)
    if options.command == "watch":
        from reportgen.cli.watch import watch

        return watch(options.spec, options.out, options.format, options.port)
    from reportgen.cli import checks

    if options.command == "init":
        return terminal.show(attempt(options.data, checks.init))
    if options.command == "verify":
        return terminal.show(attempt(options.spec, checks.verify, options.against))
    return max([terminal.show(attempt(spec, checks.validate)) for spec in options.specs])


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
