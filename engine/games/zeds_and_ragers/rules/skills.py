"""Make skill checks, which are a d20 at or under a skill, and ask once for numbers that nobody has entered."""

from fractions import Fraction
from typing import Literal, NamedTuple

from engine.core.events import Event
from engine.core.scenario.custom_profiles import ALL, learn
from engine.core.state import Figure
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import SkillKey
from engine.games.zeds_and_ragers.data.custom import GAP_FIELDS, OUR_GAPS, OUR_MISSION, GapKey, MissionKey, catalogue
from engine.games.zeds_and_ragers.messages import Term, Told, joined
from engine.games.zeds_and_ragers.state import COUNTDOWN, DAMAGE, GameContext, GameState, level_of

D20 = 20
Source = Literal["book", "ours", "yours"]


class Modifier(NamedTuple):
    label: Event
    value: int


class Check(NamedTuple):
    name: Event | str  # a string is the name of a skill or of armour
    skill: int | None  # none is unknown
    source: Source
    modifiers: tuple[Modifier, ...] = ()
    is_attack: bool = False  # a 1 always hits, and a 20 never does

    def plus(self, *modifiers: tuple[Event, int]) -> "Check":
        """Return the check with these modifiers added, leaving out any whose value is zero."""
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
    def told(self) -> Event:
        """The skill, its modifiers and the roll needed, as a message."""
        modifiers = [Term.MODIFIER(label=each.label, value=each.value) for each in self.modifiers]
        if self.skill is None:
            return Told.UNKNOWN_CHECK(terms=joined((Term.UNKNOWN_SKILL(name=self.name), *modifiers)))
        terms = joined((Term.SKILL(name=self.name, skill=self.skill, source=self.source), *modifiers))
        return Told.CHECK(terms=terms, needs=self.needs, is_capped=self.is_attack and self.needs != self.at_most)


def skill(state: GameState, figure: Figure, key: SkillKey) -> Check:
    """Return the figure's own skill, or else that of its experience level."""
    known = catalogue(state.homebrew)
    own = known.profiles[figure.profile]
    if (value := getattr(own, key)) is not None:
        return Check(book.SKILLS[key], value, "ours" if figure.profile in known.ours else "yours")
    return Check(book.SKILLS[key], getattr(known.profiles[own.level], key), "yours")


def combat_skill(state: GameState, figure: Figure, key: SkillKey) -> Check:
    """Return a skill as wounds and infection leave it. It is halved first, and then lowered."""
    check, damage = skill(state, figure, key), figure.count(DAMAGE)
    if damage >= book.SERIOUS:
        lost = (check.skill or 0) - (check.skill or 0) // 2
        check = check._replace(modifiers=(Modifier(Term.HALVED(), -lost),))
    return check.plus(
        (Term.WOUNDED(), -4 if 0 < damage < book.SERIOUS else 0),
        (Term.INFECTED(), -4 if figure.count(COUNTDOWN) else 0),
    )


def ask_skill(ctx: GameContext, figure: Figure, key: SkillKey) -> None:
    if skill(ctx.state, figure, key).skill is None:
        level = level_of(ctx.state, figure)
        question = Told.ASK_SKILL(level=level, skill=book.SKILLS[key])
        learn(ctx.state, "profiles", level, key, ctx.enter(question, 1, D20, figure=figure.name, default=D20 // 2))


def roll(ctx: GameContext, kind: str, label: Event, check: Check, by: str) -> tuple[int, bool]:
    """Roll a check whose skill is known, and return the face and whether it passes."""
    assert check.at_most is not None
    label = Told.CHECK_ROLL(label=label, at_most=check.at_most)
    face = ctx.roll(kind, label, sides=D20, at_most=check.at_most, by=by)[0]
    return face, face <= check.at_most


def passes(ctx: GameContext, kind: str, label: Event, check: Check, by: str) -> bool:
    return roll(ctx, kind, label, check, by)[1]


def gap(state: GameState, key: GapKey) -> float | None:
    """Return a number that the sheet leaves out: the players' own, or else ours, or else None."""
    entered: float | None = getattr(catalogue(state.homebrew).gaps, key)
    return getattr(OUR_GAPS, key) if entered is None else entered


def gap_source(state: GameState, key: GapKey) -> Source:
    return "ours" if getattr(catalogue(state.homebrew).gaps, key) is None else "yours"


def ask_gap(ctx: GameContext, key: GapKey) -> float:
    """Return a number that the sheet leaves out, asking the players for it if it is unknown."""
    if (value := gap(ctx.state, key)) is None:
        field = GAP_FIELDS[key]
        value = ctx.enter(Told.ASK_NUMBER(field=field.label), field.low, field.high, default=field.low)
        learn(ctx.state, "gaps", ALL, key, value)
    return value


def mission(state: GameState, key: MissionKey) -> int:
    """Return a mission setting: the players' own, or else the scenario's, or else ours."""
    sources = catalogue(state.homebrew).mission, state.rules.plan, OUR_MISSION
    return next(int(value) for source in sources if (value := getattr(source, key)) is not None)


def mission_source(state: GameState, key: MissionKey) -> Source:
    return "ours" if getattr(catalogue(state.homebrew).mission, key) is None else "yours"
