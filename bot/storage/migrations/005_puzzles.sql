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
    daily_role      INTEGER,
    last_old_puzzle TEXT
);
INSERT INTO new_servers
SELECT guild_id, removed_at, guest_at, zone, earliest_daily, turn_seconds, mode, turn_pings, language,
    daily_channel IS NOT NULL, CASE WHEN daily_refusal IS NOT 10003 THEN daily_channel END,
    daily_hour, daily_language, daily_role, last_old_puzzle
FROM servers;
DROP TABLE servers;
ALTER TABLE new_servers RENAME TO servers;

-- An exclusion did not give its server a row, so it could never be swept.
INSERT OR IGNORE INTO servers (guild_id) SELECT guild_id FROM exclusions;
