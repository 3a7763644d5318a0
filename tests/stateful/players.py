"""People who want a game.

They know buttons by their ids, which a release never changes, not by label.
"""

from bot.game.game import Phase
from bot.ui import buttons
from bot.ui.buttons import Option, PartyVerb, PuzzleVerb, Verb
from tests.stateful import mischief
from tests.stateful.club import controls, offers
from tests.world import rolls_shown, text
from tools.wire.player import ways_to_shut

COMMANDS = ("party", "daily", "puzzle", "practice")
KINDS = ("solo", "group", "bots", "challenge", "relaxed", "practice_puzzle", *COMMANDS)
MOST_MOVES = 120


async def open_game(club, rng, kind):
    """Returns the ids of the tables that it opened."""
    before = set(club.app.tables.in_play.by_id)
    host, *others = rng.sample(club.people, rng.choice([2, 2, 3]))
    free = [each for each in club.channels if not club.app.tables.in_play.in_slot(each.id)]
    channel = rng.choice(free or club.channels)
    if kind == "practice_puzzle":
        await _practise(club, rng, host, channel)
        return sorted(set(club.app.tables.in_play.by_id) - before)
    name = f"shutbox {kind if kind in COMMANDS else 'start'}"
    offered = mischief.commands(club, host, channel)[name]
    options = mischief.fill(
        club, rng, [each for each in offered if each["name"] not in ("opponent", "pace")]
    )
    if "rounds" in [each["name"] for each in offered]:
        options["rounds"] = rng.choice([1, 1, 2])
    if kind == "challenge" or (kind == "relaxed" and rng.random() < 0.3):
        options["opponent"] = others[0]
    if kind == "relaxed":
        options["pace"] = "relaxed"
    card = await club.slash(host, channel, name, **options)
    if kind == "daily":
        await club.slash(others[0], channel, name)
    if kind == "puzzle":
        await press(club, rng, host, card, PuzzleVerb.START)
        await press(
            club, rng, others[0], await club.slash(others[0], channel, name), PuzzleVerb.START
        )
    if kind == "party":
        for user in (host, *others):
            await press(club, rng, user, card, PartyVerb.PLAY)
    if kind in ("group", "relaxed"):
        for user in others:
            await press(club, rng, user, card, Verb.JOIN)
    if kind == "bots" or rng.random() < 0.3:
        await _set_options(club, rng, host, card, with_bot=kind == "bots")
    return sorted(set(club.app.tables.in_play.by_id) - before)


async def _practise(club, rng, user, channel):
    """Open a practice puzzle, and choose its level if the card lets them."""
    cover = await club.slash(user, channel, "shutbox puzzle")
    button = buttons.PlayPuzzle(PuzzleVerb.PRACTICE)
    if not offers(cover, button):  # they are in the middle of today's
        return
    card = await club.press(user, cover, buttons.write(button))
    level = "1"
    if offers(card, buttons.ChooseLevel()):
        level = rng.choice("1234")
        card = await club.select(user, card, buttons.write(buttons.ChooseLevel()), [level])
        club.seen["level"] += 1
    assert f"level {level}" in text(card), text(card)


async def _set_options(club, rng, host, lobby, with_bot):
    """Each choice must be what is then stored."""
    opener = [each for each in club.meanings(lobby) if isinstance(each, buttons.LobbyOption)]
    if not opener:
        return
    card = await club.press(host, lobby, buttons.write(opener[0]))
    for option in (
        rng.choice([Option.MODE, Option.ROUNDS, Option.INSTANT_WIN]),
        *[Option.BOTS] * with_bot,
    ):
        custom_id = buttons.write(opener[0]._replace(option=option))
        (menu,) = [each for each in controls(card) if each["custom_id"] == custom_id]
        value = rng.choice(menu["options"][: 2 if option is Option.ROUNDS else None])["value"]
        card = await club.select(host, card, custom_id, [value])
        game = club.stored.games[opener[0].game]
        stored = game.seats[-1].level if option is Option.BOTS else getattr(game, option)
        assert str(stored) == value, f"{option} is {stored}, not {value}"
        club.seen["options"] += 1


async def play_through(club, rng, kind):
    for game_id in await open_game(club, rng, kind):
        if kind == "puzzle":
            await club.pass_time(rng.choice(["wait", "restart"]), rng.choice([3, 8]))
        await play(club, rng, game_id, MOST_MOVES)
    if kind == "party":
        if rng.random() < 0.6:
            await club.pass_time("skip", 200)  # long enough for a finale
        for party in [room.party for room in club.app.parties._rooms.values()]:
            if card := club.card(party.place.channel_id, party.message_id):
                await press(club, rng, club.mod, card, PartyVerb.LAST_CALL)


async def play_a_little(club, rng):
    if live := sorted(club.app.tables.in_play.by_id):
        await play(club, rng, rng.choice(live), rng.choice([1, 2, 4, 12]))


async def interfere(club, rng):
    """Somebody at a live table stops, or uses any control on its card."""
    if live := sorted(club.app.tables.in_play.all(), key=lambda table: table.id):
        table = rng.choice(live)
        user = club.person(rng.choice(sorted(table.game.players)))
        if rng.random() < 0.5:
            user = rng.choice([user, club.mod])
            card = await club.slash(user, club.channel(table.channel_id), "shutbox stop")
        else:
            card = await home(club, table, user)
        for _ in range(2):
            if card and controls(card):
                card = await mischief.use(club, rng, user, card)


async def play(club, rng, game_id, moves):
    for _ in range(moves):
        if not (table := club.app.tables.in_play.by_id.get(game_id)):
            return
        game = table.game
        if game.phase is Phase.PLAYING:
            seat, verbs = game.player, (Verb.ROLL, Verb.FLIP, Verb.KEEP_PLAYING)
        elif invited := [seat for seat in game.seats if seat.absence == "invited"]:
            seat, verbs = invited[0], (Verb.ACCEPT,)
        else:
            seat, verbs = game.people[0], (Verb.START,)
        user = club.person(seat.user_id)
        if not (card := await home(club, table, user)):
            return
        if table.puzzle:
            await _work_on_puzzle(club, rng, user, card, table)
        elif not await press(club, rng, user, card, *verbs):
            return


async def _work_on_puzzle(club, rng, user, card, table):
    """Solve it from the rolls on the card, with a slip now and then."""
    box, offered = table.game.box, club.meanings(card)
    rolls = rolls_shown(card)
    way = next(ways_to_shut(box.standing, rolls), None)
    button = rng.choice([each for each in offered if hasattr(each, "game")])
    is_current = offers(card, buttons.StartOver(table.id, table.revision))
    if is_current and rng.random() < 0.8:
        assert way or box.flips, f"the puzzle {rolls} cannot be solved"
        button = rng.choice([buttons.Undo, buttons.Undo, buttons.StartOver])(
            table.id, table.revision
        )
        if way:
            button = buttons.PuzzleFlip(table.id, table.revision, way[0].replace(" ", ""))
        assert offers(card, button), f"{button} is not on offer"
    answer = await club.press(user, card, buttons.write(button))
    if is_current and table.id in club.app.tables.in_play.by_id:
        _check_help(club, button, table, way, answer)


def _check_help(club, button, before, way, answer):
    """Check what `Undo`, `Hint` and `Show the solution` did to a puzzle that was on show."""
    flips = club.app.tables.in_play.by_id[before.id].game.box.flips
    if isinstance(button, buttons.Undo):
        assert flips == before.game.box.flips[:-1], f"Undo left {flips}"
        club.seen["undo"] += 1
    elif isinstance(button, buttons.PuzzleHint):
        assert (f"Best: {way[0]}" if way else "was a mistake") in text(answer), text(answer)
    elif isinstance(button, buttons.ShowSolution):
        (whole,) = ways_to_shut(before.game.box.mode.full, rolls_shown(answer))
        assert f"the flips are {', '.join(whole)}." in text(answer), text(answer)
        club.seen["solution"] += 1


async def home(club, table, user):
    """The card to play on. If it was deleted, `/shutbox board` must bring it back."""
    if not table.kind.is_public:
        own = (
            card for card in reversed(club.cards()) if card.ephemeral and user in club.viewers(card)
        )
        moves = ((card, each) for card in own for each in club.meanings(card))
        kinds = buttons.Move | buttons.StartOver
        return next((c for c, m in moves if isinstance(m, kinds) and m.game == table.id), None)
    if table.message_id in club.deleted:
        answer = await club.slash(user, club.channel(table.channel_id), "shutbox board")
        for menu in controls(answer):
            if str(table.id) in [option["value"] for option in menu.get("options", [])]:
                await club.select(user, answer, menu["custom_id"], [str(table.id)])
        table = await club.app.tables.get(table.id)
        assert table.message_id not in club.deleted, f"board does not bring {table.id} back"
    return club.card(table.channel_id, table.message_id)


async def press(club, rng, user, card, *verbs):
    """Press a button with one of these verbs. False if there is none."""
    if user not in club.viewers(card):
        return False
    wanted = [each for each in club.meanings(card) if getattr(each, "verb", None) in verbs]
    if wanted:
        await club.press(user, card, buttons.write(rng.choice(wanted)))
    return bool(wanted)
