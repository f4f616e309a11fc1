"""A game on free ground, played with real dice. Places are counted from the middle of the table."""

import pytest

from engine.core.action import Action, Question, RefusedError
from engine.core.context import Context
from engine.core.position import Mark, Placement, Position
from engine.core.scenario.loading import set_out
from engine.core.session.step import step
from engine.core.state import amend
from engine.games import find
from storage.shapes import Mat, Terrain
from tests.engine.answering import give, take

MAT, MIDDLE_MM = Mat(2000, 2000), 1000


def at(x, y):
    return MIDDLE_MM + x, MIDDLE_MM + y


def box(kind, xs, ys, name=""):
    (west, east), (south, north) = xs, ys
    return Terrain(kind, name, outline_mm=(at(west, south), at(east, south), at(east, north), at(west, north)))


def line(kind, *points, name=""):
    return Terrain(kind, name, line_mm=tuple(at(*point) for point in points))


def mark(kind, x, y, name=""):
    return Mark(kind, at(x, y), name)


class FreeTable:
    """Each figure is `name=(profile, x, y)`, with its side as a fourth if need be."""

    def __init__(self, game_id, *things, scenario=None, switches=(), homebrew=None, miniatures=None, **figures):
        self.game, self.lines = find(game_id), []
        position = Position(
            game_id,
            MAT,
            tuple(thing for thing in things if isinstance(thing, Terrain)),
            tuple(Placement(p, name, at_mm=at(x, y), side="".join(side)) for name, (p, x, y, *side) in figures.items()),
            tuple(thing for thing in things if isinstance(thing, Mark)),
            switches=switches,
            miniatures=miniatures,
            scenario=scenario or {},
            homebrew=homebrew or {},
        )
        self.state = set_out(self.game, position, "position")

    def __getitem__(self, name):
        return self.state.figures[name]

    def __contains__(self, name):
        return name in self.state.figures

    @property
    def rules(self):
        return self.state.rules

    @property
    def asked(self):
        return self.state.pending.request

    @property
    def told(self):
        return " ".join(each.text for each in self.lines)

    def start(self, *answers):
        self.state.by_hand = tuple(self.game.roll_kinds)
        return self.act(Action("start"), *answers)

    def act(self, action, *answers):
        """Take the action with these answers, and keep the lines that it logs."""
        self.state, self.lines = take(self.game, self.state, action, *answers)
        return self

    def then(self, *answers):
        """Give more answers, and keep only the lines that they log."""
        self.state, self.lines = give(self.game, self.state, *answers)
        return self

    def events(self, kind):
        """Return the facts of each event of one kind that the last step logged."""
        return [each.facts for each in self.lines if each.event == kind.id]

    def amend(self, **changes):
        amend(self.state, **changes)
        return self

    def move(self, name, x, y, *answers):
        return self.act(Action("move", name, at_mm=at(x, y)), *answers)

    def refusal(self, action):
        with pytest.raises(RefusedError) as refused:
            step(self.game, self.state, action)
        return refused.value

    def focus(self, name, tool="", at_mm=None):
        return self.game.presenter.focus(self.state, "host", Question(name, tool, at_mm))

    def buttons(self, name):
        focus = self.focus(name)
        return {b.label: b.action for b in (*focus.buttons, *(b for menu in focus.menus for b in menu.buttons))}

    def press(self, name, label, *answers):
        return self.act(self.buttons(name)[label], *answers)

    def where(self, name):
        return pytest.approx(tuple(axis - MIDDLE_MM for axis in self[name].at_mm), abs=0.02)

    def shot(self, shooter, target, weapon=None):
        return self.game.combat.rule_shot(self.state, self[shooter], self[target], weapon)

    def blast(self, weapon, x, y, thrower=None):
        return self.game.combat.rule_blast(self.state, weapon, thrower and self[thrower], at(x, y))

    def enemy_moves(self):
        play = Context(self.state)
        self.game.combat.rule_enemy(play)
        self.state = play.state
        return self
