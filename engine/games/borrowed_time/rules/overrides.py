"""The players overrule the game, or play an event of their own. Each is logged as their call."""

from engine.core.action import Action, RefusedError
from engine.core.kit.figures import with_one
from engine.core.state import Figure, amend
from engine.core.view import Button, Menu
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.rules.combat import casualties
from engine.games.borrowed_time.state import (
    CARDS,
    POINTS,
    WOUNDS,
    GameContext,
    GameState,
    is_zombie,
    items,
    without_item,
)

TRACK_CALLS = {"Heat +1": (1, 0), "Heat -1": (-1, 0), "Threat +1": (0, 1), "Threat -1": (0, -1)}


def tracks_menu() -> Menu:
    return Menu("Your own events", tuple(Button(label, Action("call", tool=label)) for label in TRACK_CALLS))


def menus(state: GameState, figure: Figure) -> tuple[Menu, ...]:
    def button(label: str, tool: str, target: str = "") -> Button:
        return Button(label, Action("call", figure.name, target, tool))

    health = (button("One more Wound", "wound"), *([button("One Wound fewer", "heal")] if figure.count(WOUNDS) else []))
    if is_zombie(state, figure):
        return (Menu("Overrule its Wounds", health),)
    cards = sorted(
        {
            card
            for deck in book.DECKS.values()
            for card in deck
            if card in book.ITEMS or card in book.catalogue(state.homebrew).weapons
        }
    )
    kit = [button(f"Lose the {item}", "lose", item) for item in dict.fromkeys(items(figure))]
    kit += [button(f"Gain {card}", "gain", card) for card in cards]
    return Menu("Overrule its Wounds or AP", (*health, button("One more AP", "point"))), Menu(
        "Change its gear", (*kit,)
    )


def overrule(ctx: GameContext, action: Action) -> None:
    state, rules = ctx.state, ctx.state.rules
    if action.tool in TRACK_CALLS:
        heat, threat = TRACK_CALLS[action.tool]
        amend(state, heat=min(max(rules.heat + heat, 0), book.MOST_HEAT), threat=max(rules.threat + threat, 0))
        ctx.say(f"Players' call: {action.tool}.")
        return
    figure = state.figure(action.figure)
    label = next((b.label for menu in menus(state, figure) for b in menu.buttons if b.action == action), None)
    if label is None:
        raise RefusedError(f"That call does not apply to {figure.name}.")
    ctx.say(f"Players' call, for {figure.name}: {label}.")
    if action.tool == "wound":
        casualties.wound(ctx, figure.name, 1)
    elif action.tool == "gain":
        state.put(with_one(figure, CARDS, action.target))
    elif action.tool == "lose":
        state.put(without_item(figure, action.target))
    else:
        state.put(figure.adding(WOUNDS, -1) if action.tool == "heal" else figure.adding(POINTS, 1))
