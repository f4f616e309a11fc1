"""Make the battle report's page from a save, and the pictures that are kept beside it."""

import base64
from functools import cache
from pathlib import Path

import jinja2
import msgspec

from companion.battle_report import drawing
from companion.pictures.portraits import Portraits
from companion.pictures.turns import turn_picture
from engine import games
from engine.core.game import ONLOOKER
from engine.core.session.changes import restore
from engine.core.session.journal import Loaded
from engine.core.session.resuming import saved_game
from engine.core.view import FigureView
from engine.core.views.battle import Battle, battle_of
from engine.core.views.deeds import Luck
from engine.core.words import capital, counted
from storage.errors import InputError
from storage.names import pick

HERE = Path(__file__).parent
STYLES = (HERE.parent / "page/style/theme.css", HERE.parent / "page/style/ground.css", HERE / "report.css")
LUCK_WORDS = ((0.1, "Cursed"), (0.3, "Unlucky"), (0.7, "Even luck"), (0.9, "Lucky"), (1.0, "Charmed"))


def report_of(loaded: Loaded, seat: str) -> str:
    """Return the whole page, as a seat may see it."""
    save = loaded.journal.path
    game = games.find(saved_game(loaded.tree), str(save))
    try:
        state = restore(loaded.tree, game.rules.state_type)
        seat = pick(seat, (*game.seating.seats(state), ONLOOKER), "seat")
        battle = battle_of(game, loaded.journal, seat, is_over=state.stage == "over")
    except (KeyError, TypeError, AttributeError, msgspec.DecodeError):
        raise InputError(f"{save}: this save is too damaged to tell.") from None
    return _page(battle, save)


def _page(battle: Battle, save: Path) -> str:
    portraits = Portraits(save.parent)

    def portrait_id(figure: FigureView) -> str:
        found = portraits.of(battle.game, figure, blind=battle.is_blind)
        return found.id if found else ""

    figures = [figure for turn in battle.turns for figure in turn.figures]
    found = filter(None, (portraits.of(battle.game, figure, blind=battle.is_blind) for figure in figures))
    turns = () if battle.is_blind else battle.turns
    return _template().render(
        battle=battle,
        table=battle.table,
        heroes={hero.name for hero in battle.heroes if hero.figure},
        grounds=list(dict.fromkeys(turn.terrain for turn in battle.turns)),
        photos={turn.number: turn_picture(save, turn.number, battle.revisions) for turn in turns},
        portraits={one.id: one.jpeg for one in found},
        portrait_id=portrait_id,
        styles="".join(path.read_text("utf-8") for path in STYLES),
    )


def _luck_word(luck: Luck) -> str:
    return next((word for limit, word in LUCK_WORDS if luck.beats <= limit), LUCK_WORDS[-1][1])


@cache
def _template() -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: round(value, 2) if isinstance(value, float) else value,
    )
    templates.globals.update(drawing=drawing, counted=counted, luck_word=_luck_word)
    templates.filters.update(
        capital=capital, embedded=lambda jpeg: f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
    )
    return templates.get_template("report.html.jinja")
