"""Connect Borrowed Time's rules, automatic players and views to the core."""

from collections.abc import Mapping, Set
from typing import Any, Final

from msgspec import structs

from engine.core.game import HOST, Combat, Game, Presenter, RuleSet, scenarios_beside
from engine.core.kit.seating import EnemySeating
from engine.core.log import Line
from engine.core.state import Figure
from engine.games.borrowed_time.ai import autoplayer, horde
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import MEMORABLE, Told, Why
from engine.games.borrowed_time.rules import actions, agendas, board, salvage, turn
from engine.games.borrowed_time.rules.combat import rulings
from engine.games.borrowed_time.state import (
    Act,
    GameContext,
    GameState,
    Rules,
    Scenario,
    can_use,
    is_zombie,
    new_figure,
    spend,
    survivors,
    zombies,
)
from engine.games.borrowed_time.ui import teams
from engine.games.borrowed_time.ui.figure_card import focus_on
from engine.games.borrowed_time.ui.summary import summarise
from storage.reading import convert

SCENARIOS = ("last-stop-gas", "rooftop-signal", "open-table")
LUCK: Final = "Press Your Luck"


class _Rules(RuleSet[Rules]):
    state_type = Rules
    anytime_kinds = (Act.CALL,)
    rerolls_one_die = True
    new_figure = staticmethod(new_figure)
    standing_room = staticmethod(board.standing_room)
    settle = staticmethod(board.settle)
    begin = staticmethod(turn.begin)
    act = actions.act  # a method: it takes the rule set first
    due = staticmethod(turn.due)
    proceed = staticmethod(turn.proceed)
    is_automatic = staticmethod(is_zombie)
    suggest = staticmethod(autoplayer.next_action)

    def new_rules(self, scenario: Mapping[str, Any], source: str) -> Rules:
        plan = convert(scenario, Scenario, source)
        return Rules(plan, salvage.full_deck(plan.deck))

    def reroll_offer(self, state: GameState) -> str:
        return next((f"{each.name}'s luck" for each in survivors(state) if can_use(state, each, LUCK)), "")

    def spend_reroll(self, ctx: GameContext) -> None:
        for figure in [each for each in survivors(ctx.state) if can_use(ctx.state, each, LUCK)][:1]:
            spend(ctx.state, figure.name, LUCK)


class _Presenter(Presenter[Rules]):
    memorable = MEMORABLE
    turn_noun = "round"
    focus = staticmethod(focus_on)
    review = staticmethod(teams.review)
    summary = staticmethod(summarise)

    def aloud(self, line: Line, victims: Set[str]) -> str:
        if line.event == Told.BOUGHT.id:  # a new zombie is told of by the order to add it
            return "" if line.facts["is_zombie"] else Told.BOUGHT_ALOUD(entry=line.facts["entry"]).text
        is_harm = line.event in (Told.WOUNDED.id, Told.DOWNED.id, Told.FIGURE_KILLED.id)
        return "" if is_harm and line.facts["figure"] in victims else line.text

    def noun(self, figure: Figure) -> str:
        return figure.profile if figure.side == book.ZOMBIES else ""


class _Seating(EnemySeating[Rules]):
    """Only the Survivors' seat knows their Secret Agendas."""

    def known_to(self, state: GameState, seat: str) -> GameState:
        if seat == HOST or not agendas.are_played(state):
            return state
        return structs.replace(state, rules=structs.replace(state.rules, deeds=()))

    def as_seen_by(self, state: GameState, seat: str) -> GameState:
        return self.known_to(state, seat)  # an onlooker is kept out even when no player is the Director


class _Combat(Combat[Rules]):
    rule_shot = staticmethod(rulings.rule_shot)
    rule_blast = staticmethod(rulings.rule_blast)

    def rule_enemy(self, ctx: GameContext) -> None:
        horde.activate_all(ctx, zombies(ctx.state), roll=False)


class BorrowedTime(Game[Rules]):
    id = "borrowed-time"
    title = "Borrowed Time"
    about = "Survivors against a Director who spends their noise on zombies. No grid. Solo, co-op, or one against all."
    scenario_files = scenarios_beside(__file__, *SCENARIOS)
    sides = (book.SURVIVORS, book.ZOMBIES)
    mark_kinds = ("spawn", "edge-spawn", "objective", "search", "stairs")
    roll_kinds = book.ROLL_KINDS
    switches = book.SWITCHES
    terrain_kinds = tuple(book.TERRAIN)

    rules = _Rules()
    presenter = _Presenter()
    catalogue = book.catalogue
    seating = _Seating(
        rules,
        book.HUMAN_DIRECTOR,
        {HOST: "Survivors", book.DIRECTOR: "Director"},
        Why.SURVIVORS_ONLY(),
        ("zombies", "director"),
    )
    combat = _Combat()


GAME = BorrowedTime()
