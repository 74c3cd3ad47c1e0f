// What a run will do, how far it has got, and what came of it.

const counted = (number, word) => `${number} ${word}${number === 1 ? "" : "s"}`;
const failed = (line) => line.status === "failed";

/** A title, and what to do next. */
function runWords({ files, plan, running, outcomes, most }) {
  if (running) {
    const [done, total] = running.progress ?? [];
    return [total ? `Making picture ${Math.min(done + 1, total)} of ${total}` : "Waiting for a turn"];
  }
  const faults = outcomes.filter(failed).length;
  if (outcomes.length)
    return [
      counted(outcomes.length - faults, "picture") + " made" + (faults ? `, ${faults} failed` : ""),
      "The zip holds each picture and its look, a table of outcomes, and a lookbook (index.html).",
    ];
  if (!files.table.length)
    return [
      "Style a whole collection by rule",
      "T-shirts tucked, sweaters untucked, cropped jackets closed: say it once, and see every garment on every person. " +
        `Add or drop your files, or start from the example. This page makes up to ${most ?? "a few"} pictures at a time; ` +
        "the fitting-room catalogue command has no limit.",
    ];
  if (!plan?.length) return ["Not ready yet"];
  const ready = counted(plan.filter((line) => !failed(line)).length, "garment");
  if (!files.people.length) return [ready + " ready", "Add a photo of at least one person."];
  const people = files.people.length === 1 ? "1 person" : files.people.length + " people";
  return [`${ready} on ${people}`, "Each row gets the first rule that matches it."];
}

function outcomeRow(line) {
  const words = failed(line) ? [line.person, line.message].filter(Boolean).join(": ") : "Ready";
  const rule = line.rule || (failed(line) ? "" : "None: worn as it comes");
  const cells = [String(line.row), line.sku, rule, words].map((text) => h("td", {}, text));
  return h("tr", { class: line.status }, cells);
}

function outcomeTile({ sku, person, rule, picture }) {
  const card = tile(`${sku} on ${person}`, state.pictures[picture]);
  card.lastChild.append(h("small", {}, rule));
  return card;
}

function renderRun() {
  const { files, plan, running, outcomes, problem } = state.view;
  const [title, hint] = runWords(state.view);
  for (const [id, text] of Object.entries({ "run-title": title, "run-hint": hint, "run-problem": problem })) {
    if ($(id).textContent !== (text ?? "")) $(id).textContent = text ?? "";
    $(id).hidden = !text;
  }
  const [done, total] = running?.progress ?? [];
  Object.assign($("run-progress"), { hidden: !running, max: total || 1, value: done ?? 0 });
  const lines = outcomes.length ? outcomes.filter(failed) : (plan ?? []);
  $("run-table").hidden = !lines.length;
  rebuild($("run-rows"), lines, () => lines.map(outcomeRow));
  rebuild($("run-pictures"), outcomes, () => outcomes.filter((line) => line.picture).map(outcomeTile));
  const empty = Object.values(files).every((added) => !added.length);
  $("start-run").disabled = !files.people.length || !plan?.some((line) => !failed(line));
  showButtons({
    "use-example": empty,
    "clear-order": !empty && !running,
    "start-run": !empty && !running && !outcomes.length,
    "stop-run": running,
    "download-zip": outcomes.length,
  });
}

/** The focus passes from a button that goes to the last one that stays. */
function showButtons(shown) {
  const focused = document.activeElement;
  for (const [id, show] of Object.entries(shown)) $(id).hidden = !show;
  if (focused?.id in shown && focused.hidden)
    $$(".results .buttons :enabled:not([hidden])").at(-1)?.focus({ preventScroll: true });
}
