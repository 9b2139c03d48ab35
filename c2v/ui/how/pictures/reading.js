// The paper's figure: two LSTMs, the combiner, the context, and the words that fit it.

const NUMBERS_IN_A_CELL = 7;
const SVG = "http://www.w3.org/2000/svg";

// A vector's first numbers, as bars that rise or fall from a middle line. The largest fills it.
function vector(numbers) {
  const bars = div("vector", ...numbers.map(() => el("i", "")));
  bars.update = (values) => {
    const largest = Math.max(...values.map(Math.abs)) || 1;
    values.forEach((value, index) => (bars.children[index].style.scale = `1 ${value / largest}`));
  };
  bars.update(numbers);
  return bars;
}

// One LSTM: a cell under each word that it reads, and the state that it hands on.
function reader(side, { title, words, states }, note) {
  const cells = states.map((state) => div("cell", vector(state.slice(0, NUMBERS_IN_A_CELL))));
  const units = words.map((word, index) => div("unit", div("token", word), cells[index]));
  const numbers = vector(states[0]);
  const state = div(`state ${side}`, el("b", "", title), numbers, div("label", note));
  const show = (read) => {
    units.forEach((unit, index) => {
      unit.classList.toggle("read", index <= read);
      unit.classList.toggle("current", index === read);
    });
    numbers.update(states[read]);
  };
  const inReadingOrder = side === "left" ? units : units.toReversed();
  units[0].classList.add("first");
  units.at(-1).classList.add("last");
  return { side, row: div(`reader ${side}`, ...inReadingOrder), state, show };
}

function wire(svg, className, path) {
  const line = document.createElementNS(SVG, "path");
  line.setAttribute("class", className);
  line.setAttribute("d", path);
  svg.append(line);
}

function draw(root, data) {
  const left = reader("left", data.left, data.state_note);
  const right = reader("right", data.right, data.state_note);
  const guess = div("guess");
  const sentence = div("sentence", left.row, guess, right.row);
  const numbers = vector(data.steps[0].context);
  const context = div("state context", el("b", "", "Context vector"), numbers, div("label", data.context_note));
  const states = div("states", left.state, right.state);
  const network = div("network", states, div("combiner", data.combiner), context);
  const answers = ranking(data.steps[0].answers.length);
  const nearest = div("nearest", div("heading", "Words that fit this context"), answers);
  const wires = document.createElementNS(SVG, "svg");
  const stage = div("stage", wires, sentence, network, nearest);

  function drawWires() {
    const origin = stage.getBoundingClientRect();
    const box = (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return new DOMRect(x - origin.x, y - origin.y, width, height);
    };
    wires.replaceChildren();
    for (const { side, row, state } of [left, right]) {
      const from = box(row.querySelector(".current .cell"));
      const to = box(state);
      const x0 = from.x + from.width / 2;
      const x1 = to.x + to.width / 2;
      const y0 = box(sentence).bottom;
      const bend = (y0 + to.top) / 2;
      const tip = `m-5 -7l5 7l5 -7`;
      wire(wires, side, `M${x0} ${from.bottom}V${y0}C${x0} ${bend} ${x1} ${bend - 8} ${x1} ${to.top - 6}v6${tip}`);
    }
    const from = box(context);
    const to = box(nearest);
    const beside = to.left > from.right;
    const across = `M${from.right} ${from.y + from.height / 2}H${to.left}m-7 -5l7 5l-7 5`;
    const down = `M${from.x + from.width / 2} ${from.bottom}V${to.top}m-5 -7l5 7l5 -7`;
    wire(wires, "", beside ? across : down);
  }

  // The largest size that fits one line, or else a small one in several lines.
  function fit() {
    for (const size of ["roomy", "tight", "wrapped"]) {
      sentence.className = `sentence ${size}`;
      if (sentence.scrollWidth <= sentence.clientWidth) break;
    }
    drawWires();
  }

  function show(index) {
    const step = data.steps[index];
    left.show(step.left);
    right.show(step.right);
    numbers.update(step.context);
    answers.update(step.answers);
    guess.replaceChildren(div("word", step.guess));
    drawWires();
    const count = `${index} of ${data.steps.length - 1} read: `;
    return [count, el("b", "left", step.before), " ___ ", el("b", "right", step.after)];
  }

  const last = data.steps.length - 1;
  root.replaceChildren(player({ label: "Words read", last, start: last, show, pause: () => 1100 }), stage);
  root.observer?.disconnect();
  root.observer = new ResizeObserver(() => requestAnimationFrame(fit));
  root.observer.observe(stage);
  fit();
}
