-- A mark of kind `route-hint` holds the number of a delegation rule that a hook hinted at. Indexing adds these.
-- Release 0.1.0 kept only the hint's text, a line that begins `Sprag rule 12 (`.
INSERT OR IGNORE INTO mark
WITH RECURSIVE line (mark, rest) AS (
    SELECT id, char(10) || text FROM mark WHERE kind LIKE 'hook:%'
    UNION ALL
    SELECT mark, substr(rest, instr(rest, char(10) || 'Sprag rule ') + 12) FROM line
    WHERE instr(rest, char(10) || 'Sprag rule ')
), hint (mark, number) AS (
    SELECT mark, CAST(rest AS INTEGER) FROM line WHERE rest GLOB CAST(rest AS INTEGER) || ' (*'
)
SELECT id || ' route ' || number, session, agent, episode, time, 'route-hint', number
FROM hint JOIN mark ON mark.id = hint.mark ORDER BY mark.rowid;
