from engine.core.action import Action
from engine.games.borrowed_time import sheet
from tests.engine.free_table import FreeTable

RAMIREZ, ANYA = "Officer Ramirez", "Dr. Anya Sharma"
END = Action("end-turn")


class Street(FreeTable):
    def __init__(self, *things, **more):
        super().__init__("borrowed-time", *things, **more)

    @property
    def rules(self):
        return self.state.rules

    def left(self, name):
        return sheet.wounds_left(self.state, self[name])

    def points(self, name):
        return self[name].count(sheet.POINTS)

    def hurt(self, name, wounds):
        self.state.put(self[name].adding(sheet.WOUNDS, wounds))
        return self

    def give(self, name, *cards):
        self.state.put(self[name].noting(sheet.CARDS, self[name].noted(sheet.CARDS) + cards))
        return self

    def amend(self, **changes):
        sheet.amend(self.state, **changes)
        return self

    def attack(self, name, target, weapon, *answers):
        return self.act(Action("attack", name, target, weapon), *answers)

    def next_round(self, *answers):
        self.act(END, *answers)
        return self.act(Action("confirm")) if self.state.orders else self
