-- One bit for each seat whose results count nowhere, because a reset came in mid-game.
ALTER TABLE games ADD COLUMN uncounted INTEGER NOT NULL DEFAULT 0;
-- What kind of place it is played in. For a DM or a group chat, guild_id is the channel's id everywhere.
ALTER TABLE games ADD COLUMN venue TEXT NOT NULL DEFAULT 'server';
-- The revision at which the box in play last changed, if somebody has come or gone since.
ALTER TABLE games ADD COLUMN same_since INTEGER;
-- For a finished solo game, the player's average before it, as a fraction.
ALTER TABLE games ADD COLUMN usual TEXT;
-- For a rematch, the id of the first game.
ALTER TABLE games ADD COLUMN series_id INTEGER;
CREATE INDEX games_by_series ON games (series_id) WHERE series_id IS NOT NULL;
-- For a party's entrant, who plays at a private one-seat table.
ALTER TABLE games ADD COLUMN party_id INTEGER;
CREATE INDEX games_by_party ON games (party_id) WHERE party_id IS NOT NULL;
-- The language of whoever opened it.
ALTER TABLE games ADD COLUMN language TEXT;

-- A party's id is that of the interaction that opened it. is_shown is set once its end has been drawn.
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
    is_shown   INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX parties_by_server ON parties (guild_id);
CREATE INDEX parties_to_restore ON parties (id) WHERE NOT is_shown;

-- One for each entry, kept until the party ends.
CREATE TABLE party_tickets (
    party_id INTEGER NOT NULL,
    ticket   BLOB NOT NULL,
    PRIMARY KEY (party_id, ticket)
) WITHOUT ROWID;

-- When the last game was opened, in a chat or in a server where the bot is no member.
ALTER TABLE servers ADD COLUMN guest_at REAL;

-- Deletions and resets, recorded before they begin so that a crash cannot leave one half done.
-- With no guild_id it deletes a player everywhere. With one it resets the games opened before an id.
-- Once it is done, only card_id is kept: the message on which it was confirmed.
CREATE TABLE erasures (
    card_id   INTEGER PRIMARY KEY,
    guild_id  INTEGER,
    user_id   INTEGER,
    before_id INTEGER,
    done_at   REAL
);

-- The daily post, and the language of public messages. daily_refusal is Discord's error code.
ALTER TABLE servers ADD COLUMN daily_channel INTEGER;
ALTER TABLE servers ADD COLUMN daily_hour INTEGER NOT NULL DEFAULT 9;
ALTER TABLE servers ADD COLUMN daily_refusal INTEGER;
ALTER TABLE servers ADD COLUMN daily_language TEXT;
ALTER TABLE servers ADD COLUMN language TEXT;

-- A server's latest daily posts. Each is recorded before it is sent, so none is sent twice.
CREATE TABLE daily_posts (
    guild_id   INTEGER NOT NULL,
    day        TEXT NOT NULL,
    zone       TEXT NOT NULL,
    at         REAL NOT NULL,
    channel_id INTEGER NOT NULL,
    message_id INTEGER,
    PRIMARY KEY (guild_id, day)
) WITHOUT ROWID;

-- Players hidden from a server's boards. Deleting one's data clears the id and the name, and leaves
-- the one-way code, by which they are known again if they play on.
CREATE TABLE exclusions (
    guild_id INTEGER NOT NULL,
    code     BLOB NOT NULL,
    user_id  INTEGER,
    name     TEXT,
    PRIMARY KEY (guild_id, code)
) WITHOUT ROWID;
