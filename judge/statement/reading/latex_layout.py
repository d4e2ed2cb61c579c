"""The commands and environments of LaTeX that say nothing, so that the page lacks nothing without them."""

import re

_SIZES = "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge"
# By the number of their arguments.
_COMMANDS = {
    0: f"""{_SIZES} noindent indent centering raggedright raggedleft smallskip medskip bigskip newpage
        clearpage cleardoublepage samepage vfill hfil relax protect selectfont normalfont sffamily rmfamily
        upshape mdseries sf sloppy frenchspacing makeatletter makeatother maketitle FloatBarrier leavevmode
        nopagecolor unskip ignorespaces xspace strut allowbreak nobreak begingroup endgroup
        bgroup egroup arraybackslash tightlist songti heiti kaishu fangsong""",
    1: """pagestyle thispagestyle usetikzlibrary lstset tikzset pgfplotsset captionsetup hypersetup
        hyphenation fontfamily fontencoding linespread enlargethispage needspace afterpage pagecolor vphantom
        selectlanguage sisetup SetUnicodeOption zihao""",
    2: "setlength addtolength fontsize lstdefinestyle mdfdefinestyle",
    3: "definecolor",
}
_ENVIRONMENTS = f"{_SIZES} flushleft flushright samepage sloppypar centering"

LAYOUT_MACROS = "".join(
    [
        *(
            rf"\renewcommand{{\{name}}}[{count}]{{}}"
            for count, names in _COMMANDS.items()
            for name in names.split()
        ),
        *(rf"\def\{name}{{}}\def\end{name}{{\par}}" for name in _ENVIRONMENTS.split()),
    ]
)
_ARGUMENT = r"\*?\s*\{(?:[^{}]|\{[^{}]*\})*\}"
_LENGTH = r"\s*=?\s*[-0-9.]*\s*(?:[a-z]{2})?"
# Pandoc hands these over: they mean something in formulas, or take arguments that no macro can.
SPACE = re.compile(
    rf"\\(?:(?:hspace|h?phantom){_ARGUMENT}|(?:hskip|kern){_LENGTH}"
    r"|hfill|dotfill|q?quad|(?:en|thin)?space|[;: ]?)(?:\{\})?"
)
SILENT = re.compile(
    rf"\\(?:(?:vspace|judgeboxlabel){_ARGUMENT}|(?:(?:no)?pagebreak|linebreak)(?:\[[0-4]\])?"
    rf"|(?:vskip|parindent|parskip|tabcolsep|columnsep|itemsep|fboxsep|baselineskip){_LENGTH}"
    rf"|setcounter\{{(?!enum)\w+\}}{_ARGUMENT}"
    r"|hrule|hline|par|!)(?:\{\})?"
)
