"""Results that the players work out from their own charts, and what the text says follows from them."""

from collections.abc import Sequence

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.state import Figure, Option, amend
from engine.games.twilight_war import book, sheet, stacks
from engine.games.twilight_war.book import ALLIED, COMBAT, GERMAN, RESISTANCE, RESISTANCE_COMBAT, SIDES
from engine.games.twilight_war.sheet import DISRUPTED, FACE_UP, Go, World, announce, is_german, of_kind

THEIRS = "Players' result:"
COMBAT_RESULTS = ("No effect", "Losses or retreats", "Losses, with a * result")


def ask(play: Go, question: str, answers: Sequence[str], seat: str = "") -> int:
    with play.hiding():
        return play.choose(f"{question} {THEIRS}", [Option(answer) for answer in answers], seat=seat)


def fight(play: Go, what: str, name: str, attackers: Sequence[Figure], defenders: Sequence[Figure]) -> bool:
    """Whether it had an effect. The Combat Results table is lost, so there are no odds."""
    state, germans_attack = play.state, is_german(attackers[0])
    germans, others = (attackers, defenders) if germans_attack else (defenders, attackers)
    announce(play, f"Germans: {_strength(state, germans, defending=not germans_attack)}.")
    with_them = sheet.counters_in(state, sheet.where(state, others[0]))
    supplied = bool(of_kind(state, with_them, "supply"))
    modifier = "+2 to the German attack" if germans_attack else "-2 to their attack"
    supply = "supplied, so no modifier" if supplied else f"no supply, so {modifier}"
    is_open = not any(map(sheet.is_face_down, with_them))
    with sheet.secret_unless(play, is_open):
        play.say(f"Against them: {_strength(state, others, defending=germans_attack)}; {supply} (book).")
    if not is_open:
        sheet.tell_germans(play, f"Against them: {modifier}, unless they show a supply (book).")
    result = ask(play, f"{what} in {name}.", COMBAT_RESULTS)
    if result:
        announce(play, "Each owner now taps the counters that are lost, disrupted or moved.")
    if result == len(COMBAT_RESULTS) - 1:
        amend(state, starred=name)
        here = sheet.counters_in(state, name)
        for leader in of_kind(state, here, "leader") if of_kind(state, here, "combat") else ():
            if leader.count(FACE_UP):
                _capture(play, leader)
    return bool(result)


def is_ambushed(play: Go, movers: Sequence[Figure], name: str) -> bool:
    """Offer the free Search on Entry and Ambush, if the enemy is there."""
    if not movers or not sheet.enemies_in(play.state, name, is_german(movers[0])):
        return False
    if is_german(movers[0]):
        return bool(ask(play, f"Germans enter {name}. An Ambush is free.", ("No ambush", "Ambush"), ALLIED))
    return search_on_entry(play, movers, name, ("Ambush",))


def search_on_entry(play: Go, movers: Sequence[Figure], name: str, more: Sequence[str] = ()) -> bool:
    """Gives whether the Germans took one of the `more` instead."""
    searches = ("Searched: nothing found", "Searched: found") if any(map(sheet.is_face_down, movers)) else ()
    free = " or ".join(("Search on Entry",) * bool(searches) + tuple(more))
    answer = ask(play, f"Counters enter {name}. {free} is free.", ("Let them be", *searches, *more), GERMAN)
    if searches and answer == len(searches):
        turn_up(play, movers)
    return answer > len(searches)


def turn_up(play: Go, figures: Sequence[Figure]) -> None:
    for figure in filter(sheet.is_face_down, figures):
        play.state.put(play.state.figures[figure.name].adding(FACE_UP, 1))
        announce(play, f"Turn up: {figure.profile}.", loud=True)


def flip(play: Go, action: Action) -> None:
    """Turn a counter over: a German one is disrupted or recovers, and any other is shown or hidden."""
    figure = play.state.figure(action.figure)
    mark = DISRUPTED if is_german(figure) or action.tool == DISRUPTED else FACE_UP
    flipped = play.state.put(structs.replace(figure, counters={**figure.counters, mark: 1 - figure.count(mark)}))
    now = mark if flipped.count(mark) else {DISRUPTED: "no longer disrupted", FACE_UP: "face down"}[mark]
    _report(play, figure if figure.count(FACE_UP) else flipped, f"is {now}")


def eliminate(play: Go, action: Action) -> None:
    state, figure = play.state, play.state.figure(action.figure)
    _report(play, figure, "is eliminated")
    del state.figures[figure.name]
    _strand(play, figure)


def _strand(play: Go, figure: Figure) -> None:
    """What becomes of the spies and fugitives that it was the last to escort."""
    state, name = play.state, sheet.where(play.state, figure)
    left = sheet.counters_in(state, name)
    if of_kind(state, [figure], *RESISTANCE_COMBAT) and not of_kind(state, left, *RESISTANCE_COMBAT):
        for spy in of_kind(state, left, "spy"):
            _capture(play, spy) if state.rules.starred == name else _flee(play, spy, name)
    escorts = RESISTANCE_COMBAT if book.COMBAT_ESCORT in state.switches else RESISTANCE
    if of_kind(state, [figure], *escorts) and not of_kind(state, left, *escorts):
        for fugitive in of_kind(state, left, "fugitive"):
            del state.figures[fugitive.name]
            with play.hiding(GERMAN):
                play.say(f"{fugitive.name} has lost its escort. Take it off, to the pool.", loud=True)


def capture(play: Go, action: Action) -> None:
    figure = play.state.figure(action.figure)
    if not of_kind(play.state, [figure], "spy", "leader"):
        raise RefusedError("Only a spy or a Resistance Leader is captured.")
    _capture(play, figure, f"{THEIRS} ")


def interrogate(play: Go, action: Action) -> None:
    state = play.state
    if action.tool not in state.rules.captured or not sheet.is_in(state, "interrogation"):
        raise RefusedError("Captives are interrogated in phase 8.")
    captured = list(state.rules.captured)
    captured.remove(action.tool)
    amend(state, captured=tuple(captured))
    if ask(play, f"Interrogation of the {action.tool}.", ("Back to the pool", "Out of the game for good")):
        amend(state, lost=(*state.rules.lost, action.tool))
    announce(play, "If it named others, their owners turn them face up.")


def escape(play: Go, fugitive: Figure, name: str) -> None:
    state, side = play.state, sheet.phasing(play.state)
    value = sheet.profile_of(state, fugitive).value
    whose = sheet.origin(state, "profiles", fugitive.profile, "value")
    if value is None:  # each fugitive has its own, so it is not kept
        value, whose = play.enter(f"Enter the value on {fugitive.name}.", 0, 24, default=1), "yours"
    del state.figures[fugitive.name]
    sheet.score(play, side, value)
    announce(play, f"A fugitive gets away at {name}: {SIDES[side]} +{value} ({whose}). Take it off.", loud=True)


def _capture(play: Go, figure: Figure, prefix: str = "") -> None:
    state = play.state
    del state.figures[figure.name]
    amend(state, captured=(*state.rules.captured, figure.profile))
    announce(play, f"{prefix}{figure.profile} is captured in {sheet.where(state, figure)}. Take it off.", loud=True)
    _strand(play, figure)


def _flee(play: Go, spy: Figure, name: str) -> None:
    state = play.state
    areas = [near for near in sheet.atlas(state).neighbours(name) if near.is_area]
    areas = [area for area in areas if not of_kind(state, sheet.counters_in(state, area.name), "spy")] or areas
    if areas:
        question = f"{spy.name} has lost its escort. Where does it flee?"
        area = areas[play.choose(question, [Option(area.name) for area in areas], seat=ALLIED, figure=spy.name)]
        stacks.put_down(state, [spy], area.inside_mm(spy.at_mm, 1.5 * spy.base_mm))
        play.say(f"Put {spy.name} in {area.name}.", loud=True)


def _report(play: Go, figure: Figure, what: str) -> None:
    what = f"in {sheet.where(play.state, figure)} {what}."
    play.say(f"{THEIRS} {figure.name} {what}")
    if not is_german(figure):
        sheet.tell_germans(play, f"{THEIRS} {'a counter' if sheet.is_face_down(figure) else figure.profile} {what}")


def _strength(state: World, figures: Sequence[Figure], *, defending: bool) -> str:
    fighters = [f for f in figures if sheet.kind_of(state, f) in COMBAT or sheet.profile_of(state, f).bracketed]
    counting = [f for f in fighters if not sheet.profile_of(state, f).bracketed or (defending and len(fighters) == 1)]
    leaders = of_kind(state, figures, "leader", "commander")
    return f"strength {total(state, counting, 'strength')}" + "".join(
        f", {leader.profile}'s bonus {total(state, [leader], 'bonus')}" for leader in leaders
    )


def total(state: World, figures: Sequence[Figure], key: str) -> str:
    numbers = [getattr(sheet.profile_of(state, figure), key) for figure in figures]
    if None in numbers:
        return "not entered"
    is_ours = any(sheet.origin(state, "profiles", figure.profile, key) == "ours" for figure in figures)
    return f"{sum(numbers)}{' (ours)' * is_ours}"
