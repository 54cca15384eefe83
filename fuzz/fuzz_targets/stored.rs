//! Whatever the files of a stored index hold, with right checksums or wrong, reading them never
//! panics, and gives no name that leads out of its directory.
#![no_main]

type Input<'a> = (&'a [u8], Vec<(u8, &'a [u8])>, &'a [u8]);

libfuzzer_sys::fuzz_target!(|input: Input<'_>| {
    let (bytes, blocks, header) = input;
    // Small keys, so that the pattern's look-ups reach these blocks.
    let blocks: Vec<_> = blocks.into_iter().map(|(key, block)| (key.into(), block)).collect();
    fossick_search::fuzzing::check_stored_index("aaa|aaab|(?i)aaac", bytes, &blocks, header);
});
