"""Declare a group of options once, as a dataclass, for every command that takes it."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """The command, with each parameter that is a dataclass spread out into its fields."""
    parameters = inspect.signature(command).parameters
    groups = {
        name: inspect.signature(parameter.annotation).parameters
        for name, parameter in parameters.items()
        if hasattr(parameter.annotation, "__dataclass_fields__")
    }

    @wraps(command)
    def flat(**given: Any) -> None:
        for name, fields in groups.items():
            own = {field: given.pop(field) for field in fields if field in given}
            given[name] = parameters[name].annotation(**own)
        command(**given)

    spread = [
        field.replace(kind=field.KEYWORD_ONLY)
        for name, parameter in parameters.items()
        for field in groups.get(name, {name: parameter}).values()
    ]
    flat.__signature__ = inspect.Signature(spread)  # pyright: ignore[reportAttributeAccessIssue]
    flat.__annotations__ = {field.name: field.annotation for field in spread}
    return flat
