//! Turns a file's bytes into text with `\n` line ends, whatever its encoding.

/// The bytes from 0x80 on in Windows-1252. After these it agrees with Unicode.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
const SAVE_AS_CSV: &str = "save the sheet as CSV, and give that file";

/// How some files that are not text begin, what they are, and what to do.
const SIGNATURES: [(&[u8], &str, &str); 8] = [
    (b"PK\x03\x04", "a workbook (.xlsx, .ods) or another zip file", SAVE_AS_CSV),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook (.xls) or another Office file", SAVE_AS_CSV),
    (b"%PDF", "a PDF", "copy the boards into a text file"),
    (b"{\\rtf", "rich text (RTF)", "save it as plain text"),
    (b"\x1f\x8b", "compressed with gzip", "unpack it, or pipe it in through zcat"),
    (b"PERMTAB\n", "a table", "give a file of boards here"),
    (b"\xff\xfe\0\0", "UTF-32 text", "save it as UTF-8"),
    (b"\0\0\xfe\xff", "UTF-32 text", "save it as UTF-8"),
];

enum Encoding {
    Unknown,
    /// With any byte that is not UTF-8 taken for Windows-1252.
    Utf8,
    /// With its byte order.
    Utf16(fn([u8; 2]) -> u16),
}

pub struct Decoder {
    encoding: Encoding,
    /// Bytes that cannot be decoded until more arrive.
    held: Vec<u8>,
    after_return: bool,
}

impl Decoder {
    pub fn new() -> Self {
        Self { encoding: Encoding::Unknown, held: Vec::new(), after_return: false }
    }

    /// Appends the text of the next bytes. No bytes means the end. An error says what the file is.
    pub fn decode(&mut self, bytes: &[u8], text: &mut String) -> Result<(), String> {
        let is_last = bytes.is_empty();
        let mut joined = std::mem::take(&mut self.held);
        let mut bytes = bytes;
        if !joined.is_empty() {
            joined.extend(bytes);
            bytes = &joined;
        }
        if let Encoding::Unknown = self.encoding {
            if bytes.len() < 16 && !is_last && !bytes.contains(&b'\n') {
                self.held = bytes.to_vec();
                return Ok(());
            }
            self.encoding = sniff(bytes)?;
            let marks: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
            bytes = marks.iter().find_map(|&mark| bytes.strip_prefix(mark)).unwrap_or(bytes);
        }

        let start = text.len();
        self.held = match self.encoding {
            Encoding::Utf16(unit) => append_utf16(bytes, unit, is_last, text),
            _ => append_utf8(bytes, is_last, text),
        }
        .to_vec();
        self.unify_line_ends(text, start);
        Ok(())
    }

    fn unify_line_ends(&mut self, text: &mut String, start: usize) {
        if text.len() == start
            || !self.after_return && memchr::memchr(b'\r', &text.as_bytes()[start..]).is_none()
        {
            return;
        }
        for (at, piece) in text.split_off(start).split('\r').enumerate() {
            if at > 0 {
                text.push('\n');
                self.after_return = true;
            }
            text.push_str(piece.strip_prefix('\n').filter(|_| self.after_return).unwrap_or(piece));
            self.after_return &= piece.is_empty();
        }
    }
}

/// Gives back the last few bytes if they may be the start of a character.
fn append_utf8<'a>(mut bytes: &'a [u8], is_last: bool, text: &mut String) -> &'a [u8] {
    loop {
        let error = match str::from_utf8(bytes) {
            Ok(valid) => {
                text.push_str(valid);
                return &[];
            }
            Err(error) => error,
        };
        let (valid, rest) = bytes.split_at(error.valid_up_to());
        text.push_str(&String::from_utf8_lossy(valid));
        if error.error_len().is_none() && !is_last {
            return rest;
        }
        text.push(WINDOWS_1252.chars().nth(usize::from(rest[0] & 0x7f)).unwrap_or(rest[0].into()));
        bytes = &rest[1..];
    }
}

/// The same for UTF-16. What is no character becomes U+FFFD.
fn append_utf16<'a>(
    bytes: &'a [u8],
    unit: fn([u8; 2]) -> u16,
    is_last: bool,
    text: &mut String,
) -> &'a [u8] {
    let mut units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    units.pop_if(|last| !is_last && (0xd800..0xdc00).contains(last));
    text.push_str(&String::from_utf16_lossy(&units));
    let rest = &bytes[2 * units.len()..];
    if is_last && !rest.is_empty() {
        text.push(char::REPLACEMENT_CHARACTER);
        return &[];
    }
    rest
}

fn sniff(bytes: &[u8]) -> Result<Encoding, String> {
    if let Some((_, what, remedy)) = SIGNATURES.iter().find(|(start, ..)| bytes.starts_with(start))
    {
        return Err(format!("this is {what}, not a list of boards; {remedy}"));
    }
    let sample = &bytes[..bytes.len().min(4096)];
    let zeros = |offset: usize| sample.iter().skip(offset).step_by(2).filter(|&&b| b == 0).count();
    // Without a byte-order mark, UTF-16 shows as a zero in most pairs, always on the same side.
    let mostly = |offset: usize| zeros(offset) > sample.len() / 3 && zeros(1 - offset) == 0;
    if sample.starts_with(b"\xff\xfe") || mostly(1) {
        return Ok(Encoding::Utf16(u16::from_le_bytes));
    } else if sample.starts_with(b"\xfe\xff") || mostly(0) {
        return Ok(Encoding::Utf16(u16::from_be_bytes));
    }
    let controls =
        sample.iter().filter(|b| b.is_ascii_control() && !b.is_ascii_whitespace()).count();
    if sample.starts_with(b"\x89PNG")
        || sample.contains(&0) && controls >= 16.max(sample.len() / 20)
    {
        return Err(
            "this is a binary file, not a list of boards; give text, CSV or JSON".to_owned()
        );
    }
    Ok(Encoding::Utf8)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8], piece: usize) -> String {
        let (mut decoder, mut text) = (Decoder::new(), String::new());
        for bytes in bytes.chunks(piece).chain([&[][..]]) {
            decoder.decode(bytes, &mut text).unwrap();
        }
        text
    }

    #[test]
    fn utf_16_is_the_same_however_it_arrives() {
        let text = "1634052789 # Zoë\n🟥🟦🟥🟦 # 数独\n";
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
            for piece in 1..=bytes.len() {
                assert_eq!(decoded(&bytes, piece), text);
                for broken in [&order(0xd83d)[..], b"7"] {
                    assert_eq!(
                        decoded(&[&bytes, broken].concat(), piece),
                        format!("{text}\u{fffd}")
                    );
                }
            }
        }
    }

    /// The characters are those of Python's `cp1252` codec.
    #[test]
    fn bytes_that_are_not_utf_8_are_windows_1252() {
        assert_eq!(
            decoded(b"\x80 \x93\x8a\x94 \x96 \x9f \xa0 \xe9 \xff", 3),
            "€ “Š” – Ÿ \u{a0} é ÿ"
        );
    }
}
