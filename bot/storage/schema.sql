-- This is the database as it is today, for people to read. The bot builds it from migrations/, and
-- a test checks that the two agree.
--
-- Ids are Discord's. Times are Unix seconds. A day is YYYY-MM-DD in the server's time zone.
-- guild_id names a community: a server, or for a DM or a group chat, the channel.
-- A period is 'all', a month such as '2026-03', or a week named by its Monday.


-- GAMES

-- A game's id is that of the interaction that opened it, so an old button never meets a new game.
-- The fields of Table, in bot/game/table.py, explain the columns.
CREATE TABLE games (
    id           INTEGER PRIMARY KEY,
    kind         TEXT NOT NULL,
    guild_id     INTEGER NOT NULL,
    channel_id   INTEGER NOT NULL,
    day          TEXT,
    mode         TEXT NOT NULL,
    rounds       INTEGER NOT NULL,
    instant_win  INTEGER NOT NULL,
    phase        TEXT NOT NULL,
    revision     INTEGER NOT NULL,
    deadline     REAL NOT NULL,
    message_id   INTEGER,
    ping_at      REAL,
    ping_id      INTEGER,
    highlight    TEXT,          -- a feat and a seat, such as 'first_shut:0'
    boxes        TEXT NOT NULL, -- every move, as notation.py writes it
    uncounted    INTEGER NOT NULL DEFAULT 0,
    venue        TEXT NOT NULL DEFAULT 'server',
    same_since   INTEGER,
    usual        TEXT,          -- a fraction
    series_id    INTEGER,
    party_id     INTEGER,
    language     TEXT,
    is_challenge INTEGER NOT NULL DEFAULT 0,
    started_at   REAL,
    tries        INTEGER NOT NULL DEFAULT 1,
    puzzle       TEXT,          -- the box that solves it
    undos        INTEGER NOT NULL DEFAULT 0,
    hints        TEXT           -- a JSON list
);
CREATE INDEX games_by_server ON games (guild_id);
CREATE INDEX games_by_series ON games (series_id) WHERE series_id IS NOT NULL;
CREATE INDEX games_by_party ON games (party_id) WHERE party_id IS NOT NULL;
CREATE INDEX games_to_ping ON games (id) WHERE ping_at IS NOT NULL AND kind = 'relaxed';
CREATE INDEX games_live ON games (id) WHERE phase IN ('lobby', 'playing');
-- These games may be swept away. With NOT IN, SQLite would build a temporary table at every move.
CREATE INDEX games_disposable ON games (deadline) WHERE phase = 'closed'
    OR (kind != 'public' AND kind != 'relaxed' AND kind != 'daily' AND kind != 'party'
        AND kind != 'puzzle');

-- Only seats say who played a game, so deleting a player rewrites no game.
CREATE TABLE seats (
    game_id  INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    number   INTEGER NOT NULL,
    user_id  INTEGER,       -- NULL for a bot, or for a player who deleted their data
    name     TEXT NOT NULL,
    level    TEXT,          -- set for a bot
    absence  TEXT,
    roll_off TEXT NOT NULL,
    PRIMARY KEY (game_id, number)
) WITHOUT ROWID;
CREATE INDEX seats_by_user ON seats (user_id);

-- Each entrant has a row of games that names the party. Party, in bot/game/party.py, explains the
-- columns.
CREATE TABLE parties (
    id         INTEGER PRIMARY KEY,
    guild_id   INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    venue      TEXT NOT NULL,
    mode       TEXT NOT NULL,
    rounds     INTEGER NOT NULL,
    minutes    INTEGER NOT NULL,
    opener_id  INTEGER,
    deadline   REAL NOT NULL,
    stage      TEXT NOT NULL,
    message_id INTEGER,
    uncounted  INTEGER NOT NULL,
    language   TEXT,
    is_shown   INTEGER NOT NULL DEFAULT 0, -- whether the scoreboard shows the party's end
    opened_at  REAL,
    series_id  INTEGER,
    left_out   TEXT                        -- ids of games, with spaces between them
);
CREATE INDEX parties_by_server ON parties (guild_id);
CREATE INDEX parties_by_series ON parties (series_id) WHERE series_id IS NOT NULL;
CREATE INDEX parties_to_restore ON parties (id) WHERE NOT is_shown;

-- A ticket marks an entry as used without naming the player. It is kept until the party ends.
CREATE TABLE party_tickets (
    party_id INTEGER NOT NULL,
    ticket   BLOB NOT NULL,
    PRIMARY KEY (party_id, ticket)
) WITHOUT ROWID;


-- PLAYERS AND LEADERBOARDS

-- Everyone who has a result in a community has a row here, with the name that its boards show.
CREATE TABLE players (
    user_id  INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    name     TEXT NOT NULL,
    PRIMARY KEY (user_id, guild_id)
) WITHOUT ROWID;
CREATE INDEX players_by_server ON players (guild_id);

-- This decides whether a player's cards still explain the rules.
CREATE TABLE newcomers (
    user_id  INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    turns    INTEGER NOT NULL, -- boxes finished, counted only up to five
    has_solved INTEGER NOT NULL DEFAULT 0, -- whether they have solved a puzzle
    PRIMARY KEY (user_id, guild_id)
) WITHOUT ROWID;

-- These count on the leaderboards. The key makes each count once.
CREATE TABLE results (
    game_id    INTEGER NOT NULL,
    kind       TEXT NOT NULL,    -- 'box' for a finished box, or 'game' for a win or a loss
    number     INTEGER NOT NULL, -- of the box in its game, or of the seat
    guild_id   INTEGER NOT NULL,
    user_id    INTEGER NOT NULL,
    mode       TEXT NOT NULL,
    at         REAL NOT NULL,
    day        TEXT NOT NULL,
    score      INTEGER,          -- for a box
    given_away INTEGER,          -- for a box: what mistakes added to its score, in thousandths
    won        INTEGER,          -- for a game
    rank       INTEGER,          -- for a game at a table. Formats 1 and 2 did not store it
    PRIMARY KEY (game_id, kind, number)
) WITHOUT ROWID;
CREATE INDEX results_by_player ON results (user_id, guild_id, mode, score);

-- These are the sums of results. Those of weeks and months that no board shows are deleted.
CREATE TABLE totals (
    guild_id   INTEGER NOT NULL,
    mode       TEXT NOT NULL,
    period     TEXT NOT NULL,
    user_id    INTEGER NOT NULL,
    boxes      INTEGER NOT NULL,
    points     INTEGER NOT NULL, -- the sum of the boxes' scores
    shuts      INTEGER NOT NULL,
    given_away INTEGER NOT NULL,
    games      INTEGER NOT NULL,
    wins       INTEGER NOT NULL,
    PRIMARY KEY (guild_id, mode, period, user_id)
) WITHOUT ROWID;

-- These players are hidden from a server's boards. Deleting one's data clears the id and the name,
-- and leaves the one-way code, by which the player is known again if they play on.
CREATE TABLE exclusions (
    guild_id INTEGER NOT NULL,
    code     BLOB NOT NULL,
    user_id  INTEGER,
    name     TEXT,
    PRIMARY KEY (guild_id, code)
) WITHOUT ROWID;


-- DAILY GAMES

-- This has a row for each finished daily game.
CREATE TABLE dailies (
    game_id  INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    day      TEXT NOT NULL,
    user_id  INTEGER NOT NULL, -- for a deleted player, the game's id with a minus sign
    total    INTEGER NOT NULL, -- a box's total score, or a puzzle's time in seconds
    shared   INTEGER NOT NULL DEFAULT 0,
    kind     TEXT NOT NULL DEFAULT 'daily',
    points   INTEGER           -- what the row adds to seasons, or NULL if it adds nothing yet
);
CREATE UNIQUE INDEX dailies_by_player ON dailies (user_id, guild_id, day, kind);
CREATE INDEX dailies_by_day ON dailies (guild_id, day, kind, total, user_id, points);

-- These are the puzzles of the last month, each stored when it was first made.
CREATE TABLE puzzles (
    guild_id INTEGER NOT NULL,
    day      TEXT NOT NULL,
    mode     TEXT NOT NULL,
    solution TEXT NOT NULL, -- the box that solves it, as notation.py writes it
    PRIMARY KEY (guild_id, day)
) WITHOUT ROWID;

-- A ticket marks an attempt as used without naming the player. It is kept until its day is over.
CREATE TABLE daily_tickets (
    guild_id INTEGER NOT NULL,
    day      TEXT NOT NULL,
    ticket   BLOB NOT NULL,
    PRIMARY KEY (guild_id, day, ticket)
) WITHOUT ROWID;

-- These are each player's points in a month, or in a week's best four days. They are kept for good.
CREATE TABLE seasons (
    guild_id INTEGER NOT NULL,
    period   TEXT NOT NULL,
    user_id  INTEGER NOT NULL,
    points   INTEGER NOT NULL,
    played   INTEGER NOT NULL,
    fourth   INTEGER NOT NULL DEFAULT 0, -- the week's fourth best day, which a new one must beat
    PRIMARY KEY (guild_id, period, user_id)
) WITHOUT ROWID;
CREATE INDEX seasons_by_points ON seasons (guild_id, period, points);

-- The stored points of these days may be wrong: the day is not over, or must be counted again.
CREATE TABLE unsettled_days (
    guild_id INTEGER NOT NULL,
    day      TEXT NOT NULL,
    changes  INTEGER NOT NULL DEFAULT 0, -- shows whether the day changed while it was being settled
    PRIMARY KEY (guild_id, day)
) WITHOUT ROWID;

-- The bot was away for these spans, of ten minutes or more. A day mostly lost breaks no streak.
CREATE TABLE absences (
    since REAL PRIMARY KEY,
    until REAL NOT NULL
) WITHOUT ROWID;

-- These days break no streak, because a change of time zone cut them short or came after an absence.
CREATE TABLE excused_days (
    guild_id INTEGER NOT NULL,
    day      TEXT NOT NULL,
    PRIMARY KEY (guild_id, day)
) WITHOUT ROWID;

-- These are a server's latest daily posts, each recorded once it has arrived.
CREATE TABLE daily_posts (
    guild_id   INTEGER NOT NULL,
    day        TEXT NOT NULL,
    zone       TEXT NOT NULL,
    at         REAL NOT NULL,
    channel_id INTEGER NOT NULL,
    message_id INTEGER, -- NULL if format 2 could not tell whether it had arrived
    role_id    INTEGER, -- the role that is pinged for it
    PRIMARY KEY (guild_id, day)
) WITHOUT ROWID;


-- HOUSEKEEPING

-- Every community that anything is stored about has a row here, by which its data is swept.
-- If zone is NULL, it has never changed a setting, and has all the defaults.
CREATE TABLE servers (
    guild_id        INTEGER PRIMARY KEY,
    removed_at      REAL,    -- when the server removed the bot
    guest_at        REAL,    -- the last use, in a chat or a server that does not have the bot
    zone            TEXT,
    earliest_daily  TEXT,    -- the date when the zone last changed
    turn_seconds    INTEGER,
    mode            TEXT,
    turn_pings      INTEGER,
    language        TEXT,    -- of public messages
    daily_post      INTEGER NOT NULL DEFAULT 0, -- whether the post is on
    daily_channel   INTEGER,
    daily_hour      INTEGER NOT NULL DEFAULT 9,
    daily_language  TEXT,    -- that of the admin who turned the post on
    daily_role      INTEGER
);

-- This has a row for each post or ping that has been tried. outbox.py explains it.
CREATE TABLE outbox (
    key        TEXT PRIMARY KEY,
    until      REAL NOT NULL, -- when it becomes pointless. The row is kept for two more days
    message_id INTEGER,       -- set once it is known to have arrived
    failed_at  REAL           -- the last try that failed
) WITHOUT ROWID;

-- Deletions and resets are recorded before they begin, so that a crash cannot leave one half done.
-- Scope, in erasure.py, explains the columns. Once one is done, only card_id and done_at are kept.
CREATE TABLE erasures (
    card_id   INTEGER PRIMARY KEY, -- the message on which it was confirmed
    guild_id  INTEGER,
    user_id   INTEGER,
    before_id INTEGER,
    done_at   REAL
);

-- One run of the bot leaves these for the next. The keys are:
--   secret                  what the daily dice and the one-way codes are derived from
--   up_at, down_by          when the bot was last known to be up, and by when it had stopped
--   latest_up_at            the highest that up_at has been, in case the clock is set back
--   unseen                  the games whose newest move had not reached its card
--   failed_at               when a run last ended in a fatal error
--   restored_at             when a backup was last restored
--   stale_cards             the cards to redraw at the next start
--   commands                a fingerprint of the slash commands that Discord has
--   tidied_at               when old data was last swept
--   backed_up_at            when the last good backup was made
--   backups_fail_since      when backups began to fail, if none has ever worked
CREATE TABLE notes (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
