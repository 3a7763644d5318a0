"""The operator's settings, from the environment or a `.env` file. No message here repeats a value."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from bot import envfile

NAMES = (
    "DISCORD_TOKEN",
    "SHUTBOX_DATABASE",
    "SHUTBOX_TURN_SECONDS",
    "SHUTBOX_RATE_LIMIT",
    "SHUTBOX_LOG_LEVEL",
)
LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
LARGEST_NUMBER = 1_000_000

HOW_TO_GET_A_TOKEN = (
    "1. Open https://discord.com/developers/applications and choose your application.\n"
    "2. Under Bot, press Reset Token and copy the token.\n"
    "3. In a file named .env in this folder, put the line DISCORD_TOKEN= with the token after it."
)

_QUOTES = "\"'“”„‘’‚«»"


class BadSetting(Exception):
    """The message tells the operator what is wrong and how to fix it."""


@dataclass(frozen=True)
class Settings:
    token: str = field(default="", repr=False)
    database: Path = Path("data/shutbox.db")
    turn_seconds: int = 120
    rate_limit: int = 240
    log_level: str = "INFO"


def load(environment: Mapping[str, str], folder: Path, *, needs_token: bool = True) -> Settings:
    """The environment comes before `folder/.env`. An empty value counts as unset."""
    saved = _read_file(folder / ".env")
    values = {name: _clean(environment.get(name, "")) or _clean(saved.get(name, "")) for name in NAMES}
    defaults = Settings()
    level = values["SHUTBOX_LOG_LEVEL"].upper() or defaults.log_level
    level = "WARNING" if level == "WARN" else level
    if level not in LOG_LEVELS:
        raise BadSetting(
            f"SHUTBOX_LOG_LEVEL must be one of {', '.join(LOG_LEVELS)}.\n{_where(defaults.log_level)}"
        )
    return Settings(
        token=_token(values["DISCORD_TOKEN"], folder) if needs_token else "",
        database=folder / _path(values["SHUTBOX_DATABASE"] or str(defaults.database)),
        turn_seconds=_number(values, "SHUTBOX_TURN_SECONDS", defaults.turn_seconds, least=1),
        rate_limit=_number(values, "SHUTBOX_RATE_LIMIT", defaults.rate_limit, least=0),
        log_level=level,
    )


def _read_file(path: Path) -> dict[str, str]:
    try:
        saved = envfile.read(path) if path.is_file() else {}
    except OSError as error:
        raise BadSetting(f"Cannot read {path}: {error.strerror}.\nLet this user read the file.") from None
    except envfile.BadLine as bad:
        raise BadSetting(
            f"Line {bad.number} of {path} is not a setting.\n"
            "Write each as NAME=value on one line, close any quotes, and start a comment with #."
        ) from None
    for name in saved:
        if re.fullmatch(r"SHUTBOX_\w{1,30}", name) and name not in NAMES:
            closest = get_close_matches(name, NAMES, n=1, cutoff=0)[0]
            raise BadSetting(f"{path} sets {name}, which is not a setting.\nDid you mean {closest}?")
    return saved


def _clean(value: str) -> str:
    value = value.strip()
    is_quoted = len(value) > 1 and value[0] in _QUOTES and value[-1] in _QUOTES
    return value[1:-1].strip() if is_quoted else value


def _token(value: str, folder: Path) -> str:
    token = _clean(re.sub(r"(?i)^bot\s+", "", value))
    if not token:
        misnamed = "\nThere is a .env.txt here: rename it to .env." * (folder / ".env.txt").exists()
        raise BadSetting(
            f"DISCORD_TOKEN is not set.\n{HOW_TO_GET_A_TOKEN}{misnamed}\n"
            "To try the game without one: shutbox demo"
        )
    if not re.fullmatch(r"[\w.-]+", token, re.ASCII):
        raise BadSetting(f"DISCORD_TOKEN holds a space or a symbol that no token has.\n{HOW_TO_GET_A_TOKEN}")
    return token


def _path(value: str) -> Path:
    try:
        if value.isprintable():
            return Path(value).expanduser()
    except RuntimeError:  # a ~name that is nobody's home
        pass
    raise BadSetting(f"SHUTBOX_DATABASE is not a path to a file.\n{_where(Settings().database)}")


def _number(values: Mapping[str, str], name: str, default: int, least: int) -> int:
    value = values[name] or str(default)
    if not re.fullmatch(r"[0-9]{1,7}", value) or not least <= int(value) <= LARGEST_NUMBER:
        raise BadSetting(
            f"{name} must be a whole number from {least} to {LARGEST_NUMBER}.\n{_where(default)}"
        )
    return int(value)


def _where(default: object) -> str:
    return f"Correct it in .env or the environment, or remove it to get the default, {default}."
