"""Stand-ins for names of `typing`, which takes too long to import on a tool call. mypy sees the real ones."""

from __future__ import annotations

__all__ = ["Generic", "NamedTuple", "TypeVar"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Generic, NamedTuple, TypeVar
else:
    from collections import namedtuple

    class _FieldsFromAnnotations(type):
        """Needs `from __future__ import annotations` in the module of the class."""

        def __new__(cls, name, bases, namespace):
            if not bases:
                return super().__new__(cls, name, bases, namespace)
            fields = namespace["__annotations__"]
            defaults = [namespace.pop(field) for field in fields if field in namespace]
            return type(name, (namedtuple(name, fields, defaults=defaults),), {**namespace, "__slots__": ()})

    class NamedTuple(metaclass=_FieldsFromAnnotations):
        pass

    class Generic:
        def __class_getitem__(cls, parameters):
            return cls

    def TypeVar(name, **bounds):
        return name
