"""XML as a stream of elements, so that a file of any size is read in little memory."""

import codecs
import re
from collections.abc import Callable, Iterable
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from biotempo.core.errors import InputError

# TrackMate's files are five to eight elements deep.
MAX_DEPTH = 64
_START = re.compile(r"\s*<(\?xml|!--|TrackMate|Tracks)")
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

# Takes an element's tag and attributes.
Visitor = Callable[[str, dict[str, str]], None]


def is_xml(head: bytes) -> bool:
    """Whether a file that starts with these bytes is XML."""
    return _START.match(head[:256].decode(_encoding(head), "replace")) is not None


def visit_elements(chunks: Iterable[bytes], name: str, visit: Visitor) -> None:
    """Call `visit` at the start of each element. Entities are refused, and never expanded."""
    parser = DefusedXMLParser(target=_Target(name, visit))
    decoder = None
    try:
        for chunk in chunks:
            # Files that declare UTF-8 are often in the encoding of the computer that wrote them.
            decoder = decoder or codecs.getincrementaldecoder(_encoding(chunk))("replace")
            parser.feed(decoder.decode(chunk))
        parser.close()
    except DefusedXmlException as error:
        raise InputError(
            f"{name} declares XML entities, which are not expanded. Save it again from TrackMate."
        ) from error
    except ParseError as error:
        raise InputError(
            f"{name} is damaged or incomplete XML ({error}). Copy it again."
        ) from error


def _encoding(head: bytes) -> str:
    return "utf-16" if head.startswith(_UTF_16) else "utf-8-sig"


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
        self._visit(tag, attributes)

    def end(self, tag: str) -> None:
        self._depth -= 1

    def data(self, text: str) -> None:
        """Ignore text, which holds only logs and outlines."""
