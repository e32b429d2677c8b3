"""Tells a spider's own arguments from Rampilo's, so that a mistyped one is still an error."""

import inspect
from collections.abc import Iterator, Mapping
from types import CodeType
from typing import Any

from crawler.config import arguments

_BUILT_IN = set(arguments.ARGUMENTS)


def split_arguments(spider: type, base: type, given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those for the spider's constructor, and those for the plan, which refuses the ones that it does not know.

    An argument is the spider's own if its code names it: as an attribute, a parameter of `__init__`, or a string.
    """
    classes = [each for each in spider.__mro__ if each not in base.__mro__]
    taken = {*dir(base), *inspect.get_annotations(base), *_BUILT_IN, "name", "start_urls"}
    named = {name for each in classes for name in _names_in(each) if not callable(getattr(spider, name, None))}
    own = (named - taken) | _parameters_of(classes)
    return (
        {name: value for name, value in given.items() if name in own or name.startswith("_")},
        {name: value for name, value in given.items() if name in _BUILT_IN or name not in own},
    )


def _parameters_of(classes: list[type]) -> set[str]:
    constructors = (vars(each)["__init__"] for each in classes if "__init__" in vars(each))
    return {name for constructor in constructors for name in inspect.signature(constructor).parameters}


def _names_in(spider: type) -> Iterator[str]:
    yield from inspect.get_annotations(spider)
    for name, member in vars(spider).items():
        yield name
        function = inspect.unwrap(getattr(member, "__func__", None) or getattr(member, "fget", None) or member)
        if code := getattr(function, "__code__", None):
            yield from _names_used(code)


def _names_used(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_used(constant)
        elif isinstance(constant, str):
            yield constant
