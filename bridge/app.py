"""The bridge's HTTP face."""

from collections.abc import Callable

from flask import Flask, Response, jsonify

from bridge import health
from bridge.events import Events
from bridge.inbox import Inbox
from bridge.metrics import CONTENT_TYPE, exposition
from onrecord.settings import Settings


def create_app(settings: Settings, inbox: Inbox, is_listening: Callable[[], bool] = lambda: True) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.wsgi_app = Events(app.wsgi_app, settings, inbox)  # type: ignore[method-assign]

    @app.get("/healthz")
    def healthz() -> Response:
        return jsonify(status="ok")

    @app.get("/readyz")
    def readyz() -> tuple[Response, int]:
        readiness = health.readiness(settings, inbox, is_listening())
        return jsonify(readiness), 503 if readiness.status == "unhealthy" else 200

    @app.get("/metrics")
    def metrics() -> Response:
        readiness = health.readiness(settings, inbox, is_listening())
        return Response(exposition(readiness), content_type=CONTENT_TYPE)

    return app
