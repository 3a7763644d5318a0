from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from markdown_it import MarkdownIt

from bot.console.samples import samples
from bot.game import lobby, opponents, turns
from bot.game.game import Game, Level, Phase, Rules, Seat
from bot.game.review import Review, review
from bot.game.rules import CLASSIC, MODES
from bot.game.table import Kind, Table
from bot.ui import buttons, text
from bot.ui.emoji import Art, pictures
from bot.ui.names import plain, seat_name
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
        checked(review_card(table_of(game), 0, reviews, page))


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
    seen = Review(
        box, (), Fraction("11.004"), Fraction("0.444"), Fraction("5.552"), Fraction("0.444")
    )
    assert _verdict([seen]).replace("\xa0", " ").splitlines() == [
        "### Scored 17",
        "`11.00` perfect play's average",
        "`+0.44` from mistakes",
        "`+5.56` from bad luck",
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
    assert text.points(value, 2) == shown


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
