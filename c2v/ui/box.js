// A box whose text belongs to the visitor while they type. It speaks through chosen.js.
const REST_MILLISECONDS = 700; // without a key, after which a text counts as finished

class Box {
  isUnsent = false; // as a finished text
  isComposing = false; // an input method is at work, and the text is not yet what is meant

  constructor(parent, rows) {
    this.frame = add(parent, "label");
    this.caption = add(this.frame, "span");
    this.field = add(this.frame, "div");
    const input = add(this.field, rows > 1 ? "textarea" : "input");
    this.input = Object.assign(input, { autocomplete: "off", dir: "auto", rows });
    input.oninput = (event) => this.changed(event.data?.length > 1 || /Paste/.test(event.inputType));
    input.onblur = () => this.send();
    input.onkeydown = (event) => {
      const isEnter = event.key === "Enter" && !event.isComposing;
      if (isEnter && (rows === 1 || event.ctrlKey || event.metaKey)) this.send();
    };
    input.addEventListener("compositionstart", () => (this.isComposing = true));
    input.addEventListener("compositionend", () => {
      this.isComposing = false;
      this.changed();
    });
  }

  changed(isPasted) {
    const { live, isStored } = this.data;
    this.isUnsent = true;
    clearTimeout(this.timer);
    if (this.isComposing || !(live || isStored)) return;
    if (live || isPasted) this.send(!isPasted);
    this.timer = setTimeout(() => this.send(), REST_MILLISECONDS);
  }

  send(isTyping = false) {
    if (!this.isUnsent) return;
    const { key, name } = this.data;
    this.isUnsent = isTyping;
    window.c2vVisit.texts.set(key, this.input.value);
    window.c2vVisit.tell({ key, name, isTyping, text: this.input.value });
  }

  update(data) {
    const { input } = this;
    this.data = data;
    this.frame.className = data.large ? "large" : "";
    this.caption.textContent = data.labelled ? data.label : "";
    this.field.dataset.icon = data.icon;
    Object.assign(input, { ariaLabel: data.label, placeholder: data.placeholder });
    const visit = window.c2vVisit; // which may still be loading
    if (this.isUnsent || this.isComposing) return;
    if (visit && !visit.knows(data.heard, data.key)) {
      input.value ||= visit.texts.get(data.key) ?? ""; // a box that has just been drawn anew
      return;
    }
    if (input.value !== data.text) input.value = data.text;
    if (data.isExample) visit?.texts.delete(data.key);
    else visit?.texts.set(data.key, data.text);
  }
}

function mounted({ data, parentElement }) {
  const box = (parentElement.box ??= new Box(parentElement, data.rows));
  box.update(data);
  return () => box.input.isConnected || box.send(); // it has left the page
}
