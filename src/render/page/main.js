// The page: its text, its controls, and which faces each moment shows.

import { Camera } from "./camera.js";
import { SIDES, boxAround, countUpTo, exposed, unpack } from "./cubes.js";
import { Scene } from "./scene.js";

/**
 * @typedef {object} Run
 * @property {string | null} name
 * @property {string | null} author
 * @property {string[]} comments
 * @property {string} setting
 * @property {boolean} isSpatial Whether each generation is a solid of its own, and not a layer of one.
 * @property {string[]} generations
 * @property {number[]} counts The cubes in each generation.
 * @property {string} cubes
 */

/** @typedef {(moment: number) => import("./scene.js").Batch[]} Timeline */

/** Playing shows this many moments a second, or more if it would take longer than `LONGEST_PLAY` seconds. */
const PACE = 12;
const LONGEST_PLAY = 20;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} id
 * @param {string} text
 */
function say(id, text) {
  element(id, HTMLElement).textContent = text;
}

/**
 * The solid up to a moment is the start of each list of faces, with a lid on it.
 * @param {Scene} scene
 * @param {Float32Array} cubes
 * @param {number[]} starts
 * @returns {Timeline}
 */
function stacked(scene, cubes, starts) {
  const faces = SIDES.map((step) => exposed(cubes, step));
  const [all, ...buffers] = [cubes, ...faces].map((list) => scene.upload(list));
  const top = SIDES.length - 1;
  return (moment) => [
    { side: top, buffer: all, first: starts[moment], count: starts[moment + 1] - starts[moment] },
    ...buffers.map((buffer, side) => ({ side, buffer, first: 0, count: countUpTo(faces[side], moment) })),
  ];
}

/**
 * @param {Scene} scene
 * @param {Float32Array} cubes
 * @param {number[]} starts
 * @returns {Timeline}
 */
function animated(scene, cubes, starts) {
  const buffers = SIDES.map(() => scene.upload(new Float32Array()));
  return (moment) =>
    SIDES.map((step, side) => {
      const faces = exposed(cubes.subarray(3 * starts[moment], 3 * starts[moment + 1]), step);
      return { side, buffer: scene.upload(faces, buffers[side]), first: 0, count: faces.length / 3 };
    });
}

/** @param {Run} run */
function describe(run) {
  document.title = run.name ?? (run.isSpatial ? "Life in three dimensions" : "Life in space and time");
  say("name", document.title);
  say("setting", run.setting);
  const notes = [...(run.author ? [run.author] : []), ...run.comments];
  say("comments", notes.join("\n"));
  element("notes", HTMLElement).hidden = notes.length === 0;
  say("legend-name", run.isSpatial ? "z" : "generation");
  say("legend-low", run.isSpatial ? "low" : run.generations[0]);
  say("legend-high", run.isSpatial ? "high" : run.generations[run.generations.length - 1]);
}

/**
 * @param {HTMLInputElement} slider
 * @param {() => void} show
 */
function wirePlayButton(slider, show) {
  const button = element("play", HTMLButtonElement);
  const last = Number(slider.max);
  let request = 0;
  const stop = () => {
    cancelAnimationFrame(request);
    [request, button.textContent] = [0, "Play"];
  };
  slider.addEventListener("input", stop);
  button.addEventListener("click", () => {
    if (request) return stop();
    const [first, began] = [slider.valueAsNumber % (last || 1), performance.now()];
    const tick = () => {
      const moment = first + ((performance.now() - began) / 1000) * Math.max(PACE, last / LONGEST_PLAY);
      if (slider.valueAsNumber !== Math.min(last, Math.floor(moment))) {
        slider.valueAsNumber = Math.min(last, Math.floor(moment));
        show();
      }
      if (moment >= last) stop();
      else request = requestAnimationFrame(tick);
    };
    button.textContent = "Pause";
    tick();
  });
}

/** @param {Run} run */
async function start(run) {
  describe(run);
  const canvas = element("view", HTMLCanvasElement);
  const gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true });
  if (!gl) throw new Error("it has no WebGL2, or that is switched off");
  canvas.addEventListener("webglcontextlost", () => fail(new Error("it has lost its WebGL; reload the page")));

  const starts = [0];
  for (const count of run.counts) starts.push(starts[starts.length - 1] + count);
  const cubes = await unpack(run.cubes, starts[run.counts.length]);
  const [box, last] = [boxAround(cubes), run.counts.length - 1];
  const scene = new Scene(gl, run.isSpatial ? [box.low[2], box.high[2] - 1] : [0, last]);
  const timeline = (run.isSpatial ? animated : stacked)(scene, cubes, starts);

  const slider = element("time", HTMLInputElement);
  slider.max = String(last);
  slider.valueAsNumber = run.isSpatial ? 0 : last;
  /** @type {import("./scene.js").Batch[]} */
  let batches = [];
  let request = 0;
  const redraw = () => {
    cancelAnimationFrame(request);
    request = requestAnimationFrame(() => scene.draw(camera, batches));
  };
  const show = () => {
    const [moment, count] = [slider.valueAsNumber, run.counts[slider.valueAsNumber]];
    batches = timeline(moment);
    say("now", `generation ${run.generations[moment]}: ${count} ${count === 1 ? "cell" : "cells"}`);
    redraw();
  };
  const camera = new Camera(canvas, box, redraw);
  slider.addEventListener("input", show);
  addEventListener("resize", redraw);
  wirePlayButton(slider, show);
  element("reset", HTMLButtonElement).addEventListener("click", () => camera.reset());
  element("save", HTMLButtonElement).addEventListener("click", () => {
    const download = `generation-${run.generations[slider.valueAsNumber]}.png`;
    Object.assign(document.createElement("a"), { href: canvas.toDataURL("image/png"), download }).click();
  });
  camera.reset();
  show();
}

/** @param {Error} error */
function fail(error) {
  say("message", `This browser cannot show the 3D view: ${error.message}.`);
  element("message", HTMLElement).hidden = false;
}

start(JSON.parse(element("data", HTMLScriptElement).text).run).catch(fail);
