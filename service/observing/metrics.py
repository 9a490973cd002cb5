"""Prometheus metrics. No label names a caller or a tool, so reading them needs no role."""

import os
from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, multiprocess, values


class Metrics:
    def __init__(self, shared: Path | None = None) -> None:
        """Workers count in a `shared` folder, so that any of them gives the figures of all."""
        self.registry = own = CollectorRegistry()
        if shared:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(shared)
            values.ValueClass = values.get_value_class()  # type: ignore[no-untyped-call]
            multiprocess.MultiProcessCollector(self.registry)  # type: ignore[no-untyped-call]
            own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.requests = Counter("despachante_requests", "HTTP requests.", ["route", "code"], registry=own)
        self.seconds = Histogram("despachante_request_seconds", "Time to answer.", ["route"], registry=own)
        self.outcomes = Counter("despachante_outcomes", "Commands, by status.", ["route", "status"], registry=own)
        self.in_progress = Gauge(
            "despachante_requests_in_progress", "Requests being worked on.", registry=own, multiprocess_mode="sum"
        )
        self.ready = Gauge("despachante_ready", "1 once the models are loaded.", registry=own, multiprocess_mode="min")
