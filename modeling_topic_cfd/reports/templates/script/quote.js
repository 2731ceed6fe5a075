// A sentence with the wanted thing marked, which opens to its whole review.
import { data, wordsOf } from "./data.js";
import { element, usersText } from "./dom.js";
import { capitalized } from "./format.js";

const LEAD_IN = 50;

// Where to cut a long sentence: around what is marked, which stays whole, and between words if it has any.
export function excerptOf(sentence, marks, length) {
  if (sentence.length <= length) return [0, sentence.length];
  const [first, last] = marks.length ? [marks[0][0], marks.at(-1)[1]] : [0, 0];
  let start = Math.max(0, Math.min(first - LEAD_IN, last - length + LEAD_IN / 2));
  if (start) start += sentence.slice(start, first).indexOf(" ") + 1;
  let end = Math.min(sentence.length, Math.max(start + length, last));
  if (end < sentence.length && sentence.lastIndexOf(" ", end) >= last) end = sentence.lastIndexOf(" ", end);
  const whole = (cut) => cut + Number(/[\udc00-\udfff]/.test(sentence.charAt(cut))); // not within an emoji
  return [whole(start), whole(end)];
}

function marked(sentence, marks, start = 0, end = sentence.length) {
  const parts = [start > 0 && "…"];
  for (const [from, to, name] of marks) {
    parts.push(sentence.slice(start, from), element(`mark.${name}`, {}, sentence.slice(Math.max(start, from), to)));
    start = Math.max(start, to);
  }
  return [...parts, sentence.slice(start, end), end < sentence.length && "…"];
}

function review(line) {
  const { text, position, marks } = wordsOf(line);
  const { sentences, files, file, row, id, shown } = data.texts;
  const words = sentences[text].flatMap((sentence, place) => [
    place === position ? element("b", {}, marked(sentence, marks)) : sentence,
    " ",
  ]);
  const facts = [
    ["File", files[file[text]]],
    ["Row", String(row[text])],
    ["Id", id?.[text]],
    ...data.columns.slice(0, data.filters).map((each) => [each.title, each.values[each.codes[data.document[line]]]]),
    ...shown.map(({ title, values }) => [title, values[text]]),
    ["Thumbs-up", data.ranking?.thumbsUp?.[data.document[line]]],
    ["Note", data.isPartial && "Only the counterfactual sentences were kept."],
  ];
  const fact = ([name, value]) => element("div", {}, element("dt", {}, capitalized(name)), element("dd", {}, value));
  return element(
    "div.review",
    {},
    usersText("p", words),
    element("dl.facts", {}, facts.filter(([, value]) => value).map(fact)),
  );
}

export function quote(line, length, isOpen = false) {
  const { sentence, marks } = wordsOf(line);
  const summary = usersText("summary", marked(sentence, marks, ...excerptOf(sentence, marks, length)));
  const addReview = () => summary.nextSibling ?? summary.after(review(line));
  const made = element("details.quote", { open: isOpen }, summary);
  summary.addEventListener("click", addReview);
  if (isOpen) addReview();
  return made;
}
