"""Statistics as APA 7 writes them in a sentence, and as statcheck reads them."""

from dataclasses import dataclass

from reportgen.apa import numbers
from reportgen.document.inlines import Content, fill, joined, run, unbroken
from reportgen.document.nodes import Inlines
from reportgen.stats.results import Interval, Test

TEST_SYMBOLS = {"t": fill("*t*"), "F": fill("*F*"), "z": fill("*z*"), "chi2": fill("χ^2^"), "W": fill("*W*")}
R2 = fill("*R*^2^")
_NEARLY_ALL = 0.98  # of the variance


@dataclass(frozen=True)
class Printed:
    """An estimate with its limits, to the same precision."""

    value: str
    limits: tuple[str, str] | None
    decimals: int

    @property
    def interval(self) -> str:
        return "[{}, {}]".format(*self.limits) if self.limits else numbers.DASH


@dataclass(frozen=True)
class Notation:
    level: float
    decimals: int

    @property
    def alpha(self) -> float:
        return round(1 - self.level, 12)

    def significant(self, test: Test | None) -> bool:
        return test is not None and test.p < self.alpha

    def number(self, value: float | None) -> str:
        return numbers.DASH if value is None else numbers.fixed(value, self.decimals)

    def bounded(self, value: float | None) -> str:
        return (
            numbers.DASH
            if value is None
            else numbers.bounded(value, numbers.short_of_one(value, self.decimals))
        )

    def explained(self, value: float | None, extra_digit: bool = False) -> str:
        """A share of variance, which is not called zero for being small. Near 1, what is left needs a digit too."""
        if value is not None and _NEARLY_ALL < value < 1:
            return numbers.bounded(value, numbers.short_of_one(value, max(self.decimals, 3)))
        if value is None or value < 1e-12 or numbers.rounded(value, self.decimals):
            return self.bounded(value)
        decimals = self.decimals + extra_digit
        return (
            numbers.bounded(value, decimals)
            if numbers.rounded(value, decimals)
            else f"< {numbers.bounded(10.0**-decimals, decimals)}"
        )

    def p(self, test: Test | None) -> str:
        return numbers.p_value(test.p, self.alpha) if test else numbers.DASH

    def estimate(
        self, value: float, limits: tuple[float, float] | None, null: float = 0, least: int | None = None
    ) -> Printed:
        """For coefficients, ratios and changes, which take as many digits as they need."""
        decimals = numbers.shared_decimals(
            value, limits or (), self.decimals if least is None else least, null
        )
        text, *ends = numbers.with_limits(value, limits or (), decimals, null)
        return Printed(text, (ends[0], ends[1]) if ends else None, decimals)

    def correlation(self, value: float, interval: Interval | None, squared: bool = False) -> Printed:
        least = max(self.decimals, 3) if squared and _NEARLY_ALL < value < 1 else self.decimals
        decimals = numbers.short_of_one(value, least)
        limits = limits_of(interval) or ()
        # An interval that excludes zero must not seem to reach it.
        apart = interval and interval.low * interval.high > 0
        decimals = numbers.short_of_zero(value, decimals) if apart else decimals
        text = numbers.bounded(value, decimals)
        ends = [
            numbers.bounded(end, numbers.short_of_zero(end, decimals) if apart else decimals)
            for end in limits
        ]
        return Printed(text, (ends[0], ends[1]) if ends else None, decimals)

    def percent_level(self, level: float | None = None) -> str:
        return f"{numbers.as_typed(100 * (level or self.level))}%"

    @property
    def ci_heading(self) -> str:
        return f"{self.percent_level()} CI"

    def ci(self, printed: Printed, level: float | None = None, kind: str = "CI") -> Inlines:
        if not printed.limits:
            return ()
        return run(unbroken(f"{self.percent_level(level)} {kind}"), " ", unbroken(printed.interval))

    def p_phrase(self, test: Test) -> Inlines:
        prefix = f"{test.name} " if test.name in ("exact", "bootstrap") else ""
        return run(prefix, equals(fill("*p*"), self.p(test)))

    def adjusted_p(self, p: float) -> Inlines:
        return run("adjusted ", equals(fill("*p*"), numbers.p_value(p, self.alpha)))

    def test(self, test: Test | None, n: int | None = None) -> Inlines:
        if test is None:
            return ()
        if test.name == "bootstrap" and test.df and test.df[0] > 1:
            return fill(
                "Wald {}, {}",
                equals(fill("χ^2^({})", degrees_of_freedom(test)), self.number(test.value)),
                self.p_phrase(test),
            )
        if test.name not in TEST_SYMBOLS:
            return self.p_phrase(test)
        inside = run(degrees_of_freedom(test))
        if n is not None and test.name == "chi2":
            inside = fill("{}, *N* = {}", inside, f"{n:,}")
        symbol = fill("{}({})", TEST_SYMBOLS[test.name], inside) if inside else TEST_SYMBOLS[test.name]
        return run(equals(symbol, self.number(test.value)), ", ", self.p_phrase(test))

    @property
    def _star_levels(self) -> list[float]:
        return [self.alpha, *(level for level in (0.01, 0.001) if level < self.alpha)]

    def starred(self, text: str, p: float | None) -> Inlines:
        return run(text, _stars(sum(p is not None and p < level for level in self._star_levels)))

    def star_note(self, p_values: list[float]) -> Inlines:
        """Explains the asterisks that a table uses."""
        used = {sum(p < level for level in self._star_levels) for p in p_values}
        return joined(
            " ",
            (
                unbroken(_stars(count), fill("*p* < {}.", numbers.as_typed(level).removeprefix("0")))
                for count, level in enumerate(self._star_levels, 1)
                if count in used
            ),
        )


def degrees_of_freedom(test: Test) -> str:
    """Without commas in thousands. Approximate ones have two decimals unless they round to a whole number."""
    return ", ".join(f"{df:.2f}".removesuffix(".00") for df in test.df)


def equals(symbol: Content, value: str) -> Inlines:
    return unbroken(symbol, " " if value[0] in "<>" else " = ", value)


def limits_of(interval: Interval | None) -> tuple[float, float] | None:
    return (interval.low, interval.high) if interval else None


def _stars(count: int) -> Inlines:
    return fill(f"^{'*' * count}^") if count else ()
