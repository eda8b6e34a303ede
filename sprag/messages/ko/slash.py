MESSAGES = {
    "done": "끝났습니다.",
    "still_running": "시간이 더 걸려 백그라운드에서 계속합니다. 결과는 다음 프롬프트와 함께 보여 드립니다.",
    "finished": "앞서 실행한 `{sprag}` 명령이 끝났습니다.\n{answer}",
    "cut": "… 나머지는 잘랐습니다. 전부 보려면 셸에서 실행하세요.",
    "failed": "명령을 실행하지 못했습니다({cause}). 셸에서 `sprag doctor`로 해결 방법을 확인하세요.",
}
