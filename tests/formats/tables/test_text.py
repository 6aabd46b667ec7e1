"""Text files as people save and type them."""

import random

import pytest

from playground.core.data.table import Table
from playground.core.errors import Refusal
from playground.formats.tables import Options, clean_csv, read_table, table_from_text
from tests.formats.awkward import FUZZ

CLEAN = "Town,Rain,Visitors\nGabès,1.5,1200\nSfax,-0.25,850\nTunis,12,\nSfax,3.75,40\n"
BODY = CLEAN.split("\n", 1)[1]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def read(text, **options):
    return clean_csv(table_from_text(text, Options(**options)))


SPELLINGS = {
    "semicolons and decimal commas": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": SEMICOLONS.replace(";", "\t"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "sep line": "sep=;\n" + SEMICOLONS,
    "spaces after commas": CLEAN.replace(",", ", "),
    "lined up": "Town   Rain  Visitors\nGabès  1.5   1200\nSfax  -0.25  850\nTunis 12 ?\nSfax 3.75 40\n",
    "markdown": "```\n|Town|Rain|Visitors|\n|---|---|---|\n"
    + "".join(f"|{line.replace(',', '|')}|\n" for line in BODY.split())
    + "```\n",
    "title": "Rain, by town\n\n" + CLEAN,
    "padded title": "Weather report,,\n,,\n" + CLEAN,
    "comments": "# Exported: 2024-01-01\n# Source: school\n" + CLEAN,
    "group names": "Place,Measures,\n" + CLEAN,
    "units": "Town,Rain,Visitors\n,mm,(people)\n" + BODY,
    "footnotes": CLEAN + "\nSource: Smith, 2020\n* Estimated,,\n",
    "totals": CLEAN + "Total,17,2090\nMax,12,1200\n",
    "a total without a label": CLEAN + ",17,2090\n",
    "a second table": CLEAN + "\nSummary,Low,High\nAll,0,12\n",
    "a block of details": "Samples,4,5\n\n" + CLEAN,
    "blank rows and columns": "".join(f",{line},\n,,,,\n" for line in CLEAN.split()),
    "repeated header": CLEAN.replace("Tunis", "Town,Rain,Visitors\nTunis"),
    "single quotes": "".join("'" + line.replace(",", "','") + "'\n" for line in CLEAN.split()),
    "a class average": CLEAN + "Class average,4.25,697\n",
    "a unit on one number": CLEAN.replace("3.75", "3.75mm"),
    "gap markers": CLEAN.replace("12,\n", "12,n/a\n"),
    "sheet errors": CLEAN.replace("12,\n", "12,#DIV/0!\n"),
    "case and stray spaces": CLEAN.replace("Sfax,3", " SFAX. ,3"),
    "separate accents": CLEAN.replace("è", "e\u0300"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "thousands points": SEMICOLONS.replace("1200", "1.200"),
    "thousands spaces": SEMICOLONS.replace("1200", "1\xa0200"),
    "currency": CLEAN.replace("1200", '"$1,200.00"').replace("850", "$850"),
    "percent": CLEAN.replace("5,", "5%,").replace("12,", "12 %,"),
    "typographic minus": CLEAN.replace("-", "−"),
    "accountants' minus": CLEAN.replace("-0.25", "(0.25)"),
    "trailing minus": CLEAN.replace("-0.25", "0.25-"),
    "full-width digits": CLEAN.replace("850", "８５０"),
    "both marks, typed by hand": SEMICOLONS.replace("1,5", "1.5"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_same_table(name):
    assert read(SPELLINGS[name]) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "rain.csv").write_bytes(SEMICOLONS.replace("\n", "\r\n").encode(encoding))
    assert clean_csv(read_table(tmp_path / "rain.csv")) == CLEAN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n3,4\n", "Column 1,Column 2\n1,2\n3,4\n"),
        ("1,5;2,5\n3,5;4,5\n", "Column 1,Column 2\n1.5,2.5\n3.5,4.5\n"),
        ("1,5 2,5\n3,5 4,5\n", "Column 1,Column 2\n1.5,2.5\n3.5,4.5\n"),
        ("30,3,80", "Column 1,Column 2,Column 3\n30,3,80\n"),
        ("Year,Sales\n2019,2020\n2020,15\n", "Year,Sales\n2019,2020\n2020,15\n"),
        ("x y\n1 2\n3 4\n\nsource: me and you\n", "x,y\n1,2\n3,4\n"),
        ("30", "Column 1\n30\n"),
        ("x\n1,5\n2,25\n", "x\n1.5\n2.25\n"),
        ("Body mass\n70\n80\n", "Body mass\n70\n80\n"),
        ("# x y\n1 2\n3 4\n", "x,y\n1,2\n3,4\n"),
        ("a,a,\n1,2,3\n", "a,a (2),\n1,2,3\n"),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', ",x,y\n1,5,6\n2,7,8\n"),
        ("Land,2019,2020\nPeru,1,2\nChad,3,4\n", "Land,2019,2020\nPeru,1,2\nChad,3,4\n"),
        ("Grade,n\nAverage,1\nGood,2\nAverage,3\n", "Grade,n\nAverage,1\nGood,2\nAverage,3\n"),
        ("Name,n\nAda,1\nBo,2\nMax,3\n", "Name,n\nAda,1\nBo,2\nMax,3\n"),
        ("Gene,Pet\nAA,None\nAa,Cat\naa,NA\n", "Gene,Pet\nAA,None\nAa,Cat\naa,\n"),
        ("a,b\nx,\n1st,2\n2nd,3\n", "a,b\nx,\n1st,2\n2nd,3\n"),
        (
            "Day,n\n1/2/2024,1\n13.02.2024,2\n3 Mar 2024,3",
            "Day,n\n2024-02-01,1\n2024-02-13,2\n2024-03-03,3\n",
        ),
        ("Day,n\n1/2/2024,1\n3/4/2024,2\n", "Day,n\n1/2/2024,1\n3/4/2024,2\n"),
        ("a;b\n0,125;1\n1,250;2\n", "a,b\n0.125,1\n1.25,2\n"),
        ("a,b\n=1+1,1\n'=2,2\n", "a,b\n'=1+1,1\n'=2,2\n"),
    ],
)
def test_small_tables(text, expected):
    assert read(text) == expected


def test_a_slip_in_a_column_of_numbers_is_a_gap_and_is_named():
    table = table_from_text(CLEAN.replace("-0.25", "about 3"))
    assert table.columns[1].gaps == 1
    assert table.notes == ("Row 3, column “Rain”: “about 3” is not a number, so it is a gap.",)


def test_units_are_kept_and_never_mixed():
    table = table_from_text("a,b\n12 kg,1 kg\n13.5 kg,500 g\n")
    assert (table.columns[0].unit, table.columns[0].cells()) == ("kg", [12, 13.5])
    assert table.columns[1].is_text
    assert "mixes units" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "message", "options", "expected"),
    [
        ("a;b\n1;7\n2;1,234\n", "Row 3, column “b”: “1,234”", {"decimal": "comma"}, "a,b\n1,7\n2,1.234\n"),
        ("a;b\n1;7\n2;1,234\n", "thousands mark", {"styles": {1: "point"}}, "a,b\n1,7\n2,1234\n"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "Row 3 has 3 cells, not 2: “5”", {"skip_broken": True}, "a,b\n1,2\n6,7\n"),
        ("a,b\n1,2\n3\n6,7\n", "Row 3 .* column “b”", {"skip_broken": True}, "a,b\n1,2\n6,7\n"),
        ("a,b\n", "no rows of data", {"header_row": 0}, "Column 1,Column 2\na,b\n"),
    ],
)
def test_a_doubt_is_named_and_an_option_settles_it(text, message, options, expected):
    with pytest.raises(Refusal, match=message):
        read(text)
    assert read(text, **options) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ('a,b\n1,"x\n2,y\n', "Row 2 has a quotation mark"),
        ("1\n" * 200_200, "200,000 rows"),
        ("1," * 1001 + "1", "1,000 columns"),
        ("1," * 600_000, "Row 1 is longer"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals(text, message):
    with pytest.raises(Refusal, match=message):
        read(text)


def test_progress_rises_and_can_cancel():
    text, shares = "a,b\n" + "1,2\n" * 9000, []
    table_from_text(text, progress=shares.append)
    assert len(shares) > 4
    assert shares == sorted(shares)
    with pytest.raises(ZeroDivisionError):
        table_from_text(text, progress=lambda _share: 1 / 0)


def test_any_bytes_give_a_table_or_a_refusal(tmp_path):
    generator, path, tables = random.Random(1), tmp_path / "fuzz.csv", 0
    scraps = [bytes([byte]) for byte in b'\0\n\r\t ",;|#-.%(e19\xff\x85'] + [b"Total", b"1e999", b"\xc2\xa0"]
    for _ in range(500 * FUZZ):
        data = bytearray(generator.choice(list(SPELLINGS.values())).encode())
        for _ in range(generator.randrange(12)):
            at = generator.randrange(len(data) + 1)
            data[at : at + generator.choice([0, 1, 30])] = generator.choice(scraps)
        path.write_bytes(data)
        try:
            table = read_table(path)
        except Refusal:
            continue
        tables += isinstance(table, Table) and len(list(table.rows())) == table.row_count > 0
    assert tables > 100


def test_apostrophes_quote_cells_only_where_they_enclose_them():
    quoted = table_from_text("age,town\n12,'Leeds, UK'\n13,'St John''s'\n")
    assert list(quoted.rows()) == [(12, "Leeds, UK"), (13, "St John's")]
    names = "name,score\n't Hart,1\nO'Neil,2\n'Tis,3\nthe Jones',4\n"
    assert [row[0] for row in table_from_text(names).rows()] == ["'t Hart", "O'Neil", "'Tis", "the Jones'"]


def test_initials_join_their_words_only_in_a_column_of_two_answers():
    table = table_from_text("n,Passed,Grade\n1,Yes,F\n2,Y,female\n3,Yes,A\n4,no,A\n5,N,A\n6,no,A\n")
    assert table.columns[1].cells() == ["Yes"] * 3 + ["no"] * 3
    assert table.columns[2].labels == ("A", "F", "female")


def test_a_unit_that_the_heading_states_is_not_given_twice():
    table = table_from_text("Water (ml/day),Height (cm),Mass\n45,10 mm,2 kg\n50 ml,12 mm,3 kg\n")
    assert [column.unit for column in table.columns] == ["", "mm", "kg"]
    assert table.notes == ()


def test_yes_and_no_are_spelt_alike_where_the_file_allows():
    table = table_from_text("n,Fed\n1,yes\n2,yes\n3,Yes\n4,No\n5,No\n6,no\n")
    assert table.columns[1].labels == ("No", "Yes")
