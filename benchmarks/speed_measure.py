"""The wall time and peak memory of whole processes, on Linux."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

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


def measure(folder: Path, *commands: Command, exit_codes: tuple[int, ...] = (0,)) -> Cost:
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
        if process.returncode not in exit_codes:
            sys.exit(f"{' '.join(command)} failed:\n{said.decode()}")
    return Cost(time.perf_counter() - start, peak[0] / 1024)
