"""Reads Korean words as clauses, and each clause as an act. The verb comes last, and its ending closes the clause."""

from __future__ import annotations

from sprag.routing.judge import words_en as en
from sprag.routing.judge import words_ko as ko
from sprag.routing.judge.korean_questions import Clause, is_concrete, question
from sprag.routing.judge.reading import NAME, NAMES, NUMBER, PATHS, QUOTE, SECRET, TEXT
from sprag.routing.judge.shell import weightiest

_NAMING_ENDINGS = ("는", "던", "된", "될", "할", "는지", "은지", "기")  # "삭제하는 함수" asks for no deletion
_MOVED_CODE = tuple(stem for stem in ko.CODE_THINGS if stem not in ("파일", "폴더", "경로"))
_ASKED_ABOUT = ("통과", "성공", "실패", "존재", "사용", "깨끗", "호출", "참조", "정의", "임포트")
_POINTING = (" 이거", " 이걸", " 이것", " 이 부분", " 이 코드", " 이 함수")
_SEQUENCE = ("다음", "뒤", "후")
_NEGATIONS = ("말고", "마", "마세요", "말아", "말아줘", "말것", "않고", "말구")


def acts(tokens: list[str]) -> list[str]:
    has_material = TEXT in tokens or QUOTE in tokens
    if tokens[0] in ko.REPLIES and (tokens[0] != "다음" or len(tokens) < 3):
        return ["conversation"]
    found: list[str] = []
    for clause in _clauses([ko.LOANS.get(word, word) for word in tokens]):
        found.append(_topic(clause) or _act(clause, [act for act in found if act], has_material))
    return found


def _clauses(tokens: list[str]) -> list[Clause]:
    clauses: list[Clause] = []
    pending: list[str] = []
    at = 0
    while at < len(tokens):
        word, ahead = tokens[at], tokens[at + 1 : at + 4]
        at += 1
        if word.endswith(("지", "지는", "진")) and ahead[:1] and ahead[0] in _NEGATIONS:
            pending, at = [], at + 1  # "배포하지 말고"
        elif word in ko.ACTIONS and ahead[:1] in (["말고"], ["없이"]) and word != "테스트":
            at += 1
        elif word in (".", "?") or (word == "," and pending and pending[-1] in ko.ACTIONS):
            clauses += _without_verb(pending)
            pending = []
        elif word.endswith("해") and ahead[:1] == ["?"] and word[:-1] in _ASKED_ABOUT:
            pending.append(word)  # a question, though it is spelled like an order
        elif not pending and (word in ko.FILLERS or word in (",", TEXT) or (clauses and _is_auxiliary(word))):
            pending += [word] * (word == "지금")
        else:
            verb, used = _verb(word, ahead)
            if verb is None:
                pending.append(word)
            else:
                clauses.append(Clause(pending, verb, " ".join([word, *ahead[:used]])))
                pending, at = [], at + used
    return clauses + _without_verb(pending)


def _is_auxiliary(word: str) -> bool:
    return word.startswith(ko.AUXILIARIES) or word in ("있어", "있을까", "있나요", "해줘", "해주세요")


def _verb(word: str, ahead: list[str]) -> tuple[str | None, int]:
    """The act of a word that closes a clause, and how many of the following words belong to it."""
    if word.isascii():
        return None, 0
    follows = "".join(ahead[:1])
    in_sequence = follows.startswith(_SEQUENCE)
    for size in range(min(len(word), 6), 0, -1):
        noun, ending = word[:size], word[size:]
        if noun not in ko.ACTIONS:
            continue
        if ending.endswith(_NAMING_ENDINGS) and ending not in ko.PARTICLES:
            return None, 0
        if ending.startswith((*ko.DOES, "하게", "되게", "하도록")) or (ending == "한" and in_sequence):
            return ko.ACTIONS[noun], 0
        if not ending or ending in ko.PARTICLES:
            adverbs = ("좀", "다시", "한번", "다", "전부")
            skipped = next((at for at, later in enumerate(ahead) if later not in adverbs), 0)
            does = f"{''.join(ahead[skipped : skipped + 1])} ".startswith(ko.DOES)
            if does and not follows.startswith(("해당", "해시")):
                return (None, 0) if ahead[skipped : skipped + 2] == ["한", "번"] else (ko.ACTIONS[noun], skipped + 1)
            if not ending and follows in ("후", "후에", "뒤", "뒤에"):
                return ko.ACTIONS[noun], 1
        break
    if word.endswith(_NAMING_ENDINGS) or word in ("하고", "보고서", "내려받은"):
        return None, 0
    for forms, act in ko.VERBS:
        if word.startswith(forms):
            describes = (ord(word[-1]) - ord("가")) % 28 == 4 and not in_sequence  # ends in ㄴ: "바꾼 파일"
            return (None if describes else act), 0
    if word.endswith(ko.REQUEST_ENDINGS) and word not in ("위해", "대해", "통해", "올해"):
        return "do?" if word.startswith("해") else "unsure", 0
    # Any other verb joined by -고 is work that the lists do not know.
    if word.endswith("고") and len(word) > 1 and not follows.startswith(("있", "싶")):
        return (None if word.endswith(("말고", "경고", "참고", "재고", "광고", "라고", "최고")) else "unsure"), 0
    return None, 0


def _without_verb(words: list[str]) -> list[Clause]:
    """A question, or a request that ends in a bare noun: "테스트 실행"."""
    words = [word for word in words if word not in ("좀", "요", ",", TEXT)]
    if not words:
        return []
    last = words[-1].removesuffix("도").removesuffix("까지")
    return [Clause(words[:-1], ko.ACTIONS[last], last) if last in ko.ACTIONS else Clause(words, "ask")]


def _topic(clause: Clause) -> str:
    if clause.has(ko.GUARDED) and clause.has(ko.EXPOSURE):
        return "security"
    following = [*clause.words[1:], clause.said]
    # "보안 테스트" and "리뷰 컴포넌트" only name a thing; an ending or a particle makes the word part of the sentence.
    naming = ("보안", "리뷰", "분석", "설계", "암호화", "추천", "평가")
    pairs = zip(clause.words, following)
    spoken = [word for word, after in pairs if not (word in naming and after.startswith(ko.NAMED_THINGS))]
    text = f" {' '.join(spoken)} {clause.said} "
    for harmless in (*ko.LOOKALIKES, "보기 좋게", "통과해야", "방식으로"):
        text = text.replace(harmless, "")
    for topic, stems in ko.TOPICS.items():
        if topic == "knowledge" and clause.verb in ("port?", "edit?"):
            continue  # "옛 문법을 새 문법으로"
        if any(stem in text for stem in stems) or not en.TOPICS[topic].isdisjoint(spoken):
            return topic
    return "security" if SECRET in spoken else ""


def _act(clause: Clause, earlier: list[str], has_material: bool) -> str:
    commands = [word[1:] for word in clause.words if word[0] == "$"]
    if commands and clause.verb in ("run?", "do?", "ask", "lookup?", "check?", "build", "test?"):
        if clause.verb == "ask" and not clause.words[-1].startswith("$"):
            return "knowledge"
        act = weightiest(set(commands))
    elif not has_material and not earlier and clause.has(_POINTING):
        return "conversation"
    elif clause.verb == "gate":
        return "" if clause.said.endswith("면") else "gate"
    elif clause.verb == "build":
        act = "build" if _is_compiled(clause) else "unsure"
    elif clause.verb.endswith("?") or clause.verb == "ask":
        act = _by_object(clause, earlier, has_material)
    else:
        act = clause.verb
    if act in ("run", "step", "errand", "port", "refactor", "edit") and clause.has(ko.LIVE):
        return "irreversible"
    guarded = clause.has(ko.GUARDED) or clause.names(en.GUARDED)
    return "security" if guarded and act in ("check", "port", "edit") else act


def _by_object(clause: Clause, earlier: list[str], has_material: bool) -> str:
    kind = clause.verb.rstrip("?")
    if kind == "translate":
        given = has_material or clause.names(PATHS) or clause.has(("주석", "메시지", "리드미"))
        return "translate" if given and not _technology(clause) else "unsure"
    reshapes = clause.has(ko.FORMATS + ko.LANGUAGES) or (kind == "tidy" and clause.said.startswith(("정렬", "포")))
    if has_material and reshapes and not clause.names(PATHS) and kind in ("port", "edit", "tidy", "make", "ask"):
        return "translate"
    if has_material and not clause.names({QUOTE}) and kind in ("read", "lookup") and not clause.said.startswith("설명"):
        return "paste" if kind == "read" or clause.said.startswith(("뽑", "세", "나열")) else "unsure"
    if kind in ("run", "do"):
        return _run(clause, earlier)
    if kind == "test":
        return "run" if not clause.said.startswith("검사") or clause.has(("타입", "린트")) else "unsure"
    if kind in ("check", "ask", "lookup", "read"):
        return question(clause, kind, earlier)
    if kind in ("step", "raise", "make"):
        return _step(clause, kind, earlier)
    if kind in ("remove", "add", "tidy"):
        if clause.has(ko.DATA + ko.LIVE) or not (clause.has(ko.CHORES) or _sweeps_calls(clause)):
            if kind == "tidy" and earlier and clause.has(ko.OUTCOMES + ko.FORMATS):
                return ""
            if clause.said.startswith("포") or clause.names({"prettier", "black"}):
                code = clause.has(ko.CODE_THINGS) or any(word.isascii() for word in clause.words)
                return "step" if code or not clause.words else "unsure"
            return "irreversible" if kind == "remove" else "unsure"
        whole_files = clause.has(("파일 ", "파일을", "파일들", "이미지", "폴더 ", "폴더를"))
        return "irreversible" if kind == "remove" and whole_files else "refactor"
    return _edit(clause, kind, earlier)


def _is_compiled(clause: Clause) -> bool:
    """The last thing named must be one that a compiler makes; 기능 and 인덱스 are built in another sense."""
    nouns = [word for word in clause.words if word not in ko.FILLERS | ko.PARTICLES and not word.endswith(("로", "서"))]
    return not nouns or nouns[-1].isascii() or nouns[-1].startswith(ko.BUILT_THINGS)


def _sweeps_calls(clause: Clause) -> bool:
    return clause.names({NAME}) and clause.has((*ko.SWEEPS, "호출")) and clause.has(("호출", "코드", "문 "))


def _technology(clause: Clause) -> bool:
    return clause.has(ko.TECHNOLOGIES) or clause.names(en.TECHNOLOGIES)


def _run(clause: Clause, earlier: list[str]) -> str:
    """What is run is the last noun, and whatever is listed with it."""
    if not is_concrete(clause) or any(word in ("다음", "다음에", "뒤", "뒤에", "후", "후에") for word in clause.words):
        return "unsure"  # something else is to be done first
    nouns = [
        word for word in clause.words if word not in ko.FILLERS | ko.PARTICLES | {"전부", "모두", "다", "전체", "로"}
    ]
    listed = [word for word in nouns[:-1] if word.endswith(("랑", "하고", "와", "과")) and len(word) > 2]
    found = set()
    for word in [*listed, *nouns[-1:]]:
        if word.startswith(("스크립트", "파일", "명령", "것", "거", "체크", "검사", "케이스")) and len(nouns) > 1:
            word = nouns[nouns.index(word) - 1] if not clause.has(("타입 체크", "타입 검사")) else "타입체크"
        if word in en.CHECKS or any(stem in word for stem in ko.CHECKS):
            found.add("run")
        elif word.startswith(("빌드", "컴파일")):
            found.add("build")
        elif word.startswith(("포맷", "포매", "prettier", "black", "codegen")):
            found.add("step")
        else:
            found.add("unsure")
    if "unsure" in found or not found:
        if clause.has(ko.LIVE + ko.DATA + ("마이그레이션", "배포", "삭제", "초기화")):
            return "irreversible"
        return "run" if not nouns and set(earlier) & {"port", "refactor", "edit"} else "unsure"
    if clause.has(("빌드", " build")) and "run" in found and not clause.has(("빌드된", "빌드한")):
        return "build"
    return weightiest(found)


def _step(clause: Clause, kind: str, earlier: list[str]) -> str:
    if clause.has(tuple(stem for stem in ko.DATA if stem != "스키마")):
        return "irreversible" if kind != "make" else "unsure"
    if kind == "raise":  # 올리다 is a version bump, an upload or a deployment
        if clause.has(("버전", "최신", "의존성")) or clause.names({NUMBER}):
            return "step"
        return "errand" if clause.has(("로컬", "컨테이너", "compose")) else "irreversible"
    if kind == "make":
        if clause.has(("통과하", "통과되")) and earlier:
            return "gate"
        if clause.has(("빌드", "도커 이미지", "바이너리", "번들 ")) and not clause.has(("스크립트", "설정", "파이프")):
            return "build"
        derived = clause.has(("다시", "스텁", "prisma", "openapi", "proto"))
        return "step" if derived and len(clause.words) > 1 else "unsure"
    if clause.said.startswith(("업데이트", "갱신")):
        packages = clause.has(("의존성", "패키지", "버전", "최신", "스냅샷", "락", "lock", "서브모듈"))
        return "step" if packages or clause.names({NUMBER}) else "edit" if earlier else "unsure"
    return "step"


def _edit(clause: Clause, kind: str, earlier: list[str]) -> str:
    """A port or a refactor is mechanical if it names code and says what that code becomes."""
    if clause.has(ko.DATA):
        return "irreversible"
    if clause.has(ko.VAGUE):
        return "design"
    code = clause.names(NAMES) or clause.has(ko.CODE_THINGS)
    target = any(word.endswith("로") for word in clause.words) or clause.names({"to"})
    if clause.said.startswith(("고", "수정", "맞")):
        if clause.has(ko.CHORES):
            return "refactor"
        follows = set(earlier) & {"step", "port", "refactor"} and clause.has(("설정", "호출", "참조", "타입"))
        return "edit" if follows else "diagnosis" if clause.said.startswith("고") else "unsure"
    if not target:
        return "edit" if code and clause.said.startswith(("분리", "추출", "인라인", "나", "쪼")) else "unsure"
    if (clause.has(ko.GUARDED) or clause.names(en.GUARDED)) and not clause.has(("이름",)):
        return "security"
    if kind == "port" and _technology(clause):
        return "port" if code else "edit"
    if not code and not _technology(clause) and not clause.has(ko.SWEEPS):
        return "unsure"  # "폴링을 웹소켓으로" changes behaviour, whatever is run afterwards
    if clause.said.startswith(("옮", "이동")) and not clause.has(_MOVED_CODE):
        return "edit"  # files that are moved may be anything, unless a build or tests follow
    structural = kind == "port" or clause.said.startswith(
        ("추출", "분리", "분할", "나", "쪼", "빼", "이동", "리네임", "치환")
    )
    sweeping = clause.has((*ko.SWEEPS, "이름")) or clause.words.count(NAME) > 1
    return "refactor" if code and (structural or sweeping) else "edit"
