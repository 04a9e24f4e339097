//! OpenStreetMap's XML form, as the website, Overpass, JOSM, osmium and Osmosis write it.

use quick_xml::escape::resolve_predefined_entity;
use std::borrow::Cow;
use std::io::BufRead;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Osm, RelationMember, Tags, WayNode, check_room};
use crate::import::extent::Degrees;

/// In one tag, or between two.
const MAX_TAG_BYTES: u64 = 1 << 20;
const MAX_UNPACKED_BYTES: u64 = 16 << 30;

/// The node, way or relation whose children are being read.
#[derive(Default)]
struct Element {
    id: i64,
    place: Option<Degrees>,
    /// A way's, or those of the member that is being read.
    nodes: Vec<WayNode>,
    members: Vec<RelationMember>,
    tags: Tags,
    deleted: bool,
}

pub fn read(osm: &mut Osm, file: impl BufRead) -> Result<()> {
    let mut reader = Reader::from_reader(file.take(MAX_TAG_BYTES));
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut element) = (Vec::new(), Element::default());
    let mut remark: Option<String> = None;
    loop {
        buffer.clear();
        reader.get_mut().set_limit(MAX_TAG_BYTES);
        let read = match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag)) if tag.name().0 == "remark" => {
                remark = Some(String::new());
                Ok(())
            }
            Ok(Event::Text(text)) => {
                remark.iter_mut().for_each(|remark| remark.push_str(&text));
                Ok(())
            }
            Ok(Event::GeneralRef(name)) => {
                let letter = resolve_predefined_entity(&name).unwrap_or(" ");
                remark.iter_mut().for_each(|remark| remark.push_str(letter));
                Ok(())
            }
            Ok(Event::End(tag)) if tag.name().0 == "remark" => {
                osm.add_remark(&remark.take().unwrap_or_default())?;
                Ok(())
            }
            Ok(Event::Start(tag)) => open(osm, &mut element, &tag),
            Ok(Event::End(tag)) if tag.name().0 == "osm" => return Ok(()),
            Ok(Event::End(tag)) => close(osm, &mut element, tag.name().0),
            Ok(Event::Eof) => {
                bail!("it is cut short, or is not OpenStreetMap XML: there is no closing </osm>")
            }
            Ok(_) => Ok(()),
            Err(error) => Err(error).context("it is damaged, or is not OpenStreetMap XML"),
        };
        read.with_context(|| format!("near byte {}", reader.buffer_position()))?;
        let is_long = remark.as_ref().is_some_and(|remark| remark.len() as u64 > MAX_TAG_BYTES);
        ensure!(
            reader.get_ref().limit() > 0 && !is_long,
            "it has a tag or a text of over {} MiB",
            MAX_TAG_BYTES >> 20
        );
        ensure!(
            reader.buffer_position() < MAX_UNPACKED_BYTES,
            "it unpacks to over {} GiB",
            MAX_UNPACKED_BYTES >> 30
        );
    }
}

fn open(osm: &mut Osm, element: &mut Element, tag: &BytesStart) -> Result<()> {
    match tag.name().0 {
        "bounds" if element.id == 0 => {
            let [south, west, north, east] =
                ["minlat", "minlon", "maxlat", "maxlon"].map(|side| number(tag, side));
            osm.add_bounds([south?, west?, north?, east?]);
        }
        "bound" => {
            let sides: Vec<f64> =
                text(tag, "box")?.split(',').filter_map(|side| side.trim().parse().ok()).collect();
            osm.add_bounds(sides.try_into().ok().context("<bound> needs four numbers for `box`")?);
        }
        "osmChange" | "osmAugmentedDiff" | "action" => bail!("it is a list of changes, and no extract"),
        "node" | "way" | "relation" => {
            let deleted = text(tag, "action")? == "delete" || text(tag, "visible")? == "false";
            *element = Element { id: number(tag, "id")?, place: place(tag)?, deleted, ..Element::default() };
        }
        "tag" => element.tags.add(&text(tag, "k")?, &text(tag, "v")?),
        "nd" => element.nodes.push(WayNode { id: optional(tag, "ref")?, place: place(tag)? }),
        "member" if text(tag, "type")? == "way" => {
            let (way, is_inner) = (number(tag, "ref")?, text(tag, "role")? == "inner");
            element.members.push(RelationMember { way, is_inner, nodes: Vec::new() });
        }
        _ => {}
    }
    check_room(element.members.len() + element.nodes.len())
}

fn close(osm: &mut Osm, element: &mut Element, name: &str) -> Result<()> {
    if let ("member", Some(member)) = (name, element.members.last_mut()) {
        member.nodes.append(&mut element.nodes);
    }
    if !matches!(name, "node" | "way" | "relation") {
        return Ok(());
    }
    let Element { id, place, nodes, members, tags, deleted } = std::mem::take(element);
    match name {
        _ if deleted => Ok(()),
        "node" => place.map_or(Ok(()), |place| osm.add_node(id, place, &tags)),
        "way" => osm.add_way(id, nodes, &tags),
        _ => osm.add_relation(members, &tags),
    }
}

/// Overpass leaves it out for `out ids` and `out tags`, and outside a box that crops the answer.
fn place(tag: &BytesStart) -> Result<Option<Degrees>> {
    optional(tag, "lat")?.map(|latitude| Ok(Degrees { latitude, longitude: number(tag, "lon")? })).transpose()
}

fn optional<T: FromStr>(tag: &BytesStart, name: &str) -> Result<Option<T>> {
    tag.try_get_attribute(name)?.map(|_| number(tag, name)).transpose()
}

/// Empty if the attribute is absent.
fn text<'a>(tag: &'a BytesStart, name: &str) -> Result<Cow<'a, str>> {
    let Some(attribute) = tag.try_get_attribute(name)? else { return Ok(Cow::Borrowed("")) };
    Ok(attribute.normalized_value(XmlVersion::Implicit1_0)?)
}

fn number<T: FromStr>(tag: &BytesStart, name: &str) -> Result<T> {
    text(tag, name)?.parse().ok().with_context(|| format!("<{}> needs a number for `{name}`", tag.name().0))
}
