"""How much data a file may hold."""

from biotempo.core.errors import InputError

# Twice a TrackMate table of five million spots.
MAX_BYTES = 4 * 2**30
# Tables shrink 3 to 20 times when packed. Small files may do better, and cost little to unpack.
MAX_EXPANSION = 100
ALWAYS_ALLOWED_BYTES = 128 * 2**20


def unpacked_limit(packed_size: int) -> int:
    """The most bytes that a packed file of this size may hold."""
    return min(MAX_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * packed_size))


def check_size(size: int, name: str, limit: int | None = None) -> None:
    """Refuse more bytes than `limit`, or than any file may hold."""
    limit = limit or MAX_BYTES
    if size > limit:
        raise InputError(
            f"{name} holds more than {limit / 2**20:,.0f} MiB of data, the limit for this file. "
            "Unpack it or save it as plain CSV, or split it into smaller files."
        )
