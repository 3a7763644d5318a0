-- Ids are Discord's. Times are Unix seconds. A day is YYYY-MM-DD in the server's time zone.

-- The secret behind the daily dice, and notes that one run of the bot leaves for the next.
CREATE TABLE notes (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- Every server that anything is stored about. A NULL setting means the default.
CREATE TABLE servers (
    guild_id       INTEGER PRIMARY KEY,
    zone           TEXT,
    earliest_daily TEXT,
    turn_seconds   INTEGER,
    mode           TEXT,
    turn_pings     INTEGER,
    removed_at     REAL
);

-- A game's id is that of the interaction that opened it, so an old button never meets a new game.
CREATE TABLE games (
    id          INTEGER PRIMARY KEY,
    kind        TEXT NOT NULL,
    guild_id    INTEGER NOT NULL,
    channel_id  INTEGER NOT NULL,
    day         TEXT,
    mode        TEXT NOT NULL,
    rounds      INTEGER NOT NULL,
    instant_win INTEGER NOT NULL,
    phase       TEXT NOT NULL,
    revision    INTEGER NOT NULL,
    deadline    REAL NOT NULL,
    message_id  INTEGER,
    ping_at     REAL,
    ping_id     INTEGER,
    highlight   TEXT,
    boxes       TEXT NOT NULL -- every move; the format is in notation.py
);
CREATE INDEX games_by_server ON games (guild_id);
CREATE INDEX games_live ON games (id) WHERE phase IN ('lobby', 'playing');
CREATE INDEX games_disposable ON games (deadline) WHERE kind = 'practice' OR phase = 'closed';

-- The only part of a stored game that says who played it.
CREATE TABLE seats (
    game_id  INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    number   INTEGER NOT NULL,
    user_id  INTEGER,
    name     TEXT NOT NULL,
    level    TEXT,
    absence  TEXT,
    roll_off TEXT NOT NULL,
    PRIMARY KEY (game_id, number)
) WITHOUT ROWID;
CREATE INDEX seats_by_user ON seats (user_id);

-- The name that leaderboards show.
CREATE TABLE players (
    user_id  INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    name     TEXT NOT NULL,
    PRIMARY KEY (user_id, guild_id)
) WITHOUT ROWID;
CREATE INDEX players_by_server ON players (guild_id);

-- What counts. Kind 'box' is a box by its number in the game, with a score and thousandths of a
-- point given away. Kind 'game' is a seat in a group game, won or lost. The key makes each count once.
CREATE TABLE results (
    game_id    INTEGER NOT NULL,
    kind       TEXT NOT NULL,
    number     INTEGER NOT NULL,
    guild_id   INTEGER NOT NULL,
    user_id    INTEGER NOT NULL,
    mode       TEXT NOT NULL,
    at         REAL NOT NULL,
    day        TEXT NOT NULL,
    score      INTEGER,
    given_away INTEGER,
    won        INTEGER,
    PRIMARY KEY (game_id, kind, number)
) WITHOUT ROWID;
CREATE INDEX results_by_player ON results (user_id, guild_id, mode, score);
CREATE INDEX results_by_time ON results (guild_id, at);

-- Running sums of results, so that a leaderboard reads a row per player and not a row per box.
-- A period is 'all', a month such as '2026-03', or a week by its Monday.
CREATE TABLE totals (
    guild_id   INTEGER NOT NULL,
    mode       TEXT NOT NULL,
    period     TEXT NOT NULL,
    user_id    INTEGER NOT NULL,
    boxes      INTEGER NOT NULL,
    points     INTEGER NOT NULL,
    shuts      INTEGER NOT NULL,
    given_away INTEGER NOT NULL,
    games      INTEGER NOT NULL,
    wins       INTEGER NOT NULL,
    PRIMARY KEY (guild_id, mode, period, user_id)
) WITHOUT ROWID;
-- Finds the leader without a scan, at the end of every game.
CREATE INDEX totals_by_average ON totals (guild_id, mode, 1.0 * points / boxes)
    WHERE period = 'all' AND boxes >= 5;

-- Finished daily boxes.
CREATE TABLE dailies (
    game_id  INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    day      TEXT NOT NULL,
    user_id  INTEGER NOT NULL,
    total    INTEGER NOT NULL,
    shared   INTEGER NOT NULL DEFAULT 0,
    UNIQUE (user_id, guild_id, day)
);
CREATE INDEX dailies_by_day ON dailies (guild_id, day, total, user_id);

-- One for each attempt at a daily box, kept until that day is over everywhere.
CREATE TABLE daily_tickets (
    guild_id INTEGER NOT NULL,
    day      TEXT NOT NULL,
    ticket   BLOB NOT NULL,
    PRIMARY KEY (guild_id, day, ticket)
) WITHOUT ROWID;

-- Days that a change of time zone cut short.
CREATE TABLE excused_days (
    guild_id INTEGER NOT NULL,
    day      TEXT NOT NULL,
    PRIMARY KEY (guild_id, day)
) WITHOUT ROWID;
