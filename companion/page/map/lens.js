// Which part of the table the map shows, and which way up. The table's y runs north; the screen's runs down.

import { change } from "../state.js";
import { between, bounds, clamp } from "./plane.js";

const MARGIN_PX = 14;
const FRAME_MARGIN_PX = 30;
const MAX_PX_PER_MM = 4;

class Lens {
  zoom = 1; // 1 fits the whole table
  isHeld = false; // the player has moved it, so it does not follow the action
  #centre_mm = [0, 0];
  #table_mm = [1, 1];
  #size_px = [1, 1];
  #turns = 0;
  #margin_mm = 0; // shown round the table

  /** @param {api.TableView} table @param {number} turns @param {Point} size_px */
  frame(table, turns, size_px, margin_mm = 0) {
    const table_mm = [table.width_mm, table.depth_mm];
    if (String(table_mm) !== String(this.#table_mm)) [this.zoom, this.isHeld] = [1, false];
    [this.#table_mm, this.#turns, this.#size_px, this.#margin_mm] = [table_mm, turns, size_px, margin_mm];
    this.#keepInView();
  }

  /**
   * A pair of lengths along the table's axes as along the screen's, or the other way round.
   * @param {Point} pair
   */
  turned(pair) {
    return this.#turns % 2 ? [pair[1], pair[0]] : pair;
  }

  /**
   * A step in the screen's directions, as one on the table.
   * @param {Point} direction
   */
  along([right, down]) {
    let step = [right, -down];
    for (let turn = 0; turn < this.#turns; turn++) step = [-step[1], step[0]];
    return step;
  }

  get #fit_px_per_mm() {
    const room_px = this.turned(this.#size_px).map((side) => Math.max(side - 2 * MARGIN_PX, 1));
    return Math.min(...room_px.map((side, axis) => side / (this.#table_mm[axis] + 2 * this.#margin_mm)));
  }

  get px_per_mm() {
    return this.#fit_px_per_mm * this.zoom;
  }

  get matrix() {
    const [width, height] = this.#size_px;
    return new DOMMatrix()
      .translate(width / 2, height / 2)
      .rotate(90 * this.#turns)
      .scale(this.px_per_mm, -this.px_per_mm)
      .translate(-this.#centre_mm[0], -this.#centre_mm[1]);
  }

  /**
   * The transform for a sign at a place: upright however the map is turned, and `unit_px` to its unit.
   * @param {Point} at_mm
   */
  sign([x, y], unit_px = 1) {
    const scale = unit_px / this.px_per_mm;
    return `translate(${x} ${y}) scale(${scale} ${-scale}) rotate(${-90 * this.#turns})`;
  }

  /** @param {number} length_px */
  mm(length_px) {
    return length_px / this.px_per_mm;
  }

  /** @param {Point} at_px */
  toTable([x, y]) {
    const point = this.matrix.inverse().transformPoint({ x, y });
    return [point.x, point.y];
  }

  /** @param {Point} at_mm */
  toScreen([x, y]) {
    const point = this.matrix.transformPoint({ x, y });
    return [point.x, point.y];
  }

  get corners_mm() {
    const [width, height] = this.#size_px;
    return [
      [0, 0],
      [width, 0],
      [width, height],
      [0, height],
    ].map((at_px) => this.toTable(at_px));
  }

  /** @param {ScreenBox} box */
  shows({ at_px, half_px }) {
    return at_px.every((value, axis) => value >= half_px[axis] && value <= this.#size_px[axis] - half_px[axis]);
  }

  /**
   * The nearest place at which a box is wholly in view.
   * @param {Point} at_px
   * @param {Point} half_px
   */
  inside(at_px, half_px) {
    return at_px.map((value, axis) => clamp(value, half_px[axis] + 2, this.#size_px[axis] - half_px[axis] - 2));
  }

  /**
   * Zoom, and slide so that what was under `from_px` comes under `to_px`.
   * @param {Point} from_px
   * @param {Point} to_px
   */
  pull(from_px, to_px, factor = 1) {
    const held_mm = this.toTable(from_px);
    this.zoom = clamp(this.zoom * factor, 1, Math.max(2, MAX_PX_PER_MM / this.#fit_px_per_mm));
    const under_mm = this.toTable(to_px);
    this.#centre_mm = this.#centre_mm.map((value, axis) => value + held_mm[axis] - under_mm[axis]);
    this.#keepInView();
    this.isHeld = true;
    change();
  }

  /** @param {number} factor @param {Point} [about_mm] */
  zoomBy(factor, about_mm) {
    const middle_px = this.#size_px.map((side) => side / 2);
    this.pull(about_mm ? this.toScreen(about_mm) : middle_px, middle_px, factor);
  }

  fit() {
    this.zoomBy(0);
  }

  letGo() {
    this.isHeld = false;
    change();
  }

  /** @param {Point[]} places_mm */
  showsAll(places_mm) {
    return places_mm.every((at_mm) => this.shows({ at_px: this.toScreen(at_mm), half_px: [MARGIN_PX, MARGIN_PX] }));
  }

  /**
   * The scale at which all of these places would just be in view.
   * @param {Point[]} places_mm
   */
  scaleFor(places_mm) {
    const { low, high } = bounds(places_mm);
    const room_px = this.turned(this.#size_px).map((side) => side - 2 * FRAME_MARGIN_PX);
    return Math.min(...room_px.map((side, axis) => side / (high[axis] - low[axis] + 1)));
  }

  /**
   * Show all of these places, as close as they allow. With none, or little to gain, show the whole table.
   * @param {Point[]} places_mm
   * @param {number} most_px_per_mm
   */
  takeIn(places_mm, most_px_per_mm) {
    const { low, high } = bounds(places_mm);
    const zoom = places_mm.length ? Math.min(most_px_per_mm, this.scaleFor(places_mm)) / this.#fit_px_per_mm : 1;
    if (zoom > 1.15) this.#centre_mm = between(low, high, 0.5);
    this.zoom = zoom > 1.15 ? zoom : 1;
    this.#keepInView();
  }

  /** @param {Point} at_mm */
  reveal(at_mm) {
    const at_px = this.toScreen(at_mm);
    const inside_px = this.inside(at_px, [60, 60]);
    if (String(at_px) !== String(inside_px)) this.pull(at_px, inside_px);
  }

  #keepInView() {
    const half_mm = this.turned(this.#size_px).map(
      (side) => this.mm(side / 2 - MARGIN_PX * Math.min(this.zoom ** 3, this.isHeld ? 5 : 2)) - this.#margin_mm,
    );
    this.#centre_mm = this.#centre_mm.map((value, axis) => {
      const side = this.#table_mm[axis];
      return half_mm[axis] >= side / 2 ? side / 2 : clamp(value, half_mm[axis], side - half_mm[axis]);
    });
  }
}

export const lens = new Lens();
