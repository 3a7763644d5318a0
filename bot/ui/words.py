"""Every sentence that players read passes through here, whole, with its values as placeholders.

The language is a context variable, so two clicks at the same moment never mix. A catalogue, and
Babel's data, are loaded only when that language is first spoken.
"""

import gettext
import re
from contextvars import ContextVar
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from importlib.resources.abc import Traversable
from typing import Literal

from bot.ui import catalogues

ENGLISH = "en"

_language = ContextVar("language", default=ENGLISH)
_ORDINAL_AT_THE_START = re.compile(r"^([*_ ]*\d+\.) ", re.MULTILINE)


def say(sentence: str, /, **values: object) -> str:
    """Return a sentence in the current language, with its placeholders filled.

    A whole number among the values is written with separators.
    """
    if (language := _language.get()) == ENGLISH:
        return _fill(sentence, values) if values else sentence
    sentence = _catalogue(language).gettext(sentence)
    return _never_a_list(_fill(sentence, values) if values else sentence)


def plural(one: str, many: str, n: int, /, **values: object) -> str:
    """Return the sentence for a count, which stands in it as `{n}`."""
    sentence = _catalogue(_language.get()).ngettext(one, many, n)
    return _never_a_list(_fill(sentence, {"n": n, **values}))


# Which language


def current() -> str:
    return _language.get()


class speaking:  # noqa: N801 - used as a function, like `contextlib.suppress`
    """Within this `with` block, `say` speaks a locale's language. None changes nothing."""

    def __init__(self, locale: str | None) -> None:
        self._language = language_for(locale) if locale else _language.get()

    def __enter__(self) -> None:
        self._before = _language.set(self._language)

    def __exit__(self, *_: object) -> None:
        _language.reset(self._before)


@cache
def language_for(locale: str) -> str:
    """es-419 and es-ES both get es, and it gets it-IT. A locale with no catalogue gets English."""
    language = locale.partition("-")[0]
    regional = [
        code for code in catalogue_files() if code.startswith(f"{language}-") and language != "zh"
    ]
    return next(
        (code for code in (locale, language, *regional) if code in catalogue_files()), ENGLISH
    )


def catalogue_files() -> dict[str, Traversable]:
    return catalogues.survey()[0]


@cache
def language_names() -> dict[str, str]:
    """Each language's name for itself."""
    return {ENGLISH: "English"} | {code: catalogues.own_name(code) for code in catalogue_files()}


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return (
        catalogues.read(language) if language in catalogue_files() else gettext.NullTranslations()
    )


# Numbers, lists and dates


def number(value: int | Decimal) -> str:
    """Write a number with the language's separators. A decimal keeps the decimals that it has."""
    if _language.get() == ENGLISH or (isinstance(value, int) and value < 1000):
        return f"{value:,}"
    from babel.numbers import format_decimal

    return format_decimal(value, f"#,##0{_places(Decimal(value))}", _locale())


def percentage(share: Decimal) -> str:
    if _language.get() == ENGLISH:
        return f"{share}%"
    from babel import Locale
    from babel.numbers import format_percent

    pattern = Locale.parse(_locale()).percent_formats[None].pattern
    return format_percent(share / 100, pattern.replace("0", f"0{_places(share)}", 1), _locale())


def listed(items: list[str]) -> str:
    """Join items as "a, b and c"."""
    return _joined(items, "and", "standard")


def one_of(items: list[str]) -> str:
    """Join items as "a, b or c"."""
    return _joined(items, "or", "or")


def _joined(items: list[str], english_word: str, style: Literal["standard", "or"]) -> str:
    if len(items) == 1:
        return items[0]
    if _language.get() == ENGLISH:
        return f"{', '.join(items[:-1])} {english_word} {items[-1]}"
    from babel.lists import format_list

    return format_list(items, style, _locale())


def day_name(day: date, *, with_year: bool = True) -> str:
    if _language.get() == ENGLISH:
        return f"{day.day} {day:%b %Y}" if with_year else f"{day.day} {day:%b}"
    from babel.dates import format_date, format_skeleton

    if with_year:
        return _never_a_list(format_date(day, "medium", _locale()))
    return _never_a_list(format_skeleton("MMMd", datetime.combine(day, time(12)), locale=_locale()))


def month_name(day: date, *, short: bool = False) -> str:
    if _language.get() == ENGLISH:
        return f"{day:%b %Y}" if short else f"{day:%B %Y}"
    from babel.dates import format_skeleton

    name = format_skeleton(
        "yMMM" if short else "yMMMM", datetime.combine(day, time(12)), locale=_locale()
    )
    return name[0].upper() + name[1:]


def _places(value: Decimal) -> str:
    _, point, digits = str(value).partition(".")
    return point + "0" * len(digits)


def _locale() -> str:
    return _language.get().replace("-", "_")


def _fill(sentence: str, values: dict[str, object]) -> str:
    for name, value in values.items():
        if isinstance(value, int) and abs(value) > 999:
            values[name] = number(value)
    return sentence.format_map(values)


def _never_a_list(words: str) -> str:
    """Discord draws a line that starts with "2. " as a list, unless the space cannot break.

    Many languages write ordinals and dates that way.
    """
    return _ORDINAL_AT_THE_START.sub("\\1\N{NO-BREAK SPACE}", words)
