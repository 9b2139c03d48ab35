// Cards whose names can be edited in place. Text is set through textContent, so markup stays text.

// A box's default value shows only until something is typed in it.
function nameBox(box, card) {
  return Object.assign(box, { defaultValue: card.name, ariaLabel: `Rename ${card.name}` });
}

function addName(header, item, maxLength) {
  const { card } = item;
  if (!card.editable) return add(header, "span", { className: "name", textContent: card.name });
  const label = add(header, "label", { title: "Type a name of your own" });
  const box = nameBox(add(label, "input", { className: "name", maxLength }), card);
  box.onchange = () => {
    item.rename(box.value);
    if (!box.value.trim()) box.value = box.defaultValue;
  };
  box.onkeydown = ({ key, isComposing }) => {
    if (isComposing) return; // the key is for an input method
    if (key === "Escape") box.value = box.defaultValue;
    if (key === "Enter" || key === "Escape") box.blur();
  };
  add(label, "span", { className: "pencil", textContent: "✎", ariaHidden: true });
  label.onclick = (event) => event.stopPropagation();
}

function mounted({ data, parentElement, say, setTriggerValue }) {
  const list = part(parentElement, "ol");
  const drawn = JSON.stringify(data.cards.map((card) => ({ ...card, chosen: null })));
  if (list.drawn !== drawn) {
    list.drawn = drawn;
    redraw(list, data, parentElement.activeElement?.closest("label"));
  }
  data.cards.forEach(({ name, chosen }, place) => {
    const item = list.children[place];
    item.onclick = () => setTriggerValue("clicked", { place, name });
    item.rename = (renamed) => say({ place, name, renamed });
    item.classList.toggle("chosen", chosen);
    item.querySelector("button").ariaPressed = chosen;
  });
}

// Draws the cards anew, around the name that is being typed. Moving that would take its focus.
function redraw(list, { cards, maxName }, typedIn) {
  const kept = typedIn?.closest("li");
  let place = cards.findIndex((card) => card.name === kept?.card.name);
  if (kept && place < 0) place = Math.min([...list.children].indexOf(kept), cards.length - 1);
  const items = cards.map((card, index) =>
    index === place ? fill(kept, card, maxName, typedIn) : fill(newItem(), card, maxName),
  );
  for (const item of [...list.children]) if (item !== items[place]) item.remove();
  if (place < 0) return list.append(...items);
  kept.before(...items.slice(0, place));
  kept.after(...items.slice(place + 1));
}

function newItem() {
  const item = Object.assign(document.createElement("li"), { className: "card" });
  add(item, "header");
  return item;
}

function fill(item, card, maxName, typedIn) {
  item.card = card;
  item.style.setProperty("--colour", card.colour);
  for (const old of item.querySelectorAll("button, p")) old.remove();
  const header = item.firstChild;
  if (!typedIn) addName(header, item, maxName);
  else nameBox(typedIn.firstChild, card);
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
  return item;
}
