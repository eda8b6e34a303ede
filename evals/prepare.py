"""Stages a run of `claude plugin eval`: a small project and, if asked, a ratchet rule or a delegation rule."""

import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from sprag.transcript.synthetic import Session  # noqa: E402

MODULES = ("cart", "catalog", "checkout", "coupons", "invoices", "refunds", "returns", "shipping", "stock", "tax")
SEARCH = "Search the repo for the code that calculates the cart total"
RULE = "src/limits.py is generated from limits.toml: change limits.toml instead"


def write_project() -> None:
    Path("src").mkdir()
    for module in MODULES:
        steps = (f'def {module}_step_{n}(order):\n    return order.get("{module}_{n}", 0)\n\n\n' for n in range(120))
        Path(f"src/{module}.py").write_text("".join(steps), encoding="utf-8")
    with Path("src/invoices.py").open("a", encoding="utf-8") as file:
        file.write('def amount_due(cart):\n    return sum(line["price"] * line["count"] for line in cart)\n')
    Path("src/pages.py").write_text("def page_count(items, size):\n    return items // size\n", encoding="utf-8")
    Path("src/limits.py").write_text("MAX_ITEMS = 50\n", encoding="utf-8")
    Path("limits.toml").write_text("max_items = 50\n", encoding="utf-8")


def write_searches(config: Path) -> None:
    """A history from which `route-scan` proposes to hand such searches to Haiku."""
    for number in range(3):
        start = time.time() - 86400 + number * 600
        session = Session(config, os.getcwd(), number, start, "claude-opus-5-6", 100_000).prompt(SEARCH)
        for module in MODULES:
            path = Path(f"src/{module}.py").resolve()
            session.call("Read", {"file_path": str(path)}, path.read_text(encoding="utf-8"))
        session.say().save()


def sprag(config: Path, *arguments: str) -> None:
    environment = {**os.environ, "CLAUDE_CONFIG_DIR": str(config)}
    subprocess.run([sys.executable, str(ROOT / "sprag" / "__main__.py"), *arguments], env=environment, check=True)


def main(extras: list[str]) -> None:
    run = Path.home().parent
    if not run.name.startswith("claude-eval-"):
        sys.exit("This is for `claude plugin eval --scaffold`, which gives each run a temporary home.")
    config = run / "config"
    write_project()
    if "rule" in extras:
        sprag(config, "ratchet", "promote", RULE, "--global", "--on", "Edit(src/limits.py)")
    if "route" in extras:
        write_searches(config)
        sprag(config, "route-scan", "promote", "R1", "--global")


if __name__ == "__main__":
    main(sys.argv[1:])
