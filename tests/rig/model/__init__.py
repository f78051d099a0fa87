"""A scripted model behind the three wire formats that the engines speak."""

import json
import ssl
from bisect import bisect_left
from dataclasses import dataclass, field

from tests.rig.calls import Reply
from tests.rig.model import wire
from tests.rig.server import LoopbackServer

KEY = "made-up-model-key"
HANDOFF_KEY = "made-up-key-" * 3
# The names that the docs suggest: an engine's own tools depend on the name.
MODELS = {
    "pydantic-ai": "openai-chat:scripted",
    "claude": "claude-sonnet-5-5",
    "codex": "gpt-6.1-sol",
    "pi": "openai-chat:scripted",
    "copilot": "copilot:claude-sonnet-5.5",
}


@dataclass
class Use:
    """A step of a script: the model calls a tool."""

    tool: str
    arguments: dict = field(default_factory=dict)


def use(tool, **arguments):
    return Use(tool, arguments)


def reply(text="Done.", **more):
    return use("reply", text=text, **more)


TWO_BUGS = (
    use("create_issue", title="Login fails on Safari", body="Since the deploy."),
    use("create_issue", title="Logout hangs", body="For a minute."),
    reply("Two bugs it is."),
)


class FakeModel:
    """`script(*steps)` queues what one run of an engine does. A run with no script left repeats the last one.

    A step is a Use, final text, an HTTP status, or a function of the request that gives one of those.
    """

    def __init__(self):
        self.requests = []
        # What each response is said to have used: all its tokens, and those of them that were cached.
        self.usage = lambda request: (100, 0)
        self._scripts, self._steps, self._run = [], [], []
        self._server = LoopbackServer(self._answer)
        self.port = self._server.port

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.stop()

    def settings_for(self, engine):
        url = f"http://127.0.0.1:{self.port}{'' if engine == 'claude' else '/v1'}"
        names = ("ONRECORD_ENGINE", "ONRECORD_MODEL", "ONRECORD_MODEL_BASE_URL", "ONRECORD_MODEL_API_KEY")
        values = (engine, MODELS[engine], url, KEY)
        return {**dict(zip(names, values, strict=True)), "ONRECORD_HANDOFF_KEY": HANDOFF_KEY}

    def count_tokens_by_size(self):
        """What repeats the last request's start is cached, if that is asked for."""

        def usage(request):
            before = self.requests[-2].text if request.asks_for_caching and request.results else ""
            return tokens_in(len(request.text)) + 10, tokens_in(_shared_start(before, request.text))

        self.usage = usage

    def script(self, *steps):
        self._scripts.append(steps)

    def instead(self, *steps):
        """In place of whatever is queued."""
        self._scripts = [steps]

    @property
    def runs(self):
        """The first request of each."""
        return [request for request in self.requests if not request.results]

    @property
    def results(self):
        """What the tools returned in the latest run."""
        return self.requests[-1].results

    def _answer(self, method, target, headers, body):
        if KEY not in f"{headers.get('authorization')} {headers.get('x-api-key')}":
            return Reply(401, {"error": {"type": "authentication_error", "message": "Wrong key"}})
        if (form := wire.FORMS.get(target.partition("?")[0])) is None:
            return Reply(404, {})
        request = form.read(json.loads(body))
        self.requests.append(request)
        if not request.results and self._scripts:
            self._steps = self._scripts.pop(0)
        step = self._steps[len(request.results)] if len(request.results) < len(self._steps) else "Finished."
        step = step(request) if callable(step) else step
        if isinstance(step, int):
            # Pi waits and tries again if an error holds `api_error`, or a number such as 500.
            quoted = request.text.rpartition("# The requests")[2][:200]
            return Reply(
                step, {"error": {"type": "invalid_request", "message": quoted}}, {"Retry-After-Ms": 1}
            )
        return form.write(request, step, *self.usage(request))


def tokens_in(characters):
    return int(characters / 3.6)


def _shared_start(one, other):
    return bisect_left(range(len(one) + 1), True, key=lambda end: not other.startswith(one[:end])) - 1


def run_engines_in_process(monkeypatch):
    from actions.model import child, worker

    monkeypatch.setattr(child, "run", lambda job, *_: worker.work(job))
    # The scripted model needs no certificates, and each client would spend 40 ms on loading them.
    monkeypatch.setattr("httpcore2.default_ssl_context", lambda **_: ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
