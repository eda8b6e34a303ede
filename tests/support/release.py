"""What a release promises: a home that it wrote, and its commands, flags, hooks, settings and JSON keys.

`python -m tests.support.release` records both for the checked-out version, under `tests/fixtures/released/`.
"""

import argparse
import json
import shutil
import sqlite3
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from sprag import __version__, clock
from sprag.app import cli
from sprag.app.demo import story
from sprag.app.registry import COMMANDS
from sprag.config.defaults import DEFAULTS, NOTICES
from tests.support import FIXTURES, ROOT
from tests.support.sandbox import NOW, Sandbox, wait_until_idle

RELEASED = FIXTURES / "released"
STORED_HOME, STORED_ROOT = "/home/dev", "/opt/sprag"

# In this order on one home, so that each finds something to report.
JSON_COMMANDS = (
    "overview",
    "report --all --by project --by session --by agent",
    "waste --all",
    "scan",
    "doctor",
    "mode",
    "notices",
    "compact-window",
    "statusline",
    "handoff",
    "harness check",
    "korean status",
    "korean lint note.md",
    "doc2md",
    "import",
    "forget --before 2026-12-10 --dry-run",
    "ratchet candidates",
    "ratchet candidates --dismissed",
    "ratchet list",
    "ratchet show 1 --global",
    "ratchet promote Tidy --project",
    "ratchet edit 1 --project --on Bash(make*)",
    "ratchet level 1 ask --project",
    "ratchet rm 1 --project",
    "ratchet undo",
    "ratchet prune --dry-run --project",
    "ratchet pull --global",
    "route-scan --all",
    "route-scan explain list",
    "route-scan rules",
    "route-scan agents",
    "route-scan savings --all",
)


def interface():
    commands = {}
    for name in COMMANDS:
        commands.update(_arguments(name, cli.build_parser(name)))
    return {
        "commands": commands,
        "hooks": sorted(path.stem for path in (ROOT / "hooks").glob("[a-z]*.py")),
        "settings": sorted(DEFAULTS),
        "notices": sorted(NOTICES),
    }


def _arguments(name, parser):
    """Each flag with each of its choices, and the choices of positional arguments."""
    words = set()
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for subcommand, subparser in action.choices.items():
                yield from _arguments(f"{name} {subcommand}", subparser)
            continue
        words.update(action.option_strings)
        words.update(
            f"{flag} {choice}".strip() for flag in action.option_strings or [""] for choice in action.choices or ()
        )
    yield name, sorted(words)


def json_answers(box):
    """Each command's exit code and the paths of its JSON keys."""
    answers = {}
    for command in JSON_COMMANDS:
        done = box.run(*command.split(), "--json", code=None, stdin="{}")
        assert done.stdout, f"{command}: {done.stderr}"
        keys = sorted(set(key_paths(json.loads(done.stdout.replace(str(box.home), STORED_HOME)))))
        answers[command] = {"exit": done.returncode, "keys": keys}
    return answers


def key_paths(value, prefix=""):
    if isinstance(value, list):
        for item in value:
            yield from key_paths(item, prefix + "[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            path = f"{prefix}.{'*' if key[:1].isdigit() or key.count('-') == 4 else key}"  # days and session ids
            yield path
            yield from key_paths(item, path)


def stored_facts(box):
    """What the user stored, as commands report it. No estimate is here, since a release may improve those."""
    report = box.json("report", "--all")
    tokens = ("input", "output", "cache_read", "cache_write_5m", "cache_write_1h")
    return {
        "tokens": {model: [sums[field] for field in tokens] for model, sums in report["models"].items()},
        "candidates": sorted(each["id"] for each in box.json("ratchet", "candidates")["candidates"]),
        "dismissed": [each["id"] for each in box.json("ratchet", "candidates", "--dismissed")["candidates"]],
        "rules": [[rule[key] for key in ("text", "scope", "level")] for rule in box.json("ratchet", "list")["rules"]],
        "routes": [
            [rule[key] for key in ("tier", "category", "scope")] for rule in box.json("route-scan", "rules")["rules"]
        ],
        "runs": len(box.json("route-scan", "savings", "--all")["runs"]),
        "icons": box.json("mode")["icons"],
    }


def restore(box, release):
    with tarfile.open(release / "home.tar.xz") as archive:
        for member in archive:
            target = box.home / member.name
            (target if member.isdir() else target.parent).mkdir(parents=True, exist_ok=True)
            if member.isfile():
                target.write_bytes(archive.extractfile(member).read())
                target.chmod(member.mode)
    _relocate(box.home, {STORED_HOME: str(box.home), STORED_ROOT: str(ROOT)})


def _relocate(home, moves):
    """Rewrite absolute paths in a home's files, folder names and store."""
    for old, new in moves.items():
        for path in sorted(home.rglob("*"), reverse=True):
            if path.name == "history.db":
                _relocate_store(path, old, new)
            elif path.is_file():
                path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
            for spell in (_as_memory_name, _as_transcript_folder):
                if spell(old) in path.name:
                    path.rename(path.with_name(path.name.replace(spell(old), spell(new))))


def _as_memory_name(path):
    return "".join(char if char.isalnum() or char == "-" else f"_{ord(char):x}_" for char in path)


def _as_transcript_folder(path):
    return "".join(char if char.isalnum() else "-" for char in path)


def _relocate_store(path, old, new):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        columns = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
        for table, column in db.execute(columns).fetchall():
            for kind in ("text", "blob"):
                moved = f'CAST(replace(replace("{column}", ?, ?), ?, ?) AS {kind})'
                spellings = (old, new, _as_transcript_folder(old), _as_transcript_folder(new))
                db.execute(
                    f"""UPDATE {table} SET "{column}" = {moved} WHERE typeof("{column}") = '{kind}'""", spellings
                )
        db.execute("VACUUM")


def _live_a_month(box):
    """Use every feature that stores something, then delete all but the last day's transcripts, as the host would."""
    (box.home / "billing" / ".git").mkdir(parents=True)
    (box.home / "claude").symlink_to(box.config)  # where the story writes
    (box.project / "note.md").write_text("이 값은 서버에서 보여집니다.\n", encoding="utf-8")
    (box.config / "settings.json").write_text('{"statusLine": {"type": "command", "command": "echo mine"}}\n')
    earlier = {"SPRAG_NOW": NOW - 9 * clock.DAY}
    story.write(box.home, NOW, range(28, 9, -1), with_rules=False)
    failures = {each["call"].split()[0]: each["id"] for each in box.json("ratchet", "candidates")["candidates"]}
    box.run("ratchet", "promote", failures["git"], "--global", env=earlier)
    box.run("ratchet", "dismiss", failures["python"], env=earlier)
    box.run("ratchet", "promote", "Never publish", "--on", "Bash(npm publish*)", "--level", "block", "--project")
    routes = {each["category"]: each["id"] for each in box.json("route-scan", env=earlier)["candidates"]}
    box.run("route-scan", "promote", routes.pop("checks"), "--global", env=earlier)
    for other in routes.values():
        box.run("route-scan", "dismiss", other, env=earlier)
    story.write(box.home, NOW, range(8, -1, -1), with_rules=True)
    box.run("install", "--stack")
    box.run("mode", "text")
    box.run("scan")
    box.run("handoff")
    wait_until_idle(box.home)
    (box.home / "claude").unlink()
    for transcript in (box.config / "projects").glob("*/*.jsonl"):
        if b'"2026-12-25T' not in transcript.read_bytes():
            transcript.unlink()
            shutil.rmtree(transcript.with_suffix(""), ignore_errors=True)


def _anonymous(member):
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return member


def record(release):
    release.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        writer, reader = Sandbox(Path(scratch, "w").resolve()), Sandbox(Path(scratch, "r").resolve())
        _live_a_month(writer)
        _relocate(writer.home, {str(writer.home): STORED_HOME, str(ROOT): STORED_ROOT})
        with tarfile.open(release / "home.tar.xz", "w:xz") as archive:
            archive.add(writer.home, ".", filter=_anonymous)
        restore(reader, release)
        promises = {**interface(), "stored": stored_facts(reader), "json": json_answers(reader)}
        wait_until_idle(reader.home)
    (release / "promises.json").write_text(json.dumps(promises, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record(RELEASED / __version__)
