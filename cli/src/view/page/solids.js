// Vectors, and the unit meshes that primitives are scaled from.

/** @typedef {{points: Float32Array, triangles: Uint32Array, normals?: Float32Array}} Surface */

/** @type {(a: Vector, b: Vector, scale?: number) => Vector} */
const add = (a, b, scale = 1) => [a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2]];
/** @type {(a: Vector, b: Vector) => Vector} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vector) => number} */
const norm = (a) => Math.hypot(...a);
/** @type {(turn: Vector, a: Vector) => Vector} */
const rotate = (turn, a) => add(a, cross(turn, add(cross(turn, a), a, turn[3])), 2);
/** @type {(p: Vector, q: Vector) => Vector} */
const compose = (p, q) => [...add(add(cross(p, q), p, q[3]), q, p[3]), p[3] * q[3] - p[0] * q[0] - p[1] * q[1] - p[2] * q[2]];

/** The rotation that lays the y axis along a line. @param {Vector} line @returns {Vector} */
function along(line) {
  const [x, y, z] = line[1] < 0 ? line.map((part) => -part) : line;
  const turn = [z, 0, -x, norm(line) + y || 1];
  return turn.map((part) => part / norm(turn));
}

/**
 * Spins an outline about y. Each of its points is a radius and a height, and then the same of its normal.
 * @param {Vector[]} outline @param {number} sides @returns {Surface}
 */
function lathe(outline, sides) {
  const [points, normals, triangles] = [[], [], []];
  outline.forEach(([radius, height, outward, upward], ring) => {
    for (let side = 0; side < sides; side++) {
      const angle = (2 * Math.PI * (side + 0.5)) / sides;
      points.push(radius * Math.cos(angle), height, radius * Math.sin(angle));
      normals.push(outward * Math.cos(angle), upward, outward * Math.sin(angle));
      const [a, b] = [ring * sides + side, ring * sides + ((side + 1) % sides)];
      const [lastRadius, lastHeight] = outline[ring - 1] ?? outline[0];
      if (lastRadius === radius && lastHeight === height) continue;
      if (radius > 1e-9) triangles.push(a, b, b - sides);
      if (lastRadius > 1e-9) triangles.push(a, b - sides, a - sides);
    }
  });
  return { points: new Float32Array(points), normals: new Float32Array(normals), triangles: new Uint32Array(triangles) };
}

/** @param {number} sides A multiple of four. @returns {Object<string, Surface>} */
function unitSolids(sides) {
  // The equator comes twice, so that the two halves can be drawn apart into a capsule.
  const arc = Array.from({ length: sides / 4 + 1 }, (_, step) => (2 * Math.PI * step) / sides);
  const top = arc.map((angle) => [Math.cos(angle), Math.sin(angle) + 1e-6, Math.cos(angle), Math.sin(angle)]);
  const bottom = top.map(([radius, height, outward, upward]) => [radius, -height, outward, -upward]).reverse();
  const base = [[0, -1, 0, -1], [1, -1, 0, -1]];
  const { points, triangles } = lathe([[0, -1], [Math.SQRT2, -1], [Math.SQRT2, 1], [0, 1]], 4);
  return {
    box: { points, triangles },
    round: lathe([...bottom, ...top], sides),
    cylinder: lathe([...base, [1, -1, 1, 0], [1, 1, 1, 0], [1, 1, 0, 1], [0, 1, 0, 1]], sides),
    cone: lathe([...base, [1, -1, 2, 1], [0, 1, 2, 1]], sides),
  };
}
