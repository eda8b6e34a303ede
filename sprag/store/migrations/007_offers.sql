-- What a thread's start-up prompt offered the model. A list that is repeated unchanged, as after a compaction, is kept once.
CREATE TABLE offer (
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    digest INTEGER NOT NULL,
    time REAL NOT NULL,
    kind TEXT NOT NULL,  -- as transcript/offers.py names them
    sizes TEXT NOT NULL,  -- JSON: name -> characters
    UNIQUE (session, agent, kind, digest)
);

UPDATE file SET size = 0, cursor = '';
