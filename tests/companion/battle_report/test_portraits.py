"""Portraits and the battle report, through the routes and the page."""

import io
import json
from urllib.parse import urlencode

from PIL import Image
from playwright.sync_api import expect

from tests.companion.program import wait_for
from tests.companion.tablet import MISFITS, PHONE


def photo(size=(600, 400)):
    """Red, with a green top left corner."""
    file, image = io.BytesIO(), Image.new("RGB", size, "red")
    image.paste("lime", (0, 0, size[0] // 2, size[1] // 2))
    image.save(file, "PNG")
    return file.getvalue()


def send(program, route, body=None, **query):
    with program.request(f"/api/{route}?{urlencode({'token': program.token, **query})}", body) as response:
        return response.status, response.read()


def portraits(program):
    return {figure["name"]: figure["portrait"] for figure in program.view["figures"] if figure["portrait"]}


def test_a_photo_is_cropped_on_the_page_and_lasts_through_a_restart_and_a_new_game(start, open_tablet):
    program = start("play", "--camera", "none")
    program.act(kind="start")
    phone = open_tablet(program, PHONE)
    phone.pick_hero("Kat")
    phone.button("Portrait").tap()
    with phone.page.expect_file_chooser() as chooser:
        phone.button("Take a photo").tap()
    chooser.value.set_files({"name": "kat.png", "mimeType": "image/png", "buffer": photo()})
    for _ in range(5):
        phone.page.locator(".portrait-crop").tap(position={"x": 70, "y": 70})
        phone.button("Closer").tap()
    assert phone.page.evaluate(MISFITS) == []
    phone.button("Use it").tap()
    expect(phone.page.locator("[data-figure='Kat'] image")).to_have_count(1)
    kept = portraits(program)
    red, green, _ = Image.open(io.BytesIO(send(program, "portrait", id=kept["Kat"])[1])).getpixel((180, 180))
    assert red < 40 < 200 < green
    phone.button("Close").tap()
    phone.button("Menu").tap()
    with phone.page.expect_download() as saved:
        phone.page.get_by_role("link", name="Save the battle report").tap()
    report = saved.value.path().read_text("utf-8")
    assert f"#face-{kept['Kat']}" in report and program.token not in report
    for body, advice in ((b"words", "not a picture"), (photo()[:300], "cut short"), (photo((4, 4)), "too small")):
        status, answer = send(program, "portrait/photo", body, figure="Kat", name="kat.png")
        assert (status, advice in json.loads(answer)["reasons"][0]) == (400, True)
    assert b"over the limit" in send(program, "portrait/photo", photo((20_001, 20)), figure="Kat")[1]
    assert b"No camera" in send(program, "portrait", json.dumps({"figure": "Kat", "do": "cut"}))[1]
    program.stop()

    program = start("play", "--camera", "none")
    program.act(kind="new-game")
    assert portraits(program) == kept
    program.api("portrait", {"figure": "Kat", "do": "remove"})
    assert portraits(program) == {}


def test_the_germans_learn_nothing_from_a_portrait(start):
    host = start("demo", "--game", "twilight-war")
    german = host.seated("german")
    wait_for(lambda: host.view["pieces"] and host.status("overhead") == 200, "the camera")
    seen = [figure for figure in host.view["figures"] if figure["camera"] == "seen"]
    own = next(figure for figure in seen if figure["side"] == "german")
    hidden = host.figure("FFI team 1")
    assert send(host, "portrait/photo", photo(), figure=hidden["name"], whole_profile=1)[0] == 200
    host.api("portrait", {"figure": own["name"], "do": "cut"})
    alike = {figure["name"] for figure in host.view["figures"] if figure["profile"] == hidden["profile"]}
    assert portraits(host).keys() == {own["name"], *alike} and len(alike) > 1
    assert portraits(german) == {}
    for picture in portraits(host).values():
        assert (send(host, "portrait", id=picture)[0], send(german, "portrait", id=picture)) == (200, (204, b""))
    real, unreal = (send(german, "portrait/photo", photo(), figure=name)[1] for name in (hidden["name"], "Nobody"))
    assert real.replace(hidden["name"].encode(), b"Nobody") == unreal
    assert send(german, "portrait", json.dumps({"figure": own["name"], "do": "cut"}))[0] == 403
    wait_for(lambda: b'class="table photo"' in send(host, "battle-report")[1], "the turn's picture")
    assert b"data:image/jpeg" not in send(german, "battle-report")[1]
