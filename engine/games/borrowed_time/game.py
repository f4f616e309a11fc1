"""Borrowed Time, as the core plays it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from engine.core.action import Action, Question
from engine.core.field import apart_mm, base_of
from engine.core.game import HOST, BlastRuling, Game, ShotRuling
from engine.core.setup import Homebrew
from engine.core.state import Figure
from engine.core.view import Focus
from engine.core.walking import inches
from engine.core.words import listed
from engine.games.borrowed_time import actions, autoplayer, board, book, harm, horde, salvage, sheet, shots, turn
from engine.games.borrowed_time.book import BASE_MM, DIRECTOR, HUMAN_DIRECTOR, ZOMBIES, catalogue
from engine.games.borrowed_time.focus import focus_on
from engine.games.borrowed_time.sheet import Go, Plan, Rules, World
from engine.games.borrowed_time.summary import summarise
from engine.geometry.bases import Base
from engine.geometry.plane import INCH_MM, Point
from storage.errors import InputError
from storage.names import pick
from storage.reading import convert

SCENARIOS = ("last-stop-gas", "rooftop-signal", "open-table")
LUCK = "Press Your Luck"


class BorrowedTime(Game[Rules]):
    id = "borrowed-time"
    title = "Borrowed Time"
    rules_type = Rules
    about = "Survivors against a Director who spends their noise on zombies. No grid. Solo, co-op, or one against all."
    scenario_files: Mapping[str, Path] = {key: Path(__file__).parent / "scenarios" / f"{key}.toml" for key in SCENARIOS}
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
        """The Director answers choices, throws dice and moves the zombies' miniatures."""
        figure = state.figures.get(action.figure)
        corrects = action.kind in ("move", "allow") and figure is not None and sheet.is_zombie(state, figure)
        allowed = seat == HOST or corrects or action.kind in ("roll", "confirm", "tidied", "dismiss")
        return "" if allowed else "That is for the Survivors' players to do."

    def noun(self, figure: Figure) -> str:
        return figure.profile if figure.side == ZOMBIES else ""

    def act(self, play: Go, action: Action) -> None:
        actions.act(self, play, action)

    def focus(self, state: World, seat: str, question: Question) -> Focus:
        return focus_on(state, question)

    def rule_shot(self, state: World, shooter: Figure, target: Figure, weapon: str | None) -> ShotRuling:
        """With no weapon named, the shooter's first gun, or else its best for melee."""
        known, carried = catalogue(state.homebrew).weapons, sheet.weapons(state, shooter)
        used = known[pick(weapon, known, "weapon")] if weapon else next(w for w in carried if w.kind != "thrown")
        shot = shots.judge(state, shooter, target, used)
        cover = (shot.cover.name,) if shot.cover and shot.penalty else ()
        odds, reasons = shots.kill_chance(state, shot, target), shots.explain(state, shot, target)
        return ShotRuling(
            round(shot.gap_mm / INCH_MM, 4), "inches", shot.in_range, shot.sight, cover, odds, used.name, reasons
        )

    def rule_blast(self, state: World, weapon: str, thrower: Figure | None, at_mm: Point) -> BlastRuling:
        """Besides the weapons, "Bloater" bursts one that stands at the place, and "pumps" sets off the nearest."""
        blasting = {name: each for name, each in catalogue(state.homebrew).weapons.items() if each.radius}
        name = pick(weapon, (*blasting, "Bloater", "pumps"), "weapon with a blast")
        hit = next((f for f in state.figures.values() if apart_mm(f, shots.spot(at_mm)) == 0), None)
        source: Base | BaseGeometry = Base(at_mm, 0)
        if name == "pumps":
            nearest = min(harm.pumps(state), key=lambda each: each.body.distance(shapely.Point(at_mm)), default=None)
            if nearest is None:
                raise InputError('This position has no terrain of the kind "pumps".')
            source, radius_mm = shapely.union_all([p.body for p in harm.forecourt(state, nearest.name)]), harm.PUMPS_MM
        elif name == "Bloater":
            source, radius_mm = base_of(hit) if hit else Base(at_mm, BASE_MM / 2), harm.BLOATER_MM
        else:
            radius_mm = blasting[name].radius_mm
            source = base_of(hit) if hit and blasting[name].kind == "gun" else source
        caught, shielded = harm.under_blast(state, source, radius_mm, board.board_of(state).level_at(at_mm))
        caught = [f for f in caught if not (name == "Bloater" and f is hit and f.profile == name)]
        if name in blasting and blasting[name].kind == "gun":
            caught = [figure for figure in caught if sheet.is_zombie(state, figure)]
        reasons = [
            f"It takes in every base within {inches(radius_mm)} (book). Walls and cover do not shield (our ruling)."
        ]
        if thrower and name in blasting and (faults := shots.throw_faults(state, thrower, blasting[name], at_mm)):
            reasons.append(f"{thrower.name} cannot aim there. {listed(faults)}")
        return BlastRuling(tuple(f.name for f in caught), tuple(f.name for f in shielded), tuple(reasons))

    def rule_enemy(self, play: Go) -> None:
        horde.activate_all(play, sheet.zombies(play.state), roll=False)


GAME = BorrowedTime()
