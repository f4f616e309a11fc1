"""Network cameras as they come: logins, redirects, certificates and damaged frames."""

import io
from contextlib import closing

import cv2
import numpy as np
import pytest
from PIL import Image

from storage.errors import InputError
from tests.vision.phone import Phone, jpeg, until
from vision.sources import check_source, client, opener, streams
from vision.sources.addresses import shown
from vision.sources.decoder import Decoder
from vision.sources.mjpeg import END, Splitter

LUCK = np.random.default_rng(1)
SCENE = cv2.resize(LUCK.integers(20, 230, (30, 40, 3), np.uint8), (320, 240), interpolation=cv2.INTER_CUBIC)
FRAMES = [jpeg(cv2.add(SCENE, LUCK.integers(0, 4, SCENE.shape, np.uint8))) for _ in range(6)]
TEARS = {
    "cut short": lambda at: FRAMES[0][:at],
    "cut short, with an end marker": lambda at: FRAMES[0][:at] + END,
    "a packet lost": lambda at: FRAMES[0][:at] + FRAMES[0][at + 1400 :],
    "spliced": lambda at: FRAMES[0][:at] + FRAMES[1][at - 900 :],
    "zeros": lambda at: FRAMES[0][:at] + bytes(400) + FRAMES[0][at + 400 :],
    "noise": lambda at: FRAMES[0][:at] + np.random.default_rng(at).bytes(400) + FRAMES[0][at + 400 :],
}


def is_the_scene(picture):
    return picture.shape == SCENE.shape and cv2.absdiff(picture, SCENE).mean(axis=(1, 2)).max() < 12


def first_picture(url):
    with closing(opener(url)()) as source:
        return until(lambda: source.grab() and (picture := source.retrieve()) is not None and [picture])[0]


def refusal(url):
    with pytest.raises(InputError) as caught:
        first_picture(url)
    return str(caught.value)


def with_login(url, login="kat:s3cret"):
    return url.replace("//", f"//{login}@")


@pytest.mark.parametrize("path", ["/video", "/shot.jpg"])
@pytest.mark.parametrize("digest", [False, True])
def test_a_login_is_sent_and_never_shown(digest, path):
    with Phone(FRAMES, login="kat:s3cret é@", digest=digest) as phone:
        url = phone.url.replace("/video", path)
        assert is_the_scene(first_picture(with_login(url, "kat:s3cret%20%C3%A9%40")))
        assert "http://name:password@" in refusal(url)
        said = refusal(with_login(url, "kat:wrong-one"))
    assert "Check the name and password" in said and "wrong-one" not in said
    assert ("Basic" in phone.logins_heard) != digest


@pytest.mark.parametrize("digest", [False, True])
def test_redirects_are_followed_on_the_same_host_with_the_login(digest):
    with Phone([], login="kat:s3cret", digest=digest) as door, Phone(FRAMES, login=door.login, digest=digest) as phone:
        door.redirects = {"/video": "/live", "/live": phone.url}
        assert is_the_scene(first_picture(with_login(door.url)))


def test_a_redirect_to_another_host_is_named_and_not_followed():
    with Phone([]) as door, Phone(FRAMES) as other:
        elsewhere = other.url.replace("127.0.0.1", "localhost")
        door.redirects = {"/video": f"{elsewhere}?key=s3cret"}
        said = refusal(with_login(door.url))
    assert f"redirects to {elsewhere}," in said and "s3cret" not in said and other.calls == 0


def test_a_redirect_out_of_https_is_not_followed():
    with Phone([], tls=True) as door, Phone(FRAMES) as plain:
        door.redirects = {"/video": plain.url}
        assert f"redirects to {plain.url}," in refusal(door.url + "#self-signed")
    assert plain.calls == 0


@pytest.mark.parametrize(("target", "words"), [("/video", "in a circle"), ("http://[", "makes no sense")])
def test_a_redirect_that_leads_nowhere_is_named(target, words):
    with Phone([]) as door:
        door.redirects = {"/video": target}
        assert words in refusal(door.url)


@pytest.mark.parametrize("path", ["/video", "/shot.jpg"])
def test_a_self_signed_certificate_is_named_with_a_way_out_that_works(path, recwarn):
    with Phone(FRAMES, tls=True, login="kat:s3cret", digest=True) as phone:
        url = with_login(phone.url.replace("/video", path))
        said = refusal(url)
        assert "certificate is self-signed" in said and "add #self-signed to the end" in said and "s3cret" not in said
        assert is_the_scene(first_picture(url + "#self-signed"))
    assert not [warning for warning in recwarn if "HTTPS" in str(warning.message)]


def test_https_to_a_plain_camera_is_not_blamed_on_a_certificate():
    with Phone(FRAMES) as phone:
        assert "Try http://" in refusal(phone.url.replace("http", "https"))


def test_a_camera_that_answers_too_late_is_told_from_one_that_is_off(monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_S", 0.5)
    with Phone(FRAMES, shot_s=30) as phone:
        assert "to answer" in refusal(phone.url.replace("/video", "/shot.jpg"))
    monkeypatch.undo()
    assert "Start the phone's camera app" in refusal(phone.url)


def test_a_proxy_for_the_internet_is_not_used(monkeypatch):
    with Phone(FRAMES) as phone, Phone([]) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/video"))
        monkeypatch.setenv("no_proxy", "")
        assert is_the_scene(first_picture(phone.url))
    assert proxy.calls == 0


@pytest.mark.parametrize(
    "url",
    [
        "http://kat:s3cret@camera/video",
        "http://kat:s3cret#@/?s3cret@camera/video",
        "http://camera/video?user=kat@home&password=s3cret",
        "rtsp://camera/user=kat_password=s3cret",
    ],
)
def test_an_address_is_shown_without_its_password(url):
    assert "s3cret" not in shown(url)


def test_a_password_that_breaks_the_address_gets_its_fix():
    with pytest.raises(InputError, match=r"^http://camera/video: .*# as %23"):
        check_source("http://kat:s3#cret@camera/video")


@pytest.mark.parametrize(("lengths", "path"), [(True, "/video"), (False, "/video"), (True, "/shot.jpg")])
def test_frames_with_no_end_marker_give_a_picture(lengths, path):
    with Phone([frame.removesuffix(END) for frame in FRAMES], lengths=lengths) as phone:
        assert is_the_scene(first_picture(phone.url.replace("/video", path)))


def test_a_snapshot_may_be_a_png():
    with Phone([cv2.imencode(".png", SCENE)[1].tobytes()]) as phone:
        assert is_the_scene(first_picture(phone.url.replace("/video", "/shot.png")))


def test_a_frame_that_never_ends_is_given_up(monkeypatch):
    monkeypatch.setattr(streams, "MAX_FRAME_BYTES", 100_000)
    with Phone([bytes(30_000)]) as phone, closing(opener(phone.url)()) as source:
        assert not source.grab()


@pytest.mark.parametrize("piece_bytes", [1, 7, 100_000])
@pytest.mark.parametrize("between", [b"", b"--b\r\n\r\n", b"\r\n--b\r\nContent-Length: 3\r\n\r\n", b"\n--b\n\n"])
def test_frames_are_found_however_they_are_parted_and_delivered(between, piece_bytes):
    sent = between + between.join([FRAMES[0], FRAMES[1].removesuffix(END), FRAMES[2]])
    splitter = Splitter()
    found = [frame for at in range(0, len(sent), piece_bytes) for frame in splitter.add(sent[at : at + piece_bytes])]
    assert found == FRAMES[:3]


@pytest.mark.parametrize("tear", TEARS)
def test_torn_frames_are_dropped_without_a_word(tear, capfd):
    decoder = Decoder()
    for at in range(2000, len(FRAMES[0]) - 3000, 331):
        assert is_the_scene(decoder.decode(FRAMES[at % 6]))
        assert decoder.decode(TEARS[tear](at)) is None, at
    assert capfd.readouterr() == ("", "")


def test_a_long_run_of_torn_frames_is_never_believed():
    decoder = Decoder()
    assert all(is_the_scene(decoder.decode(frame)) for frame in FRAMES)
    assert all(decoder.decode(TEARS["spliced"](9000)) is None for _ in range(100))


def test_only_whole_frames_come_out_of_a_stream_with_torn_ones():
    frames = [one for frame, tear in zip(FRAMES, TEARS.values(), strict=True) for one in (frame, frame, tear(9000))]
    with Phone(frames, frame_s=0.005) as phone, closing(opener(phone.url)()) as source:
        pictures = [source.retrieve() for _ in range(100) if source.grab()]
    whole = [picture for picture in pictures if picture is not None]
    assert whole and all(map(is_the_scene, whole))


def test_a_camera_that_pads_every_frame_gives_pictures_but_not_cut_ones(capfd):
    decoder = Decoder()
    pictures = [decoder.decode(frame.removesuffix(END) + bytes(40) + END) for frame in FRAMES]
    assert is_the_scene(pictures[-1])
    assert all(decoder.decode(FRAMES[0][:9000]) is None for _ in range(5))
    assert capfd.readouterr() == ("", "")


def test_a_real_change_that_looks_like_a_tear_shows_at_its_second_frame():
    decoder, shaded = Decoder(), jpeg(np.vstack([SCENE[:120], SCENE[120:] // 2]))
    assert [decoder.decode(frame) is not None for frame in (FRAMES[0], shaded, shaded)] == [True, False, True]


def test_a_frame_that_claims_a_vast_size_is_dropped():
    at = FRAMES[0].index(b"\xff\xc0") + 5
    assert Decoder().decode(FRAMES[0][:at] + b"\x7f\xff\x7f\xff" + FRAMES[0][at + 4 :]) is None


def test_a_frames_notes_of_its_pixel_shape_and_rotation_are_obeyed():
    at = FRAMES[0].index(b"JFIF") + 7
    assert Decoder().decode(FRAMES[0][:at] + b"\0\0\3\0\2" + FRAMES[0][at + 5 :]).shape == (240, 480, 3)
    note, turned = Image.Exif(), io.BytesIO()
    note[0x0112] = 6
    Image.fromarray(np.rot90(SCENE[..., ::-1])).save(turned, "JPEG", exif=note, quality=90)
    assert is_the_scene(Decoder().decode(turned.getvalue()))
