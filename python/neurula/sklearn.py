"""Estimators for scikit-learn, which only this module needs.

>>> from neurula.sklearn import NeurulaClassifier
>>> scores = cross_val_score(NeurulaClassifier(), X, y)
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._arguments import Settings
from ._columns import Columns, array_of, columns_of, unused_name
from .data import Data
from .searches import evolve

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["NeurulaClassifier", "NeurulaRegressor"]


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """What the two estimators share. Each `fit` is a search on all the rows that it is given."""

    def __init__(
        self,
        *,
        max_lives: int | None = None,
        goal: float | None = None,
        settings: Settings | None = None,
        threads: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.max_lives = max_lives
        self.goal = goal
        self.settings = settings
        self.threads = threads
        self.random_state = random_state

    def _search(self, X: Any, target: NDArray[Any], *, has_classes: bool) -> None:
        columns = _features(X)
        # The features have been chosen already, so none that holds numbers is taken for an id.
        numeric = [
            name for name, values in zip(columns.names, columns.values, strict=True) if _is_numeric(values)
        ]
        if len(target) < 2:
            raise ValueError(f"a search needs several samples, and n_samples={len(target)}")
        name = unused_name("y", columns)
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31)
        self.notes_: list[str] = []
        with _raising_value_errors():
            data = Data(
                X,
                {name: target},
                holdout=0,
                goal=self.goal,
                categories=[name] if has_classes else [],
                numbers=numeric if has_classes else [*numeric, name],
                missing_target="refuse",
            )
            self.run_ = evolve(
                data,
                max_lives=self.max_lives,
                seed=seed,
                settings=self.settings,
                threads=self.threads,
                notice=self.notes_.append,
            )
        self.genome_ = self.run_.genome
        self.n_features_in_ = len(columns.names)
        self.__dict__.pop("feature_names_in_", None)
        if hasattr(X, "columns") and all(isinstance(name, str) for name in X.columns):
            self.feature_names_in_ = np.array(columns.names, dtype=object)

    def _predict(self, X: Any) -> tuple[NDArray[Any], NDArray[np.float32]]:
        check_is_fitted(self, "genome_")
        if (count := len(_features(X).names)) != self.n_features_in_:
            name, wanted = type(self).__name__, self.n_features_in_
            raise ValueError(f"X has {count} features, but {name} is expecting {wanted} features as input")
        with _raising_value_errors():
            predictions, outputs, _ = self.genome_._predict(X, "auto")
        return predictions, outputs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        """The same, as scikit-learn asks before release 1.6."""
        return {"allow_nan": True, "X_types": ["2darray", "string"]}


class NeurulaClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """Evolves a genome whose network tells classes apart.

    `X` may have any units, text categories and missing values. `goal` is the accuracy at which the search
    stops, and the other parameters are those of `evolve`, with `random_state` for its seed. After `fit`,
    `genome_` is the champion, `run_` its `Run`, and `notes_` says how the columns were taken.
    """

    def fit(self, X: Any, y: Any) -> "Self":
        labels = _targets(y)
        check_classification_targets(labels)
        classes, numbers = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError("`y` has only one class, so there is nothing to tell apart")
        self._search(X, numbers, has_classes=True)
        self.classes_ = classes
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        numbers, _ = self._predict(X)
        return self.classes_[numbers]  # type: ignore[no-any-return]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each class's share of the network's outputs. These rank the classes, but are not calibrated."""
        outputs = self._predict(X)[1].astype(np.float64)
        outputs[~outputs.any(axis=1)] = 1
        return outputs / outputs.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]


class NeurulaRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """Evolves a genome whose network predicts a number.

    `X` may have any units, text categories and missing values. `goal` is the R² at which the search stops,
    and the other parameters are those of `evolve`, with `random_state` for its seed. After `fit`, `genome_`
    is the champion, `run_` its `Run`, and `notes_` says how the columns were taken.
    """

    def fit(self, X: Any, y: Any) -> "Self":
        self._search(X, _targets(y).astype(np.float64), has_classes=False)
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        return self._predict(X)[0]


@contextmanager
def _raising_value_errors() -> Iterator[None]:
    """scikit-learn's callers expect a `ValueError` for input that cannot be used."""
    try:
        yield
    except _core.Error as error:
        raise ValueError(str(error)) from error


def _features(X: Any) -> Columns:
    shape = np.shape(X) if hasattr(X, "shape") else array_of(X).shape
    if len(shape) != 2:
        raise ValueError(f"`X` has the shape {shape}. Reshape your data to a row for each sample.")
    if shape[1] == 0:
        raise ValueError(f"`X` has 0 feature(s) (shape={shape}) while a minimum of 1 is required.")
    with _raising_value_errors():
        return columns_of(X)


def _is_numeric(values: Any) -> bool:
    return getattr(values.dtype, "kind", "O") in "iuf"


def _targets(y: Any) -> NDArray[Any]:
    if y is None:
        raise ValueError("a search requires y to be passed, but the target y is None")
    return column_or_1d(y, warn=True)  # type: ignore[no-any-return]
