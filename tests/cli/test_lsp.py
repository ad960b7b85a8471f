"""Drives the real server. A `|` in a document marks the cursor."""

import re
from pathlib import Path

import pytest
from conftest import BINARY, CONDITIONING, WIRE, write
from lsp_client import Client

RICH = {
    "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}},
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "completion": {
            "completionItem": {"snippetSupport": True},
            "completionItemKind": {"valueSet": list(range(1, 26))},
        },
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "publishDiagnostics": {"tagSupport": {"valueSet": [1]}, "relatedInformation": True},
    },
}
EVERYWHERE = {"start": {"line": 0, "character": 0}, "end": {"line": 10**6, "character": 0}}


def units(text):
    return len(text.encode("utf-16-le")) // 2


def offset_of(text, position):
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|$)", text)
    within = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]].decode("utf-16-le")
    return len("".join(lines[: position["line"]])) + len(within)


def text_of(text, span):
    return text[offset_of(text, span["start"]) : offset_of(text, span["end"])]


def edited(text, edits):
    spans = [
        (offset_of(text, e["range"]["start"]), offset_of(text, e["range"]["end"]), e["newText"])
        for e in edits
    ]
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


class Document:
    def __init__(self, client, marked, name="a.genome"):
        self.client, self.text, self.uri = client, marked.replace("|", ""), Path(name).absolute().as_uri()
        lines = re.split(r"\r\n|\r|\n", marked.split("|")[0])
        self.position = {"line": len(lines) - 1, "character": units(lines[-1])}
        self.diagnostics = client.open(self.uri, self.text)["diagnostics"]

    def response(self, feature, **params):
        return self.client.request(
            f"textDocument/{feature}", textDocument={"uri": self.uri}, position=self.position, **params
        )

    def ask(self, feature, **params):
        return self.response(feature, **params)["result"]

    def completions(self):
        return [item["label"] for item in self.ask("completion")]


@pytest.fixture
def bare():
    client = Client(BINARY)
    yield client
    client.close()


@pytest.fixture
def plain(bare):
    bare.initialize(rootUri=Path.cwd().as_uri())
    return bare


@pytest.fixture
def rich(bare):
    bare.initialize(RICH, rootUri=Path.cwd().as_uri())
    return bare


def test_lifecycle(bare):
    bare.notify("textDocument/didOpen", textDocument={"uri": "file:///early.genome", "text": "?"})
    assert bare.request("shutdown")["error"]["code"] == -32002
    assert bare.initialize()["capabilities"]["inlayHintProvider"] is True
    assert bare.request("initialize")["error"]["code"] == -32600
    assert bare.request("$/unknown")["error"]["code"] == -32601
    assert bare.request("textDocument/hover")["error"]["code"] == -32602
    assert bare.request("shutdown")["result"] is None
    assert bare.request("textDocument/hover")["error"]["code"] == -32600
    bare.notify("exit")
    assert (bare.process.wait(timeout=60), bare.output.read(), bare.unread) == (0, b"", [])


def test_exit_without_shutdown_is_a_failure(plain):
    plain.notify("exit")
    assert plain.process.wait(timeout=60) == 1


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"Content-Length: 5\r\n\r\n{oops", -32700),
        (b'Content-Length: 3\r\n\r\n"\xff"', -32700),
        (b"Content-Length: many\r\n\r\n{}", -32700),
        (b"Content-Length: 9000\r\n\r\n" + b"[" * 9000, -32700),
        (b"Content-Length: 99999999999\r\n\r\n{}", -32600),
        (b"Content-Length: 2\r\n\r\n[]", -32600),
        (b'content-type: x\r\ncontent-length: 9\r\n\r\n{"id":[]}', -32600),
    ],
    ids=range(7),
)
def test_a_malformed_message_gets_an_error_and_the_server_goes_on(plain, data, code):
    plain.send_bytes(data)
    assert plain.wait_for(id=None)["error"]["code"] == code
    assert Document(plain, WIRE).diagnostics == []


def test_positions_count_utf16_and_uris_come_back_as_spelled(plain):
    uri = "file:///tmp/%61%20%c3%A9/x%2By.genome"
    text = '\ufeffuse "😀é" ADD[nope] → EXT\r\n# 😀\rNOC -> DNF[NT0]'
    published = plain.open(uri, text)
    assert published["uri"] == uri
    assert [text_of(text, each["range"]) for each in published["diagnostics"]] == ['"😀é"', "DNF"]
    removal = {
        "range": {"start": {"line": 0, "character": 1}, "end": {"line": 0, "character": 11}},
        "text": "",
    }
    mend = {
        "range": {"start": {"line": 2, "character": 7}, "end": {"line": 2, "character": 999}},
        "text": "EXT",
    }
    published = plain.change(uri, 2, removal, mend)
    assert published["version"] == 2
    assert [each["range"]["start"] for each in published["diagnostics"]] == [{"line": 0, "character": 5}]
    plain.notify("textDocument/didClose", textDocument={"uri": uri})
    assert plain.diagnostics() == {"uri": uri, "diagnostics": []}


def test_only_what_the_client_offers_is_used(plain):
    document = Document(plain, "SUP[acpt0] AD|D[eNT] -> EXT\n")
    assert "tags" not in document.diagnostics[0]
    assert document.ask("hover")["contents"]["kind"] == "plaintext"
    assert "`" not in document.ask("hover")["contents"]["value"]
    assert "location" in document.ask("documentSymbol")[0]
    assert not any("$" in item["textEdit"]["newText"] for item in Document(plain, "C: |").ask("completion"))
    for text in ("C: |", "ADD[|"):
        assert max(item["kind"] for item in Document(plain, text).ask("completion")) <= 18
    assert Document(plain, "NOC -> DNF[NT0]").ask("codeAction", range=EVERYWHERE) == []
    assert plain.unread == []


def test_a_client_without_code_action_literals_gets_commands(bare):
    capabilities = bare.initialize({"workspace": {"applyEdit": True}})["capabilities"]
    document = Document(bare, "NOC -> DNF[NT0]")
    [command] = document.ask("codeAction", range=EVERYWHERE)
    assert set(command) == {"title", "command", "arguments"}
    assert capabilities["executeCommandProvider"]["commands"] == [command["command"]]
    bare.request("workspace/executeCommand", command=command["command"], arguments=command["arguments"])
    edits = bare.wait_for(method="workspace/applyEdit")["params"]["edit"]["changes"][document.uri]
    assert edited(document.text, edits) == "NOC -> DFN[NT0]"


def test_half_a_surrogate_pair_counts_as_one_code_unit(plain):
    document = Document(plain, 'use "😀" NOC -> DNF[NT0]')

    def column_after(start, end, text):
        span = {"start": {"line": 0, "character": start}, "end": {"line": 0, "character": end}}
        published = plain.change(document.uri, 2, {"range": span, "text": text})
        return published["diagnostics"][-1]["range"]["start"]["character"]

    assert column_after(5, 5, "\ud83d") == 17
    assert column_after(5, 5, "\ude00😀\\ud83d") == 26
    assert column_after(7, 8, "") == 25


def test_what_the_client_offers_is_used(rich):
    document = Document(rich, "Gene g SUP[acpt0] | -> EXT\n")
    assert rich.wait_for(method="client/registerCapability")
    assert document.diagnostics[0]["tags"] == [1]
    assert document.ask("completion")[0]["textEdit"]["newText"] == "SUP[$1]$0"
    assert document.ask("completion")[0]["kind"] == 24
    [symbol] = document.ask("documentSymbol")
    assert (symbol["name"], symbol["detail"]) == ("g", "1, in acpt0 only")


def test_quick_fixes(rich):
    document = Document(rich, "NNY[spt0] ADD[spt1] -> EXT\r\nNOC -> DNF[NT0]\r\n")
    actions = document.ask("codeAction", range=EVERYWHERE, context={"diagnostics": []})
    assert [edited(document.text, action["edit"]["changes"][document.uri]) for action in actions] == [
        "ADD[spt1] NNY[spt0] -> EXT\r\nNOC -> DNF[NT0]\r\n",
        "# allow: already-one\r\nNNY[spt0] ADD[spt1] -> EXT\r\nNOC -> DNF[NT0]\r\n",
        "NNY[spt0] ADD[spt1] -> EXT\r\nNOC -> DFN[NT0]\r\n",
    ]
    document = Document(rich, "NOC -> EXT PRD[ip0]\n")
    [action] = document.ask(
        "codeAction", range=EVERYWHERE, context={"diagnostics": [], "only": ["source.fixAll"]}
    )
    assert edited(document.text, action["edit"]["changes"][document.uri]) == "NOC -> EXT\n"
    write("user.genome", 'use "a.genome"\nANY[ip0] -> INH')
    assert document.ask("codeAction", range=EVERYWHERE, context={"only": ["source.fixAll"]}) == []


def test_no_removal_is_offered_of_what_a_user_or_a_world_needs(rich):
    document = Document(rich, "SUP[acpt0] -> EXT\nNOC -> EXT\nSUP[acpt1] -> EXT\nSUP[acpt2] -> EXT\n")

    def removable_lines():
        actions = document.ask("codeAction", range=EVERYWHERE)
        removals = [action for action in actions if action["title"] == "Remove this gene"]
        return [action["diagnostics"][0]["range"]["start"]["line"] for action in removals]

    assert removable_lines() == [0, 2, 3]
    write("a.toml", "task.name = 'or'\n[[expect]]\nthat = 'fitness > 0'\nneeds = '2'")
    assert removable_lines() == [2, 3]
    write("deep/user.genome", 'use "../a.genome"\nSUP[cpt] -> SPL[acpt1]')
    assert removable_lines() == [3]
    [action] = document.ask("codeAction", range=EVERYWHERE, context={"only": ["source.fixAll"]})
    fixed = edited(document.text, action["edit"]["changes"][document.uri])
    assert fixed == document.text.replace("SUP[acpt2] -> EXT\n", "")


@pytest.mark.parametrize(
    ("text", "offered", "withheld"),
    [
        ("C: |", {"ADD", "E:"}, {"EXT", "ip0", "let"}),
        ("C: ADD[ E: PR|", {"PRD"}, {"ADD", "E:", "let"}),
        ("NOC -> EXT\n|", {"PRD", "ADD", "let", "Gene"}, {"ip0", "model"}),
        ("NOC -> EXT\nA| -> EXT", {"ADD"}, {"PRD", "let"}),
        ("let a = ip0 let b = NT0\nC: E: PRD[|", {"a", "ip0", "ip1", "ep0"}, {"b", "NT0", "cpt", "PRD"}),
        ("let g = 0.5\nANY[i|p] -> EXT", {"ip0", "eNT", "act"}, {"g"}),
        ("let g = 0.5\nMUL[|] -> EXT", {"g"}, set()),
        ("-> SPL[|]", {"cpt", "acpt0"}, {"spt0", "ep0"}),
        ("use |", {'"conditioning.genome"'}, {"ADD"}),
    ],
)
def test_completion_offers_only_what_is_well_typed(plain, text, offered, withheld):
    labels = set(Document(plain, text).completions())
    assert offered <= labels
    assert not withheld & labels


def test_nothing_is_offered_where_nothing_fits(plain):
    for text in ("# ADD|", "-> EXT[|", "Gene |", "let |"):
        assert Document(plain, text).completions() == []


def test_the_world_limits_completion_and_is_read_again_when_it_changes(plain):
    write("a.toml", "tissue = {sensors = 3, actuators = 0}")
    document = Document(plain, "-> GDR[|] GRA[apt0]")
    assert [label for label in document.completions() if label[:3] in ("spt", "apt", "rpt")] == [
        "spt0",
        "spt1",
        "spt2",
    ]
    assert "not-in-world" in [each["code"] for each in document.diagnostics]
    write("a.toml", "tisue = 1")
    plain.notify("workspace/didChangeWatchedFiles", changes=[])
    assert "unknown key `tisue`" in plain.diagnostics()["diagnostics"][-1]["message"]


def test_signature_help(plain):
    assert (
        Document(plain, "-> mod+[N|").ask("signatureHelp")["signatures"][0]["label"]
        == "MOD+[a neurotransmitter]"
    )
    assert Document(plain, "-> EXT |").ask("signatureHelp") is None


def test_hover(plain):
    def hover(text):
        return Document(plain, "oops ]\n" + text).ask("hover")["contents"]["value"]

    assert "min(1, eNT + NT1) * 0.5, in acpt0 only" in hover(
        "Ge|ne 1 SUP[acpt0] ADD[eNT] ADD[NT1] MUL[0.5] -> EXT"
    )
    assert "Fuzzy NAND" in hover("NA|ND[eNT] -> EXT")
    assert hover("let x = ip0\nGene maker -> PRD[|x]\nANY[IP0] -> EXT") == (
        "x = ip0: an internal protein\n\nMade by gene maker.\n\nRead by the gene on line 4."
    )


def test_names_are_followed_and_renamed_across_use(plain):
    library = write("lib.genome", "let done = ip0\nANY[done] -> PRD[done]\n")
    other = write("deep/other.genome", 'use "../lib.genome"\n-> PRD[done]\n')
    write("unrelated.genome", "let done = ip0\n-> PRD[done]\n")
    document = Document(plain, 'use "lib.genome"\nNNY[do|ne] -> PRD[ip0] oops\n')
    [definition] = document.ask("definition")
    assert (definition["uri"], definition["range"]["start"]) == (
        library.absolute().as_uri(),
        {"line": 0, "character": 4},
    )
    assert len(document.ask("references", context={"includeDeclaration": False})) == 4
    assert [text_of(document.text, each["range"]) for each in document.ask("documentHighlight")] == ["done"]

    changes = document.ask("rename", newName="ready")["changes"]
    assert (
        edited(document.text, changes.pop(document.uri)) == 'use "lib.genome"\nNNY[ready] -> PRD[ip0] oops\n'
    )
    for path in (library, other):
        assert edited(path.read_text(), changes.pop(path.absolute().as_uri())) == path.read_text().replace(
            "done", "ready"
        )
    assert changes == {}


def test_naming_a_bare_substrate_adds_its_let(plain):
    document = Document(plain, "# Title\r\n\r\n# About it.\r\nNNY[ip|0] -> PRD[IP0] PRD[ip1]\r\n")
    assert text_of(document.text, document.ask("prepareRename")) == "ip0"
    assert edited(document.text, document.ask("rename", newName="done")["changes"][document.uri]) == (
        "# Title\r\n\r\nlet done = ip0\r\n# About it.\r\nNNY[done] -> PRD[done] PRD[ip1]\r\n"
    )


def test_a_rename_that_would_break_things_is_refused(plain):
    document = Document(plain, 'use "gates/fuzzy-or.genome"\nlet a = ip5\nANY[|a] -> PRD[grown]')
    for name in ("grown", "ADD", "ip3", "1x", ""):
        assert document.response("rename", newName=name)["error"]["code"] == -32803
    document = Document(plain, 'use "gates/fuzzy-or.genome"\n-> PRD[gr|own]')
    assert "standard library" in document.response("rename", newName="old")["error"]["message"]


def test_an_unsaved_file_counts_for_those_that_use_it(rich):
    library = Document(rich, "let done = ip0", "lib.genome")
    user = Document(rich, 'use "lib.genome"\nNNY[done] -> EXT')
    assert user.diagnostics == []
    [error] = rich.change(library.uri, 2, {"text": "let done = ip"})["diagnostics"]
    assert text_of(user.text, error["range"]) == '"lib.genome"'
    assert error["relatedInformation"][0]["location"]["uri"] == library.uri


def test_structure(bare):
    legend = bare.initialize()["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"]
    document = Document(bare, "# 😀\r\n# b\r\ngene 1 c: any[ent]\r\ne: prd[ip0]")
    assert document.ask("foldingRange") == [
        {"startLine": 2, "endLine": 3},
        {"startLine": 0, "endLine": 1, "kind": "comment"},
    ]
    assert (
        edited(document.text, document.ask("formatting"))
        == "# 😀\r\n# b\r\nGene 1  C: ANY[eNT]\r\n        E: PRD[ip0]\r\n"
    )
    data = document.ask("semanticTokens/full")["data"]
    assert data[:10] == [0, 0, 4, legend.index("comment"), 0, 1, 0, 3, legend.index("comment"), 0]
    assert [legend[kind] for kind in data[13::5]] == [
        "keyword",
        "namespace",
        "keyword",
        "macro",
        "enumMember",
        "keyword",
        "function",
        "property",
    ]
    assert Document(bare, "add[ent -> ext").ask("formatting") == []


def test_live_results(plain):
    document = Document(
        plain, CONDITIONING.read_text() + "\nADD[nope] -> EXT\nSUP[acpt7] -> EXT", CONDITIONING
    )
    labels = [hint["label"] for hint in document.ask("inlayHint", range=EVERYWHERE)]
    assert len(labels) == 12
    assert re.fullmatch(r"fired in 4 cells from step \d+", labels[4])
    assert labels[-1] == "never fired"
    document = Document(plain, CONDITIONING.read_text(), CONDITIONING)
    assert (
        document.ask("codeLens")[0]["command"]["title"]
        == "fitness 0.9996, 4 neurons and 8 synapses after 435 steps"
    )


def test_a_long_life_delays_nothing_and_every_request_is_answered(plain):
    write("a.toml", "tissue.size = '400x400'\ntask.steps = 1000000000")
    document = Document(plain, "NOC -> SPL[cpt] GDR[cpt]\n" * 30)
    cancelled, outdated = (
        plain.ask("textDocument/codeLens", textDocument={"uri": document.uri}) for _ in range(2)
    )
    plain.notify("$/cancelRequest", id=cancelled)
    plain.change(document.uri, 2, {"text": document.text})
    assert plain.wait_for(id=cancelled)["error"]["code"] == -32800
    assert plain.wait_for(id=outdated)["error"]["code"] == -32801
    assert "of a longer life" in document.ask("codeLens")[0]["command"]["title"]


def test_gains_and_receptors_are_completed(plain):
    names = "let left = spt0\nlet strong = 2.5\nlet half = 0.5\nlet touch = @spt0\n"
    assert Document(plain, names + "NOC -> EXT[|]").completions() == ["strong", "half"]
    levels = Document(plain, names + "ADD[|] -> EXT").completions()
    assert {"half", "touch", "@spt0", "@cpt"} <= set(levels)
    assert not {"strong", "@apt0"} & set(levels)
    assert Document(plain, names + "SUP[@|] -> EXT").completions() == []
    for typed in ("@|", "@le|"):
        document = Document(plain, names + f"ADD[{typed}] -> EXT")
        assert not {"touch", "half", "ip0"} & set(document.completions())
        assert edited(document.text, [document.ask("completion")[0]["textEdit"]]).endswith(
            "ADD[@left] -> EXT"
        )


def test_gains_and_receptors_are_explained_and_renamed(plain):
    assert "a gain" in Document(plain, "NOC -> EXT[2.|5]").ask("hover")["contents"]["value"]
    document = Document(plain, "let left = spt0\nGene hear ADD[@le|ft] -> GDR[left]\n")
    hover = document.ask("hover")["contents"]["value"]
    assert "@spt0 is the signal" in hover
    assert "Read by gene hear." in hover
    edits = document.ask("rename", newName="eye")["changes"][document.uri]
    assert edited(document.text, edits) == "let eye = spt0\nGene hear ADD[@eye] -> GDR[eye]\n"
    tokens = Document(plain, "ADD[@spt0] -> EXT[2]").ask("semanticTokens/full")["data"]
    assert tokens[2::5] == [len(word) for word in ("ADD", "@", "spt0", "->", "EXT", "2")]


def test_the_axis_and_ranges_are_completed_and_explained(plain):
    names = "let segment = 5\nlet strong = 300\n"
    assert "axis" in Document(plain, names + "NOC -> GDR[|]").completions()
    assert Document(plain, names + "NOC -> GDR[axis, |]").completions() == ["segment"]
    assert "1 / (1 + y)" in Document(plain, "NOC -> GDR[ax|is]").ask("hover")["contents"]["value"]
    assert "a range" in Document(plain, "NOC -> GDR[axis, 1|2]").ask("hover")["contents"]["value"]


def test_an_embryo_is_offered_only_its_own_operations(plain):
    commands = Document(plain, "model embryo\nC: NOC\nE: |").completions()
    assert {"AIM", "ABS", "SPL"} <= set(commands)
    assert not {"EXT", "GDR"} & set(commands)
    assert "ax4" in Document(plain, "model embryo\nC: NOC\nE: GRA[|]", "b.genome").completions()
    [error] = Document(plain, "model embryo\nC: NOC\nE: EXT", "c.genome").diagnostics
    assert error["code"] == "wrong-model"
