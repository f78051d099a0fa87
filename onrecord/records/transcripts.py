"""Parses a meeting's transcript, as captions, text or a Word file, into speakers and their words."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from operator import itemgetter
from pathlib import PurePath

from onrecord.core.decoding import decode
from onrecord.core.errors import InputError
from onrecord.core.invisible import without_colours
from onrecord.records import speakers
from onrecord.records.transcript_formats import LARGEST_TRANSCRIPT, cues_in, word_text

_HEADER_LINES = 10
_DATE = re.compile(r"(?<![0-9])(20[0-9]{2})([-_./]?)([01][0-9])\2([0-3][0-9])(?![0-9])")
_DATE_IN_WORDS = re.compile(r"\b(?:[A-Z][a-z]{2,8}\.? [0-9]{1,2},?|[0-9]{1,2} [A-Z][a-z]{2,8}) 20[0-9]{2}\b")
_CAPTIONS = re.compile(r"\s*(?:WEBVTT|[0-9]+\s+[0-9:.,]+\s*-->)")
_CHANGE_OF_SPEAKER = re.compile(r"^>> ?|^- ?(?=[A-Z]\w*(?: [A-Z]\w*)*: )")
_ENDS_IN_A_TIME = re.compile(r"[0-9](?: ?[AP]M)?[])]?$")
_NOTES_HEADING = re.compile(r"\W*(?:suggested )?(?:next steps|action items)\W*", re.IGNORECASE)
TRANSCRIPT_SUFFIXES = (".vtt", ".srt", ".txt", ".docx")


@dataclass(frozen=True)
class TranscriptFile:
    # In the repository.
    path: str
    # Empty for a kind of file that is not read.
    data: bytes = field(repr=False)


@dataclass
class Utterance:
    speaker: str | None
    text: str
    line: int


def day_in_name(path: str) -> date | None:
    for year, _, month, day in reversed(_DATE.findall(path)):
        with suppress(ValueError):
            return date(int(year), int(month), int(day))
    return None


def read_transcript(file: TranscriptFile) -> tuple[date, list[Utterance]]:
    path, suffix = file.path, PurePath(file.path).suffix.lower()
    if not file.data and suffix not in TRANSCRIPT_SUFFIXES:
        raise InputError(f"{path} was not read. Save a transcript as .vtt, .srt, .txt or .docx.")
    if len(file.data) > LARGEST_TRANSCRIPT:
        raise InputError(f"{path} is over {LARGEST_TRANSCRIPT // 2**20} MiB. Split it.")
    text = word_text(file.data, path) if suffix == ".docx" else decode(file.data, path)
    lines = [line.strip() for line in without_colours(text).replace("\N{NO-BREAK SPACE}", " ").split("\n")]
    day = day_in_name(path) or _day_in_header(lines)
    if day is None:
        raise InputError(f"{path} has no date. Put one in its name, as in 2026-06-01-standup.vtt.")
    has_cues = suffix in (".vtt", ".srt") or bool(_CAPTIONS.match(text))
    turns = _joined(_cues(lines) if has_cues else _plain(lines), has_lines=not has_cues)
    if not turns and has_cues and not _CAPTIONS.match(text):
        raise InputError(f"{path} is not WebVTT or SRT. Export it again, or name it .txt.")
    if not turns:
        raise InputError(f"{path} holds no words. Export it again, or remove it.")
    return day, turns


def _day_in_header(lines: list[str]) -> date | None:
    from dateutil import parser  # Only for the one job that needs it.

    header = "\n".join(lines[:_HEADER_LINES]).partition("-->")[0]
    if found := _DATE_IN_WORDS.search(header):
        with suppress(ValueError):
            return parser.parse(found[0]).date()
    return day_in_name(header)


def _cues(lines: list[str]) -> Iterator[Utterance]:
    cues = [list(parts) for _, parts in groupby(cues_in(lines), key=itemgetter(0))]
    labels = speakers.SpeakerLabels([words for (_, voice, words), *_ in cues if not voice])
    speaker = None
    for cue in cues:
        pieces: list[Utterance] = []
        for number, voice, line in cue:
            words = _CHANGE_OF_SPEAKER.sub("", line)
            name, text = labels.read(words)
            # The later lines of a cue are mostly the rest of a sentence.
            is_unsure = name == speakers.UNKNOWN
            goes_on = bool(pieces) and not pieces[-1].text.endswith((".", "?", "!"))
            if (voice and is_unsure) or (goes_on and (is_unsure or not speakers.is_capitalised(name or ""))):
                name, text = None, words
            name = voice or name or (speakers.UNKNOWN if voice == "" or words != line else None)
            speaker = name or speaker
            if name or not pieces:
                pieces.append(Utterance(speaker, text, number))
            else:
                pieces[-1].text = f"{pieces[-1].text} {text}".strip()
        yield from (piece for piece in pieces if piece.text)


def _plain(lines: list[str]) -> Iterator[Utterance]:
    following = [*lines[1:], ""]
    names = [
        _name_beside_a_time(lines, at) or speakers.announced(line, following[at])
        for at, line in enumerate(lines)
    ]
    # If every label starts a paragraph, so does one that reads like anything else.
    starts = [bool(line and following[at]) and not (at and lines[at - 1]) for at, line in enumerate(lines)]
    if sum(map(bool, names)) > 1 and all(start for start, name in zip(starts, names, strict=True) if name):
        for at in (at for at, start in enumerate(starts) if start and not names[at]):
            names[at] = speakers.announced(lines[at], following[at], is_in_place=True)
    labels = speakers.SpeakerLabels(
        [line for line, name in zip(lines, names, strict=True) if line and not name]
    )
    # Where speakers have lines of their own, "Quick question:" is something that one of them said.
    are_announced = sum(map(bool, names)) > max(labels.with_a_colon, 1)
    if labels.with_a_colon >= sum(map(bool, names)):  # And where they do not, "10:45 Break" is nobody.
        names = [
            name if _ENDS_IN_A_TIME.search(line) else None for line, name in zip(lines, names, strict=True)
        ]
    speaker, is_notes = None, False
    for index, line in enumerate(lines):
        if not line or speakers.TIME_ALONE.fullmatch(line) or _are_initials(lines, index):
            continue
        name, text = names[index], ""
        if not name:
            is_a_task = is_notes and line.startswith("[") and not line[1:2].isdigit()
            name, text = (None, line) if is_a_task or are_announced else labels.read(line)
        # Notes often end in a list, under a heading, that nobody said.
        starts_notes = not name and bool(_NOTES_HEADING.fullmatch(text))
        is_heading = text.endswith(":") and index > 0 and not lines[index - 1]
        speaker = name or (None if is_heading or (starts_notes and ":" not in text) else speaker)
        is_notes = starts_notes or (is_notes and not name)
        if text and not speakers.TIME_ALONE.fullmatch(text):
            yield Utterance(speaker, text, index + 1)


def _name_beside_a_time(lines: list[str], index: int) -> str | None:
    """Teams and Meet can put the name on one line, and the time on the line before or after."""
    before, line, after = (lines[at] if 0 <= at < len(lines) else "" for at in (index - 1, index, index + 1))
    if not 0 < len(line) <= 80 or ":" in line or speakers.TIME_ALONE.fullmatch(line):
        return None
    time_before, time_after = (speakers.TIME_ALONE.fullmatch(each) for each in (before, after))
    if not (time_after or (time_before and after)):
        return None
    if "-->" in before or (time_after and "minute" in after):
        return speakers.speaker_named(line) or speakers.UNKNOWN
    is_likely = " " in line or (time_after and not before)
    return speakers.speaker_named(line) if is_likely and speakers.is_capitalised(line) else None


def _are_initials(lines: list[str], index: int) -> bool:
    """Teams shows them above the name of someone who has no picture."""
    if not re.fullmatch("[A-Z]{1,2}", lines[index]):
        return False
    return any(_name_beside_a_time(lines, at) for at in range(index + 1, min(index + 3, len(lines))))


def _joined(pieces: Iterable[Utterance], *, has_lines: bool) -> list[Utterance]:
    """Captions and wrapped lines break anywhere, and a list belongs with its heading."""
    turns: list[Utterance] = []
    for piece in pieces:
        last = turns[-1] if turns else None
        is_listed = bool(re.match(r"[-•*] |[0-9]+[.)] ", piece.text))
        if last is None or last.speaker != piece.speaker or len(last.text) > (4000 if is_listed else 600):
            turns.append(piece)
        elif is_listed or (has_lines and not piece.text[:1].islower()):
            last.text += f"\n{piece.text}"
        else:
            last.text += f" {piece.text}"
    return turns
