"""What a language is. docs/languages.md explains each field."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Required, TypedDict


class UsageRule(TypedDict, total=False):
    """One way in which a source names another file that it needs."""

    find: Required[tuple[str, ...]]
    files: tuple[str, ...]
    unless: str
    pasted: bool
    linked: bool
    trusted: bool


@dataclass(frozen=True)
class Language:
    """How one language's programs are recognised, built and run."""

    id: str
    name: str
    run: tuple[str, ...]
    extensions: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    entries: tuple[str, ...] = ()
    programs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    locate: tuple[str, ...] = ()
    version: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    compile: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    debug_flags: tuple[str, ...] = ()
    static_flags: tuple[str, ...] = ()
    precompiled_header: str = ""
    precompile: tuple[str, ...] = ()
    compiler_cache: str = ""
    env: Mapping[str, str] = field(default_factory=dict)
    out_of_memory: str = ""
    named_by_class: bool = False
    any_encoding: bool = False
    self_test: str = ""
    # The rest changes nothing in how given files are built or run. So it is no part of the `repr`, from
    # which the keys of builds and of stored results are made.
    counts_as: str = field(default="", repr=False)
    """The built-in language that this one is a version of; else its own id. Packages know only those."""
    aliases: tuple[str, ...] = field(default=(), repr=False)
    uses: tuple[UsageRule, ...] = field(default=(), repr=False)
    defines: str = field(default="", repr=False)
    library_names: tuple[str, ...] = field(default=(), repr=False)
    encoding_line: str = field(default="", repr=False)
    crash_report: str = field(default="", repr=False)
    stand_ins: Mapping[str, str] = field(default_factory=dict, repr=False)
    unbuffered_source: str = field(default="", repr=False)
    unbuffered_env: Mapping[str, str] = field(default_factory=dict, repr=False)
    warning_flags: tuple[str, ...] = field(default=(), repr=False)

    def is_source(self, name: str) -> bool:
        return name.lower().endswith(tuple(extension.lower() for extension in self.extensions))

    def is_code(self, name: str) -> bool:
        """A source or a header."""
        return self.is_source(name) or name.lower().endswith(self.headers)

    @cached_property
    def library(self) -> frozenset[str]:
        """The names that no file of a program may take from the language's own library."""
        python = sys.stdlib_module_names if "{python_library}" in self.library_names else ()
        return frozenset((*self.library_names, *python))
