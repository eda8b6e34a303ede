"""A Korean clause, and the reading of one that is a look-up or a status check."""

from __future__ import annotations

from sprag.routing.judge import words_en as en
from sprag.routing.judge import words_ko as ko
from sprag.routing.judge.reading import NAMES, PATHS

_DESCRIBING_ENDINGS = (*"는은던한된진운쁜린친난낸할될지게", "적인")
_FUTURE_ENDINGS = tuple("할될칠꿀울릴낼쓸볼뺄")  # "고칠 파일" are not there to be found, but to be chosen
_ALWAYS_LOCAL = ("포트", " ci ", "디스크", " pr ", "서버 상태", "도커 상태", "깃 상태", " git 상태", "빌드 상태")
_THINGS = ko.REPO_THINGS + ko.STATUS_THINGS + ("에서", "에는")


class Clause:
    def __init__(self, words: list[str], verb: str, said: str = "") -> None:
        self.words = words  # all but the verb
        self.verb = verb  # an act, `KIND?`, or "ask" where there is no verb
        self.said = said  # the verb as written
        self.text = f" {' '.join(words)} "

    def has(self, stems: tuple[str, ...]) -> bool:
        return any(stem in self.text for stem in stems)

    def names(self, group: frozenset[str] | set[str]) -> bool:
        return not group.isdisjoint(self.words)


def is_concrete(clause: Clause) -> bool:
    """Whether all that is said of the things asked for is a plain fact: "호출하는 곳", but not "떨어지는 함수"."""
    # That code lacks some behaviour takes reading it to establish; that a change is not committed does not.
    lacking = clause.has((" 안 하는", " 안하는", " 않는", " 없는 ")) and not clause.has(("커밋", "푸시"))
    if lacking or clause.has(ko.JUDGING):
        return False
    for word, after in zip(clause.words, [*clause.words[1:], ""]):
        if word.isascii() or word.startswith(ko.NOUNS_LIKE_VERBS) or word in ("은", "는"):
            continue
        if after and word.endswith(_FUTURE_ENDINGS):
            return False
        topic = word.endswith(("은", "는")) and (after.startswith(ko.QUESTIONS) or Clause([word[:-1]], "").has(_THINGS))
        noun = word.endswith(("까지", "페이지", "메시지", "패키지", "이미지", "나머지"))
        describes = word.endswith(_DESCRIBING_ENDINGS) and not topic and not noun
        asks = not after and clause.verb == "ask" and not Clause([word], "").has((*_THINGS, "야", "인가", "예요"))
        if (describes or asks) and not word.startswith(ko.RELATIONS):
            return False
    return True


def _only_lists_faults(clause: Clause) -> bool:
    """Whether a tool lists them, or the word is part of a name: "린트 에러 몇 개", "에러 핸들러"."""
    named = clause.has((" 메시지", " 핸들러", " 클래스", " 코드 ", " 타입", " 페이지", " 컴포넌트", " 처리"))
    return named or clause.has(("린트", "타입", "몇", "개수", "목록", "실패하는 테스트", "실패하는지"))


def question(clause: Clause, kind: str, earlier: list[str]) -> str:
    if not is_concrete(clause):
        return "unsure"
    checks = clause.has(ko.CHECKS) or clause.names(en.CHECKS - PATHS)
    if not earlier and clause.has(ko.FAULTS) and not _only_lists_faults(clause):
        return "unsure"
    remote = clause.has((" ci ", "파이프라인", "마지막", "최근", "액션"))
    if kind in ("check", "ask") and not remote:
        if clause.has(("빌드", "컴파일")) and len(clause.words) < 6 and not clause.has((*ko.QUESTIONS, "상태")):
            return "build" if kind == "check" or clause.has(("되", "돼", "통과")) else "unsure"
        outcome = clause.has(("통과", "깨지", "깨진", "실패", "에러", "오류", "경고"))
        if (outcome and (checks or earlier)) or (checks and earlier):
            return "run"
    asks_for_result = clause.has((*ko.OUTCOMES, "줄로", "간단히", "짧게", "내용")) or not clause.words
    if earlier and len(clause.words) < 7 and asks_for_result and kind != "ask":
        return "" if not clause.said.startswith("설명") else "unsure"
    local = clause.names(PATHS) or clause.has(ko.LOCAL)
    here = local or clause.has(("워킹",)) or clause.has(ko.REPO_THINGS) or clause.names(en.REPO_THINGS)
    if clause.has(("어떻게", "명령어", " 수 있", "필요")) and not (local and clause.has(("어떻게 돼",))):
        return "unsure" if here else "knowledge"
    defines = clause.has(("뭐야", "뭔가", "뭐예", "뭔지", "뭐지", "대해")) or clause.said.startswith("설명")
    if defines and not local:
        return "knowledge"
    running = clause.has(("떠 있", "떠있", "실행 중", "돌고 있", "켜져", "살아", "설치돼", "설치되", "깔려"))
    state = clause.has(ko.STATUS_THINGS) and clause.has(ko.STATES) and not clause.has(("상태 관리", "상태 코드"))
    if running or (state and (here or kind == "check" or clause.has(_ALWAYS_LOCAL))):
        return "check"
    if kind == "check" and not (clause.has((*ko.QUESTIONS, "내용", "값")) and (local or clause.names(NAMES))):
        about_git = clause.has(("브랜치", " ci ", "커밋")) and local
        return "check" if about_git and not clause.said.startswith(("봐", "살")) else "unsure"
    if kind == "ask" and not clause.has(ko.QUESTIONS):
        return "unsure"
    searches = clause.has(("어디", "어느", "위치")) or clause.said.startswith(("찾", "검색"))
    if not here and not (searches and clause.names(NAMES)):
        return "knowledge" if kind == "ask" else "unsure"
    if not local and clause.has(ko.PRODUCTS):
        return "knowledge"
    if not local and not searches and clause.has(ko.TECHNOLOGIES) and not clause.has(("파일",)):
        return "knowledge"
    if clause.said.startswith("설명") and not clause.names(PATHS):
        return "unsure"
    if clause.has(("커밋", "브랜치")):
        return "check"
    return "read" if kind == "read" or clause.has(("내용",)) else "explore"
