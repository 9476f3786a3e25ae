"use strict";
// The exported file: a table with tabs, which senta/sources/lists.py reads as a lexicon. Cells have
// the same guard against formulas as in senta's TSV.
//
// Earlier pages exported a phrase on each line, followed by a tab and "rejected" if it is rejected.

const COLUMNS = ["phrase", "status", "headword", "kind", "count", "variants", "complements",
  "fillers", "note", "example", "source"];
const STATUSES = ["known", "accepted", "rejected", "undecided"];
const BYTE_ORDER_MARK = "\ufeff"; // By which spreadsheets know UTF-8.
const CELL = /(?:"((?:[^"]|"")*)"|([^"\t\n][^\t\n]*)?)([\t\n])/y;

function formatLexicon(entries) {
  const named = entries.map((e) => ({ ...e, status: e.status === "new" ? "undecided" : e.status }));
  const lines = [COLUMNS, ...named.map((entry) => COLUMNS.map((name) => cell(entry[name] ?? "")))];
  return BYTE_ORDER_MARK + lines.map((cells) => `${cells.join("\t")}\n`).join("");
}

function cell(value) {
  const guarded = oneLine(String(value)).replace(/^(?='*[ \t]*[=+\-@])/, "'");
  return /["#,;]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

// Entries. Throws if the bytes are anything but an export.
function parseLexicon(bytes) {
  const lines = [...linesOf(decodeUtf8(bytes))].filter(({ cells }) => cells.some(Boolean));
  const header = lines[0]?.cells ?? [];
  const isTable = COLUMNS.slice(0, 3).every((name, i) => header[i] === name);
  return isTable ? lines.slice(1).map((line) => tableEntry(header, line)) : lines.map(plainEntry);
}

function tableEntry(header, { line, cells }) {
  const entry = Object.fromEntries(header.map((name, i) => [name, cells[i] ?? ""]));
  const status = entry.status.toLowerCase() || "undecided";
  if (!entry.phrase || !STATUSES.includes(status)) {
    throw new Error(`line ${line} needs a phrase, and one of ${STATUSES.join(", ")}`);
  }
  return { ...entry, status: status === "undecided" ? "new" : status };
}

function plainEntry({ line, cells: [phrase, mark, ...rest] }) {
  if (!phrase || rest.length || (mark && mark !== "rejected")) {
    throw new Error(`line ${line} is not a phrase, alone or marked rejected`);
  }
  return { phrase, status: mark || "accepted" };
}

function* linesOf(content) {
  const text = `${content.replace(/\r\n?/g, "\n")}\n`;
  let [line, cells] = [1, []];
  for (CELL.lastIndex = 0; CELL.lastIndex < text.length; ) {
    const [matched, quoted, plain = "", end] = CELL.exec(text) ?? [];
    if (!matched) throw new Error(`line ${line} has a quotation mark that is not closed`);
    cells.push(oneLine(quoted?.replaceAll('""', '"') ?? plain).replace(/^'(?='* *[=+\-@])/, ""));
    if (end === "\n") {
      yield { line, cells };
      cells = [];
    }
    line += matched.split("\n").length - 1;
  }
}

function decodeUtf8(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not text in UTF-8");
  }
}
