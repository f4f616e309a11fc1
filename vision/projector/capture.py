"""Take one picture of each pattern. The next is asked for only when the camera has shown the last."""

from collections.abc import Callable, Generator
from itertools import zip_longest

import cv2
import numpy as np

from bus.messages import Pattern
from calibration.camera import Array
from vision.projector.gray_code import Axis, Bands, read_bands, stripes

WIDTH_PX = 960  # pictures are shrunk to this
LONG_BITS, SHORT_BITS = 6, 5
BLACK_LEVELS = 12.0  # added before the logarithm, so that noise in the dark does not pass for light
WINDOW_PX = 121  # wider than a pair of stripes
LEAST_LEVELS, NOISE_MEDIANS = 3.0, 4.0
LEAST_LIT_SHARE = 0.005  # of the picture
STEADY_GAIN, STEADY_SHARE = 0.04, 0.35  # how two frames of one pattern may differ: as a logarithm; of what it changed
FLIPPED, DECISIVE = 0.3, 0.3  # the share of lit pixels that a new pattern must change, and by what share of their range
SAME_AGAIN = 0.7
BLACK = Pattern()

Steps = Generator[Pattern, Array, Array]  # yields the pattern to show, is sent each frame, and returns the one it takes


def logs_of(picture: Array) -> Array:
    """Return a BGR frame's brightness as a logarithm, in which a change of exposure is a constant.

    The colours count equally, since a DLP projector's bands trade one for another.
    """
    scale = min(WIDTH_PX / picture.shape[1], 1.0)
    grey: Array = cv2.transform(picture, np.full((1, 3), 1 / 3)).astype(np.float32)
    grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.log(cv2.GaussianBlur(grey, (0, 0), 0.7) + np.float32(BLACK_LEVELS))


def striped_change(now: Array, before: Array) -> Array:
    """Return the change between two pictures, less whatever is broad: exposure, shadows and the room's light."""
    change = now - before
    return np.asarray(change - cv2.blur(change, (WINDOW_PX, WINDOW_PX)))


class Capture:
    """One run through the patterns."""

    def __init__(self, screen_px: tuple[int, int], *, starts_inverted: bool = False) -> None:
        is_wide = screen_px[0] >= screen_px[1]
        self._bits: dict[Axis, int] = {"x": LONG_BITS if is_wide else SHORT_BITS}
        self._bits["y"] = LONG_BITS + SHORT_BITS - self._bits["x"]
        self._starts_inverted, self._least_levels = starts_inverted, LEAST_LEVELS
        self.taken, self.total = 0, LONG_BITS + SHORT_BITS + 4
        self.bands: tuple[Bands, Bands] | None = None  # along x and y, once all is read

    def run(self, before: Array) -> Generator[Pattern, Array, None]:
        """Yield the pattern that must show. Send it the `logs_of` each frame, at least a tenth of a second apart."""
        white, black = yield from self._first_pair(before)
        self._middle, finest_x = (white + black) / 2, striped_change(white, black)
        self._lit = self._stands_out(finest_x, self._middle)
        self._half = np.abs(finest_x[self._lit]) / 2
        last = black if self._starts_inverted else white
        up = yield from self._next(self._stripes("y", 0), last)
        last = down = yield from self._next(self._stripes("y", 0, inverted=True), up, 2 * FLIPPED)
        contrasts: dict[Axis, list[Array]] = {"x": [finest_x], "y": [striped_change(up, down)]}
        # The axes take turns, so that each pattern differs from the last all over, whatever part of it is in view.
        turns = zip_longest(*([(axis, bit) for bit in range(1, bits)] for axis, bits in self._bits.items()))
        for axis, bit in (step for turn in turns for step in turn if step):
            last = yield from self._next(self._stripes(axis, bit), last)
            contrasts[axis].append(striped_change(last, self._middle) * -np.sign(contrasts[axis][0]))
        x, y = (read_bands(planes, self._stands_out(planes[0], self._middle)) for planes in contrasts.values())
        self.bands = x, y
        yield from self._darkness(last)

    def _stripes(self, axis: Axis, bit: int, *, inverted: bool = False) -> Pattern:
        return stripes(axis, self._bits[axis], bit, inverted=inverted)

    def _first_pair(self, before: Array) -> Generator[Pattern, Array, tuple[Array, Array]]:
        """Show stripes, their inverse and the stripes again. An arm may pass for the first, but not for all three."""
        one, other = (self._stripes("x", 0, inverted=self._starts_inverted != second) for second in (False, True))
        first = yield from self._taken(one, before, lambda _: True)
        second = yield from self._taken(other, first, lambda _: True)
        wanted = striped_change(first, second)
        lit = self._stands_out(wanted, second)

        def is_first_again(now: Array) -> bool:
            return bool(SAME_AGAIN < np.median(striped_change(now, second)[lit] / wanted[lit]) < 1 / SAME_AGAIN)

        third = yield from self._taken(one, second, is_first_again)
        return (second, third) if self._starts_inverted else (third, second)

    def _next(self, pattern: Pattern, last: Array, share: float = FLIPPED) -> Steps:
        was = np.sign(self._whiteness(last))
        return self._taken(pattern, last, lambda now: np.mean(self._whiteness(now) * was < -DECISIVE) > share)

    def _darkness(self, last: Array) -> Steps:
        was = np.sign(self._whiteness(last))
        return self._taken(BLACK, last, lambda now: np.mean(np.clip(self._whiteness(now), -1, 1) * was) < DECISIVE)

    def _whiteness(self, picture: Array) -> Array:
        """Return about 1 for each lit pixel that is white now, and -1 for each that is black."""
        return np.asarray(striped_change(picture, self._middle)[self._lit] / self._half)

    def _taken(self, pattern: Pattern, before: Array, is_right: Callable[[Array], object]) -> Steps:
        """Wait for two frames that differ from `before` and agree with each other, and return their mean.

        A frame that caught one pattern following another agrees with no other.
        """
        now = yield pattern
        while True:
            last, now = now, (yield pattern)
            stir, mean = np.abs(striped_change(now, last)), (now + last) / 2
            noise_levels = float(np.median(stir[::5, ::5] * np.exp(mean[::5, ::5])))
            self._least_levels = max(LEAST_LEVELS, NOISE_MEDIANS * noise_levels)
            news = np.abs(striped_change(mean, before))
            changed = self._stands_out(news, mean)
            if changed.mean() < LEAST_LIT_SHARE or abs(np.mean(now - last)) > STEADY_GAIN:
                continue
            if stir[changed].mean() < STEADY_SHARE * news[changed].mean() and is_right(mean):
                self.taken += 1
                return np.asarray(mean)

    def _stands_out(self, change: Array, logs: Array) -> Array:
        return np.asarray(np.abs(change) * np.exp(logs) > self._least_levels)
