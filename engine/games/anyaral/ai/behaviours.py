"""Choose what a Wild model does: the first behaviour on its card that it can complete, or else Follow."""

from collections.abc import Callable, Iterator
from typing import Literal

from engine.core.kit.ai.enemy import Intent
from engine.core.kit.figures import put_at
from engine.core.kit.ground.battlefield import apart_mm
from engine.core.state import Figure
from engine.core.words import inches, listed
from engine.games.anyaral.data.book import BEHAVIOURS, Behaviour
from engine.games.anyaral.rules import board, powers
from engine.games.anyaral.rules.activation import shot_allowance_mm
from engine.games.anyaral.rules.combat import shots
from engine.games.anyaral.rules.travel import computed_moves
from engine.games.anyaral.rules.travel.computed_moves import PlannedMove, staying
from engine.games.anyaral.state import RIDES, GameState, foes, has, is_a, is_entangled, movement_mm, profile_of, weapons
from engine.geometry.plane import HAIR_MM, INCH_MM

INSIDE_MM = 1.0  # how far inside its range a shooter stops


class WildIntent(Intent[Figure | None], frozen=True):
    behaviour: Literal[Behaviour, "Struggle", "Hold", "Follow"]
    stride: PlannedMove


def intent_of(state: GameState, figure: Figure, *, spawns: bool = True) -> WildIntent:
    on_card = (known for name in profile_of(state, figure).behaviours for known in BEHAVIOURS if known == name)
    names = [name for name in on_card if spawns or name != "Create Swarm"]
    if is_entangled(figure):
        return WildIntent(None, "It is Entangled, so it tries to break free (book).", "Struggle", staying(figure))
    if holders := board.engaging(state, figure):
        why = f"Hold: it is Engaged with {listed(each.name for each in holders)} (our ruling)."
        detached = _detach(state, figure, holders) if "Detach" in names else None
        return detached or WildIntent(None, why, "Hold", staying(figure))
    if figure.noted(RIDES) or not foes(state, figure) or is_a(state, figure, "Object"):
        return WildIntent(None, "It has nowhere to go.", "Hold", staying(figure))
    tried = (_BEHAVIOURS[name](state, figure, name) for name in names if name in _BEHAVIOURS)
    return next(filter(None, tried), None) or _follow(state, figure, [name for name in names if name != "Detach"])


def nearest_unengaged(state: GameState, figure: Figure) -> Figure | None:
    return next((foe for foe in foes(state, figure) if not board.engaging(state, foe)), None)


def _engage(state: GameState, figure: Figure, name: Behaviour) -> WildIntent | None:
    target = nearest_unengaged(state, figure)
    stride = computed_moves.into_contact(state, figure, target, movement_mm(state, figure)) if target else None
    if target is None or stride is None:
        return None
    return WildIntent(target, f"{name}: {target.name} is the nearest that is not Engaged (book).", name, stride)


def _gang_up(state: GameState, figure: Figure, name: Behaviour) -> WildIntent | None:
    """Move into contact with the nearest enemy. Charge and Bomber do the same, but never cautiously."""
    if name == "Bomber" and not any(
        each.side == figure.side and has(state, each, "Bomb Carrier") for each in board.adjacent(state, figure)
    ):
        return None
    target = foes(state, figure)[0]
    stride = computed_moves.into_contact(state, figure, target, movement_mm(state, figure), brisk=name != "Gang Up")
    return stride and WildIntent(target, f"{name}: {target.name} is the nearest (book).", name, stride)


def _shoot(state: GameState, figure: Figure, name: Behaviour) -> WildIntent | None:
    """Find a place with a shot at the nearest unengaged enemy, as close as possible to the preferred range."""
    target, weapon = nearest_unengaged(state, figure), next(iter(weapons(state, figure)), None)
    if target is None or weapon is None:
        return None
    far_mm, range_mm = shot_allowance_mm(state, figure, weapon), shots.reach_mm(state, weapon)
    if apart_mm(figure, target) - far_mm >= range_mm:
        return None
    carded = profile_of(state, figure).shoot_from
    wanted_mm = min(range_mm if carded is None else carded * INCH_MM, range_mm - INSIDE_MM)

    def gap_mm(stride: PlannedMove) -> float:
        return apart_mm(put_at(figure, stride.end_mm), target)

    def places() -> Iterator[PlannedMove]:
        yield computed_moves.to_gap(state, figure, target, wanted_mm, far_mm)
        others = (staying(figure), *computed_moves.fan(state, figure, target.at_mm, far_mm))
        yield from sorted(others, key=lambda stride: abs(gap_mm(stride) - wanted_mm))

    for stride in places():
        shooter = put_at(figure, stride.end_mm)
        if gap_mm(stride) < range_mm - HAIR_MM and not shots.judge(state, shooter, target, weapon).faults:
            why = (
                f"Ranged Attack: {target.name} is the nearest that is not Engaged. It likes {inches(wanted_mm)} (book)."
            )
            return WildIntent(target, why, name, stride)
    return None


def _gather(state: GameState, figure: Figure, name: Behaviour) -> WildIntent | None:
    callers = (each for each in board.others(state, figure) if each.side == figure.side and has(state, each, "Caller"))
    caller = min(callers, key=lambda each: apart_mm(figure, each), default=None)
    if caller is None:
        return None
    stride = computed_moves.to_gap(state, figure, caller, 0.0, movement_mm(state, figure))
    return WildIntent(caller, f"Gather: {caller.name} is the nearest Caller (book).", name, stride)


def _swarm(state: GameState, figure: Figure, name: Behaviour) -> WildIntent | None:
    why = 'Create Swarm: three Frenu are within 6" (book).'
    return WildIntent(None, why, name, staying(figure)) if powers.can_swarm(state, figure) else None


def _detach(state: GameState, figure: Figure, holders: list[Figure]) -> WildIntent | None:
    from_mm = sum(f.at_mm[0] for f in holders) / len(holders), sum(f.at_mm[1] for f in holders) / len(holders)
    ways = computed_moves.fan(state, figure, from_mm, movement_mm(state, figure), INCH_MM)
    stride = next(ways, None)
    return stride and WildIntent(None, 'Detach: it is Engaged, so it backs off 1" (book).', "Detach", stride)


def _follow(state: GameState, figure: Figure, failed: list[Behaviour]) -> WildIntent:
    target, wanted_mm = foes(state, figure)[0], profile_of(state, figure).follow * INCH_MM
    stride = computed_moves.to_gap(state, figure, target, wanted_mm, movement_mm(state, figure))
    aim = f"keeps {inches(wanted_mm)} from" if wanted_mm else "closes on"
    why = f"Follow: it {aim} {target.name}, the nearest (book)."
    if failed:
        why += f" It cannot {' or '.join(failed)}."
    return WildIntent(target, why, "Follow", stride)


_BEHAVIOURS: dict[Behaviour, Callable[[GameState, Figure, Behaviour], WildIntent | None]] = {
    "Engage": _engage,
    "Coordinated Strike": _engage,
    "Gang Up": _gang_up,
    "Charge": _gang_up,
    "Bomber": _gang_up,
    "Shoot": _shoot,
    "Gather": _gather,
    "Create Swarm": _swarm,
}
