"""What a picked figure can do: where it can go, whom it can hit, and what a blast would catch."""

from fractions import Fraction

from msgspec import structs

from engine.core.action import Action, Question
from engine.core.state import Figure
from engine.core.terrain import Feature, shape_of
from engine.core.view import Button, Focus, Shape, Target, Tool
from engine.core.words import counted, listed, percent
from engine.games.twilight_world import blasts, movement, shots
from engine.games.twilight_world.actions import cannot_attack
from engine.games.twilight_world.attacks import needing
from engine.games.twilight_world.board import board_of
from engine.games.twilight_world.book import Weapon
from engine.games.twilight_world.dice import chance
from engine.games.twilight_world.sheet import (
    EMPTY,
    GEAR,
    MOVE,
    SPARE_AMMO,
    SPOTTED,
    TRAITS,
    WOUND_LIMIT,
    World,
    enemies,
    is_down,
    is_empty,
    is_zombie,
    occupants,
    square_of,
    weapons,
    wounds_left,
)
from engine.games.twilight_world.shots import Shot
from engine.geometry.grid import Square, squares_apart
from engine.geometry.plane import rings

UNREFEREED = ("Ambidextrous", "Car Thief", "Hide", "Jump", "Lucky", "Medic", "Scout", "Special Attack")


def focus_on(state: World, question: Question) -> Focus:
    figure = state.figure(question.figure)
    if is_zombie(figure):
        return Focus(figure.name, _zombie_lines(figure), shapes=_reach(state, figure, figure.count(MOVE)))
    weapon = next((w for w in weapons(state, figure) if w.name == question.tool), None) or best_weapon(state, figure)
    can_reload = state.stage == "play" and figure.count(SPARE_AMMO) and not is_down(figure)
    reloads = [name for name in dict.fromkeys(figure.noted(EMPTY)) if can_reload]
    focus = Focus(
        figure.name,
        _hero_lines(state, figure),
        tools=tuple(Tool(w.name, _detail(figure, w), bool(w.radius), w == weapon) for w in weapons(state, figure)),
        buttons=tuple(
            Button(f"Reload the {name}", Action("reload", figure.name, tool=name), "Free") for name in reloads
        ),
    )
    if weapon.radius:
        return _aim(state, figure, weapon, question, focus)
    ranked = sorted((_target(state, figure, weapon, enemy) for enemy in enemies(state, figure)), key=lambda t: t[0])
    reach = _reach(state, figure, movement.movement_left(state, figure)) if state.stage == "play" else ()
    return structs.replace(focus, shapes=reach + _range(state, figure, weapon), targets=tuple(t for _, t in ranked))


def best_weapon(state: World, hero: Figure) -> Weapon:
    """The likeliest to kill the nearest enemy, or else the longest gun. Nothing that is thrown away is chosen."""
    start = square_of(state, hero)
    usable = [weapon for weapon in weapons(state, hero) if not weapon.radius and not is_empty(hero, weapon)]
    enemy = min(enemies(state, hero), key=lambda e: squares_apart(start, square_of(state, e)), default=None)

    def merit(weapon: Weapon) -> tuple[Fraction, int]:
        odds = Fraction()
        if enemy:
            shot = shots.judge(state, hero, weapon, square_of(state, enemy), enemy)
            odds = shots.kill_chance(state, shot, enemy, weapon.dice) * (weapon.kind == "gun" or shot.hand_to_hand)
        return odds, weapon.range * (weapon.kind == "gun")

    return max(usable, key=merit)


def _zombie_lines(zombie: Figure) -> tuple[str, ...]:
    spotted = zombie.noted(SPOTTED)
    return (
        f"Moves {zombie.count(MOVE)}. {counted(wounds_left(zombie), 'wound')} left. {', '.join(zombie.noted(TRAITS))}",
        f"It has spotted {listed(spotted)}." if spotted else "It has spotted nobody yet.",
    )


def _hero_lines(state: World, hero: Figure) -> tuple[str, ...]:
    doing = movement.cannot_act(state, hero) or (
        f"Has moved, so cannot shoot. {counted(movement.movement_left(state, hero), 'square')} of movement left."
        if hero.name in state.rules.moved
        else f"May move {hero.count(MOVE)} squares, or attack."
    )
    carrying = [item for item in hero.noted(GEAR) if all(item != weapon.name for weapon in weapons(state, hero))]
    carrying += [f"Spare Ammo ×{hero.count(SPARE_AMMO)}"] if hero.count(SPARE_AMMO) else []
    lines = [
        doing,
        " · ".join(
            [f"{max(wounds_left(hero), 0)} of {hero.count(WOUND_LIMIT)} wounds left", *carrying, *hero.noted(TRAITS)]
        ),
    ]
    if unrefereed := [trait for trait in hero.noted(TRAITS) if trait in UNREFEREED]:
        lines.append(f"The tablet does not referee {listed(unrefereed)}.")
    return tuple(lines)


def _detail(hero: Figure, weapon: Weapon) -> str:
    if is_empty(hero, weapon):
        return "empty"
    reach = f"range {shots.reach_of(hero, weapon)}" if weapon.kind != "melee" else "contact"
    stock = [f"{hero.noted(GEAR).count(weapon.name)} left"] if weapon.used_up else []
    return " · ".join([f"{weapon.dice} dice", f"{weapon.to_hit}+", reach, *stock])


def _reach(state: World, figure: Figure, allowance: int) -> tuple[Shape, ...]:
    ends = movement.free_ends(state, figure, movement.reach_of(state, figure, allowance))
    return (Shape("reach", rings(board_of(state).grid.area(ends))),) if len(ends) > 1 else ()


def _range(state: World, hero: Figure, weapon: Weapon) -> tuple[Shape, ...]:
    if weapon.kind == "melee":
        return ()
    grid = board_of(state).grid
    within = grid.around(square_of(state, hero), shots.reach_of(hero, weapon))
    return (Shape("range", rings(grid.area([within[0], within[-1]]).envelope), label=f"{weapon.name} range"),)


def _obstacles(state: World, pieces: tuple[Feature, ...], figures: tuple[Figure, ...] = ()) -> tuple[Shape, ...]:
    grid = board_of(state).grid
    shapes = [Shape("obstacle", rings(shape_of(state.mat, piece)), label=piece.name) for piece in pieces]
    return (*shapes, *(Shape("obstacle", rings(grid.area([square_of(state, f)])), label=f.name) for f in figures))


def _hindrances(state: World, hero: Figure, shot: Shot) -> list[str]:
    if state.stage != "play":
        return ["The game is not under way."]
    waiting = ["Confirm the orders, or roll the dice, first."] if state.orders or state.pending else []
    return waiting + cannot_attack(state, hero, shot.weapon, hand_to_hand=shot.hand_to_hand)


def _target(state: World, hero: Figure, weapon: Weapon, enemy: Figure) -> tuple[tuple[Fraction, int], Target]:
    shot = shots.judge(state, hero, weapon, square_of(state, enemy), enemy)
    odds, hindrances = shots.kill_chance(state, shot, enemy, weapon.dice), _hindrances(state, hero, shot)
    sight = f"cover +{len(shot.obstructed_by)}" if shot.sight == "obscured" else f"sight {shot.sight}"
    facts = (counted(shot.distance, "square"), sight, "out of range" if shot.out_of_range else f"kill {percent(odds)}")
    friends = [figure.name for figure in shot.screens if figure.side == hero.side and not shot.faults]
    buttons = [
        _attack_button(state, hero, enemy, shot, dice)
        for dice in range(weapon.dice, 0 if weapon.noisy else weapon.dice - 1, -1)
        if not (shot.faults or hindrances) and (dice > 1 or shot.needs <= 6)
    ]
    target = Target(
        figure=enemy.name,
        verdict="far" if shot.out_of_range and not shot.blockers else shot.sight,
        badge="" if shot.faults else percent(odds),
        facts=facts + ((f"may hit {listed(friends)}",) if friends else ()),
        why=(*hindrances, *shots.explain(shot, enemy)),
        line_mm=(hero.at_mm, enemy.at_mm),
        shapes=_obstacles(state, shot.blockers) or _obstacles(state, shot.cover, shot.screens),
        buttons=tuple(buttons),
    )
    return (-odds, shot.distance), target


def _attack_button(state: World, hero: Figure, enemy: Figure, shot: Shot, dice: int) -> Button:
    weapon, full = shot.weapon, dice == shot.weapon.dice
    verb = "Attack" if shot.hand_to_hand else "Shoot" if weapon.kind == "gun" else "Throw it, and lose it"
    detail = f"{counted(dice, 'die', 'dice')}, " if full else "Less noise, "
    detail += f"kill {percent(shots.kill_chance(state, shot, enemy, dice))}"
    action = Action("attack", hero.name, enemy.name, weapon.name, numbers=(dice,))
    return Button(verb if full else counted(dice, "die", "dice"), action, detail, primary=full)


def _aim(state: World, hero: Figure, weapon: Weapon, question: Question, focus: Focus) -> Focus:
    board = board_of(state)
    if question.at_mm is None:
        return structs.replace(focus, lines=("Tap the square to aim at.",), shapes=_range(state, hero, weapon))
    aim = board.grid.nearest(question.at_mm)
    shot, footprint = shots.judge(state, hero, weapon, aim), blasts.footprint(board, aim, weapon.radius)
    shapes = _range(state, hero, weapon) + _obstacles(state, shot.blockers)
    shapes += (Shape("path", line_mm=(hero.at_mm, board.grid.centre_mm(aim))),)
    shapes += (Shape("blast", rings(board.grid.area(s for s, shields in footprint.items() if not shields))),)
    if sheltered := [square for square, shields in footprint.items() if shields]:
        shapes += (Shape("shade", rings(board.grid.area(sheltered))),)
    odds = {} if shot.faults else blasts.landings(state, hero, shot, aim)
    standing = occupants(state)
    targets = [_in_blast(state, weapon, odds, aim, standing[s], footprint[s]) for s in footprint if s in standing]
    refusals = (*_hindrances(state, hero, shot), *shot.faults)
    friends = [
        standing[s].name for s in footprint if s in standing and not footprint[s] and standing[s].side == hero.side
    ]
    lines = refusals or (_landing_line(shot), *([f"It would catch {listed(friends)}!"] if friends else []))
    action = Action("attack", hero.name, tool=weapon.name, at_mm=board.grid.centre_mm(aim))
    caught = counted(sum(target.verdict == "caught" for target in targets), "figure")
    throw = Button("Throw" if weapon.used_up else "Fire", action, f"Catches {caught}", primary=True)
    buttons = focus.buttons if refusals else (throw, *focus.buttons)
    return structs.replace(focus, lines=lines, shapes=shapes, targets=tuple(targets), buttons=buttons)


def _landing_line(shot: Shot) -> str:
    weapon = shot.weapon
    true = chance(weapon.dice, shot.needs, lambda throw: throw.hits and not blasts.backfires(weapon, throw))
    backfire = chance(weapon.dice, shot.needs, lambda throw: blasts.backfires(weapon, throw))
    cover = f", past {listed(shot.obstructed_by)}" if shot.obstructed_by else ""
    risk = f", in the thrower's hands {percent(backfire)}" if backfire else ""
    return f"{counted(shot.distance, 'square')}{cover}: {needing(shot.needs)}. On target {percent(true)}{risk}."


def _in_blast(
    state: World,
    weapon: Weapon,
    odds: dict[blasts.Landing, Fraction],
    aim: Square,
    figure: Figure,
    shields: list[Feature],
) -> Target:
    line_mm = (board_of(state).grid.centre_mm(aim), figure.at_mm)
    if shields:
        names = listed(shield.name for shield in shields)
        why = f"Between it and the blast: {names} (book; that a low barrier counts is our ruling)."
        return Target(
            figure.name, "shielded", "safe", (f"shielded by {names}",), (why,), line_mm, _obstacles(state, (*shields,))
        )
    harm = "kill" if is_zombie(figure) else "wound"  # a hero seldom dies of one blast, but is far from safe
    risk = percent(blasts.blast_chance(state, weapon, odds, figure, int(harm == "wound")))
    central = square_of(state, figure) == aim
    why = (
        "At the centre, each damage die that hits wounds (book)."
        if central
        else "Beside the centre: one wound at most (book)."
    )
    facts = ("at the centre" if central else "in the blast", *([f"{harm} {risk}"] if odds else []))
    return Target(figure.name, "caught", risk if odds else "", facts, (why,), line_mm)
