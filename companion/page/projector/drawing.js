// Draw a frame. Outlines are made on the table and then taken through the homography, so any keystone stays sharp.

const LEAST_WEIGHT = 0.01; // nearer the horizon than this, an outline is cut off
const JOINT = Array.from({ length: 12 }, (_, n) => [Math.cos((n * Math.PI) / 6), Math.sin((n * Math.PI) / 6)]);
const LETTER_PX = 100;
const BASELINE = 0.88; // of a text's box, from its top

/** @param {HTMLCanvasElement} canvas @param {api.ScreenFrame} frame */
export function drawFrame(canvas, { pattern, table_to_screen, marks }) {
  canvas.width = Math.round(innerWidth * devicePixelRatio); // which also clears it
  canvas.height = Math.round(innerHeight * devicePixelRatio);
  const pen = canvas.getContext("2d");
  if (pattern) return drawPattern(pen, pattern);
  const scales = [canvas.width / innerWidth, canvas.height / innerHeight, 1];
  const matrix = table_to_screen.map((value, index) => value * scales[Math.floor(index / 3)]);
  for (const mark of marks) {
    pen.fillStyle = `rgb(${mark.colour_rgb})`;
    if (mark.kind === "text") write(pen, matrix, mark);
    else fill(pen, matrix, mark.kind === "area" ? [mark.points_mm] : stroke(mark));
  }
}

/** Edges fall on whole pixels, so that none is grey. @param {CanvasRenderingContext2D} pen @param {api.Pattern} pattern */
function drawPattern(pen, { axis, bands }) {
  const { width, height } = pen.canvas;
  /** @param {number} band */
  const edge = (band) => Math.ceil((band * (axis === "x" ? width : height)) / bands.length - 0.5);
  bands.forEach((isWhite, band) => {
    const [from, size] = [edge(band), edge(band + 1) - edge(band)];
    pen.fillStyle = isWhite ? "#fff" : "#000";
    if (axis === "x") pen.fillRect(from, 0, size, height);
    else pen.fillRect(0, from, width, size);
  });
}

/** A line as anticlockwise outlines: a disc at each point, and a strip to the next. @param {api.LightMark} mark */
function stroke({ points_mm, width_mm }) {
  const half_mm = width_mm / 2;
  return points_mm.flatMap(([x, y], index) => {
    const disc = JOINT.map(([east, north]) => [x + east * half_mm, y + north * half_mm]);
    const [toX, toY] = points_mm[index + 1] ?? [x, y];
    const scale = half_mm / Math.hypot(toX - x, toY - y);
    if (!Number.isFinite(scale)) return [disc];
    const [dx, dy] = [(toY - y) * scale, (x - toX) * scale];
    const strip = [
      [x + dx, y + dy],
      [toX + dx, toY + dy],
      [toX - dx, toY - dy],
      [x - dx, y - dy],
    ];
    return [disc, strip];
  });
}

/** @param {number[]} matrix @param {Point} at_mm */
const weighted = (matrix, [x, y]) => [0, 3, 6].map((row) => matrix[row] * x + matrix[row + 1] * y + matrix[row + 2]);

/** @param {number[]} from @param {number[]} to @param {number} share */
const between = (from, to, share) => from.map((value, index) => value + (to[index] - value) * share);

/** @param {CanvasRenderingContext2D} pen @param {number[]} matrix @param {Ring[]} outlines_mm */
function fill(pen, matrix, outlines_mm) {
  pen.beginPath();
  for (const outline_mm of outlines_mm) {
    const corners = outline_mm.map((at_mm) => weighted(matrix, at_mm));
    const kept = corners.flatMap((corner, index) => {
      const next = corners[(index + 1) % corners.length];
      const share = (LEAST_WEIGHT - corner[2]) / (next[2] - corner[2]);
      const crossing = share > 0 && share < 1 ? [between(corner, next, share)] : [];
      return corner[2] >= LEAST_WEIGHT ? [corner, ...crossing] : crossing;
    });
    for (const [index, [x, y, weight]] of kept.entries()) pen[index ? "lineTo" : "moveTo"](x / weight, y / weight);
  }
  pen.fill();
}

/**
 * A canvas knows no perspective, so each letter has a transform of its own.
 * @param {CanvasRenderingContext2D} pen @param {number[]} matrix @param {api.LightMark} mark
 */
function write(pen, matrix, { text, points_mm }) {
  const corners = points_mm.map((at_mm) => weighted(matrix, at_mm));
  if (corners.some((corner) => corner[2] < LEAST_WEIGHT)) return;
  /** @param {number} along @param {number} up */
  function place(along, up) {
    const [x, y, weight] = between(between(corners[0], corners[1], along), between(corners[3], corners[2], along), up);
    return [x / weight, y / weight];
  }
  pen.font = `600 ${LETTER_PX}px system-ui, sans-serif`;
  const letters = [...text].map((letter) => ({ letter, width: pen.measureText(letter).width }));
  const whole = letters.reduce((sum, { width }) => sum + width, 0);
  let along = 0;
  for (const { letter, width } of letters) {
    const [[x, y], right, foot] = [place(along / whole, 1), place((along + width) / whole, 1), place(along / whole, 0)];
    const [across, down] = [width || 1, LETTER_PX];
    pen.setTransform(
      (right[0] - x) / across,
      (right[1] - y) / across,
      (foot[0] - x) / down,
      (foot[1] - y) / down,
      x,
      y,
    );
    pen.fillText(letter, 0, BASELINE * LETTER_PX);
    along += width;
  }
  pen.resetTransform();
}
