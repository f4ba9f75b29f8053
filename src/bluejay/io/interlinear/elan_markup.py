"""The elements of an ELAN file as text, and a new file that has only sentences and words."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import count, pairwise
from string import ascii_uppercase

from bluejay.io.interlinear import xml_tree
from bluejay.io.interlinear.new_files import VERNACULAR, language_of
from bluejay.io.interlinear.phrase import Phrase
from bluejay.io.interlinear.xml_tree import leaf

DIVIDED, TIED = "Symbolic_Subdivision", "Symbolic_Association"
_DESCRIPTIONS = {
    DIVIDED: "Ordered parts of a parent annotation",
    TIED: "One to one with a parent",
}
branch = partial(xml_tree.branch, step="    ")


def bare_file(phrases: Sequence[Phrase]) -> str:
    """A tree for each speaker, named as for FLEx. Unless all have times, each gets a second."""
    times = [(p.begin, p.end) for p in phrases if p.begin is not None and p.end is not None]
    turns = sorted((p.speaker, p.begin or 0, p.end or 0) for p in phrases)
    overlap = any(one[0] == other[0] and one[2] > other[1] for one, other in pairwise(turns))
    if len(times) < len(phrases) or overlap or any(begin >= end for begin, end in times):
        times = [(1000 * at, 1000 * at + 1000) for at in range(len(phrases))]
    speakers = {name: at for at, name in enumerate(dict.fromkeys(p.speaker for p in phrases))}
    tiers: dict[tuple[str, str, str], list[str]] = {}
    ids = (f"a{number}" for number in count(1))
    for at, phrase in enumerate(phrases):
        slots = {"TIME_SLOT_REF1": f"ts{2 * at + 1}", "TIME_SLOT_REF2": f"ts{2 * at + 2}"}
        links = {"ANNOTATION_ID": (parent := next(ids)), **slots}
        own = tiers.setdefault((phrase.speaker, f"phrase-txt-{VERNACULAR}", "phrase"), [])
        own.append(annotation("ALIGNABLE_ANNOTATION", links, phrase.text))
        own, previous = tiers.setdefault((phrase.speaker, f"word-txt-{VERNACULAR}", "word"), []), ""
        for word in phrase.words:
            own.append(reference(new := next(ids), parent, word.form, previous))
            previous = new
        notes = " ".join(text for _, text in phrase.notes)
        said = {"phrase-segnum-en": phrase.ref, "phrase-note-en": notes}
        said["judgement"] = phrase.judgement
        for name, text in phrase.translations:
            said[f"phrase-gls-{name}" if language_of(name, "") else name] = text
        for name in filter(said.get, said):
            own = tiers.setdefault((phrase.speaker, name, "phrase-item"), [])
            own.append(reference(next(ids), parent, said[name]))
    moments = sorted((time, at) for at, time in enumerate((t for own in times for t in own), 1))
    order = ({"TIME_SLOT_ID": f"ts{at}", "TIME_VALUE": str(time)} for time, at in moments)
    parts = [
        branch("HEADER", {"MEDIA_FILE": "", "TIME_UNITS": "milliseconds"}),
        branch("TIME_ORDER", {}, *(branch("TIME_SLOT", slot) for slot in order)),
    ]
    for (speaker, name, kind), own in tiers.items():
        at = speakers[speaker]
        prefix = ascii_uppercase[at % 26] + str(at // 26 or "")
        above = f"{prefix}_phrase-txt-{VERNACULAR}" * (kind != "phrase")
        parts.append(
            branch("TIER", tier_attributes(f"{prefix}_{name}", kind, above, speaker), *own)
        )
    kinds = {"phrase": "", "word": DIVIDED, "phrase-item": TIED}
    parts += [branch("LINGUISTIC_TYPE", type_attributes(*kind)) for kind in kinds.items()]
    parts += [branch("CONSTRAINT", constraint_attributes(name)) for name in _DESCRIPTIONS]
    about = {"AUTHOR": "", "DATE": "1970-01-01T00:00:00Z", "FORMAT": "3.0", "VERSION": "3.0"}
    about["xmlns:xsi"] = "http://www.w3.org/2001/XMLSchema-instance"
    about["xsi:noNamespaceSchemaLocation"] = "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"
    document = branch("ANNOTATION_DOCUMENT", about, *parts)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}\n'


def constraint_attributes(name: str) -> dict[str, str]:
    return {"DESCRIPTION": _DESCRIPTIONS.get(name, name), "STEREOTYPE": name}


def type_attributes(name: str, constraint: str) -> dict[str, str]:
    attributes = {"CONSTRAINTS": constraint} if constraint else {}
    attributes |= {"GRAPHIC_REFERENCES": "false", "LINGUISTIC_TYPE_ID": name}
    return attributes | {"TIME_ALIGNABLE": "false" if constraint else "true"}


def tier_attributes(name: str, kind: str, parent: str, speaker: str) -> dict[str, str]:
    named = {"LINGUISTIC_TYPE_REF": kind, "PARENT_REF": parent, "PARTICIPANT": speaker}
    return {key: value for key, value in named.items() if value} | {"TIER_ID": name}


def reference(id: str, parent: str, value: str, previous: str = "") -> str:
    links = {"ANNOTATION_ID": id, "ANNOTATION_REF": parent}
    links |= {"PREVIOUS_ANNOTATION": previous} if previous else {}
    return annotation("REF_ANNOTATION", links, value)


def annotation(tag: str, links: Mapping[str, str], value: str) -> str:
    return branch("ANNOTATION", {}, branch(tag, links, leaf("ANNOTATION_VALUE", {}, value)))
