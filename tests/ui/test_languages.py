"""The catalogues, and every screen drawn from them."""

import ast
import re
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from discord import ui

from bot.console.samples import samples
from bot.game.errors import Refused
from bot.game.game import Rules
from bot.game.rules import MODES
from bot.ui import refusals, words
from bot.ui.emoji import Art
from bot.ui.words import ENGLISH, language_names, plural, say, speaking
from tests.ui.test_screens import checked, uploaded_art
from tools import catalogues
from tools.wire import messages

LANGUAGES = list(words.catalogue_files())
ROOT = Path(__file__).parent.parent.parent
LONGEST_NAMES = ["`" * 31 + str(number % 10) for number in range(50)]
FOR_THE_LOG = ("_describe", "describe", "delivering")
FOR_WHOM = (
    r"say|translatable|plural|Refused|log\.\w+|log_failure|RedrawQueue|Outgoing"
    r"|.*\.(every|start|insist)"
)
"""The calls whose words are translated, or else are for the operator."""
SENTENCES = {message.id for message in catalogues.sentences() if message.id}
FIRST_FORMS = [each if isinstance(each, str) else each[0] for each in SENTENCES]
KEPT_APART = [
    ("Score", "Points"),
    ("Round", "Turn", "Move"),
    ("Leaderboard", "Standings", "Results"),
    ("Flip", "Shut"),
]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def test_the_promised_languages_are_there():
    assert {"de", "es", "fr", "ja", "ko", "pl", "pt-BR", "ru", "tr"} <= set(LANGUAGES)


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_entry_is_missing_or_stale(language):
    catalogue = catalogues.read(language)
    assert {message.id for message in catalogue if message.id} == SENTENCES, "run: make catalogues"
    assert [m.id for m in catalogue if m.id and (m.fuzzy or not all(forms(m.string)))] == []
    assert {len(m.string) for m in catalogue if m.pluralizable} == {catalogue.num_plurals}


@pytest.mark.parametrize("language", LANGUAGES)
def test_placeholders_commands_and_markup_are_kept(language):
    def fixed_parts(text):
        return sorted(re.findall(r"\{\w*\}|[{}]|`[^`]*`|\*\*|\]\(|\n|~", text))

    for message in filter(lambda message: message.id, catalogues.read(language)):
        english, written = forms(message.id), forms(message.string)
        for index, form in enumerate(written):
            # A singular may spell out its count where the English does, as in "once".
            models = english if index == 0 and len(written) > 1 else english[-1:]
            assert fixed_parts(form) in map(fixed_parts, models), form


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_sentence_names_a_button_by_its_label(language):
    for message in filter(lambda message: message.id, catalogues.read(language)):
        named = SENTENCES & set(re.findall(r"\*\*(.+?)\*\*", forms(message.id)[0]))
        with speaking(language):
            labels = [f"**{say(label)}**" for label in named]
        for form in filter(None, forms(message.string)):
            assert [label for label in labels if label not in form] == [], form


@pytest.mark.parametrize("language", [ENGLISH, *LANGUAGES])
def test_descriptions_and_choices_fit(language):
    with speaking(language):
        assert [each for each in map(say, catalogues.IN_PICKER) if not 0 < len(each) <= 100] == []


@pytest.mark.parametrize("language", [ENGLISH, *LANGUAGES])
@pytest.mark.parametrize("mode", ["twelve", "digital"])
def test_every_screen_fits_with_the_longest_names(language, mode):
    with speaking(language):
        screens = list(samples(uploaded_art(), LONGEST_NAMES, Rules(MODES[mode], 10)))
    for screen in screens:
        assert checked(screen.view)


def test_no_screen_has_words_that_bypass_the_catalogue(monkeypatch):
    class Digits:
        """Turns every word into digits, so that any letter left on a screen came from elsewhere."""

        def gettext(self, sentence):
            return re.sub(
                r"\{\w+\}|([A-Za-z]+)", lambda found: "0" if found[1] else found[0], sentence
            )

        def ngettext(self, one, many, n):
            return self.gettext(many)

    monkeypatch.setattr(words, "_catalogue", lambda _: Digits())
    with speaking("ja"):  # whose dates and lists have no Latin letters
        screens = list(samples(uploaded_art(), ["1", "2", "3"]))
        kinds = [kind for kind in Refused.__subclasses__() if kind.sentence]
        said = [say(refusals.UNEXPECTED), *(refusals.explain(kind()) for kind in kinds)]
    for screen in screens:
        for part in messages.walk(screen.view.to_components()):
            shown = [part, *part.get("options", []), *part.get("items", [])]
            said += [
                each.get(key) or ""
                for each in shown
                for key in ("content", "label", "placeholder", "description")
            ]
    not_words = r"<[^>]*>|`[^`\n]*`|https://\S+|\bv\d\S*"
    assert re.findall(r"[A-Za-z]+", re.sub(not_words, "", "\n".join(said))) == []


def test_no_sentence_is_written_outside_the_catalogue():
    """A string with two words in a row is a docstring, a log line, or goes through the
    catalogue.
    """
    stray = []
    for path in [*ROOT.glob("bot/ui/*.py"), *ROOT.glob("cogs/**/*.py")]:
        if path.name in (
            "catalogues.py",
            "zones.py",
        ):  # one speaks to the operator, and one lists places
            continue
        tree = ast.parse(path.read_bytes())
        allowed = [
            node.value
            for node in ast.walk(tree)
            if isinstance(node, ast.Expr | ast.Assign) and is_note(node)
        ]
        allowed += [
            node for node in ast.walk(tree)
            if isinstance(node, ast.Call) and re.fullmatch(FOR_WHOM, ast.unparse(node.func))
        ]  # fmt: skip
        allowed += [node for node in ast.walk(tree) if getattr(node, "name", "") in FOR_THE_LOG]
        inside = {id(child) for node in allowed for child in ast.walk(node)}
        stray += [
            f"{path.name}: {node.value}"
            for node in ast.walk(tree)
            if isinstance(node, ast.Constant)
            and isinstance(node.value, str)
            and id(node) not in inside
            if re.search(
                r"[a-z]{2} [a-z]{2}", re.sub(r"`?/shutbox[^`]*|^start mode:$", "", node.value)
            )
        ]
    assert stray == []


def is_note(statement):
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def test_plurals_numbers_lists_and_dates_follow_the_language():
    with speaking("ru"):
        assert [plural("{n} round", "{n} rounds", n) for n in (1, 3, 11, 21)] == [
            "1 раунд", "3 раунда", "11 раундов", "21 раунд",
        ]  # fmt: skip
    with speaking("de"):
        assert words.number(Decimal("1234.50")) == "1.234,50"
        assert words.percentage(Decimal("9.8")) == "9,8\xa0%"
        assert words.listed(["A", "B", "C"]) == "A, B und C"
        assert words.day_name(date(2030, 1, 2)) == "02.01.2030"
    with speaking("tr"):
        assert words.percentage(Decimal(15)) == "%15"


@pytest.mark.parametrize(
    ("locale", "language"),
    [
        ("es-419", "es"),
        ("es-ES", "es"),
        ("pt-BR", "pt-BR"),
        ("en-GB", "en"),
        ("xx", "en"),
        ("xx-YY", "en"),
    ],
)
def test_each_of_discords_locales_gets_a_language(locale, language):
    assert words.language_for(locale) == language


def test_every_button_has_a_note_that_calls_it_one():
    labels = {
        part.label
        for screen in samples(Art())
        for part in screen.view.walk_children()
        if isinstance(part, ui.Button)
    }
    for path in [*ROOT.glob("bot/ui/*.py"), *ROOT.glob("cogs/**/*.py")]:  # those in no sample
        labels |= set(re.findall(r'button\(\s*say\("([^"]+)"', path.read_text("utf-8")))
    assert {"Join", "I'm back"} <= labels
    assert [
        label
        for label in labels & SENTENCES
        if not any("is a button" in note for note in catalogues.notes_on(label))
    ] == []


def test_every_string_of_three_words_or_fewer_has_a_note():
    def is_short(english):
        return sum(bool(re.search(r"\w", word)) for word in english.split()) <= 3

    assert [each for each in FIRST_FORMS if is_short(each) and not catalogues.notes_on(each)] == []


def test_every_placeholder_is_described_and_no_other():
    used = {name for each in SENTENCES for name in catalogues.placeholders(*forms(each))}
    assert {name for name, words in catalogues.NOTES["placeholders"].items() if words} == used


def test_every_note_is_for_one_string_that_still_exists():
    keys = {key for group in catalogues.NOTES["groups"].values() for key in group} - {"*"}
    assert [
        key for key in keys if sum(catalogues.is_key_for(key, each) for each in FIRST_FORMS) != 1
    ] == []
    assert [each for each in FIRST_FORMS if "" in catalogues.notes_on(each)] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_note_for_translators_stands_beside_its_sentence(language):
    def unwrapped(comments):
        return "".join("".join(comments).split())

    assert [
        message.id
        for message in catalogues.read(language)
        if message.id
        and unwrapped(message.auto_comments) != unwrapped(catalogues.comments(*forms(message.id)))
    ] == [], "run: make catalogues"


@pytest.mark.parametrize("language", LANGUAGES)
def test_leaderboard_standings_and_results_are_three_words(language):
    with speaking(language):
        said = [say(each).casefold() for each in ("Leaderboard", "Standings", "Results")]
    assert len(set(said)) == len(said), said


def test_the_glossary_keeps_apart_the_words_that_are_easily_confused():
    page = (ROOT / "docs/languages.md").read_text("utf-8")
    table = page[page.index("| English |") :].partition("\n\n")[0]
    head, _, *rows = (line.strip("| ").split(" | ") for line in table.splitlines())
    assert {len(row) for row in rows} == {len(head)}
    for column, language in enumerate(head):
        word = {row[0]: row[column].casefold() for row in rows}
        for group in KEPT_APART:
            assert len({word[each] for each in group}) == len(group), (language, group)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_game_has_one_name(language):
    with speaking(language):
        named = [each for each in SENTENCES if "Shut the Box" in each]
        assert [each for each in named if say("Shut the Box") not in say(each)] == []


@pytest.mark.parametrize("language", sorted(language_names()))
def test_a_menus_entries_differ_within_what_a_phone_shows(language):
    with speaking(language):
        screens = list(samples(Art()))
    for part in (part for each in screens for part in each.view.walk_children()):
        labels = [option.label[:22] for option in getattr(part, "options", ())]
        assert len(set(labels)) == len(labels), labels
