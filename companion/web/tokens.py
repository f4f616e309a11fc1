"""One token for each seat, all made from the stored one."""

import hmac

from engine.core.game import HOST


def token_of(seat: str, stored: str) -> str:
    """Return a seat's token. It names its seat, so a link is still recognised while the game has no such seat."""
    if seat == HOST:
        return stored
    return f"{seat}.{hmac.new(stored.encode(), f'seat {seat}'.encode(errors='replace'), 'sha256').hexdigest()[:32]}"


def seat_of(token: str, stored: str) -> str | None:
    seat = token.rpartition(".")[0] or HOST
    return seat if same(token, token_of(seat, stored)) else None


def same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode(errors="replace"))
