"""Results that the players work out from their own charts, and what the text says follows from them."""

from collections.abc import Sequence

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.state import Figure, Option, amend
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.book import ALLIED, COMBAT, GERMAN, RESISTANCE, RESISTANCE_COMBAT, SIDES
from engine.games.twilight_war.rules import stacks
from engine.games.twilight_war.state import (
    DISRUPTED,
    FACE_UP,
    GameContext,
    GameState,
    announce,
    atlas,
    counters_in,
    enemies_in,
    is_face_down,
    is_german,
    is_in,
    kind_of,
    of_kind,
    origin,
    phasing,
    profile_of,
    score,
    secret_unless,
    tell_germans,
    where,
)

THEIRS = "Players' result:"
COMBAT_RESULTS = ("No effect", "Losses or retreats", "Losses, with a * result")


def ask(ctx: GameContext, question: str, answers: Sequence[str], seat: str = "") -> int:
    with ctx.hiding():
        return ctx.choose(f"{question} {THEIRS}", [Option(answer) for answer in answers], seat=seat)


def fight(ctx: GameContext, what: str, name: str, attackers: Sequence[Figure], defenders: Sequence[Figure]) -> bool:
    """Whether it had an effect. The Combat Results table is lost, so there are no odds."""
    state, germans_attack = ctx.state, is_german(attackers[0])
    germans, others = (attackers, defenders) if germans_attack else (defenders, attackers)
    announce(ctx, f"Germans: {_strength(state, germans, defending=not germans_attack)}.")
    with_them = counters_in(state, where(state, others[0]))
    supplied = bool(of_kind(state, with_them, "supply"))
    modifier = "+2 to the German attack" if germans_attack else "-2 to their attack"
    supply = "supplied, so no modifier" if supplied else f"no supply, so {modifier}"
    is_open = not any(map(is_face_down, with_them))
    with secret_unless(ctx, is_open):
        ctx.say(f"Against them: {_strength(state, others, defending=germans_attack)}; {supply} (book).")
    if not is_open:
        tell_germans(ctx, f"Against them: {modifier}, unless they show a supply (book).")
    result = ask(ctx, f"{what} in {name}.", COMBAT_RESULTS)
    if result:
        announce(ctx, "Each owner now taps the counters that are lost, disrupted or moved.")
    if result == len(COMBAT_RESULTS) - 1:
        amend(state, starred=name)
        here = counters_in(state, name)
        for leader in of_kind(state, here, "leader") if of_kind(state, here, "combat") else ():
            if leader.count(FACE_UP):
                _capture(ctx, leader)
    return bool(result)


def is_ambushed(ctx: GameContext, movers: Sequence[Figure], name: str) -> bool:
    """Offer the free Search on Entry and Ambush, if the enemy is there."""
    if not movers or not enemies_in(ctx.state, name, is_german(movers[0])):
        return False
    if is_german(movers[0]):
        return bool(ask(ctx, f"Germans enter {name}. An Ambush is free.", ("No ambush", "Ambush"), ALLIED))
    return search_on_entry(ctx, movers, name, ("Ambush",))


def search_on_entry(ctx: GameContext, movers: Sequence[Figure], name: str, more: Sequence[str] = ()) -> bool:
    """Gives whether the Germans took one of the `more` instead."""
    searches = ("Searched: nothing found", "Searched: found") if any(map(is_face_down, movers)) else ()
    free = " or ".join(("Search on Entry",) * bool(searches) + tuple(more))
    answer = ask(ctx, f"Counters enter {name}. {free} is free.", ("Let them be", *searches, *more), GERMAN)
    if searches and answer == len(searches):
        turn_up(ctx, movers)
    return answer > len(searches)


def turn_up(ctx: GameContext, figures: Sequence[Figure]) -> None:
    for figure in filter(is_face_down, figures):
        ctx.state.put(ctx.state.figures[figure.name].adding(FACE_UP, 1))
        announce(ctx, f"Turn up: {figure.profile}.", loud=True)


def flip(ctx: GameContext, action: Action) -> None:
    """Turn a counter over: a German one is disrupted or recovers, and any other is shown or hidden."""
    figure = ctx.state.figure(action.figure)
    mark = DISRUPTED if is_german(figure) or action.tool == DISRUPTED else FACE_UP
    flipped = ctx.state.put(structs.replace(figure, counters={**figure.counters, mark: 1 - figure.count(mark)}))
    now = mark if flipped.count(mark) else {DISRUPTED: "no longer disrupted", FACE_UP: "face down"}[mark]
    _report(ctx, figure if figure.count(FACE_UP) else flipped, f"is {now}")


def eliminate(ctx: GameContext, action: Action) -> None:
    state, figure = ctx.state, ctx.state.figure(action.figure)
    _report(ctx, figure, "is eliminated")
    del state.figures[figure.name]
    _strand(ctx, figure)


def _strand(ctx: GameContext, figure: Figure) -> None:
    """What becomes of the spies and fugitives that it was the last to escort."""
    state, name = ctx.state, where(ctx.state, figure)
    left = counters_in(state, name)
    if of_kind(state, [figure], *RESISTANCE_COMBAT) and not of_kind(state, left, *RESISTANCE_COMBAT):
        for spy in of_kind(state, left, "spy"):
            _capture(ctx, spy) if state.rules.starred == name else _flee(ctx, spy, name)
    escorts = RESISTANCE_COMBAT if book.COMBAT_ESCORT in state.switches else RESISTANCE
    if of_kind(state, [figure], *escorts) and not of_kind(state, left, *escorts):
        for fugitive in of_kind(state, left, "fugitive"):
            del state.figures[fugitive.name]
            with ctx.hiding(GERMAN):
                ctx.say(f"{fugitive.name} has lost its escort. Take it off, to the pool.", loud=True)


def capture(ctx: GameContext, action: Action) -> None:
    figure = ctx.state.figure(action.figure)
    if not of_kind(ctx.state, [figure], "spy", "leader"):
        raise RefusedError("Only a spy or a Resistance Leader is captured.")
    _capture(ctx, figure, f"{THEIRS} ")


def interrogate(ctx: GameContext, action: Action) -> None:
    state = ctx.state
    if action.tool not in state.rules.captured or not is_in(state, "interrogation"):
        raise RefusedError("Captives are interrogated in phase 8.")
    captured = list(state.rules.captured)
    captured.remove(action.tool)
    amend(state, captured=tuple(captured))
    if ask(ctx, f"Interrogation of the {action.tool}.", ("Back to the pool", "Out of the game for good")):
        amend(state, lost=(*state.rules.lost, action.tool))
    announce(ctx, "If it named others, their owners turn them face up.")


def escape(ctx: GameContext, fugitive: Figure, name: str) -> None:
    state, side = ctx.state, phasing(ctx.state)
    value = profile_of(state, fugitive).value
    whose = origin(state, "profiles", fugitive.profile, "value")
    if value is None:  # each fugitive has its own, so it is not kept
        value, whose = ctx.enter(f"Enter the value on {fugitive.name}.", 0, 24, default=1), "yours"
    del state.figures[fugitive.name]
    score(ctx, side, value)
    announce(ctx, f"A fugitive gets away at {name}: {SIDES[side]} +{value} ({whose}). Take it off.", loud=True)


def _capture(ctx: GameContext, figure: Figure, prefix: str = "") -> None:
    state = ctx.state
    del state.figures[figure.name]
    amend(state, captured=(*state.rules.captured, figure.profile))
    announce(ctx, f"{prefix}{figure.profile} is captured in {where(state, figure)}. Take it off.", loud=True)
    _strand(ctx, figure)


def _flee(ctx: GameContext, spy: Figure, name: str) -> None:
    state = ctx.state
    areas = [near for near in atlas(state).neighbours(name) if near.is_area]
    areas = [area for area in areas if not of_kind(state, counters_in(state, area.name), "spy")] or areas
    if areas:
        question = f"{spy.name} has lost its escort. Where does it flee?"
        area = areas[ctx.choose(question, [Option(area.name) for area in areas], seat=ALLIED, figure=spy.name)]
        stacks.put_down(state, [spy], area.inside_mm(spy.at_mm, 1.5 * spy.base_mm))
        ctx.say(f"Put {spy.name} in {area.name}.", loud=True)


def _report(ctx: GameContext, figure: Figure, what: str) -> None:
    what = f"in {where(ctx.state, figure)} {what}."
    ctx.say(f"{THEIRS} {figure.name} {what}")
    if not is_german(figure):
        tell_germans(ctx, f"{THEIRS} {'a counter' if is_face_down(figure) else figure.profile} {what}")


def _strength(state: GameState, figures: Sequence[Figure], *, defending: bool) -> str:
    fighters = [f for f in figures if kind_of(state, f) in COMBAT or profile_of(state, f).bracketed]
    counting = [f for f in fighters if not profile_of(state, f).bracketed or (defending and len(fighters) == 1)]
    leaders = of_kind(state, figures, "leader", "commander")
    return f"strength {total(state, counting, 'strength')}" + "".join(
        f", {leader.profile}'s bonus {total(state, [leader], 'bonus')}" for leader in leaders
    )


def total(state: GameState, figures: Sequence[Figure], key: str) -> str:
    numbers = [getattr(profile_of(state, figure), key) for figure in figures]
    if None in numbers:
        return "not entered"
    is_ours = any(origin(state, "profiles", figure.profile, key) == "ours" for figure in figures)
    return f"{sum(numbers)}{' (ours)' * is_ours}"
