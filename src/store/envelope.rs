//! The header around a save, a replay or a campaign's progress: what it is, its format, its lengths and its checksum.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use scenario::Readers;
use xxhash_rust::xxh3::xxh3_64;

use super::packed::Packed;
use super::{Fault, migrate};

const MAGIC: &[u8; 8] = b"DEFILADE";
/// Raise it when an older release could misread a new file, or take it for a damaged one.
const FORMAT: u32 = 3;
const HEADER_BYTES: usize = 32;
/// The most that a file holds, packed or unpacked.
pub const MAX_BYTES: u32 = 512 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Save,
    Replay,
    Campaign,
    /// What `serve` keeps beside its save.
    Match,
}

impl FileKind {
    fn tag(self) -> &'static [u8; 4] {
        match self {
            FileKind::Save => b"SAVE",
            FileKind::Replay => b"RPLY",
            FileKind::Campaign => b"CAMP",
            FileKind::Match => b"MTCH",
        }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            FileKind::Save => "save",
            FileKind::Replay => "replay",
            FileKind::Campaign => "campaign's progress",
            FileKind::Match => "served battle's state",
        })
    }
}

/// Whether the file begins as a save or a replay does, however little of it is left.
pub fn is_stored(path: &Path) -> bool {
    // Reading from a pipe would take its first bytes from whoever reads it next.
    let start = path.is_file().then(|| read_up_to(&mut File::open(path)?, MAGIC.len()));
    matches!(start, Some(Ok(start)) if !start.is_empty() && MAGIC.starts_with(&start))
}

pub fn write(path: &Path, kind: FileKind, body: &Packed) -> Result<(), Fault> {
    write_for(Readers::Usual, path, kind, body)
}

pub fn write_for(readers: Readers, path: &Path, kind: FileKind, body: &Packed) -> Result<(), Fault> {
    scenario::write_for(readers, path, &file_of(kind, body)?).map_err(Fault::Write)
}

/// The contents of a file, unless it would be too large to be read again.
pub fn file_of(kind: FileKind, body: &Packed) -> Result<Vec<u8>, Fault> {
    let fits = body.size.max(body.bytes.len() as u64) <= u64::from(MAX_BYTES);
    fits.then(|| seal(kind, body)).ok_or(Fault::TooLarge)
}

/// In the present format, whichever it was written in.
pub fn read(path: &Path, kind: FileKind) -> Result<Packed, Fault> {
    unseal(&mut File::open(path).map_err(Fault::Read)?, kind, &[])
}

pub fn seal(kind: FileKind, body: &Packed) -> Vec<u8> {
    let figures = [FORMAT, body.size as u32, body.bytes.len() as u32].map(u32::to_le_bytes);
    [MAGIC, &kind.tag()[..], figures.as_flattened(), &xxh3_64(&body.bytes).to_le_bytes(), &body.bytes]
        .concat()
}

/// The `unwanted` fields may be left out, if that is quicker.
pub fn unseal(file: &mut impl Read, wanted: FileKind, unwanted: &[&str]) -> Result<Packed, Fault> {
    let header = read_up_to(file, HEADER_BYTES).map_err(Fault::Read)?;
    if !header.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
        return Err(Fault::Foreign(wanted));
    }
    let [_, _, tag, format, size, length, _, _] = *header.as_chunks::<4>().0 else { return Err(Fault::Cut) };
    let [format, size, length] = [format, size, length].map(u32::from_le_bytes);
    match [FileKind::Save, FileKind::Replay, FileKind::Campaign, FileKind::Match]
        .into_iter()
        .find(|kind| *kind.tag() == tag)
    {
        None => return Err(Fault::Foreign(wanted)),
        Some(found) if found != wanted => return Err(Fault::WrongKind { found, wanted }),
        Some(_) if format == 0 => return Err(Fault::damaged("it names no format")),
        Some(_) if format > FORMAT => return Err(Fault::Newer { found: format, known: FORMAT }),
        Some(_) if size.max(length) > MAX_BYTES => return Err(Fault::TooLarge),
        Some(_) => {}
    }
    let bytes = read_up_to(file, length as usize + 1).map_err(Fault::Read)?;
    if bytes.len() < length as usize {
        return Err(Fault::Cut);
    }
    if xxh3_64(&bytes).to_le_bytes() != header[HEADER_BYTES - 8..] {
        return Err(Fault::damaged("its checksum does not match"));
    }
    let body = Packed { size: size.into(), bytes };
    if format == FORMAT { Ok(body) } else { migrate::upgrade(wanted, format, &body, unwanted) }
}

fn read_up_to(file: &mut impl Read, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
