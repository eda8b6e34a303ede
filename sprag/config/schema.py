"""What `config.toml` may hold. A key left out keeps its value from `defaults.py`."""

from typing import Annotated, Literal, Optional

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from sprag.config.defaults import NOTICES

Rate = Annotated[float, Field(ge=0, allow_inf_nan=False)]


def _known_notice(name: str) -> str:
    if name not in NOTICES:
        raise ValueError(" | ".join(NOTICES))
    return name


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class ModelPrice(Section):
    """USD per million tokens."""

    input: Rate
    output: Rate
    cache_read: Optional[Rate] = None
    cache_write_5m: Optional[Rate] = None
    cache_write_1h: Optional[Rate] = None
    fast: Optional[Annotated[float, Field(ge=1, allow_inf_nan=False)]] = None


class Prices(Section):
    discount: Optional[Annotated[float, Field(ge=0, lt=1)]] = None
    aliases: Optional[dict[str, str]] = None
    models: Optional[dict[str, ModelPrice]] = None


class Notices(Section):
    off: Optional[list[Annotated[str, AfterValidator(_known_notice)]]] = None


class Packages(Section):
    download: Optional[bool] = None


class Statusline(Section):
    icons: Optional[bool] = None
    verbose: Optional[bool] = None
    timer: Optional[bool] = None
    color: Optional[bool] = None
    window_hours: Optional[Annotated[int, Field(ge=1, le=24 * 366)]] = None
    segments: Optional[list[str]] = None
    ttl: Optional[Literal["auto", "5m", "1h"]] = None
    monthly_budget_usd: Optional[Annotated[float, Field(gt=0, allow_inf_nan=False)]] = None


class Switch(Section):
    enabled: Optional[bool] = None


class Harness(Switch):
    gate: Optional[bool] = None
    off: Optional[list[Literal["ratchet", "evidence", "plan-verify", "structured", "safe-path"]]] = None


class Korean(Switch):
    lint: Optional[Literal["block", "warn", "off"]] = None
    scope: Optional[Literal["prose", "all"]] = None
    allow: Optional[list[Annotated[str, Field(min_length=1)]]] = None


class Config(Section):
    language: Optional[Literal["en", "ko"]] = None
    notices: Optional[Notices] = None
    packages: Optional[Packages] = None
    prices: Optional[Prices] = None
    statusline: Optional[Statusline] = None
    compact_window: Optional[Switch] = None
    harness: Optional[Harness] = None
    routing: Optional[Switch] = None
    doc2md: Optional[Switch] = None
    korean: Optional[Korean] = None
