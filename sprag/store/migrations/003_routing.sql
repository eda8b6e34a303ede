-- Delegation. `kind` is request (a whole request), stretch (look-ups or checks inside one) or explore (the built-in
-- agent). `tier` is haiku or sonnet. `project` is a project's key, or '' for every project.

-- A number is never given to other work, so `R3` means the same on any later day.
CREATE TABLE route_candidate (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    tier TEXT NOT NULL,
    category TEXT NOT NULL,
    resolved INTEGER NOT NULL DEFAULT 0,  -- promoted or dismissed
    example TEXT NOT NULL DEFAULT '',  -- masked transcript text
    detail TEXT NOT NULL,  -- JSON: the rule and its evidence, as last shown
    current TEXT  -- the same by the latest scan of the usual window; NULL unless that proposed it
);

CREATE TABLE route_dismissal (
    kind TEXT NOT NULL,
    tier TEXT NOT NULL,
    category TEXT NOT NULL,
    project TEXT NOT NULL,
    PRIMARY KEY (kind, tier, category, project)
);

-- A removed rule keeps its row, so that the ledger still knows what caused its runs.
CREATE TABLE route_rule (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    tier TEXT NOT NULL,
    category TEXT NOT NULL,
    project TEXT NOT NULL,
    agent TEXT NOT NULL,
    after_calls INTEGER NOT NULL,  -- a stretch is handed over after this many calls in a row
    cap_calls INTEGER NOT NULL,
    cap_output INTEGER NOT NULL,
    state TEXT NOT NULL,  -- on, suspended, removed
    reason TEXT NOT NULL,  -- of a suspension: errors, loss, refused
    periods TEXT NOT NULL,  -- JSON: [start, end or null] for each time in force; the last is the current trial
    seen INTEGER NOT NULL,  -- the proxy: past work of this kind that the main model did,
    seen_errors INTEGER NOT NULL,  -- and how much of it met an error
    candidate INTEGER,
    UNIQUE (kind, tier, category, project)
);

-- The JavaScript Sprag's ledger. Its dollars are its own estimate: they are shown apart and never added to Sprag's.
CREATE TABLE route_imported_run (
    run TEXT PRIMARY KEY,
    time REAL NOT NULL,
    estimate_usd REAL NOT NULL,
    from_model TEXT NOT NULL,
    to_model TEXT NOT NULL
);
