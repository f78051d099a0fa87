"""Reads whether a report says that it is the same as an issue. If in doubt, it is filed as new."""

import re

from onrecord.core.lazy_regex import lazy_regex
from onrecord.github.source import issue_number_in
from onrecord.records.slack import Message

_NOT_THEIR_WORDS = lazy_regex(r"```(?s:.*?)```|`[^`\n]*`|~[^~\n]+~|^(?:&gt;|>).*", re.MULTILINE)
_LINK = lazy_regex(r"<(https?://[^\s|>]+)(?:\|[^>]*)?>")
_SENTENCE_END = lazy_regex(r"(?<=[.!?])\s+|\n")
_CLAUSE_START = lazy_regex(r"[,;:(—–]\s*| -+ |\b(?:and|so) ")
_CLAIM = lazy_regex(
    r"(?<![\w-])(?P<phrase>same (?:(?:bug|crash|error|issue|problem|thing) )?as|(?:dupe?|duplicate) of|"
    r"duplicates):? "
    r"(?:in )?(?:(?P<url>https?://[^\s?)]+)|(?:(?P<repository>[\w.-]+/[\w.-]+)#|issue #?|#)"
    r"(?P<number>[1-9][0-9]{0,8})(?![\w%]|[.,:/-][0-9]))"
)
_DOUBT = lazy_regex(
    r"\?|\b(?:could be|guess|if|maybe|may be|might|not sure|perhaps|possibly|probably|suspect|think|thought"
    r"|unless|unsure|whether|wonder\w*)\b"
)
# Before the claim in its clause: a denial, a hedge, a question, a wish, or another subject.
_NOT_A_CLAIM = lazy_regex(
    r"n['’]t\b|#[0-9]|https?://|^(?:are|is|was) |\b(?:almost|be|cannot|hardly|isnt|kinda|likely|looks?|much"
    r"|nearly|neither|never|no|nor|not|roughly|seems?|similar|sort of|sounds?|unlike)\b"
)
# "Is the same as", and not "do the same as".
_IS_THE = lazy_regex(
    r"(?:^|['’]s |\b(?:getting|got|has|have|hit|hits|hitting|is|its|see|seeing) )"
    r"(?:(?:basically|definitely|exactly|just) )?the (?:exact )?$"
)
_BUT_DIFFERENT = lazy_regex(r"^(?:['’]s| for\b| in [\w.-]+/)|\b(?:although|but|except|however|though)\b")


def claimed_original(
    message: Message, repository: str, server_url: str, *, is_home: bool = True
) -> int | None:
    """The issue's number. A bare `#12` counts only with `is_home`, in the channel's own repository."""
    text = _LINK.sub(r"\1", _NOT_THEIR_WORDS.sub(" ", message.text or "")).replace("*", "").casefold()
    numbers = set()
    for sentence in _SENTENCE_END.split(text):
        for claim in _CLAIM.finditer(sentence := " ".join(sentence.split())):
            if not _is_meant(claim, sentence):
                return None
            if claim["url"]:
                numbers.add(issue_number_in(claim["url"], server_url=server_url, repository=repository))
            else:
                is_here = claim["repository"] == repository.lower() if claim["repository"] else is_home
                numbers.add(int(claim["number"]) if is_here else None)
    return numbers.pop() if len(numbers) == 1 else None


def _is_meant(claim: re.Match[str], sentence: str) -> bool:
    before, after = _CLAUSE_START.split(sentence[: claim.start()])[-1], sentence[claim.end() :]
    if before.endswith(("the ", "the exact ")) and not _IS_THE.search(before):
        return False
    is_one_of_two = re.match(r"(?: or| and|,|/) ?(?:#[0-9]|https?://)", after)
    return not (
        _DOUBT.search(sentence[: claim.start()] + after)
        or _NOT_A_CLAIM.search(before)
        or _BUT_DIFFERENT.search(after)
        or is_one_of_two
    )
