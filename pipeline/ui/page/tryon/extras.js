// The grid of styles, the animation, the stages, downloads and the link.

const NO_LINK =
  "Links are for the built-in people and clothes, since your photos stay private. Use “Save look” instead.";
const NO_STYLES = "No style applies to this outfit. Use the sliders, or drag its points.";
let film;

const stylesOf = (garment) => garment.menus.flatMap((entry) => entry.options);

async function showEveryStyle() {
  if (!state.view.garments.some((garment) => stylesOf(garment).length)) return say(NO_STYLES);
  $("grid-tiles").replaceChildren();
  $("grid").showModal();
  const { tiles = [] } = await act("every_style", {}, { doing: "Trying every style" });
  const wear = (category, name) => () => {
    $("grid").close();
    state.category = category;
    act("choose_style", { category, name });
  };
  const order = state.view.garments.flatMap((garment) =>
    stylesOf(garment).map(([name]) => garment.category + name),
  );
  tiles.sort((a, b) => order.indexOf(a.category + a.name) - order.indexOf(b.category + b.name));
  $("grid-tiles").replaceChildren(...tiles.map((t) => tile(t.label, t.picture, wear(t.category, t.name))));
}

function showFilm() {
  const garments = state.view.garments.filter((garment) => stylesOf(garment).length);
  if (!garments.length) return say(NO_STYLES);
  $("film-picture").src = tab.part("after").src;
  $("film").showModal();
  filmGarment(garments, garments.find(({ category }) => category === state.category) ?? garments[0]);
}

/** It starts with the first and last styles of the garment's first menu. */
function filmGarment(garments, garment) {
  const names = garment.menus[0].options.map(([name]) => name);
  film = { category: garment.category, start: names.length > 1 ? names[0] : "", end: names.at(-1) };
  const other = (category) =>
    filmGarment(
      garments,
      garments.find((each) => each.category === category),
    );
  const options = [["", "As it is now"], ...stylesOf(garment)];
  const endMenu = (key, label) => menu(key, label, options, (name) => ((film[key] = name), playFilm()));
  rebuild($("film-menus"), [garments.map(garmentWords), film.category, options], () => [
    menu(
      "category",
      "Garment",
      garments.map((each) => [each.category, garmentWords(each)]),
      other,
    ),
    endMenu("start", "From"),
    endMenu("end", "To"),
  ]);
  for (const [key, value] of Object.entries(film)) keyed($("film-menus"), key).value = value;
  playFilm();
}

async function playFilm() {
  const answer = await act("animate", { ...film }, { doing: "Making the animation", key: "film" });
  if (answer.film) $("film-picture").src = answer.film;
}

async function refreshStages() {
  if (!$("stages").open) return $("stage-tiles").replaceChildren();
  const { stages } = (await tab.follow("show_stages", "Drawing the stages")) ?? {};
  if (stages) $("stage-tiles").replaceChildren(...stages.map(({ label, picture }) => tile(label, picture)));
}

function linkAddress() {
  const address = new URL(location.pathname, location.href);
  address.searchParams.set("look", state.view.link);
  return address.href;
}

async function copyLink() {
  if (!state.view.link) return say(NO_LINK);
  $("link").hidden = false;
  renderExtras();
  $("link").select();
  const copied = await navigator.clipboard?.writeText($("link").value).then(
    () => true,
    () => false,
  );
  say(copied ? "Link copied. It opens this look." : "Copy the link below. It opens this look.");
}

function renderExtras() {
  $("link").hidden ||= !state.view.link;
  $("link").value = state.view.link ? linkAddress() : "";
}

function setUpExtras() {
  $("every-style").onclick = showEveryStyle;
  $("animate").onclick = showFilm;
  $("stages").ontoggle = refreshStages;
  $("copy-link").onclick = copyLink;
  for (const name of ["picture", "look", "grid"])
    $("download-" + name).onclick = () => act("download_" + name, {}, PREPARING);
  $("download-film").onclick = () => act("download_film", { ...film }, PREPARING);
  onFiles($("look-file"), ([file]) => act("upload_look", {}, { file, doing: "Opening the look" }));
  $("to-hair").onclick = () => carry(tab, "carry_to_hair", "hair", "choose_portrait");
}
