//! A message as bytes: its unpacked length, and then MessagePack with named fields, deflated.

use serde::Serialize;
use serde::de::DeserializeOwned;
use store::{Fault, Packed};

/// The largest message in each direction, packed or unpacked.
pub const MAX_TO_HOST: usize = 1 << 20;
pub const MAX_HELLO: usize = 1 << 12;
pub const MAX_TO_GUEST: usize = 32 << 20;

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    let Packed { size, bytes } = Packed::of(message);
    [&(size as u32).to_le_bytes()[..], &bytes].concat()
}

pub fn decode<T: DeserializeOwned>(message: &[u8], most: usize) -> Result<T, String> {
    let (size, bytes) = message.split_first_chunk().ok_or("a message was empty")?;
    let size = u32::from_le_bytes(*size);
    if bytes.len().max(size as usize) > most {
        return Err(format!("a message was over the limit of {} MiB", most >> 20));
    }
    Packed { size: size.into(), bytes: bytes.to_vec() }.value().map_err(describe)
}

/// Without the words for a file.
pub fn describe(fault: Fault) -> String {
    match fault {
        Fault::Damaged(why) => format!("a message was malformed: {}", game::plain(&why)),
        other => other.to_string(),
    }
}
