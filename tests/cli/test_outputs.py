"""Outputs have the format that their names say, and replace nothing of another kind."""

import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from full_disk import contents, room_for
from table_files import workbook

from ordlab.cli import main
from ordlab.cli.outputs import check_output_folder, stamp_of
from ordlab.data.tables.columns import reader
from ordlab.errors import InputError
from ordlab.report.engine.folder import replace_report

FIT = ["fit", "rows.csv", "--target=y", "--method=median", "--columns=dose", "--cores=1"]
PREDICT = ["predict", "model", "rows.csv"]
ROWS = "dose,zip,note,late,y\n" + "1.5,007,=1+1,1,1\n,12,_x000D_ é,2,2\n" * 3 + "3,5,-1,three,1\n"
PAGE = "<title>A table · ordlab</title>".encode()


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    (folder / "rows.csv").write_text(ROWS, encoding="utf-8")
    assert main(["fit", str(folder / "rows.csv"), *FIT[2:], f"--out={folder / 'model'}"]) == 0
    return folder


@pytest.fixture(autouse=True)
def folder(trained, tmp_path, monkeypatch):
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("out.XLSX", lambda path: pd.read_excel(path, dtype=object, engine="calamine")),
        ("out.ods", lambda path: pd.read_excel(path, dtype=object)),
        ("out.parquet", pd.read_parquet),
        ("out.sav", lambda path: pyreadstat.read_sav(path)[0]),
        ("out.dta", pd.read_stata),
    ],
)
def test_numbers_are_numbers_and_text_stays_text(monkeypatch, name, read):
    monkeypatch.setattr(reader, "CHUNK_CELLS", 10)
    for _ in range(2):  # a rerun needs no --force
        assert main([*PREDICT, f"--out={name}"]) == 0
    out = read(name)
    assert out.iloc[0, :6].tolist() == [1.5, "007", "=1+1", "1", 1, 1]
    assert out["note"].tolist()[-2:] == ["_x000D_ é", "-1"]
    assert out["dose"].isna().sum() == 3
    assert out["probability_1"][0] == pytest.approx(1 - out["probability_2"][0])
    assert not list(Path().glob(".*"))


def test_a_workbook_holds_no_formula():
    assert main([*PREDICT, "--out=out.xlsx"]) == 0
    cells = [cell for row in openpyxl.load_workbook("out.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}


@pytest.mark.parametrize(("name", "separator"), [("o.tsv", "\t"), ("o.csv.gz", ","), ("o", ",")])
def test_text_formats(name, separator):
    for _ in range(2):
        assert main([*PREDICT, f"--out={name}"]) == 0
    assert pd.read_csv(name, sep=separator)["note"][0] == "'=1+1"


def test_a_format_that_cannot_be_written_is_refused(capsys):
    assert main([*PREDICT, "--out=out.xls"]) == 1
    assert "cannot write a .xls file" in capsys.readouterr().err
    assert not Path("out.xls").exists()


@pytest.mark.parametrize(
    ("name", "content", "replaced_by"),
    [
        ("empty", b"", "fit predict"),
        ("keep.csv", b"a,b\n1,2\n", "predict"),
        ("keep.txt", b"a\tb\n1\t2\n", "predict"),
        ("keep.xlsx", workbook(One=[[1]]), "predict"),
        ("keep.xlsx", workbook(One=[[1]], Two=[[2]]), ""),
        ("model.csv", "model", "fit"),
        ("notes.txt", b"Dear all,\nthe results are in.\n", ""),
        ("script.py", b"a, b = 1, 2\nc, d = 3, 4\n", ""),
        ("photo.csv", b"\x89PNG\r\n\x1a\n\0\0", ""),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("command", [FIT, PREDICT], ids=["fit", "predict"])
def test_only_its_own_kind_is_replaced_unforced(capsys, command, name, content, replaced_by):
    content = Path(content).read_bytes() if isinstance(content, str) else content
    Path(name).write_bytes(content)
    if command[0] in replaced_by:
        assert main([*command, f"--out={name}"]) == 0
        return
    assert main([*command, f"--out={name}"]) == 1
    assert "--force" in capsys.readouterr().err
    assert Path(name).read_bytes() == content
    assert main([*command, f"--out={name}", "--force"]) == 0
    assert Path(name).read_bytes() != content


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "xlsx", "ods", "parquet", "sav", "dta"])
def test_a_disk_that_fills_at_any_point_leaves_the_old_predictions(capsys, tmp_path, suffix):
    assert main([*PREDICT, f"--out=out.{suffix}"]) == 0
    before, size = contents(tmp_path), Path(f"out.{suffix}").stat().st_size
    for room in (0, size // 2, size - 20):
        with room_for(room):
            assert main([*PREDICT, f"--out=out.{suffix}"]) == 1
        assert f"out.{suffix}: File too large. Nothing was" in capsys.readouterr().err
        assert contents(tmp_path) == before


@pytest.mark.parametrize("suffix", ["sav", "dta"])
@pytest.mark.parametrize("n_lost", [1, 30, 300])
def test_a_write_that_fails_in_silence_is_found(monkeypatch, tmp_path, suffix, n_lost):
    def write_too_little(frame, path, **settings):
        write(frame, path, **settings)
        path.write_bytes(path.read_bytes()[:-n_lost])

    before, write = contents(tmp_path), getattr(pyreadstat, f"write_{suffix}")
    monkeypatch.setattr(pyreadstat, f"write_{suffix}", write_too_little)
    assert main([*PREDICT, f"--out=out.{suffix}"]) == 1
    assert contents(tmp_path) == before


def test_force_spares_the_input():
    assert main([*PREDICT, "--out=rows.csv", "--force"]) == 1
    assert Path("rows.csv").read_text(encoding="utf-8") == ROWS


@pytest.mark.parametrize(
    ("command", "name", "content", "message"),
    [
        ("odds", "mine.txt", b"mine", None),
        ("odds", "table.csv", b"a,b\n3,4\n", None),
        ("odds", "index.html", b"", None),
        ("odds", "index.html", b"<title>Mine</title>", "index.html is in the way"),
        ("odds", "table.csv", "model", "table.csv is in the way"),
        ("odds", "plots/forest.png", b"\x89PNG a photo", "forest.png is in the way"),
        ("odds", "later.csv", b"a,b\n3,4\n", "later.csv is in the way"),
        ("evaluate", "mine.txt", b"mine", "holds a report of `ordlab odds`"),
    ],
)
def test_a_report_replaces_only_what_its_command_wrote(command, name, content, message):
    files = {"index.html": PAGE, "table.csv": b"a,b\n1,2\n", "plots/forest.png": b"Matplotlib"}
    replace_report(stamp_of(out := Path("out"), "odds"), files)
    (out / name).write_bytes(Path(content).read_bytes() if isinstance(content, str) else content)
    names = ["index.html", "table.csv", "later.csv", "plots"]
    check_output_folder(out, command, names, force=True)
    if message is None:
        check_output_folder(out, command, names)
    else:
        with pytest.raises(InputError, match=f"{message}.*--force"):
            check_output_folder(out, command, names)
