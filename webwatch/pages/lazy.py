"""Work that waits until it is needed, and is done once."""

import re
from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")


class lazy(Generic[T]):
    """In Python 3.11 `cached_property` has one lock for all instances: a slow page would stall the rest."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = self.compute(instance)
        setattr(instance, self.compute.__name__, value)
        return value


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """Compiled at its first use. Most checks use few of the patterns that their modules hold."""
    return cast(re.Pattern[str], _Regex(source, flags))


class _Regex:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        value = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return value
