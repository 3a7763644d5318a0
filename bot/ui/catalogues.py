"""This module finds and reads the translators' .po files.

A mistake in a file costs only that entry, which stays in English. It never stops the bot.
"""

import gettext
import io
import logging
import re
from collections.abc import Callable, Container
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from string import Formatter
from typing import TYPE_CHECKING

from babel import localedata, parse_locale

if TYPE_CHECKING:
    from babel.messages import Catalog

log = logging.getLogger(__name__)

_LONGEST_IN_PICKER = 100
_LONGEST = 600
_AS_DISCORD_HAS_IT = {"zh-Hans": "zh-CN", "zh-Hant": "zh-TW", "nb": "no", "nb-NO": "no"}


class Catalogue(gettext.NullTranslations):
    """A catalogue holds one language's translations. Whatever it lacks is said in English."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: dict[str, tuple[str, ...]] = {}
        self.form_for: Callable[[int], int] = lambda n: 0 if n == 1 else 1
        self.faults: list[str] = []

    def gettext(self, message: str) -> str:
        return self.entries.get(message, (message,))[0]

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        forms = self.entries.get(msgid1, ())
        form = self.form_for(n)
        return forms[form] if 0 <= form < len(forms) else super().ngettext(msgid1, msgid2, n)


@cache
def survey() -> tuple[dict[str, Traversable], list[str]]:
    """The files by language, as Discord spells it, and why any other was left out."""
    files: dict[str, Traversable] = {}
    faults = []
    for file in sorted(
        (resources.files("bot.ui") / "locales").iterdir(), key=lambda file: file.name
    ):
        if not file.name.endswith(".po") or file.name.startswith("."):
            continue
        code = _code(file.name.removesuffix(".po"))
        if fault := _why_left_out(file, code, files):
            faults.append(f"{file.name} is left out: {fault}")
            log.warning("%s", faults[-1])
        else:
            files[code] = file
    return files, faults


def own_name(code: str) -> str:
    """Return a language's name for itself, such as "Português (Brasil)"."""
    listed = (resources.files("bot.ui") / "language_names.tsv").read_text("utf-8").splitlines()
    names = dict(line.split("\t") for line in listed if not line.startswith("#"))
    return names.get(code) or names.get(code.partition("-")[0], code)


def read(code: str, in_picker: Container[str] = ()) -> Catalogue:
    """Read a .po file as it is, so that there is nothing to compile. Each fault is logged."""
    file = survey()[0][code]
    catalogue = Catalogue()
    try:
        parsed = _parse(file, code, catalogue.faults)
        form_for = gettext.c2py(parsed.plural_expr)
        for n in range(200):  # for a rule that divides by zero
            form_for(n)
    except Exception as error:
        catalogue.faults.append(f"{file.name} is left out: it cannot be read ({error})")
    else:
        catalogue.form_for = form_for
        for message in parsed:
            english = _forms(message.id)
            forms = _forms(message.string or "")
            if not (english[0] and all(forms)) or message.fuzzy:
                continue
            limit = _LONGEST_IN_PICKER if english[0] in in_picker else _LONGEST
            if fault := next(filter(None, (_slip(english, form, limit) for form in forms)), None):
                catalogue.faults.append(f'{file.name}: "{english[0]}" stays in English, as {fault}')
            else:
                catalogue.entries[english[0]] = forms
    for fault in catalogue.faults:
        _log_once(fault)
    return catalogue


def _code(name: str) -> str:
    """Weblate names a file pt_BR, and Crowdin pt-BR. Empty if it is no language."""
    try:
        language, region, script, *_ = parse_locale(name.replace("-", "_"))
    except ValueError:
        return ""
    code = "-".join(filter(None, (language, region or script)))
    return _AS_DISCORD_HAS_IT.get(code, code) if localedata.exists(language) else ""


def _text(file: Traversable) -> str:
    return file.read_bytes().decode("utf-8-sig", errors="replace")


def _why_left_out(file: Traversable, code: str, others: dict[str, Traversable]) -> str | None:
    if not code:
        return "its name is not a language's code, such as it.po or pt_BR.po"
    if code in others:
        return f"{others[code].name} is for the same language. Remove one of them"
    try:
        return None if re.search(r"^msgstr", _text(file), re.M) else "it is not a .po file in UTF-8"
    except OSError as error:
        return f"it cannot be read ({error.strerror})"


def _parse(file: Traversable, code: str, faults: list[str]) -> "Catalog":
    """Entries are set apart by blank lines. One that does not parse is skipped."""
    from babel.messages import pofile  # only a bot that speaks another language needs it

    lines = _text(file).splitlines()
    while True:
        try:
            return pofile.read_po(
                io.StringIO("\n".join(lines)), code.replace("-", "_"), abort_invalid=True
            )
        except pofile.PoFileError as error:
            first = last = error.lineno
            while first and lines[first - 1].strip():
                first -= 1
            while last < len(lines) and lines[last].strip():
                last += 1
            if first == last:
                raise
            faults.append(
                f"{file.name}: the entry at line {error.lineno + 1} stays in English, as it does "
                "not parse"
            )
            lines[first:last] = [""] * (last - first)


def _slip(english: tuple[str, ...], form: str, limit: int) -> str | None:
    if "\N{REPLACEMENT CHARACTER}" in form:
        return "it is not in UTF-8"
    if not form.strip() or len(form) > limit:
        return f"it has {len(form.strip())} characters, and may have 1 to {limit}"
    try:
        found = _placeholders(form)
        wanted = _placeholders(english[-1])
    except ValueError:
        return "it has a stray { or }"
    optional = {"{n}"} if len(english) > 1 else set()  # some languages spell a count of one out
    if found - optional != wanted - optional:
        return (
            f"it has {' '.join(sorted(found)) or 'no placeholder'} for "
            f"{' '.join(sorted(wanted)) or 'none'}"
        )
    return None


def _placeholders(sentence: str) -> set[str]:
    fields = (field for _, *field in Formatter().parse(sentence) if field[0] is not None)
    return {"{" + ":".join(filter(None, field)) + "}" for field in fields}


def _forms(text: str | tuple[str, ...] | list[str]) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text)


@cache
def _log_once(fault: str) -> None:
    log.warning("%s", fault)
