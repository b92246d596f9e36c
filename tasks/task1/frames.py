"""What the stages share: PyTerrier itself, and its frames of results."""

import pandas as pd

from inference.errors import needs_extra

with needs_extra("task1"):
    import pyterrier as pt


def ranked(results: pd.DataFrame) -> pd.DataFrame:
    """The results with their `rank`, each query's best first. Queries and ties keep their order."""
    results = pt.model.add_ranks(results.reset_index(drop=True))
    order = pd.DataFrame({"query": pd.factorize(results["qid"])[0], "rank": results["rank"]})
    return results.loc[order.sort_values(["query", "rank"]).index].reset_index(drop=True)
