// The atlas, on a canvas that needs no GPU. One mount brings the ground, and another the lights.
const PALETTES = {
  light: { sea: "#E4EEF6", land: "#FDFBF4", hill: "#B08D4C1A", dot: "#6B5B3E66", name: "#5E5341" },
  dark: { sea: "#090D13", land: "#17202D", hill: "#7F9CC712", dot: "#A9BCD659", name: "#B4C1D3" },
};
const CLOSE = 9; // the zoom at which a flight to a word ends, and every word may have its name
const LINE = 14;
const HTML = `<canvas role="img" aria-label="A map of the model's words"></canvas>
  <nav>
    <button aria-label="Zoom in">+</button>
    <button aria-label="Zoom out">−</button>
    <button aria-label="Whole map">⌂</button>
  </nav>
  <figcaption><label>Replay<input type="range" min="1"></label><p></p><p></p><p></p></figcaption>`;

const page = (window.c2vAtlas ??= {}); // the last lights, and the atlas that shows them

class Atlas {
  names = []; // the boxes of those on the canvas
  places = []; // of all the words, in pixels

  constructor(parent) {
    const figure = add(parent, "figure");
    figure.innerHTML = HTML;
    const parts = figure.querySelectorAll("canvas, button, input, p");
    const [canvas, closer, further, whole, slider, ...captions] = parts;
    const redraw = () => (this.frame ??= requestAnimationFrame(() => this.draw()));
    const port = new Viewport(canvas, redraw);
    Object.assign(this, { canvas, slider, captions, port, redraw, pen: canvas.getContext("2d") });
    closer.onclick = () => port.fly({ zoom: port.view.zoom * 2 });
    further.onclick = () => port.fly({ zoom: port.view.zoom / 2 });
    whole.onclick = () => port.fly(WHOLE);
    canvas.onpointerup = (event) => {
      if (event.button || port.travel > REACH) return;
      this.clicked = this.under(event);
      this.send(this.ground.words[this.clicked] ?? "");
    };
    slider.oninput = document.fonts.onloadingdone = redraw;
    new ResizeObserver(redraw).observe(canvas);
  }

  // A new sentence is shown whole, and a word that was not clicked is flown to.
  update() {
    if (page.model !== this.model) return; // the other mount is still to come
    const texts = String(page.sentences.map(({ steps }) => steps.at(-1)?.read));
    const max = Math.max(1, ...page.sentences.map(({ steps }) => steps.length));
    if (texts !== this.texts) Object.assign(this.slider, { max, value: max });
    const [found] = page.found;
    const [x, y] = this.ground.points[found] ?? [];
    if (x >= 0 && found !== this.found && found !== this.clicked) this.port.fly({ x, y, zoom: CLOSE });
    if (found !== this.found) this.clicked = null;
    Object.assign(this, { texts, found });
    this.redraw();
  }

  // The row of the word whose name or dot is under a pointer.
  under({ offsetX: x, offsetY: y }) {
    const named = this.names.find((name) => touch(name, { x, y, wide: 0, tall: 0 }));
    const distances = this.places.map((place) => apart(place, { x, y }));
    const least = Math.min(...distances, REACH);
    return named?.row ?? distances.indexOf(least);
  }

  draw() {
    this.frame = null;
    if (page.model !== this.model) return;
    const { canvas, pen, slider } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    const { x: left, y: top, zoom } = this.port.view;
    const style = getComputedStyle(canvas);
    this.theme = (name) => style.getPropertyValue(`--st-${name}`);
    this.palette = PALETTES[style.colorScheme] ?? PALETTES.light;
    this.place = ([x, y]) => ({
      x: width * (0.5 + (x - left) * zoom),
      y: height * (0.5 + (y - top) * zoom),
    });
    this.isSeen = ({ x, y }) => x > 0 && x < width && y > 0 && y < height;
    this.places = this.ground.points.map(this.place);
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    pen.scale(devicePixelRatio, devicePixelRatio);
    const lights = page.sentences.map(({ colour, steps }, index) => {
      const { read = "", lit = [] } = steps[slider.value - 1] ?? steps.at(-1) ?? {};
      const ink = this.theme(`${colour}-text-color`);
      Object.assign(this.captions[index], { textContent: read }).style.color = ink;
      return { lit, ink, fill: this.theme(`${colour}-color`) };
    });
    this.drawGround(zoom);
    this.drawLights(lights, zoom);
    this.drawNames(lights, zoom);
  }

  drawGround(zoom) {
    const { canvas, pen, palette } = this;
    canvas.style.background = palette.sea;
    for (const [level, rings] of this.ground.contours.entries()) {
      pen.beginPath();
      for (const ring of rings.map((points) => points.map(this.place))) {
        pen.moveTo(ring[0].x, ring[0].y);
        for (const { x, y } of ring) pen.lineTo(x, y);
      }
      pen.fillStyle = level ? palette.hill : palette.land;
      pen.fill("evenodd");
    }
    const size = Math.min(1.1 * Math.sqrt(zoom), 3);
    pen.fillStyle = palette.dot;
    for (const { x, y } of this.places.filter(this.isSeen)) pen.fillRect(x - 1, y - 1, size, size);
  }

  drawLights(lights, zoom) {
    const { pen } = this;
    const disc = (row, radius, fillStyle, globalAlpha) => {
      Object.assign(pen, { fillStyle, globalAlpha }).beginPath();
      pen.arc(this.places[row].x, this.places[row].y, radius, 0, 2 * Math.PI);
      pen.fill();
    };
    for (const { lit, fill } of lights) {
      for (const [row, probability] of lit) {
        const radius = 45 * Math.sqrt(probability) * zoom ** 0.25;
        disc(row, radius + 6, fill, 0.08); // its glow
        disc(row, radius, fill, 0.65);
      }
    }
    const ink = this.theme("text-color");
    for (const [rank, row] of page.found.entries()) disc(row, rank ? 3 : 5, ink, 1);
  }

  // Names keep their size at every zoom. The most wanted come first, and get the room.
  drawNames(lights, zoom) {
    const { pen, places, palette, theme } = this;
    const nameWords = (rows, font, fillStyle) => {
      Object.assign(pen, { font: `${font} ${theme("font")}`, fillStyle });
      for (const row of rows.filter((row) => this.isSeen(places[row]))) {
        const { x, y } = places[row];
        const lines = [this.ground.words[row]];
        for (const aside of [-10, 10]) this.write(lines, x, y + aside, row);
      }
    };
    this.names = [];
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", globalAlpha: 1 });
    Object.assign(pen, { strokeStyle: palette.land, lineWidth: 3, lineJoin: "round" });
    nameWords(page.found, "600 15px", theme("text-color"));
    for (const { lit, ink } of lights) {
      nameWords(lit.map(([row]) => row).slice(0, 12 * zoom ** 2), "600 14px", ink);
    }
    pen.font = `italic ${zoom < 2 ? 13 : 16}px ${theme("heading-font")}`;
    pen.fillStyle = palette.name;
    for (const [lines, point] of this.ground.regions) {
      const place = this.place(point);
      if (this.isSeen(place)) this.write(lines, place.x, place.y);
    }
    const common = zoom < 1.5 ? 0 : places.length * (zoom / CLOSE) ** 2;
    nameWords([...places.keys()].slice(0, common), "13px", theme("text-color"));
  }

  // Write a name, unless its word has one, or it would touch an earlier one.
  write(lines, wanted, y, row) {
    const { pen, canvas } = this;
    const wide = Math.max(...lines.map((line) => pen.measureText(line).width)) / 2 + 3;
    const x = clamp(wanted, wide, canvas.clientWidth - wide);
    const name = { x, y, wide, tall: (lines.length * LINE) / 2 + 1, row };
    if (this.names.some((other) => touch(name, other) || (row >= 0 && other.row === row))) return;
    for (const [index, line] of lines.entries()) {
      const lineY = y + (index - (lines.length - 1) / 2) * LINE;
      pen.strokeText(line, x, lineY);
      pen.fillText(line, x, lineY);
    }
    this.names.push(name);
  }
}

// Each box has its middle, and half of its width and of its height.
function touch(one, other) {
  const isAcross = Math.abs(one.x - other.x) < one.wide + other.wide;
  return isAcross && Math.abs(one.y - other.y) < one.tall + other.tall;
}

function mounted({ data, parentElement, setTriggerValue }) {
  if (data.ground) {
    const atlas = (page.atlas = parentElement.atlas ??= new Atlas(parentElement));
    if (atlas.model !== data.model) atlas.ground = JSON.parse(data.ground);
    atlas.model = data.model;
    atlas.send = (word) => setTriggerValue("clicked", word);
  } else Object.assign(page, data);
  page.atlas?.update();
}
