"""What the words of a shop's size chart mean."""

import re

from pipeline.sizing.lengths import plain

PLACES = {
    "": r"shoulders?(?! to)|neck|collar|thigh|knee|cuff|opening|rise|arm ?hole|bicep|height|weight"
    r"|under ?bust|sleeve width|waistband (?:width|depth)|(?:waist|hip) to (?:hip|knee)",
    "sleeve": r"sleeves?|arm|arms|ärmel\w*|manches?|manga",
    "inseam": r"in ?seam|inside leg|inner leg|in ?leg|leg length|innenbein\w*|schritt\w*|entrejambe",
    "length": r"length|out ?seam|outside leg|\w*länge|longueur|largo|lunghezza",
    "chest": r"chest|bust|pit to pit|armpit|p2p|brust\w*|oberweite|poitrine|pecho|busto|petto"
    r"|^(?:body )?width",
    "waist": r"waist\w*|taillen\w*|bund\w*|tour de taille|cintura|vita",
    "hips": r"hips?|seat|hüft\w*|hanches|bassin|cadera|fianchi",
}
"""The first that matches is taken. The nameless are places that are not used."""
SIGNS = {
    "size": r"sizes?|größe|grösse|taille|talla|taglia",
    "cm": r"cms?|centimet(?:er|re)s?",
    "mm": r"mm",
    "in": r"inch(?:es)?|ins|zoll|in(?=\W*$|\))",
    "flat": r"flat|half|1/2|width|across|pit to pit|armpit to armpit|p2p",
    "round": r"circumference|girth|around|round|\w*umfang|tour",
    "body": r"body(?! length| width)|to fit|fits|your|körper\w*",
    "garment": r"garments?|products?|item|finished|actual",
}
LONGEST = 200


def place_in(heading: str) -> str:
    """The place that a heading names, or nothing."""
    text = _words(heading)
    return next((place for place, words in PLACES.items() if re.search(rf"\b(?:{words})\b", text)), "")


def signs_in(heading: str) -> set[str]:
    """Which of `SIGNS` a heading or a title has."""
    text = _words(heading)
    found = {sign for sign, words in SIGNS.items() if re.search(rf"\b(?:{words})\b", text)}
    return found | {"in"} if '(")' in text else found


def _words(heading: str) -> str:
    return re.sub(r"[_-]", " ", plain(heading[:LONGEST])).replace("grösse", "größe")
