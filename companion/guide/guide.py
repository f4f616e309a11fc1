"""The guide itself: one draft, shared by every tablet and saved as it changes."""

import secrets
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec import Struct, structs

from calibration.table import TableFile
from companion.guide import cameras, own_scenarios, start_position, view
from companion.guide.draft import Rig, Step, read_draft, write_draft
from companion.guide.editing.base import EditResult, ObservedTable
from companion.guide.editing.edits import Choose
from companion.guide.editing.terrain_edits import with_only
from companion.guide.setup import BARE, Setup, checked, manual_work, merged, of_table_file, watched_table
from companion.guide.setup_store import SetupStore
from companion.guide.terrain.tag_following import following_tags
from companion.running.camera_client import NONE, PHOTOS
from companion.running.runtime import Runtime
from engine.core.action import Action, Kind
from engine.core.position import Position
from storage.errors import InputError

UNDO_DEPTH = 200
ANSWERS_KEPT = 256
SETTLE_S = 0.6  # a run of nudges restarts the reader once


class Outcome(Struct, frozen=True):
    reasons: tuple[str, ...] = ()
    picked: str | None = None
    notes: tuple[str, ...] = ()


class Guide:
    """Holds the draft and applies the players' requests to it.

    Requests come through `once`, from any thread. The thread that pumps the runtime calls `tick`.
    """

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._path = runtime, runtime.plan.data / "guide.toml"
        self.store = SetupStore(runtime.plan.data / "tables")
        self._draft, notices = read_draft(self._path)
        self._notices = (*notices, *self.store.unreadable)
        self._lock = threading.Lock()
        self._answers: OrderedDict[str, Outcome] = OrderedDict()
        self._history: deque[tuple[Step, Setup]] = deque(maxlen=UNDO_DEPTH)
        self._devices: list[cameras.CameraOffer] = []
        self._step: Step | None = None  # none while the game is shown
        self._own_scenarios: dict[str, Position] = {}
        self._scenario_problems: tuple[str, ...] = ()
        self._seed = secrets.randbits(32)
        self._changed_at: float | None = None
        self._shown_scene: ObservedTable | None = None
        if self._draft.playing is None and runtime.had_saves:
            self._draft = structs.replace(self._draft, playing=Rig())

    @property
    def setup(self) -> Setup:
        return self._draft.setup

    def begin(self, camera: str | None, table: TableFile | None, *, guided: bool) -> None:
        """Apply the command line's camera and table."""
        is_new = not self._path.exists() and not self._draft.playing and not self.store.setups
        if camera is not None:
            given = self._draft.given if camera in (NONE, PHOTOS) else camera
            self._store(camera=camera, given=given)
        if table and (guided or not self._draft.unfinished):
            self._take_up(of_table_file(table))
        if guided and (game := self._runtime.plan.settings.game):
            self._store(setup=Choose(game=game).apply(self.setup, self._observed()).setup)
        if not guided:
            self._store(playing=Rig(camera or NONE, table))
            self.carry_on()
        elif is_new or camera or table:
            self.go("camera")
        else:
            self.go("welcome" if self._draft.playing or self.store.setups else self._draft.step)
        self._show()

    def once(self, request_id: str, operation: Callable[[], Outcome | None]) -> Outcome:
        with self._lock:
            if request_id in self._answers:
                return self._answers[request_id]
            try:
                outcome = operation() or Outcome()
            finally:
                self._show()
            if request_id:
                self._answers[request_id] = outcome
                if len(self._answers) > ANSWERS_KEPT:
                    self._answers.popitem(last=False)
            return outcome

    def tick(self) -> None:
        if not self._lock.acquire(blocking=False):
            return  # a request may be waiting for the engine, whose answer only this thread can deliver
        try:
            if self._changed_at is not None and time.monotonic() - self._changed_at > SETTLE_S:
                self._aim_camera()
            if self._step and self._observed() != self._shown_scene:
                self._show()
            elif self._runtime.camera_client.tags and self._awaits_a_tag():
                self._follow_tags(self._observed())
        finally:
            self._lock.release()

    # Finding one's way

    def go(self, step: Step) -> None:
        if step == "camera" or self._step is None:
            self._devices = cameras.plugged_in()
        if step == "game" or self._step is None:
            self._own_scenarios, self._scenario_problems = own_scenarios.read_all(self._runtime.plan.data)
        if step != "welcome":
            self._store(step=step)
        self._step = step
        if step != "welcome":
            self._aim_camera()

    def carry_on(self) -> None:
        rig = self._draft.playing
        if rig is None:
            raise InputError("No game has been played yet. Go through the guide to start one.")
        self._runtime.camera_client.aim(rig.camera, rig.table)
        self._step, self._changed_at, self._notices = None, None, ()

    def choose_camera(self, key: str) -> None:
        offer = next((offer for offer in self._offers() if offer.key == key), None)
        if offer is None:
            raise InputError("That camera is not on offer. Pick one from the list.")
        self._store(camera=offer.source)
        self._aim_camera()

    def start(self, *, hold: bool = False) -> Outcome:
        """Open the game, and begin play too if the table already matches the map, unless told to `hold`."""
        self._check_open()
        self._aim_camera()
        observed = self._shown_scene or self._observed()
        position = start_position.position_of(self.setup, observed)
        answer = self._runtime.call("open", position)
        if answer.reasons:
            return Outcome(answer.reasons)
        self._runtime.await_revision(answer.revision)
        if not hold and not start_position.needs_laying_out(self.setup, observed, position):
            answer = self._runtime.call("act", Action(Kind.START))
            self._runtime.await_revision(answer.revision)
        self._step, self._seed, self._notices = None, secrets.randbits(32), ()
        self._history.clear()
        self._store(playing=Rig(self._draft.camera, watched_table(self.setup)), unfinished=False)
        if not self.setup.name:
            with suppress(InputError):  # a full store must not hold up the game; the draft has it all
                self._store(setup=self._kept(self.setup), edited=False)
        return Outcome(answer.reasons)

    # Changing the set-up

    def edit(self, make: Callable[[Setup, ObservedTable], EditResult]) -> Outcome:
        self._check_open()
        change = make(self.setup, self._shown_scene or self._observed())
        self._replace(change.setup)
        return Outcome(picked=change.picked, notes=change.notes)

    def undo(self) -> None:
        if not self._can_undo():
            raise InputError("There is nothing to undo in this step.")
        self._store(setup=structs.replace(self._history[-1][1], name=self.setup.name), edited=True)
        self._history.pop()
        self._changed_at = time.monotonic()

    def save(self, name: str, *, replace: bool) -> None:
        if not name.strip():
            raise InputError("Give the table a name.")
        setup = structs.replace(self.setup, name=name.strip())
        self.store.save(setup, replace=replace)
        self._store(setup=setup, edited=False)

    def load(self, name: str) -> Outcome:
        outcome = self._take_up(checked(self.store.get(name), f'"{name}"'))
        self.go("game")
        return outcome

    def start_afresh(self) -> Outcome:
        """Clear the table, keeping the rig and the collection."""
        old = self.setup
        outcome = self._take_up(Setup(old.table, "", old.camera, old.anchors, old.tags, old.nudge_mm, game=old.game))
        self.go("camera")
        return outcome

    def add_saved(self, setup: Setup, file_name: str) -> Outcome:
        kept = self.store.keep(setup, setup.name.strip() or file_name)
        return Outcome(notes=(f'Imported as "{kept.name}".',))

    def _take_up(self, setup: Setup) -> Outcome:
        """Put another set-up in the draft's place. Work that is not saved yet is saved first."""
        old, notes = self.setup, []
        safe = [manual_work(other) for other in (BARE, *self.store.setups)]
        if self._draft.edited and manual_work(old) not in safe:
            notes.append(f'What you were working on is saved as "{self._kept(old).name}".')
        self._store(setup=merged(setup, with_only(old, ())), unfinished=False, edited=False)
        self._history.clear()
        return Outcome(notes=tuple(notes))

    def _kept(self, setup: Setup) -> Setup:
        return self.store.keep(setup, setup.name or f"My {view.size_in_words(setup.table)} table")

    def _replace(self, setup: Setup) -> None:
        old = self.setup
        if self._step and setup != old:
            self._store(setup=setup, unfinished=True, edited=True)
            self._history.append((self._step, old))
            self._changed_at = time.monotonic()

    def _store(self, **changes: Any) -> None:
        draft = structs.replace(self._draft, **changes)
        if draft != self._draft:
            write_draft(self._path, draft)
            self._draft = draft

    def _check_open(self) -> None:
        if self._step is None:
            raise InputError("The guide has been closed. Open it again from the menu.")

    def _can_undo(self) -> bool:
        return bool(self._history) and self._history[-1][0] == self._step

    # The camera, and the page

    def _offers(self) -> list[cameras.CameraOffer]:
        return cameras.offers(self._devices, self._draft.given, self._draft.camera)

    def _aim_camera(self) -> None:
        self._changed_at = None
        self._runtime.camera_client.aim(self._draft.camera, watched_table(self.setup), self.setup.nudge_mm)

    def _observed(self) -> ObservedTable:
        """Return what the camera has observed.

        While the reader starts again with a changed table, the tags stay where they were last seen.
        """
        has_camera, tags, overhead = (
            self._draft.camera != NONE,
            self._runtime.camera_client.tags,
            self._runtime.camera_client.overhead,
        )
        settled = tags is not None and self._changed_at is None
        if tags is None:
            tags = self._shown_scene.tags if self._shown_scene and has_camera else {}
        return ObservedTable(
            tags, overhead.camera_mm if overhead else None, has_camera, self._seed, settled, self._own_scenarios
        )

    def _awaits_a_tag(self) -> bool:
        """Return whether a tagged piece has yet to be seen.

        A game may start before the reader has placed a newly traced piece's tag.
        """
        unplaced = any(piece.tag is not None and not piece.tag_at_mm for piece in self.setup.terrain)
        return unplaced and self._step is None and not self._draft.unfinished

    def _follow_tags(self, observed: ObservedTable) -> None:
        if observed.settled:
            with suppress(InputError):  # a full disk is reported by the players' next edit
                self._store(setup=following_tags(self.setup, observed))

    def _show(self) -> None:
        self._runtime.pause(self._step is not None)
        if self._step is None:
            self._runtime.latest.post("guide", None)
            return
        self._shown_scene = observed = self._observed()
        if self._step != "welcome":
            self._follow_tags(observed)
        self._runtime.latest.post("guide", self._view(self._step, observed))

    def _view(self, step: Step, observed: ObservedTable) -> view.GuideView:
        draft, setup = self._draft, self.setup
        return view.GuideView(
            step=step,
            name=setup.name,
            is_saved=not draft.edited and any(kept.name == setup.name for kept in self.store.setups),
            saved=tuple(map(view.saved_option, self.store.setups)),
            last_game=cameras.label(draft.playing.camera) if draft.playing else None,
            unfinished=draft.step if draft.unfinished else None,
            can_undo=self._can_undo(),
            notices=self._notices + (self._scenario_problems if step == "game" else ()),
            cameras=tuple(view.OptionView(o.key, o.label, o.detail, o.source == draft.camera) for o in self._offers()),
            games=view.game_options(setup),
            table=view.table_view(setup),
            terrain=view.terrain_views(setup),
            rig=view.rig_view(setup),
            part=view.part_for(step, setup, observed),
        )
