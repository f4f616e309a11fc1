"""Requests as a faulty page might send them: real buttons with wrong parts, out of turn, from the wrong seat."""

from tests.mangling import mangled, parts, words_in

UNOFFERED = ("move", "allow", "add", "remove", "assign", "retag", "roll", "answer", "confirm", "dismiss", "forget")


def actions_in(shown):
    return [holder[key] for holder, key in parts(shown) if key == "action"]


class Meddler:
    """It remembers every action that any seat was ever offered."""

    def __init__(self, luck):
        self._luck, self._known = luck, {kind: [{"kind": kind}] for kind in UNOFFERED}

    def question(self, view):
        luck = self._luck
        figure = luck.choice([f for f in view["figures"] if f["ready"]] * 5 + view["figures"] or [{"name": ""}])
        usual = {"figure": figure["name"]}
        aimed = {**usual, "tool": luck.choice(self._words(view)), "at_mm": self._spot(view), "dials": {"radius": 1}}
        odd = luck.choice([aimed, aimed, {"tag": 10}, {"roll": 0}, {"story": True}, {"scene": 1}])
        return luck.choice([usual, usual, odd, mangled(odd, luck, self._words(view))])

    def action(self, view, focus):
        luck = self._luck
        for action in actions_in([view, focus]):
            self._known[action["kind"]] = [*self._known.get(action["kind"], ())[-30:], action]
        onward = actions_in([view["prompt"] and view["prompt"]["buttons"], view["buttons"]])
        if (prompt := view["prompt"]) and prompt["span"]:
            onward = [{"kind": "answer", "numbers": [luck.choice([*prompt["span"], luck.randint(*prompt["span"])])]}]
        if onward and luck.random() < (0.6 if prompt else 0.25):
            return luck.choice(onward)
        action = luck.choice(self._known[luck.choice(sorted(self._known))])
        action = luck.choice([action, luck.choice(actions_in([view["prompt"], focus]) or [action])])
        names = [each["name"] for each in (*view["figures"], *view["terrain"])] or [""]
        extras = {
            "figure": luck.choice(names),
            "target": luck.choice(names),
            "tool": luck.choice(self._words(view)),
            "call": luck.choice(self._words(view)),
            "at_mm": self._spot(view),
            "others": luck.choices(names, k=luck.randrange(3)),
            "heading_deg": luck.uniform(-720, 720),
            "numbers": [luck.randint(-1, 7) for _ in range(luck.randrange(4))],
            "roll": luck.randint(-1, 3),
            "tags": [[luck.choice(names), luck.randint(9, 12)]],
            "offsets_mm": [[luck.choice(names), [luck.uniform(-30, 30), 0]]],
        }
        share = luck.choice((0.0, 0.1, 0.3))
        action = action | {key: value for key, value in extras.items() if luck.random() < share}
        if action["kind"] in UNOFFERED:
            action = {key: extras[key] for key in ("figure", "at_mm")} | action
        return mangled(action, luck, names) if luck.random() < 0.3 else action

    def _words(self, view):
        return words_in([list(self._known.values()), [figure["profile"] for figure in view["figures"]]])

    def _spot(self, view):
        near = self._luck.choice(view["figures"] or [{"at_mm": (0, 0)}])["at_mm"]
        reach_mm = self._luck.choice((0, 30, 150, 2000))
        return [axis + self._luck.uniform(-reach_mm, reach_mm) for axis in near]
