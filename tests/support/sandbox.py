"""A temporary home in which Sprag runs as users run it: through the launcher, as a process."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from tests.support import FIXTURES, LAUNCHER, ROOT

NOW = 1798200000  # 2026-12-25 12:00 UTC


class Sandbox:
    def __init__(self, root):
        self.home = root / "home"
        self.config = self.home / ".claude"
        self.state = self.config / "sprag"
        self.project = self.home / "shop"
        self.config.mkdir(parents=True)
        (self.project / ".git").mkdir(parents=True)
        self.launcher = LAUNCHER
        self.prefix = []
        self.env = {
            "HOME": str(self.home),
            "CLAUDE_CONFIG_DIR": str(self.config),
            "PATH": os.environ["PATH"],
            "SPRAG_PYTHON": sys.executable,
            "SPRAG_NOW": str(NOW),
            "TZ": "UTC",
            "LANG": "C.UTF-8",
        }

    def environment(self, changes=None):
        """An empty value unsets a variable."""
        return {name: str(value) for name, value in {**self.env, **(changes or {})}.items() if value != ""}

    def run(self, *arguments, code=0, stdin="", env=None, cwd=None):
        """Run `sprag ARGUMENTS` and check its exit code, unless that is None."""
        done = subprocess.run(
            [*self.prefix, str(self.launcher), *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=self.environment(env),
            cwd=cwd or self.project,
            timeout=300,
        )
        assert code is None or done.returncode == code, done.stdout + done.stderr + self.faults()
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def hook(self, script, payload, env=None, **changes):
        """Run `hooks/SCRIPT.py` on a payload, or on the recorded one of that name. Returns its reply, or {}."""
        if isinstance(payload, str):
            payload = json.loads((FIXTURES / "payloads" / f"{payload}.json").read_text(encoding="utf-8"))
            payload.update(cwd=str(self.project), transcript_path=str(self.home / "absent.jsonl"))
        done = self.run("hook", script, stdin=json.dumps({**payload, **changes}), env=env)
        assert done.stderr == ""
        return json.loads(done.stdout) if done.stdout else {}

    def imported(self, script, payload):
        """The modules that a hook loads."""
        command = [sys.executable, "-I", "-S", "-X", "importtime", ROOT / "sprag" / "__main__.py", "hook", script]
        stdin = json.dumps({**payload, "cwd": str(self.project)})
        for _ in range(2):  # the first call may build a cache
            done = subprocess.run(command, input=stdin, env=self.environment(), capture_output=True, text=True)
        return set(re.findall(r"\| +([\w.]+)$", done.stderr, re.MULTILINE))

    def load_history(self, config_dir):
        shutil.copytree(
            Path(config_dir) / "projects", self.config / "projects", dirs_exist_ok=True, copy_function=shutil.copyfile
        )
        for path in [self.config / "projects", *(self.config / "projects").rglob("*")]:
            path.chmod(0o755 if path.is_dir() else 0o644)

    def configure(self, toml):
        self.state.mkdir(exist_ok=True)
        (self.state / "config.toml").write_text(toml, encoding="utf-8")

    def faults(self):
        log = self.state / "faults.log"
        return log.read_text(encoding="utf-8") if log.is_file() else ""

    def portable(self, text):
        """Text without the temporary folder's name, for a snapshot."""
        return text.replace(str(self.home), "~")


def processes_of(home):
    """Ids of the running processes whose HOME is this one. Needs /proc; elsewhere it finds none."""
    found = []
    for environ in Path("/proc").glob("[0-9]*/environ"):
        try:
            if f"HOME={home}".encode() in environ.read_bytes().split(b"\0"):
                found.append(int(environ.parent.name))
        except OSError:
            continue
    return [pid for pid in found if pid != os.getpid()]


def wait_until_idle(home, timeout=120):
    """Wait for Sprag's detached work in a home to end."""
    deadline = time.monotonic() + timeout
    while left := processes_of(home):
        assert time.monotonic() < deadline, f"processes left running: {left}"
        time.sleep(0.05)


def index_settings():
    """What an installer needs from this machine's environment to reach its package index."""
    prefixes = ("PIP_", "UV_", "SSL_", "REQUESTS_CA", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
    return {name: value for name, value in os.environ.items() if name.upper().startswith(prefixes)}
