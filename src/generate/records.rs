//! Files of records, each followed by its checksum. The reader knows how long each record is.
//!
//! The checksums start from a seed that stands for the file's place in its search. So a sound file
//! under the wrong name is refused like a damaged one.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::Path;

use bytemuck::Pod;

type Checksum = [u8; 4];

fn checksum(seed: u32, bytes: &[u8]) -> Checksum {
    let mut hasher = crc32fast::Hasher::new_with_initial(seed);
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

/// Whether a reader has failed because its file is missing, cut short or changed.
pub(super) fn is_damage(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::UnexpectedEof | ErrorKind::InvalidData)
}

pub(super) struct Reader {
    file: BufReader<File>,
    seed: u32,
}

impl Reader {
    pub fn open(path: &Path, seed: u32) -> io::Result<Self> {
        Ok(Self { file: BufReader::new(File::open(path)?), seed })
    }

    /// Fills `items` with the next record.
    pub fn read<T: Pod>(&mut self, items: &mut [T]) -> io::Result<()> {
        let bytes = bytemuck::cast_slice_mut(items);
        let mut stored = Checksum::default();
        self.file.read_exact(bytes)?;
        self.file.read_exact(&mut stored)?;
        if stored == checksum(self.seed, bytes) {
            Ok(())
        } else {
            Err(ErrorKind::InvalidData.into())
        }
    }

    /// Passes over a record of so many items, unchecked.
    pub fn skip<T>(&mut self, items: usize) -> io::Result<()> {
        self.file.seek_relative((items * size_of::<T>() + size_of::<Checksum>()) as i64)
    }
}

pub(super) struct Writer<'a> {
    file: BufWriter<&'a File>,
    seed: u32,
}

impl<'a> Writer<'a> {
    pub fn new(file: &'a File, seed: u32) -> Self {
        Self { file: BufWriter::new(file), seed }
    }

    pub fn write<T: Pod>(&mut self, items: &[T]) -> io::Result<()> {
        let bytes = bytemuck::cast_slice(items);
        self.file.write_all(bytes)?;
        self.file.write_all(&checksum(self.seed, bytes))
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.file.flush()
    }
}
