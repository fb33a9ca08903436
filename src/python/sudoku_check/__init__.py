"""Check, compare, score and solve Sudoku grids: in arrays, data frames and files.

>>> import sudoku_check as sc
>>> sc.is_valid(["1234341221434321", "1234341221434322", None])
array([ True, False, False])

Grids are an array of shape (N, n*n) or (N, n, n); a sequence of strings, lists or None; or a pandas,
polars or Arrow column. One grid gives one answer. A bad row raises only where its answer would be a grid.
"""

from ._native import VERSION as __version__  # noqa: F401

# The command starts here too, so nothing slow is imported until it is used: not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._arrays import Scores, count_solutions, groups, is_valid, isin, score
    from ._building import Ratings, augment, minlex, rate, solve
    from ._explain import Explanation, explain
    from ._export import export
    from ._report import Error, Progress, Report, validate
    from ._reward import Reward, reward
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _arrays, _building, _explain, _export, _report, _reward

        for module in _arrays, _building, _explain, _export, _report, _reward:
            globals().update({public: getattr(module, public) for public in module.__all__})
        return globals()[name]

    def __dir__():
        return [*__all__, "__version__"]


del TYPE_CHECKING

__all__ = [
    "Error",
    "Explanation",
    "Progress",
    "Ratings",
    "Report",
    "Reward",
    "Scores",
    "augment",
    "count_solutions",
    "explain",
    "export",
    "groups",
    "is_valid",
    "isin",
    "minlex",
    "rate",
    "reward",
    "score",
    "solve",
    "validate",
]
