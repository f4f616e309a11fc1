"""Secret Agendas: deal them, judge them, and reveal them at the end. The book gives no reward for one."""

from functools import partial

from msgspec import structs

from engine.core.events import Event
from engine.core.kit.overrides import Override, Overrides, call_for
from engine.core.state import Figure
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import AGENDA_TERMS, Label, Told
from engine.games.borrowed_time.rules import deeds
from engine.games.borrowed_time.state import (
    CARDS,
    CARGO,
    WOUNDS,
    Deeds,
    GameContext,
    GameState,
    Rules,
    has,
    items,
    survivors,
    weapons,
    wounds_left,
)

KEY = "agenda"  # the `tool` of the players' call on one
MEDKITS_TO_HOARD, CARDS_TO_PACK = 2, 5


def are_played(state: GameState) -> bool:
    return state.rules.plan.agendas or book.AGENDAS in state.switches or book.DEALT_AGENDAS in state.switches


def deal(ctx: GameContext) -> None:
    """By our house rule, give each Survivor a different agenda at random, of those that it has the means for."""
    state, left = ctx.state, list(AGENDA_TERMS)
    for figure in survivors(state) if book.DEALT_AGENDAS in state.switches else ():
        possible = [each for each in AGENDA_TERMS if _has_the_means(state, figure, each)]
        agenda = ctx.draw([each for each in possible if each in left] or possible)
        left = [each for each in left if each != agenda]
        deeds.keep(state, Deeds(figure.name, agenda))


def is_met(state: GameState, done: Deeds) -> bool:
    """Say whether an agenda is fulfilled, or would be if the Survivors won now. The players' call comes first."""
    if done.called is not None:
        return done.called
    if done.agenda == "Code of Conduct":
        return sum(name != done.name for name in state.rules.dead) <= 1
    if done.agenda == "King of the Swing":
        return done.melee_kills > max((d.melee_kills for d in state.rules.deeds if d.name != done.name), default=0)
    figure = state.figures.get(done.name)
    return done.agenda in done.feats or (figure is not None and _ends_well(state, figure, done))


def calls(state: GameState, figure: Figure) -> Overrides[Rules]:
    """Return the menu that shows a Survivor's agenda, and lets the players score it themselves."""
    done = deeds.of(state, figure)
    if not are_played(state) or done.agenda not in AGENDA_TERMS:
        return {}
    if state.stage == "setup" and book.DEALT_AGENDAS in state.switches:
        return {}
    is_judged_met = is_met(state, structs.replace(done, called=None))
    ways: dict[str, tuple[bool | None, Event, Event | None]] = {
        "judge": (None, Label.AGENDA(agenda=done.agenda, is_met=is_judged_met), AGENDA_TERMS[done.agenda]),
        "met": (True, Label.AGENDA_MET(), None),
        "failed": (False, Label.AGENDA_FAILED(), None),
    }
    ticked = {None: "", True: "met", False: "failed"}[done.called]  # a tick on the game's verdict would read as "met"
    menu: list[Override[Rules]] = [
        Override(label, call_for(figure, KEY, way), partial(_call, done, called), detail, way == ticked)
        for way, (called, label, detail) in ways.items()
    ]
    return {Label.AGENDA_MENU(): menu}


def follow(ctx: GameContext) -> None:
    """Run after each action: note any lucky re-roll, and if the game has ended reveal every agenda."""
    state = ctx.state
    deeds.note_luck(ctx)
    if state.stage == "over" and are_played(state):
        dead = [each for each in state.rules.deeds if each.name not in state.figures and each.name in state.rules.dead]
        for done in (*(deeds.of(state, each) for each in survivors(state)), *dead):
            if done.agenda in AGENDA_TERMS:
                told = Told.AGENDA_REVEALED(figure=done.name, agenda=done.agenda, is_met=is_met(state, done))
                ctx.emit(told, loud=True)


def _ends_well(state: GameState, figure: Figure, done: Deeds) -> bool:
    """Judge the agendas that go by how a living Survivor ends the game."""
    match done.agenda:
        case "The Hoarder":
            return state.winner != book.ZOMBIES and items(figure).count("Medkit") >= MEDKITS_TO_HOARD
        case "Test of Faith":
            return wounds_left(state, figure) == 1 and not done.has_fallen
        case "Pack Rat":
            return len(figure.noted(CARDS) + figure.noted(CARGO)) >= CARDS_TO_PACK
        case "Pain is Weakness":
            others = (each.count(WOUNDS) for each in survivors(state) if each.name != figure.name)
            return figure.count(WOUNDS) > max(others, default=0)
    return False


def _has_the_means(state: GameState, figure: Figure, agenda: book.Agenda) -> bool:
    match agenda:
        case "Trophy Hunter":
            return any(weapon.range_mm > deeds.TROPHY_MM for weapon in weapons(state, figure))
        case "Right Tool for the Job":
            return has(state, figure, "Jury-Rig")
        case "Ace in the Hole":
            return has(state, figure, "Press Your Luck")
    return True


def _call(done: Deeds, called: bool | None, ctx: GameContext) -> None:
    deeds.keep(ctx.state, structs.replace(done, called=called))
