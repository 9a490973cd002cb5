import pytest


@pytest.fixture(scope="module")
def client(serving, shared_models):
    with serving() as client:
        yield client
