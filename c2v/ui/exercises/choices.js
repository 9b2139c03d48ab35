// A question's choices in a line. The wrong ones can be typed over, and the list offers others.
function mounted({ data, parentElement, say }) {
  const line = part(parentElement, "p");
  const others = Object.assign(part(parentElement, "datalist"), { id: "others" });
  others.replaceChildren(...data.others.map((word) => new Option(word)));
  data.choices.forEach((choice, place) => {
    const letter = "ABCD"[place];
    const box = part(line.children[place] ?? add(line, "label", { textContent: `${letter}) ` }), "input");
    box.setAttribute("list", "others");
    Object.assign(box, { placeholder: "add an option", maxLength: 100 });
    box.ariaLabel = `Gap ${data.number}, option ${letter}`;
    box.disabled = choice === data.answer;
    const isTyping = box.matches(":focus") && box.value !== box.sent;
    if (!isTyping) box.value = box.sent = choice;
    box.onchange = () => {
      const typed = box.value.trim().replace(/\s+/g, " ");
      const isSame = (other) => other !== box && other.value.toLowerCase() === typed.toLowerCase();
      const isTwice = typed && [...line.querySelectorAll("input")].some(isSame);
      box.setCustomValidity(isTwice ? "That is one of this gap's choices already. Give another." : "");
      if (!box.reportValidity()) return;
      say({ old: box.sent, new: typed });
      box.value = box.sent = typed;
    };
  });
}
