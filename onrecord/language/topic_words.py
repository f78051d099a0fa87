"""The words of a text that may name its subject."""

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.words import GRAMMAR

# These name no subject, however many of them a message has.
CHATTER = GRAMMAR | frozenset(
    """
    above ack actually again agree agreed alert already annoying anybody anyone anything anyway asap auch
    aussi awesome back backlog bad bei below bit board bug bump call came cant catch chance channel check
    checking cheers come comes concern confirm confirmed cool create critical damn danke day definitely
    didnt dig digging ditto doesnt done dont dumb either else error even ever exactly eyes few file filed
    filing find fine firing fix fixed flag flagging follow forget get gets getting go going gonna good got
    gracias great guys haha happen happened happening happens heads help here hm hmm huh id idea ideas igual
    ill im indeed interesting investigate investigating isnt issue issues ive just keep kind know later let
    lets lgtm like list log lol look looked looking looks lot love make many maybe merci might mine minute
    mir moi moment more morning much need needs never new nice nope noted notification now obrigado odd oh
    ok okay omg one oof oops open ouch out people perfect please pls point pretty probably problem question
    quick radar raise really record repro reproduce right same saw sec see seeing seems seen side silly
    somebody someone something soon sorry sounds still strange stuff stupid sure take taking también também
    team thank thanks thats theres thing things think thought thoughts thread thx ticket time today tomorrow
    too totally track tracked tracking triggered try trying ty ugh up urgent very wait want warning way week
    weird well whats wont work worked working works worth wow wrong yeah yep yes yesterday yet yikes youre
    yup advice appreciated approach best better correct example experience possible suggestions wondering
    спасибо тоже
    """.split()  # noqa: SIM905
)

_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# Two characters are about one word where words are not spaced.
_WORD = lazy_regex(rf"[{_UNSPACED}]{{2}}|[^\W_{_UNSPACED}](?:[^\s,;:!?()\"{_UNSPACED}]*[^\W_{_UNSPACED}])?")
# The same for ASCII, where it is much quicker to compile.
_ASCII_WORD = lazy_regex(r"[^\W_](?:[^\s,;:!?()\"]*[^\W_])?")
_NAMES_NOTHING = lazy_regex(
    r"(?<!\S)@\S+|(?:https?://|\b\w+\.(?:com|org|io)/)\S+|['’]"
    r"|ありがとう\w*|確認します|了解\w*|谢谢|收到|(?:확인 )?부탁\w*|감사\w*"
)


def topic_words(text: str) -> frozenset[str]:
    text = _NAMES_NOTHING.sub("", text).lower()
    words = (_ASCII_WORD if text.isascii() else _WORD).findall(text)
    return frozenset(word for word in words if word not in CHATTER and len(word) > 1)
