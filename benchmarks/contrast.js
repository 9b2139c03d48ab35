// Lists the visible text whose contrast with its background is under 4.5:1, by WCAG's formula.
// It reads computed styles, so it does not see a canvas, or a shape that lies behind SVG text.
() => {
  const pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const paint = (colour, alpha) => {
    pixel.globalAlpha = alpha;
    pixel.fillStyle = colour;
    pixel.fillRect(0, 0, 1, 1);
  };
  const luminance = () => {
    const [red, green, blue] = [...pixel.getImageData(0, 0, 1, 1).data].map((byte) => {
      const value = byte / 255;
      return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
    });
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const lineage = (node) => (node ? [...lineage(node.parentElement ?? node.parentNode?.host), node] : []);
  const everything = (root) =>
    [...root.querySelectorAll("*")].flatMap((node) => [node, ...(node.shadowRoot ? everything(node.shadowRoot) : [])]);

  const faint = new Set();
  for (const node of everything(document.body)) {
    const own = [...node.childNodes].filter((child) => child.nodeType === Node.TEXT_NODE);
    const text = own.map((child) => child.data).join("").trim();
    const seen = node.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    const exempt = node.closest("[disabled]:not(li *), [data-disabled], [data-testid=stIconMaterial], [role=img]:not(svg, div)");
    if (!text || !seen || exempt || node.getBoundingClientRect().width < 2) continue;
    let opacity = 1;
    paint("white", 1);
    for (const style of lineage(node).map((each) => getComputedStyle(each))) {
      opacity *= style.opacity;
      paint(style.backgroundColor, opacity);
    }
    const behind = luminance();
    const style = getComputedStyle(node);
    if (node instanceof SVGElement) paint(style.fill, opacity * style.fillOpacity);
    else paint(style.color, opacity);
    const [darker, lighter] = [behind, luminance()].sort((a, b) => a - b);
    const ratio = (lighter + 0.05) / (darker + 0.05);
    if (ratio < 4.5) faint.add(`${text.slice(0, 40)}: ${ratio.toFixed(1)}`);
  }
  return [...faint];
}
