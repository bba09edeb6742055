"""XML as a stream of elements, so that a file of any size is read in little memory."""

import codecs
from collections.abc import Callable
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from biotempo.core.errors import InputError
from biotempo.io.text import encoding_by_mark
from biotempo.io.tracks.formats.base import Document

# TrackMate's files are five to eight elements deep.
MAX_DEPTH = 64
# What may come before the first element.
PROLOGUE = r"(\s|<!--.*?-->|<[?!][^>]*>|\]>)*+"

# Takes an element's tag and attributes.
Visitor = Callable[[str, dict[str, str]], None]


def visit_elements(document: Document, visit: Visitor) -> None:
    """Call `visit` at the start of each element. Entities are refused, and never expanded."""
    name = document.name
    parser = DefusedXMLParser(target=_Target(name, visit))
    decoder = None
    try:
        for chunk in document.chunks():
            # Files that declare UTF-8 are often in the encoding of the computer that wrote them.
            decoder = decoder or codecs.getincrementaldecoder(encoding_by_mark(chunk))("replace")
            parser.feed(decoder.decode(chunk))
        parser.close()
    except DefusedXmlException as error:
        raise InputError(
            f"{name} declares XML entities, which are not expanded. Export the tracks again."
        ) from error
    except ParseError as error:
        raise InputError(
            f"{name} is damaged or incomplete XML ({error}). Copy it again."
        ) from error


class _Target:
    def __init__(self, name: str, visit: Visitor) -> None:
        self._name, self._visit, self._depth = name, visit, 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise InputError(
                f"{self._name} nests XML past the limit of {MAX_DEPTH} levels, as no tracker "
                "does. Export the tracks again."
            )
        try:
            self._visit(tag, attributes)
        except (KeyError, ValueError, OverflowError) as error:
            raise InputError(
                f"{self._name} has a <{tag}> with a missing or unreadable value ({error}). "
                "Export the tracks again."
            ) from error

    def end(self, tag: str) -> None:
        self._depth -= 1

    def data(self, text: str) -> None:
        """Ignore text, which holds only logs and outlines."""
