"""Play the survivors who did not join the heroes. The book says who is hostile; their tactics are ours."""

from engine.core.kit.ai.enemy import Intent, in_turn
from engine.core.state import Figure
from engine.games.twilight_world.ai.chase import Chase
from engine.games.twilight_world.ai.horde import attack, nearest
from engine.games.twilight_world.ai.spawns import make_noise
from engine.games.twilight_world.data import book
from engine.games.twilight_world.rules.combat.armament import is_empty, weapons
from engine.games.twilight_world.rules.combat.shots import judge
from engine.games.twilight_world.state import GameContext, enemies, is_down, is_stranger, is_zombie, side, square_of
from engine.geometry.square.grid import squares_apart


def take_turn(ctx: GameContext, allegiance: str) -> None:
    for figure in in_turn(ctx.state, side(ctx.state, allegiance)):
        if not is_down(figure):
            _activate(ctx, figure)


def _activate(ctx: GameContext, figure: Figure) -> None:
    """Play one survivor. A hostile goes for the nearest enemy within 15; a neutral only fights an adjacent zombie."""
    state, start, hostile = ctx.state, square_of(ctx.state, figure), figure.side == book.HOSTILES
    foes = {square_of(state, f): f for f in enemies(state, figure) if is_zombie(f) or (hostile and not is_stranger(f))}
    near = [square for square in foes if squares_apart(start, square) <= (book.SPOTTING_RANGE if hostile else 1)]
    if not near:
        return
    goal, chase = nearest(ctx, start, near), Chase(state)
    why = "Hostile survivors attack heroes and zombies alike (book); the nearest first (ours)."
    why = why if hostile else "Neutral survivors defend themselves (book)."
    usable = [weapon for weapon in weapons(state, figure) if not weapon.radius and not is_empty(figure, weapon)]
    shots = [judge(state, figure, weapon, goal, foes[goal]) for weapon in usable]
    if shots := [shot for shot in shots if not shot.faults and (shot.hand_to_hand or shot.weapon.kind == "gun")]:
        weapon = max(shots, key=lambda shot: shot.weapon.dice * (7 - shot.needs)).weapon
        if (rolled := attack(ctx, chase, figure, foes[goal], weapon, why)) and weapon.noisy:
            make_noise(ctx, figure, start, rolled)
    elif hostile:
        chase.pursue(ctx, figure, Intent(foes[goal], why))
