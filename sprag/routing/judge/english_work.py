"""English requests for work: what may be run, built, installed and edited without judgement."""

from __future__ import annotations

from sprag.routing.judge import words_en as en
from sprag.routing.judge.english_questions import head_noun, is_concrete, is_familiar
from sprag.routing.judge.reading import NAME, NAMES, NUMBER, PATHS, QUOTE, words
from sprag.routing.judge.shell import weightiest

_ROUTINE_TOOLS = words("formatter prettier black gofmt codegen generator install isort codemod")
_HEAVY_TESTS = words("load stress soak chaos penetration destructive")  # they strain a real system
_TARGETS = words("to into with as")


def only_named(clause: list[str], signs: frozenset[str] | set[str]) -> bool:
    """Whether each of these words only names a thing, as `security` does in "the security tests"."""
    return all(
        at > 0
        and "_" not in word
        and word not in ("why", "which", "your", "best", "better", "should", "wrong")
        and clause[at - 1] in en.NOT_VERB_AFTER
        and "".join(clause[at + 1 : at + 2]) in en.NAMED_THINGS
        and word not in words("flaky buggy vulnerable insecure unsafe unprotected unauthenticated slow risky same")
        for at, word in enumerate(clause)
        if word in signs
    )


def is_chore(rest: list[str]) -> bool:
    things = rest[: next((at for at, word in enumerate(rest) if word in en.PREPOSITIONS), len(rest))]
    present = set(things)
    if present & (en.DATA | en.LIVE | words("files folders images resources containers tags")):
        return False
    if NAME in present and "from" in rest and not {"callers", "calls", "sites"}.isdisjoint(rest):
        return True
    return bool(present & en.CHORES or (NAME in present and present & {"calls", "all", "every"}))


def is_reformatting(head: str, rest: list[str], has_material: bool) -> bool:
    present = set(rest)
    if head == "translate":
        given = has_material or present & NAMES or (present & en.LANGUAGES and present & {"messages", "comments"})
        return bool(given and present & (en.LANGUAGES | en.FORMATS)) and not present & en.TECHNOLOGIES
    if not has_material and not (QUOTE in present and not present & PATHS):
        return False
    if present & words("out files") or present & en.JUDGING:  # "sort this out"
        return False
    plain_verb = head not in words("convert turn put make rewrite change transform extract render")
    return (plain_verb or bool(present & (en.FORMATS | en.LANGUAGES))) and not present & (en.TECHNOLOGIES - en.FORMATS)


def run(rest: list[str], earlier: list[str]) -> str:
    """Every thing that is to be run must be known: "the tests and the migration" is not a test run."""
    parts: list[list[str]] = [[]]
    for word in rest:
        if word in en.JOINERS:
            parts.append([])
        else:
            parts[-1].append(word)
    found = set()
    for part in parts:
        noun = head_noun(part)
        if part[:1] and part[0][0] == "$":
            found.add(part[0][1:])
        elif set(part) & _HEAVY_TESTS:
            found.add("unsure")
        elif noun in en.CHECKS or (noun in words("file files cases script ones command") and set(part) & en.CHECKS):
            fixes = not words("fix autofix auto-fix update").isdisjoint(part) or (NAME in part and "with" in part)
            found.add("step" if fixes else "run")
        elif noun in en.BUILDS or (noun == "script" and "build" in part):
            found.add("build")
        elif noun in _ROUTINE_TOOLS or (noun == "script" and "codegen" in part):
            found.add("step")
        elif set(part) & (en.IRREVERSIBLE | en.LIVE | words("migration migrations seed backfill deployment")):
            found.add("irreversible")
        elif earlier and noun in ("it", "them"):
            found.add("run" if set(earlier) & {"port", "refactor", "edit"} else "unsure")
        elif noun in words("unit integration smoke") or (not noun and found):
            continue
        else:
            found.add("unsure")
    return weightiest(found)


def build(rest: list[str], earlier: list[str]) -> str:
    """As in "Build the app" compiles; "build a login page" is new work."""
    noun = head_noun(rest)
    compiled = noun in words("image binary bundle wheel apk build")
    indefinite = rest[:1] in (["a"], ["an"], ["me"], ["out"]) and not compiled
    if indefinite or set(rest) & words("new that which feature"):
        return "unsure"
    if noun and set(rest[rest.index(noun) :]) & en.DATA:
        return "unsure"
    named = [word for at, word in enumerate(rest) if noun not in en.ARTIFACTS or at > rest.index(noun)]
    if not is_familiar(named) or ("in" in rest and set(rest[rest.index("in") :]) & en.TECHNOLOGIES):
        return "unsure"
    return "build" if not noun or noun in en.BUILT_THINGS | {NAME} or (earlier and noun == "it") else "unsure"


def step(head: str, rest: list[str], earlier: list[str]) -> str:
    present = set(rest)
    if present & (en.DATA - {"schema"} | words("server globally system keys key os")):
        return "unsure"
    if head in ("generate", "regenerate", "regen", "refresh"):
        derived = head != "generate" or present & words("stubs bindings protobuf prisma openapi graphql coverage")
        return "step" if derived and (present & en.GENERATED or present & NAMES) else "unsure"
    if "on" in present or not is_concrete([head, "for", *rest]):
        return "unsure"
    if head in ("format", "reformat"):
        return "step" if present & (PATHS | en.BUILT_THINGS | words("files codebase prettier black")) else "unsure"
    if "version" in present and not present & (NAMES | {NUMBER}) and head != "install":
        return "unsure"
    return "step" if rest or earlier else "unsure"


def _brings_something_new(rest: list[str]) -> bool:
    """Whether the replacement has yet to be written: "with a lock-free queue"."""
    return any(
        word in ("with", "to", "for") and after in ("a", "an") and head_noun(rest[at + 1 :]) not in NAMES | {"constant"}
        for at, (word, after) in enumerate(zip(rest, rest[1:]))
    )


def edit(head: str, rest: list[str], earlier: list[str]) -> str:
    """A port or a refactor is mechanical if it names code and says what that code becomes."""
    present = set(rest)
    renames_code = head == "rename" and present & words("variable function class helper")
    if present & en.DATA and not renames_code and (head == "migrate" or not only_named([head, *rest], en.DATA)):
        return "irreversible"
    if present & en.VAGUE:
        return "design"
    code = present & (en.CODE_THINGS | NAMES)
    target = present & _TARGETS
    if present & en.GUARDED and head not in ("rename", "move", "extract", "split"):
        return "security"
    if present & words("whole entire") and present & words("app backend frontend system application service"):
        return "design"
    if head != "rename" and not code and not present & (en.TECHNOLOGIES | en.SWEEPS) and not is_chore(rest):
        return "unsure"  # "polling with websockets" changes behaviour, whatever is run afterwards
    if head in ("replace", "swap") and head_noun(rest) in PATHS and not present & (en.SWEEPS | {"in"}):
        return "irreversible"  # one file over another
    if head in ("replace", "swap", "change", "switch") and _brings_something_new(rest):
        return "design"
    if head in en.PORT_VERBS or (head in ("switch", "move") and "from" in present and present & en.TECHNOLOGIES):
        if code and present & (en.TECHNOLOGIES | {"from"}) and (target or "in" in present):
            return "port"
        return "edit" if target or present & en.TECHNOLOGIES else "unsure"
    if head == "move" and head_noun(rest) not in (en.CODE_THINGS | NAMES) - PATHS - {"file", "files"}:
        return "edit" if target else "unsure"
    if head == "rename":
        return "refactor" if target and (code or present & en.SWEEPS) else "edit" if target else "unsure"
    if head in ("update", "sort", "reorder", "strip", "annotate") and is_chore(rest):
        return "refactor"
    if head in ("update", "change", "refactor", "turn", "switch", "break", "pull", "standardize", "normalize"):
        sweeping = present & (en.SWEEPS | {"name", "into"}) and code and target
        if sweeping and head != "refactor":
            return "refactor"
        follows = head == "update" and earlier and code
        return "edit" if follows or (target and (code or present & en.TECHNOLOGIES)) else "unsure"
    if code and (target or head in ("inline", "dedupe", "deduplicate")):
        return "refactor" if head not in ("replace", "swap") or present & (en.SWEEPS | PATHS | {NAME}) else "edit"
    return "edit" if target or code else "unsure"
