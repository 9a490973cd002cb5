"""Requests made from the service's own specification, valid and not."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

OPERATIONS = [
    "GET /",
    "GET /ready",
    "GET /metrics",
    "GET /llm_api",
    "GET /v1/tools",
    "GET /v1/models",
    "GET /v1/models/{model}",
    "POST /v1/interpret",
    "POST /v1/commands",
    "POST /v1/chat/completions",
    "POST /v1/responses",
]


@pytest.fixture(scope="module")
def spec(client):
    return schemathesis.openapi.from_dict(client.get("/openapi.json").json())


def test_every_operation_is_tried(spec):
    assert {found.ok().label for found in spec.get_all_operations()} == set(OPERATIONS)


@pytest.mark.parametrize("label", OPERATIONS)
def test_no_request_gets_a_server_error_or_an_undocumented_reply(client, spec, label):
    method, path = label.split()
    operation = spec[path][method]
    modes = list(GenerationMode) if method == "POST" or path == "/llm_api" else [GenerationMode.POSITIVE]
    checks = [not_a_server_error, content_type_conformance, response_schema_conformance]

    @settings(
        max_examples=25 if len(modes) > 1 else 2,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of(operation.as_strategy(generation_mode=mode) for mode in modes))
    def send(case):
        case.validate_response(case.call(base_url=str(client.base_url), timeout=120), checks=checks)

    send()
