"""Every event and refusal has words, and is given exactly the facts that they need."""

import ast
import importlib
import string
from fractions import Fraction
from pathlib import Path

import pytest

import engine
from engine.core.events import EventKind, Template

ROOT = Path(engine.__file__).parent


def module_of(path):
    return importlib.import_module(".".join(path.relative_to(ROOT.parent).with_suffix("").parts))


def uses_in(folder):
    """Each mention of a kind of message: where, which, and its call if it is called there."""
    for path in folder.rglob("*.py"):
        names, nodes = vars(module_of(path)), list(ast.walk(ast.parse(path.read_text("utf-8"))))
        calls = {node.func: node for node in nodes if isinstance(node, ast.Call)}
        for node in nodes:
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                owner = names.get(node.value.id)
                if isinstance(owner, type) and issubclass(owner, Template):
                    yield f"{path.name}:{node.lineno}", owner[node.attr], calls.get(node)


@pytest.mark.parametrize("path", sorted(ROOT.rglob("messages.py")), ids=lambda path: path.parent.name)
def test_each_kind_is_used_and_gets_the_facts_that_its_words_need(path):
    uses = list(uses_in(ROOT if path.parent.name == "core" else path.parent))
    for place, kind, call in uses:
        needed = {name for _, name, _, _ in string.Formatter().parse(kind.value) if name}
        given = {keyword.arg for keyword in call.keywords} if call else {None}
        assert None in given or needed <= given, f"{place}: {kind.name} needs {needed}"
    module = module_of(path)
    for owner in vars(module).values():
        if isinstance(owner, type) and issubclass(owner, Template) and owner.__module__ == module.__name__:
            assert len(owner) == len(owner.__members__), "Two kinds have the same words, and so are one"
            assert set(owner) - {kind for _, kind, _ in uses} == set()


class Sample(EventKind):
    HIT = "{figures:list} {are_many:if|hit|hits} with {dice:count|die|dice} at {gap_mm:inches}.{more}"
    ODDS = " The odds were {chance:percent}."
    KILLED = "It is killed{points:if|, for {points} points}."


def test_a_choice_may_name_a_fact():
    assert [Sample.KILLED(points=n).text for n in (0, 5)] == ["It is killed.", "It is killed, for 5 points."]


def test_words_follow_the_facts_and_the_key_does_not_hold_them():
    event = Sample.HIT(
        figures=["Kat", "Leo"], are_many=True, dice=1, gap_mm=50.8, more=Sample.ODDS(chance=Fraction(1, 4))
    )
    assert event.text == 'Kat and Leo hit with 1 die at 2". The odds were 25%.'
    assert "with" not in event.key
    assert (
        Sample.HIT(figures=["{Kat}"], are_many=False, dice=2, gap_mm=0, more=None).text
        == '{Kat} hits with 2 dice at 0".'
    )
