// Sends the bar under a click or a tap, since Streamlit's own selections lag one tap behind. It also
// keeps that bar's sentences in sight, and saves the figure that is made for paper.
const reveal = () => document.querySelector(".st-key-opened")?.scrollIntoView({ block: "nearest" });

function mounted({ data, parentElement, setTriggerValue }) {
  const box = parentElement.host.closest(".st-key-shares");
  document.querySelector(".st-key-beside_shares").parentElement.style = "position: sticky; top: 4rem";
  if (box.opened !== data.opened) reveal();
  box.opened = data.opened;
  box.onpointerdown = ({ clientX }) => (box.pressed = clientX); // Plotly's click for a tap has no place
  box.onpointercancel = () => (box.pressed = NaN); // and it takes a swipe for a tap
  box.onclick = ({ target }) => {
    if (target.closest(".st-key-save_shares button")) {
      const ownSize = { width: null, height: null };
      Plotly.downloadImage(JSON.parse(data.paper), { format: "svg", filename: data.name, ...ownSize });
    } else if (target.matches(".nsewdrag")) {
      const row = [...box.querySelectorAll(".nsewdrag")].indexOf(target);
      const { left, width } = target.getBoundingClientRect();
      const columns = target.closest(".js-plotly-plot").data[row].y.length;
      const column = Math.floor((columns * (box.pressed - left)) / width);
      if (!(column >= 0 && column < columns)) return;
      setTriggerValue("clicked", row * columns + column);
      reveal();
    }
  };
}
