"""A saved game as its battle report tells it to one seat: the table after each turn, and the heroes' deeds."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct, convert, structs

from engine.core.game import HOST, ONLOOKER, Game, Summary, is_hidden
from engine.core.log import Hurt, Line
from engine.core.messages import CoreEvent
from engine.core.session.changes import plain, restore
from engine.core.session.journal import Journal
from engine.core.session.rerolls import latest_run
from engine.core.state import Figure, State
from engine.core.view import FigureView, Shape, TableView, TerrainView, Track
from engine.core.views.building import table_view, terrain_view
from engine.core.views.deeds import Luck, inferred_hurts, luck_of, roller_of
from engine.core.views.replay import Replay
from engine.core.words import counted, listed, one_of
from engine.geometry.plane import Point


class Turn(Struct, frozen=True):
    """What happened in a turn, and the table at its end. Turn 0 is the set-up."""

    number: int
    highlights: tuple[str, ...]
    lines: tuple[Line, ...]
    terrain: tuple[TerrainView, ...]
    figures: tuple[FigureView, ...]
    shapes: tuple[Shape, ...]
    came_from_mm: dict[str, Point]  # of the figures that have moved
    deaths: tuple[Hurt, ...]
    enemies: int  # the figures that the game plays


class Hero(Struct, frozen=True):
    """A player's figure. Where figures are counters, it is a whole side, and has no `figure`."""

    name: str
    figure: FigureView | None
    kills: int
    wounds_dealt: int
    wounds_taken: int
    deaths: tuple[tuple[int, Hurt], ...]  # with the turn of each
    left_in: int | None  # the turn in which it left the table
    luck: Luck | None


class Battle(Struct, frozen=True):
    game: str
    game_title: str
    title: str
    turn_noun: str
    is_over: bool
    headline: str
    ending: str
    known_to: str  # the seat's name, while the game has secrets
    is_blind: bool  # it must hold nothing that the camera saw
    table: TableView
    tracks: tuple[Track, ...]
    turns: tuple[Turn, ...]
    heroes: tuple[Hero, ...]
    revisions: frozenset[int]  # of the actions not undone


@dataclass
class _Scene:
    """The table at a turn's end, as the seat knows it."""

    state: State[Any]
    summary: Summary
    plain_to_see: set[str]  # the figures that the seat knows for what they are


@dataclass
class _Log:
    ends: list[State[Any]] = field(default_factory=list)  # by turn
    lines: list[Line] = field(default_factory=list)
    hurts: list[tuple[int, Hurt]] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)  # all that have been on the table, as plain data
    revisions: set[int] = field(default_factory=set)


def battle_of(game: Game[Any], journal: Journal, seat: str, *, is_over: bool) -> Battle:
    """Once the game is over there are no secrets, and every seat is told what the host is."""
    seat, replay = HOST if is_over else seat, Replay(journal)
    log, told = _read(game, replay, seat), defaultdict[int, tuple[Line, ...]](tuple)
    for chapter in replay.chapters(seat):
        told[chapter.turn] += chapter.lines
    scenes, last = [_scene(game, state, seat) for state in log.ends], log.ends[-1]
    heroes = _sides(game, scenes, log) if game.stacks else _heroes(game, scenes, log)
    turns = []
    for number, scene in enumerate(scenes):
        hurts = [hurt for turn, hurt in log.hurts if turn == number]
        lines = [line for line in log.lines if line.turn == number]
        harm = [] if game.stacks else _harm_told(game, log, hurts, {hero.name for hero in heroes})
        before = scenes[max(number - 1, 0)]
        enemies = {f.name for f in scene.state.figures.values() if game.rules.is_automatic(scene.state, f)}
        arrivals = [CoreEvent.ENEMIES_CAME(count=new).text] if (new := len(enemies - set(before.state.figures))) else []
        highlights = dict.fromkeys(filter(None, (*harm, *map(game.presenter.recalled, lines), *arrivals)))
        turns.append(
            Turn(
                number,
                tuple(highlights),
                told[number],
                tuple(terrain_view(last.mat, feature) for feature in scene.state.terrain),
                scene.summary.figures,
                scene.summary.shapes,
                _came_from_mm(before, scene),
                tuple(hurt for hurt in hurts if hurt.killed),
                len(enemies),
            )
        )
    has_secrets = not is_over and bool(game.seating.blind_seats)
    return Battle(
        game=game.id,
        game_title=game.title,
        title=last.title or game.title,
        turn_noun=game.presenter.turn_noun,
        is_over=is_over,
        headline=scenes[-1].summary.headline,
        ending=next((line.text for line in reversed(log.lines) if line.loud and is_over), ""),
        known_to={**game.seating.seats(last), ONLOOKER: "Onlookers"}.get(seat, seat) if has_secrets else "",
        is_blind=is_hidden(game.seating.blind_seats, seat),
        table=table_view(game, last),
        tracks=scenes[-1].summary.tracks,
        turns=tuple(turns),
        heroes=tuple(heroes),
        revisions=frozenset(log.revisions),
    )


def _read(game: Game[Any], replay: Replay, seat: str) -> _Log:
    log, tree = _Log(), replay.tree_at(0)

    def state() -> State[Any]:
        return restore(tree, game.rules.state_type)

    log.ends += [_before_orders(state())] * tree["turn"]
    for scene, logged in enumerate(replay.actions, 1):
        lines = [line for entry in latest_run(logged) for line in entry.lines if not line.echo]
        before = plain(tree["figures"]) if lines and not any(line.event or line.hurts for line in lines) else None
        log.figures |= tree["figures"]
        turn, tree = tree["turn"], replay.tree_at(scene)
        if before and logged[0].action:
            log.hurts += [
                (turn, hurt)
                for hurt in inferred_hurts(logged[0].action, lines, tree["orders"], before, tree["figures"])
            ]
        lines = [line for line in lines if not is_hidden(line.hidden_from, seat)]
        log.lines += lines
        log.hurts += [(line.turn, hurt) for line in lines for hurt in line.hurts]
        log.revisions |= {entry.revision for entry in logged}
        if tree["turn"] > len(log.ends):
            log.ends += [_before_orders(state())] * (tree["turn"] - len(log.ends))
    log.ends.append(state())
    return log


def _before_orders(state: State[Any]) -> State[Any]:
    """Put the figures where their miniatures stand. The step that ends a turn may give the next turn's orders."""
    for order in reversed(state.orders):
        if order.kind == "remove" and order.taken:
            state.put(order.taken)
        elif order.kind == "spawn":
            state.figures.pop(order.figure, None)
        elif order.kind == "move" and order.figure in state.figures:
            state.put(structs.replace(state.figures[order.figure], at_mm=order.path_mm[0]))
    return state


def _scene(game: Game[Any], state: State[Any], seat: str) -> _Scene:
    known = game.seating.as_seen_by(state, seat)
    plain_to_see = {name for name, figure in known.figures.items() if state.figures.get(name) == figure}
    return _Scene(known, game.presenter.summary(known, seat), plain_to_see)


def _came_from_mm(before: _Scene, after: _Scene) -> dict[str, Point]:
    starts = {name: before.state.figures[name].at_mm for name in sorted(before.plain_to_see & after.plain_to_see)}
    return {name: at_mm for name, at_mm in starts.items() if at_mm != after.state.figures[name].at_mm}


def _players_figures(game: Game[Any], scenes: Sequence[_Scene]) -> Iterator[tuple[int, FigureView]]:
    for turn, scene in enumerate(scenes):
        for view in scene.summary.figures:
            figure = scene.state.figures[view.name]
            if view.name in scene.plain_to_see and not game.rules.is_automatic(scene.state, figure):
                yield turn, view


def _heroes(game: Game[Any], scenes: Sequence[_Scene], log: _Log) -> list[Hero]:
    heroes = []
    for name, (turn, view) in {view.name: (turn, view) for turn, view in _players_figures(game, scenes)}.items():
        dealt = [hurt for _, hurt in log.hurts if hurt.by == name and hurt.side != view.side]
        taken = [(when, hurt) for when, hurt in log.hurts if hurt.figure == name and hurt.side == view.side]
        heroes.append(
            Hero(
                name,
                view,
                kills=sum(hurt.killed for hurt in dealt),
                wounds_dealt=sum(hurt.wounds for hurt in dealt),
                wounds_taken=sum(hurt.wounds for _, hurt in taken),
                deaths=tuple((when, hurt) for when, hurt in taken if hurt.killed),
                left_in=turn + 1 if turn + 1 < len(scenes) else None,
                luck=_luck(log, {name}),
            )
        )
    return heroes


def _sides(game: Game[Any], scenes: Sequence[_Scene], log: _Log) -> list[Hero]:
    members = defaultdict[str, set[str]](set)
    for _, view in _players_figures(game, scenes):
        members[view.side].add(view.name)
    names = game.seating.seats(log.ends[-1])
    heroes = []
    for side, own in members.items():
        lost = tuple((turn, hurt) for turn, hurt in log.hurts if hurt.side == side and hurt.killed)
        heroes.append(Hero(names.get(side, side.upper()), None, 0, 0, 0, lost, None, _luck(log, own)))
    return heroes


def _luck(log: _Log, names: Collection[str]) -> Luck | None:
    return luck_of(line.roll for line in log.lines if line.roll and roller_of(line.roll) in names)


def _harm_told(game: Game[Any], log: _Log, hurts: Sequence[Hurt], heroes: Collection[str]) -> list[str]:
    """Sum up a turn's harm: the heroes who died, each one's kills, and the wounds of the living."""
    fallen, kills, wounds = [], defaultdict[str, list[Hurt]](list), Counter[str]()
    for hurt in hurts:
        if hurt.killed and hurt.figure in heroes:
            fallen.append(hurt)
        elif hurt.killed:
            kills[hurt.by if hurt.by in heroes else ""].append(hurt)
        elif hurt.figure in heroes:
            wounds[hurt.figure] += hurt.wounds
    dead = {hurt.figure for hurt in fallen}
    events = [
        *(CoreEvent.HERO_FELL(figure=hurt.figure, by=hurt.by) for hurt in fallen),
        *(CoreEvent.HERO_KILLED(figure=by, victims=_victims(game, log, each)) for by, each in kills.items() if by),
        *(
            CoreEvent.OTHERS_DIED(victims=_victims(game, log, each), one=len(each) == 1)
            for by, each in kills.items()
            if not by
        ),
        *(CoreEvent.HERO_WOUNDED(figure=name, wounds=count) for name, count in wounds.items() if name not in dead),
    ]
    return [event.text for event in events]


def _victims(game: Game[Any], log: _Log, hurts: Sequence[Hurt]) -> str:
    trees = (log.figures.get(hurt.figure) for hurt in hurts)
    nouns = [game.presenter.noun(convert(tree, Figure)) if tree else "" for tree in trees]
    named = [hurt.figure for hurt, noun in zip(hurts, nouns, strict=True) if not noun]
    return listed(
        [*named, *(counted(n, noun) if n > 1 else one_of(noun) for noun, n in Counter(nouns).items() if noun)]
    )
