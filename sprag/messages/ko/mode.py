MESSAGES = {
    "help": "상태 표시줄의 모양과 언어를 정합니다",
    "words": "icon|text, verbose|compact, timer|no-timer, color|no-color, en|ko, 24h|7d(캐시 절감액 집계 기간), "
    "ttl=auto|5m|1h, budget=USD|off, segments=A,B|all, reset",
    "current": "현재 모드: {words}\n`{sprag} mode WORD…` 명령으로 바꿉니다: {choices}",
    "saved": "저장했습니다. 현재 모드: {words}",
    "unknown": "`{word}` 모드는 없어 아무것도 저장하지 않았습니다. 쓸 수 있는 값: {choices}",
    "bad_window": "기간(`{word}`)은 1h부터 366d까지입니다. 아무것도 저장하지 않았습니다.",
    "bad_budget": "`{value}` 값은 달러 금액이 아니어서 저장하지 않았습니다. budget=100 또는 budget=off로 쓰십시오.",
    "bad_segment": "`{name}` 항목은 없어 아무것도 저장하지 않았습니다. 쓸 수 있는 항목: {names}",
}
