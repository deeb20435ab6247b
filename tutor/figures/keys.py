"""What a page says of its figure. This is read without the engine."""

from typing import Annotated, Any, Protocol

from msgspec import Meta, Struct

KnobValue = Annotated[float, Meta(ge=-1e6, le=1e6)]
Quantity = float | str
"""What a goal or a placeholder reads."""


class Knob(Struct, frozen=True, kw_only=True):
    label: str = ""
    low: KnobValue = -10
    high: KnobValue = 10
    step: Annotated[float, Meta(ge=1e-4, le=1e6)] = 0.5


class FigureKeys(Protocol):
    @property
    def panels(self) -> list[str]: ...
    @property
    def activation(self) -> str | None: ...
    @property
    def runs(self) -> dict[str, dict[str, Any]]: ...
    @property
    def epochs(self) -> int: ...
    @property
    def knobs(self) -> list[str] | None: ...
    @property
    def ranges(self) -> dict[str, Knob]: ...
    @property
    def start(self) -> dict[str, float]: ...
    @property
    def solution(self) -> dict[str, float]: ...
