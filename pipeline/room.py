"""The fitting room: photos in, a dressed person out."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from inspect import signature
from itertools import islice
from os import PathLike
from typing import Any

from pipeline.core.tensors import choose_device
from pipeline.errors import InputError, naming
from pipeline.networks.tryon import load_networks
from pipeline.networks.weights import model_versions
from pipeline.outfit.fit import fit_outfit
from pipeline.outfit.look import Look, LookSource, Offsets, make_look
from pipeline.outfit.outfit import Outfit
from pipeline.outfit.picture import paint
from pipeline.outfit.plan import Plan, plan_outfit
from pipeline.outfit.workings import Workings
from pipeline.perception.garment import Garment
from pipeline.perception.perceiver import Perceiver
from pipeline.perception.shop import read_garments
from pipeline.person import Person, read_person
from pipeline.photos import Photo, name_of, read_photo
from pipeline.points import CATEGORIES, Category
from pipeline.result import Result, whole_photo
from pipeline.sizing.advice import SizeAdvice, advise
from pipeline.sizing.lengths import Typed, read_measurements
from pipeline.sizing.reading import ChartSource, read_chart

AT_ONCE = 3
"""Jobs of a batch in flight, so that one's geometry runs while another's networks do."""


class FittingRoom:
    """Holds the models and nothing else, so threads can share one."""

    def __init__(self, device: str = "auto") -> None:
        self.device = choose_device(device)
        self.perceiver = Perceiver(self.device)
        self.networks = load_networks(self.perceiver.generator, self.device)
        self.models = model_versions()

    def person(self, photo: Photo, measurements: Typed | None = None) -> Person:
        """Analyse a person once, for any number of outfits. Sizes need `measurements` with a height."""
        typed = read_measurements({} if measurements is None else measurements)
        with naming(name_of(photo, "The person's photo")):
            person = read_person(read_photo(photo)[0], self.perceiver, self.networks.layout)
            return person.with_measurements(typed)

    def garment(
        self,
        photo: Photo,
        category: str | None = None,
        chart: ChartSource | None = None,
        chart_is: Collection[str] = (),
        stretchy: bool = False,
    ) -> Garment:
        """Analyse a garment once. From a photo of it being worn, `category` says which to lift off.

        `chart_is` settles what a shop's `chart` leaves open: cm or in, round or flat, garment or body.
        """
        sizes = None if chart is None else read_chart(chart, chart_is, stretchy)
        return next(self._garments(photo, category)).with_chart(sizes)

    def advise_size(self, person: Person, garment: Garment, stretchy: bool = False) -> SizeAdvice:
        """The best size in the garment's chart, and the ease of each."""
        chart = garment.chart and read_chart(garment.chart, stretchy=stretchy)
        return advise(person.measured, chart, garment.category)

    def garments_in(self, photo: Photo, category: str | None = None) -> list[Garment]:
        """The one garment in a photo or, if a model wears them, each of theirs, the likeliest first."""
        return list(self._garments(photo, category))

    def _garments(self, photo: Photo, category: str | None) -> Iterator[Garment]:
        wanted = _category(category)
        with naming(name_of(photo, "The garment's photo")):
            yield from read_garments(*read_photo(photo), wanted, self.perceiver)

    def dress(
        self,
        person: Person | Photo,
        garments: Sequence[Garment | Photo],
        styles: Sequence[str] = (),
        offsets: Offsets | None = None,
        look: LookSource | None = None,
        workings: Workings | None = None,
        sizes: Mapping[Any, str] | None = None,
    ) -> Result:
        """Dress a person. `styles`, `offsets` and `sizes` go on top of a saved `look`.

        Pass the same `workings` to each edit of an outfit, and only what changed is redone.
        """
        chosen = make_look(look, styles, offsets, sizes)
        person = person if isinstance(person, Person) else self.person(person)
        new = [
            one if isinstance(one, Garment) else self.garment(one, chosen.category_of(one))
            for one in garments
        ]
        plan = plan_outfit(person, new, chosen)
        passed = [garment.category for garment in new]
        own = [
            name for name in CATEGORIES if name not in passed and (name in plan.garments or name in plan.kept)
        ]
        result = self.render(person, plan, (*passed, *own), {}, workings)
        for category in passed:
            drape = result.drapes[category]
            if missing := [name for name in (offsets or {}).get(category, ()) if name not in drape.points]:
                raise InputError(
                    f"This {category} has no point {missing[0]!r}. Choose from {', '.join(drape.points)}."
                )
        saved = chosen.model_copy(update={"models": self.models})
        for category, drape in result.drapes.items():
            saved = saved.as_made(category, plan.styles[category], drape.shortened)
        return replace(result, look=saved.model_dump(mode="json"))

    def dress_many(self, jobs: Iterable[Mapping[str, Any] | Sequence[Any]]) -> list[Result]:
        """Each job is the arguments of `dress`, by name or in order. A photo in several is analysed once."""
        bind = signature(self.dress).bind
        calls = [(bind(**job) if isinstance(job, Mapping) else bind(*job)).arguments for job in jobs]
        for call in calls:
            look = make_look(call.get("look"), (), None)
            call["garments"] = [self._if_corrected(garment, look) for garment in call["garments"]]
        with ThreadPoolExecutor(AT_ONCE) as pool:
            people = _each_once(pool, self.person, [call["person"] for call in calls])
            garments = _each_once(pool, self.garment, [photo for call in calls for photo in call["garments"]])
            for call in calls:
                call |= {"person": next(people), "garments": list(islice(garments, len(call["garments"])))}
            return list(pool.map(lambda call: self.dress(**call), calls))

    def _if_corrected(self, garment: Garment | Photo, look: Look) -> Garment | Photo:
        """A photo whose category the look corrects is analysed now. The rest are left as they are."""
        if not isinstance(garment, Garment) and (category := look.category_of(garment)):
            return self.garment(garment, category)
        return garment

    def render(
        self,
        person: Person,
        plan: Plan,
        categories: tuple[Category, ...],
        look: dict[str, Any],
        workings: Workings | None = None,
    ) -> Result:
        workings = workings or Workings()
        drapes = fit_outfit(person, plan, self.networks, workings)
        picture = paint(Outfit(person, plan, drapes), self.networks, self.device, workings)
        return Result(whole_photo(person, picture.canvas), look, categories, person, plan, drapes, picture)


def _each_once(pool: ThreadPoolExecutor, analyse: Callable[[Any], Any], photos: list[Any]) -> Iterator[Any]:
    """The analysis of each photo, in order. A repeated path or picture is analysed once."""
    keys = [photo if isinstance(photo, str | PathLike) else id(photo) for photo in photos]
    new = {
        key: photo for key, photo in zip(keys, photos, strict=True) if not isinstance(photo, Person | Garment)
    }
    analysed = dict(zip(new, pool.map(analyse, new.values()), strict=True))
    return (analysed.get(key, photo) for key, photo in zip(keys, photos, strict=True))


def _category(name: str | None) -> Category | None:
    if name is not None and name not in CATEGORIES:
        raise InputError(f"There is no category {name!r}. Choose from {', '.join(CATEGORIES)}.")
    return name
