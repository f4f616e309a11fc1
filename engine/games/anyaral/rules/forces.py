"""Forces: who is a Friend, what each is worth, whether it is legal, and when it flees."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction

from engine.core.events import Reason
from engine.core.kit.ground.battlefield import apart_mm
from engine.core.state import Figure
from engine.games.anyaral.data import book
from engine.games.anyaral.data.book import WILD, Profile, catalogue
from engine.games.anyaral.messages import Told, Why
from engine.games.anyaral.rules.combat import casualties
from engine.games.anyaral.state import GameContext, GameState, is_a, profile_of, sides, within
from engine.geometry.plane import INCH_MM

ANY, CREATURES, CORE = book.CULTURES[0], "Wild Creatures", "Core"
DHOGU_JOIN = ("Casanii", "Delgon", "Empire")
DEPLOY_MM = 6 * INCH_MM


def are_friends(state: GameState, one: Figure, other: Figure) -> bool:
    """Return whether two models are Friends. Others on one side are Allies, but Wild Creatures are neither."""
    first, second = profile_of(state, one), profile_of(state, other)
    if one.side != other.side:
        return False
    if one.side == WILD or other.profile in first.friends or one.profile in second.friends:
        return True
    if CREATURES in (first.culture, second.culture):
        kinds = {name for name in (one.profile, other.profile, *catalogue(state.homebrew).profiles) if " " not in name}
        return one.profile == other.profile or bool(kinds & set(one.profile.split()) & set(other.profile.split()))
    cultures = {first.culture, second.culture} - {ANY}
    return len(cultures) < 2 and _theme(state, one.side, first) == _theme(state, one.side, second)


def _theme(state: GameState, side: str, profile: Profile) -> str:
    """Return a profile's theme. Core models take their force's commonest theme that accepts them."""
    if profile.theme != CORE:
        return profile.theme
    own = (profile_of(state, figure) for figure in state.lineup or state.figures.values() if figure.side == side)
    themes = Counter(each.theme for each in own if each.theme not in (CORE, "Ferals", "Mercenaries"))
    return themes.most_common(1)[0][0] if themes else CORE


def points(state: GameState, figures: Iterable[Figure], side: str) -> Fraction:
    """Add up the known costs of a side's models."""
    profiles = (profile_of(state, figure) for figure in figures if figure.side == side)
    return sum((Fraction(each.cost, each.models) for each in profiles if each.cost is not None), Fraction())


def losses(state: GameState, side: str) -> tuple[Fraction, Fraction]:
    """Return the points that a side has lost, and the points that it began with."""
    carried = [thing.figure for thing in state.rules.things if thing.figure]
    began = points(state, state.lineup or state.figures.values(), side)
    return max(began - points(state, (*state.figures.values(), *carried), side), Fraction()), began


def standing(state: GameState) -> list[str]:
    present = {figure.side for figure in state.figures.values() if not is_a(state, figure, "Object")}
    return [side for side in sides(state) if side in present]


def check_end(ctx: GameContext) -> None:
    state, last_turn = ctx.state, ctx.state.rules.plan.turns
    left, lost = standing(state), {side: losses(state, side) for side in sides(state)}
    shares = {side: gone / began if began else Fraction() for side, (gone, began) in lost.items()}
    fleeing = [side for side in left if shares[side] >= Fraction(1, 2) and book.OWN_GOALS not in state.switches]
    for side in fleeing:
        ctx.emit(Told.SIDE_FLED(side=side), loud=True)
    left = [side for side in left if side not in fleeing]
    if len(left) > 1 and last_turn and state.turn >= last_turn:
        best = [side for side in left if shares[side] == min(shares[each] for each in left)]
        left = best if len(best) == 1 else []
    if len(left) == 1 and book.EARNED_WIN in state.switches and left[0] not in (WILD, *state.rules.stirred):
        ctx.emit(Told.WIN_NOT_EARNED(side=left.pop()), loud=True)
    if len(left) < 2:
        ctx.finish(left[0] if left else None, Told.SIDE_WON(side=left[0]) if left else Told.GAME_DRAWN())
        return
    for name in [figure.name for figure in state.figures.values() if figure.side in fleeing]:
        casualties.remove(ctx, name, Told.FIGURE_FLED(figure=name))


def faults(state: GameState, side: str, force: list[Figure]) -> list[Reason]:
    """Return the rules that a force breaks. They are only warnings, as the book's rules for Allies disagree."""
    composition = _wild_faults(force) if side == WILD else _player_faults(state, force)
    return [*composition, *_deployment_faults(state, side, force)]


def _wild_faults(force: list[Figure]) -> Iterator[Reason]:
    if plain := sorted({figure.profile for figure in force if figure.profile in book.OURS.profiles}):
        yield Why.NO_WILD_CARD(profiles=plain)


def _player_faults(state: GameState, force: list[Figure]) -> Iterator[Reason]:
    profiles = [profile_of(state, figure) for figure in force]
    if not any(each.is_a("Elite") for each in profiles):
        yield Why.NO_ELITE()
    cultures = {each.culture for each in profiles if each.theme != "Mercenaries"} - {ANY, CREATURES}
    if len(cultures) == 2 and "Dhogu" in cultures and cultures & set(DHOGU_JOIN):
        yield Why.DHOGU_ARE_ALLIES()
    elif len(cultures) > 1:
        yield Why.MIXED_CULTURES(cultures=sorted(cultures))
    if len(themes := {_theme(state, force[0].side, each) for each in profiles}) > 1:
        yield Why.MIXED_THEMES(themes=sorted(themes))


def deployment_mm(state: GameState, side: str) -> tuple[float, float] | None:
    """Return the south and north edges of the strip in which our scenario deploys a side."""
    both, depth_mm = sides(state), state.mat.depth_mm
    if book.OWN_GOALS in state.switches or len(both) != 2:
        return None
    deep_mm = max(DEPLOY_MM, depth_mm / 6)  # a scenario is spread over a larger table
    return (0.0, deep_mm) if side == both[0] else (depth_mm - deep_mm, depth_mm)


def _deployment_faults(state: GameState, side: str, force: list[Figure]) -> Iterator[Reason]:
    home = deployment_mm(state, side)
    if home and (out := [figure.name for figure in force if not home[0] <= figure.at_mm[1] <= home[1]]):
        depth_mm, is_north = home[1] - home[0], home[0] > 0
        if len(out) < 4:
            yield Why.OUTSIDE_DEPLOYMENT(depth_mm=depth_mm, is_north=is_north, figures=out)
        else:
            yield Why.MANY_OUTSIDE_DEPLOYMENT(depth_mm=depth_mm, is_north=is_north, count=len(out))
    if state.rules.plan.groups and side != WILD:
        heads = [each for each in force if is_a(state, each, "Elite") or is_a(state, each, "Troop")]
        heads = [each for each in heads if profile_of(state, each).command]
        strays = [
            figure.name
            for figure in force
            if not any(within(state, apart_mm(figure, head), profile_of(state, head).command) for head in heads)
        ]
        if strays:
            yield Why.OUTSIDE_GROUP(figures=strays)
