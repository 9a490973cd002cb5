"""What a load balancer and a monitor ask. None of it needs a credential."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from despachante.service.native.routes import Running
from despachante.service.state.runtime import DEMO_NOTICE
from despachante.service.state.storage import Stored
from despachante.service.web.bodies import Refusal

router = APIRouter(responses={403: {"model": Refusal}, 503: {"model": Refusal}})


@router.get("/")
async def alive(runtime: Running) -> dict[str, str | bool]:
    demo = not runtime.settings.catalog
    return {"status": "alive", "demo": demo, "message": DEMO_NOTICE if demo else "Despachante is running."}


@router.get("/ready")
def ready(runtime: Running, storage: Stored) -> dict[str, str]:
    """200 once the models are loaded, and while the database can be read and written."""
    runtime.agent()
    storage.check()
    return {"status": "ready"}


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(runtime: Running) -> Response:
    """In Prometheus's text format."""
    return Response(generate_latest(runtime.metrics.registry), media_type=CONTENT_TYPE_LATEST)
