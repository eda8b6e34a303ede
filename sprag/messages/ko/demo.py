MESSAGES = {
    "banner": "데모: 지어낸 기록입니다. 사용자의 데이터는 읽지도 바꾸지도 않습니다.\n",
    "unsupported": "--demo는 다음 명령에서만 씁니다: {commands}.",
}
