"""Writes a program of OpenMP nests: python3 generate.py SEED [NESTS [KIND...]]

The program holds most nests twice, with and without their directives, and compares
the two. The others are observers, which check what OpenMP guarantees.
"""

import sys
from collections.abc import Callable, Sequence
from random import Random

from kernels import Kernel
from neighbours import Neighbours
from observer import Observer
from regions import Regions
from schedules import Flow, State
from scope import COPY, PARALLEL, SERIAL, Lines
from sharing import Shared, Temporaries
from slopes import Slopes
from spellings import Spelling
from threads import Limits, Waits

OBSERVERS: dict[str, Callable[[Random, str], Observer]] = {
    "flow": Flow,
    "state": State,
    "limits": Limits,
    "waits": Waits,
    "temporaries": Temporaries,
    "shared": Shared,
    "slopes": Slopes,
}
OBSERVERS_SHARE = 0.3
# As kinds, these leave out all other nests.
SPELLINGS, NEIGHBOURS = "spellings", "neighbours"


def both_copies(nest: Lines) -> Lines:
    parallel = [line for line in nest if not line.startswith(SERIAL)]
    serial = [line for line in nest if not line.startswith((PARALLEL, "#pragma"))]
    return [line.replace(COPY, "").removeprefix(PARALLEL) for line in parallel] + [
        line.replace(COPY, "_serial").removeprefix(SERIAL) for line in serial
    ]


def program(
    seed: int, nest_count: int, only: int | None = None, kinds: Sequence[str] = ()
) -> str:
    """ONLY picks one of the nests, which is the same as among the others.
    With KINDS, all are observers of those kinds."""
    lines = ['#include "fuzz/observers.h"', '#include "fuzz/spellings.h"']
    lines += ['#include "fuzz/arrays.h"'] * (not kinds or NEIGHBOURS in kinds)
    observations, calls = [], []
    for number in range(nest_count) if only is None else [only]:
        random, name = Random(f"{seed} {number}"), f"nest{number}"
        chooser = Random(f"kind {seed} {number}")
        if SPELLINGS in kinds or (not kinds and number % 4 == 3):
            spelling = Spelling(random)
            lines += both_copies(spelling.function(name))
            calls += spelling.comparisons(name)
        elif NEIGHBOURS in kinds or (not kinds and number % 8 == 6):
            neighbours = Neighbours(random)
            lines += both_copies(neighbours.function(name))
            calls += neighbours.comparisons(name)
        elif kinds or chooser.random() < OBSERVERS_SHARE:
            kind = chooser.choice(kinds or list(OBSERVERS))
            observer = OBSERVERS[kind](random, name)
            lines += observer.nest()
            title = f"{name} {kind} ({', '.join(observer.traits)})"
            observations.append(f'failures += observe({name}, "{title}");')
        elif random.random() < 0.6:
            kernel = Kernel(random)
            lines += both_copies(kernel.function(name))
            calls += kernel.comparisons(name)
        else:
            lines += both_copies(Regions(random, name).nest())
            calls += [
                f"COMPARE_WITH({name}_serial, {name}, {size}, {size * size});"
                for size in range(3)
            ]
    main = ["int failures = 0;", *observations, *calls, "return failures != 0;"]
    return "\n".join([*lines, "int main(void) {", *main, "}", ""])


if __name__ == "__main__":
    count = int(sys.argv[2]) if sys.argv[2:] else 1
    print(program(int(sys.argv[1]), count, kinds=sys.argv[3:]), end="")
