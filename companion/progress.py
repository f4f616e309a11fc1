"""A progress bar on stderr, for commands that take a while. It shows only on a terminal."""

import io
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def progress(label: str, total: float | None, done: float = 0) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with how much is done so far. With no `total`, the bar only pulses.

    A line printed meanwhile lands on the bar, so print afterwards, or use `each`.
    """
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console  # slow to load, and scripts never need it
    from rich.markup import escape
    from rich.progress import Progress

    bar = Progress(console=Console(file=sys.stderr), transient=True, redirect_stdout=False, redirect_stderr=False)
    task = bar.add_task(escape(label), total=total, completed=int(done))
    with bar:
        yield lambda done: bar.update(task, completed=done)


def each(items: Collection[T], label: str) -> Iterator[T]:
    """The items in turn, under a bar if there are several. What is printed about one appears when it is done."""
    if len(items) < 2 or not sys.stderr.isatty():
        yield from items
        return
    for done, item in enumerate(items):
        out, err = io.StringIO(), io.StringIO()
        try:
            with progress(label, len(items), done), redirect_stdout(out), redirect_stderr(err):
                yield item
        finally:
            print(err.getvalue(), end="", file=sys.stderr, flush=True)
            print(out.getvalue(), end="", flush=True)
