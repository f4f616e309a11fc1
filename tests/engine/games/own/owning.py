"""Small games of one's own, made from the rules file that the manual begins with."""

import tomli_w

from engine.core.action import Action
from engine.core.context import Context
from engine.core.position import Position
from engine.core.scenario.loading import set_out
from engine.core.session.step import step
from engine.games import parse_rules
from storage.reading import convert

INCH = 25.4
RULES = {
    "title": "Night shift",
    "weapons": {"Pistol": {"range": 12, "dice": 2, "hit": 4, "cover": 1}, "Bite": {"range": 0, "dice": 1, "hit": 5}},
    "profiles": {
        "Guard": {"side": "players", "move": 6, "wounds": 2, "save": 5, "base_mm": INCH, "weapons": ["Pistol"]},
        "Walker": {
            "side": "enemy",
            "move": 4,
            "base_mm": INCH,
            "weapons": ["Bite"],
            "behaviour": [
                {"when": "touching", "do": "attack"},
                {"when": "sees", "within": 18, "do": "chase"},
                {"do": "wait"},
            ],
        },
    },
}


def merged(old, new):
    is_deep = isinstance(old, dict) and isinstance(new, dict)
    return {**old, **{key: merged(old.get(key), value) for key, value in new.items()}} if is_deep else new


def game_with(*, guard=None, walker=None, pistol=None, **changes):
    parts = {"profiles": {"Guard": guard or {}, "Walker": walker or {}}, "weapons": {"Pistol": pistol or {}}}
    return parse_rules(tomli_w.dumps(merged(merged(RULES, parts), changes)).encode(), "rules.toml")


def mm(inches):
    return inches[0] * INCH, inches[1] * INCH


def box(kind, west, south, east, north):
    return {"kind": kind, "outline_mm": [mm(at) for at in ((west, south), (east, south), (east, north), (west, north))]}


class Table:
    """Places are in inches. Figures whose names begin with w are Walkers, and the rest are Guards."""

    def __init__(self, game, *terrain, marks=(), seed=0, **figures):
        placed = [
            {"name": name, "profile": "Walker" if name[0] == "w" else "Guard", "at_mm": mm(at)}
            for name, at in figures.items()
        ]
        marks = [{"kind": kind, "at_mm": mm(at)} for kind, at in marks]
        mat = {"width_mm": 762, "depth_mm": 762}
        tree = {"game": game.id, "table": mat, "terrain": list(terrain), "figures": placed, "marks": marks}
        self.game, self.state, self.lines = game, set_out(game, convert(tree, Position, "table"), "table", seed), []

    def shot(self, shooter, target, weapon=None):
        return self.game.combat.rule_shot(self.state, self[shooter], self[target], weapon)

    def forecast(self):
        self.game.combat.rule_enemy(ctx := Context(self.state))
        return {order.figure: order for order in ctx.state.orders}

    def start(self, by_hand=()):
        self.state.by_hand = tuple(by_hand)
        return self.act("start")

    def act(self, kind, *more, to=None, **fields):
        self.state, self.lines = step(self.game, self.state, Action(kind, *more, at_mm=to and mm(to), **fields))
        return self

    def roll(self, *faces):
        return self.act("roll", numbers=faces)

    def end_turn(self):
        """Give the enemy's orders, and confirm them."""
        orders = self.act("end-turn").state.orders
        if orders and not self.state.pending and self.state.stage == "play":
            self.act("confirm")
        return orders

    def __getitem__(self, name):
        return self.state.figures[name]
