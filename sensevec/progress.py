"""How long work reports on itself. The library is silent unless it is given a reporter."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int], None]


def ignore(amount: int) -> None:
    """The `Advance` of work that nobody watches."""


class Progress:
    """A reporter that shows nothing. Subclass it to show something."""

    @contextmanager
    def task(self, description: str, total: int | None, unit: str) -> Iterator[Advance]:
        """Yield a function to call, from any thread, with each further amount of work done."""
        yield ignore

    def note(self, message: str) -> None:
        """Pass on a fact worth knowing that is not the result."""


SILENT = Progress()
