"""Catalogues as translators and their tools save them."""

import shutil
from importlib import resources
from types import SimpleNamespace

import pytest

from bot.process.publishing import catalogue_faults
from bot.ui import catalogues, picker, words

HEAD = """# Comment
msgid ""
msgstr ""
"Language-Team: Polish <https://hosted.example/pl/>\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2);\\n"

msgid "Start"
msgstr "Zacznij"

"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    def forget():
        for cached in (
            catalogues.survey,
            catalogues._log_once,
            words._catalogue,
            words.language_for,
        ):
            cached.cache_clear()
        words.language_names.cache_clear()

    shutil.copy(resources.files("bot.ui") / "language_names.tsv", tmp_path)
    monkeypatch.setattr(catalogues, "resources", SimpleNamespace(files=lambda _: tmp_path))
    (tmp_path / "locales").mkdir()
    forget()
    yield tmp_path / "locales"
    forget()


@pytest.mark.parametrize(
    ("english", "written", "cause"),
    [
        ("Rolled {roll}", b'"Wurf {Wurf}"', "{Wurf} for {roll}"),
        ("Rolled {roll}", b'"Wurf"', "no placeholder for {roll}"),
        ("Rolled {roll}", b'"Wurf {roll"', "stray"),
        ("Rolled {roll}", b'"Wurf {roll:d}"', "{roll:d}"),
        ("Rolled {roll}", b'"W\xfcrf {roll}"', "not in UTF-8"),
        ("Rolled {roll}", b'"Wurf {roll}"\nstray words', "does not parse"),
    ],
)
def test_a_bad_entry_stays_in_english_and_is_named(folder, caplog, english, written, cause):
    (folder / "pl.po").write_bytes(f'{HEAD}msgid "{english}"\nmsgstr '.encode() + written)
    with words.speaking("pl"):
        assert words.say("Start") == "Zacznij"
        assert words.say(english, roll="4") == "Rolled 4"
    (fault,) = catalogue_faults()
    assert fault.startswith("pl.po")
    assert cause in fault
    assert caplog.messages == [fault]


def test_a_description_too_long_for_the_picker_is_named(folder):
    (folder / "pl.po").write_text(f'{HEAD}msgid "{picker.HELP}"\nmsgstr "{"x" * 110}"')
    assert catalogue_faults() == [
        f'pl.po: "{picker.HELP}" stays in English, as it has 110 characters, and may have 1 to 100'
    ]


@pytest.mark.parametrize(
    "saved",
    [
        HEAD.encode("utf-8-sig"),
        HEAD.replace("\n", "\r\n").encode(),
        HEAD.replace("Comment", "Übersetzung").encode("latin-1"),
        f'{HEAD}#, fuzzy\nmsgid "Join"\nmsgstr "?"\n\n#~ msgid "Old"\n#~ msgstr "Stare"\n'.encode(),
    ],
)
@pytest.mark.parametrize(
    ("name", "locale", "own_name"),
    [
        ("pl", "pl", "Polski"),
        ("pt_BR", "pt-BR", "Português (Brasil)"),
        ("it-IT", "it", "Italiano"),
        ("zh_Hans", "zh-CN", "中文 (中国)"),
    ],
)
def test_files_as_tools_save_and_name_them_work(folder, saved, name, locale, own_name):
    (folder / f"{name}.po").write_bytes(saved)
    with words.speaking(locale):
        assert words.say("Start") == "Zacznij"
        assert words.say("Join") == "Join"
        assert words.number(1) == "1"
        assert words.language_names()[words.current()] == own_name
    assert catalogue_faults() == []


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("pl.po", HEAD.encode("utf-16")),
        ("pl.po", b""),
        ("polish.po", HEAD.encode()),
        ("pl.po", HEAD.replace("n==1", "n/0").encode()),
    ],
)
def test_a_file_that_cannot_be_read_is_left_out_and_named(folder, name, saved):
    (folder / name).write_bytes(saved)
    with words.speaking("pl"):
        assert words.plural("{n} box", "{n} boxes", 2) + words.say("Start") == "2 boxesStart"
    (fault,) = catalogue_faults()
    assert fault.startswith(f"{name} is left out")
