"""Borrowed Time, as the core plays it."""

from collections.abc import Mapping
from typing import Any

from engine.core.action import Action, Question
from engine.core.game import HOST, Game, scenarios_beside
from engine.core.setup import Homebrew
from engine.core.state import Figure
from engine.core.view import Focus
from engine.games.borrowed_time import (
    actions,
    asking,
    autoplayer,
    board,
    book,
    horde,
    salvage,
    sheet,
    turn,
)
from engine.games.borrowed_time.book import DIRECTOR, HUMAN_DIRECTOR, ZOMBIES, catalogue
from engine.games.borrowed_time.focus import focus_on
from engine.games.borrowed_time.sheet import Go, Plan, Rules, World
from engine.games.borrowed_time.summary import summarise
from storage.names import pick
from storage.reading import convert

SCENARIOS = ("last-stop-gas", "rooftop-signal", "open-table")
LUCK = "Press Your Luck"


class BorrowedTime(Game[Rules]):
    id = "borrowed-time"
    title = "Borrowed Time"
    rules_type = Rules
    about = "Survivors against a Director who spends their noise on zombies. No grid. Solo, co-op, or one against all."
    scenario_files = scenarios_beside(__file__, *SCENARIOS)
    sides = (book.SURVIVORS, book.ZOMBIES)
    forms = book.FORMS
    mark_kinds = ("spawn", "edge-spawn", "objective", "search", "stairs")
    roll_kinds = book.ROLL_KINDS
    switches = book.SWITCHES
    terrain_kinds = tuple(book.TERRAIN)
    anytime_kinds = ("call",)
    rerolls_one_die = True

    book = staticmethod(book.book_entries)
    new_figure = staticmethod(sheet.new_figure)
    standing_room = staticmethod(board.standing_room)
    settle = staticmethod(board.settle)
    begin = staticmethod(turn.begin)
    due = staticmethod(turn.due)
    proceed = staticmethod(turn.proceed)
    is_automatic = staticmethod(sheet.is_zombie)
    rule_shot = staticmethod(asking.rule_shot)
    rule_blast = staticmethod(asking.rule_blast)
    suggest = staticmethod(autoplayer.next_action)
    summary = staticmethod(summarise)

    def new_rules(self, scenario: Mapping[str, Any], source: str) -> Rules:
        plan = convert(scenario, Plan, source)
        return Rules(plan, salvage.full_deck(plan.deck))

    def profiles(self, homebrew: Homebrew) -> dict[str, bool]:
        return {name: profile.zombie for name, profile in catalogue(homebrew).profiles.items()}

    def profile_named(self, typed: str, homebrew: Homebrew, place: str) -> str:
        names = {name: key for key, each in catalogue(homebrew).profiles.items() for name in (each.called, key) if name}
        return names[pick(typed, names, "profile", place)]

    def check_homebrew(self, homebrew: Homebrew, source: str) -> None:
        catalogue(homebrew, source)

    def reroll_offer(self, state: World) -> str:
        return next((f"{each.name}'s luck" for each in sheet.survivors(state) if sheet.can_use(state, each, LUCK)), "")

    def spend_reroll(self, play: Go) -> None:
        for figure in [each for each in sheet.survivors(play.state) if sheet.can_use(play.state, each, LUCK)][:1]:
            sheet.spend(play.state, figure.name, LUCK)

    def seats(self, state: World) -> Mapping[str, str]:
        return {HOST: "Survivors", DIRECTOR: "Director"} if HUMAN_DIRECTOR in state.switches else {HOST: "Host"}

    def forbids(self, state: World, seat: str, action: Action) -> str:
        is_allowed = seat == HOST or self.is_for_enemy_seat(state, action)
        return "" if is_allowed else "That is for the Survivors' players to do."

    def noun(self, figure: Figure) -> str:
        return figure.profile if figure.side == ZOMBIES else ""

    def act(self, play: Go, action: Action) -> None:
        actions.act(self, play, action)

    def focus(self, state: World, seat: str, question: Question) -> Focus:
        return focus_on(state, question)

    def rule_enemy(self, play: Go) -> None:
        horde.activate_all(play, sheet.zombies(play.state), roll=False)


GAME = BorrowedTime()
