"""The least game that gives orders and rolls dice, so that the core is tested apart from any rulebook."""

from msgspec import Struct, structs

from engine.core.action import Action
from engine.core.game import HOST, Catalogue, Game, Presenter, RuleSet, Seating, Summary, Switch
from engine.core.kit.ground.placement import place
from engine.core.session.journal import Journal
from engine.core.session.settings import Settings
from engine.core.space import FreeGround, Squares
from engine.core.state import Figure, Option, Order, State
from engine.core.sync.cameras import Seen
from engine.core.terrain import build_terrain
from engine.core.view import FigureView, Focus
from engine.referee import Referee
from tests.engine.tables import MAT, mm


class Luck(Struct, frozen=True):
    rerolls: int = 0


class Toy(Game[Luck], RuleSet[Luck], Presenter[Luck], Seating[Luck], Catalogue):
    """On "go" it gives the orders in `script`. On "shoot" it rolls, draws a victim, and rolls twice more.

    On "raid" it rolls, offers to re-roll one die, and has the seat "boss" pick a victim.
    """

    id = title = about = "toy"
    state_type = Luck
    roll_kinds = {"shot": "Shots"}  # noqa: RUF012
    switches = {"boss": Switch("A boss", "")}  # noqa: RUF012
    script = ()
    profiles = check_homebrew = new_rules = new_figure = begin = staticmethod(lambda *_: {})

    def __init__(self, *, snaps=True):
        self.space = Squares if snaps else FreeGround
        self.rules = self.presenter = self.seating = self.catalogue = self

    def noun(self, figure):
        return "" if figure.profile == "hero" else figure.profile

    def is_automatic(self, state, figure):
        return figure.profile != "hero"

    def standing_room(self, state, figure, at_mm):
        return ["Taken."] if any(o.at_mm == at_mm and o.name != figure.name for o in state.figures.values()) else []

    def reroll_offer(self, state):
        return "Luck" if state.rules.rerolls else ""

    def spend_reroll(self, ctx):
        ctx.state.rules = Luck(ctx.state.rules.rerolls - 1)

    def seats(self, state):
        return {HOST: "Heroes"} | ({"boss": "The boss", "pal": "A pal"} if "boss" in state.switches else {})

    def forbids(self, state, seat, action):
        return "Pals only watch." if seat == "pal" else super().forbids(state, seat, action)

    def raid(self, ctx):
        faces = list(ctx.roll("shot", "Raid", 3))
        if again := ctx.choose("Re-roll one?", [Option("No"), *(Option(f"The {face}") for face in faces)]):
            faces[again - 1] = ctx.roll("shot", "Again")[0]
        ctx.state.turn += sum(faces)
        names = list(ctx.state.figures)
        victim = ctx.choose(
            "Who falls?", [Option(name) for name in names], seat="boss", figure=names[0], default=len(names) - 1
        )
        del ctx.state.figures[names[victim]]

    def act(self, ctx, action):
        if action.kind == "go":
            ctx.say("They shamble.")
            for order in self.script:
                obey(ctx, order)
        elif action.kind == "shoot":
            ctx.roll("shot", "Aim", 2)
            victim = ctx.draw([name for name in ctx.state.figures if name[0] == "z"])
            ctx.say(f"At {victim}.")
            if ctx.roll("shot", "Hit", needs=4)[0] >= 4 and ctx.roll("shot", "Save", needs=7)[0] < 7:
                del ctx.state.figures[victim]
            ctx.state.turn += sum(ctx.roll("shot", "Noise", 3))
        elif action.kind == "raid":
            self.raid(ctx)
        else:
            place(self, ctx.state, ctx.state.figure(action.figure), action.at_mm)

    def summary(self, state, seat):
        figures = (FigureView(f.name, "", f.profile, f.side, 0, f.at_mm, 25, f.tag) for f in state.figures.values())
        return Summary("", "", tuple(figures))

    def focus(self, state, seat, question):
        return Focus(question.figure)


def figure(name, at_mm, tag=None):
    """Names that begin with z are zombies, and with d dogs."""
    profile = {"z": "zombie", "d": "dog"}.get(name[0], "hero")
    return Figure(name, profile, profile, at_mm, 25.0, tag)


def world(*terrain, tags=None, **squares):
    figures = {name: figure(name, mm(square), (tags or {}).get(name)) for name, square in sorted(squares.items())}
    return State("toy", MAT, build_terrain(MAT, terrain, "test"), figures, Luck(), 1, stage="play")


def move(name, start, end, **more):
    return Order("move", name, mm(end), (mm(start), mm(end)), f"{name} moves", f"{name} is hungry", **more)


def spawn(name, square, **more):
    return Order("spawn", name, mm(square), (mm(square),), f"{name} appears", "noise", **more)


def attack(name, square, victim, outcome):
    return Order(
        "attack", name, mm(square), (mm(square),), f"{name} attacks {victim}", "contact", victim, outcome=outcome
    )


def obey(ctx, order):
    state = ctx.state
    if order.kind == "remove" or order.reused_mm:
        gone = next(f for f in state.figures.values() if f.at_mm == (order.reused_mm or order.to_mm))
        del state.figures[gone.name]
    if order.kind in ("move", "spawn"):
        state.put(structs.replace(state.figures.get(order.figure) or figure(order.figure, None), at_mm=order.to_mm))
    ctx.order(order)


class Table:
    """A referee for the toy game, under a camera if any figure has a tag."""

    def __init__(self, folder, state, game=None):
        self.game, self.folder, self.now_s = game or Toy(), folder, 0.0
        Journal.create(folder / "0001-toy.jsonl", state, 1)
        self.restart()
        self.seen = {f.tag: Seen(f.at_mm, 90) for f in state.figures.values() if f.tag}
        if self.seen:
            self.look()

    def restart(self):
        self.referee = Referee(Settings(str(self.folder)), lambda _: self.game)

    @property
    def view(self):
        return self.referee.views()["host"]

    @property
    def state(self):
        return self.referee.session.state

    @property
    def checks(self):
        return [order.check for order in self.view.orders]

    @property
    def put_back(self):
        return list(dict.fromkeys(task.text for task in self.view.put_back))

    def act(self, kind, *more, **fields):
        self.referee.act(Action(kind, *more, **fields))

    def go(self, *orders):
        self.game.script = orders
        self.act("go")

    def look(self, after_s=0.0):
        self.now_s += after_s
        self.referee.observe(dict(self.seen), 2.0, self.now_s)

    def put(self, tag, square):
        self.seen[tag] = Seen(mm(square), 90)
        self.look()

    def lift(self, tag):
        del self.seen[tag]
        self.look()
