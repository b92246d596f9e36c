"""What validation found, grouped by kind and field."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from submissions.formats.declaration import Format

if TYPE_CHECKING:
    import pandas as pd

Severity = Literal["error", "warning"]


class Problem(NamedTuple):
    severity: Severity
    kind: str
    field: str | None
    row: int | None
    message: str
    fixable: bool = False


@dataclass
class Validation:
    name: str
    format: Format
    rows: int = 0
    problems: list[Problem] = field(default_factory=list)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "error"]

    @property
    def warnings(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "warning"]

    @property
    def valid(self) -> bool:
        return not self.errors

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.problems, columns=list(Problem._fields)).astype({"row": "Int64"})

    def to_record(self) -> dict[str, object]:
        problems = [problem._asdict() for problem in self.problems]
        return {
            "file": self.name,
            "format": self.format.name,
            "rows": self.rows,
            "valid": self.valid,
            "problems": problems,
        }

    def first_error(self) -> str:
        first, *others = self.errors
        place = self.name if first.row is None else f"{self.name}, row {first.row}"
        more = f" (and {len(others):,} more)" if others else ""
        return f"{place}: {first.field or first.kind}: {first.message}{more}"

    def describe(self, examples: int | None = 100) -> str:
        """The verdict and every group of problems, each with its first `examples` rows (None for all)."""
        errors, warnings = self.errors, self.warnings
        counts = ", ".join(map(_count, (self.rows, len(errors), len(warnings)), ("row", "error", "warning")))
        lines = [
            f"{self.name}: {'invalid' if errors else 'valid'} {self.format.name} run ({self.format.title}); {counts}"
        ]
        for title, problems in (("Errors", errors), ("Warnings", warnings)):
            groups: dict[str, list[Problem]] = {}
            for problem in problems:
                groups.setdefault(problem.kind + (f" in {problem.field}" if problem.field else ""), []).append(problem)
            lines += [f"{title}:"] if groups else []
            for heading, group in groups.items():
                repair = "; --fix repairs this" if all(problem.fixable for problem in group) else ""
                lines.append(f"  {heading} ({len(group):,}{repair})")
                lines += [f"    {'' if p.row is None else f'row {p.row}: '}{p.message}" for p in group[:examples]]
                if examples is not None and len(group) > examples:
                    lines.append(f"    and {len(group) - examples:,} more; --all lists them")
        return "\n".join(lines)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
