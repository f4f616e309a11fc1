"""What a game must provide: facts, rules, a presenter and a catalogue, and perhaps seating and combat rulings."""

from engine.core.game.catalogue import Catalogue, FormField
from engine.core.game.combat import BlastRuling, Combat, ShotRuling
from engine.core.game.definition import CARDS, Game, Switch, scenarios_beside
from engine.core.game.presenter import Presenter, Summary
from engine.core.game.rules import RuleSet
from engine.core.game.seating import ANY_SEATS, HOST, HOSTS_OWN, ONLOOKER, Seating, is_hidden

__all__ = [
    "ANY_SEATS", "CARDS", "HOST", "HOSTS_OWN", "ONLOOKER", "BlastRuling", "Catalogue", "Combat", "FormField", "Game",
    "Presenter", "RuleSet", "Seating", "ShotRuling", "Summary", "Switch", "is_hidden", "scenarios_beside",
]  # fmt: skip
