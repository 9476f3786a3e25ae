"use strict";
// Where the user is: the controls, the verb whose rows are shown, and the row. A search and a
// verb's view each have a row of their own, so that leaving them returns to the one before.

const CONTROLS = ["search", "show", "sort", "kind", "length", "gaps", "least"];
const PLACE_KEY = `senta-place:${data.name}:${location.pathname}`;

class Place {
  verb = "";
  rows = {}; // By level.

  get view() {
    const values = CONTROLS.map((id) => [id, byId(id).value.trim()]);
    return { ...Object.fromEntries(values), verb: this.verb };
  }

  get level() {
    if (this.verb) return "verb";
    return this.view.search ? "search" : "list";
  }

  get row() {
    return this.rows[this.level];
  }

  set row(row) {
    this.rows[this.level] = row;
  }

  save() {
    const place = { view: this.view, rows: this.rows, digest: data.digest };
    try {
      localStorage.setItem(PLACE_KEY, JSON.stringify(place));
    } catch {
      // Full or forbidden, which the first decision will show.
    }
  }

  // After a rerun the rows stand elsewhere, so the list opens at its top, with the same filters.
  restore() {
    const [, stored] = storedItems().find(([key]) => key === PLACE_KEY) ?? [];
    if (!stored) return;
    const { view, rows, digest } = JSON.parse(stored);
    for (const control of CONTROLS.map(byId).filter((control) => !control.hidden)) {
      control.value = view[control.id];
      if (control.selectedIndex < 0) control.value = ""; // This list has no such choice.
    }
    if (digest === data.digest) Object.assign(this, { rows, verb: view.verb });
    else byId("search").value = "";
  }
}
