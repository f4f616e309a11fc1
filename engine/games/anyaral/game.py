"""Anyaral, as the core plays it."""

from collections.abc import Mapping
from typing import Any

from engine.core.action import Action, Question
from engine.core.game import ANY_SEATS, HOST, HOSTS_OWN, Game, scenarios_beside
from engine.core.messages import CoreReason
from engine.core.position import Homebrew
from engine.core.state import Figure
from engine.core.view import Focus
from engine.games.anyaral import state as game_state
from engine.games.anyaral.ai import autoplayer, wild
from engine.games.anyaral.data import book
from engine.games.anyaral.data.book import OURS, PLAYER, RIVAL, SPELLINGS, WILD, catalogue
from engine.games.anyaral.data.forms import FORMS, SINGLE_FORMS, book_entries
from engine.games.anyaral.rules import actions, board, forces, turn
from engine.games.anyaral.rules.combat import rulings
from engine.games.anyaral.state import GameContext, GameState, Plan, Rules, is_wild, seat_of, titled
from engine.games.anyaral.ui.figure_card import focus_on
from engine.games.anyaral.ui.summary import summarise
from storage.names import fold, pick
from storage.reading import convert

SCENARIOS = ("the-clearing", "the-ford", "open-table")


class Anyaral(Game[Rules]):
    id = "anyaral"
    title = "Anyaral"
    rules_type = Rules
    about = "Skirmishes with a bag of counters and casting stones. No grid. Two players, or solo against the Wild."
    scenario_files = scenarios_beside(__file__, *SCENARIOS)
    sides = (PLAYER, WILD)
    player_sides = (PLAYER, RIVAL, WILD)
    forms = FORMS
    single_forms = SINGLE_FORMS
    mark_kinds = ("objective",)
    roll_kinds = book.ROLL_KINDS
    switches = book.SWITCHES
    terrain_kinds = tuple(book.TERRAIN)
    anytime_kinds = ("call",)

    book = staticmethod(book_entries)
    review = staticmethod(forces.review)
    new_figure = staticmethod(game_state.new_figure)
    standing_room = staticmethod(board.standing_room)
    settle = staticmethod(board.settle)
    begin = staticmethod(turn.begin)
    due = staticmethod(turn.due)
    proceed = staticmethod(turn.proceed)
    rule_shot = staticmethod(rulings.rule_shot)
    rule_blast = staticmethod(rulings.rule_blast)
    suggest = staticmethod(autoplayer.next_action)
    summary = staticmethod(summarise)
    rule_enemy = staticmethod(wild.forecast)

    def new_rules(self, scenario: Mapping[str, Any], source: str) -> Rules:
        return Rules(convert(scenario, Plan, source))

    def profiles(self, homebrew: Homebrew) -> dict[str, bool]:
        """The side, not the profile, says whether the Wild plays a model."""
        return dict.fromkeys(catalogue(homebrew).profiles, False)

    def profile_named(self, typed: str, homebrew: Homebrew, place: str) -> str:
        known = catalogue(homebrew).profiles
        other = next((name for spelt, name in SPELLINGS.items() if fold(spelt) == fold(typed)), None)
        return other or pick(typed, known, "profile", place)

    def own_profiles(self, homebrew: Homebrew) -> set[str]:
        return set(OURS.profiles)

    def profile_note(self, homebrew: Homebrew, profile: str) -> str:
        card = catalogue(homebrew).profiles[profile]
        cost = (
            "points unknown" if card.cost is None else f"{card.cost} points" + f" for {card.models}" * (card.models > 1)
        )
        return " · ".join(
            (cost, *["Elite"] * ("Elite" in card.descriptors), *[card.culture] * (card.culture != forces.ANY))
        )

    def check_homebrew(self, homebrew: Homebrew, source: str) -> None:
        catalogue(homebrew, source)

    def is_automatic(self, state: GameState, figure: Figure) -> bool:
        return is_wild(figure)

    def noun(self, figure: Figure) -> str:
        """One with a name of its own, as an Elite has, goes by it."""
        return figure.profile if is_wild(figure) and figure.name[-1:].isdigit() else ""

    def seats(self, state: GameState) -> Mapping[str, str]:
        players = game_state.players(state)
        return {seat_of(state, side): titled(side) for side in players} if len(players) > 1 else {HOST: "Host"}

    def forbids(self, state: GameState, seat: str, action: Action) -> str:
        """The host's page may play for everybody, as one tablet that is passed across."""
        if seat == HOST or action.kind in ANY_SEATS:
            return ""
        if action.kind in (*HOSTS_OWN, "add", "forget"):
            return CoreReason.HOSTS_ONLY()
        figure = state.figures.get(action.figure)
        side = figure.side if figure else actions.whose_go(state) if action.kind in ("next-counter", "pass") else ""
        is_its_own = side in game_state.players(state) and seat_of(state, side) == seat
        return "" if is_its_own or side in ("", WILD) else f"That is for {titled(side)} to do."

    def act(self, ctx: GameContext, action: Action) -> None:
        actions.act(self, ctx, action)

    def focus(self, state: GameState, seat: str, question: Question) -> Focus:
        return focus_on(state, question)


GAME = Anyaral()
