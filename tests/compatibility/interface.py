"""Describes judgebox's flags and Python names as JSON, alike under a release and under this checkout."""

import argparse
import dataclasses
import dis
import enum
import inspect
import typing
from collections.abc import Mapping
from importlib import import_module


def flags_of(tool, command):
    """The options by flag, and the positional arguments by place."""
    from judge.sandbox import usable_cores

    parser = argparse.ArgumentParser(add_help=False)
    import_module(f"{tool}.cli.{command}").add_arguments(parser)
    options, positionals = {}, []
    for action in parser._actions:
        follows_the_machine = action.dest == "jobs" and action.default == usable_cores()
        entry = {
            "nargs": action.nargs,
            "default": "the usable cores" if follows_the_machine else _value(action.default),
            "required": action.required,
        }
        if isinstance(action, argparse._AppendAction):
            entry["repeatable"] = True
        if action.choices:
            entry["choices"] = dict.fromkeys(action.choices, True)
        options |= dict.fromkeys(action.option_strings, entry)
        positionals += [] if action.option_strings else [entry]
    return {"options": options, "positionals": positionals}


def describe(thing):
    if inspect.isclass(thing):
        return _class(thing)
    if inspect.isroutine(thing):
        return {"parameters": _parameters(thing)}
    return {"keys": dict.fromkeys(thing, True)} if isinstance(thing, Mapping) else {}


def _class(kind):
    if issubclass(kind, enum.Enum):
        return {"members": {member.name: member.value for member in kind}}
    ours = [base for base in kind.__mro__ if base.__module__.partition(".")[0] in ("judge", "testgen")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base), *_set_by(base))}
    public = sorted(name for name in names if name[0] != "_" or name in ("__call__", "__enter__", "__iter__"))
    entry = {"attributes": {name: _attribute(getattr(kind, name, None)) for name in public}}
    if issubclass(kind, BaseException):
        entry["caught_as"] = {base.__name__: True for base in kind.__mro__}
        entry["exit_status"] = getattr(kind, "exit_status", None)
    is_made_by_us = issubclass(kind, tuple) or any("__init__" in vars(base) for base in ours)
    if is_made_by_us and typing.Protocol not in kind.__bases__:
        entry["parameters"] = _parameters(kind)
    return entry


def _set_by(kind):
    """The attributes that its `__init__` assigns."""
    init = vars(kind).get("__init__")
    steps = dis.get_instructions(init) if inspect.isfunction(init) else ()
    return [step.argval for step in steps if step.opname == "STORE_ATTR"]


def _attribute(member):
    """A field and a property are alike to whoever reads them."""
    return describe(member) if inspect.isfunction(member) or inspect.ismethod(member) else {}


def _parameters(function):
    """Written as in a signature, except that `*, name` is keyword-only, and a default follows in a list."""
    marks = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": "*, "}
    return [
        [
            marks.get(each.kind.name, "") + name,
            *([] if each.default is each.empty else [_value(each.default)]),
        ]
        for name, each in inspect.signature(function).parameters.items()
    ]


def _value(value):
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if dataclasses.is_dataclass(value):
        return {field.name: _value(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {key: _value(item) for key, item in value.items()}
    if isinstance(value, frozenset):
        return sorted(map(_value, value))
    if isinstance(value, list | tuple):
        return [_value(item) for item in value]
    return value.__name__ if inspect.isroutine(value) else str(value)


def broken_promises(old, new, where=""):
    """What `old` has and `new` lacks or has otherwise. `new` may have more keys and optional parameters."""
    if where.endswith(".parameters"):
        old, new = _calls(old), _calls(new)
        needed = (name for name, entry in new.items() if entry["required"] and name not in old)
        yield from (f"{where}.{name} is new and required" for name in needed)
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            if key not in new:
                yield f"{where}.{key} is gone"
            elif not (key == "required" and old[key]):  # what was required may become optional
                yield from broken_promises(old[key], new[key], f"{where}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from broken_promises(*pair, f"{where}[{index}]")
    elif old != new:
        yield f"{where} was {old!r} and is {new!r}"


def _calls(parameters):
    """By name, what a caller can rely on."""
    return {
        name.removeprefix("*, "): {
            "required": not default and (name.startswith("*, ") or not name.startswith("*")),
            **({} if name.startswith(("*, ", "**")) else {"position": position}),
            **({"default": default[0]} if default else {}),
        }
        for position, (name, *default) in enumerate(parameters)
    }
