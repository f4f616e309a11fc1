"""Ask the players who an untagged miniature is. Each answer is one tap."""

import math
from typing import Any

from engine.core.action import Action, Kind
from engine.core.game import Game
from engine.core.state import Figure, State
from engine.core.sync.cameras import Glimpse
from engine.core.sync.casting import Doubt
from engine.core.sync.identities import Identities
from engine.core.view import Button, Dispute, Focus, Menu
from engine.geometry.plane import Point


def question_of(game: Game[Any], state: State[Any], doubt: Doubt) -> Dispute:
    seen, first = doubt.miniature.seen, doubt.roles[0].figure
    new = [Button("It is a new figure", adoption(game, state, seen))] if game.adopts_tags else []
    if len(doubt.roles) == 1:
        text = f"Has {called(game, first)} moved here?"
        yes = Button("Yes", Action(Kind.IDENTIFY, first.name, at_mm=seen.at_mm), primary=True)
        buttons = [yes, *new, no_miniature(seen.at_mm, "No")]
    else:
        text = "Who has moved here?"
        buttons = [_naming(game, role.figure, seen.at_mm) for role in doubt.roles]
        buttons += [*new, no_miniature(seen.at_mm, "Nobody")]
    return Dispute(first.name, text, (), seen.at_mm, first.at_mm, None, tuple(buttons), is_question=True)


def miniature_focus(game: Game[Any], state: State[Any], identities: Identities, at_mm: Point) -> Focus:
    """Make the card of a miniature that is nobody yet. Of like figures, it offers the nearest."""
    one = identities.at(at_mm)
    if one is None:
        return Focus("Nothing there", ("The camera no longer sees anything here.",))
    at_mm = one.seen.at_mm
    unseen = [identities.cast[name] for name in sorted(identities.unseen & state.figures.keys())]
    by_look = {role.look: role.figure for role in sorted(unseen, key=lambda role: -math.dist(role.figure.at_mm, at_mm))}
    buttons = (*(_naming(game, figure, at_mm) for figure in reversed(by_look.values())), no_miniature(at_mm))
    new = (Button(name, Action(Kind.ADD, tool=name, at_mm=at_mm)) for name in game.catalogue.profiles(state.homebrew))
    lines = ("The camera sees something here that is not in the game.",)
    return Focus("Who is this?", lines, buttons=buttons, menus=(Menu("A new figure", tuple(new)),))


def no_miniature(at_mm: Point, label: str = "That is no miniature") -> Button:
    return Button(label, Action(Kind.IDENTIFY, at_mm=at_mm))


def adoption(game: Game[Any], state: State[Any], seen: Glimpse) -> Action:
    """Return the action that adds a figure for a miniature, of the profile whose base is nearest in size."""
    profile = min(
        game.catalogue.profiles(state.homebrew),
        key=lambda name: abs(game.rules.new_figure(state, name, seen.at_mm).base_mm - seen.base_mm),
    )
    return Action(Kind.ADD, tool=profile, at_mm=seen.at_mm)


def called(game: Game[Any], figure: Figure) -> str:
    return f"the {noun} that the map marks" if (noun := game.presenter.noun(figure)) else figure.name


def _naming(game: Game[Any], figure: Figure, at_mm: Point) -> Button:
    noun = game.presenter.noun(figure)
    return Button(noun.capitalize() or figure.name, Action(Kind.IDENTIFY, figure.name, at_mm=at_mm))
