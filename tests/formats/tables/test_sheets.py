"""Workbooks, written here cell by cell."""

import random
import struct
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from playground.core.errors import Refusal
from playground.formats.tables import Options, clean_csv, read_table
from playground.formats.tables.old_excel import sheet_sizes
from tests.formats.awkward import FUZZ

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
OLD = Path(__file__).with_name("marks.xls")
SMALL = OLD.with_name("small.xls")  # Under 4 kB of content, which is stored in another way.
DATA = {"B2": "Report", "B4": "x", "C4": "y", "B5": 1.234, "C5": "2,5", "B6": 2, "C6": 3.5}


def zipped(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def xlsx(folder, **sheets):
    def cell(place, value):
        inside = f' t="inlineStr"><is><t>{value}</t></is>' if isinstance(value, str) else f"><v>{value}</v>"
        return f'<row><c r="{place}"{inside}</c></row>'

    listed = "".join(f'<sheet name="{name}" sheetId="1" r:id="{name}"/>' for name in sheets)
    links = "".join(
        f'<Relationship Id="{name}" Type="{RELATIONS}/worksheet" Target="worksheets/{name}.xml"/>'
        for name in sheets
    )
    parts = {
        "_rels/.rels": f'<Relationships><Relationship Id="a" Type="{RELATIONS}/officeDocument" '
        'Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    for name, cells in sheets.items():
        rows = "".join(cell(*item) for item in cells.items())
        parts[f"xl/worksheets/{name}.xml"] = (
            f'<worksheet><dimension ref="A1:XFD1048576"/><sheetData>{rows}</sheetData></worksheet>'
        )
    return zipped(folder / "book.xlsx", parts)


def ods(folder, repeats, text=""):
    value = 'office:value-type="float" office:value="1.5"'
    cell = f'<table:table-cell {value} table:number-columns-repeated="{repeats}">{text}</table:table-cell>'
    rows = f'<table:table-row table:number-rows-repeated="{repeats}">{cell}</table:table-row>'
    rows += '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest></manifest:manifest>",
        "content.xml": f'<office:body><table:table table:name="One">{rows}</table:table></office:body>',
    }
    return zipped(folder / "book.ods", parts)


def test_the_data_sheet_is_found_behind_a_cover_page(tmp_path):
    path = xlsx(tmp_path, Notes={"A1": "Read me", "A2": "first"}, Data=DATA)
    table = read_table(path)
    assert clean_csv(table) == "x,y\n1.234,2.5\n2,3.5\n"
    assert (table.source.sheet, table.source.header_row) == ("Data", 4)
    assert read_table(path, Options(sheet="Notes")).names == ("Read me",)
    with pytest.raises(Refusal, match=r"no sheet “Gone”\. It has “Notes”, “Data”"):
        read_table(path, Options(sheet="Gone"))


def test_open_document(tmp_path):
    assert list(read_table(ods(tmp_path, 2)).rows()) == [(1.5, 1.5), (1.5, 1.5)]


def test_far_apart_cells_are_refused_before_memory_is_spent(tmp_path):
    for path in xlsx(tmp_path, Data={"A1": 1, "XFD1048576": 2}), ods(tmp_path, 16_000):
        with pytest.raises(Refusal, match="5,000,000 cells"):
            read_table(path)


def test_the_size_limit_holds_after_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr("playground.core.limits.MAX_FILE_BYTES", 1_000_000)
    with pytest.raises(Refusal, match="limit of 1 MB"):
        read_table(zipped(tmp_path / "bomb.xlsx", {"xl/a.xml": bytes(2_000_000)}))


def test_a_text_counts_once_for_each_cell_that_shows_it(tmp_path):
    long, cell = "ab" * 16_000, '<c t="s"><v>1</v></c>'
    parts = {
        "xl/worksheets/a.xml": f"<sheetData>{cell * 7000}</sheetData>",
        "xl/sharedStrings.xml": f"<sst><si/><si><t>{long}</t></si></sst>",
    }
    for path in zipped(tmp_path / "long.xlsx", parts), ods(tmp_path, 100, f"<text:p>{long}</text:p>"):
        with pytest.raises(Refusal, match="200 MB"):
            read_table(path)
    assert list(sheet_sizes(OLD.read_bytes())) == [(6, 3, len("Spring termPupilHoursPassedZoëBenCy"))]


def test_a_damaged_workbook_gives_a_table_or_a_refusal(tmp_path):
    path, generator = xlsx(tmp_path, Data=DATA), random.Random(2)
    whole = path.read_bytes()
    for _ in range(150 * FUZZ):
        data = bytearray(whole)
        data[generator.randrange(4, len(data))] = generator.randrange(256)
        path.write_bytes(data)
        with suppress(Refusal):
            assert read_table(path).row_count == 2
    path.write_bytes(whole[:200])
    with pytest.raises(Refusal, match="damaged"):
        read_table(path)


def test_an_old_excel_workbook():
    table = read_table(OLD)
    assert clean_csv(table) == "Pupil,Hours,Passed\nZoë,2.5,TRUE\nBen,,FALSE\nCy,4,TRUE\n"
    assert (table.source.sheet, table.source.header_row) == ("Marks", 3)
    assert clean_csv(read_table(SMALL)) == "x,y\n1,2\n3,6\n"


@pytest.mark.parametrize(
    ("record", "changed", "cause"),
    [
        ((0x27E, 10), (0x27E, 10, 65_535, 255), "row 65,536 and column 256"),  # A number, moved far away.
        ((0x42, 2), (0x2F, 2), "password"),
    ],
)
def test_an_old_workbook_is_measured_before_it_is_opened(record, changed, cause, tmp_path, monkeypatch):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    data = bytearray(OLD.read_bytes())
    struct.pack_into(f"<{len(changed)}H", data, data.rindex(struct.pack("<HH", *record)), *changed)
    (tmp_path / "far.xls").write_bytes(data)
    with pytest.raises(Refusal, match=cause):
        read_table(tmp_path / "far.xls")


def test_a_damaged_old_workbook_gives_a_table_or_a_refusal(tmp_path):
    path, generator, tables = tmp_path / "fuzz.xls", random.Random(3), 0
    for _ in range(300 * FUZZ):
        data = bytearray(generator.choice([OLD, SMALL]).read_bytes())
        for _ in range(generator.randint(1, 4)):
            data[generator.randrange(4, len(data))] = generator.choice([0, 255, generator.randrange(256)])
        path.write_bytes(data)
        with suppress(Refusal):
            tables += read_table(path).row_count > 0
    assert 100 * FUZZ < tables < 300 * FUZZ
