"""The compiled scanners against Python's own parsers, with blocks and parts so small that every token is cut."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

from footy_dagster.errors import BadFile
from footy_dagster.sources.tracking import scan
from footy_dagster.sources.tracking.scan import Rows, scan_delimited, scan_json, scan_xml

TEXTS = ["home", "", 'a "quoted" ]}', "back\\slash\\", "Müller ⚽", "<&>"]
SCHEMA = Rows(n=float, people=Rows(name=str, at={0: float, 1: float}), ball={"z": float})


@pytest.fixture(params=[(16, 3), (61, 7), (2**20, 1000)], autouse=True)
def small_blocks(request, monkeypatch):
    monkeypatch.setattr(scan, "BLOCK_BYTES", request.param[0])
    monkeypatch.setattr(scan, "BLOCK_ROWS", request.param[1])
    monkeypatch.setattr(scan, "SMALLEST_PART_BYTES", 100)
    monkeypatch.setattr(scan, "THREADS", 3)


def any_number(random):
    number = float(random.normal() * 10.0 ** random.integers(-25, 25))
    return [number, round(number, 2), int(random.integers(-(10**15), 10**15))][random.integers(3)]


def any_records(random):
    def some(fields):
        fields["other"] = {"n": [1, {"people": TEXTS}], "name": None}
        keys = [key for key in random.permutation(list(fields)) if random.random() < 0.9]
        return {key: fields[key] if random.random() < 0.9 else None for key in keys}

    def person():
        return some({"name": str(random.choice(TEXTS)), "at": [any_number(random) for _ in range(random.integers(4))]})

    people = ([person() if random.random() < 0.9 else None for _ in range(random.integers(5))] for _ in range(40))
    return [some({"n": any_number(random), "people": own, "ball": some({"z": any_number(random)})}) for own in people]


def assert_numbers(column, expected):
    np.testing.assert_allclose(column, np.array(expected, float), rtol=1e-14)


@pytest.mark.parametrize(
    "dump",
    [
        lambda records: "\n".join(map(json.dumps, records)),
        lambda records: json.dumps(records, separators=(",", ":"), ensure_ascii=False),
        lambda records: json.dumps(records, indent=0),
    ],
)
def test_json_gives_what_the_standard_library_does(tmp_path, dump):
    records, file = any_records(np.random.default_rng(0)), tmp_path / "file"
    file.write_bytes(dump(records).encode())
    found = scan_json(file, SCHEMA)
    people = [(row, own) for row, record in enumerate(records) for own in record.get("people") or [] if own is not None]
    assert_numbers(found["n"], [record.get("n") for record in records])
    assert_numbers(found["ball"]["z"], [(record.get("ball") or {}).get("z") for record in records])
    assert list(found["people"]["parent"]) == [row for row, _ in people]
    assert found["people"]["name"].tolist() == [own.get("name") for _, own in people]
    for place in (0, 1):
        assert_numbers(found["people"]["at"][place], [[*(own.get("at") or []), None, None][place] for _, own in people])


def test_json_numbers_may_be_texts_clocks_and_truths(tmp_path):
    values = ['"12.5"', '"-3,25"', '"01:02:03.5"', '""', "NaN", "-Infinity", "true", "false", "1E+2"]
    (tmp_path / "file").write_text("\n".join(f'{{"n": {value}}}' for value in values))
    assert_numbers(scan_json(tmp_path / "file", SCHEMA)["n"], [12.5, -3.25, 3723.5, None, None, None, 1, 0, 100])


@pytest.mark.parametrize("line", ['{"n": 1', '{"n": 1x}', '{"n": "left"}', '{"n" 1}', '{"n": 1,}', '{"a": [1}}', "n"])
def test_damaged_json_is_refused(tmp_path, line):
    (tmp_path / "file").write_text(f'{{"n": 0}}\n{line}\n{{"n": 2}}\n')
    with pytest.raises(BadFile, match=r"line [23] is damaged"):
        scan_json(tmp_path / "file", SCHEMA)


def test_a_text_with_an_escape_that_json_lacks_is_the_files_fault(tmp_path):
    (tmp_path / "file").write_text('{"n": 0}\n{"people": [{"name": "a\\qb"}]}\n{"n": 2}\n')
    with pytest.raises(BadFile, match="line 2 is damaged"):
        scan_json(tmp_path / "file", SCHEMA)


def test_xml_gives_what_the_standard_library_does(tmp_path):
    random, root = np.random.default_rng(0), ElementTree.Element("Root")
    for name in TEXTS:
        group = ElementTree.SubElement(root, "Set", name=name)
        for _ in range(random.integers(12)):
            fields = {"X": str(any_number(random)), "other": name, "XY": "1"}
            ElementTree.SubElement(group, "Item", {key: fields[key] for key in random.permutation(list(fields))[:2]})
    text = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    (tmp_path / "file").write_bytes(text.replace(b"<Root>", b'<Root><!-- a <Item X="1"/> -->'))
    sets, items = scan_xml(tmp_path / "file", {"Set": Rows(name=str), "Item": Rows(X=float)}).values()
    assert sets["name"].tolist() == TEXTS
    assert list(items["parent"]) == [row for row, group in enumerate(root) for _ in group]
    assert_numbers(items["X"], [item.get("X") for item in root.iter("Item")])


def test_delimited_text_gives_what_splitting_does(tmp_path):
    random = np.random.default_rng(0)
    lines = [[(f"p{n}", any_number(random)) for n in range(random.integers(5))] for _ in range(30)]
    text = (f"{row};7:{''.join(f'{a},{b},x;' for a, b in line)}:{row / 2};:\r\n" for row, line in enumerate(lines))
    (tmp_path / "file").write_text("".join(text))
    sections = [Rows({0: float, 1: float}), Rows({0: str, 1: float}), Rows({0: float})]
    header, records, last = scan_delimited(tmp_path / "file", "text", sections)
    assert (list(header[0]), set(header[1]), list(last[0] * 2)) == (list(range(30)), {7}, list(range(30)))
    assert list(records["parent"]) == [row for row, line in enumerate(lines) for _ in line]
    assert records[0].tolist() == [name for line in lines for name, _ in line]
    assert_numbers(records[1], [number for line in lines for _, number in line])
