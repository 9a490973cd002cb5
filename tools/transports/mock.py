"""A tool that answers with a reply written in its catalog."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from despachante.tools.results import ToolResult
from despachante.tools.tool import Delivery, Transport


@dataclass(frozen=True)
class Mock(Transport):
    reply: Any
    stands_for: Transport
    simulated = True

    def send(self, delivery: Delivery) -> ToolResult:
        return ToolResult(data=deepcopy(self.reply), sent=False, simulated=True)

    @property
    def real(self) -> Transport:
        return self.stands_for
