// A lane for each word, on which its score moves towards the context or away from it.

function lane({ word, role }) {
  const track = div("course", div("trail"), div("start"), div("dot"));
  const name = div("word", word);
  name.title = word;
  return div(`lane ${role}`, name, track, div("value score"), div("value term"));
}

function build(root, data) {
  const zones = div("zones", div("label", "← taken for noise"), div("label", "taken for real →"));
  const head = div("lane head", div("label", "Word"), zones, div("value label", "Score"), div("value label", "Loss"));
  const [truth, ...noise] = data.words.map(lane);
  const lanes = div("lanes", head, div("group true", "True word"), truth, div("group noise", "Noise words"), ...noise);
  lanes.append(div("context", div("", "Context")));
  const total = div("total", div("heading", "Loss"), div("loss"), div("label", "How wrong the scores are, all added up. Lower is better."), div("history"));
  root.replaceChildren(div("stage", lanes, total));
}

function draw(root, data) {
  // The same words keep their lanes, so that a step is seen as a movement.
  const words = JSON.stringify(data.words.map(({ word }) => word));
  if (root.words !== words) build(root, data);
  root.words = words;

  const [lowest, highest] = data.axis;
  const at = (score) => (score - lowest) / (highest - lowest);
  root.style.setProperty("--zero", percent(at(0)));
  root.querySelectorAll(".lane:not(.head)").forEach((row, index) => {
    const { start, score, shown, term } = data.words[index];
    row.querySelector(".start").style.left = percent(at(start));
    row.querySelector(".dot").style.left = percent(at(score));
    row.querySelector(".trail").style.left = percent(at(Math.min(start, score)));
    row.querySelector(".trail").style.right = percent(1 - at(Math.max(start, score)));
    row.querySelector(".score").textContent = shown;
    row.querySelector(".term").textContent = term;
  });
  root.querySelector(".loss").textContent = data.history.at(-1).shown;
  root.querySelector(".history").replaceChildren(...data.history.map(({ name, shown, bar }) => {
    const filled = div("bar");
    filled.style.width = percent(bar);
    return div("past", div("", name), div("track", filled), div("value", shown));
  }));
}
