// What the page was given. A line is an ask, or a sentence of the detector's that asks for nothing.
export const data = JSON.parse(document.getElementById("data").textContent);
export const ranking = data.ranking;

const placeOf = new Map(data.listed.line.map((line, place) => [line, place]));

// A large report has the words of only some lines.
export function isListed(line) {
  return placeOf.has(line);
}

export function wordsOf(line) {
  const place = placeOf.get(line);
  const [text, position, marks] = [data.listed.text[place], data.listed.sentence[place], data.listed.marks[place]];
  return { text, position, marks, sentence: data.texts.sentences[text][position] };
}

export function listedValue(name, line) {
  return data.listed[name][placeOf.get(line)];
}

export function codeOf(column, line) {
  return column.codes[data.document[line]];
}
