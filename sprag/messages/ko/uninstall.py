MESSAGES = {
    "help": "상태 표시줄과 `sprag` 명령을 제거하고 기존 상태 표시줄을 되돌립니다",
    "removed": "{path}에서 상태 표시줄을 제거했습니다.",
    "restored": "{path}에 기존 상태 표시줄을 되돌렸습니다.",
    "absent": "{path}에 상태 표시줄이 없습니다.",
    "foreign": "{path}의 상태 표시줄은 Sprag가 추가한 것이 아니므로 그대로 두었습니다.",
    "embedded": "{path}의 상태 표시줄 명령이 sprag-statusline.sh를 실행합니다. 그 부분을 지운 뒤 다시 실행하십시오.",
    "command": "{path} 파일을 제거했습니다.",
    "levers": "`tune`으로 적용한 설정({ids})은 그대로 남습니다. 되돌리려면 플러그인을 지우기 전에 Claude Code에서 "
    "`/sprag tune undo --all`을 실행하세요.",
    "kept": "기록은 {folder}에 남아 있습니다. 플러그인은 `claude plugin uninstall sprag@sprag` 명령으로 제거합니다.",
}
