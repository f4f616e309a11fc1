"""Overrule a roll: play the last action again from its start, with every other roll and choice as it was."""

from collections.abc import Sequence

from msgspec import structs

from engine.core.action import Action, Kind, RefusedError
from engine.core.context import Context
from engine.core.game import Game
from engine.core.log import Line, Roll
from engine.core.messages import CoreEvent, CoreReason
from engine.core.session.changes import changed, reversed_changes
from engine.core.session.journal import Entry
from engine.core.session.step import check_faces, step
from engine.core.state import R, State
from engine.core.view import Button, Focus, Prompt
from engine.core.words import listed

KINDS = (Kind.OVERRULE, Kind.REROLL)


def latest_run(entries: Sequence[Entry]) -> Sequence[Entry]:
    """Return a logged action's entries from its last overruling or re-roll on, or all of them if it had none."""
    again = [n for n, entry in enumerate(entries) if entry.action and entry.action.kind in KINDS]
    return entries[max(again, default=0) :]


def overrule(game: Game[R], state: State[R], logged: Sequence[Entry], action: Action) -> tuple[State[R], list[Line]]:
    rolls = _rolls(logged)
    roll, before = _picked(rolls, action.roll), _before(game, state, logged)
    earlier, later = rolls[: action.roll], rolls[(action.roll or 0) + 1 :]
    if action.kind == Kind.OVERRULE:
        check_faces(action.numbers, len(roll.faces), roll.sides)
        if action.numbers == roll.faces:
            raise RefusedError(CoreReason.SAME_FACES())
        rolls = [*earlier, structs.replace(roll, faces=action.numbers, was=roll.was or roll.faces), *later]
        call = CoreEvent.ROLL_OVERRULED(faces=roll.told(action.numbers), was=roll.told(roll.faces))
    elif offer := game.rules.reroll_offer(before):
        before, die = _spent(game, before), _die(game, roll, action)
        # A later roll of the same name would be taken for this one's second throw.
        rolls = [*earlier, structs.replace(roll, void=True, die=die), *(r for r in later if not r.is_same_roll(roll))]
        call = CoreEvent.REROLLED(offer=offer, faces=roll.told(roll.faces if die is None else action.numbers))
    else:
        raise RefusedError(CoreReason.NO_REROLL())
    assert logged[0].action
    choices = [line for entry in latest_run(logged) for line in entry.lines if line.choice]
    after, lines = step(game, before, logged[0].action, (*(Line(r.label, r) for r in rolls), *choices))
    return after, [Line.of(call, loud=True, turn=before.turn), *lines]


def roll_focus(game: Game[R], state: State[R], logged: Sequence[Entry], number: int) -> Focus:
    roll = _picked(_rolls(logged), number)
    offer = game.rules.reroll_offer(_before(game, state, logged))
    ways = (
        {f"Re-roll a {face}": (face,) for face in sorted(roll.faces)}
        if game.rules.rerolls_one_die
        else {"Roll it again": ()}
    )
    buttons = tuple(
        Button(label, Action(Kind.REROLL, numbers=faces, roll=number), f"Uses {offer}")
        for label, faces in ways.items()
        if offer
    )
    prompt = Prompt(
        roll.label, len(roll.faces), roll.sides, Action(Kind.OVERRULE, roll=number), buttons, names=roll.names
    )
    shown = f"It showed {listed(roll.told(roll.faces))}. All that followed is played again."
    return Focus("Overrule a roll", (shown,), prompt=prompt)


def _die(game: Game[R], roll: Roll, action: Action) -> int | None:
    if not game.rules.rerolls_one_die:
        return None
    if len(action.numbers) != 1 or action.numbers[0] not in roll.faces:
        raise RefusedError(CoreReason.NO_SUCH_DIE())
    return roll.faces.index(action.numbers[0])


def _rolls(logged: Sequence[Entry]) -> list[Roll]:
    return [line.roll for entry in latest_run(logged) for line in entry.lines if line.roll]


def _picked(rolls: Sequence[Roll], number: int | None) -> Roll:
    if number is None or not 0 <= number < len(rolls) or rolls[number].void:
        raise RefusedError(CoreReason.ROLL_TOO_OLD())
    return rolls[number]


def _before(game: Game[R], state: State[R], logged: Sequence[Entry]) -> State[R]:
    """Return the state that the action began from, less the re-rolls that it has used."""
    before = changed(state, reversed_changes([change for entry in logged for change in entry.changes]))
    for _ in (roll for roll in _rolls(logged) if roll.void):
        before = _spent(game, before)
    return before


def _spent(game: Game[R], state: State[R]) -> State[R]:
    ctx = Context(state)
    game.rules.spend_reroll(ctx)
    return ctx.state
