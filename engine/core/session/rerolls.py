"""Overrule a roll: play the last action again from its start, with every other roll and choice as it was."""

from collections.abc import Sequence

from msgspec import structs

from engine.core.action import Action, Kind, RefusedError
from engine.core.context import Context
from engine.core.game import HOST, Game
from engine.core.log import Line, Roll
from engine.core.messages import CoreEvent, CoreReason
from engine.core.session.changes import changed, reversed_changes
from engine.core.session.journal import Entry
from engine.core.session.real_dice import dice_given, dice_prompt, request_for
from engine.core.session.step import step
from engine.core.state import R, State
from engine.core.view import Button, Focus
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
        called = roll.showing(dice_given(request_for(roll), action))
        if called == roll:
            raise RefusedError(CoreReason.SAME_FACES())
        if not roll.first_shown:
            called = structs.replace(called, was=roll.faces, was_tally=roll.tally)
        rolls = [*earlier, called, *later]
        call = CoreEvent.ROLL_OVERRULED(faces=called.shown, was=roll.shown)
    elif offer := game.rules.reroll_offer(before):
        before, die = _spent(game, before), _die(game, roll, action)
        # A later roll of the same name would be taken for this one's second throw.
        rolls = [*earlier, structs.replace(roll, void=True, die=die), *(r for r in later if not r.is_same_roll(roll))]
        call = CoreEvent.REROLLED(
            offer=offer, faces=roll.shown if die is None else [_single_dice(roll)[action.numbers[0]]]
        )
    else:
        raise RefusedError(CoreReason.NO_REROLL())
    assert logged[0].action
    choices = [line for entry in latest_run(logged) for line in entry.lines if line.choice]
    after, lines = step(game, before, logged[0].action, (*(Line(r.label, r) for r in rolls), *choices))
    return after, [Line.of(call, loud=True, turn=before.turn), *lines]


def owner_of_roll(logged: Sequence[Entry], number: int | None) -> str:
    """Return the seat that may overrule one of the last action's rolls, as the host also may."""
    return dict(enumerate(roll.seat for roll in _rolls(logged))).get(-1 if number is None else number) or HOST


def roll_focus(game: Game[R], state: State[R], logged: Sequence[Entry], number: int) -> Focus:
    roll = _picked(_rolls(logged), number)
    offer = game.rules.reroll_offer(_before(game, state, logged))
    ways = (
        {f"Re-roll {'' if roll.tally else 'a '}{name}": (face,) for face, name in _single_dice(roll).items()}
        if game.rules.rerolls_one_die
        else {"Roll it again": ()}
    )
    buttons = tuple(
        Button(label, Action(Kind.REROLL, numbers=faces, roll=number), f"Uses {offer}")
        for label, faces in ways.items()
        if offer
    )
    prompt = dice_prompt(request_for(roll), Action(Kind.OVERRULE, roll=number), buttons)
    shown = f"It showed {listed(roll.shown)}. All that followed is played again."
    return Focus("Overrule a roll", (shown,), prompt=prompt)


def _die(game: Game[R], roll: Roll, action: Action) -> int | None:
    if not game.rules.rerolls_one_die:
        return None
    if len(action.numbers) != 1 or action.numbers[0] not in _single_dice(roll):
        raise RefusedError(CoreReason.NO_SUCH_DIE())
    return roll.for_rules.index(action.numbers[0])


def _single_dice(roll: Roll) -> dict[int, str]:
    """Name each kind of die that may be rolled again, by its face. Of a tally, only what it tells is named."""
    faces = sorted(set(roll.for_rules))
    if not (roll.tally and roll.counting):
        return dict(zip(faces, roll.told(tuple(faces)), strict=True))
    names = {face: "a 1" if face == 1 and roll.tally.ones else "a miss" for face in faces if face < roll.least_hit}
    if roll.tally.hits and not roll.tally.sixes:  # or nobody knows how many 6s would be left
        names[roll.least_hit] = f"a {roll.counting.one}"
    return names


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
