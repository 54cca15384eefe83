//! Several globs that were written as one string.

/// Splits `glob` at each `separator` that is not escaped, in a class or in braces. The spaces after a
/// separator are dropped.
pub fn split_globs(separator: u8, glob: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut in_class = false;
    let mut bytes = glob.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b']' => in_class = false,
            _ if in_class => {}
            b'\\' if !cfg!(windows) => {
                bytes.next(); // The escaped byte.
            }
            b'[' => in_class = true,
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ if byte == separator && depth == 0 && at >= start => {
                parts.push(&glob[start..at]);
                start = glob.len() - glob[at + 1..].trim_start_matches(' ').len();
            }
            _ => {}
        }
    }
    parts.push(&glob[start..]);
    parts
}
