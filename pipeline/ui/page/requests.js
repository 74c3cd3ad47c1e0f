// Talks to the server, one request at a time and in order, so that a stale answer cannot replace a newer one.

const opening = props.value;
const state = { view: null, pictures: {}, category: null, point: null, filter: null };
const visitor = [...crypto.getRandomValues(new Uint8Array(20))]
  .map((n) => n.toString(16).padStart(2, "0"))
  .join("");
const OFFLINE = "The fitting room did not answer. Check your connection and try again.";
const NOTICE_MS = 6000;
const waiting = [];
let working = false;
let returning = false;
let noticeTimer;

/**
 * Resolves to the answer. `doing` is shown if it takes a while, and `file` goes with it. It takes the place of
 * the last request if that has not left yet and has the same `key`; that one resolves to an empty answer.
 */
function act(action, args = {}, { doing = "Updating", file, key } = {}) {
  if (file?.size > opening.mostBytes) {
    say(`${file.name}: the file is over ${opening.mostBytes / 1e6} MB. Save a smaller copy.`, true);
    return Promise.resolve({});
  }
  if (!working) say(null);
  return new Promise((resolve) => {
    if (key && waiting.at(-1)?.key === key) waiting.pop().resolve({});
    waiting.push({ action, args, doing, file, key, resolve });
    if (!working) work();
  });
}

async function work() {
  working = true;
  $("mirror").setAttribute("aria-busy", "true");
  while (waiting.length) {
    const job = waiting.shift();
    showProgress(job.doing);
    const answer = (await post(job)) ?? { error: OFFLINE };
    returning ||= Boolean(answer.view);
    await receive(answer);
    job.resolve(answer);
  }
  working = false;
  showProgress(null);
  $("mirror").setAttribute("aria-busy", "false");
}

function post({ action, args, file }) {
  const has = Object.keys(state.pictures);
  const request = {
    visitor,
    action,
    arguments: args,
    height: previewHeight(),
    has,
    returning,
    link: state.view.link,
  };
  if (!file) return server.ask(request);
  return server.send({ binary: true, data: { request: JSON.stringify(request), file } });
}

async function receive(answer) {
  if (answer.picture) await new Promise((done) => showPicture(answer.picture, done));
  if (answer.view) keepView(answer);
  if (answer.select) state.category = answer.select;
  render();
  if (answer.error || answer.notice) say(answer.error ?? answer.notice, Boolean(answer.error));
  if (answer.download) saveFile(answer.download);
  if (answer.picture) refreshStages();
}

/** Pictures that the view no longer uses are let go. */
function keepView({ view, pictures }) {
  const known = { ...state.pictures, ...pictures };
  const used = [...Object.keys(view.labels), "before/" + view.person];
  state.pictures = Object.fromEntries(used.map((id) => [id, known[id]]));
  state.view = view;
}

/** An open dialog covers the picture, so what is said goes there. */
function noticeboard() {
  return element.querySelector("dialog[open]") ?? $("glass");
}

function showProgress(doing) {
  if (doing) noticeboard().append($("progress"));
  $("progress").textContent = doing ? doing + "…" : "";
  $("progress").hidden = !doing;
}

/** An error stays until the next action; a notice fades. */
function say(text, isError = false) {
  clearTimeout(noticeTimer);
  noticeboard().append($("message"));
  $("message").hidden = !text;
  $("message").classList.toggle("error", isError);
  $("message-text").textContent = text ?? "";
  if (text && !isError) noticeTimer = setTimeout(() => say(null), NOTICE_MS + 30 * text.length);
}

async function saveFile({ name, url }) {
  const address = URL.createObjectURL(await (await fetch(url)).blob());
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}
