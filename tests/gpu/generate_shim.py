"""Prints the MPI functions of shim.cpp: those that take a buffer.

Usage: generate_shim.py TABLE
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(sys.argv[1]).parent / "generate"))

from function_table import read_table
from generate_c import declaration, forms

for section in read_table(Path(sys.argv[1])):
    if not section.is_in("standard") or section.source.startswith("tools/"):
        continue
    for function in section.functions:
        is_access = section.source.startswith(("rma/access", "datatype/pack"))
        kinds = {"buffer", "partitions", "blocks"} | (
            {"memory", "location"} if is_access else set()
        )
        if not any(parameter.kind.name in kinds for parameter in function.parameters):
            continue
        for name, is_large in forms(function):
            given = [
                one for one in function.parameters if is_large or one.restriction != "large_only"
            ]
            passed = [
                f"on_gpu({one.name}, {given[i + 2].name})"
                if one.kind.name == "buffer" and section.source.startswith("p2p/")
                else f"on_gpu({one.name})"
                if one.kind.name in kinds
                else one.name
                for i, one in enumerate(given)
            ]
            print(f"int {name}({', '.join(declaration(one, is_large) for one in given)}) {{")
            print(f"  return P{name}({', '.join(passed)});\n}}")
