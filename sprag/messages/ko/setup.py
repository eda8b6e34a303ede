MESSAGES = {
    "help": "Sprag의 패키지를 미리 내려받기",
    "group": "한 묶음만. `documents`는 `cli`를 뺀 전부 (기본: 전부)",
    "rebuild": "준비된 상태여도 다시 설치",
    "ready": "`{group}` 패키지가 준비되었습니다.",
}
