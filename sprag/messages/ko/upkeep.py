MESSAGES = {
    "fetching": "Sprag가 패키지를 백그라운드에서 한 번 내려받습니다. 그동안에도 `{sprag}`를 쓸 수 있습니다.",
    "config": "Sprag는 마지막으로 올바르던 설정을 씁니다: {problem}",
    "fault": "Sprag에 오류가 있었지만({where}) 작업을 막지는 않았습니다. 자세한 내용은 `{sprag} doctor`로 봅니다.",
}
