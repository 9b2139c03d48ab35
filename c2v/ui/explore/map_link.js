// Links the Plotly chart beside it to the page: it sends clicks and lassos, and paints the selection.
const DULL = "rgba(140, 140, 140, 0.25)";
const FOCUS_SCALE = 1.9;
const MOUSE_REACH = 12; // pixels from a point within which a click takes it
const FINGER_REACH = 24;
const DRAG = 6; // pixels past which a press is a drag
const PICK_MS = 120; // that a 3-D scene may take to find the point under a finger

const links = new WeakMap();
// The last zoom or rotation. It outlasts a link, which is made anew when the page's layout shifts.
const last = (window.c2vMapView ??= {});

function mounted({ data, parentElement, setTriggerValue }) {
  if (!links.has(parentElement)) {
    links.set(parentElement, new Link(parentElement.host.closest(".st-key-map")));
  }
  const link = links.get(parentElement);
  link.data = data;
  link.send = (rows) => setTriggerValue("clicked", { points: data.points, rows });
  link.update();
}

class Link {
  constructor(box) {
    this.box = box;
    new MutationObserver(() => this.update()).observe(box, { childList: true, subtree: true });
    // The wheel scrolls the page. With Ctrl, which is also how a pinch arrives, it zooms.
    const scroll = (event) => event.ctrlKey || event.metaKey || event.stopPropagation();
    box.addEventListener("wheel", scroll, { capture: true, passive: true });
    box.addEventListener("pointerdown", (event) => this.pressed(event), { capture: true });
  }

  // Streamlit makes a new chart for each new figure. A moment later it draws a copy of the figure
  // over that, with neither the zoom nor the paint, so both are put back on any new layout or traces.
  update() {
    const chart = this.box.querySelector(".js-plotly-plot");
    if (!chart?.on || chart.layout?.meta?.points !== this.data.points) return;
    if (chart !== this.chart) this.adopt(chart);
    if (chart.layout !== this.layout) {
      this.layout = chart.layout;
      this.restore();
    }
    const wanted = JSON.stringify(this.data);
    if (this.painted !== wanted || chart.data !== this.traces) {
      this.painted = wanted;
      this.traces = chart.data;
      this.paint();
    }
  }

  adopt(chart) {
    this.chart = chart;
    chart.on("plotly_react", () => this.update());
    chart.on("plotly_relayout", (changes) => this.remember(changes));
    chart.on("plotly_relayouting", (changes) => this.isSolid() && this.remember(changes));
    chart.on("plotly_hover", ({ points }) => (this.hovered = points[0].customdata));
    chart.on("plotly_unhover", () => (this.hovered = undefined));
    chart.on("plotly_selected", (event) => event?.lassoPoints && this.lassoed(event.points));
  }

  restore() {
    if (last.view?.points !== this.data.points) return;
    Plotly.relayout(this.chart, structuredClone(last.view.layout));
  }

  remember(changes) {
    const { xaxis, yaxis, scene, meta } = this.chart.layout;
    const isTurned = Object.keys(changes).some((name) => name.startsWith("scene.camera"));
    if (this.isSolid() && !isTurned) return;
    const layout = this.isSolid()
      ? { "scene.camera": changes["scene.camera"] ?? scene.camera }
      : { "xaxis.range": xaxis.range, "yaxis.range": yaxis.range };
    last.view = structuredClone({ points: meta.points, layout });
  }

  isSolid() {
    return this.chart.data[0].type === "scatter3d";
  }

  groups() {
    return this.chart.data.filter((trace) => trace.customdata);
  }

  async paint() {
    const { chart, data } = this;
    const bright = new Set(data.bright);
    const colours = ({ customdata, meta }) =>
      bright.size ? customdata.map((row) => (bright.has(row) ? meta.colour : DULL)) : meta.colour;
    const sizes = ({ customdata, meta }) =>
      meta.sizes.map((size, place) => (customdata[place] === data.focus ? FOCUS_SCALE * size : size));
    // Plotly takes a value for each trace, and leaves a trace alone where that is undefined.
    const each = (value) => chart.data.map((trace) => (trace.customdata ? value(trace) : undefined));
    const changes = { "marker.color": each(colours), "marker.size": each(sizes) };
    for (const [name, values] of Object.entries(data.labels)) {
      changes[name] = chart.data.map((trace) => (trace.meta === "labels" ? values : undefined));
    }
    const isPlain = !bright.size && this.groups().every((trace) => !Array.isArray(trace.marker.color));
    // A scene's layout can lag behind its camera, so the remembered one goes with the paint.
    const isTurned = this.isSolid() && last.view?.points === data.points;
    if (!isPlain) await Plotly.update(chart, changes, isTurned ? structuredClone(last.view.layout) : {});
    chart.dataset.bright = bright.size;
  }

  lassoed(points) {
    this.send(points.map((point) => point.customdata).filter(Number.isInteger));
    // Once Plotly has finished with the drag, take away its outline and its own dimming.
    setTimeout(() => Plotly.update(this.chart, { selectedpoints: null }, { selections: [] }));
  }

  pressed(down) {
    if (!this.chart || down.button || down.target.closest(".modebar")) return;
    let dragged = false;
    const moved = (event) =>
      (dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG);
    const ended = new AbortController();
    const released = (event) => {
      ended.abort();
      if (event.type === "pointerup" && !moved(event)) this.clicked(event);
    };
    // On the document, since Plotly covers the page during a press.
    const options = { capture: true, signal: ended.signal };
    document.addEventListener("pointermove", moved, options);
    document.addEventListener("pointerup", released, options);
    document.addEventListener("pointercancel", released, options);
  }

  clicked(event) {
    const send = (row) => this.send(row === undefined ? [] : [row]);
    if (this.isSolid()) setTimeout(() => send(this.hovered), PICK_MS);
    else send(this.nearest(event));
  }

  // By the place of the press, since a finger does not hover first.
  nearest({ clientX, clientY, pointerType }) {
    const area = this.chart.querySelector(".nsewdrag").getBoundingClientRect();
    const share = (value, [low, high]) => (value - low) / (high - low);
    let least = pointerType === "mouse" ? MOUSE_REACH : FINGER_REACH;
    let found;
    for (const { x, y, customdata } of this.groups()) {
      customdata.forEach((row, place) => {
        const left = area.left + area.width * share(x[place], this.chart.layout.xaxis.range);
        const top = area.bottom - area.height * share(y[place], this.chart.layout.yaxis.range);
        const distance = Math.hypot(left - clientX, top - clientY);
        if (distance < least) [least, found] = [distance, row];
      });
    }
    return found;
  }
}
