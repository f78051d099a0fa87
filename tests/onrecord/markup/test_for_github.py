import re
from itertools import cycle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onrecord.markup.for_github import github_inline, github_markdown, github_title
from onrecord.markup.references import Reference
from tests.onrecord.markup.hostile_text import FRAGMENTS, LIVE, Page, hostile_texts

ISSUE = "https://github.com/acme/app/issues/12"
REFERENCES = {"aw_one": Reference("#12", ISSUE)}
HARMLESS_TAGS = {
    "p",
    "a",
    "em",
    "strong",
    "del",
    "code",
    "pre",
    "blockquote",
    "ul",
    "ol",
    "li",
    "input",
    "hr",
}
HARMLESS_TAGS |= {"table", "thead", "tbody", "tr", "th", "td", *(f"h{level}" for level in range(1, 7))}


@pytest.mark.parametrize(
    "markdown",
    [
        "# Title\n\n**bold**, *italic*, ***both***, ~~gone~~ and `code`\nnext line\n\n---",
        "- [ ] one\n- [x] two\n  1. inner\n  2. more\n\n3) loose\n\n4) list",
        "> [!NOTE]\n> quoted\n>\n> ```python\n> @decorator  # 1\n> ```",
        "| a | b |\n| :-- | --: |\n| `x\\|y` | [**z** z](https://e.com/?a=1&b=2) |",
        "sam@example.com, snake_case, react@18, $5 or $10, C# and https://e.com/a_b#top.",
        "https://acme.slack.com/archives/C1/p1700000000000100?thread_ts=1700000000.000100&cid=C1",
    ],
)
def test_harmless_markdown_is_unchanged(markdown):
    assert github_markdown(markdown) == markdown


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("ask @sam or @acme/team.", "ask `@sam` or `@acme/team`."),
        ("\\@sam &#64;sam @\u200bsam", "`@sam` `@sam` `@sam`"),
        ("@**sam** a**@sam**", "`@`**sam** a\\*\\*`@sam`\\*\\*"),
        ("fixes #1, GH-2, other/repo#5, \\#6", "fixes `#1`, `GH-2`, `other/repo#5`, `#6`"),
        ("https://github.com/o/r/issues/6", "<https://redirect.github.com/o/r/issues/6>"),
        ("[x](http://WWW.github.com./o/r/pull/6#c)", "[x](https://redirect.github.com/o/r/pull/6#c)"),
        ("www.github.com/o/r/discussions/6", "<https://redirect.github.com/o/r/discussions/6>"),
        ("https://e.com/@sam/__init__.py#1", "<https://e.com/@sam/__init__.py#1>"),
        ("<!-- key --></details>", "&lt;!-- key -->&lt;/details>"),
        ("![cat](https://e.com/c.png)", "[cat](https://e.com/c.png)"),
        ("wow\\![x](https://e.com)", "wow\\![x](https://e.com)"),
        ('[x](https://e.com "hidden")', "[x](https://e.com)"),
        ("[](https://e.com/a) [&#8203; ](https://e.com/b)", "https://e.com/a https://e.com/b"),
        ("[x][1]\n\n[1]: https://e.com", "[x](https://e.com)"),
        ("[note]: https://e.com 'unused'", "\\[note\\]: https://e.com 'unused'"),
        ("a[^1]\n\n[^1]: note", "a\\[^1\\]\n\n\\[^1\\]: note"),
        ("$\\phantom{x}$", "`$\\phantom{x}$`"),
        ("```math\nx\n```", "```text\nx\n```"),
        ("```unseen words\nx", "```\nunseen words\nx\n```"),
        ("[x](javascript:alert(1))", "\\[x\\](javascript:alert(1))"),
    ],
)
def test_what_would_act_or_hide_is_shown_instead(markdown, expected):
    assert github_markdown(markdown) == expected


def test_issue_links_on_another_server_become_code():
    url = "https://git.example.com/o/r/issues/6"
    result = github_markdown(f"{url} [x]({url})", server_url="https://git.example.com")
    assert result == f"`{url}` x (`{url}`)"


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("see #AW_one, not `#aw_one` or #aw_other", f"see [#12]({ISSUE}), not `#aw_one` or #aw_other"),
        ("[the bug](#aw_one)", f"[the bug]({ISSUE})"),
        ("[a](#aw_one)fixes #aw_one", f"[a]({ISSUE})fixes → [#12]({ISSUE})"),
        ("Fixes #aw_one", f"Fixes → [#12]({ISSUE})"),
        ("**closes**: [it](#aw_one)", f"**closes**: → [it]({ISSUE})"),
    ],
)
def test_a_temporary_id_is_a_live_link_that_closes_nothing(markdown, expected):
    assert github_markdown(markdown, references=REFERENCES) == expected


def test_a_reference_without_a_url_shows_its_label():
    assert github_markdown("see #aw_one", references={"aw_one": Reference("the bug", "")}) == "see the bug"


@pytest.mark.parametrize("opener", ["> ", "- ", "1. ", "[", "![", "*a "])
def test_deeply_nested_text_survives(opener):
    page = Page(github_markdown(opener * 500 + "needle @sam" + "](https://e.com)" * 500))
    assert "needle @sam" in page.text
    assert page.live == []


def test_a_table_row_with_too_many_cells_loses_none():
    assert "needle" in Page(github_markdown("|a|\n|-|\n|b|needle|")).text


@pytest.mark.parametrize(
    "markdown",
    [
        "[x] " * 500 + "\n\n[x]: https://e.com/" + "a" * 2000,
        ("|a" * 60 + "\n" + "|-" * 60 + "\n" + "b\n" * 50 + "\n") * 20,
    ],
    ids=["definition", "table"],
)
def test_a_small_text_does_not_swell(markdown):
    assert len(github_markdown(markdown)) < 5 * len(markdown)


def test_no_text_acts_hides_or_leaves_its_container():
    for text in hostile_texts(2000):
        result = github_markdown(text, references=REFERENCES)
        page = Page(result)
        assert page.live == [], text
        assert page.tags <= HARMLESS_TAGS, text
        assert "title" not in page.attributes, text
        assert not re.search("<!|</details", page.html), text
        assert "code" in page.tags or "<!--" not in result, text
        for url in set(page.links) - {ISSUE}:
            assert re.match("https?://|mailto:", url), text
            assert not re.match(r"https?://(www\.)?github\.com/.*/(issues|pull)/\d", url), text
        assert not re.search(rf'(?i)\b(fixes|closes:)\s*<a href="{ISSUE}', page.html), text

        collapsed = Page(f"<details>\n\n{result}\n\n</details>\n\nafter")
        assert collapsed.html == f"<details>\n{page.html}</details>\n<p>after</p>\n", text
        quoted = Page("".join(f"> {line}\n" for line in result.splitlines()) + "\nafter")
        assert quoted.html.endswith("</blockquote>\n<p>after</p>\n") or not result, text
        assert quoted.live == [], text


@pytest.mark.parametrize("place", ["{}", "**a {} b**", "| {} |\n|-|", "[{}](https://e.com)"], ids=repr)
def test_inline_text_reads_the_same_and_does_nothing(place):
    plain = Page(place.format("PLAIN"))
    for text in hostile_texts(500):
        if line := github_inline(text):
            page = Page(place.format(line))
            assert page.text == plain.text.replace("PLAIN", Page(line).text), text
            assert page.tags - {"a", "code"} == plain.tags - {"a"}, text
            assert page.live == [], text


def test_inline_text_is_plain_text_on_one_line():
    assert github_inline("a|b *c*\n@sam https://e.com") == "a\\|b \\*c\\* `@sam` https://e.com"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a_b *c* <d> `e`\nf", "a_b *c* <d> `e` f"),
        ("ask @sam about #1 in `a @b`", "ask `@sam` about `#1` in `a @b`"),
        ("a ` then @sam", "a ' then `@sam`"),
        (f"see {ISSUE}", f"see `{ISSUE}`"),
        ("word " * 80, "word " * 50 + "word…"),
    ],
)
def test_a_title_is_one_plain_line(text, expected):
    assert github_title(text) == expected


def test_no_title_is_live_or_too_long():
    for index, text in enumerate(hostile_texts(1000)):
        title = github_title(text, limit := index % 60)
        assert len(title) <= limit, text
        assert not any(map(LIVE.search, re.split(r"(?<![`\\])`[^`]+`(?!`)", title))), text


WORDS = ["a", "It's", "12", "www", "WWW", "fixes", "xmpp", "password", "is", "swordfish9", "AKIA" + "A" * 16]
BETWEEN = [" ", " ", ". ", ": ", ", ", "! ", ".", ":", "  "]


@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(BETWEEN)).map("".join), max_size=5))
def test_plain_words_come_out_as_they_would_if_they_were_parsed(pieces):
    text = "".join(pieces).strip()

    for write in (github_markdown, github_inline):
        assert write(text, secrets=["fixes"]) == write(f"{text}\n", secrets=["fixes"])


def test_a_known_secret_is_redacted_even_in_a_time():
    assert github_inline("2026-06-01 10:45 UTC", secrets=[" 10:45 "]) == "2026-06-01 [redacted] UTC"


def test_one_line_comes_out_as_it_would_if_it_were_parsed():
    """A line end takes it past the short cuts."""
    starts = cycle(["a", "**@", "**a", "#1"])
    lines = [f"{next(starts)}{each}".replace("\n", " ") for each in hostile_texts(1500, FRAGMENTS)]

    for text in (*lines, "2026-06-01 10:45 UTC"):
        assert github_markdown(text) == github_markdown(f"{text}\n"), text
