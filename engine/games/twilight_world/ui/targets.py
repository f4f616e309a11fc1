"""List a figure's targets for one weapon, with the odds and the buttons that attack them."""

from fractions import Fraction
from functools import lru_cache

from engine.core.action import Action
from engine.core.events import Reason, texts
from engine.core.kit.offers import is_waiting
from engine.core.state import Figure
from engine.core.terrain import Feature, shape_of
from engine.core.view import Button, Shape, Target
from engine.core.words import counted, listed, percent
from engine.games.twilight_world.data.book import Weapon
from engine.games.twilight_world.messages import Why
from engine.games.twilight_world.rules.combat import shots
from engine.games.twilight_world.rules.combat.fighting import cannot_attack, dice_left, has_special_attack
from engine.games.twilight_world.rules.combat.shots import Shot
from engine.games.twilight_world.state import Act, GameState, enemies, square_of
from engine.games.twilight_world.ui.threats import noise_preview
from engine.geometry.plane import Ring, rings
from storage.shapes import Mat

NEAREST_PREVIEWED = 12  # the listeners are the same for every target, so they are not sent a hundred times


def attack_refusals(state: GameState, figure: Figure, weapon: Weapon, *, hand_to_hand: bool) -> list[Reason]:
    if state.stage != "play":
        return [Why.NOT_UNDER_WAY()]
    waiting = [Why.ORDERS_OR_DICE_FIRST()] if is_waiting(state) else []
    return waiting + cannot_attack(state, figure, weapon, hand_to_hand=hand_to_hand)


def obstacles(state: GameState, pieces: tuple[Feature, ...], figures: tuple[Figure, ...] = ()) -> tuple[Shape, ...]:
    shapes = [Shape("obstacle", _outline(state.mat, piece), label=piece.name) for piece in pieces]
    return (*shapes, *(Shape("obstacle", spot_mm=figure.at_mm) for figure in figures))


@lru_cache(maxsize=1024)
def _outline(mat: Mat, piece: Feature) -> tuple[Ring, ...]:
    return rings(shape_of(mat, piece))


class Targets:
    def __init__(self, state: GameState, figure: Figure, weapon: Weapon) -> None:
        self._state, self._figure, self._weapon = state, figure, weapon
        self._dice = dice_left(state, figure, weapon) or weapon.dice
        self._refusals = {near: attack_refusals(state, figure, weapon, hand_to_hand=near) for near in (True, False)}
        self._noise = noise_preview(state, self._dice) if weapon.noisy else ((), ())
        foes = enemies(state, figure)
        judged = shots.judge_all(state, figure, weapon, [(square_of(state, foe), foe) for foe in foes])
        rated = [
            (shots.kill_chance(state, shot, foe, self._dice), shot, foe) for shot, foe in zip(judged, foes, strict=True)
        ]
        self._rated = sorted(rated, key=lambda each: (-float(each[0]), each[1].distance))
        self._open = [(shot, foe) for odds, shot, foe in self._rated[: weapon.dice + 1] if odds and shot.needs <= 6]

    def all(self) -> tuple[Target, ...]:
        """Return every target, best first."""
        return tuple(self._target(*each, rank < NEAREST_PREVIEWED) for rank, each in enumerate(self._rated))

    def _target(self, odds: Fraction, shot: Shot, foe: Figure, previewed: bool) -> Target:
        state, refusals, faults = self._state, self._refusals[shot.hand_to_hand], shot.faults
        sight = f"cover +{len(shot.obstructed_by)}" if shot.sight == "obscured" else f"sight {shot.sight}"
        facts = (
            counted(shot.distance, "square"),
            sight,
            "out of range" if shot.out_of_range else f"kill {percent(odds)}",
        )
        friends = [figure.name for figure in shot.screens if figure.side == self._figure.side and not faults]
        heard, listeners = ((), ()) if faults else self._noise
        in_the_way = obstacles(state, shot.blockers) or obstacles(state, shot.cover, shot.screens)
        return Target(
            figure=foe.name,
            verdict="far" if shot.out_of_range and not shot.blockers else shot.sight,
            badge="" if faults else percent(odds),
            facts=facts + ((f"may hit {listed(friends)}",) if friends else ()),
            why=(*texts(refusals), *shots.explain(shot, foe), *heard),
            line_mm=(self._figure.at_mm, foe.at_mm),
            shapes=in_the_way + (listeners if previewed else ()),
            buttons=() if faults or refusals else self._buttons(shot, foe),
            calls=() if refusals else self._calls(shot, foe),
        )

    def _attack(self, foe: Figure, *dice: int, others: tuple[str, ...] = (), call: str = "") -> Action:
        return Action(
            Act.ATTACK, self._figure.name, foe.name, self._weapon.name, numbers=dice, others=others, call=call
        )

    def _buttons(self, shot: Shot, foe: Figure) -> tuple[Button, ...]:
        state, weapon, most = self._state, self._weapon, self._dice

        def kill(dice: int) -> str:
            return f"kill {percent(shots.kill_chance(state, shot, foe, dice))}"

        ranged = "Shoot" if weapon.kind == "gun" else "Throw it, and lose it"
        verb = "Attack" if shot.hand_to_hand else ranged
        buttons = [Button(verb, self._attack(foe, most), f"{counted(most, 'die', 'dice')}, {kill(most)}", primary=True)]
        if weapon.noisy or has_special_attack(state, self._figure):
            saving = "Less noise" if weapon.noisy else "Keep the rest"
            fewer = [dice for dice in range(most - 1, 0, -1) if dice > 1 or shot.needs <= 6]
            buttons += [Button(counted(n, "die", "dice"), self._attack(foe, n), f"{saving}, {kill(n)}") for n in fewer]
        others = [
            other.name for aimed, other in self._open if other is not foe and aimed.hand_to_hand == shot.hand_to_hand
        ]
        if (
            others
            and most > 1
            and shot.needs <= 6
            and not weapon.one_target
            and (weapon.kind == "gun" or shot.hand_to_hand)
        ):
            action = self._attack(foe, most - most // 2, most // 2, others=(others[0],))
            buttons.append(Button("Split", action, f"{counted(most // 2, 'die', 'dice')} at {others[0]}"))
        return tuple(buttons)

    def _calls(self, shot: Shot, foe: Figure) -> tuple[Button, ...]:
        if shot.faults:
            return (Button("Attack anyway", self._attack(foe, self._dice, call=shots.CALL_ALLOW)),)
        more_cover = Button("Cover +1", self._attack(foe, self._dice, call=shots.CALL_COVER))
        if shot.sight == "obscured":
            return Button("No cover", self._attack(foe, self._dice, call=shots.CALL_CLEAR)), more_cover
        return (more_cover,)
