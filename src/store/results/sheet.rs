//! CSV files that a batch adds to a line at a time, and that survive a kill and a spreadsheet.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::StringRecord;

use crate::RunIdentity;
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
    pub shared: &'a SharedCells,
}

/// One copy of each value that many rows repeat.
#[derive(Default)]
pub struct SharedCells {
    words: RefCell<BTreeSet<Arc<str>>>,
    identities: RefCell<BTreeMap<Arc<str>, Option<Arc<RunIdentity>>>>,
}

impl SharedCells {
    pub fn word(&self, text: &str) -> Arc<str> {
        let known = self.words.borrow().get(text).cloned();
        known.unwrap_or_else(|| {
            let word = Arc::<str>::from(text);
            self.words.borrow_mut().insert(word.clone());
            word
        })
    }

    pub fn identity(&self, text: &str) -> Option<Arc<RunIdentity>> {
        self.identities
            .borrow_mut()
            .entry(self.word(text))
            .or_insert_with(|| serde_json::from_str(text).ok())
            .clone()
    }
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
        // Pandas writes 414 as 414.0 in a column that has empty cells.
        let whole = |text| str::split_once(text, ['.', ',']).filter(|(_, rest)| *rest == "0");
        let text = self.text(column)?;
        self.parse(column, |_| whole(text).map_or(text, |(whole, _)| whole).parse().ok())
    }

    pub fn number_if_given<T: std::str::FromStr>(&self, column: &str) -> Result<Option<T>> {
        self.text(column).is_ok_and(|text| !text.is_empty()).then(|| self.number(column)).transpose()
    }

    pub fn fingerprint(&self) -> Result<u64> {
        self.parse("fingerprint", |text| hex(text.strip_prefix(['f', 'F'])?))
    }
}

pub fn hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16)
}

/// The whole rows of a file, and where they end if a kill left part of a line after them.
fn parse<R: Record>(bytes: &[u8], path: &Path) -> Result<(Vec<R>, Option<usize>)> {
    let at = |byte: usize| {
        let blank = bytes[byte..].iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).count();
        format!("{}:{}", path.display(), model::line_number(bytes, byte + blank))
    };
    let last_line = bytes.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')).map_or(0, |end| end + 1);
    // A kill may cut the last line in the middle of a letter.
    if let Some(error) = str::from_utf8(bytes).err().filter(|it| it.error_len().is_some()) {
        bail!("{}: this is not UTF-8 text; save it again as “CSV UTF-8”", at(error.valid_up_to()));
    }
    // Spreadsheets in many countries part their cells with semicolons.
    let delimiter = bytes.iter().copied().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).trim(csv::Trim::All).from_reader(bytes);
    let header = reader.headers().with_context(|| at(0))?.clone();
    if let Some(column) =
        R::NEEDED.split(',').find(|name| !header.iter().any(|it| it.eq_ignore_ascii_case(name)))
    {
        bail!(
            "{}: there is no `{column}` column: this is not the file of {} that `batch` writes",
            at(0),
            R::WHAT
        );
    }
    let (mut rows, mut cells, shared) = (Vec::new(), StringRecord::new(), &SharedCells::default());
    loop {
        let start = reader.position().byte() as usize;
        let is_open = start + 1 >= last_line && last_line < bytes.len();
        let row = match reader.read_record(&mut cells) {
            Ok(false) => return Ok((rows, None)),
            // Files that were joined end to end repeat the header.
            Ok(true) if !is_open && (cells == header || cells.iter().all(str::is_empty)) => continue,
            Ok(true) => R::read(&Row { header: &header, cells: &cells, is_open, shared }),
            Err(error) => Err(error.into()),
        };
        match row {
            Ok(row) => rows.push(row),
            Err(_) if is_open => return Ok((rows, Some(last_line))),
            Err(error) => return Err(error.context(at(start))),
        }
    }
}

fn read_whole(file: &File) -> Result<Vec<u8>> {
    ensure!(
        file.metadata()?.len() <= MAX_BYTES.into(),
        "it is over the limit of {} MiB: split it",
        MAX_BYTES >> 20
    );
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
    /// As this batch left it.
    length: u64,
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
        // A pipe has no rows to go on from, and reading it would wait for ever.
        let is_stream = path.exists() && !path.is_file();
        let file = options
            .read(!is_stream)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .with_context(cannot)?;
        // Some network file systems have no locks; a batch must still run there.
        if !cfg!(windows) && !is_stream && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(anyhow!("another batch is writing to it").context(cannot()));
        }
        let (bytes, header) = (
            if is_stream { Vec::new() } else { read_whole(&file).with_context(cannot)? },
            line(columns.iter().map(|it| text(it)))?,
        );
        let mut out = Sheet {
            file,
            path: path.to_owned(),
            columns,
            unfinished: Vec::new(),
            missing: Vec::new(),
            length: bytes.len() as u64,
        };
        if let Some(rest) = header.strip_prefix(&bytes[..]) {
            out.missing = rest.to_vec();
            return Ok((out, Vec::new()));
        }
        let (rows, cut) = parse(&bytes, path)?;
        let found: Vec<String> =
            csv::Reader::from_reader(&bytes[..]).headers()?.iter().map(String::from).collect();
        let is_own = found.first() == out.columns.first() && found.last() == out.columns.last();
        ensure!(
            is_own,
            "{}:1: its columns have been changed, so rows cannot be added: give the other seeds a new file, and `report` both",
            path.display()
        );
        if let Some(key) = varied.iter().find(|key| !found.contains(key)) {
            bail!("{}:1: it has no column for `{key}`: give this experiment a new file", path.display());
        }
        out.columns = found;
        match cut {
            Some(whole) => out.unfinished = bytes[whole..].to_vec(),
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
        if !self.unfinished.is_empty() {
            self.length -= std::mem::take(&mut self.unfinished).len() as u64;
            let cut = self.file.set_len(self.length).and_then(|()| self.file.seek(SeekFrom::End(0)));
            cut.with_context(|| format!("cannot write {}", self.path.display()))?;
        }
        let missing = std::mem::take(&mut self.missing);
        self.append(&missing)
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        let length = self.length + bytes.len() as u64;
        let mut append = || {
            ensure!(
                length <= MAX_BYTES.into(),
                "it is full, at {} MiB. Give the remaining seeds new files: `report` reads several together",
                MAX_BYTES >> 20
            );
            self.check_untouched()?;
            self.file.write_all(bytes)?;
            self.length = length;
            self.check_untouched()
        };
        append().with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn check_untouched(&self) -> Result<()> {
        let about = self.file.metadata()?;
        ensure!(
            !about.is_file() || (about.len() == self.length && scenario::is_at(&self.file, &self.path)),
            "another program has changed, replaced or removed it. Give the same command to go on"
        );
        Ok(())
    }

    pub fn add(&mut self, record: &impl Record) -> Result<()> {
        if !self.missing.is_empty() || !self.unfinished.is_empty() {
            self.mend()?;
        }
        let cells = record.cells();
        let cell =
            |column: &String| cells.iter().find(|(name, _)| name == column).map_or("", |(_, cell)| cell);
        let line = line(self.columns.iter().map(cell))?;
        self.append(&line)
    }
}

fn line(cells: impl Iterator<Item: AsRef<[u8]>>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells)?;
    Ok(writer.into_inner()?)
}
