"""Time the commands as whole processes, and print a Markdown table.

    python benches/commands.py DATA [start-up] [extract] [memory] [--repeats 3]

DATA holds textures/usptex, one folder a class. Needs Linux or macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SIGHTWALK = [sys.executable, "-m", "sightwalk"]
LBP_SCRIPT = """
import sys
from pathlib import Path
import numpy as np
from PIL import Image
from skimage.feature import local_binary_pattern

rows = []
for path in sorted(Path(sys.argv[1]).rglob("*.png")):
    image = np.asarray(Image.open(path))
    codes = [local_binary_pattern(image[..., c], 8, 1).astype(np.uint8) for c in range(3)]
    rows.append([np.bincount(channel.ravel(), minlength=256) for channel in codes])
"""
# Runs in another process, since a child's peak memory counts its parent's too.
MAKE_FILES = """
import sys
from pathlib import Path
import numpy as np
from PIL import Image

random = np.random.default_rng(0)
for number in range(20_000):
    path = Path(sys.argv[1], str(number // 2000), f"{number}.png")
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(random.integers(0, 256, (32, 32), np.uint8)).save(path, compress_level=1)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost(command: list[str], repeats: int) -> Cost:
    """Return the quickest of several runs."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            raise SystemExit(f"failed: {' '.join(command)}")
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        costs.append(Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes))
    return min(costs)


def extract(source: Path, method: str, output: Path, repeats: int) -> Cost:
    options = ["--method", method, "--jobs", "2", "-o", str(output)]
    return cost([*SIGHTWALK, "extract", str(source), *options], repeats)


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def start_up(repeats: int) -> None:
    numpy = cost([sys.executable, "-c", "import numpy"], 5 * repeats).seconds
    for name, command in {
        "`import sightwalk`": [sys.executable, "-c", "import sightwalk"],
        "`sightwalk --help`": [*SIGHTWALK, "--help"],
    }.items():
        own = cost(command, 5 * repeats).seconds
        row(name, f"{1e3 * own:.0f} ms", f"{own / numpy:.2f}x the time of `import numpy`")


def throughput(usptex: Path, methods: list[str], scratch: Path, repeats: int) -> None:
    lbp = cost([sys.executable, "-c", LBP_SCRIPT, str(usptex)], 1).seconds
    row("USPTex: Pillow and scikit-image's LBP", f"{lbp:.2f} s", "one thread, no table written")
    for method in methods:
        for table in (scratch / "t.parquet", scratch / "t.csv"):
            whole = extract(usptex, method, table, repeats)
            # Start-up is what the same command takes on one file.
            fixed = extract(min(usptex.rglob("*.png")), method, table, repeats)
            busy = (whole.cpu_seconds - fixed.cpu_seconds) / (whole.seconds - fixed.seconds) / 2
            row(
                f"USPTex: `extract --method {method}` to {table.suffix}",
                f"{whole.seconds:.2f} s",
                f"{lbp / whole.seconds:.1f}x as fast as LBP; two cores {busy:.0%} busy "
                f"after {fixed.seconds:.2f} s of start-up",
            )


def memory(scratch: Path) -> None:
    files = scratch / "files"
    subprocess.run([sys.executable, "-c", MAKE_FILES, files], check=True)
    for table in (scratch / "t.parquet", scratch / "t.csv"):
        few, many = (extract(folder, "visibility", table, 1) for folder in (files / "0", files))
        row(
            f"20,000 files of 32 px to {table.suffix}",
            f"{many.seconds:.2f} s",
            f"peak memory {many.megabytes:.0f} MB, against {few.megabytes:.0f} MB for 2,000",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["start-up", "extract", "memory"])
    parser.add_argument("--methods", nargs="+", default=["visibility", "texture"])
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    row("Command", "Time", "Comparison")
    row("---", "--:", "---")
    with tempfile.TemporaryDirectory() as scratch:
        if "start-up" in arguments.parts:
            start_up(arguments.repeats)
        if "extract" in arguments.parts:
            usptex = arguments.data / "textures" / "usptex"
            throughput(usptex, arguments.methods, Path(scratch), arguments.repeats)
        if "memory" in arguments.parts:
            memory(Path(scratch))


if __name__ == "__main__":
    main()
