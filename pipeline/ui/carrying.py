"""The actions that take one tab's result to the other, as a photo there. The page then chooses it."""

from dataclasses import replace

from pipeline.ui.hair.stylist import Stylist
from pipeline.ui.tryon.closet import Wearer
from pipeline.ui.tryon.dresser import Dresser


def carry_to_hair(dresser: Dresser) -> None:
    outfit = dresser.fitting.outfit
    sitter = dresser.shop.salon.read_sitter(dresser.whole_picture(), "Your outfit")
    dresser.visit.shelve([replace(sitter, wearer=outfit.person)], made_from=outfit.ids)
    dresser.answer["carried"] = sitter.id


def carry_to_tryon(stylist: Stylist) -> None:
    """A picture from there goes back without its outfit, which is put on again and so stays editable."""
    shop, sitter = stylist.shop, stylist.sitter
    source = stylist.visit.shelf.get(sitter.wearer)
    if sitter.wearer in shop.closet.people:
        source = shop.closet.wearer(sitter.wearer)
    portrait = shop.advisor.portrait(source.whole.photo) if isinstance(source, Wearer) else sitter.whole
    wearer = shop.closet.read_wearer(stylist.restyled(portrait, stylist.sitting), "Your new hairstyle")
    shown = source if isinstance(source, Wearer) else sitter
    stylist.visit.shelve([wearer], made_from=[shown.id, stylist.sitting.style])
    stylist.answer["carried"] = wearer.id
