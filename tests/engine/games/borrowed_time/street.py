from engine.core.action import Action
from engine.games.borrowed_time.state import CARDS, POINTS, WOUNDS, Act, wounds_left
from tests.engine.free_table import FreeTable

RAMIREZ, ANYA = "Officer Ramirez", "Dr. Anya Sharma"
END = Action(Act.END_TURN)


class Street(FreeTable):
    def __init__(self, *things, **more):
        super().__init__("borrowed-time", *things, **more)

    def why_not(self, action):
        return [cause.kind for cause in self.refusal(action).causes]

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

    def attack(self, name, target, weapon, *answers):
        return self.act(Action(Act.ATTACK, name, target, weapon), *answers)

    def next_round(self, *answers):
        self.act(END, *answers)
        return self.act(Action(Act.CONFIRM)) if self.state.orders else self
