"""Real PDFs, read back."""

import unicodedata
from pathlib import Path

import pytest
import typst

from judge.base.blob import Blob
from judge.base.errors import InputError
from judge.statement import typesetter
from judge.statement.booklet import PageStyle
from judge.statement.fonts import check_han_fonts, missing_glyphs
from judge.statement.pdf import as_pdf
from tests.judge.statement.booklets import (
    HEAD,
    booklet_of,
    package,
    pages_of,
    printed,
    sample,
    squeezed,
    text_of,
)
from tests.support import write_tree

BUNDLED = ("csp202406c", "bytebpe", "weightedbpe")
MARKUP = ['#panic("x")', '"]#panic()["', "$#panic()$", "<b>@a", "*/", "=_*\\", "--x", "<<"]
FORMULAS = r"""
$\hat x \vec a \bar a \underline{a} \overline{ab} \overbrace{a}^b \underbrace{a}_n \overset{a}{=} x'' a'_i$
$\big( \left( a \middle| b \right) \left\{ a \right. \|a\| \sqrt{x} \sqrt[3]{x} \binom nk$
$\mathbf{x} \mathtt{a1} \mathbb R \textbf{a} \textit{b} \textsf{c} \texttt{d} a\!b$
$\boxed{x} \cancel{x} {} \phantom{a} {a \brace b} \dfrac ab 1{,}000$
$\xrightarrow{ab} \left|\frac ab\right| a:=b \begin{pmatrix}a\\b\end{pmatrix} \left(a\over b\right)$
$$\begin{aligned}a&=b&c&=d\\e\end{aligned}$$
$$\sum_{\substack{a\\b}}^n \lim_x \bigoplus_a \log_2 n \bmod 3 \begin{cases}a & \text{if } x\end{cases}$$
$$\begin{aligned}a&=b\\c&=d\end{aligned} \begin{pmatrix}a&b\\c\end{pmatrix} \begin{array}{lr}\end{array}$$
"""


def drawn(pages):
    """Each piece of text with its page, place and font."""
    pieces = []
    for number, page in enumerate(pages):

        def keep(text, matrix, own, font, size, number=number):
            if text.strip():
                place = (own[4] * matrix[0] + matrix[4], own[5] * matrix[3] + matrix[5])
                pieces.append((text.strip("\n"), number, *place, font["/BaseFont"]))

        page.extract_text(visitor_text=keep)
    return pieces


def fonts_of(pages, character):
    return {font.partition("+")[2] for text, *_, font in drawn(pages) if character in text}


@pytest.mark.parametrize(
    ("language", "words", "lacking"),
    [
        ("en", ["ProblemC.WeightedBPE", "1.5s", '"count":10'], []),
        ("zh", ["A.文本分词", "样例输入1", "1.5秒"], ["weightedbpe"]),
        ("vi", ["BàiC.BPEcótrọngsố", "1,5giây"], ["csp202406c", "bytebpe"]),
    ],
)
def test_the_bundled_statements(language, words, lacking):
    booklet = booklet_of(*BUNDLED, language=language, has_cover=True)
    assert [notice.partition(":")[0] for notice in booklet.notices] == lacking
    texts = [squeezed(page.extract_text()) for page in pages_of(as_pdf(booklet, PageStyle()))]
    assert all(word in "".join(texts) for word in words)
    assert all(name in texts[0] for name in BUNDLED)
    for number, text in enumerate(texts[1:], 2):
        assert f"{number}/{len(texts)}" in text
        assert sum(squeezed(each.heading) in text for each in booklet.chapters) == 1


def test_the_same_input_gives_the_same_bytes_on_the_chosen_paper(tmp_path):
    first, second = (as_pdf(booklet_of(package(tmp_path / name)), PageStyle("letter")) for name in "ab")
    assert first == second and b"CreationDate" not in first
    assert pages_of(first)[0].mediabox[2:] == [612, 792]


def test_what_users_wrote_stays_text(tmp_path):
    line = " ".join(MARKUP)
    escaped = "".join(each if each.isalnum() or each == " " else f"\\{each}" for each in line)
    text = f'{escaped}\n\n```typ#panic()\n{line}\n```\n\n`{line}` $\\text{{")\\#panic("}}$'
    text += ' $\\operatorname{\\text{a"\\#panic()"}}$'
    settings = HEAD.replace("Task", f"'{line}'")
    package(tmp_path / "a", text, {"problem.yaml": settings, **sample(f"```{line}\n")})
    write_tree(tmp_path, {"c.yaml": f"version: 1\ntitle: '{line}'\nproblems: [a]\n"})
    cover, page = (squeezed(each.extract_text()) for each in printed(tmp_path / "c.yaml", has_cover=True))
    assert (cover.count(squeezed(line)), page.count(squeezed(line))) == (2, 7)
    assert '")#panic("' in page and 'a"#panic()"' in page and "SECRET" not in page


def test_typst_sees_no_file_outside_its_folder(tmp_path):
    secret = write_tree(tmp_path, {"secret.png": typst.compile(b"a", format="png", ppi=5)}) / "secret.png"
    for name in (str(secret), f"../../../../..{secret}"):
        with pytest.raises(typesetter.TypesettingError, match=r"not found|root"):
            typesetter.run_typst("picture.typ", name, {}, ".svg")
    assert b"<svg" in typesetter.picture_as_svg("1.png", Blob(secret), "Task")


def test_typst_is_ended_at_its_time_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(typesetter, "MAX_SECONDS", 0.001)
    with pytest.raises(InputError, match=r"Typst needs more than 0\.001 s"):
        printed(package(tmp_path))


def test_every_kind_of_formula_and_block_is_set(tmp_path):
    blocks = "> ~~a~~[^1] [b](https://example.org)\n\n---\n\n3. c\n   - d\n\n[^1]: g"
    booklet = booklet_of(package(tmp_path, f"{FORMULAS}\n{blocks}"))
    assert not [notice for notice in booklet.notices if "formula" in notice]
    text = unicodedata.normalize("NFKC", squeezed(text_of(pages_of(as_pdf(booklet, PageStyle())))))
    assert all(part in text for part in ("log2nmod3", "ifx", "1,000", "3.c", "1g")) and "\\" not in text


def test_a_tall_formula_does_not_reach_into_the_next_line(tmp_path):
    pieces = drawn(printed(package(tmp_path, r"one $\begin{pmatrix}1\\2\\3\\4\end{pmatrix}$" + "  \ntwo")))
    one, two = (next(y for text, _, _, y, _ in pieces if word in text) for word in ("one", "two"))
    assert one - two > 30


def test_latex_s_figures_lists_and_spans(tmp_path):
    source = r"""\problemname{Pics}
\illustration{0.3}{p.png}{Beside} First paragraph.

\illustration{0.3}{gone.png}{Alone} \textsc{Second}\textsuperscript{2} ``quoted''
\begin{description}\item[Term] meaning\end{description}
\begin{figure}\includegraphics[width=\textwidth]{p.png}\caption{Below}\end{figure}
\begin{tabular}{|l|r|}\multicolumn{2}{c}{Both}\\ one & two\end{tabular}
"""
    picture = typst.compile(b"#set page(width: 1cm, height: 2cm)", format="png")
    root = package(tmp_path, files={"statement/problem.vi.tex": source, "statement/p.png": picture})
    pieces = drawn(printed(root, language="vi"))
    assert "Second2“quoted”•Termmeaning" in squeezed("".join(text for text, *_ in pieces))
    across = {text.strip(): x for text, _, x, y, _ in pieces if y > 30}
    assert across["Beside"] > 400 and 250 < across["Alone"] < 300 and 250 < across["Both"] < 300
    heights = {text.strip(): (page, y) for text, page, _, y, _ in pieces}
    assert heights["Beside"][1] > 350 and heights["Below"][1] > 100


def test_samples_keep_their_blanks_and_nothing_runs_off_the_page(tmp_path):
    numbers = "".join(f"n{each}\n" for each in range(150))
    files = (
        sample("  left   one\n", "right\n") | sample("wide" * 100, "below", "2") | sample(numbers, name="3")
    )
    table = "|a|b|\n|-|-|\n|" + "tall " * 1500 + "|end|"
    pieces = drawn(printed(package(tmp_path, f"{'word' * 100}\n\n{table}", files)))
    places = {text: place for text, *place, _ in pieces}
    left, right = places["  left   one"], next(places[text] for text in places if "right" in text)
    assert left[::2] == right[::2] and left[1] < 100 < 290 < right[1]
    assert places["below"][1] == pytest.approx(left[1], abs=1)
    assert places["n0"][0] < places["n149"][0]
    everything = squeezed("".join(text for text, *_ in pieces))
    assert "wide" * 100 in everything and "word" * 100 in everything and everything.count("tall") == 1500
    assert all(x < 540 and y > 30 and len(text) < 130 for text, _, x, y, _ in pieces)


def test_chinese_has_its_own_forms_everywhere(tmp_path):
    text = "直\n角，\n**粗。** 体 `码` $文 + \\text{式}$"
    pages = printed(package(tmp_path, text, sample("例\n"), "zh"))
    for character in "直角粗体码文式例":
        assert all("CJKsc" in font for font in fonts_of(pages, character) or ["none"])
    assert all("Bold" in font for font in fonts_of(pages, "粗"))
    assert "直角" in text_of(pages)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_vietnamese_accents_are_stacked(tmp_path, form):
    text, given = (unicodedata.normalize(form, each) for each in ("ề `ẫ` $\\text{ổ}$", "ứ ắ\n"))
    pieces = drawn(printed(package(tmp_path, text, sample(given), "vi")))
    for letter in "ềẫổắ":
        fonts = [font for text, *_, font in pieces if letter in unicodedata.normalize("NFC", text)]
        assert fonts and not any("DejaVuSansMono" in font for font in fonts)


@pytest.mark.parametrize("text", ["a {}", "`{}`", "$\\text{{{}}}$"])
def test_a_character_that_no_font_has_is_an_error(tmp_path, text):
    """The picture and the missing date are objections to PDF/A too, and must not hide it."""
    picture = {"statement/a.pdf": typst.compile(b"#set page(width: 1cm, height: 1cm)")}
    with pytest.raises(InputError, match=r"a font is missing for .* \(U\+10FFF0\)"):
        printed(package(tmp_path, "![](a.pdf) " + text.format("\U0010fff0"), picture))


@pytest.mark.parametrize(
    ("character", "language", "font"),
    [
        ("中", "en", "Noto Serif CJK SC (apt install fonts-noto-cjk)"),
        ("中", "zh-TW", "Noto Serif CJK TC (apt install fonts-noto-cjk)"),
        ("😀", "en", "Noto Color Emoji (apt install fonts-noto-color-emoji)"),
        ("ก", "th", "Noto Sans Thai (apt install fonts-noto-core)"),
    ],
)
def test_the_missing_font_is_named(character, language, font):
    assert font in str(missing_glyphs([character], language))


def test_a_machine_without_fonts(tmp_path, monkeypatch):
    folder = Path(next(each.path for each in typst.Fonts().fonts() if "Noto Serif CJK" in each.family)).parent
    settings = write_tree(tmp_path, {"fonts.conf": f"<fontconfig><dir>{tmp_path}</dir></fontconfig>"})
    monkeypatch.setenv("FONTCONFIG_FILE", str(settings / "fonts.conf"))
    assert "ệ" in text_of(printed("weightedbpe", language="vi"))
    booklet = booklet_of(package(tmp_path / "a", "直", language="zh"))
    with pytest.raises(InputError, match=r"missing for .*install the font Noto Serif CJK SC"):
        as_pdf(booklet, PageStyle())
    assert "直" in text_of(pages_of(as_pdf(booklet, PageStyle(font_folders=[folder]))))


def test_a_japanese_font_does_not_serve_for_chinese():
    check_han_fonts("直", "ja", ["Noto Serif CJK JP"])
    with pytest.raises(InputError, match="install the font Noto Serif CJK SC"):
        check_han_fonts("直", "zh", ["Noto Serif CJK JP"])


def test_a_chosen_font_is_used(tmp_path):
    pages = pages_of(as_pdf(booklet_of(package(tmp_path, "Quiz")), PageStyle(fonts=["Libertinus Serif"])))
    assert all("Libertinus" in font for font in fonts_of(pages, "Quiz") or ["none"])


def test_pictures_of_one_name_stay_apart_and_a_broken_one_is_named(tmp_path):
    for name, ppi in (("a", 4), ("b", 8)):
        package(
            tmp_path / name, "![](p.png)", {"statement/p.png": typst.compile(b"a", format="png", ppi=ppi)}
        )
    _, *pages = printed(tmp_path / "a", tmp_path / "b", has_cover=True)
    pictures = [each.get_object() for page in pages for each in page["/Resources"]["/XObject"].values()]
    assert [picture["/Width"] for picture in pictures] == [33, 66]
    write_tree(tmp_path, {"b/statement/p.png": b"\x89PNG\r\n\x1a\nbroken"})
    with pytest.raises(InputError, match=r"the picture .*b/statement/p\.png cannot be set"):
        printed(tmp_path / "a", tmp_path / "b", has_cover=True)
