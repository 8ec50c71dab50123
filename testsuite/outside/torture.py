"""Runs GCC's c-torture/execute tests inside target regions.

A test passes if a kernel runs it and it ends as it does on the host. It is refused
if the build stops with errors at its own lines. Anything else is a failure.
"""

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

TOP = Path(__file__).resolve().parents[2]
TESTS = "gcc/testsuite/gcc.c-torture/execute"
LEAST_PASSING_SHARE = 0.97
SECONDS = 300

# Tests that use these are run too, but the share leaves them out.
ABSENT_FEATURES = {
    "long double": r"\blong\s+double\b|\bdouble\s+long\b|\bLDBL_|\d\.\d*(e[-+]?\d+)?L",
    "setjmp": r"setjmp|longjmp",
    "signals": r"<signal\.h>",
    "files": r"\b(fopen|freopen|tmpfile|open)\s*\(",
}

EXCEPTIONS = {
    "20030125-1.c@-O2": "it defines a floor that aborts, for GCC to optimise away",
    "941014-2.c": "it prints heap memory that it has not written",
    "990208-1.c@-O2": "it expects inlining to give a label two addresses",
    "return-addr.c": "it prints addresses",
}

# The test's main keeps its name, and so returns 0 from its closing brace.
WRAPPER = """\
/* FLAGS: {flags} */
#pragma omp declare target
#include "{source}"
#pragma omp end declare target

__attribute__((no_instrument_function)) int __wrap_main(void) {{
  int torture_status = 1;
#pragma omp target map(torture_status)
  {{
    char torture_name[] = "torture", *torture_arguments[2] = {{0}};
    torture_arguments[0] = torture_name;
    torture_status = ((int (*)(int, char **))main)(1, torture_arguments);
  }}
  return torture_status;
}}
"""


@dataclass
class Test:
    name: str
    source: Path
    wrapper: Path
    flags: list[str]
    absent_feature: str | None


def find_build() -> Path:
    for folder in Path.cwd(), TOP / "build", TOP:
        if (folder / "bin/heddle-gcc").exists():
            return folder
    sys.exit("Heddle has not been built; run ./quickstart")


def find_tests(unpacked: Path) -> Path:
    debians = next(Path("/usr/src/gcc-12").glob("gcc-12*.tar.xz"), "")
    archive = Path(os.environ.get("GCC_ARCHIVE", debians))
    if (archive / TESTS).is_dir():
        return (archive / TESTS).resolve()
    if not unpacked.is_dir():
        if not archive.is_file():
            sys.exit(
                "GCC's tests are missing: install gcc-12-source, "
                "or set GCC_ARCHIVE to an archive or a folder of GCC 12's source"
            )
        part = unpacked.with_suffix(".part")
        part.mkdir(parents=True, exist_ok=True)
        command = ["tar", "-xf", str(archive), "-C", str(part), "--strip-components=1"]
        subprocess.run([*command, "--wildcards", f"*/{TESTS}"], check=True)
        part.rename(unpacked)
    return unpacked / TESTS


def read_with_includes(source: Path) -> str:
    text = source.read_text(encoding="latin-1")
    for name in re.findall(r'#\s*include\s+"(.+\.c)"', text):
        if source.parent / name != source:
            text += read_with_includes(source.parent / name)
    return re.sub(r"(?s)/\*.*?\*/", "", text)


def read_flags(source: Path) -> list[str]:
    """The options that DejaGnu would give the test on x86-64."""
    flags = ["-w", "-Wl,--wrap=main"]
    for words, selector in re.findall(
        r'dg-(?:additional-)?options[ {]+"([^"]*)"(.*)',
        source.read_text(encoding="latin-1"),
    ):
        holds = re.search("x86_64|fpic", selector) and "ia32" not in selector
        if holds or "target" not in selector:
            flags += words.split()
    if source.parent.name == "ieee":
        flags.append("-fno-inline")
    if (script := source.with_suffix(".x")).exists():
        for words in re.findall(r"(?m)^lappend \w+_flags(.*)", script.read_text()):
            flags += words.replace('"', "").split()
    return flags


def wrap(name: str, originals: Path, folder: Path) -> Test:
    """Writes the test as one of testsuite/run's."""
    source, wrapper = originals / name, folder / name
    flags, text = read_flags(source), read_with_includes(source)
    wrapper.parent.mkdir(parents=True, exist_ok=True)
    wrapper.write_text(WRAPPER.format(flags=" ".join(flags), source=source))
    used = (key for key, sign in ABSENT_FEATURES.items() if re.search(sign, text))
    return Test(name, source, wrapper, flags, next(used, None))


def run(
    command: list[str], folder: Path, **settings: str
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["timeout", str(SECONDS), *command],
        cwd=folder,
        env={**os.environ, "LC_ALL": "C", "HEDDLE_LINK_CACHE": "0", **settings},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="latin-1",
        check=False,
    )


def judge_refusal(messages: str, originals: Path) -> tuple[str, str]:
    """Every error has a line, and the test's own lines are among those named."""
    errors = re.findall(r"(?m)^.*error: .*", messages)
    located = [re.match(r".*:\d+:\d+: error: (.*)", error) for error in errors]
    reasons = dict.fromkeys(found[1].split(";")[0] for found in located if found)
    if errors and all(located) and f"{originals}/" in messages:
        return "REFUSED", "; ".join(reasons)
    return "FAIL", messages


def judge(test: Test, level: str, compiler: list[str], folder: Path) -> tuple[str, str]:
    if reason := EXCEPTIONS.get(f"{test.name}@{level}", EXCEPTIONS.get(test.name)):
        return "SKIP", reason
    options = [level, *test.flags, "-o", "program", "-lm"]
    build = run([*compiler, str(test.wrapper), *options], folder)
    if build.returncode != 0:
        if run(["gcc", str(test.wrapper), *options], folder).returncode != 0:
            return "SKIP", "GCC alone cannot build it"
        return judge_refusal(build.stderr, test.source.parent)
    if "cannot assemble" in build.stderr:
        return "FAIL", build.stderr
    host = run(["./program"], folder, OMP_TARGET_OFFLOAD="disabled")
    name = os.environ.get("HEDDLE_DEVICE", "emulator").lower()
    device = run(["./program"], folder, HEDDLE_DEVICE=name, HEDDLE_TRACE="1")
    if f" device={name}" not in device.stderr:
        return "FAIL", f"no kernel ran\n{device.stderr}"
    if device.returncode != 0 or host.returncode != 0:
        statuses = f"status {device.returncode}, and {host.returncode} on the host"
        return "FAIL", f"{statuses}\n{device.stderr}"
    if device.stdout != host.stdout + host.stderr:
        return "FAIL", f"the output differs from the host's\n{device.stdout}"
    return "PASS", ""


def run_case(test: Test, level: str, compiler: list[str]) -> str:
    folder = Path(f"{test.wrapper}@{level}")
    folder.mkdir(exist_ok=True)
    verdict, detail = judge(test, level, compiler, folder)
    if verdict != "FAIL":
        shutil.rmtree(folder)
    feature = f" ({test.absent_feature})" if test.absent_feature else ""
    detail = "\n    ".join(detail.splitlines()[:12])
    line = f"{verdict} {test.name}@{level}{feature}{': ' * bool(detail)}{detail}\n"
    print(line, end="", flush=True)
    return verdict


def summarise(title: str, verdicts: list[str]) -> Counter[str]:
    count = Counter(verdicts)
    print(
        f"{title}: {count['PASS']} passed, {count['REFUSED']} refused, "
        f"{count['SKIP']} skipped, {count['FAIL']} failed"
    )
    return count


def run_cases(cases: list[tuple[Test, str]], compiler: list[str], jobs: int) -> bool:
    with ThreadPoolExecutor(jobs) as pool:
        verdicts = list(pool.map(lambda case: run_case(case[0], case[1], compiler), cases))
    groups: dict[bool, list[str]] = {False: [], True: []}
    for (test, _), verdict in zip(cases, verdicts):
        groups[test.absent_feature is None].append(verdict)
    summarise(f"with {', '.join(ABSENT_FEATURES)}", groups[False])
    count = summarise("the others", groups[True])
    least = LEAST_PASSING_SHARE * count.total()
    return "FAIL" not in verdicts and count["PASS"] >= least


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="of the tests' names")
    parser.add_argument("-j", type=int, default=os.cpu_count(), dest="jobs")
    parser.add_argument("--level", action="append", help="O0 and O2 by default")
    parser.add_argument("--no-ptx", action="store_true", help="build faster")
    options = parser.parse_args()
    build = find_build()
    originals = find_tests(build / "testsuite/gcc-torture/source")
    sources = [*originals.glob("*.c"), *originals.glob("ieee/*.c")]
    names = sorted(str(source.relative_to(originals)) for source in sources)
    tests = [
        wrap(name, originals, build / "testsuite/gcc-torture/tests")
        for name in names
        if re.search(options.pattern, name)
    ]
    if not tests:
        sys.exit(f"no test matches {options.pattern}")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    targets = "emulator" if options.no_ptx else "nvptx,emulator"
    compiler = [str(build / "bin/heddle-gcc"), "-fopenmp", f"-foffload={targets}"]
    levels = options.level or ["O0", "O2"]
    cases = [(test, f"-{level}") for test in tests for level in levels]
    return 0 if run_cases(cases, compiler, options.jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
