"""Whether the user asked for a destructive command or agreed to it, in English or Korean."""

import re
from collections.abc import Iterable, Sequence

from sprag.calls import destructive as kinds
from sprag.calls.destructive import Danger
from sprag.calls.parse import parse
from sprag.datafile import Patterns
from sprag.harness import language

_WORDS = Patterns(__file__, "consent")
_NAMES_ITS_TARGET = (kinds.DELETE, kinds.BRANCH, kinds.DROP)
REWRITE = "rewrite"  # of history, which takes commands of several kinds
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
    REWRITE,
)
_MODALS = ("can ", "should ", "must ", "need", "has ")
_FILLER = frozenset(("old", "the", "src", "home", "user", "dev", "origin", "all", "and", "var", "lib", "app", "new"))
_LONGEST = 40_000
_MOST_GRANTS = 132
ANY_TARGET = "*"
_NEAR, _FAR = 300, 1500  # characters from the end of a message

# [kind, the sentence that allows it]. A sentence that forbids it has a leading FORBIDS.
Grant = list[str]
FORBIDS = "!"
UNREADABLE = "unreadable"  # in place of a kind: the words may allow anything


def grants_in(text: str, any_mention: bool = False) -> list[Grant]:
    """What a person's words allow and forbid. Unless `any_mention`, "fix the deploy script" allows no deploy."""
    found = []
    prose = _WORDS["about-the-code"].sub("", text[:_LONGEST].lower().replace("’", "'"))
    for sentence in re.split(r"[.!?;](?:\s|$)|\n|,? but ", prose):
        for kind in _KINDS:
            verbs = _WORDS[f"asks-{kind}"].finditer(sentence)
            if verb := next((each for each in verbs if any_mention or _is_request(kind, each)), None):
                before = re.split(r",|\band then\b|\bjust\b|\bso\b| - |—", sentence[: verb.start()])[-1][-50:]
                if _WORDS.found("negation-before", before) or _WORDS.found("negation-after", sentence[verb.end() :]):
                    found.append([kind, FORBIDS + sentence[:400]])
                elif not _WORDS.found("only-talk", before):
                    found.append([kind, sentence.lstrip(FORBIDS)[:400]])
    return found[:_MOST_GRANTS]


def _is_request(kind: str, verb: re.Match[str]) -> bool:
    before, after = verb.string[max(0, verb.start() - 60) : verb.start()], verb.string[verb.end() :][:40]
    if _WORDS.found("as-a-topic", after):
        return False
    in_any_place = (
        kind == kinds.FORCE_PUSH or verb[0] == "merged" or not verb[0].isascii() or verb[0].startswith(_MODALS)
    )
    return in_any_place or _WORDS.found("leads-to-a-verb", before)


def orders_in(instructions: str) -> list[Grant]:
    """What a skill or a command has the agent do, in words or as a command. Its prohibitions bind nobody here."""
    asked = [grant for grant in grants_in(instructions) if grant[0] not in (kinds.DISCARD, kinds.AMEND, REWRITE)]
    found = [[kind, words] for kind, words in asked if words[0] != FORBIDS and _is_ordered(kind, words)]
    for line in instructions[:_LONGEST].split("\n"):
        spans = re.findall(r"`([^`]+)`", line) or [line.strip(" $")]
        if _WORDS.found("may-be-a-command", line) and not _WORDS.found("negation-before", line.split("`")[0].lower()):
            dangers = [each for span in spans for each in (*kinds.find(parse(span)), *kinds.of_tool(span))]
            found += [[danger.kind, ANY_TARGET] for danger in dangers]
    return found


def _is_ordered(kind: str, sentence: str) -> bool:
    orders = _WORDS["plain-order"].finditer(sentence)
    return any(_WORDS.found(f"asks-{kind}", sentence[order.start() : order.end() + 12]) for order in orders)


def _offers_in(message: str, chars: int) -> list[Grant]:
    """What the question in the last `chars` of a message of the agent's proposes."""
    closing = message[-chars:]
    if not _WORDS.found("question", closing):
        return []
    # The question may be a bare "Shall I delete it?", with its object a sentence earlier.
    about = " ".join(closing.lower().split())[-600:]
    proposals = grants_in(_WORDS["announces"].sub("", closing), any_mention=True)
    return [[kind, about] for kind in sorted({kind for kind, words in proposals if not words.startswith(FORBIDS)})]


def wants_a_rebase(words: str, so_far: bool) -> bool:
    """Whether the user has this session's branch kept up to date by rebasing. A ban on it or on force ends that."""
    lowered = words[:_LONGEST].lower()
    if not so_far and not _WORDS.found("catch-up", lowered):
        return False
    banned = (kind for kind, sentence in grants_in(lowered) if sentence.startswith(FORBIDS))
    return not any(kind in (REWRITE, kinds.FORCE_PUSH) for kind in banned)


def agrees(reply: str) -> bool:
    return _WORDS.found("yes", reply)


def after_reply(reply: str, message: str) -> list[Grant]:
    """What a reply to a message of the agent's allows.

    A yes takes up all that the message proposed. Any other reply but a no may be a yes to its last question.
    """
    own = grants_in(reply)
    if not language.is_readable(reply) or not language.is_readable(message):
        return [[UNREADABLE, ""], *own]
    if _WORDS.found("no", reply):
        return own
    if _WORDS.found("push", reply) and _WORDS.found("was-rewritten", message):
        own = [[REWRITE, ""], *own]
    if agrees(reply):
        return [*grants_in(_WORDS["announces"].sub("", message)), *_offers_in(message, _FAR), *own]
    return _offers_in(message, _FAR if _WORDS.found("picks-an-option", reply) else _NEAR) + own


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
        found += after_reply(answer, question + "?")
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
        elif kind == REWRITE and _serves_a_rewrite(danger) and not words.startswith(FORBIDS):
            allowed = True
    return allowed


def _serves_a_rewrite(danger: Danger) -> bool:
    """A rebase or a squash takes a reset, and a careful force push."""
    words = danger.command.words
    return danger.kind == kinds.AMEND or "reset" in words[:4] or any("--force-with-lease" in word for word in words)


def _speaks_of(sentence: str, danger: Danger, gone: Sequence[str]) -> bool:
    command = " ".join(danger.command.words).lower()
    if sentence == ANY_TARGET or (danger.kind == kinds.BRANCH and "merged" in sentence):
        return True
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
