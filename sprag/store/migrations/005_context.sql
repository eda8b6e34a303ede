-- Where and for what the work was done. Each is NULL where the transcript does not say, or is gone.
ALTER TABLE session ADD COLUMN entrypoint TEXT;  -- the front end: cli, sdk-cli (-p), claude-desktop, claude-vscode…
ALTER TABLE session ADD COLUMN title TEXT;  -- the host's
ALTER TABLE session ADD COLUMN custom_title TEXT;  -- the user's
ALTER TABLE session ADD COLUMN checkout TEXT;  -- for a session that began in a worktree, the folder that it was made from
ALTER TABLE response ADD COLUMN branch TEXT;
ALTER TABLE response ADD COLUMN miss_reason TEXT;  -- why the API says that the cache missed
ALTER TABLE response ADD COLUMN skill TEXT;
ALTER TABLE response ADD COLUMN mcp_server TEXT;
ALTER TABLE response ADD COLUMN plugin TEXT;

-- A mark of kind `pull-request` holds OWNER/NAME#NUMBER, at the time when the session first named it.
CREATE INDEX mark_pull_requests ON mark (session) WHERE kind = 'pull-request';

CREATE TRIGGER failure_follows_project AFTER UPDATE OF project ON session WHEN old.project != new.project
BEGIN UPDATE failure SET project = new.project WHERE session = new.id; END;

-- Release 0.1.0 billed the cache writes of a response again when a copy of it had its other counters zeroed.
DELETE FROM response WHERE input + output + cache_read = 0 AND cache_write_5m + cache_write_1h > 0 AND EXISTS (
    SELECT 1 FROM response AS original WHERE original.output > 0
    AND original.key > rtrim(response.key, '0123456789') AND original.key < rtrim(response.key, '0123456789') || ':'
);

UPDATE file SET size = 0, cursor = '';
