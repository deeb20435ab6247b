"""From the keys that a student types in a homework file to the lines of a sheet."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from tutor.practice.answers import GREEK
from tutor.worked.names import PARAMETER_ROLES, Name, Role
from tutor.worked.notation import WRAPPERS, Family
from tutor.worked.sheet import Sheet

MOST_SAMPLES = 300  # of a larger batch, only the first few have ids
OTHER_WORDS = {
    Role.LOSS: ("loss", "cost", "E", "J", "L"),
    Role.LIKELIHOOD: ("likelihood",),
    Role.LOG_LIKELIHOOD: ("lnL", "ll", "log_likelihood", "loglik", "ℓ"),
    Role.P_HAT: ("p", "p̂"),
    Role.MEAN: ("mu", "mu_hat", "μ̂"),
    Role.VARIANCE: ("var", "sigma2", "sigma^2", "sigma_squared", "σ̂²"),
    Role.SIGMA: ("sd", "std", "sigma_hat", "σ̂"),
}


def lines_of(sheet: Sheet) -> list[Name]:
    """The lines that may be answered, in the order of working."""
    layers = range(1, len(sheet.step.setup.sizes))
    names = list(sheet.names if sheet.lines.count <= MOST_SAMPLES else sheet.shown)
    if sheet.lines.train.freeze_offsets:
        sizes = sheet.step.setup.sizes
        offsets = [(layer, unit + 1) for layer in layers for unit in range(sizes[layer])]
        names += [Name(role, *at) for at in offsets for role in (Role.GRAD, Role.CHANGE, Role.NEW)]
    return names


def folded(key: str) -> str:
    """Without what does not tell lines apart: case, underscores, primes, and Greek as letters."""
    key = unicodedata.normalize("NFKC", key).replace("ŷ", "yhat").replace("Δ", "d").lower()
    for letter, word in GREEK.items():
        key = key.replace(letter, word)
    key = re.sub(r"^new_?|_?new$", "", re.sub(r"[\s_'′,()-]", "", key))
    key = re.sub(r"^[d∂][ejl]/[d∂]", "grad", key)
    return re.sub(r"^delta(?=[a-z])", "d", key)


class LineIds:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.names = sheet, lines_of(sheet)
        self.order = {name: index for index, name in enumerate(self.names)}
        self.ids = {sheet.notation.id(name): name for name in self.names}
        self._has_doubles = sheet.notation.family in (Family.LOGISTIC, Family.GAUSSIAN)
        """Whether a spelling can have two honest readings: a sample's place or its row, μ′ or μ̂."""

    @cached_property
    def _spellings(self) -> dict[str, dict[Name, None]]:
        found: dict[str, dict[Name, None]] = defaultdict(dict)
        for line_id, name in self.ids.items():
            for spelling in (line_id, *self._aliases(line_id, name)):
                found[spelling][name] = None
        return found

    @cached_property
    def _folded(self) -> dict[str, dict[Name, None]]:
        found: dict[str, dict[Name, None]] = defaultdict(dict)
        for spelling, names in self._spellings.items():
            found[folded(spelling)] |= names
        if self.sheet.notation.family == Family.BOOK and not self.sheet.notation.batched:
            found["e1"][Name(Role.LOSS)] = found["ek"][Name(Role.LOSS)] = None  # E₁, the book's Eₖ
        return found

    def find(self, key: str) -> list[Name]:
        """The lines that a key may mean."""
        if key in self.ids and not self._has_doubles:
            return [self.ids[key]]
        found = list(self._spellings.get(key) or self._folded.get(folded(key), {}))
        return found if len(found) == 1 or self._has_doubles or Name(Role.LOSS) in found else []

    def from_other_notation(self, key: str) -> str | None:
        """The id here of a line that was named as if thresholds were biases, or the reverse."""
        notation = self.sheet.notation
        family = {Family.BOOK: Family.LAYERS, Family.LAYERS: Family.BOOK}.get(
            notation.family, notation.family
        )
        other = replace(notation, family=family, thresholds=not notation.thresholds)
        found = (own for own, name in self.ids.items() if folded(other.id(name)) == folded(key))
        return next(found, None)

    def _aliases(self, line_id: str, name: Name) -> Iterator[str]:
        notation, step = self.sheet.notation, self.sheet.step
        if not name.sample:
            taken = {*self.ids} if name.role == Role.LOSS else set()
            taken |= {"L"} if notation.family == Family.LOGISTIC else set()  # its likelihood
            yield from (word for word in OTHER_WORDS.get(name.role, ()) if word not in taken)
        if notation.family == Family.LOGISTIC and name.role in PARAMETER_ROLES:
            words = [f"{stem}{name.source}" for stem in ("theta_", "w_", "beta_")]
            words += (["b"] if not name.source else []) + (
                [str(name.source)] if name.role == Role.GRAD else []
            )
            is_threshold = notation.thresholds and not name.source
            yield from (WRAPPERS[name.role][0] + w for w in (["theta"] if is_threshold else words))
        elif name.role in (Role.NET, Role.OUT, Role.ERROR):
            stem = line_id.partition("_")[0]
            if notation.family == Family.LOGISTIC:
                yield f"{stem}_{step.rows[name.sample - 1] + 1}"
                yield from [line_id.replace(stem, "p", 1)] if name.role == Role.OUT else []
            if notation.family == Family.BOOK and stem == "b":
                yield line_id.replace(stem, "h", 1)
            if (
                notation.family == Family.LAYERS
                and name.role == Role.OUT
                and name.layer == len(step.nets)
            ):
                yield line_id.replace(stem, "yhat", 1)
                yield from ["yhat"] if len(step.rows) == 1 == notation.sizes[-1] else []
            if len(step.rows) == 1 == notation.sizes[name.layer]:
                yield from (stem, f"{stem}_1")
        elif notation.family == Family.NEURON and name.role in PARAMETER_ROLES and not name.source:
            yield WRAPPERS[name.role][0] + ("threshold" if notation.thresholds else "bias")
        elif notation.family == Family.BOOK and name.layer and notation.sizes[name.layer] == 1:
            yield line_id.removesuffix("_1")
