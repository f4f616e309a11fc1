"""The zombies' turn, by the book's solo rules."""

import math
from collections.abc import Sequence

from engine.core.kit.ai.enemy import Intent, in_turn
from engine.core.kit.orders import order_attack
from engine.core.state import Figure, Harm, Order, amend
from engine.core.words import counted
from engine.games.twilight_world.ai import sieges
from engine.games.twilight_world.ai.chase import Chase
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import Weapon
from engine.games.twilight_world.messages import FATES, Told
from engine.games.twilight_world.rules import sight
from engine.games.twilight_world.rules.combat.armament import weapons
from engine.games.twilight_world.rules.combat.attacks import Aim, strike
from engine.games.twilight_world.rules.combat.shots import can_touch, judge
from engine.games.twilight_world.state import (
    HIDDEN,
    LURED_BY,
    RESTS_ON,
    SPOTTED,
    GameContext,
    GameState,
    has,
    including,
    is_flagged,
    is_zombie,
    people,
    square_of,
    zombies,
)
from engine.geometry.square.grid import Square, squares_apart


def take_turn(ctx: GameContext, *, roll_attacks: bool = True) -> None:
    """Play the zombies' turn.

    One action point buys one zombie a move or an attack. Those nearest a hero get them first.
    """
    state = ctx.state
    sieges.break_in(ctx)
    turn = _Turn(ctx, roll_attacks)
    prey_squares = [square_of(state, figure) for figure in people(state)]

    def precedence(zombie: Figure) -> tuple[int, int, int]:
        square = square_of(state, zombie)
        return min((squares_apart(square, other) for other in prey_squares), default=0), square[1], square[0]

    stirred = (zombie for zombie in zombies(state) if zombie.noted(SPOTTED) or state.rules.noises)
    eager = sorted((zombie for zombie in stirred if not is_resting(state, zombie)), key=precedence)
    points = left = action_points(ctx) if eager else 0
    for zombie in in_turn(state, eager):
        if not left:
            break
        if turn.activate(zombie):
            amend(state, activated=including(state.rules.activated, zombie.name))
            left -= 1
    if points > left:
        rest = Told.REST_IDLE() if left else Told.REST_WITHOUT_POINTS()
        all_acted = len(zombies(state)) <= points - left
        ctx.emit(Told.ZOMBIES_ACTED(count=points - left, points=points, rest=None if all_acted else rest))
    else:
        ctx.emit(Told.NO_ZOMBIE_ACTED())
    update_spotted(state, [state.figures[name] for name in state.rules.activated if name in state.figures])


def is_resting(state: GameState, zombie: Figure) -> bool:
    return zombie.count(RESTS_ON) == state.turn > 0


def action_points(ctx: GameContext) -> int:
    dice = book.ZOMBIE_AP_DICE + sum(has(zombie, "Leader") for zombie in zombies(ctx.state))
    return sum(ctx.roll("turn", Told.ZOMBIE_POINTS_ROLL(), dice))


def update_spotted(state: GameState, figures: Sequence[Figure]) -> set[tuple[str, str]]:
    """Update whom each zombie has spotted, and return the (zombie, prey) pairs that are in sight.

    A zombie spots those in sight, unless they hide, and forgets those that are too far away.
    """
    horde = [figure for figure in figures if is_zombie(figure)]
    living = [(figure, square_of(state, figure)) for figure in people(state)]
    near = [
        (zombie, prey, (start, end))
        for zombie, start in ((zombie, square_of(state, zombie)) for zombie in horde)
        for prey, end in living
        if prey.side != zombie.side and squares_apart(start, end) <= book.SPOTTING_RANGE
    ]
    blocked = sight.blocked(state, [(zombie, prey) for zombie, prey, _ in near])
    in_sight, known = set(), dict[str, tuple[str, ...]]()
    for (zombie, prey, line), hidden in zip(near, blocked, strict=True):
        if not hidden and not is_flagged(prey, HIDDEN):
            in_sight.add((zombie.name, prey.name))
        touching = squares_apart(*line) == 1 and can_touch(state, zombie, prey)
        if (zombie.name, prey.name) in in_sight or touching or prey.name in zombie.noted(SPOTTED):
            known[zombie.name] = (*known.get(zombie.name, ()), prey.name)
    for zombie in horde:
        if known.get(zombie.name, ()) != zombie.noted(SPOTTED):
            state.put(zombie.noting(SPOTTED, known.get(zombie.name, ())))
    return in_sight


class _Turn:
    def __init__(self, ctx: GameContext, roll_attacks: bool) -> None:
        self._ctx, self._roll_attacks = ctx, roll_attacks
        self._in_sight = update_spotted(ctx.state, zombies(ctx.state))
        self._chase, self._people = Chase(ctx.state), [figure.name for figure in people(ctx.state)]
        self._besieging = sieges.besieging(ctx.state)

    def activate(self, zombie: Figure) -> bool:
        """Move or attack with a zombie, and return whether it did either. Staying put costs no action point."""
        ctx, state = self._ctx, self._ctx.state
        prey = [figure for name in self._people if (figure := state.figures.get(name)) and figure.side != zombie.side]
        if touching := [figure for figure in prey if can_touch(state, zombie, figure)]:
            why = "It is in contact, so it attacks and does not move (our ruling)."
            attack(ctx, self._chase, zombie, ctx.draw(touching), weapons(state, zombie)[0], why, self._roll_attacks)
            return True
        intent = None if zombie.name in self._besieging else self._intent(zombie, prey)
        return intent is not None and self._chase.pursue(ctx, zombie, intent)

    def _intent(self, zombie: Figure, prey: list[Figure]) -> Intent[Figure | Square] | None:
        ctx, state, start = self._ctx, self._ctx.state, square_of(self._ctx.state, zombie)
        squares = {square_of(state, figure): figure for figure in prey}
        spotted = [square for square, figure in squares.items() if figure.name in zombie.noted(SPOTTED)]
        if lures := [square for square in spotted if zombie.noted(LURED_BY) == (squares[square].name,)]:
            return Intent(squares[lures[0]], f"{squares[lures[0]].name}'s shot lured it from the siege (book).")
        if spotted:
            return self._hunt(zombie, nearest(ctx, start, spotted), squares)
        if state.rules.noises:
            goal = nearest(ctx, start, state.rules.noises)
            away = counted(squares_apart(start, goal), "square")
            return Intent(goal, f"It has spotted nobody, but heard a noise {away} away (book).")
        return None

    def _hunt(self, zombie: Figure, goal: Square, squares: dict[Square, Figure]) -> Intent[Figure]:
        start = square_of(self._ctx.state, zombie)
        prey, distance = squares[goal], squares_apart(start, goal)
        if distance <= book.CROWD_RANGE and self._is_crowded(goal):
            near = [s for s in squares if squares_apart(start, s) <= book.SPOTTING_RANGE and not self._is_crowded(s)]
            if others := [square for square in near if not is_flagged(squares[square], HIDDEN)]:
                goal = nearest(self._ctx, start, others)
                why = f"Three zombies have {prey.name}, so it takes the next nearest, {squares[goal].name} (book)."
                return Intent(squares[goal], why)
        if (zombie.name, prey.name) in self._in_sight:
            away = counted(distance, "square")
            return Intent(prey, f"It sees {prey.name}, {away} away, and has spotted nobody nearer (book).")
        return Intent(prey, f"It spotted {prey.name} earlier, and keeps up the chase within 15 squares (book).")

    def _is_crowded(self, square: Square) -> bool:
        beside = (self._chase.standing.get(other) for other in self._chase.contact_squares(square))
        return sum(figure is not None and is_zombie(figure) for figure in beside) >= book.CROWD


def attack(
    ctx: GameContext, chase: Chase, figure: Figure, victim: Figure, weapon: Weapon, why: str, roll: bool = True
) -> int:
    """Make an automatic figure's attack, give the orders for it, and return the number of dice rolled."""
    state, rolled, outcome, harm = ctx.state, 0, "", None
    given, count = len(state.orders), len(state.figures)
    if roll:
        shot = judge(state, figure, weapon, square_of(state, victim), victim)
        rolled, event = strike(ctx, figure, [Aim(victim, shot, weapon.dice)])
        outcome = event.text.removesuffix(".") if event else ""
        harm = Harm(event.count("wounds"), FATES[event.kind]) if event and event.kind in FATES else None
    text = f"{figure.name} attacks {victim.name}" + (f". {outcome}" if roll else "")
    caused_orders = len(state.orders) != given
    if victim.name not in state.figures:
        # Not `order_off`: the rules have removed the figure already, and an earlier order to move it stands.
        words, cause = f"Take {victim.name} off the table", f"{figure.name} has killed {victim.name}."
        removal = Order("remove", victim.name, victim.at_mm, (victim.at_mm,), words, cause)
        state.orders = (*state.orders[:given], removal, *state.orders[given:])
    order_attack(ctx, figure, victim, outcome, why, text=text, index=given, harm=harm)
    if caused_orders or len(state.figures) != count:
        chase.refresh()
    return rolled


def nearest(ctx: GameContext, start: Square, squares: Sequence[Square]) -> Square:
    """Return the square nearest to `start`. Ties are settled at random."""
    least = min((squares_apart(start, square) for square in squares), default=math.inf)
    return ctx.draw([square for square in squares if squares_apart(start, square) == least])
