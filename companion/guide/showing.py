"""Put together what the guide shows: its whole view, and the table for a projector."""

from collections.abc import Sequence

from companion.guide import cameras, view
from companion.guide.draft import Draft, Rig, Step
from companion.guide.drafting import Drafting
from companion.guide.editing.base import ObservedTable
from companion.guide.own_games.workshop import Workshop
from companion.guide.setup import game_by, watched_table
from companion.projector.flat import Tabletop
from engine import games
from engine.core.view import TableView


def guide_view(
    step: Step,
    drafting: Drafting,
    workshop: Workshop,
    observed: ObservedTable,
    offers: Sequence[cameras.CameraOffer],
    *,
    notices: tuple[str, ...],
    is_mending: bool,
) -> view.GuideView:
    draft, setup, saved = drafting.draft, drafting.draft.setup, drafting.saved.setups
    part: view.Part = view.part_for(step, setup, observed)
    if step == "corners":
        table = draft.playing.table if is_mending and draft.playing and draft.playing.table else setup
        part = view.CornersStep(TableView.of(table.table), table.camera.corners_px, is_mending)
    elif step == "rules":
        part = workshop.step()
    return view.GuideView(
        step=step,
        name=setup.name,
        is_saved=not draft.edited and any(kept.name == setup.name for kept in saved),
        saved=tuple(map(view.saved_option, saved)),
        last_game=cameras.label(draft.playing.camera) if draft.playing else None,
        unfinished=draft.step if draft.unfinished else None,
        can_undo=workshop.can_undo() if step == "rules" else drafting.can_undo(step),
        notices=notices,
        cameras=tuple(view.OptionView(o.key, o.label, o.detail, o.source == draft.camera) for o in offers),
        games=_game_options(workshop, setup.game),
        table=TableView.of(setup.table),
        terrain=view.terrain_views(setup),
        rig=view.rig_view(setup),
        part=part,
        shelf=workshop.shelf(),
    )


def _game_options(workshop: Workshop, chosen: str) -> tuple[view.OptionView, ...]:
    shipped = {key: game_by(key) for key in (*games.game_ids(unlisted=True), *workshop.shelf().starters)}
    offered = shipped | workshop.own
    titles, options = [game.title for game in offered.values()], []
    for key, game in offered.items():
        has_a_twin = key not in shipped and titles.count(game.title) > 1
        label = f"{game.title} ({key.partition(':')[2]})" if has_a_twin else game.title
        options.append(view.OptionView(key, label, game.about, key == chosen))
    return tuple(options)


def tabletop(draft: Draft, *, of_game: bool) -> Tabletop:
    rig, setup = draft.playing or Rig(), draft.setup
    if of_game:
        return Tabletop(rig.table, rig.screen, rig.art)
    ground = TableView.of(setup.table), view.terrain_views(setup)
    return Tabletop(watched_table(setup), setup.screen, setup.art, ground)
