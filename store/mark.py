"""The mark that authentication has been on. It is a file, so that it outlives an emptied or replaced database."""

import logging
from dataclasses import dataclass

from despachante.settings import MARK, Settings

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Mark:
    settings: Settings

    def is_set(self) -> bool:
        try:
            return (self.settings.data_dir / MARK).exists()
        except OSError:  # it may be there
            return True

    def set(self) -> None:
        if not self.is_set() and not (path := self.settings.data_file(MARK)).exists():
            cure = "Set DESPACHANTE_AUTHENTICATION=required."
            logger.warning("%s can't be written, so an emptied database would turn authentication off. %s", path, cure)
