import pytest

from despachante.models.files.checksums import EMBEDDER
from despachante.models.files.hub import pull, source


@pytest.fixture(scope="session")
def hub_embedder():
    """Its folder. Each pull verifies 470 MB, so there is one for all the tests."""
    return pull(source(EMBEDDER))
