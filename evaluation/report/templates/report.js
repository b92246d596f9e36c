"use strict";

function compare(first, second, sign) {
  if (first.dataset.value === undefined) {
    return sign * first.textContent.localeCompare(second.textContent, undefined, { numeric: true });
  }
  const [a, b] = [first, second].map((cell) => parseFloat(cell.dataset.value));
  // A score with no value goes last in either direction.
  return Number.isNaN(a) - Number.isNaN(b) || sign * (a - b) || 0;
}

for (const table of document.querySelectorAll(".leaderboard")) {
  const headings = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  headings.forEach((heading, index) => {
    heading.addEventListener("click", () => {
      const reversed = { ascending: "descending", descending: "ascending" };
      const order = reversed[heading.getAttribute("aria-sort")] ?? heading.dataset.first;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", order);
      const sign = order === "ascending" ? 1 : -1;
      body.append(...[...body.rows].sort((a, b) => compare(a.cells[index], b.cells[index], sign)));
    });
  });
}

// Without scripts, and on paper, the panels stand one under another.
for (const tabs of document.querySelectorAll(".tabs")) {
  const panels = [...tabs.children];
  const bar = document.createElement("nav");
  const show = (chosen) =>
    panels.forEach((panel, index) => {
      panel.classList.toggle("behind", panel !== chosen);
      bar.children[index].setAttribute("aria-pressed", panel === chosen);
    });
  for (const panel of panels) {
    const button = bar.appendChild(document.createElement("button"));
    button.textContent = panel.dataset.name;
    button.addEventListener("click", () => show(panel));
  }
  tabs.prepend(bar);
  show(panels[0]);
}
