"""The names under which programs import the Fortran routines, and what else the Fortran libraries
of MPICH and Open MPI export.

Each routine is defined once, under its profiling name, and a linker script makes all the others.
"""

from __future__ import annotations

from collections.abc import Iterator

from fortran_forms import HANDLE_TYPES, NOTICE, Form, f08_forms, is_like_plain, plain_forms
from function_table import Section

Aliases = Iterator[tuple[str, str]]  # A name, and the definition that it stands for.

CALLBACKS = {
    "mpi_null_copy_fn": "tagline_null_copy_fn",
    "mpi_dup_fn": "tagline_integer_dup_fn",
    "mpi_null_delete_fn": "tagline_null_delete_fn",
    "mpi_conversion_fn_null": "tagline_null_conversion_fn",
    "mpi_conversion_fn_null_c": "tagline_null_conversion_fn",
    **{
        f"mpi_{owner}_{callback}_fn": f"tagline_{callback}_fn"
        for owner in ("comm", "type", "win")
        for callback in ("null_copy", "dup", "null_delete")
    },
}

# The modules that define the derived types, in one release or another.
TYPE_MODULES: dict[str, list[str]] = {
    "standard": [],
    "mpich": ["mpi_f08_types", "mpi_constants"],
    "openmpi": ["mpi_f08_types", "mpi_types"],
}

# The specific procedures of MPI_Sizeof, by the size that they give.
MPICH_SIZES = {
    1: "ch ch1 i1",
    2: "i2",
    4: "i i4 l l4 r r4",
    8: "cx cx8 d i8 r8",
    16: "cx16",
}
OPEN_MPI_SIZES = {
    1: "character int8",
    2: "int16",
    4: "int32 logical real32",
    8: "complex32 int64 real64",
    16: "complex64 real128",
    32: "complex128",
}
MPICH_F08_SIZES = (
    "character logical xint8 xint16 xint32 xint64 xreal32 xreal64 xreal128 "
    "xcomplex32 xcomplex64 xcomplex128"
)


def twins(symbol: str, definition: str) -> Aliases:
    yield symbol, definition
    yield f"p{symbol}", definition


def plain_names(name: str, definition: str, abi: str) -> Aliases:
    """The other MPIs also have the spellings of other compilers and options."""
    lower = name.lower()
    yield from twins(f"{lower}_", definition)
    if abi != "standard":
        yield from twins(lower, definition)
        yield from twins(f"{lower}__", definition)
        yield from ((f"{prefix}{name.upper()}", definition) for prefix in ("", "P"))


def f08_names(symbol: str, definition: str, abi: str) -> Aliases:
    symbols = [symbol]
    if abi == "mpich" and "_c_f08" in symbol:  # As MPICH 4.0 names large counts.
        symbols.append(symbol.replace("_c_f08", "_f08") + "large_")
    for one in symbols:
        yield from twins(one, definition)
        if abi == "mpich":
            yield one.replace("mpi_", "pmpir_", 1), definition


def routine_names(plain: Form, abi: str) -> Aliases:
    name = plain.function.name
    # MPI 3.0 removed it, and its successor is the same in Fortran.
    is_renamed = name == "MPI_Errhandler_create"
    definition = "pmpi_comm_create_errhandler_" if is_renamed else f"p{plain.symbol}"
    yield from plain_names(name, definition, abi)
    if plain.has_kind("pointer"):
        yield from plain_names(f"{name}_cptr", definition, abi)
    for form in f08_forms(plain, abi):
        target = definition if is_like_plain(form) else f"p{form.symbol}"
        yield from f08_names(form.symbol, target, abi)


def standalone_names(abi: str) -> Aliases:
    for name, definition in CALLBACKS.items():
        yield from plain_names(name, definition, abi)
        if abi != "standard":
            yield f"__mpi_f08_callbacks_MOD_{name}", definition
    yield from plain_names("mpi_f_sync_reg", "tagline_sync_reg", abi)
    yield from f08_names("mpi_f_sync_reg_f08ts_", "tagline_sync_reg", abi)
    if abi == "openmpi":
        yield from twins("mpi_f_sync_reg_f08_", "tagline_sync_reg")
    yield from twins("mpi_sizeof_f08ts_", "tagline_sizeof")


def mpich_names() -> Aliases:
    types = "__mpi_f08_types_MOD_"
    for handle in (name.removeprefix("MPI_").lower() for name in HANDLE_TYPES):
        for test, definition in ("eq", "tagline_handles_equal"), ("neq", "tagline_handles_differ"):
            yield f"__mpi_constants_MOD_{handle}{test}", definition
            for operands in test, f"f08_{test}_f", f"f_{test}_f08":
                yield f"{types}mpi_{handle}_{operands}", definition
    for name in "mpi_status_f2f08", "mpi_status_f082f":
        yield from ((f"{types}{prefix}{name}", f"p{name}_") for prefix in ("", "p"))
    yield from ((f"{types}mpi_sizeof_{kind}", "tagline_sizeof") for kind in MPICH_F08_SIZES.split())
    for size, kinds in MPICH_SIZES.items():
        for kind in (kind + rank for kind in kinds.split() for rank in ("", "v")):
            yield f"__mpi_sizeofs_MOD_mpi_sizeof_{kind}", f"tagline_sizeof_{size}"


def open_mpi_names(table: list[Section]) -> Aliases:
    for module in TYPE_MODULES["openmpi"]:
        for handle in (name.lower() for name in HANDLE_TYPES):
            yield f"__{module}_MOD_o{handle}_op_eq", "tagline_handles_equal"
            yield f"__{module}_MOD_o{handle}_op_ne", "tagline_handles_differ"
    for size, kinds in OPEN_MPI_SIZES.items():
        for kind in kinds.split():
            for rank in ["scalar", *(f"r{number}" for number in range(1, 16))]:
                yield from twins(f"mpi_sizeof_{kind}_{rank}_", f"tagline_sizeof_{size}")
    # Open MPI 4 has the persistent collectives as extensions.
    collectives = [section for section in table if section.source.startswith("coll/")]
    for plain in plain_forms(collectives, "openmpi"):
        if plain.name.endswith("_init"):
            extension = plain.name.lower().replace("mpi_", "mpix_", 1)
            yield from plain_names(extension, f"p{plain.symbol}", "openmpi")
            yield from twins(f"{extension}_f08_", f"p{plain.symbol}")


def derived_types(abi: str) -> Iterator[tuple[str, str, str]]:
    """For each: the start of its symbols, its name in them, and what it holds."""
    for module in TYPE_MODULES[abi]:
        for name in [*HANDLE_TYPES, "MPI_Status"]:
            held = "status" if name == "MPI_Status" else "handle"
            yield f"__{module}_MOD___", f"{module}_{name.capitalize()}", held
    # A module that uses these has their tables too, and its users take them from there.
    for module in {"mpich": ["mpi_c_interface_types"], "openmpi": ["mpi_f08_types"]}.get(abi, []):
        for name in "C_ptr", "C_funptr":
            yield f"__{module}_MOD___", f"__iso_c_binding_{name}", "pointer"


def type_hash(name: str) -> int:
    """The number by which gfortran tells types apart."""
    value = 0
    for character in name:
        value = (value * 65599 + ord(character)) % 2**32
    return value % 10**8


def module_objects(abi: str) -> Iterator[str]:
    """C++ for the definitions that only the other MPIs' modules need."""
    for size in OPEN_MPI_SIZES if abi != "standard" else []:
        yield f"void tagline_sizeof_{size}(void*, int* size, int* ierror) {{"
        yield f"  *size = {size};"
        yield "  set_ierror(ierror, MPI_SUCCESS);"
        yield "}"
    for prefix, name, held in derived_types(abi):
        c_type = {"status": "MPI_F08_status", "handle": "int", "pointer": "MPI_Aint"}[held]
        initial = f"{prefix}def_init_{name}"
        fields = f"{type_hash(name)}, sizeof({c_type}), nullptr, &{initial}, tagline_copy_{held}"
        yield f"{c_type} {initial};"
        yield f"TypeTable {prefix}vtab_{name}{{{fields}}};"


def linker_script(table: list[Section], abi: str) -> Iterator[str]:
    aliases = dict(standalone_names(abi))
    for plain in plain_forms(table, abi):
        aliases.update(routine_names(plain, abi))
    for prefix, name, held in derived_types(abi):
        aliases[f"{prefix}copy_{name}"] = f"tagline_copy_{held}"
    if abi != "standard":
        aliases.update(mpich_names() if abi == "mpich" else open_mpi_names(table))
    yield f"/* {NOTICE} */"
    yield from (f"{name} = {target};" for name, target in aliases.items() if name != target)
