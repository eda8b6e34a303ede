MESSAGES = {
    "fetching": "Sprag가 버전을 고정한 `{group}` 패키지를 내려받습니다. 한 번만 받으면 됩니다.",
    "failed": "`{group}` 패키지를 설치하지 못했습니다: {cause}\n규칙, 점검, 보고서는 패키지 없이도 동작합니다. 다시 받으려면 `{sprag} setup`을 실행하세요.",
    "offline": "패키지 저장소에 연결할 수 없습니다",
    "no_wheel": "패키지 저장소에 이 컴퓨터({machine})에 맞는 {package} 휠이 없습니다",
    "old_python": "`{group}` 패키지에는 Python 3.10 이상이 필요합니다. "
    "이 패키지가 없으면 odt, ods, odp, rtf, epub 파일을 읽지 못합니다.",
    "timeout": "설치가 {minutes}분 안에 끝나지 않았습니다",
    "certificate": "패키지 저장소의 인증서를 신뢰할 수 없습니다. 프록시를 쓴다면 PIP_CERT에 CA 파일을 지정하세요",
    "no_installer": "uv, venv, pip가 모두 없습니다. 하나를 설치하세요(Debian: python3-venv)",
    "missing": "SPRAG_PYTHON의 인터프리터에 다음 중 일부가 없습니다: {modules}. 설치하거나 SPRAG_PYTHON을 지우세요.",
    "broken": "`{group}` 패키지를 설치했지만 불러올 수 없습니다({cause}). `{sprag} setup --rebuild`를 실행하세요.",
}
