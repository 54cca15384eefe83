//! fossick-cli
fn main() {}
