"""A party's scoreboard, its full results, and what an entrant's own card says of it."""

from collections.abc import Sequence
from math import ceil

from discord import ButtonStyle

from bot.game.boards import PAGE_SIZE, TIED, BoardRow
from bot.game.game import Phase
from bot.game.party import Entrant, Party, PartyIsOn, PartyResults, Stage
from bot.game.rules import CLASSIC
from bot.game.table import Table
from bot.ui import modes, text
from bot.ui.buttons import HelpOn, PartyMove, PartyReview, PartyVerb, ResultsPage, Topic
from bot.ui.emoji import Art
from bot.ui.layout import Accent, Button, View, button, card, lines, pager, rows, rule
from bot.ui.names import plain, some_of, told_apart
from bot.ui.notices import link, question_card
from bot.ui.refusals import explain
from bot.ui.words import number, plural, say
from cogs.game.cards.notices import table_label
from cogs.leaderboard.board_card import MEDALS

_MOST_NAMES = 5


def scoreboard_card(
    party: Party, results: PartyResults, art: Art, tally: Sequence[BoardRow] = ()
) -> View:
    """`tally` holds the wins of those who have won most, in the parties that this one follows."""
    if party.is_over:
        return _end(party, results, tally)
    mode = party.rules.mode
    time = text.relative(party.deadline)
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
    last_call = (
        [_move(party, say("Last call"), PartyVerb.LAST_CALL)] if party.stage is Stage.OPEN else []
    )
    return card(
        Accent.FELT,
        lines(_heading(party), *top),
        rule(),
        lines(
            *_ranked(results, results.finished[:PAGE_SIZE]) or [say("Nobody has finished yet.")],
            _progress(results),
            _tally(tally),
            text.small(clock),
            None if party.place.may_post else text.small(cannot),
        ),
        *rows(
            _move(party, say("Play"), PartyVerb.PLAY, ButtonStyle.success),
            _move(party, say("Standings"), PartyVerb.RESULTS),
        ),
        *rows(button(say("How to play"), HelpOn(Topic.PARTY, mode.name)), *last_call),
    )


def finale_card(party: Party, results: PartyResults, tally: Sequence[BoardRow]) -> View:
    """The end of a party that has a winner, told again where the channel has got to."""
    behind = [each for each in results.finished[len(results.winners) :] if each.has_played]
    next_two = [each for each in behind if each.total <= behind[:2][-1].total][
        :_MOST_NAMES
    ]  # with any tie
    way_up = say("[Go to the scoreboard]({link})", link=link(party))
    return card(
        Accent.GOLD,
        lines(
            _heading(party),
            _verdict(results),
            say("Total: {total}", total=f"**{number(results.winners[0].total)}**"),
            *_ranked(results, next_two),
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


def last_page(results: PartyResults) -> int:
    return max(1, ceil(len(results.listed) / PAGE_SIZE))


def results_card(
    party: Party, results: PartyResults, page: int, user_id: int, *, now: float = 0
) -> View:
    listed = results.listed[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    own = results.of(user_id)
    title = [say("Standings")]
    last = last_page(results)
    if last > 1:
        title.append(f"{page}/{last}")
    return card(
        Accent.GOLD,
        lines(
            _heading(party),
            f"### {' · '.join(title)}",
            *_ranked(results, listed, user_id) or [say("Nobody had entered.")],
            None
            if party.is_over
            else text.small(say("As it stood at {time}", time=text.time_of_day(now))),
            _place(party, results, own, now) if own else None,
        ),
        *pager(
            page, last, [ResultsPage(party.id, max(page - 1, 0)), ResultsPage(party.id, page + 1)]
        ),
    )


def entrant_notes(
    party: Party, results: PartyResults, table: Table, *, now: float = 0
) -> list[str | None]:
    """What an entrant has to beat, or where they stand.

    Only a click redraws it, so each stays true.
    """
    game = table.game
    total = table.game.total(0)
    if game.is_over:
        own = results.of(game.seats[0].user_id or 0)
        return [own and _place(party, results, own, now)]
    if (target := results.target(total)) is None:
        return []
    if (best := results.finished[0].total) == total:
        return [say("Score **0** from here to match {best}.", best=best)]
    return [say("Score **{score} or less** from here to beat {best}.", best=best, score=target)]


def close_party_card(party: Party, results: PartyResults, user_id: int) -> View:
    why = (
        say("You have not played, and everyone else has finished.")
        if results.entrants
        else say("Nobody has entered.")
    )
    yes = say("Yes, end it"), PartyMove(party.id, PartyVerb.YES_CLOSE)
    return question_card(user_id, *yes, say("End this party now?"), why)


def _end(party: Party, results: PartyResults, tally: Sequence[BoardRow]) -> View:
    again = _move(party, say("Play again"), PartyVerb.AGAIN, ButtonStyle.primary)
    if not results.entrants:
        if results.everyone:
            why = say("This party is over. Nobody who played can be ranked, so nobody wins.")
        else:
            why = say("This party closed, because nobody entered.")
        return card(Accent.GREY, lines(_heading(party), why), *rows(again))
    winners = [] if party.stage is Stage.STOPPED else results.winners
    if party.stage is Stage.STOPPED:
        verdict = (
            "### "
            f"{say('Stopped by a moderator')}\n{say('Nobody wins. Finished turns still count.')}"
        )
    elif not winners:
        verdict = f"### {say('Nobody rolled, so nobody wins')}"
    elif not results.is_contest:
        alone = say("{name} played alone", name=_names(results, winners)[0])
        verdict = f"### {alone}\n{say('It takes two players for a win to count.')}"
    else:
        verdict = _verdict(results)
    podium = [
        each
        for each in results.finished[:PAGE_SIZE]
        if each.has_played and winners and results.rank(each.total) in MEDALS
    ]
    players = plural(
        "{n} player. Lowest total wins.", "{n} players. Lowest total wins.", len(results.entrants)
    )
    shut = [each for each in results.entrants if each.has_shut]
    return card(
        Accent.GOLD if winners else Accent.GREY,
        lines(
            _heading(party),
            verdict,
            *_ranked(results, podium),
            say("🎉 Shut a box: {names}", names=_some(results, shut)) if shut else None,
            text.small(players) if winners else None,
            _tally(tally),
        ),
        *rows(
            again,
            button(say("Review"), PartyReview(party.id)),
            _move(party, say("Standings"), PartyVerb.RESULTS),
        ),
    )


def _verdict(results: PartyResults) -> str:
    if len(winners := results.winners) == 1:
        return f"## 🏆 {say('{name} wins!', name=_names(results, winners)[0])}"
    return f"### 🏆 {say('{names} share the win', names=_some(results, winners))}"


def _tally(tally: Sequence[BoardRow]) -> str | None:
    winners = [line for line in tally if line.user_id != TIED]
    names = map(plain, told_apart([(line.user_id, line.name) for line in winners]))
    ties = sum(int(line.value) for line in tally if line.user_id == TIED)
    wins = text.tally(zip(names, (int(line.value) for line in winners), strict=True), ties)
    return text.small(say("Series: {wins}", wins=wins)) if wins else None


def _heading(party: Party) -> str:
    return f"-# {table_label(party)} · {plural('{n} round', '{n} rounds', party.rules.rounds)}"


def _progress(results: PartyResults) -> str:
    return "-# " + say(
        "Finished: {finished} · Still playing: {playing}",
        finished=len(results.finished),
        playing=results.playing,
    )


def _place(party: Party, results: PartyResults, own: Entrant, now: float) -> str | None:
    if own not in results.finished:
        return None
    rank = results.rank(own.total, own.has_played)
    figures = {"rank": rank, "total": len(results.finished), "score": own.total}
    if party.is_over or not (party.stage is Stage.OPEN or results.playing):
        return say("🏅 Your {score} ranks **{rank}** of {total}.", **figures)
    return say(
        "🏅 At {time}, your {score} ranked **{rank}** of {total}.",
        time=text.time_of_day(now),
        **figures,
    )


def _ranked(
    results: PartyResults, entrants: Sequence[Entrant], own: int | None = None
) -> list[str]:
    ranks = [
        results.rank(each.total, each.has_played) if each.phase is Phase.FINISHED else 0
        for each in entrants
    ]
    totals = [
        number(each.total) if rank else "–" for each, rank in zip(entrants, ranks, strict=True)
    ]
    names = [
        f"**{name}**" if own and each.user_id == own else name
        for each, name in zip(entrants, _names(results, entrants), strict=True)
    ]
    listed = zip(text.ranking(ranks, names, totals), ranks, strict=True)
    return [f"{line} {MEDALS.get(rank, '')}".rstrip() for line, rank in listed]


def _names(results: PartyResults, entrants: Sequence[Entrant]) -> list[str]:
    """Told apart from the leaders too, since those are on the same card."""
    cast = list(dict.fromkeys([*entrants, *results.finished[:PAGE_SIZE]]))
    names = told_apart([(each.user_id, each.name) for each in cast])
    return [plain(name) for name in names[: len(entrants)]]


def _some(results: PartyResults, entrants: Sequence[Entrant]) -> str:
    return some_of(_names(results, entrants[:_MOST_NAMES]), len(entrants))


def _move(
    party: Party, words: str, verb: PartyVerb, style: ButtonStyle = ButtonStyle.secondary
) -> Button:
    return button(words, PartyMove(party.id, verb), style)
