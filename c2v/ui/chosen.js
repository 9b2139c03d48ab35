// Keeps the address in step with the page, and tells the page what is typed and where Back leads.
const ADDRESS = ""; // the key of a message that holds a whole address

class Visit {
  texts = new Map(); // of the boxes that are not at their examples, on any page
  told = new Map(); // the last message about each key
  count = 0;

  constructor() {
    addEventListener("popstate", () => this.tell(ADDRESS, location.search.slice(1)));
  }

  // `name` is the text's in the address, if it stands there.
  tell(key, text, name) {
    this.told.delete(key);
    this.told.set(key, { id: ++this.count, key, text, name });
    this.send();
    this.write();
  }

  // Whether a page that has heard this much knows all that it was told about a key.
  knows(heard, key) {
    return heard >= (this.told.get(key)?.id ?? 0);
  }

  unheard() {
    return [...this.told.values()].filter(({ id }) => id > this.data.heard);
  }

  hear(data) {
    const last = this.data;
    if (last?.visit === data.visit && last.sent >= data.sent) return; // Streamlit drew it again
    this.data = data;
    if (last && last.visit !== data.visit) this.remind();
    this.write();
  }

  // The server has forgotten this visitor, as after a restart or a night's sleep.
  remind() {
    const address = location.search.slice(1);
    this.told.clear();
    for (const [key, text] of this.texts) this.told.set(key, { id: ++this.count, key, text });
    this.tell(ADDRESS, address);
  }

  write() {
    if (!this.knows(this.data.heard, ADDRESS)) return;
    const address = new URLSearchParams(this.data.address);
    for (const { name, text } of this.unheard().filter(({ name }) => name)) {
      if (text.length <= this.data.longest) address.set(name, text);
      else address.delete(name);
    }
    const url = new URL(location);
    for (const [name, text] of url.searchParams) {
      if (name.startsWith("embed")) address.append(name, text); // Streamlit's own
    }
    url.search = address;
    if (url.href !== location.href) history.replaceState(history.state, "", url);
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const visit = (window.c2vVisit ??= new Visit());
  const isNewLine = data.listens && visit.line !== parentElement;
  if (isNewLine) {
    visit.line = parentElement;
    visit.send = () => setStateValue("messages", visit.unheard());
  }
  visit.hear(data);
  if (isNewLine && visit.unheard().length) visit.send(); // the old line may have lost them
}
