// What the whole page shares: the visitor's keys, downloads, and mends for touch, keys and a Space's frame.

window.fittingRoom = (() => {
  const root = document.documentElement;
  const framed = window.parent !== window;
  const TICK = "✓ ";
  let pending = 0;
  let lastEffects;

  function randomKey() {
    const bytes = crypto.getRandomValues(new Uint8Array(20));
    return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  /** Null if the browser will not store it. */
  function storedKey(storage, name) {
    try {
      if (!window[storage].getItem(name)) window[storage].setItem(name, randomKey());
      return window[storage].getItem(name);
    } catch {
      return null;
    }
  }

  /** `visitor` opens this browser tab's photos, even after a reload. `browser` can only delete them. */
  const visitor = storedKey("sessionStorage", "fitting-room-visitor") ?? randomKey();
  const browser = storedKey("localStorage", "fitting-room-browser");

  function keys() {
    const share = innerWidth < 760 ? 0.5 : 0.85;
    const height = Math.round(share * screen.height * Math.min(devicePixelRatio, 2.2));
    const link = new URLSearchParams(location.search).get("look");
    return { visitor, browser, height: Math.max(400, height), address: location.origin + location.pathname, link };
  }

  function begin() {
    root.dataset.busy = Boolean(++pending);
    return keys();
  }

  async function end(effects) {
    if (effects && effects.id !== lastEffects) {
      lastEffects = effects.id;
      if (effects.download) await save(effects.download);
      if (effects.copy) navigator.clipboard?.writeText(effects.copy).catch(() => null);
      if (effects.reveal) setTimeout(reveal, 150, effects.reveal);
    }
    pending = Math.max(0, pending - 1);
    root.dataset.busy = Boolean(pending);
  }

  async function save({ name, url }) {
    const href = URL.createObjectURL(await (await fetch(url)).blob());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  /** The focus goes along, since the button that had it may now be hidden or far away. */
  function reveal(id) {
    const target = document.getElementById(id);
    target?.scrollIntoView({ block: target.matches(".tiles") ? "nearest" : "start" });
    const buttons = [...(target?.querySelectorAll("[role=tab][aria-selected=true], .card button") ?? [])];
    buttons.find((button) => button.offsetParent)?.focus({ preventScroll: true });
  }

  /** A gallery calls every tile "Thumbnail", and knows nothing of those that are ticked. */
  function labelTiles() {
    for (const image of document.querySelectorAll(".tiles button > img")) {
      const label = image.alt.replace(TICK, "");
      const state = { "aria-label": label, "aria-pressed": String(label !== image.alt), title: label };
      for (const [name, value] of Object.entries(state))
        if (image.parentNode.getAttribute(name) !== value) image.parentNode.setAttribute(name, value);
    }
  }

  /** A slider reports only a pointer's release, and keeps whatever a finger did to it before scrolling. */
  function mendSliders() {
    const isSlider = (target) => target.matches?.("input[name=cowbell], input[type=number]");
    let before;
    addEventListener("pointerdown", ({ target }) => (before = target.value), true);
    addEventListener("pointercancel", ({ target }) => {
      if (!isSlider(target)) return;
      const value = before;
      const restore = () => {
        target.value = value;
        target.dispatchEvent(new Event("input", { bubbles: true }));
      };
      restore();
      addEventListener("touchend", () => setTimeout(restore), { once: true });
    });
    addEventListener("keyup", ({ target, key }) => {
      if (isSlider(target) && /^(Arrow|Page|Home|End|Enter)/.test(key))
        target.dispatchEvent(new PointerEvent("pointerup", { bubbles: true }));
    });
  }

  function undoByKeyboard(event) {
    const isTyping = event.target.matches("textarea, input[type=text], input[type=number]");
    if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    const button = document.getElementById(event.shiftKey ? "redo" : "undo");
    if (button?.offsetParent) button.click();
  }

  function switchByKeyboard({ target, key }) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step || !target.matches("[role=tab]")) return;
    const tabs = [...document.querySelectorAll("[role=tablist] > [role=tab]")];
    const next = tabs.at((tabs.indexOf(target) + step) % tabs.length);
    next.focus();
    next.click();
  }

  /**
   * A Space's frame is as tall as the page and never scrolls, so `vh` and `sticky` know nothing of the screen.
   * An observer can see which part is on it, but reports afresh only when it starts observing.
   */
  function followScreen() {
    let [width, tallest] = [0, 0];
    const observer = new IntersectionObserver(([{ intersectionRect: seen }]) => {
      if (width !== innerWidth) [width, tallest] = [innerWidth, 0];
      tallest = Math.min(Math.max(tallest, seen.height, 480), screen.height);
      root.style.setProperty("--screen", Math.round(tallest) + "px");
      if (seen.height) root.style.setProperty("--screen-top", Math.round(seen.top) + "px");
      observer.disconnect();
      requestAnimationFrame(() => observer.observe(root));
    });
    observer.observe(root);
  }

  const watched = { childList: true, subtree: true, attributeFilter: ["alt", "aria-label"] };
  new MutationObserver(labelTiles).observe(root, watched);
  addEventListener("keydown", undoByKeyboard);
  addEventListener("keydown", switchByKeyboard);
  mendSliders();
  if (framed) followScreen();
  return { keys, begin, end };
})();
