"""What shoppers call the pipeline's categories, style groups, points and stages."""

from pipeline.points import SIDES, Category

CATEGORY_WORDS: dict[Category, str] = {
    "top": "Top",
    "outerwear": "Jacket",
    "dress": "Dress",
    "skirt": "Skirt",
    "trousers": "Trousers",
}
"""In the order that the page lists them."""

OWN_GROUP = "own"
GROUP_WORDS = {
    "tuck": ("Tuck", "As in the photo"),
    "front": ("Front", "As it comes"),
    "waist": ("Waist", "Natural"),
    "sleeves": ("Sleeves", "Down"),
    OWN_GROUP: ("My styles", "None"),
    "": ("Other styles", "None"),
}
"""A menu's label, and its entry for no style."""

SLIDER_WORDS = {
    "hem": ("Hem", "shorter or longer"),
    "waist": ("Waist height", "lower or higher"),
    "opening": ("Opening", "narrower or wider"),
    "sleeves": ("Sleeve length", "shorter or longer"),
    "looseness": ("Looseness", "closer or looser"),
}
"""A slider's label, and what its two ends do."""

STAGE_WORDS = {
    "pose": "Pose: the joints found in the photo",
    "labels": "Labels: what each pixel shows",
    "points": "Points: the control points K, after edits",
    "warp": "Warp: each garment moved onto its points",
    "layout": "Layout: which garment shows where",
}

_POINT_WORDS = {
    "neck_back": "back of the neckline",
    "neck_front": "front of the neckline",
    "neck": "side of the neck",
    "torso_centre": "middle of the front",
    "hem_centre": "middle of the hem",
    "skirt_centre": "middle of the hem",
    "waist_centre": "middle of the waist",
    "armpit": "underarm",
    "front_chest": "opening at the chest",
    "front_waist": "opening at the waist",
    "front_hem": "opening at the hem",
    "arm": "upper sleeve",
    "leg": "hem",
}


def point_words(name: str) -> str:
    """`left_cuff_outer` is "Left cuff, outside"."""
    side, _, rest = name.partition("_")
    side, rest = (side, rest) if side in SIDES else ("", name)
    place, _, edge = rest.rpartition("_")
    ending = {"outer": ", outside", "inner": ", inside"}.get(edge, "")
    place = place if ending else rest
    return f"{side} {_POINT_WORDS.get(place, place)}{ending}".strip().capitalize()
