"""Preview an action that is aimed at a place: what a blast would catch, and where a vehicle would go."""

from fractions import Fraction

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.events import texts
from engine.core.state import Figure
from engine.core.terrain import Feature
from engine.core.view import Button, Focus, Shape, Target
from engine.core.words import counted, listed, percent
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import Weapon
from engine.games.twilight_world.rules import driving
from engine.games.twilight_world.rules.activation import cannot_act
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat import blasts, shots
from engine.games.twilight_world.rules.combat.attacks import to_hit_clause
from engine.games.twilight_world.rules.combat.casualties import car_of
from engine.games.twilight_world.rules.combat.dice import chance
from engine.games.twilight_world.rules.combat.shots import Shot
from engine.games.twilight_world.state import Act, GameState, is_aboard, is_zombie, occupants, square_of, wounds_to_kill
from engine.games.twilight_world.ui.targets import attack_refusals, obstacles
from engine.games.twilight_world.ui.threats import noise_preview
from engine.geometry.plane import Point, rings
from engine.geometry.square.grid import Square


def aim_blast(state: GameState, hero: Figure, weapon: Weapon, at_mm: Point, focus: Focus) -> Focus:
    board = board_of(state)
    aim = board.grid.nearest(at_mm)
    shot, footprint = shots.judge(state, hero, weapon, aim), blasts.footprint(board, aim, weapon.radius)
    heard, listeners = noise_preview(state, weapon.dice)
    shapes = focus.shapes + obstacles(state, shot.blockers) + listeners
    shapes += (Shape("path", line_mm=(hero.at_mm, board.grid.centre_mm(aim))),)
    shapes += (Shape("blast", rings(board.grid.area(s for s, shields in footprint.items() if not shields))),)
    if sheltered := [square for square, shields in footprint.items() if shields]:
        shapes += (Shape("shade", rings(board.grid.area(sheltered))),)
    odds, standing = {} if shot.faults else blasts.landings(state, hero, shot, aim), occupants(state)
    targets = [_in_blast(state, weapon, odds, aim, standing[s], footprint[s]) for s in footprint if s in standing]
    caught = [state.figures[target.figure] for target in targets if target.verdict == "caught"]
    friends = [figure.name for figure in caught if figure.side == hero.side]
    refusals = attack_refusals(state, hero, weapon, hand_to_hand=False)
    lines = texts((*refusals, *shot.faults)) or (
        _landing_line(shot),
        *([f"It would catch {listed(friends)}!"] if friends else []),
        *heard,
    )
    action = Action(Act.ATTACK, hero.name, tool=weapon.name, at_mm=board.grid.centre_mm(aim))
    throw = Button(
        "Throw" if weapon.used_up else "Fire", action, f"Catches {counted(len(caught), 'figure')}", primary=True
    )
    if shot.faults:
        throw = Button("Attack anyway", structs.replace(action, call=shots.CALL_ALLOW), "The players' call")
    return structs.replace(
        focus, lines=lines, shapes=shapes, targets=tuple(targets), buttons=() if refusals else (throw,)
    )


def _landing_line(shot: Shot) -> str:
    weapon = shot.weapon
    true = chance(weapon.dice, shot.needs, lambda throw: throw.hits and not blasts.backfires(weapon, throw))
    backfire = chance(weapon.dice, shot.needs, lambda throw: blasts.backfires(weapon, throw))
    cover = f", past {listed(shot.obstructed_by)}" if shot.obstructed_by else ""
    risk = f", in the thrower's hands {percent(backfire)}" if backfire else ""
    return f"{counted(shot.distance, 'square')}{cover}: {to_hit_clause(shot.needs)}. On target {percent(true)}{risk}."


def _in_blast(
    state: GameState,
    weapon: Weapon,
    odds: dict[blasts.Landing, Fraction],
    aim: Square,
    figure: Figure,
    shields: list[Feature],
) -> Target:
    line_mm = (board_of(state).grid.centre_mm(aim), figure.at_mm)
    # A hero seldom dies of one blast, but is far from safe.
    harm, wounds = ("kill", wounds_to_kill(state, figure)) if is_zombie(figure) else ("wound", 1)
    odds_of_harm = blasts.blast_chance(state, weapon, odds, figure, wounds)
    risk = percent(odds_of_harm)
    if shields or is_aboard(figure):
        names = listed(shield.name for shield in shields) if shields else figure.on
        why = f"Between it and the blast: {names} (book; that a low barrier counts is our ruling)."
        facts = (f"shielded by {names}", *([f"{harm} {risk}, by a stray"] if odds_of_harm else []))
        badge = risk if odds_of_harm else "safe"
        return Target(figure.name, "shielded", badge, facts, (why,), line_mm, obstacles(state, (*shields,)))
    central = square_of(state, figure) == aim
    why = (
        "At the centre, each damage die that hits wounds (book)."
        if central
        else "Beside the centre: one wound at most (book)."
    )
    facts = ("at the centre" if central else "in the blast", *([f"{harm} {risk}"] if odds else []))
    return Target(figure.name, "caught", risk if odds else "", facts, (why,), line_mm)


def aim_drive(state: GameState, driver: Figure, at_mm: Point | None, focus: Focus) -> Focus:
    name, grid = driver.on or "", board_of(state).grid
    speed = car_of(state, name).speed
    limits = f"{max(speed - book.ACCELERATION, 1)} to {min(speed + book.ACCELERATION, book.TOP_SPEED)}"
    if spent := cannot_act(state, driver):
        return structs.replace(focus, lines=(spent.text,))
    if at_mm is None or state.is_waiting:
        return structs.replace(
            focus, lines=(f"Speed {speed}. This turn it can go {limits} squares, straight or after a turn.",)
        )
    try:
        run = driving.plan_move(state, name, at_mm)
    except RefusedError as refusal:
        return structs.replace(focus, lines=refusal.reasons)
    standing, fast = occupants(state), run.speed >= book.RAMMING_SPEED
    fact = "run down on 4+" if fast else "pushed aside"
    struck = [standing[square] for square in run.swept if square in standing and standing[square].on != name]
    line = f"{'Reverse' if run.way != run.facing else 'Speed'} {run.speed}, {driving.WAYS[run.way]}."
    crash = [f"It would hit {run.obstacle.name}{', and must save on 5+' if fast else ''}."] if run.obstacle else []
    shapes = (Shape("blast", rings(grid.area(run.swept))), Shape("goal", rings(grid.area(run.ends_on))))
    return structs.replace(
        focus,
        lines=(line, *crash),
        shapes=shapes + obstacles(state, (run.obstacle,) if run.obstacle else ()),
        targets=tuple(Target(figure.name, "caught", "", (fact,), ()) for figure in struck),
        buttons=(Button("Drive", Action(Act.DRIVE, driver.name, at_mm=at_mm), line, primary=True), *focus.buttons),
    )
