from judge.base.text import table


def test_columns_line_up_whatever_the_script_or_colour():
    rows = [("张三丰老师", "\x1b[32mAC\x1b[0m", "007"), ("Vie\u0302\u0323t", "WA", 100000)]
    assert table(rows, ("name", "v", "n"), right=(2,)).split("\n") == [
        "name        v         n",
        "----------  ---  ------",
        "张三丰老师  \x1b[32mAC\x1b[0m      007",
        "Vie\u0302\u0323t        WA   100000",
    ]


def test_short_rows_and_cells_of_several_lines():
    assert table([("a\nb", "c"), ("d",)], ("x", "y")) == "x    y\n---  ---\na    c\nb\nd"


def test_no_rows():
    assert table([], ("x", "y"), right=(1,)) == "x    y\n---  ---"
