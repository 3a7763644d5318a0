"""Reads a `.env` file as people really save it."""

import codecs
import io
import re
from pathlib import Path

from dotenv.parser import parse_stream

LARGEST_BYTES = 64 * 1024

_LONG_GAP = re.compile(r"[^\S\r\n]{1000}")  # the parser's time grows with the square of a gap
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
_BACKSLASH = "\ue000"  # stands in while parsing, so that "C:\new" keeps its n
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a")) | {0xA0: " "}


class BadLine(ValueError):
    def __init__(self, number: int) -> None:
        self.number = number


class TooLarge(ValueError):
    pass


def read(path: Path) -> dict[str, str]:
    """Values by upper-case name. Nothing is interpolated or unescaped, and the last of a name wins."""
    from charset_normalizer import from_bytes  # 3 MB that a bot set up by its environment never needs

    if path.stat().st_size > LARGEST_BYTES:
        raise TooLarge
    data = path.read_bytes().removeprefix(codecs.BOM_UTF8)  # a second editor may not have kept to it
    text = str(from_bytes(data, cp_isolation=_ENCODINGS, threshold=100).best())
    text = text.translate(_INVISIBLE).replace("\\", _BACKSLASH)
    if gap := _LONG_GAP.search(text):
        raise BadLine(len(text[: gap.end()].splitlines()))
    values = {}
    for binding in parse_stream(io.StringIO(text, newline=None)):
        if binding.error or (binding.key and binding.value is None):
            source = binding.original.string
            raise BadLine(binding.original.line + source[: -len(source.lstrip())].count("\n"))
        if binding.key and binding.value is not None:
            values[binding.key.upper()] = binding.value.replace(_BACKSLASH, "\\")
    return values
