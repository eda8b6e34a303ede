"""Draws the README's pictures from the demo history: `python -m scripts.pictures`.

Needs Chromium on PATH (or CHROMIUM_BIN) and a colour emoji font. Everything runs in a temporary home.
"""

from __future__ import annotations

import base64
import json
import os
import re
import struct
import subprocess
import sys
import tempfile
import zlib
from datetime import datetime
from html import escape
from pathlib import Path

from scripts import chromium

ROOT = Path(__file__).resolve().parents[1]
NOW = 1798218000  # 2026-12-25 17:00 UTC; a fixed time gives the same pictures
MOST_BYTES = 200_000
COLUMNS = 144

_TERMINAL = """<!doctype html><meta charset="utf-8"><style>
body {{ margin: 0; padding: 8px 22px 20px; background: #14161b; color: #8b93a1; width: max-content;
  font: 15px/1.6 Menlo, "DejaVu Sans Mono", monospace; }}
p {{ margin: 12px 0 2px; font: 13px/1.6 Arial, sans-serif; }}
pre {{ margin: 0; font: inherit; }}
</style>{lines}"""

# Flat colours and the shades at their edges fit a palette, in far fewer bytes. Each colour, commonest first,
# joins the palette unless it is near one that is there; the distance grows until 256 are enough.
_TO_PALETTE = """async (png) => {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), c => c.charCodeAt(0))]));
  const {width, height} = image, canvas = new OffscreenCanvas(width, height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const pixels = new Uint32Array(canvas.getImageData(0, 0, width, height).data.buffer), counts = new Map();
  for (const pixel of pixels) counts.set(pixel, (counts.get(pixel) || 0) + 1);
  const colours = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
  const rgb = colour => [colour & 255, colour >> 8 & 255, colour >> 16 & 255];
  const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
  let palette, near = 8;
  do {
    palette = colours.slice(0, 24).map(rgb);
    for (const colour of colours.map(rgb))
      if (palette.every(known => apart(known, colour) > near)) palette.push(colour);
    near += 2;
  } while (palette.length > 256);
  const index = new Map(colours.map(colour => {
    const distances = palette.map(known => apart(known, rgb(colour)));
    return [colour, distances.indexOf(Math.min(...distances))];
  }));
  const rows = new Uint8Array((width + 1) * height);
  pixels.forEach((pixel, at) => rows[at + Math.floor(at / width) + 1] = index.get(pixel));
  const deflated = new Blob([rows]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  return [width, height, palette.flat(), btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(""))];
}"""


class Demo:
    """The demo history, and Sprag run on it as a process."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "CLAUDE_CONFIG_DIR": str(home / ".claude"),
            "SPRAG_PYTHON": sys.executable,
            "SPRAG_LANGUAGE": "en",
            "TZ": "UTC",
            "COLORTERM": "truecolor",
            "COLUMNS": str(COLUMNS),
        }
        self.report = Path(json.loads(self.run("--demo", "report", "--html", "--json"))["output"])
        # `--demo` takes only the reporting commands, so the rest are pointed at its folders.
        self.project = self.report.parents[1]
        self.config = self.project.parent / "claude"
        self._environment.update(CLAUDE_CONFIG_DIR=str(self.config), CLAUDE_PROJECT_DIR=str(self.project))

    def run(self, *arguments: str, now: float = NOW, stdin: object = "") -> str:
        return subprocess.run(
            ["sh", str(ROOT / "bin" / "sprag"), *arguments],
            input=json.dumps(stdin),
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env={**self._environment, "SPRAG_NOW": str(now)},
            cwd=self._home,
            check=True,
        ).stdout


def status_lines(demo: Demo) -> dict[str, str]:
    """The demo's last session, early and at its end. Its transcript gives all but the plan's limits."""
    transcript = max(demo.config.glob("projects/*/*.jsonl"), key=lambda path: _time_of(_records(path)[-1]))
    records = _records(transcript)
    session = {"session_id": transcript.stem, "transcript_path": str(transcript), "cwd": str(demo.project)}
    limit_resets = (_time_of(records[-1]) // 3600 + 3) * 3600
    for candidate in json.loads(demo.run("route-scan", "--json"))["candidates"]:  # or each line would offer it
        demo.run("route-scan", "dismiss", candidate["id"])

    def line(written: list[bytes], minutes_idle: int, five_hour: int) -> str:
        transcript.write_bytes(b"".join(written))
        last = _time_of(written[-1])
        demo.run("hook", "index_tail", now=last, stdin={**session, "hook_event_name": "PostToolBatch"})
        limits = {
            "five_hour": {"used_percentage": five_hour, "resets_at": limit_resets},
            "seven_day": {"used_percentage": 41, "resets_at": NOW + 3 * 86400},
        }
        return demo.run("statusline", now=last + minutes_idle * 60, stdin={**session, "rate_limits": limits}).strip()

    first_edit = next(place for place, record in enumerate(records) if b'"name":"Edit"' in record)
    return {
        "While you work": line(records[:first_edit], 1, 14),
        "Later, with warnings": line(records, 57, 93),
    }


def _records(transcript: Path) -> list[bytes]:
    return transcript.read_bytes().splitlines(keepends=True)


def _time_of(record: bytes) -> float:
    return datetime.fromisoformat(json.loads(record)["timestamp"].replace("Z", "+00:00")).timestamp()


def coloured(line: str) -> str:
    return re.sub(
        r"\x1b\[38;2;(\d+);(\d+);(\d+)m(.*?)\x1b\[0m", r'<span style="color:rgb(\1,\2,\3)">\4</span>', escape(line)
    )


def compact(tab: chromium.Tab, png: bytes) -> bytes:
    width, height, palette, rows = tab.evaluate(f"({_TO_PALETTE})('{base64.b64encode(png).decode()}')")
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0),
        b"PLTE": bytes(palette),
        b"IDAT": zlib.compress(zlib.decompress(base64.b64decode(rows)), 9),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks.items()
    )


def draw(tab: chromium.Tab, home: Path) -> dict[str, bytes]:
    def picture(height: float | None = None) -> bytes:
        words = tab.evaluate("document.body.innerText")
        if str(home) in words or "\x1b" in words:
            raise SystemExit(f"a path or an escape code would show in the picture:\n{words}")
        return compact(tab, tab.screenshot(height))

    demo = Demo(home)
    tab.open(demo.report, 1040, scale=2)
    report = picture(tab.evaluate("document.querySelector('#cache').offsetTop - 1"))
    lines = "".join(f"<p>{caption}</p><pre>{coloured(line)}</pre>" for caption, line in status_lines(demo).items())
    terminal = home / "statusline.html"
    terminal.write_text(_TERMINAL.format(lines=lines), encoding="utf-8")
    tab.open(terminal, 2000)
    tab.open(terminal, tab.evaluate("document.body.offsetWidth"), scale=2)
    return {"report.png": report, "statusline.png": picture()}


def main() -> None:
    program = chromium.find()
    if not program:
        raise SystemExit("Chromium was not found. Put it on PATH, or name it in CHROMIUM_BIN.")
    with tempfile.TemporaryDirectory() as home, chromium.launch(program) as tab:
        pictures = draw(tab, Path(home).resolve())
    for name, data in pictures.items():
        if len(data) > MOST_BYTES:
            raise SystemExit(f"{name} would take {len(data):,} bytes, over the limit of {MOST_BYTES:,}.")
        (ROOT / "docs" / "images" / name).write_bytes(data)
        print(f"docs/images/{name}: {len(data):,} bytes")


if __name__ == "__main__":
    main()
