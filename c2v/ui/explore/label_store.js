// Keeps a visitor's labels in the browser. It saves each change, and answers with all the labels.
const NAME = "c2v-labels";

function save(changes) {
  let labels = {};
  try {
    labels = JSON.parse(localStorage.getItem(NAME)) ?? {};
    for (const [key, label] of changes) {
      if (label) labels[key] = label;
      else delete labels[key];
    }
    if (changes.length) localStorage.setItem(NAME, JSON.stringify(labels));
    return { labels, refused: false };
  } catch {
    return { labels, refused: true }; // the storage is full, or turned off
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const answer = () =>
    setStateValue("messages", [{ id: Math.random(), count: data.count, ...save(data.changes) }]);
  const question = `${data.restored} ${data.count}`;
  const isNew = parentElement.question !== question;
  parentElement.question = question;
  if (isNew && (data.changes.length || !data.restored)) answer();
  window.onstorage = ({ key }) => key === NAME && parentElement.isConnected && answer(); // another tab
}
