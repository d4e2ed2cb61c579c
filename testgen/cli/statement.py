"""testgen statement PROBLEM...|CONTEST --out FILE.pdf|FILE.html"""

import argparse
from importlib.util import find_spec
from pathlib import Path

from judge.authoring import contest_file_in, open_contest
from judge.base.console import print_notices
from judge.base.errors import ExitStatus, InputError
from judge.base.files import replacing
from judge.base.text import count_of, one_line
from judge.cli.contest_options import with_judging_options
from judge.cli.options import add_judging_options

_PAPERS = ("a4", "letter")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "problems",
        nargs="+",
        metavar="PROBLEM",
        help="a bundled id or a package; several of them, or one contest file, make a booklet",
    )
    add("--out", metavar="FILE", type=Path, required=True, help="a .pdf or .html file, which is replaced")
    add("--language", metavar="L", help="such as en or zh (default: the one that most problems have)")
    add("--paper", choices=_PAPERS, default=_PAPERS[0], help="the size of a page (default: %(default)s)")
    add(
        "--font",
        dest="fonts",
        action="append",
        default=[],
        metavar="NAME",
        help="a font family for the text, tried before the usual ones (repeatable)",
    )
    add(
        "--font-folder",
        dest="font_folders",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="a folder of fonts that are not installed, for a PDF (repeatable)",
    )
    add_judging_options(parser, several_problems=True, with_rules=True)


def run(args: argparse.Namespace) -> int:
    _check_arguments(args)
    from judge.authoring import PageStyle, make_booklet

    contest = with_judging_options(open_contest(args.problems, args.encoding), args)
    has_cover = len(args.problems) > 1 or contest_file_in(args.problems) is not None
    booklet = make_booklet(contest, args.language, has_cover=has_cover, no_sandbox=args.no_sandbox)
    print_notices(booklet.notices)
    style = PageStyle(args.paper, args.fonts, args.font_folders)
    if args.out.suffix.lower() == ".pdf":
        from judge.authoring import as_pdf

        content = as_pdf(booklet, style)
    else:
        from judge.authoring import as_web_page

        content = as_web_page(booklet, style)
    args.out.parent.mkdir(parents=True, exist_ok=True)
    with replacing(args.out) as draft:
        draft.write_bytes(content)
    print(one_line(f"wrote {count_of(len(booklet.chapters), 'statement')} to {args.out}"))
    return ExitStatus.OK


def _check_arguments(args: argparse.Namespace) -> None:
    if args.out.suffix.lower() not in (".pdf", ".html") or args.out.is_dir():
        raise InputError(f"--out {args.out}: give a file whose name ends in .pdf or .html")
    for folder in args.font_folders:
        if not folder.is_dir():
            raise InputError(f"--font-folder {folder}: no such folder")
    for library in ("pypandoc", "typst"):
        if find_spec(library) is None:
            raise InputError(f"statements need {library}: install judgebox with its extra `pdf`")
