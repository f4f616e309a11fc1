"""Settings that cost no AP, and the players' own calls. Each is taken at any time, and logged."""

from collections.abc import Iterator

from engine.core.action import Action, RefusedError
from engine.core.figures import with_one
from engine.core.homebrew import learn
from engine.core.state import Figure
from engine.core.view import Button, Menu
from engine.games.zeds_and_ragers import blasts, book, defence, harm, sheet, skills, spawns
from engine.games.zeds_and_ragers.board import board_of
from engine.games.zeds_and_ragers.entered import catalogue
from engine.games.zeds_and_ragers.sheet import COUNTDOWN, DAMAGE, GEAR, GUARD, MOVING, PRONE, RUNNING, Go, World, has
from storage.names import fold

KINDS = ("call", "cover", "event", "enter-grenade")
MISSION_POINTS = 25
GUARDS = {"": "The likelier", defence.PARRY: "Parry", defence.DODGE: "Dodge", defence.ASK: "Ask me"}
WOUNDS = {"Unhurt": 0, "Wounded": 1, "Seriously wounded": book.SERIOUS}


def figure_menus(state: World, figure: Figure) -> tuple[Menu, ...]:
    def button(label: str, what: str, value: str = "", *, chosen: bool = False) -> Button:
        return Button(label, Action("call", figure.name, value, what), chosen=chosen)

    markers = (PRONE, MOVING) if sheet.is_zombie(figure) else (sheet.WALKS, sheet.RIDING, PRONE, MOVING, RUNNING)
    marks = [button(marker.capitalize(), "marker", marker, chosen=has(figure, marker)) for marker in markers]
    if sheet.is_zombie(figure):
        return (Menu("Overrule its markers", tuple(marks)),)
    now = max(least for least in WOUNDS.values() if least <= figure.count(DAMAGE))
    marks += [button(label, "wound", label, chosen=least == now) for label, least in WOUNDS.items()]
    marks += [button("Infected", "infection", chosen=bool(figure.count(COUNTDOWN)))]
    marks += [button("Steady", "steady")] * bool(figure.noted(sheet.NERVE) or figure.noted(sheet.OWED))
    guards = (button(label, "guard", key, chosen="".join(figure.noted(GUARD)) == key) for key, label in GUARDS.items())
    gear = [button(f"Lose the {item}", "lose", item) for item in dict.fromkeys(figure.noted(GEAR))]
    gear += [button(i, "gain", i) for i in (*catalogue(state.homebrew).weapons, *book.ARMOUR) if i != book.UNARMED]
    return (
        Menu("When it is hit in melee", tuple(guards)),
        Menu("Pace, markers and wounds", tuple(marks)),
        Menu("Change its gear", tuple(gear)),
    )


def table_menus(state: World) -> tuple[Menu, ...]:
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


def take(play: Go, action: Action) -> None:
    state = play.state
    if action.kind == "enter-grenade":
        for key in blasts.GRENADE_KEYS:
            skills.ask_gap(play, key)
        return
    menus = figure_menus(state, state.figure(action.figure)) if action.kind == "call" else table_menus(state)
    button = next((button for menu in menus for button in menu.buttons if button.action == action), None)
    if button is None:
        raise RefusedError("That call does not apply now.")
    if action.kind == "cover":
        cover = book.COVERS[(board_of(state).rules[action.target].grade + 1) % len(book.COVERS)]
        learn(state, "terrain", action.target, "cover", cover)
        play.say(f"Players' call: {action.target} gives {cover} cover.")
    elif action.kind == "event":
        play.say(f"Players' call: {button.label}.")
        _happen(play, action)
    else:
        undone = button.chosen and action.tool in ("marker", "infection")
        play.say(f"Players' call, for {action.figure}: {'no longer ' * undone}{button.label.lower()}.")
        if action.target == sheet.RIDING and not undone:
            skills.ask_gap(play, "ride")
        _change(state, state.figure(action.figure), action.tool, action.target)


def _events(state: World) -> Iterator[Button]:
    if state.stage != "play":
        return
    for side in sheet.player_sides(state):
        for points in (MISSION_POINTS, -MISSION_POINTS):
            yield Button(f"{points:+} points for the {side}", Action("event", "", side, "score", numbers=(points,)))
    for side in (*sheet.player_sides(state), book.ZOMBIES):
        yield Button(f"1 more AP for the {side}", Action("event", "", side, "pool"))
    for profile in book.UNDEAD if spawns.spawn_marks(state) else ():
        yield Button(f"Bring on a {profile}", Action("event", "", profile, "spawn"))


def _happen(play: Go, action: Action) -> None:
    if action.tool == "score":
        sheet.add_score(play.state, action.target, action.numbers[0])
    elif action.tool == "pool":
        sheet.add_to_pool(play.state, action.target, 1)
    else:
        spawns.bring_on(play, [action.target], "Players' call.")


def _change(state: World, figure: Figure, what: str, value: str) -> None:
    name = figure.name
    if what == "marker" and has(figure, value):
        sheet.mark(state, name, off=(value, RUNNING) if value == MOVING else (value,))
    elif what == "marker":
        sheet.mark(state, name, value, *[MOVING] * (value == RUNNING))
    elif what == "wound":
        sheet.set_count(state, name, DAMAGE, WOUNDS[value])
    elif what == "infection":
        sheet.set_count(state, name, COUNTDOWN, 0 if figure.count(COUNTDOWN) else harm.TURNS_TO_TURN)
    elif what == "steady":
        state.put(figure.noting(sheet.NERVE, ()).noting(sheet.OWED, ()))
    elif what == "guard":
        state.put(figure.noting(GUARD, (value,) if value else ()))
    elif what == "gain":
        state.put(with_one(figure, GEAR, value))
    else:
        sheet.strike(state, name, GEAR, value)
        sheet.strike(state, name, sheet.USELESS, value)
