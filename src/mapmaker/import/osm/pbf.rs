//! OpenStreetMap's binary form.

use std::io::Read;

use anyhow::{Context, Result};
use osmpbf::{BlobDecode, BlobReader, Element, RelMemberType};

use super::{Osm, RelationMember, WayNode};
use crate::import::extent::Degrees;

pub fn read(osm: &mut Osm, file: impl Read + Send) -> Result<()> {
    let damaged = "it is damaged, or is not OpenStreetMap PBF";
    for blob in BlobReader::new(file) {
        match blob.context(damaged)?.decode().context(damaged)? {
            BlobDecode::OsmHeader(header) => header
                .bbox()
                .into_iter()
                .for_each(|bounds| osm.add_bounds([bounds.bottom, bounds.left, bounds.top, bounds.right])),
            BlobDecode::OsmData(block) => block.elements().try_for_each(|element| add(osm, element))?,
            BlobDecode::Unknown(_) => {}
        }
    }
    Ok(())
}

fn add(osm: &mut Osm, element: Element) -> Result<()> {
    let place = |latitude, longitude| Degrees { latitude, longitude };
    match element {
        Element::Node(node) => osm.add_node(node.id(), place(node.lat(), node.lon()), &node.tags().collect()),
        Element::DenseNode(node) => {
            osm.add_node(node.id(), place(node.lat(), node.lon()), &node.tags().collect())
        }
        Element::Way(way) => {
            // `osmium add-locations-to-ways` puts the places here, and one off the Earth for a missing node.
            let mut places = way.node_locations().map(|node| place(node.lat(), node.lon()));
            let node = |id| WayNode {
                id: Some(id),
                place: places.next().filter(|place| place.latitude.abs() <= 90.0),
            };
            osm.add_way(way.id(), way.refs().map(node), &way.tags().collect())
        }
        Element::Relation(relation) => {
            let ways = relation.members().filter(|member| member.member_type == RelMemberType::Way);
            let members = ways.map(|way| RelationMember {
                way: way.member_id,
                is_inner: way.role().is_ok_and(|role| role == "inner"),
                nodes: Vec::new(),
            });
            osm.add_relation(members.collect(), &relation.tags().collect())
        }
    }
}
