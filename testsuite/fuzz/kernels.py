"""Numerical kernels: a parallel loop over typed arrays, with plain loops inside.

Each style suits an optimisation of flat regions, and now and then breaks one of
its conditions.
"""

from dataclasses import dataclass
from random import Random

from loops import header, tuning_clauses
from scope import COPY, PARALLEL, Lines, reduction_step
from values import INTEGERS, REALS, WORDS, Array, Axis, Values


@dataclass(frozen=True)
class Style:
    shapes: list[list[int]]  # the most iterations on each axis
    lengths: list[int]  # of plain loops, if there are any
    shares_loads: bool = False
    lookups: float = 0.005
    tallies: bool = False


STYLES = [
    # Plain loops on lanes.
    *[Style([[3], [9], [33], [3, 5]], [41, 65, 129, 300])] * 3,
    # Staged tiles.
    *[Style([[65, 47], [33, 70], [2, 50, 65]], [9, 16, 17, 33], True)] * 2,
    Style([[65, 47], [33, 70], [50, 2, 65]], [], True),
    # Coarsening, vector accesses and the tiles of a collapsed loop.
    Style([[1025], [3100], [5000]], []),
    *[Style([[61, 64], [120, 31], [9, 15, 32], [15, 8, 62], [3, 5, 8, 32]], [])] * 2,
    Style([[300, 36], [260, 5, 7], [230, 4, 3, 3]], []),
    # Windows and array reductions.
    Style([[20000], [130, 128]], [], lookups=0.4, tallies=True),
    Style([[600], [1500]], [20], lookups=0.4, tallies=True),
]
CONSTRUCTS = ["target teams distribute parallel for"] * 8 + [
    "target teams distribute parallel for simd",
    "target parallel for",
    "target teams loop",
    "target teams distribute",
]
TALLIES = [*WORDS, "int", "long", "unsigned short"]


class Kernel:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.style = random.choice(STYLES)
        self.names = 0
        self.shape = random.choice(self.style.shapes)
        self.length = random.choice(self.style.lengths or [1, 1, 2, 3, 4])
        self.headers: Lines = []
        outer = [self.outer_axis(d, most) for d, most in enumerate(self.shape)]
        is_fixed = not self.style.lengths or random.random() < 0.15
        slab = Axis("", str(self.length) if is_fixed else "p", self.length)
        if self.style.shares_loads:
            slab = Axis("", "1", 1)
        self.values = Values(
            random,
            random.choice(REALS + WORDS),
            outer,
            slab,
            self.style.shares_loads,
            self.style.lookups,
            reads_outputs=not self.style.shares_loads,
        )
        self.trips = str(self.length) if is_fixed else "p"
        self.reduces = random.choice("++^") if random.random() < 0.2 else ""
        self.tally = Array("tally", random.choice(TALLIES))
        self.tally.size = random.choice([4, 40, 300, 1000, 5000])
        self.tally_operator = random.choice([*"+++-|^&", "min", "max"])
        self.reduces_tally = (
            self.style.tallies and self.tally.size <= 300 and self.happens(0.5)
        )
        self.keeps_last = self.happens(0.1)

    def happens(self, odds: float) -> bool:
        """Rarely for staged tiles, which nearly anything rules out."""
        return self.random.random() < odds * (0.1 if self.style.shares_loads else 1)

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def loop(self, extent: str, most: int) -> tuple[str, Axis]:
        index, roll = self.name("i"), self.random.random()
        if roll < 0.2:
            odd = header(self.random, index, extent, most)
            return odd.text, Axis(f"({odd.position})", extent, most)
        kind = self.random.choice(["int"] * 4 + ["long", "unsigned", "word"])
        text = f"{index} = 0; {index} < {extent}; {index}++"
        if roll < 0.4 and kind not in WORDS:
            text = self.random.choice(
                [
                    f"{index} = 1; {index} < {extent} - 1; {index}++",
                    f"{index} = {extent} - 1; {index} >= 0; {index}--",
                    f"{index} = 0; {index} < {extent}; {index} += 2",
                ]
            )
        return f"for ({kind} {text})", Axis(index, extent, most)

    def outer_axis(self, dimension: int, most: int) -> Axis:
        is_known = self.random.random() > (0.9 if most > 4 else 0.3)
        text, axis = self.loop(str(most) if is_known else f"n{dimension}", most)
        self.headers.append(text)
        return axis

    def accumulation(self) -> tuple[Lines, Lines, list[str]]:
        """Returns its declarations, its step and its results."""
        values, s, t = self.values, self.name("s"), self.name("s")
        e, kind = values.expression(), values.type
        position = values.inner[-1].position
        forms = [f"{s} += {e};"] * 5 + [
            f"{s} -= {e};",
            f"{s} = {e} - {s};",
            f"{s} = {s} / 2 + {e};",
            f"{s} = {e};",
            f"RAISE({s}, {e});",
            f"{s} += {e}; {t} += {s};",
            f"{s} += {e} * {t}; {t} = {values.expression(0)};",
            f"{s} += {e} * {t}; {t} += 3;",
            f"if ({e} < {s}) {{ {s} = {e}; {t} = {position}; }}",
            f"if ({values.condition()}) {s} += {e};",
            f"if ({values.condition()}) {s} += {e}; else {t} -= {e};",
            f"if ({values.condition()}) {s} += {e}; else {s} *= 3;",
            f"if ({values.condition()}) {s} = {position};",
        ]
        if kind in REALS:
            forms += [f"{s} = {values.call(f, s, e)};" for f in ("fmin", "fmax")]
        elif self.random.random() < 0.4:
            kind = self.random.choice(INTEGERS)
            forms = [f"{s} += (short){e};", f"{s} -= (short){e};", f"{s} |= {e} & 273;"]
            forms += [reduction_step(s, op, e) for op in ("^", "&", "min", "max")]
            forms += [reduction_step(s, "*", e)] * (kind in WORDS)
        first = self.random.choice(["0", "77", values.outer[0].position + " % 9"])
        step = self.random.choice(forms)
        return [f"{kind} {s} = {first}, {t} = 1;"], [step], [s, t][: 1 + (t in step)]

    def store(self, value: str = "") -> Lines:
        values, target = self.values, self.values.output()
        is_added = self.random.random() < (0.85 if value else 0.5)
        value = value or values.expression()
        if is_added:
            value = f"({values.type}){target} + {value}"
        guard = f"if ({values.condition()}) " * (self.random.random() < 0.25)
        return [f"{guard}{target} = {value};"]

    def count(self) -> Lines:
        """One update of the tally, whose order cannot matter."""
        target = f"tally[{self.values.key(self.tally.size)}]"
        value = f"({self.tally.type})((int)({self.values.key(1009)}) - 990)"
        operator = self.tally_operator
        if self.reduces_tally:
            return [reduction_step(target, operator, value)]
        if operator in ("min", "max"):
            order = "<" if operator == "min" else ">"
            update = f"{target} = offer {order} {target} ? offer : {target};"
            offer = f"{{ {self.tally.type} offer = {value};"
            return [offer, "#pragma omp atomic compare", update, "}"]
        return ["#pragma omp atomic", reduction_step(target, operator, value)]

    def effects(self) -> Lines:
        lines = self.count() if self.style.tallies else []
        if self.reduces:
            values = self.values
            value = f"({values.expression()} > {values.expression(0)}) + 2"
            lines.append(f"total {self.reduces}= {value};")
        return lines

    def plain_loop(self, is_outermost: bool) -> tuple[Lines, list[str]]:
        """Returns it, and the variables that it leaves."""
        values, most, trips = self.values, self.length, self.trips
        before: Lines = []
        if not is_outermost:
            most = self.random.choice([3, min(most, 41)])
            trips = f"({trips} < {most} ? {trips} : {most})"
        elif self.happens(0.15):
            ragged = self.name("n")
            before.append(
                f"int {ragged} = {values.regular(values.keys)} % ({trips} + 1U);"
            )
            trips = ragged
        text, axis = self.loop(trips, most)
        values.inner.append(axis)
        body: Lines = []
        results: list[str] = []
        known = len(values.scalars)
        if is_outermost and values.cells * most < 2500 and self.happens(0.25):
            body, inner_results = self.plain_loop(False)
            values.scalars += inner_results
        stores = self.happens(0.4)
        for _ in range(self.random.choice([0, 0, 1] if stores else [1, 1, 1, 2])):
            declarations, step, variables = self.accumulation()
            before += declarations
            body += step
            results += variables
        if stores:
            body += self.store(*results[: self.happens(0.1)])
        del values.scalars[known:]  # not yet declared where the loop may be left
        if self.happens(0.08):
            leave = self.random.choice(["break", "continue", "continue"])
            body.insert(0, f"if ({values.condition()}) {leave};")
        if self.random.random() < 0.08:
            target = values.own(values.outputs[0], "0")
            body.append(f"{target} = ({values.type}){target} + {values.expression()};")
        if self.style.tallies or self.happens(0.5):
            body += self.effects()
        values.inner.pop()
        return [*before, text, "{", *body, "}"], results

    def simd_loop(self) -> tuple[Lines, list[str]]:
        """Its sum is of integers, so that the order cannot matter."""
        values, total = self.values, self.name("s")
        text, axis = self.loop(self.trips, self.length)
        values.inner.append(axis)
        values.reads_outputs = False
        target = values.own(values.outputs[0], axis.position)
        body = [
            f"{total} += {values.expression()} > {values.expression(0)};",
            f"{target} = ({values.type}){target} + {values.expression()};",
        ]
        values.reads_outputs = True
        values.inner.pop()
        clauses = " ".join(tuning_clauses(self.random, ["simd"]))
        directive = f"#pragma omp simd reduction(+ : {total}) {clauses}"
        body = body[: self.random.randint(1, 2)]
        return [f"int {total} = 1;", directive, text, "{", *body, "}"], [total]

    def body(self) -> Lines:
        values = self.values
        lines: Lines = []
        for _ in range(1 + self.happens(0.3) if self.style.lengths else 0):
            if self.happens(0.2):
                lines += self.store()
            is_simd = not self.style.shares_loads and self.happens(0.12)
            loop, results = self.simd_loop() if is_simd else self.plain_loop(True)
            for result in results:
                loop += self.store(f"({values.type}){result}")
            if self.random.random() < 0.15:
                loop = [f"if ({values.condition()}) {{", *loop, "}"]
            else:
                values.scalars += results
            lines += loop
        for _ in range((self.random.random() < 0.4) + (not lines)):
            lines += self.store()
        if not self.style.lengths and self.random.random() < 0.1:
            lines = [f"if ({values.condition()}) continue;", *lines]
        return lines + self.effects()

    def directives(self, arrays: list[Array]) -> Lines:
        """Those of the parallel loops, with their headers."""
        text = self.random.choice(CONSTRUCTS)
        if "loop" in text and (self.style.tallies or self.keeps_last):
            text = CONSTRUCTS[0]
        # The emulator is slow to reduce an array in every iteration.
        if text.endswith("distribute") and self.reduces_tally and self.tally.size > 4:
            text = CONSTRUCTS[0]
        shared = f"reduction({self.reduces} : total) " * bool(self.reduces)
        shared += "lastprivate(last) " * self.keeps_last
        if self.reduces_tally:
            shared += f"reduction({self.tally_operator} : tally[:{self.tally.size}])"
        clauses = [shared, *tuning_clauses(self.random, text.split(), 0.03)]
        if "teams" in text and "".join(clauses[1:]) == "" and self.happens(0.15):
            clauses.append("num_teams(n0 / 64 + 1) thread_limit(64 << p % 3)")
        for array in arrays:
            # z may overlap y, and a reduction maps its own array.
            if array.name not in ("z", "tally" * self.reduces_tally):
                clauses += [
                    f"map({array.name}[:{array.size}])"
                ] * self.random.randrange(2)
        depth = len(self.headers)
        outer = 1 if text.endswith("distribute") and not self.keeps_last else depth
        lines = [f"#pragma omp {text} collapse({outer}) {' '.join(clauses)}"]
        lines += self.headers[:outer]
        if outer < depth:
            lines.append(f"#pragma omp parallel for collapse({depth - 1}) {shared}")
        return lines + self.headers[outer:]

    def allocations(self, arrays: list[Array]) -> Lines:
        values, lines = self.values, []
        skews = self.random.choice([[0], [0], [0, 1, 2, 3]])
        for array in arrays:
            arguments = f"{array.type}, {array.size}, {self.random.choice(skews)}"
            lines.append(f"{array.type} *{array.name} = NEW_ARRAY({arguments});")
        shift = values.shift * (values.cells if values.by_columns else 1)
        return lines + [f"if (overlaps) z = y + {shift};"] * (
            values.outputs[1] in arrays
        )

    def function(self, name: str) -> Lines:
        values = self.values
        body = [f"last = {values.key(1009)};"] * self.keeps_last + self.body()
        y, z = values.outputs
        y.size = z.size = max(y.size, z.size)
        others = [z, *values.inputs, values.keys, values.table, self.tally]
        arrays = [y, *(a for a in others if f"{a.name}[" in "".join(body))]
        together = int(self.random.random() < 0.1)
        sizes = ", ".join(f"n{d} = sizes[{d + 1}]" for d in range(len(self.shape)))
        return [
            f"KERNEL({name}{COPY}) {{",
            f"int p = sizes[0], {sizes};",
            *self.allocations(arrays),
            "word total = 5, last = 0, ran = 0;",
            # OpenMP does not say what lastprivate leaves after no iterations.
            *([*self.headers, "ran = 1;"] * self.keeps_last),
            f"{PARALLEL}move_arrays(true, {together});",
            *self.directives(arrays),
            "{",
            *body,
            "}",
            f"{PARALLEL}move_arrays(false, {together});",
            "return total + (ran ? last << 32 : 0);",
            "}",
        ]

    def comparisons(self, name: str) -> Lines:
        """At full size, apart and overlapping, and then at random sizes."""
        full = [self.length, *self.shape]
        runs = [full, [n - self.random.randint(0, n // 16) for n in full]]
        runs += [
            [
                self.random.choice([n, n, n - 1, self.random.randint(0, n), few])
                for n in full
            ]
            for few in (1, 0)
        ]
        return [
            f'compare_kernels("{name}", {name}_serial, {name}, '
            f"(int[]){{{', '.join(map(str, sizes))}}}, {number});"
            for number, sizes in enumerate(runs)
        ]
