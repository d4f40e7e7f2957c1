// The controls, and the text around the picture. All text goes in as text, never as markup.

const ui = Object.fromEntries([...document.querySelectorAll("[id]")].map((element) => [element.id, element]));
const lastOffset = film.hashes.length / 16 - 1;

/** @param {string} tag @param {...(string|Node)} content @returns {HTMLElement} */
function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

/** @param {Sample} sample @returns {string} */
function describeCounts({ things, sets }) {
  const agents = things.filter((thing) => thing.look.kind === "agent").length;
  const particles = sets.reduce((sum, set) => sum + set.particles.length, 0);
  const counts = [[things.length - agents, "body", "bodies"], [agents, "agent", "agents"], [particles, "particle", "particles"]];
  const phrase = ([count, one, many]) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
  return counts.filter(([count]) => count).map(phrase).join(", ") || "Nothing";
}

/** A heading and its facts. @param {Thing|ParticleSet} it @returns {[string, Object<string, string>]} */
function describe(it) {
  const list = (values, digits) => values.map((value) => (Number(value.toFixed(digits)) + 0).toFixed(digits)).join(", ");
  const island = it.island ? { island: `${it.island}, ${it.asleep ? "asleep" : "awake"}` } : {};
  if (it.particles) return [`Set ${it.id}`, { particles: String(it.particles.length), ...island }];
  const { kind, mass, parts } = it.look;
  const facts = { kind, position: list(it.position, 3), rotation: list(it.rotation, 3), velocity: list(it.velocity, 2), ...island };
  if (mass) facts.mass = `${Number(mass.toPrecision(4))} kg`;
  facts.shapes = [...new Set(parts.map((part) => part.shape + (part.sensor ? " sensor" : "")))].join(", ") || "none";
  return [`${kind === "agent" ? "Agent" : "Body"} ${it.id}`, facts];
}

class Player {
  camera = new Camera();
  /** In frames from the first. It has a fraction during play. */
  time = 0;
  playing = false;
  /** @type {?string} */
  chosen = null;
  /** The place of the sample that is unpacked. */
  unpacked = -1;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** The place of the last sample at or before the present frame. @returns {number} */
  place() {
    return film.samples.findLastIndex(([offset]) => offset <= this.time);
  }

  /** @param {number} time @param {boolean} [playing] */
  go(time, playing = false) {
    Object.assign(this, { time: Math.min(Math.max(time, 0), lastOffset), playing, ticked: performance.now() });
    this.refresh();
  }

  /** @param {number} way 1 or -1 */
  step(way) {
    const between = way < 0 && film.samples[this.place()][0] < Math.floor(this.time);
    this.go(film.samples[this.place() + (between ? 0 : way)]?.[0] ?? this.time);
  }

  toggle() {
    this.go(this.time < lastOffset ? this.time : 0, !this.playing);
  }

  fit() {
    this.camera.fit(this.stage.spheres(this.sample), ui.canvas.clientWidth / ui.canvas.clientHeight);
    this.refresh(true);
  }

  /** @param {number} x @param {number} y */
  pick(x, y) {
    const number = this.stage.painter.pick(this.camera, x, y);
    this.chosen = [null, ...this.sample.things, ...this.sample.sets][number]?.id ?? null;
    this.refresh(true);
  }

  /** Asks for a new picture. @param {boolean} [restage] Whether instances change as well. */
  refresh(restage = false) {
    this.stale ||= restage;
    this.wanted = true;
    if (document.body.ariaBusy === "true") return;
    document.body.ariaBusy = "true";
    requestAnimationFrame(() => this.#show().catch(fail));
  }

  /** One runs at a time, so a slow machine skips frames and never queues them. */
  async #show() {
    this.wanted = false;
    if (this.playing) {
      const now = performance.now();
      this.time = Math.min(this.time + ((now - this.ticked) / 1000) * film.hz * ui.pace.value, lastOffset);
      Object.assign(this, { ticked: now, playing: this.time < lastOffset });
    }
    const [offset, place] = [Math.floor(this.time), this.place()];
    if (place !== this.unpacked) {
      Object.assign(this, { sample: await unpackSample(film.samples[place][1]), unpacked: place, stale: true });
    }
    if (this.stale) {
      this.stale = false;
      this.stage.set(this.sample, { scheme: ui.colour.value, chosen: this.chosen, origin: this.camera.target, xray: ui.xray.checked });
      this.#writeSample();
    }
    this.stage.painter.paint(this.camera);
    this.#writeFrame(offset, film.samples[place][0]);
    document.body.ariaBusy = "false";
    if (this.playing || this.wanted) this.refresh();
  }

  /** @param {number} offset @param {number} drawn */
  #writeFrame(offset, drawn) {
    if (!this.wanted) ui.scrub.value = film.first + offset;
    if (document.activeElement !== ui.frame) ui.frame.value = film.first + offset;
    ui.hash.textContent = film.hashes.slice(16 * offset, 16 * offset + 16);
    ui.drawn.textContent = film.samples.length <= lastOffset ? `showing frame ${film.first + drawn}` : "";
    ui.play.textContent = this.playing ? "Pause" : "Play";
  }

  #writeSample() {
    ui.counts.textContent = describeCounts(this.sample);
    const key = ([label, colour]) => {
      const swatch = element("i");
      swatch.style.background = `rgb(${colour.map((part) => 255 * part)})`;
      return element("span", swatch, label);
    };
    ui.legend.replaceChildren(...SCHEMES[ui.colour.value].legend.map(key));
    ui.inspector.hidden = this.chosen === null;
    const it = [...this.sample.things, ...this.sample.sets].find(({ id }) => id === this.chosen);
    const [subject, facts] = it ? describe(it) : [`${this.chosen} is not in this frame`, {}];
    ui.subject.textContent = subject;
    ui.facts.replaceChildren(...Object.entries(facts).flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
  }
}

/** @param {Error} error */
function fail(error) {
  ui.problem.textContent = `Cannot draw this: ${error.message}`;
  ui.problem.hidden = false;
}

async function start() {
  document.title = `${film.name} · Isostep`;
  ui.name.textContent = film.name;
  for (const input of [ui.scrub, ui.frame]) Object.assign(input, { min: film.first, max: film.first + lastOffset, value: film.first });
  const player = new Player(new Stage(new Painter(ui.canvas), await Promise.all(film.meshes.map(unpackMesh))));
  player.sample = await unpackSample(film.samples[0][1]);
  // Where things start and where they end, so that a fall stays in view.
  const ends = [player.sample, await unpackSample(film.samples.at(-1)[1])];
  player.camera.fit(ends.flatMap((sample) => player.stage.spheres(sample)), ui.canvas.clientWidth / ui.canvas.clientHeight);

  player.camera.listen(ui.canvas, () => player.refresh(), (x, y) => player.pick(x, y));
  ui.canvas.addEventListener("webglcontextlost", () => fail(new Error("the browser took the GPU away; reload the page")));
  ui.play.onclick = () => player.toggle();
  ui.back.onclick = () => player.step(-1);
  ui.forward.onclick = () => player.step(1);
  ui.fit.onclick = () => player.fit();
  ui.scrub.oninput = () => player.go(ui.scrub.value - film.first);
  ui.frame.onchange = () => {
    player.go(Math.floor(ui.frame.value) - film.first);
    ui.frame.value = film.first + player.time;
  };
  ui.colour.onchange = ui.xray.onchange = () => player.refresh(true);
  document.onkeydown = (event) => {
    const button = { " ": ui.play, ArrowLeft: ui.back, ArrowRight: ui.forward, f: ui.fit }[event.key];
    const taken = event.target.matches(event.key === " " ? "button, select, #xray" : "input, select");
    if (!button || taken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    button.click();
  };
  new ResizeObserver(() => player.refresh()).observe(ui.canvas);
  player.refresh(true);
}

start().catch(fail);
