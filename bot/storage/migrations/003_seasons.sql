-- The games that may be swept away. It names the kinds that are kept, so a new kind is covered.
DROP INDEX games_disposable;
CREATE INDEX games_disposable ON games (deadline)
    WHERE kind NOT IN ('public', 'relaxed', 'daily', 'party', 'puzzle') OR phase = 'closed';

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
