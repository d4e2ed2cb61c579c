"""The model's dataclasses as JSON, for the store, its keys, and messages to workers.

A class's annotations are its schema, so a new field needs no change here, and `decode` refuses whatever
does not fit them. A field is left out if it has its default value, or `compare=False`. A Fraction is a string
such as "5/3". Blobs and bytes appear as their SHA-256: the caller decides where the contents go, and where
they come from. The store's keys are digests of this text, so any change to it has every result graded again.

    encode(Limits(cpu_seconds=2)) == {"cpu_seconds": 2.0}
"""

import json
import re
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import fields, is_dataclass
from enum import Enum, StrEnum
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, NoReturn, TypeVar, get_args, get_origin

from cattrs import Converter, ForbiddenExtraKeysError, cols, gen

from judge.base.blob import Blob
from judge.base.errors import JudgeError

T = TypeVar("T")
Put = Callable[[Blob], str]
"""Is shown each content, and returns its digest."""
Get = Callable[[str], Blob]
"""Returns the content that has a digest."""
_Encoder = Callable[[Any], Any]
_Decoder = Callable[[Any, Any], Any]
"""Takes the JSON and the annotation."""

_DIGEST = re.compile("[0-9a-f]{64}")
_FRACTION = re.compile("-?[0-9]+(/[1-9][0-9]*)?")

# cattrs passes nothing from the caller to its hooks.
_put: ContextVar[Put] = ContextVar("put")
_get: ContextVar[Get] = ContextVar("get")


class DecodeError(JudgeError):
    """JSON that is not a value of the class that was asked for."""


def encode(value: object, put: Put = Blob.digest) -> Any:
    """A dataclass as plain dicts, lists, strings and numbers."""
    token = _put.set(put)
    try:
        return _CONVERTER.unstructure(value)
    finally:
        _put.reset(token)


def decode(kind: type[T], data: Any, get: Get | None = None) -> T:
    """The reverse of `encode`. Only a value that holds contents needs `get`."""
    token = _get.set(get or _no_contents)
    try:
        return _CONVERTER.structure(data, kind)
    except KeyError as error:
        raise DecodeError(f"not a valid {kind.__name__}: {error} is missing") from error
    except (TypeError, ValueError, OverflowError, RecursionError, ForbiddenExtraKeysError) as error:
        raise DecodeError(f"not a valid {kind.__name__}: {error!s:.200}") from error
    finally:
        _get.reset(token)


def dumps(value: object, put: Put = Blob.digest) -> str:
    """ASCII JSON text, the same for equal values."""
    return json.dumps(encode(value, put), sort_keys=True, separators=(",", ":"))


def loads(kind: type[T], text: str | bytes, get: Get | None = None) -> T:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DecodeError(f"not a valid {kind.__name__}: {error}") from error
    return decode(kind, data, get)


def _make_converter() -> Converter:
    """cattrs by itself takes "12" for a number or a tuple, so each decoder first checks the JSON's type."""
    converter = Converter(detailed_validation=False)
    # Later entries win. What none names, a path say, may only have its default value, which is left out.
    for applies, encoder_for, decoder_for in (
        (lambda _: True, lambda _: _refuse, lambda _: _refuse),
        (is_dataclass, _record_encoder, _record_decoder),
        (_is_mapping, _mapping_encoder, _mapping_decoder),
        (_is_array, _array_encoder, _array_decoder),
        (lambda hint: isinstance(hint, UnionType), _union_encoder, _union_decoder),
    ):
        converter.register_unstructure_hook_factory(applies, encoder_for)
        converter.register_structure_hook_factory(applies, decoder_for)
    for kind, (encoder, decoder) in _SIMPLE.items():
        converter.register_unstructure_hook(kind, encoder)
        converter.register_structure_hook(kind, decoder)
    return converter


def _unwritten(kind: Any) -> dict[str, Any]:
    return {field.name: gen.override(omit=True) for field in fields(kind) if not field.compare}


def _record_encoder(kind: Any, converter: Converter) -> _Encoder:
    return gen.make_dict_unstructure_fn(kind, converter, _cattrs_omit_if_default=True, **_unwritten(kind))


def _record_decoder(kind: Any, converter: Converter) -> _Decoder:
    decoder = gen.make_dict_structure_fn(kind, converter, _cattrs_forbid_extra_keys=True, **_unwritten(kind))
    return lambda data, _: decoder(_expect(data, dict), kind)


def _is_mapping(hint: Any) -> bool:
    return get_origin(hint) is Mapping and get_args(hint)[0] is str


def _mapping_encoder(hint: Any, converter: Converter) -> _Encoder:
    return cols.mapping_unstructure_factory(hint, converter, unstructure_to=dict)


def _mapping_decoder(hint: Any, converter: Converter) -> _Decoder:
    decoder: _Decoder = cols.mapping_structure_factory(hint, converter, detailed_validation=False)
    return lambda data, _: decoder(_expect(data, dict), hint)


def _is_array(hint: Any) -> bool:
    return get_origin(hint) is frozenset or (get_origin(hint) is tuple and get_args(hint)[1:] == (...,))


def _array_encoder(hint: Any, converter: Converter) -> _Encoder:
    in_order = sorted if get_origin(hint) is frozenset else list
    return cols.iterable_unstructure_factory(hint, converter, unstructure_to=in_order)


def _array_decoder(hint: Any, converter: Converter) -> _Decoder:
    kind, decoder = get_origin(hint), cols.list_structure_factory(hint, converter)
    return lambda data, _: kind(decoder(_expect(data, list), hint))


def _options(union: Any) -> tuple[bool, dict[str, Any]]:
    """Whether None is one, and the others by name."""
    options = get_args(union)
    return NoneType in options, {option.__name__: option for option in options if option is not NoneType}


def _union_encoder(union: Any, converter: Converter) -> _Encoder:
    """None is null. Where several classes remain, a value is [the name of its class, its fields]."""
    is_optional, by_name = _options(union)

    def tagged(value: Any) -> list[Any]:
        name = type(value).__name__
        return [name, converter.unstructure(value, by_name[name])]

    encoder = tagged if len(by_name) > 1 else converter.get_unstructure_hook(*by_name.values())
    return lambda value: None if value is None and is_optional else encoder(value)


def _union_decoder(union: Any, converter: Converter) -> _Decoder:
    is_optional, by_name = _options(union)
    first = next(iter(by_name.values()))

    def tagged(data: Any, _: Any) -> Any:
        name, content = _expect(data, list)
        if name not in by_name:
            raise ValueError(f"{name!r:.60} is not one of {', '.join(by_name)}")
        return converter.structure(content, by_name[name])

    decoder = tagged if len(by_name) > 1 else converter.get_structure_hook(first)
    return lambda data, _: None if data is None and is_optional else decoder(data, first)


def _expect(data: Any, kind: type) -> Any:
    if type(data) is not kind:
        raise TypeError(f"expected {kind.__name__}, not {data!r:.60}")
    return data


def _matching(pattern: re.Pattern[str], data: Any) -> str:
    if not pattern.fullmatch(_expect(data, str)):
        raise ValueError(f"{data!r:.80} does not match {pattern.pattern}")
    return str(data)


@lru_cache(maxsize=1024)  # a contest has few distinct scores, and parsing them is most of decoding
def _fraction(text: str) -> Fraction:
    return Fraction(_matching(_FRACTION, text))


def _content(digest: Any) -> Blob:
    return _get.get()(_matching(_DIGEST, digest))


def _no_contents(digest: str) -> Blob:
    raise ValueError(f"the content {digest} is not at hand")


def _refuse(value: Any, hint: Any = None) -> NoReturn:
    raise TypeError(f"{hint or type(value)} has no JSON form")


_SIMPLE: Mapping[type, tuple[_Encoder, _Decoder]] = {
    **dict.fromkeys((str, int, bool), (lambda value: value, _expect)),
    float: (float, lambda data, _: float(data) if type(data) is int else _expect(data, float)),
    Fraction: (str, lambda data, _: _fraction(data)),
    Enum: (lambda value: value.value, lambda data, kind: kind(data)),
    StrEnum: (str, lambda data, kind: kind(data)),
    Blob: (lambda value: _put.get()(value), lambda data, _: _content(data)),
    bytes: (lambda value: _put.get()(Blob(value)), lambda data, _: _content(data).read()),
    Path: (_refuse, _refuse),  # cattrs would write it, but it means nothing on another machine
}
_CONVERTER = _make_converter()
