import base64
import json
import re

import pytest

from judge.authoring import read_problem
from judge.base.errors import InputError
from judge.statement.pandoc import run_pandoc
from judge.statement.reading import read_document
from tests.judge.statement.reading.small_statement import causes, contents, png, read, shown, write

FORBIDDEN = [
    "OUTSIDE/canary",
    "../../canary",
    "link",
    "../data/secret/canary",
    "../submissions/accepted/canary",
]


def with_canaries(folder, suffix, source, extension, content):
    inside = {f"{name}/canary{extension}": content for name in ("data/secret", "submissions/accepted")}
    package = write(folder, suffix, source.replace("OUTSIDE", str(folder)), inside)
    (folder / f"canary{extension}").write_bytes(content)
    (package / f"statement/link{extension}").symlink_to(package / f"data/secret/canary{extension}")
    return read_problem(package)


@pytest.mark.parametrize("name", FORBIDDEN)
@pytest.mark.parametrize("command", [r"\input{@}", r"\lstinputlisting{@}", r"\exmpfile{@}{@}"])
def test_no_text_is_read_from_outside_or_from_secrets(tmp_path, command, name):
    problem = with_canaries(tmp_path, "tex", command.replace("@", f"{name}.txt"), ".txt", b"CANARY")
    with pytest.raises(InputError, match=r"outside the package|may be secret"):
        read_document(problem)


@pytest.mark.parametrize(
    "source",
    [
        r"\include{@}",
        r"\input @ ",
        r"\let\i\input \i{@}",
        r"\verbatiminput{@}",
        r"\inputminted{c}{@}",
        r"\subfile{@}",
    ],
)
def test_nor_by_other_commands(tmp_path, source):
    problem = with_canaries(tmp_path, "tex", source.replace("@", "OUTSIDE/canary.tex"), ".tex", b"CANARY")
    with pytest.raises(InputError, match=r"outside the package|cannot tell"):
        read_document(problem)


def test_no_package_is_loaded_and_no_command_is_run(tmp_path):
    source = r"\usepackage{OUTSIDE/canary}\word \immediate\write18{touch OUTSIDE/ran}"
    document = read_document(with_canaries(tmp_path, "tex", source, ".sty", rb"\def\word{CANARY}"))
    assert "CANARY" not in shown(document)
    assert not (tmp_path / "ran").exists()


def test_pandoc_itself_opens_no_file(tmp_path):
    (tmp_path / "canary.tex").write_text("CANARY")
    converted = run_pandoc(rf"a \input{{{tmp_path}/canary.tex}}".encode(), "--from=latex", "--to=plain")
    assert converted.output == b"a\n"
    assert "Could not load" in converted.warnings[0]


@pytest.mark.parametrize(
    ("suffix", "form"), [("md", "![](@)"), ("md", '<img src="@">'), ("tex", r"\includegraphics{@}")]
)
def test_no_picture_is_read_from_outside_or_from_secrets(tmp_path, suffix, form):
    names = [*FORBIDDEN, "file://OUTSIDE/canary", "https://example.invalid/canary"]
    source = "\n\n".join(form.replace("@", f"{name}.png") for name in names)
    document = read_document(with_canaries(tmp_path, suffix, source, ".png", png()))
    assert (document.pictures, contents(document, "Image")) == ({}, [])
    assert len([each for each in causes(document) if re.search("outside the|be secret", each)]) == len(names)


def test_the_statement_may_not_be_a_link_to_a_secret(tmp_path):
    package = write(tmp_path, "md", "")
    (package / "statement/problem.de.md").symlink_to("../data/secret/1.ans")
    with pytest.raises(InputError, match="may be secret"):
        read_document(read_problem(package), "de")


def test_only_a_closed_svg_is_shown(tmp_path):
    def svg(body, start=""):
        return f'{start}<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink">{body}</svg>'

    embedded = base64.b64encode(png()).decode()
    good = svg(f'<use x:href="#a" fill="url(#b)"/><image href="data:image/png;base64,{embedded}"/>')
    bad = [
        svg("<script>1</script>"),
        svg('<g onload="1"/>'),
        svg('<image x:href="../data/secret/a.png"/>'),
        svg('<image href="data:image/svg+xml;base64,AAAA"/>'),
        svg("<foreignObject/>"),
        svg('<style>@import "a.css";</style>'),
        svg("<g style=\"fill: URL( 'a.svg#b')\"/>"),
        svg("", '<?xml-stylesheet href="a.css"?>'),
        svg("&a;", '<!DOCTYPE svg [<!ENTITY a SYSTEM "a.png">]>'),
        "<html/>",
        png(10_000, 10_000),
    ]
    more = {f"statement/{number}.svg": content for number, content in enumerate([good, *bad])}
    document = read(tmp_path, "md", " ".join(f"![]({number}.svg)" for number in range(len(more))), more)
    assert [content.read().decode() for content in document.pictures.values()] == [good]
    assert len(document.notices) == len(bad)


def test_no_markup_or_attribute_gets_through(tmp_path):
    marks = 'id="EVIL" class="EVIL sample" number="EVIL" onclick="EVIL" typst:fill="EVIL" style="EVIL"'
    source = f"""<div {marks}><h2 {marks}>a</h2><span {marks}>b</span><code {marks}>c</code>
<table {marks}><tr {marks}><td {marks}>d</td></tr></table><img src="a.png" width="EVIL" {marks}>
<a href="https://example.org" {marks}>e</a><script>EVIL</script><iframe src="EVIL"></iframe></div>

[f](javascript:EVIL) [g](file:///EVIL)

```{{=typst}} EVIL
h
```
"""
    document = read(tmp_path, "md", source)
    assert not re.search("EVIL|Raw|sample", json.dumps(document.blocks))
    assert [target for _, _, (target, _) in contents(document, "Link")] == ["https://example.org"]
    assert len(document.notices) == 4


@pytest.mark.parametrize(
    ("suffix", "source", "cause"),
    [
        ("tex", r"\def\a{x\a}\a", "more than 2 s of CPU|MiB of memory"),
        ("tex", r"\input{problem.en}", "nested more than 8"),
        ("tex", r"\input{empty}" * 300, "more than 200 times"),
        ("md", r"$\newcommand{\a}{\a\a}\a$", "may not define"),
        ("md", "> " * 2000 + "a", "nested more than 50"),
        ("md", "a" * (2 << 20), "larger than 1 MiB"),
    ],
    ids=range(6),
)
def test_limits(tmp_path, suffix, source, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, suffix, source, {"statement/empty.tex": ""})
