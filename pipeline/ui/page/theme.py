"""The page's colours, type and styles."""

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
        "input_border_color_focus",
        "checkbox_background_color_selected",
        "button_primary_background_fill",
        "button_primary_background_fill_hover",
        "button_primary_border_color",
    ],
    ON_ACCENT: ["button_primary_text_color"],
    TINT: ["color_accent_soft"],
}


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
    styles = static("page.css") + static("picture.css") + swatch_css()
    return f"<style>{styles}</style><script>{static('page.js')}</script>"
