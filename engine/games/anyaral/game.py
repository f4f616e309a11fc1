"""Connect Anyaral's rules and views to the core."""

from collections.abc import Mapping
from typing import Any

from engine.core.action import Action
from engine.core.events import Reason
from engine.core.game import ANY_SEATS, HOST, HOSTS_OWN, Combat, Game, Presenter, RuleSet, Seating, scenarios_beside
from engine.core.messages import CoreReason
from engine.core.state import Figure
from engine.core.words import capital
from engine.games.anyaral.ai import autoplayer, wild
from engine.games.anyaral.data import book
from engine.games.anyaral.data.book import PLAYER, RIVAL, WILD
from engine.games.anyaral.messages import MEMORABLE, Why
from engine.games.anyaral.rules import actions, board, turn
from engine.games.anyaral.rules.combat import rulings
from engine.games.anyaral.state import Act, GameState, Rules, Scenario, is_wild, new_figure, players, seat_of
from engine.games.anyaral.ui.figure_card import focus_on
from engine.games.anyaral.ui.review import review
from engine.games.anyaral.ui.summary import summarise
from storage.reading import convert

SCENARIOS = ("the-clearing", "the-ford", "open-table")


class _Rules(RuleSet[Rules]):
    state_type = Rules
    anytime_kinds = (Act.CALL,)
    new_figure = staticmethod(new_figure)
    standing_room = staticmethod(board.standing_room)
    settle = staticmethod(board.settle)
    begin = staticmethod(turn.begin)
    act = actions.act  # a method: it takes the rule set first
    due = staticmethod(turn.due)
    proceed = staticmethod(turn.proceed)
    suggest = staticmethod(autoplayer.next_action)

    def new_rules(self, scenario: Mapping[str, Any], source: str) -> Rules:
        return Rules(convert(scenario, Scenario, source))

    def is_automatic(self, state: GameState, figure: Figure) -> bool:
        return is_wild(figure)


class _Presenter(Presenter[Rules]):
    memorable = MEMORABLE
    focus = staticmethod(focus_on)
    review = staticmethod(review)
    summary = staticmethod(summarise)

    def noun(self, figure: Figure) -> str:
        """Return the profile of a numbered Wild model. One with its own name, such as an Elite, goes by that."""
        return figure.profile if is_wild(figure) and figure.name[-1:].isdigit() else ""


class _Seating(Seating[Rules]):
    def seats(self, state: GameState) -> Mapping[str, str]:
        sides = players(state)
        return {seat_of(state, side): capital(side) for side in sides} if len(sides) > 1 else {HOST: "Host"}

    def owner(self, state: GameState, figure: Figure | None, roll_kind: str = "") -> str:
        """Return a model's seat. The host keeps the two bags, and plays the Wild."""
        side = figure.side if figure else actions.whose_go(state)
        return seat_of(state, side) if side in players(state) and roll_kind not in ("counters", "wild") else HOST

    def forbids(self, state: GameState, seat: str, action: Action) -> Reason | None:
        """Keep each seat to its own side. The host may play for everybody, so that one tablet can be shared."""
        if seat == HOST or action.kind in (*ANY_SEATS, Act.START):  # the first release takes a start from either
            return None
        if action.kind in (*HOSTS_OWN, Act.ADD, Act.FORGET):
            return CoreReason.HOSTS_ONLY()
        side = ""
        if figure := state.figures.get(action.figure):
            side = figure.side
        elif action.kind in (Act.NEXT_COUNTER, Act.PASS):
            side = actions.whose_go(state)
        is_its_own = side in players(state) and seat_of(state, side) == seat
        return None if is_its_own or side in ("", WILD) else Why.OTHER_SEAT(side=side)


class _Combat(Combat[Rules]):
    rule_shot = staticmethod(rulings.rule_shot)
    rule_blast = staticmethod(rulings.rule_blast)
    rule_enemy = staticmethod(wild.forecast)


class Anyaral(Game[Rules]):
    id = "anyaral"
    title = "Anyaral"
    about = "Skirmishes with a bag of counters and casting stones. No grid. Two players, or solo against the Wild."
    scenario_files = scenarios_beside(__file__, *SCENARIOS)
    sides = (PLAYER, WILD)
    player_sides = (PLAYER, RIVAL, WILD)
    mark_kinds = ("objective",)
    roll_kinds = book.ROLL_KINDS
    switches = book.SWITCHES
    terrain_kinds = tuple(book.TERRAIN)

    rules = _Rules()
    presenter = _Presenter()
    catalogue = book.catalogue
    seating = _Seating()
    combat = _Combat()


GAME = Anyaral()
