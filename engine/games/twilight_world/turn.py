"""The order of play, and how a game starts and ends."""

from engine.core.action import Action, RefusedError
from engine.core.state import Figure
from engine.core.words import counted, listed
from engine.games.twilight_world import book, horde, spawns
from engine.games.twilight_world.board import board_of
from engine.games.twilight_world.book import HEROES, ZOMBIES
from engine.games.twilight_world.movement import cannot_act, movement_left
from engine.games.twilight_world.sheet import Go, World, amend, has, heroes, is_down, square_of, zombies

INITIATIVE_TRAITS = ("Leader", "Advance Spot Hidden")


def begin(play: Go) -> None:
    state, party = play.state, heroes(play.state)
    if not party:
        raise RefusedError("Put at least one hero on the table.")
    amend(
        state,
        exit_edge=far_edge(state),
        escapes=min(state.rules.escapes, len(party)),
        zombies_named=len(zombies(state)),
        doubled_spawns=len(party) >= book.HEROES_FOR_DOUBLE_SPAWNS,
    )
    play.say(f"Get {counted(state.rules.escapes, 'hero', 'heroes')} to the {state.rules.exit_edge} edge (our goal).")


def far_edge(state: World) -> str:
    """The edge opposite the one that the heroes are nearest to."""
    grid, squares = board_of(state).grid, [square_of(state, hero) for hero in heroes(state)]
    lead = {
        "north": sum(row for _, row in squares),
        "south": sum(grid.rows - 1 - row for _, row in squares),
        "east": sum(column for column, _ in squares),
        "west": sum(grid.columns - 1 - column for column, _ in squares),
    }
    return min(lead, key=lambda edge: lead[edge])


def can_still_act(state: World, hero: Figure) -> bool:
    if cannot_act(state, hero):
        return False
    board, square = board_of(state), square_of(state, hero)
    charging = book.CHARGE in state.switches and any(
        board.in_contact(square, square_of(state, z)) for z in zombies(state)
    )
    return movement_left(state, hero) > 0 or charging


def due(state: World) -> Action | None:
    rules = state.rules
    standing = [hero for hero in heroes(state) if not is_down(hero)]
    if len(rules.escaped) >= rules.escapes or len(rules.escaped) + len(standing) < rules.escapes:
        return Action("end-game")
    if not rules.to_act:
        return Action("new-turn")
    if rules.to_act[0] == ZOMBIES:
        return Action("zombies")
    return None if any(can_still_act(state, hero) for hero in standing) else Action("end-turn")


def proceed(play: Go, action: Action) -> None:
    state = play.state
    if action.kind == "end-game":
        if len(state.rules.escaped) >= state.rules.escapes:
            play.finish(HEROES, f"The heroes win: {listed(state.rules.escaped)} got away.")
        else:
            play.finish(ZOMBIES, "The zombies win: too few heroes are left standing.")
    elif action.kind == "new-turn":
        state.turn += 1
        amend(state, moved={}, done=())
        spawns.raise_dead(play)
        amend(state, to_act=_initiative(play))
    else:
        if action.kind == "zombies":
            horde.take_turn(play)
        amend(state, to_act=state.rules.to_act[1:])


def _initiative(play: Go) -> tuple[str, str]:
    """Ties are rolled again. Each trait's bonus counts once for a side."""
    state = play.state
    while True:
        totals = []
        for side, figures in ((HEROES, heroes(state)), (ZOMBIES, zombies(state))):
            bonus = sum(any(has(f, trait) and not is_down(f) for f in figures) for trait in INITIATIVE_TRAITS)
            totals.append(sum(play.roll("turn", f"Initiative: {side}{f', +{bonus}' if bonus else ''}", 2)) + bonus)
        if totals[0] != totals[1]:
            order = (HEROES, ZOMBIES) if totals[0] > totals[1] else (ZOMBIES, HEROES)
            play.say(f"Turn {state.turn}: the {order[0]} go first, {max(totals)} to {min(totals)}.")
            return order
