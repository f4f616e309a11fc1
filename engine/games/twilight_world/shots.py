"""Rule on an attack before it is made: range, sight, cover and the odds."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from engine.core.state import Figure
from engine.core.terrain import Feature
from engine.core.words import counted, listed
from engine.games.twilight_world import book
from engine.games.twilight_world.board import board_of
from engine.games.twilight_world.book import Weapon
from engine.games.twilight_world.dice import AUTOMATIC_HIT, attack_chance
from engine.games.twilight_world.sheet import World, has, is_down, save_against, square_of, wounds_to_kill
from engine.geometry.grid import Square, squares_apart
from engine.geometry.plane import HAIR_MM, distances_to_segment_mm


@dataclass(frozen=True)
class Shot:
    weapon: Weapon
    distance: int
    out_of_range: str  # why, if it is
    hand_to_hand: bool
    blockers: tuple[Feature, ...]
    cover: tuple[Feature, ...]
    screens: tuple[Figure, ...]  # figures in the way, nearest first
    needs: int

    @property
    def obstructed_by(self) -> tuple[str, ...]:
        return (*(feature.name for feature in self.cover), *(figure.name for figure in self.screens))

    @property
    def sight(self) -> Literal["clear", "obscured", "blocked"]:
        return "blocked" if self.blockers else "obscured" if self.obstructed_by else "clear"

    @property
    def faults(self) -> tuple[str, ...]:
        """Why it cannot be made."""
        blocked = f"Sight is blocked by {listed(piece.name for piece in self.blockers)}." if self.blockers else ""
        return tuple(filter(None, (self.out_of_range, blocked)))


def judge(state: World, attacker: Figure, weapon: Weapon, aim: Square, target: Figure | None = None) -> Shot:
    """`target` is the figure on the square aimed at, for a weapon that attacks figures."""
    board, start = board_of(state), square_of(state, attacker)
    distance = squares_apart(start, aim)
    hand_to_hand = weapon.kind == "melee" and (not weapon.range or board.in_contact(start, aim))
    sight = board.sight(start, aim, {figure.on for figure in (attacker, target) if figure and figure.on})
    screens = _screens(state, start, aim)
    cover = tuple(piece for piece in sight.cover if not (hand_to_hand and piece in board.cover_at(start)))
    needs = weapon.to_hit + len(cover) + len(screens)
    if target and is_down(target):
        needs = AUTOMATIC_HIT if hand_to_hand else max(2, needs - book.UNCONSCIOUS_BONUS)
    if hand_to_hand:
        fault = "" if board.in_contact(start, aim) else f"{weapon.name} needs contact, with no wall or corner between."
    else:
        fault = _range_fault(attacker, weapon, distance)
    return Shot(weapon, distance, fault, hand_to_hand, sight.blockers, cover, screens, needs)


def reach_of(attacker: Figure, weapon: Weapon) -> int:
    return min(weapon.range, book.POOR_EYESIGHT_RANGE) if has(attacker, "Poor Eyesight") else weapon.range


def kill_chance(state: World, shot: Shot, target: Figure, dice: int) -> Fraction:
    if shot.faults:
        return Fraction()
    return attack_chance(dice, shot.needs, save_against(target, shot.weapon), wounds_to_kill(target), state.switches)


def explain(shot: Shot, target: Figure | None) -> tuple[str, ...]:
    """Every step of the ruling, saying which are the book's and which ours."""
    weapon = shot.weapon
    if shot.faults:
        return (*shot.faults, *(["Sight runs from centre to centre (our ruling)."] if shot.blockers else []))
    reach = "In contact" if shot.hand_to_hand else f"{counted(shot.distance, 'square')} away, in range"
    reasons = [
        f"{reach}. {weapon.name}: {weapon.dice} dice, To Hit {weapon.to_hit} ({'yours' if weapon.own else 'book'})."
    ]
    if weapon.copies:
        reasons.append(f"The book gives no numbers for the {weapon.name}, so it counts as a {weapon.copies} (ours).")
    reasons += [
        f"In the way: {name}, +1 To Hit (book; one for each piece is our ruling)." for name in shot.obstructed_by
    ]
    if target and is_down(target):
        reasons.append(
            f"{target.name} is unconscious: {'no roll to hit' if shot.hand_to_hand else '+2 to hit'} (book)."
        )
    if shot.needs > 6:
        reasons.append("Only a double 6 hits (book).")
    if target:
        save = save_against(target, weapon)
        saving = f"saves on {save}+" if save else "gets no save"
        reasons.append(f"{target.name} {saving}, and dies of {counted(wounds_to_kill(target), 'more wound')} (book).")
    return tuple(reasons)


def _range_fault(attacker: Figure, weapon: Weapon, distance: int) -> str:
    reach = reach_of(attacker, weapon)
    if distance > reach:
        limit = f"the {weapon.name} reaches" if reach == weapon.range else "Poor Eyesight allows"
        return f"Out of range: it is {counted(distance, 'square')} away, and {limit} {reach}."
    if distance < weapon.min_range:
        return f"Too close: the {weapon.name} needs {weapon.min_range} squares or more."
    return ""


def _screens(state: World, start: Square, end: Square) -> tuple[Figure, ...]:
    """Those whose bases the line passes over."""
    if squares_apart(start, end) < 2:
        return ()
    grid = board_of(state).grid
    start_mm, end_mm = grid.centre_mm(start), grid.centre_mm(end)
    others = [figure for figure in state.figures.values() if figure.at_mm not in (start_mm, end_mm)]
    apart_mm = distances_to_segment_mm([figure.at_mm for figure in others], start_mm, end_mm).tolist()
    crossed = [figure for figure, gap_mm in zip(others, apart_mm, strict=True) if gap_mm < figure.base_mm / 2 - HAIR_MM]
    return tuple(sorted(crossed, key=lambda figure: math.dist(figure.at_mm, start_mm)))
