"""Give orders so that each miniature is handled once, however many rules move its figure.

Where a function takes `text`, it replaces the usual words.
"""

from msgspec import structs

from engine.core.context import Context
from engine.core.state import Figure, Harm, Order, R
from engine.geometry.plane import Point


def order_move(
    ctx: Context[R],
    figure: Figure,
    path_mm: tuple[Point, ...],
    why: str,
    target: str = "",
    *,
    text: str = "",
    note: str = "",
) -> Figure:
    """Move the figure. One that has only just been ordered on, or elsewhere, goes straight to its last place."""
    to_mm, earlier = path_mm[-1], _withdraw(ctx, figure.name)
    text = text or f"{figure.name} moves" + (f" toward {target}" if target else "")
    order = Order("move", figure.name, to_mm, path_mm, text, why, target or None, note)
    if earlier:
        whole_mm, reasons = (*earlier.path_mm, *path_mm[1:]), dict.fromkeys((earlier.why, why))
        order = structs.replace(earlier, to_mm=to_mm, path_mm=whole_mm, why=" ".join(reasons), target=order.target)
        order = structs.replace(order, note=note or earlier.note)
    ctx.order(order)
    return ctx.state.put(structs.replace(figure, at_mm=to_mm))


def order_spawn(
    ctx: Context[R],
    figure: Figure,
    why: str,
    target: str = "",
    reused_mm: Point | None = None,
    *,
    path_mm: tuple[Point, ...] = (),
    text: str = "",
    note: str = "",
) -> Figure:
    """Bring the figure into the game where it stands, which is the end of `path_mm` if it runs on."""
    text = text or f"{figure.name} appears" + (f" at {target}" if target else "")
    path_mm = path_mm or (figure.at_mm,)
    ctx.order(Order("spawn", figure.name, figure.at_mm, path_mm, text, why, target or None, note, reused_mm))
    return ctx.state.put(figure)


def order_attack(
    ctx: Context[R],
    attacker: Figure,
    victim: Figure,
    outcome: str,
    why: str,
    *,
    text: str = "",
    index: int | None = None,
    harm: Harm | None = None,
) -> None:
    """Show the players an attack. `index` is its place among the orders, to put it before those that it caused."""
    text = text or f"{attacker.name} attacks {victim.name}" + (f": {outcome}" if outcome else "")
    line_mm, orders = (attacker.at_mm, victim.at_mm), ctx.state.orders
    order = Order("attack", attacker.name, attacker.at_mm, line_mm, text, why, victim.name, outcome=outcome, harm=harm)
    ctx.state.orders = (*orders, order) if index is None else (*orders[:index], order, *orders[index:])


def order_off(ctx: Context[R], figure: Figure, why: str) -> None:
    """Take the figure out of the game. Its miniature is still where it stood before any order, if it is on at all."""
    earlier = _withdraw(ctx, figure.name)
    del ctx.state.figures[figure.name]
    at_mm: Point | None = figure.at_mm
    if earlier:
        at_mm = earlier.reused_mm if earlier.kind == "spawn" else earlier.path_mm[0]
    if at_mm:
        taken = structs.replace(figure, at_mm=at_mm)
        ctx.order(Order("remove", figure.name, at_mm, (at_mm,), f"Take {figure.name} off", why, taken=taken))


def _withdraw(ctx: Context[R], name: str) -> Order | None:
    orders = ctx.state.orders
    earlier = next((order for order in orders if order.figure == name and order.kind in ("move", "spawn")), None)
    if earlier:
        ctx.state.orders = tuple(order for order in orders if order is not earlier)
    return earlier
