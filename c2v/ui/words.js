// Text whose words can be clicked and shaded. It is set through textContent, so markup stays text.
function mounted({ data, parentElement, setTriggerValue }) {
  const line = part(parentElement, "p");
  line.className = data.size;
  line.replaceChildren(
    ...data.pieces.map(({ text, kind, hint, shade, value }) => {
      const piece = document.createElement("span");
      piece.textContent = text;
      piece.className = kind;
      piece.title = hint;
      if (shade) piece.style.background = `rgba(213, 94, 0, ${0.6 * shade})`;
      if (value !== null) {
        piece.role = "button";
        piece.tabIndex = 0;
        piece.onclick = () => setTriggerValue("clicked", value);
        piece.addEventListener("keydown", (event) => event.key === "Enter" && piece.click());
      }
      return piece;
    }),
  );
}
