"""The bridge's HTTP face. A request's body is never logged."""

from collections.abc import Callable

from flask import Flask, Response, jsonify, request
from pydantic import ValidationError

from bridge import health, intake
from bridge.envelopes import Envelope
from bridge.inbox import Inbox, StoreError
from bridge.metrics import CONTENT_TYPE, EVENTS, exposition
from bridge.signatures import Signatures
from onrecord.errors import describe_problems
from onrecord.logs import log
from onrecord.settings import Settings

BODY_LIMIT = 1024 * 1024
_UNSIGNED = (
    "The signature is missing, wrong or over five minutes old. Check SLACK_SIGNING_SECRET and the clock."
)


def create_app(settings: Settings, inbox: Inbox, is_listening: Callable[[], bool] = lambda: True) -> Flask:
    app = Flask(__name__, static_folder=None)
    # A chunked body is cut at this length without an error, so the extra byte is what shows the excess.
    app.config["MAX_CONTENT_LENGTH"] = BODY_LIMIT + 1
    signatures = Signatures(settings)

    @app.post("/slack/events")
    def events() -> Response:
        body, headers = request.get_data(), request.headers
        if len(body) > BODY_LIMIT:
            return too_large()
        timestamp = headers.get("X-Slack-Request-Timestamp", "")
        if not signatures.are_valid(body, timestamp, headers.get("X-Slack-Signature", "")):
            return _refuse(401, "unsigned", _UNSIGNED)
        return _receive(body, settings, inbox)

    @app.errorhandler(413)
    def too_large(_: Exception | None = None) -> Response:
        return _refuse(413, "too-large", "The body is over 1 MiB.")

    @app.get("/healthz")
    def healthz() -> Response:
        return jsonify(status="ok")

    @app.get("/readyz")
    def readyz() -> tuple[Response, int]:
        readiness = health.readiness(settings, inbox, is_listening())
        return jsonify(readiness), 503 if readiness.status == "unhealthy" else 200

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(
            exposition(health.readiness(settings, inbox, is_listening())), content_type=CONTENT_TYPE
        )

    return app


def _receive(body: bytes, settings: Settings, inbox: Inbox) -> Response:
    try:
        envelope = Envelope.model_validate_json(body)
        if envelope.type == "url_verification":
            return jsonify(challenge=envelope.challenge)
        intake.accept(envelope, settings, inbox)
    except ValidationError as error:
        return _refuse(400, "malformed", f"This is not an event of Slack's: {describe_problems(error)}.")
    except StoreError:
        return _refuse(503, "not-stored", "The event could not be stored. Send it again.")
    return Response()


def _refuse(status: int, code: str, detail: str) -> Response:
    EVENTS.labels(code).inc()
    log.warning("request refused", extra={"code": code, "detail": detail})
    response = jsonify(error=code, detail=detail)
    response.status_code = status
    return response
