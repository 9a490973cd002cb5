import openai
import pytest


@pytest.fixture(scope="module")
def client(serving, shared_models):
    with serving() as client:
        yield client


@pytest.fixture(scope="module")
def sdk(client):
    with openai.OpenAI(base_url=str(client.base_url.join("/v1")), api_key="unused", max_retries=0) as sdk:
        yield sdk
