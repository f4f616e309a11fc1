"""The Zombie Controller's activations: which zombies go, and what each spends. A player may make the choices."""

from collections.abc import Iterator

from engine.core.kit.figures import seniority, spot
from engine.core.kit.free_ground import apart_mm
from engine.core.kit.orders import order_attack
from engine.core.state import Figure, Option
from engine.core.words import counted, inches
from engine.games.zeds_and_ragers.ai import intents, pursuit
from engine.games.zeds_and_ragers.ai.intents import Urge
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import ZOMBIES
from engine.games.zeds_and_ragers.rules import board
from engine.games.zeds_and_ragers.rules.combat import attacks, modifiers
from engine.games.zeds_and_ragers.rules.combat.sight import forget_the_lost
from engine.games.zeds_and_ragers.state import (
    ACTED,
    EAGER,
    HAD_A_GO,
    MOVING,
    PRONE,
    GameContext,
    GameState,
    add_to_pool,
    has,
    mark,
    pool,
    survivors,
    zombies,
)

MOST_AT_ONCE, STAND_POINTS = 3, 2


def roll_points(ctx: GameContext) -> int:
    return sum(ctx.roll("points", "The Zombie Controller's AP", 3))


def queue(state: GameState) -> list[Figure]:
    """The nearest to a Survivor first, but none twice until all have gone. A new Rager goes before them all."""
    prey = survivors(state)

    def place(zombie: Figure) -> tuple[object, ...]:
        gap_mm = min((apart_mm(zombie, each) for each in prey), default=0.0)
        return not has(zombie, EAGER), has(zombie, HAD_A_GO), round(gap_mm, 2), seniority(zombie)

    return sorted(zombies(state), key=place)


def activate_some(ctx: GameContext, *, fights: bool = True) -> int:
    """One activation from the pool. Gives the AP spent."""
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
                mark(state, other.name, off=(HAD_A_GO,))
        gone.append(mark(state, zombie.name, ACTED, HAD_A_GO).name)
        add_to_pool(state, ZOMBIES, -spent)
    forget_the_lost(state)
    spent = before - pool(state, ZOMBIES)
    left = f"{spent} AP on {counted(len(gone), 'zombie')}, and has {pool(state, ZOMBIES)} left"
    ctx.say(f"The Zombie Controller spends {left}." if gone else "No zombie has anything to go for.")
    return spent


def activate_all(ctx: GameContext) -> None:
    ctx.say("The Zombie Controller is out of AP, so every zombie gets 1.")
    for zombie in _in_turn(ctx.state):
        _activate(ctx, zombie, 1, True, may_stop=False)
        mark(ctx.state, zombie.name, ACTED)
    forget_the_lost(ctx.state)


def _in_turn(state: GameState) -> Iterator[Figure]:
    """A Survivor who turns meanwhile goes next."""
    names = [zombie.name for zombie in reversed(queue(state))]
    known = set(names)
    while names and survivors(state):
        yield mark(state, names.pop(), off=(EAGER,))
        risen = [zombie.name for zombie in zombies(state) if zombie.name not in known]
        names += risen
        known.update(risen)


def _activate(ctx: GameContext, zombie: Figure, most: int, fights: bool, *, may_stop: bool) -> int | None:
    """The AP spent. None if it can do nothing, and less than nothing if its player ends the activation instead."""
    state, name = ctx.state, zombie.name
    urge, points = next(intents.urges(state, zombie), None), most
    if urge and fights and book.HUMAN_CONTROLLER in state.switches:
        urge, points = _ask(ctx, zombie, most, may_stop)
        if urge is None:
            return -1
    mark(state, name, off=(MOVING,))
    left = points
    if has(zombie, PRONE) and left >= STAND_POINTS:
        mark(state, name, off=(PRONE,))
        ctx.say(f"{name} gets up.", loud=True)
        left -= STAND_POINTS
    if urge and urge.kind == "spot":
        urge, left = (_look(ctx, state.figures[name], urge), left - 1) if left else (None, 0)
    if urge and urge.kind != "attack":
        left -= pursuit.pursue(ctx, name, urge, left)
    blows = _fight(ctx, state.figures[name], urge, left, fights) if urge else 0
    return points - left + max(blows - 1, 0) if blows or left < points else None


def _look(ctx: GameContext, zombie: Figure, urge: Urge) -> Urge | None:
    assert isinstance(urge.goal, Figure)
    if attacks.looks_for(ctx, zombie, urge.goal):
        return Urge("chase", urge.goal, f"It has spotted {urge.goal.name}, for 1 AP (book).")
    return intents.heard(ctx.state, zombie)


def _fight(ctx: GameContext, zombie: Figure, urge: Urge, spare: int, fights: bool) -> int:
    """How many attacks it makes: one for free, and one for each spare AP."""
    state, wanted = ctx.state, urge.goal.name if isinstance(urge.goal, Figure) else ""
    touched = board.touching_foes(state, zombie)
    victim = min(touched, key=lambda each: (each.name != wanted, seniority(each)), default=None)
    if victim is None:
        return 0
    why = urge.why if urge.kind == "attack" else "It attacks for free on reaching contact (book)."
    if fights:
        return attacks.maul(ctx, zombie, victim, 1 + spare, why)
    if all(order.figure != zombie.name for order in state.orders):
        order_attack(ctx, zombie, victim, "", f"{why} {modifiers.fighting(state, zombie, victim, book.BITE).told}")
    return 1 + spare


def _ask(ctx: GameContext, zombie: Figure, most: int, may_stop: bool) -> tuple[Urge | None, int]:
    state = ctx.state
    ways = [
        (urge, points)
        for urge in intents.urges(state, zombie)
        for points in (range(most, -1 if urge.kind == "attack" else 0, -1) if pool(state, ZOMBIES) else (most,))
    ]
    options = [Option(f"{urge.label}: {points} AP", _detail(zombie, urge, points)) for urge, points in ways]
    options += [Option("No more zombies now", "Keep the AP for later")] * may_stop
    left = f"{pool(state, ZOMBIES)} AP left" if pool(state, ZOMBIES) else "Every zombie has 1 AP"
    picked = ctx.choose(f"{left}. What does {zombie.name} do?", options, seat=book.CONTROLLER, figure=zombie.name)
    return ways[picked] if picked < len(ways) else (None, 0)


def _detail(zombie: Figure, urge: Urge, points: int) -> str:
    if has(zombie, PRONE) and points >= STAND_POINTS:
        return f"It gets up first, for {STAND_POINTS} AP"
    if urge.kind == "attack":
        return counted(1 + points, "attack")
    goal = urge.goal if isinstance(urge.goal, Figure) else spot(urge.goal.at_mm)
    far_mm = (points - (urge.kind == "spot")) * pursuit.stride_mm(zombie)
    return f"{inches(apart_mm(zombie, goal))} away. It goes up to {inches(far_mm)}"
