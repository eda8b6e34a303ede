"""A list's number in each style that Office offers."""

_ROMAN = tuple(zip((1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1), "m cm d cd c xc l xl x ix v iv i".split()))
_ALPHABETS = {
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテト",
    "russianLower": "абвгдежзиклмнопрстуфхцчшщэюя",
}
_COUNTED_IN_TENS = {
    **dict.fromkeys(("koreanCounting", "koreanDigital"), "일이삼사오육칠팔구십"),
    **dict.fromkeys(("chineseCounting", "chineseCountingThousand", "japaneseCounting"), "一二三四五六七八九十"),
}


def spell(number: int, style: str) -> str:
    """`style` is one of Word's names. An unknown style gives plain digits."""
    if style == "none":
        return ""
    if style == "decimalZero":
        return f"{number:02d}"
    if not 0 < number < 4000:
        return str(number)
    if style in ("lowerLetter", "upperLetter"):
        repeats, letter = divmod(number - 1, 26)
        return chr(ord("a" if style == "lowerLetter" else "A") + letter) * (repeats + 1)
    if style in ("lowerRoman", "upperRoman"):
        text = ""
        for amount, letters in _ROMAN:
            repeats, number = divmod(number, amount)
            text += letters * repeats
        return text if style == "lowerRoman" else text.upper()
    if style == "ordinal":
        return f"{number}{'th' if number // 10 % 10 == 1 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
    if number <= len(_ALPHABETS.get(style, "")):
        return _ALPHABETS[style][number - 1]
    if (digits := _COUNTED_IN_TENS.get(style)) and number < 100:
        tens, ones = divmod(number, 10)
        return (digits[tens - 1] if tens > 1 else "") + (digits[9] if tens else "") + (digits[ones - 1] if ones else "")
    return str(number)
