//! An OpenStreetMap extract. Its elements may come in any order, and any of them may be missing.

mod features;
mod formats;
mod json;
mod names;
mod pbf;
mod tags;
mod xml;

use std::io::BufRead;
use std::ops::Range;

use anyhow::{Result, ensure};
use terrain::Point;

pub use self::features::{MapElements, Polygon};
use self::tags::Tags;
pub use self::tags::{Feature, Passage};
use super::extent::{Degrees, Extent, MapExtent};

/// The most nodes, ways, or members of ways and relations: about 2 GB of memory in all.
const MAX_ELEMENTS: usize = 80_000_000;
/// Coordinates are held in OpenStreetMap's own unit.
const UNITS_A_DEGREE: f64 = 1e7;
const ASK_FOR_GEOMETRY: &str = "an Overpass query must end with `out geom;` or `(._;>;); out;`";

#[derive(Default)]
pub struct Osm {
    /// This and `ways` are in the order of their ids, once read.
    nodes: Vec<(i64, [i32; 2])>,
    ways: Vec<Way>,
    way_nodes: Vec<i64>,
    multipolygons: Vec<Multipolygon>,
    places: Vec<(usize, String, Degrees)>,
    fords: Vec<Degrees>,
    /// What the file says that it covers.
    bounds: Vec<Extent>,
    /// What the map's maker should know about the file.
    pub(super) notes: Vec<String>,
}

struct Way {
    id: i64,
    kind: Option<Feature>,
    nodes: Range<u32>,
}

struct Multipolygon {
    kind: Option<Feature>,
    /// Each way, and whether it borders a hole.
    members: Vec<(i64, bool)>,
}

/// A node as a way gives it. Overpass's `out geom` gives its place there, and in a relation no id.
#[derive(Clone, Copy)]
struct WayNode {
    id: Option<i64>,
    place: Option<Degrees>,
}

/// A way as a relation gives it.
struct RelationMember {
    way: i64,
    /// Whether it borders a hole.
    is_inner: bool,
    /// Empty but from `out geom`.
    nodes: Vec<WayNode>,
}

impl Osm {
    pub fn read(file: impl BufRead + Send) -> Result<Osm> {
        let mut osm = Osm::default();
        formats::read(&mut osm, file)?;
        ensure!(
            !osm.nodes.is_empty(),
            "it holds no OpenStreetMap nodes with coordinates; {ASK_FOR_GEOMETRY}"
        );
        osm.nodes.sort_by_key(|(id, _)| *id);
        osm.ways.sort_by_key(|way| way.id);
        // Overpass may give a way twice, once without its tags or its nodes.
        osm.ways.dedup_by(|repeat, first| {
            first.id == repeat.id && {
                first.kind = first.kind.or(repeat.kind);
                if first.nodes.is_empty() {
                    first.nodes = repeat.nodes.clone();
                }
                true
            }
        });
        if osm.bounds.is_empty() {
            osm.bounds.extend(Extent::around(osm.nodes.iter().map(|(_, units)| degrees(*units))));
        }
        osm.notes.extend(osm.shapeless());
        Ok(osm)
    }

    /// Any extract lacks a few shapes at its border. One that lacks most was asked for wrongly.
    fn shapeless(&self) -> Vec<String> {
        let note = |what: &str, have_shapes: Vec<bool>| {
            let (lacking, all) = (have_shapes.iter().filter(|has| !**has).count(), have_shapes.len());
            (2 * lacking > all).then(|| {
                format!("{lacking} of the {all} OpenStreetMap {what} have no coordinates; {ASK_FOR_GEOMETRY}")
            })
        };
        let has_shape = |way: &Way| self.places_of(way).any(|place| place.is_some());
        let ways = self.ways.iter().filter(|way| way.kind.is_some()).map(has_shape);
        let areas = self.multipolygons.iter().filter(|area| area.kind.is_some());
        let areas = areas.map(|area| self.members(area, false).any(has_shape));
        note("ways", ways.collect()).into_iter().chain(note("multipolygons", areas.collect())).collect()
    }

    /// Those of its nodes that are on or near the map.
    pub(super) fn node_points(&self, sheet: &MapExtent) -> impl Iterator<Item = Point> {
        let places = self.nodes.iter().map(|(_, units)| degrees(*units));
        places.filter(|place| sheet.extent.contains(*place)).filter_map(|place| sheet.point(place))
    }

    /// For each cell, whether the extract reaches it.
    pub(super) fn coverage(&self, sheet: &MapExtent) -> Vec<bool> {
        sheet.cells.iter().map(|cell| self.bounds.iter().any(|bounds| bounds.contains(*cell))).collect()
    }

    pub(super) fn extent(&self) -> String {
        format!("it lies {}", self.bounds.iter().map(Extent::to_string).collect::<Vec<_>>().join(" and "))
    }

    /// South, west, north and east.
    fn add_bounds(&mut self, [south, west, north, east]: [f64; 4]) {
        let east = if east < west { east + 360.0 } else { east };
        // Some writers give noughts for bounds that they do not know.
        self.bounds.extend((south < north).then_some(Extent {
            south_west: Degrees { latitude: south, longitude: west },
            north_east: Degrees { latitude: north, longitude: east },
        }));
    }

    /// Overpass reports a failure in a remark, after whatever data it had found.
    fn add_remark(&mut self, remark: &str) -> Result<()> {
        let remark = remark.trim();
        ensure!(!remark.to_lowercase().contains("error"), "it is incomplete, for Overpass says: {remark}");
        self.notes.push(format!("Overpass says: {remark}"));
        Ok(())
    }

    fn add_node(&mut self, id: i64, place: Degrees, tags: &Tags) -> Result<()> {
        check_room(self.nodes.len())?;
        ensure!(place.latitude.abs() <= 90.0 && place.longitude.abs() <= 180.0, "node {id} is not on Earth");
        self.nodes.push((
            id,
            [place.latitude, place.longitude].map(|degrees| (degrees * UNITS_A_DEGREE).round() as i32),
        ));
        self.places.extend(tags.place_rank().and_then(|rank| Some((rank, names::drawable(tags)?, place))));
        self.fords.extend(tags.is_ford().then_some(place));
        Ok(())
    }

    /// Even a way that means nothing is kept, because a multipolygon may turn out to need it.
    fn add_way(&mut self, id: i64, nodes: impl IntoIterator<Item = WayNode>, tags: &Tags) -> Result<()> {
        let first = self.way_nodes.len() as u32;
        for node in nodes {
            // No real id is this low.
            let id = node.id.unwrap_or(i64::MIN + self.way_nodes.len() as i64);
            self.way_nodes.push(id);
            node.place.map_or(Ok(()), |place| self.add_node(id, place, &Tags::default()))?;
        }
        check_room(self.way_nodes.len() + self.ways.len())?;
        self.ways.push(Way { id, kind: tags.kind(), nodes: first..self.way_nodes.len() as u32 });
        Ok(())
    }

    fn add_relation(&mut self, members: Vec<RelationMember>, tags: &Tags) -> Result<()> {
        if tags.get("type") == "multipolygon" {
            let ways = members.iter().map(|member| (member.way, member.is_inner)).collect();
            self.multipolygons.push(Multipolygon { kind: tags.kind(), members: ways });
            for member in members.into_iter().filter(|member| !member.nodes.is_empty()) {
                self.add_way(member.way, member.nodes, &Tags::default())?;
            }
        }
        check_room(self.multipolygons.len())
    }
}

fn degrees([latitude, longitude]: [i32; 2]) -> Degrees {
    Degrees {
        latitude: f64::from(latitude) / UNITS_A_DEGREE,
        longitude: f64::from(longitude) / UNITS_A_DEGREE,
    }
}

fn check_room(elements: usize) -> Result<()> {
    let millions = MAX_ELEMENTS / 1_000_000;
    ensure!(
        elements < MAX_ELEMENTS,
        "it is over the limit of {millions} million nodes; cut it with `osmium extract`"
    );
    Ok(())
}
