"""Decide who joins a melee. Team 0 is the attacker's and team 1 the defender's; each has its primary first."""

from engine.core.state import Figure, Option
from engine.games.anyaral.data.book import WILD
from engine.games.anyaral.messages import Told
from engine.games.anyaral.rules import board
from engine.games.anyaral.state import (
    FOUGHT,
    RIDES,
    GameContext,
    GameState,
    after_effects,
    is_a,
    is_entangled,
    marked,
    on_foot,
    players,
    profile_of,
    seat_of,
)

Teams = tuple[list[Figure], list[Figure]]
Helper = tuple[Figure, int]


def worth(state: GameState, figure: Figure) -> int:
    return after_effects(figure, profile_of(state, figure).support)


def is_free(state: GameState, figure: Figure) -> bool:
    """Return whether the model can use its Combat Action. A melee in an Activation Phase does not spend it."""
    spent = state.rules.phase == "combat" and marked(figure, FOUGHT)
    return not (spent or is_entangled(figure) or figure.noted(RIDES) or is_a(state, figure, "Object"))


def helpers(state: GameState, teams: Teams, supported: bool) -> list[Helper]:
    """Return who may support, and for which team.

    Each must touch an enemy in the melee; a third side may join either.
    """
    taken = {each.name for team in teams for each in team}
    return [
        (figure, team)
        for figure in on_foot(state)
        for team in ((0, 1) if supported else (1,))
        if figure.name not in taken
        and figure.side != teams[1 - team][0].side
        and any(foe.side != figure.side and board.in_contact(state, figure, foe) for foe in teams[1 - team])
        and is_free(state, figure)
        and worth(state, figure)
    ]


def everyone(state: GameState, attacker: Figure, defender: Figure, supported: bool = True) -> Teams:
    """Return the teams that would fight if every model of the two sides that can support did so."""
    teams: Teams = [attacker], [defender]
    while found := [(f, team) for f, team in helpers(state, teams, supported) if f.side == teams[team][0].side]:
        teams[found[0][1]].append(found[0][0])
    return teams


def muster(ctx: GameContext, attacker: Figure, defender: Figure, supported: bool, order: list[str]) -> Teams:
    """Ask each side in turn for Support, the attacker's first.

    One that passed is asked again only if more could join.
    """
    state, teams = ctx.state, ([attacker], [defender])
    declined: set[tuple[str, int]] = set()
    sides, grew = list(dict.fromkeys((attacker.side, *order, defender.side))), True
    while grew:
        grew = False
        for side in sides:
            found = [(figure, team) for figure, team in helpers(state, teams, supported) if figure.side == side]
            if all((figure.name, team) in declined for figure, team in found):
                continue
            picked = found if side == WILD else _pick(ctx, teams, found)
            declined |= set() if picked else {(figure.name, team) for figure, team in found}
            for figure, team in {figure.name: (figure, team) for figure, team in picked}.values():
                teams[team].append(figure)
                grew = True
            if side == WILD:
                ctx.emit(Told.WILD_SUPPORTED(figures=[figure.name for figure, _ in picked]))
    return teams


def _pick(ctx: GameContext, teams: Teams, found: list[Helper]) -> list[Helper]:
    state, side = ctx.state, found[0][0].side
    is_third = all(team[0].side != side for team in teams)
    picks = [[each] for each in found]
    if len(found) > 1 and not is_third:
        picks.insert(0, found)

    def option(pick: list[Helper]) -> Option:
        names, stones = [figure.name for figure, _ in pick], sum(worth(state, figure) for figure, _ in pick)
        effect = Told.SUPPORT_EFFECT(stones=stones, costs_attack=state.rules.phase == "combat" and len(pick) == 1)
        if is_third:
            return Option.of(Told.THIRD_SIDE_SUPPORTERS(figures=names, primary=teams[pick[0][1]][0].name), effect)
        return Option.of(Told.SUPPORTERS(figures=names), effect)

    attack = Told.ATTACKS(attacker=teams[0][0].name, target=teams[1][0].name)
    if len(players(state)) > 1:
        question = Told.ASK_SIDES_SUPPORT(attack=attack, side=side)
    else:
        question = Told.ASK_SUPPORT(attack=attack)
    options = [*map(option, picks), Option.of(Told.NO_SUPPORT())]
    number = ctx.choose(question, options, seat=seat_of(state, side), figure=found[0][0].name)
    return picks[number] if number < len(picks) else []
