"""Histories at the edges of what the page must show."""

import json
from random import Random

from tests.routing.histories import check_requests, delegated
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

DAY = 86400
PRICED = [
    f"claude-{name}"
    for name in "opus-5-6 sonnet-5-6 haiku-5-5 fable-5 opus-4-8 opus-4-7 opus-4-6 opus-4-5 opus-4-1 sonnet-4-6 "
    "sonnet-4-5 sonnet-4 haiku-4-5".split()
]
UNPRICED = ["glm-9", "arn:aws:bedrock:us-east-1:000000000000:application-inference-profile/" + "x" * 40]
MARKUP = "</style></title><script>document.title='ran'</script><img src=x.png onerror=alert(1)>\"'&amp;"
SECRETS = ["sk-ant-api03-" + "Zq7" * 12, "ghp_" + "a1B2" * 9, "hunter2Xy99", "AKIA" + "Q7" * 8]


def work(box, days_ago, model="claude-opus-5-6", output=2000, hour=0, **options):
    """A session that loses its cache over a pause."""
    session = Session(
        box, model, start=NOW - days_ago * DAY - (3 + hour) * 3600, model=model, context=60_000, **options
    )
    session.prompt("Fix the cart").bash("ls").bash("pwd").bash("date").say(output=output)
    return session.wait(4000).lose_cache().prompt("Go on").bash("ls").say().save()


def one_day(box):
    work(box, 0)
    work(box, 0, PRICED[1], hour=4)


def a_year(box):
    """Fifteen models, of which two have no price."""
    rng = Random(8)
    for position, days_ago in enumerate([*range(0, 364, 3), 364]):
        work(box, days_ago, [*PRICED, *UNPRICED][position % 15], output=rng.randint(500, 60_000))


def rule(text, program="", since="2026-12-15"):
    comment = f"<!-- sprag {json.dumps({'on': [f'Bash({program} *)']})} -->\n" if program else ""
    return f"- {since}: {text}\n{comment}"


def write_rules(folder, *rules):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ratchet.md").write_text("".join(rules), encoding="utf-8")


def attempts(box, program, days_ago, results, **options):
    """A request for each of `results`, in which `x` is a failure."""
    session = Session(box, program, start=NOW - days_ago * DAY, **options)
    for result in results:
        failed = result == "x"
        error = f"bash: {program}: command not found"
        session.prompt("Ship it").bash(f"{program} go", error if failed else "ok", exit_code=127 * failed).say()
    session.save()


def every_verdict(box):
    records = {"deploy": ("x" * 14 + "..", "." * 40), "migrate": ("xx.x.", "..x."), "seed": ("xx", "..")}
    for program, (before, since) in records.items():
        attempts(box, program, 20, before)
        attempts(box, program, 2, since)
    rules = [rule(f"Run `{program}` through `./env.sh`.", program) for program in [*records, "unused"]]
    write_rules(box.project / ".claude", *rules, rule("배포하기 전에 테스트를 먼저 실행합니다."))


def with_a_delegation_rule(box, **run):
    """A rule promoted a week ago, and five runs since."""
    then = {"SPRAG_NOW": NOW - 7 * DAY}
    check_requests(box, now=NOW - 7 * DAY)
    box.run("route-scan", "promote", box.json("route-scan", env=then)["candidates"][0]["id"], "--global", env=then)
    for days_ago in range(1, 6):
        delegated(box, start=NOW - days_ago * DAY, **run)


def losing(box):
    with_a_delegation_rule(box, report="HAND BACK: this needs a diagnosis.")


def everything(box):
    for write in (losing, a_year, every_verdict, untrusted):
        write(box)


def untrusted(box):
    """Markup and secrets in every place from which text reaches the page."""
    key, token, password, access = SECRETS
    work(box, 3, MARKUP)
    work(box, 2, f"proxy/{key}")
    folder = box.home / f"<b onclick=x>{access}"
    (folder / ".git").mkdir(parents=True)
    session = Session(box, cwd=folder).prompt(f"use {token}").bash(f"curl -u me:{password} x", key, exit_code=1)
    session.delegate(
        f"{MARKUP}", f"<i>x</i> \x1b[31m\u202e PASSWORD={password}", lambda run: run.bash("ls"), model=MARKUP
    )
    session.delegate(token, key, lambda run: run.bash("ls")).say().save()
    delegated(box, start=NOW - 600)
    write_rules(folder / ".claude", rule(f"`{MARKUP}` and `unclosed, {'long' * 60}", "curl"))
    write_rules(box.config, rule(f"Log in with PASSWORD={password} or {token}"), rule("x " * 494 + key))
