"use strict";
// The scrolling list and its cursor. Only the rows around the visible ones are drawn, so no step
// depends on the length of the list. When the user scrolls, the cursor moves to stay in sight.

const ROWS_AT_A_TIME = 4;
const SCREENS_DRAWN_AHEAD = 0.5;
const SCREENS_KEPT = 2;

class List {
  rows = [];
  index = 0; // Of the cursor, in `rows`.
  #first = 0; // The index of the first row that is drawn.
  #pane = byId("pane");
  #list = byId("rows");
  #draw;
  #onMove;

  constructor(draw, onMove) {
    [this.#draw, this.#onMove] = [draw, onMove];
    this.#pane.onscroll = () => this.#follow();
    new ResizeObserver(() => this.#follow()).observe(this.#pane);
  }

  get row() {
    return this.rows[this.index];
  }

  // Pairs of element and row.
  drawn() {
    return [...this.#list.children].map((item, i) => [item, this.rows[this.#first + i]]);
  }

  show(rows, index) {
    this.rows = rows;
    this.#list.replaceChildren();
    this.#reveal(index);
  }

  moveTo(index) {
    this.#reveal(index);
    this.#onMove();
  }

  moveByScreen(direction) {
    this.moveTo(this.index + direction * Math.max(1, this.#visible().length - 1));
  }

  // Never scrolls, so that nothing moves under the pointer.
  pointAt(item) {
    this.#mark(this.#first + [...this.#list.children].indexOf(item));
    this.#onMove();
  }

  // Whether the cursor was in sight. If not, it is now.
  ensureInSight() {
    if (!this.rows.length) return false;
    if (this.#isInSight(this.#item(this.index))) return true;
    this.#follow();
    this.moveTo(this.index);
    return false;
  }

  #item(index) {
    return this.#list.children[index - this.#first];
  }

  #mark(index) {
    this.index = index;
    this.#list.querySelector(".current")?.classList.remove("current");
    this.#item(index)?.classList.add("current");
  }

  #reveal(wanted) {
    const index = Math.max(0, Math.min(wanted, this.rows.length - 1));
    if (!this.#item(index) && this.rows.length) {
      this.#first = index;
      this.#list.replaceChildren(this.#draw(this.rows[index]));
    }
    this.#mark(index);
    if (!this.rows.length) return;
    this.#fill();
    // With some of the next row, if there is room, and the row's own top in any case.
    const box = this.#item(index).getBoundingClientRect();
    const pane = this.#pane.getBoundingClientRect();
    const below = box.bottom + pane.height / 4 - pane.bottom;
    this.#pane.scrollTop += Math.min(Math.max(0, below), Math.floor(box.top - pane.top));
    this.#fill();
    this.#dropDistantRows();
  }

  #isInSight(item) {
    const headword = item.querySelector(".headword").getBoundingClientRect();
    const pane = this.#pane.getBoundingClientRect();
    return headword.top >= pane.top && headword.bottom <= pane.bottom;
  }

  #follow() {
    if (!this.rows.length) return;
    this.#fill();
    const cursor = this.#item(this.index);
    const visible = this.#visible();
    if (!visible.length) return;
    const nearest = visible.at(cursor.offsetTop < visible[0].offsetTop ? 0 : -1);
    if (!visible.includes(cursor)) this.pointAt(nearest);
    this.#dropDistantRows();
  }

  #visible() {
    return [...this.#list.children].filter((item) => this.#isInSight(item));
  }

  // Draws rows at both ends, leaving the visible ones where they are.
  #fill() {
    const [list, pane] = [this.#list, this.#pane.getBoundingClientRect()];
    const screensAbove = (y) => (pane.top - y) / pane.height;
    const screensBelow = (y) => (y - pane.bottom) / pane.height;
    const box = (item) => item.getBoundingClientRect();
    const drawn = (from, to) => this.rows.slice(from, to).map((row) => this.#draw(row));
    const stop = () => this.#first + list.childElementCount;

    while (stop() < this.rows.length && screensBelow(box(list).bottom) < SCREENS_DRAWN_AHEAD) {
      list.append(...drawn(stop(), stop() + ROWS_AT_A_TIME));
    }
    while (this.#first > 0 && screensAbove(box(list).top) < SCREENS_DRAWN_AHEAD) {
      const from = Math.max(0, this.#first - ROWS_AT_A_TIME);
      this.#holding(list.firstChild, () => list.prepend(...drawn(from, this.#first)));
      this.#first = from;
    }
  }

  // Only while the cursor is in sight, so that its row is always drawn.
  #dropDistantRows() {
    const pane = this.#pane.getBoundingClientRect();
    const [items, kept] = [[...this.#list.children], SCREENS_KEPT * pane.height];
    const above = items.filter((item) => item.getBoundingClientRect().bottom < pane.top - kept);
    const below = items.filter((item) => item.getBoundingClientRect().top > pane.bottom + kept);
    this.#holding(this.#item(this.index), () => [...above, ...below].forEach((i) => i.remove()));
    this.#first += above.length;
  }

  #holding(item, change) {
    const { top } = item.getBoundingClientRect();
    change();
    const shift = item.getBoundingClientRect().top - top;
    if (shift) this.#pane.scrollTop += shift; // Setting it would stop a smooth scroll.
  }
}
