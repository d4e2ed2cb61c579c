import random
import re

import pytest

from judge.authoring import read_problem
from judge.base.errors import InputError
from judge.statement.reading import read_document
from judge.statement.reading.elements import text_of
from tests.judge.statement.reading.small_statement import (
    CONFIG,
    SAMPLES,
    causes,
    contents,
    png,
    read,
    shown,
    write,
)
from tests.support import write_tree


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("# sum\n\n# Input\n\n## More\n\n{{max_n}}", "## Input ### More 500"),
        ("a <!-- HIDDEN --> b\n\n<!--\n\nHIDDEN\n-->", "a b"),
        ("vector<int> if a<b and c>d", r"vector\<int\> if a\<b and c\>d"),
        (r"<b>x $a<b$</b> \$1 or \$2 `<i>` H<sub>2</sub>", r"**x $a<b$** \$1 or \$2 `<i>` H~2~"),
        ("<center>\n\n![](a.png)\n\n</center>", "::: center ![](1.png) :::"),
        ('<p>$n$ <img src="a.png" width="40"></p>', '$n$ ![](1.png){width="30.0pt"}'),
        ("a[^x]\n\n[^x]: <i>b</i> $c$", "a[^1] [^1]: *b* $c$"),
        ("$$\na\n- b\n$$", "$$ a - b $$"),
        ("> $$\n> a\n> - b\n> $$", "> $$ a - b $$"),
        ("$`a`$\n\n```math\nb\n```", "$a$ $$b$$"),
        ("甲***乙。*** 丙", "甲***乙。*** 丙"),
        ("the line <a> <b> <span hidden>HIDDEN</span>", r"the line \<a\> \<b\>"),
        ("**注意：**甲**“$n$”**丙 `**丁。**`", "**注意：**甲**“$n$”**丙 `**丁。**`"),
        ("[a][B]\n\n[b]: https://example.org\n[//]: # (HIDDEN)", "[a](https://example.org)"),
    ],
)
def test_markdown_is_read_without_a_notice(tmp_path, source, expected):
    document = read(tmp_path, "md", source)
    assert (shown(document), document.notices) == (expected, ())


@pytest.mark.parametrize("named", ["{{max_m}}", r"$ n \le 5 $", r"\le 5", "$$", "**a:**"])
def test_slips_are_noticed(tmp_path, named):
    [cause] = causes(read(tmp_path, "md", f"Here {named}b."))
    assert named in cause


@pytest.mark.parametrize(
    ("source", "label"),
    [
        ("`[^x]`\n\n[^x]: not used", "[^x]"),
        ("a[^x]\n\n[^x]: one\n\n[^x]: a second", "[^x]"),
        ("[提示]: 排序", "[提示]"),
    ],
)
def test_a_definition_that_is_not_printed_is_noticed(tmp_path, source, label):
    assert causes(read(tmp_path, "md", source)) == [
        f"what follows `{label}:` is left out: nothing refers to it"
    ]


def test_dmoj_has_its_formulas_between_tildes(tmp_path):
    files = {"init.yml": "test_cases: [{in: 1.in, out: 1.out, points: 1}]\n", "1.in": "1\n", "1.out": "2\n"}
    files["statement.vi.md"] = r"Có ~30\%~ số test, ~a_i \le b_i~, `~x~`, ~~y~~, $1~2~3$"
    document = read_document(read_problem(write_tree(tmp_path, files)))
    assert shown(document) == r"Có $30\%$ số test, $a_i \le b_i$, `~x~`, ~~y~~, $1~2~3$"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("| a | b |\n|-|-|\n| $|s|$ | c |", "line 3 has more cells"),
        ("<!-- a\n\nb", "does not end"),
        ("<svg>\n\nb", "does not end"),
    ],
)
def test_text_that_markdown_would_drop_is_an_error(tmp_path, source, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, "md", source)


@pytest.mark.parametrize(
    ("suffix", "source"),
    [("md", "a {{nextsample}} b"), ("md", "<b>a {{nextsample}}</b> b"), ("tex", r"a \nextsample{} b")],
)
def test_samples_go_at_their_marks_or_at_the_end(tmp_path, suffix, source):
    document = read(tmp_path, suffix, source, SAMPLES)
    assert [text_of(block) for block in document.blocks] == ["a", "in1ans1", "b", "in2ans2"]
    assert document.blocks[3]["c"][0] == ["", ["sample"], [["number", "2"]]]


def test_a_dialogue_hides_its_files(tmp_path):
    more = {
        **SAMPLES,
        "problem.yaml": CONFIG + "type: interactive\n",
        "output_validator/talk.py": "pass\n",
        "data/sample/2.interaction": "<1\n>2\n",
    }
    [block] = read(tmp_path, "md", "{{remainingsamples}}", more).blocks
    assert (block["c"][0][1], text_of(block)) == (["dialogue"], "<1\n>2")


def test_a_long_sample_is_cut_at_the_end_of_a_line(tmp_path):
    long = {"data/sample/1.in": "7\n" * 201, "data/sample/1.ans": ("8" * 3000 + "\n") * 3}
    document = read(tmp_path, "md", "", long)
    assert [text for _, text in contents(document, "CodeBlock")] == [
        "7\n" * 200 + "[…]",
        ("8" * 3000 + "\n") * 2 + "[…]",
    ]
    assert "sample 1 is longer" in causes(document)[0]


def test_hydro_holds_its_samples_and_pictures(tmp_path):
    source = "<p>a</p>\n\n```input1\n1\n```\n\n```output1\n2\n```\n\n![](file://p.png) ![](testdata/1.in)"
    files = {"problem.yaml": "title: Sum\npid: P1\n", "problem_zh.md": source, "additional_file/p.png": png()}
    files |= {"testdata/config.yaml": "time: 1s\n", "testdata/1.in": png(), "testdata/1.out": "2\n"}
    document = read_document(read_problem(write_tree(tmp_path, files)))
    assert (document.language, list(document.pictures)) == ("zh", ["1.png"])
    assert (document.blocks[1]["c"][0][1], text_of(document.blocks[1])) == (["sample"], "12")


def test_languages_and_pdfs(tmp_path):
    more = {"statement/problem.de.md": "b", "statement/problem.sv.pdf": "%PDF-"}
    problem = read_problem(write(tmp_path, "md", "a", more))
    assert [shown(read_document(problem, language)) for language in (None, "de")] == ["a", "b"]
    with pytest.raises(InputError, match="no statement in `fr`, only in de, en, sv"):
        read_document(problem, "fr")
    with pytest.raises(InputError, match="already a PDF"):
        read_document(problem, "sv")


WRAPPERS = {
    "md": [
        "**@**",
        "<i>@</i>",
        "<span class=x>@</span>",
        "<font size=1>@</font>",
        "<T> @",
        "`c` @ $x$",
        "[@](#a)",
    ],
    "tex": [
        r"\textbf{@}",
        r"{\small @}",
        r"\quad{@}",
        r"\mbox{@}",
        r"\t{@}",
        r"\label{x}{@}",
        r"\footnote{@}",
    ],
}


@pytest.mark.parametrize("suffix", WRAPPERS)
def test_every_word_arrives_in_order(tmp_path, suffix):
    chance, paragraphs = random.Random(15), []
    for number in range(200):
        text = f"word{number}"
        for wrapper in chance.sample(WRAPPERS[suffix], 3):
            text = wrapper.replace("@", text)
        paragraphs.append(text)
    document = read(tmp_path, suffix, "\n\n".join(paragraphs))
    assert re.findall(r"word\d+", text_of(document.blocks)) == [f"word{number}" for number in range(200)]


@pytest.mark.parametrize("suffix", ["md", "tex"])
@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_a_statement_saved_on_windows(tmp_path, suffix, codec):
    document = read(tmp_path, suffix, "Tổng\r\n\r\n$n$\r\n".encode(codec))
    assert ([text_of(block) for block in document.blocks], document.notices) == (["Tổng", "n"], ())
