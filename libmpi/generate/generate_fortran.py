"""Prints one of the files that the Fortran bindings get from libmpi/functions.def.

Usage: generate_fortran.py TABLE routines ABI | aliases ABI | irregular
"""

from __future__ import annotations

import fortran_aliases
import fortran_routines
from function_table import Outputs, print_output

OUTPUTS: Outputs = {
    "routines": fortran_routines.routines,
    "irregular": fortran_routines.irregular_routines,
    "aliases": fortran_aliases.linker_script,
}

if __name__ == "__main__":
    print_output(OUTPUTS, __doc__)
