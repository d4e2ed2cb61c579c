"""The model's dataclasses as JSON, for the store, its keys, and messages to workers.

A class's annotations are its schema, so a new field needs no change here, and `decode` refuses whatever
does not fit them. A field that has its default value is left out. A Fraction is a string such as "5/3". Blobs
and bytes appear as their SHA-256: the caller decides where the contents go, and where they come from.

    encode(Limits(cpu_seconds=2)) == {"cpu_seconds": 2.0}
"""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, Field, fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from judge.base.blob import Blob
from judge.base.errors import JudgeError

T = TypeVar("T")
Put = Callable[[Blob], str]
"""Is shown each content, and returns its digest."""
Get = Callable[[str], Blob]
"""Returns the content that has a digest."""

_DIGEST = re.compile("[0-9a-f]{64}")
_FRACTION = re.compile("-?[0-9]+(/[1-9][0-9]*)?")


class DecodeError(JudgeError):
    """JSON that is not a value of the class that was asked for."""


def encode(value: object, put: Put = Blob.digest) -> Any:
    """A dataclass as plain dicts, lists, strings and numbers."""
    kind: Any = type(value)
    return _codec(kind).encode(value, put)


def decode(kind: type[T], data: Any, get: Get | None = None) -> T:
    """The reverse of `encode`. Only a value that holds contents needs `get`."""
    hint: Any = kind
    try:
        value: T = _codec(hint).decode(data, get or _no_contents)
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise DecodeError(f"not a valid {kind.__name__}: {error}") from error
    return value


def dumps(value: object, put: Put = Blob.digest) -> str:
    """ASCII JSON text, the same for equal values."""
    return json.dumps(encode(value, put), sort_keys=True, separators=(",", ":"))


def loads(kind: type[T], text: str | bytes, get: Get | None = None) -> T:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DecodeError(f"not a valid {kind.__name__}: {error}") from error
    return decode(kind, data, get)


class _Codec(NamedTuple):
    encode: Callable[[Any, Put], Any]
    decode: Callable[[Any, Get], Any]


@cache
def _codec(hint: Any) -> _Codec:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint in _SIMPLE:
        return _SIMPLE[hint]
    if origin is UnionType:
        return _union(arguments)
    if origin is Mapping and arguments[0] is str:
        return _mapping(_codec(arguments[1]))
    if origin is frozenset or (origin is tuple and arguments[1:] == (...,)):
        return _collection(origin, _codec(arguments[0]))
    if origin is None and issubclass(hint, Enum):
        return _Codec(lambda value, _: hint(value).value, lambda data, _: hint(data))
    if is_dataclass(hint):
        return _record(hint)
    # A path, say, means nothing on another machine. Such a field may only have its default value.
    return _Codec(lambda *_: _refuse(hint), lambda *_: _refuse(hint))


def _record(kind: Any) -> _Codec:
    defaults = {field.name: _default(field) for field in fields(kind)}

    @cache  # on first use, since a class may contain itself
    def members() -> dict[str, _Codec]:
        hints = get_type_hints(kind)
        return {name: _codec(hints[name]) for name in defaults}

    def encode_record(value: Any, put: Put) -> dict[str, Any]:
        return {
            name: codec.encode(member, put)
            for name, codec in members().items()
            if (member := getattr(value, name)) != defaults[name]
        }

    def decode_record(data: Any, get: Get) -> Any:
        codecs = members()
        if not _expect(dict, data).keys() <= codecs.keys():
            raise ValueError(f"{kind.__name__} has no field {min(data.keys() - codecs.keys())!r:.60}")
        return kind(**{name: codecs[name].decode(member, get) for name, member in data.items()})

    return _Codec(encode_record, decode_record)


def _default(field: Field[Any]) -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()


def _union(options: tuple[Any, ...]) -> _Codec:
    """None is null. Where several classes remain, a value is [the name of its class, its fields]."""
    by_name = {option.__name__: _codec(option) for option in options if option is not NoneType}

    def encode_tagged(value: Any, put: Put) -> list[Any]:
        name = type(value).__name__
        return [name, by_name[name].encode(value, put)]

    def decode_tagged(data: Any, get: Get) -> Any:
        name, content = _expect(list, data)
        if name not in by_name:
            raise ValueError(f"{name!r:.60} is not one of {', '.join(by_name)}")
        return by_name[name].decode(content, get)

    inner = _Codec(encode_tagged, decode_tagged) if len(by_name) > 1 else next(iter(by_name.values()))
    if NoneType not in options:
        return inner
    return _Codec(
        lambda value, put: None if value is None else inner.encode(value, put),
        lambda data, get: None if data is None else inner.decode(data, get),
    )


def _mapping(item: _Codec) -> _Codec:
    return _Codec(
        lambda value, put: {name: item.encode(member, put) for name, member in value.items()},
        lambda data, get: {name: item.decode(member, get) for name, member in _expect(dict, data).items()},
    )


def _collection(kind: Any, item: _Codec) -> _Codec:
    in_order: Any = sorted if kind is frozenset else iter
    return _Codec(
        lambda value, put: [item.encode(member, put) for member in in_order(value)],
        lambda data, get: kind([item.decode(member, get) for member in _expect(list, data)]),
    )


def _expect(kind: type, data: Any) -> Any:
    if type(data) is not kind:
        raise TypeError(f"expected {kind.__name__}, not {data!r:.60}")
    return data


def _matching(pattern: re.Pattern[str], data: Any) -> str:
    if not pattern.fullmatch(_expect(str, data)):
        raise ValueError(f"{data!r:.80} does not match {pattern.pattern}")
    return str(data)


@lru_cache(maxsize=1024)  # a contest has few distinct scores, and parsing them is most of decoding
def _fraction(text: str) -> Fraction:
    return Fraction(_matching(_FRACTION, text))


def _refuse(hint: Any) -> None:
    raise TypeError(f"{hint} has no JSON form")


def _no_contents(digest: str) -> Blob:
    raise ValueError(f"the content {digest} is not at hand")


_SIMPLE: dict[Any, _Codec] = {
    str: _Codec(lambda value, _: value, lambda data, _: _expect(str, data)),
    int: _Codec(lambda value, _: value, lambda data, _: _expect(int, data)),
    bool: _Codec(lambda value, _: value, lambda data, _: _expect(bool, data)),
    float: _Codec(
        lambda value, _: float(value),
        lambda data, _: float(data) if type(data) is int else _expect(float, data),
    ),
    Fraction: _Codec(lambda value, _: str(value), lambda data, _: _fraction(data)),
    Blob: _Codec(lambda value, put: put(value), lambda data, get: get(_matching(_DIGEST, data))),
    bytes: _Codec(
        lambda value, put: put(Blob(value)), lambda data, get: get(_matching(_DIGEST, data)).read()
    ),
}
