"""Results that the players work out from their own charts, and what the text says follows from them."""

from collections.abc import Sequence

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.events import Event, texts
from engine.core.state import Figure, Option, amend
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.book import ALLIED, COMBAT, GERMAN, RESISTANCE, RESISTANCE_COMBAT, SIDES
from engine.games.twilight_war.messages import Told, Why
from engine.games.twilight_war.rules import stacks
from engine.games.twilight_war.rules.announcing import announce, secret_unless, tell_germans
from engine.games.twilight_war.state import (
    DISRUPTED,
    FACE_UP,
    GameContext,
    GameState,
    atlas,
    counters_in,
    enemies_in,
    is_face_down,
    is_german,
    is_in,
    kind_of,
    of_kind,
    origin,
    owner_of,
    phasing,
    profile_of,
    score,
    where,
)

COMBAT_RESULTS = (Told.NO_EFFECT(), Told.LOSSES(), Told.STARRED_LOSSES())


def ask(ctx: GameContext, question: Event, answers: Sequence[Event], seat: str = "") -> Event:
    """Ask openly for a result from the players' own charts, and return the answer that they pick."""
    options = [Option.of(answer) for answer in answers]
    with ctx.hiding():
        return answers[ctx.choose(Told.ASK_RESULT(question=question), options, seat=seat)]


def fight(ctx: GameContext, combat: str, name: str, attackers: Sequence[Figure], defenders: Sequence[Figure]) -> bool:
    """Ask for the result of a combat, and return whether it had an effect. We lack the Combat Results table."""
    state, germans_attack = ctx.state, is_german(attackers[0])
    germans, others = (attackers, defenders) if germans_attack else (defenders, attackers)
    announce(ctx, Told.GERMAN_STRENGTH(strength=_strength(state, germans, defending=not germans_attack)))
    with_them = counters_in(state, where(state, others[0]))
    strength = _strength(state, others, defending=germans_attack)
    modifier = Told.SUPPLY_MODIFIER(germans_attack=germans_attack)
    is_open = not any(map(is_face_down, with_them))
    with secret_unless(ctx, is_open):
        if of_kind(state, with_them, "supply"):
            ctx.emit(Told.SUPPLIED_STRENGTH(strength=strength))
        else:
            ctx.emit(Told.UNSUPPLIED_STRENGTH(strength=strength, modifier=modifier))
    if not is_open:
        tell_germans(ctx, Told.HIDDEN_STRENGTH(modifier=modifier))
    result = ask(ctx, Told.ASK_COMBAT(combat=combat, place=name), COMBAT_RESULTS, owner_of(state, attackers[0]))
    if result.kind is Told.NO_EFFECT:
        return False
    announce(ctx, Told.OWNERS_APPLY_LOSSES())
    if result.kind is Told.STARRED_LOSSES:
        amend(state, starred=name)
        here = counters_in(state, name)
        for leader in of_kind(state, here, "leader") if of_kind(state, here, "combat") else ():
            if leader.count(FACE_UP):
                _capture(ctx, leader)
    return True


def is_ambushed(ctx: GameContext, movers: Sequence[Figure], name: str) -> bool:
    """Offer any enemy in the location its free Search on Entry or Ambush, and return whether it ambushes."""
    if not movers or not enemies_in(ctx.state, name, is_german(movers[0])):
        return False
    if is_german(movers[0]):
        return ask(ctx, Told.GERMANS_ENTER(place=name), (Told.NO_AMBUSH(), Told.AMBUSH()), ALLIED).kind is Told.AMBUSH
    return search_on_entry(ctx, movers, name, may_ambush=True)


def search_on_entry(ctx: GameContext, movers: Sequence[Figure], name: str, *, may_ambush: bool = False) -> bool:
    """Offer the Germans their free Search on Entry, and return whether they chose to ambush instead."""
    question, answers = Told.FREE_AMBUSH(place=name), [Told.LET_THEM_BE()]
    if any(map(is_face_down, movers)):
        question = Told.FREE_SEARCH(place=name, may_ambush=may_ambush)
        answers += [Told.SEARCH_FAILED(), Told.SEARCH_SUCCEEDED()]
    if may_ambush:
        answers.append(Told.AMBUSH())
    answer = ask(ctx, question, answers, GERMAN)
    if answer.kind is Told.SEARCH_SUCCEEDED:
        turn_up(ctx, movers)
    return answer.kind is Told.AMBUSH


def turn_up(ctx: GameContext, figures: Sequence[Figure]) -> None:
    for figure in filter(is_face_down, figures):
        ctx.state.put(ctx.state.figures[figure.name].adding(FACE_UP, 1))
        announce(ctx, Told.TURNED_UP(profile=figure.profile), loud=True)


def flip(ctx: GameContext, action: Action) -> None:
    """Turn a counter over: a German one is disrupted or recovers, and any other is shown or hidden."""
    figure = ctx.state.figure(action.figure)
    mark = DISRUPTED if is_german(figure) or action.tool == DISRUPTED else FACE_UP
    flipped = ctx.state.put(structs.replace(figure, counters={**figure.counters, mark: 1 - figure.count(mark)}))
    is_set = bool(flipped.count(mark))
    change = Told.DISRUPTION(is_disrupted=is_set) if mark == DISRUPTED else Told.FACING(is_face_up=is_set)
    _report(ctx, figure if figure.count(FACE_UP) else flipped, change)


def eliminate(ctx: GameContext, action: Action) -> None:
    state, figure = ctx.state, ctx.state.figure(action.figure)
    ctx.harm(figure, killed=True)
    _report(ctx, figure, Told.ELIMINATED())
    del state.figures[figure.name]
    _resolve_unescorted(ctx, figure)


def _resolve_unescorted(ctx: GameContext, figure: Figure) -> None:
    """Deal with the spies and fugitives that have lost their last escort with this counter."""
    state, name = ctx.state, where(ctx.state, figure)
    left = counters_in(state, name)
    if of_kind(state, [figure], *RESISTANCE_COMBAT) and not of_kind(state, left, *RESISTANCE_COMBAT):
        for spy in of_kind(state, left, "spy"):
            if state.rules.starred == name:
                _capture(ctx, spy)
            else:
                _flee(ctx, spy, name)
    escorts = RESISTANCE_COMBAT if book.COMBAT_ESCORT in state.switches else RESISTANCE
    if of_kind(state, [figure], *escorts) and not of_kind(state, left, *escorts):
        for fugitive in of_kind(state, left, "fugitive"):
            del state.figures[fugitive.name]
            ctx.harm(fugitive, killed=True)
            with ctx.hiding(GERMAN):
                ctx.emit(Told.FUGITIVE_LOST(figure=fugitive.name), loud=True)


def capture(ctx: GameContext, action: Action) -> None:
    figure = ctx.state.figure(action.figure)
    if not of_kind(ctx.state, [figure], "spy", "leader"):
        raise RefusedError(Why.NOT_CAPTURABLE())
    _capture(ctx, figure, by_players=True)


def interrogate(ctx: GameContext, action: Action) -> None:
    state, profile = ctx.state, action.tool
    if profile not in state.rules.captured or not is_in(state, "interrogation"):
        raise RefusedError(Why.NOT_TIME_TO_INTERROGATE())
    captured = list(state.rules.captured)
    captured.remove(profile)
    amend(state, captured=tuple(captured))
    fate = ask(ctx, Told.ASK_INTERROGATION(profile=profile), (Told.BACK_TO_POOL(), Told.OUT_OF_GAME()))
    if fate.kind is Told.OUT_OF_GAME:
        amend(state, lost=(*state.rules.lost, profile))
    announce(ctx, Told.INTERROGATED())


def escape(ctx: GameContext, fugitive: Figure, name: str) -> None:
    state, side = ctx.state, phasing(ctx.state)
    value = profile_of(state, fugitive).value
    whose = origin(state, "profiles", fugitive.profile, "value")
    if value is None:  # each fugitive has its own, so it is not kept
        value, whose = ctx.enter(Told.ASK_FUGITIVE_VALUE(figure=fugitive.name), 0, 24, default=1), "yours"
    del state.figures[fugitive.name]
    score(ctx, side, value)
    announce(ctx, Told.FUGITIVE_ESCAPED(place=name, side=SIDES[side], value=value, origin=whose), loud=True)


def _capture(ctx: GameContext, figure: Figure, *, by_players: bool = False) -> None:
    state = ctx.state
    del state.figures[figure.name]
    ctx.harm(figure, killed=True)
    amend(state, captured=(*state.rules.captured, figure.profile))
    announce(ctx, Told.CAPTURED(by_players=by_players, profile=figure.profile, place=where(state, figure)), loud=True)
    _resolve_unescorted(ctx, figure)


def _flee(ctx: GameContext, spy: Figure, name: str) -> None:
    state = ctx.state
    areas = [near for near in atlas(state).neighbours(name) if near.is_area]
    areas = [area for area in areas if not of_kind(state, counters_in(state, area.name), "spy")] or areas
    if areas:
        question = Told.ASK_WHERE_SPY_FLEES(figure=spy.name)
        area = areas[ctx.choose(question, [Option(area.name) for area in areas], seat=ALLIED, figure=spy.name)]
        stacks.put_down(state, [spy], area.inside_mm(spy.at_mm, 1.5 * spy.base_mm))
        ctx.emit(Told.SPY_FLED(figure=spy.name, place=area.name), loud=True)


def _report(ctx: GameContext, figure: Figure, change: Event) -> None:
    """Tell of a counter's result. The Germans never learn its name, and learn its profile only if it is face up."""
    place = where(ctx.state, figure)
    ctx.emit(Told.RESULT(figure=figure.name, place=place, change=change))
    if is_face_down(figure):
        tell_germans(ctx, Told.RESULT_FACE_DOWN(place=place, change=change))
    elif not is_german(figure):
        tell_germans(ctx, Told.RESULT(figure=figure.profile, place=place, change=change))


def _strength(state: GameState, figures: Sequence[Figure], *, defending: bool) -> Event:
    fighters = [f for f in figures if kind_of(state, f) in COMBAT or profile_of(state, f).bracketed]
    counting = [f for f in fighters if not profile_of(state, f).bracketed or (defending and len(fighters) == 1)]
    leaders = of_kind(state, figures, "leader", "commander")
    bonuses = (Told.LEADER_BONUS(profile=leader.profile, total=total(state, [leader], "bonus")) for leader in leaders)
    return Told.STRENGTH(total=total(state, counting, "strength"), bonuses="".join(texts(bonuses)))


def total(state: GameState, figures: Sequence[Figure], stat: book.Stat) -> Event:
    """Add up one of the counters' numbers, or say that some are not entered."""
    numbers = [profile_of(state, figure).number(stat) for figure in figures]
    if None in numbers:
        return Told.NOT_ENTERED()
    is_ours = any(origin(state, "profiles", figure.profile, stat) == "ours" for figure in figures)
    return Told.TOTAL(number=sum(number or 0 for number in numbers), is_ours=is_ours)
