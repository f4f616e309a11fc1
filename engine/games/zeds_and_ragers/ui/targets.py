"""List a Survivor's targets for one weapon, with the buttons that spot or attack each."""

from engine.core.action import Action
from engine.core.events import Reason, texts
from engine.core.kit.offers import is_waiting
from engine.core.state import Figure
from engine.core.view import Button, Focus, Shape, Target
from engine.core.words import counted, inches, listed, percent
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import Weapon
from engine.games.zeds_and_ragers.messages import Term, Why
from engine.games.zeds_and_ragers.rules.activation import cannot_pay
from engine.games.zeds_and_ragers.rules.combat import blasts, defence, modifiers, shots
from engine.games.zeds_and_ragers.rules.combat.attacks import cannot_attack, price
from engine.games.zeds_and_ragers.rules.combat.shots import Shot
from engine.games.zeds_and_ragers.rules.combat.sight import blockers
from engine.games.zeds_and_ragers.rules.skills import Check
from engine.games.zeds_and_ragers.state import MOVING, PRONE, Act, GameState, are_foes, foes, has, is_within
from engine.geometry.plane import Point, rings

AIMS = range(book.MOST_AIM + 1)


def cannot_attack_now(state: GameState, figure: Figure, weapon: Weapon) -> Reason | None:
    """Return why the figure cannot use the weapon now, whatever the target."""
    if is_waiting(state):
        return Why.ORDERS_OR_DICE_FIRST()
    return cannot_attack(state, figure, weapon)


def targets(state: GameState, figure: Figure, weapon: Weapon) -> tuple[Target, ...]:
    judged = (shots.judge(state, figure, foe, weapon) for foe in foes(state, figure))
    ranked = sorted(judged, key=lambda shot: (-shots.merit(state, shot), bool(shot.faults), shot.gap_mm))
    return tuple(_target(state, shot, cannot_attack_now(state, figure, weapon)) for shot in ranked)


def buttons(state: GameState, shot: Shot, who: str = "") -> list[Button]:
    """Return a button for each amount of aim that the attacker can pay for."""
    figure, foe, weapon, found = shot.attacker, shot.target, shot.weapon, []
    verb = "strike" if weapon.kind == "melee" else "shoot"
    if shot.must_spot:
        verb = "spot"
    unaimed = f"{who} {verb}s" if who else verb.capitalize()
    for aim in AIMS:
        points = 1 + aim if shot.must_spot else price(figure, weapon, aim)
        if cannot_pay(state, figure, points):
            break
        if shot.must_spot:
            check, action = (
                modifiers.spotting(state, figure, foe, aim),
                Action(Act.SPOT, figure.name, foe.name, numbers=(aim,)),
            )
            odds = check.chance
        else:
            aimed = shots.judge(state, figure, foe, weapon, aim) if aim else shot
            check, odds = aimed.check, shots.kill_chance(state, aimed)
            action = Action(Act.ATTACK, figure.name, foe.name, weapon.name, numbers=(aim,))
        label = f"Aim +{2 * aim}" if aim else unaimed
        told = "" if odds is None else f" · {'spot' if shot.must_spot else 'kill'} {percent(odds)}"
        found.append(
            Button(label, action, f"{points} AP · {_needs(check, marked=bool(who))}{told}", primary=not (aim or who))
        )
    return found


def throw_preview(state: GameState, figure: Figure, weapon: Weapon, at_mm: Point | None) -> Focus:
    """Preview a grenade thrown at a place. The caller adds the card's title and tools."""
    hindered, radii = cannot_attack_now(state, figure, weapon), blasts.zones(state)
    if radii is None or blasts.lacks_numbers(state):
        enter = Button("Enter its numbers", Action(Act.ENTER_GRENADE), "From your rulebook, once", primary=True)
        return Focus("", (hindered.text if hindered else "",), buttons=() if state.pending else (enter,))
    if at_mm is None:
        return Focus("", texts([hindered]))
    shot, blast = shots.judge(state, figure, blasts.landing(state, at_mm), weapon), blasts.burst(state, at_mm, radii)
    friends = [each.name for each in blast.caught if not are_foes(figure, each)]
    lines = list(texts([hindered, *shot.faults, shot.check.told]))
    lines.append(
        f"It would catch {counted(len(blast.caught), 'figure')}" + (f", with {listed(friends)}!" if friends else ".")
    )
    anyway, call = (" anyway", shots.ALLOW) if shot.faults else ("", "")
    throws = [
        Button(
            (f"Aim +{2 * aim} and throw" if aim else "Throw") + anyway,
            Action(Act.ATTACK, figure.name, "", weapon.name, at_mm, call=call, numbers=(aim,)),
            f"{price(figure, weapon, aim)} AP · {_needs(shot.check.plus((Term.AIM(), 2 * aim)))}",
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
    """Word the roll needed. With `marked`, say so if the skill is one of ours."""
    ours = " (ours)" if marked and check.source == "ours" else ""
    return "asks for the skill" if check.at_most is None else f"needs {check.at_most}{ours}"


def _blasted(state: GameState, weapon: Weapon, figure: Figure, is_near: bool) -> Target:
    dice, sides, bonus = (weapon.dice, weapon.sides, weapon.bonus) if is_near else (1, blasts.DANGER_SIDES, 0)
    odds = shots.damage_chance(dice, sides, bonus, shots.lethal_damage(state, figure))
    kill, zone = percent(odds * defence.unsaved_chance(state, figure, weapon)), "kill" if is_near else "danger"
    why = f"If the throw lands there, it takes {dice}d{sides} (book)."
    return Target(figure.name, "caught", kill, (f"{zone} zone", f"kill {kill}"), (why,))


def _target(state: GameState, shot: Shot, hindered: Reason | None) -> Target:
    figure, foe, odds = shot.attacker, shot.target, shots.kill_chance(state, shot)
    kill = "?" if odds is None else percent(odds)
    if shot.faults:
        facts = [_fault_label(shot)]
    else:
        facts = [] if shot.cover == "no" else [f"{shot.cover} cover"]
        if shot.must_spot:
            facts.append("spot first")
        facts += [marker for marker in (MOVING, PRONE) if has(foe, marker)]
        facts += [_needs(shot.check), *(f"also {each.name}" for each in shot.bystanders)]
    pieces = shot.seen.crossed[:1] if shot.seen.line_mm else blockers(state, figure, foe)
    shapes = [Shape("obstacle", rings(piece.body), label=piece.name) for piece in pieces]
    return Target(
        foe.name,
        "far" if shot.seen.line_mm and not shot.in_range else shot.sight,
        "" if shot.faults else kill,
        (inches(shot.gap_mm), *facts),
        (*texts([hindered]), *shots.explain(state, shot)),
        shot.seen.line_mm or (figure.at_mm, foe.at_mm),
        (*shapes, *(Shape("blast", rings(area)) for area in shot.blast.areas)),
        () if shot.faults or hindered else tuple(buttons(state, shot)),
        () if hindered else _calls(shot),
    )


def _fault_label(shot: Shot) -> str:
    if shot.sight == "blocked":
        return "out of sight"
    if shot.in_range:
        return "cannot shoot in melee"
    return "not in contact" if shot.weapon.kind == "melee" else "out of range"


def _calls(shot: Shot) -> tuple[Button, ...]:
    """Return the buttons that make the attack with the ruling overridden."""
    calls = {}
    if shot.faults or shot.must_spot:
        calls[shots.ALLOW] = "Attack anyway" if shot.faults else "It is spotted: shoot"
    if shot.weapon.is_missile and not shot.faults:
        calls |= {cover: f"{cover.capitalize()} cover" for cover in book.COVERS if cover != shot.cover}
    return tuple(
        Button(label, Action(Act.ATTACK, shot.attacker.name, shot.target.name, shot.weapon.name, call=call))
        for call, label in calls.items()
    )
