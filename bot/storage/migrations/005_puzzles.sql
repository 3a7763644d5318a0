-- Nothing reads these any more.
DROP INDEX results_by_time;
DROP INDEX totals_by_average;
DROP INDEX totals_by_boxes;
UPDATE games SET highlight = NULL WHERE highlight GLOB 'first_place:*';

-- The oldest SQLite that the bot runs on cannot drop a column, so such a table is built again.
CREATE TABLE new_outbox (
    key        TEXT PRIMARY KEY,
    until      REAL NOT NULL,
    message_id INTEGER,
    failed_at  REAL
) WITHOUT ROWID;
INSERT INTO new_outbox SELECT key, until, message_id, failed_at FROM outbox;
DROP TABLE outbox;
ALTER TABLE new_outbox RENAME TO outbox;

ALTER TABLE results RENAME COLUMN place TO rank;


-- A daily game that is in play gets the hour after midnight too.
UPDATE games SET deadline = deadline + 3600 WHERE phase = 'playing' AND kind IN ('daily', 'puzzle');

-- The games whose turn has not been shown are now listed, in place of the time of the oldest.
INSERT INTO notes (key, value)
SELECT 'unseen', ifnull(group_concat(id, ' '), '') FROM games
WHERE phase = 'playing' AND kind = 'relaxed'
    AND deadline - 86400 > (SELECT CAST(value AS REAL) FROM notes WHERE key = 'shown_until');
DELETE FROM notes WHERE key = 'shown_until';

CREATE INDEX games_to_ping ON games (id) WHERE ping_at IS NOT NULL AND kind = 'relaxed';

-- A party that is over goes on leaving out those whom it leaves out today.
ALTER TABLE parties ADD COLUMN left_out TEXT;
UPDATE parties SET left_out = (
    SELECT ifnull(group_concat(games.id, ' '), '') FROM games JOIN seats ON game_id = games.id
    WHERE party_id = parties.id AND (
        user_id IS NULL
        OR user_id IN (SELECT user_id FROM exclusions WHERE guild_id = parties.guild_id)
    )
) WHERE stage IN ('finished', 'stopped');

-- A daily post is on or off, and keeps its channel either way. One that a refusal had stopped is on
-- again. If that refusal was for a deleted channel, it has none.
CREATE TABLE new_servers (
    guild_id        INTEGER PRIMARY KEY,
    removed_at      REAL,
    guest_at        REAL,
    zone            TEXT,
    earliest_daily  TEXT,
    turn_seconds    INTEGER,
    mode            TEXT,
    turn_pings      INTEGER,
    language        TEXT,
    daily_post      INTEGER NOT NULL DEFAULT 0,
    daily_channel   INTEGER,
    daily_hour      INTEGER NOT NULL DEFAULT 9,
    daily_language  TEXT,
    daily_role      INTEGER
);
INSERT INTO new_servers
SELECT guild_id, removed_at, guest_at, zone, earliest_daily, turn_seconds, mode, turn_pings, language,
    daily_channel IS NOT NULL, CASE WHEN daily_refusal IS NOT 10003 THEN daily_channel END,
    daily_hour, daily_language, daily_role
    FROM servers;
DROP TABLE servers;
ALTER TABLE new_servers RENAME TO servers;

-- An exclusion did not give its server a row, so it could never be swept.
INSERT OR IGNORE INTO servers (guild_id) SELECT guild_id FROM exclusions;


-- Puzzles are now stored, and no longer worked out again from the secret.
DELETE FROM notes WHERE key = 'last_old_puzzle';
CREATE TABLE puzzles (
    guild_id INTEGER NOT NULL,
    day      TEXT NOT NULL,
    mode     TEXT NOT NULL,
    solution TEXT NOT NULL,
    PRIMARY KEY (guild_id, day)
) WITHOUT ROWID;
ALTER TABLE games ADD COLUMN puzzle TEXT;
ALTER TABLE games ADD COLUMN undos INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN hints TEXT;

-- A solved attempt holds all of its day's rolls. Format 3 let an attempt finish unsolved.
UPDATE games SET phase = 'closed', boxes = ''
WHERE kind = 'puzzle' AND phase = 'finished' AND boxes NOT LIKE '%|shut|%';
INSERT OR IGNORE INTO puzzles (guild_id, day, mode, solution)
SELECT guild_id, day, mode, boxes FROM games WHERE kind = 'puzzle' AND phase = 'finished';
UPDATE games SET puzzle = (
    SELECT solution FROM puzzles WHERE guild_id = games.guild_id AND day = games.day
) WHERE kind = 'puzzle' AND phase = 'playing';

-- If nobody has solved it, an attempt waits for the bot to deal it the day's new puzzle.
UPDATE games SET phase = 'lobby', boxes = '', tries = 1
WHERE kind = 'puzzle' AND phase = 'playing' AND puzzle IS NULL;
UPDATE games SET phase = 'closed', boxes = '', revision = revision + 1
WHERE kind = 'practice_puzzle' AND phase = 'playing';

ALTER TABLE newcomers ADD COLUMN has_solved INTEGER NOT NULL DEFAULT 0;
UPDATE newcomers SET has_solved = 1 WHERE (user_id, guild_id) IN (
    SELECT user_id, guild_id FROM games JOIN seats ON game_id = id
    WHERE kind IN ('puzzle', 'practice_puzzle') AND phase = 'finished'
);

-- Weeks have winners to look up, as months do.
DROP INDEX seasons_by_points;
CREATE INDEX seasons_by_points ON seasons (guild_id, period, points);

-- Last week is now a period of every leaderboard, and its totals were no longer kept.
INSERT OR IGNORE INTO totals
SELECT guild_id, mode, date(day, '-6 days', 'weekday 1') AS week, user_id,
    total(kind = 'box'), total(score), total(score = 0), total(given_away),
    total(kind = 'game'), total(won)
FROM results WHERE day >= date('now', '-15 days', 'weekday 1', '-7 days')
GROUP BY guild_id, mode, week, user_id;
