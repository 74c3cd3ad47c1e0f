"""How a control is tied to an action.

An event runs its action on the visitor's `Session`, and then asks the tab what every control should show.
Only what differs from the page goes back. Values travel as they are, without Gradio's pre- and
postprocessing, which would write pictures to files that have addresses.
"""

import html
import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import gradio as gr
from gradio.blocks import Block

from pipeline.errors import InputError
from pipeline.ui.loading import Deferred, Loader

if TYPE_CHECKING:
    from pipeline.ui import expiry
    from pipeline.ui import session as sessions
    from pipeline.ui.services import Services
    from pipeline.ui.session import Session
    from pipeline.ui.uploads import Arrival
else:
    expiry, sessions = Deferred("expiry"), Deferred("session")

Updates = dict[Any, dict[str, Any]]
"""For each component, its properties."""
Action = Callable[..., object]
NOTICE_SECONDS, ERROR_SECONDS = 10, 20


class ForgetfulBlocks(gr.Blocks):
    """Sends the `Updates` of a private event with `postprocess=False` as they are.

    Gradio would keep each value for deep links, photos too, and build every output anew, changed or not.
    """

    async def postprocess_data(self, block_fn: Any, predictions: Any, state: Any) -> list[Any]:
        if block_fn.postprocess or block_fn.api_visibility != "private":
            return await super().postprocess_data(block_fn, predictions, state)
        return [gr.update(**predictions.get(part, {})) for part in block_fn.outputs]


class Section(ABC):
    """A tab, or the foot of the page. The components that `show` sets must be among its attributes."""

    def __init__(self, events: "Events") -> None:
        self.events = events

    @abstractmethod
    def show(self, session: "Session") -> Updates:
        """What the visitor should see."""

    @property
    def outputs(self) -> list[Block]:
        found: list[object] = []
        for value in vars(self).values():
            parts = value.outputs if isinstance(value, Section) else [value]
            found += value.values() if isinstance(value, dict) else parts
        return [part for part in found if isinstance(part, Block)]

    def on(self, trigger: Any, action: Action, *inputs: Any, reveal: str = "") -> None:
        """Call `action(session, *values of inputs)`, and then scroll to the element with the id `reveal`."""
        self.events.add(Event(self, trigger, action, inputs, reveal=reveal))

    def on_change(self, control: Any, action: Action) -> None:
        """Call `action(session, value)` when the visitor gives a control a new value."""
        trigger = control.release if hasattr(control, "release") else control.input
        self.events.add(Event(self, trigger, action, [control], only_if_changed=True))

    def on_pick(self, gallery: gr.Gallery, action: Action, reveal: str = "") -> None:
        """Call `action(session, id)` for a tile of `parts.tiles`."""

        def picked(data: Any) -> list[Any]:
            return [data["value"]["image"]["orig_name"]]

        self.events.add(Event(self, gallery.select, action, details=picked, reveal=reveal))

    def on_upload(self, upload: gr.HTML, action: Action) -> None:
        """Call `action(session, arrival)` for each file from `parts.upload`."""
        self.events.add(Event(self, upload.upload, action, files=_sent_files))

    def on_answer(self, button: gr.Button, action: Action) -> None:
        """Call `action(session, arrival)` for each file that `Session.ask_about` asked about."""
        self.events.add(Event(self, button.click, action, files=lambda session, _: session.visit.undecided))


@dataclass(frozen=True)
class Event:
    section: Section
    trigger: Any
    action: Action
    inputs: Sequence[Any] = ()
    details: Callable[[Any], list[Any]] | None = None
    """Picks the action's arguments out of the event's data."""
    reveal: str = ""
    only_if_changed: bool = False
    files: Callable[["Session", Any], list[str]] | None = None
    """Gives the ids of files in the inbox. The action is then run for each, in a turn of its own."""
    deletes_visit: bool = False
    already_shown: Updates = field(default_factory=dict)
    """What the browser changes by itself when this happens."""


class Events:
    """Collects events while the page is laid out, and connects them once every component exists."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self.tabs: dict[str, Section] = {}
        self._events: list[Event] = []
        self._keys, self._memo, self._effects = (
            gr.JSON(visible=False, elem_id=name) for name in ("keys", "memo", "effects")
        )

    @property
    def services(self) -> "Services":
        if (services := self._loader.services.result()) is None:
            raise gr.Error("The app could not start.", print_exception=False)
        return services

    def add(self, event: Event) -> None:
        self._events.append(event)

    def connect(self, frame: Section) -> None:
        """`frame` is on show whichever the tab."""
        self._frame = frame
        for event in self._events:
            tabs = [event.section] if event.section in self.tabs.values() else self.tabs.values()
            outputs = [part for section in [frame, *tabs] for part in section.outputs]
            is_slider = any(isinstance(control, gr.Slider | gr.ColorPicker) for control in event.inputs)
            event.trigger(
                self._handler(event),
                [self._keys, self._memo, *event.inputs],
                [self._memo, self._effects, *outputs],
                js=f"(_, ...values) => [fittingRoom.begin(), ...values.slice(0, {1 + len(event.inputs)})]",
                preprocess=False,
                postprocess=False,
                show_progress="hidden",
                trigger_mode="always_last" if is_slider else "multiple",
                concurrency_limit=None,
                concurrency_id="page",
                api_visibility="private",
            ).then(
                None, self._effects, js="(effects) => { fittingRoom.end(effects); }", api_visibility="private"
            )

    def _handler(self, event: Event) -> Callable[..., Updates]:
        def handle(data: gr.EventData, request: gr.Request, keys: Any, memo: Any, *values: Any) -> Updates:
            try:
                keys, memo = sessions.read_keys(keys), sessions.read_memo(memo)
            except InputError as error:
                raise gr.Error(f"{html.escape(str(error))} Reload the page.", print_exception=False) from None
            if event.deletes_visit:
                self.services.forget(keys)
                memo = memo and memo.blank()
            with self.services.session(keys, memo) as session:
                shown = session.visit.shown_on(request.session_hash or "")
                updates = self._serve(event, session, shown, data._data, values)
            _say(session)
            return updates

        return handle

    def _serve(
        self, event: Event, session: "Session", shown: dict[object, int], data: Any, values: Sequence[Any]
    ) -> Updates:
        sent = {control: {"value": value} for control, value in zip(event.inputs, values, strict=True)}
        is_repeat = not _changes(shown, sent | event.already_shown) and event.only_if_changed
        view: Updates = {}

        def act(session: "Session") -> None:
            if expiry.recover(session):
                if not event.files and event.section is not self._frame:  # It was meant for what has gone.
                    raise InputError(expiry.EXPIRED)
                session.notices.append(expiry.DELETED)
            if not is_repeat and not event.files:
                event.action(session, *(event.details(data) if event.details else values))

        def show(session: "Session") -> None:
            for section in self._on_show(event, session):
                view.update(section.show(session))

        if event.files:
            session.run(act)
            for arrival in session.visit.take(event.files(session, data)):
                session.run(partial(_take, event.action, arrival))
        session.run(act, show)
        view[self._memo] = {"value": expiry.memo_of(session)}
        if session.effects or (event.reveal and not session.errors):
            view[self._effects] = {
                "value": {"id": secrets.token_hex(8), "reveal": event.reveal, **session.effects}
            }
        return _changes(shown, view)

    def _on_show(self, event: Event, session: "Session") -> list[Section]:
        """After deleting, the other tabs too must let go of their pictures."""
        tab = event.section if event.section in self.tabs.values() else self.tabs[session.visit.tab]
        tabs = self.tabs.values() if event.deletes_visit else [tab]
        return [self._frame, *tabs]


def _sent_files(session: "Session", data: Any) -> list[str]:
    session.errors += map(str, data["errors"])
    return data["ids"]


def _take(action: Action, arrival: "Arrival", session: "Session") -> None:
    action(session, arrival)


def _changes(shown: dict[object, int], view: Updates) -> Updates:
    """The properties that differ from those `shown`, which is brought up to date."""
    changes: Updates = {}
    for part, props in view.items():
        for name, value in props.items():
            digest = hash(json.dumps(float(value) if isinstance(value, int) else value))
            if shown.get((part, name)) != digest:
                shown[part, name] = digest
                changes.setdefault(part, {})[name] = value
    return changes


def _say(session: "Session") -> None:
    for notice in dict.fromkeys(session.notices):
        gr.Info(html.escape(notice), NOTICE_SECONDS, title="Note")
    for error in dict.fromkeys(session.errors):
        gr.Warning(html.escape(error), ERROR_SECONDS, title="Not done")
