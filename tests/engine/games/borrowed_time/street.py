from engine.core.action import Action
from engine.games.borrowed_time import state as game_state
from engine.games.borrowed_time.state import CARDS, POINTS, WOUNDS, wounds_left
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
        return wounds_left(self.state, self[name])

    def points(self, name):
        return self[name].count(POINTS)

    def hurt(self, name, wounds):
        self.state.put(self[name].adding(WOUNDS, wounds))
        return self

    def give(self, name, *cards):
        self.state.put(self[name].noting(CARDS, self[name].noted(CARDS) + cards))
        return self

    def amend(self, **changes):
        game_state.amend(self.state, **changes)
        return self

    def attack(self, name, target, weapon, *answers):
        return self.act(Action("attack", name, target, weapon), *answers)

    def next_round(self, *answers):
        self.act(END, *answers)
        return self.act(Action("confirm")) if self.state.orders else self
