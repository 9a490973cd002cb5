import pytest

from despachante.store.database import open_database


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    return request.getfixturevalue("postgres_url") if request.param == "postgresql" else None


@pytest.fixture
def engine(tmp_path, database_url):
    with open_database(tmp_path / "100% new", database_url) as engine:
        yield engine
