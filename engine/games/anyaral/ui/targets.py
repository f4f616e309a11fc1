"""List the picked model's targets for a shot, a blast or a melee."""

from collections.abc import Sequence
from fractions import Fraction

from engine.core.action import Action
from engine.core.events import texts
from engine.core.kit.ground.battlefield import apart_mm
from engine.core.kit.ui.cards import Cards, obstacle_shapes, usual_facts
from engine.core.state import Figure
from engine.core.view import Button, Focus, Shape, Target
from engine.core.words import counted, inches, listed, percent
from engine.games.anyaral.data import book
from engine.games.anyaral.data.book import Weapon
from engine.games.anyaral.rules import activation
from engine.games.anyaral.rules.actions import whose_go
from engine.games.anyaral.rules.combat import combat_phase, melee, shots, support
from engine.games.anyaral.rules.combat.rulings import ATTACKS
from engine.games.anyaral.rules.combat.shots import Shot
from engine.games.anyaral.rules.travel import computed_moves
from engine.games.anyaral.state import Act, GameState, Rules, Strike, foes, is_wild
from engine.geometry.plane import Point, rings

NEAREST = 6  # how many enemies a route is looked for to
CALL_LABELS = {shots.CLEAR: "Shoot as clear", shots.OBSTRUCTED: "Shoot as obstructed"}


class _Cards(Cards[Rules, Weapon, Shot]):
    def weapon_detail(self, state: GameState, figure: Figure, weapon: Weapon) -> str:
        reach = "range unknown" if weapon.range is None else f'{weapon.range:g}"'
        ours = " · ours" if weapon.name in book.OURS.weapons else ""
        return f"{'template' if weapon.blast else reach} · {weapon.stones} stones{ours}"

    def verb(self, shot: Shot) -> str:
        return "shoot"

    def button_detail(self, state: GameState, shot: Shot) -> str:
        odds = percent(shots.kill_chance(state, shot))
        return f"{shot.attack.stones} stones against {shot.defence.stones}, kill {odds}"

    def calls(self, state: GameState, shot: Shot) -> dict[str, str]:
        other = shots.CLEAR if shot.is_obstructed else shots.OBSTRUCTED
        return CALL_LABELS if shot.faults else {other: CALL_LABELS[other]}

    def facts(self, state: GameState, shot: Shot, odds: Fraction | None) -> Sequence[str]:
        facts = usual_facts(shot, odds, "Obstructed" if shot.sight == "obscured" else "")
        stray = None if shot.faults else shots.stray_chance(state, shot)
        return *facts, f"stray {percent(stray)}" if stray else ""

    def shapes(self, state: GameState, shot: Shot) -> list[Shape]:
        return obstacle_shapes(shot.seen.pieces, shot.seen.models)


CARDS = _Cards(ATTACKS)


def blast_preview(state: GameState, figure: Figure, weapon: Weapon, at_mm: Point) -> Focus:
    """Return the lines, shapes, targets and buttons for a blast aimed at a place."""
    area, found = shots.template(state, figure, at_mm), []
    caught = shots.under(state, figure, area)
    for each in caught:
        full = shots.is_full_blast(each, area)
        shot = ATTACKS.judge(state, figure, each, weapon, full)
        odds = percent(shots.kill_chance(state, shot))
        if shot.line_mm:
            facts = ("Full Blast", f"kill {odds}") if full else (f"kill {odds}",)
            found.append(Target(each.name, "caught", odds, facts, shots.explain(state, shot)))
        else:
            why = (*texts(shot.faults), "A kill may expose it (book).")
            found.append(Target(each.name, "shielded", "", ("out of sight",), why))
    faults = texts([ATTACKS.hindrance(state, figure, weapon)]) or texts(shots.blast_faults(state, figure, at_mm))
    friends = [each.name for each in caught if each.side == figure.side]
    lines = (*faults, *([f"It covers {listed(friends)} too!"] if friends else ()), *shots.template_note(state))
    fire = Button(
        "Fire", Action(Act.SHOOT, figure.name, tool=weapon.name, at_mm=at_mm), counted(len(caught), "model"), True
    )
    return Focus(
        "", lines, shapes=(Shape("blast", rings(area)),), targets=tuple(found), buttons=() if faults else (fire,)
    )


def melee_facts(state: GameState, strike: Strike) -> tuple[str, ...]:
    """Describe a melee, assuming that every model that can support does so."""
    attacker, defender = state.figures[strike.attacker], state.figures[strike.target]
    teams = support.everyone(state, attacker, defender)
    own, other = (melee.combatant(state, teams, team, strike.manner) for team in (0, 1))
    facts = [f"{counted(own.stones + own.oran, 'stone')} against {other.stones + other.oran}"]
    if is_wild(defender):
        facts.append(f"kill {percent(melee.chances(state, own, other, melee.best_mix(state, own, other))[0])}")
    facts += [f"{listed(each.name for each in teams[0][1:])} may support"] if teams[0][1:] else []
    return (*facts, *([f"its Support: {listed(each.name for each in teams[1][1:])}"] if teams[1][1:] else ()))


def attack_button(state: GameState, strike: Strike, label: str = "") -> Button:
    action = Action(Act.ATTACK, strike.attacker, strike.target)
    return Button(
        label or strike.manner or "Attack", action, " · ".join(melee_facts(state, strike)) if label else "", not label
    )


def melee_targets(state: GameState, figure: Figure) -> tuple[Target, ...]:
    """Return the enemies that the model can fight, then the nearest others, with whether a move would reach them."""
    is_its_go = state.rules.phase == "combat" and figure.side == whose_go(state) and not state.is_waiting
    found = []
    for strike in combat_phase.strikes_of(state, figure):
        why = "These are the stones if all support who can."
        if not is_its_go:
            why += " It is fought in a Combat Phase."
        helpers = support.everyone(state, figure, state.figures[strike.target])
        shapes = tuple(
            Shape("path", line_mm=(f.at_mm, helpers[1 - n][0].at_mm)) for n in (0, 1) for f in helpers[n][1:]
        )
        buttons = (attack_button(state, strike),) if is_its_go else ()
        badge, facts = strike.manner or "contact", melee_facts(state, strike)
        found.append(Target(strike.target, "clear", badge, facts, (why,), shapes=shapes, buttons=buttons))
    listed_already = {target.figure for target in found}
    near = [foe for foe in foes(state, figure)[:NEAREST] if foe.name not in listed_already]
    approaches = (_approach(state, figure, foe) for foe in near)
    return (*found, *(each for n, each in enumerate(approaches) if each.line_mm or n < 2))


def _approach(state: GameState, figure: Figure, foe: Figure) -> Target:
    gap, active = inches(apart_mm(figure, foe)), activation.current(state, figure)
    is_fresh = active.from_mm == figure.at_mm and not active.moved_mm and not activation.cannot_act(state, figure)
    stride = computed_moves.into_contact(state, figure, foe, active.allowance_mm) if is_fresh else None
    if stride is None:
        return Target(foe.name, "far", "", (f"{gap} away",), ())
    how = f"reached in {inches(stride.route.cost_mm)}" + (", cautiously" if stride.cautious else "")
    return Target(
        foe.name, "clear", gap, (how,), ("Move the miniature into contact to engage it.",), stride.route.points_mm
    )
