import os
import random

import msgspec
import pytest

from engine.core.position import Mark, Position
from storage.errors import InputError
from storage.reading import decode_text, parse_json, parse_toml, read_toml
from storage.shapes import Terrain
from storage.writing import write_bytes, write_toml


def test_what_is_written_reads_back_and_carries_its_format(fixtures, tmp_path):
    position = read_toml(fixtures / "position.toml", Position)
    write_toml(tmp_path / "new" / "copy.toml", position)
    assert read_toml(tmp_path / "new" / "copy.toml", Position) == position
    text = (tmp_path / "new" / "copy.toml").read_text("utf-8")
    assert text.startswith("format = 1\n") and "squares = [[4, 5], [4, 6]]\n" in text


def test_a_write_that_fails_says_so_and_leaves_no_litter(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(InputError, match="taken: cannot be written"):
        write_bytes(tmp_path / "taken", b"x")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_private_file_is_its_owners_alone(tmp_path):
    write_bytes(tmp_path / "token", b"x", private=True)
    assert (tmp_path / "token").stat().st_mode & 0o077 == 0


def test_half_an_emoji_can_be_stored_and_shown():
    assert b'"a?"' in msgspec.json.encode(parse_json(b'{"kind": "wall", "name": "a\\ud800"}', Terrain, "map"))
    with pytest.raises(InputError) as refused:
        parse_json(b'{"\\ud800": 1}', Terrain, "map")
    assert b"not a key" in str(refused.value).encode()


def test_a_mangled_file_is_read_or_refused_with_its_name(fixtures):
    clean, luck, refusals = (fixtures / "position.toml").read_bytes(), random.Random(1), 0
    for _ in range(600):
        data = bytearray(clean)
        for _ in range(luck.randint(1, 3)):
            at = luck.randrange(len(data))
            data[at : at + luck.randint(0, 9)] = luck.choice(
                [b"", b"\n", b"[", b'"', b"\xff", b"\0", b"1e999", b"-", b"{"]
            )
        try:
            parse_toml(bytes(data), Position, "mangled.toml")
        except InputError as error:
            refusals += 1
            assert str(error).startswith("mangled.toml")
    assert 300 < refusals < 600


def test_one_of_a_few_choices_may_be_in_any_case_and_a_misspelt_one_gets_a_suggestion():
    assert parse_toml(b'kind = "EXIT"\nat_mm = [1, 2]', Mark, "marks").kind == "exit"
    with pytest.raises(InputError, match=r'marks, kind: .* Did you mean "objective"'):
        parse_toml(b'kind = "objectve"\nat_mm = [1, 2]', Mark, "marks")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_any_name_survives_any_encoding(fixtures, encoding):
    names = ["", "Zoé", "naïve™", "ÅÄÖ åäö éèê" * 6, "£5 – “a”", "†‡§¶" * 15, "É" * 40, "🧟" * 30, "桌", "Рупа"]
    for clean in ('name = "x"', 'name = "x"\n', (fixtures / "position.toml").read_text("utf-8")):
        for name in names:
            data = clean.replace('"', f'"{name}', 1).encode(encoding, "replace")
            assert decode_text(data, "file") == data.decode(encoding)


def test_a_picture_is_not_taken_for_text(fixtures):
    with pytest.raises(InputError, match="not a text file"):
        read_toml(fixtures / "tables" / "720p.jpg", Position)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("tag = 1.5", "wall, tag: expected a whole number, got a number."),
        ('tag = "-1"', "wall, tag: expected a whole number >= 0."),
        ("name = 3", "wall, name: expected text in quotes, got a whole number."),
        ("squares = [[1, 2], [3]]", "wall, squares no. 2: expected a list in [brackets] of length 2, got 1."),
        ('line_mm = [["7", true]]', "wall, line_mm no. 1 no. 2: expected a number, got true or false."),
        (f'name = "{"a" * 81}"', "wall, name: over the limit of 80 characters. Use fewer."),
        ("name = Gate", "The line reads: name = Gate"),
    ],
)
def test_a_wrong_value_is_named_with_its_place(line, said):
    with pytest.raises(InputError) as refused:
        parse_toml(f'kind = "wall"\n{line}\n'.encode(), Terrain, "wall")
    assert said in str(refused.value)
