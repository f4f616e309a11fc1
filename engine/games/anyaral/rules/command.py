"""The chain of command.

Nobody has to declare it. Players just act with models, in any order, and each is allowed if some chain, measured as the
table stood when the counter was drawn, could have selected them all.
"""

from collections.abc import Iterable, Sequence

from engine.core.kit.ground.battlefield import apart_mm
from engine.core.state import Figure
from engine.games.anyaral.data import book
from engine.games.anyaral.rules import forces
from engine.games.anyaral.state import ACTIVATED, RIDES, CommandSnapshot, GameState, is_a, marked, profile_of, within

Chain = dict[str, str]  # each model, and the leader that selects it; none for the first


def is_leader(state: GameState, figure: Figure) -> bool:
    return profile_of(state, figure).leadership != book.NO_LEADERSHIP


def commands(state: GameState, leader: Figure, other: Figure) -> bool:
    profile = profile_of(state, leader)
    if leader.name == other.name or leader.side != other.side or not is_leader(state, leader):
        return False
    if not within(state, apart_mm(leader, other), profile.command):
        return False
    if profile.leadership == "Beast Handler" and not is_a(state, other, "Beast"):
        return False
    is_ally = forces.CREATURES not in (profile.culture, profile_of(state, other).culture)
    return (profile.leadership == "Commander" and is_ally) or forces.are_friends(state, leader, other)


def muster(state: GameState, side: str) -> CommandSnapshot:
    own = (each for each in state.figures.values() if each.side == side and not is_a(state, each, "Object"))
    fresh = {each.name: each for each in own if not marked(each, ACTIVATED)}
    leaders = [each for each in fresh.values() if is_leader(state, each)]
    return CommandSnapshot(
        {name: tuple(each.name for each in leaders if commands(state, each, figure)) for name, figure in fresh.items()},
        {each.name: profile_of(state, each).selects or 0 for each in leaders},
        {each.name: each.at_mm for each in leaders},
        {name: vehicle for name, each in fresh.items() for vehicle in each.noted(RIDES) if vehicle in fresh},
    )


def chain_with(state: GameState, *names: str) -> Chain | None:
    """Find a short chain that selects these models and all that have acted. Crew are selected with their vehicle."""
    ranks = state.rules.muster
    if ranks is None or any(name not in ranks.above for name in names):
        return None
    wanted = list(dict.fromkeys(ranks.riders.get(n, n) for n in (*state.rules.acted, *names) if n in ranks.above))
    if len(wanted) < 2:
        return dict.fromkeys(wanted, "")
    lines = [_superiors(ranks, name) for name in wanted]
    roots = sorted(set.intersection(*lines) & ranks.room.keys(), key=lambda name: (name not in wanted, name))
    links = sorted(set.union(*lines) - set(wanted))
    for first_links in ((), *((link,) for link in links)):
        grown = (_grow(ranks, root, wanted, first_links, links) for root in roots)
        if chain := min(filter(None, grown), key=len, default=None):
            return chain
    return None


def _superiors(ranks: CommandSnapshot, name: str) -> set[str]:
    """Return the model and every leader that could select it, directly or through others."""
    found = [name]
    for each in found:
        found += [leader for leader in ranks.above[each] if leader not in found]
    return set(found)


def _grow(
    ranks: CommandSnapshot, root: str, wanted: list[str], first_links: Sequence[str], links: list[str]
) -> Chain | None:
    """Build a chain from `root`. Leaders that have not acted are added as links, and dropped if they select nobody."""
    chain = {root: ""}
    while left := sorted((name for name in wanted if name not in chain), key=lambda name: name not in ranks.room):
        useful = sorted(links, key=lambda link: not any(link in ranks.above[name] for name in left))
        if not _attach_one(ranks, chain, (*first_links, *left, *useful)):
            return None
    while idle := [name for name in chain if name not in wanted and name not in chain.values()]:
        del chain[idle[0]]
    return chain


def _attach_one(ranks: CommandSnapshot, chain: Chain, names: Iterable[str]) -> bool:
    return any(name not in chain and _attach(ranks, chain, name, set()) for name in names)


def _attach(ranks: CommandSnapshot, chain: Chain, name: str, tried: set[str]) -> bool:
    """Try to put a model under a leader in the chain. A full leader may hand one of its followers to another."""
    for leader in ranks.above[name]:
        if leader in chain and leader not in tried and not _answers_to(chain, leader, name):
            tried.add(leader)
            led, trial = [each for each, above in chain.items() if above == leader], chain | {name: leader}
            if len(led) < ranks.room[leader] or any(_attach(ranks, trial, each, tried) for each in led):
                chain.update(trial)
                return True
    return False


def _answers_to(chain: Chain, name: str, leader: str) -> bool:
    while name and name != leader:
        name = chain[name]
    return bool(name)
