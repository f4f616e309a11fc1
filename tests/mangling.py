"""Sound data with a mistake or two in it. Random bytes seldom get past a parser; these reach what lies behind it."""

import copy

NUMBERS = [0, 1, 2, 3, -1, 7, 20, 99, 200, 9999, 10_000, -10_000, 2**62, 10**30, 0.5, 1e-9, 25.4, 1e5, -1e5, 1e308]
TEXTS = ["", " ", "nan", "-inf", "null", "7", "all", "a" * 80, "a" * 81, "🧟", "\0", "a | b", "<b>", "{0}%s", "../x"]
OTHERS = [True, False, [], {}, [[]], [0, 0], [[0, 0]], [1, 2, 3], [""], {"": {}}]


def parts(tree):
    """Every (holder, key) in it."""
    keys = tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ()
    for key in keys:
        yield tree, key
        yield from parts(tree[key])


def words_in(tree):
    return sorted({holder[key] for holder, key in parts(tree) if isinstance(holder[key], str)})


def mangled(tree, luck, words=()):
    """Most changes keep a value's type. `words` are texts that mean something to whoever reads it."""
    tree = copy.deepcopy(tree)
    for _ in range(luck.choice((1, 1, 2))):
        if not (found := list(parts(tree))):
            break
        holder, key = luck.choice(found)
        old, way = holder[key], luck.random()
        if way < 0.1:
            del holder[key]
        elif way < 0.2 and isinstance(holder, list):
            holder.append(copy.deepcopy(old))
        elif way < 0.3 or not isinstance(old, str | int | float):
            holder[key] = copy.deepcopy(luck.choice(luck.choice((NUMBERS, TEXTS, OTHERS))))
        else:
            holder[key] = luck.choice(luck.choice((TEXTS, words or TEXTS)) if isinstance(old, str) else NUMBERS)
    return tree
