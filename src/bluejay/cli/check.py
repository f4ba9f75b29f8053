"""`bluejay check`."""

from pathlib import Path

from bluejay.cli import options
from bluejay.cli.outputs import check_outputs
from bluejay.errors import UsageError, as_flag


def check(
    corpus: options.CorpusPaths,
    /,
    *,
    lexicon: options.LexiconPaths = (),
    save_tag_map: Path | None = None,
    save_gloss_map: Path | None = None,
    reading: options.Reading = None,
    lexicon_reading: options.LexiconReading = None,
) -> None:
    """Show a corpus's size and gloss labels, a lexicon's coverage, inconsistencies and faults.

    Parameters
    ----------
    save_tag_map
        Write the lexicon's tag names and their UPOS tags as a table, to edit for `--tag-map`.
    save_gloss_map
        Write the labels of the glosses and their features as a table, to edit for `--gloss-map`.
    """
    from bluejay.api import check as pipeline
    from bluejay.io.files import output_stream
    from bluejay.io.lexicons.tag_map import write_tag_map

    if save_tag_map and not lexicon:
        raise UsageError("--save-tag-map needs a --lexicon")
    check_outputs(save_tag_map, save_gloss_map, corpus=corpus, inputs=(*lexicon, lexicon_reading))
    listed = options.open_lexicon(lexicon, lexicon_reading, maps_alone=True)
    findings = pipeline.check(options.open_corpus(corpus, reading), lexicon=listed)
    if save_tag_map and listed:
        write_tag_map(listed, save_tag_map)
    if save_gloss_map:
        findings.save_gloss_map(save_gloss_map)
    with output_stream(None) as stream:  # UTF-8, whatever the locale
        stream.write(f"{findings.worded(as_flag)}\n".encode(errors="backslashreplace"))
