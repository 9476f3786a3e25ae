"use strict";
// The records of this page's project, by phrase, kept in step with the browser's storage.
//
//   key     senta:<kind of list>:<language>:<phrase>
//   value   <decision> TAB <what the last export said> TAB <time> TAB <verb> TAB <edits>
//
// A decision is a status, or "" if the lexicon's mark stands. The edits are JSON, if any:
// the fields that were changed, and those fields as last exported. Records are only replaced by
// later ones and never removed, so tabs converge, and nothing that happens to the storage takes a
// decision from an open page.

const STORED_KEY = /^senta:(verbs|units):([^:]*):(.+)$/s;
const NO_RECORD = { decision: "", exported: "", time: 0, edits: {}, exportedEdits: {} };

class Records {
  #records = new Map();
  unstored = new Set(); // Phrases whose record is later than the storage's.

  get(phrase) {
    return this.#records.get(phrase) ?? NO_RECORD;
  }

  phrases() {
    return [...this.#records.keys()];
  }

  change(phrase, changes) {
    const earlier = this.get(phrase);
    const time = Math.max(Date.now(), earlier.time + 1); // Later even if the clock was put back.
    const verb = data.verbs?.[rowOfPhrase.get(phrase)] ?? earlier.verb;
    this.#records.set(phrase, { ...earlier, ...changes, time, verb });
    this.#store(phrase);
  }

  synchronise() {
    const items = storedItems();
    const storedTimes = new Map();
    for (const record of ofThisProject(items)) {
      const phrase = cited(record.phrase, record.verb);
      storedTimes.set(phrase, Math.max(record.time, storedTimes.get(phrase) ?? 0));
      this.#keepIfLater(phrase, record);
    }
    this.#adoptDecisionsByRow(items);
    this.unstored.clear();
    for (const [phrase, { time }] of this.#records) {
      if (storedTimes.get(phrase) !== time) this.#store(phrase);
    }
  }

  #keepIfLater(phrase, record) {
    if (record.time > (this.#records.get(phrase)?.time ?? -1)) this.#records.set(phrase, record);
  }

  #store(phrase) {
    const { decision, exported, time, verb, edits, exportedEdits } = this.get(phrase);
    const fields = [decision, exported, time, verb];
    if (Object.keys(edits).length) fields.push(JSON.stringify([edits, exportedEdits]));
    const key = `senta:${data.kind}:${data.language ?? ""}:${phrase}`;
    try {
      localStorage.setItem(key, fields.join("\t"));
      this.unstored.delete(phrase);
    } catch {
      this.unstored.add(phrase); // Full or forbidden. `synchronise` tries it again.
    }
  }

  // Pages of senta 0.1.0 store a decision under senta:<digest of the list>:<row>.
  #adoptDecisionsByRow(items) {
    const prefix = `senta:${data.digest}:`;
    for (const [key, decision] of items.filter(([key]) => key.startsWith(prefix))) {
      const row = Number(key.slice(prefix.length));
      this.#keepIfLater(data.phrases[row], { ...NO_RECORD, decision, verb: data.verbs?.[row] });
    }
  }
}

// A project is a kind of list in a language. A rerun may name the language or stop naming it,
// so an unnamed language joins a named one where the two share a phrase.
function ofThisProject(items) {
  const records = items.flatMap(parseRecord).filter(({ kind }) => kind === data.kind);
  const own = data.language ?? "";
  const languages = new Set([own]);
  for (const { language, phrase } of records) {
    if (!(own && language) && isOnPage(phrase)) languages.add(language);
  }
  return records.filter(({ language }) => languages.has(language));
}

function storedItems() {
  try {
    return Object.entries(localStorage);
  } catch {
    return []; // Forbidden, which the first decision will show.
  }
}

function parseRecord([key, value]) {
  const [, kind, language, phrase] = STORED_KEY.exec(key) ?? [];
  if (!kind) return [];
  const [decision, exported, time, verb, json] = value.split("\t");
  const [edits, exportedEdits] = json ? JSON.parse(json) : [{}, {}];
  const record = { decision, exported, time: Number(time), verb, edits, exportedEdits };
  return [{ kind, language, phrase, ...record }];
}
