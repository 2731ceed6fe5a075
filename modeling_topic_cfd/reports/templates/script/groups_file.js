// The corrected groups, in the format of wish_ranking/saved_groups.py.
import { ranking, wordsOf } from "./data.js";

// JSON is YAML too, once no control character is left in it.
function quoted(value) {
  const escaped = (char) => `\\U${char.codePointAt(0).toString(16).padStart(8, "0")}`;
  return JSON.stringify(value).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, escaped);
}

// The group of each phrase, or -1. A phrase follows its asks if they all went to one place, so that later reviews
// with it go there too.
function homesOfPhrases({ groups, groupOf, moved }) {
  const homes = [...ranking.phrases.group];
  const places = new Map(moved.map(({ line }) => [ranking.asks.phrase[line], new Set()]));
  places.delete(-1);
  ranking.asks.phrase.forEach((phrase, line) => places.get(phrase)?.add(groupOf[line]));
  for (const [phrase, [place, ...others]] of places) {
    if (!others.length) homes[phrase] = groups[place].key.startsWith("product-") ? place : -1;
  }
  return homes;
}

function movedLine(place, wanted, sentence) {
  return `  - {to: ${place}, wanted: ${quoted(wanted)}, sentence: ${quoted(sentence)}}`;
}

export function groupsFile(state) {
  const phrasesOf = state.groups.map(() => []);
  const ungrouped = [];
  homesOfPhrases(state).forEach((home, phrase) => {
    const text = ranking.phrases.text[phrase];
    if (home < 0) ungrouped.push(text);
    else phrasesOf[home].push(`${quoted(text)}: ${ranking.phrases.count[phrase]}`);
  });
  const saved = [...state.groups.entries()].filter(([, group]) => !group.isPile);
  return [
    ranking.file.head,
    `encoder: ${ranking.file.encoder ? quoted(ranking.file.encoder) : ""}`,
    "\ngroups:",
    ...saved.map(([, { key, name, kind, isDropped, written }]) => {
      const own = written ? `, phrases: ${quoted(written)}` : "";
      return `  ${key}: {name: ${quoted(name)}, kind: ${kind}, drop: ${isDropped ? "yes" : "no"}${own}}`;
    }),
    "\nmoved:",
    ...ranking.file.moved.map(([place, wanted, sentence]) => movedLine(place, wanted, sentence)),
    ...state.moved.map(({ line, to }) => {
      const { sentence, marks: [[start, end]] } = wordsOf(line);
      return movedLine(state.groups[to].key, sentence.slice(start, end), sentence);
    }),
    "\n# What each group is recognised by. You need not edit this part.\nphrases:",
    ...saved.map(([number, { key }]) => `  ${key}: {${phrasesOf[number].join(", ")}}`),
    `\nungrouped: ${quoted(ungrouped)}\n`,
  ].join("\n");
}
