"""The current time. SPRAG_NOW (epoch seconds) fixes it, for reproducible output."""

import os
import time

MINUTE = 60
HOUR = 3600
DAY = 86400


def now() -> float:
    try:
        return float(os.environ["SPRAG_NOW"])
    except (KeyError, ValueError):
        return time.time()


def local_day(timestamp: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(timestamp))


def local_minute(timestamp: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(timestamp))
