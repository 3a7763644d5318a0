"""This module reads the operator's settings, from the environment or a `.env` file.

No message here repeats a setting's value, since that may be a secret.
"""

import codecs
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

from dotenv.parser import parse_stream

from bot.game.timing import SOLO_SECONDS

NAMES = (
    "DISCORD_TOKEN",
    "SHUTBOX_DATABASE",
    "SHUTBOX_TURN_SECONDS",
    "SHUTBOX_RATE_LIMIT",
    "SHUTBOX_LOG_LEVEL",
    "SHUTBOX_PROXY",
    "SHUTBOX_BACKUPS",
    "SHUTBOX_HEARTBEAT_URL",
)
LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
LARGEST_NUMBER = 1_000_000
LATE_SECONDS = 2.0
"""Discord allows 3 s for an answer. One that takes longer than this says "thinking" first."""

HOW_TO_GET_A_TOKEN = (
    "1. Open https://discord.com/developers/applications and choose your application.\n"
    "2. Under Bot, press Reset Token and copy the token.\n"
    "3. In a file named .env in this folder, put the line DISCORD_TOKEN= with the token after it."
)

_NOT_PATHS = {
    r"\$[A-Za-z_{(]|%[A-Za-z_]\w*%": (
        "holds a variable, which is not expanded. Write the path in full, "
        "or start it with ~/ for the home folder"
    ),
    r"^[A-Za-z][\w+]+:[/\\]|^(?i:file|sqlite3?|jdbc):|^:memory:$": (
        "must be a plain path to a file, and not a URL. "
        "Write it as data/shutbox.db or /var/lib/shutbox/shutbox.db"
    ),
    r"[/\\]$": "is a folder. Name a file inside it, such as shutbox.db",
}
_QUOTES = "\"'“”„‘’‚«»"

LARGEST_BYTES = 64 * 1024
_LONG_GAP = re.compile(r"[^\S\r\n]{1000}")  # the parser's time grows with the square of a gap
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
_BACKSLASH = "\ue000"  # stands in while parsing, so that "C:\new" keeps its n
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a")) | {0xA0: " "}


class BadSetting(Exception):
    """A setting is wrong. The message tells the operator why, and how to fix it."""


@dataclass(frozen=True)
class Settings:
    """These are the settings of whoever hosts the bot. `load` reads them."""

    token: str = field(default="", repr=False)
    database: Path = Path("data/shutbox.db")
    turn_seconds: int = 120
    rate_limit: int = 240
    log_level: str = "INFO"
    proxy: str | None = field(default=None, repr=False)
    token_source: str = field(default="", compare=False)
    """A sentence that says where the token came from."""
    ignores_saved_token: bool = field(default=False, compare=False)
    solo_seconds: int = field(default=SOLO_SECONDS, compare=False)
    """Nobody waits for a solo player, so they get longer, unless the operator has set a turn time.
    """
    backups: int = 7
    heartbeat_url: str | None = field(default=None, repr=False)


def load(environment: Mapping[str, str], folder: Path, *, needs_token: bool = True) -> Settings:
    """Read the settings, or raise `BadSetting`. The environment wins over `folder/.env`."""
    saved = _read_file(folder / ".env")
    for name in NAMES:
        value = environment.get(name, "")
        if re.search(r"(^|\s)#", value) and not (
            name == "SHUTBOX_DATABASE" and (folder / value).is_file()
        ):
            raise BadSetting(
                f"{name} ends in a # comment, which Docker and systemd pass on as part of the "
                "value.\n"
                "Put the comment on a line of its own."
            )
    values = {
        name: _clean(environment.get(name, "")) or _clean(saved.get(name, "")) for name in NAMES
    }
    defaults = Settings()
    level = values["SHUTBOX_LOG_LEVEL"].upper() or defaults.log_level
    level = "WARNING" if level == "WARN" else level
    if level not in LOG_LEVELS:
        raise BadSetting(
            "SHUTBOX_LOG_LEVEL must be one of "
            f"{', '.join(LOG_LEVELS)}.\n{_where(defaults.log_level)}"
        )
    is_inherited = bool(_clean(environment.get("DISCORD_TOKEN", "")))
    is_ignored = _clean(saved.get("DISCORD_TOKEN", "")) not in ("", values["DISCORD_TOKEN"])
    source = f"DISCORD_TOKEN came from {'the environment' if is_inherited else folder / '.env'}."
    if is_ignored:
        source += (
            f" A different one in {folder / '.env'} is ignored. To use that, unset the variable."
        )
    return Settings(
        token=_token(values["DISCORD_TOKEN"], folder, source) if needs_token else "",
        database=_database(values["SHUTBOX_DATABASE"] or str(defaults.database), folder),
        turn_seconds=_number(values, "SHUTBOX_TURN_SECONDS", defaults.turn_seconds, least=1),
        rate_limit=_number(values, "SHUTBOX_RATE_LIMIT", defaults.rate_limit, least=0),
        log_level=level,
        proxy=_proxy(values["SHUTBOX_PROXY"]),
        token_source=source,
        ignores_saved_token=is_ignored,
        solo_seconds=_number(values, "SHUTBOX_TURN_SECONDS", defaults.solo_seconds, least=1),
        backups=_number(values, "SHUTBOX_BACKUPS", defaults.backups, least=0),
        heartbeat_url=_heartbeat_url(values["SHUTBOX_HEARTBEAT_URL"]),
    )


def _read_file(path: Path) -> dict[str, str]:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_BYTES + 1)
    except (FileNotFoundError, IsADirectoryError):
        return {}
    except OSError as error:
        raise BadSetting(
            f"Cannot read {path}: {error.strerror}.\nLet this user read the file."
        ) from None
    if len(data) > LARGEST_BYTES:
        raise BadSetting(
            f"{path} is larger than {LARGEST_BYTES // 1024} KB, so it cannot be a file of "
            "settings.\nStart again from .env.example."
        )
    saved = _parse(data, path)
    for name in saved:
        if re.fullmatch(r"SHUTBOX_\w{1,30}", name) and name not in NAMES:
            from difflib import get_close_matches

            closest = get_close_matches(name, NAMES, n=1, cutoff=0)[0]
            raise BadSetting(
                f"{path} sets {name}, which is not a setting.\nDid you mean {closest}?"
            )
    return saved


def _parse(data: bytes, path: Path) -> dict[str, str]:
    """Values by upper-case name.

    Nothing is interpolated or unescaped, and the last of a name wins.
    """
    from charset_normalizer import (
        from_bytes,  # 3 MB that a bot set up by its environment never needs
    )

    def bad_line(number: int) -> BadSetting:
        return BadSetting(
            f"Line {number} of {path} is not a setting.\n"
            "Write each as NAME=value on one line, close any quotes, and start a comment with #."
        )

    # The mark may be wrong, if a second editor has saved the file in another encoding.
    data = data.removeprefix(codecs.BOM_UTF8)
    text = str(from_bytes(data, cp_isolation=_ENCODINGS, threshold=100).best())
    text = text.translate(_INVISIBLE).replace("\\", _BACKSLASH)
    if gap := _LONG_GAP.search(text):
        raise bad_line(len(text[: gap.end()].splitlines()))
    values = {}
    for binding in parse_stream(io.StringIO(text, newline=None)):
        if binding.error or (binding.key and binding.value is None):
            source = binding.original.string
            raise bad_line(binding.original.line + source[: -len(source.lstrip())].count("\n"))
        if binding.key and binding.value is not None:
            values[binding.key.upper()] = binding.value.replace(_BACKSLASH, "\\")
    return values


def _clean(value: str) -> str:
    value = value.strip()
    is_quoted = len(value) > 1 and value[0] in _QUOTES and value[-1] in _QUOTES
    return value[1:-1].strip() if is_quoted else value


def _token(value: str, folder: Path, source: str) -> str:
    token = _clean(re.sub(r"(?i)^bot\s+", "", value))
    if not token:
        misnamed = ""
        if (folder / ".env.txt").exists():
            misnamed = "\nThere is a .env.txt here: rename it to .env."
        raise BadSetting(
            f"DISCORD_TOKEN is not set.\n{HOW_TO_GET_A_TOKEN}{misnamed}\n"
            "To try the game without one: shutbox demo"
        )
    if not re.fullmatch(r"[\w.-]+", token, re.ASCII):
        raise BadSetting(
            "DISCORD_TOKEN holds a space or a symbol that no token "
            f"has.\n{HOW_TO_GET_A_TOKEN}\n{source}"
        )
    return token


def _database(value: str, folder: Path) -> Path:
    """A value that was not meant as a plain path is refused, unless a database is there already."""
    path = folder / _path(value)
    for pattern, advice in _NOT_PATHS.items():
        if re.search(pattern, value) and not path.is_file():
            raise BadSetting(f"SHUTBOX_DATABASE {advice}.\n{_where(Settings().database)}")
    return path


def _path(value: str) -> Path:
    try:
        if value.isprintable():
            return Path(value).expanduser()
    except RuntimeError:  # a ~name that is nobody's home
        pass
    raise BadSetting(f"SHUTBOX_DATABASE is not a path to a file.\n{_where(Settings().database)}")


def _proxy(value: str) -> str | None:
    """Return the proxy as a URL. Its password may be typed as it is, or percent-encoded."""
    if not value:
        return None
    found = re.fullmatch(
        r"(?i)(?:(https?)://|(?!\w+://))(?:(.+)@)?([\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?/?", value
    )
    if not found or int(found[4] or 0) > 65535:
        raise BadSetting(
            "SHUTBOX_PROXY must be an HTTP proxy, as http://host:port or "
            "http://user:password@host:port.\n"
            "Correct it in .env or the environment, or remove it to connect directly."
        )
    scheme, login, host, port = found.groups("")
    if login:
        host = f"{quote(unquote(login), safe=':')}@{host}"
    if port:
        host += f":{port}"
    return f"{scheme.lower() or 'http'}://{host}"


def _heartbeat_url(value: str) -> str | None:
    found = re.fullmatch(
        r"(?i)https?://(?:[^/\s]+@)?(?:[\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?(?:[/?]\S*)?", value
    )
    if value and (not found or int(found[1] or 0) > 65535):
        raise BadSetting(
            "SHUTBOX_HEARTBEAT_URL must be a whole address that starts with https:// or http://.\n"
            "Copy it again from your monitor, or remove it to send no heartbeat."
        )
    return value or None


def _number(values: Mapping[str, str], name: str, default: int, least: int) -> int:
    value = values[name] or str(default)
    if not re.fullmatch(r"[0-9]{1,7}", value) or not least <= int(value) <= LARGEST_NUMBER:
        raise BadSetting(
            f"{name} must be a whole number from {least} to {LARGEST_NUMBER}.\n{_where(default)}"
        )
    return int(value)


def _where(default: object) -> str:
    return f"Correct it in .env or the environment, or remove it to get the default, {default}."
