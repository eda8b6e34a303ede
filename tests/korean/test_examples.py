import pytest

from sprag.korean import lint
from sprag.korean.scope import HTML

BAD = "파일이 저장되어집니다."


@pytest.mark.parametrize(
    "text",
    [
        f"나쁜 예: {BAD}",
        f"- **잘못된 표현**: {BAD}",
        f"설명입니다.\n수정 전: {BAD}\n수정 후: 파일을 저장합니다.",
        f"1. [틀린 예] {BAD}",
        f"Before: {BAD}",
        f"- {BAD} (나쁜 예)",
        f"### 나쁜 예\n\n- 값이 보여집니다.\n- {BAD}",
        f"**나쁜 예:**\r\n\r\n{BAD}\r\n",
        f"다음과 같이 쓰지 마세요.\n\n- {BAD}",
        "| 고치기 전 | 고친 뒤 |\n|---|---|\n| 새 버전에로의 전환 | 판 올림 |\n| 값이 보여집니다 | 화면에 나옵니다 |",
        "| 번호 | 전 | 후 |\n|-|-|-|\n| 1 | 값이 보여집니다 | 화면에 나옵니다 |",
        f"| 나쁜 예 | {BAD} |",
        "| 저장되어진 파일 | 저장된 파일 |",
        "저장되어진 파일 → 저장된 파일",
        "새 버전에로의 전환 -> 새 버전으로 전환",
        "보여집니다 대신 보입니다를 씁니다.",
        "보여지다는 이중 피동입니다.",
    ],
)
def test_a_bad_example_is_neither_reported_nor_fixed(text):
    assert lint.fix(text) == (text, [], [])


def test_a_row_of_an_html_table():
    assert lint.check("<tr><td>저장되어진 파일</td><td>저장된 파일</td></tr>", HTML) == []


@pytest.mark.parametrize(
    "text",
    [
        f"나쁜 예: 값이 보여집니다.\n\n{BAD}",
        f"나쁜 예: 값이 보여집니다.\n좋은 예: {BAD}",
        f"### 나쁜 예\n\n```\nx = 1\n```\n\n{BAD}",
        f"### 나쁜 예\n\n값이 보여집니다.\n\n{BAD}",
        f"| 전 | 후 |\n|-|-|\n| 값이 보여집니다 | {BAD} |",
        f"| 수정 전 | 수정 후 |\n|-|-|\n| 가 | 나 |\n\n- {BAD}",
        f"| 단계 | 설명 |\n|-|-|\n| {BAD} | 끝 |",
        f"수정 전에 {BAD}",
        f"{BAD} 메뉴 → 설정을 여세요.",
        f"- {BAD}\n- 파일이 열립니다.",
    ],
)
def test_the_text_around_it_is_still_checked(text):
    assert [finding.text for finding in lint.check(text)] == ["저장되어집니다"]
