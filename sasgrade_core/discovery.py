"""Finds what the modules of a package declare, so that adding a module needs no edit elsewhere."""

from collections.abc import Collection
from importlib import import_module
from pkgutil import iter_modules
from typing import Any


def declared_in(package: str, name: str, besides: Collection[str] = ()) -> list[Any]:
    """The value of this name in each of the package's modules, in the order of their names."""
    modules = [module.name for module in iter_modules(import_module(package).__path__) if module.name not in besides]
    return [getattr(import_module(f"{package}.{module}"), name) for module in modules]
