// Case, accents, full-width forms and the style of quotation marks don't matter. Japanese voicing marks do.
export function folded(text) {
  return text.replace(/[‘’‚‛´`]/g, "'").normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "")
    .replace(/[“”„«»「」]/g, '"').replace(/\s+/g, " ").normalize("NFC");
}

// Words, and phrases in double quotes. A quote that is still open runs to the end.
export function termsOf(query) {
  return [...folded(query).matchAll(/"([^"]*)"?|[^ "]+/g)].map(([whole, phrase]) => phrase ?? whole).filter(Boolean);
}
