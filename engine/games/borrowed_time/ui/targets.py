"""Show the targets of a Survivor's weapon, with the buttons that attack them."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import structs

from engine.core.action import Action
from engine.core.events import texts
from engine.core.kit.combat.shots import Blast
from engine.core.kit.figures import spot
from engine.core.kit.ground.battlefield import apart_mm, base_of
from engine.core.kit.ui.cards import Cards, blast_shapes, obstacle_shapes, usual_facts, with_throw
from engine.core.state import Figure
from engine.core.view import Button, Focus, Shape, Target
from engine.core.words import counted, inches, listed, percent
from engine.games.borrowed_time.data.book import Weapon
from engine.games.borrowed_time.rules.board import board_of
from engine.games.borrowed_time.rules.combat import casualties, shots
from engine.games.borrowed_time.rules.combat.dice import chance_of
from engine.games.borrowed_time.rules.combat.rulings import ATTACKS
from engine.games.borrowed_time.rules.combat.shots import Shot
from engine.games.borrowed_time.state import Act, GameState, Rules, has, items, shots_left, survivors
from engine.geometry.bases import Base, outline
from engine.geometry.plane import Point

COVER_LABELS = {shots.NO_COVER: "No cover", shots.LIGHT_COVER: "Light cover", shots.HEAVY_COVER: "Heavy cover"}


class _Cards(Cards[Rules, Weapon, Shot]):
    def weapon_detail(self, state: GameState, figure: Figure, weapon: Weapon) -> str:
        if weapon.kind == "melee":
            dice = counted(shots.fight_dice(state, figure, weapon), "die", "dice")
            return f"{dice} · contact{' · noisy' if weapon.heat else ''}"
        if weapon.kind == "thrown":
            return f"{inches(weapon.range_mm)} · {items(figure).count(weapon.name)} left"
        left = shots_left(figure, weapon)
        return f"{inches(weapon.range_mm)} · {counted(left, 'shot')}" if left > 0 else "empty"

    def verb(self, shot: Shot) -> str:
        return "attack" if shot.weapon.kind == "melee" else "shoot"

    def button_detail(self, state: GameState, shot: Shot) -> str:
        heat = f", Heat +{shot.weapon.heat}" if shot.weapon.heat else ""
        return f"{counted(shot.dice, 'die', 'dice')}, kill {percent(shots.kill_chance(state, shot))}{heat}"

    def calls(self, state: GameState, shot: Shot) -> dict[str, str]:
        if shot.faults:
            return {shots.NO_COVER: "Attack anyway"} if shot.dice + shot.penalty > 1 else {}
        grades = shots.COVER_CALLS[: 2 if shot.weapon.kind == "melee" else 3]
        called = {grade: shots.judge(state, shot.attacker, shot.target, shot.weapon, grade) for grade in grades}
        return {g: COVER_LABELS[g] for g, s in called.items() if s.dice and s.penalty != shot.penalty and not s.faults}

    def facts(self, state: GameState, shot: Shot, odds: Fraction | None) -> Sequence[str]:
        if shot.weapon.kind == "melee":
            facts = usual_facts(shot, odds, too_far="not in contact")
        else:
            facts = usual_facts(shot, odds, f"cover -{shot.penalty}" if shot.penalty else "")
        friends = [each.name for each in _burst(state, shot.target).caught if each.side == shot.attacker.side]
        return *facts, f"bursts over {listed(friends)}" if friends else ""

    def shapes(self, state: GameState, shot: Shot) -> list[Shape]:
        in_the_way = obstacle_shapes([shot.cover]) if shot.cover else obstacle_shapes(*shot.blockers)
        return in_the_way + blast_shapes(_burst(state, shot.target))


CARDS = _Cards(ATTACKS)


def friend_buttons(state: GameState, figure: Figure, weapon: Weapon) -> tuple[Button, ...]:
    """Return a button for each Survivor of the figure's own side whom it can attack."""
    friends = (each for each in survivors(state) if each.side == figure.side and each.name != figure.name)
    open_shots = ATTACKS.open_shots(state, figure, weapon, friends)
    return tuple(Button(shot.target.name, shot.action(), CARDS.button_detail(state, shot)) for shot in open_shots)


def pump_buttons(state: GameState, figure: Figure, gun: Weapon) -> tuple[Button, ...]:
    for piece in casualties.pumps(state) if gun.kind == "gun" and not ATTACKS.hindrance(state, figure, gun) else ():
        if not (shot := shots.judge_piece(state, figure, piece, gun)).faults:
            caught = {
                f.name
                for p in casualties.linked_pumps(state, piece.name)
                for f in casualties.under_blast(state, p.body, casualties.PUMPS_MM, "")[0]
            }
            detail = f"{percent(chance_of(1, shot.dice))}; catches {listed(sorted(caught)) if caught else 'nobody'}"
            return (Button("Shoot the pumps", Action(Act.ATTACK, figure.name, piece.name, gun.name), detail),)
    return ()


def throw_preview(state: GameState, figure: Figure, weapon: Weapon, at_mm: Point, card: Focus) -> Focus:
    """Return the card with the preview of a throw at a place."""
    centre, level = Base(at_mm, 0), board_of(state).level_at(at_mm)
    caught, shielded = casualties.under_blast(state, centre, weapon.radius_mm, level)
    hindered, faults = ATTACKS.hindrance(state, figure, weapon), shots.throw_faults(state, figure, weapon, at_mm)
    friends = [each.name for each in caught if each.side == figure.side]
    lines = [f"{inches(apart_mm(figure, spot(at_mm)))} away. It catches {counted(len(caught), 'figure')}."]
    lines += [f"It would hit {listed(friends)} too!"] if friends else []
    lines += ["It would set off the pumps!"] if casualties.pumps_within(state, centre, weapon.radius_mm, level) else []
    action = Action(Act.ATTACK, figure.name, tool=weapon.name, at_mm=at_mm, call=shots.ALLOW if faults else "")
    button = Button("Throw it anyway" if faults else "Throw it", action, f"Heat +{weapon.heat}", primary=not faults)
    card = structs.replace(card, lines=(*texts((hindered, *faults)), *lines), buttons=() if hindered else (button,))
    blast = Blast([outline(centre, weapon.radius_mm)], caught, shielded)
    marked = (_caught(state, weapon, each) for each in caught)
    return with_throw(card, (figure.at_mm, at_mm), blast, marked, "A wall shields it (house rule).")


def _caught(state: GameState, weapon: Weapon, figure: Figure) -> Target:
    if not weapon.dice:
        return Target(figure.name, "caught", "fire", ("in the fire",), ("It takes 1 Wound when it next acts (book).",))
    odds = percent(chance_of(shots.successes_to_fell(state, figure), weapon.dice))
    return Target(figure.name, "caught", odds, (f"kill {odds}",), (f"It takes a {weapon.dice}-die attack (book).",))


def _burst(state: GameState, figure: Figure) -> Blast:
    """Return the blast that the figure's death would set off, if it is a Bloater."""
    if not has(state, figure, "Explosive Demise"):
        return Blast()
    base, level = base_of(figure), board_of(state).level_of(figure)
    caught, _ = casualties.under_blast(state, base, casualties.BLOATER_MM, level)
    return Blast([outline(base, casualties.BLOATER_MM)], caught) if caught else Blast()
