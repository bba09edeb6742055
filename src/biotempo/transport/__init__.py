"""Cargo transport: where a track runs, pauses and changes speed."""

from biotempo.transport.parse import parse_tracks
from biotempo.transport.result import Method, ParsedTracks, ParseSettings

__all__ = ["Method", "ParseSettings", "ParsedTracks", "parse_tracks"]
