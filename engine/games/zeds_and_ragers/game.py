"""The Zeds and Ragers game, which connects its rules and views to the core."""

from collections.abc import Mapping
from typing import Any

from engine.core.action import Action, Question
from engine.core.game import HOST, Game, scenarios_beside
from engine.core.message import Reason
from engine.core.position import Homebrew
from engine.core.state import Figure
from engine.core.view import Focus
from engine.games.zeds_and_ragers.ai import autoplayer
from engine.games.zeds_and_ragers.data import book, custom
from engine.games.zeds_and_ragers.data.custom import catalogue
from engine.games.zeds_and_ragers.messages import Why
from engine.games.zeds_and_ragers.rules import actions, board, overrides, turn
from engine.games.zeds_and_ragers.rules.combat import rulings
from engine.games.zeds_and_ragers.state import (
    TURNED,
    GameContext,
    GameState,
    Rules,
    Scenario,
    has,
    is_zombie,
    new_figure,
)
from engine.games.zeds_and_ragers.ui import summary
from engine.games.zeds_and_ragers.ui.figure_card import focus_on
from storage.reading import convert


class ZedsAndRagers(Game[Rules]):
    id = "zeds-and-ragers"
    title = "Zeds and Ragers"
    about = "A d20 skirmish: spot, shoot, and do not get bitten. No grid. Solo, co-op, or against a Zombie Controller."
    rules_type = Rules
    scenario_files = scenarios_beside(__file__, "supply-run", "open-table")
    sides, player_sides = (book.SURVIVORS, book.ZOMBIES), book.PLAYER_SIDES
    forms, single_forms = custom.FORMS, custom.SINGLE_FORMS
    roll_kinds, switches = book.ROLL_KINDS, book.SWITCHES
    terrain_kinds, mark_kinds = tuple(book.TERRAIN), ("spawn", "search")
    anytime_kinds = overrides.KINDS

    begin, due, proceed = staticmethod(turn.begin), staticmethod(turn.due), staticmethod(turn.proceed)
    new_figure = staticmethod(new_figure)
    standing_room, settle = staticmethod(board.standing_room), staticmethod(board.settle)
    rule_shot, rule_blast = staticmethod(rulings.rule_shot), staticmethod(rulings.rule_blast)
    rule_enemy, suggest = staticmethod(rulings.rule_enemy), staticmethod(autoplayer.next_action)
    profile_note, review = staticmethod(summary.profile_note), staticmethod(summary.review)
    summary = staticmethod(summary.summarise)
    book = staticmethod(custom.book_entries)

    def new_rules(self, scenario: Mapping[str, Any], source: str) -> Rules:
        plan = convert(scenario, Scenario, source)
        return Rules(plan, noise=plan.noise)

    def profiles(self, homebrew: Homebrew) -> dict[str, bool]:
        return dict.fromkeys(catalogue(homebrew).profiles, False) | dict.fromkeys(book.UNDEAD, True)

    def own_profiles(self, homebrew: Homebrew) -> set[str]:
        return set(catalogue(homebrew).ours)

    def check_homebrew(self, homebrew: Homebrew, source: str) -> None:
        catalogue(homebrew, source)

    def is_automatic(self, state: GameState, figure: Figure) -> bool:
        return is_zombie(figure)

    def noun(self, figure: Figure) -> str:
        """Return a zombie's profile. A Survivor who has turned is still known by name."""
        return figure.profile if is_zombie(figure) and not has(figure, TURNED) else ""

    def seats(self, state: GameState) -> Mapping[str, str]:
        if book.HUMAN_CONTROLLER in state.switches:
            return {HOST: "Survivors", book.CONTROLLER: "Controller"}
        return super().seats(state)

    def forbids(self, state: GameState, seat: str, action: Action) -> Reason | None:
        return None if seat == HOST or self.is_for_enemy_seat(state, action) else Why.NOT_FOR_CONTROLLER()

    def act(self, ctx: GameContext, action: Action) -> None:
        actions.act(self, ctx, action)

    def focus(self, state: GameState, seat: str, question: Question) -> Focus:
        return focus_on(state, question)


GAME = ZedsAndRagers()
