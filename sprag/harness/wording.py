"""Verdicts in words."""

from sprag import config
from sprag.harness import checks
from sprag.harness.ledger import Case
from sprag.messages import t, translate


def detail(name: str, verdict: checks.Verdict, rules: dict[str, int]) -> str:
    area = name.replace("-", "_")
    if verdict.off:
        return t("harness.switched_off", check=name)
    if verdict.status == checks.NOT_APPLICABLE:
        return t(f"harness.{area}_none")
    if name == checks.RATCHET:
        loaded = t("harness.ratchet_loaded", n=sum(rules.values()), project=rules["project"], user=rules["global"])
        return f"{loaded}; {t('harness.relapses', n=len(verdict.cases))}"
    count = t(f"harness.{area}_count", passed=len(verdict.cases) - len(verdict.failures), total=len(verdict.cases))
    return count if verdict.scored else t("harness.not_scored", count=count)


def failure(case: Case, language: str = "") -> str:
    language, facts = language or config.language(), dict(case["facts"])
    if "missing" in facts:
        parts = (translate(language, f"harness.part_{part.replace('-', '_')}") for part in facts["missing"].split())
        facts["missing"] = ", ".join(parts)
    facts["output"] = f" ({facts['output']})" if facts.get("output") else ""
    cause = "unverified_unnamed" if case["cause"] == "unverified" and not facts["files"] else case["cause"]
    return translate(language, f"harness.why_{cause}", **facts)
