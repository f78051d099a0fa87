"""The bridge's Flask app and its routes."""

from collections.abc import Callable

from flask import Flask, Response, jsonify
from prometheus_client import CONTENT_TYPE_LATEST

from bridge import health
from bridge.metrics import exposition
from bridge.receive.events import Events
from bridge.receive.ingest import Ingest


def create_app(
    ingest: Ingest,
    is_listening: Callable[[], bool] = lambda: True,
    *,
    unread: Callable[[], int] = lambda: 0,
    reasons: Callable[[], list[str]] = list,
) -> Flask:
    def check() -> health.Readiness:
        return health.readiness(ingest.settings, ingest.inbox, is_listening(), unread(), reasons())

    app = Flask(__name__, static_folder=None)
    app.wsgi_app = Events(app.wsgi_app, ingest)  # type: ignore[method-assign]

    @app.get("/healthz")
    def healthz() -> Response:
        return jsonify(status="ok")

    @app.get("/readyz")
    def readyz() -> tuple[Response, int]:
        readiness = check()
        return jsonify(readiness), 503 if readiness.status == "unhealthy" else 200

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(exposition(check()), content_type=CONTENT_TYPE_LATEST)

    return app
