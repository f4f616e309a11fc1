"""Build the summary of the table, and the review of a set-up."""

from collections.abc import Iterator

from engine.core.action import Action
from engine.core.game import Summary
from engine.core.kit.ui import summary
from engine.core.kit.ui.buttons import close_enough_menu, override_menus
from engine.core.state import Figure
from engine.core.view import Button, FigureView, Shape, Track
from engine.core.words import badge, counted, listed
from engine.games.zeds_and_ragers.ai import spawns
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import ZOMBIES
from engine.games.zeds_and_ragers.data.custom import catalogue
from engine.games.zeds_and_ragers.rules import activation, board, morale, other_actions, overrides, skills, turn
from engine.games.zeds_and_ragers.state import (
    COUNTDOWN,
    DAMAGE,
    GEAR,
    MOVING,
    PRONE,
    RIDING,
    RUNNING,
    TURNED,
    Act,
    GameState,
    has,
    is_zombie,
    nerve,
    player_sides,
    pool,
    survivors,
    zombies,
)
from engine.games.zeds_and_ragers.ui.prices import price_text


def summarise(state: GameState, seat: str) -> Summary:
    ready = {each.name: left for each in survivors(state) if (left := activation.points_left(state, each))}
    return Summary(
        *_headline(state, ready, seat),
        tuple(_figure_view(state, figure, ready.get(figure.name, 0)) for figure in state.figures.values()),
        tuple(_shapes(state)),
        tuple(_tracks(state)),
        (*_searches(state, ready)[:1], _end_button(state)),
        (*override_menus(overrides.for_table(state)), close_enough_menu(state)),
    )


def review(state: GameState) -> list[str]:
    known, lines, budget = catalogue(state.homebrew), [], skills.gap(state, "budget")
    for side in player_sides(state):
        force = survivors(state, side)
        prices = [_price(state, item) for figure in force for item in figure.noted(GEAR)]
        prices += [_cost(state, figure) for figure in force]
        total = sum(price for price in prices if price is not None)
        told = f"at least {total} points: some costs are not entered" if None in prices else f"{total} points"
        over = f" That is over the budget of {budget:g}." if budget is not None and total > budget else ""
        lines.append(f"The {side}: {counted(len(force), 'figure')}, {told}.{over}")
    if ours := [figure.name for figure in survivors(state) if figure.profile in known.ours]:
        lines.append(f"The skills of {listed(ours)} are ours: the sheet prints none.")
    lines += [] if spawns.spawn_marks(state) else ["There is no spawn mark, so no reinforcements will come."]
    return lines


def _price(state: GameState, item: str) -> int | None:
    return book.ARMOUR[item].points if item in book.ARMOUR else catalogue(state.homebrew).weapons[item].points


def _cost(state: GameState, figure: Figure) -> int | None:
    profiles = catalogue(state.homebrew).profiles
    own = profiles[figure.profile]
    return profiles[own.level].cost if own.cost is None else own.cost


def _searches(state: GameState, ready: dict[str, int]) -> list[Button]:
    """Return a button for each Survivor who can search a site. Searching wins games, so it is shown up front."""
    sites_mm = [mark.at_mm for mark in spawns.unsearched(state).values()]
    there = (
        state.figures[n]
        for n in ready
        if any(other_actions.is_at(state, state.figures[n], at_mm) for at_mm in sites_mm)
    )
    return [
        Button(f"{figure.name} searches", offer.action, price_text(state, offer))
        for figure in there
        for offer in other_actions.offers(state, figure)
        if offer.action.kind == Act.SEARCH and not offer.menu
    ]


def _end_button(state: GameState) -> Button:
    if name := state.rules.active.name:
        return Button(f"{name} is done", Action(Act.END_ACTIVATION), "Ends the activation", primary=True)
    return Button("End the turn", Action(Act.END_TURN), f"Gives up {pool(state, state.rules.side)} AP")


def _headline(state: GameState, ready: dict[str, int], seat: str) -> tuple[str, str]:
    rules = state.rules
    if state.stage == "setup":
        return summary.setup_headline(state, _goal(state))
    if state.stage == "over":
        sides = sorted({*rules.score, *rules.resources, *player_sides(state)})
        return f"The {state.winner} win", "Points: " + ", ".join(f"{s} {turn.points_of(state, s)}" for s in sides) + "."
    whose = {"survivors": rules.active.name or rules.side.capitalize(), "upkeep": "Morale and AP"}.get(rules.phase)
    ordered = {order.figure for order in state.orders}
    whose = "Zombies" if ordered & {each.name for each in zombies(state)} else whose
    title = f"Turn {max(state.turn, 1)} of {skills.mission(state, 'turns')} · {whose or 'Zombies'}"
    if state.is_waiting:
        return title, summary.waiting_hint(state)
    if seat == book.CONTROLLER:
        return title, "You will be asked when it is the zombies' go."
    if rules.active.name:
        return title, f"{rules.active.name} can spend {ready.get(rules.active.name, 0)} more AP."
    return title, f"Move or tap a Survivor. {_goal(state)}"


def _goal(state: GameState) -> str:
    wanted, turns = skills.mission(state, "points_to_win"), skills.mission(state, "turns")
    sources = {skills.mission_source(state, "points_to_win"), skills.mission_source(state, "turns")}
    whose = "/".join(sorted(sources))
    if state.stage == "play":
        return f"{turn.points_of(state, state.rules.side)} of the {wanted} points to win ({whose})."
    return f"Score {wanted} from kills and searches in {counted(turns, 'turn')} ({whose})."


def _tracks(state: GameState) -> Iterator[Track]:
    sides = player_sides(state)
    for side in sides:
        whose = f", {side}" if len(sides) > 1 else ""
        yield Track(f"AP{whose}", pool(state, side), None, "Shared by the force")
        yield Track(f"Points{whose}", turn.points_of(state, side))
    is_dry = state.stage == "play" and state.rules.phase == "survivors" and not pool(state, ZOMBIES)
    yield Track("Zombie AP", pool(state, ZOMBIES), None, "Now every zombie gets 1" if is_dry else "3 zombies at a time")


def _shapes(state: GameState) -> Iterator[Shape]:
    yield from summary.spawn_shapes(spawns.spawn_marks(state))
    yield from summary.search_shapes(spawns.unsearched(state).values())
    yield from summary.dropped_shapes(state.rules.dropped)
    yield from (Shape("noise", spot_mm=each.at_mm, label=each.volume) for each in state.rules.noise)


def _team(state: GameState, figure: Figure) -> int:
    if is_zombie(figure):
        return 1
    return 0 if figure.side == player_sides(state)[0] else 2


def _figure_view(state: GameState, figure: Figure, points: int) -> FigureView:
    damage, countdown = figure.count(DAMAGE), figure.count(COUNTDOWN)
    deck, gait = board.board_of(state).level_of(figure), RUNNING if has(figure, RUNNING) else MOVING
    status = [f"turns in {countdown}" if countdown else "", nerve(figure)]
    if damage:
        status.append("seriously wounded" if damage >= book.SERIOUS else "wounded")
    status += [f"{points} AP max"] if points else []
    status += [marker for marker in (PRONE, gait, RIDING, TURNED) if has(figure, marker)]
    status += [f"on {deck}"] if deck else []
    status += ["owes a morale test"] if morale.owes_a_test(figure) else []
    prefix = "R" if figure.profile == book.RAGER and not has(figure, TURNED) else ""
    team, letters = _team(state, figure), (prefix + badge(figure.name))[:3]
    return summary.figure_view(figure, team, badge=letters, status=status, ready=points != 0, down=has(figure, PRONE))
