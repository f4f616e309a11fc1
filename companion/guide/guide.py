"""The guide itself: one draft, shared by every tablet and saved as it changes."""

import dataclasses
import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec import structs

from calibration.table import TableFile
from companion.guide import cameras, miniatures, own_scenarios, showing, start_position, view
from companion.guide.aiming import Aiming
from companion.guide.answers import Answers, Outcome
from companion.guide.corners import Corners, found_by_corners, with_corners
from companion.guide.draft import Draft, Rig, Step
from companion.guide.drafting import Drafting
from companion.guide.editing.base import EditResult, ObservedTable
from companion.guide.editing.terrain_edits import with_map
from companion.guide.own_games.workshop import Workshop
from companion.guide.setup import Setup, checked, fixed_terrain, of_table_file, watched_table
from companion.guide.terrain.tag_following import following_tags
from companion.maps.art import keep_art
from companion.maps.uvtt import ImportedMap
from companion.running.camera_client import NONE, PHOTOS
from companion.running.runtime import Runtime
from engine.core.action import Action, Kind
from engine.core.position import Position
from engine.geometry.plane import Point
from storage.errors import InputError


class Guide:
    """Holds the draft and applies the players' requests to it.

    Requests come through `once`, from any thread. The thread that pumps the runtime calls `tick`.
    """

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._drafting = runtime, Drafting(runtime.plan.data)
        self.store, self._store, self._notices = self._drafting.saved, self._drafting.store, self._drafting.notices
        self.workshop = Workshop(runtime.plan.data, self._drafting)
        self._before_rules: Step = "game"
        self._lock = threading.Lock()
        self._answers = Answers()
        self._devices: list[cameras.CameraOffer] = []
        self._step: Step | None = None  # none while the game is shown
        self._own_scenarios: dict[str, Position] = {}
        self._scenario_problems: tuple[str, ...] = ()
        self._seed = secrets.randbits(32)
        self._mending = False  # the corners are being tapped for the game, not for the draft
        self._aiming = Aiming(runtime)
        self._shown_scene: ObservedTable | None = None
        if self._draft.playing is None and runtime.old_saves:
            self._drafting.draft = structs.replace(self._draft, playing=Rig())

    @property
    def _draft(self) -> Draft:
        return self._drafting.draft

    @property
    def setup(self) -> Setup:
        return self._draft.setup

    def begin(self, camera: str | None, table: TableFile | None, *, guided: bool) -> None:
        """Apply the command line's camera and table."""
        is_new = not self._drafting.path.exists() and not self._draft.playing and not self.store.setups
        if camera is not None:
            given = self._draft.given if camera in (NONE, PHOTOS) else camera
            self._change_camera(camera)
            self._store(given=given)
        if table and (guided or not self._draft.unfinished):
            self._take_up(of_table_file(table))
        if guided and (game := self._runtime.plan.settings.game):
            self.workshop.take_given(game)
        if not guided:
            if self._draft.playing != (rig := Rig(camera or NONE, table)):
                self._aiming.empties.disinherit()
            self._store(playing=rig)
            self.carry_on()
        elif is_new or camera or table:
            self.go("camera")
        else:
            self.go("welcome" if self._draft.playing or self.store.setups else self._draft.step)
        self._show()

    def once(self, request_id: str, operation: Callable[[], Outcome | None]) -> Outcome:
        with self._lock:
            return self._answers.once(request_id, operation, self._show)

    def tick(self) -> None:
        if not self._lock.acquire(blocking=False):
            return  # a request may be waiting for the engine, whose answer only this thread can deliver
        try:
            if (self._aiming.has_another_game() and self._step is None) or self._aiming.is_due():
                self._aim_camera()
            if self._step and self._observed() != self._shown_scene:
                self._show()
            elif self._runtime.camera_client.tags and self._awaits_a_tag():
                self._follow_tags(self._observed())
        finally:
            self._lock.release()

    # Finding one's way

    def go(self, step: Step) -> None:
        step = "game" if step == "rules" and not self._draft.writing else step
        if step == "rules" and self._step != "rules":
            self._before_rules = "figures" if self._step == "figures" else "game"
        if step in ("figures", "game") or self._step is None:
            self.workshop.refresh()
        if step == "camera" or self._step is None:
            self._devices = cameras.plugged_in()
        if step == "game" or self._step is None:
            self._own_scenarios, self._scenario_problems = own_scenarios.read_all(self._runtime.plan.data)
        playing = self._draft.playing
        self._mending = step == "corners" and self._is_about_the_game() and bool(playing and playing.table)
        if self._step in (None, "welcome") and not self._mending and not self._draft.unfinished:
            self._aiming.carry_over(playing, self.setup)
        if step not in ("welcome", "corners"):
            self._store(step=step)
        self._step = step
        if step != "welcome":
            self._aim_camera()

    def carry_on(self) -> None:
        if self._draft.playing is None:
            raise InputError("No game has been played yet. Go through the guide to start one.")
        self._step, self._mending, self._notices = None, False, ()
        self._aim_camera()

    def choose_camera(self, key: str) -> None:
        offer = next((offer for offer in self._offers() if offer.key == key), None)
        if offer is None:
            raise InputError("That camera is not on offer. Pick one from the list.")
        self._change_camera(offer.source)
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
        art = None if start_position.uses_scenario_terrain(self.setup, observed) else self.setup.art
        rig = Rig(self._draft.camera, self._aiming.table_of(self.setup), self.setup.screen, art)
        if self._runtime.view:
            self._aiming.empties.hand_to_game(self._runtime.view.save)
        if not hold and not start_position.needs_laying_out(self.setup, observed, position):
            answer = self._runtime.call("act", Action(Kind.START))
            self._runtime.await_revision(answer.revision)
        self._step, self._seed, self._notices = None, secrets.randbits(32), ()
        self._drafting.forget_edits()
        self._store(playing=rig, setup=miniatures.packed_away(self.setup), unfinished=False)
        self._aiming.at_game(rig, self.setup.nudge_mm)
        if not self.setup.name:
            with suppress(InputError):  # a full store must not hold up the game; the draft has it all
                self._store(setup=self._drafting.keep(), edited=False)
        return Outcome(answer.reasons)

    # Doing without print. While the guide is closed, these act on the game's table.

    def set_corners(self, corners_px: Corners | None) -> None:
        size_px, rig = self._runtime.camera_client.health.size_px, self._draft.playing
        if not self._is_about_the_game():
            if corners_px:
                found_by_corners(watched_table(self.setup), corners_px, size_px)
            self._step = "table" if self._step == "corners" else self._step
            self._replace(with_corners(self.setup, corners_px))
            self._aim_camera()
        elif rig and rig.table and corners_px:
            self._store(playing=structs.replace(rig, table=found_by_corners(rig.table, corners_px, size_px)))
            if rig.table.camera.corners_px and rig.table.camera.corners_px == self.setup.camera.corners_px:
                self._store(setup=with_corners(self.setup, corners_px))
            self.carry_on()
        else:
            raise InputError("To change how the table is found, open the guide from the menu.")

    def take_empty(self, standing_mm: Sequence[Point] = (), photo: bytes = b"") -> None:
        """Take the empty table. `standing_mm` are the miniatures that are on it; those with tags need not be listed."""
        if not photo:
            tags = self._observed().tags.values()
            tagged_mm = [tag.at_mm for tag in tags if tag.id not in self.setup.terrain_tags]
            standing_mm = [*tagged_mm, *(at for at in standing_mm if not miniatures.is_among(at, tagged_mm))]
        self._aiming.ask_for_empty(of_game=self._is_about_the_game())
        self._aim_camera()
        self._runtime.camera_client.take_empty(standing_mm, photo)

    def drop_empty(self) -> None:
        self._aiming.drop_empty(of_game=self._is_about_the_game())
        self._aim_camera()

    # Changing the set-up

    def edit(self, make: Callable[[Setup, ObservedTable], EditResult]) -> Outcome:
        self._check_open()
        change = make(self.setup, self._shown_scene or self._observed())
        self._replace(change.setup)
        return Outcome(picked=change.picked, notes=change.notes)

    def import_map(self, imported: ImportedMap, map_file: bytes) -> Outcome:
        """Take a map's terrain, and its picture too if that can be read."""
        self._check_open()
        in_use = [(self._draft.playing or Rig()).art, *(setup.art for setup in (self.setup, *self.store.setups))]
        try:
            art = keep_art(self._runtime.plan.data, map_file, imported.table, in_use)
        except InputError as error:
            art, imported = None, imported._replace(notes=(*imported.notes, f"The map has no art to show. {error}"))
        return self.edit(lambda old, observed: with_map(old, imported, art, observed))

    def write(self, operation: Callable[[], tuple[str, ...] | None], *, opens: bool = False) -> Outcome:
        """Do something in the workshop. Its form is shown when it `opens` a draft, until that is done with."""
        self._check_open()
        notes = operation() or ()
        if opens or (self._step == "rules" and not self._draft.writing):
            self.go("rules" if opens else self._before_rules)
        return Outcome(notes=notes)

    def undo(self) -> None:
        if self._step == "rules":
            return self.workshop.undo()
        self._drafting.undo(self._step)
        return self._aiming.soon()

    def save(self, name: str, *, replace: bool) -> None:
        self._drafting.save(name, replace=replace)

    def load(self, name: str) -> Outcome:
        setup, old = checked(self.store.get(name), f'"{name}"'), self.setup
        if setup.camera.corners_px and old.camera.corners_px and setup.table == old.table:
            setup = with_corners(setup, old.camera.corners_px)  # the camera may have moved since it was saved
        self.go("game")
        outcome = self._take_up(self.workshop.up_to_date(setup))
        self._aim_camera()
        return outcome

    def start_afresh(self) -> Outcome:
        """Clear the table, keeping the rig and the collection."""
        old = self.setup
        bare = Setup(old.table, "", old.camera, old.anchors, old.tags, old.nudge_mm, game=old.game)
        self.go("camera")
        outcome = self._take_up(structs.replace(bare, untagged=old.untagged, screen=old.screen))
        self.drop_empty()
        return outcome

    def add_saved(self, setup: Setup, file_name: str) -> Outcome:
        kept = self.store.keep(self.workshop.adopted(setup), setup.name.strip() or file_name)
        return Outcome(notes=(f'Imported as "{kept.name}".',))

    def _take_up(self, setup: Setup) -> Outcome:
        if (setup.table, fixed_terrain(setup)) != (self.setup.table, fixed_terrain(self.setup)):
            self._aiming.drop_empty(of_game=False)
        return Outcome(notes=self._drafting.take_up(setup))

    def _replace(self, setup: Setup) -> None:
        if self._step and self._drafting.edit(self._step, setup):
            self._aiming.soon()

    def _check_open(self) -> None:
        if self._is_about_the_game():
            raise InputError("The guide has been closed. Open it again from the menu.")

    # The camera, and the page

    def _offers(self) -> list[cameras.CameraOffer]:
        return cameras.offers(self._devices, self._draft.given, self._draft.camera)

    def _change_camera(self, source: str) -> None:
        if source != self._draft.camera and NONE not in (source, self._draft.camera):
            self._store(setup=with_corners(self.setup, None))  # they were tapped on the other camera's picture
        self._store(camera=source)

    def _is_about_the_game(self) -> bool:
        return self._step is None or self._mending

    def _aim_camera(self) -> None:
        is_tapping = self._step == "corners"
        if self._is_about_the_game():
            self._aiming.at_game(self._draft.playing or Rig(), is_tapping=is_tapping)
        else:
            self._aiming.at_draft(self._draft.camera, self.setup, is_tapping=is_tapping)

    def _observed(self) -> ObservedTable:
        observed = self._aiming.observed(self._shown_scene, has_camera=self._draft.camera != NONE)
        return dataclasses.replace(
            observed, seed=self._seed, own_scenarios=self._own_scenarios, own_games=self.workshop.own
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
                self._store(setup=self._aiming.following(following_tags(self.setup, observed), observed))

    def _show(self) -> None:
        self._runtime.pause(self._step is not None)
        of_game = self._is_about_the_game() or self._step == "welcome"
        self._runtime.projector.tabletop = showing.tabletop(self._draft, of_game=of_game)
        if self._step is None:
            self._runtime.latest.post("guide", None)
            self._runtime.projector.painter.layout = None
            return
        self._shown_scene = observed = self._observed()
        if self._step not in ("welcome", "corners"):
            self._follow_tags(observed)
        problems = {"figures": (), "game": self._scenario_problems}.get(self._step)
        notices = self._notices if problems is None else (*self._notices, *self.workshop.library.problems, *problems)
        shown = showing.guide_view(
            self._step,
            self._drafting,
            self.workshop,
            observed,
            self._offers(),
            notices=notices,
            is_mending=self._mending,
        )
        self._runtime.latest.post("guide", shown)
        self._runtime.projector.painter.layout = view.lit_layout(shown, self.setup, observed)
