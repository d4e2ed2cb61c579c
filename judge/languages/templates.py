"""Fills the placeholders of a language's commands."""

import re
from collections.abc import Mapping, Sequence

from judge.model import Limits

Values = Mapping[str, str | Sequence[str]]

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_RUNTIME_OVERHEAD_MIB = 48
_MAX_THREAD_STACK_MIB = 1024


def expand(words: Sequence[str], values: Values) -> tuple[str, ...]:
    """A placeholder for a list stands alone, and becomes several words. Other braces stay as they are."""
    expanded: list[str] = []
    for word in words:
        whole = _PLACEHOLDER.fullmatch(word)
        value = values.get(whole[1], word) if whole else word
        if isinstance(value, str):
            expanded.append(_PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), word))
        else:
            expanded += value
    return tuple(expanded)


def expand_env(env: Mapping[str, str], values: Values) -> dict[str, str]:
    return {name: " ".join(expand([value], values)) for name, value in env.items()}


def memory_values(limits: Limits) -> dict[str, str]:
    """Sizes for runtimes that must be told: a collector should run before the limit is reached."""
    memory = limits.memory_mib
    heap = max(memory - _RUNTIME_OVERHEAD_MIB, memory // 2, 8)
    stack = min(memory, _MAX_THREAD_STACK_MIB)
    return {
        "memory_mib": str(memory),
        "heap_mib": str(heap),
        "heap_hex": f"{heap << 20:x}",
        "first_heap_mib": str(max(4, heap // 8)),
        "nursery_mib": str(max(2, heap // 16)),
        "stack_mib": str(stack),
        "stack_kib": str(stack << 10),
    }
