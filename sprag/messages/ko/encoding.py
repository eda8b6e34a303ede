MESSAGES = {
    "not_utf8": "{path} 파일이 UTF-8이 아닙니다({line}행 {column}열). UTF-8로 저장하세요",
    "zero_bytes": "{path} 파일이 UTF-8 텍스트가 아닙니다(UTF-16일 수 있습니다). UTF-8로 저장하세요",
}
