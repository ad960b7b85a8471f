import json

import pytest
from conftest import ROOT, WIRE, neurula, write


def test_check_reports_errors_as_json():
    write("deep/é bad.genome", "# é\nANY[ip0] → DNF[NT1]\n")
    write("good.genome", WIRE)
    [error] = json.loads(neurula("check", ".", "--format", "json", status=1).stdout)
    assert (error["file"], error["line"], error["column"]) == ("./deep/é bad.genome", 2, 12)
    assert (error["severity"], error["code"]) == ("error", "unknown-operation")
    assert json.loads(neurula("check", "good.genome", "--format", "json").stdout) == []


def test_check_uses_the_world_beside_the_genome():
    write("a.genome", WIRE)
    write("a.toml", "tissue.sensors = 0")
    assert "a.genome:2:8: error[not-in-world]" in neurula("check", "a.genome", status=1).stdout
    write("a.toml", "tissue.sensor = 1")
    assert "a.toml:1:8: error: unknown key" in neurula("check", "a.genome", status=2).stderr


def test_check_refuses_what_it_cannot_read():
    assert "cannot read nowhere.genome" in neurula("check", "nowhere.genome", status=2).stderr
    assert "over the limit of 16 MiB" in neurula("check", "/dev/zero", status=2).stderr


def test_use_looks_beside_the_file_and_then_in_the_standard_library():
    write("lib/names.genome", 'use "gates/fuzzy-or.genome"\nlet other = NT1')
    write("lib/main.genome", 'use "names.genome"\nuse "./names.genome"\nADD[other] -> PRD[grown]')
    assert (
        neurula("score", "lib/main.genome", "--task", "or")
        .stdout.splitlines()[1]
        .startswith("lib/main.genome,0,1,3,")
    )


def test_fmt_rewrites_in_place_through_links_and_keeps_the_mode():
    real = write("real.txt", "add[ent]->ext")
    real.chmod(0o600)
    (link := real.with_name("link.genome")).symlink_to(real)
    assert neurula("fmt", "--check", link, status=1).stdout == "link.genome\n"
    assert real.read_text() == "add[ent]->ext"
    neurula("fmt", link)
    assert link.is_symlink()
    assert real.read_text() == "ADD[eNT] -> EXT\n"
    assert real.stat().st_mode & 0o777 == 0o600
    neurula("fmt", "--check", link)


def test_fmt_leaves_a_file_with_syntax_errors_as_it_is():
    broken = write("broken.genome", "add[ent ->ext")
    assert "missing-token" in neurula("fmt", broken, status=1).stderr
    assert broken.read_text() == "add[ent ->ext"


def test_fmt_filters_standard_input():
    assert neurula("fmt", "-", stdin="noc->nop").stdout == "NOC -> NOP\n"


def test_the_standard_library_is_formatted_and_clean():
    neurula("fmt", "--check", ROOT / "stdlib-genomes")
    assert neurula("check", ROOT / "stdlib-genomes").stdout == ""


def test_warnings_alone_are_no_failure():
    [warning] = json.loads(
        neurula("check", "-", "--format", "json", stdin="NNY[spt0] ADD[spt1] -> EXT").stdout
    )
    assert (warning["severity"], warning["code"]) == ("warning", "already-one")
    assert "beyond-paper" in neurula("check", "--paper", "-", stdin="NOC -> EXT*2").stdout


def test_fix_leaves_what_would_change_behaviour_and_files_that_others_use():
    library = write("lib.genome", "NOC -> PRD[ip0]\n")
    main = write("main.genome", 'use "lib.genome"\nlet spare = ip1\nANY[ip0] ADD[spt0] -> EXT PRD[ip2]\n')
    assert "already-one" in neurula("check", "--fix", ".").stdout
    assert main.read_text() == 'use "lib.genome"\nANY[ip0] ADD[spt0] -> EXT\n'
    assert library.read_text() == "NOC -> PRD[ip0]\n"


NEEDED = "let d = ip0\nNOC -> PRD[d]\nSUP[acpt0] -> EXT\n"
USER = 'use "{}"\nNOC -> GRA[apt0] SPL[acpt0]\nANY[d] -> EXT\n'
DEAD = "SUP[acpt3] -> EXT\n"


@pytest.mark.parametrize(
    ("user", "path", "folder"),
    [
        ("lib/user.genome", "a.genome", "."),
        ("lib/deep/user.genome", "../a.genome", "lib"),
        ("user.genome", "lib/a.genome", "lib"),
        ("app/user.genome", "../lib/a.genome", "."),
    ],
)
def test_fix_keeps_what_a_user_in_the_folder_tree_needs(user, path, folder, monkeypatch):
    library = write("lib/a.genome", DEAD + NEEDED + DEAD).absolute()
    write(user, USER.format(path))
    monkeypatch.chdir(folder)
    assert "Kept what" in neurula("check", "--fix", library).stderr
    assert library.read_text() == NEEDED


def test_fix_changes_nothing_while_a_user_has_errors():
    library = write("a.genome", NEEDED)
    write("user.genome", 'use "a.genome"\nANY[d] -> EXTT')
    neurula("check", "--fix", library)
    assert library.read_text() == NEEDED


def expecting(needs):
    return f"task.name = 'or'\n[[expect]]\nthat = 'fitness > 0.5'\nseeds = 2\nneeds = '{needs}'\n"


@pytest.mark.parametrize("world", ["a.toml", "shared.toml", "elsewhere/other.toml"])
def test_fix_keeps_the_place_of_a_gene_that_a_world_needs(world):
    kept = "NOC -> GDR[spt0] GRA[apt0]\n" + DEAD + "ADD[eNT] -> EXT\n"
    genome = write("a.genome", kept + DEAD + "NOC -> NOP\n")
    write(world, expecting(3))
    neurula("check", "--fix", genome, *(["--world", world] if "/" in world else []))
    assert genome.read_text() == kept + "NOC -> NOP\n"
    assert "1 passed" in neurula("test", genome, "--world", world).stdout


def test_fix_keeps_the_places_that_the_world_of_a_user_counts():
    library = write("a.genome", DEAD)
    write("user.genome", 'use "a.genome"\nNOC -> GDR[spt0] GRA[apt0]\nADD[eNT] -> EXT\n')
    write("user.toml", expecting(2))
    neurula("check", "--fix", library)
    assert library.read_text() == DEAD


def test_fix_keeps_a_gene_that_only_a_knockout_brings_to_life():
    text = "Gene brake NOC -> PRD[ip0]\nNOC -> PRD[ip1]\nANY[ip1] NNY[ip0] -> INH\nANY[ip0] ANY[ip1] -> NOP\n"
    genome = write("a.genome", text + "NOC -> EXT\n")
    write("a.toml", expecting("brake"))
    neurula("check", "--fix", genome)
    assert "NNY[ip0] -> INH" in genome.read_text()


def test_fix_leaves_a_genome_whose_needs_cannot_be_read():
    genome = write("a.genome", DEAD)
    write("a.toml", expecting(1) + "oops")
    assert "Did not fix a.genome" in neurula("check", "--fix", genome, status=2).stderr
    assert genome.read_text() == DEAD


def test_an_error_in_a_used_file_is_reported_once():
    write("a.genome", "NOC -> FOO")
    write("deep/b.genome", 'use "../a.genome"')
    assert len(json.loads(neurula("check", ".", "--format", "json", status=1).stdout)) == 1
