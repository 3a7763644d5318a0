"""These are a party's cards: its scoreboard, its finale and its full results."""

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
from bot.ui.words import plural, say
from cogs.game.cards.notices import table_label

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
            say(
                "**Flip tiles to get the lowest score.** Press **Play** for a box that only you "
                "can see."
            ),
            text.small(modes.summary(mode)) if mode is not CLASSIC else None,
        ]
        clock = say("The time to join runs out {relative_time}.", relative_time=time)
    else:
        top = [
            f"### {say('It is too late to join')}",
            say("If you have started, press **Play** to go on."),
        ]
        clock = say(
            "The party ends {relative_time}, or as soon as everyone has finished.",
            relative_time=time,
        )
    cannot = say("These scores may be old. Press **Results** to refresh them.")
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
            text.small(
                say("**Last call** closes joining now, and gives players 90 seconds to finish.")
            )
            if party.stage is Stage.OPEN
            else None,
            None if party.place.may_post else text.small(cannot),
        ),
        *rows(
            _move(party, say("Play"), PartyVerb.PLAY, ButtonStyle.success),
            _move(party, say("Results"), PartyVerb.RESULTS),
        ),
        *rows(button(say("How to play"), HelpOn(Topic.PARTY, mode.name)), *last_call),
    )


def finale_card(party: Party, results: PartyResults, tally: Sequence[BoardRow]) -> View:
    """Draw the new message that names a long party's winner."""
    behind = [each for each in results.finished[len(results.winners) :] if each.has_played]
    # These are the next two, and anyone who ties with them.
    next_two = [each for each in behind if each.total <= behind[:2][-1].total][:_MOST_NAMES]
    way_up = say("[Go to the scoreboard]({link})", link=link(party))
    return card(
        Accent.GOLD,
        lines(
            _heading(party),
            _verdict(results),
            say("The winning score was **{score}**.", score=results.winners[0].total),
            *_ranked(results, next_two),
            _tally(tally),
            text.small(way_up),
        ),
        *rows(_move(party, say("Play again"), PartyVerb.NEXT, ButtonStyle.primary)),
    )


def party_is_on_card(party: Party) -> View:
    """Tell someone that the channel has a party, and offer it, as its scoreboard may be gone."""
    return card(
        Accent.WOOD,
        lines(explain(PartyIsOn(party))),
        *rows(
            _move(party, say("Play"), PartyVerb.PLAY, ButtonStyle.success),
            _move(party, say("Show that game here"), PartyVerb.SHOW),
        ),
    )


def last_page(results: PartyResults) -> int:
    return max(1, ceil(len(results.listed) / PAGE_SIZE))


def results_card(
    party: Party, results: PartyResults, page: int, user_id: int, *, now: float = 0
) -> View:
    listed = results.listed[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    own = results.of(user_id)
    last = last_page(results)
    return card(
        Accent.GOLD,
        lines(
            _heading(party),
            f"### {say('Results')}",
            *_ranked(results, listed, user_id) or [say("Nobody has played.")],
            None
            if party.is_over
            else text.small(
                say("These were the scores at {clock_time}.", clock_time=text.time_of_day(now))
            ),
            _own_rank(party, results, own, now) if own else None,
        ),
        *pager(
            page, last, [ResultsPage(party.id, max(page - 1, 0)), ResultsPage(party.id, page + 1)]
        ),
    )


def entrant_notes(
    party: Party, results: PartyResults, table: Table, *, now: float = 0
) -> list[str | None]:
    """Tell an entrant the score to beat, or their rank. The card is not redrawn, so these must stay
    true.
    """
    game = table.game
    total = table.game.total(0)
    if game.is_over:
        own = results.of(game.seats[0].user_id or 0)
        return [own and _own_rank(party, results, own, now)]
    if (target := results.target(total)) is None:
        return []
    if (best := results.finished[0].total) == total:
        return [
            say(
                "Someone has scored {best_score}. To match it, you must shut every box that is "
                "left.",
                best_score=best,
            )
        ]
    return [
        say(
            "Someone has scored {best_score}. To beat that, score **{score}** or less from here "
            "on.",
            best_score=best,
            score=target,
        )
    ]


def close_party_card(party: Party, results: PartyResults, user_id: int) -> View:
    why = (
        say("You have not played, and everyone else has finished.")
        if results.entrants
        else say("Nobody has played.")
    )
    yes = say("Yes, end it"), PartyMove(party.id, PartyVerb.YES_CLOSE)
    return question_card(user_id, *yes, say("End this party now?"), why)


def _end(party: Party, results: PartyResults, tally: Sequence[BoardRow]) -> View:
    again = _move(party, say("Play again"), PartyVerb.AGAIN, ButtonStyle.primary)
    if not results.entrants:
        if results.everyone:
            why = say("This party is over. Nobody who played can be ranked, so nobody wins.")
        else:
            why = say("This party closed, because nobody played.")
        return card(Accent.GREY, lines(_heading(party), why), *rows(again))
    winners = [] if party.stage is Stage.STOPPED else results.winners
    if party.stage is Stage.STOPPED:
        then = say("Nobody wins. Finished rounds still count on the leaderboard.")
        verdict = f"### {say('Stopped by a moderator')}\n{then}"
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
        if each.has_played and winners and results.rank(each.total) in text.MEDALS
    ]
    played = sum(each.has_played for each in results.entrants)
    players = plural(
        "{n} person played. The lowest score wins.",
        "{n} people played. The lowest score wins.",
        played,
    )
    shut = [each for each in results.entrants if each.has_shut]
    return card(
        Accent.GOLD if winners else Accent.GREY,
        lines(
            _heading(party),
            verdict,
            *_ranked(results, podium),
            say("🎉 The box was shut by {names}.", names=_some(results, shut)) if shut else None,
            text.small(players) if winners and played > 1 else None,
            _tally(tally),
        ),
        *rows(
            again,
            button(say("Review"), PartyReview(party.id)),
            _move(party, say("Results"), PartyVerb.RESULTS),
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
    return text.small(say("This series: {tally}", tally=wins)) if wins else None


def _heading(party: Party) -> str:
    return f"-# {table_label(party)} · {plural('{n} round', '{n} rounds', party.rules.rounds)}"


def _progress(results: PartyResults) -> str | None:
    if not results.playing:
        return None
    return "-# " + plural(
        "{n} person is still playing.", "{n} people are still playing.", results.playing
    )


def _own_rank(party: Party, results: PartyResults, own: Entrant, now: float) -> str | None:
    if own not in results.finished or not own.has_played:
        return None
    is_final = party.is_over or not (party.stage is Stage.OPEN or results.playing)
    ranked = sum(each.has_played for each in results.finished)
    if ranked == 1:
        return None if is_final else say("You were the first to finish.")
    values = {"rank": results.rank(own.total), "players": ranked}
    if is_final:
        return say("You rank **{rank}** of {players}.", **values)
    return say(
        "At {clock_time}, you ranked **{rank}** of {players}.",
        clock_time=text.time_of_day(now),
        **values,
    )


def _ranked(
    results: PartyResults, entrants: Sequence[Entrant], own: int | None = None
) -> list[str]:
    ranks: list[int | None] = []
    figures = []
    for each in entrants:
        has_score = each.phase is Phase.FINISHED and each.has_played
        ranks.append(results.rank(each.total) if has_score else None)
        if has_score:
            figures.append(text.scored(each.total))
        elif each.phase is Phase.PLAYING:
            figures.append(say("still playing"))
        else:
            figures.append(say("did not finish") if each.has_played else say("did not play"))
    names = [
        f"**{say('You')}**" if own and each.user_id == own else name
        for each, name in zip(entrants, _names(results, entrants), strict=True)
    ]
    return text.ranking(ranks, names, figures, medals=True)


def _names(results: PartyResults, entrants: Sequence[Entrant]) -> list[str]:
    """Name these entrants, keeping them apart from the leaders too, who are on the same card."""
    cast = list(dict.fromkeys([*entrants, *results.finished[:PAGE_SIZE]]))
    names = told_apart([(each.user_id, each.name) for each in cast])
    return [plain(name) for name in names[: len(entrants)]]


def _some(results: PartyResults, entrants: Sequence[Entrant]) -> str:
    return some_of(_names(results, entrants[:_MOST_NAMES]), len(entrants))


def _move(
    party: Party, words: str, verb: PartyVerb, style: ButtonStyle = ButtonStyle.secondary
) -> Button:
    return button(words, PartyMove(party.id, verb), style)
