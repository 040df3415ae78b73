const byId = (id) => document.getElementById(id);
const number = (value, digits = 0) => value.toLocaleString("en", { maximumFractionDigits: digits });

// Everything is built from text nodes, so that a user's text stays text.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

for (const button of document.querySelectorAll(".save")) {
  button.addEventListener("click", () => {
    const panel = button.closest(".panel");
    const svg = new XMLSerializer().serializeToString(panel.querySelector("svg"));
    const link = document.createElement("a");
    link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
    link.download = panel.dataset.file;
    link.click();
  });
}

for (const form of document.forms) form.addEventListener("submit", (event) => event.preventDefault());

byId("copy").addEventListener("click", (event) => {
  getSelection().selectAllChildren(byId("methods-text"));
  // Unlike navigator.clipboard, this needs no permission and keeps the italics.
  event.target.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
});

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  const open = (state) => folded.forEach((details) => (details.open = state));
  open(true);
  addEventListener("afterprint", () => open(false), { once: true });
});
