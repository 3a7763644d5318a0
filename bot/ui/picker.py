"""These are the descriptions in Discord's command picker. Each may have at most 100 characters."""

from bot.game.errors import translatable

SHUTBOX = translatable("Play Shut the Box")
START = translatable("Start a game in this channel, alone or with friends")
MODE = translatable("Which rules to play by")
ROUNDS = translatable("How many rounds to play, each on a fresh box (default 1)")
INSTANT_WIN = translatable("Whether flipping every tile wins the game at once (default no)")
OPPONENT = translatable("Challenge one person to a game for two")
PACE = translatable("How long each move may take (default live)")
PACES = {
    "live": translatable("Live: everyone is here now"),
    "relaxed": translatable("Relaxed: 24 hours for each move"),
}
PARTY = translatable("Start a party: everyone plays at the same time, and the lowest score wins")
PARTY_ROUNDS = translatable("How many rounds to play, each on a fresh box (default 3)")
MINUTES = translatable("For how many minutes people can join (default 5)")
PRACTICE = translatable("Practise in private, with hints. It does not count on the leaderboards")
DAILY = translatable("Play the daily box: three rounds, with the same rolls as everyone here")
PUZZLE = translatable("Play the daily puzzle: flip every tile, against the clock")
BOARD = translatable("Show your game again at the bottom of the channel, if it has scrolled away")
STOP = translatable("Quit your game. A moderator can end any game")
HELP = translatable("Learn the game in half a minute")
PRIVACY = translatable("See, download or delete what is stored about you")

LEADERBOARD = translatable("See who is best here, in ordinary games and in the daily games")
RANK_BY = translatable("What to rank the players by")
PLAYED_MODE = translatable("Count only the games in this mode")
PERIOD = translatable("Count only the games in this period")
STATS = translatable("See a player's stats: average score, mistakes, luck and more")
WHOSE = translatable("Whose stats to show (default yours)")

ADMIN = translatable("Manage Shut the Box in this server")
SETTINGS = translatable("Show this server's settings, or change them")
TIMEZONE = translatable("The time zone in which a new day starts. Type a large city near you")
TURN_SECONDS = translatable("The time for each move: 30 to 3600 seconds, or 0 for the default")
DEFAULT_MODE = translatable("The mode to play when nobody picks one")
TURN_PINGS = translatable(
    "Whether to ping players when it is their turn, and when a relaxed game ends"
)
RESET = translatable("Clear this server's results, or one player's. It asks you first")
RESET_PLAYER = translatable("Clear only this player's results")
DAILY_CHANNEL = translatable("The channel for the daily post, which shows each day's results")
DAILY_HOUR = translatable(
    "The hour of the daily post, 0 to 23, in this server's time zone (default 9)"
)
DAILY_POST = translatable("Turn the daily post on, or pause it")
DAILY_ROLE = translatable("A role to ping with the daily post")
CLEAR_ROLE = translatable("Stop pinging a role with the daily post")
LANGUAGE = translatable("The language of public messages")
AUTO_LANGUAGE = translatable("Automatic")
EXCLUDE = translatable("Exclude a player from this server's leaderboards, or list who is excluded")
EXCLUDE_PLAYER = translatable("Who to exclude. Leave this out to see the list")
UNDO = translatable("Bring the player back, with all of their results")
