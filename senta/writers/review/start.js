"use strict";
// Fits the controls to the list, and opens it where the user left it.

const SYNCHRONISE_DELAY_MS = 50; // An import in another tab raises an event for each phrase.
let synchroniseTimer;

function offer(id, values, label) {
  byId(id).append(...values.map((value) => new Option(label(value), value)));
  byId(id).hidden = values.length < 2;
}

function describeList() {
  const distinct = (values) => [...new Set(values)];
  offer("sort", finder.sorts(), figureName);
  offer("kind", distinct(data.kinds).sort(), (kind) => kind);
  offer("length", distinct(data.lengths).sort((a, b) => a - b), (length) => `${length} words`);
  byId("gaps").hidden = !data.gapped.includes(true);
  byId("verb-key").hidden = !data.verbs;
  const cut = data.cut ? ` This page has the first ${number(data.first)}.` : "";
  byId("summary").textContent = byId("summary").title = `${data.summary}.${cut}`;
  byId("name").textContent = data.name;
  document.title = `${data.name} · ${pageFile} · senta review`;
}

function followOtherTabs({ key }) {
  if (key?.startsWith("senta-place:")) return;
  clearTimeout(synchroniseTimer);
  synchroniseTimer = setTimeout(() => {
    decisions.synchronise();
    showAllChanges();
  }, SYNCHRONISE_DELAY_MS);
}

// A local page that touches the storage, or listens to it, before Chromium has registered the page
// gets an empty one that saves nothing. Any answer from the browser comes after that point.
async function start() {
  describeList();
  await Promise.allSettled([navigator.storage?.persisted()]);
  window.onstorage = followOtherTabs;
  decisions.synchronise();
  place.restore();
  showAllChanges();
  relist();
  listen();
  focusList();
}

start();
