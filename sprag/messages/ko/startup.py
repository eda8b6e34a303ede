MESSAGES = {
    "title_tool": "쓰지 않는 도구 {n}개를 시작 프롬프트에서 빼기",
    "title_skill": "쓰지 않는 스킬 {n}개를 Claude에게 숨기기",
    "title_agent": "쓰지 않는 에이전트 {n}개를 시작 프롬프트에서 빼기",
    "title_server": "쓰지 않는 MCP 서버 {n}개 끄기",
    "title_plugin": "쓰지 않는 플러그인 {n}개 끄기",
    "evidence": "세션 {sessions}개 이상에 실렸지만 한 번도 쓰지 않았습니다: {items}.",
    "item": "{name} ({tokens} 토큰, {usd})",
    "more": " 외 {n}개",
    "gives_up_tool": "대가: 사용자나 스킬이 요청해도 Claude가 이 도구를 호출하지 못합니다.",
    "gives_up_skill": "대가: Claude가 이 스킬을 스스로 고르지 않습니다. /이름으로는 계속 실행할 수 있습니다.",
    "gives_up_agent": "대가: 사용자가 요청해도 Claude가 이 에이전트를 시작하지 못합니다.",
    "gives_up_server": "대가: 이 서버의 도구, 프롬프트, 리소스를 쓸 수 없습니다.",
    "gives_up_plugin": "대가: 이 플러그인의 명령, 스킬, 에이전트, 서버를 쓸 수 없습니다.",
    "new_sessions": "절감은 새 세션부터 시작됩니다.",
    "unknown": "시작 프롬프트에서 얼마나 줄일 수 있는지는 알 수 없습니다. 이 대화 기록에는 그 내용이 없습니다. 최신 "
    "Claude Code는 이를 기록합니다.",
    "tools_unknown": "쓰지 않는 내장 도구의 비용은 알 수 없습니다. 이 대화 기록에는 도구의 크기가 없습니다. 최신 "
    "Claude Code는 이를 기록합니다.",
    "too_few": "시작 프롬프트를 판단하기에는 아직 이릅니다. 그 내용이 기록되고 도구를 호출한 세션이 {needed}개 "
    "필요한데 지금은 {n}개입니다.",
    "skills_capped": "스킬 목록이 한도에 닿아 일부 설명이 잘려 있습니다. 스킬을 숨기면 잘린 설명이 먼저 그 자리를 "
    "채우므로, 남는 부분만 절감으로 칩니다.",
    "provided": "한 번도 쓰지 않았지만 Sprag가 끌 수 없는 서버입니다 (/mcp 참고): {items}.",
    "files": "모든 호출에 실리는 큰 지침 파일입니다. Sprag는 이 파일을 고치지 않습니다: {items}.",
    "no_sessions": "그 뒤로 시작한 세션이 없습니다.",
    "measured": "새 세션 {n}개의 시작 크기는 중앙값 {now} 토큰이고, 전에는 {before} 토큰이었습니다.",
    "still_offered": "아직 실리는 항목: {names}.",
    "no_effect": "이 설정으로 빠진 항목이 없습니다",
}
