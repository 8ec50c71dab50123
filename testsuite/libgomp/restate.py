"""restate.py FOLDER: finds the offloading tests among libgomp's in FOLDER.

Beside each it writes a test for Heddle's harness, which restates its dg-
directives and names it as a source. It prints the paths of those.
"""

import argparse
import fnmatch
import re
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).parent
C, CXX, FORTRAN = ("c", "c", "//"), ("c++", "cc", "//"), ("fortran", "f90", "!")
LANGUAGES = {
    "libgomp.c": [C],
    "libgomp.c++": [CXX],
    "libgomp.c-c++-common": [C, CXX],
    "libgomp.fortran": [FORTRAN],
    "libgomp.oacc-c": [C],
    "libgomp.oacc-c++": [CXX],
    "libgomp.oacc-c-c++-common": [C],
    "libgomp.oacc-fortran": [FORTRAN],
}
# DejaGnu's effective targets that hold for a Heddle device on x86-64.
TRUE_TARGETS = """offload_device offload_device_nonshared_as offload_device_nvptx
    offload_target_any offload_target_nvptx omp_usm omp_managedmem exceptions lto
    tls tls_runtime size32plus int32 int128 lp64 sse2_runtime vect_simd_clones
    openacc_nvidia_accel_selected openacc_nvidia_accel_present
    native x86_64-pc-linux-gnu""".split()
if "avx" in Path("/proc/cpuinfo").read_text(encoding="ascii").split():
    TRUE_TARGETS.append("avx_runtime")

CONSTRUCT = r"(?im)^[^\n/]*\b(omp|when|define)\b(?!.*\bdeclare\b)[^\n]*\btarget\b"
DATA_CONSTRUCT = r"(?i)target\s+(data|enter|exit|update)|end\s+target"
SHARES_MEMORY = r"(?m)(?:#ifdef (\w+)\n)?^.*\bomp +requires\b.*(?:unified_shared_memory|self_maps)"
STOCK_INTERNALS = r"goacc_parlevel|acc_prof|<(cuda|cublas_v2|hsa)\.h>|-lcublas|\.\./gcc/testsuite"
STOCK_OPTIONS = r"-fopt-info|-foffload|-fdump|--param|-W|-fopenacc-dim|[^-]"
LINE_END = r"\.\*|\((?:\\[nr]|\|)+\)[+*]?|\[\\r\\n\]\+|\\n"


def split_words(text: str) -> list[str]:
    """As Tcl does, up to a closing brace that nothing has opened."""
    words: list[str] = []
    while (text := text.lstrip()) and text[0] != "}":
        if quoted := re.match(r'"((?:\\.|[^"\\])*)"', text):
            words.append(re.sub(r'\\([][\\"$])', r"\1", quoted[1]))
            end = quoted.end()
        elif text[0] == "{":
            end = 1
            while end < len(text) and text.count("{", 0, end) > text.count("}", 0, end):
                end += 1
            words.append(text[1 : end - 1].strip())
        else:
            words.append(re.split(r"[\s}]", text)[0])
            end = len(words[-1])
        text = text[end:]
    return words


def holds(selector: str, language: str) -> bool:
    words = split_words(selector)
    if words[0] == "target":
        words = words[1:]
    for operator, combine in ("||", any), ("&&", all):
        if operator in words:
            at = words.index(operator)
            sides = words[:at], words[at + 1 :]
            return combine(
                holds(" ".join(w if w in "!&&||" else f"{{{w}}}" for w in side), language)
                for side in sides
            )
    if words[0] == "!":
        return not holds(words[1], language)
    if len(words) > 1 or re.search(r"[\s{]", words[0]):
        return any(holds(word, language) for word in words)
    return bool(fnmatch.filter([*TRUE_TARGETS, language], words[0]))


def directives_of(text: str, language: str) -> Iterator[list[str]]:
    """Those that apply, without their selectors."""
    for found in re.finditer(r"\{\s*dg-(.*)", text):
        words = split_words(found[1])
        if words[0] == "shouldfail" and len(words) > 2 or words[0] == "skip-if":
            if holds(words[2], language) and words[3:5] != ["*", "-O2"]:
                yield words[:2]
        elif words[-1].startswith(("target ", "target{")):
            if holds(words[-1], language):
                yield words[:-1]
            elif words[0] == "do":
                yield ["skip-if", ""]
        else:
            yield words


def whole_text(path: Path) -> str:
    """With that of the tests that it includes or is linked with."""
    text = path.read_text(encoding="latin-1")
    names = re.findall(r"""(?m)^\s*#?\s*include\s+["']([^"']+)""", text)
    for words in directives_of(text, ""):
        names += words[1].split() if words[0] == "additional-sources" else []
    others = {path.parent / name for name in names if "on_device_arch" not in name}
    return text + "".join(
        whole_text(other) for other in others if other.is_file() and other != path
    )


def shares_memory(text: str) -> bool:
    """Some tests require that only when another defines a macro and includes them."""
    return any(
        not macro or re.search(rf"(-D|#\s*define +){macro}\b", text)
        for macro in re.findall(SHARES_MEMORY, text)
    )


def reason_in(table: str, path: Path) -> str | None:
    for line in (HERE / table).read_text(encoding="utf-8").splitlines():
        pattern, _, reason = line.partition(" ")
        if fnmatch.fnmatch(str(path), f"*/{pattern}"):
            return reason
    return None


def restate(path: Path, test: str, language: str) -> list[str] | None:
    """None unless it is an offloading test that runs on such a device."""
    lines, level = [f"SOURCES: {path.name}"], "-O2"
    for name, *values in directives_of(path.read_text(encoding="latin-1"), language):
        if (
            name == "skip-if"
            or (name == "do" and values[0] != "run")
            or (name == "require-effective-target" and not holds(values[0], language))
        ):
            return None
        if name in ("options", "additional-options"):
            levels = re.findall(r"(?:^| )(-O[0-3s])", values[0])
            level = levels[-1] if levels else "-O0" if name == "options" else level
            lines.append("FLAGS: " + re.sub(r"\S*-fdump-\S*", "", values[0]))
        elif name == "additional-sources":
            lines.append(f"SOURCES: {values[0]}")
        elif name == "set-target-env-var":
            lines.append(f"ENV: {values[0]}={values[1]}")
        elif name == "shouldfail":
            lines.append("STATUS: nonzero")
        # Heddle has its own words for what libgomp says of devices.
        elif name == "output" and not re.search("libgomp: (?!.*directive)", values[0]):
            parts = [part for part in re.split(LINE_END, values[0]) if part]
            lines += [f"OUTPUT: {part}" for part in parts]
    text = whole_text(path)
    if not re.search(CONSTRUCT, text) or not (
        language == "fortran" or re.search(r"\bmain\b", text)
    ):
        return None
    if reason := reason_in("exceptions", path):
        return [f"SKIP: {reason}", "LEVELS: -O2"]
    if reason_in("no-kernel", path) or not re.search(
        CONSTRUCT, re.sub(DATA_CONSTRUCT, "", text)
    ):
        lines.append("TRACE: any")
    if shares_memory(text):
        lines.append("MEMORY: pageable")
    include = str(path).removesuffix(test) + "include"
    return [*lines, f"FLAGS: -I{include}", f"LEVELS: {level}", "TIMEOUT: 300"]


def restate_openacc(path: Path, language: str) -> list[str] | None:
    """Its tests expect libgomp's wording, and ask for the stock compiler's notes."""
    text = path.read_text(encoding="latin-1")
    if re.search(r"dg-do +(compile|link)", text) or not re.search(
        r'(?im)\bmain\b|^ *program |dg-do +run|^#include ".*\.[cf][0-9]*"', text
    ):
        return None
    lines = ["LEVELS: -O2"]
    if reason := reason_in("exceptions", path):
        return [*lines, f"SKIP: {reason}"]
    if re.search(STOCK_INTERNALS, text):
        reason = "the stock back end's internals, its profiling interface or CUDA's headers"
        return [*lines, f"SKIP: it uses {reason}"]
    lines += [
        f"SOURCES: {path.name}",
        "FLAGS: -fno-openmp -fopenacc -w -DACC_DEVICE_TYPE_nvidia=1 -DACC_MEM_SHARED=0",
        f"FLAGS: -I{path.parent.parent}/include",
    ]
    for name, *values in directives_of(text, language):
        if name in ("options", "additional-options"):
            words = values[0].split()
            lines += [f"FLAGS: {word}" for word in words if not re.match(STOCK_OPTIONS, word)]
        elif name == "additional-sources":
            lines.append(f"SOURCES: {values[0]}")
    if "dg-shouldfail" in text:
        lines.append("STATUS: nonzero")
    if re.search("acc_[gs]et_(current_)?cuda", text):
        lines.append("DEVICE: gpu")
    if reason_in("no-kernel", path) or not re.search(
        r'(?i)acc +(parallel|kernels|serial)|# *include "|additional-sources', text
    ):
        lines.append("TRACE: none")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scheme", default="")
    parser.add_argument("--openacc", action="store_true", help="all of OpenACC's tests alone")
    arguments = parser.parse_args()
    written: set[Path] = set()
    for folder, languages in LANGUAGES.items():
        for path in sorted((arguments.folder / folder).rglob("*")):
            if ".run." in path.name or not re.fullmatch(r"\.([cCfF]|[fF]\d\d)", path.suffix):
                continue
            test = str(path.relative_to(arguments.folder))
            for language, suffix, comment in languages:
                lines = None
                if "oacc" not in folder:
                    lines = None if arguments.openacc else restate(path, test, language)
                elif arguments.openacc or reason_in("openacc-slice", path) is not None:
                    lines = restate_openacc(path, language)
                if lines is None:
                    continue
                lines += [f"SCHEMES: {arguments.scheme}"] if arguments.scheme else []
                wrapper = path.with_suffix(f".run.{suffix}")
                if wrapper in written:  # There may be both a.f and a.f90.
                    wrapper = Path(f"{path}.run.{suffix}")
                written.add(wrapper)
                wrapper.write_text("".join(f"{comment} {line}\n" for line in lines))
                print(wrapper)


if __name__ == "__main__":
    main()
