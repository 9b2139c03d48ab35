// The browser's storage. It saves each change, and answers with all that it holds.
const OF_THIS_TAB = ["tab", "exercise"];
const storageOf = (name) => (OF_THIS_TAB.includes(name) ? sessionStorage : localStorage);
const hasKeys = (shelf) => Object.keys(shelf).length > 0;

function read(name) {
  try {
    return { ...JSON.parse(storageOf(name).getItem(`c2v-${name}`)) };
  } catch {
    return {}; // the storage is turned off
  }
}

function save([name, changes]) {
  const shelf = Object.entries({ ...read(name), ...changes }).filter(([, value]) => value !== null);
  try {
    storageOf(name).setItem(`c2v-${name}`, JSON.stringify(Object.fromEntries(shelf)));
    return true;
  } catch {
    return false; // or it is full
  }
}

// An earlier release kept a worksheet in one piece.
const { choices, edits } = read("exercise");
if (edits && Object.entries({ choices, tab: choices, edits }).every(save)) {
  sessionStorage.removeItem("c2v-exercise");
}

function mounted({ data, parentElement, setTriggerValue }) {
  if (parentElement.run === data.run) return; // Streamlit drew it again
  parentElement.run = data.run;
  window.c2vIsSaving = false;
  const asked = Object.entries(data.changes).filter(([, changes]) => hasKeys(changes));
  const done = asked.filter(save);
  const refused = done.length < asked.length;
  const held = () => Object.fromEntries(Object.keys(data.changes).map((name) => [name, read(name)]));
  const answer = () => {
    window.c2vIsSaving = true; // the page will run again, and withdraw this run's downloads
    setTriggerValue("clicked", { done: Object.fromEntries(done), refused, held: held() });
  };
  const hasNews = !data.hasAnswered && Object.values(held()).some(hasKeys);
  if (done.length || hasNews || refused !== data.hasRefused) answer();
  window.onstorage = ({ key }) => key === "c2v-labels" && answer(); // from another tab
}
