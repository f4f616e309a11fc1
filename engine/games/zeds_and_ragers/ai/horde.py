"""Run the Zombie Controller's activations, automatically or by a player's choices."""

from collections.abc import Iterator

from engine.core.events import Event
from engine.core.kit.ai import enemy
from engine.core.kit.figures import seniority, spot
from engine.core.kit.ground.battlefield import apart_mm
from engine.core.state import Figure, Option
from engine.games.zeds_and_ragers.ai import intents, pursuit
from engine.games.zeds_and_ragers.ai.intents import ZombieIntent
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import ZOMBIES
from engine.games.zeds_and_ragers.messages import Label, Told
from engine.games.zeds_and_ragers.rules import board
from engine.games.zeds_and_ragers.rules.combat import attacks, modifiers
from engine.games.zeds_and_ragers.rules.combat.sight import clear_stale_notes
from engine.games.zeds_and_ragers.state import (
    ACTED,
    HAD_A_GO,
    JUST_TURNED,
    MOVING,
    PRONE,
    GameContext,
    GameState,
    add_to_pool,
    has,
    pool,
    set_markers,
    survivors,
    zombies,
)

MOST_AT_ONCE, STAND_POINTS = 3, 2
INTENT_LABELS = {"attack": Label.ATTACK, "chase": Label.CHASE, "spot": Label.SPOT}


def roll_points(ctx: GameContext) -> int:
    return sum(ctx.roll("points", Told.ZOMBIE_POINTS_ROLL(), 3, seat=book.CONTROLLER))


def queue(state: GameState) -> list[Figure]:
    """Return the zombies in activation order: a new Rager, then the nearest to a Survivor.

    By a house rule, those yet to go come before the rest.
    """
    nearest, in_turns = enemy.nearest_first(zombies(state), survivors(state)), book.TAKE_TURNS in state.switches
    return sorted(nearest, key=lambda zombie: (not has(zombie, JUST_TURNED), in_turns and has(zombie, HAD_A_GO)))


def activate_some(ctx: GameContext, *, fights: bool = True) -> int:
    """Activate up to three zombies from the pool, and return the AP spent."""
    state, before, gone = ctx.state, pool(ctx.state, ZOMBIES), list[str]()
    for zombie in _in_turn(state):
        if len(gone) == MOST_AT_ONCE or not pool(state, ZOMBIES):
            break
        most = min(book.UNDEAD[zombie.profile].most_points, pool(state, ZOMBIES))
        if (spent := _activate(ctx, zombie, most, fights, may_stop=bool(gone))) is None:
            continue
        if spent < 0:
            break
        for other in zombies(state) if has(zombie, HAD_A_GO) else ():
            if other.name not in gone:
                set_markers(state, other.name, off=(HAD_A_GO,))
        gone.append(set_markers(state, zombie.name, ACTED, HAD_A_GO).name)
        add_to_pool(state, ZOMBIES, -spent)
    clear_stale_notes(state)
    spent = before - pool(state, ZOMBIES)
    if gone:
        ctx.emit(Told.CONTROLLER_SPENDS(spent=spent, zombies=len(gone), left=pool(state, ZOMBIES)))
    else:
        ctx.emit(Told.CONTROLLER_IDLE())
    return spent


def activate_all(ctx: GameContext) -> None:
    """Give every zombie 1 AP, as happens when the pool is empty."""
    ctx.emit(Told.CONTROLLER_OUT_OF_POINTS())
    for zombie in _in_turn(ctx.state):
        _activate(ctx, zombie, 1, True, may_stop=False)
        set_markers(ctx.state, zombie.name, ACTED)
    clear_stale_notes(ctx.state)


def _in_turn(state: GameState) -> Iterator[Figure]:
    """Yield the zombies in activation order. A Survivor who turns meanwhile goes next."""
    names = [zombie.name for zombie in reversed(queue(state))]
    known = set(names)
    while names and survivors(state):
        yield set_markers(state, names.pop(), off=(JUST_TURNED,))
        risen = [zombie.name for zombie in zombies(state) if zombie.name not in known]
        names += risen
        known.update(risen)


def _activate(ctx: GameContext, zombie: Figure, most: int, fights: bool, *, may_stop: bool) -> int | None:
    """Activate one zombie, and return the AP spent: None if it does nothing, or -1 if its player stops here."""
    state, name = ctx.state, zombie.name
    intent, points = next(intents.intents_of(state, zombie), None), most
    if intent and fights and book.HUMAN_CONTROLLER in state.switches:
        intent, points = _ask(ctx, zombie, most, may_stop)
        if intent is None:
            return -1
    set_markers(state, name, off=(MOVING,))
    left = points
    if has(zombie, PRONE) and left >= STAND_POINTS:
        set_markers(state, name, off=(PRONE,))
        ctx.emit(Told.ZOMBIE_GETS_UP(zombie=name), loud=True)
        left -= STAND_POINTS
    if intent and intent.kind == "spot":
        intent, left = (_look(ctx, state.figures[name], intent), left - 1) if left else (None, 0)
    if intent and intent.kind != "attack":
        left -= pursuit.pursue(ctx, name, intent, left)
    blows = _fight(ctx, state.figures[name], intent, left, fights) if intent else 0
    return points - left + max(blows - 1, 0) if blows or left < points else None


def _look(ctx: GameContext, zombie: Figure, intent: ZombieIntent) -> ZombieIntent | None:
    if intent.prey and attacks.looks_for(ctx, zombie, intent.prey):
        return ZombieIntent(intent.prey, f"It has spotted {intent.prey.name}, for 1 AP (book).", "chase")
    return intents.heard(ctx.state, zombie)


def _fight(ctx: GameContext, zombie: Figure, intent: ZombieIntent, spare: int, fights: bool) -> int:
    """Attack once for free and once for each spare AP, and return the number of attacks made."""
    state, touched = ctx.state, board.touching_foes(ctx.state, zombie)
    victim = min(touched, key=lambda each: (each.name != intent.goal_name, seniority(each)), default=None)
    if victim is None:
        return 0
    why = intent.why if intent.kind == "attack" else "It attacks for free on reaching contact (book)."
    if fights:
        return attacks.zombie_attack(ctx, zombie, victim, 1 + spare, why)
    enemy.forecast_attack(ctx, zombie, victim, f"{why} {modifiers.fighting(state, zombie, victim, book.BITE).told}")
    return 1 + spare


def _ask(ctx: GameContext, zombie: Figure, most: int, may_stop: bool) -> tuple[ZombieIntent | None, int]:
    """Ask the Controller's player for an intent and its AP. No intent means that the player stops here."""
    state = ctx.state
    ways = [
        (intent, points)
        for intent in intents.intents_of(state, zombie)
        for points in (range(most, -1 if intent.kind == "attack" else 0, -1) if pool(state, ZOMBIES) else (most,))
    ]
    options = [Option.of(_label(intent, points), _detail(zombie, intent, points)) for intent, points in ways]
    if may_stop:
        options.append(Option.of(Label.NO_MORE_ZOMBIES(), Label.KEEP_POINTS()))
    if left := pool(state, ZOMBIES):
        question = Told.ASK_ZOMBIE(points=left, zombie=zombie.name)
    else:
        question = Told.ASK_ZOMBIE_WITH_NO_POOL(zombie=zombie.name)
    picked = ctx.choose(question, options, seat=book.CONTROLLER, figure=zombie.name)
    return ways[picked] if picked < len(ways) else (None, 0)


def _label(intent: ZombieIntent, points: int) -> Event:
    if intent.prey:
        return INTENT_LABELS[intent.kind](target=intent.prey.name, points=points)
    return Label.FOLLOW_NOISE(points=points)


def _detail(zombie: Figure, intent: ZombieIntent, points: int) -> Event:
    if has(zombie, PRONE) and points >= STAND_POINTS:
        return Label.GETS_UP_FIRST(points=STAND_POINTS)
    if intent.kind == "attack":
        return Label.ATTACK_COUNT(attacks=1 + points)
    goal = intent.prey or spot(intent.goal.at_mm)
    far_mm = (points - (intent.kind == "spot")) * pursuit.stride_mm(zombie)
    return Label.APPROACH(gap_mm=apart_mm(zombie, goal), far_mm=far_mm)
