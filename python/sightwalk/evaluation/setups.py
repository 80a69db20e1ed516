"""From the methods that a user names to their extractors and classifiers."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sightwalk import batch
from sightwalk._options import one_of
from sightwalk.evaluation.methods import METHODS, Method
from sightwalk.features.base import Extractor

Methods = str | Method | Iterable[str] | Mapping[str, Method]


class Setup(NamedTuple):
    name: str
    extractor: Extractor
    classifier: Any


def set_up(methods: Methods, options: Mapping[str, Any] | None) -> list[Setup]:
    """Make each method's parts, giving its extractor those of `options` that it has."""
    table = _table(methods)
    extractors = [method.extractor() for method in table.values()]
    extractors = batch.configured(extractors, options or {})
    setups = []
    for (name, method), extractor in zip(table.items(), extractors, strict=True):
        classifier = method.classifier()
        slots = [key for key in classifier.get_params() if key.split("__")[-1] == "extractor"]
        classifier.set_params(**dict.fromkeys(slots, extractor))
        setups.append(Setup(name, extractor, classifier))
    return setups


def parameters_of(extractor: Extractor) -> dict[str, Any]:
    """Return the parameters that decide the features, as JSON can hold them."""
    return {
        name: _plain(value)
        for name, value in extractor.get_params(deep=False).items()
        if name != "n_jobs"
    }


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    return [_plain(item) for item in value] if isinstance(value, list | tuple | range) else value


def _table(methods: Methods) -> Mapping[str, Method]:
    if isinstance(methods, Method):
        return {"custom": methods}
    if not isinstance(methods, Mapping):
        several = isinstance(methods, Iterable) and not isinstance(methods, str)
        names: list[Any] = list(methods) if several else [methods]
        methods = {name: METHODS[name] for name in (one_of("method", n, METHODS) for n in names)}
    if not methods or not all(isinstance(method, Method) for method in methods.values()):
        raise ValueError(
            f"method must be one or more names, or map names to Methods, got {methods}"
        )
    return methods
