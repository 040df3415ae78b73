"""Every variable of a study, declared once. Each module here declares one analysis's groups."""

import importlib
import pkgutil

from .declaration import Group

GROUPS: dict[str, Group] = {
    name: group
    for module in pkgutil.iter_modules(__path__, f"{__name__}.")
    for name, group in getattr(importlib.import_module(module.name), "GROUPS", {}).items()
}
