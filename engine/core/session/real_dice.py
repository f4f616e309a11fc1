"""Ask for real dice, and read what the players give: the faces, or a tally."""

from itertools import groupby

from msgspec import structs

from engine.core.action import TALLY, Action, RefusedError
from engine.core.context import Answer
from engine.core.counting import Tally, heading, tallies
from engine.core.log import Roll
from engine.core.messages import CoreReason
from engine.core.state import Request
from engine.core.view import Button, Menu, Prompt


def request_for(roll: Roll) -> Request:
    return Request(roll.label, "", roll.dice, roll.sides, roll.needs, names=roll.names, counting=roll.counting)


def dice_prompt(request: Request, action: Action, buttons: tuple[Button, ...]) -> Prompt:
    prompt = Prompt(request.label, request.count, request.sides, action, buttons, names=request.names)
    if not (counting := request.counting):
        return prompt

    def button(tally: Tally) -> Button:
        return Button(str(tally.hits), structs.replace(action, tool=TALLY, numbers=tally.numbers), tally.text)

    rows = groupby(_tallies(request), lambda tally: heading(counting, tally, request.count))
    menus = tuple(Menu(title, tuple(map(button, row))) for title, row in rows)
    return structs.replace(prompt, tallies=menus, counted=counting.many, needs=_least_hit(request))


def dice_given(request: Request, action: Action) -> Answer:
    """Return the action's faces or tally, or refuse them."""
    if action.tool != TALLY:
        if len(action.numbers) != request.count or not all(1 <= face <= request.sides for face in action.numbers):
            raise RefusedError(CoreReason.BAD_FACES(count=request.count, sides=request.sides))
        return action.numbers
    for tally in _tallies(request):
        if tally.numbers == action.numbers:
            return tally
    raise RefusedError(CoreReason.BAD_TALLY(count=request.count) if request.counting else CoreReason.FACES_NEEDED())


def _tallies(request: Request) -> list[Tally]:
    return tallies(request.counting, request.count, _least_hit(request)) if request.counting else []


def _least_hit(request: Request) -> int:
    return Roll(request.label, (), request.sides, request.needs).least_hit
