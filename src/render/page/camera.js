// A view without perspective, which turns about a point. From any angle it sees only three kinds of face.

/**
 * @param {number[]} a
 * @param {number[]} b
 * @returns {number}
 */
export function dot(a, b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export class Camera {
  yaw = 0;
  pitch = 0;
  /** Pixels to a cube's edge. */
  zoom = 1;
  target = [0, 0, 0];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {{low: number[], high: number[]}} box
   * @param {() => void} onChange
   */
  constructor(canvas, box, onChange) {
    this.canvas = canvas;
    this.sides = box.high.map((high, axis) => high - box.low[axis]);
    this.middle = box.high.map((high, axis) => (high + box.low[axis]) / 2);
    this.onChange = onChange;
    this.listen();
  }

  /**
   * The directions to the right, upwards and towards the viewer. From above, y grows downwards.
   * @returns {number[][]}
   */
  axes() {
    const [sin, cos, rise, level] = [Math.sin(this.yaw), Math.cos(this.yaw), Math.sin(this.pitch), Math.cos(this.pitch)];
    return [
      [cos, -sin, 0],
      [-sin * rise, -cos * rise, level],
      [sin * level, cos * level, rise],
    ];
  }

  /** How far from the target any cube can be. */
  reach() {
    return Math.hypot(...this.sides) + Math.hypot(...this.target.map((place, axis) => place - this.middle[axis]));
  }

  reset() {
    [this.yaw, this.pitch, this.target] = [-0.5, 0.42, this.middle];
    const [width, height] = this.axes().map((axis) => dot(axis.map(Math.abs), this.sides));
    const [across, down] = [this.canvas.clientWidth, this.canvas.clientHeight];
    this.zoom = Math.min((0.9 * across) / width, (0.86 * down) / height, 60);
    this.move(0, -0.04 * down);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  turn(right, down) {
    this.yaw -= right / 150;
    this.pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.pitch + down / 150));
    this.onChange();
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  move(right, down) {
    const [across, up] = this.axes();
    this.target = this.target.map((place, axis) => place + (down * up[axis] - right * across[axis]) / this.zoom);
    this.onChange();
  }

  /** @param {number} factor */
  magnify(factor) {
    this.zoom = Math.max(20 / Math.hypot(...this.sides), Math.min(400, this.zoom * factor));
    this.onChange();
  }

  listen() {
    /** @type {Map<number, PointerEvent>} */
    const pointers = new Map();
    this.canvas.addEventListener("pointerdown", (event) => {
      pointers.set(event.pointerId, event);
      this.canvas.setPointerCapture(event.pointerId);
    });
    this.canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
    this.canvas.addEventListener("pointermove", (event) => {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      pointers.set(event.pointerId, event);
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      const other = [...pointers.values()].find((pointer) => pointer !== event);
      if (other) {
        /** @param {PointerEvent} pointer */
        const gap = (pointer) => Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY) + 1;
        this.magnify(gap(event) / gap(last));
        this.move(right / 2, down / 2);
      } else if (event.shiftKey || event.buttons > 1) {
        this.move(right, down);
      } else {
        this.turn(right, down);
      }
    });
    this.canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    this.canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.magnify(Math.exp(-event.deltaY / (event.deltaMode === 0 ? 500 : 15)));
    });
    this.canvas.addEventListener("keydown", ({ key }) => {
      /** @type {(more: string, less: string) => number} */
      const step = (more, less) => Number(key === more) - Number(key === less);
      this.turn(15 * step("ArrowRight", "ArrowLeft"), 15 * step("ArrowDown", "ArrowUp"));
      this.magnify(1.2 ** step("+", "-"));
    });
  }
}
