"""The page's colours, type and styles."""

from urllib.parse import quote

import gradio as gr

from pipeline.ui.page.hair import swatch_css
from pipeline.ui.page.parts import static

PAPER, CARD, WELL = ("#f7f4ef", "#171614"), ("#ffffff", "#22201d"), ("#eee9e1", "#2b2825")
LINE, INK, SOFT = ("#ddd6cb", "#413c37"), ("#26221e", "#f1ede7"), ("#6a6259", "#b0a79c")
ACCENT, ON_ACCENT, TINT = ("#b4472c", "#f0977a"), ("#ffffff", "#25130d"), ("#fbeee9", "#382822")
"""By day, and in the dark."""
COLOURS = {
    PAPER: ["body_background_fill"],
    CARD: ["background_fill_primary", "input_background_fill", "button_secondary_background_fill"],
    WELL: [
        "background_fill_secondary",
        "button_secondary_background_fill_hover",
        "table_odd_background_fill",
    ],
    LINE: ["border_color_primary", "input_border_color", "button_secondary_border_color"],
    INK: ["body_text_color", "button_secondary_text_color"],
    SOFT: ["body_text_color_subdued", "block_title_text_color", "block_info_text_color"],
    ACCENT: [
        "border_color_accent",
        "slider_color",
        "loader_color",
        "input_border_color_focus",
        "checkbox_background_color_selected",
        "button_primary_background_fill",
        "button_primary_background_fill_hover",
        "button_primary_border_color",
    ],
    ON_ACCENT: ["button_primary_text_color"],
    TINT: ["color_accent_soft"],
}
ICONS = {
    ".upload .choose": "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
    ".upload .camera": "M3 8h4l2-3h6l2 3h4v11H3zM9 13a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    ".upload .paste": "M9 5H5v16h14V5h-4M9 3h6v4H9z",
    "#download-outfit, #download-hair, button.file": "M12 4v12M7 11l5 5 5-5M4 16v4h16v-4",
    "#undo": "M9 5 4 10l5 5M4 10h11a5 5 0 0 1 0 10h-3",
    "#redo": "m15 5 5 5-5 5M20 10H9a5 5 0 0 0 0 10h3",
    "#every-style": "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
    "#animate": "M7 4v16l13-8z",
    "#to-hair": "M9 7a3 3 0 1 0 0 .1M9 17a3 3 0 1 0 0 .1M8.5 8.7 21 18M8.5 15.3 21 6",
    "#to-clothes": "M9.5 6.5A2.5 2.5 0 1 1 12 9v2l9 6c.8.6.4 2-.6 2H3.6c-1 0-1.4-1.4-.6-2l9-6",
}
"""For buttons, an SVG path in a square of 24. Gradio's own `icon` would not follow the text's colour."""


def theme() -> gr.themes.Base:
    """Its fonts come with Gradio, so that the page asks no other host for anything."""
    font = gr.themes.LocalFont("Source Sans Pro", weights=(400, 700))
    colours = {
        name + ending: colour
        for pair, names in COLOURS.items()
        for name in names
        for ending, colour in zip(("", "_dark"), pair, strict=True)
    }
    base = gr.themes.Base(
        primary_hue="orange", neutral_hue="stone", font=[font, "sans-serif"], font_mono=[font, "sans-serif"]
    )
    return base.set(
        **colours,
        body_text_size="15px",
        block_background_fill="transparent",
        block_background_fill_dark="transparent",
        block_border_width="0px",
        block_border_width_dark="0px",
        block_padding="0px",
        block_info_text_size="13px",
        layout_gap="10px",
        form_gap_width="8px",
        input_border_width="1px",
        input_radius="10px",
        input_padding="8px 10px",
        input_text_size="15px",
        button_border_width="1px",
        button_medium_radius="10px",
        button_medium_padding="8px 10px",
        button_medium_text_size="15px",
        button_medium_text_weight="700",
    )


def head() -> str:
    """Gradio would rewrite styles given as `css`, and drop their nesting."""
    styles = static("page.css") + static("picture.css") + swatch_css() + _icon_css()
    return f"<style>{styles}</style><script>{static('page.js')}</script>"


def _icon_css() -> str:
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="#000" '
        'stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"><path d="{}"/></svg>'
    )
    return "".join(
        f'{selector} {{ --icon: url("data:image/svg+xml,{quote(svg.format(path))}"); --has-icon: ""; }}'
        for selector, path in ICONS.items()
    )
