MESSAGES = {
    "help": "백업하거나 다른 컴퓨터로 옮길 기록 스냅샷 만들기",
    "file": "저장할 파일. 이전 스냅샷만 덮어씀",
    "history": "다른 컴퓨터에서 `{sprag} export`로 만든 기록 합치기",
    "taken": "{path} 파일이 이미 있고 스냅샷이 아니어서 그대로 두었습니다. 다른 이름을 쓰세요.",
    "written": "세션 {n:,}개를 {path}에 저장했습니다. 비밀 값을 가린 프롬프트 발췌가 들어 있습니다.\n다른 컴퓨터에서 `{sprag} import --history {name}` 명령을 실행하세요.",
    "not_a_store": "{path}: Sprag 기록이 아닙니다. 아무것도 바꾸지 않았습니다.",
    "damaged": "{path}: 손상되었거나 Sprag 기록이 아닙니다({cause}). 아무것도 바꾸지 않았습니다.\n`{sprag} export`로 다시 만드세요. 사용 중인 저장소를 그냥 복사하면 일부가 빠질 수 있습니다.",
    "read_only": "{path}에 쓸 수 없어 가져오지 못합니다.",
    "merged": "{path}의 세션 {offered:,}개 가운데 {added:,}개를 새로 추가했습니다.",
}
