"""The catalogues, and every screen drawn from them."""

import ast
import re
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from bot.console.samples import samples
from bot.game.errors import Refused
from bot.game.game import Rules
from bot.game.rules import MODES
from bot.ui import modes, picker, refusals, words
from bot.ui.emoji import Art
from bot.ui.words import ENGLISH, language_names, plural, say, speaking
from cogs.leaderboard import board_card
from tests.ui.test_screens import checked, uploaded_art
from tools import catalogues
from tools.wire import messages

LANGUAGES = list(words.catalogue_files())
ROOT = Path(__file__).parent.parent.parent
LONGEST_NAMES = ["`" * 31 + str(number % 10) for number in range(50)]
FOR_THE_LOG = ("_describe", "describe", "delivering")
FOR_WHOM = (
    r"say|translatable|plural|Refused|log\.\w+|log_failure|RedrawQueue|Outgoing|.*\.(every|start)"
)
"""The calls whose words are translated, or else are for the operator."""
SENTENCES = {message.id for message in catalogues.sentences() if message.id}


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
        for form in forms(message.string):
            assert fixed_parts(form) == fixed_parts(forms(message.id)[-1]), form


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_sentence_names_a_button_by_its_label(language):
    labels = (
        "Add bot",
        "Play",
        "Standings",
        "Start",
        "I'm back",
        "Decline",
        "Play again",
        "Last call",
        "Options",
        "Start over",
    )
    with speaking(language):
        for sentence in filter(lambda each: isinstance(each, str), SENTENCES):
            for label in filter(lambda label: f"**{label}**" in sentence, labels):
                assert f"**{say(label)}**" in say(sentence)


@pytest.mark.parametrize("language", [ENGLISH, *LANGUAGES])
def test_descriptions_and_choices_fit(language):
    described = [
        each for name, each in vars(picker).items() if name.isupper() and isinstance(each, str)
    ]
    for names in (picker.PACES, modes.SUMMARIES, board_card.BOARDS, board_card.PERIODS):
        described += names.values()
    with speaking(language):
        assert [each for each in map(say, described) if not 0 < len(each) <= 100] == []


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


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_note_for_translators_stands_beside_its_sentence(language):
    noted = {
        forms(m.id)[0]: " ".join(m.auto_comments)
        for m in catalogues.read(language)
        if m.auto_comments
    }
    assert noted == catalogues.NOTES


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
