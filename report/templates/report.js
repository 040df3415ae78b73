"use strict";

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

document.getElementById("copy").addEventListener("click", (event) => {
  getSelection().selectAllChildren(document.getElementById("methods-text"));
  // Unlike navigator.clipboard, this needs no permission and keeps the italics.
  event.target.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
});
