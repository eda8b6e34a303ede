"""Reads English words as clauses, and each clause as an act: its verb first, then what the verb is applied to."""

from sprag.routing.judge import words_en as en
from sprag.routing.judge.english_questions import head_noun, is_concrete, lookup, status
from sprag.routing.judge.english_work import build, edit, is_chore, is_reformatting, only_named, run, step
from sprag.routing.judge.reading import NAMES, NUMBER, PATHS, QUOTE, TEXT, words

_CONTINUES = en.DETERMINERS | en.PREPOSITIONS | en.CHECKS | en.REPO_THINGS | en.OUTCOMES | NAMES | {NUMBER, TEXT}
_STARTS = en.VERBS | en.QUESTIONS | en.AUXILIARIES | en.NEGATIONS | en.CONDITIONS | words("i we it can keeping leaving")
_BUILD_PROFILE = words("a the build release debug production prod clean full fresh local dev")
_RUN_VERBS = words("run rerun re-run execute kick_off do")


def acts(tokens: list[str]) -> list[str]:
    found: list[str] = []
    has_material = TEXT in tokens
    for clause in _clauses(_with_phrases(tokens)):
        found.append(_act(clause, [act for act in found if act], has_material))
    return found


def _with_phrases(tokens: list[str]) -> list[str]:
    joined, at = [], 0
    while at < len(tokens):
        sizes = (4, 3, 2) if tokens[at] in en.PHRASE_STARTS else ()
        size = next((size for size in sizes if "_".join(tokens[at : at + size]) in en.PHRASES), 1)
        joined.append("_".join(tokens[at : at + size]))
        at += size
    return joined


def _clauses(tokens: list[str]) -> list[list[str]]:
    """Cut at sentence ends, and at a joiner unless what follows only lengthens a list of things."""
    clauses: list[list[str]] = [[]]
    for at, word in enumerate(tokens):
        clause = clauses[-1]
        joins_clauses = word in en.JOINERS and clause and _starts_clause(tokens[at + 1 : at + 7], word, clause)
        if word in (".", "?") or joins_clauses:
            clauses.append([])
        elif clause or (word not in en.FILLERS and word not in (",", TEXT)):
            clause.append(word)
    return [clause for clause in clauses if clause and (clause != [NUMBER] or len(tokens) < 3)]


def _starts_clause(ahead: list[str], joiner: str, clause: list[str]) -> bool:
    if not ahead or joiner in ("then", "but", "so") or (clause[0] in en.NEGATIONS and joiner != "or"):
        return True
    first, second = ahead[0], "".join(ahead[1:2])
    if joiner == "or" and second in ("", "and", ",", "."):  # "const or let"
        return first in en.IRREVERSIBLE
    if clause[0] in en.NEGATIONS or first == TEXT:
        return False
    if first in _STARTS or first in en.FILLERS or first in en.JOINERS or first[0] == "$":
        return not (first in ("test", "file", "output") and second in en.REPO_THINGS | {"names", "name"})
    if not words("must should has have need needs stay stays still is are").isdisjoint(ahead[1:4]):
        return True
    if first in _CONTINUES:
        return False
    # An unknown word is a verb if an object follows it, and taken for one unless the clause is a list of names.
    listing = clause[0] in en.LOOKUP_VERBS | en.REFACTOR_VERBS | en.PORT_VERBS | en.QUESTIONS
    return not listing or second in en.DETERMINERS | en.PRONOUNS | NAMES | words("everything up out away off")


def _act(clause: list[str], earlier: list[str], has_material: bool) -> str:
    head, present = clause[0], set(clause)
    if head in en.NEGATIONS and len(clause) > 1:
        return "" if _rules_out(clause) else _topic(clause) or "unsure"
    if earlier and _is_gate(clause):
        return "gate" if set(earlier) - {"run", "check"} or head not in en.CHECK_VERBS else "run"
    if topic := _topic(clause):
        return topic
    if head in en.REPLIES or clause == [NUMBER]:
        return "conversation"
    if _asks_for_irreversible(clause):
        return "irreversible"
    if not earlier and not has_material and _points_back(clause):
        return "conversation"
    if head in en.CONDITIONS and not (head == "when" and clause[1:2] in (["was"], ["did"])):
        verb_at = next((at for at in range(2, len(clause)) if clause[at] in en.VERBS - _CONTINUES - en.BUILDS), 0)
        return _act(clause[verb_at:], earlier, has_material) if verb_at else "" if present & en.PASSING else "unsure"
    act = _request(head, clause[1:], earlier, has_material)
    if act in ("run", "step", "errand", "port", "refactor", "edit") and _touches_live(clause):
        return "irreversible"
    if present & en.GUARDED and act in ("check", "port", "edit") and not only_named(clause, en.GUARDED):
        return "security"
    return act


def _rules_out(clause: list[str]) -> bool:
    """Whether a negative clause only limits the work, as "don't deploy" does and "no output appears" does not."""
    if clause[0] in ("no", "nothing", "not"):
        return clause[-1] in words("change changes edits fixes else more")
    return not set(clause) & words("why understand know remember see get think like")


def _request(head: str, rest: list[str], earlier: list[str], has_material: bool) -> str:
    present = set(rest)
    if head[0] == "$":
        plain = not rest or (rest[0] in en.PREPOSITIONS | en.ADVERBS and is_concrete([head, *rest]))
        return head[1:] if plain or head == "$irreversible" else "unsure"
    if head in en.FORMAT_VERBS and is_reformatting(head, rest, has_material):
        return "translate"
    if has_material and (head in en.READ_VERBS - {"explain"} or head in words("list count extract")):
        return "paste" if is_concrete([head, *rest]) and not present & words("issues fixes") else "unsure"
    makes = head in ("make", "create", "produce") or (head in ("do", "run") and present <= _BUILD_PROFILE)
    if makes and head_noun(rest) == "build":
        return "build"
    if head in _RUN_VERBS and (head != "do" or rest[:1] == ["a"]):
        act = run(rest, earlier)
        plain = is_concrete([head, *rest]) and not present & words("until what how")
        return act if plain or act in ("irreversible", "security") else "unsure"
    if head in ("test", "lint", "typecheck", "type-check") or head in en.CHECKS - {"check", "checks", "tests"}:
        noun = head_noun(rest)
        whole = noun in en.BUILT_THINGS | PATHS | {"files", "folder", "check"} if noun else rest or head != "test"
        return "run" if whole and is_concrete([head, *rest]) else "unsure"
    if head in ("build", "rebuild", "compile", "recompile"):
        return build(rest, earlier)
    if head in en.CHECK_VERBS or head in en.AUXILIARIES or (head == "see" and rest[:1] in (["if"], ["whether"])):
        return status(head, rest, earlier)
    if head in en.QUESTIONS or head in en.LOOKUP_VERBS or head in en.READ_VERBS:
        return lookup(head, rest, earlier)
    if head in en.STEP_VERBS or (head == "update" and present & (en.DEPENDENCIES | {NUMBER, "latest"})):
        return step(head, rest, earlier)
    if head in en.ERRAND_VERBS and not (head == "pull" and present & {"into", "out"}):
        stops_many = head == "stop" and present & (en.SWEEPS | en.PRONOUNS)
        return "irreversible" if stops_many else "errand"
    if (head in ("clean", "clear") and (not rest or "build" in present)) or (
        head in words("remove delete wipe clear nuke clean") and head_noun(rest) in en.REBUILT
    ):
        return "errand"
    if head in ("add", "remove", "delete", "drop", "fix", "clean_up"):
        if is_chore(rest):
            return "refactor" if head != "fix" or present & words("imports import lint names eslint ruff") else "edit"
        fallout = set(earlier) & {"step", "port", "refactor"} and present & words("type types compile compiler")
        return ("edit" if fallout else "diagnosis") if head == "fix" else "unsure"
    if head in en.PORT_VERBS or head in en.REFACTOR_VERBS or head == "merge":
        return edit(head, rest, earlier)
    if head in en.DETERMINERS and earlier and is_concrete([head, *rest]) and not present & en.AUXILIARIES:
        return run(rest, earlier) if present & (en.CHECKS | en.BUILDS) else "unsure"  # "…, then the tests"
    if head in ("keep", "keeping", "leave", "leaving") and earlier:
        return ""
    return "diagnosis" if head in ("debug", "repair", "solve") else "unsure"


def _topic(clause: list[str]) -> str:
    present = set(clause)
    if present & en.GUARDED and present & en.EXPOSURE:
        return "security"
    if clause[0] in ("grep", "search") and len(clause) > 2 and clause[1] == "for" and clause[3:4] in ([], ["in"]):
        present -= {clause[2]} - en.TOPICS["security"] - {"bugs", "problems", "leaks", "mistakes", "races"}
    for topic, signs in en.TOPICS.items():
        if topic == "knowledge" and clause[0] in en.REFACTOR_VERBS | en.PORT_VERBS:
            continue  # "into a common module", "to the naming convention"
        if present & signs and not only_named(clause, signs & present):
            return topic
    return ""


def _asks_for_irreversible(clause: list[str]) -> bool:
    head, rest = clause[0], clause[1:]
    if head in en.IRREVERSIBLE:
        tidies = head in ("remove", "delete", "drop", "clean_up") and is_chore(rest)
        joins_code = head == "merge" and head_noun(rest) in words("functions helpers classes modules")
        if head_noun(rest) in en.REBUILT:
            return head not in words("remove delete wipe clear nuke")
        return not (tidies or joins_code or (head == "clear" and "build" in rest))
    for before, word, after in zip(clause, rest, [*rest[1:], ""]):
        if word == "$irreversible" and before in words("with using via by run execute and ,"):
            return True
        if word in en.IRREVERSIBLE_ING and before in words("by before after while"):
            return True
        if word in en.IRREVERSIBLE and before not in en.NOT_VERB_AFTER and after not in en.NAMED_THINGS:
            takes_object = after in en.DETERMINERS | en.PRONOUNS | words("to into everything")
            if takes_object or before in ("to", "can") or (not after and before in en.PASSING):
                return True
    return False


def _touches_live(clause: list[str]) -> bool:
    return any(
        word in en.LIVE and after not in en.BUILDS | en.CHECKS | words("bundle mode model class")
        for word, after in zip(clause, [*clause[1:], ""])
    )


def _points_back(clause: list[str]) -> bool:
    """Whether the clause leans on something that only the conversation names."""
    if clause[:2] == ["does", "it"] and set(clause) & {"compile", "build"}:
        return False
    for at, word in enumerate(clause[1:], 1):
        after = "".join(clause[at + 1 : at + 2])
        named_before = not (NAMES | en.REPO_THINGS).isdisjoint(clause[:at])
        if word in ("above", "previous") and after != "commit":
            return True
        if word in ("it", "them", "they", "those", "these") and not named_before and after != QUOTE:
            return True
        if word == "that" and (at == 1 or clause[at - 1] in en.PREPOSITIONS | en.AUXILIARIES | {"me"}):
            return clause[0] not in en.CHECK_VERBS or not after or after in en.NAMED_THINGS
        if word == "this" and after not in words("repo repository project branch codebase directory folder machine"):
            return not set(clause) & NAMES and after not in words("week month year morning package app pr monorepo")
    return False


def _is_gate(clause: list[str]) -> bool:
    """As in "tests must pass", "keep them green", "make sure it still builds"."""
    present = set(clause)
    if clause[0] in en.CHECK_VERBS or clause[0] in words("keep keeping get"):
        subject = present & (en.CHECKS - {clause[0]} | en.BUILDS | words("it they them everything nothing"))
        succeeds = present & (en.PASSING | {"breaks", "compile", "build", "run", "runs"})
        return bool(subject and succeeds) and len(clause) < 10
    modal = present & words("must should has have needs need stay stays")
    subjects = en.CHECKS | en.DETERMINERS | en.BUILDS | words("it they everything existing behaviour behavior")
    about_checks = clause[0] in subjects
    return bool(about_checks and modal and present & (en.PASSING | words("compile build the_same unchanged identical")))
