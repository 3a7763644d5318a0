"""Brings every catalogue in line with the sentences in the code. Run: make catalogues

Name a new language, as Discord spells its locale, to start a catalogue for it: make catalogues
ARGS=it
"""

import ast
import io
import re
import sys
import tomllib
from pathlib import Path

from babel import Locale
from babel.messages import Catalog, extract, pofile

from bot.ui import modes, picker
from cogs.leaderboard import board_card

ROOT = Path(__file__).parent.parent
UI = ROOT / "bot" / "ui"
NOTES = tomllib.loads(Path(__file__).with_name("translator_notes.toml").read_text("utf-8"))
IN_PICKER = {
    *(each for name, each in vars(picker).items() if name.isupper() and isinstance(each, str)),
    *picker.PACES.values(),
    *modes.SUMMARIES.values(),
    *board_card.BOARDS.values(),
    *board_card.PERIODS.values(),
}
PICKER_NOTE = "Discord's command picker shows this, and allows it at most 100 characters."
_KEYWORDS = {"say": None, "translatable": None, "Refused": None, "plural": (1, 2)}


def is_key_for(key: str, english: str) -> bool:
    """A note's key is the English, or the start of it and then an ellipsis."""
    return english.startswith(key[:-1]) if key.endswith("…") else english == key


def notes_on(english: str) -> list[str]:
    """Return the notes that were written for a string, each after what its group has in common."""
    return [
        " ".join(f"{group.get('*', '')} {note}".split())
        for group in NOTES["groups"].values()
        for key, note in group.items()
        if is_key_for(key, english)
    ]


def placeholders(*forms: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\{(\w+)\}", " ".join(forms))))


def comments(*forms: str) -> list[str]:
    """Return all that a translator is told about an entry, given each of its English forms."""
    described = NOTES["placeholders"]
    return [
        *notes_on(forms[0]),
        *([PICKER_NOTE] if forms[0] in IN_PICKER else []),
        *(
            " ".join([f"{{{name}}}", *described[name].split()])
            for name in placeholders(*forms)
            if name in described
        ),
    ]


def sentences() -> Catalog:
    template = Catalog()
    for path in sorted([*ROOT.glob("bot/**/*.py"), *ROOT.glob("cogs/**/*.py")]):
        # Python 3.11's tokenizer, which Babel uses, cannot see into an f-string. So each call is
        # lifted out.
        calls = [
            n
            for n in ast.walk(ast.parse(path.read_bytes()))
            if isinstance(n, ast.Call) and ast.unparse(n.func) in _KEYWORDS
        ]
        calls.sort(key=lambda call: (call.lineno, call.col_offset))
        source = "\n".join(
            ast.unparse(ast.Call(call.func, call.args[:2], []))
            for call in calls
            if isinstance(call.args[0], ast.Constant)
        )
        for _, message, _, _ in extract.extract("python", io.BytesIO(source.encode()), _KEYWORDS):
            forms = [message] if isinstance(message, str) else message
            template.add(
                message,
                locations=[(path.relative_to(ROOT).as_posix(), 1)],
                auto_comments=comments(*forms),
            )
    return template


def read(language: str) -> Catalog:
    path = UI / "locales" / f"{language}.po"
    if path.exists():
        return pofile.read_po(io.BytesIO(path.read_bytes()))
    locale = Locale.parse(language, sep="-")
    name = locale.display_name or language
    return Catalog(
        locale,
        project="shutbox",
        header_comment=f"# {locale.english_name}.",
        language_team=name[0].upper() + name[1:],
        fuzzy=False,
    )


def write(language: str, catalogue: Catalog) -> None:
    written = io.BytesIO()
    pofile.write_po(written, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    # Babel fills these in with made-up people and addresses, or with the time of the run.
    noise = re.compile(
        r'^"(Report-Msgid-Bugs-To|Last-Translator|Generated-By|.*-Date|Project-Id-Version):.*\n',
        re.M,
    )
    (UI / "locales" / f"{language}.po").write_text(
        noise.sub("", written.getvalue().decode()).rstrip() + "\n", "utf-8"
    )


if __name__ == "__main__":
    for code in {*sys.argv[1:], *(path.stem for path in (UI / "locales").glob("*.po"))}:
        updated = read(code)
        updated.update(sentences(), no_fuzzy_matching=True)
        write(code, updated)
