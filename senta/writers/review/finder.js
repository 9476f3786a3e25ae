"use strict";
// Which rows a view holds, and in which order. A view has the values of the controls, and `verb`.

// From the strictest. The first that finds something is used, so `elama` does not find `neelama`.
const WAYS_TO_MATCH = [(word) => ` ${word} `, (word) => ` ${word}`, (word) => word];

class Finder {
  #orders = new Map(); // For each way to sort, all rows. Sorting is too slow to follow a key.
  #texts = everyRow.map((row) => searchable(data.phrases[row], data.headwords[row]));

  constructor() {
    const { compare } = new Intl.Collator(data.language ?? undefined);
    this.#orders.set("", everyRow);
    for (const [name, texts] of Object.entries({ headword: data.headwords, verb: data.verbs })) {
      if (texts) this.#orders.set(name, everyRow.toSorted((a, b) => compare(texts[a], texts[b])));
    }
    for (const [name, figures] of Object.entries(data.figures)) {
      this.#orders.set(name, everyRow.toSorted((a, b) => figures[b] - figures[a]));
    }
  }

  sorts() {
    return [...this.#orders.keys()].filter(Boolean);
  }

  // Makes a phrase's edits searchable.
  learn(phrase) {
    if (!rowOfPhrase.has(phrase)) return;
    const { headword, note } = decisions.entryOf(phrase);
    this.#texts[rowOfPhrase.get(phrase)] = searchable(phrase, headword, note);
  }

  // The rows; the index of `anchor` among them, or of the next row; and how many matches of the
  // search the filters hide. `kept` is a row to list in any case.
  find(view, anchor, kept) {
    const matches = view.verb ? (row) => data.verbs[row] === view.verb : this.#search(view.search);
    const found = { rows: [], index: 0, hidden: 0 };
    for (const row of this.#orders.get(view.sort)) {
      if (row === anchor) found.index = found.rows.length;
      if (row !== kept && !matches(row)) continue;
      if (row === kept || view.verb || passes(row, view)) found.rows.push(row);
      else found.hidden++;
    }
    return found;
  }

  #search(query) {
    const words = searchable(query).split(" ").filter(Boolean);
    const tests = WAYS_TO_MATCH.map((way) => words.map(way)).map(
      (parts) => (row) => parts.every((part) => this.#texts[row].includes(part)),
    );
    return tests.find((test) => everyRow.some(test)) ?? (() => false);
  }
}

function searchable(...texts) {
  const folded = texts.join(" ").normalize("NFC").toLowerCase();
  return ` ${folded.replace(/[\s'’‘,.;:!?()-]+/g, " ")} `;
}

function passes(row, { show, kind, length, gaps, least }) {
  return (
    (!kind || data.kinds[row] === kind) &&
    (!length || data.lengths[row] === Number(length)) &&
    (!gaps || data.gapped[row] === (gaps === "with")) &&
    data.figures.count[row] >= Number(least) &&
    (!show || hasStatus(decisions.statusOf(data.phrases[row]), show))
  );
}

function hasStatus(status, show) {
  if (show === "new") return status !== "known";
  return status === (show === "undecided" ? "new" : show);
}
