"""Takes what people say around their point off both ends of a sentence."""

import re

EMOJI = r"(?:[\u2190\u2191\u2193-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d\U000e0020-\U000e007f]|(?<![\w:]):[a-z][a-z0-9_+-]*:(?!\w))"  # noqa: E501
_PAUSE = r"(?: ?[,.:;!?…—–、，。！]+| -+(?= )|$)"
_AUDIENCE = r"(?:team|all|everyone|everybody|folks|guys|y'all|there|people|friends|gang|zusammen|à tous|a todos|equipo|pessoal)"
_ASK = (
    r"(?:(?:can|could|would|will|should|shall) (?:you|we|u|someone|somebody|anyone|anybody|one of you)(?: mind)?"
    r"|(?:we|someone|somebody|i) (?:really |probably )?(?:should|needs? to|ought to|have to|must)|let's|i'll|need to)"
    r"(?: (?:please|pls|maybe|also|just|probably|really|quickly|kindly))*"
)
_RECORD = (
    r"(?:(?:an?|the) )?(?:(?:new|quick|github|gh|follow-up|tracking) )*(?:ticket|issue|bug report|bug|task)"
)
_FILE = r"(?:(?:fil|creat|rais|mak)(?:e|ing)|open(?:ing)?|log(?:ging)?|add|cut|write up|get|need)"
_PLEASE = r"(?:please|pls|plz)"


def _pattern(template: str, *choices: str) -> re.Pattern[str]:
    return re.compile(template.format("|".join(choices)).replace("'", "['’]?"), re.IGNORECASE)


_OPENING_COURTESY = _pattern(
    r"(?:{})\s*",
    rf"{EMOJI}|[,;:!?…—–•◦^>、，。！]|[-*.]+(?= |$)|\+[0-9]+\b",
    # Not where the person is the subject: "@Ana can't log in".
    r"(?:cc:? )?@\S+(?!\S)(?<![\x27’]s)(?! (?:says?|said|report(?:s|ed)|can't|cannot|needs|wants|found|gets|is \w+ing)\b)(?: (?:and|&)(?= @))?",
    rf"(?:hi+|hey+|hello|hiya|howdy|hallo|hola|bonjour|salut|olá|ciao|привет|good (?:morning|afternoon|evening))"
    rf"(?: {_AUDIENCE}\b|(?-i: [A-Z]\w+){_PAUSE}| \w+ team{_PAUSE}|(?= )|{_PAUSE})",
    rf"(?:morning|afternoon|evening|gm|yo|happy \w+day)(?: {_AUDIENCE}\b|{_PAUSE})|{_AUDIENCE},",
    r"(?:お疲れ(?:様|さま)です|おはようございます|こんにちは|すみません|大家好|你好|各位|안녕하세요)(?=[\s、，。！,.!]|$)",
    r"(?:fyi|fwiw|btw|psa|ugh+|hm+|um+|uh+|oh(?: no)?|oof|yikes|wow|lol|argh|so(?! (?:many|much|far))|also|and|but|anyway|"
    rf"yeah|yep|yup|ok|okay|honestly|basically|apparently|(?:just (?:an? )?)?(?:quick )?(?:heads[ -]up|fyi)(?: that)?|{_PLEASE})(?={_PAUSE}| )",
    r"(?:well|right|yes|no|nope|sorry|thanks|thank you|great|cool|nice|actually|question|urgent|reminder|update|note|"
    r"(?:one )?(?:quick|small|minor|random|dumb|silly|weird|another|separate|unrelated|more|different) "
    rf"(?:question|q|one|thing|thought|idea|note|issue|bug|ask|request)|separately|unrelated|by the way|same here|me too){_PAUSE}",
    r"(?:unrelated|off[ -]topic) but\b|hope (?:you|everyone|all|y'all)\b[^,.!]{0,40}" + _PAUSE,
    r"(?:sorry|apologies) (?:to|for|if|in advance)\b.{0,60}?(?:,? but\b|[,.:!—–]| - |$)",
    r"(?:not sure|no idea|don't know|(?:this )?(?:might|may) be|probably)\b.{0,60}?\bbut\b",
    rf"(?:{_ASK} )?{_FILE} {_RECORD}(?: {_PLEASE})?(?: (?:for|about|regarding|re|that|saying|to track|to|because)\b|{_PAUSE})",
    rf"(?:{_ASK} )?(?:file|track|log|record|capture) (?:this|that|it)(?: as {_RECORD})?(?: {_PLEASE})?{_PAUSE}",
)
_OPENING_FRAME = _pattern(
    r"(?:{})\s+",
    r"(?:i|we) (?:think|believe|guess|suspect)(?: that)?|(?:it )?(?:looks|seems|appears) (?:like|that|as if)|(?:it )?seems(?= the)",
    r"(?:(?:i|we)(?:'ve| have)? )?(?:just )?(?:noticed|noticing|realised|realized|found out|discovered|spotted)(?: that)?",
    r"(?:just )?(?:wanted to (?:flag|mention|let you know)|flagging|letting you know)(?: that)?|turns out(?: that)?",
    r"(?:(?:is|has|does|did) )?any(?:one|body)(?: else)? (?:seeing|seen|see|getting|noticed|noticing|notice|having|know why)(?: that)?",
    r"is it (?:expected|normal|known) that|any idea why|is it just me,? or|(?:i'm|i am|we're|we are|i've been|we've been) (?:seeing|getting)",
    rf"{_ASK} (?:(?:take|have) a look at|look (?:at|into)|check(?: on)?|help (?:me )?with|figure out)(?: why)?",
    r"(?:it would|it'd|would) be (?:\w+ )?(?:great|nice|good|useful|helpful|awesome|cool) (?:if (?:we|you) could|to(?! have))",
    r"(?:would it be|is it) possible to|any chance (?:we|you|someone) (?:can|could)",
    r"(?:feature request|bug report|bug|idea|request|summary|title|description|problem|issue):",
    rf"{_ASK}(?! (?:not|be|have|never)\b)",
)
_CLOSING = _pattern(
    r"(?:{})[\s.!?]*$",
    EMOJI,
    r"[,;:—–^]| -",
    rf"(?:^|[\s,(])(?:(?:many )?thanks(?: (?:a lot|in advance|so much|{_AUDIENCE}))?|thank you|thx|tia|cheers|{_PLEASE}|lol|haha|tbh|btw|fyi|imo|ugh|smh|:\)|:\()\)?",
    r"(?:^|[\s,(])/?cc:?(?: @\S+,?)+\)?|(?<=[,.!?]) @\S+",
    r"(?:^|[,—–(]| -) ?(?:any (?:ideas?|thoughts|clues?)|thoughts|any(?:one|body) (?:else|know|seen)\b[^,]{0,30}|"
    r"is (?:this|that) (?:known|expected|just me)|right|no rush|danke|merci|gracias)\)?",
    rf"(?:[,—–]| -| so| and) ?(?:{_ASK}|{_PLEASE}) (?:{_FILE} {_RECORD}|(?:take|have) a look|look(?: into| at)?|check|help|fix|track|file)"
    r"(?: (?:for |at )?(?:it|this|that))?",
    r" when(?:ever)? (?:you|someone) (?:get|have|has|gets) a (?:chance|sec|second|minute|moment)",
)
_ASKS_TO_FILE = _pattern("{}", rf"{_ASK} {_FILE} {_RECORD}")
_DECORATION = re.compile(rf"{EMOJI}+")
# Courtesy is short, and looking no further keeps the cost of a long sentence linear.
_REACH = 120
_MOST_LAYERS = 30


def without_courtesy(sentence: str) -> str:
    """No greeting, address, filler, thanks or request to file. The claim itself is untouched."""
    text = _opened(sentence, _OPENING_COURTESY)
    for _ in range(_MOST_LAYERS):
        if not (found := _CLOSING.search(text, max(len(text) - _REACH, 0))):
            break
        text = text[: found.start()].rstrip()
    # The question mark of "can you file a ticket for X?" goes with the question.
    return text.rstrip("?") if _ASKS_TO_FILE.search(sentence[:_REACH]) else text


def without_frame(sentence: str) -> str:
    """Also no "I think" or "could we": what is left names the fault or the wish."""
    for _ in range(_MOST_LAYERS):
        if (shorter := _opened(sentence, _OPENING_FRAME)) == sentence:
            break
        sentence = _opened(shorter, _OPENING_COURTESY)
    return sentence


def without_decoration(headline: str) -> str:
    return " ".join(_DECORATION.sub(" ", headline).split())


def _opened(text: str, opening: re.Pattern[str]) -> str:
    for _ in range(_MOST_LAYERS):
        if not (found := opening.match(text)):
            break
        text = text[found.end() :]
    return text
