MESSAGES = {
    "newer": "{path} 파일은 더 새로운 Sprag가 만들었습니다(형식 {found}, 이 버전은 {known}까지).\n파일은 그대로 두었습니다. Sprag를 업데이트하세요.",
    "rebuilt": "history.db가 손상되어 {path}에 따로 보관했습니다. {rows:,}행을 살렸고, 나머지는 남은 대화 기록에서 다시 읽습니다.",
}
