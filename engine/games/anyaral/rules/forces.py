"""Forces: who is a Friend, what each is worth, whether it is legal, and when it flees."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction

from engine.core.kit.free_ground import apart_mm
from engine.core.state import Figure
from engine.core.words import counted, inches, listed
from engine.games.anyaral import state as game_state
from engine.games.anyaral.data import book, forms
from engine.games.anyaral.data.book import WILD, Profile, catalogue
from engine.games.anyaral.rules.combat import casualties
from engine.games.anyaral.state import GameContext, GameState, is_a, profile_of, titled, within
from engine.geometry.plane import INCH_MM

ANY, CREATURES, CORE = book.CULTURES[0], "Wild Creatures", "Core"
DHOGU_JOIN = ("Casanii", "Delgon", "Empire")
DEPLOY_MM = 6 * INCH_MM


def are_friends(state: GameState, one: Figure, other: Figure) -> bool:
    """Others on one side are Allies, but for Wild Creatures, which are neither."""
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
    """Core models join their force's commonest theme that will have them."""
    if profile.theme != CORE:
        return profile.theme
    own = (profile_of(state, figure) for figure in state.lineup or state.figures.values() if figure.side == side)
    themes = Counter(each.theme for each in own if each.theme not in (CORE, "Ferals", "Mercenaries"))
    return themes.most_common(1)[0][0] if themes else CORE


def points(state: GameState, figures: Iterable[Figure], side: str) -> Fraction:
    """Of the costs that are known."""
    profiles = (profile_of(state, figure) for figure in figures if figure.side == side)
    return sum((Fraction(each.cost, each.models) for each in profiles if each.cost is not None), Fraction())


def losses(state: GameState, side: str) -> tuple[Fraction, Fraction]:
    """The points lost, and those that it began with."""
    carried = [thing.figure for thing in state.rules.things if thing.figure]
    began = points(state, state.lineup or state.figures.values(), side)
    return max(began - points(state, (*state.figures.values(), *carried), side), Fraction()), began


def standing(state: GameState) -> list[str]:
    present = {figure.side for figure in state.figures.values() if not is_a(state, figure, "Object")}
    return [side for side in game_state.sides(state) if side in present]


def check_end(ctx: GameContext) -> None:
    state, last_turn = ctx.state, ctx.state.rules.plan.turns
    left, lost = standing(state), {side: losses(state, side) for side in game_state.sides(state)}
    shares = {side: gone / began if began else Fraction() for side, (gone, began) in lost.items()}
    fleeing = [side for side in left if shares[side] >= Fraction(1, 2) and book.OWN_GOALS not in state.switches]
    for side in fleeing:
        ctx.say(f"{titled(side)} has lost half its points, and flees.", loud=True)
    left = [side for side in left if side not in fleeing]
    if len(left) > 1 and last_turn and state.turn >= last_turn:
        best = [side for side in left if shares[side] == min(shares[each] for each in left)]
        left = best if len(best) == 1 else []
    if len(left) < 2:
        ctx.finish(left[0] if left else None, f"{titled(left[0])} wins." if left else "It is a draw.")
        return
    for name in [figure.name for figure in state.figures.values() if figure.side in fleeing]:
        casualties.remove(ctx, name, f"Take {name} off.")


def review(state: GameState) -> list[str]:
    """Warnings only: the book's rules for Allies disagree with each other."""
    limit = catalogue(state.homebrew).sizes.points or state.rules.plan.points
    lines = []
    for side in game_state.sides(state):
        force = [figure for figure in state.figures.values() if figure.side == side]
        if force:
            lines.append(_tally(state, side, force, limit))
            faults = _wild_faults(force) if side == WILD else _faults(state, force)
            lines += [f"{titled(side)}: {fault}" for fault in (*faults, *_deployment_faults(state, side, force))]
    if gaps := forms.gaps(state):
        lines.append(f"The tablet will ask for {counted(len(gaps), 'missing number')} when the game starts.")
    return lines + ["A game needs two sides."] * (len(standing(state)) < 2)


def _tally(state: GameState, side: str, force: list[Figure], limit: int | None) -> str:
    total, unknown = points(state, force, side), any(profile_of(state, each).cost is None for each in force)
    text = f"{titled(side)}: {counted(len(force), 'model')}, {'at least ' * unknown}{round(float(total), 1):g}"
    text += f" of {limit} points" if limit else " points"
    text += f". That is {round(float(total - limit), 1):g} over the limit" if limit and total > limit else ""
    return f"{text}." + " Starter profiles are ours." * any(each.profile in book.OURS.profiles for each in force)


def _wild_faults(force: list[Figure]) -> Iterator[str]:
    if plain := sorted({figure.profile for figure in force if figure.profile in book.OURS.profiles}):
        yield f"there is no Wild card for {listed(plain)}, so ours stands in: 1st Green, Engage, Gang Up."


def _faults(state: GameState, force: list[Figure]) -> Iterator[str]:
    profiles = [profile_of(state, figure) for figure in force]
    if not any("Elite" in each.descriptors for each in profiles):
        yield "a force needs an Elite."
    cultures = {each.culture for each in profiles if each.theme != "Mercenaries"} - {ANY, CREATURES}
    if len(cultures) == 2 and "Dhogu" in cultures and cultures & set(DHOGU_JOIN):
        yield "the Dhogu are Allies, whom a Captain cannot select."
    elif len(cultures) > 1:
        yield f"a force is of one culture, and this has {listed(sorted(cultures))}."
    if len(themes := {_theme(state, force[0].side, each) for each in profiles}) > 1:
        yield f"{listed(sorted(themes))} are Allies to each other. A Commander can select Allies; a Captain cannot."


def home_mm(state: GameState, side: str) -> tuple[float, float] | None:
    """The strip in which our scenario has it deploy, from south to north."""
    sides, depth_mm = game_state.sides(state), state.mat.depth_mm
    if book.OWN_GOALS in state.switches or len(sides) != 2:
        return None
    deep_mm = max(DEPLOY_MM, depth_mm / 6)  # a scenario is spread over a larger table
    return (0.0, deep_mm) if side == sides[0] else (depth_mm - deep_mm, depth_mm)


def _deployment_faults(state: GameState, side: str, force: list[Figure]) -> Iterator[str]:
    home = home_mm(state, side)
    if home and (out := [figure.name for figure in force if not home[0] <= figure.at_mm[1] <= home[1]]):
        who = listed(out) if len(out) < 4 else counted(len(out), "model")
        edge = "north" if home[0] else "south"
        yield f"our scenario deploys within {inches(home[1] - home[0])} of the {edge} edge, unlike {who}."
    if state.rules.plan.groups and side != WILD:
        heads = [each for each in force if is_a(state, each, "Elite") or is_a(state, each, "Troop")]
        heads = [each for each in heads if profile_of(state, each).command]
        strays = [
            figure.name
            for figure in force
            if not any(within(state, apart_mm(figure, head), profile_of(state, head).command) for head in heads)
        ]
        if strays:
            yield f"a group deploys within Command of an Elite or Troop, unlike {listed(strays)}."
