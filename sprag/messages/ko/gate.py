MESSAGES = {
    "leads_out": "{link} 링크가 프로젝트 파일 바깥({target})을 가리킵니다",
    "denied": "{link} 링크가 권한 규칙으로 읽기를 막은 파일({target})을 가리킵니다",
    "remedy": "Sprag는 이 링크를 따라가지 않습니다. 믿을 수 있는 링크라면 그 자리에 원본을 복사해 두세요.",
}
