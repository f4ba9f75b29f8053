"""The models of formats 1 and 2, which held their parts inside each other, as lists of them."""

from dataclasses import replace

from bluejay.data.record import Record


def upgraded(record: Record) -> Record:
    """The record of a model in today's format."""
    if record.kind == "model":
        return record
    task = "parse" if record.kind in ("parser", "network parser") else "tag"
    parts = {str(number): part for number, part in enumerate(_components(record))}
    return Record("model", {"task": task}, parts=parts)


def _components(record: Record) -> list[Record]:
    parts = dict(record.parts)
    tagger = _components(parts.pop("tagger")) if "tagger" in parts else []
    match record.kind:
        case "network parser":  # only its tagger split tokens
            own = _components(parts["network"])
            kept = [part for part in tagger if part.kind not in ("lemmatizer", "features")]
            return [*kept, *(part for part in own if not (tagger and part.kind == "splitter"))]
        case "network tagger":
            return _of_network(record)
    return [*tagger, replace(record, parts=parts)]


def _of_network(record: Record) -> list[Record]:
    parts = {"evidence": Record("evidence"), **record.parts}
    splitter, morphology = parts.pop("splitter", None), parts.pop("morphology", Record("")).parts
    features = {"classifier": morphology["feats"]} if "feats" in morphology else {}
    if not features and "glosses" in parts["evidence"].parts:
        features = {"glossary": parts["evidence"].parts["glosses"]}
    listed = [
        splitter,
        replace(record, kind="tags and trees", parts=parts),
        morphology.get("lemma"),
        Record("features", parts=features) if features else None,
    ]
    return [part for part in listed if part]
