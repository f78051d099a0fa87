import pytest

from onrecord.markup.for_github import github_inline, github_markdown, github_title
from onrecord.markup.for_slack import slack_text
from onrecord.markup.redaction import redact
from tests.onrecord.markup.hostile_text import FRAGMENTS, UNSEEN, hostile_texts

# All made up, and put together here so that no scanner takes them for real ones.
BODY = "Ab1Cd2Ef3Gh4Ij5Kl6Mn7Op8Qr9St0Uv1Wx2"
JWT = f"eyJ{BODY}.eyJ{BODY}.{BODY}-_x"
BEGIN, END = (f"-----{edge} RSA PRIVATE KEY-----" for edge in ("BEGIN", "END"))
TOKENS = [
    *(prefix + BODY for prefix in ("xoxb-12-34-", "xoxe.xoxp-1-", "xapp-1-A1-", "ghp_", "github_pat_11_")),
    *(prefix + BODY for prefix in ("sk-", "sk-ant-api03-", "sk-proj-", "AIza", "hf_", "sk_live_")),
    "AKIA" + "A1" * 8,
    f"ghs_12345_{JWT}",
    JWT,
    f"https://hooks.slack.com/services/T1/B1/{BODY}",
    f"{BEGIN}\n{BODY}\n\n{BODY}==\n{END}",
    f"{BEGIN}\\n{BODY}\\n{END}",
    f"{BEGIN}\n{BODY}\n{BODY}",
    f"{BODY}\n{BODY}\nQ==\n{END}",
]


@pytest.mark.parametrize("token", TOKENS)
def test_tokens_and_keys_go_and_their_surroundings_stay(token):
    assert redact(f"use {token}, then retry") == "use [redacted], then retry"


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("password: {}", "swordfish"),
        ("the password is {}, sorry", "hunter2"),
        ("The wifi password is {}.", "swordfish"),
        ("**Password:** {} for now", "hunter2"),
        ('{{"password": "{}"}}', "correct horse"),
        ("DB_PASSWORD={} ./run", "abc"),
        ("AWS_SECRET_ACCESS_KEY = {}", BODY * 5),
        ("https://e.com/?token={}&page=2", BODY),
        ("token: https://e.com/?password={}", "hunter2"),
        ("postgres://{}@db.internal/app", "sam:p@ss"),
        ("Authorization: Basic {}", "c2FtOnB3ZA=="),
        ("-H 'x: Bearer {}'", BODY),
    ],
)
def test_values_that_are_named_as_secret_go(form, value):
    assert redact(form.format(value)) == form.format("[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        "the password reset is broken",
        "token: expired",
        "The password is wrong.",
        "the password is stored in the vault",
        "password: ask Sam",
        "the secret is consistency",
        "max_tokens: 100000000",
        "token: ${{ secrets.GITHUB_TOKEN }}",
        'password = os.environ["PASSWORD"]',
        "use a Bearer authentication header, or an xoxb-style token",
        "the task-abcdefghijklmnopqrstuvwxyz branch",
        "ssh://git@github.com/o/r and http://localhost:8000/@sam",
        f"commit {'a1' * 20}",
    ],
)
def test_talk_about_secrets_is_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize("start", ["ghp\\_", "ghp&#95;", "ghp&lowbar;", "g\u200bhp_", "ghp%5F"])
def test_a_disguised_token_goes(start):
    assert redact(f"a\\_b {start}{BODY} &amp;") == "a\\_b [redacted] &amp;"


def test_known_values_go_even_if_they_overlap():
    assert redact("a plum-tree-house b", ["plum-tree", "tree-house\n", ""]) == "a [redacted] b"


def test_redacting_twice_changes_nothing():
    fragments = [*FRAGMENTS[:40], *UNSEEN, *TOKENS, *["password: ", "token=", "act", "[redacted]"] * 5]
    for text in hostile_texts(1000, fragments):
        once = redact(text, ["act"])
        assert redact(once, ["act"]) == once, text


@pytest.mark.parametrize(
    "markdown",
    [
        f"ghp_{BODY[:5]}**{BODY[5:]}**",
        f"`ghp_{BODY}`",
        f"```\nghp_{BODY}\n```",
        f"```ghp_{BODY}\n```",
        f"[x](https://e.com/ghp&#95;{BODY})",
        f"![x](https://sam:{BODY}@e.com/)",
        f"**password**: `{BODY}`",
        f"> {BEGIN}\n>\n> {BODY}",
        f"|a|\n|-|\n|ghp\\_{BODY}|",
    ],
)
def test_no_markup_gets_a_secret_past_a_converter(markdown):
    for result in (github_markdown(markdown), slack_text(markdown, limit=999, trusted_host=bool)):
        assert "[redacted]" in result
        assert BODY[-10:] not in result


@pytest.mark.parametrize("convert", [github_markdown, github_inline, github_title])
def test_a_known_value_goes_even_if_it_looks_like_markup(convert):
    assert convert("it is a*b*c", secrets=iter(["a*b*c"])) == "it is [redacted]"
