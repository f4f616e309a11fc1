"""Build the game's part of the view: headline, figures, tracks, shapes and buttons."""

from collections import Counter
from collections.abc import Iterator

import shapely
from msgspec import structs

from engine.core.action import Action
from engine.core.game import Summary
from engine.core.kit.ui.buttons import close_enough_menu, override_menus
from engine.core.kit.ui.summary import figure_view, final_headline, setup_headline, waiting_hint
from engine.core.state import Figure
from engine.core.view import Button, FigureView, Shape, Track
from engine.core.words import capital, listed
from engine.games.anyaral.data import book
from engine.games.anyaral.data.book import WILD
from engine.games.anyaral.rules import activation, command, forces, objects, overrides
from engine.games.anyaral.rules.actions import whose_go
from engine.games.anyaral.rules.bag import WILD_PREFIX
from engine.games.anyaral.rules.board import board_of
from engine.games.anyaral.rules.combat import combat_phase
from engine.games.anyaral.rules.combat.shots import MARKER_INCHES
from engine.games.anyaral.rules.travel import boats, crew
from engine.games.anyaral.state import (
    ACTIVATED,
    CHOKING,
    FOUGHT,
    GASSED,
    MARKERS,
    PILOT,
    RIDES,
    STUNNED,
    TANGLES,
    TERRIFIED,
    Act,
    GameState,
    Strike,
    marked,
    profile_of,
    seat_of,
    sides,
    stamina,
    vehicle_of,
)
from engine.games.anyaral.ui import targets
from engine.games.anyaral.ui.figure_card import command_ring
from engine.geometry.plane import INCH_MM, rings
from engine.geometry.templates import circle

RIDER_MM = 14.0  # crew are drawn this small, round their vehicle's rim
EFFECTS = (STUNNED, TERRIFIED, GASSED, CHOKING, PILOT)


def summarise(state: GameState, seat: str) -> Summary:
    side = "" if state.is_waiting else whose_go(state)
    strikes = combat_phase.strikes_for(state, side) if side and state.rules.phase == "combat" else []
    ready = [each.name for each in state.figures.values() if activation.is_ready(state, each)]
    ready += dict.fromkeys(strike.attacker for strike in strikes)
    middle_mm = state.mat.width_mm / 2, state.mat.depth_mm / 2
    return Summary(
        *_headline(state, side, ready),
        figures=tuple(_figure_view(state, figure, figure.name in ready, seat) for figure in state.figures.values()),
        shapes=tuple(_shapes(state, ready)),
        tracks=tuple(_tracks(state)),
        buttons=_buttons(state, ready, strikes),
        menus=(*override_menus(overrides.for_table(state, middle_mm)), close_enough_menu(state)),
    )


def _buttons(state: GameState, ready: list[str], strikes: list[Strike]) -> tuple[Button, ...]:
    if state.rules.phase != "combat":
        detail = "Pass on this one"
        if state.rules.acted:
            more = [name for name in ready if name != state.rules.active.name]
            detail = f"{len(more)} more could act" if more else ""
        return (Button("Next counter", Action(Act.NEXT_COUNTER), detail, primary=True),)
    fights = (targets.attack_button(state, each, f"{each.attacker} attacks {each.target}") for each in strikes)
    leading = (structs.replace(each, primary=len(strikes) == 1) for each in fights)
    return (*leading, Button("Pass", Action(Act.PASS), "Start no combat"))


def _headline(state: GameState, side: str, ready: list[str]) -> tuple[str, str]:
    rules = state.rules
    if state.stage == "setup":
        return setup_headline(state, f"Stand the models where they start. {_goal(state)}")
    if state.stage == "over":
        return final_headline(state, f"{capital(state.winner)} wins" if state.winner else "A draw", "Turn")
    counter = capital(rules.side) if rules.phase == "activation" else "".join(rules.drawn[-1:])
    title = " · ".join(filter(None, (f"Turn {max(state.turn, 1)}", counter)))
    if not side:
        return title, waiting_hint(state)
    if rules.phase == "combat":
        return title, f"{capital(side)} starts a combat, or passes."
    if not rules.acted:
        if rules.muster and rules.muster.room:
            return title, "Act with one model, or with a leader and those within its Command."
        return title, "Act with one model."
    more = [name for name in ready if name != rules.active.name]
    return title, f"May also act: {listed(more)}." if more else "Nobody else can act on this counter."


def _goal(state: GameState) -> str:
    if book.OWN_GOALS in state.switches:
        return "Name the winner from the menu."
    return "Our scenario: a side flees when it has lost half its points."


def _tracks(state: GameState) -> Iterator[Track]:
    if state.stage == "play":
        left = Counter(counter.removeprefix(WILD_PREFIX) for counter in state.rules.bag)
        contents = " · ".join(f"{count} {name}" for name, count in left.items())
        yield Track("Bag", left.total(), detail=contents or "Empty")
    if state.stage != "setup" and book.OWN_GOALS not in state.switches:
        lost = {side: forces.losses(state, side) for side in sides(state)}
        shares = (f"{capital(side)} {round(gone)} of {round(began)}" for side, (gone, began) in lost.items())
        total = round(sum(gone for gone, _ in lost.values()))
        yield Track("Points lost", total, detail=" · ".join((*shares, "flee at half (ours)")))


def _shapes(state: GameState, ready: list[str]) -> Iterator[Shape]:
    rules = state.rules
    if state.stage == "setup":
        for side in sides(state):
            if home := forces.deployment_mm(state, side):
                zone = shapely.box(0, home[0], state.mat.width_mm, home[1])
                yield Shape("spawn", rings(zone), label=f"{capital(side)} deploys")
        objectives = (mark for mark in state.marks if mark.kind == "objective")
        yield from (Shape("goal", spot_mm=mark.at_mm, label=mark.name or "Loot") for mark in objectives)
    if rules.muster and state.stage == "play":
        chain = command.chain_with(state) or {}
        for name in (name for name in rules.muster.room if name in state.figures and (name in ready or name in chain)):
            yield from command_ring(state, state.figures[name])
    yield from (Shape("goal", spot_mm=thing.at_mm, label=thing.name) for thing in objects.lying(state))
    for marker in rules.markers:
        yield Shape("blast", rings(circle(marker.at_mm, MARKER_INCHES * INCH_MM)), label="Concentrated Fire")
    for boat in board_of(state).of("steamboat"):
        speed = boats.boat_state(state, boat.name).speed
        yield Shape("goal", spot_mm=boats.keel_mm(state, boat.name)[1], label=f"Prow, Speed {speed}")


def _badge(figure: Figure) -> str:
    """Return the text for a model's base, such as "W2" for Trebarnii Warrior 2."""
    *words, last = figure.name.split() or ["?"]
    return words[-1][0].upper() + last if words and last.isdigit() and len(last) < 3 else last[:3]


def _status(state: GameState, figure: Figure, ready: bool) -> tuple[str, ...]:
    rules = state.rules
    status = [marker for marker in figure.noted(MARKERS) if marker in EFFECTS]
    if figure.count(TANGLES):
        status.append(f"Entangled {figure.count(TANGLES)}")
    status += [f"rides {name}" for name in figure.noted(RIDES)]
    status += [f"has {thing.name}" for thing in objects.carried(state, figure)]
    if state.stage == "play" and rules.phase == "combat":
        status += ["fought"] if marked(figure, FOUGHT) else []
    elif state.stage == "play" and rules.active.name == figure.name and ready:
        status.append("acting")
    elif state.stage == "play" and marked(figure, ACTIVATED):
        status.append("done")
    return tuple(status)


def _team(state: GameState, side: str, seat: str) -> int:
    """Return a side's colour number: blue for the seat's own, red for its foe, and a third colour for any others."""
    if side == WILD:
        return 1
    own_first = sorted(sides(state), key=lambda each: each == WILD or seat_of(state, each) != seat)
    number = own_first.index(side)
    return number + 1 if number > 0 and WILD in own_first else number


def _as_drawn(state: GameState, figure: Figure) -> Figure:
    """Return the model with the place and size that the map gives it, which differ for crew."""
    if not (vehicle := vehicle_of(state, figure)):
        return figure
    number = [each.name for each in crew.crew_of(state, vehicle)].index(figure.name)
    (x_mm, y_mm), radius_mm = figure.at_mm, figure.base_mm / 2
    return structs.replace(figure, at_mm=(x_mm + RIDER_MM * number - radius_mm, y_mm + radius_mm), base_mm=RIDER_MM)


def _figure_view(state: GameState, figure: Figure, ready: bool, seat: str) -> FigureView:
    left = stamina(state, figure)
    most = max(left, profile_of(state, figure).stamina)
    health = Track("Stamina", left, most) if most else None
    team, status = _team(state, figure.side, seat), _status(state, figure, ready)
    return figure_view(_as_drawn(state, figure), team, badge=_badge(figure), health=health, status=status, ready=ready)
