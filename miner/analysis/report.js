"use strict";
// Items reach the page through textContent alone, so they stay text.
const PAGE = 15;
const data = JSON.parse(document.getElementById("data").textContent);
const headers = [...document.querySelectorAll("#rules th")];
const search = document.getElementById("search");
const more = document.getElementById("more");

const rules = data.rules.map(([segment, left, right, count, support, confidence, lift]) => {
  [left, right] = [left, right].map((side) => side.map((place) => data.labels[place]));
  segment = segment === null ? [] : [segment];
  const text = [...segment, ...left, ...right].join("\n").toLowerCase();
  return { segment, left, right, count, support, confidence, lift, text };
});
const sorted = [...rules];
let shown = PAGE;

const counted = (count) => count.toLocaleString("en");
const percent = (share) => `${(100 * share).toPrecision(3)}%`;
const formats = { count: counted, support: percent, confidence: percent, lift: (x) => x.toFixed(2) };

function element(tag, textContent = "") {
  return Object.assign(document.createElement(tag), { textContent });
}

function row(rule) {
  const tr = element("tr");
  for (const { dataset: { key }, className } of headers) {
    const td = Object.assign(element("td", formats[key]?.(rule[key])), { className });
    td.dataset.key = key;
    if (!formats[key]) td.append(...rule[key].map((item) => element("bdi", item)));
    tr.append(td);
  }
  return tr;
}

function draw() {
  const words = search.value.toLowerCase().split(/\s+/);
  const found = sorted.filter((rule) => words.every((word) => rule.text.includes(word)));
  const rows = found.slice(0, shown);
  document.querySelector("#rules tbody").replaceChildren(...rows.map(row));
  document.getElementById("matches").textContent =
    `Showing ${counted(rows.length)} of ${counted(found.length)}.`;
  more.hidden = rows.length === found.length;
}

function sortBy(header) {
  const key = header.dataset.key;
  const before = header.getAttribute("aria-sort");
  const falling = before ? before === "ascending" : key in formats;
  const rising = formats[key]
    ? (a, b) => a[key] - b[key]
    : (a, b) => a[key].join().localeCompare(b[key].join());
  sorted.sort(falling ? (a, b) => rising(b, a) : rising);
  headers.forEach((each) => each.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", falling ? "descending" : "ascending");
  draw();
}

function pick(event) {
  const dot = event.target.closest("a");
  if (!dot) return;
  event.preventDefault();
  const rule = rules[dot.href.baseVal.split("-")[1]];
  dot.closest("section").querySelector(".picked").textContent =
    `${rule.left.join(", ")} → ${rule.right.join(", ")}${rule.segment.map((s) => ` (${s})`)}: ` +
    `${counted(rule.count)} baskets, confidence ${percent(rule.confidence)}, ` +
    `lift ${formats.lift(rule.lift)}`;
}

headers.forEach((header) => header.addEventListener("click", () => sortBy(header)));
search.addEventListener("input", () => { shown = PAGE; draw(); });
more.addEventListener("click", () => { shown *= 4; draw(); });
for (const figure of document.querySelectorAll("svg")) {
  figure.addEventListener("mouseover", pick);
  figure.addEventListener("click", pick);
}
// Otherwise the Tab key would stop at every dot on its way to the table.
document.querySelectorAll("svg a").forEach((dot) => dot.setAttribute("tabindex", "-1"));
draw();
