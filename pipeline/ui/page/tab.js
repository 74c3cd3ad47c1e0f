// A tab talks to the server one request at a time and in order, so a stale answer cannot replace a newer one.

const OFFLINE = "The fitting room did not answer. Check your connection and try again.";
const PREPARING = { doing: "Preparing your download" };
const NOTICE_MS = 6000;
const RETRY_MS = 3000;

class Tab {
  waiting = [];
  /** Whether a view has come from the server. */
  returning = false;
  #working = false;
  #noticeTimer;

  /**
   * `hooks` holds the `blank` view, `render()` and `receiveFiles(files, kind)`; and, if wanted,
   * `answered(answer)` and `forget()`.
   */
  constructor(name, hooks) {
    Object.assign(this, { name, hooks, panel: $(name), state: { view: hooks.blank, pictures: {} } });
    this.part("dismiss").onclick = () => this.say(null);
  }

  part = (id) => $(`${this.name}-${id}`);

  /**
   * Resolves to the answer. `doing` is shown if it takes a while, and `file` goes with it. It takes the place
   * of the last request if that has not left yet and has the same `key`; that one resolves to an empty answer.
   */
  act = (action, args = {}, { doing = "Updating", file, key } = {}) => {
    if (file?.size > listing.mostBytes) {
      const error = `${file.name}: the file is over ${listing.mostBytes / 1e6} MB. Save a smaller copy.`;
      this.say(error, true);
      return Promise.resolve({ error });
    }
    if (doing) this.say(null);
    return new Promise((resolve) => {
      if (key && this.waiting.at(-1)?.key === key) this.waiting.pop().resolve({});
      this.waiting.push({ action, args, doing, file, key, resolve });
      if (!this.#working) this.#work();
    });
  };

  /** Ask for something that the visitor did not, unless it has been asked for already. */
  follow(action, doing = null) {
    if (this.waiting.some((job) => job.key === action)) return;
    return new Promise((resolve) => {
      this.waiting.push({ action, args: {}, doing, key: action, resolve });
      if (!this.#working) this.#work();
    });
  }

  /** An error stays until the next action; a notice fades. */
  say = (text, isError = false) => {
    clearTimeout(this.#noticeTimer);
    this.#noticeboard().append(this.part("message"));
    this.part("message").hidden = !text;
    this.part("message").classList.toggle("error", isError);
    this.part("message-text").textContent = text ?? "";
    if (text && !isError) this.#noticeTimer = setTimeout(() => this.say(null), NOTICE_MS + 30 * text.length);
  };

  async open(delay = RETRY_MS) {
    if (this.returning || this.#working) return;
    await this.act("open_tab", {}, { doing: "Getting ready" });
    if (!this.returning) setTimeout(() => this.open(2 * delay), delay);
  }

  forget() {
    for (const job of this.waiting.splice(0)) job.resolve({});
    this.hooks.forget?.();
    if (this.returning || this.#working || !this.panel.hidden)
      return this.act("forget", {}, { doing: "Deleting" });
  }

  render() {
    this.hooks.render();
  }

  async receive(answer) {
    if (answer.view) this.#keepView(answer);
    this.hooks.answered?.(answer);
    this.render();
    if (answer.error || answer.notice) this.say(answer.error ?? answer.notice, Boolean(answer.error));
    if (answer.download) saveFile(answer.download);
  }

  /** Of the pictures that it would like. */
  get height() {
    return undefined;
  }

  async #work() {
    this.#working = true;
    this.panel.setAttribute("aria-busy", "true");
    while (this.waiting.length) {
      const job = this.waiting.shift();
      this.#showProgress(job.doing);
      const answer = (await this.#post(job)) ?? { error: OFFLINE };
      await this.receive(answer);
      job.resolve(answer);
    }
    this.#working = false;
    this.#showProgress(null);
    this.panel.setAttribute("aria-busy", "false");
  }

  #post({ action, args, file }) {
    const { name: tab, height, returning, state } = this;
    const has = Object.keys(state.pictures).filter((id) => state.pictures[id]);
    const request = { ...keys, tab, action, arguments: args, height, has, returning, link: state.view.link };
    if (!file) return server.ask(request);
    return server.send({ binary: true, data: { request: JSON.stringify(request), file } });
  }

  /** Pictures that the view no longer names are let go. */
  #keepView({ view, pictures }) {
    const held = Object.entries(pictures).map(([id, sent]) => [id, sent ?? this.state.pictures[id]]);
    Object.assign(this.state, { view, pictures: Object.fromEntries(held) });
    this.returning = true;
  }

  /** An open dialog covers the tab, so what is said goes there. */
  #noticeboard() {
    return (!this.panel.hidden && element.querySelector("dialog[open]")) || this.part("glass");
  }

  #showProgress(doing) {
    if (doing) this.#noticeboard().append(this.part("progress"));
    this.part("progress").textContent = doing ? doing + "…" : "";
    this.part("progress").hidden = !doing;
  }
}

async function saveFile({ name, url }) {
  const address = URL.createObjectURL(await (await fetch(url)).blob());
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}
