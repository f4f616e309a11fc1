import { byId, patch } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { listen } from "./link.js";
import { drawMap, startMap } from "./map/map.js";
import { camera, loadPicture, paintPictures } from "./panel/camera.js";
import { alerts, dock, header, mapTools, roster } from "./panel/frame.js";
import { drawPanel } from "./panel/panel.js";
import { drawSheet, startSheet } from "./panel/sheets.js";
import { showView } from "./play.js";
import { change, onChange, state } from "./state.js";

const prefersLight = matchMedia("(prefers-color-scheme: light)");

function draw() {
  const light = state.theme === "auto" ? prefersLight.matches : state.theme === "light";
  document.documentElement.dataset.theme = light ? "light" : "dark";
  patch(byId("header"), header());
  patch(byId("alerts"), alerts());
  if (!state.view || !state.status) return;
  document.title = `${state.view.title} · tablesight`;
  document.body.dataset.revision = state.view.revision;
  document.body.setAttribute("aria-busy", state.busy);
  document.body.classList.toggle("has-camera", state.status.has_camera);
  for (const [id, part] of Object.entries({ roster, camera, dock, "map-tools": mapTools })) patch(byId(id), part());
  patch(byId("spoken"), [state.view.headline, ...state.view.latest.map((line) => line.text)].join(" "));
  drawPanel();
  drawSheet();
  paintPictures();
  drawMap();
}

onChange(draw);
prefersLight.addEventListener("change", draw);
startMap();
startSheet();
listenToKeys();
listen({
  view: showView,
  status: (status) => change({ status }),
  carrying: (carrying) => change({ carrying }),
  picture: loadPicture,
});
draw();
