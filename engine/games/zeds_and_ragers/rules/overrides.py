"""Settings that cost no AP, and the players' own calls. Each is taken at any time, and logged."""

from collections.abc import Iterator

from engine.core.action import Action, RefusedError
from engine.core.kit.figures import with_one
from engine.core.scenario.custom_profiles import learn
from engine.core.state import Figure
from engine.core.view import Button, Menu
from engine.games.zeds_and_ragers.ai import spawns
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.custom import catalogue
from engine.games.zeds_and_ragers.rules import skills
from engine.games.zeds_and_ragers.rules.board import board_of
from engine.games.zeds_and_ragers.rules.combat import blasts, casualties, defence
from engine.games.zeds_and_ragers.state import (
    COUNTDOWN,
    DAMAGE,
    GEAR,
    GUARD,
    MOVING,
    NERVE,
    OWED,
    PRONE,
    RIDING,
    RUNNING,
    USELESS,
    WALKS,
    GameContext,
    GameState,
    add_score,
    add_to_pool,
    has,
    is_zombie,
    mark,
    player_sides,
    set_count,
    strike,
)
from storage.names import fold

KINDS = ("call", "cover", "event", "enter-grenade")
MISSION_POINTS = 25
GUARDS = {"": "The likelier", defence.PARRY: "Parry", defence.DODGE: "Dodge", defence.ASK: "Ask me"}
WOUNDS = {"Unhurt": 0, "Wounded": 1, "Seriously wounded": book.SERIOUS}


def figure_menus(state: GameState, figure: Figure) -> tuple[Menu, ...]:
    def button(label: str, what: str, value: str = "", *, chosen: bool = False) -> Button:
        return Button(label, Action("call", figure.name, value, what), chosen=chosen)

    markers = (PRONE, MOVING) if is_zombie(figure) else (WALKS, RIDING, PRONE, MOVING, RUNNING)
    marks = [button(marker.capitalize(), "marker", marker, chosen=has(figure, marker)) for marker in markers]
    if is_zombie(figure):
        return (Menu("Overrule its markers", tuple(marks)),)
    now = max(least for least in WOUNDS.values() if least <= figure.count(DAMAGE))
    marks += [button(label, "wound", label, chosen=least == now) for label, least in WOUNDS.items()]
    marks += [button("Infected", "infection", chosen=bool(figure.count(COUNTDOWN)))]
    marks += [button("Steady", "steady")] * bool(figure.noted(NERVE) or figure.noted(OWED))
    guards = (button(label, "guard", key, chosen="".join(figure.noted(GUARD)) == key) for key, label in GUARDS.items())
    gear = [button(f"Lose the {item}", "lose", item) for item in dict.fromkeys(figure.noted(GEAR))]
    gear += [button(i, "gain", i) for i in (*catalogue(state.homebrew).weapons, *book.ARMOUR) if i != book.UNARMED]
    return (
        Menu("When it is hit in melee", tuple(guards)),
        Menu("Pace, markers and wounds", tuple(marks)),
        Menu("Change its gear", tuple(gear)),
    )


def table_menus(state: GameState) -> tuple[Menu, ...]:
    entered, rules = catalogue(state.homebrew).covers, board_of(state).rules
    covers = (
        Button(
            name, Action("cover", target=name), f"{rule.cover} cover ({'yours' if fold(name) in entered else 'ours'})"
        )
        for name, rule in rules.items()
        if rule.grade or fold(name) in entered
    )
    menus = Menu("Your own events", tuple(_events(state))), Menu("Cover: tap a piece to change it", tuple(covers))
    return tuple(menu for menu in menus if menu.buttons)


def take(ctx: GameContext, action: Action) -> None:
    state = ctx.state
    if action.kind == "enter-grenade":
        for key in blasts.GRENADE_KEYS:
            skills.ask_gap(ctx, key)
        return
    menus = figure_menus(state, state.figure(action.figure)) if action.kind == "call" else table_menus(state)
    button = next((button for menu in menus for button in menu.buttons if button.action == action), None)
    if button is None:
        raise RefusedError("That call does not apply now.")
    if action.kind == "cover":
        cover = book.COVERS[(board_of(state).rules[action.target].grade + 1) % len(book.COVERS)]
        learn(state, "terrain", action.target, "cover", cover)
        ctx.say(f"Players' call: {action.target} gives {cover} cover.")
    elif action.kind == "event":
        ctx.say(f"Players' call: {button.label}.")
        _happen(ctx, action)
    else:
        undone = button.chosen and action.tool in ("marker", "infection")
        ctx.say(f"Players' call, for {action.figure}: {'no longer ' * undone}{button.label.lower()}.")
        if action.target == RIDING and not undone:
            skills.ask_gap(ctx, "ride")
        _change(state, state.figure(action.figure), action.tool, action.target)


def _events(state: GameState) -> Iterator[Button]:
    if state.stage != "play":
        return
    for side in player_sides(state):
        for points in (MISSION_POINTS, -MISSION_POINTS):
            yield Button(f"{points:+} points for the {side}", Action("event", "", side, "score", numbers=(points,)))
    for side in (*player_sides(state), book.ZOMBIES):
        yield Button(f"1 more AP for the {side}", Action("event", "", side, "pool"))
    for profile in book.UNDEAD if spawns.spawn_marks(state) else ():
        yield Button(f"Bring on a {profile}", Action("event", "", profile, "spawn"))


def _happen(ctx: GameContext, action: Action) -> None:
    if action.tool == "score":
        add_score(ctx.state, action.target, action.numbers[0])
    elif action.tool == "pool":
        add_to_pool(ctx.state, action.target, 1)
    else:
        spawns.bring_on(ctx, [action.target], "Players' call.")


def _change(state: GameState, figure: Figure, what: str, value: str) -> None:
    name = figure.name
    if what == "marker" and has(figure, value):
        mark(state, name, off=(value, RUNNING) if value == MOVING else (value,))
    elif what == "marker":
        mark(state, name, value, *[MOVING] * (value == RUNNING))
    elif what == "wound":
        set_count(state, name, DAMAGE, WOUNDS[value])
    elif what == "infection":
        set_count(state, name, COUNTDOWN, 0 if figure.count(COUNTDOWN) else casualties.TURNS_TO_TURN)
    elif what == "steady":
        state.put(figure.noting(NERVE, ()).noting(OWED, ()))
    elif what == "guard":
        state.put(figure.noting(GUARD, (value,) if value else ()))
    elif what == "gain":
        state.put(with_one(figure, GEAR, value))
    else:
        strike(state, name, GEAR, value)
        strike(state, name, USELESS, value)
