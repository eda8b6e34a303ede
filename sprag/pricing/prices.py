"""What tokens cost. Prices are dated data, matched by exact version; an unknown model has no price, never $0."""

from __future__ import annotations

import json
import os
import time
from bisect import bisect_left

from sprag import config
from sprag.pricing import models
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TOKEN_FIELDS = ("input", "output", "cache_read", "cache_write_5m", "cache_write_1h")

_US_PREMIUM_FROM = (4, 6)
_REGIONAL_PREMIUM_FROM = (4, 5)
# For a user's own price that leaves the cache rates out: the usual multiples of the input rate.
_USUAL_MULTIPLES = {"cache_read": 0.1, "cache_write_5m": 1.25, "cache_write_1h": 2}


class Rates(NamedTuple):
    """USD per token."""

    input: float
    output: float
    cache_read: float
    cache_write_5m: float
    cache_write_1h: float

    def cache_write(self, ttl: str) -> float:
        return self.cache_write_1h if ttl == "1h" else self.cache_write_5m


class Prices:
    def __init__(
        self, own: dict[str, dict[str, float]] | None = None, aliases: dict[str, str] | None = None, discount: float = 0
    ) -> None:
        with open(os.path.join(os.path.dirname(__file__), "prices.json"), "rb") as file:
            self._data = json.loads(file.read())
        self._own = own or {}
        self._aliases = aliases or {}
        self.discount = discount
        self.collected: str = self._data["collected"]
        # Prompts above one of these sizes may cost more, so sums must not mix the two sides.
        self.thresholds = sorted({entry["long"][0] for entry in self._data["prices"] if "long" in entry})
        self._known: dict[tuple[str, float, int, str], Rates | None] = {}

    def digest(self) -> int:
        """Differs between tables that could price something differently."""
        from zlib import crc32

        return crc32(ascii((self._data, self._own, self._aliases, self.discount)).encode())

    def resolve(self, model_id: str) -> str:
        """The id that a gateway's alias stands for; any other id unchanged."""
        if model_id in self._aliases or not self._aliases:
            return self._aliases.get(model_id, model_id)
        from fnmatch import fnmatchcase

        return next((real for pattern, real in self._aliases.items() if fnmatchcase(model_id, pattern)), model_id)

    def terms(self, model_id: str, when: float, prompt_tokens: int, modifiers: str) -> tuple[str, float, int, str]:
        """Requests with the same terms have the same rates, on this model and on any other."""
        return model_id, when // 86400, bisect_left(self.thresholds, prompt_tokens), modifiers

    def rates(self, model_id: str, when: float, prompt_tokens: int = 0, modifiers: str = "") -> Rates | None:
        """The rates for one request with a prompt of that size, or None if the model is unpriced."""
        key = self.terms(model_id, when, prompt_tokens, modifiers)
        if key not in self._known:
            self._known[key] = self._rates(self.resolve(model_id), when, prompt_tokens, modifiers.split())
        return self._known[key]

    def rates_of(self, row: Any) -> Rates | None:
        """Those at which a `response` row was billed."""
        return self.rates(row["model"], row["time"], row["context"], row["modifiers"])

    def cost_on(self, row: Any, model_id: str, when: float) -> float | None:
        """What the same tokens would cost at another model's standard rates."""
        return self.cost({**dict(row), "model": model_id, "time": when, "modifiers": ""})

    def cost(self, row: Any) -> float | None:
        """Of a `response` row, or of a sum of like rows whose `context` is their largest."""
        rates = self.rates_of(row)
        if rates is None:
            return None
        return float(
            row["input"] * rates.input
            + row["output"] * rates.output
            + row["cache_read"] * rates.cache_read
            + row["cache_write_5m"] * rates.cache_write_5m
            + row["cache_write_1h"] * rates.cache_write_1h
            + row["searches"] * self._data["web_search_usd"] * (1 - self.discount)
        )

    def _rates(self, model_id: str, when: float, prompt_tokens: int, modifiers: list[str]) -> Rates | None:
        model = models.parse(model_id)
        own = self._own_entry(model_id, model)
        entry = own or (model and self._listed_entry(model, when))
        if not entry:
            return None
        multiples = self._data["modifiers"]
        factor = (1 - self.discount) / 1e6
        if "fast" in modifiers:
            factor *= entry.get("fast", 1)
        if "batch" in modifiers:
            factor *= multiples["batch"]
        if "us" in modifiers and model and model.version >= _US_PREMIUM_FROM:
            factor *= multiples["us"]
        if model and model.regional and model.version >= _REGIONAL_PREMIUM_FROM and model_id not in self._own:
            factor *= multiples["regional"]
        threshold, on_input, on_output = entry.get("long", (0, 1, 1))
        if prompt_tokens <= threshold:
            on_input = on_output = 1
        scales = (on_input, on_output, on_input, on_input, on_input)
        return Rates(*(rate * scale * factor for rate, scale in zip(entry["rates"], scales)))

    def _listed_entry(self, model: models.Model, when: float) -> dict[str, Any] | None:
        name, day = models.price_name(model), time.strftime("%Y-%m-%d", time.gmtime(when))
        entries = (entry for entry in self._data["prices"] if name in entry["models"])
        return next((entry for entry in entries if day < entry.get("until", "9999")), None)

    def _own_entry(self, model_id: str, model: models.Model | None) -> dict[str, Any] | None:
        """The user's price for this very id, else for another spelling of the same version."""
        price = self._own.get(model_id)
        if price is None and model:
            same = (own for name, own in self._own.items() if models.same_version(name, model))
            price = next(same, None)
        if price is None:
            return None
        rates = [price[field] if field in price else price["input"] * _USUAL_MULTIPLES[field] for field in TOKEN_FIELDS]
        return {"rates": rates, "fast": price.get("fast", 1)}


def load() -> Prices:
    """The bundled prices with the user's additions from `config.toml`."""
    return Prices(config.get("prices.models"), config.get("prices.aliases"), config.get("prices.discount"))
