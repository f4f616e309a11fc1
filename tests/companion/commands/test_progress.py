import io
import sys

import click
import pytest

from companion.progress import each, progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_under_a_bar_stdout_keeps_its_own_lines_even_after_a_fault(monkeypatch):
    monkeypatch.setattr(sys, "stdout", out := io.StringIO())
    monkeypatch.setattr(sys, "stderr", err := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    for word in each(["one", "two"], "[words]"):
        click.echo(word)
    with pytest.raises(KeyError), progress("more", None):
        click.echo("three")
        raise KeyError
    assert out.getvalue() == "one\ntwo\nthree\n"
    assert "[words]" in err.getvalue()
