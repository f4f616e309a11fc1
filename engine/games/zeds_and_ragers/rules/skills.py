"""A d20 at or under a skill, with every modifier named; and asking, once, for a number that nobody has entered."""

from fractions import Fraction
from typing import NamedTuple

from engine.core.scenario.custom_profiles import ALL, learn
from engine.core.state import Figure
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.custom import GAP_FIELDS, OUR_GAPS, OUR_MISSION, catalogue
from engine.games.zeds_and_ragers.state import COUNTDOWN, DAMAGE, GameContext, GameState, level_of

D20 = 20


class Modifier(NamedTuple):
    label: str
    value: int

    def __str__(self) -> str:
        return f"{self.label} {self.value:+}" if self.value else self.label


class Check(NamedTuple):
    name: str
    skill: int | None  # none is unknown
    source: str  # "book", "ours" or "yours"
    modifiers: tuple[Modifier, ...] = ()
    is_attack: bool = False  # a 1 always hits, and a 20 never does

    def plus(self, *modifiers: tuple[str, int]) -> "Check":
        """Those of no value do not apply."""
        return self._replace(modifiers=self.modifiers + tuple(Modifier(*each) for each in modifiers if each[1]))

    @property
    def needs(self) -> int | None:
        return None if self.skill is None else self.skill + sum(each.value for each in self.modifiers)

    @property
    def at_most(self) -> int | None:
        sure = int(self.is_attack)
        return None if self.needs is None else min(max(self.needs, sure), D20 - sure)

    @property
    def chance(self) -> Fraction | None:
        return None if self.at_most is None else Fraction(self.at_most, D20)

    @property
    def told(self) -> str:
        if self.skill is None:
            return ", ".join((f"{self.name} (not entered yet)", *map(str, self.modifiers))) + "."
        terms = ", ".join((f"{self.name} {self.skill} ({self.source})", *map(str, self.modifiers)))
        limit = "" if not self.is_attack or self.needs == self.at_most else ", but a 1 hits and a 20 misses"
        return f"{terms}: needs {self.needs} or less{limit}."


def skill(state: GameState, figure: Figure, key: str) -> Check:
    """Its own, or else that of its experience level."""
    known = catalogue(state.homebrew)
    own = known.profiles[figure.profile]
    if (value := getattr(own, key)) is not None:
        return Check(book.SKILLS[key], value, "ours" if figure.profile in known.ours else "yours")
    return Check(book.SKILLS[key], getattr(known.profiles[own.level], key), "yours")


def combat_skill(state: GameState, figure: Figure, key: str) -> Check:
    """Halved first, and then lowered."""
    check, damage = skill(state, figure, key), figure.count(DAMAGE)
    if damage >= book.SERIOUS:
        lost = (check.skill or 0) - (check.skill or 0) // 2
        check = check._replace(modifiers=(Modifier("halved by a serious wound", -lost),))
    return check.plus(("wounded", -4 * (0 < damage < book.SERIOUS)), ("infected", -4 * bool(figure.count(COUNTDOWN))))


def ask_skill(ctx: GameContext, figure: Figure, key: str) -> None:
    if skill(ctx.state, figure, key).skill is None:
        level = level_of(ctx.state, figure)
        question = f"From your rulebook, for any {level}: {book.SKILLS[key]}?"
        learn(ctx.state, "profiles", level, key, ctx.enter(question, 1, D20, figure=figure.name, default=D20 // 2))


def roll(ctx: GameContext, kind: str, label: str, check: Check) -> tuple[int, bool]:
    """The face, and whether it passes. The skill has been asked for by now."""
    assert check.at_most is not None
    face = ctx.roll(kind, f"{label}: needs {check.at_most}", sides=D20, at_most=check.at_most)[0]
    return face, face <= check.at_most


def passes(ctx: GameContext, kind: str, label: str, check: Check) -> bool:
    return roll(ctx, kind, label, check)[1]


def gap(state: GameState, key: str) -> float | None:
    entered: float | None = getattr(catalogue(state.homebrew).gaps, key)
    return getattr(OUR_GAPS, key) if entered is None else entered


def gap_source(state: GameState, key: str) -> str:
    return "ours" if getattr(catalogue(state.homebrew).gaps, key) is None else "yours"


def ask_gap(ctx: GameContext, key: str) -> float:
    if (value := gap(ctx.state, key)) is None:
        field = GAP_FIELDS[key]
        value = ctx.enter(f"From your rulebook. {field.label}?", field.low, field.high, default=field.low)
        learn(ctx.state, "gaps", ALL, key, value)
    return value


def mission(state: GameState, key: str) -> int:
    """The players' number, or else the scenario's, or else ours."""
    sources = catalogue(state.homebrew).mission, state.rules.plan, OUR_MISSION
    return next(int(value) for source in sources if (value := getattr(source, key)) is not None)


def mission_source(state: GameState, key: str) -> str:
    return "ours" if getattr(catalogue(state.homebrew).mission, key) is None else "yours"
