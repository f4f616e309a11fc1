"""Put packs in an order that players can follow, and word them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from msgspec import structs

from engine.core.game import Game
from engine.core.instructions import sentences
from engine.core.instructions.packs import Pack, packs_of
from engine.core.instructions.table_model import TableModel
from engine.core.instructions.tasks import Task, TaskList
from engine.core.instructions.wording import WORDINGS
from engine.core.state import Order, State
from engine.core.view import OrderView

T = TypeVar("T")


class Instruction(NamedTuple):
    """One numbered order. `exact` says, for each of its tasks, just where that miniature goes."""

    text: str
    tasks: Pack
    exact: tuple[str, ...]


def instructions_for(game: Game[Any], state: State[Any], task_list: TaskList) -> tuple[Instruction, ...]:
    """Turn tasks into numbered orders, with their words."""
    if not task_list.tasks:
        return ()
    table = TableModel(game, state, task_list)
    wording, packs = WORDINGS[type(table.space)](table), _sequenced(table, task_list.tasks)
    chasing = Counter(pack[0].order.target for pack in packs if pack[0].kind == "move")
    instructions, box_told = [], False
    for pack in packs:
        text = sentences.phrase(wording, pack, has_rivals=chasing[pack[0].order.target] > 1, box_told=box_told)
        exact, box_told = [], pack[0].order.reused_mm is not None
        for task in pack:
            exact.append(sentences.exactly(wording, task))
            table.run(task)
        instructions.append(Instruction(text, pack, tuple(exact)))
    return tuple(instructions)


def order_views(instructions: Sequence[Instruction]) -> tuple[OrderView, ...]:
    return tuple(
        _view_of(task.order, number, instruction.text, exact)
        for number, instruction in enumerate(instructions, 1)
        for task, exact in zip(instruction.tasks, instruction.exact, strict=True)
    )


def _view_of(order: Order, number: int, text: str, exact: str) -> OrderView:
    view = OrderView(number, order.kind, order.figure, order.to_mm, order.path_mm, text, order.why, order.reused_mm)
    return structs.replace(view, exact=exact, target=order.target)


def _sequenced(table: TableModel, tasks: Sequence[Task]) -> list[Pack]:
    """Moves come before attacks, and those before new figures. A place is cleared before it is needed."""
    place = {id(task): number for number, task in enumerate(tasks)}
    victims = {task.order.target for task in tasks if task.kind == "attack"}

    def rank(pack: Pack) -> tuple[int, bool, int]:
        first = pack[0]
        steps = {"remove": 3 if first.miniature.name in victims else 0, "move": 1, "attack": 2, "spawn": 4}
        return steps[first.kind], bool(table.nouns[first.miniature.name]), place[id(first)]

    def earlier(task: Task) -> Iterator[Task]:
        """Yield the tasks that must be done first: the miniature's own, and those that clear its way."""
        name = task.miniature.name
        yield from (other for other in own[name] if place[id(other)] < place[id(task)])
        if task.kind == "remove":
            yield from (other for other in tasks if other.kind == "attack" and other.order.target == name)
        elif task.kind != "attack":
            blockers = (other for name in table.in_the_way(name, task.order.to_mm) for other in own.get(name, ()))
            yield from (other for other in blockers if other.kind != "attack")

    own: dict[str, list[Task]] = {}
    for task in tasks:
        own.setdefault(task.miniature.name, []).append(task)
    packs = sorted(packs_of(table, tasks), key=rank)
    packs = [tuple(_in_turn(pack, earlier)) for pack in packs]
    pack_of = {id(task): pack for pack in packs for task in pack}
    return _in_turn(packs, lambda pack: (pack_of[id(other)] for task in pack for other in earlier(task)))


def _in_turn(items: Sequence[T], earlier: Callable[[T], Iterable[T]]) -> list[T]:
    """Keep the order, but for bringing forward what must come first. Of two that wait for each other, either does."""
    waiting, done = {id(item) for item in items}, list[T]()
    stack: list[tuple[T | None, Iterator[T]]] = [(None, iter(items))]
    while stack:
        if (item := next((each for each in stack[-1][1] if id(each) in waiting), None)) is not None:
            waiting.remove(id(item))
            stack.append((item, iter(earlier(item))))
        elif (finished := stack.pop()[0]) is not None:
            done.append(finished)
    return done
