"""What the code at one place in a generated nest may touch without a race."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from random import Random

Lines = list[str]

# A program holds a parallel and a serial copy of each nest. COPY ends a name
# that differs between them, and the other two start a line that only one has.
COPY = "@"
PARALLEL = "/* parallel */ "
SERIAL = "/* serial */ "


class Level(Enum):
    """The parallelism around the code."""

    HOST = auto()
    TEAM = auto()
    THREAD = auto()
    LANE = auto()


class Access(Enum):
    OWN = auto()
    READ = auto()
    ATOMIC = auto()  # may only be added to, atomically
    REDUCE = auto()  # may only be updated with its operator


@dataclass(frozen=True)
class Variable:
    """Unsigned, so that no arithmetic is undefined. A scalar has size 0."""

    name: str
    size: int
    access: Access
    operator: str = "+"

    def with_access(self, access: Access, operator: str = "+") -> "Variable":
        return replace(self, access=access, operator=operator)


@dataclass
class Scope:
    random: Random
    level: Level
    budget: int  # iterations that the loops here may have, multiplied
    variables: list[Variable] = field(default_factory=list)
    exit: str = ""  # a statement that leaves the block early
    depth: int = 0

    def inner(self, budget: int) -> "Scope":
        return replace(
            self,
            budget=max(budget, 1),
            variables=list(self.variables),
            depth=self.depth + 1,
        )

    def having(self, *accesses: Access) -> list[Variable]:
        return [v for v in self.variables if v.access in accesses]

    def pick(self, variables: list[Variable]) -> Variable:
        """Favours the innermost."""
        return variables[max(self.random.choices(range(len(variables)), k=2))]

    def element(self, variable: Variable) -> str:
        if not variable.size:
            return variable.name
        if variable.size == 1 or self.random.random() < 0.3:
            return f"{variable.name}[{self.random.randrange(variable.size)}]"
        return f"{variable.name}[{self.expression(0)} % {variable.size}]"

    def expression(self, depth: int = 2) -> str:
        """Of type word."""
        readable = self.having(Access.OWN, Access.READ)
        if depth == 0:
            scalars = [v for v in readable if not v.size]
            if scalars and self.random.random() < 0.9:
                return f"(word){self.pick(scalars).name}"
            return f"{self.random.randrange(100)}UL"
        if self.random.random() < 0.4:
            return f"(word){self.element(self.pick(readable))}"
        left, right = self.expression(depth - 1), self.expression(depth - 1)
        return self.random.choice(
            [
                f"({left} + {right})",
                f"({left} * 3 - {right})",
                f"({left} ^ {right} >> 1)",
                f"({left} % 5 < 2 ? {right} : 7)",
            ]
        )

    def condition(self) -> str:
        return f"{self.expression(1)} % {self.random.randint(2, 5)} == 1"

    def update(self, variable: Variable, value: str) -> Lines:
        """Changes VARIABLE in a way that its access allows."""
        target, operator = self.element(variable), variable.operator
        if variable.access == Access.OWN:
            return [f"{target} = {target} * 3UL + {value};"]
        if variable.access == Access.ATOMIC:
            return ["#pragma omp atomic", f"{target} += {value};"]
        return [reduction_step(target, operator, value)]


def reduction_step(target: str, operator: str, value: str) -> str:
    """For integers. Products and conjunctions must not soon be 0."""
    if operator in ("min", "max"):
        return f"{'LOWER' if operator == 'min' else 'RAISE'}({target}, {value});"
    if operator == "&":
        return f"{target} &= ~(1UL << (word)({value}) % 4099 % 64);"
    return f"{target} {operator}= {value}{' | 1' * (operator == '*')};"
