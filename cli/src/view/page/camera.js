// A camera that orbits a target, and the pointer that moves it.

/** The tangent of half the field of view. */
const HALF_VIEW = 0.36;

class Camera {
  /** @type {Vector} */
  target = [0, 0, 0];
  distance = 10;
  yaw = 0.6;
  pitch = 0.5;

  /** Right, up and back. @returns {Vector[]} */
  axes() {
    const { yaw, pitch } = this;
    const right = [Math.cos(yaw), 0, -Math.sin(yaw)];
    const back = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
    return [right, cross(back, right), back];
  }

  /**
   * Frames some spheres, but for the few that have strayed far from the rest.
   * @param {{centre: Vector, radius: number}[]} spheres @param {number} aspect
   */
  fit(spheres, aspect) {
    if (spheres.length === 0) return;
    const most = (measure) => Float64Array.from(spheres, measure).sort()[Math.floor(0.99 * spheres.length)];
    this.target = [0, 1, 2].map((axis) => (most((it) => it.centre[axis] + it.radius) - most((it) => it.radius - it.centre[axis])) / 2);
    const axes = this.axes();
    const needed = ({ centre, radius }) => {
      const offset = add(centre, this.target, -1);
      const [x, y, z] = axes.map((axis) => axis[0] * offset[0] + axis[1] * offset[1] + axis[2] * offset[2]);
      return z + Math.max((Math.abs(x) + radius) / aspect, Math.abs(y) + radius) / HALF_VIEW;
    };
    this.distance = Math.max(1.1 * most(needed), 0.01);
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} moved
   * @param {(x: number, y: number) => void} clicked
   */
  listen(canvas, moved, clicked) {
    /** @type {Map<number, Vector>} */
    const pointers = new Map();
    let travel = 0;
    const zoom = (factor) => (this.distance = Math.min(Math.max(this.distance * factor, 0.01), 1e7));
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
      travel = pointers.size > 1 ? Infinity : 0;
    };
    canvas.onpointermove = (event) => {
      const [from, to] = [pointers.get(event.pointerId), [event.offsetX, event.offsetY]];
      if (!from) return;
      pointers.set(event.pointerId, to);
      const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
      const other = [...pointers.values()].find((place) => place !== to);
      travel += Math.hypot(dx, dy);
      if (other) {
        const span = ([x, y]) => Math.hypot(x - other[0], y - other[1]) + 1;
        zoom(span(from) / span(to));
      }
      if (other || event.shiftKey || event.buttons > 1) {
        const [right, up] = this.axes();
        const metres = (2 * HALF_VIEW * this.distance) / canvas.clientHeight / pointers.size;
        this.target = add(add(this.target, right, -dx * metres), up, dy * metres);
      } else {
        this.yaw -= dx / 200;
        this.pitch = Math.min(Math.max(this.pitch + dy / 200, -1.57), 1.57);
      }
      moved();
    };
    canvas.onpointerup = (event) => {
      if (pointers.delete(event.pointerId) && travel < 4) clicked(event.offsetX, event.offsetY);
    };
    canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
    canvas.onwheel = (event) => {
      event.preventDefault();
      zoom(Math.exp(event.deltaY / (event.deltaMode ? 30 : 800)));
      moved();
    };
  }
}
