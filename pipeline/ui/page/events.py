"""How a control is tied to an action.

An event runs its action on the visitor's `Session`, and then asks the tab what every control should show.
Only what differs from the page goes back. Values travel as they are, without Gradio's pre- and
postprocessing, which would write pictures to files that have addresses.
"""

from __future__ import annotations

import html
import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import gradio as gr
from gradio.blocks import Block

from pipeline.errors import InputError
from pipeline.ui.loading import Loader
from pipeline.ui.page.deferred import expiry, sessions

if TYPE_CHECKING:
    from pipeline.ui.services import Services
    from pipeline.ui.session import Session
    from pipeline.ui.uploads import Arrival

Updates = dict[Any, dict[str, Any]]
"""For each component, its properties."""
Action = Callable[..., object]
NOTICE_SECONDS, ERROR_SECONDS = 10, 20
PROGRESS = gr.Progress()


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

    progress_on: gr.HTML
    """Where the progress of slow work shows. Without it, Gradio would redraw every output at every event."""

    def __init__(self, events: Events) -> None:
        self.events = events

    @abstractmethod
    def show(self, session: Session) -> Updates:
        """What the visitor should see."""

    @property
    def outputs(self) -> list[Block]:
        found: list[object] = []
        for value in vars(self).values():
            parts = value.outputs if isinstance(value, Section) else [value]
            found += value.values() if isinstance(value, dict) else parts
        return list(dict.fromkeys(part for part in found if isinstance(part, Block)))

    def on(self, trigger: Any, action: Action, *inputs: Any, **options: Any) -> None:
        """Call `action(session, *values of inputs)`. `options` are fields of `Event`."""
        self.events.add(Event(self, trigger, action, inputs, **options))

    def on_change(self, control: Any, action: Action) -> None:
        """Call `action(session, value)` when the visitor gives a control a new value."""
        trigger = control.release if hasattr(control, "release") else control.input
        self.on(trigger, action, control, only_if_changed=True)

    def on_pick(self, gallery: gr.Gallery, action: Action, reveal: str = "") -> None:
        """Call `action(session, id)` for a tile of `parts.tiles`."""
        self.on(
            gallery.select, action, details=lambda tile: [tile.value["image"]["orig_name"]], reveal=reveal
        )

    def on_upload(self, upload: gr.HTML, action: Action) -> None:
        """Call `action(session, arrival)` for each file from `parts.upload`."""
        self.on(upload.upload, action, files=_sent_files, is_slow=True)

    def on_answer(self, button: gr.Button, action: Action) -> None:
        """Call `action(session, arrival)` for each file that `Session.ask_about` asked about."""
        self.on(button.click, action, files=lambda session, _: session.visit.undecided, is_slow=True)


@dataclass(frozen=True)
class Event:
    section: Section
    trigger: Any
    action: Action
    inputs: Sequence[Any] = ()
    details: Callable[[Any], list[Any]] | None = None
    """Picks the action's arguments out of the event's data."""
    reveal: str = ""
    """The id of an element to scroll to afterwards."""
    is_slow: bool = False
    """Whether to show what the action reports to `Session.progress`."""
    only_if_changed: bool = False
    files: Callable[[Session, Any], list[str]] | None = None
    """Gives the ids of files in the inbox. The action is then run for each, in a turn of its own."""
    deletes_visit: bool = False
    switches_tab: bool = False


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
    def services(self) -> Services:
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
                show_progress="full" if event.is_slow else "hidden",
                show_progress_on=event.section.progress_on,
                trigger_mode="always_last" if is_slider else "multiple",
                concurrency_limit=None,
                concurrency_id="page",
                api_visibility="private",
            ).then(
                None, self._effects, js="(effects) => { fittingRoom.end(effects); }", api_visibility="private"
            )

    def _handler(self, event: Event) -> Callable[..., Updates]:
        def handle(
            data: gr.EventData, request: gr.Request, progress: gr.Progress = PROGRESS, *sent: Any
        ) -> Updates:
            # First, so that no request imports torch: it would keep this frame, and so the visit, for ever.
            services = self.services
            keys, memo, *values = sent
            try:
                keys, memo = sessions.read_keys(keys), sessions.read_memo(memo)
            except InputError as error:
                raise gr.Error(f"{html.escape(str(error))} Reload the page.", print_exception=False) from None
            if event.deletes_visit:
                services.forget(keys)
                memo = memo and memo.blank()
            with services.session(keys, memo) as session:
                session.progress = progress
                shown = session.visit.shown_on(request.session_hash or "")
                updates = self._serve(event, session, shown, data, values)
            _say(session)
            return updates

        return handle

    def _serve(
        self, event: Event, session: Session, shown: dict[object, int], data: Any, values: Sequence[Any]
    ) -> Updates:
        sent = {control: {"value": value} for control, value in zip(event.inputs, values, strict=True)}
        is_repeat = not _changes(shown, sent) and event.only_if_changed
        if event.switches_tab:
            _changes(shown, {data.target: {"selected": data.id}})  # The browser has done that by itself.
        view: Updates = {}

        def act(session: Session) -> None:
            expiry.report_losses(session, not event.files and event.section is not self._frame)
            if not is_repeat and not event.files:
                event.action(session, *(event.details(data) if event.details else values))

        def show(session: Session) -> None:
            for section in self._on_show(event, session):
                view.update(section.show(session))

        if event.files:
            session.run(act)
            arrivals = session.visit.take(event.files(session, data))
            for done, arrival in enumerate(arrivals):
                if len(arrivals) > 1:
                    session.progress(done / len(arrivals), f"Reading file {done + 1} of {len(arrivals)}")
                session.run(partial(_take, event.action, arrival))
        session.run(act, show)
        view[self._memo] = {"value": expiry.memo_of(session)}
        if session.effects or (event.reveal and not session.errors):
            view[self._effects] = {
                "value": {"id": secrets.token_hex(8), "reveal": event.reveal, **session.effects}
            }
        return _changes(shown, view)

    def _on_show(self, event: Event, session: Session) -> list[Section]:
        """After deleting, the other tabs too must let go of their pictures."""
        tab = event.section if event.section in self.tabs.values() else self.tabs[session.visit.tab]
        tabs = self.tabs.values() if event.deletes_visit else [tab]
        return [self._frame, *tabs]


def _sent_files(session: Session, data: Any) -> list[str]:
    session.errors += map(str, data.errors)
    return data.ids


def _take(action: Action, arrival: Arrival, session: Session) -> None:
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


def _say(session: Session) -> None:
    for notice in dict.fromkeys(session.notices):
        gr.Info(html.escape(notice), NOTICE_SECONDS, title="Note")
    for error in dict.fromkeys(session.errors):
        gr.Warning(html.escape(error), ERROR_SECONDS, title="Not done")
