"""Regular expressions that are compiled on first use. A long one takes a millisecond, and most runs need few."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, pattern: str, flags: int) -> None:
        self._arguments = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """From then on the attribute is found without this."""
        attribute = getattr(re.compile(*self._arguments), name)
        setattr(self, name, attribute)
        return attribute


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Has the methods of `re.compile`'s result, but is no argument for the functions of `re`."""
    return cast(re.Pattern[str], _Deferred(pattern, flags))
