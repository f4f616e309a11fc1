from msgspec import structs

from engine.core.action import Action
from engine.core.context import Context
from engine.games.anyaral.state import marking, stamina, weapons
from tests.engine.free_table import FreeTable

NEXT, PASS, DONE = Action("next-counter"), Action("pass"), Action("confirm")
HIT, BLANK = 2, 1


def profile(**numbers):
    return {"movement": 6, "combat": 3, "support": 1, "save": 5, "cost": 10, **numbers}


def stones(hits, of):
    return (HIT,) * hits + (BLANK,) * (of - hits)


def causes(refusal):
    """Return a refusal's reasons by their kind."""
    return {cause.kind: cause for cause in refusal.causes}


class Skirmish(FreeTable):
    """Every stone, die and counter is real. A list of names answers a draw from a bag."""

    def __init__(self, *things, profiles=None, weapons=None, **more):
        homebrew = {"profiles": profiles or {}, "weapons": weapons or {}}
        super().__init__("anyaral", *things, homebrew=homebrew, **more)

    @property
    def options(self):
        return [option.label for option in self.asked.options]

    def event(self, kind):
        """Return the facts of the last step's first event of this kind, or None if it had none."""
        return next(iter(self.events(kind)), None)

    def is_asked(self, kind, attack):
        """Return whether the pending question is of this kind, and about this attack."""
        return self.asked.event == kind.id and f"/{attack.key}/" in f"{self.asked.key}/"

    def on(self, counter, *answers):
        return self.start([counter], *answers)

    def draw(self, counter, *answers):
        """End the counter in hand, and draw this one."""
        if not self.state.pending:
            self.act(DONE if self.state.orders else NEXT if self.rules.phase == "activation" else PASS)
        return self.then([counter], *answers)

    def attack(self, name, target, *answers):
        return self.act(Action("attack", name, target), *answers)

    def shoot(self, name, target, *answers):
        return self.act(Action("shoot", name, target, weapons(self.state, self[name])[0].name), *answers)

    def marking(self, name, marker):
        self.state.put(marking(self[name], marker))
        return self

    def sized(self, name, base_mm):
        self.state.put(structs.replace(self[name], base_mm=base_mm))
        return self

    def stamina(self, name):
        return stamina(self.state, self[name])

    def ready(self):
        return {figure.name for figure in self.game.presenter.summary(self.state, "host").figures if figure.ready}

    def intent(self, name):
        play = Context(self.state)
        self.game.combat.rule_enemy(play)
        return next(order.why for order in play.state.orders if order.figure == name)
