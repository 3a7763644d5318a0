"""No channel, solo slot or party's channel is held by something that nobody can reach."""

from bot.game.game import Phase

TICK_SECONDS = 5


def check_slots(club):
    app, disk = club.app, club.stored
    tables, parties = app.tables.in_play.all(), [room.party for room in app.parties._rooms.values()]
    stored = {game.id for game in disk.games.values() if game.phase in ("lobby", "playing")}
    assert {table.id for table in tables} == stored, "memory and disk disagree on the live tables"
    stored = {party.id for party in disk.parties if party.stage not in ("finished", "stopped")}
    assert {party.id for party in parties} == stored, "memory and disk disagree on the live parties"

    holders = {key: ids for (by, key), ids in app.tables.in_play._index.items() if by == "slot"}
    assert holders == {app.tables.kind_of(t).slot(t): [t.id] for t in tables}, (
        "a slot has the wrong holder"
    )
    for channel in club.channels:
        here = [party for party in parties if party.place.channel_id == channel.id]
        assert (here or [None]) == [app.parties.in_channel(channel.id)], (
            "a channel has the wrong party"
        )

    for table in tables:
        game = table.game
        assert game.players, f"nobody is at table {table.id}"
        if game.phase is Phase.PLAYING:
            assert game.player.user_id, f"table {table.id} waits for a bot or a deleted player"
            assert not game.player.absence, f"table {table.id} waits for someone who is away"
        if table.party_id:
            assert table.party_id in stored, f"entry {table.id} has outlived its party"
        else:
            _check_clock(club, table)
        if table.kind.is_public:
            _check_home(club, table)
    for party in parties:
        _check_clock(club, party)
        _check_home(club, party)


def _check_clock(club, game):
    left = game.deadline - club.now()
    assert left > -TICK_SECONDS, f"{game.id} should have timed out"
    assert left < 2 * 86_400, f"{game.id} will not time out"


def _check_home(club, game):
    """A deleted card is let off here. `players.home` checks that it can be had back."""
    if game.message_id not in club.deleted and not club.is_pending(game.message_id):
        card = club.card(game.place.channel_id, game.message_id)
        assert card, f"{game.id} has no card"
        assert not card.ephemeral, f"the card of {game.id} is private"
        ids = [getattr(each, "game", None) for each in club.meanings(card)]
        assert game.id in ids, f"the card of {game.id} has no button for it"
