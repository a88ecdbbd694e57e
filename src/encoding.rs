//! Bytes to text. A byte-order mark names the encoding, and otherwise `chardetng` does.

use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::Error;

/// Reads `sample` and then `rest` as UTF-8, and says whether they were plain UTF-8 already.
/// `is_all` says that nothing follows the sample. What cannot be decoded becomes U+FFFD.
pub(crate) fn transcoded<R: Read>(
    sample: Vec<u8>,
    is_all: bool,
    rest: R,
) -> (impl Read + use<R>, bool) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, is_all);
    // A sheet may have one accent in all, which several Latin code pages fit. The domain of a
    // Western country settles that for Windows-1252, and clearer evidence still outweighs it.
    let encoding = detector.guess(Some(b"fr"), Utf8Detection::Allow);
    let was_plain = encoding.name() == "UTF-8" && !sample.starts_with("\u{feff}".as_bytes());
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding)).bom_override(true).strip_bom(true);
    (decoder.build(std::io::Cursor::new(sample).chain(rest)), was_plain)
}

/// The text of some bytes, with U+FFFD for any that cannot be decoded.
pub(crate) fn decoded_with_marks(bytes: Vec<u8>) -> String {
    let mut text = String::new();
    transcoded(bytes, true, std::io::empty())
        .0
        .read_to_string(&mut text)
        .expect("the decoder writes UTF-8");
    text
}

/// The text of some bytes, in any usual encoding.
pub fn decoded(bytes: Vec<u8>) -> Result<String, Error> {
    let text = decoded_with_marks(bytes);
    match text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
        Some(at) => Err(Error::input(undecodable(at as u64 + 1))),
        None => Ok(text),
    }
}

/// Ends each line with a line feed alone, whichever system saved the text.
pub(crate) fn with_line_feeds(text: String) -> String {
    let (mut plain, mut start) = (String::new(), 0);
    for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
        plain.reserve(text.len() - start);
        plain.push_str(&text[start..at]);
        if !text[at + 1..].starts_with('\n') {
            plain.push('\n');
        }
        start = at + 1;
    }
    if start == 0 { text } else { plain + &text[start..] }
}

pub(crate) fn undecodable(line: u64) -> String {
    format!(
        "line {line}: some bytes are not text in the encoding of the rest; retype them, and save it as UTF-8"
    )
}
