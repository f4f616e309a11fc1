"""Gather tasks into packs: what a hand would push together, or put down together."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from engine.core.instructions.table_model import TableModel
from engine.core.instructions.tasks import Task
from engine.core.state import Harm

Pack = tuple[Task, ...]

SPAN = 10.0  # squares or inches: what lies within this of each other is one pack
FEW_PACKS = 4  # with more than this, a target's packs are joined even if they lie further apart
USUAL_SIZE = 8  # unless that would make them larger than this, as when a whole table is set out


def packs_of(table: TableModel, tasks: Sequence[Task]) -> list[Pack]:
    """Return the packs in no particular order.

    A named figure's move is one by itself. The attacks on one victim are one, and so are all that did no harm.
    """
    groups: dict[Hashable, list[Task]] = defaultdict(list)
    packs: list[Pack] = []
    hurt = {task.order.target for task in tasks if task.kind == "attack" and task.order.harm != Harm()}
    for task in tasks:
        if task.kind == "attack":
            groups["attack", task.order.target if task.order.target in hurt else ""].append(task)
        elif task.order.reused_mm:
            groups["spawn", "reused"].append(task)
        elif table.nouns[task.miniature.name]:
            groups[task.kind, task.order.target if task.kind == "move" else None].append(task)
        elif task.kind == "spawn" and not task.order.note:
            groups["spawn", "named"].append(task)
        else:
            packs.append((task,))
    by_kind = defaultdict(list)
    for group in groups.values():
        by_kind[group[0].kind].append(group)
    packs += map(tuple, by_kind.pop("attack", []))
    for kind, like_groups in by_kind.items():
        packs += _clusters(like_groups, SPAN * table.unit_mm, FEW_PACKS if kind == "move" else 1)
    return packs


def _clusters(groups: Sequence[Sequence[Task]], span_mm: float, few: int) -> list[Pack]:
    """Split each group by complete linkage, at one width for all: the narrowest that leaves few enough packs."""
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to load

    trees = [linkage([_middle_mm(task) for task in group], "complete") if group[1:] else None for group in groups]
    widths_mm = sorted((width for tree in trees if tree is not None for width in tree[:, 2]), reverse=True)
    splits = max(max(few, sum(map(len, groups)) // USUAL_SIZE) - len(groups), 0)
    width_mm = max([span_mm, *widths_mm[splits : splits + 1]])
    packs = []
    for group, tree in zip(groups, trees, strict=True):
        labels = [1] if tree is None else fcluster(tree, width_mm, "distance").tolist()
        for label in dict.fromkeys(labels):
            packs.append(tuple(task for task, own in zip(group, labels, strict=True) if own == label))
    return packs


def _middle_mm(task: Task) -> list[float]:
    middle_mm: list[float] = np.mean([at_mm for at_mm in (task.from_mm, task.to_mm) if at_mm], axis=0).tolist()
    return middle_mm
