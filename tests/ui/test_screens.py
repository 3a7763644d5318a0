import re
from dataclasses import replace
from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given
from markdown_it import MarkdownIt

from bot.console.samples import samples
from bot.game import lobby, opponents, turns
from bot.game.boards import BoardRow, DailyNews, Page, Tie, Title
from bot.game.calendar import DAY, Period
from bot.game.daily import DAILY_GAMES
from bot.game.game import MAX_ROUNDS, Game, Level, Phase, Rules, Seat
from bot.game.review import Review, review
from bot.game.rules import CLASSIC, MODES
from bot.game.table import Kind, Table
from bot.ui import buttons, layout, text
from bot.ui.emoji import Art, pictures
from bot.ui.names import plain, seat_name
from bot.ui.words import language_names, speaking
from cogs.daily import news
from cogs.daily.post_cards import daily_post_card
from cogs.game.cards.lobby import lobby_card
from cogs.game.cards.result import result_card
from cogs.game.cards.review import _verdict, last_page, review_card
from cogs.game.cards.turn import turn_card
from cogs.leaderboard import stats_card
from tests.games import random_games
from tools.dice import ScriptedDice
from tools.wire import messages, player

LONGEST_ID = 2**63 - 1


def uploaded_art():
    art = Art()
    art.use({name: f"<:{name}:{LONGEST_ID}>" for name in pictures()})
    return art


ARTS = [Art(), uploaded_art()]


def table_of(game):
    return Table(LONGEST_ID, Kind.PUBLIC, 1, 1, game, revision=9999, deadline=1_800_000_000)


def checked(view):
    message = {"content": "", "components": view.to_components(), "flags": messages.LAYOUT}
    assert messages.faults(message) == []
    assert len(messages.text(message).encode()) < 9000
    assert all(
        len(part["components"]) <= 4
        for part in messages.walk(message["components"])
        if part["type"] == 1
    )
    return message


def draw(game, art=ARTS[1]):
    card = {Phase.LOBBY: lobby_card, Phase.PLAYING: turn_card}.get(game.phase, result_card)
    return checked(card(table_of(game), art))


@given(random_games)
def test_every_screen_fits_and_offers_exactly_the_legal_moves(states):
    for number, game in enumerate(states):
        message = draw(game, ARTS[number % 2])
        if game.phase is Phase.PLAYING:
            assert player.standing(message) == game.box.standing
            assert list(player.flips(message).values()) == game.box.legal_flips
            assert ("Roll 1 die" in messages.buttons(message)) == (1 in game.box.legal_dice)
            assert not game.box.open_roll or player.roll(message) == game.box.open_roll


@pytest.mark.parametrize("mode", ["twelve", "digital"])
@pytest.mark.parametrize("people", [8, 1])
def test_the_largest_table_fits(mode, people):
    seats = [Seat(n + 1, "`" * 32) if n < people else Seat(level=Level.PERFECT) for n in range(8)]
    game, dice = Game(Rules(MODES[mode], 10), tuple(seats)), ScriptedDice()
    draw(game)
    game, most = opponents.play_bots(lobby.start(game, 1, dice), dice), 0
    while not game.is_over:
        draw(game)
        game = turns.play(game, game.box.roll((6, 6)))
        most = max(most, len(player.flips(draw(game))))
        game = opponents.play_bots(
            turns.play(game, opponents.play_out(game.box, opponents.steady, dice)), dice
        )
    assert most == {"twelve": 15, "digital": 12}[mode]
    assert player.is_over(draw(game))
    reviews = {number: review(box) for number, box in enumerate(game.boxes_of(0), 1)}
    for page in range(1, last_page(reviews) + 1):
        checked(review_card(table_of(game), 0, reviews, page, is_own=False))


def test_eight_long_names_can_share_a_win():
    game = turns.begin(
        Game(Rules(MODES["digital"], 10), tuple(Seat(n + 1, "`" * 32) for n in range(8)))
    )
    while not game.is_over:
        game = turns.give_up(turns.play(game, game.box.roll((6, 6))), game.player.user_id)
    assert "share the win" in messages.text(draw(game))


@pytest.mark.parametrize(
    "name",
    [
        "@everyone",
        "||x||",
        "_a_",
        "[a](https://example.com)",
        "`" * 32,
        "<@123>",
        "# big",
        "1. x",
        "a\\",
        ":smile:",
        "&amp;",
        "~~x~~",
    ],
)
def test_a_name_shows_as_typed(name):
    (paragraph,) = MarkdownIt("gfm-like").parse(f"{plain(name)} won")[1:2]
    assert [(part.type, part.content) for part in paragraph.children] == [("text", f"{name} won")]
    assert not any(markup in plain(name) for markup in ("||", "<@", "://", ":smile:"))
    game = Game(Rules(), (Seat(1, name), Seat(2, "Bob")))
    for state in (game, playing := turns.begin(game), turns.give_up(turns.give_up(playing, 1), 2)):
        assert plain(name) in messages.text(draw(state))


def test_a_name_cannot_break_or_reorder_its_line():
    assert plain("a\nb\u202ec") == "a b c"
    assert plain("שלום") == "\u2068שלום\u2069"


@pytest.mark.parametrize(
    ("chance", "shown"),
    [
        (0, "0%"),
        ("1/5000", "under 0.1%"),
        ("976/10000", "9.8%"),
        ("1/2", "50%"),
        ("999/1000", "over 99%"),
        (1, "100%"),
    ],
)
def test_a_chance_is_certain_only_when_it_is(chance, shown):
    assert text.percent(Fraction(chance)) == shown


def test_the_verdict_adds_up_as_shown():
    box = replace(turns.begin(Game(Rules(), (Seat(1),))).box, standing=frozenset({8, 9}))
    seen = Review(box, (), Fraction("11.04"), Fraction("0.44"), Fraction("5.52"), Fraction("0.44"))
    assert [line.replace("\xa0", " ") for line in _verdict([seen], None)[2:]] == [
        "`  11.0` the perfect bot's average",
        "`+  0.4` added by mistakes",
        "`+  5.6` added by bad luck",
        "`= 17.0` the final score",
    ]


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_the_histogram_fits_a_phone_and_counts_every_box(mode):
    scores = dict.fromkeys(map(mode.score, mode.every_box()), 7)
    rows = stats_card.histogram(mode, scores)
    assert len(rows) <= 10
    assert max(map(len, rows)) <= stats_card.LINE_WIDTH
    assert sum(int(row.split()[-1]) for row in rows) == sum(scores.values())


def test_the_unicode_box():
    assert Art().box(CLASSIC, frozenset({1, 9})) == "1️⃣ ⬛ ⬛ ⬛ ⬛ ⬛ ⬛ ⬛ 9️⃣"


def test_the_art_is_what_discord_takes():
    assert len(pictures()) == 12 + 2 + 6
    for image in pictures().values():
        assert image.startswith(b"\x89PNG")
        assert len(image) < 256 * 1024


RELEASED_IDS = [
    *(f"move:5:2:{verb}:" for verb in ("join", "leave", "start", "add_bot", "give_up")),
    *(
        "move:5:2:roll:1",
        "move:5:2:flip:1+8",
        "hint:5:2",
        "again:5",
        "share:5",
    ),
    *(
        "review:5",
        "reset:7:0:9",
        "download:7",
        "delete:7",
        "delete_yes:7",
        "cancel:7",
    ),
    *("ranking:7:page:average:classic:all_time:2", "ranking:7:board:skill:thai:last_month:1"),
    "ranking:7:period:wins:ten:this_week:1",
]


def test_the_ids_on_posted_messages_keep_working():
    assert [buttons.write(buttons.read(each)) for each in RELEASED_IDS] == RELEASED_IDS


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (Fraction(1409, 40), "35.23"),
        (1409 / 40, "35.23"),
        (4.125, "4.13"),
        (-0.001, "0.00"),
        (1234.5, "1,234.50"),
    ],
)
def test_a_half_rounds_up(value, shown):
    assert text.figure(value, 2) == shown


@pytest.mark.parametrize(
    "names",
    [
        ("Sam", "Sam"),
        ("Sam", "S\u0430m\u200b"),
        ("Ian", "lan"),
        ("\u3164", "\u2800 "),
        ("", ""),
        ("Sam", "Sam", "Sam #0001"),
    ],
)
def test_names_that_look_alike_are_told_apart_and_none_is_blank(names):
    game = Game(
        Rules(), tuple(Seat(10_001 + n if name else None, name) for n, name in enumerate(names))
    )
    shown = [seat_name(game, n) for n in range(len(names))]
    assert len(set(shown)) == len(names)
    for name in shown:
        assert "#" in name
        assert name[0].isalpha()
        assert name[0].isascii()


def test_a_person_cannot_pass_for_a_bot():
    game = Game(Rules(), (Seat(1, "🤖 Steady bot"), Seat(level=Level.STEADY)))
    assert [seat_name(game, n) for n in (0, 1)] == ["👤 🤖 Steady bot", "🤖 Steady bot"]


def test_a_block_of_code_is_fenced_by_lines_of_its_own():
    parts = (part for each in samples(Art()) for part in messages.walk(each.view.to_components()))
    fences = [
        line for part in parts for line in part.get("content", "").splitlines() if "```" in line
    ]
    assert fences == ["```", "```"]


# Text that Discord would mangle, on every screen and in every language

LONGEST_NAMES = ["`" * 31 + "#"] * 11
"""Each letter of these is escaped, and as they look alike, each also gains the end of its id."""
LIST_ITEM = re.compile(r" *(?:>+ |-# |#{1,3} )* *(?:[-*]|\d+\.) ")
WITH_BULLETS = ("Help, modes", "Puzzle, with a hint", "Puzzle, at a dead end", "Puzzle's solution")
HEADING_THAT_ENDS_IN_A_HASH = re.compile(r"#{1,3} .*# *$")


@pytest.fixture(params=language_names())
def language(request):
    with speaking(request.param):
        yield request.param


def screens(names, mode=CLASSIC):
    return samples(ARTS[1], names, Rules(mode, MAX_ROUNDS, instant_win=mode is not CLASSIC))


def lines_on(screen):
    """List a screen's lines, apart from those in a block of code."""
    shown = messages.text({"content": "", "components": screen.view.to_components()})
    return re.sub("```\n.*?\n```", "", shown, flags=re.DOTALL).splitlines()


@pytest.mark.parametrize(
    ("line", "is_a_list"),
    [
        ("2. Runde", True),
        ("### 2030. 1. 1.", True),
        ("-# 2. tur", True),
        ("- x", True),
        ("-# small", False),
        ("`2.` Ada", False),
        ("2.\xa0tur", False),
        ("2.5 a round", False),
    ],
)
def test_what_counts_as_a_list(line, is_a_list):
    assert bool(LIST_ITEM.match(line)) == is_a_list


@pytest.mark.parametrize("names", [("Ada", "Bob"), ("1. Ada", "- Bob", "* Cy", "2")])
def test_no_line_is_drawn_as_a_list_unless_it_is_meant_as_a_bullet(language, names):
    found = [
        (screen.name, line)
        for screen in screens(names)
        for line in lines_on(screen)
        if LIST_ITEM.match(line.removeprefix("- ") if screen.name in WITH_BULLETS else line)
    ]
    assert found == []


def test_no_heading_ends_in_a_hash(language):
    found = [
        (screen.name, line)
        for screen in screens(("C#", "F# "))
        for line in lines_on(screen)
        if HEADING_THAT_ENDS_IN_A_HASH.match(line)
    ]
    assert found == []


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_no_label_is_cut(language, mode, monkeypatch):
    fitted, labels = layout.fitted, []

    def noting(label, limit):
        labels.append((label, fitted(label, limit)))
        return labels[-1][1]

    monkeypatch.setattr(layout, "fitted", noting)
    list(screens(("Ada", "Bob"), mode))
    assert labels
    assert [label for label, shown in labels if shown != label] == []


def test_only_what_is_over_the_limit_is_cut():
    assert layout.fitted("x" * 80, 80) == "x" * 80
    assert layout.fitted("x" * 81, 80) == "x" * 79 + "…"


def over_the_limits(view):
    parts = view.to_components()
    labels = [each["label"] for part in messages.walk(parts) for each in part.get("options", [])]
    faults = messages.faults({"content": "", "components": parts, "flags": messages.LAYOUT})
    return faults + [label for label in labels if len(label) > 100]


@pytest.mark.parametrize("mode", ["twelve", "digital", "thai"])
def test_every_screen_fits_with_the_longest_names(language, mode):
    faults = {
        screen.name: over_the_limits(screen.view) for screen in screens(LONGEST_NAMES, MODES[mode])
    }
    assert {name: found for name, found in faults.items() if found} == {}


def fullest_news(names, weeks, months):
    """Nobody is on it twice, and each tie has more players than it names."""
    day, people = date(2030, 9, 30), enumerate(names, LONGEST_ID - 1000)

    def tie(named):
        return Tie(1234, 1234, [next(people) for _ in range(named)])

    def page():
        rows = [BoardRow(rank, *next(people), 12_345, 1) for rank in range(1, 11)]
        return Page(1, 1234, rows, None)

    return DailyNews(
        day,
        {kind: page() for kind in DAILY_GAMES},
        {kind: tie(news._NAMES_IN_A_TIE) for kind in DAILY_GAMES},
        [tie(news._NAMES_IN_A_TIE) for _ in range(news._LEADERS)],
        [Title(day - 7 * DAY, tie(news._WINNERS_NAMED)) for _ in range(weeks)],
        [Title(day - DAY, tie(news._WINNERS_NAMED)) for _ in range(months)],
        streak=1234,
    )


MOST_TITLES = (news._MOST_TITLES[Period.THIS_WEEK], news._MOST_TITLES[Period.THIS_MONTH])


@pytest.mark.parametrize("name", [LONGEST_NAMES[0], "W" * 32], ids=["escaped", "letters"])
@pytest.mark.parametrize(("weeks", "months"), [(0, 0), (1, 1), MOST_TITLES])
def test_the_fullest_daily_post_fits_and_keeps_every_title(language, name, weeks, months):
    post = daily_post_card(fullest_news([name] * 100, weeks, months))
    assert over_the_limits(post) == []
    shown = messages.text({"content": "", "components": post.to_components()})
    assert (shown.count("### 🏆"), shown.count("### 👑")) == (weeks, months)


def test_a_daily_post_that_fits_cuts_no_name():
    post = daily_post_card(fullest_news(["W" * 32] * 100, 1, 1))
    assert "…" not in messages.text({"content": "", "components": post.to_components()})
