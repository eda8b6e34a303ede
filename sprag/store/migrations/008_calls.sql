-- What it takes to tell why a call failed. Each is NULL where it does not apply, or the transcript is gone.
ALTER TABLE call ADD COLUMN cwd TEXT;  -- the shell's folder, where that is not the session's first
ALTER TABLE call ADD COLUMN arguments TEXT;  -- of an MCP or another named tool: JSON, name -> type, and no values
ALTER TABLE call ADD COLUMN suspect TEXT;  -- an excerpt of output that exited 0 and may hold a diagnostic
CREATE INDEX call_suspects ON call (time) WHERE suspect IS NOT NULL;

DROP TRIGGER failure_goes_with_call;
CREATE TRIGGER failure_goes_with_call AFTER DELETE ON call WHEN coalesce(old.error, old.suspect) IS NOT NULL
BEGIN DELETE FROM failure WHERE call = old.id; END;

UPDATE file SET size = 0, cursor = '';
