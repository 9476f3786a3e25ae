"use strict";
// The list, as columns with a cell for each row, and the helpers that every script uses.

const byId = (id) => document.getElementById(id);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const number = new Intl.NumberFormat("en").format;
const oneLine = (text) => text.replace(/[\t\r\n]+/g, " ").trim();

const data = JSON.parse(byId("data").textContent);
const everyRow = [...data.phrases.keys()];
const rowOfPhrase = new Map(everyRow.map((row) => [data.phrases[row], row]));
const pageFile = decodeURIComponent(location.pathname.split("/").pop());
let rowsOfWords;

// The phrase as this page spells it: another run may cite a verb's expression in another order.
function cited(phrase, verb) {
  if (!data.verbs || rowOfPhrase.has(phrase)) return phrase;
  rowsOfWords ??= Map.groupBy(everyRow, (row) => sortedWords(data.phrases[row]));
  const rows = rowsOfWords.get(sortedWords(phrase)) ?? [];
  return data.phrases[rows.find((row) => !verb || data.verbs[row] === verb)] ?? phrase;
}

function sortedWords(phrase) {
  return phrase.split(" ").sort().join(" ");
}

function isOnPage(phrase) {
  return rowOfPhrase.has(cited(phrase));
}

// Every second of an example's parts, from the second on, is a word of the expression.
function examplesOf(row) {
  return data.examples[row].map(([name, sentence, parts]) => ({
    example: oneLine(parts.join("")),
    source: oneLine(`${name}, sentence ${sentence}`),
    parts,
  }));
}
