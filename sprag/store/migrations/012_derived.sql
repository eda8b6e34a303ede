-- What a report has worked out about a session, as store/derived.py keeps it. Any row can be made again.
CREATE TABLE derived (
    session TEXT NOT NULL,
    name TEXT NOT NULL,
    basis INTEGER NOT NULL,  -- a digest of all else that it depends on
    value TEXT NOT NULL,  -- JSON
    PRIMARY KEY (session, name)
);

-- Most indexing writes the session's own row or one of its runs. `derived.drop_for_owners` sees to the rest.
CREATE TRIGGER derived_follows_session AFTER UPDATE ON session BEGIN DELETE FROM derived WHERE session = new.id; END;
CREATE TRIGGER derived_goes_with_session AFTER DELETE ON session BEGIN DELETE FROM derived WHERE session = old.id; END;
CREATE TRIGGER derived_follows_new_run AFTER INSERT ON run BEGIN DELETE FROM derived WHERE session = new.session; END;
CREATE TRIGGER derived_follows_run AFTER UPDATE ON run BEGIN DELETE FROM derived WHERE session = new.session; END;
