"""All that the segments may know: the host's payload first, then what the hooks left, then the transcript's tail."""

from __future__ import annotations

import os

from sprag import clock, config, messages
from sprag.harness import state as harness
from sprag.host import compaction, project, settings
from sprag.pricing import CACHE_SECONDS, recent
from sprag.ratchet import state as ratchet
from sprag.routing import state as routing
from sprag.statusline import fill, payload, state
from sprag.statusline.payload import Fields
from sprag.tune import state as tune

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from sprag.host.kept import Value
    from sprag.pricing.prices import Rates

_CLOCK_SLACK = 2 * clock.MINUTE
_FADING = {"5m": clock.MINUTE, "1h": 6 * clock.MINUTE}
_PROVIDERS = ("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY")


class Options:
    """How to draw: the saved mode, which flags may then change."""

    def __init__(self) -> None:
        self.icons: bool = config.get("statusline.icons")
        self.verbose: bool = config.get("statusline.verbose")
        self.timer: bool = config.get("statusline.timer")
        self.color: bool = config.get("statusline.color")
        self.segments: list[str] = config.get("statusline.segments")


class View:
    def __init__(self, given: Fields, options: Options, now: float) -> None:
        self.options, self.now, self.language = options, now, config.language()
        self._given = given
        self._recent: recent.Recent | None = None
        self._session = given.text("session_id")
        places = (given.part("workspace").path("project_dir"), os.environ.get("CLAUDE_PROJECT_DIR"), given.path("cwd"))
        directory = next(filter(None, places), os.curdir)
        self._read_limits()
        self.subscriber = any(map(given.part("rate_limits").part, ("five_hour", "seven_day")))
        self.activity = self._of_session(state.ACTIVITY)
        self.totals = Fields(state.TOTALS.read())
        self.budget_usd: float | None = config.get("statusline.monthly_budget_usd")
        layers = settings.in_force(directory)
        self.plugin_disabled = settings.plugin_disabled(layers)
        self._read_context(layers)
        self._read_cache()
        self._read_chips(directory)

    def say(self, key: str, **values: object) -> str:
        return messages.translate(self.language, f"statusline.{key}", **values)

    def leave_for_hooks(self) -> None:
        """Hooks are given neither limits nor context size. Writes only what has changed."""
        for name, course in self._new_courses.items():
            state.COURSE.of(name).write(course)
        if not self._session:
            return
        if self._own_limits and self._own_limits != self._of_session(state.OWN_LIMITS).raw:
            state.OWN_LIMITS.of(self._session).write(self._own_limits)
        if self.limits:
            before = self._of_session(state.LIMITS).raw
            if (merged := {**before, **self.limits}) != before:
                state.LIMITS.of(self._session).write(merged)
        if self._host_reported:
            reading = {
                "tokens": self.tokens,
                "window": self.window,
                "model_window": self._largest,
                "model": self.model,
                "percent": self.context_percent,
            }
            if not reading.items() <= self._of_session(state.CONTEXT).raw.items():
                offset = recent.size_of(self._given.path("transcript_path"))
                state.CONTEXT.of(self._session).write({**reading, "offset": offset})

    def _of_session(self, kept: Value[Any]) -> Fields:
        return Fields(kept.of(self._session).read() if self._session else None)

    def _tail(self) -> recent.Recent:
        self._recent = self._recent or recent.read(self._given.path("transcript_path"))
        return self._recent

    def _just_compacted(self) -> bool:
        return self._tail().compacted and not self._tail().tokens

    def _read_limits(self) -> None:
        self._own_limits = payload.limits(self._given.part("rate_limits"), self.now)
        self.limits = dict(self._own_limits)
        self.forecasts: dict[str, float] = {}
        self._new_courses: dict[str, state.Course] = {}
        if not self.limits:
            return
        from sprag.statusline import pace

        earlier = self._of_session(state.OWN_LIMITS).raw
        for name in pace.WINDOWS.keys() & self.limits.keys():
            known = payload.course(Fields(state.COURSE.of(name).read()), self.now)
            course = pace.follow(known, self.limits[name], earlier.get(name), self.now)
            self.limits[name] = pace.newest(course, self.limits[name], self.now)
            if course and course is not known:
                self._new_courses[name] = course
            is_current = course and pace.is_same_window(course, self.limits[name])
            if course and is_current and (moment := pace.reached_at(name, course, self.now)):
                self.forecasts[name] = moment

    def _read_context(self, layers: compaction.Layers) -> None:
        reported = self._given.part("context_window")
        tokens, percent = payload.context_tokens(reported), reported.number("used_percentage", 0, 100)
        if tokens and tokens == self._of_session(state.OUTDATED_CONTEXT).number("tokens") and self._just_compacted():
            tokens = percent = None  # some hosts repeat the size from before a compaction
        self._host_reported = bool(tokens or percent)
        self.tokens = tokens or self._tail().tokens
        self.model = self._given.part("model").text("id") or self._tail().model
        self._largest = int(
            reported.number("context_window_size", 1000) or fill.model_window(self.model, layers, self.tokens or 0)
        )
        configured = compaction.effective(layers, self.model, self._largest)
        self.window = fill.window_in_use(configured.tokens, self._largest, tokens, percent)
        self.context_percent = percent or (100 * self.tokens / self.window if self.tokens else None)
        too_large = configured.too_large and self.window > compaction.WARN_ABOVE
        self.window_too_large = too_large and config.get("compact_window.enabled")

    def _read_cache(self) -> None:
        cache = self._given.part("prompt_cache")
        self.hit_rate = cache.number("hit_ratio", 0, 1)
        self.requests = cache.number("requests")
        if self.hit_rate is None:
            self.hit_rate, self.requests = self.activity.number("hit_rate", 0, 1), self.activity.number("requests")
        if self.hit_rate is None:
            self.hit_rate = self._tail().hit_rate
        self.host_saw_no_miss = cache.number("misses") == 0
        self.missed_at = cache.time("last_miss_at", self.now + _CLOCK_SLACK)
        self.miss_causes = [cause for cause in cache.part("last_miss_cause").items("causes") if isinstance(cause, str)]
        self.recache_tokens = cache.number("recache_tokens_if_cold", 1) or self.tokens
        self.ttl = cache.text("ttl") if cache.text("ttl") in CACHE_SECONDS else self._likely_ttl()
        self.cache_left = self._seconds_left(cache)
        self.cache_fading = self.cache_left is not None and self.cache_left <= _FADING[self.ttl]
        self.rates = self._next_rates() if self.cache_fading else None

    def _next_rates(self) -> Rates | None:
        from sprag.pricing import prices

        modifiers = "fast" if self._given.raw.get("fast_mode") is True else ""
        return prices.load().rates(self.model, self.now, int(self.recache_tokens or 0), modifiers)

    def _likely_ttl(self) -> str:
        chosen: str = config.get("statusline.ttl")
        if chosen != "auto":
            return chosen
        address = os.environ.get("ANTHROPIC_BASE_URL", "")
        gateway = (address and "//api.anthropic.com" not in address) or any(map(os.environ.get, _PROVIDERS))
        return self._tail().ttl or ("5m" if gateway else "1h")

    def _seconds_left(self, cache: Fields) -> float | None:
        """Zero once the cache is cold, and None where nothing is cached."""
        lifetime = CACHE_SECONDS[self.ttl]
        if cache.raw.get("caching_observed") is False:
            return None
        if cache.raw.get("warm") is False:
            return 0
        expires = cache.time("expires_at", self.now + clock.HOUR + _CLOCK_SLACK)
        if expires is None:
            latest = self._tail()
            if latest.time is None or not latest.cached or latest.time > self.now + _CLOCK_SLACK:
                return None
            expires = latest.time + lifetime
        return max(0, min(lifetime, expires - self.now))

    def _read_chips(self, directory: str) -> None:
        key = project.key(project.root(os.path.abspath(directory)))
        routes = Fields(routing.CHIP.read())

        def here(name: str) -> list[Fields]:
            return [entry for entry in map(Fields, routes.items(name)) if entry.raw.get("project") in (None, key)]

        self.harness_on: bool = config.get("harness.enabled")
        self.harness = self._of_session(harness.CHIP)
        self.ratchet = Fields(ratchet.CHIP.of(key).read())
        self.routing_usd, self.tuning_usd = routes.usd("saved_low_usd"), tune.saved_low_usd()
        self.route_candidates, self.suspended_rules = here("candidates"), here("suspended")
