// All that this device knows. Every part of the page is drawn from it, and only `change` alters it.

const KEPT = "tablesight";

export const state = {
  // From the server
  view: null,
  unseated: false, // the game has no place for this link's seat
  status: null,
  carrying: {}, // demo: figure name -> where the hand put it, until the reader sees it
  picture: null, // the newest camera image that has loaded
  overhead: null, // the newest straightened one: { href, bounds_mm, nudge_mm }
  guide: null, // while the guide is open
  link: "connecting", // or "live", "lost"

  // What the player has picked
  question: null,
  pickedAt: null, // the revision at which the player last picked a figure or tag
  hasPicked: false, // since the page was opened
  focus: null, // the engine's answer to the question
  target: null, // a figure's name
  order: null, // an order's number
  placing: null, // a button whose action waits for a place on the map
  replay: null, // { number, last, playing, live }
  faces: [], // real dice tapped so far
  drag: null, // { figure, at_mm }
  cursor_mm: null, // the keyboard's place on the map

  // In the guide
  tool: "trace",
  kinds: { area: "building", line: "wall", spot: "tree" }, // what is drawn next
  piece: null, // { name, fresh }: the terrain in hand, and whether it has just been drawn
  sketch: null, // the shape under a finger
  corners: [], // those tapped so far
  member: null, // { tag }: the figure being named
  side: null, // the force that figures join
  mark: null, // the kind that a tap puts down
  unit: "inches",
  notes: [], // what the last edit had to say
  waiting: 0, // edits and photos on their way

  busy: false, // an action is on its way
  dismissedRefusal: null,
  toast: null,
  sheet: null, // { name, ... }: the open dialog

  // Kept on this device
  theme: "auto",
  turns: 0, // quarter turns of the map, clockwise
  overPicture: false, // in play, the map lies over the camera's picture
  overPictureInGuide: true,
  speaks: true,
  showsThreat: true,
  ...kept(),
};

const listeners = [];
let due = false;

export const onChange = (listener) => listeners.push(listener);

export function change(fields = {}) {
  Object.assign(state, fields);
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    for (const listener of listeners) listener();
  });
}

export function keep(fields) {
  change(fields);
  try {
    const { theme, turns, overPicture, speaks, showsThreat } = state;
    localStorage.setItem(KEPT, JSON.stringify({ format: 1, theme, turns, overPicture, speaks, showsThreat }));
  } catch {
    // Private browsing: the choice lasts until the page is closed.
  }
}

function kept() {
  try {
    const { theme, turns, overPicture, speaks, showsThreat } = JSON.parse(localStorage.getItem(KEPT));
    return Number.isInteger(turns) && typeof theme === "string"
      ? {
          theme,
          turns,
          overPicture: overPicture === true,
          speaks: speaks !== false,
          showsThreat: showsThreat !== false,
        }
      : {};
  } catch {
    return {};
  }
}

export const isHost = () => state.view.seat === "host";
export const isSettingUp = () => Boolean(state.guide) && state.guide.step !== "welcome";
export const shownTable = () => (isSettingUp() ? state.guide : state.view).table;
export const pictureSetting = () => (state.guide ? "overPictureInGuide" : "overPicture");
export const showsPicture = () => Boolean(state.overhead) && state[pictureSetting()];
export const figureNamed = (name) => state.view.figures.find((figure) => figure.name === name);
export const pickedFigure = () => figureNamed(state.question?.figure);
export const pickedTarget = () => state.focus?.targets.find((target) => target.figure === state.target);
export const allShapes = () => [state.view, state.focus, pickedTarget()].flatMap((source) => source?.shapes ?? []);
export const shownShapes = () => allShapes().filter(({ style }) => state.showsThreat || style !== "threat");
export const isOnTop = ({ stacked }) => stacked !== 0;
/** Besides the players' own side, any figure that the game says may act. */
export const isPlayable = ({ team, ready }) => team === 0 || ready;
export const shownPrompt = () => state.focus?.prompt ?? state.view.prompt;
export const aimedTool = () => state.focus?.tools.find((tool) => tool.chosen && tool.aimed);
/** A miniature that the demo's hand is already moving needs no word from the player. */
export const openDisputes = () => state.view.disputes.filter(({ figure }) => !Object.hasOwn(state.carrying, figure));
export const putBack = () => state.view.put_back.filter(({ figure }) => !Object.hasOwn(state.carrying, figure));
/** The table is put back before any orders are carried out. */
export const shownOrders = () => (putBack().length ? putBack() : state.view.orders);
export const looseTags = () => state.view.pieces.filter((piece) => piece.owner === null);

/** One entry for each number. It is done when all its parts are, and wrong when any is. */
export function numbered(orders) {
  const groups = new Map();
  for (const order of orders) groups.set(order.number, [...(groups.get(order.number) ?? []), order]);
  return [...groups.values()].map((parts) => {
    const worst = ["wrong", "waiting", "unchecked", "done"].find((check) => parts.some((part) => part.check === check));
    return { ...parts[0], check: worst, parts };
  });
}

const firstOrders = new WeakMap();

/** Where a figure's miniature is. Until its order is carried out it is where that starts, or (null) in the box. */
export function standsAt(figure) {
  const { orders } = state.view;
  if (!firstOrders.has(orders)) {
    const moves = orders.filter(({ kind, check }) => kind !== "attack" && check !== "done").reverse();
    firstOrders.set(orders, new Map(moves.map((order) => [order.figure, order])));
  }
  const first = firstOrders.get(orders).get(figure.name);
  if (!first || first.kind === "remove") return figure.at_mm;
  return first.seen_mm ?? (first.kind === "spawn" ? first.reused_mm : first.path_mm[0]);
}
