"""The real Claude Code with Sprag installed in it."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from tests.support import ROOT, need
from tests.support.hostlab import Lab
from tests.support.sandbox import wait_until_idle

BUNDLE = ".claude-plugin plugin.json LICENSE README.md agents bin commands hooks requirements skills sprag".split()


def need_host():
    need(os.environ.get("CLAUDE_BIN"), "needs CLAUDE_BIN, the path of Claude Code 2.1.358")
    for program in ("unshare", "nsenter", "tmux"):
        need(shutil.which(program), f"needs {program}")


def copy_bundle(target):
    """The plugin without the checkout's environments and caches, which an install would copy too."""
    target.mkdir(parents=True)
    for name in BUNDLE:
        source = ROOT / name
        if source.is_dir():
            shutil.copytree(source, target / name, ignore=shutil.ignore_patterns("__pycache__"))
        elif source.exists():
            shutil.copy(source, target / name, follow_symlinks=False)
    return target


def sent(request):
    """All that the model received in a request, as one searchable string."""
    return json.dumps(request["body"], ensure_ascii=False)


class SpragLab(Lab):
    """`packages=False` leaves Sprag with a bare Python, and no network to fetch more."""

    def __init__(self, root, packages=True):
        environment = {"CLAUDE_CONFIG_DIR": str(root.resolve() / "home" / ".claude")}
        if packages:
            environment["SPRAG_PYTHON"] = sys.executable
        else:
            environment["PATH"] = os.path.dirname(os.path.realpath(sys.executable)) + ":/usr/bin:/bin"
        super().__init__(root, environment)
        self.bundle = self.root / "bundle"
        self.state = self.config / "sprag"

    def install(self):
        run = self.claude("plugin", "install", "sprag", "--marketplace", str(copy_bundle(self.bundle)))
        assert run.returncode == 0, run.stdout + run.stderr

    def drop_the_mod(self):
        """As in a host that has no mods, or may load none."""
        path = self.bundle / "hooks" / "hooks.json"
        self.write(path, {"hooks": json.loads(path.read_bytes())["hooks"]})

    def slash(self, arguments=""):
        """The answer to `/sprag ARGUMENTS`, which must not have called the model."""
        run = self.ask(f"/sprag {arguments}".strip())
        assert run.requests == []
        return run.result["result"]

    def sprag(self, *arguments, code=0):
        """Run the command in a shell beside the host."""
        argv = self._inside([str(self.bundle / "bin" / "sprag"), *arguments], None)
        done = subprocess.run(argv, cwd=self.project, input="", capture_output=True, encoding="utf-8")
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return done.stdout

    def settle(self):
        wait_until_idle(self.home)

    def faults(self):
        log = self.state / "faults.log"
        return log.read_text(encoding="utf-8") if log.exists() else ""


@contextmanager
def served_from_git(tmp_path):
    """A lab without Sprag, and a repository of Sprag that is served on loopback, with its URL."""
    need_host()
    with SpragLab(tmp_path / "새 폴더") as lab:
        repository = copy_bundle(lab.root / "served" / "sprag.git")
        commit_all(repository)
        # Without HOME, so that `settle` does not wait for the server.
        script = ["env", "-u", "HOME", sys.executable, str(ROOT / "tests/support/gitserver.py")]
        serve = lab._inside([*script, str(repository.parent)], None)
        with subprocess.Popen(serve, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            yield lab, repository, f"http://127.0.0.1:{int(server.stdout.readline())}/sprag.git"
    lab.settle()
    assert lab.faults() == ""


@contextmanager
def installed_from_git(tmp_path):
    with served_from_git(tmp_path) as (lab, repository, url):
        assert lab.claude("plugin", "install", "sprag", "--marketplace", url).returncode == 0
        yield lab, repository


def update_to(version, lab, repository):
    """Release the repository as it stands under that version, and update the plugin to it."""
    for path in (repository / ".claude-plugin/plugin.json", repository / "sprag/__init__.py"):
        path.write_text(re.sub(r'"\d+\.\d+\.\d+"', f'"{version}"', path.read_text(encoding="utf-8")), encoding="utf-8")
    commit_all(repository)
    assert lab.claude("plugin", "marketplace", "update", "sprag").returncode == 0
    assert lab.claude("plugin", "update", "sprag@sprag").returncode == 0


def commit_all(repository):
    git = ["git", "-C", str(repository), "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in ("init -q -b main", "add -A", "commit -q -m release"):
        subprocess.run([*git, *arguments.split()], check=True)
