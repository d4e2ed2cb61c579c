import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.decoding import decode
from judge.base.errors import InputError

PROGRAM = '#include <stdio.h>\nint main(void) {\n    int n;\n    scanf("%d", &n);\n    puts("WORD");\n}\n'


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\ufeff\ufffe\0\x1a")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([None, "gbk", "cp1252"]),
)
def test_unicode_is_no_guess_whatever_encoding_is_named(text, saved_as, named):
    assert decode(text.encode(saved_as), "a", named) == (text, None)


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *((word, "gbk") for word in ("你好", "否", "无解", "请输入一个整数")),
        *((word, "cp1252") for word in ("café", "año", "Größe")),
        ("Нет", "cp1251"),
        ("はい", "cp932"),
        ("정답", "cp949"),
    ],
)
def test_one_literal_in_a_program_is_enough(word, encoding):
    text = PROGRAM.replace("WORD", word)
    decoded = decode(text.encode(encoding), "a.c")
    assert (decoded.text, len(decoded.notices("a.c"))) == (text, 1)


@pytest.mark.parametrize("mark", ["\x1a", "\x1a" * 100, "\x1a\r\n"])
@pytest.mark.parametrize(
    ("saved_as", "named"), [("utf-8", None), ("utf-16", None), ("gbk", None), ("gbk", "gbk")]
)
def test_the_end_mark_of_dos_goes(mark, saved_as, named):
    text = "学号,姓名\x1a\r\n"
    assert decode((text + mark).encode(saved_as), "a", named).text == text


def test_bytes_that_do_not_fit_the_named_encoding_are_refused():
    with pytest.raises(InputError, match=r"a\.csv: .*cannot be read as gbk"):
        decode("café\n".encode("cp1252"), "a.csv", "gbk")
