"""Every command and function, with every kind of output, keeps the draft that it replaces."""

import ast
import inspect
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

import bluejay
from bluejay.cli import mkcls, wcluster
from bluejay.cli.main import COMMANDS, build_app, main
from bluejay.errors import UsageError
from bluejay.io.examples import ENDINGS
from bluejay.io.files import COMPRESSIONS
from bluejay.io.formats import FORMATS
from bluejay.io.project import copies
from bluejay.io.sheet import Suggestion
from bluejay.io.writing import output_format

pytestmark = pytest.mark.quick

ROOT = Path(__file__).parents[2]
CORRECTED = (
    b"1\tka\t_\tDET\t_\t_\t_\t_\t_\tTagGuess=DET\n2\tmira\t_\tADJ\t_\t_\t_\t_\t_\tTagGuess=NOUN\n\n"
)
FILES = {
    "a.tok": "ka mira tolu\nni soba sanu\n",
    "a.tagged": "ka/DET mira/NOUN\n",
    "b.tagged": "ka/DET mira/VERB\n",
    "words.tsv": "ka\tdet\nmira\tn\n",
    "a.sfm": "\\ref 1\n\\tx ka mira\n\\mb ka mira\n\\ge DEF river\n\\ft The river.\n",
    "a.csv": "ID,Primary_Text\n1,ka mira\n",
    "a.flextext": """<?xml version="1.0" encoding="utf-8"?>
<document><interlinear-text><paragraphs><paragraph><phrases><phrase><words>
<word><item type="txt" lang="qaa">ka</item></word>
</words></phrase></phrases></paragraph></paragraphs></interlinear-text></document>""",
    "a.eaf": """<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT><HEADER/><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="0"/>
<TIME_SLOT TIME_SLOT_ID="t2" TIME_VALUE="9"/></TIME_ORDER>
<TIER TIER_ID="tx" LINGUISTIC_TYPE_REF="tx"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2">
<ANNOTATION_VALUE>ka mira</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="tx" TIME_ALIGNABLE="true"/></ANNOTATION_DOCUMENT>""",
}
TEXTS = dict.fromkeys(["conllu", "conllx", "tagged", "tokenized", "raw"], "a.tok")
COPIES = {"flex": "a.flextext", "elan": "a.eaf", "toolbox": "a.sfm", "cldf": "a.csv"}
OUT = "draft.conllu"
"""In each line below, the corrected draft lies where the last argument points."""
LINES = [
    *(
        f"{command} {text} --model m --output-format {format} --output {OUT}"
        for command in ("tag", "parse")
        for format, text in (TEXTS | COPIES).items()
    ),
    *(
        f"{command} a.tok --model m {flags} {OUT}"
        for command in ("tag", "parse")
        for flags in ("--save", "--report", "--clean --output")
    ),
    *(f"gloss a.sfm {flags} {OUT}" for flags in ("--save", "--report", "--output", "--clean -o")),
    *(f"gloss a.sfm --output-format {format} --output {OUT}" for format in COPIES),
    f"merge a.tagged b.tagged --output {OUT}",
    f"suggest a.sfm --glosses --output {OUT}",
    *(f"tag a.tok --model m --output {OUT}{ending}" for ending in COMPRESSIONS),
    *(f"vote a.tagged b.tagged --output-format {format} --output {OUT}" for format in TEXTS),
    *(
        f"cluster a.tok --classes 2 --output-format {format} --output {OUT}"
        for format in ("paths", "mkcls", "clustercat")
    ),
    *(f"suggest a.tok --output draft.{ending}" for ending in ("tsv", "csv", "xlsx")),
    *(f"glossary a.sfm --output draft.{ending}" for ending in ("tsv", "csv", "xlsx", "lift")),
    f"suggest a.tok --sentences --output {OUT}",
    f"check a.tok --lexicon words.tsv --save-tag-map {OUT}",
    f"check a.sfm --save-gloss-map {OUT}",
    f"demo --output {OUT}",
    f"demo --report {OUT}",
    f"prior a.tagged b.tagged --output {OUT}",
    f"train a.tok --method em --classes 2 --iterations 1 --output {OUT}",
    f"train a.tok --task segment --output {OUT}",
    f"segment a.tok --model morphs --output {OUT}",
    f"bluejay-mkcls -c2 -pa.tok -V{OUT}",
    "bluejay-mkcls -c2 -pa.tok -Vdraft draft.cats",
    f"bluejay-wcluster --text a.tok --c 2 --paths {OUT}",
    f"bluejay-wcluster --text a.tok --c 2 --log {OUT}",
    "bluejay-wcluster --text a.tok --c 2 --output_dir . paths",
]
READ_ONLY_FLAGS = {
    *("--lexicon", "--tag-map", "--prior", "--model", "--gold", "--original", "--families"),
    *("--dictionary", "--held-out", "--lm-text", "--text", "--restrict", "--gloss-map", "--base"),
}
OWN_FLAGS = {"--project", "--runs-folder"}
"""A project is never made over another file, and runs have names of their own."""
CALLS = {
    "write": lambda path: bluejay.write(bluejay.read("a.tok"), path),
    "cluster": lambda path: bluejay.cluster("a.tok", classes=2, output=path),
    "Annotated.write": lambda path: bluejay.tag("a.tok", model="m").write(path),
    "Annotated.report": lambda path: bluejay.tag("a.tok", model="m").report(path),
    "Sheet.write": lambda path: bluejay.Sheet([Suggestion("ka", 1, "X", 0.5, ())]).write(path),
    "FirstGlossary.write": lambda path: bluejay.glossary("a.sfm").write(path),
    "Findings.save_gloss_map": lambda path: bluejay.check("a.sfm").save_gloss_map(path),
    "Counts.write": lambda path: bluejay.search("a.sfm").count("gloss").write(path),
    "Merge.write": lambda path: bluejay.merge("a.tagged", "b.tagged").write(path),
    "Glossed.write": lambda path: bluejay.gloss("a.sfm").write(path),
    "Glossed.report": lambda path: bluejay.gloss("a.sfm").report(path),
    "Glosser.save": lambda path: bluejay.gloss("a.sfm").model.save(path),
    "Segmentation.write": lambda path: bluejay.Segmentation({"ka": ("ka",)}, {"ka": 1}).write(path),
    "Parser.save": lambda path: bluejay.load("m").save(path),
    "Tagger.save": lambda path: bluejay.load("m").tagger.save(path),
    "VotingTagger.save": lambda path: bluejay.train(
        "a.tok", method="em", classes=2, iterations=1, restarts=2, vote="aligned"
    ).save(path),
    "Prior.save": lambda path: bluejay.Prior({}, ()).save(path),
}
READERS = {"gloss", "load", "read_lexicon", "tag", "parse", "prior", "score", "train", "vote"}
READERS |= {"merge", "segment"}


@pytest.fixture(autouse=True)
def _among_some_files(tmp_path, monkeypatch, parser_file):
    monkeypatch.chdir(tmp_path)
    shutil.copy(parser_file, "m")
    for name, content in FILES.items():
        Path(name).write_text(content, encoding="utf-8")
    monkeypatch.setattr("bluejay.api.demo.reference_sentences", lambda: [["Ka", "mira"]])
    monkeypatch.setattr("bluejay.api.prior.prior", lambda *_, **__: bluejay.Prior({}, ()))


def run_line(line):
    if "--model morphs" in line:
        bluejay.train("a.tok", task="segment").save("morphs")
    name, *arguments = shlex.split(line.removesuffix(" draft.cats").removesuffix(" paths"))
    drop_in = {"bluejay-mkcls": mkcls.main, "bluejay-wcluster": wcluster.main}.get(name)
    drop_in(arguments) if drop_in else main([name, *arguments])


def kept():
    return {path.name: path.read_bytes() for path in Path().rglob("*.old-*")}


@pytest.mark.parametrize("line", LINES)
def test_a_command_keeps_the_draft_says_where_and_then_keeps_nothing_more(line, capfd):
    draft = Path(line.split()[-1].removeprefix("-V"))
    draft.write_bytes(CORRECTED)
    run_line(line)
    assert draft.read_bytes() != CORRECTED
    (name,) = kept()
    assert name in capfd.readouterr().err
    run_line(line)
    assert kept() == {name: CORRECTED}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("ending", ["", ".gz"])
def test_a_function_keeps_the_draft_says_where_and_then_keeps_nothing_more(name, ending, caplog):
    (draft := Path(OUT + ending)).write_bytes(CORRECTED)
    for _ in range(2):
        CALLS[name](draft)
        assert kept() == {f"draft.old-1.conllu{ending}": CORRECTED}
    assert draft.read_bytes() != CORRECTED
    assert "draft.old-1.conllu" in caplog.text


@pytest.mark.parametrize("ending", ENDINGS)
def test_examples_keep_the_file_that_they_replace_and_spare_a_project(ending):
    (draft := Path("draft" + ending)).write_bytes(CORRECTED)
    for _ in range(2):
        bluejay.search("a.sfm").write(draft)
        assert kept() == {f"draft.old-1{ending}": CORRECTED}
    copies.create(project := Path("work" + ending))
    with pytest.raises(UsageError, match="is a workbench project"):
        bluejay.search("a.sfm").write(project)


@pytest.mark.parametrize("name", CALLS)
def test_no_function_replaces_a_project(name):
    copies.create(project := Path("work"))
    before = project.read_bytes()
    with pytest.raises(UsageError, match="is a workbench project"):
        CALLS[name](project)
    assert project.read_bytes() == before


def test_every_command_and_flag_that_takes_a_path_is_tried():
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]
    assert set(scripts) == {"bluejay", "bluejay-mkcls", "bluejay-wcluster"}
    app = build_app()
    flags = {
        (command.__name__, argument.name)
        for command in COMMANDS
        for argument in app[command.__name__].assemble_argument_collection()
        if "Path" in str(argument.hint) and argument.name.startswith("--")
    }
    actions = wcluster._parser()._actions
    flags |= {("bluejay-wcluster", a.option_strings[0]) for a in actions if a.type is Path}
    tried = {(line.split()[0], line.split()[-2]) for line in LINES}
    tried.add(("bluejay-wcluster", "--output_dir"))
    assert {pair for pair in flags if pair[1] not in READ_ONLY_FLAGS | OWN_FLAGS} <= tried
    assert ("tag", "--save") in flags


def test_every_public_function_that_takes_a_path_is_tried():
    public = {name: getattr(bluejay, name) for name in bluejay.__all__}
    for owner, kind in list(public.items()):
        if inspect.isclass(kind):
            methods = inspect.getmembers(kind, inspect.isfunction)
            public |= {f"{owner}.{name}": method for name, method in methods if name[0] != "_"}
    with_paths = {
        name
        for name, function in public.items()
        if inspect.isfunction(function)
        for parameter in inspect.signature(function).parameters.values()
        if "Path" in str(parameter.annotation) and parameter.name not in ("lexicon", "corpus")
    }
    assert with_paths - READERS == {*CALLS, "Hits.write"}


def test_the_formats_tried_are_those_that_can_be_written_and_that_the_help_lists():
    def is_writable(format):
        try:
            return output_format(None, format)
        except UsageError:
            return False

    assert set(filter(is_writable, FORMATS)) == set(TEXTS | COPIES)
    (argument,) = (
        found
        for found in build_app()["tag"].assemble_argument_collection()
        if found.name == "--output-format"
    )
    assert not argument.parameter.show_choices
    assert set(re.findall(r"\w+", argument.parameter.help)) & set(FORMATS) == set(TEXTS | COPIES)


def test_no_other_module_writes_a_file_by_itself():
    def writes(call):
        name = ast.unparse(call.func)
        modes = [a.value for a in (*call.args, *call.keywords) if isinstance(a, ast.Constant)]
        modes += [k.value.value for k in call.keywords if isinstance(k.value, ast.Constant)]
        if name.endswith("open"):
            return any(re.fullmatch(r"[wax][bt+]*|r[bt]?\+b?", str(mode)) for mode in modes)
        methods = r".*\.(write_text|write_bytes|rename|unlink|save_file|tofile|to_csv|truncate)"
        return re.fullmatch(rf"{methods}|os\.(replace|remove)|shutil\.(?!copyfileobj).*", name)

    package = Path(bluejay.__file__).parent
    writers = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and writes(node)
    }
    own_files = {
        "cli/train.py",
        "engine/kernels/jit.py",
        "published/grid.py",
        "pipeline/projects/offers.py",
        "io/project/backup.py",  # deletes a damaged project's journal
    }
    assert writers == {"io/files.py", *own_files}
