"""Headless Chromium, driven over its DevTools pipe. For the README's pictures and the report's tests; POSIX only."""

from __future__ import annotations

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-lcd-text --hide-scrollbars --remote-debugging-pipe"
).split()
_PATIENCE = 120  # seconds


def find() -> str | None:
    names = (os.environ.get("CHROMIUM_BIN", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launch(program: str) -> Iterator[Tab]:
    with tempfile.TemporaryDirectory() as profile:
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # it will not start as root otherwise
        command = [program, *_FLAGS, *as_root, f"--user-data-dir={profile}"]
        # Chromium reads commands on descriptor 3 and answers on 4.
        wired = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *command]
        environment = {**os.environ, "HOME": profile}
        with subprocess.Popen(wired, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as process:
            try:
                tab = Tab(process)
                yield tab
                tab.call("Browser.close")
                process.wait(_PATIENCE)
            finally:
                process.kill()


class Tab:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self._commands, self._answers = process.stdin, process.stdout.fileno()
        self._unread, self._count = b"", 0
        self._session: dict[str, str] = {}
        self._events: list[dict[str, Any]] = []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Network", "Log"):
            self.call(f"{domain}.enable")

    def open(self, page: Path, width: int, *, dark: bool = False, scale: float = 1) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=scale, mobile=False)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", features=[scheme])
        self._events.clear()
        if error := self.call("Page.navigate", url=page.as_uri()).get("errorText"):
            raise RuntimeError(f"{page}: {error}")
        while not self.events("Page.loadEventFired"):
            self._events.append(self._receive())

    def evaluate(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["result"].get("description"))
        return answer["result"].get("value")

    def screenshot(self, height: float | None = None) -> bytes:
        """A PNG of the page from its top, by default of all of it."""
        width, whole = self.evaluate("[innerWidth, document.documentElement.offsetHeight]")
        clip = {"x": 0, "y": 0, "width": width, "height": height or whole, "scale": 1}
        return base64.b64decode(self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)["data"])

    def events(self, name: str) -> list[dict[str, Any]]:
        """Since the page was opened."""
        return [event["params"] for event in self._events if event.get("method") == name]

    def call(self, method: str, **parameters: object) -> Any:
        self._count += 1
        message = {"id": self._count, "method": method, "params": parameters, **self._session}
        self._commands.write(json.dumps(message).encode() + b"\0")
        self._commands.flush()
        while (answer := self._receive()).get("id") != self._count:
            self._events.append(answer)
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def _receive(self) -> Any:
        while b"\0" not in self._unread:
            ready = select.select([self._answers], [], [], _PATIENCE)[0]
            chunk = os.read(self._answers, 1 << 20) if ready else b""
            if not chunk:
                raise RuntimeError("Chromium stopped answering")
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)
