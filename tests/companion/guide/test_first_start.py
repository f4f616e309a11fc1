"""The first start on a new data folder."""

import json

from companion.guide.guide import Guide
from companion.running.data_folder import PLAY, SAVES
from companion.running.runtime import LaunchPlan, Runtime
from engine.core.game import HOST
from engine.core.session.settings import Settings
from tests.companion.program import wait_for


def test_a_save_that_the_engine_has_just_begun_is_no_game_to_carry_on(tmp_path):
    saves = tmp_path / SAVES / PLAY
    with Runtime(LaunchPlan(tmp_path, Settings(str(saves)), None, None, True)) as runtime:
        wait_for(lambda: runtime.pump(0) or (runtime.views and any(saves.glob("*.jsonl"))), "the first save")
        Guide(runtime).begin(None, None, guided=True)
        shown = json.loads(runtime.latest.news(HOST, {}, 0)["guide"])
    assert (shown["step"], shown["last_game"]) == ("camera", None)
