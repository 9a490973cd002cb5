"""Prometheus metrics. No label names a caller or a tool, so reading them needs no role."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.requests = Counter("despachante_requests", "HTTP requests.", ["route", "code"], registry=own)
        self.seconds = Histogram("despachante_request_seconds", "Time to answer.", ["route"], registry=own)
        self.outcomes = Counter("despachante_outcomes", "Commands, by status.", ["route", "status"], registry=own)
        self.in_progress = Gauge("despachante_requests_in_progress", "Requests being worked on.", registry=own)
        self.ready = Gauge("despachante_ready", "1 once the models are loaded.", registry=own)
