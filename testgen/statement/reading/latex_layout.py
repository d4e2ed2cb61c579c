"""The commands and environments of LaTeX that say nothing, so that the page lacks nothing without them."""

import re

_SIZES = "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge"
# By the number of their arguments.
_COMMANDS = {
    0: f"""{_SIZES} noindent indent centering raggedright raggedleft smallskip medskip bigskip newpage
        clearpage cleardoublepage samepage vfill hfil relax protect selectfont normalfont sffamily rmfamily
        upshape mdseries sf sloppy frenchspacing makeatletter makeatother maketitle FloatBarrier leavevmode
        nopagecolor unskip ignorespaces xspace strut allowbreak nobreak begingroup endgroup arraybackslash""",
    1: """pagestyle thispagestyle usetikzlibrary lstset tikzset pgfplotsset captionsetup hypersetup
        hyphenation fontfamily fontencoding linespread enlargethispage needspace afterpage pagecolor vphantom
        selectlanguage sisetup SetUnicodeOption""",
    2: "setlength addtolength setcounter fontsize lstdefinestyle mdfdefinestyle",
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
SPACES = re.compile("hspace|hskip|hfill|q?quad|enspace|thinspace|space|h?phantom|kern|dotfill")
"""These mean something in formulas, or take arguments that no macro can, so pandoc hands them over."""
SILENT = re.compile(
    "vspace|vskip|(no)?pagebreak|linebreak|hrule|[hc]line|rule|par|parindent|parskip|tabcolsep|columnsep"
    "|itemsep|fboxsep|baselineskip|[be]group|judgeboxlabel|renewcommand|def|let"
)
