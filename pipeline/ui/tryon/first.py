"""The outfit that the page opens on: a favourite from the built-in examples, or the first of a host's."""

from pipeline.outfit.look import Look
from pipeline.ui.hair.sittings import Sitting
from pipeline.ui.shop import Shop
from pipeline.ui.tryon.changing import choose_person
from pipeline.ui.tryon.dresser import Dresser
from pipeline.ui.tryon.outfits import ChosenOutfit, OutfitHistory
from pipeline.ui.visits import Visit

GARMENTS = ("garments/top/breton-top", "garments/trousers/blue-jeans", "garments/outerwear/red-bomber")
STYLES = ("top:front-tuck", "outerwear:open")


def first_fitting(shop: Shop) -> OutfitHistory:
    closet, person = shop.closet, shop.closet.first
    garments = [id for id in GARMENTS if id in closet.garments] or list(closet.garments)[:1]
    fitting = OutfitHistory(
        ChosenOutfit(person=person, garments=tuple(garments), look=Look(version=1, styles=STYLES))
    )
    choose_person(Dresser(shop, Visit(fitting, Sitting(portrait=shop.salon.first))), person)
    return fitting
