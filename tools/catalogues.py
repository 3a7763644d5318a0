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

ROOT = Path(__file__).parent.parent
UI = ROOT / "bot" / "ui"
NOTES = tomllib.loads(Path(__file__).with_name("translator_notes.toml").read_text("utf-8"))
_KEYWORDS = {"say": None, "translatable": None, "Refused": None, "plural": (1, 2)}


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
            note = NOTES.get(message if isinstance(message, str) else message[0])
            template.add(
                message,
                locations=[(path.relative_to(ROOT).as_posix(), 1)],
                auto_comments=[note] if note else [],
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
