//! OpenStreetMap's JSON form, as Overpass and the website's API write it.

use std::collections::BTreeMap;
use std::io::{BufReader, Read};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{Osm, RelationMember, WayNode};
use crate::import::extent::Degrees;

/// It is read whole, unlike the other forms.
const MAX_BYTES: u64 = 256 << 20;

#[derive(Deserialize)]
struct Answer {
    elements: Option<Vec<Element>>,
    bounds: Option<Bounds>,
    remark: Option<String>,
}

#[derive(Deserialize)]
struct Bounds {
    minlat: f64,
    minlon: f64,
    maxlat: f64,
    maxlon: f64,
}

/// Or a member of a relation.
#[derive(Deserialize)]
struct Element {
    #[serde(rename = "type")]
    kind: String,
    #[serde(alias = "ref")]
    id: i64,
    lat: Option<f64>,
    lon: Option<f64>,
    #[serde(default)]
    nodes: Vec<i64>,
    /// Null where a box has cropped it.
    #[serde(default)]
    geometry: Vec<Option<Position>>,
    #[serde(default)]
    members: Vec<Element>,
    #[serde(default)]
    role: String,
    #[serde(default)]
    tags: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Deserialize)]
struct Position {
    lat: f64,
    lon: f64,
}

impl Element {
    fn way_nodes(&self) -> impl Iterator<Item = WayNode> {
        (0..self.nodes.len().max(self.geometry.len())).map(|index| {
            let position = self.geometry.get(index).copied().flatten();
            let place = position.map(|Position { lat, lon }| Degrees { latitude: lat, longitude: lon });
            WayNode { id: self.nodes.get(index).copied(), place }
        })
    }
}

pub fn read(osm: &mut Osm, file: impl Read) -> Result<()> {
    let mut file = file.take(MAX_BYTES);
    let answer = serde_json::from_reader(BufReader::new(&mut file));
    ensure!(file.limit() > 0, "it is over the limit of {} MiB of JSON; ask for XML", MAX_BYTES >> 20);
    let answer: Answer = answer.context("it is cut short, or is not OpenStreetMap JSON")?;
    answer.remark.iter().try_for_each(|remark| osm.add_remark(remark))?;
    if let Some(Bounds { minlat, minlon, maxlat, maxlon }) = answer.bounds {
        osm.add_bounds([minlat, minlon, maxlat, maxlon]);
    }
    let elements =
        answer.elements.context("it has no `elements`; GeoJSON will not do, so export the raw OSM data")?;
    for element in elements {
        let tags = element.tags.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
        match (element.kind.as_str(), element.lat.zip(element.lon)) {
            ("node", Some((latitude, longitude))) => {
                osm.add_node(element.id, Degrees { latitude, longitude }, &tags)?
            }
            ("way", _) => osm.add_way(element.id, element.way_nodes(), &tags)?,
            ("relation", _) => {
                let ways = element.members.iter().filter(|member| member.kind == "way");
                let member = |way: &Element| RelationMember {
                    way: way.id,
                    is_inner: way.role == "inner",
                    nodes: way.way_nodes().collect(),
                };
                osm.add_relation(ways.map(member).collect(), &tags)?
            }
            _ => {}
        }
    }
    Ok(())
}
