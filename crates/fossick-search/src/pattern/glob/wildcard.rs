//! One component of a common ignore rule, such as `*.[oa]`, matched against one name.
//!
//! As in git, a `?` or a class matches one byte.

use super::tokens::{GlobToken, tokenize};

/// A file's name, with a [`Digest`] that rules out most ignore rules in one instruction each.
#[derive(Clone, Copy)]
pub(crate) struct Name<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) digest: Digest,
}

/// A summary of a name or a rule, with one bit for each pair of neighbouring bytes. A `/` is taken
/// to stand at both ends.
pub(crate) type Digest = u64;

#[inline]
fn pair(first: u8, second: u8) -> Digest {
    1 << ((u32::from(first) << 8 | u32::from(second)).wrapping_mul(0x9E37_79B1) >> 26)
}

impl<'a> Name<'a> {
    #[inline]
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let (mut digest, mut last) = (0, b'/');
        for &byte in bytes {
            digest |= pair(last, byte);
            last = byte;
        }
        Self { bytes, digest: digest | pair(last, b'/') }
    }
}

/// One component of an ignore rule, such as `*.o`.
#[derive(Debug)]
pub(super) struct Wildcard {
    tokens: Vec<GlobToken>,
}

impl Wildcard {
    pub(super) fn parse(text: &str) -> Option<Self> {
        Some(Self { tokens: tokenize(text)? })
    }

    /// The bits that are set in the [`Digest`] of every name that the wildcard matches.
    pub(super) fn digest(&self) -> Digest {
        let (mut digest, mut last) = (0, Some(b'/'));
        for token in self.tokens.iter().chain([&GlobToken::Byte(b'/')]) {
            let byte = token.as_byte();
            if let (Some(last), Some(byte)) = (last, byte) {
                digest |= pair(last, byte);
            }
            last = byte;
        }
        digest
    }

    /// Whether the wildcard matches all of `name`. Only the latest star is ever retried, so the time
    /// is at most tokens × bytes.
    pub(super) fn matches(&self, mut name: &[u8]) -> bool {
        let mut tokens = self.tokens.as_slice();
        // Most rules end in plain bytes, and most names fail on those.
        while let [before @ .., GlobToken::Byte(byte)] = tokens {
            let Some(shorter) = name.strip_suffix(&[*byte]) else { return false };
            (tokens, name) = (before, shorter);
        }
        let mut retry = None;
        loop {
            match (tokens, name) {
                ([GlobToken::Star], _) | ([], []) => return true,
                ([GlobToken::Star, after @ ..], _) => {
                    (tokens, retry) = (after, Some((after, name)))
                }
                ([token, after @ ..], [byte, rest @ ..]) if matches_byte(token, *byte) => {
                    (tokens, name) = (after, rest);
                }
                _ => {
                    let Some((after, [_, rest @ ..])) = retry else { return false };
                    (tokens, name, retry) = (after, rest, Some((after, rest)));
                }
            }
        }
    }
}

fn matches_byte(token: &GlobToken, byte: u8) -> bool {
    match token {
        GlobToken::Byte(own) => *own == byte,
        GlobToken::Star => true,
        GlobToken::Class { negated, ranges } => {
            ranges.iter().any(|&(low, high)| (low..=high).contains(&char::from(byte))) != *negated
        }
    }
}
