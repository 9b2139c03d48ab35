// A concordance. Text is set through textContent, so markup stays text.
const ROW = `<i></i><span class="group"></span><span class="left"><span></span></span>
  <b class="word"></b><span class="right"></span><span class="note"></span>`;

function mounted({ data, parentElement, setTriggerValue }) {
  const list = part(parentElement, "ol");
  list.className = data.brief ? "brief" : "";
  const rows = data.lines.map((line) => {
    const row = document.createElement("li");
    row.innerHTML = ROW;
    row.title = `${line.left}[${line.word}]${line.right}`;
    row.querySelector("i").style.background = line.colour;
    row.querySelector(".left span").textContent = line.left;
    for (const name of ["group", "word", "right", "note"]) {
      row.querySelector(`.${name}`).textContent = line[name];
    }
    if (data.clickable) {
      row.tabIndex = 0;
      row.onclick = () => setTriggerValue("clicked", line.index);
      row.addEventListener("keydown", (event) => event.key === "Enter" && row.click());
    }
    return row;
  });
  list.replaceChildren(...rows);
}
