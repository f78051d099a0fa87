"""Prometheus metrics. Counters are this process's; gauges describe the inbox, which replicas share."""

from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, generate_latest

from bridge.health import Readiness
from onrecord.core.logs import log

_COUNTERS = CollectorRegistry()
_EVENTS = Counter("onrecord_events", "Events received, by outcome.", ["outcome"], registry=_COUNTERS)
STEPS = Counter("onrecord_steps", "Triggers moved on, by new state.", ["state", "code"], registry=_COUNTERS)


@cache  # Looking a label up takes a tenth of an ack's time.
def events_with(outcome: str) -> Counter:
    return _EVENTS.labels(outcome)


def note_refusal(code: str, detail: str) -> None:
    events_with(code).inc()
    log.warning("request refused", extra={"code": code, "detail": detail})


def exposition(readiness: Readiness) -> bytes:
    gauges = CollectorRegistry()
    writable = Gauge("onrecord_store_writable", "1 if events can be stored.", registry=gauges)
    writable.set(readiness.status != "unhealthy")
    if (age := readiness.oldest_age_seconds) is not None:
        Gauge("onrecord_oldest_age_seconds", "Of the oldest undelivered trigger.", registry=gauges).set(age)
    triggers = Gauge("onrecord_triggers", "Unfinished and failed triggers.", ["state"], registry=gauges)
    for state, count in readiness.triggers.items():
        triggers.labels(state).set(count)
    return generate_latest(_COUNTERS) + generate_latest(gauges)
