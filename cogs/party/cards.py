"""A party's scoreboard, its full standings, and what an entrant's own card says of it."""

from collections.abc import Sequence
from math import ceil

from discord import ButtonStyle

from bot.game.boards import PAGE_SIZE, TIED, BoardLine
from bot.game.game import Phase
from bot.game.party import Entrant, Party, PartyIsOn, Stage, Standings
from bot.game.rules import CLASSIC
from bot.game.table import Table
from bot.ui import modes, text
from bot.ui.buttons import HelpOn, PartyMove, PartyReview, PartyVerb, StandingsPage, Topic
from bot.ui.emoji import Art
from bot.ui.layout import Accent, Button, View, button, card, lines, pager, rows, rule
from bot.ui.names import plain, some_of, told_apart
from bot.ui.notices import link, question_card
from bot.ui.refusals import explain
from bot.ui.words import number, plural, say
from cogs.game.cards.notices import table_label
from cogs.leaderboard.board_card import MEDALS

_MOST_NAMES = 5


def scoreboard_card(party: Party, standings: Standings, art: Art, tally: Sequence[BoardLine] = ()) -> View:
    """`tally` holds the wins of those who have won most, in the parties that this one follows."""
    if party.is_over:
        return _end(party, standings, tally)
    mode, time = party.rules.mode, text.relative(party.deadline)
    if party.stage is Stage.OPEN:
        top = [
            f"### {say('Everyone plays at once')}",
            art.large_box(mode, mode.full),
            say("Press **Play** for your own box. **Lowest total wins.**"),
            text.small(modes.summary(mode)) if mode is not CLASSIC else None,
        ]
        clock = say("Entry closes {time}", time=time)
    else:
        top = [f"### {say('Entry has closed')}"]
        clock = say("It ends {time}, or once everyone has finished.", time=time)
    cannot = say("Here this card can fall behind. Any button brings it up to date.")
    last_call = [_move(party, say("Last call"), PartyVerb.LAST_CALL)] if party.stage is Stage.OPEN else []
    return card(
        Accent.FELT,
        lines(_heading(party), *top),
        rule(),
        lines(
            *_ranked(standings, standings.finished[:PAGE_SIZE]) or [say("Nobody has finished yet.")],
            _progress(standings),
            _tally(tally),
            text.small(clock),
            None if party.place.may_post else text.small(cannot),
        ),
        *rows(
            _move(party, say("Play"), PartyVerb.PLAY, ButtonStyle.success),
            _move(party, say("Standings"), PartyVerb.STANDINGS),
        ),
        *rows(button(say("How to play"), HelpOn(Topic.PARTY, mode.name)), *last_call),
    )


def finale_card(party: Party, standings: Standings, tally: Sequence[BoardLine]) -> View:
    """The end of a party that has a winner, told again where the channel has got to."""
    behind = [each for each in standings.finished[len(standings.winners) :] if each.has_played]
    next_two = [each for each in behind if each.total <= behind[:2][-1].total][:_MOST_NAMES]  # with any tie
    way_up = say("[Go to the scoreboard]({link})", link=link(party))
    return card(
        Accent.GOLD,
        lines(
            _heading(party),
            _verdict(standings),
            say("Total: {total}", total=f"**{number(standings.winners[0].total)}**"),
            *_ranked(standings, next_two),
            _tally(tally),
            text.small(way_up),
        ),
        *rows(_move(party, say("Play again"), PartyVerb.NEXT, ButtonStyle.primary)),
    )


def party_is_on_card(party: Party) -> View:
    """For someone who tried to open a second party. The scoreboard may have been deleted."""
    return card(
        Accent.WOOD,
        lines(explain(PartyIsOn(party))),
        *rows(
            _move(party, say("Play"), PartyVerb.PLAY, ButtonStyle.success),
            _move(party, say("Show it here"), PartyVerb.SHOW),
        ),
    )


def last_page(standings: Standings) -> int:
    return max(1, ceil(len(standings.listed) / PAGE_SIZE))


def standings_card(party: Party, standings: Standings, page: int, user_id: int, *, now: float = 0) -> View:
    listed, own = standings.listed[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], standings.of(user_id)
    title, last = [say("Standings")], last_page(standings)
    if last > 1:
        title.append(f"{page}/{last}")
    return card(
        Accent.GOLD,
        lines(
            _heading(party),
            f"### {' · '.join(title)}",
            *_ranked(standings, listed, user_id) or [say("Nobody had entered.")],
            None if party.is_over else text.small(say("As it stood at {time}", time=text.time_of_day(now))),
            _place(party, standings, own, now) if own else None,
        ),
        *pager(page, last, [StandingsPage(party.id, max(page - 1, 0)), StandingsPage(party.id, page + 1)]),
    )


def entrant_notes(party: Party, standings: Standings, table: Table, *, now: float = 0) -> list[str | None]:
    """What an entrant has to beat, or where they stand. Only a click redraws it, so each stays true."""
    game, total = table.game, table.game.total(0)
    if game.is_over:
        own = standings.of(game.seats[0].user_id or 0)
        return [own and _place(party, standings, own, now)]
    if (target := standings.target(total)) is None:
        return []
    if (best := standings.finished[0].total) == total:
        return [say("Score **0** from here to match {best}.", best=best)]
    return [say("Score **{score} or less** from here to beat {best}.", best=best, score=target)]


def close_party_card(party: Party, standings: Standings, user_id: int) -> View:
    why = (
        say("You have not played, and everyone else has finished.")
        if standings.entrants
        else say("Nobody has entered.")
    )
    yes = say("Yes, end it"), PartyMove(party.id, PartyVerb.YES_CLOSE)
    return question_card(user_id, *yes, say("End this party now?"), why)


def _end(party: Party, standings: Standings, tally: Sequence[BoardLine]) -> View:
    again = _move(party, say("Play again"), PartyVerb.AGAIN, ButtonStyle.primary)
    if not standings.entrants:
        return card(
            Accent.GREY, lines(_heading(party), say("This party closed, as nobody entered.")), *rows(again)
        )
    winners = [] if party.stage is Stage.STOPPED else standings.winners
    if party.stage is Stage.STOPPED:
        verdict = f"### {say('Stopped by a moderator')}\n{say('Nobody wins. Finished turns still count.')}"
    elif not winners:
        verdict = f"### {say('Nobody rolled, so nobody wins')}"
    else:
        verdict = _verdict(standings)
    podium = [
        each
        for each in standings.finished[:PAGE_SIZE]
        if each.has_played and winners and standings.rank(each.total) in MEDALS
    ]
    players = plural(
        "{n} player. Lowest total wins.", "{n} players. Lowest total wins.", len(standings.entrants)
    )
    shut = [each for each in standings.entrants if each.has_shut]
    return card(
        Accent.GOLD if winners else Accent.GREY,
        lines(
            _heading(party),
            verdict,
            *_ranked(standings, podium),
            say("🎉 Shut a box: {names}", names=_some(standings, shut)) if shut else None,
            text.small(players) if winners else None,
            _tally(tally),
        ),
        *rows(
            again,
            button(say("Review"), PartyReview(party.id)),
            _move(party, say("Standings"), PartyVerb.STANDINGS),
        ),
    )


def _verdict(standings: Standings) -> str:
    if len(winners := standings.winners) == 1:
        return f"## 🏆 {say('{name} wins!', name=_names(standings, winners)[0])}"
    return f"### 🏆 {say('{names} share the win', names=_some(standings, winners))}"


def _tally(tally: Sequence[BoardLine]) -> str | None:
    winners = [line for line in tally if line.user_id != TIED]
    names = map(plain, told_apart([(line.user_id, line.name) for line in winners]))
    ties = sum(int(line.value) for line in tally if line.user_id == TIED)
    wins = text.tally(zip(names, (int(line.value) for line in winners), strict=True), ties)
    return text.small(say("Series: {wins}", wins=wins)) if wins else None


def _heading(party: Party) -> str:
    return f"-# {table_label(party)} · {plural('{n} round', '{n} rounds', party.rules.rounds)}"


def _progress(standings: Standings) -> str:
    return "-# " + say(
        "Finished: {finished} · Still playing: {playing}",
        finished=len(standings.finished),
        playing=standings.playing,
    )


def _place(party: Party, standings: Standings, own: Entrant, now: float) -> str | None:
    if own not in standings.finished:
        return None
    rank = standings.rank(own.total, own.has_played)
    figures = {"rank": rank, "total": len(standings.finished), "score": own.total}
    if party.is_over or not (party.stage is Stage.OPEN or standings.playing):
        return say("🏅 Your {score} ranks **{rank}** of {total}.", **figures)
    return say(
        "🏅 At {time}, your {score} ranked **{rank}** of {total}.", time=text.time_of_day(now), **figures
    )


def _ranked(standings: Standings, entrants: Sequence[Entrant], own: int | None = None) -> list[str]:
    ranks = [
        standings.rank(each.total, each.has_played) * (each.phase is Phase.FINISHED) for each in entrants
    ]
    totals = [number(each.total) if rank else "–" for each, rank in zip(entrants, ranks, strict=True)]
    names = [
        f"**{name}**" if own and each.user_id == own else name
        for each, name in zip(entrants, _names(standings, entrants), strict=True)
    ]
    listed = zip(text.ranking(ranks, names, totals), ranks, strict=True)
    return [f"{line} {MEDALS.get(rank, '')}".rstrip() for line, rank in listed]


def _names(standings: Standings, entrants: Sequence[Entrant]) -> list[str]:
    """Told apart from the leaders too, since those are on the same card."""
    cast = list(dict.fromkeys([*entrants, *standings.finished[:PAGE_SIZE]]))
    names = told_apart([(each.user_id, each.name) for each in cast])
    return [plain(name) for name in names[: len(entrants)]]


def _some(standings: Standings, entrants: Sequence[Entrant]) -> str:
    return some_of(_names(standings, entrants[:_MOST_NAMES]), len(entrants))


def _move(party: Party, words: str, verb: PartyVerb, style: ButtonStyle = ButtonStyle.secondary) -> Button:
    return button(words, PartyMove(party.id, verb), style)
