"""Times reportgen and R Markdown side by side, as whole processes, on Linux. docs/performance.md has the method."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BIN = Path(sys.executable).parent
BATCH = 50

Command = list[str]


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float


def resident_kibibytes(pid: int) -> int:
    """Of a process and all its descendants."""
    total = 0
    with suppress(OSError, IndexError):
        total = int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0])
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(resident_kibibytes(int(child)) for child in listing.read_text().split())
    return total


def measure(folder: Path, *commands: Command) -> Cost:
    peak, start = [0], time.perf_counter()

    def sample(process: subprocess.Popen[bytes]) -> None:
        while process.returncode is None:
            peak[0] = max(peak[0], resident_kibibytes(process.pid))
            time.sleep(0.02)

    for command in commands:
        with subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as process:
            threading.Thread(target=sample, args=(process,), daemon=True).start()
            said = process.communicate()[0]
        if process.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{said.decode()}")
    return Cost(time.perf_counter() - start, peak[0] / 1024)


def build(folder: Path, formats: str, *specs: str) -> Cost:
    shutil.rmtree(folder / "reports", ignore_errors=True)
    return measure(folder, [str(BIN / "reportgen"), "build", *specs, "--format", formats])


def render(name: str) -> Command:
    return ["Rscript", "-e", f'rmarkdown::render("{name}.Rmd", quiet = TRUE)']


def rebuild_after_edit(folder: Path) -> Cost:
    """From saving the text until `watch` has written the report."""
    text = folder / "text.md"
    text.write_text('{% include "report.md.jinja" %}')
    (folder / "watched.yaml").write_text((folder / "memory.yaml").read_text() + "report:\n  body: text.md\n")
    command = [str(BIN / "reportgen"), "watch", "watched.yaml", "--format", "html"]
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


def jobs(name: str, folder: Path) -> tuple[Callable[[], Cost], Callable[[], Cost]]:
    """Ours and the peer's."""
    shutil.copytree(HERE.parent / "examples" / "memory", folder, dirs_exist_ok=True)
    shutil.copytree(HERE / "peer", folder, dirs_exist_ok=True)
    with (folder / "memory.yaml").open("a") as spec:
        spec.write("report:\n  casewise: true\n" * (name != "watch"))

    def small(*then: Command) -> Cost:
        return measure(folder, render("small"), *then)

    match name:
        case "html":
            return lambda: build(folder, "html", "memory.yaml"), small
        case "pdf":
            printing = [str(BIN / "weasyprint"), "--quiet", "small.html", "small.pdf"]
            return lambda: build(folder, "html,pdf", "memory.yaml"), lambda: small(printing)
        case "watch":
            return lambda: rebuild_after_edit(folder), small
        case "batch":
            specs = [
                shutil.copy(folder / "memory.yaml", folder / f"study{index}.yaml").name
                for index in range(BATCH)
            ]
            return lambda: build(folder, "html", *specs), lambda: Cost(
                BATCH * (one := small()).seconds, one.mebibytes
            )
    subprocess.run([sys.executable, HERE / "make_large.py", name, folder], check=True)
    return lambda: build(folder, "html", "large.yaml"), lambda: measure(folder, render("large"))


def median(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(c.seconds for c in costs), statistics.median(c.mebibytes for c in costs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    everything = ["html", "pdf", "100000", "1000000", "watch", "batch"]
    parser.add_argument(
        "work", nargs="*", default=everything, help=f"any of {' '.join(everything)}, or a number of rows"
    )
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    print("| Work | reportgen | R Markdown | Time | Memory |\n|---|---|---|---|---|")
    for name in options.work:
        with tempfile.TemporaryDirectory() as folder:
            ours, peer = jobs(name, Path(folder))
            our_costs, peer_costs = [], []
            for run in range(options.runs):  # in turn, so that a busy spell slows both
                our_costs.append(ours())
                if run == 0 or peer_costs[0].seconds < 60 or name == "batch":
                    peer_costs.append(peer())
        a, b = median(our_costs), median(peer_costs)
        costs = " | ".join(f"{cost.seconds:.2f} s, {cost.mebibytes:,.0f} MiB" for cost in (a, b))
        print(
            f"| {name} | {costs} | {a.seconds / b.seconds:.2f} × | {a.mebibytes / b.mebibytes:.2f} × |",
            flush=True,
        )


if __name__ == "__main__":
    main()
