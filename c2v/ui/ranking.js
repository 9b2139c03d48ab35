// A ranked list. Its rows outlast a redraw, so that the bars glide. Text is set through textContent.
const ROW = '<button><span class="label"></span><span class="track"><i></i></span><span class="note"></span></button>';

function mounted({ data, parentElement, setTriggerValue }) {
  const list = part(parentElement, "ol");
  list.className = data.small ? "small" : "";
  list.style.setProperty("--colour", `var(--st-${data.colour}-color)`);
  while (list.children.length > data.rows.length) list.lastChild.remove();
  while (list.children.length < data.rows.length) {
    add(list, "li").innerHTML = ROW;
  }
  data.rows.forEach(({ label, length, note }, index) => {
    const row = list.children[index].firstChild;
    row.classList.toggle("chosen", index === data.chosen);
    row.disabled = !data.clickable;
    row.onclick = () => setTriggerValue("clicked", label);
    row.querySelector(".label").textContent = label;
    row.querySelector(".note").textContent = note;
    row.querySelector("i").style.width = `${100 * length}%`;
  });
}
