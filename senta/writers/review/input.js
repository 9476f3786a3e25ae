"use strict";
// Keys and clicks. A key changes a row only if the row is in sight, the list has the keyboard, and
// the key is not being held. A click changes only the row under the pointer.

const MOVES = {
  j: () => list.moveTo(list.index + 1),
  k: () => list.moveTo(list.index - 1),
  arrowdown: () => list.moveTo(list.index + 1),
  arrowup: () => list.moveTo(list.index - 1),
  pagedown: () => list.moveByScreen(1),
  pageup: () => list.moveByScreen(-1),
  home: () => list.moveTo(0),
  end: () => list.moveTo(Infinity),
};
const ROW_KEYS = {
  a: () => decideAndGoOn("accepted"),
  r: () => decideAndGoOn("rejected"),
  x: () => decide("new"),
  e: () => openEditor("headword"),
  n: () => openEditor("note"),
  ...Object.fromEntries([1, 2, 3, 4].map((digit) => [digit, () => chooseExample(digit - 1)])),
};
const PAGE_KEYS = { u: undo, v: toggleVerb, escape: goBack, "/": () => byId("search").select() };
const ROW_BUTTONS = {
  accept: () => decide("accepted"),
  reject: () => decide("rejected"),
  clear: () => decide("new"),
  edit: () => openEditor("headword"),
  choose: (button) => chooseExample(Number(button.value)),
  partners: toggleVerb,
};
const PAGE_BUTTONS = {
  undo,
  verb: toggleVerb,
  import: () => byId("file").click(),
  export: () => exportLexicon(false),
  "export-new": () => exportLexicon(true),
};

let isTyping = false; // Whether the control that has the keyboard has been given a key.
const focusList = () => byId("pane").focus({ preventScroll: true });

function decideAndGoOn(status) {
  decide(status);
  list.moveTo(list.index + 1);
}

function onControlKey(event) {
  isTyping = true;
  if (event.key !== "Enter" && event.key !== "Escape") return;
  event.preventDefault();
  if (event.key === "Escape" && event.target.id === "search") clearSearch();
  focusList();
}

function onListKey(event) {
  const key = event.key.toLowerCase();
  const action = MOVES[key] ?? ROW_KEYS[key] ?? PAGE_KEYS[key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (event.repeat && !MOVES[key]) return;
  if (ROW_KEYS[key] && !list.ensureInSight()) return;
  focusList();
  action();
}

function listen() {
  document.onkeydown = (event) => {
    if (byId("editor").open) return;
    if (event.target.matches("input, select")) onControlKey(event);
    else onListKey(event);
  };
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, () => (isTyping = false));
  }

  // A clicked button gives up the keyboard, or Space would click it again.
  byId("rows").onclick = ({ target, detail: clicks }) => {
    const item = target.closest("li");
    if (target.name) focusList();
    if (!item || clicks > 1) return;
    list.pointAt(item);
    ROW_BUTTONS[target.name]?.(target);
  };
  for (const [id, action] of Object.entries(PAGE_BUTTONS)) {
    byId(id).onclick = ({ detail: clicks }) => {
      if (clicks) focusList();
      action();
    };
  }

  // A box that is being typed in keeps the keyboard: the next letters are not meant for the list.
  for (const control of CONTROLS.map(byId)) {
    control.oninput = () => {
      changeView(control.id);
      if (control.matches("select") && !isTyping) focusList();
    };
  }
  byId("position").onchange = ({ target }) => list.moveTo(Math.round(target.value) - 1);
  byId("cancel").onclick = () => byId("editor").close();
  byId("file").onchange = ({ target }) => {
    const [file] = target.files;
    target.value = ""; // So that the same file can be chosen again.
    if (file) importLexicon(file);
  };
  window.onbeforeunload = (event) => {
    if (decisions.atRisk()) event.preventDefault();
  };
}
