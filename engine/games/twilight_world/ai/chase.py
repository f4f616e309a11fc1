"""Find the paths of automatic figures toward their goals."""

from engine.core.kit.ai.enemy import Intent
from engine.core.kit.orders import order_move
from engine.core.state import Figure
from engine.core.words import directions
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.state import GameContext, GameState, is_aboard, move_of, occupants
from engine.geometry.cells.pursuit import best_end
from engine.geometry.plane import Point
from engine.geometry.square.grid import Square


class Chase:
    """Moves figures one after another, keeping track of who stands where."""

    def __init__(self, state: GameState) -> None:
        self._state = state
        self.refresh()

    def refresh(self) -> None:
        """Read the table again. Call it after a death, or anything else that moves figures or terrain."""
        self.board, self.standing = board_of(self._state), occupants(self._state)
        self._barred: dict[str, frozenset[Square]] = {}

    def path(self, zombie: Figure, goal: Square) -> list[Square]:
        """Return this turn's path toward `goal`, or toward contact with whoever is on it.

        One square means staying put.
        """
        steps, grid = self.board.steps, self.board.grid
        start = grid.square_at(zombie.at_mm)
        if zombie.side not in self._barred:
            self._barred[zombie.side] = frozenset(s for s, other in self.standing.items() if other.side != zombie.side)
        reach = steps.reach(start, move_of(zombie), self._barred[zombie.side])
        targets = self.contact_squares(goal) if goal in self.standing and goal != start else [goal]
        return reach.path(best_end(steps, reach, goal, targets, self.standing, self._barred[zombie.side]))

    def contact_squares(self, square: Square) -> list[Square]:
        """Return the squares in contact with the figure on a square, or with the vehicle that it is in."""
        figure = self.standing.get(square)
        if figure and is_aboard(figure):
            return sorted(self.board.alongside(figure.on or ""))
        return list(self.board.steps.neighbours(square))

    def move(self, zombie: Figure, path: list[Square]) -> tuple[Point, ...]:
        self.standing.pop(path[0], None)
        self.standing[path[-1]] = self._state.put(zombie.moved_to(self.board.grid.centre_mm(path[-1])))
        return tuple(self.board.grid.centre_mm(square) for square in path)

    def pursue(self, ctx: GameContext, figure: Figure, intent: Intent[Figure | Square]) -> bool:
        """Move the figure toward its goal and give the order. Return whether it moved."""
        goal = self.board.grid.square_at(intent.goal.at_mm) if isinstance(intent.goal, Figure) else intent.goal
        path = self.path(figure, goal)
        if len(path) == 1:
            return False
        path_mm, text = self.move(figure, path), f"{figure.name}: {directions(path[0], path[-1])}"
        if intent.prey and path[-1] in self.contact_squares(goal):
            text += f", next to {intent.prey.name}"
        order_move(ctx, self.standing[path[-1]], path_mm, intent.why, intent.goal_name, text=text)
        return True
