//! Values as MessagePack with named fields, deflated.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Fault;
use super::envelope::MAX_BYTES;

/// Higher levels take twice as long for a few parts in a hundred.
const LEVEL: Compression = Compression::new(3);
/// Far deeper than anything stored, and far shallower than the stack.
pub const MAX_DEPTH: usize = 64;

#[derive(Clone, Serialize, Deserialize)]
pub struct Packed {
    /// Unpacked.
    pub size: u64,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

impl Packed {
    pub fn of(value: &impl Serialize) -> Packed {
        Packed::deflate(&bytes(value))
    }

    pub fn deflate(plain: &[u8]) -> Packed {
        let mut encoder = DeflateEncoder::new(Vec::new(), LEVEL);
        let bytes = encoder.write_all(plain).and_then(|()| encoder.finish());
        Packed { size: plain.len() as u64, bytes: bytes.expect("writing to memory cannot fail") }
    }

    pub fn inflate(&self) -> Result<Vec<u8>, Fault> {
        if self.size > u64::from(MAX_BYTES) {
            return Err(Fault::TooLarge);
        }
        let mut plain = Vec::new();
        let mut decoder = DeflateDecoder::new(&self.bytes[..]).take(self.size + 1);
        decoder.read_to_end(&mut plain).map_err(Fault::damaged)?;
        if plain.len() as u64 != self.size {
            return Err(Fault::damaged("it does not unpack to its stated size"));
        }
        Ok(plain)
    }

    pub fn value<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        Ok(self.values(1)?.remove(0))
    }

    /// Values that were encoded one after another.
    pub fn values<T: DeserializeOwned>(&self, count: u32) -> Result<Vec<T>, Fault> {
        let plain = self.inflate()?;
        let mut reader = rmp_serde::Deserializer::from_read_ref(&plain);
        reader.set_max_depth(MAX_DEPTH);
        (0..count).map(|_| T::deserialize(&mut reader).map_err(Fault::damaged)).collect()
    }
}

pub fn bytes(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("stored types have a MessagePack form")
}
