MESSAGES = {
    "newer": "{path} 파일은 더 새로운 Sprag가 만들었습니다(형식 {found}, 이 버전은 {known}까지).\n파일은 그대로 두었습니다. Sprag를 업데이트하세요.",
    "network_failed": "{path} 폴더를 쓰지 못했습니다({cause}). 네트워크 디스크({kind})에서는 잠금이 안 될 수 있습니다.\n"
    "SPRAG_HOME을 로컬 디스크의 폴더로 지정하고 파일을 그리로 옮기세요.",
    "details_lost": "대화 기록 {n}개가 `report`로 집계된 뒤 전체 스캔 전에 삭제되었습니다. "
    "비용은 남아 있지만 프롬프트, 도구 호출, 실패 내역은 알 수 없습니다.",
    "rebuilt": "history.db가 손상되어 {path}에 따로 보관했습니다. {rows:,}행을 살렸고, 나머지는 남은 대화 기록에서 다시 읽습니다.",
}
