// Instanced drawing in WebGL 2. Everything with the same surface is one call.

/** An instance is a position, a rotation, a scale, a stretch, a colour, a finish and a number. */
const INSTANCE_FIELDS = [3, 4, 4, 4, 1];
const INSTANCE_SIZE = 16;

/** A sensor is a veil of dots. So is what is see-through, but only where it hides something solid. */
const FINISH = { veil: 0, seeThrough: 1, solid: 2 };

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 point;
layout(location = 1) in vec3 pointNormal;
layout(location = 2) in vec3 position;
layout(location = 3) in vec4 rotation;
layout(location = 4) in vec4 scale;
layout(location = 5) in vec4 tint;
layout(location = 6) in float number;
uniform mat3 axes;
uniform vec3 eye;
uniform vec3 lens;
out vec3 seen, normal;
flat out vec4 colour;
flat out int which;
vec3 turn(vec3 a) { return a + 2.0 * cross(rotation.xyz, cross(rotation.xyz, a) + rotation.w * a); }
void main() {
  seen = position - eye + turn(point * scale.xyz + vec3(0, sign(point.y) * scale.w, 0));
  normal = turn(pointNormal / scale.xyz);
  colour = tint;
  which = int(number);
  vec3 view = seen * axes;
  gl_Position = vec4(view.xy * lens.xy, -view.z - 2.0 * lens.z, -view.z);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
precision highp int;
in vec3 seen, normal;
flat in vec4 colour;
flat in int which;
uniform bool picking;
out vec4 pixel;
void main() {
  vec3 facet = cross(dFdx(seen), dFdy(seen));
  vec3 facing = normalize(normal == vec3(0) ? facet : normal);
  facing = dot(facing, facet) < 0.0 ? -facing : facing;
  // Dots need no sorting. Between them, what is see-through takes the far half of the depths.
  bool between = picking || ((int(gl_FragCoord.x) | int(gl_FragCoord.y)) & 1) == 1;
  if (between && colour.a == ${FINISH.veil}.0) discard;
  gl_FragDepth = 0.5 * gl_FragCoord.z + (between && colour.a == ${FINISH.seeThrough}.0 ? 0.5 : 0.0);
  float sun = max(dot(facing, vec3(0.30, 0.82, 0.49)), 0.0);
  float light = 0.28 + 0.08 * facing.y + 0.50 * sun + 0.22 * abs(dot(facing, normalize(seen)));
  pixel = vec4(picking ? vec3((ivec3(which) >> ivec3(0, 8, 16)) & 255) / 255.0 : colour.rgb * light, 1);
}`;

/** A surface on the GPU, and its instances. */
class Batch {
  instances = new Float32Array(INSTANCE_SIZE);
  count = 0;

  /** @param {WebGL2RenderingContext} gl @param {Surface} surface Without normals it is shaded flat. */
  constructor(gl, surface) {
    this.gl = gl;
    this.corners = surface.triangles.length;
    this.layout = gl.createVertexArray();
    gl.bindVertexArray(this.layout);
    const buffer = (target, data) => {
      const made = gl.createBuffer();
      gl.bindBuffer(target, made);
      gl.bufferData(target, data, gl.DYNAMIC_DRAW);
      return made;
    };
    const attribute = (location, size, stride, offset) => {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * stride, 4 * offset);
    };
    buffer(gl.ELEMENT_ARRAY_BUFFER, surface.triangles);
    this.pointBuffer = buffer(gl.ARRAY_BUFFER, surface.points);
    attribute(0, 3, 3, 0);
    if (surface.normals) {
      buffer(gl.ARRAY_BUFFER, surface.normals);
      attribute(1, 3, 3, 0);
    }
    this.instanceBuffer = buffer(gl.ARRAY_BUFFER, this.instances);
    INSTANCE_FIELDS.reduce((offset, size, field) => {
      attribute(2 + field, size, INSTANCE_SIZE, offset);
      gl.vertexAttribDivisor(2 + field, 1);
      return offset + size;
    }, 0);
  }

  /** @param {Float32Array} points */
  reshape(points) {
    this.gl.bindBuffer(this.gl.ARRAY_BUFFER, this.pointBuffer);
    this.gl.bufferData(this.gl.ARRAY_BUFFER, points, this.gl.DYNAMIC_DRAW);
  }

  /** @param {...Vector} fields As many as INSTANCE_FIELDS lists. */
  add(...fields) {
    let at = INSTANCE_SIZE * this.count++;
    if (at === this.instances.length) {
      const larger = new Float32Array(2 * at);
      larger.set(this.instances);
      this.instances = larger;
    }
    for (const field of fields) for (const value of field) this.instances[at++] = value;
    this.changed = true;
  }

  draw() {
    const gl = this.gl;
    if (this.count === 0) return;
    if (this.changed) {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.instanceBuffer);
      gl.bufferData(gl.ARRAY_BUFFER, this.instances.subarray(0, INSTANCE_SIZE * this.count), gl.DYNAMIC_DRAW);
      this.changed = false;
    }
    gl.bindVertexArray(this.layout);
    gl.drawElementsInstanced(gl.TRIANGLES, this.corners, gl.UNSIGNED_INT, 0, this.count);
  }
}

class Painter {
  /** @type {Map<string, Batch>} */
  batches = new Map();
  /** What instances are measured from, so that floats stay fine far out in the world. */
  origin = [0, 0, 0];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = (this.gl = canvas.getContext("webgl2"));
    if (!gl) throw new Error("this browser has no WebGL 2");
    this.program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(this.program));
    gl.useProgram(this.program);
    gl.enable(gl.DEPTH_TEST);
  }

  /** @param {string} key @param {() => Surface} surface @returns {Batch} */
  batch(key, surface) {
    if (!this.batches.has(key)) this.batches.set(key, new Batch(this.gl, surface()));
    return this.batches.get(key);
  }

  /** @param {Vector} origin */
  clear(origin) {
    this.origin = origin;
    this.batches.forEach((batch) => (batch.count = 0));
  }

  /** @param {Camera} camera */
  paint(camera) {
    const { canvas } = this.gl;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.max(Math.round(size * devicePixelRatio), 1));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.gl.viewport(0, 0, width, height);
    this.#draw(camera, false);
  }

  /**
   * The number of the instance under a point, or zero. That one pixel is drawn again off screen,
   * where edges are not smoothed into other numbers.
   * @param {Camera} camera @param {number} x @param {number} y @returns {number}
   */
  pick(camera, x, y) {
    const gl = this.gl;
    const { width, height, clientWidth } = gl.canvas;
    const frame = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, frame);
    const stores = [[gl.RGBA8, gl.COLOR_ATTACHMENT0], [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT]].map(([format, role]) => {
      const store = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, store);
      gl.renderbufferStorage(gl.RENDERBUFFER, format, 1, 1);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, role, gl.RENDERBUFFER, store);
      return store;
    });
    const scale = width / clientWidth;
    gl.viewport(-Math.floor(x * scale), Math.floor(y * scale) + 1 - height, width, height);
    this.#draw(camera, true);
    const pixel = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    gl.deleteFramebuffer(frame);
    stores.forEach((store) => gl.deleteRenderbuffer(store));
    return pixel[0] + (pixel[1] << 8) + (pixel[2] << 16);
  }

  /** @param {Camera} camera @param {boolean} picking */
  #draw(camera, picking) {
    const gl = this.gl;
    const uniform = (name) => gl.getUniformLocation(this.program, name);
    const axes = camera.axes();
    gl.uniformMatrix3fv(uniform("axes"), false, axes.flat());
    gl.uniform3fv(uniform("eye"), add(add(camera.target, this.origin, -1), axes[2], camera.distance));
    gl.uniform3f(uniform("lens"), gl.canvas.height / gl.canvas.width / HALF_VIEW, 1 / HALF_VIEW, camera.distance / 50);
    gl.uniform1i(uniform("picking"), picking);
    gl.clearColor(...(picking ? [0, 0, 0] : [0.08, 0.1, 0.13]), 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.batches.forEach((batch) => batch.draw());
  }
}
