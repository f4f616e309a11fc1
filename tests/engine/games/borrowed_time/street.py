from engine.core.action import Action
from engine.core.session.step import step
from engine.core.state import amend
from engine.games.borrowed_time.state import CARDS, POINTS, WOUNDS, Act, wounds_left
from tests.engine.free_table import FreeTable

RAMIREZ, ANYA = "Officer Ramirez", "Dr. Anya Sharma"
END = Action(Act.END_TURN)


class Street(FreeTable):
    def __init__(self, *things, **more):
        super().__init__("borrowed-time", *things, **more)
        self.lines = []

    def act(self, action, *answers):
        """Take an action and answer its requests, keeping the lines that it logs."""
        self.state, self.lines = step(self.game, self.state, action)
        for answer in answers:
            if isinstance(answer, str):
                index = [option.label for option in self.state.pending.request.options].index(answer)
                reply = Action(Act.ANSWER, numbers=(index,))
            else:
                reply = Action(Act.ROLL, numbers=answer)
            self.state, more = step(self.game, self.state, reply)
            self.lines += more
        return self

    def events(self, kind):
        """Return the facts of each event of one kind that the last action logged."""
        return [line.facts for line in self.lines if line.event == kind.id]

    def why_not(self, action):
        return [cause.kind for cause in self.refusal(action).causes]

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
        amend(self.state, **changes)
        return self

    def attack(self, name, target, weapon, *answers):
        return self.act(Action(Act.ATTACK, name, target, weapon), *answers)

    def next_round(self, *answers):
        self.act(END, *answers)
        return self.act(Action(Act.CONFIRM)) if self.state.orders else self
