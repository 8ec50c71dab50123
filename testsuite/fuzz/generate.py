"""Writes a program of race-free OpenMP nests: python3 generate.py SEED [NESTS]

The program holds each nest twice, with and without its directives, and compares
the two.
"""

import sys
from random import Random

from kernels import Kernel
from regions import Regions
from scope import COPY, PARALLEL, SERIAL, Lines


def both_copies(nest: Lines) -> Lines:
    parallel = [line for line in nest if not line.startswith(SERIAL)]
    serial = [line for line in nest if not line.startswith((PARALLEL, "#pragma"))]
    return [line.replace(COPY, "").removeprefix(PARALLEL) for line in parallel] + [
        line.replace(COPY, "_serial").removeprefix(SERIAL) for line in serial
    ]


def program(seed: int, nest_count: int, only: int | None = None) -> str:
    """ONLY picks one of the nests, which is the same as among the others."""
    lines, calls = ['#include "fuzz/arrays.h"'], []
    for number in range(nest_count) if only is None else [only]:
        random, name = Random(f"{seed} {number}"), f"nest{number}"
        if random.random() < 0.6:
            kernel = Kernel(random)
            lines += both_copies(kernel.function(name))
            calls += kernel.comparisons(name)
        else:
            lines += both_copies(Regions(random, name).nest())
            calls += [
                f"COMPARE_WITH({name}_serial, {name}, {size}, {size * size});"
                for size in range(3)
            ]
    return "\n".join([*lines, "int main(void) {", *calls, "}", ""])


if __name__ == "__main__":
    print(program(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1), end="")
