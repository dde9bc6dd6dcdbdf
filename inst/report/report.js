"use strict";

// Gene ids reach the page only as text nodes, never as markup.

const PAGE_ROWS = 100;
const MOST_SETS = 6;
const MOST_MEMBERS = 8;
const SIGNS = {
  "1": { name: "positive", mark: "+" },
  "-1": { name: "negative", mark: "\u2212" },
  "0": { name: "mixed", mark: "\u00b1" },
};
const COLUMNS = [
  { title: "target", key: "target" },
  { title: "evidence", key: "grade" },
  { title: "sets", key: "n_sets", format: String },
  { title: "q-value", key: "q_value", format: formatProbability },
  { title: "RMSE, ensemble", key: "rmse_ensemble", format: formatNumber },
  { title: "RMSE, no change", key: "rmse_no_change", format: formatNumber },
];

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const targets = readTargets();
const sharers = groupShared();
const columns = COLUMNS.filter(({ key }) => targets.some((target) => target[key] !== null));
const view = { sortKey: "rank", direction: 1, rows: PAGE_ROWS, open: null };

function records(table) {
  const keys = Object.keys(table);
  return table[keys[0]].map((_, i) => Object.fromEntries(keys.map((key) => [key, table[key][i]])));
}

// Members come in the order of their sets, and sets in the order of their targets.
function readTargets() {
  const nest = (parents, children, count, key) => {
    let next = 0;
    for (const parent of parents) parent[key] = children.slice(next, (next += parent[count]));
    return parents;
  };
  const members = records(data.members);
  for (const member of members) member.name = data.regulators[member.regulator];
  const sets = nest(records(data.sets), members, "size", "members");
  const all = nest(records(data.targets), sets, "n_sets", "sets");
  for (const target of all) {
    target.grade = target.n_sets > 0 ? target.evidence : target.status;
    target.sets.forEach((set, i) => (set.number = i + 1));
  }
  return all;
}

function groupShared() {
  const groups = [];
  for (const target of targets) {
    for (const { shared } of target.sets) {
      if (shared !== null) (groups[shared] ??= []).push(target);
    }
  }
  return groups;
}

function formatNumber(value) {
  return value === null ? "" : value.toPrecision(3);
}

function formatProbability(value) {
  if (value === null) return "";
  return value < 0.001 ? value.toExponential(0) : value.toPrecision(2);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function html(name, attributes, ...children) {
  return fill(document.createElement(name), attributes, children);
}

function svg(name, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

function button(label, action) {
  const node = html("button", { type: "button" }, label);
  if (action) node.addEventListener("click", action);
  return node;
}

function compareTargets(a, b) {
  const [x, y] = [a[view.sortKey], b[view.sortKey]];
  if (x === null || y === null) return (x === null) - (y === null);
  return view.direction * ((x > y) - (x < y));
}

// The target of that name comes first, then names that contain it, then the regulator's targets.
function matchingTargets() {
  const query = byId("search").value.trim().toLowerCase();
  const isWanted = data.regulators.map((name) => name.toLowerCase().includes(query));
  const groups = [[], [], []];
  for (const target of [...targets].sort(compareTargets)) {
    const name = target.target.toLowerCase();
    if (name.includes(query)) {
      groups[name === query ? 0 : 1].push(target);
    } else if (target.sets.some((set) => set.members.some((m) => isWanted[m.regulator]))) {
      groups[2].push(target);
    }
  }
  return groups.flat();
}

function headerCell({ title, key, format }) {
  const cell = html("th", { class: format ? "number" : "" });
  cell.append(button(title, () => {
    view.direction = view.sortKey === key ? -view.direction : 1;
    view.sortKey = key;
    for (const other of cell.parentNode.children) other.removeAttribute("aria-sort");
    cell.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
    showTable();
  }));
  return cell;
}

function targetRow(target) {
  const cells = columns.map(({ key, format }) => {
    if (format) return html("td", { class: "number" }, format(target[key]));
    return html("td", {}, key === "target" ? button(target.target) : target[key]);
  });
  const row = html("tr", { class: target === view.open ? "open" : "" }, ...cells);
  row.addEventListener("click", () => {
    showTarget(target);
    row.classList.add("open");
    byId("detail").firstChild.scrollIntoView({ block: "nearest" });
  });
  return row;
}

function showTable() {
  const matches = matchingTargets();
  const shown = matches.slice(0, view.rows);
  byId("target-table").tBodies[0].replaceChildren(...shown.map(targetRow));
  byId("more").hidden = shown.length === matches.length;
  byId("count").textContent = matches.length === 0
    ? "No target or regulator matches."
    : `Showing ${shown.length} of ${matches.length}. Click a target for its graph.`;
}

function showTarget(target) {
  view.open = target;
  document.querySelector("tr.open")?.classList.remove("open");
  byId("detail").replaceChildren(
    html("h3", {}, target.target),
    html("p", {}, html("b", {}, target.grade), `: ${data.meanings[target.grade] ?? ""}`),
    ...(target.n_sets > 0 ? describeSets(target) : []),
  );
}

function describeSets(target) {
  const [minimal, ...others] = target.sets;
  const best = [minimal, ...others.sort((a, b) => a.rmse - b.rmse)].slice(0, MOST_SETS);
  best.sort((a, b) => a.number - b.number);
  const key = html(
    "p", {}, "Sign: ", html("span", { class: "positive" }, "+ positive"), ", ",
    html("span", { class: "negative" }, "\u2212 negative"), ", ",
    html("span", { class: "mixed" }, "\u00b1 not monotone"), ".",
  );
  if (best.some((set) => set.shared !== null)) key.append(" A diamond also serves other targets.");
  if (best.length < target.n_sets) key.append(` Showing the best ${best.length} of ${target.n_sets} sets.`);
  if (best.some((set) => set.size > MOST_MEMBERS)) {
    key.append(` Larger sets show their ${MOST_MEMBERS} most important regulators.`);
  }
  return [drawGraph(target, best), key, html("div", { class: "scroll" }, setTable(target))];
}

function textWidth(text) {
  const context = html("canvas", {}).getContext("2d");
  context.font = "13px system-ui, sans-serif";
  return context.measureText(text).width + 14;
}

function geneBox(name, role, x, y, width) {
  return svg(
    "g", {}, svg("rect", { class: role, x, y: y - 9.5, width, height: 19, rx: 3 }),
    svg("text", { x: x + width / 2, y }, name),
  );
}

function modelNode(set, x, y) {
  const shape = set.shared === null
    ? svg("circle", { class: "model", cx: x, cy: y, r: 12 })
    : svg("polygon", { class: "shared", points: [x - 14, y, x, y - 14, x + 14, y, x, y + 14] });
  return svg("g", {}, shape, svg("text", { x, y, "font-size": 11 }, set.number));
}

function drawGraph(target, sets) {
  const [rowHeight, gap] = [22, 10];
  const members = sets.map((set) => set.members.slice(0, MOST_MEMBERS));
  const left = Math.max(...members.flat().map((member) => textWidth(member.name)));
  const [modelX, targetX] = [left + 170, left + 330];
  const height = members.flat().length * rowHeight + sets.length * gap;
  const line = (x1, y1, x2, y2, kind) => svg("line", { x1, y1, x2, y2, class: `${kind} ${target.grade}` });
  const [edges, nodes] = [[], []];
  let top = gap / 2;
  sets.forEach((set, i) => {
    const modelY = top + (members[i].length * rowHeight) / 2;
    members[i].forEach((member, row) => {
      const y = top + (row + 0.5) * rowHeight;
      edges.push(line(left, y, modelX, modelY, SIGNS[member.sign].name));
      nodes.push(geneBox(member.name, "regulator", 1, y, left));
    });
    edges.push(line(modelX, modelY, targetX - 9, height / 2, ""));
    nodes.push(modelNode(set, modelX, modelY));
    top += members[i].length * rowHeight + gap;
  });
  const middle = height / 2;
  nodes.push(
    svg("polygon", { points: [targetX - 9, middle - 4, targetX - 1, middle, targetX - 9, middle + 4] }),
    geneBox(target.target, "target", targetX, middle, textWidth(target.target)),
  );
  const width = targetX + textWidth(target.target) + 2;
  const label = `The regulator sets of ${target.target}`;
  return svg(
    "svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    ...edges, ...nodes,
  );
}

function setTable(target) {
  const listed = (nodes) => nodes.flatMap((node) => [", ", node]).slice(1);
  const memberLabel = ({ name, sign, importance }) => html(
    "span", { class: SIGNS[sign].name, title: `importance ${formatNumber(importance)}` },
    `${name}\u00a0(${SIGNS[sign].mark})`,
  );
  const rows = target.sets.map((set) => {
    const others = (sharers[set.shared] ?? []).filter((other) => other !== target);
    const links = others.slice(0, 5).map((other) => button(other.target, () => showTarget(other)));
    if (others.length > links.length) links.push(`${others.length - links.length} more`);
    return html(
      "tr", {}, html("td", {}, set.number), html("td", {}, ...listed(set.members.map(memberLabel))),
      html("td", {}, formatNumber(set.rmse)), html("td", {}, ...listed(links)),
    );
  });
  const titles = ["set", "regulators, most important first", "RMSE", "also serves"];
  const header = html("tr", {}, ...titles.map((title) => html("th", {}, title)));
  return html("table", {}, html("thead", {}, header), html("tbody", {}, ...rows));
}

byId("target-table").tHead.rows[0].append(...columns.map(headerCell));
byId("search").addEventListener("input", () => {
  view.rows = PAGE_ROWS;
  showTable();
});
byId("search").addEventListener("keydown", (event) => {
  if (event.key === "Enter") byId("target-table").tBodies[0].rows[0]?.click();
});
byId("more").addEventListener("click", () => {
  view.rows += 5 * PAGE_ROWS;
  showTable();
});
showTarget(matchingTargets()[0]);
showTable();
