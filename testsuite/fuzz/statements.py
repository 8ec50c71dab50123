"""Random statements and constructs, nested in any way that OpenMP allows."""

from collections.abc import Callable
from random import Random

from loops import LENGTHS, Sharing, header, trip_count, tuning_clauses
from scope import COPY, Access, Level, Lines, Scope, Variable

CONSTRUCTS = {
    Level.HOST: ["target teams distribute"] * 8
    + ["target teams distribute parallel for"] * 3
    + ["target teams distribute parallel for simd", "target teams distribute simd"]
    + ["target parallel for", "target simd", "target teams loop"],
    Level.TEAM: ["parallel for"] * 6
    + ["simd", "simd", "parallel for simd", "parallel loop"],
    Level.THREAD: ["simd"] * 5 + ["parallel for"],
    Level.LANE: ["simd"],
}
DEEPEST = 4


def level_inside(words: list[str]) -> Level:
    if "simd" in words or "loop" in words:
        return Level.LANE
    return Level.THREAD if "for" in words else Level.TEAM


class Statements:
    def __init__(self, random: Random, title: str) -> None:
        self.random = random
        self.title = title
        self.functions: Lines = []
        self.names = 0

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def declare_scalar(self, scope: Scope) -> Lines:
        name = self.name("s")
        kind = self.random.choice(["word", "word", "unsigned", "unsigned char"])
        lines = [f"{kind} {name} = {scope.expression()};"]
        scope.variables.append(Variable(name, 0, Access.OWN))
        return lines

    def declare_array(self, scope: Scope) -> Lines:
        name = self.name("a")
        sizes = [2, 3, 16, 17, 40, 300]
        size = self.random.choice([n for n in sizes if n <= max(scope.budget, 3)])
        extent = self.random.choice(
            [size] * 5 + [f"{size} + {scope.expression(0)} % 2"]
        )
        fill = (
            f"for (int e = 0; e < {size}; e++) {name}[e] = e + {scope.expression(1)};"
        )
        scope.variables.append(Variable(name, size, Access.OWN))
        return [f"word {name}[{extent}];", fill]

    def write(self, scope: Scope, value: str = "") -> Lines:
        writable = scope.having(Access.OWN, Access.ATOMIC, Access.REDUCE)
        if not writable:
            return []
        return scope.update(self.random.choice(writable), value or scope.expression())

    def branch(self, scope: Scope) -> Lines:
        return [
            f"if ({scope.condition()}) {{",
            *self.block(scope.inner(scope.budget)),
            "}",
        ]

    def switch(self, scope: Scope) -> Lines:
        """Its cases only pick values, and so may become a table."""
        name, spacing = self.name("s"), self.random.choice([1, 7, 500])
        cases = [
            f"case {label * spacing}: {name} = {scope.expression(0)};"
            + " break;" * (self.random.random() < 0.9)
            for label in self.random.sample(range(-3, 6), self.random.randint(3, 7))
        ]
        selector = f"((int)({scope.expression(1)} % 11) - 4) * {spacing}"
        scope.variables.append(Variable(name, 0, Access.OWN))
        return [f"word {name} = 5;", f"switch ({selector}) {{", *cases, "}"]

    def leave(self, scope: Scope) -> Lines:
        return [f"if ({scope.condition()}) {scope.exit};"] if scope.exit else []

    def plain_loop(self, scope: Scope) -> Lines:
        index, count = self.name("t"), self.name("n")
        inner = scope.inner(scope.budget // 3)
        inner.exit = self.random.choice(["break", "continue"])
        inner.variables.append(Variable(index, 0, Access.READ))
        start = f"int {index} = 0, {count} = {trip_count(scope, 3)}"
        return [
            f"for ({start}; {index} < {count}; {index}++) {{",
            *self.block(inner),
            "}",
        ]

    def call(self, scope: Scope) -> Lines:
        """Of a function that may be recursive, which hides what it holds."""
        name = self.name(f"{self.title}_f") + COPY
        inner = scope.inner(scope.budget // 2)
        inner.exit = "return"
        inner.variables = [v for v in scope.variables if v.size]
        inner.variables += [v for v in scope.having(Access.READ) if not v.size]
        arguments = [v.name for v in inner.variables]
        parameters = [f"word {'*' * bool(v.size)}{v.name}" for v in inner.variables]
        again = f"if (again) {name}({', '.join(['0', *arguments])});"
        self.functions += [
            self.random.choice(["", "__attribute__((noinline))"]),
            f"static void {name}({', '.join(['int again', *parameters])}) {{",
            again if self.random.random() < 0.3 else "",
            *self.block(inner),
            "}",
        ]
        return [f"{name}({', '.join([scope.condition(), *arguments])});"]

    def dependent_loop(self, scope: Scope) -> Lines:
        """Its iterations depend on each other, as far as its clauses allow."""
        arrays = [v for v in scope.having(Access.OWN) if v.size >= 16]
        if not arrays:
            return []
        array = self.random.choice(arrays)
        half = min(array.size // 2, max(scope.budget, 8))
        gap, a = self.random.randint(1, 7), array.name
        backward = f"{a}[j] += {a}[j - {gap}] * 3;"
        forward = f"{a}[j] += j; {a}[{half} + j] ^= {a}[j - {gap}];"
        forms = [(f"simd safelen({gap})", backward), ("simd", forward)]
        if scope.level != Level.LANE:
            forms.append(("parallel for num_threads(1)", backward))
        construct, body = self.random.choice(forms)
        return [
            f"#pragma omp {construct}",
            f"for (int j = {gap}; j < {half}; j++) {{ {body} }}",
        ]

    def construct(self, scope: Scope, text: str) -> tuple[Lines, Lines, Lines]:
        """Returns what comes before a loop construct, it, and what follows."""
        words = text.split()
        is_outer = level_inside(words) == Level.TEAM
        room = (
            min(scope.budget, self.random.choice([9, 9, 100]))
            if is_outer
            else scope.budget
        )
        before, headers, counts = [], [], []
        position, most = "0", 1
        for _ in range(self.random.choice([1, 1, 1, 2, 3])):
            length = self.random.choice([n for n in LENGTHS if n * most <= room])
            count = self.name("n")
            before.append(f"word {count} = {trip_count(scope, length)};")
            loop = header(self.random, self.name("i"), count, length)
            headers.append(loop.text)
            counts.append(count)
            position = f"({position}) * {count} + {loop.position}"
            most *= length
        inner = scope.inner(scope.budget // most)
        inner.level, inner.exit = level_inside(words), "continue"
        sharing = Sharing(scope, inner, words, self.name("k"), " * ".join(counts), most)
        sharing.share_all()
        clauses = sharing.clauses + tuning_clauses(self.random, words)
        if scope.level == Level.HOST:
            clauses += map_scalars(scope, sharing.in_clauses)
        directive = f"#pragma omp {text} collapse({len(headers)}) {' '.join(clauses)}"
        first = [f"word {sharing.position} = {position};", *sharing.first]
        body = self.block(inner) + self.write(inner) + self.write(inner)
        return before, [directive, *headers, "{", *first, *body, "}"], sharing.after

    def parallel_loop(self, scope: Scope) -> Lines:
        text = self.random.choice(CONSTRUCTS[scope.level])
        before, loop, after = self.construct(scope, text)
        return before + loop + after

    def by_one_thread(self, lines: Lines) -> Lines:
        construct = self.random.choice(["single", "single", "master", "sections"])
        barrier = ["#pragma omp barrier"] * (construct == "master")
        return [f"#pragma omp {construct}", "{", "{", *lines, "}", "}", *barrier]

    def parallel_region(self, scope: Scope) -> Lines:
        """Several worksharing constructs, with barriers between them."""
        before: Lines = []
        body: Lines = []
        for _ in range(self.random.randint(1, 3)):
            counts, loop, after = self.construct(
                scope, self.random.choice(["for", "for simd"])
            )
            before += counts
            body += loop
            if after or self.random.random() < 0.2:
                body += self.by_one_thread([*after, *self.write(scope)])
        clauses = " ".join(tuning_clauses(self.random, ["parallel"]))
        return [*before, f"#pragma omp parallel {clauses}", "{", *body, "}"]

    def statement(self, scope: Scope) -> Lines:
        weights: dict[Callable[[Scope], Lines], float] = {
            self.declare_scalar: 2,
            self.write: 4,
            self.leave: 0.7,
            self.switch: 0.2,
        }
        if scope.depth < DEEPEST:
            is_team, is_lane = scope.level == Level.TEAM, scope.level == Level.LANE
            weights |= {
                self.declare_array: 1.5 if is_team else 0.3,
                self.branch: 1,
                self.plain_loop: 0.7,
                self.call: 0.5,
                self.dependent_loop: 0 if is_lane else 0.5,
                self.parallel_loop: 5 if is_team else 0 if is_lane else 1.5,
                self.parallel_region: 0.7 if is_team else 0,
            }
        return self.random.choices(list(weights), list(weights.values()))[0](scope)

    def block(self, scope: Scope) -> Lines:
        """Its variables' last values go into those around it."""
        known = len(scope.variables)
        is_team = scope.level == Level.TEAM and scope.depth == 1
        lines = self.declare_scalar(scope) if is_team else []
        for _ in range(
            self.random.randint(2, 4) if is_team else self.random.randint(1, 2)
        ):
            lines += self.statement(scope)
        while len(scope.variables) > known:
            local = scope.variables.pop()
            lines += self.write(scope, f"(word){scope.element(local)}")
        return lines


def map_scalars(scope: Scope, in_clauses: set[str]) -> Lines:
    scalars = [v.name for v in scope.having(Access.OWN) if not v.size]
    return [f"map({name})" for name in scalars if name not in in_clauses]
