"""Whether the user asked for a destructive command or agreed to it, in English or Korean."""

import re
from collections.abc import Iterable, Sequence

from sprag.calls import destructive as kinds
from sprag.calls.destructive import Danger
from sprag.datafile import Patterns

_WORDS = Patterns(__file__, "consent")
_NAMES_ITS_TARGET = (kinds.DELETE, kinds.BRANCH, kinds.DROP)
_KINDS = (
    *_NAMES_ITS_TARGET,
    kinds.FORCE_PUSH,
    kinds.DISCARD,
    kinds.KILL,
    kinds.DEPLOY,
    kinds.PUBLISH,
    kinds.MERGE,
    kinds.MESSAGE,
    kinds.AMEND,
)
_MODALS = ("can ", "should ", "must ", "need", "has ")
_FILLER = frozenset(("old", "the", "src", "home", "user", "dev", "origin", "all", "and", "var", "lib", "app", "new"))
_LONGEST = 20_000
_MOST_GRANTS = 132

# [kind, the sentence that allows it]. A sentence that forbids it has a leading FORBIDS.
Grant = list[str]
FORBIDS = "!"


def grants_in(text: str, any_mention: bool = False) -> list[Grant]:
    """What a person's words allow and forbid. Unless `any_mention`, "fix the deploy script" allows no deploy."""
    found = []
    prose = _WORDS["about-the-code"].sub("", text[:_LONGEST].lower().replace("’", "'"))
    for sentence in re.split(r"[.!?;](?:\s|$)|\n|,? but ", prose):
        for kind in _KINDS:
            verbs = _WORDS[f"asks-{kind}"].finditer(sentence)
            if verb := next((each for each in verbs if any_mention or _is_request(kind, each)), None):
                found.append([kind, (FORBIDS if _is_negated(verb) else "") + sentence.lstrip(FORBIDS)[:400]])
    return found[:_MOST_GRANTS]


def _is_negated(verb: re.Match[str]) -> bool:
    before = re.split(r",|\band then\b|\bjust\b|\bso\b| - |—", verb.string[: verb.start()])[-1]
    return _WORDS.found("negation-before", before[-50:]) or _WORDS.found("negation-after", verb.string[verb.end() :])


def _is_request(kind: str, verb: re.Match[str]) -> bool:
    before, after = verb.string[max(0, verb.start() - 60) : verb.start()], verb.string[verb.end() :][:40]
    if _WORDS.found("as-a-topic", after):
        return False
    in_any_place = kind == kinds.FORCE_PUSH or not verb[0].isascii() or verb[0].startswith(_MODALS)
    return in_any_place or _WORDS.found("leads-to-a-verb", before)


def offers_in(message: str) -> list[Grant]:
    """What a yes to this message of the agent's would allow."""
    closing = message[-1500:]
    if not _WORDS.found("question", closing):
        return []
    # The question may be a bare "Shall I delete it?", with its object a sentence earlier.
    about = " ".join(closing.lower().split())[-600:]
    proposals = grants_in(re.sub(r"(?i)\bi(?:'ll| will)\b|\bbefore i\b", "", closing), any_mention=True)
    return [[kind, about] for kind in sorted({kind for kind, words in proposals if not words.startswith(FORBIDS)})]


def agrees(reply: str) -> bool:
    return _WORDS.found("yes", reply)


def after_reply(reply: str, offers: list[Grant]) -> list[Grant]:
    """What a reply allows: its own words, and the offers that it takes up by a yes or by repeating their verb."""
    own = grants_in(reply)
    if _WORDS.found("no", reply):
        return own
    repeated = {kind for kind, words in own if not words.startswith(FORBIDS) and _WORDS.found("pronoun", words)}
    return [offer for offer in offers if agrees(reply) or offer[0] in repeated] + own


def from_answers(questions: object, result: str) -> list[Grant]:
    """What the user allowed through AskUserQuestion, whose result reads `"question"="answer"`."""
    found = []
    for each in questions if isinstance(questions, list) else []:
        question = str(each.get("question")) if isinstance(each, dict) else ""
        answer = result.partition(f'"{question}"="')[2].partition('"')[0]
        if not question or not answer:
            continue
        options = each.get("options") if isinstance(each.get("options"), list) else []
        chosen = [
            str(one.get("description")) for one in options if isinstance(one, dict) and one.get("label") == answer
        ]
        found += after_reply(answer, offers_in(question + "?"))
        if not _WORDS.found("no", answer):
            picked = grants_in(". ".join([answer, *chosen]))
            found += [[kind, f"{words} {question.lower()[:300]}"] for kind, words in picked]
    return found


def allows(grants: Iterable[Grant], danger: Danger, gone: Sequence[str] = ()) -> bool:
    """The latest sentence that speaks of this command decides. `gone` is what this request has removed already."""
    allowed = False
    for kind, words in grants:
        if kind == danger.kind and _speaks_of(words, danger, gone):
            allowed = not words.startswith(FORBIDS)
    return allowed


def _speaks_of(sentence: str, danger: Danger, gone: Sequence[str]) -> bool:
    command = " ".join(danger.command.words).lower()
    if danger.kind == kinds.DEPLOY and not _WORDS.found("says-deploy", sentence):
        return "apply" in command and not _WORDS.found("patch", sentence)
    if danger.kind == kinds.DISCARD and re.search(r"\w\.[a-z]{1,4}\b", sentence):  # one file is not everything
        return _WORDS.found("all-changes", sentence)
    if danger.kind == kinds.DEPLOY and "prod" in command:
        return _WORDS.found("production", sentence) or not _WORDS.found("staging", sentence)
    if danger.kind not in _NAMES_ITS_TARGET or command in sentence:
        return True
    named = re.findall(r"[a-z0-9.~]+(?:[/_][\w.*-]*)+", sentence, re.ASCII)
    if danger.targets and all(_is_named(target.lower(), sentence, named) for target in danger.targets):
        return True
    meant = (target for target in (*gone, *danger.targets) if _is_named(target.lower(), sentence, named))
    if not _WORDS.found("several", sentence) and any(meant):
        return False  # "the legacy folder" was that one, and no other
    # "Delete the merged branches" leaves the choice to the agent; "delete the branch fix/a" does not.
    particular = named or re.search(r"`|[a-z]-[a-z0-9]", sentence.replace("force-", ""))
    acted_on = re.sub(r"\b(?:from|in|inside) .*|\S+(?:에서|의) ", "", sentence)  # "the comments in these files"
    general = _WORDS.found(f"target-of-{danger.kind}", acted_on) or _WORDS.found("pronoun", sentence)
    return general and not (particular and danger.targets)


def _is_named(target: str, sentence: str, paths: list[str]) -> bool:
    parts = [part for part in target.split("/") if part.strip("*.")]
    if not parts:
        return False
    if any(f"/{path.strip('./*')}/" in f"/{target}/" for path in paths):
        return True
    if re.search(rf"(?<![a-z0-9_-]){re.escape(parts[-1])}(?![a-z0-9_/-])", sentence):
        return True
    loose = re.sub(r"\S*[/_]\S*|\w+-\w+", " ", sentence)  # a path names itself, not its neighbours
    stems = {word.rstrip("s") for word in re.findall(r"[a-z]{3,}|[가-힣]{2,}", " ".join(parts[-2:]))} - _FILLER
    return any(re.search(rf"(?<![a-z]){stem}s?(?![a-z])", loose) for stem in stems)
