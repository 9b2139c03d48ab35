// What the four pictures share. Python gives every number; a picture only draws them.
// Words go in as text nodes, so markup stays text. Each picture's own file defines draw().

function el(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

const div = (className, ...children) => el("div", className, ...children);
const percent = (share) => `${100 * share}%`;

function button(text, label, onClick) {
  const element = el("button", "", text);
  element.ariaLabel = label;
  element.title = label;
  element.onclick = onClick;
  return element;
}

// A scrubber over the steps 0 to `last`. It lives in the browser, since a native slider reports
// only when it is let go. `show(step)` draws a step, and returns the sentence that describes it.
function player({ label, last, start, show, pause }) {
  const slider = Object.assign(el("input", ""), { type: "range", max: last, ariaLabel: label });
  const status = div("status");
  status.role = "status";
  let timer = null;

  function go(step) {
    slider.value = step;
    status.replaceChildren(...show(slider.valueAsNumber));
  }
  function stop() {
    clearTimeout(timer);
    timer = null;
    play.textContent = "Play";
  }
  function run(step) {
    go(step);
    if (step >= last || !slider.isConnected) return stop();
    timer = setTimeout(() => run(step + 1), pause(step));
    play.textContent = "Pause";
  }
  function nudge(by) {
    stop();
    go(slider.valueAsNumber + by);
  }

  const play = el("button", "primary", "Play");
  play.onclick = () => {
    const atEnd = slider.valueAsNumber === last;
    return timer ? stop() : run(atEnd ? 0 : slider.valueAsNumber + 1);
  };
  slider.oninput = () => nudge(0);
  const back = button("‹", "One step back", () => nudge(-1));
  const forward = button("›", "One step on", () => nudge(1));
  go(start);
  return div("player", div("controls", play, back, slider, forward), status);
}

// A ranked list of bars. A word keeps its row from one update to the next, so it is seen to climb.
function ranking(length) {
  const list = div("ranking");
  list.role = "list";
  list.style.setProperty("--rows", length);
  const rows = new Map();
  list.update = (answers) => {
    for (const [id, row] of rows) {
      if (answers.some((answer) => answer.id === id)) continue;
      row.remove();
      rows.delete(id);
    }
    answers.forEach(({ id, word, shown, bar }, rank) => {
      if (!rows.has(id)) {
        rows.set(id, div("answer", div("word", word), div("track", div("bar")), div("value")));
        list.append(rows.get(id));
      }
      const row = rows.get(id);
      row.role = "listitem";
      row.ariaPosInSet = rank + 1;
      row.title = word;
      row.style.setProperty("--rank", rank);
      row.querySelector(".bar").style.width = percent(Math.max(bar, 0));
      row.querySelector(".value").textContent = shown;
    });
  };
  return list;
}

// Streamlit calls this again for a new theme too, which must not wind a picture back.
function mounted({ data, parentElement, setTriggerValue }) {
  const root = part(parentElement, "figure");
  const signature = JSON.stringify(data);
  if (root.signature === signature) return;
  root.signature = signature;
  draw(root, data, setTriggerValue);
}
