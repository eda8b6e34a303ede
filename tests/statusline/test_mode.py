import pytest

from tests.statusline.support import draw, payload


def test_words_are_saved_drawn_and_reset(box):
    before = box.json("mode")
    box.configure("# mine\n[prices]\ndiscount = 0.1\n")
    said = box.run("mode", "TEXT", "ko", "no-timer", "7d", "ttl=1h", "budget=$1,200.50", "segments=ttl,hit").stdout
    assert said.endswith("text compact no-timer color ko 7d ttl=1h budget=1200.50 segments=ttl,hit\n")
    assert draw(box, payload(box)) == "캐시 12:04 만료 · 캐시 적중 91%"
    assert draw(box, payload(box), "--icon", "--segments=hit") == "🧠 캐시 적중 91%"
    assert box.json("mode", "reset") == before
    assert {"# mine", "discount = 0.1"} <= set((box.state / "config.toml").read_text(encoding="utf-8").split("\n"))


@pytest.mark.parametrize("word", ["icons", "0h", "367d", "ttl=2h", "budget=1,5", "budget=0", "segments=ctx,x"])
def test_one_bad_word_saves_nothing(box, word):
    assert "nothing was saved" in box.run("mode", "text", word, code=2).stderr
    assert not (box.state / "config.toml").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_configuration_as_windows_saves_it(box, encoding):
    box.configure("")
    content = '# 내 설정\r\nlanguage\t=\t"ko"\r\n[statusline]\r\n\ticons = false\r\n'
    (box.state / "config.toml").write_bytes(content.encode(encoding))
    assert draw(box, payload(box), "--segments=hit") == "캐시 적중 91%"
    box.run("mode", "icon")
    assert (box.state / "config.toml").read_bytes() == content.replace("false", "true").encode(encoding)
