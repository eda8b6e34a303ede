"""English look-ups and status checks.

"Find X" is cheap only if a search can settle X, and no list could hold all that a search cannot settle. So the test
runs the other way: a word that is not known must stand where a name would.
"""

from sprag.routing.judge import words_en as en
from sprag.routing.judge.reading import ADDRESS, NAME, NAMES, NUMBER, PATH, PATHS, QUOTE, TEXT, words

_NOUNS = en.REPO_THINGS | en.STATUS_THINGS | en.NAMED_THINGS | en.CHECKS | en.CODE_THINGS | NAMES
_GRAMMAR = en.DETERMINERS | en.PREPOSITIONS | en.AUXILIARIES | en.QUESTIONS | en.JOINERS | en.ADVERBS | en.LOCAL
_FACTS = en.STATES | en.OUTCOMES | en.PASSING | en.RELATIONS
_TOOLING = en.TECHNOLOGIES | en.FORMATS | en.BUILDS | en.BUILT_THINGS | en.DEPENDENCIES
_KNOWN = _NOUNS | _GRAMMAR | _FACTS | _TOOLING | en.PLAIN_WORDS | {NUMBER, ADDRESS, TEXT}
_BEFORE_NAME = (
    en.RELATIONS
    | (en.PREPOSITIONS - words("with without about like as than by"))
    | words("word string term package module library branch grep and or ,")
)
_AFTER_NAME = _NOUNS | en.RELATIONS | en.STATES | words("is value url key keys section field fields code list")
_MODIFIERS = (en.DETERMINERS - {"that"}) | en.FORMATS | en.TECHNOLOGIES
_LONGEST_NAME = 3
_DIGESTS = words("list count summary diff tree breakdown")
_PARTS = en.CODE_THINGS | {"value"}
_OWN_THINGS = words("files folder containers branches commits scripts dependencies log logs diff config tags tests")
_PRODUCTS = en.TECHNOLOGIES | (en.DATA - en.REPO_THINGS) | words("git docker node linux http redis nginx")
_TROUBLE = words("broke broken something trace traceback stacktrace backtrace")
_MEASURES = words("many much big large long far old")
_SEARCHES = words("find locate search grep look_for where wheres count")


def head_noun(rest: list[str]) -> str:
    """The noun that a verb applies to: `tests` in "the release notes tests for billing"."""
    noun = ""
    for word in rest:
        if word in en.PREPOSITIONS or word in en.JOINERS or word in en.CONDITIONS or word in ("that", "which"):
            break
        if word not in en.ADVERBS:
            noun = word
    return noun


def is_concrete(clause: list[str]) -> bool:
    """Whether every unknown word after the first is part of a name: "the checkout handler", "imports lodash"."""
    if not en.JUDGING.isdisjoint(clause):
        return False
    # A file has settings of any name, but "find the flaw in auth.py" asks for no setting.
    in_a_file = not PATHS.isdisjoint(clause) and clause[0] not in _SEARCHES - {"grep", "count"}
    in_a_file = in_a_file or clause[0] == "wheres" or clause[:2] in (["where", "is"], ["where", "are"])
    at = 1
    while at < len(clause):
        start = at
        while at < len(clause) and clause[at] not in _KNOWN and clause[at][0] != "$":
            at += 1
        if at > start:
            before, after = clause[start - 1], "".join(clause[at : at + 1])
            governor = next((word for word in reversed(clause[:start]) if word not in _MODIFIERS), "")
            if at - start > _LONGEST_NAME or any(word.endswith(("ly", "ful", "less")) for word in clause[start:at]):
                return False
            infinitive = before == "to" and after in en.DETERMINERS | en.PRONOUNS | en.QUESTIONS | {"if", "whether"}
            predicate = start > 1 and before in ("that", "which", "what", "who") and after not in _NOUNS
            predicate = predicate or before in ("we", "i", "you", "they")
            attribute = in_a_file and (
                before in en.DETERMINERS | {"default"} or start == 1 or after in ("is", "does", "do")
            )
            # After a noun, an unknown word ending in -s is its verb: "where the memory goes".
            predicate = predicate or (
                before in _NOUNS - {"import"} and start > 1 and clause[start].endswith("s") and not PATHS & set(clause)
            )
            if infinitive or predicate or not (after in _AFTER_NAME or governor in _BEFORE_NAME or attribute):
                return False
        at += 1
    return True


def is_familiar(rest: list[str]) -> bool:
    return all(word in _KNOWN or word in en.PLATFORMS or word == "$build" for word in rest)


def _seeks_fault(head: str, rest: list[str]) -> bool:
    if head in ("grep", "count", "how") or not en.CHECKS.isdisjoint(set(rest) - PATHS):
        return False
    for word, after in zip(rest, [*rest[1:], ""]):
        if word in en.FAULTS and (not after or after in en.PREPOSITIONS | en.AUXILIARIES | {"that"}):
            if word == "timeout" and head not in _SEARCHES:
                continue  # a setting
            return not (word.endswith("s") and {"log", "logs"} & set(rest))
    return False


def status(head: str, rest: list[str], earlier: list[str]) -> str:
    """A yes-or-no question, or "check …"."""
    present = set(rest)
    if head in en.CHECK_VERBS and rest[:1] and rest[0] in en.QUESTIONS:
        return lookup(rest[0], rest[1:], earlier)
    if not is_concrete([head, *(word for word in rest if word != "a")]):
        return "unsure"
    if head in ("does", "do") and rest[:1] and rest[0] in _PRODUCTS and not present & (PATHS | en.LOCAL | en.PASSING):
        return "knowledge"
    remote = present & words("ci pipeline last latest nightly actions job workflow pr")
    if present & {"build", "builds"} and not remote and not present & words("folder directory status green running"):
        return "build" if (present & (en.PASSING | en.BUILT_THINGS) and len(rest) < 8) else "unsure"
    if present & (en.CHECKS | {"compile", "compiles"}) and present & (en.PASSING | words("compile errors warnings")):
        return "check" if remote else "unsure" if head in ("ensure", "make_sure") else "run"
    if head in ("ensure", "make_sure") or present & words("handle handles handled validate validates validated"):
        return "unsure"  # the one asks for a repair if the answer is no, the others for a reading of the logic
    if _seeks_fault(head, rest) and not earlier:
        return "unsure"
    if rest[:1] == ["we"] and not present & (NAMES | words("use using have import depend on pin")):
        return "unsure"  # what the code does, as against what it contains, takes reading it
    here = present & (PATHS | en.LOCAL)
    if not here and (("a" in rest[1:] and not present & words("there dependency")) or present & words("you newer")):
        return "knowledge"
    anchored = here or present & (en.STATUS_THINGS | en.REPO_THINGS | {NAME, ADDRESS})
    if present & en.STATES and (anchored or present & {"running", "listening"}):
        return "check"
    if present & words("issues anything something errors") and not present & {"log", "logs", PATH}:
        return "unsure"
    if (present | {head}) & words("there we any") and present & (NAMES | en.REPO_THINGS):
        return "explore"
    if (here and present & en.RELATIONS) or (present & PATHS and present & {"have", "has"}):
        return "explore"
    if head in en.CHECK_VERBS:
        if head_noun(rest) in en.STATUS_THINGS - {"pr", "branch"} | {"space", "usage", "$check"}:
            return "check"
        if earlier and present & en.OUTCOMES and present <= _KNOWN:
            return ""
    return "unsure"


def lookup(head: str, rest: list[str], earlier: list[str]) -> str:
    """A question that starts with a question word, or a request to find, list, show or read."""
    present = set(rest)
    if earlier and present & (en.OUTCOMES | {"them", "it", "each"}) and present <= _KNOWN and head != "explain":
        explains = "how" in present and not present & _MEASURES
        return "unsure" if explains or present & words("next issues") else ""
    asked = next((at for at, word in enumerate(rest) if word in en.QUESTIONS or word in ("if", "whether")), None)
    if asked is not None and head not in en.QUESTIONS and set(rest[:asked]) <= words("me us out know"):
        asking, *question = rest[asked:]
        if head in ("explain", "describe") and asking != "what":
            return "unsure"
        return lookup(asking, question, earlier) if asking in en.QUESTIONS else status("is", question, earlier)
    local = present & (PATHS | en.LOCAL)
    if head == "where" and rest[:1] in (["does"], ["do"], ["did"]) and not present & en.RELATIONS:
        return "unsure"
    if rest[:1] in (["did"], ["was"]) and head == "what" and not local and not present & words("last latest"):
        return "conversation"
    wanted = [word for word in rest if word not in ("me", "us")]
    if wanted[:1] in (["a"], ["an"]) and head not in _SEARCHES and head_noun(wanted) not in _DIGESTS:
        return "knowledge"  # "show me a Dockerfile" is one that does not exist yet
    if head == "how" and not present & _MEASURES:
        return "unsure" if local else "knowledge"
    if head in ("explain", "describe") or (head in ("what", "whats") and rest[-1:] in (["do"], ["for"])):
        plain = present & PATHS and not present & words("how a an for") and is_concrete([head, *rest])
        return "read" if plain else "unsure" if local else "knowledge"
    if not local and _is_general(head, rest):
        return "knowledge"
    if not is_concrete([head, *rest]) or present & _TROUBLE or _seeks_fault(head, rest):
        return "unsure"
    unnamed = wanted[-2:-1] == ["the"] and wanted[-1] in en.UNNAMED
    if not earlier and not present & NAMES and ("again" in present or unnamed):
        return "conversation"
    if present & en.CHECKS and present & words("fail fails failing failed"):
        return "diagnosis" if head in ("look_at", "see", "read", "open") else "run"
    if "issues" in present and not present & words("open github assigned"):
        return "unsure"
    if commanded := next((word[1:] for word in rest if word[0] == "$"), ""):
        return commanded if head not in en.QUESTIONS or present & words("say show print output") else "knowledge"
    things = present & en.STATUS_THINGS - {"status"}
    if things and present & (en.STATES | words("on usage space current")):
        return "check"
    happenings = words("set handled parsed created loaded registered initialized instantiated thrown")
    in_code = "the" in present and present & happenings
    searched = head in _SEARCHES and (present & NAMES or in_code or head == "grep")
    if not (local or searched or present & en.REPO_THINGS or (NAME in present and present & _PARTS)):
        return "knowledge" if head in en.QUESTIONS or head == "list" else "unsure"
    if present & words("branch commits commit diff changed"):
        return "unsure" if head == "look_at" else "check"
    if head in words("get give fetch open look_at dump tell") and not present & (PATHS | words("list count number")):
        return "unsure"
    shows_file = head in words("show print cat what whats") and PATH in present
    return "read" if head in en.READ_VERBS or shows_file else "explore"


def _is_general(head: str, rest: list[str]) -> bool:
    """Whether a question that names no file is about the world at large: "what is a branch"."""
    present = set(rest)
    if rest[:2] in (["is", "a"], ["is", "an"]) or present & words("some command commands you can"):
        return True
    if "a" in present and not present & (NAMES | words("list count summary")):
        return True
    # "Which port does SSH use?": a subject with no "the" or "our" is a product, not a part of this project.
    subject = next((after for word, after in zip(rest, rest[1:]) if word in ("does", "do")), "the")
    if subject not in en.DETERMINERS | NAMES | en.REPO_THINGS:
        return True
    about_a_tool = present & _PRODUCTS
    asks_about_it = present & words("does do support supports has have provide provides") or (
        head in ("list", "show", "what") and not present & (en.RELATIONS | _OWN_THINGS)
    )
    if about_a_tool and asks_about_it and not present & (en.STATES - {"use"}):
        return True
    defines = head in ("what", "whats") and rest[:1] in (["is"], ["are"], ["does"]) and not present & {"the", QUOTE}
    return defines and not present & en.STATES
