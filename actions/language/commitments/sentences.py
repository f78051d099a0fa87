"""Extracts the author's own sentences from a message, each also in a normalised spelling."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from actions.language.commitments.patterns import either, word_set
from onrecord.language.sentence_splitting import split_sentences

_LONGEST_MESSAGE = 6000
LONGEST_SENTENCE = 600

_NOT_THEIR_OWN = re.compile(
    r"```.*?(?:```|\Z)|^ *(?:&gt;|>){3}.*|^ *(?:&gt;|>)[^\n]*"
    r"|(?<!\w)~~?[^~\s][^~\n]{0,300}~|<!--.*?(?:-->|\Z)",
    re.DOTALL | re.MULTILINE,
)
# A ">" at the start, or after a space or a line break.
_QUOTE_MARK = re.compile(r">(?<![^\n ]>)")
_QUOTED = re.compile(r"\"[^\"\n]{1,300}\"|“[^”\n]{1,300}”|`[^`\n]{1,300}`|(?<!\S)'\w[^\n]{8,200}?'(?!\w)")
_BULLET = re.compile(r"\s*(?:[-•◦*]|\d{1,2}[.)])\s+")
_MARKUP = re.compile(r"<(?P<kind>[@!#]?)[^<>|]*(?:\|(?P<label>[^<>]*))?>|https?://\S+|(?<!\w)@[\w.-]*\w")
_EMOJI = re.compile(r":(?!\d\d:)[a-z0-9_+'-]+:|[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f]")
_ASSENTING_EMOJI = re.compile(
    r":(?:\+1|thumbsup|saluting_face|ok_hand|raising_hand|raised_hand):|[👍🫡👌🙋✋]"
)
_LETTERS = re.compile("[a-z]+")
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
_CONTRACTED = re.compile(r"(?<![a-z])[a-z]++'[a-z]+")
_SPELLINGS = (
    dict.fromkeys(("til", "till", "untill"), "until")
    | {"wil": "will", "tonite": "tonight", "rn": "now", "gunna": "going to", "plse": "please", "ur": "your"}
    | {"youre": "you are", "thats": "that is", "youll": "you will", "itll": "it will", "weve": "we have"}
    | {"ill": "i will", "im": "i am", "ive": "i have", "imma": "i will", "lemme": "let me", "let's": "lets"}
    | {"won't": "will not", "wont": "will not", "can't": "can not", "cant": "can not", "cannot": "can not"}
    | {"gonna": "going to", "gotta": "have to", "pls": "please", "plz": "please", "u": "you", "ya": "you"}
    | dict.fromkeys(("tmrw", "tmr", "tmw", "tomo", "tomorow", "tmrrw"), "tomorrow")
    | {f"{verb}nt": f"{verb} not" for verb in ("do", "does", "did", "is", "are", "was", "have", "has")}
)
_CONTRACTIONS = {"ll": "will", "m": "am", "re": "are", "ve": "have", "d": "would"}
_TAKES_IS = word_set("it that he she what who there here when everything one")
# Each choice starts with a plain character, which lets the search skip ahead.
_CLAUSE_END = re.compile(
    r", |; |: |! |\.\.\. ?|…| [-–+/] |—| --?> | \(|\) | (?=(?:but|so(?! far)|and|(?<!er )then) )"
)
_FILLER = either(
    r"""
    ok(?:ay)?|kk?|ye[sp]|yeah?|yup|sure(?: thing)?|cool|great|right|alright|fine|oh|ah|um+|uh|hey|hi
    well(?! done)|also|and|but|so|then|plus|just|now|fyi|btw|update(?! (?:the|a|our|your|all)\b)|heads[- ]up
    actually|anyway|sorry|thanks|np|ugh|no worries|no problem|got it|good catch|sounds good|yesterday|finally
    officially|meanwhile|fwiw|a+nd|cc @x|realistically|honestly|unfortunately|good news
    as (?:discussed|promised|agreed)|(?:we )?(?:agreed|decided) (?:(?:\w+ ){1,4})?that|oi|yo|righto|aye
    ah?ight|welp|hm+|ha(?:ha)*|lol|phew|oops|whoops|woo+|yay|at last|today(?= i)|please note that
    """
)
_FILLERS = re.compile(rf"(?:{_FILLER}(?: |$))*")
_ASKS = re.compile(
    r"(?:@x )*(?:(?:can|could|would|will|should|shall|did|do|does|is|are|was|were|has|have|am)(?: not)?"
    r" (?:i|you|we|he|she|they|any\w+|some\w+|there|@x)\b"
    r"|(?:is|was|are|has|did|does|should) (?:it|this|that|the)\b"
    r"|(?:who|what|why|how|which|where|whether|any\w+ (?:know|able|else)|any (?:chance|idea|update))\b"
    r"|when (?:is|are|will|can|do|did)\b)"
)
_TAG = re.compile(r"ok|okay|cool|sound good|that ok|(?:does )?that work.*|any objections|thoughts")


class Sentence(NamedTuple):
    # As typed, in Slack's markup.
    written: str
    # In lower case, with no contractions, markup or quotations. A mention is `@x`.
    words: str
    # Those that state something, without the fillers that open them.
    clauses: tuple[str, ...]
    # Each run of letters in `words`.
    vocabulary: frozenset[str]
    is_listed: bool

    def has(self, any_of: frozenset[str]) -> bool:
        return not self.vocabulary.isdisjoint(any_of)


def own_words(text: str) -> str:
    """Without block quotes, blocks of code and what is struck out."""
    text = text[:_LONGEST_MESSAGE]
    sets_apart = "```" in text or "&gt;" in text or "~" in text or "<!-" in text or _QUOTE_MARK.search(text)
    return _NOT_THEIR_OWN.sub("", text) if sets_apart else text


@lru_cache(maxsize=4096)  # A message is read again as the next one's parent, and "ok" comes again and again.
def sentences_in(text: str) -> tuple[Sentence, ...]:
    return tuple(_sentences(text))


def _sentences(text: str) -> Iterator[Sentence]:
    for line in own_words(text).splitlines():
        bullet = _BULLET.match(line)
        for written in split_sentences(line[bullet.end() :] if bullet else line.strip(), stable=True):
            words, vocabulary = _plain(written[:LONGEST_SENTENCE])
            if words:
                yield Sentence(written, words, _statements(words), vocabulary, bool(bullet))


def plain_words(written: str) -> str:
    return _plain(written)[0]


@lru_cache(maxsize=4096)  # A commitment's sentence is read again, for its score.
def _plain(written: str) -> tuple[str, frozenset[str]]:
    """With its vocabulary."""
    text = written.replace("’", "'")
    if '"' in text or "`" in text or "“" in text or " '" in text or text.startswith("'"):
        text = _QUOTED.sub("thing", text)
    text = text.lower().replace("&amp;", "and")
    if "<" in text or "@" in text or "://" in text:
        text = _MARKUP.sub(_unmarked, text)
    if text.count(":") > 1 or not text.isascii():
        text = _EMOJI.sub(" ", text if _EMOJI.sub("", text).strip() else _ASSENTING_EMOJI.sub("ok", text))
    text = text.replace("*", "").replace("_", " ").replace("-&gt;", "->")
    text = text.replace("w/o ", "without ").replace(" w/ ", " with ")
    vocabulary = frozenset(_LETTERS.findall(text))
    is_informal = not _SPELLINGS.keys().isdisjoint(vocabulary)
    if is_informal or "'" in text:
        text = (_WORD if is_informal else _CONTRACTED).sub(_spelled_out, text)
        vocabulary = frozenset(_LETTERS.findall(text))
    return " ".join(text.split()).rstrip(".!"), vocabulary


def is_filler(words: str) -> bool:
    return bool(_FILLERS.fullmatch(words))


def _unmarked(found: re.Match[str]) -> str:
    if found[0].startswith(("@", "<@", "<!")):
        return "@x"
    return "channel" if found["kind"] else found["label"] or "link"


def _spelled_out(found: re.Match[str]) -> str:
    word = found[0]
    if word in _SPELLINGS or "'" not in word:
        return _SPELLINGS.get(word, word)
    stem, _, ending = word.partition("'")
    if ending == "t":
        return f"{stem[:-1]} not"
    if ending == "s" and stem in _TAKES_IS:
        return f"{stem} is"
    return f"{stem} {_CONTRACTIONS[ending]}" if ending in _CONTRACTIONS else word


def _statements(words: str) -> tuple[str, ...]:
    """The clauses up to the first that asks something."""
    clauses: list[str] = []
    for piece in _CLAUSE_END.split(words):
        fillers = _FILLERS.match(piece)
        clause = piece[fillers.end() if fillers else 0 :].strip(" ?:)")
        if (not clauses or "?" in words) and _ASKS.match(clause):
            return tuple(clauses)
        if clause:
            clauses.append(clause)
    is_question = "?" in words[-3:] and not _TAG.fullmatch(words.rpartition(", ")[2].rstrip("?"))
    return () if is_question else tuple(clauses)
