"""Builds and runs generated nests, each under a plan drawn from its seed.

The programs become execution tests in a folder, and testsuite/run runs them.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

from generate import NEIGHBOURS, OBSERVERS, SPELLINGS, program

TESTSUITE = Path(__file__).resolve().parent.parent
SCHEMES = ["auto", "auto", "serial", "if-master", "busy-wait", "split", "dynamic"]


def directives(seed: int, schemes: int, with_ptx: bool) -> str:
    """With no SCHEMES, nothing of the plan is forced."""
    random = Random(seed)
    flags = ["-w", "-ffp-contract=off", "-fopt-info-omp"]
    if not with_ptx:
        flags += ["-foffload=disable", "-foffload=emulator"]
    if random.random() < 0.45 and schemes:
        flags.append(f"-fheddle-width={2 ** random.randint(0, 10)}")
    if random.random() < 0.4 and schemes:
        flags.append(f"-fheddle-coarsen={random.choice([1, 2, 3, 4, 5, 8, 16])}")
    tuning = " HEDDLE_TUNE=random" if seed % 2 else ""
    chosen = dict.fromkeys(random.sample(SCHEMES, min(schemes, len(SCHEMES))))
    return (
        f"// LEVELS: {random.choice(['-O0', '-O2', '-O2'])}\n"
        "// TIMEOUT: 300\n"  # teams of 1,024 are slow to emulate
        f"// SCHEMES: {' '.join(chosen) or 'auto'}\n"
        f"// ENV: HEDDLE_EMULATOR_SEED={seed}{tuning}\n"
        f"// FLAGS: {' '.join(flags)}\n"
    )


def find_build() -> Path:
    """As testsuite/run does."""
    folders = [Path.cwd(), TESTSUITE.parent / "build", TESTSUITE.parent]
    return next((f for f in folders if (f / "bin/heddle-gcc").exists()), folders[1])


def run_with_heddle(
    tests: list[Path], build: Path, folder: Path, for_runner: list[str]
) -> tuple[bool, list[str]]:
    """Returns whether all passed, and the programs' outputs. testsuite/run takes
    FOLDER for the build, so nothing is written in the real one."""
    for part in ("bin", "lib"):
        if folder != build:
            (folder / part).unlink(missing_ok=True)
            (folder / part).symlink_to(build / part)
    results = folder / "testsuite/results"
    patterns = [f"**/{test.name}@*/output" for test in tests]
    for stale in [path for pattern in patterns for path in results.glob(pattern)]:
        stale.unlink()
    command = [str(TESTSUITE / "run"), *for_runner, *map(str, tests)]
    status = subprocess.run(command, cwd=folder, check=False).returncode
    outputs = [path for pattern in patterns for path in results.glob(pattern)]
    return status == 0, [path.read_text(errors="replace") for path in outputs]


def run_on_host(tests: list[Path], compiler: str) -> tuple[bool, list[str]]:
    """Checks the programs themselves, with several numbers of threads and teams."""
    flags = [
        "-fopenmp",
        "-foffload=disable",
        "-O1",
        "-w",
        "-DON_HOST",
        f"-I{TESTSUITE}",
    ]
    outputs, failures = [], 0
    for test in tests:
        binary = test.with_suffix("")
        subprocess.run([compiler, *flags, test, "-o", binary, "-lm"], check=True)
        for threads, teams in [(1, 4), (3, 2), (8, 1)]:
            settings = {
                "OMP_NUM_THREADS": str(threads),
                "OMP_NUM_TEAMS": str(teams),
                "OMP_WAIT_POLICY": "passive",
            }
            run = subprocess.run(
                binary, env=os.environ | settings, stdout=subprocess.PIPE, check=False
            )
            outputs.append(run.stdout.decode())
            if run.returncode:
                failures += 1
                print(f"FAIL {test.name} with {threads} threads")
                print(re.sub(r"(?m)^passed: .*\n", "", outputs[-1]), end="")
    return failures == 0, outputs


def print_verdicts(outputs: list[str]) -> None:
    pattern = re.compile(r"^(passed|failed): nest\d+ (\w+)", re.MULTILINE)
    verdicts = Counter(found for text in outputs for found in pattern.findall(text))
    for kind in OBSERVERS:
        passed, failed = verdicts["passed", kind], verdicts["failed", kind]
        if passed or failed:
            print(f"{kind}: {failed} of {passed + failed} failed")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="how many programs")
    parser.add_argument("--nests", type=int, default=2, help="in each program")
    parser.add_argument("--nest", type=int, help="keep only the nest of this number")
    parser.add_argument("--schemes", type=int, default=1, help="for each; 7 is all")
    parser.add_argument("--folder", type=Path, default=Path("build/fuzz"))
    parser.add_argument("--no-ptx", action="store_true", help="build faster")
    parser.add_argument(
        "--observers",
        nargs="*",
        choices=OBSERVERS,
        help="write only observers, of these kinds or of all",
    )
    parser.add_argument("--spellings", action="store_true", help="write only those")
    parser.add_argument("--neighbours", action="store_true", help="likewise")
    parser.add_argument("--default-plan", action="store_true", help="force nothing")
    parser.add_argument("--build", type=Path, default=find_build(), help="of Heddle")
    parser.add_argument("--bundle", type=Path, help="as for testsuite/run")
    parser.add_argument("--host", metavar="GCC", help="run observers with plain GCC")
    parser.epilog = "Other options, such as -j, go to testsuite/run."
    options, for_runner = parser.parse_known_args()
    if options.bundle:
        for_runner += ["--bundle", str(options.bundle.resolve())]
    if not options.host and not (options.build / "bin/heddle-gcc").exists():
        parser.error(f"{options.build} is not a build of Heddle")
    only_observers = options.host or options.observers is not None
    kinds = options.observers or list(OBSERVERS) if only_observers else []
    kinds = [SPELLINGS] if options.spellings else kinds
    kinds = [NEIGHBOURS] if options.neighbours else kinds
    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    tests = []
    for seed in range(options.first, options.first + options.count):
        tests.append(folder / f"seed-{seed}.c")
        schemes = 0 if options.default_plan else options.schemes
        heading = directives(seed, schemes, not options.no_ptx)
        tests[-1].write_text(
            heading + program(seed, options.nests, options.nest, kinds)
        )
    if options.host:
        is_right, outputs = run_on_host(tests, options.host)
    else:
        build = options.build.resolve()
        is_right, outputs = run_with_heddle(tests, build, folder, for_runner)
    print_verdicts(outputs)
    return 0 if is_right else 1


if __name__ == "__main__":
    sys.exit(main())
