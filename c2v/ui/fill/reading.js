// A sentence in which each word has a bar above it, and below it the lane of the LSTM that read it.
// Cells outlast a redraw, so that the bars glide. Text is set through textContent.
const FRAME = `<figure><p></p><figcaption>
  <span class="left">One LSTM reads from the left →</span>
  <span class="right">← Another reads from the right</span>
</figcaption></figure>`;
const CELL = '<i></i><button></button><span class="gap"></span>';
const SHORT_CHARACTERS = 72; // a text whose type can shrink until it fits one line
const MEDIUM_CHARACTERS = 125;
const WIDE = /\p{Script=Han}/gu; // a Chinese character is as wide as two letters

function mounted({ data, parentElement, setTriggerValue }) {
  if (!parentElement.querySelector("figure")) {
    parentElement.append(document.createRange().createContextualFragment(FRAME));
  }
  const { cells } = data;
  const line = parentElement.querySelector("p");
  while (line.children.length > cells.length) line.lastChild.remove();
  while (line.children.length < cells.length) {
    add(line, "span").innerHTML = CELL;
  }

  cells.forEach((cell, index) => {
    const element = line.children[index];
    const [bar, word, gap] = element.children;
    const next = cells[index + 1];
    element.className = `cell ${cell.lane}`;
    element.classList.toggle("lowers", cell.strength < 0);
    element.classList.toggle("before-answer", next?.kind === "answer");
    element.classList.toggle("after-answer", cells[index - 1]?.kind === "answer");
    element.style.setProperty("--strength", Math.abs(cell.strength));
    bar.dataset.note = cell.note;
    word.className = cell.kind;
    word.textContent = (index ? "" : cell.before.trimStart()) + cell.text;
    word.title = [cell.note, cell.tip].filter(Boolean).join(" · ");
    word.disabled = !data.clickable || cell.kind === "blank";
    word.onclick = () => setTriggerValue("clicked", { start: cell.start, typed: data.typed });
    gap.textContent = cell.after + (next ? next.before : data.tail);
  });

  const length = line.textContent.replace(WIDE, "..").length;
  const size = length <= SHORT_CHARACTERS ? "short" : length <= MEDIUM_CHARACTERS ? "medium" : "long";
  const figure = line.parentElement;
  figure.style.setProperty("--characters", length);
  figure.className = data.large ? `large ${size}` : "";
  figure.classList.toggle("guess", data.isGuess);
  figure.classList.toggle("laned", cells.some((cell) => cell.lane));
}
