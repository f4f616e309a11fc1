"""The Zeds and Ragers game, which connects its rules and views to the core."""

from collections.abc import Mapping
from typing import Any

from engine.core.game import HOST, Combat, Game, Presenter, RuleSet, scenarios_beside
from engine.core.kit.seating import EnemySeating
from engine.core.state import Figure
from engine.games.zeds_and_ragers.ai import autoplayer
from engine.games.zeds_and_ragers.data import book, custom
from engine.games.zeds_and_ragers.messages import MEMORABLE, Why
from engine.games.zeds_and_ragers.rules import actions, board, overrides, turn
from engine.games.zeds_and_ragers.rules.combat import rulings
from engine.games.zeds_and_ragers.state import TURNED, GameState, Rules, Scenario, has, is_zombie, new_figure
from engine.games.zeds_and_ragers.ui import summary
from engine.games.zeds_and_ragers.ui.figure_card import focus_on
from storage.reading import convert


class _Rules(RuleSet[Rules]):
    state_type = Rules
    anytime_kinds = overrides.KINDS
    begin = staticmethod(turn.begin)
    act = actions.act  # a method: it takes the rule set first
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


class _Presenter(Presenter[Rules]):
    memorable = MEMORABLE
    focus = staticmethod(focus_on)
    review = staticmethod(summary.review)
    summary = staticmethod(summary.summarise)

    def noun(self, figure: Figure) -> str:
        """Return a zombie's profile. A Survivor who has turned is still known by name."""
        return figure.profile if is_zombie(figure) and not has(figure, TURNED) else ""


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
    catalogue = custom.catalogue
    seating = EnemySeating(
        rules,
        book.HUMAN_CONTROLLER,
        {HOST: "Survivors", book.CONTROLLER: "Controller"},
        Why.NOT_FOR_CONTROLLER(),
        ("zombies",),
    )
    combat = _Combat()


GAME = ZedsAndRagers()
