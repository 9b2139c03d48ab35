// Cards whose names can be edited in place. Text is set through textContent, so markup stays text.
function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addName(header, card, maxLength, onRename) {
  if (!card.editable) return add(header, "span", { className: "name", textContent: card.name });
  const label = add(header, "label", { title: "Type a name of your own" });
  const box = add(label, "input", { className: "name", value: card.name, maxLength });
  box.ariaLabel = `Rename ${card.name}`;
  box.onchange = () => {
    onRename(box.value);
    if (!box.value.trim()) box.value = card.name;
  };
  box.onkeydown = ({ key }) => {
    if (key === "Escape") box.value = card.name;
    if (key === "Enter" || key === "Escape") box.blur();
  };
  add(label, "span", { className: "pencil", textContent: "✎", ariaHidden: true });
  label.onclick = (event) => event.stopPropagation();
}

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  const list = parentElement.querySelector("ol") ?? add(parentElement, "ol");
  const drawn = JSON.stringify(data.cards.map((card) => ({ ...card, chosen: null })));
  if (list.drawn !== drawn) {
    // Only when they change, or a redraw would take the focus from a name that is being typed.
    list.drawn = drawn;
    list.replaceChildren();
    data.cards.forEach((card) => addCard(list, card, data.maxName));
  }
  data.cards.forEach(({ name, chosen }, place) => {
    const item = list.children[place];
    item.onclick = () => setTriggerValue("clicked", { place, name });
    item.rename = (renamed) => {
      list.messages = [...(list.messages ?? []), { id: Math.random(), place, name, renamed }];
      setStateValue("messages", list.messages);
    };
    item.classList.toggle("chosen", chosen);
    item.querySelector("button").ariaPressed = chosen;
  });
}

function addCard(list, card, maxName) {
  const item = add(list, "li", { className: "card" });
  item.style.setProperty("--colour", card.colour);
  const header = add(item, "header");
  addName(header, card, maxName, (renamed) => item.rename(renamed));
  const button = add(header, "button", { title: "Select its points" });
  if (card.count === null) {
    button.textContent = "Select";
  } else {
    add(button, "b", { className: "share", textContent: card.share });
    button.append(` · ${card.count.toLocaleString("en")} ${card.count === 1 ? "use" : "uses"}`);
  }
  if (card.note) add(item, "p", { className: "note", textContent: card.note });
  for (const [before, word, after] of card.sentences) {
    const sentence = add(item, "p", { className: "sentence", textContent: before });
    add(sentence, "b", { textContent: word });
    sentence.append(after);
  }
}
