// @ts-check
// Replays the solutions on the page. What is drawn depends only on the time, counted in acts:
// the action of each move, and each run of its effects.
"use strict";

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {[sprite: number, x: number, y: number]} Place
 * @typedef {[
 *   passages: [from: Place | null, to: Place | null, by: Point][],
 *   legs: Point[],
 *   turn: [pivot: Point, degrees: number] | null,
 *   lit: string,
 *   trail: string,
 *   marks: [layer: number, path: string][],
 * ]} Act
 */

/** In milliseconds: one act at its slowest, and a whole solution at most. */
const MOVE_TIME = 520;
const WHOLE_TIME = 45000;
const ICONS = { Play: "M7 4v16l13-8z", Pause: "M6 5h4v14H6zM14 5h4v14h-4z" };

/** @type {(selector: string, within?: ParentNode) => any} */
const one = (selector, within = document) => within.querySelector(selector);
/** @type {(selector: string, within?: ParentNode) => any[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** @type {(element: Element, attributes: Record<string, string | number>) => void} */
function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
}

/**
 * The point that lies a share of the way along some legs.
 * @type {(start: Point, legs: Point[], share: number) => Point}
 */
function along([x, y], legs, share) {
  let left = share * legs.reduce((sum, leg) => sum + Math.hypot(...leg), 0);
  for (const [across, down] of legs) {
    const length = Math.hypot(across, down);
    const part = length && Math.min(1, left / length);
    [x, y, left] = [x + part * across, y + part * down, left - part * length];
  }
  return [x, y];
}

/** One solution and its drawing. */
class Replay {
  /** @param {HTMLElement} section */
  constructor(section) {
    /** @type {Act[]} */
    this.acts = JSON.parse(section.dataset.moves ?? "[]");
    this.section = section;
    this.sprites = all(".sprite", section);
    this.layers = all(".mark", section);
    this.items = all("li", section);
    this.trails = all(".trail path", section);
    /** @type {(string | null)[]} */
    this.firstPlaces = this.sprites.map((sprite) =>
      sprite.hasAttribute("display") ? null : sprite.firstChild.getAttribute("transform"));
    this.firstMarks = this.layers.map((layer) => layer.getAttribute("d"));
    /** The time at the start, and at the end of each move. */
    this.ends = [...this.items.keys()].filter((index) => !this.items[index + 1]?.matches(".effect"));
    if (this.ends.length === 0) this.ends = [0];
    const wrapped = one(".wrapped", section);
    /** @type {Point | null} */
    this.period = wrapped && [wrapped.width.baseVal.value, wrapped.height.baseVal.value];
    if (this.period) this.echo(one(".sprites", section), this.period);
  }

  /**
   * Repeats the pieces all round a wrapped board, so that one comes in as it goes out.
   * @param {Element} sprites
   * @param {Point} period
   */
  echo(sprites, [width, height]) {
    sprites.id = `sprites${replays.size}`;
    for (const [x, y] of [[-width, 0], [0, -height], [-width, -height]]) {
      const copy = document.createElementNS(sprites.namespaceURI, "use");
      set(copy, { href: `#${sprites.id}`, x, y });
      sprites.after(copy);
    }
  }

  /**
   * The number of the move that is under way, or has just ended.
   * @param {number} time
   */
  moveAt(time) {
    return this.ends.findIndex((end) => end >= time);
  }

  /** @param {number} time */
  draw(time) {
    if (this.trails.length === 0) return;
    const done = Math.floor(time);
    const share = (1 - Math.cos(Math.PI * (time - done))) / 2;
    const [places, marks] = [[...this.firstPlaces], [...this.firstMarks]];
    let trail = "";
    for (const [passages, , , , line, changes] of this.acts.slice(0, done)) {
      for (const [from, to] of passages) {
        if (from) places[from[0]] = null;
        if (to) places[to[0]] = `translate(${to[1]} ${to[2]})`;
      }
      for (const [layer, path] of changes) marks[layer] = path;
      trail += line;
    }
    const move = this.acts[Math.ceil(time) - 1];
    const isMoving = time > done;
    const fades = isMoving ? this.interpolate(move, share, places) : new Map();
    this.sprites.forEach((sprite, index) => {
      set(sprite, { display: places[index] ? "inline" : "none", opacity: fades.get(index) ?? 1 });
      set(sprite.firstChild, { transform: places[index] ?? "" });
    });
    this.layers.forEach((layer, index) => set(layer, { d: marks[index] }));
    set(this.trails[0], { d: trail });
    set(this.trails[1], { d: isMoving ? move[4] : "", "stroke-dasharray": `${share} 2` });
    set(one(".lit", this.section), { d: move?.[3] ?? "" });
    const [cx, cy] = move?.[2]?.[0] ?? [0, 0];
    set(one(".pivot", this.section), { cx, cy, display: move?.[2] ? "inline" : "none" });
  }

  /**
   * Puts the pieces of an act part of the way through it. Gives the opacity of those that fade.
   * @param {Act} act
   * @param {number} share
   * @param {(string | null)[]} places
   * @returns {Map<number, number>}
   */
  interpolate([passages, legs, turn], share, places) {
    const fades = new Map();
    for (const [from, to, by] of passages) {
      if (from && turn) {
        places[from[0]] = `rotate(${share * turn[1]} ${turn[0].join(" ")}) ${places[from[0]]}`;
      } else if (from && to && from[0] === to[0]) {
        const point = along([from[1], from[2]], legs.length ? legs : [by], share);
        const sides = this.period;
        const within = sides ? point.map((at, axis) => ((at % sides[axis]) + sides[axis]) % sides[axis]) : point;
        places[from[0]] = `translate(${within.join(" ")})`;
      } else {
        if (from) fades.set(from[0], 1 - share);
        if (to) fades.set(to[0], share);
        if (to) places[to[0]] = `translate(${to[1]} ${to[2]})`;
      }
    }
    return fades;
  }
}

const sections = all("section");
const [choice, controls, scrubber] = ["#choice", "#controls", "#scrubber"].map((id) => one(id));
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {Map<number, Replay>} */
const replays = new Map();
/** @type {Replay} */
let replay;
/** The time that is drawn, and the whole number of acts that it is heading for. */
let [time, target] = [0, 0];
let [isPlaying, frame] = [false, 0];

function show() {
  const [number, move] = [Math.ceil(time), replay.moveAt(time)];
  replay.draw(prefersStill.matches ? number : time);
  const name = isPlaying ? "Pause" : "Play";
  set(one("#play"), { title: name, "aria-label": name });
  set(one("#play path"), { d: ICONS[name] });
  scrubber.value = move;
  one("#counter").textContent = `${move} / ${replay.ends.length - 1}`;
  const item = replay.items[number];
  if (!item || item.hasAttribute("aria-current")) return;
  one("[aria-current]", replay.section)?.removeAttribute("aria-current");
  set(item, { "aria-current": "step" });
  item.parentNode.scrollTop = item.offsetTop - item.parentNode.clientHeight / 2;
  const cause = item.matches(".effect") && replay.items[replay.ends[move - 1] + 1].textContent;
  one("figcaption", replay.section).textContent = [cause, item.textContent, item.dataset.vars].filter(Boolean).join(" · ");
}

/** @type {(number: number, how: "jump" | "step" | "play") => void} */
function goTo(number, how) {
  cancelAnimationFrame(frame);
  target = Math.max(0, Math.min(replay.acts.length, number));
  isPlaying = how === "play";
  // A key that is held down must not leave the drawing behind.
  const [move, { ends }] = [replay.moveAt(target), replay];
  if (how === "step") time = Math.max(ends[move - 1] ?? 0, Math.min(ends[move + 1] ?? ends[move], time));
  if (how === "jump") time = target;
  const pace = isPlaying ? Math.min(MOVE_TIME, WHOLE_TIME / replay.acts.length) : MOVE_TIME / 2;
  let before = performance.now();
  const advance = () => {
    const stride = (performance.now() - before) / pace;
    before = performance.now();
    time = time < target ? Math.min(target, time + stride) : Math.max(target, time - stride);
    if (time === target) isPlaying = false;
    else frame = requestAnimationFrame(advance);
    show();
  };
  advance();
}

/** @param {number} by */
function step(by) {
  if (replay.acts.length === 0) choose(choice.selectedIndex + by);
  else {
    const now = isPlaying ? Math.round(time) : target;
    goTo((by > 0 ? replay.ends.find((end) => end > now) : replay.ends.findLast((end) => end < now)) ?? now, "step");
  }
}

function togglePlay() {
  if (isPlaying) return goTo(Math.ceil(time), "step");
  if (time === replay.acts.length) time = 0;
  goTo(replay.acts.length, "play");
}

/** @param {number} index */
function choose(index) {
  if (!sections[index]) return;
  replay = replays.get(index) ?? new Replay(sections[index]);
  replays.set(index, replay);
  sections.forEach((section, other) => (section.hidden = other !== index));
  choice.selectedIndex = index;
  one("#previous").disabled = index === 0;
  one("#next").disabled = index === sections.length - 1;
  one("figure", replay.section).append(controls);
  controls.hidden = replay.acts.length === 0;
  scrubber.max = replay.ends.length - 1;
  goTo(0, "jump");
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  ArrowUp: () => choose(choice.selectedIndex - 1),
  ArrowDown: () => choose(choice.selectedIndex + 1),
  Home: () => goTo(0, "jump"),
  End: () => goTo(Infinity, "jump"),
  " ": togglePlay,
};

document.addEventListener("keydown", (event) => {
  const isForControl = event.target === choice || (event.key === " " && event.target instanceof HTMLButtonElement);
  const scrolls = sections.length === 1 && ["ArrowUp", "ArrowDown"].includes(event.key);
  if (!KEYS[event.key] || isForControl || scrolls || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
one("main").addEventListener("click", (/** @type {any} */ event) => {
  const number = replay.items.indexOf(event.target.closest("li"));
  if (number >= 0) goTo(replay.items[number].matches(".effect") ? number : replay.ends[replay.moveAt(number)], "step");
});
one("#back").onclick = KEYS.ArrowLeft;
one("#forward").onclick = KEYS.ArrowRight;
one("#play").onclick = togglePlay;
one("#previous").onclick = KEYS.ArrowUp;
one("#next").onclick = KEYS.ArrowDown;
scrubber.oninput = () => goTo(replay.ends[scrubber.value], "jump");
choice.onchange = () => choose(choice.selectedIndex);

for (const section of sections) choice.add(new Option(section.dataset.name));
one("#chooser").hidden = sections.length < 2;
choose(0);
