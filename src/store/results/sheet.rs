//! CSV files that a batch adds to a line at a time, and that survive a kill and a spreadsheet.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::StringRecord;

use crate::envelope::MAX_BYTES;

/// A spreadsheet takes text that begins with one of these for a formula, unless a quote comes first.
const FORMULA_SIGNS: [char; 5] = ['=', '+', '-', '@', '\''];

#[cfg(windows)]
const FILE_SHARE_READ: u32 = 1;

/// What one row of a file holds.
pub trait Record: Sized {
    /// The columns that a file must have to be read. The last has a fixed length, which shows that a line is whole.
    const NEEDED: &str;
    const WHAT: &str;

    fn read(row: &Row) -> Result<Self>;

    /// Each with its column's name.
    fn cells(&self) -> Vec<(String, String)>;
}

/// On one line, and never a formula.
pub fn text(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    if text.starts_with(FORMULA_SIGNS) && text.parse::<f64>().is_err() { format!("'{text}") } else { text }
}

pub struct Row<'a> {
    header: &'a StringRecord,
    cells: &'a StringRecord,
    /// It has no line's end, so a kill may have cut it.
    pub is_open: bool,
}

impl Row<'_> {
    pub fn text(&self, column: &str) -> Result<&str> {
        let place = self.header.iter().position(|name| name.eq_ignore_ascii_case(column));
        let cell = place.and_then(|place| self.cells.get(place)).with_context(|| format!("no `{column}`"))?;
        Ok(cell.strip_prefix('\'').unwrap_or(cell))
    }

    pub fn parse<T>(&self, column: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        let text = self.text(column)?;
        parse(text).with_context(|| format!("`{column}` cannot be `{text}`"))
    }

    /// For a column that an older file lacks.
    pub fn parse_if_given<T: Default>(&self, column: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        if self.text(column).is_ok_and(|text| !text.is_empty()) {
            self.parse(column, parse)
        } else {
            Ok(T::default())
        }
    }

    pub fn number<T: std::str::FromStr>(&self, column: &str) -> Result<T> {
        self.parse(column, |text| text.parse().ok())
    }

    pub fn fingerprint(&self) -> Result<u64> {
        self.parse("fingerprint", |text| hex(text.strip_prefix(['f', 'F'])?))
    }
}

pub fn hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16)
}

/// The whole rows of a file, and where they end if a kill left part of a line after them.
fn parse<R: Record>(bytes: &[u8], path: &Path) -> Result<(Vec<R>, Option<u64>)> {
    let at = |line: u64| format!("{}:{line}", path.display());
    // Spreadsheets in many countries part their cells with semicolons.
    let delimiter = bytes.iter().copied().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).trim(csv::Trim::All).from_reader(bytes);
    let header = reader.headers().with_context(|| at(1))?.clone();
    if let Some(column) =
        R::NEEDED.split(',').find(|name| !header.iter().any(|it| it.eq_ignore_ascii_case(name)))
    {
        bail!(
            "{}: there is no `{column}` column: this is not the file of {} that `batch` writes",
            at(1),
            R::WHAT
        );
    }
    let last_line =
        bytes.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')).map_or(0, |end| end as u64 + 1);
    let (mut rows, mut cells) = (Vec::new(), StringRecord::new());
    loop {
        let start = reader.position().clone();
        let is_open = start.byte() + 1 >= last_line && last_line < bytes.len() as u64;
        let row = match reader.read_record(&mut cells) {
            Ok(false) => return Ok((rows, None)),
            // Files that were joined end to end repeat the header.
            Ok(true) if !is_open && (cells == header || cells.iter().all(str::is_empty)) => continue,
            Ok(true) => R::read(&Row { header: &header, cells: &cells, is_open }),
            Err(error) => Err(error.into()),
        };
        match row {
            Ok(row) => rows.push(row),
            Err(_) if is_open => return Ok((rows, Some(last_line))),
            Err(error) => return Err(error.context(at(start.line()))),
        }
    }
}

fn read_whole(file: &File) -> Result<Vec<u8>> {
    ensure!(file.metadata()?.len() <= MAX_BYTES.into(), "it is over the limit of {} MiB", MAX_BYTES >> 20);
    let mut bytes = Vec::new();
    file.take(MAX_BYTES.into()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A file's rows, and whether an unfinished last line was left out.
pub fn read_sheet<R: Record>(path: &Path) -> Result<(Vec<R>, bool)> {
    let bytes = File::open(path).map_err(Into::into).and_then(|file| read_whole(&file));
    let (rows, cut) = parse(&bytes.with_context(|| format!("cannot read {}", path.display()))?, path)?;
    Ok((rows, cut.is_some()))
}

/// A file that a batch is adding to. It is locked, so that two batches cannot double a row.
pub struct Sheet {
    file: File,
    path: PathBuf,
    columns: Vec<String>,
    /// A last line that is no whole row.
    unfinished: Vec<u8>,
    /// What must come before the next row: the rest of the header, or a line's end.
    missing: Vec<u8>,
}

impl Sheet {
    /// Opens the file, or makes one with these `columns`, and returns its rows. Nothing in it changes yet. One that
    /// is there keeps its own columns, which must include the `varied` ones.
    pub fn open<R: Record>(path: &Path, columns: Vec<String>, varied: &[String]) -> Result<(Sheet, Vec<R>)> {
        let cannot = || format!("cannot write {}", path.display());
        // Not opened to append, because Windows cannot shorten such a file.
        let mut options = OpenOptions::new();
        // A lock on Windows would keep out `report` too, so there the file is shared for reading alone.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, FILE_SHARE_READ);
        let file =
            options.read(true).write(true).create(true).truncate(false).open(path).with_context(cannot)?;
        // Some network file systems have no locks; a batch must still run there.
        if !cfg!(windows) && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(anyhow!("another batch is writing to it").context(cannot()));
        }
        let (bytes, header) =
            (read_whole(&file).with_context(cannot)?, line(columns.iter().map(|it| text(it)))?);
        let mut out =
            Sheet { file, path: path.to_owned(), columns, unfinished: Vec::new(), missing: Vec::new() };
        if let Some(rest) = header.strip_prefix(&bytes[..]) {
            out.missing = rest.to_vec();
            return Ok((out, Vec::new()));
        }
        let (rows, cut) = parse(&bytes, path)?;
        let found: Vec<String> =
            csv::Reader::from_reader(&bytes[..]).headers()?.iter().map(String::from).collect();
        let is_own = found.first() == out.columns.first() && found.last() == out.columns.last();
        ensure!(is_own, "{}:1: its columns have been changed, so rows cannot be added", path.display());
        if let Some(key) = varied.iter().find(|key| !found.contains(key)) {
            bail!("{}:1: it has no column for `{key}`: give this experiment a new file", path.display());
        }
        out.columns = found;
        match cut {
            Some(whole) => out.unfinished = bytes[whole as usize..].to_vec(),
            None if !bytes.ends_with(b"\n") => out.missing = b"\n".to_vec(),
            None => {}
        }
        Ok((out, rows))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The unfinished last line, unless it begins as a row of one of these scenarios does, and so was left
    /// by a kill.
    pub fn stray_line<'a>(&self, mut scenarios: impl Iterator<Item = &'a str>) -> Option<&[u8]> {
        let line = self.unfinished.strip_prefix(b"\"").unwrap_or(&self.unfinished);
        let begins_row = |scenario: &str| text(scenario).bytes().zip(line).all(|(a, b)| a == *b);
        (!scenarios.any(begins_row)).then_some(&self.unfinished)
    }

    /// Drops an unfinished last line, and readies the file for rows.
    pub fn mend(&mut self) -> Result<()> {
        let mut mend = || -> io::Result<()> {
            if !self.unfinished.is_empty() {
                let whole = self.file.seek(SeekFrom::End(-(self.unfinished.len() as i64)))?;
                self.file.set_len(whole)?;
                self.unfinished.clear();
            }
            self.file.write_all(&std::mem::take(&mut self.missing))
        };
        mend().with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub fn add(&mut self, record: &impl Record) -> Result<()> {
        self.mend()?;
        let cells = record.cells();
        let cell =
            |column: &String| cells.iter().find(|(name, _)| name == column).map_or("", |(_, cell)| cell);
        let line = line(self.columns.iter().map(cell))?;
        self.file.write_all(&line).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn line(cells: impl Iterator<Item: AsRef<[u8]>>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells)?;
    Ok(writer.into_inner()?)
}
