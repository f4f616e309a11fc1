from collections import Counter

from msgspec import structs

from engine.core.action import Action
from engine.games.zeds_and_ragers.data.custom import catalogue
from engine.games.zeds_and_ragers.rules.combat import shots
from engine.games.zeds_and_ragers.state import has, player_sides, pool, set_count, set_markers
from tests.engine import free_table
from tests.engine.free_table import FreeTable

INCH = 25.4
DONE, CONFIRM, END = Action("end-activation"), Action("confirm"), Action("end-turn")
JOE = {"level": "Average Joe", "firearms": 12, "archery": 12, "spot": 12, "parry": 10, "dodge": 8}
JOE |= {"vs_zed": 14, "vs_rager": 10, "vs_average_joe": 10, "gear": ["Pistol", "Axe"]}


def mm(*inches):
    return tuple(each * INCH for each in inches)


def box(kind, xs, ys, name="", height_mm=None):
    return structs.replace(free_table.box(kind, mm(*xs), mm(*ys), name), height_mm=height_mm)


def line(kind, *points, name=""):
    return free_table.line(kind, *(mm(*point) for point in points), name=name)


def mark(kind, x, y, name=""):
    return free_table.mark(kind, *mm(x, y), name)


def refused_for(refusal, kind, **facts):
    """Return whether one of the refusal's causes is of this kind and has these facts."""
    return any(cause.kind is kind and facts.items() <= dict(cause.facts).items() for cause in refusal.causes)


class Town(FreeTable):
    """Places are in inches. The profile "Joe" has test skills, which `joe` changes."""

    def __init__(self, *things, joe=(), scenario=None, switches=(), homebrew=(), miniatures=None, **figures):
        homebrew = {"profiles": {"Joe": JOE | dict(joe)}} | dict(homebrew)
        placed = {name: (profile, *mm(x, y), *side) for name, (profile, x, y, *side) in figures.items()}
        settings = {"scenario": scenario, "switches": switches, "homebrew": homebrew, "miniatures": miniatures}
        super().__init__("zeds-and-ragers", *things, **settings, **placed)

    @property
    def wanted(self):
        return self.state.pending and self.state.pending.request.label

    def begin(self, survivors=9, zombies=9):
        """Start with real dice, and then with these pools."""
        sides = player_sides(self.state)
        sizes = Counter(figure.side for figure in self.state.figures.values())
        self.start(*((6,) * sizes[side] for side in sides), (6, 6, 6))
        return self.amend(pools=dict.fromkeys(sides, survivors) | {"zombies": zombies})

    def marked(self, name, *markers):
        set_markers(self.state, name, *markers)
        return self

    def counted(self, name, counter, value):
        set_count(self.state, name, counter, value)
        return self

    def stood_on(self, name, piece):
        self.state.put(structs.replace(self[name], on=piece))
        return self

    def has(self, name, marker):
        return has(self[name], marker)

    def pool(self, side="survivors"):
        return pool(self.state, side)

    def go(self, name, x, y, *answers):
        return self.move(name, *mm(x, y), *answers)

    def cannot_go(self, name, x, y):
        return self.refusal(Action("move", name, at_mm=free_table.at(*mm(x, y))))

    def is_at(self, name, x, y):
        return self.where(name) == mm(x, y)

    def attack(self, name, target, weapon, *answers, aim=0):
        return self.act(Action("attack", name, target, weapon, numbers=(aim,)), *answers)

    def judge(self, name, target, weapon, aim=0):
        used = catalogue(self.state.homebrew).weapons[weapon]
        return shots.judge(self.state, self[name], self[target], used, aim)

    def next_turn(self, *answers):
        """Up to the next turn's first roll, with no AP left for the zombies."""
        self.state.orders = ()
        return self.amend(phase="upkeep").act(Action("close-enough", numbers=(127,)), *answers)
