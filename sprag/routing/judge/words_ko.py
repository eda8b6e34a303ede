"""The Korean vocabulary of requests. Stems are matched inside words, since endings attach and spacing varies."""

from sprag.routing.judge.reading import words


def stems(text: str) -> tuple[str, ...]:
    """An underscore stands for a space, so `_왜` matches only at the start of a word."""
    return tuple(stem.replace("_", " ") for stem in text.split())


# Words that contain a stem by accident.
LOOKALIKES = stems("추적되지 추적_안 나머지 프리뷰 리뷰어 운영체제 왜곡 개발자 디버그_빌드 디버그_로그 디버그_모드")
TOPICS = {
    "security": stems(
        "사용자_입력 보안 취약 인젝션 해킹 공격 탈취 유출 노출 우회 악성 평문 암호화 시크릿 비밀키 비밀_키 개인정보 "
        "개인_정보 민감 자격_증명 권한_상승 인증_없이 권한_없이 로그인_없이 다른_사용자 안전 뚫 새는 새고 위조 변조 "
        "_api_키 액세스_키 외부에 외부로 외부에서 인터넷에 퍼블릭 공개돼 공개되"
    ),
    "diagnosis": stems(
        "_왜 원인 이유 어째서 때문 디버깅 디버그 버그 가끔 간헐 자꾸 종종 갑자기 이상해 이상한 이상하 느려 느린 느리 "
        "누수 병목 데드락 교착 레이스 경쟁_상태 크래시 죽어 죽는 죽었 멈춰 멈추 멈춤 터져 터지 터졌 안_돼 안돼 안_되 "
        "안되 안_됨 안됨 안_나 안_떠 안_뜨 안_먹 잘못 뭐가_문제 문제가 문제인 문제야 문제점 문제_있 문제_없 문제없 "
        "해결 조사 진단 추적 장애 여전히 아직도 나는데 나는지 뜨는데 사라 꼬였 꼬여 튀는 _틀린 틀렸 범인 재현 "
        "_된_커밋 진_커밋 생긴_커밋 어느_커밋부터"
    ),
    "review": stems(
        "리뷰 검토 평가 분석 피드백 의견 괜찮 적절 제대로 올바 타당 충분 위험 리스크 허점 엣지 놓친 빠진 품질 냄새 "
        "맞는지 맞게 해도_되 해도_돼 워도_되 워도_돼"
    ),
    "design": stems(
        "설계 아키텍처 좋을 좋은 좋겠 좋아 나을 나은 낫 추천 제안 개선 최적화 방법 방식 방안 전략 장단점 트레이드 대안 "
        "어떻게_하 어떻게_해 어떻게_나 어떡 어때 어떨 할지 할까 쓸지 쓸까 둘까 _정해 결정 골라 고민 생각 깔끔 가독성 "
        "유지보수 확장성 마이크로서비스 모놀리 아이디어 계획 기획 해야 어야 알아서 적당 효율 만한 우선순위 재구성"
    ),
    "conversation": stems(
        "_이전_파일 _이전_거 _같은_걸 _같은_식 _남은_것 _남은_거 하던 아까 방금 앞서 앞에서 위에서 _위_ _위의 말한 "
        "말했 말씀 얘기 그거 그걸 그것 그건 그게 저거 그렇게 그대로_해 그대로_진행 _그_ 거기 그쪽 이어서 _계속 마저 "
        "번째 마찬가지 똑같이 _네가 _니가 _너가 지금까지 대화 이렇게 아까처럼 번으로 그중 _다른_파일 _다른_것 _다른_거 "
        "원래대로"
    ),
    "knowledge": stems(
        "차이 개념 원리 보통 일반적 관례 _뜻 의미 무엇인 이란 예시 예제 문법 역사 비교 사용법 쓰는_법 하는_법 유명 "
        "대표적 흔히 종류 기본_위치 기본_경로 내장"
    ),
}
GUARDED = stems("비밀번호 패스워드 토큰 인증 인가 권한 세션_쿠키 해시 관리자")
EXPOSURE = stems("하드코딩 찍히 찍는 남는 박혀 박힌 커밋된 커밋됐")
NAMED_THINGS = stems("테스트 폴더 디렉 모듈 패키지 클래스 함수 컴포넌트 파일 문서 노트 핸들러 페이지 모델 미들웨어")
REPLIES = words("응 네 넵 예 어 그래 아니 아니요 아뇨 좋아 ㅇㅇ ㅇㅋ ㄱ ㄱㄱ 고고 맞아 둘 다음 진행 진행해 진행해줘")
LIVE = stems("운영 프로덕션 실서버 상용 라이브_ 스테이징 _prod_ _production_ _staging_ 고객_데이터 원격")
DATA = stems(
    "_db_ 디비 데이터 테이블 컬럼 스키마 버킷 _s3_ 클러스터 레코드 계정 백업 브랜치 서버를 postgres mysql mongodb"
)

# Nouns that become verbs with 하다, and their acts. An act ending in `?` depends on the verb's object.
ACTIONS = {
    **dict.fromkeys(
        words(
            "배포 재배포 출시 릴리스 릴리즈 퍼블리시 게시 제출 머지 병합 푸시 푸쉬 리베이스 초기화 리셋 롤백 드롭 폐기 "
            "전송 발송 업로드 종료 환불 취소 승인 복원 복구 반영 공개 발행 재발급"
        ),
        "irreversible",
    ),
    **dict.fromkeys(words("삭제 제거"), "remove?"),
    **dict.fromkeys(words("실행 재실행 수행"), "run?"),
    **dict.fromkeys(words("테스트 린트 타입체크 검사"), "test?"),
    **dict.fromkeys(words("빌드 재빌드 리빌드 컴파일 번들링 패키징"), "build"),
    **dict.fromkeys(words("확인 체크 점검 검증"), "check?"),
    **dict.fromkeys(words("검색 조회 출력 나열 표시 보고 카운트 집계"), "lookup?"),
    **dict.fromkeys(words("요약 설명"), "read?"),
    **dict.fromkeys(words("번역 영작"), "translate?"),
    **dict.fromkeys(words("변환 포팅 이식 전환 마이그레이션 이전 재작성"), "port?"),
    **dict.fromkeys(
        words("교체 치환 변경 이동 추출 분리 분할 통일 통합 리네임 리팩토링 리팩터링 인라인 대체 수정"), "edit?"
    ),
    **dict.fromkeys(words("정리 정렬 포맷 포맷팅 포매팅"), "tidy?"),
    **dict.fromkeys(words("설치 재설치 재생성 업그레이드 업데이트 갱신"), "step?"),
    **dict.fromkeys(words("시작 재시작 기동 체크아웃 클론 호출 풀"), "errand"),
    "생성": "make?",
    "추가": "add?",
    "적용": "add?",
    "통과": "gate",
    "유지": "",
}
# Native verbs, as the forms that their stems take before an ending.
VERBS = (
    (stems("돌려 돌리 돌린"), "run?"),
    (stems("찾아 찾고 찾은 보여 알려 세어 세줘 세봐 뽑아 말해"), "lookup?"),
    (stems("읽어 읽고 열어"), "read?"),
    (stems("옮겨 옮기 옮긴"), "port?"),
    (
        stems(
            "바꿔 바꾸 바꾼 나눠 나누 나눈 쪼개 빼내 빼고 빼줘 빼서 합쳐 합치 묶어 모아 모으 고쳐 고치 고친 맞춰 맞추"
        ),
        "edit?",
    ),
    (stems("지워 지우 지운 없애"), "remove?"),
    (stems("날려 날리 밀어 보내 내려 죽여 죽이 되돌 덮어 비워 비우 닫아 닫고 내보내"), "irreversible"),
    (stems("올려 올리 올린"), "raise?"),
    (stems("띄워 띄우 띄운 받아 받고 받은 당겨"), "errand"),
    (stems("깔아 깔고"), "step?"),
    (stems("만들"), "make?"),
    (stems("붙여 붙이 달아 달고 넣어 넣고"), "add?"),
    (stems("봐줘 봐주 봐_줘 살펴"), "check?"),
)
LOANS = {
    "deploy": "배포",
    "publish": "배포",
    "release": "릴리스",
    "push": "푸시",
    "merge": "머지",
    "rebase": "리베이스",
    "reset": "리셋",
    "drop": "드롭",
    "delete": "삭제",
    "build": "빌드",
    "test": "테스트",
    "lint": "린트",
    "install": "설치",
    "grep": "검색",
    "rename": "리네임",
    "pull": "풀",
    "review": "리뷰",
}
DOES = stems("해 하고 하자 하세 하라 하여 하면 한_ 한다음 한뒤 한후 할래 시켜 시키 부탁 진행")
AUXILIARIES = stems("줘 주세 줄래 주라 주실 주고 봐 보고 보세 볼래 나서 놔 둬 부탁")
FILLERS = words(
    "좀 한번 한 번 다시 그리고 그다음 먼저 일단 이제 지금 혹시 그냥 다음 다음에 뒤 뒤에 후 후에 수 고마워 요 만 제발"
)
REQUEST_ENDINGS = stems(
    "줘 줘요 주세요 줄래 줄래요 주라 봐 봐요 해 해요 하자 해라 니다 하고 해서 하면 는데 은데 던데 거든 어서 아서"
)
PARTICLES = words("을 를 이 가 은 는 도 만 까지 좀 만좀 도좀")

CHECKS = stems("테스트 린트 린터 타입_체크 타입체크 타입_검사 커버리지 스위트 정적_검사")
CHORES = stems(
    "타입_힌트 타입힌트 어노테이션 임포트 _import 안_쓰는 미사용 사용하지_않는 독스트링 docstring 공백 세미콜론 린트 "
    "헤더 경로 포맷"
)
SWEEPS = stems("전부 모두 모든 전체 일괄 _다_ 싹")
CODE_THINGS = stems(
    "함수 클래스 컴포넌트 모듈 파일 테스트 변수 상수 메서드 메소드 호출 임포트 import 이름 콜백 스크립트 패키지 타입 "
    "유틸 헬퍼 코드 경로 폴더 문자열 구문"
)
TECHNOLOGIES = stems("타입스크립트 자바스크립트 파이썬 코틀린 자바 러스트 함수형 훅 리액트")
PRODUCTS = stems("리눅스 우분투 윈도우 맥에서 맥os 유닉스 쿠버네티스 _linux_ _ubuntu_ _windows_ _macos_")
BUILT_THINGS = stems(
    "앱 애플리케이션 어플 프로젝트 이미지 바이너리 번들 문서 사이트 프론트 프런트 백엔드 패키지 라이브러리 서버 "
    "클라이언트 컨테이너 소스 코드 전체 전부 모노레포 스토리북 펌웨어 안드로이드 클린 디버그 릴리스 릴리즈 프로덕션 "
    "로컬 도커 타입스크립트 웹 처음부터 캐시"
)
FAULTS = stems("에러 오류 예외_ 실패하는 실패한_곳 실패한_부분 깨지는 타임아웃_나 충돌")
REPO_THINGS = stems(
    "스태시 파일 폴더 디렉 레포 리포 저장소 프로젝트 코드베이스 브랜치 커밋 태그 변경 호출 참조 사용처 쓰는_곳 쓰이 "
    "쓰는_데 정의 선언 임포트 의존성 스크립트 테스트 엔드포인트 라우트 설정 _로그_ _로그를 _로그에 주석 환경_변수 "
    "환경변수 마이그레이션 컴포넌트 핸들러 함수 클래스 모듈 패키지 컨테이너 프로세스 파이프라인 워크플로 코드에서 "
    "미들웨어 설치된 하는_곳 하는_코드 하는_부분 리드미"
)
LOCAL = stems("우리 여기 현재 _지금 이_프로젝트 이_레포 이_저장소 설치된 최근 마지막 로컬")
STATUS_THINGS = stems(
    "상태 브랜치 포트 컨테이너 프로세스 서버 버전 디스크 용량 파이프라인 _ci_ _pr_ 커밋 워킹 스테이징된 변경 도커 "
    "_git_ 깃"
)
STATES = stems(
    "상태 떠_있 떠있 떴 실행_중 실행중 돌고_있 돌아가고 켜져 살아 열려 열린 설치돼 설치되 깔려 통과 성공 실패 끝났 "
    "깨끗 있는지 있어 있나 남았 남은 남아 됐 쓰고_있 사용_중 버전 용량 최신 결과 점유"
)
OUTCOMES = stems(
    "결과 실패 경고 에러 오류 개수 몇 크기 용량 사이즈 시간 통과 깨진 깨지 목록 커버리지 응답 출력 요약 성공"
)
QUESTIONS = stems("어디 어느 몇 뭐 뭔 무슨 어떤 누가 누구 언제 얼마 목록 위치 개수 있어 있나 있니 있는지")
FORMATS = stems(
    "표로 테이블로 마크다운 _json_ _yaml_ _csv_ _xml_ 목록으로 리스트로 순으로 대문자 소문자 불릿 보기_좋게 예쁘게 "
    "들여쓰기"
)
LANGUAGES = stems("영어 영문 한국어 한글 국문 일본어 일어 중국어 스페인어 프랑스어 독일어 베트남어")
# What may describe the thing that is looked for, or be asked of it: facts that a search or a command establishes.
RELATIONS = stems(
    "쓰 쓴 써 사용 호출 부르 불러 정의 선언 참조 임포트 상속 구현 포함 들어 들은 있 위치 등록 설정 처리 담당 읽 보내 "
    "만드 만든 만들 생성 삭제 파싱 계산 검증 저장 로드 렌더 반환 리턴 던지 던져 변경 수정 추가 바뀐 바뀌 바꾼 바꿨 "
    "건드 작성 설치 깔 커밋 푸시 머지 스테이징 실패 통과 성공 깨진 깨지 깨져 끝 시작 실행 돌 떠 떴 뜬 열 켜 살아 남 된 "
    "되 돼 됐 한 하는 했 해 모든 큰 긴 많은 오래된 최신 깨끗 점유 잡고 나오 나와 나온 적힌 적혀 붙은 달린 넘는 넘은 "
    "연결 의존 초기화 전송 걸리 걸린 걸렸 앞서 뒤처 올라 빌드 컴파일 무슨 어떤 어디 어느 몇 뭐 뭔 누가 누구 언제 얼마 "
    "개 줄 번 곳 목록 상태 버전 결과 중 파일 폴더 내용 값 이름 관련 무엇 없는지"
)
JUDGING = stems(
    "규칙 전략 정책 뭐_하는 역할 문제 성능 중복 위반 실수 오타 누락 결함 복잡 불필요 필요 중요 의심 수상 너무 비효율 "
    "영향 죽은"
)
VAGUE = stems("_더_ 패턴 구조로 알맞 의미_있 읽기 쉽게 비동기로 캐시 지원")
NOUNS_LIKE_VERBS = stems("권한 제한 기한 사진 엔진 마진 역할 분할 할인 최소한")
