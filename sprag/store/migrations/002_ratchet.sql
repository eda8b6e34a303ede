-- What each tool error was found to be. Signatures are digests, so the text stays in `call` alone.
CREATE TABLE failure (
    call TEXT PRIMARY KEY,
    session TEXT NOT NULL,
    project TEXT NOT NULL,
    time REAL NOT NULL,
    version INTEGER NOT NULL,  -- the classifier's; 0 for a hook's sighting that the index has not reached
    kind TEXT NOT NULL,
    signature TEXT,
    outline TEXT,
    local INTEGER NOT NULL,
    sighting TEXT,  -- JSON: tool, target, error; only while version = 0
    looked REAL NOT NULL DEFAULT 0,  -- the session's end when its fix was last looked for
    fixed REAL,  -- when the same work next succeeded
    remedy TEXT,  -- digest of what was done differently, if anything
    coded INTEGER NOT NULL DEFAULT 0  -- it went away by a change to the code
) WITHOUT ROWID;
CREATE INDEX failure_by_outline ON failure (outline) WHERE outline IS NOT NULL;

CREATE TRIGGER failure_goes_with_call AFTER DELETE ON call WHEN old.error IS NOT NULL
BEGIN DELETE FROM failure WHERE call = old.id; END;

-- The number in F1, F2… Several names share one when their failures prove to have one cause.
CREATE TABLE candidate (
    name TEXT PRIMARY KEY,
    number INTEGER NOT NULL,
    dismissed INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
