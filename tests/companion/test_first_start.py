"""The first start on a new data folder."""

import json

from companion.guide.guide import Guide
from companion.running.data_folder import PLAY, SAVES
from companion.running.session import Plan, Session
from engine.core.game import HOST
from engine.core.session.settings import Settings
from tests.companion.program import wait_for


def test_a_save_that_the_engine_has_just_begun_is_no_game_to_carry_on(tmp_path):
    saves = tmp_path / SAVES / PLAY
    with Session(Plan(tmp_path, Settings(str(saves)), None, None, True)) as session:
        wait_for(lambda: session.pump(0) or (session.views and any(saves.glob("*.jsonl"))), "the first save")
        Guide(session).begin(None, None, guided=True)
        shown = json.loads(session.bulletin.news(HOST, {}, 0)["guide"])
    assert (shown["step"], shown["last_game"]) == ("camera", None)
