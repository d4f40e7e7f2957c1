// Unpacking what the command wrote. columns.rs, sample.rs and catalogue.rs define it.

/**
 * @typedef {number[]} Vector
 * @typedef {{shape: string, size: Vector, position: Vector, rotation: Vector, sensor: boolean, mesh: ?number}} Part
 * @typedef {{kind: string, mass: number, parts: Part[]}} Look
 * @typedef {{id: string, seed: number, island: ?string, islandSeed: number, asleep: boolean, place: number}} Head
 * @typedef {{position: Vector, velocity: Vector}} Motion
 * @typedef {Head & Motion & {look: Look, rotation: Vector}} Thing
 * @typedef {Head & {particles: (Motion & {radius: number})[]}} ParticleSet
 * @typedef {{things: Thing[], sets: ParticleSet[]}} Sample
 * @typedef {{points: Float32Array, triangles: Uint32Array, links: Uint32Array}} Mesh
 */

/** @type {{name: string, first: number, hz: number, hashes: string, samples: [number, string][], looks: Look[], meshes: string[]}} */
const film = JSON.parse(document.getElementById("film").textContent);
const UNITS_PER_METRE = 4096;

/** @param {string} text @returns {Promise<Float64Array[]>} */
async function unpackColumns(text) {
  const letters = atob(text);
  const deflated = new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
  const stream = new Response(deflated).body.pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let at = 0;
  // Shifts would cut these to 32 bits.
  const integer = () => {
    let [value, scale, byte] = [0, 1, 0];
    do {
      byte = bytes[at++];
      value += (byte & 127) * scale;
      scale *= 128;
    } while (byte > 127);
    return value % 2 ? -(value + 1) / 2 : value / 2;
  };
  const columns = [];
  while (at < bytes.length) {
    let last = 0;
    columns.push(new Float64Array(integer()).map(() => (last += integer())));
  }
  return columns;
}

/** @param {string} text @returns {Promise<Mesh>} */
async function unpackMesh(text) {
  const columns = await unpackColumns(text);
  const coordinate = (_, at) => columns[at % 3][Math.floor(at / 3)] / UNITS_PER_METRE;
  const points = new Float32Array(3 * columns[0].length).map(coordinate);
  return { points, triangles: new Uint32Array(columns[3]), links: new Uint32Array(columns[4]) };
}

/** @param {string} text @returns {Promise<Sample>} */
async function unpackSample(text) {
  const columns = await unpackColumns(text);
  const take = (count) => columns.splice(0, count);
  const [heads, motions, turns, setHeads, [counts], particleMotions, [radii]] = [6, 6, 4, 6, 1, 6, 1].map(take);
  const id = (high, low) => String(high ? (BigInt(high) << 32n) + BigInt(low) : low);
  const head = ([high, low, place, islandHigh, islandLow, asleep], row) => ({
    id: id(high[row], low[row]),
    seed: high[row] + low[row],
    island: islandHigh[row] + islandLow[row] ? id(islandHigh[row], islandLow[row]) : null,
    islandSeed: islandHigh[row] + islandLow[row],
    asleep: asleep[row] === 1,
    place: place[row],
  });
  const motion = ([x, y, z, u, v, w], row) => ({
    position: [x[row] / UNITS_PER_METRE, y[row] / UNITS_PER_METRE, z[row] / UNITS_PER_METRE],
    velocity: [u[row] / 128, v[row] / 128, w[row] / 128],
  });
  const things = Array.from(heads[2], (look, row) => {
    const turn = turns.map((column) => column[row]);
    const size = Math.hypot(...turn);
    const rest = { look: film.looks[look], rotation: turn.map((part) => part / size) };
    return Object.assign(head(heads, row), motion(motions, row), rest);
  });
  let next = 0;
  const particle = () => Object.assign(motion(particleMotions, next), { radius: radii[next++] / UNITS_PER_METRE });
  const sets = Array.from(counts, (length, row) => ({ ...head(setHeads, row), particles: Array.from({ length }, particle) }));
  return { things, sets };
}
