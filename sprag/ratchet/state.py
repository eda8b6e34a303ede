"""The files that the ratchet keeps under SPRAG_HOME. Rules are not among them: `ratchet.md` belongs to the user."""

from __future__ import annotations

from sprag.clock import DAY
from sprag.host.kept import LOCKS, PROJECT, SESSION, USER, Folder, Lock, Mark, Value, Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class Chip(TypedDict):
        id: str  # of the candidate, such as F3
        time: float  # of its latest failure in the project

    class Reminding(TypedDict):
        prompt: str  # the id of the user's request
        rules: list[str]  # their keys

    class Asked(TypedDict):
        prompt: str
        globs: dict[str, bool]  # whether the request matches each; its words are not kept


# Rules and their enforcement

# The stamp of each rule file when the model was last given the rules.
FILE_STAMPS: Value[dict[str, list[int] | None]] = Value(SESSION, "ratchet-loaded")
# The same files, for the launcher.
WATCHED_FILES = Watch(SESSION, "ratchet-watched")
# The keys of the rules that the model has been given.
KNOWN_RULES: Value[list[str]] = Value(SESSION, "ratchet-known")
# By agent: the reminders given in the batch of calls that is now running.
REMINDING: Value[Reminding] = Value(SESSION, "ratchet-reminding-{}")
# By agent and rule: the reminder has been read, so the next matching call runs.
REMINDED = Mark(SESSION, "ratchet-reminded-{}-{}")
# How the current request stands to the rules' `--unless-asked` conditions.
ASKED: Value[Asked] = Value(SESSION, "ratchet-asked")
# The rules that this user wrote through Sprag, in any project. Every other rule in a project is the repository's.
OWN_RULES: Value[list[str]] = Value(USER, "ratchet-own")
# The user has switched the repository's rules off.
REPOSITORY_OFF = Mark(PROJECT, "ratchet-repository-off")
# Digests of the repository's rules that the user was told of.
REPOSITORY_TOLD: Value[list[str]] = Value(PROJECT, "ratchet-repository-told")
# By a digest of its path: the faults of a rule file that the user was told of.
FAULTS_TOLD: Value[list[str]] = Value(PROJECT, "ratchet-faults-told-{}")
# By the number of rules left out: the user was told that they do not fit.
OVERFLOW_TOLD = Mark(PROJECT, "ratchet-overflow-told-{}")
# Held while a rule file is changed.
EDIT_LOCK = Lock(LOCKS, "ratchet")
# The latest changes to rule files, each with the content before and after.
UNDO_STEPS = Folder("ratchet-undo")

# Learning from what the user says

# When `ratchet propose` last ran. Messages since then are new.
LEARNED_AT: Value[float] = Value(PROJECT, "ratchet-learned")
# When the overview last suggested `learn`.
LEARN_SUGGESTED_AT: Value[float] = Value(PROJECT, "ratchet-learn-suggested")
# The model was told that Sprag could enforce what goes into CLAUDE.md.
ENFORCING_HINTED = Mark(SESSION, "ratchet-enforcing-hinted")

# Repeated failures and relapses

# The project's latest open candidate, for the statusline.
CHIP: Value[Chip] = Value(PROJECT, "ratchet-chip", from_history=True)
# Failures that a hook saw before the index had them, in a folder for each signature and session.
# A scan moves them into the store before it cleans up, so what expires is the empty folders.
SIGHTINGS = Folder("sightings", from_history=True, lifetime=DAY)
# By id and outline, since a new store numbers from F1 again: the user was told of the candidate.
CANDIDATE_TOLD = Mark(USER, "candidate-told-{}-{}")
# When the user was last told of a candidate.
LAST_ANNOUNCED: Value[float] = Value(PROJECT, "ratchet-announced")
# By rule: the user was told of a relapse.
RELAPSE_TOLD = Mark(SESSION, "ratchet-relapse-told-{}")
# The candidates' ids and rules' keys that subagents ran into. A subagent's hooks cannot reach the user.
SUBAGENT_NEWS: Value[list[str]] = Value(SESSION, "ratchet-news")
