-- The games that may be swept away. It names the kinds that are kept, so a new kind is covered.
DROP INDEX games_disposable;
-- With NOT IN, SQLite would build a temporary table at every move.
CREATE INDEX games_disposable ON games (deadline) WHERE phase = 'closed'
    OR (kind != 'public' AND kind != 'relaxed' AND kind != 'daily' AND kind != 'party' AND kind != 'puzzle');

-- Saving a setting used to clear guest_at, so a server without the bot was taken for one that had
-- removed it. Its latest game says which it is. With no game it gets the longer of the two terms.
UPDATE servers SET removed_at = NULL, guest_at = CAST(strftime('%s', 'now') AS REAL)
WHERE zone IS NOT NULL AND guest_at IS NULL AND 'server' IS NOT (
    SELECT venue FROM (
        SELECT id, venue FROM games WHERE id = (SELECT max(id) FROM games WHERE guild_id = servers.guild_id)
        UNION ALL SELECT id, venue FROM parties WHERE guild_id = servers.guild_id
    ) ORDER BY id DESC LIMIT 1
);

-- Each message that no click asked for, from its first try until two days after it became pointless.
CREATE TABLE outbox (
    key          TEXT PRIMARY KEY,
    until        REAL NOT NULL,
    message_id   INTEGER, -- set once it is known to have arrived
    unsure_since REAL,    -- the first try that may have arrived
    failed_at    REAL     -- the last try that failed
) WITHOUT ROWID;

-- Whether it began as a challenge, so that Play again makes another.
ALTER TABLE games ADD COLUMN is_challenge INTEGER NOT NULL DEFAULT 0;
-- For a seat in a game at a table, where it came. Between two people, the better place wins.
ALTER TABLE results ADD COLUMN place INTEGER;

-- How many turns someone has played in a community, of any kind, counted only up to five.
CREATE TABLE newcomers (
    user_id  INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    turns    INTEGER NOT NULL,
    PRIMARY KEY (user_id, guild_id)
) WITHOUT ROWID;
INSERT INTO newcomers (user_id, guild_id, turns)
SELECT user_id, guild_id, min(sum(turns), 5) FROM (
    SELECT user_id, guild_id, boxes AS turns FROM totals WHERE period = 'all'
    UNION ALL SELECT user_id, guild_id, 3 * count(*) FROM dailies GROUP BY user_id, guild_id
) GROUP BY user_id, guild_id;

-- For a puzzle: when Start was pressed, and how many tries it has had.
ALTER TABLE games ADD COLUMN started_at REAL;
ALTER TABLE games ADD COLUMN tries INTEGER NOT NULL DEFAULT 1;

-- Finished daily boxes and solved puzzles. A puzzle's total is its time in seconds. A deleted player's
-- rows stay under a random negative user_id. points is what the row now adds to seasons, if anything.
CREATE TABLE new_dailies (
    game_id  INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    day      TEXT NOT NULL,
    user_id  INTEGER NOT NULL,
    total    INTEGER NOT NULL,
    shared   INTEGER NOT NULL DEFAULT 0,
    kind     TEXT NOT NULL DEFAULT 'daily',
    points   INTEGER
);

-- The days whose stored points may not be right: those not yet closed, and those to be recounted.
CREATE TABLE unsettled_days (
    guild_id INTEGER NOT NULL,
    day      TEXT NOT NULL,
    changes  INTEGER NOT NULL DEFAULT 0, -- shows whether a day changed while it was being settled
    PRIMARY KEY (guild_id, day)
) WITHOUT ROWID;

INSERT INTO unsettled_days (guild_id, day)
SELECT DISTINCT guild_id, day FROM dailies WHERE day >= date('now', '-1 day');

CREATE TEMP TABLE earned (
    guild_id INTEGER, day TEXT, total INTEGER, points INTEGER, PRIMARY KEY (guild_id, day, total)
) WITHOUT ROWID;

INSERT INTO earned (guild_id, day, total, points)
SELECT guild_id, day, total, 1 + sum(count(*)) OVER (PARTITION BY guild_id, day ORDER BY total DESC) - count(*)
FROM dailies WHERE day < date('now', '-1 day')
    AND NOT EXISTS (SELECT 1 FROM exclusions WHERE guild_id = dailies.guild_id AND user_id = dailies.user_id)
GROUP BY guild_id, day, total;

INSERT INTO new_dailies (game_id, guild_id, day, user_id, total, shared, points)
SELECT game_id, guild_id, day, user_id, total, shared, (
    SELECT points FROM earned WHERE guild_id = old.guild_id AND day = old.day AND total = old.total
        AND NOT EXISTS (SELECT 1 FROM exclusions WHERE guild_id = old.guild_id AND user_id = old.user_id)
) FROM dailies AS old;

DROP TABLE earned;
DROP TABLE dailies;
ALTER TABLE new_dailies RENAME TO dailies;
CREATE UNIQUE INDEX dailies_by_player ON dailies (user_id, guild_id, day, kind);
CREATE INDEX dailies_by_day ON dailies (guild_id, day, kind, total, user_id, points);

-- The sums of dailies.points, for each month and each week, named as in totals. They are kept for good.
CREATE TABLE seasons (
    guild_id      INTEGER NOT NULL,
    period        TEXT NOT NULL,
    user_id       INTEGER NOT NULL,
    points        INTEGER NOT NULL, -- of boxes and puzzles together
    played        INTEGER NOT NULL,
    puzzle_points INTEGER NOT NULL,
    puzzles       INTEGER NOT NULL,
    PRIMARY KEY (guild_id, period, user_id)
) WITHOUT ROWID;

INSERT INTO seasons (guild_id, period, user_id, points, played, puzzle_points, puzzles)
SELECT guild_id, period, user_id, sum(points), count(*), 0, 0 FROM (
    SELECT guild_id, substr(day, 1, 7) AS period, user_id, points FROM dailies
    UNION ALL SELECT guild_id, date(day, '-6 days', 'weekday 1'), user_id, points FROM dailies
) WHERE points IS NOT NULL GROUP BY guild_id, period, user_id;

CREATE INDEX seasons_by_points ON seasons (guild_id, period, points) WHERE length(period) = 7;

-- Spans of about a day or more in which nobody could play. The days wholly inside one break no streak.
CREATE TABLE absences (
    since REAL PRIMARY KEY,
    until REAL NOT NULL
) WITHOUT ROWID;

-- The role to ping with the daily post, and the one that each post went out with.
ALTER TABLE servers ADD COLUMN daily_role INTEGER;
ALTER TABLE daily_posts ADD COLUMN role_id INTEGER;

-- When a party opened, and for one that follows by Play again, the id of the first.
ALTER TABLE parties ADD COLUMN opened_at REAL;
ALTER TABLE parties ADD COLUMN series_id INTEGER;
UPDATE parties SET opened_at = (id >> 22) / 1000.0 + 1420070400 WHERE stage NOT IN ('finished', 'stopped');
CREATE INDEX parties_by_series ON parties (series_id) WHERE series_id IS NOT NULL;

-- At the end of every game, these find the leader, and the busiest player, who sets what a rank takes.
DROP INDEX totals_by_average;
CREATE INDEX totals_by_average ON totals (guild_id, mode, 1.0 * points / boxes, boxes)
    WHERE period = 'all' AND boxes >= 5;
CREATE INDEX totals_by_boxes ON totals (guild_id, mode, boxes) WHERE period = 'all' AND boxes > 50;
