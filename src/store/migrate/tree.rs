//! Editing a MessagePack tree. What is not there is passed over, and left for the live types to miss.

use std::cell::Cell;

use rmpv::Value;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::packed::{self, MAX_DEPTH};
use crate::walk::{Visitor, Walk};
use crate::{Fault, Packed};

pub fn unpack(packed: &Packed) -> Result<Vec<Value>, Fault> {
    let plain = packed.inflate()?;
    let mut rest = &plain[..];
    std::iter::from_fn(|| (!rest.is_empty()).then(|| read(&mut rest))).collect()
}

fn read(bytes: &mut &[u8]) -> Result<Value, Fault> {
    // This reader counts each level twice.
    rmpv::decode::read_value_with_max_depth(bytes, 2 * MAX_DEPTH).map_err(Fault::damaged)
}

pub fn pack(values: &[Value]) -> Packed {
    Packed::deflate(&Vec::from_iter(values.iter().flat_map(packed::bytes)))
}

/// All that is at a path such as `marches.all.*`, where `*` is every item of a list.
pub fn select<'a>(tree: &'a mut Value, path: &str) -> Vec<&'a mut Value> {
    let children = |parent: &'a mut Value, step: &str| match parent {
        Value::Array(items) if step == "*" => items.iter_mut().collect(),
        Value::Map(fields) => {
            fields.iter_mut().filter(|(name, _)| name.as_str() == Some(step)).map(|(_, it)| it).collect()
        }
        _ => Vec::new(),
    };
    let step = |found: Vec<_>, step| found.into_iter().flat_map(|it| children(it, step)).collect();
    path.split('.').fold(vec![tree], step).into_iter().filter(|it| !it.is_nil()).collect()
}

/// Changes the values inside each [`Packed`] at a path.
pub fn inside(
    packs: Vec<&mut Value>,
    mut change: impl FnMut(usize, &mut Value) -> Result<(), Fault>,
) -> Result<(), Fault> {
    for (place, packed) in packs.into_iter().enumerate() {
        let (size, bytes) = (packed["size"].as_u64(), packed["bytes"].as_slice());
        let mut values = unpack(&Packed { size: size.unwrap_or(0), bytes: bytes.unwrap_or(&[]).to_vec() })?;
        values.iter_mut().try_for_each(|value| change(place, value))?;
        let Packed { size, bytes } = pack(&values);
        *packed = map([("size", size.into()), ("bytes", bytes.into())]);
    }
    Ok(())
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn map<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Map(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

/// Takes these fields out, into a map of their own.
pub fn split_off(tree: &mut Value, names: &[&str]) -> Value {
    let Value::Map(fields) = tree else { return Value::Nil };
    let is_named = |(name, _): &mut (Value, _)| name.as_str().is_some_and(|name| names.contains(&name));
    Value::Map(fields.extract_if(.., is_named).collect())
}

pub fn set(tree: &mut Value, name: &str, value: impl Into<Value>) {
    split_off(tree, &[name]);
    if let Value::Map(fields) = tree {
        fields.push((name.into(), value.into()));
    }
}

pub fn rename(tree: &mut Value, old: &str, new: &str) {
    if let Value::Map(fields) = tree {
        fields.iter_mut().filter(|(name, _)| name.as_str() == Some(old)).for_each(|it| it.0 = new.into());
    }
}

/// The new id, from the name of an id's type and its old number. None leaves it as it is.
type NewIds<'a> = &'a dyn Fn(&str, u16) -> Option<u16>;

struct Renumbering<'a>(NewIds<'a>, Cell<&'static str>);

impl Visitor for Renumbering<'_> {
    fn enter(&self, name: &'static str) {
        self.1.set(name);
    }

    fn number(&self, old: u16) -> Result<u16, String> {
        Ok(self.0(self.1.take(), old).unwrap_or(old))
    }
}

/// Apart from its ids, the tree must be a `T` already.
pub fn renumber<T: Serialize + DeserializeOwned>(tree: &mut Value, new: NewIds) -> Result<(), Fault> {
    let value: T = rmp_serde::from_slice(&packed::bytes(tree)).map_err(Fault::damaged)?;
    *tree = read(&mut &packed::bytes(&Walk(&value, &Renumbering(new, Cell::default())))[..])?;
    Ok(())
}
