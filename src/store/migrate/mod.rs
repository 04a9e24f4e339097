//! Brings the files of earlier formats up to date as they are read. No other code knows that there were any.
//!
//! Each step works on the MessagePack tree of the format before it. A new field whose absence means none needs no
//! step, but only `#[serde(default)]`.

mod to_format_3;
pub(crate) mod tree;

use crate::{Fault, FileKind, Packed};

/// The body of an old file as this release would have written it, less any `unwanted` fields.
pub fn upgrade(kind: FileKind, format: u32, body: &Packed, unwanted: &[&str]) -> Result<Packed, Fault> {
    let mut file = tree::unpack(body)?.pop().ok_or(Fault::Cut)?;
    tree::split_off(&mut file, unwanted);
    if format < 3 {
        to_format_3::upgrade(kind, &mut file)?;
    }
    Ok(tree::pack(&[file]))
}
