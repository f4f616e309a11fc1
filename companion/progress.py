"""A progress bar on stderr, for commands that take a while. It shows only on a terminal."""

import io
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def progress(label: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Show a bar, and yield a function to call with how much is done. With no `total`, the bar only pulses.

    What is printed meanwhile appears above the bar at the next call.
    """
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console  # slow to load, and scripts never need it
    from rich.markup import escape
    from rich.progress import Progress

    # rich's own redirection will not do: click writes past it, and it sends stdout's lines to stderr.
    bar = Progress(console=Console(file=sys.stderr), transient=True, redirect_stdout=False, redirect_stderr=False)
    task = bar.add_task(escape(label), total=total)
    out, err = io.StringIO(), io.StringIO()
    held = ((err, sys.stderr), (out, sys.stdout))

    def release() -> None:
        bar.stop()
        for text, stream in held:
            print(text.getvalue(), end="", file=stream, flush=True)
            text.seek(0)
            text.truncate()

    def report(done: float) -> None:
        bar.update(task, completed=done)
        if out.tell() or err.tell():
            release()
            bar.start()

    try:
        bar.start()
        with redirect_stdout(out), redirect_stderr(err):
            yield report
    finally:
        release()


def each(items: Collection[T], label: str) -> Iterator[T]:
    """Yield the items, under a bar if there are several."""
    if len(items) < 2:
        yield from items
        return
    with progress(label, len(items)) as report:
        for done, item in enumerate(items, 1):
            yield item
            report(done)
