"""List a Survivor's targets for one weapon, with the buttons that spot or attack each."""

from fractions import Fraction

from msgspec import structs

from engine.core.action import Action
from engine.core.events import texts
from engine.core.kit.combat.shots import ALLOW
from engine.core.kit.ui.cards import Cards, blast_shapes, obstacle_shapes, odds_text, with_throw
from engine.core.state import Figure
from engine.core.view import Button, Focus, Shape, Target
from engine.core.words import counted, inches, listed, percent
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import Weapon
from engine.games.zeds_and_ragers.messages import Term
from engine.games.zeds_and_ragers.rules.activation import cannot_pay
from engine.games.zeds_and_ragers.rules.combat import blasts, modifiers, shots
from engine.games.zeds_and_ragers.rules.combat.attacks import cannot_attack, price
from engine.games.zeds_and_ragers.rules.combat.rulings import ATTACKS
from engine.games.zeds_and_ragers.rules.combat.shots import Shot
from engine.games.zeds_and_ragers.rules.combat.sight import blockers
from engine.games.zeds_and_ragers.rules.skills import Check
from engine.games.zeds_and_ragers.state import MOVING, PRONE, USELESS, Act, GameState, Rules, are_foes, has, is_within
from engine.geometry.plane import Point

AIMS = range(book.MOST_AIM + 1)


class _Cards(Cards[Rules, Weapon, Shot]):
    def weapon_detail(self, state: GameState, figure: Figure, weapon: Weapon) -> str:
        if weapon.name in figure.noted(USELESS):
            return {"empty": "empty", "string": "no string"}.get(weapon.mishap, "no fuel")
        reach = shots.range_of(state, weapon)
        parts = shots.damage_of(weapon, weapon.dice), f'{reach:g}"' if reach else "", weapon.noise.replace("none", "")
        return " · ".join(filter(None, parts))

    def verb(self, shot: Shot) -> str:
        if shot.must_spot:
            return "spot"
        return "strike" if shot.weapon.kind == "melee" else "shoot"

    def buttons(self, state: GameState, shot: Shot, who: str = "") -> list[Button]:
        """Return a button for each amount of aim that the attacker can pay for."""
        figure, foe, weapon, found = shot.attacker, shot.target, shot.weapon, []
        for aim in AIMS:
            points = 1 + aim if shot.must_spot else price(figure, weapon, aim)
            if cannot_pay(state, figure, points):
                break
            if shot.must_spot:
                check = modifiers.spotting(state, figure, foe, aim)
                odds, action = check.chance, Action(Act.SPOT, figure.name, foe.name, numbers=(aim,))
            else:
                aimed = shots.judge(state, figure, foe, weapon, aim) if aim else shot
                check, odds, action = aimed.check, shots.kill_chance(state, aimed), shot.action(aim)
            told = "" if odds is None else f" · {'spot' if shot.must_spot else 'kill'} {percent(odds)}"
            detail = f"{points} AP · {_needs(check, marked=bool(who))}{told}"
            label = f"Aim +{2 * aim}" if aim else self.label(shot, who)
            found.append(Button(label, action, detail, primary=not (aim or who)))
        return found

    def calls(self, state: GameState, shot: Shot) -> dict[str, str]:
        if shot.faults:
            return {ALLOW: "Attack anyway"}
        covers = [cover for cover in book.COVERS if cover != shot.cover and shot.weapon.is_missile]
        spotted = {ALLOW: "It is spotted: shoot"} if shot.must_spot else {}
        return spotted | {cover: f"{cover.capitalize()} cover" for cover in covers}

    def facts(self, state: GameState, shot: Shot, odds: Fraction | None) -> list[str]:
        if shot.faults:
            return [inches(shot.gap_mm), _fault_label(shot)]
        cover, spot = f"{shot.cover} cover" if shot.is_obscured else "", "spot first" if shot.must_spot else ""
        markers = (marker for marker in (MOVING, PRONE) if has(shot.target, marker))
        others = (f"also {each.name}" for each in shot.bystanders)
        return [inches(shot.gap_mm), cover, spot, *markers, _needs(shot.check), *others]

    def shapes(self, state: GameState, shot: Shot) -> list[Shape]:
        pieces = shot.seen.crossed[:1] if shot.line_mm else blockers(state, shot.attacker, shot.target)
        return obstacle_shapes(pieces) + blast_shapes(shot.blast)


CARDS = _Cards(ATTACKS)


def throw_preview(state: GameState, figure: Figure, weapon: Weapon, at_mm: Point | None, card: Focus) -> Focus:
    """Return the card with the preview of a grenade thrown at a place."""
    hindered, radii = ATTACKS.hindrance(state, figure, weapon), blasts.zones(state)
    if radii is None or blasts.lacks_numbers(state):
        enter = Button("Enter its numbers", Action(Act.ENTER_GRENADE), "From your rulebook, once", primary=True)
        return structs.replace(
            card, lines=(hindered.text if hindered else "",), buttons=() if state.pending else (enter,)
        )
    if at_mm is None:
        return structs.replace(card, lines=texts([hindered]))
    shot, blast = shots.judge(state, figure, blasts.landing(state, at_mm), weapon), blasts.burst(state, at_mm, radii)
    friends = [each.name for each in blast.caught if not are_foes(figure, each)]
    lines = list(texts([hindered, *shot.faults, shot.check.told]))
    lines.append(
        f"It would catch {counted(len(blast.caught), 'figure')}" + (f", with {listed(friends)}!" if friends else ".")
    )
    anyway, call = (" anyway", ALLOW) if shot.faults else ("", "")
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
    odds = shots.grenade_chances(state, shot) or {}
    marked = [_blasted(state, shot, each, odds.get(each.name), radii[0]) for each in blast.caught]
    card = structs.replace(card, lines=tuple(lines), buttons=tuple(throws))
    return with_throw(card, (figure.at_mm, at_mm), blast, marked, "Terrain hides it (our ruling).")


def _needs(check: Check, *, marked: bool = True) -> str:
    """Word the roll needed. With `marked`, say so if the skill is one of ours."""
    ours = " (ours)" if marked and check.source == "ours" else ""
    return "asks for the skill" if check.at_most is None else f"needs {check.at_most}{ours}"


def _blasted(state: GameState, shot: Shot, figure: Figure, odds: Fraction | None, kill_inches: float) -> Target:
    dice, sides, _ = blasts.damage_dice(state, shot.weapon, shot.target.at_mm, figure)
    kill, zone = odds_text(odds), "kill" if is_within(state, shot.target, figure, kill_inches) else "danger"
    why = f"If the throw lands there, it takes {dice}d{sides} (book).", shots.THROW_COUNTED
    return Target(figure.name, "caught", kill, (f"{zone} zone", f"kill {kill}"), why)


def _fault_label(shot: Shot) -> str:
    if shot.sight == "blocked":
        return "out of sight"
    if shot.in_range:
        return "cannot shoot in melee"
    return "not in contact" if shot.weapon.kind == "melee" else "out of range"
