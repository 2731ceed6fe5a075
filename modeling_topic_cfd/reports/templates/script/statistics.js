// The intervals and marks of wish_ranking/changes.py, for counts that a reader has changed. A test holds them equal.
const TAIL = 0.025;

// By Stirling's series, which is exact enough from 10 on.
function logGamma(x) {
  if (x < 10) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

// The regularised incomplete beta function, by Lentz's continued fraction.
function incompleteBeta(a, b, x) {
  if (x <= 0 || x >= 1) return Number(x >= 1);
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(b, a, 1 - x);
  let [c, d, fraction] = [Infinity, 1, 1];
  for (let step = 1, change = 0; Math.abs(change - 1) > 1e-12 && step < 10000; step++) {
    const m = Math.floor(step / 2);
    const term = (step % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x / ((a + step - 1) * (a + step));
    d = 1 / (1 + term * d);
    c = 1 + term / c;
    fraction *= change = c * d;
  }
  return Math.exp(logGamma(a + b) - logGamma(a) - logGamma(b) + a * Math.log(x) + b * Math.log1p(-x)) * fraction / a;
}

function betaQuantile(a, b, chance) {
  let [low, high] = [0, 1];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    if (incompleteBeta(a, b, middle) < chance) low = middle;
    else high = middle;
  }
  return low;
}

// Clopper and Pearson's interval. `repetition` documents count as one.
export function shareOf(count, size, repetition) {
  const [hits, misses] = [count / repetition, (size - count) / repetition];
  return {
    value: count / size,
    low: hits ? betaQuantile(hits, misses + 1, TAIL) : 0,
    high: misses ? betaQuantile(hits + 1, misses, 1 - TAIL) : 1,
  };
}

// By Newcombe's method.
export function difference(first, second) {
  const value = second.value - first.value;
  return {
    value,
    low: value - Math.hypot(second.value - second.low, first.high - first.value),
    high: value + Math.hypot(second.high - second.value, first.value - first.low),
  };
}

// That luck alone parts a wish's documents between two sides as unevenly as `counts`.
export function chanceOf(counts, sizes, repetition) {
  const tail = (hits, others, size) =>
    hits ? incompleteBeta(hits / repetition, others / repetition + 1, size / (sizes[0] + sizes[1])) : 1;
  return 2 * Math.min(tail(counts[0], counts[1], sizes[0]), tail(counts[1], counts[0], sizes[1]));
}

// Holm's steps: the clearest difference must pass the strictest level, and the first to fail ends the marks.
export function clearOnes(tested, level) {
  const ordered = [...tested].sort((one, other) => one.chance - other.chance);
  const failing = ordered.findIndex((each, step) => each.chance > level / (ordered.length - step));
  return failing < 0 ? ordered : ordered.slice(0, failing);
}
