// The alias table as it is levelled, and then the draws from it beside the shares that were wanted.

// Hues spread evenly round the wheel, light and darker in turn. All carry dark text.
const palette = (count) => (index) =>
  `oklch(${index % 2 ? 0.87 : 0.73} 0.12 ${245 + (360 * index) / count})`;

// Each word's own piece, and the piece that each move carries. `at(moves)` is where it then lies.
function pieces({ words, moves }) {
  const left = words.map(({ height }) => height);
  const carried = moves.map(({ giver, taker, height }, index) => {
    left[giver] -= height;
    const before = { column: giver, bottom: left[giver] };
    const after = { column: taker, bottom: 1 - height };
    return { word: giver, height, move: index + 1, at: (done) => (done > index ? after : before) };
  });
  const own = left.map((height, word) => ({ word, height, at: () => ({ column: word, bottom: 0 }) }));
  return [...own, ...carried];
}

function draw(root, data) {
  const { words, moves, tallies } = data;
  const colour = palette(words.length);
  const width = 1 / words.length;
  const parts = pieces(data);
  const blocks = parts.map(({ word }) => {
    const block = div("piece", el("span", "", words[word].word));
    block.title = words[word].word;
    block.style.width = `calc(${percent(width)} - 4px)`;
    block.style.background = colour(word);
    return block;
  });
  const darts = data.darts.map(({ column, height }, index) => {
    const dart = div("dart");
    const sideways = 0.12 + 0.76 * ((0.5 + index * 0.618) % 1); // only so that they do not overlap
    dart.style.left = percent((column + sideways) * width);
    dart.style.bottom = percent(height);
    return dart;
  });
  const level = div("level", ...darts);
  const names = div("names", ...words.map(({ word }) => div("word", word)));
  const table = div("table", div("heading", "The table"), div("columns", ...blocks, level), names);

  const widest = Math.max(...words.map(({ share }) => share), 0.05) * 1.25;
  const rows = words.map(({ word, count, share, wanted }, index) => {
    const bar = div("bar");
    const mark = div("mark");
    bar.style.background = colour(index);
    mark.style.left = percent(Math.min(share / widest, 1));
    return div("tally", div("word", word), div("value count", count), div("track", bar, mark), div("value drawn"), div("value wanted", wanted));
  });
  const titles = [["", "Word"], ["value count", "Count"], ["", ""], ["value", "Drawn"], ["value", "Wanted"]];
  const head = div("tally label", ...titles.map(([kind, title]) => div(kind, title)));
  const histogram = div("histogram", div("heading", "The draws"), head, ...rows);

  function show(step) {
    const done = Math.min(step, moves.length);
    const tally = tallies[step - moves.length - 1];
    const tallest = Math.max(1, ...parts.map(({ at, height }) => at(done).bottom + height));
    parts.forEach(({ at, height, move }, index) => {
      const { column, bottom } = at(done);
      blocks[index].style.left = `calc(${percent(column * width)} + 2px)`;
      blocks[index].style.bottom = percent(bottom / tallest);
      blocks[index].style.height = percent(height / tallest);
      blocks[index].dataset.column = column;
      blocks[index].classList.toggle("moving", move === step);
      blocks[index].classList.toggle("uncut", move > done);
    });
    level.style.height = percent(1 / tallest);
    darts.forEach((dart, index) => {
      dart.hidden = index >= (tally?.draws ?? 0);
      dart.classList.toggle("latest", index + 1 === tally?.draws && tally.draws < darts.length);
    });
    rows.forEach((row, index) => {
      row.querySelector(".bar").style.width = percent(Math.min((tally?.shares[index] ?? 0) / widest, 1));
      row.querySelector(".drawn").textContent = tally?.shown[index] ?? "–";
    });
    root.step = { step, atEnd: step === moves.length + tallies.length };
    return [data.captions[step]];
  }

  // A new α keeps the picture at the step that was being looked at.
  const last = moves.length + tallies.length;
  const start = root.step?.atEnd ? last : Math.min(root.step?.step ?? 0, last);
  const pause = (step) => (step <= moves.length + 2 ? 1700 : 800);
  const stage = div("stage", table, histogram);
  stage.classList.toggle("crowded", words.length > 10);
  root.replaceChildren(player({ label: "Moves and draws", last, start, show, pause }), stage);
}
