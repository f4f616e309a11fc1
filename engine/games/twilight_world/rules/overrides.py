"""The players overrule the game about a figure. Each is logged as their call."""

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.kit.figures import with_one, without_one
from engine.core.state import Figure, amend
from engine.core.view import Button, Menu
from engine.games.twilight_world.data import book
from engine.games.twilight_world.rules.combat.casualties import wound
from engine.games.twilight_world.state import GEAR, SPARE_AMMO, WOUNDS, GameContext, GameState, is_zombie


def menus(state: GameState, figure: Figure) -> tuple[Menu, ...]:
    def button(label: str, tool: str, target: str = "", *, chosen: bool = False) -> Button:
        return Button(label, Action("call", figure.name, target, tool), chosen=chosen)

    health = [button("One more wound", "wound")] + ([button("One wound fewer", "heal")] if figure.count(WOUNDS) else [])
    if figure.name in state.rules.activated:
        health.append(button("Give its turn back", "refresh"))
    if is_zombie(figure):
        return (Menu("Overrule its wounds", (*health,)),)
    kit = [
        button("One more Spare Ammo", "ammo"),
        *(button(g, "gear", g, chosen=g in figure.noted(GEAR)) for g in book.GEAR),
    ]
    sides = [
        button(name.capitalize(), "side", name, chosen=name == figure.side) for name in (book.HEROES, book.VILLAINS)
    ]
    return Menu("Overrule its wounds or turn", (*health,)), Menu("Change its gear or side", (*kit, *sides))


def overrule(ctx: GameContext, figure: Figure, action: Action) -> None:
    state, rules = ctx.state, ctx.state.rules
    label = next((b.label for menu in menus(state, figure) for b in menu.buttons if b.action == action), None)
    if label is None:
        raise RefusedError(f"That call does not apply to {figure.name}.")
    ctx.say(f"Players' call, for {figure.name}: {label}.")
    if action.tool == "wound":
        wound(ctx, figure, 1)
        state.orders = tuple(order for order in state.orders if order.figure in state.figures or order.kind == "remove")
    elif action.tool == "refresh":
        lists = {
            key: tuple(name for name in getattr(rules, key) if name != figure.name) for key in ("done", "activated")
        }
        maps = {
            key: {n: v for n, v in getattr(rules, key).items() if n != figure.name} for key in ("moved", "flurries")
        }
        amend(state, **lists, **maps)
    elif action.tool == "gear":
        state.put((without_one if action.target in figure.noted(GEAR) else with_one)(figure, GEAR, action.target))
    elif action.tool == "side":
        state.put(structs.replace(figure, side=action.target))
    else:
        state.put(figure.adding(WOUNDS, -1) if action.tool == "heal" else figure.adding(SPARE_AMMO, 1))
