// The random keys by which the server knows a visitor.

const BROWSER_KEY = "fitting-room-browser";
const NO_BROWSER_KEY =
  "This page's photos have been deleted. Your browser blocks site data, so any that you added before " +
  "a reload or in another window cannot be found. They are deleted within an hour of being added.";

function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(20));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Null if the browser will not store it. */
function browserKey() {
  try {
    if (!localStorage.getItem(BROWSER_KEY)) localStorage.setItem(BROWSER_KEY, randomKey());
    return localStorage.getItem(BROWSER_KEY);
  } catch {
    return null;
  }
}

/** `visitor` opens this page's photos. `browser` outlasts the page, so it can only delete them. */
const keys = { visitor: randomKey(), browser: browserKey() };
