"""Lays out the country: land, then roads, then what stands along them."""

from webenv.seeding import stream
from webenv.world import Database
from webenv_sites.kit.landmarks import BORDERS, landmarks
from webenv_sites.kit.places import CITIES, REGIONS
from webenv_sites.kit.prose import slugify
from webenv_sites.map.atlas import read_atlas
from webenv_sites.map.seed import countryside, land, towns
from webenv_sites.map.seed.grids import Grid
from webenv_sites.map.seed.places import Gazetteer
from webenv_sites.map.seed.survey import Survey


def populate(db: Database, world_seed: int, scale: int) -> None:
    survey = Survey()
    _add_land(db, survey)
    grids = _lay_roads(survey, world_seed)
    survey.write(db)
    atlas = read_atlas(db)

    houses = {}
    for landmark in landmarks(world_seed):
        number, _, street = landmark.address.street.partition(" ")
        houses[landmark] = survey.street_ids[landmark.city, street], int(number)
    gazetteer = Gazetteer(db, atlas, world_seed, scale)
    for grid in grids.values():
        gazetteer.add_areas(grid)
    gazetteer.add_landmarks(houses)
    for city, grid in grids.items():
        positions = {landmark: atlas.house(*house) for landmark, house in houses.items() if landmark.city == city}
        grounds = towns.lay_grounds(survey, grid, positions, stream("map grounds", world_seed, city))
        gazetteer.add_businesses(grid, grounds)
    gazetteer.write()
    survey.seal(db)


def _add_land(db: Database, survey: Survey) -> None:
    db.insert_many("regions", [{"name": region, "slug": slugify(region)} for region in REGIONS])
    db.insert_many(
        "borders", [{"region": region, "neighbour": other} for region in REGIONS for other in BORDERS[region]]
    )
    survey.shape("coast", land.coast())
    for region in REGIONS:
        survey.shape("region", land.region_outline(region), region)
    for wood in land.woods():
        survey.shape("wood", wood)


def _lay_roads(survey: Survey, world_seed: int) -> dict[str, Grid]:
    rng = stream("map roads", world_seed)
    grids = {city.name: Grid(city, rng) for city in CITIES}
    for grid in grids.values():
        towns.lay_streets(survey, grid, rng)
    highways, motorways = countryside.lay_highways(survey, grids)
    out_of_town = [landmark for landmark in landmarks(world_seed) if landmark.out_of_town]
    countryside.place_out_of_town(survey, grids, highways, out_of_town, rng)
    for grid in grids.values():
        if grid.has_river:
            countryside.pour_river(survey, grid, highways + motorways, rng)
    return grids
