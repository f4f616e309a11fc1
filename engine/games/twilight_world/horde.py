"""The zombies' turn, by the book's solo rules."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from engine.core.state import Figure, Order
from engine.core.words import counted
from engine.games.twilight_world import book
from engine.games.twilight_world.attacks import strike
from engine.games.twilight_world.board import board_of
from engine.games.twilight_world.chase import Chase
from engine.games.twilight_world.sheet import (
    SPOTTED,
    Go,
    World,
    amend,
    has,
    heroes,
    is_zombie,
    square_of,
    weapons,
    zombies,
)
from engine.games.twilight_world.shots import judge
from engine.geometry.grid import Square, squares_apart


class Urge(NamedTuple):
    goal: Square
    prey: Figure | None
    why: str


def take_turn(play: Go, *, roll_attacks: bool = True) -> None:
    """One action point buys one zombie a move or an attack. Those nearest a hero get them first."""
    state = play.state
    in_sight = _look_around(state)
    chase = Chase(state)
    prey = heroes(state)
    prey_squares = [square_of(state, hero) for hero in prey]

    def precedence(zombie: Figure) -> tuple[int, int, int]:
        square = square_of(state, zombie)
        return min((squares_apart(square, other) for other in prey_squares), default=0), square[1], square[0]

    eager = sorted((z for z in zombies(state) if z.noted(SPOTTED) or state.rules.noises), key=precedence)
    points = left = _action_points(play) if eager else 0
    for zombie in eager:
        if not left:
            break
        left -= _activate(
            play,
            chase,
            zombie,
            [state.figures[h.name] for h in prey if h.name in state.figures],
            in_sight,
            roll_attacks,
        )
    if points > left:
        idle = len(zombies(state)) - (points - left)
        rest = "have nothing to chase, or cannot get nearer" if left else "get none"
        spending = f"{counted(points - left, 'zombie acts', 'zombies act')}, of {points} action points."
        play.say(spending + (f" The rest {rest}." if idle else ""))
    else:
        play.say("No zombie stirs.")
    _look_around(state)
    amend(state, noises=())


def _action_points(play: Go) -> int:
    dice = book.ZOMBIE_AP_DICE + sum(has(zombie, "Leader") for zombie in zombies(play.state))
    return sum(play.roll("turn", "The zombies' action points", dice))


def _look_around(state: World) -> set[tuple[str, str]]:
    """Each zombie spots the heroes that it can see, and forgets those too far away. Gives who sees whom."""
    horde, people = zombies(state), [(hero, square_of(state, hero)) for hero in heroes(state)]
    near = [
        (zombie, hero, (start, end))
        for zombie, start in ((zombie, square_of(state, zombie)) for zombie in horde)
        for hero, end in people
        if hero.side != zombie.side and squares_apart(start, end) <= book.SPOTTING_RANGE
    ]
    blocked = board_of(state).blocked([line for *_, line in near], [{z.on or "", h.on or ""} for z, h, _ in near])
    in_sight = {(zombie.name, hero.name) for (zombie, hero, _), hidden in zip(near, blocked, strict=True) if not hidden}
    known: dict[str, tuple[str, ...]] = {}
    for zombie, hero, _ in near:
        if (zombie.name, hero.name) in in_sight or hero.name in zombie.noted(SPOTTED):
            known[zombie.name] = (*known.get(zombie.name, ()), hero.name)
    for zombie in horde:
        if known.get(zombie.name, ()) != zombie.noted(SPOTTED):
            state.put(zombie.noting(SPOTTED, known.get(zombie.name, ())))
    return in_sight


def _activate(
    play: Go, chase: Chase, zombie: Figure, people: list[Figure], in_sight: set[tuple[str, str]], roll_attacks: bool
) -> bool:
    """Whether it did anything. One that has nowhere better to be costs no action point."""
    state, start = play.state, square_of(play.state, zombie)
    prey = [hero for hero in people if hero.side != zombie.side]
    if touching := [hero for hero in prey if chase.board.in_contact(start, square_of(state, hero))]:
        _attack(play, chase, zombie, play.draw(touching), roll_attacks)
        return True
    urge = _urge(play, chase, zombie, prey, in_sight)
    if urge is None or len(path := chase.path(zombie, urge.goal)) == 1:
        return False
    path_mm = chase.move(zombie, path)
    text = f"{zombie.name}: {chase.describe(path, urge.prey)}"
    play.order(Order("move", zombie.name, path_mm[-1], path_mm, text, urge.why, urge.prey.name if urge.prey else None))
    return True


def _attack(play: Go, chase: Chase, zombie: Figure, victim: Figure, roll: bool) -> None:
    text = f"{zombie.name} attacks {victim.name}"
    if roll:
        weapon = weapons(play.state, zombie)[0]
        shot = judge(play.state, zombie, weapon, square_of(play.state, victim), victim)
        text += ". " + strike(play, zombie, victim, shot, weapon.dice)[1]
    why = f"It is in contact with {victim.name}, so it attacks and does not move (our ruling)."
    play.order(Order("attack", zombie.name, zombie.at_mm, (zombie.at_mm, victim.at_mm), text, why, victim.name))
    if victim.name not in play.state.figures:
        why = f"{zombie.name} has killed {victim.name}."
        play.order(
            Order("remove", victim.name, victim.at_mm, (victim.at_mm,), f"Take {victim.name} off the table", why)
        )
        chase.refresh()


def _urge(play: Go, chase: Chase, zombie: Figure, prey: list[Figure], in_sight: set[tuple[str, str]]) -> Urge | None:
    state, start = play.state, square_of(play.state, zombie)
    squares = {square_of(state, hero): hero for hero in prey}
    if spotted := [square for square, hero in squares.items() if hero.name in zombie.noted(SPOTTED)]:
        goal = nearest(play, start, spotted)
        hero, distance = squares[goal], squares_apart(start, goal)
        if distance <= book.CROWD_RANGE and _is_crowded(chase, goal):
            others = [
                s for s in squares if squares_apart(start, s) <= book.SPOTTING_RANGE and not _is_crowded(chase, s)
            ]
            if others:
                goal = nearest(play, start, others)
                why = f"Three zombies have {hero.name}, so it takes the next nearest, {squares[goal].name} (book)."
                return Urge(goal, squares[goal], why)
        away = counted(distance, "square")
        if (zombie.name, hero.name) in in_sight:
            return Urge(goal, hero, f"It sees {hero.name}, {away} away, and has spotted nobody nearer (book).")
        return Urge(goal, hero, f"It spotted {hero.name} earlier, and keeps up the chase within 15 squares (book).")
    if state.rules.noises:
        goal = nearest(play, start, state.rules.noises)
        away = counted(squares_apart(start, goal), "square")
        return Urge(goal, None, f"It has spotted nobody, but heard a noise {away} away (book).")
    return None


def nearest(play: Go, start: Square, squares: Sequence[Square]) -> Square:
    """Ties are settled at random."""
    least = min((squares_apart(start, square) for square in squares), default=math.inf)
    return play.draw([square for square in squares if squares_apart(start, square) == least])


def _is_crowded(chase: Chase, square: Square) -> bool:
    beside = (chase.standing.get(other) for other in chase.board.steps.neighbours(square))
    return sum(figure is not None and is_zombie(figure) for figure in beside) >= book.CROWD
