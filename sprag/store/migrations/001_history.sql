-- Times are epoch seconds. `agent` is a subagent's id, or '' in the main thread. All text is masked.

-- How far each transcript has been read.
CREATE TABLE file (
    path BLOB PRIMARY KEY,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    skipped TEXT,  -- JSON: cause -> lines
    cursor TEXT NOT NULL
);

CREATE TABLE session (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    cwd TEXT NOT NULL,
    started REAL NOT NULL,
    ended REAL NOT NULL,
    from_main INTEGER NOT NULL  -- 0 while only a subagent's file has been seen
);

-- A user's request that got a response, with all that the main thread did until the next one.
CREATE TABLE episode (
    id TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL,
    time REAL NOT NULL,
    kind TEXT NOT NULL,  -- typed, command, queued
    prompt TEXT NOT NULL,
    prompt_chars INTEGER NOT NULL
);
CREATE INDEX episode_by_session ON episode (session);

CREATE TABLE response (
    key TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    episode TEXT,  -- main thread only
    time REAL NOT NULL,
    kind TEXT NOT NULL,  -- turn; or advisor, declined, compact for spending beside the conversation
    source INTEGER NOT NULL,  -- of two copies the lower wins: 0 main thread, 1 subagent, 2 progress line
    model TEXT NOT NULL,
    input INTEGER NOT NULL,
    output INTEGER NOT NULL,
    cache_read INTEGER NOT NULL,
    cache_write_5m INTEGER NOT NULL,
    cache_write_1h INTEGER NOT NULL,
    searches INTEGER NOT NULL,
    modifiers TEXT NOT NULL,  -- any of: fast us batch
    context INTEGER NOT NULL,  -- the prompt's size in tokens
    chars INTEGER NOT NULL,  -- what it wrote; the only measure of output where final = 0
    final INTEGER NOT NULL
);
CREATE INDEX response_by_session ON response (session);

CREATE TABLE call (
    id TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    episode TEXT,
    time REAL NOT NULL,
    response TEXT NOT NULL,
    tool TEXT NOT NULL,
    target TEXT NOT NULL,  -- command, file, address, pattern or agent type
    result_chars INTEGER,  -- NULL until the result comes
    denial TEXT,
    error TEXT  -- an excerpt; NULL unless the result is an error
);
CREATE INDEX call_by_session ON call (session);
CREATE INDEX call_errors ON call (time) WHERE error IS NOT NULL;

-- A subagent's run, pieced together from its own file, the file beside it and its parent's.
CREATE TABLE run (
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    type TEXT,
    description TEXT,
    call TEXT,  -- the launching call
    brief TEXT,
    brief_chars INTEGER,
    status TEXT,  -- async_launched, completed, failed, killed
    report TEXT,
    report_chars INTEGER,
    reported REAL,  -- when the parent got that status
    PRIMARY KEY (session, agent)
);

CREATE TABLE mark (
    id TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    episode TEXT,
    time REAL NOT NULL,
    kind TEXT NOT NULL,  -- compaction, interrupt, api-error; hook:EVENT for what Sprag's hooks told the model
    text TEXT NOT NULL
);
CREATE INDEX mark_by_session ON mark (session);

-- What `sprag forget` removed, so that it is not indexed again. `project` is a name as forgetting.py describes it.
CREATE TABLE forgotten (
    project TEXT,
    before REAL NOT NULL
);
