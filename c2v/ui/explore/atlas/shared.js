// Which part of a map from 0 to 1 a canvas shows. A mouse, fingers and flights move it.
const WHOLE = { x: 0.5, y: 0.5, zoom: 0.92 }; // x and y are the middle of the view
const CLOSEST = 80;
const FLIGHT_MS = 600;
const REACH = 12; // pixels: a click takes a word within it, and a press that goes past it is a drag

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

class Viewport {
  view = WHOLE;
  fingers = new Map();

  constructor(canvas, onMove) {
    Object.assign(this, { canvas, onMove });
    canvas.onwheel = (event) => {
      event.preventDefault();
      const isPinch = event.ctrlKey; // on a touchpad
      this.move(event, event, Math.exp(-event.deltaY / (isPinch ? 100 : 400)));
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.fingers.set(event.pointerId, event);
      this.travel = 0;
    };
    canvas.onpointermove = (event) => this.fingers.has(event.pointerId) && this.slide(event);
    canvas.onlostpointercapture = (event) => this.fingers.delete(event.pointerId);
  }

  // One finger drags. With two, the map zooms around the one that stays.
  slide(event) {
    const last = this.fingers.get(event.pointerId);
    const other = [...this.fingers.values()].find((finger) => finger !== last);
    this.fingers.set(event.pointerId, event);
    this.travel += apart(last, event);
    if (other) this.move(other, other, apart(event, other) / (apart(last, other) || 1));
    else this.move(last, event, 1);
  }

  // Zoom, and bring what was under one pointer under another.
  move(from, to, factor) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const zoom = clamp(this.view.zoom * factor, WHOLE.zoom, CLOSEST);
    const along = (axis, start, size) => {
      const fromMiddle = (pointer) => (pointer[axis] - start) / size - 0.5;
      const held = this.view[axis] + fromMiddle(from) / this.view.zoom;
      return clamp(held - fromMiddle(to) / zoom, 0, 1);
    };
    this.view = { x: along("x", left, width), y: along("y", top, height), zoom };
    cancelAnimationFrame(this.flight);
    this.onMove();
  }

  fly(goal, from = this.view, start = performance.now()) {
    const to = { ...from, ...goal };
    const done = Math.sin((Math.PI / 2) * Math.min((performance.now() - start) / FLIGHT_MS, 1));
    const mix = (one, other) => one + (other - one) * done;
    const zoom = 1 / mix(1 / from.zoom, 1 / clamp(to.zoom, WHOLE.zoom, CLOSEST));
    this.view = { x: mix(from.x, to.x), y: mix(from.y, to.y), zoom };
    cancelAnimationFrame(this.flight);
    if (done < 1) this.flight = requestAnimationFrame(() => this.fly(to, from, start));
    this.onMove();
  }
}
