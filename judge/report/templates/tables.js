// Draws rows of the ranking and the heat map. Scores come as text, rounded as on every other page.
const byId = (id) => document.getElementById(id);
const { hasRawTotals, problems, rows } = JSON.parse(byId("data").textContent);

const MARKS = { A: "AC", P: "partial", W: "WA", T: "TLE", M: "MLE", O: "OLE", R: "RE", J: "JE", S: "SKIP" };
const LONGEST_UNWRAPPED = 18;
const FOOTNOTES = [
  { sign: "*", text: "set by the grader", applies: (cell) => cell.status === "adjusted" },
  { sign: "†", text: "after a late penalty", applies: (cell) => cell.penalised },
  { sign: "?", text: "no score yet", applies: (cell) => !cell.score },
  { sign: "–", text: "nothing handed in", applies: (cell) => cell.status === "missing", alone: true },
];

// Strings are appended as text, never parsed: students chose them.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const badge = (text, title = "") => element("span", { className: `badge ${text}`, title }, text);
const small = (className, ...children) => element("small", { className }, ...children);
const link = (row) => element("a", { href: row.page }, row.student);
const number = (score) => (score ? Number(score) : null);
const widthOf = (text) => text.length + (text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0); // CJK is twice as wide
const footnoteOf = (cell) => FOOTNOTES.find((footnote) => footnote.applies(cell));

function drawScore(cell) {
  const cluster = { href: `#cluster-${cell.cluster}`, className: "similar", title: "A similar source" };
  return [
    cell.score ?? "",
    badge(cell.status, cell.note),
    cell.remark ? small("", cell.remark) : "",
    cell.cluster ? small("", element("a", cluster, `similar #${cell.cluster}`)) : "",
  ];
}

function printScore(cell) {
  const footnote = footnoteOf(cell);
  return (footnote?.alone ? "" : (cell.score ?? "")) + (footnote?.sign ?? "");
}

function drawStudent(row) {
  const about = [row.name, row.id, row.groupRank ? `#${row.groupRank} in ${row.group}` : row.group];
  return [link(row), row.late ? badge("late") : "", ...about.filter(Boolean).map((text) => small("narrow", text))];
}

// A column has a `key` to sort by and the `text` of each row, which is all that is printed. It may `draw` more.
const column = (title, className, field, more = {}) => ({
  title,
  className,
  key: (row) => row[field] ?? null,
  text: (row) => String(row[field] ?? ""),
  ...more,
});
const ifFilled = (column) => (rows.some(column.key) ? [column] : []);
const shortOrWrapped = (field) => (rows.every((row) => widthOf(row[field] ?? "") <= LONGEST_UNWRAPPED) ? "short" : "");
const rawTotalKey = (row) => number(row.rawTotal ?? row.total);
const columns = [
  column("rank", "number place", "rank"),
  ...ifFilled(column("group rank", "number place wide", "groupRank")),
  column("student", `who ${shortOrWrapped("student")}`, "student", { draw: drawStudent }),
  ...["name", "id", "group"].flatMap((field) => ifFilled(column(field, `wide ${shortOrWrapped(field)}`, field))),
  ...problems.map((problem, index) => ({
    title: problem.id,
    most: problem.most,
    className: "number",
    bestFirst: true,
    key: (row) => number(row.cells[index].score),
    text: (row) => printScore(row.cells[index]),
    draw: (row) => drawScore(row.cells[index]),
  })),
  ...(hasRawTotals ? [column("raw total", "number place faint wide", "rawTotal", { bestFirst: true, key: rawTotalKey })] : []),
  // Totals that look equal may differ. Their ranks tell.
  column("total", "number total", "total", { bestFirst: true, key: (row) => (row.rank ? -row.rank : null) }),
];

function fillRanking(shown, contentOf) {
  const cell = (row, column) => element("td", { className: column.className }, ...contentOf(row, column));
  const body = element("tbody", {});
  for (const row of shown) body.append(element("tr", {}, ...columns.map((column) => cell(row, column))));
  byId("ranking").tBodies[0].replaceWith(body);
}

function drawRanking(shown) {
  fillRanking(shown, (row, column) => column.draw?.(row) ?? [column.text(row)]);
}

function drawRankingForPaper(shown) {
  const isCrowded = problems.length > 6;
  const width = ({ title, text, className }) => {
    const heading = isCrowded || className.includes("place") ? 4 : widthOf(title);
    const widest = shown.reduce((most, row) => Math.max(most, widthOf(text(row))), 0);
    return 1.5 + Math.max(heading, Math.min(widest, LONGEST_UNWRAPPED));
  };
  byId("ranking").classList.toggle("crowded", isCrowded);
  byId("ranking").style.setProperty("--characters", columns.map(width).reduce((sum, each) => sum + each));
  const used = new Set(shown.flatMap((row) => row.cells.map(footnoteOf)));
  const footnotes = FOOTNOTES.filter((each) => used.has(each)).map(({ sign, text }) => `${sign} ${text}`);
  byId("footnotes").textContent = footnotes.join("\u2003");
  fillRanking(shown, (row, column) => [column.text(row)]);
}

function drawHeatMap(shown, index, hardestFirst) {
  const tests = problems[index].tests.map((test, place) => ({ ...test, place }));
  if (hardestFirst) tests.sort((one, other) => one.share - other.share);
  const square = (letter, test) =>
    element("td", { className: MARKS[letter], title: `${test.name}: ${MARKS[letter]}` }, letter);
  const squares = ({ marks, status, graded = status }) =>
    marks
      ? tests.map((test) => square(marks[test.place], test))
      : [element("td", { colSpan: tests.length, className: graded }, graded)];
  const who = (row) => element("th", {}, link(row), row.name ? ` ${row.name}` : "");
  const line = (row) => element("tr", {}, who(row), ...squares(row.cells[index]));
  const names = tests.map(({ name }) => element("th", { title: name }, element("span", {}, name)));
  const rates = tests.map(({ percent }) => element("td", {}, percent));
  byId("heat").tHead.replaceChildren(
    element("tr", {}, element("th", {}), ...names),
    element("tr", {}, element("td", {}, "pass rate, %"), ...rates),
  );
  byId("heat").tBodies[0].replaceChildren(...shown.map(line));
  byId("group-rules").textContent = problems[index].rules.join("\n");
}
