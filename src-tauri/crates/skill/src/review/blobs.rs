//! Long runs of base64 or hex, which a reader cannot check.

use super::around;

/// Well past any digest or key id: SHA-512 in hex has 128 characters.
const MIN_BLOB_BYTES: usize = 200;
/// Encoders wrap their output at 60 to 76 characters.
const MIN_WRAPPED_BYTES: usize = 60;

pub(super) fn find(text: &str) -> Vec<usize> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let mut start = 0;
    while let Some(ahead) = bytes.get(start..start + MIN_WRAPPED_BYTES) {
        // Looking from the far end, prose is passed over a line's length at a time.
        if let Some(last) = ahead.iter().rposition(|byte| !is_encoding(byte)) {
            start += last + 1;
            continue;
        }
        let end = run_end(bytes, start);
        if end - start >= MIN_BLOB_BYTES && looks_encoded(&text[start..end]) && !is_picture(text, start) {
            found.push(start);
        }
        start = end + 1;
    }
    found
}

fn is_encoding(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'\\')
}

/// Where the run of encoding characters at `start` ends, following it over wrapped lines.
fn run_end(bytes: &[u8], mut start: usize) -> usize {
    loop {
        let end = start + bytes[start..].iter().take_while(|byte| is_encoding(byte)).count();
        match bytes[end..] {
            _ if end - start < MIN_WRAPPED_BYTES => return end,
            [b'\n', ..] => start = end + 1,
            [b'\r', b'\n', ..] => start = end + 2,
            _ => return end,
        }
    }
}

/// Not a protein sequence, a long number, a path or a list of digests.
fn looks_encoded(run: &str) -> bool {
    let share = |wanted: fn(&u8) -> bool| 100 * run.bytes().filter(wanted).count() / run.len();
    let digits = share(u8::is_ascii_digit);
    let base64 = digits >= 2 && share(u8::is_ascii_uppercase) >= 15 && share(u8::is_ascii_lowercase) >= 15;
    let line = run.lines().next().unwrap_or_default();
    let is_hex = |byte: u8| byte.is_ascii_hexdigit() || b"\\x".contains(&byte);
    base64 || (line.len() >= MIN_BLOB_BYTES && (20..98).contains(&digits) && line.bytes().all(is_hex))
}

/// Pages and diagrams embed their pictures and fonts this way. An SVG can hold a script.
fn is_picture(text: &str, start: usize) -> bool {
    let (before, after) = around(text, start, 60);
    let kind =
        before.rsplit_once("data:").filter(|_| before.ends_with(";base64,")).map_or("", |(_, kind)| kind);
    let declared = (kind.starts_with("image/") && !kind.contains("svg")) || kind.contains("font");
    // The signatures of PNG, JPEG and GIF.
    declared || ["iVBORw0KGgo", "/9j/", "R0lGOD"].iter().any(|signature| after.starts_with(signature))
}
