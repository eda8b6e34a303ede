-- What the user typed, for `learn`.
CREATE TABLE message (
    id TEXT NOT NULL UNIQUE,  -- the record's, or the call's for words typed into a rejection or an answer
    session TEXT NOT NULL,
    time REAL NOT NULL,
    text TEXT NOT NULL,  -- empty for a prompt that no person typed
    shortened INTEGER NOT NULL  -- 0 while `text` is only the excerpt of an episode or a call
);
CREATE INDEX message_by_session ON message (session);

INSERT OR IGNORE INTO message SELECT id, session, time, prompt, 0 FROM episode WHERE kind != 'scripted';
INSERT OR IGNORE INTO message SELECT id, session, time, error, 0 FROM call WHERE error GLOB 'The user*the user said:*';

-- A rule that the user's Claude has worded and Sprag has checked. Its number is in `candidate`, under the same name.
CREATE TABLE proposal (
    name TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    text TEXT NOT NULL,
    details TEXT NOT NULL,  -- JSON: its trigger, as in a rule's comment
    replaces TEXT NOT NULL,  -- the key of a rule that it contradicts, or ''
    written TEXT NOT NULL  -- the instruction file in which it already stands, or ''
) WITHOUT ROWID;

-- The messages or calls behind a proposal, or behind a rule that had to be said again.
CREATE TABLE citation (
    name TEXT NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (name, source)
) WITHOUT ROWID;

UPDATE file SET size = 0, cursor = '';
