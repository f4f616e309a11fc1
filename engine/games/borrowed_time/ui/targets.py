"""Show the targets of a Survivor's weapon, with the buttons that attack them."""

from fractions import Fraction

from engine.core.action import Action
from engine.core.events import Reason, texts
from engine.core.kit.figures import spot
from engine.core.kit.free_ground import apart_mm, base_of
from engine.core.kit.offers import is_waiting
from engine.core.state import Figure
from engine.core.view import Button, Focus, Shape, Target
from engine.core.words import counted, inches, listed, percent
from engine.games.borrowed_time.data.book import Weapon
from engine.games.borrowed_time.messages import Why
from engine.games.borrowed_time.rules.board import board_of
from engine.games.borrowed_time.rules.combat import casualties, shots
from engine.games.borrowed_time.rules.combat.attacks import cannot_attack
from engine.games.borrowed_time.rules.combat.dice import chance_of
from engine.games.borrowed_time.rules.combat.shots import Shot
from engine.games.borrowed_time.state import Act, GameState, has
from engine.geometry.bases import Base, outline
from engine.geometry.plane import Point, rings

COVER_LABELS = {shots.NO_COVER: "No cover", shots.LIGHT_COVER: "Light cover", shots.HEAVY_COVER: "Heavy cover"}


def hindrance(state: GameState, figure: Figure, weapon: Weapon) -> Reason | None:
    """Return why the figure cannot use the weapon now, whatever the target."""
    return Why.ORDERS_OR_DICE_FIRST() if is_waiting(state) else cannot_attack(state, figure, weapon)


def foes(state: GameState, figure: Figure) -> list[Figure]:
    return [other for other in state.figures.values() if other.side != figure.side]


def targets(state: GameState, figure: Figure, weapon: Weapon) -> tuple[Target, ...]:
    """Return every foe as a target of the weapon, the best first."""
    hindered = hindrance(state, figure, weapon)
    judged = [(shots.judge(state, figure, foe, weapon), foe) for foe in foes(state, figure)]
    judged.sort(key=lambda each: (-shots.kill_chance(state, *each), bool(each[0].faults), each[0].gap_mm))
    return tuple(_target(state, figure, shot, foe, hindered) for shot, foe in judged)


def attack_button(state: GameState, figure: Figure, shot: Shot, foe: Figure, label: str = "") -> Button:
    weapon = shot.weapon
    detail = f"{counted(shot.dice, 'die', 'dice')}, kill {percent(shots.kill_chance(state, shot, foe))}"
    detail += f", Heat +{weapon.heat}" if weapon.heat else ""
    action = Action(Act.ATTACK, figure.name, foe.name, weapon.name)
    return Button(label or ("Attack" if weapon.kind == "melee" else "Shoot"), action, detail, primary=not label)


def pump_buttons(state: GameState, figure: Figure, gun: Weapon) -> tuple[Button, ...]:
    for piece in casualties.pumps(state) if gun.kind == "gun" and not hindrance(state, figure, gun) else ():
        if not (shot := shots.judge_piece(state, figure, piece, gun)).faults:
            caught = {
                f.name
                for p in casualties.linked_pumps(state, piece.name)
                for f in casualties.under_blast(state, p.body, casualties.PUMPS_MM, "")[0]
            }
            detail = f"{percent(chance_of(1, shot.dice))}; catches {listed(sorted(caught)) if caught else 'nobody'}"
            return (Button("Shoot the pumps", Action(Act.ATTACK, figure.name, piece.name, gun.name), detail),)
    return ()


def throw_preview(state: GameState, figure: Figure, weapon: Weapon, at_mm: Point) -> Focus:
    """Return the lines, shapes, targets and buttons for a throw at a place."""
    centre, level = Base(at_mm, 0), board_of(state).level_at(at_mm)
    caught, shielded = casualties.under_blast(state, centre, weapon.radius_mm, level)
    hindered, faults = hindrance(state, figure, weapon), shots.throw_faults(state, figure, weapon, at_mm)
    friends = [each.name for each in caught if each.side == figure.side]
    lines = [f"{inches(apart_mm(figure, spot(at_mm)))} away. It catches {counted(len(caught), 'figure')}."]
    lines += [f"It would hit {listed(friends)} too!"] if friends else []
    lines += ["It would set off the pumps!"] if casualties.pumps_within(state, centre, weapon.radius_mm, level) else []
    action = Action(Act.ATTACK, figure.name, tool=weapon.name, at_mm=at_mm, call=shots.ALLOW if faults else "")
    button = Button("Throw it anyway" if faults else "Throw it", action, f"Heat +{weapon.heat}", primary=not faults)
    marked = [_caught(state, weapon, each) for each in caught]
    marked += [
        Target(each.name, "shielded", "", ("shielded",), ("A wall shields it (house rule).",)) for each in shielded
    ]
    return Focus(
        "",
        (*texts((hindered, *faults)), *lines),
        shapes=(Shape("blast", rings(outline(centre, weapon.radius_mm))), Shape("path", line_mm=(figure.at_mm, at_mm))),
        targets=tuple(marked),
        buttons=() if hindered else (button,),
    )


def _caught(state: GameState, weapon: Weapon, figure: Figure) -> Target:
    if not weapon.dice:
        return Target(figure.name, "caught", "fire", ("in the fire",), ("It takes 1 Wound when it next acts (book).",))
    odds = percent(chance_of(shots.successes_to_fell(state, figure), weapon.dice))
    return Target(figure.name, "caught", odds, (f"kill {odds}",), (f"It takes a {weapon.dice}-die attack (book).",))


def _target(state: GameState, figure: Figure, shot: Shot, foe: Figure, hindered: Reason | None) -> Target:
    odds: Fraction = shots.kill_chance(state, shot, foe)
    melee = shot.weapon.kind == "melee"
    sight = "sight clear" if shot.line_mm else "sight blocked"
    if shot.penalty and not melee:
        sight = f"cover -{shot.penalty}"
    outcome = "not in contact" if melee else "out of range"
    if shot.in_range:
        outcome = f"kill {percent(odds)}"
    bursts = (
        casualties.under_blast(state, base_of(foe), casualties.BLOATER_MM, board_of(state).level_of(foe))[0]
        if has(state, foe, "Explosive Demise")
        else []
    )
    friends = [each.name for each in bursts if each.side == figure.side]
    pieces, figures = ([shot.cover], []) if shot.cover else shot.blockers
    shapes = [Shape("obstacle", rings(piece.body), label=piece.name) for piece in pieces]
    shapes += [Shape("obstacle", spot_mm=each.at_mm) for each in figures]
    shapes += [Shape("blast", rings(outline(base_of(foe), casualties.BLOATER_MM)))] if bursts else []
    return Target(
        figure=foe.name,
        verdict="far" if not shot.in_range and shot.line_mm else shot.sight,
        badge="" if shot.faults else percent(odds),
        facts=(inches(shot.gap_mm), sight, outcome, *([f"bursts over {listed(friends)}"] if friends else ())),
        why=(*texts((hindered,)), *shots.explain(state, shot, foe)),
        line_mm=shot.line_mm or (figure.at_mm, foe.at_mm),
        shapes=tuple(shapes),
        buttons=() if shot.faults or hindered else (attack_button(state, figure, shot, foe),),
        calls=() if hindered else _calls(state, figure, shot, foe),
    )


def _calls(state: GameState, figure: Figure, shot: Shot, foe: Figure) -> tuple[Button, ...]:
    def button(label: str, call: str) -> Button:
        return Button(label, Action(Act.ATTACK, figure.name, foe.name, shot.weapon.name, call=call))

    if shot.faults:
        return (button("Attack anyway", shots.NO_COVER),) if shot.dice + shot.penalty > 1 else ()
    grades = shots.COVER_CALLS[: 2 if shot.weapon.kind == "melee" else 3]
    others = [
        g
        for g in grades
        if (other := shots.judge(state, figure, foe, shot.weapon, g)).dice
        and other.penalty != shot.penalty
        and not other.faults
    ]
    return tuple(button(COVER_LABELS[grade], grade) for grade in others)
