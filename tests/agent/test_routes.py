"""Answers from the team's websites, and from its code."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.rig.calls import Reply
from tests.rig.model import reply, use
from tests.rig.server import LoopbackServer

WEB_TOOLS = ["reply", "web_fetch", "web_search"]
PAGE = b"<title>Resetting</title><nav>Menu</nav><main><script>x()</script><p>Press <b>Reset</b></p></main>"


def classed(kind="support", confidence=0.99):
    return use("answer", kind=kind, confidence=confidence)


@pytest.fixture
def site(env):
    """The search API and the team's site at 127.0.0.1. The same server as localhost is another site."""

    def answer(method, target, headers, body):
        assert "authorization" not in headers
        server.seen.append(f"{headers['host'].partition(':')[0]}{target}")
        if target.startswith("/res/v1/web/search"):
            assert headers["x-subscription-token"] == "made-up-search-key"
            [query] = parse_qs(urlsplit(target).query)["q"]
            if len(query) > 400 or len(query.split()) > 50:
                return Reply(422, {"type": "ErrorResponse"})
            found = {"Billing": f"{server.url}/billing", "Elsewhere": f"{server.elsewhere}/page"}
            return Reply(
                200, {"web": {"results": [{"title": title, "url": url} for title, url in found.items()]}}
            )
        moves = {"/old": "/reset", "/away": f"{server.elsewhere}/reset", "/loop": "/loop"}
        if target in moves:
            return Reply(302, b"", {"Location": moves[target]})
        return Reply(200, PAGE, {"Content-Type": "text/html; charset=utf-8"})

    server = LoopbackServer(answer)
    server.seen, server.url, server.elsewhere = (
        [],
        f"http://127.0.0.1:{server.port}",
        f"http://localhost:{server.port}",
    )
    env |= {
        "ONRECORD_WEB_DOMAINS": "127.0.0.1",
        "ONRECORD_BRAVE_API_KEY": "made-up-search-key",
        "ONRECORD_BRAVE_API_URL": server.url,
    }
    yield server
    server.stop()


def test_a_support_question_has_only_the_web_and_ends_with_references(team, model, site, clone):
    model.script(classed())
    model.script(
        use("web_search", query="reset"), use("web_fetch", url=f"{site.url}/old"), reply("Press Reset.")
    )

    team.ask("how do I reset my password?")

    assert (model.runs[0].tools, model.runs[1].tools) == (["answer"], WEB_TOOLS)
    assert parse_qs(urlsplit(site.seen[0]).query)["q"] == ["reset site:127.0.0.1"]
    assert "Elsewhere" not in model.results[0]
    assert model.results[1] == "Press\nReset"
    assert team.heard() == [f"Press Reset.\n\n*References*\n\n• <{site.url}/reset|Resetting>"]


@pytest.mark.parametrize("query", ["reset", "a " * 99, "long" * 50])
def test_a_search_of_many_sites_keeps_within_braves_limits(team, model, site, env, query):
    domains = [*(f"help{number}.example.test" for number in range(20)), "127.0.0.1"]
    env["ONRECORD_WEB_DOMAINS"] = ",".join(domains)
    model.script(classed())
    model.script(use("web_search", query=query), reply("See Billing."))

    team.ask()

    asked = " ".join(parse_qs(urlsplit(each).query)["q"][0] for each in site.seen).split()
    assert [word.removeprefix("site:") for word in asked if word.startswith("site:")] == domains
    assert model.results[0].count("Billing") == 1


def test_no_request_goes_off_the_list_not_even_by_a_redirect(team, model, site):
    disguised = f"http://127.0.0.1@localhost:{site.port}/"
    urls = (
        f"{site.url}/away",
        f"{site.elsewhere}/reset",
        disguised,
        "file:///etc/hostname",
        f"{site.url}/loop",
    )
    model.script(classed())
    model.script(*(use("web_fetch", url=url) for url in urls), reply("I could not find it."))

    team.ask()

    assert len(model.results) == 6
    for result in model.results[:-1]:
        assert result.startswith("Error:")
    assert set(site.seen) == {"127.0.0.1/away", "127.0.0.1/loop"}


@pytest.mark.parametrize(
    "verdict", [classed(confidence=0.95), classed("engineering"), classed(confidence=7), 400, "Hm."]
)
def test_everything_else_goes_to_the_code_a_failed_classification_too(team, model, site, clone, verdict):
    model.script(verdict)
    model.script(reply("From the code."))

    team.ask()

    assert set(model.runs[1].tools) & set(WEB_TOOLS) == {"reply"}
    assert "grep" in model.runs[1].tools
    assert team.heard() == ["From the code."]


def test_the_previous_route_is_there_to_settle_a_follow_up(team, model, site):
    for step in (classed(), reply(), classed(), reply()):
        model.script(step)
    root = team.mention("how do I reset my password?")

    team.turn(root)
    team.turn(team.say("and on a phone?", root))

    assert [
        run.text.partition("The previous request: ")[2].partition("\n")[0] for run in model.runs[::2]
    ] == [
        "there was none",
        "support",
    ]
