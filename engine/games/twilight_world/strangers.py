"""Survivors who did not join. The book gives their temper; how they play it is ours."""

from engine.core.state import Figure
from engine.games.twilight_world import book
from engine.games.twilight_world.arms import is_empty, weapons
from engine.games.twilight_world.chase import Chase
from engine.games.twilight_world.horde import Urge, nearest, order_attack, order_move
from engine.games.twilight_world.sheet import Go, enemies, is_down, is_stranger, is_zombie, side, square_of
from engine.games.twilight_world.shots import judge
from engine.games.twilight_world.spawns import make_noise
from engine.geometry.grid import squares_apart


def take_turn(play: Go, allegiance: str) -> None:
    for name in [figure.name for figure in side(play.state, allegiance)]:
        if name in play.state.figures and not is_down(play.state.figures[name]):
            _activate(play, play.state.figures[name])


def _activate(play: Go, figure: Figure) -> None:
    """A hostile goes for the nearest figure within 15. A neutral only fights a zombie that is next to it."""
    state, start, hostile = play.state, square_of(play.state, figure), figure.side == book.HOSTILES
    foes = {square_of(state, f): f for f in enemies(state, figure) if is_zombie(f) or (hostile and not is_stranger(f))}
    near = [square for square in foes if squares_apart(start, square) <= (book.SPOTTING_RANGE if hostile else 1)]
    if not near:
        return
    goal, chase = nearest(play, start, near), Chase(state)
    why = "Hostile survivors attack heroes and zombies alike (book); the nearest first (ours)."
    why = why if hostile else "Neutral survivors defend themselves (book)."
    usable = [weapon for weapon in weapons(state, figure) if not weapon.radius and not is_empty(figure, weapon)]
    shots = [judge(state, figure, weapon, goal, foes[goal]) for weapon in usable]
    if shots := [shot for shot in shots if not shot.faults and (shot.hand_to_hand or shot.weapon.kind == "gun")]:
        weapon = max(shots, key=lambda shot: shot.weapon.dice * (7 - shot.needs)).weapon
        if (rolled := order_attack(play, chase, figure, foes[goal], weapon, why)) and weapon.noisy:
            make_noise(play, figure, start, rolled)
    elif hostile:
        order_move(play, chase, figure, Urge(goal, foes[goal], why))
