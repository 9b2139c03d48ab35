// Keeps the address in step with the page, and tells the page what is typed and where Back leads.
const ADDRESS = ""; // the key of a message that holds a whole address

class Visit {
  texts = new Map(); // of the boxes that are not at their examples, on any page
  told = new Map(); // the last message about each key
  lines = {}; // to the server: one that runs the page, and perhaps one for its fragment
  count = 0;
  sent = 0;
  answered = 0;

  constructor() {
    addEventListener("popstate", () => this.tell({ key: ADDRESS, text: location.search.slice(1) }));
    addEventListener("click", (event) => this.delayDownload(event), true);
  }

  // A message has a `name` if its text stands in the address, and `isTyping` if more keys may come.
  tell(message) {
    this.told.delete(message.key);
    this.told.set(message.key, { ...message, id: ++this.count });
    this.isTyping = message.isTyping;
    document.body.style.setProperty("--at-rest", this.isTyping ? 0 : 1); // for the components' styles
    this.send();
    this.write();
  }

  // A key goes at once if nothing is on its way, and otherwise when the answer has come.
  send() {
    if (this.sent === this.count || (this.isTyping && this.answered < this.sent)) return;
    const { page, fragment } = this.lines;
    const line = this.isTyping && fragment?.parentElement.isConnected ? fragment : page;
    this.sent = this.count;
    line.setStateValue("messages", this.unheard());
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
    if (data.line !== "page") this.answered = data.heard;
    this.send();
    this.write();
  }

  // The server has forgotten this visitor, as after a restart or a night's sleep.
  remind() {
    const address = location.search.slice(1);
    this.told.clear();
    for (const [key, text] of this.texts) this.told.set(key, { id: ++this.count, key, text });
    this.tell({ key: ADDRESS, text: address });
  }

  // Not at every key, since browsers limit how often an address may change.
  write(mayWait = true) {
    clearTimeout(this.timer);
    if (this.isTyping && mayWait) return (this.timer = setTimeout(() => this.write(false), 100));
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

  // A file is made from the page as it was last drawn, so its click waits until that is up to date.
  delayDownload(event) {
    const button = event.target.closest?.("[data-testid=stDownloadButton] button");
    const isIdle = document.querySelector("[data-test-script-state=notRunning]");
    if (!button || (isIdle && this.answered === this.count && !window.c2vIsSaving)) return;
    event.stopPropagation();
    setTimeout(() => button.click(), 100);
  }
}

function mounted(mount) {
  const visit = (window.c2vVisit ??= new Visit());
  const { line } = mount.data;
  const isNew = visit.lines[line]?.parentElement !== mount.parentElement;
  visit.lines[line] = mount;
  visit.hear(mount.data);
  if (isNew && line === "page" && visit.unheard().length) {
    mount.setStateValue("messages", visit.unheard()); // the old line may have lost them
  }
}
