"""A progress bar on stderr, for commands that take a while. It shows only on a terminal."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def progress(label: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with how much is done so far. With no `total`, the bar only pulses."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console  # slow to load, and scripts never need it
    from rich.markup import escape
    from rich.progress import Progress

    # Lines for the same terminal go above the bar; a pipe or a file keeps its own.
    with Progress(
        console=Console(stderr=True, soft_wrap=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task(escape(label), total=total)
        yield lambda done: bar.update(task, completed=done)


def each(items: Collection[T], label: str) -> Iterator[T]:
    """The items in turn, under a bar if there are several."""
    if len(items) < 2:
        yield from items
        return
    with progress(label, len(items)) as report:
        for done, item in enumerate(items, 1):
            yield item
            report(done)
