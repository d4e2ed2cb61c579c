import re

import pytest

from judge.authoring import Tree, read_problem
from judge.base.errors import InputError
from judge.formats.polygon.statements import as_plain_latex
from judge.statement.reading import read_document
from judge.statement.reading.elements import text_of
from judge.statement.reading.formulas import plain_formula
from tests.judge.statement.reading.small_statement import SAMPLES, causes, contents, read, shown, write
from tests.support import write_tree


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            r"\begin{Input}a\end{Input} \Interaction b \begin{Output}c\end{Output}",
            "## Input a ## Interaction b ## Output c",
        ),
        (r"\section*{A}\subsection{B}", "## A ### B"),
        (r"{\bf a} \bf{b} c {\tt d} \t{e} {\ttfamily f} {\small g}", "**a** **b** c `d` `e` `f` g"),
        (r'<<a>> "--- b~--- \t{x << 1} $a<<b$', "«a» — b — `x << 1` $a<<b$"),
        (r"\texttt{--x 'q'} \verb|%--’|", "`--x 'q'` `%--’`"),
        (r"\constant{max_n} $\constant{max_n}$ {{max_n}}", "500 $500$ 500"),
        (r"\newcommand{\file}[1]{F#1}\def\n{7}\file{a} $\n$", "Fa $7$"),
        (r"a\vspace{1cm}{b} \quad[c] \noindent{d}\hfill{e}", r"ab \[c\] d e"),
        (r"\begin{enumerate}\item[A:] x \item[B:] y\end{enumerate}", "- **A:** x - **B:** y"),
        (r"\begin{enumerate}[label=(\alph*)]\item x\end{enumerate}", "(a) x"),
        (r"\makebox[2cm][l]{a} \mbox{b} \raisebox{1pt}{c}", "a b c"),
        (r"\begin{minipage}[t][1cm]{3cm}a\caption*{b}\end{minipage}", "a b"),
        (r"\footnote{\url{https://example.org/a%20b}}", "[^1] [^1]: <https://example.org/a%20b>"),
        ("\\documentclass{article}\\author{a}\\begin{document}b\\end{document}c", "a b"),
        (r"\address{a}\signature{b}", "a b"),
        (r"\begin{itemize}\itemsep0pt a{{{b}}} \item c\end{itemize}", "ab - c"),
        (r"\newenvironment{own}{\begin{list}{}{}}{\end{list}}\begin{own}a\item b\end{own}", "a - b"),
        (r"\begin{enumerate}[start=3] a \item b\end{enumerate}", "a 3. b"),
        (r"\setcounter{page}{2}\begin{enumerate}\setcounter{enumi}{4}\item a\end{enumerate}", "5. a"),
        (r"a\\ [1, n] \\[2mm] b", r"a\ \[1, n\]\ b"),
        ("'a' (''b'') \"c\" it's the '90s", '‘a’ (“b”) "c" it’s the ’90s'),
        (r"\newcommand{\x}[1]{{ab}}\x{} $\frac{{ab}}{c}$", r"ab $\frac{{ab}}{c}$"),
        (r"\DJ{}\uhorn{}\h{a}", "Đưả"),
    ],
)
def test_latex_is_read_without_a_notice(tmp_path, source, expected):
    document = read(tmp_path, "tex", source)
    assert (shown(document), document.notices) == (expected, ())


@pytest.mark.parametrize(
    "source",
    [
        "a % HIDDEN\nb",
        r"a \begin{solution}HIDDEN \input{missing} $\end{solution} b",
        r"\newenvironment{solution}{}{} a \begin{solution}HIDDEN\end{solution} b",
        r"\newenvironment{own}{\begin{solution}}{\end{solution}} a \begin{own}HIDDEN\end{own} b",
        r"a \begin{comment}HIDDEN\end{comment} \iffalse HIDDEN \input{missing} \fi b",
        "a b\n\\Solution\nHIDDEN",
    ],
)
def test_comments_and_editorials_are_not_printed(tmp_path, source):
    assert shown(read(tmp_path, "tex", source)) == "a b"


@pytest.mark.parametrize(
    ("source", "expected", "named"),
    [
        (r"at most \maxn{5} cows", r"at most `[\maxn]` cows", r"\maxn{5}"),
        (r"\begin{tikzpicture}\draw (0,0);\end{tikzpicture}", "`[tikzpicture]`", "tikzpicture"),
        (r"\begin{outer}a \begin{inner}b\end{inner}\end{outer}", "a b", "inner"),
        (r"\includegraphics{lost}", "`[lost]`", "is missing"),
        (r"\includegraphics{plot}", "`[plot]`", "is not PNG"),
        (r"\textcolor{red}{a}", "a", "black"),
        (r"see \ref{nowhere}", r"see `[\ref]`", "nowhere"),
        ("{{max_m}}", "max_m", "`{{max_m}}` is no constant"),
        ("30% of the tests", "30", "`% of the tests` is left out"),
        (r"\begin{lemma}[Name] a\end{lemma}", r"\[Name\] a", "lemma"),
        (r"\begin{enumerate}[label=Step \arabic*.]\item a\end{enumerate}", "1. a", "Step"),
        (r"\begin{enumerate}\item\setcounter{enumi}{4}\end{enumerate}", r"1. `[\setcounter]`", "enumi"),
        (r"\begin{tabular}{l@{:}l}1&2\end{tabular}", "| | | |:----|:----| | 1 | 2 |", "@{:}"),
        ("\\begin{lstlisting}[caption=Grader]\na\n\\end{lstlisting}", "a", "Grader"),
        (r"$\textcolor{red}{a}$", "${a}$", "black"),
        (r"$\begin{array}{c|c}\end{array}$", r"$\begin{array}{c|c}\end{array}$", "without the lines"),
    ],
)
def test_what_cannot_be_set_is_named(tmp_path, source, expected, named):
    document = read(tmp_path, "tex", source, {"statement/plot.eps": "%!PS-Adobe"})
    assert shown(document) == expected
    assert named in " ".join(causes(document))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("a\n\n\\begin{verbatim}\n\n\\end{verbatim}\nb } c", "line 6, `b } c`"),
        (r"\begin{tabular}{c} a & b \end{tabular}", "cannot read a `tabular`"),
        (r"\begin{solution} a", r"has no \end"),
        (r"\ifanswers a \fi", "cannot tell"),
        (r"\constant{max_m}", "`max_m` is no constant"),
        (r"\input{lost}", "`lost` is missing"),
    ],
)
def test_a_page_that_would_mislead_is_an_error(tmp_path, source, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read(tmp_path, "tex", source)


@pytest.mark.parametrize(
    ("name", "title"),
    [(r"{A ``b'' \& c}", "A “b” & c"), ("{$n^2$}", "Sum"), ("", "Sum"), (r"{\problemyamlname}", "Sum")],
)
def test_the_title(tmp_path, name, title):
    document = read(tmp_path, "tex", f"\\problemname{name}\n\nText")
    assert (document.title, shown(document)) == (title, "Text")


def test_files_of_the_package_are_put_in(tmp_path):
    more = {"statement/part.tex": r"\def\n{\constant{max_n}}a", "attachments/t.py": "one\n\ttwo %\nthree\n"}
    source = r"\input{part} \n \lstinputlisting[firstline=2,lastline=2]{../attachments/t.py}"
    document = read(tmp_path, "tex", source, more)
    assert text_of(document.blocks[0]) == "a 500"
    assert [text for _, text in contents(document, "CodeBlock")] == ["\ttwo %"]


def test_pictures_keep_their_sizes_and_captions(tmp_path):
    source = r"""\illustration{0.3}{a}{Photo}
        \begin{figure}\begin{subfigure}{0.4\textwidth}\includegraphics[width=.5\linewidth]{a.png}
        \caption{Left}\label{left}\end{subfigure}\caption{\label{all}Both}\end{figure}
        \includegraphics[scale=2]{a} \includegraphics[height=1in]{a} \ref{left} \ref{all}"""
    document = read(tmp_path, "tex", source)
    sizes = [attributes[2] for attributes, _, _ in contents(document, "Image")]
    assert sizes == [
        [["width", "30.0%"]],
        [["width", "20.0%"]],
        [["width", "16.0pt"]],
        [["height", "72.0pt"]],
    ]
    assert document.blocks[0]["c"][0][1] == ["illustration"]
    assert [text_of(caption) for _, caption, _ in contents(document, "Figure")] == ["1. Both", "(a) Left"]
    assert text_of(document.blocks[-1]) == "1a 1"
    assert (list(document.pictures), document.notices) == (["1.png"], ())


def test_a_table_keeps_its_spans(tmp_path):
    source = r"\begin{tabular}{|c|c|}\multirow{2}{*}{a} & b\\ \cline{2-2} & \makecell{c\\d}\\ \end{tabular}"
    document = read(tmp_path, "tex", source)
    [(*_, [[_, _, _, rows]], _)] = contents(document, "Table")
    assert [[(cell[2], text_of(cell[4])) for cell in cells] for _, cells in rows] == [
        [(2, "a"), (1, "b")],
        [(1, "cd")],
    ]


def test_olymp_sty_in_russian(tmp_path):
    source = r"""\begin{problem}{Сумма}{input.txt}
        {output.txt}{1 секунда}{64 мегабайта}
        Текст \SubtaskWithCost{1}{20} \InputFile а \Examples \begin{example}
\exmp{1  a\_b
	\#
}{%
3
}%
\exmpfile{absent}{absent.a}%
\end{example} \Note б \end{problem}"""
    package = write(tmp_path, "tex", "", {**SAMPLES, "statement/problem.ru.tex": source.encode("cp1251")})
    document = read_document(read_problem(package), "ru", "cp1251")
    assert (document.title, document.notices) == ("Сумма", ())
    assert [text for _, text in contents(document, "CodeBlock")] == ["1  a_b\n#", "3", "in2", "ans2"]
    headings = [text_of(each) for each in contents(document, "Header")]
    assert headings == ["Подзадача 1 (20)", "Входные данные", "Примечание"]
    assert text_of(document.blocks[-1]) == "б"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"{\bf x+y}+\mathbf{z}", r"{\mathbf{ x+y}}+\textbf{z}"),
        (r"{a+1\over b}+c", r"{\frac{a+1}{ b}}+c"),
        (r"2\left(a\over b\right)\leftarrow", r"2\left(\frac{a}{ b}\right)\leftarrow"),
        (r"a\not|b\not{=}c", r"a\nmid b\not= c"),
        (r"\sum_{i}\limits^n \R", r"\sum_{i}^n \mathbb{R}"),
        (r"\text{a\^{}b}", r"\text{a\textasciicircum b}"),
        (r"\num{100000} \num{2e9}", r"100\,000 2\times10^{9}"),
        (r"5% \hdots \tag{1}", r"5\% \ldots \qquad\text{(1)}"),
        (r'"a" \text{"}', r'\text{"}a\text{"} \text{"}'),
        (r"a \\ b", r"\begin{gathered}a \\ b\end{gathered}"),
        (r"\sum_{a\atop b}", r"\sum_{\substack{a\\ b}}"),
    ],
)
def test_formulas_are_narrowed(formula, expected):
    assert plain_formula(formula) == expected


def test_polygons_notes_follow_the_samples_after_an_import(tmp_path):
    sections = {f"statement-sections/english/{name}.tex": name for name in ("legend", "notes")}
    tree = Tree(write_tree(tmp_path / "polygon", sections))
    source = as_plain_latex(tree, tree.root / "statements/english/problem.tex", "Sum")
    blocks = read(tmp_path, "tex", source, SAMPLES).blocks
    assert [*map(text_of, blocks)] == ["legend", "in1ans1", "in2ans2", "Notes", "notes"]
