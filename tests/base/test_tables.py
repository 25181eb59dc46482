import csv

import numpy as np
import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fossilfea.base import units
from fossilfea.base.errors import InputError
from fossilfea.base.files.text import decode_text, read_text
from fossilfea.base.tables import parse_table, read_table, write_table

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
FINITE = st.floats(allow_nan=False, allow_infinity=False)


def table(text, **options):
    return parse_table(text, "t.csv", **options)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(encoding, ending):
    assert decode_text(f"côte – 39 µm{ending}b".encode(encoding)) == "côte – 39 µm\nb"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_its_mark_is_named(encoding):
    with pytest.raises(InputError, match="byte-order mark"):
        decode_text("côte,1,2,3".encode(encoding))


def test_what_is_not_a_text_file_is_refused_by_name(tmp_path):
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1")
    for name, cause in [("a.png", "not a text"), ("b.csv", "no such file"), ("", "folder")]:
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            read_text(tmp_path / name)


@given(
    rows=st.lists(st.tuples(FINITE, FINITE), min_size=1, max_size=5),
    separator=st.sampled_from(["\t", ";", ",", " ", "   "]),
    comma=st.booleans(),
    quoted=st.booleans(),
    titles=st.lists(st.sampled_from(["Tail, left side", "Run 2; 2024", "", "# note"]), max_size=3),
    gap=st.sampled_from(["\n", "\n\n"]),
    case=st.sampled_from([str, str.upper, str.title]),
)
@example(
    rows=[(0.0, 0.0)],
    separator=" ",
    comma=False,
    quoted=False,
    titles=["Tail, left side", "Run 2; 2024"],
    gap="\n",
    case=str,
)
def test_any_dialect_gives_the_same_numbers(rows, separator, comma, quoted, titles, gap, case):
    def line(cells):
        quote = quoted or (comma and separator == ",")
        return separator.join(f'"{cell}"' if quote else cell for cell in cells)

    written = [[f"{v:.17e}".replace(".", "," if comma else ".") for v in row] for row in rows]
    lines = [*titles, line([case("mass (kg)"), case("pitch_mm")]), *map(line, written)]
    text = gap.join(lines)
    read = table(text)
    assert read.quantity("mass", units.MASS).tolist() == [row[0] for row in rows]
    assert read.quantity("pitch", units.LENGTH).tolist() == [row[1] * 1e-3 for row in rows]
    assert [text.split("\n")[n - 1] for n in read.lines] == lines[-len(rows) :]
    assert list(read.titles) == [title for title in titles if title]


@settings(max_examples=300)
@given(st.text('ab#=-1.,;"\t\n ()', max_size=40))
def test_any_text_gives_a_table_or_a_message(text):
    try:
        read = table(text)
        assert np.isfinite(read.numbers(0)).all()
    except InputError as error:
        assert str(error).startswith("t.csv: ")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234", "0.5"], [1.234, 0.5]),
        (["1.234,5", "1,234"], [1234.5, 1.234]),
        (["1,234.5", "1,234,567"], [1234.5, 1234567]),
        (["1\u00a0234,5", "−2"], [1234.5, -2]),
        (["1.5D+02", "+.5"], [150, 0.5]),
    ],
)
def test_numbers_as_they_are_typed(cells, expected):
    assert table("a;b\n" + "".join(f"1;{c}\n" for c in cells)).numbers("B").tolist() == expected


@pytest.mark.parametrize("text", ["a,b\n1,4.000", "a\tb\n1\t4.000", "a;b\n0.125;4.000"])
def test_a_point_is_decimal_unless_semicolons_leave_it_in_warning(text):
    assert table(text).numbers("b").tolist() == [4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a;b\n1;2\n\n1;1,234", "line 4, column 'b': '1,234' is ambiguous"),
        ("a;b\n0,5;1.234", "line 2, column 'b': '1.234' is ambiguous"),
        ("a;b\n1;250\n2;4.000", "line 3, column 'b': '4.000' is ambiguous"),
        ('a;b\n"v1.5";250\n2;4.000', "line 3, column 'b': '4.000' is ambiguous"),
        ("a,b\n1,2\n1,2,5", "line 3 has 3 cells under 2 headers"),
        ("a b\n1 2\n1", "line 3 has 1 cells"),
        ("a,b\n1,2\n1", "line 3, column 'b': '' is not"),
        ("a,b\n1,nan", "'nan' is not"),
        ("a,b\n1,1_0", "'1_0' is not"),
        ('a,b,c\n1,2,x\n1,2,"x\n3,4,y\n', "line 3 opens a quotation"),
        ("a,b,B\n1,2,3", "could each be"),
        ("a,bb\n1,2", "Did you mean 'bb'"),
        ("1,2\n3,4", "header row"),
        ("1,2,3\na,b,c\n3,4,5", "header row"),
        ("", "No table"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_place(text, message):
    with pytest.raises(InputError, match=f"^t.csv: .*{message}"):
        table(text).numbers("b")


@pytest.mark.parametrize(
    ("header", "dimension", "size"),
    [
        ("q [g]", units.MASS, 1e-3),
        ("Q_KGM2", units.INERTIA, 1),
        ("q (g·cm²)", units.INERTIA, 1e-7),
        ("q_N_mm", units.MOMENT, 1e-3),
        ("q_m_s", units.SPEED, 1),
        ("q_ms", units.TIME, 1e-3),
        ("q / µm", units.LENGTH, 1e-6),
        ("q (°)", units.ANGLE, np.pi / 180),
    ],
)
def test_the_header_gives_the_unit(header, dimension, size):
    read = table(f"q_max_mm,{header}\n1,2")
    assert read.quantity("q", dimension) == pytest.approx([2 * size], rel=1e-12)


def test_a_unit_is_never_guessed():
    read = table("x,y (mm),m (N/m)\n1,2,3")
    assert read.quantity("x", units.LENGTH, unit="cm") == [0.01]
    with pytest.raises(InputError, match="'x' has no unit"):
        read.quantity("x", units.LENGTH)
    with pytest.raises(InputError, match="is not in cm"):
        read.quantity("y", units.LENGTH, unit="cm")
    with pytest.raises(InputError, match="needs a unit of moment"):
        read.quantity("m", units.MOMENT)


def test_a_listing_with_row_labels_and_a_row_of_units():
    text = "Case\t1\t2\n\tDX\tStress(VM)\n\t(mm)\t(MPa)\nNode 12\t1\t2\n"
    read = table(text, is_header=lambda cells: "DX" in cells)
    assert read.text(0) == ["Node 12"]
    assert read.quantity("stress vm", units.STRESS) == [2e6]
    assert read.has("dx") and not read.has("dy")


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Tail"], [], ["name", "mass_g"], ["a", 1.234], [], ["b", 7]]:
        book.active.append(row)
    book.create_sheet("notes").append(["nothing here"])
    book.save(tmp_path / "t.xlsx")
    read = read_table(tmp_path / "t.xlsx")
    assert (read.titles, read.lines.tolist()) == (("Tail",), [4, 6])
    assert read.quantity("mass", units.MASS) == pytest.approx([1.234e-3, 7e-3])


def test_the_tail_segments_equal_numpys_reading(data):
    path = data / "tail-surrogate" / "tail82.csv"
    expected = np.loadtxt(path, delimiter=",", skiprows=1)
    assert (read_table(path).quantity("inertia", units.INERTIA) == expected[:, 4]).all()


@settings(max_examples=50)
@given(st.lists(st.tuples(st.text("é=+-@'\",;#\n a").map(str.strip), FINITE), min_size=1))
def test_what_is_written_reads_back_and_runs_no_formula(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    names, values = zip(*rows, strict=True)
    write_table(path, {"name": names, "value": np.array(values)}, digits=17)
    read = read_table(path)
    assert (read.text("name"), read.numbers("value").tolist()) == (list(names), list(values))
    with path.open(encoding="utf-8", newline="") as file:
        assert not any(row[0].startswith(tuple("=+-@")) for row in csv.reader(file))


def test_missing_values_are_empty_and_whole_numbers_stay_whole(tmp_path):
    columns = {"id": np.array([1234567, 2]), "a": np.array([np.nan, 1 / 3]), "b": [-0.0, None]}
    write_table(tmp_path / "t.csv", columns, digits=3)
    assert (tmp_path / "t.csv").read_bytes() == b"id,a,b\n1234567,,0\n2,0.333,\n"
    assert np.isnan(read_table(tmp_path / "t.csv").numbers("a", allow_empty=True)[0])


@pytest.mark.parametrize("extra", ["", "Total,3\n", "# checked\n", "```\n"])
def test_a_repeated_unit_a_remark_and_a_total_are_not_data(extra):
    read = table(f"name,mass_kg\n,kg\na,1\nb,2\n{extra}")
    assert read.quantity("mass", units.MASS).tolist() == [1, 2]


def test_a_long_table_is_written_as_a_short_one_is(tmp_path, monkeypatch):
    random, count = np.random.default_rng(0), 300
    edges = random.choice([1, 0, -0.0, -1, 1 - 1e-10, 1 - 2e-16, 9.87654321], count)
    columns = {
        "id": np.arange(count) * 7919 - 500,
        "name": random.choice(["a,b", "é", "=1", ""], count),
        "usual": random.normal(size=count) * 10.0 ** random.integers(-6, 11, count),
        "wide": random.normal(size=count) * 10.0 ** random.integers(-90, 90, count),
        "edges": edges * 10.0 ** random.integers(-8, 12, count),
        "single": random.normal(size=count).astype("f4"),
    }
    odd = [np.full(count, value) for value in (np.nan, np.inf, 1e-200, 2**60, True)]
    for table in (columns, *(columns | {"odd": column} for column in odd)):
        for name, least in (("short.csv", np.inf), ("long.csv", 0)):
            monkeypatch.setattr("fossilfea.base.tables.writing._CELLS_WORTH_A_KERNEL", least)
            write_table(tmp_path / name, table, digits_of={"usual": 7})
        assert (tmp_path / "long.csv").read_bytes() == (tmp_path / "short.csv").read_bytes()
