import os
import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.base import archive
from judge.base.archive import unpack
from judge.base.cache import cache_folder
from judge.base.errors import InputError
from judge.formats.textfiles import clean_file


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def make_zip(path, entries, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as target:
        for name, content in entries.items():
            target.writestr(name, content)
    return path


def with_mode(name, mode):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = mode << 16
    return entry


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def age_cache(name):
    for entry in cache_folder(name).iterdir():
        os.utime(entry, (0, 0))


def test_unused_zips_are_evicted(tmp_path):
    old, used = (make_zip(tmp_path / f"{name}.zip", {"1.in": name}) for name in ("old", "used"))
    old_folder, used_folder = unpack(old), unpack(used)
    age_cache("zips")
    unpack(used)
    assert (old_folder.exists(), listing(used_folder)) == (False, ["1.in"])
    assert listing(unpack(old)) == ["1.in"]


def test_unused_clean_copies_are_evicted(tmp_path):
    for name in ("old", "used"):
        (tmp_path / name).write_bytes(f"{name}\r\n".encode() * 1000)
        clean_file(tmp_path / name)
    age_cache("cleaned")
    assert clean_file(tmp_path / "used")[0].read() == b"used\n" * 1000
    assert len(list(cache_folder("cleaned").glob("[!.]*"))) == 1


def test_junk_and_the_wrapping_folder_go(tmp_path):
    names = ["sum/", "sum/1.in", "sum\\more\\2.in", "sum/.DS_Store", "__MACOSX/sum/._1.in", ".DS_Store"]
    path = make_zip(tmp_path / "tests.zip", dict.fromkeys(names, ""))
    assert (unpack(path).name, listing(unpack(path))) == ("sum", ["1.in", "more/2.in"])
    whole = unpack(path, unwrap=False)
    assert (whole.name, listing(whole)) == ("tests", ["sum/1.in", "sum/more/2.in"])


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("张三.cpp", "gbk"),
        ("王喆.cpp", "gbk"),
        ("Nguyễn.py", "utf-8"),
        ("Müller.c", "cp437"),
        ("José.c", "cp437"),
    ],
)
def test_names_whose_encoding_is_not_stated(tmp_path, name, encoding):
    raw = name.encode(encoding)
    path = make_zip(tmp_path / "a.zip", {"Q" * len(raw): "x"})
    path.write_bytes(path.read_bytes().replace(b"Q" * len(raw), raw))
    assert listing(unpack(path)) == [name]


def test_names_in_a_code_page_that_is_not_guessed_stay_apart(tmp_path):
    names = ["Иванов/a.py", "Петров/a.py", "Сидоров/a.py"]
    path = zip_with_raw_names(tmp_path / "a.zip", [name.encode("cp866") for name in names])
    folder, notices = archive.open_zip(path)
    assert (len(listing(folder)), len(notices)) == (3, 1)
    assert sorted(listing(archive.open_zip(path, "cp866").folder)) == names


def zip_with_raw_names(path, names):
    masks = {letter * len(raw): raw for letter, raw in zip("QWX", names, strict=False)}
    make_zip(path, dict.fromkeys(masks, "x"))
    for mask, raw in masks.items():
        path.write_bytes(path.read_bytes().replace(mask.encode(), raw))
    return path


@pytest.mark.parametrize(
    ("name", "encoding"), [("能登", "cp932"), ("ソ", "cp932"), ("許功", "cp950"), ("錦", "gbk")]
)
@pytest.mark.parametrize("form", ["{}/sum.py", "{}.cpp", "all\\{}\\sum.py"])
def test_a_byte_within_a_character_parts_no_folders(tmp_path, name, encoding, form):
    assert b"\\" in name.encode(encoding)
    path = zip_with_raw_names(tmp_path / "a.zip", [form.format(name).encode(encoding)])
    assert listing(archive.open_zip(path, encoding, unwrap=False).folder) == [
        form.format(name).replace("\\", "/")
    ]
    if "\\" not in form:
        (guessed,) = listing(unpack(path, unwrap=False))
        assert guessed.count("/") == form.count("/")


def test_backslashes_part_folders_in_a_guessed_code_page(tmp_path):
    path = zip_with_raw_names(
        tmp_path / "a.zip", [name.encode("cp437") for name in ("José\\a.c", "Müller\\a.c")]
    )
    assert listing(unpack(path)) == ["José/a.c", "Müller/a.c"]


def test_scripts_stay_executable_and_nothing_more(tmp_path):
    folder = unpack(make_zip(tmp_path / "a.zip", {with_mode("run", 0o104777): "x"}))
    assert stat.S_IMODE((folder / "run").stat().st_mode) == 0o755


def test_a_changed_zip_is_unpacked_again(tmp_path):
    for content in ("old", "new"):
        assert (unpack(make_zip(tmp_path / "a.zip", {"1.in": content})) / "1.in").read_text() == content


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"a/../../x": ""}, r"'a/\.\./\.\./x' leads outside"),
        ({"..\\x": ""}, "leads outside"),
        ({"/x": ""}, "'/x' leads outside"),
        ({"C:\\x": ""}, "leads outside"),
        ({with_mode("1.ans", stat.S_IFLNK | 0o777): "1.in"}, "'1.ans' is a link"),
        ({"a": "", "a/b": ""}, "'a/b' has the name of another"),
        ({"a/b": "", "a//b": ""}, "has the name of another"),
        ({"d/" * 100 + "x": ""}, "too long a name"),
        ({"\x1b[2J/../x": ""}, r"'\\x1b\[2J"),
        ({"zeros": bytes(3 << 20)}, "'zeros' makes it expand to more than 1 MiB"),
    ],
)
def test_refusal_names_the_entry_and_leaves_nothing(tmp_path, monkeypatch, entries, cause):
    monkeypatch.setattr(archive, "FREE_BYTES", 1 << 20)
    with pytest.raises(InputError, match=cause):
        unpack(make_zip(tmp_path / "a.zip", {"fine": "", **entries}))
    assert listing(tmp_path) == ["a.zip"]


def test_unbounded_compression_methods_are_refused(tmp_path):
    with pytest.raises(InputError, match="other than deflate"):
        unpack(make_zip(tmp_path / "a.zip", {"1.in": "1"}, zipfile.ZIP_BZIP2))


def test_damage_is_reported_and_never_unpacked(tmp_path):
    whole = make_zip(tmp_path / "a.zip", {"é.in": "abc" * 30, "b/1.out": "x"}).read_bytes()

    @settings(max_examples=300)
    @given(st.integers(0, len(whole) - 1), st.integers(0, 255))
    def check(place, byte):
        (tmp_path / "b.zip").write_bytes(whole[:place] + bytes([byte]) + whole[place + 1 :])
        try:
            folder = unpack(tmp_path / "b.zip")
        except InputError as error:
            assert "b.zip" in str(error)
        else:
            assert {(folder / name).read_text() for name in listing(folder)} <= {"abc" * 30, "x"}

    check()


def read_in_memory(path, max_entries=9):
    return archive.read_zip(path.read_bytes(), "files", max_entries=max_entries, max_bytes=1024)


def test_a_zip_in_memory(tmp_path):
    entries = {"./a//b": "1", "c\\d": "2", "empty/": "", "__MACOSX/._b": "junk"}
    assert read_in_memory(make_zip(tmp_path / "a.zip", entries)) == {"a/b": b"1", "c/d": b"2", "empty/": b""}


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"a": "", "./a": ""}, "name of another entry"),
        ({"a": "", "a/b": ""}, "name of another entry"),
        ({"/a": ""}, "leads outside"),
        ({with_mode("a", stat.S_IFLNK): "b"}, "is a link"),
        ({"a": "x" * 1000, "b": "x" * 25}, "more than the 1 KiB"),
        (dict.fromkeys("0123456789", ""), "at most 9"),
        ({"a/" * 9 + "b": ""}, "with its folders"),
        (dict.fromkeys(map(str, range(999)), ""), "more than the 9 entries"),
    ],
)
def test_a_zip_in_memory_is_checked_too(tmp_path, entries, cause):
    with pytest.raises(InputError, match=cause):
        read_in_memory(make_zip(tmp_path / "a.zip", entries))


def test_a_zip_in_memory_that_understates_its_size(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as target:
        target.writestr("a", bytes(1 << 20))
        target.getinfo("a").file_size = 5
    with pytest.raises(InputError, match="is damaged"):
        read_in_memory(tmp_path / "a.zip")
