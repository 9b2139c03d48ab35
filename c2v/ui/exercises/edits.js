// Keeps a teacher's text and edits in this tab. A page that has none yet is given the last ones.
const NAME = "c2v-exercise";

export default function ({ data, parentElement, setStateValue }) {
  const mustAnswer = !data.kept && !parentElement.hasAnswered;
  parentElement.hasAnswered = !data.kept;
  let kept = {};
  try {
    if (data.kept) sessionStorage.setItem(NAME, JSON.stringify(data.kept));
    else kept = JSON.parse(sessionStorage.getItem(NAME));
  } catch {} // the storage is turned off, so only the server keeps them
  if (mustAnswer) setStateValue("messages", [{ ...kept, id: Math.random() }]);
}
