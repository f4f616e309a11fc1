"""The Zeds and Ragers game, which connects its rules and views to the core."""

from collections.abc import Mapping
from typing import Any

from engine.core.action import Action, Question
from engine.core.events import Reason
from engine.core.game import (
    HOST,
    Catalogue,
    Combat,
    Game,
    Presenter,
    RuleSet,
    Seating,
    is_for_enemy_seat,
    scenarios_beside,
)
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


class _Rules(RuleSet[Rules]):
    state_type = Rules
    anytime_kinds = overrides.KINDS
    begin = staticmethod(turn.begin)
    due = staticmethod(turn.due)
    proceed = staticmethod(turn.proceed)
    new_figure = staticmethod(new_figure)
    standing_room = staticmethod(board.standing_room)
    settle = staticmethod(board.settle)
    suggest = staticmethod(autoplayer.next_action)

    def new_rules(self, scenario: Mapping[str, Any], source: str) -> Rules:
        plan = convert(scenario, Scenario, source)
        return Rules(plan, noise=plan.noise)

    def is_automatic(self, state: GameState, figure: Figure) -> bool:
        return is_zombie(figure)

    def act(self, ctx: GameContext, action: Action) -> None:
        actions.act(self, ctx, action)


class _Presenter(Presenter[Rules]):
    review = staticmethod(summary.review)
    summary = staticmethod(summary.summarise)

    def noun(self, figure: Figure) -> str:
        """Return a zombie's profile. A Survivor who has turned is still known by name."""
        return figure.profile if is_zombie(figure) and not has(figure, TURNED) else ""

    def focus(self, state: GameState, seat: str, question: Question) -> Focus:
        return focus_on(state, question)


class _Catalogue(Catalogue):
    forms = custom.FORMS
    single_forms = custom.SINGLE_FORMS
    profile_note = staticmethod(summary.profile_note)
    book = staticmethod(custom.book_entries)

    def profiles(self, homebrew: Homebrew) -> dict[str, bool]:
        return dict.fromkeys(catalogue(homebrew).profiles, False) | dict.fromkeys(book.UNDEAD, True)

    def own_profiles(self, homebrew: Homebrew) -> set[str]:
        return set(catalogue(homebrew).ours)

    def check_homebrew(self, homebrew: Homebrew, source: str) -> None:
        catalogue(homebrew, source)


class _Seating(Seating[Rules]):
    def seats(self, state: GameState) -> Mapping[str, str]:
        if book.HUMAN_CONTROLLER in state.switches:
            return {HOST: "Survivors", book.CONTROLLER: "Controller"}
        return super().seats(state)

    def forbids(self, state: GameState, seat: str, action: Action) -> Reason | None:
        return None if seat == HOST or is_for_enemy_seat(GAME.rules, state, action) else Why.NOT_FOR_CONTROLLER()


class _Combat(Combat[Rules]):
    rule_shot = staticmethod(rulings.rule_shot)
    rule_blast = staticmethod(rulings.rule_blast)
    rule_enemy = staticmethod(rulings.rule_enemy)


class ZedsAndRagers(Game[Rules]):
    id = "zeds-and-ragers"
    title = "Zeds and Ragers"
    about = "A d20 skirmish: spot, shoot, and do not get bitten. No grid. Solo, co-op, or against a Zombie Controller."
    scenario_files = scenarios_beside(__file__, "supply-run", "open-table")
    sides = (book.SURVIVORS, book.ZOMBIES)
    player_sides = book.PLAYER_SIDES
    roll_kinds = book.ROLL_KINDS
    switches = book.SWITCHES
    terrain_kinds = tuple(book.TERRAIN)
    mark_kinds = ("spawn", "search")

    rules = _Rules()
    presenter = _Presenter()
    catalogue = _Catalogue()
    seating = _Seating()
    combat = _Combat()


GAME = ZedsAndRagers()
