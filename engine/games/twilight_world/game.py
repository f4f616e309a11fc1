"""Twilight World, as the core plays it."""

from collections.abc import Mapping
from typing import Any

from engine.core.action import Action, Question
from engine.core.game import Game, Summary, scenarios_beside
from engine.core.setup import Homebrew, Position
from engine.core.state import Figure
from engine.core.view import Focus
from engine.games.twilight_world import (
    actions,
    asking,
    autoplayer,
    book,
    horde,
    movement,
    sheet,
    turn,
)
from engine.games.twilight_world.focus import focus_on
from engine.games.twilight_world.homebrew import FORMS, book_entries, catalogue
from engine.games.twilight_world.sheet import LUCK_SPENT, Go, Goal, Rules, World
from engine.games.twilight_world.streets import random_street
from engine.games.twilight_world.summary import summarise
from storage.reading import convert

SCENARIOS = ("cross-the-street", "search-and-get-out", "hold-the-chapel", "gang-fight", "open-table")


class TwilightWorld(Game[Rules]):
    id = "twilight-world"
    title = "Twilight World"
    rules_type = Rules
    about = "Survivors against a horde, on squares. Solo, co-op or against each other."
    scenario_files = scenarios_beside(__file__, *SCENARIOS)
    sides = (book.HEROES, book.ZOMBIES)
    forms = FORMS
    mark_kinds = ("spawn", "objective", "exit")
    roll_kinds = book.ROLL_KINDS
    switches = book.SWITCHES
    terrain_kinds = tuple(book.TERRAIN)
    anytime_kinds = ("call",)
    snaps = True

    book = staticmethod(book_entries)
    new_figure = staticmethod(sheet.new_figure)
    standing_room = staticmethod(movement.standing_room)
    begin = staticmethod(turn.begin)
    due = staticmethod(turn.due)
    proceed = staticmethod(turn.proceed)
    is_automatic = staticmethod(sheet.is_automatic)
    rule_shot = staticmethod(asking.rule_shot)
    rule_blast = staticmethod(asking.rule_blast)
    suggest = staticmethod(autoplayer.next_action)

    def new_rules(self, scenario: Mapping[str, Any], source: str) -> Rules:
        return Rules(convert(scenario, Goal, source))

    def profiles(self, homebrew: Homebrew) -> dict[str, bool]:
        return {name: profile.zombie for name, profile in catalogue(homebrew).profiles.items()}

    def profile_named(self, typed: str, homebrew: Homebrew, place: str) -> str:
        return catalogue(homebrew).profile_named(typed, place)

    def check_homebrew(self, homebrew: Homebrew, source: str) -> None:
        catalogue(homebrew, source)

    def scenarios(self, seed: int = 0) -> dict[str, Position]:
        written = super().scenarios()
        return written | {"random-street": random_street(written[SCENARIOS[0]], seed)}

    def reroll_offer(self, state: World) -> str:
        return next((f"{figure.name}'s luck" for figure in _lucky(state)), "")

    def spend_reroll(self, play: Go) -> None:
        for figure in _lucky(play.state)[:1]:
            play.state.put(sheet.flagged(figure, LUCK_SPENT))

    def noun(self, figure: Figure) -> str:
        return ("zombie" if figure.profile == book.MINION else figure.profile) if sheet.is_zombie(figure) else ""

    def act(self, play: Go, action: Action) -> None:
        actions.act(self, play, action)

    def summary(self, state: World, seat: str) -> Summary:
        return summarise(state)

    def focus(self, state: World, seat: str, question: Question) -> Focus:
        return focus_on(state, question)

    def rule_enemy(self, play: Go) -> None:
        horde.take_turn(play, roll_attacks=False)


def _lucky(state: World) -> list[Figure]:
    holders = (figure for figure in sheet.people(state) if sheet.has(figure, "Lucky") and not sheet.is_stranger(figure))
    return [figure for figure in holders if not sheet.is_flagged(figure, LUCK_SPENT) and not sheet.is_down(figure)]


GAME = TwilightWorld()
