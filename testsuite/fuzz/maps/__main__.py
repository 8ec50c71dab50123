"""Builds and runs generated data environments; see docs/internals/testing.md."""

import argparse
import os
import re
import resource
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random

from kinds import KINDS
from program import Program, program
from screen import COMPILERS, compiler_for, screen
from sources import MOST_SECONDS, Source, source
from writer import Settings

sys.path.append(str(Path(__file__).resolve().parent.parent))
from run import find_build, run_with_heddle  # noqa: E402

PLACE = re.compile(r"\S*seeds-[-\d]+\.\w+[:\d]* *")  # in a batch's file


@dataclass
class Failure:
    program: Program
    message: str
    line: int | None = None  # in the file that has the program alone


@dataclass
class Batch:
    programs: list[Program]
    level: str

    @property
    def name(self) -> str:
        first = self.programs[0]
        return f"seeds-{first.seed}-{len(self.programs)}.{first.language}"


def run(command: list[str], seconds: int, settings: dict[str, str]) -> tuple[int, str]:
    """Returns the status, which is 124 if time ran out, and all the output."""
    result = subprocess.run(
        ["timeout", "-k", "5", str(seconds), *command],
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    return result.returncode, result.stdout.decode(errors="replace")


class Runner:
    def __init__(self, options: argparse.Namespace) -> None:
        self.folder: Path = options.folder
        self.settings = {"LC_ALL": "C", "OMP_WAIT_POLICY": "passive"}
        if options.host:
            self.gcc = options.gcc
            self.flags = ["-foffload=disable"]
        else:
            self.gcc = f"{options.build}/bin/heddle-gcc"
            self.flags = ["-foffload=emulator"]
            self.settings["HEDDLE_DEVICE"] = "emulator"

    def locate(self, batch: Batch, text: Source, message: str) -> list[Failure]:
        """A failure for each line of a program that MESSAGE names."""
        failures = []
        for line in message.splitlines():
            found = re.search(rf"{re.escape(batch.name)}:(\d+)", line)
            if origin := found and text.origins.get(int(found[1])):
                message = PLACE.sub("", line)
                failures.append(Failure(origin.program, message, origin.number))
        return failures

    def judge(self, batch: Batch, with_steps: bool = False) -> list[Failure]:
        text, path = source(batch.programs, with_steps), self.folder / batch.name
        path.write_text(text.text)
        binary = path.with_suffix("")
        modules = Path(f"{binary}-modules")
        command = [
            compiler_for(self.gcc, path.suffix[1:]),
            "-fopenmp",
            "-w",
            batch.level,
        ]
        command += [
            *self.flags,
            "-fdiagnostics-plain-output",
            str(path),
            "-o",
            str(binary),
        ]
        if path.suffix == ".f90":
            modules.mkdir(exist_ok=True)
            command += ["-J", str(modules), "-fno-backtrace"]
        status, messages = run(command, 600, self.settings)
        shutil.rmtree(modules, ignore_errors=True)
        if status:
            path.unlink()
            return self.judge_refused(batch, text, messages)
        failures = []
        for each in batch.programs:
            status, output = run(
                [str(binary), str(each.seed)], MOST_SECONDS, self.settings
            )
            if status:
                failures.append(self.explain(batch, text, each, status, output))
        path.unlink()
        binary.unlink()
        lost = [failure for failure in failures if failure.line is None]
        if lost and not with_steps:
            again = self.judge(Batch([f.program for f in lost], batch.level), True)
            lines = {failure.program.seed: failure.line for failure in again}
            for failure in lost:
                failure.line = lines.get(failure.program.seed)
        return failures

    def judge_refused(self, batch: Batch, text: Source, messages: str) -> list[Failure]:
        """Finds the programs that do not build, and judges the others without them."""
        errors = "\n".join(re.findall(r"(?im)^.*(?:error|sorry).*", messages))
        blamed = {f.program.seed: f for f in self.locate(batch, text, errors)[::-1]}
        for failure in blamed.values():
            failure.message = f"does not build: {failure.message}"
        rest = [each for each in batch.programs if each.seed not in blamed]
        if not blamed and len(rest) == 1:
            return [Failure(rest[0], f"does not build: {(errors or messages).strip()}")]
        parts = [rest] if blamed else [rest[: len(rest) // 2], rest[len(rest) // 2 :]]
        more = [
            f for part in parts if part for f in self.judge(Batch(part, batch.level))
        ]
        return [*blamed.values(), *more]

    def explain(
        self, batch: Batch, text: Source, failed: Program, status: int, output: str
    ) -> Failure:
        if found := re.search(r"(?m)^line (\d+): (.*)", output):
            return Failure(failed, found[2], int(found[1]))
        steps = re.findall(r"(?m)^reached (\d+)", output)
        said = [s for s in output.splitlines() if s and not s.startswith("reached ")]
        ending = "out of time" if status == 124 else f"status {status}"
        lines = [failure.line for failure in self.locate(batch, text, output)]
        lines += [int(step) for step in steps[-1:]]
        message = PLACE.sub("", said[0]) if said else ending
        return Failure(failed, message, lines[0] if lines else None)


def level_of(seed: int, options: argparse.Namespace) -> str:
    return f"-{options.level or Random(f'level {seed}').choice(['O0'] * 4 + ['O2'])}"


def batches(programs: list[Program], options: argparse.Namespace) -> list[Batch]:
    groups: dict[tuple[str, str], list[Program]] = {}
    for each in programs:
        groups.setdefault((each.language, level_of(each.seed, options)), []).append(
            each
        )
    return [
        Batch(group[start : start + options.batch], level)
        for (_, level), group in groups.items()
        for start in range(0, len(group), options.batch)
    ]


def bundle(work: list[Batch], options: argparse.Namespace) -> bool:
    tests = []
    for batch in work:
        tests.append(options.folder / batch.name)
        comment = "!" if batch.name.endswith(".f90") else "//"
        directives = [f"LEVELS: {batch.level}", "FLAGS: -w", "TIMEOUT: 600"]
        directives.append("ENV: HEDDLE_TRACE=0 OMP_WAIT_POLICY=passive")
        directives.append("TRACE: none")  # the programs check where they run
        text = "".join(f"{comment} {directive}\n" for directive in directives)
        tests[-1].write_text(source(batch.programs).text + text)
    for_runner = ["-j", str(options.jobs), "--bundle", str(options.bundle.resolve())]
    return run_with_heddle(tests, options.build, options.folder, for_runner)[0]


def report(programs: list[Program], failures: list[Failure]) -> None:
    totals = Counter(kind for each in programs for kind in (each.language, *each.kinds))
    failed = Counter(
        k for f in failures for k in (f.program.language, *f.program.kinds)
    )
    for kind in [*COMPILERS, *KINDS]:
        if failed[kind]:
            print(f"{kind}: {failed[kind]} of {totals[kind]} failed")
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    seconds = sum(usage.ru_utime + usage.ru_stime for usage in usages) / len(programs)
    print(f"{seconds:.3f} s of CPU for each program")
    print(f"{len(programs) - len(failures)} passed, {len(failures)} failed")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python3 testsuite/fuzz/maps",
        description=__doc__,
        allow_abbrev=False,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="kinds:\n"
        + "\n".join(f"  {name:20}{kind.meaning}" for name, kind in KINDS.items()),
    )
    add = parser.add_argument
    add("first", type=int, help="the first seed")
    add("count", type=int, nargs="?", default=1, help="how many programs")
    add("--print", action="store_true", help="only print the first seed's source")
    add(
        "--kinds",
        nargs="+",
        choices=KINDS,
        default=[],
        metavar="KIND",
        help="only these",
    )
    add("--level", choices=["O0", "O1", "O2", "O3"], help="by default, a fifth are O2")
    add("--gcc", default=os.environ.get("HEDDLE_GCC", "gcc"), help="the GCC to use")
    add("--host", action="store_true", help="check the programs with that GCC alone")
    add("--avoid-crashes", action="store_true", help="leave out what crashes that GCC")
    add("--build", type=Path, default=find_build(), help="of Heddle")
    add("--folder", type=Path, default=Path("build/maps"), help="to work in")
    add("--bundle", type=Path, help="as for testsuite/run")
    add("--batch", type=int, default=50, help="programs in each source file")
    add("-j", "--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.first < 0 or min(options.count, options.batch, options.jobs) < 1:
        parser.error("seeds start at 0, and counts at 1")
    if not shutil.which(options.gcc):
        parser.error(f"there is no {options.gcc}")
    if not (
        options.host or options.print or (options.build / "bin/heddle-gcc").exists()
    ):
        parser.error(f"{options.build} is not a build of Heddle")
    options.build, options.folder = options.build.resolve(), options.folder.resolve()
    return options


def main() -> int:
    options = parse_options()
    os.environ["HEDDLE_GCC"] = options.gcc
    os.environ["HEDDLE_LINK_CACHE"] = "0"
    version = subprocess.check_output([options.gcc, "-dumpversion"], text=True)
    settings = Settings(int(version.split(".")[0]), options.host, options.kinds)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    seeds = range(options.first, options.first + (options.print or options.count))
    work = batches([program(seed, settings) for seed in seeds], options)
    left_out: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        screened = pool.map(
            lambda b: screen(b.programs, settings, options.gcc, options.avoid_crashes),
            work,
        )
        for batch, (programs, messages) in zip(work, screened):
            batch.programs = programs
            left_out += messages
    programs = [each for batch in work for each in batch.programs]
    if options.print:
        print(source(programs).text, end="")
        return 0
    for message, count in left_out.most_common():
        print(f"left out {count} for GCC's {message}", flush=True)
    options.folder.mkdir(parents=True, exist_ok=True)
    if options.bundle:
        return 0 if bundle(work, options) else 1
    failures = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for found in pool.map(Runner(options).judge, work):
            for failure in found:
                each = failure.program
                path = options.folder / f"seed-{each.seed}.{each.language}"
                path.write_text(source([each]).text)
                place = f"{os.path.relpath(path)}:{failure.line or 1}"
                print(f"FAIL {each.title} {level_of(each.seed, options)}")
                print(f"    {place}: {failure.message}", flush=True)
            failures += found
    report(programs, failures)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
