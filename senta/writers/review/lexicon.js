"use strict";
// The exported file: a line for each phrase, followed by a tab and "rejected" if it is rejected.
// Phrases have the same guard and quoting as in senta's TSV, which its lexicon reader undoes.

const EXPORTED_LINE = /^(?:"((?:[^"\t]|"")+)"|([^"\t]+))(?:\t(rejected)?)?$/;

function formatLexicon(entries) {
  return entries
    .map(([phrase, verdict]) => cell(phrase) + (verdict === "rejected" ? "\trejected\n" : "\n"))
    .join("");
}

function cell(phrase) {
  const guarded = phrase.replace(/^(?='*[ \t]*[=+\-@])/, "'");
  return /["#,;]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

// Pairs of phrase and verdict. Throws if the bytes are anything but an export.
function parseLexicon(bytes) {
  return decodeUtf8(bytes).split(/\r\n?|\n/).flatMap((line, index) => {
    if (!line.trim()) return [];
    const [matched, quoted, plain, rejected] = EXPORTED_LINE.exec(line) ?? [];
    if (!matched) throw new Error(`line ${index + 1} is not a phrase, alone or marked rejected`);
    const phrase = (quoted?.replaceAll('""', '"') ?? plain).replace(/^'(?='*[ \t]*[=+\-@])/, "");
    return [[phrase.trim(), rejected ?? "accepted"]];
  });
}

function decodeUtf8(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not text in UTF-8");
  }
}
