"""What tests share: the repository's paths, and skipping for what a machine lacks."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
LAUNCHER = ROOT / "bin" / "sprag"


def need(available, reason):
    """Skip on a machine that lacks something; in CI, where nothing may be skipped, fail."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def shared(*parts):
    """A path in the public data beside the checkout."""
    path = ROOT.parent.joinpath("shared", *parts)
    need(path.exists(), f"needs ../shared/{'/'.join(parts)}")
    return path
