MESSAGES = {
    "unread": "{path} 파일이 바뀌었지만 읽을 패키지가 아직 없습니다. `{sprag} setup`을 실행하세요.",
    "invalid": "{path} 파일이 올바르지 않습니다({cause}).\n파일은 그대로 두었습니다. 고친 뒤 다시 실행하세요.",
    "not_utf8": "{detail}행이 UTF-8이 아닙니다. UTF-8로 저장하세요",
    "unknown_key": "{detail}: 없는 설정입니다",
}
