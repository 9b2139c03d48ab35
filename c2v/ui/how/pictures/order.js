// Two orders of the same words, and what each model answers to them.

function tokens(words, make) {
  return div("tokens", ...words.map((word, place) => {
    const token = make(word, place);
    token.classList.add("token");
    token.classList.toggle("moved", word.moved);
    token.classList.toggle("blank", word.blank);
    return token;
  }));
}

function contest({ kind, name, about, first, second, same }) {
  const [before, after] = [first, second].map((answers) => {
    const list = ranking(answers.length);
    list.update(answers);
    return list;
  });
  const title = div("title", el("b", "", name), div("label", about));
  const verdict = div("verdict", div("sign", same ? "=" : "≠"), div("label", same ? "the same" : "changed"));
  return div(`contest ${kind}`, title, before, verdict, after);
}

function draw(root, data, send) {
  let picked = null;
  function swappable({ text }, place) {
    const token = el("button", "", text);
    token.ariaPressed = false;
    token.onclick = () => {
      if (picked !== null && picked !== place) send("clicked", [picked, place]);
      picked = picked === null ? place : null;
      [...token.parentNode.children].forEach((other, at) => (other.ariaPressed = at === picked));
    };
    return token;
  }
  const typed = tokens(data.first, ({ text }) => div("", text));
  const reordered = tokens(data.second, swappable);
  const shuffle = el("button", "primary", "Shuffle");
  shuffle.onclick = () => send("clicked", "shuffle");
  const sentences = div(
    "sentences",
    shuffle,
    div("typed", div("label", "As you typed it"), typed),
    div("reordered", div("label", "Reordered: click two words to swap them"), reordered),
  );
  root.replaceChildren(sentences, ...data.contests.map(contest));
}
