from bluejay import read_lexicon


def test_own_names_come_back_with_their_upos(bench, tmp_path):
    bench.tag_word("saw", {"name": "quot", "upos": "VERB"})
    bench.tag_word("old", {"name": "n", "upos": "ADJ"})  # the name alone would say NOUN
    bench.edit(1, "tag", 0, {"name": "def art", "upos": "PART"})
    bench.edit(1, "tag", 2, "NOUN")
    (path := tmp_path / "words.csv").write_bytes(bench.export("lexicon"))
    lexicon = read_lexicon(path)
    cells = [lexicon.cells(*lexicon.lookup(word)) for word in ("saw", "old", "the", "man")]
    assert cells == [("VERB", "quot"), ("ADJ", "n"), ("PART", "def_art"), ("NOUN", "_")]


def test_a_column_of_upos_counts_where_it_is_clear_and_no_map_says_otherwise(tmp_path):
    rows = "word,tag,upos\nka,zq,VERB\nmi,zq,NOUN\nlo,zr,ADV\nsu,zs,ADV\nte,zt,verb?\n"
    (words := tmp_path / "words.csv").write_text(rows, encoding="utf-8")
    (names := tmp_path / "map.csv").write_text("tag,upos\nzs,AUX\n", encoding="utf-8")
    assert read_lexicon(words, tag_map=names).tag_map == {"zr": "ADV", "zs": "AUX"}
