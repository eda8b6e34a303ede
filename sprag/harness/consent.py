"""Whether the user asked for a destructive command or agreed to it, in English or Korean."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from sprag.calls import destructive as kinds
from sprag.calls.destructive import Danger

_REMOVE = (
    r"\b(?:delet(?:e|ing|ion)|remov(?:e|ing|al)|wip(?:e|ing)|purg(?:e|ing)|eras(?:e|ing)|nuke|prun(?:e|ing)|get rid of"
    r"|clean(?:ing)?(?: ?up| out)?|clear(?:ing)?|drop(?:ping)?|destroy|tear (?:\w+ )?down|blow away"
    r"|uninstall|rm)(?![a-z])"
    r"|\b(?:(?:can|should|must|needs? to) be (?:safely )?(?:deleted|removed|dropped|wiped)|(?:can|has to) go\b)"
    r"|삭제|지워|지우|지울|제거|없애|날려|날리|비워|정리"
)
_ASKS = {
    kinds.DELETE: _REMOVE,
    kinds.BRANCH: rf"{_REMOVE}|branch -d",
    kinds.DROP: rf"{_REMOVE}|\b(?:truncat|flush|reset|recreat|empty)|초기화|드롭|드랍",
    kinds.FORCE_PUSH: r"\bforce[- ]?push|push\w* .{0,40}(?:-f\b|force)|\bforce it|overwrite (?:the )?(?:remote|origin)"
    r"|(?:강제|포스).{0,12}?(?:푸시|푸쉬|push|올려|올리|올릴)",
    kinds.DISCARD: r"\b(?:discard|throw(?:ing)? (?:\w+ ){0,4}(?:away|out)|hard[- ]reset|reset|revert"
    r"|roll ?back|undo|start over|scrap|git (?:clean|restore|checkout \.)|stash clear)|(?:drop|wipe|remove"
    r"|delete|clean).{0,30}(?:changes|edits|untracked|commit)|make .{0,20}match (?:the )?(?:origin|remote|upstream)"
    r"|버려|버리|버릴|되돌|리셋|초기화|원복|롤백|폐기",
    kinds.KILL: r"\b(?:p?kill|stop|terminat|shut(?:ting)? ?(?:\w+ )?down|restart|bounce|free (?:up )?(?:the )?port)"
    r"|죽여|죽이|죽일|종료|중지|재시작|꺼 ?줘|내려",
    kinds.DEPLOY: r"\b(?:re)?deploy(?!ment|ed| script)|\b(?:ship|roll (?:\w+ )?out|roll ?back"
    r"|go live|apply|release)(?![a-z])|(?:push|get|put) .{0,20}(?:to|on) (?:prod|staging|heroku)"
    r"|helm upgrade|배포|적용해|반영해|디플로이",
    kinds.PUBLISH: r"\b(?:publish(?!ed)|release(?! notes)(?![a-z])|ship\b|upload|push .{0,30}(?:image|gem"
    r"|registry|package)|(?:put|push) .{0,20}(?:on|to) (?:npm|pypi|crates|hex|rubygems|nuget|maven|pub\.dev))"
    r"|docker push|배포|게시|퍼블리시|릴리[스즈]|출시|올려",
    kinds.MERGE: r"\b(?:merg(?:e|ing)(?! conflict)|land|ship)(?![a-z])|(?<!나)머지|병합",
    kinds.MESSAGE: r"\b(?:comment|reply|respond|post|send|notify|tell|e?mail|message|review|approve|announce)"
    r"|댓글|코멘트|답글|보내|알려|전송|리뷰",
    kinds.AMEND: r"\b(?:amend|squash|fixup|reword|force[- ]?push|fold)|commit message|어멘드"
    r"|커밋.{0,10}(?:수정|합쳐|고쳐)",
}
_SAYS_DEPLOY = (
    r"deploy|ship|roll|live|release|push|upgrade|(?:to|on) (?:prod|stag)|배포|디플로이"  # and not merely "apply"
)
# Everyday uses of the same verbs, which ask for a change to the code.
_OF_THE_CODE = (
    r"\b(?:reset|release|stop|drop|clear|remove|delete|restart) (?:the |a |this |that |unused )*(?:\w+ )?"
    r"(?:counter|lock|mutex|value|timer|form|field|password|variable|import|memory|handle|buffer)s?\b"
    r"(?! (?:table|branch|folder|director|service|server|process|file))"
    r"|\bstop (?:logging|printing|using|calling|sending|showing|retrying)\b"
    r"|(?:값|변수|카운터|타이머|폼|필드|비밀번호)[을를은는도]? ?(?:초기화|리셋)|버전[을은만도]? ?올[려리]"
    r"|(?:이|그) 파일[을은도]? ?(?:좀 )?정리"
)
_SEVERAL = (
    r"\b(?:folders|directories|dirs|files|branches|tables|databases|others?|every\w*|all|any\w*|and)\b"
    r"|들|모두|전부|[랑와과] "
)
_NAMES_ITS_TARGET = (kinds.DELETE, kinds.BRANCH, kinds.DROP)
_NOUNS = {
    kinds.DELETE: r"\b(?:folders?|director(?:y|ies)|dirs?|files|volumes?|resources|stack|cluster|environment|destroy"
    r"|everything|infra\w*)\b|폴더|디렉[터토]리|파일|로그|백업|볼륨|데이터|인프라|리소스|클러스터",
    kinds.BRANCH: r"\bbranch|브랜치",
    kinds.DROP: r"\b(?:tables?|databases?|db|schema|redis|cache)(?![a-z])|테이블|데이터베이스|디비|캐시",
}
_PRONOUN = r"\b(?:it|them|that|those|these|both)(?: all| too| now| please)?\W*$|^\W*(?:그거|그것|전부|모두|다) "
_NOT_BEFORE = (
    r"(?:\b(?:not|never|no|without|avoid|instead of|rather than|before|why|how|what|did|who|i'll|i will)|n't|dont)\b"
)
_NOT_AFTER = r"[^ ]{0,6}(?: [^ ]{1,4})?(?:지[는도]? ?(?:마|말|않)| 말고| 금지| 안 ?[돼되]| 없이|하기 전|내가|제가)"
_LEADS_TO_A_VERB = (
    r"(?:^[\W\d]*|[,:`(&가-힣—] ?| - |\b(?:please|pls|you|we|i|to|and|or|then|just|also|now|can|may"
    r"|should|must|let's|lets"
    r"|ok|okay|yes|so|first|finally|ahead|not|never|dont|with|by|try|force|safely|git|sudo)[ -]|n't "
    r"|\b(?:do|run|use|cut|make|start|trigger|finish|leave|add|create) (?:an? |the )?(?:[\w.]+ )?"
    r"|\b(?:npm|pnpm|yarn|cargo|terraform|kubectl|docker|helm|gh|pr|fly) )$"
)
_MODALS = ("can ", "should ", "must ", "need", "has ")
_AS_A_TOPIC = (
    r" ?(?:scripts?|buttons?|handlers?|functions?|methods?|endpoints?|logic|bug|flag|option|notes|workflow|docs)\b"
    r"| ?(?:스크립트|설정|로직|기능|버튼|문서|방법|함수|코드|버그|노트|준비)| (?!(?:every|any"
    r"|stag)\w*ing)[a-z]+ing (?:the|that|it|so)\b"
)
_YES = (
    r"(?i)\W*(?:y(?:es|ep|eah|up)?|ok(?:ay)?|sure|go(?: ahead| for it)?|do it|please do|proceed"
    r"|confirm\w*|approved?|lgtm|sounds good|fine|that's fine|agreed|continue)\b|\W*(?:네|예|응|넵|그래|좋아|좋습니다"
    r"|진행|계속|해 ?줘|ㅇㅇ|ㅇㅋ|ㄱㄱ|오케이|승인)(?![트전시])"
)
_NO = (
    r"(?i)\W*(?:no|nope|don't|do not|keep|cancel|skip|abort|wait|leave|not)\b|\W*(?:아니|아뇨|취소|안 ?돼|유지|그대로)"
)
_FILLER = frozenset(("old", "the", "src", "home", "user", "dev", "origin", "all", "and", "var", "lib", "app", "new"))
_LONGEST, _MOST = 20_000, 12

# [kind, the sentence that allows it]. A sentence that forbids it has a leading FORBIDS.
Grant = list[str]
FORBIDS = "!"


def grants_in(text: str, any_mention: bool = False) -> list[Grant]:
    """What a person's words allow and forbid. Unless `any_mention`, "fix the deploy script" allows no deploy."""
    found = []
    prose = text[:_LONGEST].lower().replace("’", "'")
    for sentence in re.split(r"[.!?;](?:\s|$)|\n|,? but ", re.sub(_OF_THE_CODE, "", prose)):
        for kind, pattern in _ASKS.items():
            asks = (each for each in re.finditer(pattern, sentence) if any_mention or _is_request(kind, each))
            if match := next(asks, None):
                lead = re.split(r",|\band then\b|\bjust\b|\bso\b| - |—", sentence[: match.start()])[-1]
                refused = re.search(_NOT_BEFORE, lead[-50:]) or re.match(_NOT_AFTER, sentence[match.end() :])
                found.append([kind, (FORBIDS if refused else "") + sentence.lstrip(FORBIDS)[:400]])
    return found[: _MOST * len(_ASKS)]


def _is_request(kind: str, verb: re.Match[str]) -> bool:
    before, after = verb.string[max(0, verb.start() - 60) : verb.start()], verb.string[verb.end() :][:40]
    if re.match(_AS_A_TOPIC, after):
        return False
    in_any_place = kind == kinds.FORCE_PUSH or not verb[0].isascii() or verb[0].startswith(_MODALS)
    return in_any_place or bool(re.search(_LEADS_TO_A_VERB, before))


def offers_in(message: str) -> list[Grant]:
    """What a yes to this message of the agent's would allow."""
    closing = message[-1500:]
    if not re.search(
        r"(?i)\?|\b(?:confirm|let me know|say the word|go-ahead|approv|your ok)|까요|주세요|주시면", closing
    ):
        return []
    # The question may be a bare "Shall I delete it?", with its object a sentence earlier.
    about = " ".join(closing.lower().split())[-600:]
    proposals = grants_in(re.sub(r"(?i)\bi(?:'ll| will)\b|\bbefore i\b", "", closing), any_mention=True)
    return [[kind, about] for kind in sorted({kind for kind, words in proposals if not words.startswith(FORBIDS)})]


def agrees(reply: str) -> bool:
    return bool(re.match(_YES, reply))


def after_reply(reply: str, offers: list[Grant]) -> list[Grant]:
    """What a reply allows: its own words, and the offers that it takes up by a yes or by repeating their verb."""
    own = grants_in(reply)
    if re.match(_NO, reply):
        return own
    repeated = {kind for kind, words in own if not words.startswith(FORBIDS) and re.search(_PRONOUN, words)}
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
        if not re.match(_NO, answer):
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
    if danger.kind == kinds.DEPLOY and not re.search(_SAYS_DEPLOY, sentence):
        return "apply" in command and not re.search(r"patch|fix|suggestion|패치|수정", sentence)
    if danger.kind == kinds.DISCARD and re.search(r"\w\.[a-z]{1,4}\b", sentence):  # one file is not everything
        return bool(re.search(r"reset|\ball\b|every|전부|모두", sentence))
    if danger.kind == kinds.DEPLOY and "prod" in command:
        return bool(re.search(r"prod|운영|프로덕션", sentence)) or not re.search(r"staging|preview|스테이징", sentence)
    if danger.kind not in _NAMES_ITS_TARGET or command in sentence:
        return True
    named = re.findall(r"[a-z0-9.~]+(?:[/_][\w.*-]*)+", sentence, re.ASCII)
    if danger.targets and all(_is_named(target.lower(), sentence, named) for target in danger.targets):
        return True
    meant = (target for target in (*gone, *danger.targets) if _is_named(target.lower(), sentence, named))
    if not re.search(_SEVERAL, sentence) and any(meant):
        return False  # "the legacy folder" was that one, and no other
    # "Delete the merged branches" leaves the choice to the agent; "delete the branch fix/a" does not.
    particular = named or re.search(r"`|[a-z]-[a-z0-9]", sentence.replace("force-", ""))
    acted_on = re.sub(r"\b(?:from|in|inside) .*|\S+(?:에서|의) ", "", sentence)  # "the comments in these files"
    general = re.search(_NOUNS[danger.kind], acted_on) or re.search(_PRONOUN, sentence)
    return bool(general and (not particular or not danger.targets))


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
