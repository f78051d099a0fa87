"""Outside the tests a new connection costs a TLS handshake, which plain HTTP on loopback hides."""

import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from slack_sdk import WebClient

from onrecord.core.errors import Unavailable
from onrecord.network.retry import RetryPolicy
from onrecord.services import Services
from onrecord.settings import Settings
from onrecord.slack import client
from tests.rig import need
from tests.rig.hub import MOBILE
from tests.rig.stepped_bridge import settings_of


def test_an_intake_connects_to_github_once(team, github):
    team.file()

    assert github.connections_accepted == 1


@pytest.mark.graphql
def test_an_apps_writes_and_queries_keep_their_connections(hub, github):
    github.add_issue("Login fails", repo=MOBILE)
    ours = Services(settings_of(hub.env)).github(MOBILE).client
    counts = []

    for _ in range(2):
        ours.send("POST", f"/repos/{MOBILE}/issues/1/comments", {"body": "Seen"})
        ours.query('query { repository(owner: "acme", name: "mobile") { id } }')
        counts.append(github.connections_accepted)

    assert counts[0] == counts[1]


class Ok(BaseHTTPRequestHandler):
    def do_POST(self):
        self.wfile.write(b'HTTP/1.0 200 OK\r\n\r\n{"ok": true}')


@pytest.fixture
def slack_over_tls(tmp_path):
    """Gives a function that makes one call with a new client. The certificate is cert.pem."""
    making = "req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=made-up"
    subprocess.run([need("openssl"), *making.split(), "-addext", "subjectAltName=IP:127.0.0.1"], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert.pem", "key.pem")
    with HTTPServer(("127.0.0.1", 0), Ok) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings = Settings(slack_api_url=f"https://127.0.0.1:{server.server_port}", slack_bot_token="dummy")
        yield lambda: client.SlackClient(settings, RetryPolicy()).read(WebClient.auth_test)
        server.shutdown()
    client._tls_context.cache_clear()


def test_the_trusted_certificates_are_read_once_for_all_calls_to_slack(slack_over_tls, tmp_path, monkeypatch):
    client._tls_context.cache_clear()
    monkeypatch.setenv("SSL_CERT_FILE", "cert.pem")
    slack_over_tls()
    (tmp_path / "cert.pem").unlink()

    assert slack_over_tls() == {"ok": True}


def test_a_slack_that_nobody_vouches_for_gets_no_token(slack_over_tls):
    with pytest.raises(Unavailable):
        slack_over_tls()
