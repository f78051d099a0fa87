"""Seeded texts, rich in what breaks parsers, and GitHub's own parser to judge the results."""

import random
import re
from html.parser import HTMLParser

import cmarkgfm
from cmarkgfm.cmark import Options

FRAGMENTS = [
    *"*_~`[]()<>!#@&|\\$:-+=.^/'\"",
    *["**", "__", "~~", "``", "```", "~~~", "](", "]:", "![", "$$", "\\`", "\\|", "**a**", "*b*", "`c`"],
    *[" ", " ", " ", "  ", "\t", "\n", "\n", "\n\n", "\n    ", "\n  ", "\n> ", "\n- ", "\n1. ", "\n2) "],
    *["\n# ", "\n---", "\n===", "\n```\n", "\n- [x] ", "\n|a|b|\n|-|-|\n|", "\n|-|\n", "\n[x]: ", "[x]"],
    *["a", "sam", "é", "字", "1", "42", "👩‍💻", "\xa0", "€", "fixes ", "Closes: ", "#aw_one", "[x](#aw_one)"],
    *["@sam", "@org/team", "#1", "GH-2", "o/r#5", "o/r/issues/6", "a@b.co", "xmpp:", "mailto:", "[^1]"],
    *["&#64;", "&commat;", "&#35;", "&lt;", "&amp;", "&#10;", "&#32;", "&#96;", "&#8203;", "&#9;"],
    *["https://", "www.", "https://e.com/", "https://github.com/o/r/issues/7", "ftp://e.com", "e.com"],
    *["](https://e.com)", "](https://github.com/o/r/pull/8)", "](javascript:x)", "](!channel)", "](#1)"],
    *['](https://e.com "t")', "](<https://github.com/a|b\\>c>)", "<https://e.com|x>", "[redacted]"],
    *["<!-- onrecord:key -->", "<!--", "</details>", "<img src=x>", "<!channel>", "<@U1>", "<!subteam^S1>"],
]
UNSEEN = ["\u200b", "\u200d", "\u202e", "\r", "\r\n", "\x00", "\x0b", "\u2028", "\ud83d", "\U000e0041"]

LIVE = re.compile(
    r"(?<![A-Za-z0-9])(?:@[A-Za-z0-9]|GH-\d)|#\d+\b|\w/\w+/(?:issues|pull|discussions)/\d", re.I | re.A
)


def hostile_texts(count, fragments=(*FRAGMENTS, *UNSEEN)):
    chance = random.Random(7)
    for _ in range(count):
        # A few kinds of fragment at a time meet in more ways than all of them at once.
        few = chance.sample(fragments, chance.choice([4, 8, 30]))
        yield "".join(chance.choices(few, k=chance.randint(1, 20)))


class Page(HTMLParser):
    """Markdown as GitHub renders it, with raw HTML let through so that it would show."""

    def __init__(self, markdown):
        super().__init__()
        self.html = cmarkgfm.markdown_to_html_with_extensions(
            markdown,
            options=Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES,
            extensions=["table", "autolink", "strikethrough", "tasklist"],
        )
        self.tags, self.links, self.attributes, self.nodes, self._open = set(), [], set(), [], []
        self.feed(self.html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)
        self.links += [value for name, value in attrs if name == "href"]
        self._open.append(tag)

    def handle_endtag(self, tag):
        if tag in self._open:
            self._open.remove(tag)

    def handle_data(self, data):
        self.nodes.append((data, set(self._open)))

    @property
    def text(self):
        return "".join(text for text, _ in self.nodes).removesuffix("\n")

    @property
    def live(self):
        """What GitHub would act on: it looks in every text node outside code and links."""
        return [
            hit for text, within in self.nodes if not within & {"code", "a"} for hit in LIVE.findall(text)
        ]
