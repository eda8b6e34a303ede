"""`sprag route-scan explain`: the tier that a prompt may go to, and the rule that would send it there."""

from argparse import Namespace

from sprag.errors import UsageError
from sprag.host import project
from sprag.messages import t
from sprag.routing import judge, routes, wording
from sprag.routing.published import Published
from sprag.terminal.context import Context


def explain(args: Namespace, context: Context) -> int:
    prompt = " ".join(args.prompt)
    if not prompt.strip():
        raise UsageError(t("route_scan.empty_prompt"))
    verdict = judge.judge(prompt)
    rule = next(iter(routes.for_prompt(Published(project.key(context.project)).on, verdict)), None)
    usual = None if verdict.tier == "main" else routes.default_agent(routes.REQUEST, verdict.tier, verdict.category)
    if args.json:
        context.json(
            {
                "tier": verdict.tier,
                "reason": t(verdict.reason),
                "reason_code": verdict.reason.partition(".")[2],
                "category": verdict.category or None,
                "agent": rule.agent if rule else usual,
                "rule": rule.number if rule else None,
            }
        )
        return 0
    context.say(f"{verdict.tier}: {t(verdict.reason)}")
    if rule:
        context.say(t("route_scan.explain_rule", number=rule.number, text=wording.text(rule)))
    elif usual:
        context.say(t("route_scan.explain_no_rule", agent=usual))
    return 0
