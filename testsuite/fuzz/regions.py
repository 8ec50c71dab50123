"""The outermost forms of a nest of random statements."""

from loops import LENGTHS, tuning_clauses
from scope import COPY, PARALLEL, SERIAL, Access, Level, Lines, Scope, Variable
from statements import Statements, map_scalars

OUTPUTS = 30000


class Regions(Statements):
    def one_team(self, scope: Scope) -> Lines:
        inner = scope.inner(scope.budget)
        inner.level = Level.TEAM
        clauses = " ".join(map_scalars(scope, set()))
        return [f"#pragma omp target {clauses}", "{", *self.block(inner), "}"]

    def time_loop(self, scope: Scope) -> Lines:
        """Each step reads what the last one wrote, in one of two buffers."""
        half, step = OUTPUTS // 2, self.name("t")
        inner = scope.inner(6000)
        inner.level, inner.exit = Level.TEAM, "break"
        inner.variables = [v for v in inner.variables if v.name != "y"]
        inner.variables += [
            Variable(step, 0, Access.READ),
            Variable("old", half, Access.READ),
            Variable("new", half, Access.OWN),
        ]
        length = self.random.choice([n for n in LENGTHS if n > 60])
        count = self.random.choice([length, f"{length} - size % 3"])
        change = self.name("s")
        inner.variables.append(Variable(change, 0, Access.OWN))
        return [
            f"#pragma omp target {' '.join(map_scalars(scope, set()))}",
            "{",
            f"word *old = y, *new = y + {half};",
            f"for (word {step} = 0; {step} < 2 + size % 3; {step}++) {{",
            f"word {change} = 0;",
            f"#pragma omp parallel for reduction(+ : {change}) "
            + " ".join(tuning_clauses(self.random, ["parallel", "for"], 0.05)),
            f"for (int i = 0; i < {count}; i++)",
            f"{change} += new[i] = old[i + 1] * 3 + old[i * 61 % {length}] + {step};",
            *self.block(inner),
            *self.write(inner, change),
            "word *other = old; old = new; new = other;",
            "}",
            "}",
        ]

    def phase(self, scope: Scope, threads: int, shared: list[Variable]) -> Lines:
        """What all threads do between two barriers."""
        inner = scope.inner(scope.budget)
        inner.variables += [
            Variable("t", 0, Access.READ),
            Variable("own", 0, Access.OWN),
        ]
        lines = []
        for array in shared:
            roll, size = self.random.random(), array.size // threads
            if roll < 0.5:
                turn = self.random.randrange(threads)
                place = self.random.choice(["t", f"(t + {turn}) % {threads}"])
                lines.append(f"word *{array.name}_t = {array.name} + {place} * {size};")
                inner.variables.append(Variable(f"{array.name}_t", size, Access.OWN))
            else:
                access = Access.READ if roll < 0.9 else Access.ATOMIC
                inner.variables.append(array.with_access(access))
        lines += self.block(inner) + self.write(inner) + self.write(inner)
        return each_thread(threads, lines)

    def phases(self, scope: Scope, threads: int, shared: list[Variable]) -> Lines:
        """Perhaps in a loop or a branch, which a whole team takes alike."""
        roll, index = self.random.random(), self.name("t")
        if roll < 0.2:
            tile = shared[0].name
            add = f"if (t < {index}) {tile}[t] += {tile}[t + {index}];"
            loop = f"for (int {index} = {threads // 2}; {index}; {index} /= 2) {{"
            return [loop, *each_thread(threads, [add]), "}"]
        lines = self.phase(scope, threads, shared)
        if roll < 0.5:
            limit = f"{scope.expression(1)} % 4"
            return [
                f"for (word {index} = {limit}; {index}; {index}--) {{",
                *lines,
                *self.phase(scope, threads, shared),
                "}",
            ]
        return [f"if ({scope.condition()}) {{", *lines, "}"] if roll < 0.6 else lines

    def like_cuda(self, scope: Scope) -> Lines:
        """Threads that know their numbers, with team-local arrays and barriers."""
        threads = self.random.choice([2, 7, 16, 32, 33, 64, 96, 256, 300])
        teams = self.random.choice([1, 2, 5, 9])
        tiles = [
            Variable(
                self.name("a"), threads * self.random.choice([1, 1, 3]), Access.OWN
            )
            for _ in range(self.random.randint(1, 2))
        ]
        part = Variable("part", threads * 4, Access.OWN)
        inner = scope.inner(12)
        inner.level, inner.depth = Level.THREAD, 3
        inner.variables = [*scope.having(Access.READ), Variable("team", 0, Access.READ)]
        width = self.random.choice([threads, f"{threads} + (int)(size >> 40)"])
        limit, count = self.random.choice(
            [(f"thread_limit({width})", f"num_threads({width})")] * 2
            + [(f"thread_limit({width})", ""), ("", f"num_threads({width})")]
        )
        fill = [
            f"for (int e = t; e < {v.size}; e += {threads}) {v.name}[e] = x[e + team];"
            for v in tiles
        ]
        body = each_thread(threads, ["own = t;", *fill])
        for _ in range(self.random.randint(1, 3)):
            body += self.phases(inner, threads, [*tiles, part])
        body += each_thread(threads, [f"part[t] += own + {tiles[0].name}[t / 2];"])
        last = tiles[-1]
        return [
            f"#pragma omp target teams num_teams({teams}) {limit}",
            f"{SERIAL}for (word team = 0; team < {teams}; team++)",
            "{",
            *(f"word {tile.name}[{tile.size}];" for tile in tiles),
            f"{PARALLEL}word team = omp_get_team_num();",
            f"#pragma omp parallel {count}",
            "{",
            f"{PARALLEL}word t = omp_get_thread_num(), own;",
            f"{SERIAL}word owns[{threads}] = {{0}};",
            f"word *part = y + team * {part.size};",
            *body,
            "}",
            f"y[team * {part.size}] += {last.name}[{last.size - 1}];"
            * (self.random.random() < 0.4),
            "}",
        ]

    def nest(self) -> Lines:
        inputs = [Variable("x", 5000, Access.READ), Variable("size", 0, Access.READ)]
        scope = Scope(self.random, Level.HOST, 20000, inputs)
        lines = ["word *x = (word *)in, *y = (word *)out, size = rows * 7919 + length;"]
        for _ in range(self.random.randint(0, 3)):
            lines += self.declare_scalar(scope)
        result = " + ".join(["0", *(v.name for v in scope.having(Access.OWN))])
        scope.variables.append(Variable("y", OUTPUTS, Access.OWN))
        forms = [self.parallel_loop, self.one_team, self.time_loop, self.like_cuda]
        lines += self.random.choices(forms, [6, 1, 1, 2])[0](scope)
        opening = f"NEST({self.title}{COPY}) {{"
        return [*self.functions, opening, *lines, f"return {result};", "}"]


def each_thread(threads: int, lines: Lines) -> Lines:
    """LINES and then a barrier. A thread's variable `own` outlives it."""
    return [
        f"{SERIAL}for (word t = 0; t < {threads}; t++)",
        "{",
        f"{SERIAL}word own = owns[t];",
        *lines,
        f"{SERIAL}owns[t] = own;",
        "}",
        "#pragma omp barrier",
    ]
