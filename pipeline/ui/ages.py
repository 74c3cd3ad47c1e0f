"""How old each of a visitor's photos is."""

from collections.abc import Collection, Iterable

PHOTO_SECONDS = 55 * 60


class Ages:
    """By id, when each photo arrived."""

    def __init__(self) -> None:
        self._arrivals: dict[str, float] = {}

    def note(self, id: str, now: float, made_from: Iterable[str] = ()) -> None:
        """A picture made from photos is as old as the oldest of them, since it shows them still."""
        sources = [self._arrivals[source] for source in made_from if source in self._arrivals]
        self._arrivals[id] = min([now, *sources])

    def too_old(self, now: float) -> set[str]:
        return {id for id, arrival in self._arrivals.items() if now - arrival > PHOTO_SECONDS}

    def keep_only(self, ids: Collection[str]) -> None:
        self._arrivals = {id: arrival for id, arrival in self._arrivals.items() if id in ids}
