// Draws the profile in #data. Whatever comes from there is only ever used as text.
"use strict";

const byId = (id) => document.getElementById(id);
const profile = JSON.parse(byId("data").textContent);
const rankCount = profile.ranks.length;
const ranks = profile.ranks.map((rank, number) => rank && { ...rank, number }).filter(Boolean);
const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);
const greatest = (items, valueOf) => items.reduce((most, item) => Math.max(most, valueOf(item)), 0);
const allSeconds = sum(ranks, (rank) => rank.seconds);
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
let chosenSite = null;

// Words for numbers.

function scaled(value, step, units) {
  let unit = 0;
  for (; value >= step && unit + 1 < units.length; ++unit) value /= step;
  return `${value >= 1000 ? count(Math.round(value)) : Number(value.toPrecision(3))} ${units[unit]}`;
}
const duration = (seconds) => (seconds > 0 ? scaled(seconds * 1e9, 1000, ["ns", "µs", "ms", "s"]) : "0");
const bytes = (count) => (count > 0 ? scaled(count, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]) : "0");
const count = (number) => number.toLocaleString("en");
const share = (part, whole) => `${(whole > 0 ? (100 * part) / whole : 0).toFixed(1)}%`;
const siteName = (site) => (site.place ? `${site.function} in ${site.place}` : site.function);

// Tables.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function bar(transfer, waiting, full) {
  const part = (className, value) => {
    const made = element("span", { className });
    made.style.width = `${full > 0 ? (100 * value) / full : 0}%`;
    return made;
  };
  return element("span", { className: "bar" }, part("transfer", transfer), part("waiting", waiting));
}

// A column is {title, value, show, isText}. One without a title cannot be sorted by.
const column = (title, value, format = count) => ({ title, value, show: (row) => format(value(row)) });
const textColumn = (title, value, show = value) => ({ title, value, show, isText: true });

// A section with no rows is hidden. The table starts in falling order of the column `sortedBy`, if any.
function addTable(id, rows, columns, sortedBy, shown = 12) {
  byId(id).hidden = rows.length === 0;
  const body = element("tbody");
  const more = element("button", { className: "more" });
  const classOf = ({ isText }) => (isText ? "text" : "");
  const fill = () => {
    const cell = (row, one) => element("td", { className: classOf(one) }, one.show(row));
    const line = (row) => element("tr", {}, ...columns.map((one) => cell(row, one)));
    body.replaceChildren(...rows.slice(0, shown).map(line));
    more.hidden = shown >= rows.length;
    more.textContent = `Show more (${count(shown)} of ${count(rows.length)})`;
  };
  const sort = (index, isFalling) => {
    const { value } = columns[index];
    const order = (a, b) => (value(a) < value(b) ? -1 : value(a) > value(b) ? 1 : 0);
    rows.sort(isFalling ? (a, b) => order(b, a) : order);
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[index].setAttribute("aria-sort", isFalling ? "descending" : "ascending");
    fill();
  };
  const heads = columns.map((one, index) => {
    if (!one.title) return element("td");
    const onclick = () => sort(index, heads[index].getAttribute("aria-sort") !== "descending");
    return element("th", { scope: "col", className: classOf(one) }, element("button", { onclick }, one.title));
  });
  const table = element("table", { tabIndex: -1 }, element("thead", {}, element("tr", {}, ...heads)), body);
  more.onclick = () => {
    shown *= 4;
    fill();
    if (more.hidden) table.focus({ preventScroll: true });
  };
  byId(id).append(element("div", { className: "scroller" }, table), more);
  if (sortedBy) sort(columns.findIndex(({ title }) => title === sortedBy), true);
  else fill();
}

function costColumns(rows) {
  const full = greatest(rows, (row) => row.seconds);
  return [
    { show: (row) => bar(row.seconds - row.waiting_seconds, row.waiting_seconds, full) },
    column("Share", (row) => row.seconds, (seconds) => share(seconds, allSeconds)),
    column("Transfer", (row) => row.seconds - row.waiting_seconds, duration),
    column("Waiting", (row) => row.waiting_seconds, duration),
    column("Calls", (row) => row.calls),
    column("Longest", (row) => row.longest_seconds, duration),
    column("Sent", (row) => row.sent_bytes, bytes),
    column("Received", (row) => row.received_bytes, bytes),
  ];
}

function siteButton(site) {
  const button = element("button", {}, siteName(site));
  button.setAttribute("aria-pressed", site === chosenSite);
  button.onclick = () => {
    chosenSite = site === chosenSite ? null : site;
    for (const other of document.querySelectorAll("[aria-pressed]")) {
      other.setAttribute("aria-pressed", other === button && site === chosenSite);
    }
    if (chosenSite) byId("map-choice").value = "waiting";
    showRanks();
    showMap();
  };
  return button;
}

function mostAwaited(site) {
  const awaited = new Map();
  for (const [, rank, seconds] of site.waits) awaited.set(rank, (awaited.get(rank) ?? 0) + seconds);
  const [rank, seconds] = [...awaited].sort((a, b) => b[1] - a[1])[0] ?? [];
  if (rank === undefined) return "";
  const percent = Math.round((100 * seconds) / Math.max(seconds, site.waiting_seconds));
  return percent < 20 ? "several" : `rank ${rank} (${percent}%)`;
}

const routeNames = { messages: "Messages", windows: "Window accesses", collectives: "Collectives", files: "File accesses" };

function addSizes() {
  const kinds = Object.entries(profile.sizes).filter(([, classes]) => classes.length > 0);
  const starts = [...new Set(kinds.flatMap(([, classes]) => classes.map(([least]) => least)))];
  const range = (least) => (least <= 1 ? `${least} B` : `${bytes(least)} to under ${bytes(2 * least)}`);
  const columns = kinds.flatMap(([kind, classes]) => {
    const counts = new Map(classes);
    const value = (least) => counts.get(least) ?? 0;
    const full = greatest(classes, ([, number]) => number);
    return [column(routeNames[kind], value), { show: (least) => bar(value(least), 0, full) }];
  });
  addTable("sizes", starts.sort((a, b) => a - b), [textColumn("Length", (least) => least, range), ...columns], null, 64);
}

function addTables() {
  const sites = profile.sites.map((site) => Object.assign(site, { awaited: mostAwaited(site) }));
  addTable("sites", sites, [
    textColumn("Call site", siteName, siteButton),
    ...costColumns(sites),
    column("Most waited for", (site) => site.awaited, String),
  ], "Share");
  const functions = Object.entries(profile.functions).map(([name, cost]) => ({ name, ...cost }));
  addTable("functions", functions, [textColumn("Function", (row) => row.name), ...costColumns(functions)], "Share");
  addTable("waits", sites.flatMap((site) => site.waits.map((wait) => ({ site, wait }))), [
    textColumn("Call site", ({ site }) => siteName(site)),
    column("Rank", ({ wait }) => wait[0], String),
    column("Waits for rank", ({ wait }) => wait[1], String),
    column("Time", ({ wait }) => wait[2], duration),
  ], "Time");
  const ending = (rank) => (rank.finished ? "finished" : `stopped ${rank.stopped_in ? `in ${rank.stopped_in}` : "outside MPI"}`);
  addTable("ranks", [...ranks], [
    column("Rank", (rank) => rank.number, String),
    textColumn("Host", (rank) => rank.host),
    column("Outside MPI", (rank) => rank.seconds - rank.mpi_seconds, duration),
    column("Transfer", (rank) => rank.mpi_seconds - rank.waiting_seconds, duration),
    column("Waiting", (rank) => rank.waiting_seconds, duration),
    column("Others wait for it", (rank) => rank.awaited_seconds, duration),
    ...(ranks.every((rank) => rank.finished) ? [] : [textColumn("End", ending)]),
  ], "Others wait for it");
  const flows = Object.entries(profile.traffic).flatMap(([route, all]) => all.map((flow) => ({ route, flow })));
  addTable("pairs", flows, [
    textColumn("By", ({ route }) => routeNames[route]),
    column("From rank", ({ flow }) => flow[0], String),
    column("To rank", ({ flow }) => flow[1], String),
    column("Count", ({ flow }) => flow[2]),
    column("Bytes", ({ flow }) => flow[3], bytes),
  ], "Bytes");
  addSizes();
  for (const id of ["windows", "files"]) {
    addTable(id, profile[id], [
      textColumn("Name", (row) => row.name || "(those without a name)"),
      column("Time", (row) => row.seconds, duration),
      column("Calls", (row) => row.calls),
      column("Written", (row) => row.written_bytes, bytes),
      column("Read", (row) => row.read_bytes, bytes),
    ], "Time");
  }
}

// Charts. Where ranks outnumber the room for them, a bar or cell stands for several.

function surface(id) {
  const canvas = byId(id);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  const label = (words, x, y, align = "center") => {
    pen.fillStyle = colour("faint");
    pen.textAlign = align;
    pen.fillText(words, x, y);
  };
  return { pen, label, width, height };
}

// The ranks to label on an axis.
function ticks(pixels, pixelsEach) {
  let step = 1;
  while ((step * pixels) / rankCount < pixelsEach) step *= 2;
  return Array.from({ length: Math.ceil(rankCount / step) }, (_, index) => index * step);
}

const clamp = (value, end) => Math.max(0, Math.min(end - 1, Math.floor(value)));

// Calls move(across, down) for a key. Shift goes in long steps.
function onArrowKeys(id, move) {
  byId(id).onkeydown = (event) => {
    const step = event.shiftKey ? Math.ceil(rankCount / 16) : 1;
    const by = {
      ArrowLeft: [-step, 0], ArrowRight: [step, 0], ArrowUp: [0, -step], ArrowDown: [0, step],
      Home: [-rankCount, -rankCount], End: [rankCount, rankCount],
    }[event.key];
    if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move(...by);
  };
}

function stripes(pen) {
  const tile = element("canvas", { width: 8, height: 8 }).getContext("2d");
  tile.fillStyle = colour("waiting");
  tile.fillRect(0, 0, 8, 8);
  tile.fillStyle = "#fff1d6";
  for (let x = 0; x < 8; ++x) for (const y of [7 - x, (8 - x) % 8]) tile.fillRect(x, y, 1, 1);
  return pen.createPattern(tile.canvas, "repeat");
}

let chosenRank = ranks.reduce((a, b) => (b.awaited_seconds > a.awaited_seconds ? b : a)).number;

// For each rank: the time outside MPI, in transfer and waiting.
function rankTimes() {
  const times = profile.ranks.map((rank) =>
    rank && !chosenSite ? [rank.seconds - rank.mpi_seconds, rank.mpi_seconds - rank.waiting_seconds, rank.waiting_seconds] : [0, 0, 0]);
  for (const [rank, , seconds, waiting] of chosenSite?.ranks ?? []) times[rank] = [0, seconds - waiting, waiting];
  return times;
}

function describeRank([outside, transfer, waiting]) {
  const rank = profile.ranks[chosenRank];
  if (!rank) return `Rank ${chosenRank} left no record.`;
  const inMpi = `${duration(transfer)} transfer, ${duration(waiting)} waiting.`;
  if (chosenSite) return `Rank ${chosenRank}, ${siteName(chosenSite)}: ${inMpi}`;
  return `Rank ${chosenRank} on ${rank.host}: ${duration(outside)} outside MPI, ${inMpi} ` +
    `The others wait ${duration(rank.awaited_seconds)} for it in all.`;
}

function showRanks() {
  const { pen, label, width, height } = surface("rank-chart");
  const [left, top, bottom] = [62, 12, height - 36];
  const across = width - left - 14;
  const xOf = (rank) => left + (across * rank) / rankCount;
  const times = rankTimes();
  const full = greatest(times, (parts) => sum(parts, Number)) || 1e-9;
  const fills = [colour("outside"), colour("transfer"), stripes(pen)];
  const group = Math.ceil((2 * rankCount) / across);
  const gap = across / rankCount > 6 ? across / rankCount / 6 : 0;
  for (let first = 0; first < rankCount; first += group) {
    // The busiest rank stands for its group, so that a single late one still shows.
    const members = times.slice(first, first + group);
    const shown = members.reduce((a, b) => ((chosenSite ? b[2] < a[2] && sum(b, Number) > 0 : b[0] > a[0]) ? b : a));
    const [x, end] = [xOf(first) + gap / 2, xOf(first + members.length) - gap / 2].map(Math.round);
    let y = bottom;
    shown.forEach((seconds, kind) => {
      const tall = ((bottom - top) * seconds) / full;
      pen.fillStyle = fills[kind];
      pen.fillRect(x, (y -= tall), end - x, tall);
    });
  }
  for (const part of [0, 0.5, 1]) label(duration(full * part), left - 6, bottom - (bottom - top) * part, "right");
  for (const rank of ticks(across, 44)) label(rank, xOf(rank + 0.5), bottom + 12);
  label(group > 1 ? `Rank (the busiest of each ${group})` : "Rank", left + across / 2, bottom + 28);
  const marker = xOf(chosenRank + 0.5);
  pen.fillStyle = colour("ink");
  pen.fill(new Path2D(`M${marker} ${top - 1}l-6 -9h12z`));
  byId("rank-readout").textContent = describeRank(times[chosenRank]);
  byId("rank-chart").onpointermove = (event) => chooseRank(((event.offsetX - left) / across) * rankCount);
}

function chooseRank(rank) {
  chosenRank = clamp(rank, rankCount);
  showRanks();
}

// The entries of each map are [row, column, ...], with the value at `index`.
const trafficMap = (title, route, index, format) => ({
  title, format, index, entries: () => profile.traffic[route], rows: "From rank", columns: "To rank",
  describe: (from, to, value) => `Rank ${from} to rank ${to}: ${value}`,
});
const maps = {
  messages: trafficMap("bytes in messages", "messages", 3, bytes),
  counts: trafficMap("number of messages", "messages", 2, count),
  windows: trafficMap("bytes through windows", "windows", 3, bytes),
  collectives: trafficMap("bytes in gathers, scatters and alltoalls", "collectives", 3, bytes),
  waiting: {
    title: "who waits for whom", format: duration, index: 2, rows: "Rank", columns: "Waits for rank",
    entries: () => chosenSite?.waits ?? profile.sites.flatMap((site) => site.waits),
    describe: (rank, awaited, value) =>
      `Rank ${rank} waits ${value} for rank ${awaited}${chosenSite ? ` in ${siteName(chosenSite)}` : ""}`,
  },
};
let map = null;
let chosenPair = null;

function showMap() {
  const kind = maps[byId("map-choice").value];
  const values = new Map();
  for (const entry of kind.entries()) {
    const key = entry[0] * rankCount + entry[1];
    values.set(key, (values.get(key) ?? 0) + entry[kind.index]);
  }
  const group = Math.ceil(rankCount / 128);
  const side = Math.ceil(rankCount / group);
  const cells = new Float64Array(side * side);
  let [most, mostKey] = [0, 0];
  for (const [key, value] of values) {
    const cell = Math.floor(key / rankCount / group) * side + Math.floor((key % rankCount) / group);
    cells[cell] = Math.max(cells[cell], value);
    if (value > most) [most, mostKey] = [value, key];
  }
  map = { ...kind, values, group, side, cells, most };
  choosePair(Math.floor(mostKey / rankCount), mostKey % rankCount);
}

// Only its lightness matters. The least that is not nothing still stands out from white.
const heat = (part) => `hsl(209 70% ${86 - 68 * Math.sqrt(part)}%)`;

function drawMap() {
  const { pen, label, width, height } = surface("map");
  const [left, top] = [62, 12];
  const size = Math.max(64, Math.min(height - top - 36, width - left - 130));
  const at = (rank) => (size * Math.min(rank, rankCount)) / rankCount;
  const edge = (cell) => Math.round(at(cell * map.group));
  map.cells.forEach((value, cell) => {
    if (value === 0) return;
    const [y, x] = [Math.floor(cell / map.side), cell % map.side];
    pen.fillStyle = heat(value / map.most);
    pen.fillRect(left + edge(x), top + edge(y), edge(x + 1) - edge(x), edge(y + 1) - edge(y));
  });
  pen.strokeStyle = colour("rule");
  pen.strokeRect(left - 0.5, top - 0.5, size + 1, size + 1);
  for (const rank of ticks(size, 40)) label(rank, left + at(rank + 0.5), top + size + 12);
  for (const rank of ticks(size, 30)) label(rank, left - 6, top + at(rank + 0.5), "right");
  label(map.columns, left + size / 2, top + size + 28);
  pen.save();
  pen.rotate(-Math.PI / 2);
  label(map.rows, -top - size / 2, 12);
  pen.restore();
  const key = left + size + 20;
  (map.most > 0 ? [1, 0.5, 0.25, 0.1, 0.01] : []).forEach((part, index) => {
    pen.fillStyle = heat(part);
    pen.fillRect(key, top + index * 22, 16, 16);
    const value = map.format === duration ? map.most * part : Math.ceil(map.most * part);
    label(map.format(value), key + 22, top + index * 22 + 8, "left");
  });
  if (map.group > 1) {
    ["A cell shows the", "greatest of its", `${map.group} × ${map.group} pairs.`]
      .forEach((words, index) => label(words, key, top + 130 + index * 16, "left"));
  }
  const box = Math.max(at(1), 8);
  const [y, x] = chosenPair.map((rank) => at(rank + 0.5) - box / 2);
  for (const [style, lineWidth] of [["#fff", 4], [colour("ink"), 2]]) {
    Object.assign(pen, { strokeStyle: style, lineWidth }).strokeRect(left + x, top + y, box, box);
  }
  byId("map").onpointermove = ({ offsetX, offsetY }) => {
    if (offsetX <= left + size) choosePair(((offsetY - top) / size) * rankCount, ((offsetX - left) / size) * rankCount);
  };
}

function choosePair(row, across) {
  chosenPair = [clamp(row, rankCount), clamp(across, rankCount)];
  const value = map.values.get(chosenPair[0] * rankCount + chosenPair[1]) ?? 0;
  byId("map-readout").textContent = `${map.describe(...chosenPair, map.format(value))}.`;
  drawMap();
}

document.title = `MPI profile of ${profile.program}`;
byId("program").textContent = profile.program;
byId("headline").textContent =
  `${count(rankCount)} ${rankCount === 1 ? "rank" : "ranks"} ran ${duration(greatest(ranks, (rank) => rank.seconds))}, ` +
  `${share(sum(ranks, (rank) => rank.mpi_seconds), allSeconds)} of it in MPI and ` +
  `${share(sum(ranks, (rank) => rank.waiting_seconds), allSeconds)} waiting.`;
for (const id of ["caveats", "findings"]) {
  byId(id).append(...profile[id].slice(0, 8).map((words) => element("li", {}, words[0].toUpperCase() + words.slice(1))));
}
for (const [value, { title, entries }] of Object.entries(maps)) {
  if (value === "waiting" || entries().length > 0) byId("map-choice").append(element("option", { value }, title));
}
byId("map-choice").onchange = showMap;
onArrowKeys("rank-chart", (across, down) => chooseRank(chosenRank + (across || down)));
onArrowKeys("map", (across, down) => choosePair(chosenPair[0] + down, chosenPair[1] + across));
addTables();
showRanks();
showMap();
addEventListener("resize", () => {
  showRanks();
  drawMap();
});
