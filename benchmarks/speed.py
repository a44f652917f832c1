"""Times reportgen and R Markdown side by side, as whole processes, on Linux. docs/performance.md has the method."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import speed_studies as studies
from speed_measure import Command, Cost, measure, resident_kibibytes

PEERS = Path(__file__).resolve().parent / "peer"
REPORTGEN = str(Path(sys.executable).with_name("reportgen"))
WEASYPRINT = str(Path(sys.executable).with_name("weasyprint"))
BATCH = 50
LONG_SECONDS = 10  # a longer job is run once


def build(folder: Path, formats: str) -> Cost:
    return measure(folder, [REPORTGEN, "build", "study.yaml", "--format", formats])


def save(folder: Path, formats: str) -> Cost:
    script = f"import reportgen; reportgen.build('study.yaml').save('reports', {formats.split(',')})"
    return measure(folder, [sys.executable, "-c", script])


def check(folder: Path, _: str) -> Cost:
    return measure(folder, [REPORTGEN, "check", "paper.md", "study.yaml"], exit_codes=(0, 1))


def batch(folder: Path, formats: str) -> Cost:
    specs = [shutil.copy(folder / "study.yaml", folder / f"copy{index}.yaml").name for index in range(BATCH)]
    return measure(folder, [REPORTGEN, "build", *specs, "--format", formats])


def rebuild_after_edit(folder: Path, formats: str) -> Cost:
    """From saving the text until `watch` has written the report."""
    text = folder / "text.md"
    text.write_text('{% include "report.md.jinja" %}')
    (folder / "watched.yaml").write_text((folder / "study.yaml").read_text() + "  body: text.md\n")
    command = [REPORTGEN, "watch", "watched.yaml", "--format", formats]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        finished = (line for line in process.stdout if line.startswith("watching"))
        next(finished)
        start = time.perf_counter()
        text.write_text(f"An edit.\n\n{text.read_text()}")
        next(finished)
        cost = Cost(time.perf_counter() - start, resident_kibibytes(process.pid) / 1024)
        process.terminate()
    return cost


def render(name: str) -> Command:
    return ["Rscript", "-e", f'rmarkdown::render("{name}.Rmd", quiet = TRUE)']


@dataclass(frozen=True)
class Row:
    write: Callable[[Path], None]
    formats: str = "html"
    peer: tuple[Command, ...] = ()  # without one, the yardstick is a render of the memory example
    run: Callable[[Path, str], Cost] = build


ROWS = {
    "html": Row(studies.memory),
    "pdf": Row(studies.memory, "html,pdf", (render("small"), [WEASYPRINT, "-q", "small.html", "small.pdf"])),
    "rows-100000": Row(partial(studies.large, rows=100_000), peer=(render("large"),)),
    "rows-1000000": Row(partial(studies.large, rows=1_000_000), peer=(render("large"),)),
    "crossed": Row(partial(studies.crossed, subjects=300), peer=(render("mixed"),)),
    "firth": Row(partial(studies.firth, predictors=20)),
    "firth-factor": Row(partial(studies.firth, predictors=1, levels=100)),
    "spearman": Row(studies.ranks),
    "models-pdf": Row(partial(studies.many_models, count=40), "pdf"),
    "models-tex": Row(partial(studies.many_models, count=40), "tex"),
    **{
        f"{analysis}-{rows}": Row(partial(studies.survey, rows=rows, analysis=analysis))
        for analysis in studies.SURVEY_SPECS
        for rows in (300, 3000)
    },
    **{f"studies-{count}": Row(partial(studies.paper, studies=count)) for count in (3, 30)},
    **{f"word-{count}": Row(partial(studies.many_models, count=count), "docx") for count in (4, 40)},
    "check-20": Row(partial(studies.manuscript, variables=32, statistics=20), run=check),
    "check-200": Row(partial(studies.manuscript, variables=100, statistics=200), run=check),
    "watch": Row(studies.memory, run=rebuild_after_edit),
    "batch": Row(studies.memory, run=batch),
}


def medians(row: Row, runs: int, api: bool) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(PEERS, folder, dirs_exist_ok=True)
        row.write(folder)
        jobs = {"command": partial(row.run, folder, row.formats)}
        if api and row.run is build:
            jobs["api"] = partial(save, folder, row.formats)
        if row.peer:
            jobs["peer"] = partial(measure, folder, *row.peer)
        costs: dict[str, list[Cost]] = {way: [] for way in jobs}
        for _ in range(runs):
            for way, job in jobs.items():  # in turn, so that a busy spell slows all
                if not costs[way] or costs[way][0].seconds < LONG_SECONDS:
                    shutil.rmtree(folder / "reports", ignore_errors=True)
                    costs[way].append(job())
    return {
        way: Cost(statistics.median(c.seconds for c in each), statistics.median(c.mebibytes for c in each))
        for way, each in costs.items()
    }


def small_render(folder: Path, _: str) -> Cost:
    return measure(folder, render("small"))


def shown(cost: Cost | None) -> str:
    return f"{cost.seconds:.2f} s, {cost.mebibytes:,.0f} MiB" if cost else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=["*"], help=f"names or patterns, of: {' '.join(ROWS)}")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--no-api", action="store_true", help="time only the command")
    options = parser.parse_args()
    for pattern in options.rows:
        if not any(fnmatch(name, pattern) for name in ROWS):
            parser.error(f"no row matches '{pattern}'")
    yardstick = medians(Row(studies.memory, run=small_render), options.runs, api=False)["command"]
    print("| Work | Command | API | R Markdown | Command ÷ R Markdown |\n|---|--:|--:|--:|--:|")
    for name, row in ROWS.items():
        if any(fnmatch(name, pattern) for pattern in options.rows):
            costs = medians(row, options.runs, not options.no_api)
            ours, peer = costs["command"], costs.get("peer", yardstick)
            cells = [name, *map(shown, (ours, costs.get("api"), peer)), f"{ours.seconds / peer.seconds:.2f}"]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
