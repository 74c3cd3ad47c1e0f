// A tab built round a picture, which it can show beside the photo that it was made from.

const EDGE = 8; // Pixels.
const WHOLE = { scale: 1, centre: [0.5, 0.5] };

class MirrorTab extends Tab {
  zoom = WHOLE;

  constructor(name, hooks) {
    super(name, hooks);
    const { part } = this;
    part("divider").oninput = ({ target }) =>
      target.parentNode.style.setProperty("--split", target.value + "%");
    part("before").onload = ({ target }) => paintSurround(part("surround"), target);
    for (const button of part("modes").children) button.onclick = () => this.setMode(button.dataset.mode);
    new ResizeObserver(() => this.render()).observe(part("glass"));
  }

  get mode() {
    return this.part("glass").dataset.mode;
  }

  /** A phone gets enough pixels to zoom in, and no more. */
  get height() {
    const shown = this.part("glass").clientHeight || innerHeight;
    return Math.max(400, Math.round(shown * Math.min(devicePixelRatio, 2.2)));
  }

  setMode = (name) => {
    this.part("glass").dataset.mode = name;
    for (const button of this.part("modes").children)
      button.setAttribute("aria-pressed", button.dataset.mode === name);
    this.render();
  };

  async receive(answer) {
    if (answer.picture) {
      this.part("after").src = answer.picture;
      await this.part("after")
        .decode()
        .catch(() => null);
    }
    await super.receive(answer);
  }

  render() {
    const before = this.state.pictures[this.state.view.before];
    if (before && this.part("before").getAttribute("src") !== before) this.part("before").src = before;
    super.render();
    this.part("frame").hidden = !this.part("after").src;
    if (this.returning) this.#placeFrame();
  }

  #placeFrame() {
    const room = [this.part("glass").clientWidth, this.part("glass").clientHeight];
    const fit = Math.min(...room.map((length, axis) => length / this.state.view.size[axis]));
    const size = this.state.view.size.map((length) => length * fit * this.zoom.scale);
    const [left, top] = size.map((length, axis) => {
      const spare = room[axis] - length;
      return spare >= 0 ? spare / 2 : clamp(room[axis] / 2 - this.zoom.centre[axis] * length, spare, 0);
    });
    this.part("surround").hidden = top > 1;
    this.part("frame").style.cssText =
      `left:${left}px; top:${top}px; width:${size[0]}px; height:${size[1]}px`;
  }
}

/** The photo's left and right edges, stretched, fill the room beside it. */
function paintSurround(canvas, photo) {
  const { naturalWidth: width, naturalHeight: height } = photo;
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  const half = [canvas.width / 2, canvas.height];
  context.drawImage(photo, 0, 0, EDGE, height, 0, 0, ...half);
  context.drawImage(photo, width - EDGE, 0, EDGE, height, half[0], 0, ...half);
}
