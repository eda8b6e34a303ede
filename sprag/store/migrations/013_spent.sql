-- A session's responses summed by day and price, as store/spent.py keeps them. Any row can be made again.
CREATE TABLE spent (
    session TEXT NOT NULL,
    time REAL NOT NULL,  -- the earliest
    model TEXT NOT NULL,
    modifiers TEXT NOT NULL,
    context INTEGER NOT NULL,  -- the largest
    input INTEGER NOT NULL,
    output INTEGER NOT NULL,
    cache_read INTEGER NOT NULL,
    cache_write_5m INTEGER NOT NULL,
    cache_write_1h INTEGER NOT NULL,
    searches INTEGER NOT NULL,
    responses INTEGER NOT NULL,
    unfinished INTEGER NOT NULL
);
CREATE INDEX spent_by_session ON spent (session);

-- They hold as long as the session's row named `spent` in `derived` does.
CREATE TRIGGER spent_goes_with_derived AFTER DELETE ON derived WHEN old.name = 'spent'
BEGIN DELETE FROM spent WHERE session = old.session; END;
