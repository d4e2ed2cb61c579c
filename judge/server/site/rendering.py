"""Templates, and the site's words in each language. A new language is one file in translations/."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from judge.base.text import format_score, printable
from judge.grading.hints import hints_for_compile_log
from judge.languages.definitions import all_languages

_FOLDER = Path(__file__).parent
LANGUAGES = tuple(sorted(path.stem for path in (_FOLDER / "translations").glob("*.toml")))


@cache
def phrases(language: str) -> Mapping[str, str]:
    return tomllib.loads((_FOLDER / "translations" / f"{language}.toml").read_text("utf-8"))


def say(language: str, phrase: str, /, **values: object) -> str:
    return phrases(language)[phrase].format(**values)


def language_for(accepted: str) -> str:
    """By an Accept-Language header, in which browsers put the preferred first."""
    codes = re.findall(r"(?:^|,)\s*([a-z]+)", accepted[:200].lower())
    return next((code for code in codes if code in LANGUAGES), "en")


@cache
def environment(language: str) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_as_shown,
    )
    templates.globals |= {
        "say": partial(say, language),
        "say_in": say,
        "language": language,
        "languages": LANGUAGES,
    }
    templates.filters |= {
        "hints_for_compile_log": hints_for_compile_log,
        "in_path": partial(quote, safe=""),
        "language_name": _language_name,
        "printable": printable,
        "score": format_score,
    }
    return templates


def _language_name(id: str) -> str:
    language = all_languages().get(id)
    return language.name if language else ""


def _as_shown(value: object) -> object:
    """A name cannot turn the text around it. What must stay exact is escaped first, and so is Markup."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
