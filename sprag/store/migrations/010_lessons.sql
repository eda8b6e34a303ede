-- Failures are grouped by their lesson, which may span signatures or split one. All of these are digests.
-- `remedy` and `coded` are no longer used.
ALTER TABLE failure ADD COLUMN lesson TEXT;  -- NULL if it teaches nothing
ALTER TABLE failure ADD COLUMN links TEXT NOT NULL DEFAULT '';  -- failures that share one have one cause too
ALTER TABLE failure ADD COLUMN needs INTEGER;  -- the sessions that it takes to make a candidate
UPDATE failure SET lesson = signature, needs = 1 WHERE version = 0 AND kind = 'mistake';
DROP INDEX failure_by_outline;
CREATE INDEX failure_by_lesson ON failure (lesson) WHERE lesson IS NOT NULL;

-- A failure is examined again once a second reading of its transcript has told more about it.
CREATE TRIGGER failure_follows_call AFTER UPDATE OF cwd, arguments ON call
WHEN new.error IS NOT NULL AND (old.cwd IS NOT new.cwd OR old.arguments IS NOT new.arguments)
BEGIN UPDATE failure SET looked = 0 WHERE call = new.id; END;

-- Release 0.1.0 named candidates by signature. Whichever now holds those failures inherits the number.
UPDATE candidate SET name = 'former ' || name WHERE name GLOB '[0-9a-f]*';
