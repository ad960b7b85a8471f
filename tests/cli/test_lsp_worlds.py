"""Drives the real server on world files. A `|` in a document marks the cursor."""

import re

import pytest
from conftest import ROOT, neurula, write
from test_lsp import Document, bare, edited, plain, text_of  # noqa: F401

RELAY = "let relay = acpt0\nlet spare = acpt1\nGene bear  SUP[cpt] NNY[relay] -> SPL[relay]\n"


@pytest.fixture
def world(plain):  # noqa: F811
    return lambda marked, name="a.toml": Document(plain, marked, name)


def findings(document):
    return [
        (text_of(document.text, each["range"]), each["severity"], each["message"])
        for each in document.diagnostics
    ]


@pytest.mark.parametrize(
    ("marked", "wrong"),
    [
        ("|", "qqqqqqqq = 1"),
        ("[tissue]\n|", "[tissue]\nqqqqqqqq = 1"),
        ("task.|", "task.qqqqqqqq = 1"),
        ("[chemistry]\nemission = 0.2 # [task]\n|", "chemistry.qqqqqqqq = 1"),
        (
            "[task]\ntable = '''\n[tissue]\n'''\n[[task.phase]]\nrows = [\n{ steps = 1 },\n]\nre|",
            "[[task.phase]]\nqqqqqqqq = 1",
        ),
        (
            '[[scenario]]\nname = "a"\ntask.phase = [{ steps = 3 }, { steps = 4, |',
            "[[task.phase]]\nqqqqqqqq = 1",
        ),
        ("[[scenario]]\n|", "[[scenario]]\nqqqqqqqq = 1"),
        ("[[scenario]]\r\n[[scenario.injury]]\r\n|", "[[injury]]\nqqqqqqqq = 1"),
        ("[[expect]]\n|", "[[expect]]\nqqqqqqqq = 1"),
        ("[embryo]\n|", "[embryo]\nqqqqqqqq = 1"),
    ],
)
def test_completion_offers_the_keys_that_the_reader_allows(world, marked, wrong):
    refusal = neurula("run", write("g.genome", ""), "--world", write("w.toml", wrong), status=2).stderr
    allowed = re.findall(r"\w+", refusal.split("choose from")[1])
    assert world(marked).completions()[:16] == allowed, "a message lists no more than 16"


def test_completion_of_headers_and_of_tasks(world):
    assert world("[[task.|").completions() == ["phase", "columns"]
    assert world("[task]\n# na|").completions() == []
    document = world('task.name = "cart-p|"')
    edit = next(item["textEdit"] for item in document.ask("completion") if item["label"] == "cart-pole")
    assert (text_of(document.text, edit["range"]), edit["newText"]) == ("cart-p", "cart-pole")


def test_hover_explains_a_key_by_its_table(world):
    assert "removes neurons" in world("[[inj|ury]]").ask("hover")["contents"]["value"]
    assert "share of those lives" in world("[[expect]]\nsh|are = 1").ask("hover")["contents"]["value"]
    assert "share of those neurons" in world("injury = [{ sh|are = 1 }]").ask("hover")["contents"]["value"]
    assert world('task.name = "sh|are"').ask("hover") is None
    assert world("[task]|").ask("formatting") is None


@pytest.mark.parametrize(
    ("text", "marked", "message"),
    [
        ("# 😀\n[tissue]\nsise = 3", "sise", "did you mean `size`?"),
        ("\ufeff[task]\nname = 'xo'", "'xo'", "`xor`"),
        ("[task]\ntable = '''\nspt0,apt0\n0,1\n1,seven\n'''", "seven", "seven"),
        (
            "task.name = 'xor'\n[[expect]]\nthat = 'peak(apt0, late) > 0'",
            "'peak(apt0, late) > 0'",
            "no phase `late`",
        ),
    ],
)
def test_errors_are_shown_where_they_are(world, text, marked, message):
    ((found, severity, said),) = findings(world(text))
    assert (found, severity) == (marked, 1)
    assert message in said


def test_errors_follow_the_typing_in_the_world_and_in_its_genome(world, plain):  # noqa: F811
    genome = Document(plain, RELAY)
    document = world('[[expect]]\nthat = ["neurons(relay) == 1", "neurons(spare) == 0"]\nneeds = "bare"')
    unmade, need = findings(document)
    assert unmade[:2] == ('"neurons(spare) == 0"', 2)
    assert "never makes" in unmade[2]
    assert need[:2] == ('"bare"', 1)
    assert (
        len(plain.change(document.uri, 2, {"text": document.text.replace("bare", "bear")})["diagnostics"])
        == 1
    )
    plain.change(genome.uri, 2, {"text": RELAY + "NOC -> SPL[spare]\n"})
    assert plain.diagnostics() == {"uri": document.uri, "version": 2, "diagnostics": []}


def test_the_librarys_worlds_are_clean_and_other_files_are_left_alone(world):
    for path in sorted((ROOT / "stdlib-genomes").rglob("*.toml")):
        assert world(path.read_text(), path).diagnostics == [], path
    other = world('[project]\nname = "x"\n|', "pyproject.toml")
    assert (other.diagnostics, other.ask("completion")) == ([], None)


EXPECTING = """tissue.sensors = ["bell"]
[[expect]]  # The relay and the bear.
that = ["neurons(relay) == 1", 'synapses(bell, relay) < 2 * synapses(relay,relay)', "peak(apt0, relay) < 1"]
needs = ["bear", '1']
"""


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize(
    ("old", "changed"),
    [
        ("relay", {"(relay)": "(new)", "bell, relay": "bell, new", "relay,relay": "new,new"}),
        ("bear", {'"bear"': '"new"'}),
        ("spare", {}),
    ],
)
def test_a_rename_follows_into_the_world(world, plain, is_open, old, changed):  # noqa: F811
    uri = world(EXPECTING).uri if is_open else write("a.toml", EXPECTING).absolute().as_uri()
    changes = Document(plain, RELAY.replace(old, f"|{old}", 1)).ask("rename", newName="new")["changes"]
    expected = EXPECTING
    for before, after in changed.items():
        expected = expected.replace(before, after)
    assert edited(EXPECTING, changes.get(uri, [])) == expected


def test_a_rename_follows_into_the_world_of_a_user(plain):  # noqa: F811
    write("user.genome", 'use "a.genome"\n')
    uri = write("user.toml", EXPECTING).absolute().as_uri()
    changes = Document(plain, RELAY.replace("bear", "be|ar")).ask("rename", newName="7")["changes"]
    assert edited(EXPECTING, changes[uri]) == EXPECTING.replace('"bear"', '"7"')


@pytest.mark.parametrize(("text", "words"), [(EXPECTING, "another meaning"), ("that = [", "mend it first")])
def test_a_rename_that_could_break_the_world_is_refused(plain, text, words):  # noqa: F811
    write("a.toml", text)
    document = Document(plain, RELAY.replace("relay", "re|lay", 1))
    assert words in document.response("rename", newName="bell")["error"]["message"]
