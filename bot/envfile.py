"""Reads a `.env` file as people really save it."""

import codecs
import io
from pathlib import Path

from dotenv.parser import parse_stream

_BACKSLASH = "\ue000"  # stands in while parsing, so that "C:\new" keeps its n
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a")) | {0xA0: " "}


class BadLine(ValueError):
    def __init__(self, number: int) -> None:
        self.number = number


def read(path: Path) -> dict[str, str]:
    """Values by upper-case name. Nothing is interpolated or unescaped, and the last of a name wins."""
    text = _decode(path.read_bytes()).translate(_INVISIBLE).replace("\\", _BACKSLASH)
    values = {}
    for binding in parse_stream(io.StringIO(text, newline=None)):
        if binding.error or (binding.key and binding.value is None):
            source = binding.original.string
            raise BadLine(binding.original.line + source[: -len(source.lstrip())].count("\n"))
        if binding.key and binding.value is not None:
            values[binding.key.upper()] = binding.value.replace(_BACKSLASH, "\\")
    return values


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if b"\0" in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    return "".join(map(_decode_line, data.splitlines(keepends=True)))


def _decode_line(line: bytes) -> str:
    """By the line, as a file can have been through more than one editor."""
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
