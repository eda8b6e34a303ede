-- Whether a conditional trigger fired at a past call. The transcript that it took to tell may be deleted.
CREATE TABLE replayed (
    trigger_key TEXT NOT NULL,  -- a digest
    call TEXT NOT NULL,
    fires INTEGER NOT NULL,
    PRIMARY KEY (trigger_key, call)
) WITHOUT ROWID;
