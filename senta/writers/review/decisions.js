"use strict";
// What each phrase's status and entry are: the list's, under the lexicon's, under the user's.
//
// A status is "new" (undecided), "known" (in the dictionary), "accepted" (a new entry) or
// "rejected". An entry has the FIELDS.

const FIELDS = ["headword", "note", "example", "source"];
const MARKS = ["new", "known", "rejected"];
const verdict = (status) => (status === "known" ? "accepted" : status);

class Decisions {
  #records = new Records();
  #reviews = new Map(Object.entries(data.reviews)); // From exports that the run had as lexicons.
  // The phrases that the page counts.
  tally = {
    accepted: new Set(),
    rejected: new Set(),
    offPage: new Set(),
    overruling: new Set(),
    unexported: new Set(),
  };

  // What the lexicon said when the page was written.
  markOf(phrase) {
    const reviewed = this.#reviews.get(phrase)?.status;
    if (!rowOfPhrase.has(phrase)) return !reviewed || reviewed === "undecided" ? "new" : reviewed;
    const mark = MARKS[data.status[rowOfPhrase.get(phrase)]];
    return mark === "known" && reviewed === "accepted" ? reviewed : mark;
  }

  statusOf(phrase) {
    const { decision } = this.#records.get(phrase);
    const isEntered = decision === "accepted" && this.#reviews.get(phrase)?.status === "known";
    return isEntered ? "known" : decision || this.markOf(phrase);
  }

  entryOf(phrase) {
    return { ...this.#entryAsWritten(phrase), ...this.#records.get(phrase).edits };
  }

  // The phrases that a record or an export says something about.
  touched() {
    return new Set([...this.#reviews.keys(), ...this.#records.phrases()]);
  }

  // Whether closing the page would lose something.
  atRisk() {
    return [...this.#records.unstored].some((phrase) => this.tally.unexported.has(phrase));
  }

  // The status "new" takes a decision back. Like `edit`, it returns a function that undoes it.
  decide(phrase, status) {
    const { decision } = this.#records.get(phrase);
    const mark = this.markOf(phrase);
    const marked = mark === "known" ? status !== "rejected" : mark === "new" && status === "new";
    this.#setDecision(phrase, marked ? "" : status);
    return () => this.#setDecision(phrase, decision);
  }

  edit(phrase, fields) {
    const entry = this.entryOf(phrase);
    const earlier = Object.fromEntries(Object.keys(fields).map((name) => [name, entry[name]]));
    this.#change(phrase, { edits: { ...this.#records.get(phrase).edits, ...fields } });
    return () => this.edit(phrase, earlier);
  }

  // Entries with their phrase and status. The page's own rows come last, since a later line wins.
  entries() {
    const touched = this.touched();
    const saysSomething = (phrase) =>
      this.statusOf(phrase) !== "new" || (touched.has(phrase) && this.#isChanged(phrase));
    return [...[...touched].filter((phrase) => !rowOfPhrase.has(phrase)), ...data.phrases]
      .filter(saysSomething)
      .map((phrase) => ({ phrase, status: this.statusOf(phrase), ...this.entryOf(phrase) }));
  }

  markExported() {
    for (const phrase of [...this.tally.unexported]) {
      const exportedEdits = this.#records.get(phrase).edits;
      this.#change(phrase, { exported: verdict(this.statusOf(phrase)), exportedEdits });
    }
  }

  // Work that no export holds is never replaced. Returns how many phrases kept theirs.
  import(entries) {
    this.synchronise();
    const latest = new Map(entries.map((entry) => [cited(entry.phrase), entry]));
    let kept = 0;
    for (const [phrase, entry] of latest) {
      const taken = [this.#importStatus(phrase, entry.status), this.#importEdits(phrase, entry)];
      if (taken.includes(false)) kept++;
    }
    return kept;
  }

  synchronise() {
    this.#records.synchronise();
    for (const phrase of this.touched()) this.#count(phrase);
  }

  #importStatus(phrase, status) {
    const agrees = verdict(status) === verdict(this.statusOf(phrase));
    if (agrees && !this.#records.get(phrase).decision) return true; // The lexicon's own entry.
    if (!agrees && this.#hasUnexportedStatus(phrase)) return false;
    const decision = agrees ? this.#records.get(phrase).decision : status;
    this.#change(phrase, { decision, exported: verdict(status) });
    return true;
  }

  #importEdits(phrase, imported) {
    const [entry, own] = [this.entryOf(phrase), this.#unexportedFields(phrase)];
    const fields = Object.entries(filledFields(imported));
    const differing = fields.filter(([name, text]) => text !== entry[name]);
    const taken = Object.fromEntries(differing.filter(([name]) => !own.includes(name)));
    if (Object.keys(taken).length) {
      const { edits, exportedEdits } = this.#records.get(phrase);
      this.#change(phrase, {
        edits: { ...edits, ...taken },
        exportedEdits: { ...exportedEdits, ...taken },
      });
    }
    return differing.length === Object.keys(taken).length;
  }

  #entryAsWritten(phrase) {
    return { ...listedEntry(phrase), ...filledFields(this.#reviews.get(phrase) ?? {}) };
  }

  // Whether an undecided phrase has been edited, or an earlier decision on it withdrawn.
  #isChanged(phrase) {
    const [entry, listed] = [this.entryOf(phrase), listedEntry(phrase)];
    const isWithdrawn = this.#records.get(phrase).decision === "new";
    return isWithdrawn || FIELDS.some((name) => entry[name] !== listed[name]);
  }

  // If an export says otherwise than the lexicon's mark, it may be the next run's lexicon, so a
  // return to the mark is itself a decision.
  #setDecision(phrase, decision) {
    const { exported } = this.#records.get(phrase);
    const mark = this.markOf(phrase);
    const isContradicted = exported && exported !== verdict(mark);
    this.#change(phrase, { decision: decision || (isContradicted ? mark : "") });
  }

  #hasUnexportedStatus(phrase) {
    const { decision, exported } = this.#records.get(phrase);
    return Boolean(decision) && verdict(decision) !== (exported || verdict(this.markOf(phrase)));
  }

  #unexportedFields(phrase) {
    const { edits, exportedEdits } = this.#records.get(phrase);
    return Object.keys(edits).filter(
      (name) => edits[name] !== (exportedEdits[name] ?? this.#entryAsWritten(phrase)[name]),
    );
  }

  #change(phrase, changes) {
    this.#records.change(phrase, changes);
    this.#count(phrase);
  }

  #count(phrase) {
    const [status, mark] = [this.statusOf(phrase), this.markOf(phrase)];
    const belongs = {
      accepted: status === "accepted",
      rejected: status === "rejected",
      offPage: !rowOfPhrase.has(phrase) && status !== "new",
      overruling: mark !== "new" && verdict(mark) !== verdict(status),
      unexported: this.#hasUnexportedStatus(phrase) || this.#unexportedFields(phrase).length > 0,
    };
    for (const [name, phrases] of Object.entries(this.tally)) {
      if (belongs[name]) phrases.add(phrase);
      else phrases.delete(phrase);
    }
  }
}

// As senta proposes it.
function listedEntry(phrase) {
  const row = rowOfPhrase.get(phrase);
  const [{ example = "", source = "" } = {}] = row === undefined ? [] : examplesOf(row);
  return { headword: data.headwords[row] ?? "", note: "", example, source };
}

// An empty headword or example in an export leaves the list's. An empty note means no note.
function filledFields({ headword, note, example, source = "" }) {
  return {
    ...(headword && { headword }),
    ...(note !== undefined && { note }),
    ...(example && { example, source }),
  };
}

const decisions = new Decisions();
