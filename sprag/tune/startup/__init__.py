"""The lever `startup`: what every call carries in its start-up prompt and nobody uses."""

from __future__ import annotations

from statistics import fmean, median_low
from typing import TYPE_CHECKING

from sprag import text
from sprag.messages import t
from sprag.transcript.offers import AGENT, CUT_SKILL, FILE, SERVER, SKILL, TOOL
from sprag.tune.levers import Facts, History, Lever, Measured, Words
from sprag.tune.replay import Plan
from sprag.tune.startup import removals
from sprag.tune.startup.inventory import FEWEST_SESSIONS, PLUGIN, Inventory, Item, Offered, key_of

if TYPE_CHECKING:
    from sprag.host.compaction import Layers
    from sprag.tune.state import Applied

LEAST_SHARE = 0.0003  # little is given up, but less than this is not worth reading about
_LARGE_FILE_TOKENS = 2000
_LARGE_SERVER_TOKENS = 200
_MOST_NAMED = 12
_MOST_NOTED = 3
_FEWEST_FOR_A_FAULT = 3


def find(history: History) -> list[Lever]:
    """One lever for each kind of item."""
    inventory = Inventory.of(history)
    if len(inventory.sessions) < FEWEST_SESSIONS:
        return []
    remover = removals.Remover(history, inventory.used)
    spare = _spare(inventory.offered, remover)
    levers = []
    for kind in (TOOL, SKILL, AGENT, SERVER, PLUGIN):
        if items := {item: record for item, record in spare.items() if item.kind == kind and remover.changes(item)}:
            trims = {key_of(thread): inventory.trim(thread, items) for thread in inventory.threads}
            facts = {
                "of": kind,
                "items": [_item_facts(*each) for each in items.items()],
                "sessions": len(inventory.sessions),
                "start_tokens": median_low(thread.start for thread in inventory.sessions),
                "trimmed_tokens": round(fmean(trims[key_of(thread)] for thread in inventory.sessions)),
            }
            changes = removals.merged([change for item in items for change in remover.changes(item)])
            levers.append(Lever("startup", f"startup-{kind}s", Plan(trims=(trims,)), changes, facts))
    return levers


def notes(history: History) -> list[str]:
    inventory = Inventory.of(history)
    if not inventory.threads:
        return [t("startup.unknown")]
    offered = inventory.offered
    lists = {kind for thread in inventory.sessions for kind in inventory.lists(thread)}
    found = []
    if len(inventory.sessions) < FEWEST_SESSIONS:
        found.append(t("startup.too_few", n=len(inventory.sessions), needed=FEWEST_SESSIONS))
    elif TOOL not in lists:
        found.append(t("startup.tools_unknown"))
    if CUT_SKILL in inventory.lists(max(inventory.threads, key=lambda thread: (not thread.agent, thread.started))):
        found.append(t("startup.skills_capped"))
    spare = _spare(offered, removals.Remover(history, inventory.used))
    provided = [_item_facts(*each) for each in spare.items() if removals.is_provided(each[0])]
    provided = [server for server in provided if server["tokens"] >= _LARGE_SERVER_TOKENS]
    files = [_item_facts(*each) for each in offered.items() if each[0].kind == FILE]
    large = [{**file, "name": text.path(file["name"])} for file in files if file["tokens"] >= _LARGE_FILE_TOKENS]
    for key, items in (("provided", provided), ("files", large)):
        found += [t(f"startup.{key}", items=_listed(items, _MOST_NOTED))] if items else []
    return found


def describe(facts: Facts) -> Words:
    kind, items = facts["of"], facts["items"]
    sessions = min(item["sessions"] for item in items)
    return Words(
        t(f"startup.title_{kind}", n=len(items)),
        t("startup.evidence", sessions=sessions, items=_listed(items, _MOST_NAMED)),
        f"{t(f'startup.gives_up_{kind}')} {t('startup.new_sessions')}",
    )


def overrides(facts: Facts, layers: Layers) -> list[str]:
    only_managed = any(content.get("allowManagedPermissionRulesOnly") for _, content in layers)
    return ["allowManagedPermissionRulesOnly"] if only_managed and facts["of"] in (TOOL, AGENT) else []


def measure(lever: Applied, history: History) -> Measured:
    """A session is credited only with the items that its own lists show to be gone."""
    facts, inventory = lever["facts"], Inventory(history)
    weights = {Item(facts["of"], item["name"]): item["tokens"] * item["sessions"] for item in facts["items"]}
    sessions = [thread for thread in inventory.threads if not thread.agent]
    trims, stayed = {}, set(weights)
    for thread in sessions:
        listed = inventory.sizes(thread)
        stayed &= set(listed)
        gone = sum(weight for item, weight in weights.items() if item not in listed) / (sum(weights.values()) or 1)
        trims[key_of(thread)] = -round(gone * facts["trimmed_tokens"])
    measured = {
        "sessions": len(sessions),
        "start_tokens_before": facts["start_tokens"],
        "start_tokens": median_low([thread.start for thread in sessions] or [0]),
        "still_offered": sorted(item.name for item in stayed) if sessions else [],
    }
    no_effect = len(sessions) >= _FEWEST_FOR_A_FAULT and len(stayed) == len(weights)
    return Measured(Plan(trims=(trims,)), len(sessions), measured, t("startup.no_effect") if no_effect else "")


def describe_measured(facts: Facts) -> str:
    if not facts["sessions"]:
        return t("startup.no_sessions")
    sizes = {"now": text.count(facts["start_tokens"]), "before": text.count(facts["start_tokens_before"])}
    stayed = ", ".join(map(text.plain, facts["still_offered"][:_MOST_NAMED]))
    line = t("startup.measured", n=facts["sessions"], **sizes)
    return f"{line} {t('startup.still_offered', names=stayed)}" if stayed else line


def _spare(offered: dict[Item, Offered], remover: removals.Remover) -> dict[Item, Offered]:
    return {item: each for item, each in offered.items() if each.sessions >= FEWEST_SESSIONS and remover.is_spare(item)}


def _item_facts(item: Item, record: Offered) -> Facts:
    return {"name": item.name, "tokens": record.tokens, "cost_usd": round(record.usd, 9), "sessions": record.sessions}


def _listed(items: list[Facts], most: int) -> str:
    named = []
    for item in items[:most]:
        sizes = {"tokens": text.count(item["tokens"]), "usd": text.money(item["cost_usd"])}
        named.append(t("startup.item", name=text.plain(item["name"]), **sizes))
    return ", ".join(named) + (t("startup.more", n=len(items) - most) if items[most:] else "")
