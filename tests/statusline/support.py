"""Payloads for the statusline, and the line that they give."""

import json
import os

from sprag import config
from sprag.harness import state as harness
from sprag.routing import state as routing
from sprag.statusline import layout, state
from sprag.statusline.payload import Fields
from sprag.statusline.view import Options, View
from tests.support import FIXTURES
from tests.support.sandbox import NOW

SESSION = "11111111-0000-4000-8000-000000000001"


def payload(box, tokens=118_000, window=400_000, cache=None, **changes):
    """The recorded warm payload, moved to the box's time and place."""
    given = json.loads((FIXTURES / "payloads" / "statusline-warm.json").read_bytes())
    given.update(session_id=SESSION, transcript_path=str(box.home / "absent.jsonl"), cwd=str(box.project))
    given["workspace"] = {"current_dir": str(box.project), "project_dir": str(box.project)}
    usage = {"input_tokens": 0, "output_tokens": 50, "cache_creation_input_tokens": 500}
    usage["cache_read_input_tokens"] = tokens - 500
    given["context_window"].update(current_usage=usage, used_percentage=min(100, round(100 * tokens / window)))
    given["prompt_cache"].update(expires_at=NOW + 250, hit_ratio=0.91, requests=30, recache_tokens_if_cold=tokens)
    given["prompt_cache"].update(cache or {})
    return {**given, **changes}


def limits(five_hour=62, seven_day=41.2):
    return {
        "five_hour": {"used_percentage": five_hour, "resets_at": NOW + 2 * 3600 + 33 * 60},
        "seven_day": {"used_percentage": seven_day, "resets_at": NOW + 3 * 86400},
    }


def of_session(session):
    """What a host that gives no figures sends."""
    return {"session_id": session.id, "transcript_path": str(session.path), "cwd": session.cwd}


def remember_everything():
    """What the other features and the hooks leave for the line."""
    harness.CHIP.of(SESSION).write({"score": 5, "failed": [], "time": NOW - 60})
    routing.CHIP.write({"saved_low_usd": 0.4, "candidates": [], "suspended": []})
    totals = {"time": NOW, "month": "2026-12", "hours": 24, "month_usd": 42.04, "unpriced": False, "caching_usd": 12}
    state.TOTALS.write(totals)


def pieces(given, now=NOW, **options):
    config.reload()
    chosen = Options()
    vars(chosen).update(options)
    return layout.pieces_of(View(Fields(given), chosen, now))


def segment(name, given, **options):
    """Its fullest wording, or None."""
    piece = pieces(given, **options).get(name)
    return piece and piece.forms[-1]


def draw(box, given, *flags, **env):
    """Through the launcher, as a process."""
    done = box.run("statusline", *flags, stdin=json.dumps(given), env={"NO_COLOR": "1", **env})
    assert done.stderr == ""
    return done.stdout.removesuffix(os.linesep)
