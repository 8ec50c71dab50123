"""Builds and runs generated nests, each under a plan drawn from its seed.

The programs become execution tests in a folder, and testsuite/run runs them.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from random import Random

from generate import program

SCHEMES = ["auto", "auto", "serial", "if-master", "busy-wait", "split", "dynamic"]


def directives(seed: int, schemes: int, with_ptx: bool) -> str:
    random = Random(seed)
    flags = ["-w", "-ffp-contract=off", "-fopt-info-omp"]
    if not with_ptx:
        flags += ["-foffload=disable", "-foffload=emulator"]
    if random.random() < 0.45:
        flags.append(f"-fheddle-width={2 ** random.randint(0, 10)}")
    if random.random() < 0.4:
        flags.append(f"-fheddle-coarsen={random.choice([1, 2, 3, 4, 5, 8, 16])}")
    chosen = dict.fromkeys(random.sample(SCHEMES, min(schemes, len(SCHEMES))))
    return (
        f"// LEVELS: {random.choice(['-O0', '-O2', '-O2'])}\n"
        "// TIMEOUT: 300\n"  # teams of 1,024 are slow to emulate
        f"// SCHEMES: {' '.join(chosen)}\n"
        f"// ENV: HEDDLE_EMULATOR_SEED={seed}\n"
        f"// FLAGS: {' '.join(flags)}\n"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="how many programs")
    parser.add_argument("--nests", type=int, default=2, help="in each program")
    parser.add_argument("--nest", type=int, help="keep only the nest of this number")
    parser.add_argument("--schemes", type=int, default=1, help="for each; 7 is all")
    parser.add_argument("--folder", type=Path, default=Path("build/fuzz"))
    parser.add_argument("--no-ptx", action="store_true", help="build faster")
    parser.epilog = "Other options, such as -j and --bundle, go to testsuite/run."
    options, for_runner = parser.parse_known_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    tests = []
    for seed in range(options.first, options.first + options.count):
        tests.append(options.folder / f"seed-{seed}.c")
        heading = directives(seed, options.schemes, not options.no_ptx)
        tests[-1].write_text(heading + program(seed, options.nests, options.nest))
    runner = Path(__file__).resolve().parent.parent / "run"
    return subprocess.run([runner, *for_runner, *tests], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
