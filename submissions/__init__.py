"""The CLEF SimpleText formats: read, validate, write and pack."""

from submissions.errors import InputError, InputWarning
from submissions.findings import Validation
from submissions.formats import FORMATS, Format, get_format
from submissions.loading import Dataset, load_gold, load_input, load_run
from submissions.packing import pack
from submissions.repair import fix
from submissions.tables import read_table
from submissions.validation import validate
from submissions.writing import RunWriter, write_run

__all__ = [
    "FORMATS",
    "Dataset",
    "Format",
    "InputError",
    "InputWarning",
    "RunWriter",
    "Validation",
    "fix",
    "get_format",
    "load_gold",
    "load_input",
    "load_run",
    "pack",
    "read_table",
    "validate",
    "write_run",
]
