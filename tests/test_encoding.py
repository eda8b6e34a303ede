import random

import pytest

from sprag import encoding
from sprag.encoding import NotUtf8, Saved
from sprag.messages import translate

KOREAN = ["npm 후 test", "npm을 run", "commit시 lint", "PR이 먼저", "a실행b", "똠방각하", "빌드 → 배포", "꼭"]
WESTERN = [
    "vérifier d'abord, déjà",
    "don’t push",
    "I’d’ve asked",
    "AÇÃO primeiro",
    "ação primeiro",
    "HYVÄÄ",
    "ÄÄNI pois",
    "Größe",
    "¿Índice?",
    "»Über",
    "under 80°C",
    "Ångström",
    "citat med »«",
    "dato [ÅÅ]",
    "¿¿??",
]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig"])
def test_utf8_reads_alike_with_a_mark_and_without(codec):
    data = "한글\r\n".encode(codec)
    assert encoding.decode(data) == "한글\r\n"
    assert encoding.bom(data) + encoding.decode(data).encode() == data


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("a\n한 ".encode() + "글".encode("cp949"), "a.md is not UTF-8 (line 2, column 3)"),
        (b"\xef\xbb\xbfcaf\xe9", "line 1, column 4"),
        ("a".encode("utf-16"), "UTF-16"),
        ("a".encode("utf-16-be"), "UTF-16"),
    ],
)
def test_anything_else_is_refused_with_its_cause(data, cause):
    with pytest.raises(NotUtf8) as raised:
        encoding.decode(data)
    error = raised.value
    assert cause in translate("en", error.key, path="a.md", line=error.line, column=error.column)


def test_a_file_that_is_only_read_survives_bad_bytes(tmp_path):
    (tmp_path / "a").write_bytes(b"\xef\xbb\xbfa\r\n\xff\rb")
    assert encoding.read(str(tmp_path / "a")) == "a\n\ufffd\nb"
    assert encoding.read(str(tmp_path / "a"), 4) == "a"


@pytest.mark.parametrize(("line", "codec"), [*((k, "cp949") for k in KOREAN), *((w, "cp1252") for w in WESTERN)])
def test_a_line_is_read_in_its_code_page(line, codec):
    saved = Saved(line.encode(codec))
    assert saved.readable(saved.text) == line


def test_korean_utf8_with_a_stray_byte_is_not_taken_for_a_code_page():
    saved = Saved("배포 전에".encode() + b"\xb0", cp949=True)
    assert saved.is_readable()
    assert saved.readable(saved.text) == "배포 전에?"


@pytest.mark.parametrize("data", [b"\x89PNG\0", "déjà vu".encode("cp1252"), "가 나".encode("utf-16")[:-1]])
def test_what_is_not_korean_text_is_not_readable(data):
    assert not Saved(data, cp949=True).is_readable()


@pytest.mark.parametrize("cp949", [False, True])
def test_any_bytes_are_written_back_as_they_were(cp949):
    chance = random.Random(11)
    pieces = [
        b"\xff\xfe",
        b"\xfe\xff",
        b"\xef\xbb\xbf",
        b"\0",
        b"\xd8",
        b"\r\n",
        b"a",
        b"\xe9",
        "한".encode(),
        b"\xc8\xc4",
    ]
    for _ in range(2000):
        data = b"".join(chance.choices(pieces, k=chance.randrange(6)))
        saved = Saved(data, cp949=cp949)
        assert saved.encode(saved.text) == data
        saved.readable(saved.text).encode()  # raises on a lone surrogate
