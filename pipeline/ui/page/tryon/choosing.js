// Choosing the person and the clothes.

const categoryWords = Object.fromEntries(listing.categories);

function uploadPerson(file) {
  return act("upload_person", {}, { file, doing: "Looking at your photo" });
}

async function uploadGarment(file) {
  const answer = await act("upload_garment", {}, { file, doing: "Cutting out the garment" });
  const options = answer.choose?.map(({ id, label }) => [label, state.pictures[id], () => putOn(id)]);
  if (options) await askWhich("Which of the model’s clothes?", options);
  return answer;
}

function putOn(id) {
  return act("put_on", { id }, { doing: "Putting it on" });
}

function receivePhotos(files, kind) {
  if (kind === "person") return uploadPerson(files[0]);
  if (kind === "garment") return uploadEach(tab, files, uploadGarment);
  askWhich("What does this picture show?", [
    ["The person trying on", listing.people[0]?.thumbnail, () => receivePhotos(files, "person")],
    ["Clothes to try on", listing.garments[0]?.thumbnail, () => receivePhotos(files, "garment")],
  ]);
}

function renderChoosing() {
  const { view, filter } = state;
  const uploads = uploadsOf(state);
  const rank = (item) => Object.keys(categoryWords).indexOf(item.category);
  const people = [...uploads.filter((item) => !item.category), ...listing.people];
  const garments = [
    ...uploads.filter((item) => item.category),
    ...[...listing.garments].sort((a, b) => rank(a) - rank(b)),
  ];
  const choosePerson = (id) => act("choose_person", { id }, { doing: "Changing over", key: "person" });
  renderPicks(tab.part("people"), people, [view.person], choosePerson);
  const worn = view.garments.map((garment) => garment.piece);
  const shown = garments.filter((item) => !filter || item.category === filter);
  renderPicks($("wardrobe"), shown, worn, (id, isWorn) => (isWorn ? act("take_off", { id }) : putOn(id)));
  pressChip($("filters"), filter);
}

function setUpChoosing() {
  const show = (category) => ((state.filter = category), render());
  $("filters").append(...chips([["", "All"], ...listing.categories], show));
  setUpOwnPhoto(tab, "Step back until your knees show", uploadPerson);
}
