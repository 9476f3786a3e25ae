"use strict";
// The decisions of this page's project, by phrase, kept in step with the browser's storage.
//
//   key     senta:<kind of list>:<language>:<phrase>
//   value   <decision> TAB <what the last export said> TAB <time> TAB <verb>
//
// A decision is "accepted", "rejected", "new" (withdrawn after an export), or "" (the lexicon's
// mark stands). Records are only replaced by later ones and never removed, so tabs converge, and
// nothing that happens to the storage takes a decision from an open page.

const STORED_KEY = /^senta:(verbs|units):([^:]*):(.+)$/s;

class Decisions {
  #list;
  #rowOfPhrase;
  #rowsOfWords;
  #records = new Map();
  #unstored = new Set(); // Phrases whose record is later than the storage's.

  constructor(list) {
    this.#list = list;
    this.#rowOfPhrase = new Map(list.phrases.map((phrase, row) => [phrase, row]));
  }

  has(phrase) {
    return Boolean(this.#records.get(phrase)?.decision);
  }

  // What the lexicon said when the page was written.
  markOf(phrase) {
    return ["new", "accepted", "rejected"][this.#list.status[this.#rowOfPhrase.get(phrase)] ?? 0];
  }

  verdictOf(phrase) {
    return this.#records.get(phrase)?.decision || this.markOf(phrase);
  }

  overrulesLexicon(phrase) {
    return this.markOf(phrase) !== "new" && this.markOf(phrase) !== this.verdictOf(phrase);
  }

  isOnPage(phrase) {
    return this.#rowOfPhrase.has(this.#cited(phrase));
  }

  accepted() {
    return this.#phrases((phrase) => this.has(phrase) && this.verdictOf(phrase) === "accepted");
  }

  rejected() {
    return this.#phrases((phrase) => this.has(phrase) && this.verdictOf(phrase) === "rejected");
  }

  overruling() {
    return this.#phrases((phrase) => this.overrulesLexicon(phrase));
  }

  offPage() {
    return this.#phrases((p) => !this.#rowOfPhrase.has(p) && this.verdictOf(p) !== "new");
  }

  unexported() {
    return this.#phrases((phrase) => this.#isUnexported(phrase));
  }

  // Whether closing the page would lose a decision.
  atRisk() {
    return [...this.#unstored].some((phrase) => this.#isUnexported(phrase));
  }

  decide(phrase, decision) {
    this.#change(phrase, { decision });
    this.#store([phrase]);
  }

  // Returns to the lexicon's mark. If an export says otherwise, it may be the next run's lexicon,
  // so the return is itself a decision.
  takeBack(phrase) {
    if (!this.has(phrase)) return;
    const { exported } = this.#records.get(phrase);
    const mark = this.markOf(phrase);
    this.decide(phrase, exported && exported !== mark ? mark : "");
  }

  // Pairs of phrase and verdict. The page's own rows come last, since a later line wins.
  export() {
    this.synchronise();
    for (const phrase of this.unexported()) {
      this.#change(phrase, { exported: this.verdictOf(phrase) });
    }
    this.#store(this.#unstored);
    return [...this.offPage(), ...this.#list.phrases]
      .map((phrase) => [phrase, this.verdictOf(phrase)])
      .filter(([, verdict]) => verdict !== "new");
  }

  // A decision that no export holds is never replaced. Returns how many were kept for that reason.
  import(entries) {
    this.synchronise();
    let kept = 0;
    for (const [phrase, verdict] of new Map(entries.map(([p, v]) => [this.#cited(p), v]))) {
      const agrees = verdict === this.verdictOf(phrase);
      if (agrees && !this.has(phrase)) continue; // The lexicon's own entry.
      if (!agrees && this.#isUnexported(phrase)) kept++;
      else this.#change(phrase, { decision: verdict, exported: verdict });
    }
    this.#store(this.#unstored);
    return kept;
  }

  synchronise() {
    const items = storedItems();
    const storedTimes = new Map();
    for (const record of this.#ofThisProject(items)) {
      const phrase = this.#cited(record.phrase, record.verb);
      storedTimes.set(phrase, Math.max(record.time, storedTimes.get(phrase) ?? 0));
      this.#keepIfLater(phrase, record);
    }
    this.#adoptDecisionsByRow(items);
    this.#unstored = new Set(
      this.#phrases((phrase) => storedTimes.get(phrase) !== this.#records.get(phrase).time),
    );
    this.#store(this.#unstored);
  }

  #phrases(wanted) {
    return [...this.#records.keys()].filter(wanted);
  }

  #isUnexported(phrase) {
    return this.verdictOf(phrase) !== (this.#records.get(phrase)?.exported || this.markOf(phrase));
  }

  #keepIfLater(phrase, record) {
    if (record.time > (this.#records.get(phrase)?.time ?? -1)) this.#records.set(phrase, record);
  }

  #change(phrase, changes) {
    const earlier = this.#records.get(phrase) ?? { decision: "", exported: "", time: 0 };
    const time = Math.max(Date.now(), earlier.time + 1); // Later even if the clock was put back.
    const verb = this.#list.verbs?.[this.#rowOfPhrase.get(phrase)] ?? earlier.verb;
    this.#records.set(phrase, { ...earlier, ...changes, time, verb });
    this.#unstored.add(phrase);
  }

  #store(phrases) {
    const prefix = `senta:${this.#list.kind}:${this.#list.language ?? ""}:`;
    for (const phrase of phrases) {
      const { decision, exported, time, verb } = this.#records.get(phrase);
      try {
        localStorage.setItem(prefix + phrase, [decision, exported, time, verb].join("\t"));
        this.#unstored.delete(phrase);
      } catch {
        // Full or forbidden. The phrase stays unstored, and `synchronise` tries it again.
      }
    }
  }

  // A project is a kind of list in a language. A rerun may name the language or stop naming it,
  // so an unnamed language joins a named one where the two share a phrase.
  #ofThisProject(items) {
    const records = items.flatMap(parseRecord).filter(({ kind }) => kind === this.#list.kind);
    const own = this.#list.language ?? "";
    const languages = new Set([own]);
    for (const { language, phrase } of records) {
      if (!(own && language) && this.isOnPage(phrase)) languages.add(language);
    }
    return records.filter(({ language }) => languages.has(language));
  }

  // The phrase as this page spells it: another run may cite a verb's expression in another order.
  #cited(phrase, verb) {
    const { phrases, verbs } = this.#list;
    if (!verbs || this.#rowOfPhrase.has(phrase)) return phrase;
    this.#rowsOfWords ??= Map.groupBy(phrases.keys(), (row) => sortedWords(phrases[row]));
    const rows = this.#rowsOfWords.get(sortedWords(phrase)) ?? [];
    return phrases[rows.find((row) => !verb || verbs[row] === verb)] ?? phrase;
  }

  // Pages of senta 0.1.0 store a decision under senta:<digest of the list>:<row>.
  #adoptDecisionsByRow(items) {
    const prefix = `senta:${this.#list.digest}:`;
    for (const [key, decision] of items.filter(([key]) => key.startsWith(prefix))) {
      const row = Number(key.slice(prefix.length));
      const record = { decision, exported: "", time: 0, verb: this.#list.verbs?.[row] };
      this.#keepIfLater(this.#list.phrases[row], record);
    }
  }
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
  const [decision, exported, time, verb] = value.split("\t");
  return [{ kind, language, phrase, decision, exported, time: Number(time), verb }];
}

function sortedWords(phrase) {
  return phrase.split(" ").sort().join(" ");
}
