"""Each row as compositions of array operations, for any array library."""

from ...rows import Row
from .ops import Formula, Ops
from .reductions import list_reductions
from .scans import list_scans


def list_formulas(ops: Ops, row: Row) -> dict[str, Formula]:
    return dict((list_scans if row.workload.scan else list_reductions)(ops, row))
