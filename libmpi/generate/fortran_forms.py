"""The forms that an MPI function takes in Fortran, and their names (MPI 5.0, 19.1.5)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from function_table import Function, Parameter, Section

NOTICE = "Generated from libmpi/functions.def."

CHOICE_BUFFERS = {"buffer", "partitions", "blocks", "memory", "location"}
STRINGS = {"string", "label", "strings", "argv", "argvs"}
HANDLES = "Comm Datatype Errhandler File Group Info Message Op Request Session Win"
HANDLE_TYPES = [f"MPI_{name}" for name in HANDLES.split()]


@dataclass(frozen=True)
class Form:
    """One routine. The plain one, with no flag set, serves mpif.h and the module mpi."""

    function: Function
    is_f08: bool = False
    is_large: bool = False
    has_descriptors: bool = False

    @property
    def name(self) -> str:
        suffix = "_f08ts" if self.has_descriptors else "_f08" if self.is_f08 else ""
        return self.function.name + ("_c" if self.is_large else "") + suffix

    @property
    def symbol(self) -> str:
        """As gfortran spells the name. The definition is that of its profiling twin."""
        return f"{self.name.lower()}_"

    @property
    def has_wide_counts(self) -> bool:
        """A partition's count has one kind in Fortran, the wide one."""
        return self.is_large or self.has_kind("partition_count")

    @property
    def c_name(self) -> str:
        return self.function.name + ("_c" if self.has_wide_counts else "")

    @property
    def has_ierror(self) -> bool:
        return self.function.result.name == "error_code" and "no_ierror" not in self.function.flags

    @property
    def c_parameters(self) -> list[Parameter]:
        parameters = self.function.parameters
        return [one for one in parameters if self.is_large or one.restriction != "large_only"]

    @property
    def parameters(self) -> list[Parameter]:
        return [one for one in self.c_parameters if one.restriction != "c_only"]

    def has_kind(self, *kinds: str) -> bool:
        return any(one.kind.name in kinds for one in self.parameters)

    def c_type(self, parameter: Parameter) -> str:
        return parameter.kind.large_c_type if self.has_wide_counts else parameter.kind.c_type


def handle_type(parameter: Parameter) -> str | None:
    c_type = parameter.kind.c_type.removesuffix("*")
    return c_type if c_type in HANDLE_TYPES else None


def plain_forms(table: list[Section], abi: str) -> Iterator[Form]:
    for section in (section for section in table if section.is_in(abi)):
        yield from (Form(one) for one in section.functions if "c_only" not in one.flags)


def f08_forms(plain: Form, abi: str) -> Iterator[Form]:
    """Open MPI's mpi_f08 passes addresses, and has no large counts."""
    flags = plain.function.flags
    if "no_f08" in flags:
        return
    has_descriptors = abi != "openmpi" and plain.has_kind(*CHOICE_BUFFERS)
    yield Form(plain.function, True, False, has_descriptors)
    if abi != "openmpi" and "large" in flags and not plain.has_wide_counts:
        yield Form(plain.function, True, True, has_descriptors)


def is_like_plain(form: Form) -> bool:
    """Whether a form of mpi_f08 is passed the same bytes as the plain routine."""
    return not (form.is_large or form.has_descriptors or form.has_kind("detached"))
