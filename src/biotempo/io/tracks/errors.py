"""Refusals that a batch may pass over, listing them, since they lose no tracks."""

from biotempo.core.errors import InputError


class CompanionError(InputError):
    """A file of a known kind that lies beside tracks, such as a tracker's summary of them."""

    def __init__(self, name: str, description: str, remedy: str) -> None:
        super().__init__(name, description, remedy)
        self.description = description

    def __str__(self) -> str:
        name, description, remedy = self.args
        return f"{name} is {description}. {remedy}"


class NoTracksError(InputError):
    """A table in which neither a time nor a position was recognised."""
