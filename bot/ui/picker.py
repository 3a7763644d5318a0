"""These are the descriptions in Discord's command picker. Each may have at most 100 characters."""

from bot.game.errors import translatable

SHUTBOX = translatable("Play Shut the Box")
START = translatable("Open a table in this channel, to play alone or with friends")
MODE = translatable("Which rules to play by")
ROUNDS = translatable("How many turns each player gets (default 1)")
INSTANT_WIN = translatable("Shutting the box wins the game on the spot (default no)")
OPPONENT = translatable("Challenge this person, and nobody else")
PACE = translatable("How long a turn may take (default live)")
PACES = {
    "live": translatable("Live: everyone is here now"),
    "relaxed": translatable("Relaxed: 24 hours for each turn"),
}
PARTY = translatable("Everyone plays at once, with a live scoreboard")
PARTY_ROUNDS = translatable("How many turns each player gets (default 3)")
MINUTES = translatable("How long entry stays open, in minutes (default 5)")
PRACTICE = translatable("Play a private game with hints, kept off the leaderboards")
DAILY = translatable("Play today's three rounds, with the same rolls as everyone here")
PUZZLE = translatable("Solve today's puzzle: every roll is shown, and the box can be shut")
BOARD = translatable("Bring your game, or this channel's table, down to the bottom")
STOP = translatable("Close your lobby or leave your game; moderators can end any game")
HELP = translatable("Learn the game in half a minute")
PRIVACY = translatable("See, download or delete what is stored about you")

LEADERBOARD = translatable("See who is best here")
RANK_BY = translatable("What to rank by (default average)")
PLAYED_MODE = translatable("Which rules the games were played by")
PERIOD = translatable("When they were played (default all time)")
STATS = translatable("See a player's record: average, mistakes, luck and more")
WHOSE = translatable("Whose record (default yours)")

ADMIN = translatable("Manage Shut the Box in this server")
SETTINGS = translatable("Show this server's settings, or change them")
TIMEZONE = translatable("Where midnight falls, for the daily games and their standings")
TURN_SECONDS = translatable(
    "How long a player may sit idle: 30 to 3600 seconds, or 0 for the default"
)
DEFAULT_MODE = translatable("The mode for commands that name none")
TURN_PINGS = translatable("Ping a player in a group whose turn has come")
RESET = translatable("Clear this server's results, or one player's, after a confirmation")
RESET_PLAYER = translatable("Clear only this player's results")
DAILY_CHANNEL = translatable("Post yesterday's results and today's games here each day")
DAILY_HOUR = translatable(
    "The hour of the daily post, 0 to 23, in this server's time zone (default 9)"
)
DAILY_POST = translatable("Turn the daily post on or off")
DAILY_ROLE = translatable("A role to ping with the daily post")
CLEAR_ROLE = translatable("Stop pinging a role with the daily post")
LANGUAGE = translatable("The language of public messages")
AUTO_LANGUAGE = translatable("That of whoever opens the game")
EXCLUDE = translatable("Hide a player from this server's boards and posts, or see who is hidden")
EXCLUDE_PLAYER = translatable("Who to hide. Leave it out to see the list")
UNDO = translatable("Bring the player back, with every result")
