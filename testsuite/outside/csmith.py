"""Runs Csmith's programs inside target regions, and compares with the host.

Several programs make one execution test in a folder, and testsuite/run runs them.
"""

import argparse
import itertools
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

CSMITH_HEADERS = "-I/usr/include/csmith"

# Below this size a program has next to no statements.
SMALLEST_PROGRAM_BYTES = 4000

# Inlined for each variable, the checksum would take most of the build's time.
REGION = """\
#include <stdint.h>
__attribute__((noinline)) static void transparent_crc(uint64_t, char *, int);
__attribute__((noinline)) static void crc32_gentab(void);
#define NOT_PRINT_CHECKSUM
#define main body_{seed}
#pragma omp declare target
#include "program-{seed}.h"
#pragma omp end declare target

unsigned seed_{seed}(void) {{
  unsigned checksum;
#pragma omp target map(from : checksum)
  {{
    main();
    checksum = ~crc32_context;
  }}
  return checksum;
}}
"""

# One program in ten never ends. The timer counts only this process's own time.
REFERENCE = """\
#include <sys/time.h>
#define main body
#include "program-{seed}.h"
#undef main

int main(void) {{
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){{.it_value.tv_usec = 20000}}, 0);
  return body();
}}
"""


def host_checksum(seed: int, folder: Path) -> str | None:
    """What GCC alone makes of the program, if it ends and has a meaning."""
    command = ["gcc", "-w", "-pipe", CSMITH_HEADERS, "-xc", "-", "-o", "reference"]
    # Csmith may point into a packed structure, which is undefined and stops a GPU.
    if "#pragma pack" in (folder / f"program-{seed}.h").read_text():
        command += ["-fsanitize=alignment", "-fsanitize-undefined-trap-on-error"]
    source = REFERENCE.format(seed=seed)
    subprocess.run(command, input=source, text=True, cwd=folder, check=True)
    run = subprocess.run(
        ["./reference"], capture_output=True, text=True, cwd=folder, check=False
    )
    return run.stdout.split()[-1] if run.returncode == 0 else None


def programs(first: int, size: list[str], folder: Path) -> Iterator[tuple[int, str]]:
    """Writes each usable program from a seed on, and gives its seed and checksum."""
    for seed in itertools.count(first):
        program = folder / f"program-{seed}.h"
        command = ["csmith", "--seed", str(seed), *size]
        command += ["--no-argc", "--concise", "--output", program.name]
        subprocess.run(command, cwd=folder, check=True)
        if program.stat().st_size >= SMALLEST_PROGRAM_BYTES and (
            checksum := host_checksum(seed, folder)
        ):
            (folder / f"region-{seed}.c").write_text(REGION.format(seed=seed))
            yield seed, checksum
        else:
            program.unlink()


def test_text(checksums: dict[int, str], level: str, with_ptx: bool) -> str:
    lines = [f"// LEVELS: {level}", f"// FLAGS: -w {CSMITH_HEADERS}"]
    if not with_ptx:
        lines.append("// FLAGS: -foffload=disable -foffload=emulator")
    for seed in checksums:
        lines += [f"// SOURCES: region-{seed}.c", f"// TRACE: region-{seed}\\.c:"]
        lines.append(f"unsigned seed_{seed}(void);")
    lines += ['#include "check.h"', "int main(void) {"]
    lines += [f"  CHECK_EQ(seed_{seed}(), 0x{checksums[seed]});" for seed in checksums]
    return "\n".join(lines) + "\n}\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="how many programs")
    parser.add_argument("--functions", type=int, default=4, help="in each, at most")
    parser.add_argument("--depth", type=int, default=5, help="of blocks, at most")
    parser.add_argument("--together", type=int, default=10, help="programs in a test")
    parser.add_argument("--level", action="append", help="O0 and O2 by turns")
    parser.add_argument("--folder", type=Path, default=Path("build/csmith"))
    parser.add_argument("--no-ptx", action="store_true", help="build faster")
    parser.epilog = "Other options, such as -j and --bundle, go to testsuite/run."
    options, for_runner = parser.parse_known_args()
    if min(options.count, options.functions, options.depth, options.together) < 1:
        parser.error("the counts must be positive")
    if not shutil.which("csmith"):
        sys.exit("Csmith is missing: install csmith and libcsmith-dev")
    options.folder.mkdir(parents=True, exist_ok=True)
    size = f"--max-funcs {options.functions} --max-block-depth {options.depth}".split()
    wanted = itertools.islice(
        programs(options.first, size, options.folder), options.count
    )
    levels = itertools.cycle(options.level or ["O0", "O2"])
    tests = []
    while checksums := dict(itertools.islice(wanted, options.together)):
        tests.append(options.folder / f"seeds-{min(checksums)}-{max(checksums)}.c")
        level = f"-{next(levels)}"
        tests[-1].write_text(test_text(checksums, level, not options.no_ptx))
    runner = Path(__file__).resolve().parent.parent / "run"
    return subprocess.run([runner, *for_runner, *tests], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
