// What the reader is looking at. It lives in the address, so that it survives Back and a reload, and can be sent.
export function view() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

// A value that is empty leaves the address.
export function addressOf(values) {
  return `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value !== "" && value != null))}`;
}

// A step that only refines the last one, as a typed letter does, `replaces` it in the history.
export function change(values, replaces = false) {
  history[replaces ? "replaceState" : "pushState"](null, "", addressOf({ ...view(), ...values }));
  dispatchEvent(new Event("viewed"));
}

// An address may have been edited, or come from another report.
export function oneOf(value, allowed) {
  return allowed.find((each) => String(each) === value) ?? allowed[0];
}
