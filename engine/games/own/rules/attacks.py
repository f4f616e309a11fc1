"""Make an attack: by the file's dice, or by the result that players tap."""

from engine.core.action import RefusedError
from engine.core.counting import Counting
from engine.core.state import Figure, Harm, Option, amend
from engine.games.own.messages import Told, Why
from engine.games.own.rules import activation, harm
from engine.games.own.rules.book import Arm, Book
from engine.games.own.rules.shots import OwnShot, needed_to_hit, needed_to_save
from engine.games.own.rules.templates import blast_at, landing_mm
from engine.games.own.state import ATTACKS, KILL, MISS, Blow, GameContext, Noise, uses_counter
from engine.geometry.plane import Point

ATTACK, ENEMY_ATTACK, SAVE = "attack", "enemy-attack", "save"
MOST_WOUNDS_OFFERED = 5  # more are given from the figure's card


def results_for(book: Book, victim: Figure) -> dict[str, Option]:
    """Return the results that players may tap, by an attack's `call`."""
    wounds = range(1, min(book.wounds_left(victim), MOST_WOUNDS_OFFERED + 1))
    return {
        MISS: Option.of(Told.UNHARMED_OPTION()),
        **{str(count): Option.of(Told.WOUNDS_OPTION(wounds=count)) for count in wounds},
        KILL: Option.of(Told.KILLED_OPTION()),
    }


def strike(book: Book, ctx: GameContext, shot: OwnShot, result: str = "") -> Harm | None:
    """Make the attack, and return its harm, or None if the players have yet to say."""
    _use(book, ctx, shot.attacker, shot.weapon, shot.attacker.at_mm)
    if book.by_dice or not result:
        return _land(book, ctx, shot.attacker, shot.target, shot.weapon, min(shot.needs, book.file.die))
    if result not in results_for(book, shot.target):
        raise RefusedError(Why.NO_SUCH_RESULT())
    ctx.emit(Told.ATTACKED(figure=shot.attacker.name, target=shot.target.name, weapon=shot.weapon.name))
    return harm.wound(book, ctx, shot.target, _wounds_of(book, shot.target, result), shot.weapon.numbers.inflicts)


def fire_template(
    book: Book, ctx: GameContext, attacker: Figure, arm: Arm, at_mm: Point
) -> list[tuple[Figure, Harm | None]]:
    """Attack everyone whom it catches, with no cover, and return what came of each."""
    at_mm = landing_mm(book, ctx, attacker, arm, at_mm)
    caught, needs = blast_at(book, ctx.state, attacker, arm, at_mm).caught, needed_to_hit(book, attacker, arm)
    _use(book, ctx, attacker, arm, at_mm if arm.numbers.blast else attacker.at_mm)
    if not caught:
        ctx.emit(Told.NOBODY_CAUGHT(weapon=arm.name), loud=True)
    return [(victim, _land(book, ctx, attacker, victim, arm, min(needs, book.file.die))) for victim in caught]


def settle_owed(book: Book, ctx: GameContext) -> None:
    """Ask for the results of all the attacks on one victim at once, so that a mob costs one tap."""
    owed = ctx.state.rules.owed
    blows = [blow for blow in owed if blow.victim == owed[0].victim]
    if victim := ctx.state.figures.get(owed[0].victim):
        results, attackers = results_for(book, victim), list(dict.fromkeys(blow.attacker for blow in blows))
        question = Told.ASK_RESULT(attackers=attackers, one=len(attackers) == 1, target=victim.name)
        result = list(results)[ctx.choose(question, list(results.values()), figure=victim.name, default=1)]
        weapons = [book.file.weapons[blow.weapon] for blow in blows if blow.weapon in book.file.weapons]
        inflicts = next((weapon.inflicts for weapon in weapons if weapon.inflicts), "")
        harm.wound(book, ctx, victim, _wounds_of(book, victim, result), inflicts, attackers[0])
    amend(ctx.state, owed=tuple(blow for blow in owed if blow not in blows))


def _use(book: Book, ctx: GameContext, attacker: Figure, arm: Arm, heard_at_mm: Point) -> None:
    state = ctx.state
    activation.spend(state, attacker.name, ATTACKS)
    if arm.numbers.uses:
        state.put(state.figures[attacker.name].adding(uses_counter(arm.name), 1))
    for name, condition in book.states(attacker).items():
        if condition.unseen:
            harm.end_state(ctx, attacker.name, name)
    if arm.numbers.noise and not book.is_automatic(attacker):
        amend(state, noises=(*state.rules.noises, Noise(heard_at_mm, book.mm(state, arm.numbers.noise), state.turn)))


def _land(book: Book, ctx: GameContext, attacker: Figure, victim: Figure, arm: Arm, needs: int) -> Harm | None:
    if not book.by_dice:
        amend(ctx.state, owed=(*ctx.state.rules.owed, Blow(attacker.name, victim.name, arm.name)))
        return None
    label, die = Told.HIT_ROLL(figure=attacker.name, target=victim.name, weapon=arm.name), book.file.die
    kind = ENEMY_ATTACK if book.is_automatic(attacker) else ATTACK
    faces = ctx.roll(kind, label, arm.numbers.dice, die, needs, by=attacker.name, counting=Counting())
    hits, victim = sum(face >= needs for face in faces), ctx.state.figures[victim.name]
    if hits and (save := needed_to_save(book, victim, arm)):
        label, counting = Told.SAVE_ROLL(figure=victim.name), Counting("save", "saves")
        hits -= sum(face >= save for face in ctx.roll(SAVE, label, hits, die, save, by=victim.name, counting=counting))
    return harm.wound(book, ctx, victim, hits * arm.numbers.damage, arm.numbers.inflicts, attacker.name)


def _wounds_of(book: Book, victim: Figure, result: str) -> int:
    return book.wounds_left(victim) if result == KILL else 0 if result == MISS else int(result)
