// Figures in words.
import { data } from "./data.js";

const NUMBERS = new Intl.NumberFormat("en");

export function number(count) {
  return NUMBERS.format(count);
}

export function counted(count, noun = data.noun, plural = `${noun}s`) {
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

// Enough decimals that the smallest of these shares does not read as nothing.
export function digitsFor(shares) {
  const least = Math.min(1, ...shares.filter(Boolean));
  return Math.max(1, Math.ceil(-Math.log10(100 * least / 3)));
}

export function percent(share, digits = digitsFor([share])) {
  return `${share ? (100 * share).toFixed(digits) : 0}%`;
}

export function signed(value, digits) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) ? `${value < 0 ? "−" : "+"}${size}` : size;
}

export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function shortened(text, most = 80) {
  return text.length <= most ? text : `${[...text].slice(0, most - 1).join("")}…`;
}
