// Turning a sample into instances, and choosing their colours.

const COLOURS = {
  static: [0.42, 0.46, 0.52],
  none: [0.78, 0.8, 0.84],
  awake: [1, 0.62, 0.22],
  asleep: [0.3, 0.52, 0.95],
  chosen: [1.25, 1.25, 1.25],
};
/** Speeds in metres a second, and their colours. */
const SPEEDS = [[0, [0.25, 0.33, 0.85]], [1, [0.15, 0.8, 0.75]], [3, [1, 0.88, 0.25]], [10, [1, 0.25, 0.2]]];
const UNTURNED = [0, 0, 0, 1];

/** @param {number} seed @returns {Vector} */
function hue(seed) {
  const angle = 2 * Math.PI * ((seed * 0.6180339887) % 1);
  return [0, 1, 2].map((third) => 0.68 + 0.32 * Math.cos(angle + (third * 2 * Math.PI) / 3));
}

/** @param {number} speed @returns {Vector} */
function speedColour(speed) {
  const next = SPEEDS.findIndex(([stop]) => stop > speed);
  if (next < 0) return SPEEDS.at(-1)[1];
  const [[low, from], [high, to]] = [SPEEDS[next - 1], SPEEDS[next]];
  return add(from, add(to, from, -1), (speed - low) / (high - low));
}

/** @type {Object<string, {colour: (head: Head, speed: number) => Vector, legend: [string, Vector][]}>} */
const SCHEMES = {
  id: { colour: (head) => hue(head.seed), legend: [] },
  island: { colour: (head) => (head.island ? hue(head.islandSeed) : COLOURS.none), legend: [["in no island", COLOURS.none]] },
  sleep: {
    colour: (head) => COLOURS[head.island ? (head.asleep ? "asleep" : "awake") : "none"],
    legend: [["awake", COLOURS.awake], ["asleep", COLOURS.asleep], ["never sleeps", COLOURS.none]],
  },
  speed: { colour: (_, speed) => speedColour(speed), legend: SPEEDS.map(([speed, colour]) => [`${speed} m/s`, colour]) },
};

class Stage {
  /** Round shapes have fewer sides where there are many. */
  solids = new Map([24, 12, 8].map((sides) => [sides, unitSolids(sides)]));

  /** @param {Painter} painter @param {Mesh[]} meshes */
  constructor(painter, meshes) {
    Object.assign(this, { painter, meshes });
  }

  /**
   * An instance's number is one more than its place among the things and then the sets.
   * @param {Sample} sample @param {{scheme: string, chosen: ?string, origin: Vector, xray: boolean}} options
   */
  set({ things, sets }, { scheme, chosen, origin, xray }) {
    const count = sets.reduce((sum, set) => sum + set.particles.length, things.length);
    this.sides = count < 2000 ? 24 : count < 8000 ? 12 : 8;
    this.painter.clear(origin);
    const colour = (head, speed) => {
      const fixed = head.look?.kind === "static";
      const own = fixed ? COLOURS.static : SCHEMES[scheme].colour(head, speed);
      return [...(head.id === chosen ? COLOURS.chosen : own), fixed && xray ? FINISH.seeThrough : FINISH.solid];
    };
    things.forEach((thing, row) => this.#thing(thing, colour(thing, norm(thing.velocity)), [row + 1]));
    sets.forEach((set, row) => this.#particles(set, (speed) => colour(set, speed), [things.length + row + 1]));
  }

  /** What is worth framing: all that can move, or else all. @param {Sample} sample */
  spheres({ things, sets }) {
    const particles = sets.flatMap((set) => set.particles.map(({ position, radius }) => ({ centre: position, radius })));
    const moving = things.filter((thing) => thing.look.kind !== "static");
    const parts = (thing) =>
      thing.look.parts.map((part) => ({ centre: add(thing.position, rotate(thing.rotation, part.position)), radius: this.#reach(part) }));
    return (moving.length + particles.length ? moving : things).flatMap(parts).concat(particles);
  }

  /** @param {Part} part @returns {number} */
  #reach({ mesh, size }) {
    if (mesh === null) return norm(size);
    return (this.meshes[mesh].reach ??= this.meshes[mesh].points.reduce((most, value) => Math.max(most, Math.abs(value)), 0));
  }

  /** @param {string} name @returns {Batch} */
  #solid(name) {
    return this.painter.batch(name + this.sides, () => this.solids.get(this.sides)[name]);
  }

  /** @param {Thing} thing @param {Vector} colour @param {Vector} number */
  #thing(thing, colour, number) {
    const base = add(thing.position, this.painter.origin, -1);
    for (const { shape, size, position, rotation, sensor, mesh } of thing.look.parts) {
      const [at, turn] = [add(base, rotate(thing.rotation, position)), compose(thing.rotation, rotation)];
      const tint = sensor ? [...COLOURS.none, FINISH.veil] : colour;
      const round = [size[0], size[0], size[0], size[1]];
      if (shape === "cluster") {
        const { points } = this.meshes[mesh];
        for (let first = 0; first < points.length; first += 3) {
          this.#solid("round").add(add(at, rotate(turn, points.subarray(first, first + 3))), turn, round, tint, number);
        }
      } else if (mesh !== null) {
        this.painter.batch(`mesh${mesh}`, () => this.meshes[mesh]).add(at, turn, [1, 1, 1, 0], tint, number);
      } else if (shape === "sphere" || shape === "capsule") {
        this.#solid("round").add(at, turn, round, tint, number);
      } else {
        this.#solid(shape).add(at, turn, [...size, 0], tint, number);
      }
    }
  }

  /** @param {ParticleSet} set @param {(speed: number) => Vector} tint @param {Vector} number */
  #particles({ id, place, particles }, tint, number) {
    const { triangles, links } = this.meshes[place];
    const places = particles.map((particle) => add(particle.position, this.painter.origin, -1));
    const joined = new Set(triangles).size === particles.length ? null : new Set([...triangles, ...links]);
    if (triangles.length) {
      const sheet = this.painter.batch(`sheet${place}/${id}`, () => ({ points: new Float32Array(3), triangles }));
      const speed = particles.reduce((sum, particle) => sum + norm(particle.velocity), 0) / particles.length;
      sheet.reshape(new Float32Array(places.flat()));
      sheet.add([0, 0, 0], UNTURNED, [1, 1, 1, 0], tint(speed), number);
    }
    for (let first = 0; first < links.length; first += 2) {
      const { radius, velocity } = particles[links[first]];
      const [from, to] = [places[links[first]], places[links[first + 1]]];
      const line = add(to, from, -1);
      this.#solid("round").add(add(from, line, 0.5), along(line), [radius, radius, radius, norm(line) / 2], tint(norm(velocity)), number);
    }
    particles.forEach(({ radius, velocity }, index) => {
      if (joined && !joined.has(index)) {
        this.#solid("round").add(places[index], UNTURNED, [radius, radius, radius, 0], tint(norm(velocity)), number);
      }
    });
  }
}
