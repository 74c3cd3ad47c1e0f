"""Styles (the paper's templates, section 3.4): values of Z, relations to the waistband, and offsets."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pipeline.cloth.wear import Wear
from pipeline.errors import InputError
from pipeline.points import Category

LARGEST_FILE = 200_000
FURTHEST = 2.0
"""The largest offset, in shoulder widths."""
HemPoint = Literal["right_hem", "right_front_hem", "left_front_hem", "left_hem"]
HEM_POINTS: tuple[HemPoint, ...] = get_args(HemPoint)

Distance = Annotated[float, Field(ge=-FURTHEST, le=FURTHEST, allow_inf_nan=False)]
Offset = tuple[Distance, Distance]
Share = Annotated[float, Field(ge=0, le=1)]


class Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Style(Stored):
    version: Literal[1] = 1
    label: str = Field(max_length=60)
    fits: tuple[Category, ...]
    group: str = ""
    """A style replaces any earlier one of its group on the same garment."""
    z: dict[Literal["tuck", "open", "pushed", "off"], bool] = Field(default_factory=dict)
    to_waistband: dict[HemPoint, Share] = Field(default_factory=dict)
    """In a tuck, how far each point rises towards the waistband. Those not named go all the way."""
    lower: Distance = 0.0
    """How much lower a whole skirt or pair of trousers sits."""
    offsets: dict[str, Offset] = Field(default_factory=dict)


Model = TypeVar("Model", bound=Stored)


def checked(model: type[Model], data: Any, what: str) -> Model:
    """Validate stored data, or say which field is wrong."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(str(part) for part in fault["loc"] if part != "[key]")
        raise InputError(
            f"{what}: {f'the field {field!r}' if field else 'it'} is wrong. {fault['msg']}."
        ) from None


def read_stored(model: type[Model], path: Path) -> Model:
    what = model.__name__.lower()
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(
                f"{path.name}: it is over {LARGEST_FILE // 1000} kB, so it is not a {what}. Choose another."
            )
        data = json.loads(path.read_bytes())
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path.name}: {error.strerror}. Check the path of the {what}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path.name}: it is not JSON ({error}). Correct the {what}, or save it again."
        ) from None
    return checked(model, data, path.name)


@cache
def built_in_styles() -> dict[str, Style]:
    files = sorted((Path(__file__).parents[1] / "styles").glob("[!.]*.json"))
    return {file.stem: read_stored(Style, file) for file in files}


def style_from(
    label: str, category: Category, styles: Iterable[Style], offsets: Mapping[str, tuple[float, float]]
) -> Style:
    """One style that does what these styles and offsets do together, for any garment of the category."""
    wear = combine(styles, offsets)
    z = {
        "tuck": wear.tuck and any(wear.tuck),
        "open": wear.open,
        "pushed": wear.pushed or None,
        "off": wear.off or None,
    }
    fields = {
        "label": label,
        "fits": [category],
        "z": {name: bool(value) for name, value in z.items() if value is not None},
        "to_waistband": dict(zip(HEM_POINTS, wear.tuck, strict=True)) if wear.tuck and any(wear.tuck) else {},
        "lower": wear.lower,
        "offsets": wear.offsets,
    }
    return checked(Style, fields, "The style")


def combine(styles: Iterable[Style], offsets: Mapping[str, tuple[float, float]]) -> Wear:
    """One garment's styles, in order, with the user's offsets on top."""
    chosen = list({style.group or index: style for index, style in enumerate(styles)}.values())
    z = {name: value for style in chosen for name, value in style.z.items()}
    shares = next((style.to_waistband for style in reversed(chosen) if "tuck" in style.z), {})
    total: dict[str, tuple[float, float]] = {}
    for name, (x, y) in [*(pair for style in chosen for pair in style.offsets.items()), *offsets.items()]:
        before = total.get(name, (0.0, 0.0))
        total[name] = (before[0] + x, before[1] + y)
    return Wear(
        tuck=tuple(z["tuck"] * shares.get(name, 1.0) for name in HEM_POINTS) if "tuck" in z else None,
        open=float(z["open"]) if "open" in z else None,
        pushed=float(z.get("pushed", False)),
        lower=sum(style.lower for style in chosen),
        offsets=total,
        off=z.get("off", False),
    )
