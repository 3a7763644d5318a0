"""What Discord's command picker says. Each is at most 100 characters, in every language."""

from bot.ui._words import later

SHUTBOX = later("Play Shut the Box")
START = later("Open a table in this channel, to play alone or with friends")
MODE = later("Which rules to play by")
ROUNDS = later("How many boxes each player gets (default 1)")
INSTANT_WIN = later("Shutting the box wins the game on the spot (default no)")
OPPONENT = later("Challenge this person, and nobody else")
PACE = later("How long a turn may take (default live)")
PACES = {"live": later("Live: everyone is here now"), "relaxed": later("Relaxed: 24 hours for each turn")}
PARTY = later("Everyone plays at once, with a live scoreboard")
PARTY_ROUNDS = later("How many boxes each player gets (default 3)")
MINUTES = later("How long entry stays open, in minutes (default 5)")
PRACTICE = later("Play a private game with hints, which counts nowhere")
DAILY = later("Play today's three boxes: the same dice for everyone, one attempt")
BOARD = later("Bring your game, or this channel's table, down to the bottom")
STOP = later("Close your lobby or leave your game; moderators can end any game")
HELP = later("Learn the game in half a minute")
PRIVACY = later("See, download or delete what is stored about you")

LEADERBOARD = later("See who is best here")
RANK_BY = later("What to rank by (default average)")
PLAYED_MODE = later("Which rules the games were played by")
PERIOD = later("When they were played (default all time)")
STATS = later("See a player's record: average, skill, luck and more")
WHOSE = later("Whose record (default yours)")

ADMIN = later("Manage Shut the Box in this server")
SETTINGS = later("Show this server's settings, or change them")
TIMEZONE = later("Where midnight falls, for the daily box and the seasons")
TURN_SECONDS = later("How long a player may sit idle")
DEFAULT_MODE = later("The mode for commands that name none")
TURN_PINGS = later("Ping a player in a group whose turn has come")
RESET = later("Clear this server's results, or one player's, after a confirmation")
RESET_PLAYER = later("Clear only this player's results")
