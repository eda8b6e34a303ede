ALTER TABLE session ADD COLUMN host_version TEXT;  -- of the Claude Code that began it; NULL where the transcript is gone

UPDATE file SET size = 0, cursor = '';
