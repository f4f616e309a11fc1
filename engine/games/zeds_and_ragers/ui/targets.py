"""Each enemy as a Survivor's weapon finds it, with the buttons that spot it or attack it."""

from fractions import Fraction

from engine.core.action import Action
from engine.core.state import Figure
from engine.core.view import Button, Focus, Shape, Target
from engine.core.words import counted, inches, listed, percent
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import Weapon
from engine.games.zeds_and_ragers.rules.activation import cannot_pay
from engine.games.zeds_and_ragers.rules.combat import blasts, defence, modifiers, shots
from engine.games.zeds_and_ragers.rules.combat.attacks import cannot_attack, price
from engine.games.zeds_and_ragers.rules.combat.shots import Shot
from engine.games.zeds_and_ragers.rules.combat.sight import blockers
from engine.games.zeds_and_ragers.rules.skills import Check
from engine.games.zeds_and_ragers.state import MOVING, PRONE, GameState, are_foes, foes, has, is_within
from engine.geometry.plane import Point, rings

AIMS = range(book.MOST_AIM + 1)


def hindrance(state: GameState, figure: Figure, weapon: Weapon) -> str:
    if state.orders or state.pending:
        return "The orders or the dice come first."
    return cannot_attack(state, figure, weapon)


def merit(state: GameState, shot: Shot) -> Fraction:
    """For sorting only: an unknown skill counts as an even chance."""
    kills = shots.kill_chance(state, shot)
    spots = modifiers.spotting(state, shot.attacker, shot.target).chance if shot.must_spot and kills != 0 else 1
    return (Fraction(1, 2) if kills is None else kills) * (Fraction(1, 2) if spots is None else spots)


def targets(state: GameState, figure: Figure, weapon: Weapon) -> tuple[Target, ...]:
    judged = (shots.judge(state, figure, foe, weapon) for foe in foes(state, figure))
    ranked = sorted(judged, key=lambda shot: (-merit(state, shot), bool(shot.faults), shot.gap_mm))
    return tuple(_target(state, shot, hindrance(state, figure, weapon)) for shot in ranked)


def buttons(state: GameState, shot: Shot, who: str = "") -> list[Button]:
    """One for each amount of aim that it can pay for."""
    figure, foe, weapon, found = shot.attacker, shot.target, shot.weapon, []
    verb = "spot" if shot.must_spot else "strike" if weapon.kind == "melee" else "shoot"
    for aim in AIMS:
        points = 1 + aim if shot.must_spot else price(figure, weapon, aim)
        if cannot_pay(state, figure, points):
            break
        if shot.must_spot:
            check, action = (
                modifiers.spotting(state, figure, foe, aim),
                Action("spot", figure.name, foe.name, numbers=(aim,)),
            )
            odds = check.chance
        else:
            aimed = shots.judge(state, figure, foe, weapon, aim) if aim else shot
            check, odds = aimed.check, shots.kill_chance(state, aimed)
            action = Action("attack", figure.name, foe.name, weapon.name, numbers=(aim,))
        label = f"Aim +{2 * aim}" if aim else f"{who} {verb}s" if who else verb.capitalize()
        told = "" if odds is None else f" · {'spot' if shot.must_spot else 'kill'} {percent(odds)}"
        found.append(
            Button(label, action, f"{points} AP · {_needs(check, marked=bool(who))}{told}", primary=not (aim or who))
        )
    return found


def throw_preview(state: GameState, figure: Figure, weapon: Weapon, at_mm: Point | None) -> Focus:
    """Only its lines, shapes, targets and buttons."""
    hindered, radii = hindrance(state, figure, weapon), blasts.zones(state)
    if radii is None or blasts.lacks_numbers(state):
        enter = Button("Enter its numbers", Action("enter-grenade"), "From your rulebook, once", primary=True)
        return Focus("", (hindered,), buttons=() if state.pending else (enter,))
    if at_mm is None:
        return Focus("", tuple(filter(None, (hindered,))))
    shot, blast = shots.judge(state, figure, blasts.landing(state, at_mm), weapon), blasts.burst(state, at_mm, radii)
    friends = [each.name for each in blast.caught if not are_foes(figure, each)]
    lines = [*filter(None, (hindered,)), *shot.faults, shot.check.told]
    lines.append(
        f"It would catch {counted(len(blast.caught), 'figure')}" + (f", with {listed(friends)}!" if friends else ".")
    )
    throws = [
        Button(
            (f"Aim +{2 * aim} and throw" if aim else "Throw") + " anyway" * bool(shot.faults),
            Action("attack", figure.name, "", weapon.name, at_mm, call="allow" * bool(shot.faults), numbers=(aim,)),
            f"{price(figure, weapon, aim)} AP · {_needs(shot.check.plus(('aim', 2 * aim)))}",
            primary=not (aim or shot.faults),
        )
        for aim in AIMS
        if not hindered and not cannot_attack(state, figure, weapon, aim)
    ]
    marked = [_blasted(state, weapon, each, is_within(state, shot.target, each, radii[0])) for each in blast.caught]
    marked += [
        Target(f.name, "shielded", "", ("shielded",), ("Terrain hides it (our ruling).",)) for f in blast.shielded
    ]
    shapes = (*(Shape("blast", rings(area)) for area in blast.areas), Shape("path", line_mm=(figure.at_mm, at_mm)))
    return Focus("", tuple(lines), shapes=shapes, targets=tuple(marked), buttons=tuple(throws))


def _needs(check: Check, *, marked: bool = True) -> str:
    """Unmarked under a target's own line, which says whose the skill is."""
    ours = " (ours)" * (marked and check.source == "ours")
    return "asks for the skill" if check.at_most is None else f"needs {check.at_most}{ours}"


def _blasted(state: GameState, weapon: Weapon, figure: Figure, is_near: bool) -> Target:
    dice, sides, bonus = (weapon.dice, weapon.sides, weapon.bonus) if is_near else (1, blasts.DANGER_SIDES, 0)
    odds = shots.damage_chance(dice, sides, bonus, shots.lethal_damage(state, figure))
    kill, zone = percent(odds * defence.unsaved_chance(state, figure, weapon)), "kill" if is_near else "danger"
    why = f"If the throw lands there, it takes {dice}d{sides} (book)."
    return Target(figure.name, "caught", kill, (f"{zone} zone", f"kill {kill}"), (why,))


def _target(state: GameState, shot: Shot, hindered: str) -> Target:
    figure, foe, odds = shot.attacker, shot.target, shots.kill_chance(state, shot)
    kill = "?" if odds is None else percent(odds)
    if shot.faults:
        far = "not in contact" if shot.weapon.kind == "melee" else "out of range"
        facts = ["out of sight" if shot.sight == "blocked" else far if not shot.in_range else "cannot shoot in melee"]
    else:
        facts = [f"{shot.cover} cover"] * (shot.cover != "no") + ["spot first"] * shot.must_spot
        facts += [marker for marker in (MOVING, PRONE) if has(foe, marker)]
        facts += [_needs(shot.check), *(f"also {each.name}" for each in shot.bystanders)]
    pieces = shot.seen.crossed[:1] if shot.seen.line_mm else blockers(state, figure, foe)
    shapes = [Shape("obstacle", rings(piece.body), label=piece.name) for piece in pieces]
    return Target(
        foe.name,
        "far" if shot.seen.line_mm and not shot.in_range else shot.sight,
        "" if shot.faults else kill,
        (inches(shot.gap_mm), *facts),
        (*filter(None, (hindered,)), *shots.explain(state, shot)),
        shot.seen.line_mm or (figure.at_mm, foe.at_mm),
        (*shapes, *(Shape("blast", rings(area)) for area in shot.blast.areas)),
        () if shot.faults or hindered else tuple(buttons(state, shot)),
        () if hindered else _calls(shot),
    )


def _calls(shot: Shot) -> tuple[Button, ...]:
    calls = (
        {"allow": "Attack anyway" if shot.faults else "It is spotted: shoot"} if shot.faults or shot.must_spot else {}
    )
    if shot.weapon.is_missile and not shot.faults:
        calls |= {cover: f"{cover.capitalize()} cover" for cover in book.COVERS if cover != shot.cover}
    return tuple(
        Button(label, Action("attack", shot.attacker.name, shot.target.name, shot.weapon.name, call=call))
        for call, label in calls.items()
    )
